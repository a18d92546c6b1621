/* Answers the library's requests, one at a time, until its channel closes or falls idle. */
#include "compiler/frontend/build.h"
#include "compiler/frontend/load.h"
#include "compiler/listing/listing.h"
#include "compiler/os/connection.h"
#include "compiler/profile/profile.h"
#include "compiler/server/guard.h"
#include "compiler/server/server.h"

#include <stdlib.h>
#include <string.h>

#define IDLE_MILLISECONDS 30000

static int channel;

/* Encoded beforehand, with room for any log, since a crashed process cannot allocate. */
static struct last_reply {
    void *bytes;
    size_t size;
    char *log;
} last_replies[2];

static bool prepare_last_reply(struct last_reply *last, enum weft_reply_status status)
{
    char room[WEFT_MAX_LAST_WORDS] = "";
    memset(room, '.', sizeof room - 1);
    struct weft_reply reply = {
        .status = status, .flags = WEFT_REPLY_LAST | WEFT_REPLY_NOT_CACHEABLE, .log = room};
    if (weft_message_encode(&weft_reply_schema, &reply, &last->bytes, &last->size) != WEFT_IO_OK)
        return false;
    last->log = memmem(last->bytes, last->size, room, sizeof room);
    return last->log;
}

static void send_last_reply(enum weft_reply_status status, const char *log)
{
    struct last_reply *last = &last_replies[status == WEFT_REPLY_NO_MEMORY];
    memcpy(last->log, log, strlen(log) + 1);
    weft_send_last_bytes(last->bytes, last->size);
}

static bool send_reply(const struct weft_reply *reply)
{
    enum weft_io sent = weft_message_send(channel, &weft_reply_schema, reply);
    if (sent == WEFT_IO_NO_MEMORY || sent == WEFT_IO_TOO_LARGE)
        send_last_reply(WEFT_REPLY_NO_MEMORY, "error: the compiler's result is too large\n");
    return sent == WEFT_IO_OK;
}

static bool answer_build(const struct weft_request *request)
{
    struct weft_build build;
    struct weft_reply reply;
    weft_run_build(&build, request, &reply);
    bool sent = send_reply(&reply);
    weft_build_free(&build);
    return sent;
}

static bool is_whole_kernel_request(const struct weft_request *request)
{
    const struct weft_facts *facts = request->facts.data;
    return request->input_count == 1 && request->facts.size >= sizeof *facts &&
           facts->argument_count <=
               (request->facts.size - sizeof *facts) / sizeof facts->arguments[0];
}

/* The profiler gives an earlier object, for its lines. */
static enum weft_reply_status compile(struct weft_job *job, struct weft_bytes earlier_object,
                                      struct weft_line_table *lines)
{
    struct weft_text remarks = {0};
    weft_remark_on_doubles(job->module, &remarks);
    bool is_compiled = weft_compile_kernel(job);
    if (is_compiled && earlier_object.size)
        *lines = weft_read_line_table(job, earlier_object);
    if (remarks.length)
        weft_text_append(&job->report, remarks.bytes, remarks.length);
    weft_text_free(&remarks);
    return is_compiled ? WEFT_REPLY_OK : WEFT_REPLY_FAILED;
}

static bool answer_kernel(const struct weft_request *request)
{
    struct weft_line_table lines = {0};
    struct weft_job job;
    enum weft_reply_status status =
        weft_load_kernel(&job, request->inputs[0].binary, request->kernel);
    if (status == WEFT_REPLY_OK) {
        job.target = &request->target;
        job.facts = request->facts.data;
        job.plan = request->plan;
        job.changes = request->changes;
        job.dump_stages = *request->dump_stages ? request->dump_stages : NULL;
        job.line_table = request->earlier_object.size || strstr(request->dump_stages, "assembly");
        status = compile(&job, request->earlier_object, &lines);
    }
    bool sent = send_reply(&(struct weft_reply){
        .status = status,
        .log = job.log.bytes,
        .object = {job.object.bytes, job.object.length},
        .dump = job.dump.bytes,
        .report = job.report.bytes,
        .lines = {lines.rows.bytes, lines.rows.length},
        .files = (const struct weft_line_file *)lines.files.bytes,
        .file_count = lines.files.length / sizeof(struct weft_line_file),
        .changes = request->changes,
        .alternatives = job.alternatives.bytes,
    });
    weft_line_table_free(&lines);
    weft_job_free(&job);
    return sent;
}

static bool answer_listing(const struct weft_request *request)
{
    static struct weft_listing listing;
    struct weft_text fault = {0};
    bool is_read = weft_read_listing(request->source, request->options, &listing, &fault);
    bool sent = send_reply(&(struct weft_reply){
        .status = is_read ? WEFT_REPLY_OK : WEFT_REPLY_FAILED,
        .log = fault.bytes,
        .binary = {&listing, is_read ? sizeof listing : 0},
    });
    weft_text_free(&fault);
    return sent;
}

static bool answer(const struct weft_request *request)
{
    if (request->kind >= WEFT_REQUEST_BUILD && request->kind <= WEFT_REQUEST_LINK)
        return answer_build(request);
    if (request->kind == WEFT_REQUEST_KERNEL && is_whole_kernel_request(request))
        return answer_kernel(request);
    if (request->kind == WEFT_REQUEST_LISTING)
        return answer_listing(request);
    return send_reply(&(struct weft_reply){
        .status = WEFT_REPLY_FAILED,
        .flags = WEFT_REPLY_NOT_CACHEABLE,
        .log = "error: the compiler does not understand the library's request\n",
    });
}

int weft_serve(void)
{
    if (!prepare_last_reply(&last_replies[0], WEFT_REPLY_FAILED) ||
        !prepare_last_reply(&last_replies[1], WEFT_REPLY_NO_MEMORY))
        return 1;
    channel = weft_connect();
    weft_guard_process(send_last_reply);
    struct weft_hello hello = {.protocol = WEFT_PROTOCOL_VERSION, .release = WEFT_VERSION};
    weft_compiler_identity(weft_own_program(), &hello.identity);
    if (weft_message_send(channel, &weft_hello_schema, &hello) != WEFT_IO_OK)
        return 1;
    for (bool connected = true; connected && weft_await_bytes(IDLE_MILLISECONDS);) {
        struct weft_request request;
        void *storage;
        if (weft_message_receive(channel, &weft_request_schema, &request, &storage) != WEFT_IO_OK)
            break;
        connected = answer(&request);
        weft_record_free(&weft_request_schema, &request);
        free(storage);
    }
    return 0;
}
