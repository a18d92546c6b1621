/* Each process serves one request at a time, so parallel builds get one each. */
#include "runtime/jit/compiler.h"

#include "runtime/base/allowance.h"
#include "runtime/base/settings.h"
#include "runtime/jit/cache.h"
#include "runtime/os/files.h"
#include "runtime/os/fork.h"
#include "runtime/os/process.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SERVERS = 16 };

struct server {
    bool running;
    bool busy;    /* then the rest belongs to the thread that is asking */
    bool greeted; /* its hello has been read */
    struct weft_helper process;
    struct weft_hash identity;
};

/* Held while channels are made and closed too, so that a forked child knows which to close. */
static struct weft_lock lock;
static _Atomic uint32_t returns; /* counts the times that a server is given back */
static struct server servers[MAX_SERVERS];

__attribute__((format(printf, 3, 4))) static void
fail(struct weft_answer *answer, enum weft_reply_status status, const char *format, ...)
{
    *answer = (struct weft_answer){
        .reply = {.status = status, .log = answer->failure, .dump = "", .report = ""}};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->failure, sizeof answer->failure, format, arguments);
    va_end(arguments);
}

void weft_answer_free(struct weft_answer *answer)
{
    if (answer->storage)
        weft_record_free(&weft_reply_schema, &answer->reply);
    free(answer->storage);
}

static bool try_place(struct weft_compiler *compiler, const char *place)
{
    return snprintf(compiler->path, PATH_MAX, "%s/%s%s", weft_library_folder(), place,
                    weft_program_suffix) < PATH_MAX &&
           weft_compiler_identity(compiler->path, &compiler->identity);
}

bool weft_compiler_find(struct weft_compiler *compiler, struct weft_answer *answer)
{
    const char *chosen = weft_setting(WEFT_SETTING_COMPILER);
    if (chosen) {
        if (weft_real_path(chosen, compiler->path) &&
            weft_compiler_identity(compiler->path, &compiler->identity))
            return true;
        fail(answer, WEFT_REPLY_FAILED,
             "error: cannot find the compiler that WEFT_COMPILER names, %.300s: %s\n", chosen,
             weft_error_text(errno));
        return false;
    }
    /* As installed, and as built. */
    if (try_place(compiler, "weft-compiler") || try_place(compiler, "../compiler/weft-compiler"))
        return true;
    fail(answer, WEFT_REPLY_FAILED,
         "error: cannot find the compiler, weft-compiler, in %.300s; reinstall Weft or set "
         "WEFT_COMPILER\n",
         weft_library_folder());
    return false;
}

static void stop(struct server *server)
{
    if (server->running)
        weft_helper_stop(&server->process);
    *server = (struct server){.busy = server->busy};
}

static void at_fork(enum weft_fork_stage stage)
{
    for (size_t i = 0; stage == WEFT_IN_CHILD && i < MAX_SERVERS; i++) {
        servers[i].busy = false;
        stop(&servers[i]);
    }
    weft_hold_across_fork(&lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_COMPILERS, at_fork)

unsigned weft_compiler_limit(enum weft_priority priority)
{
    unsigned cpus = weft_compute_units();
    unsigned useful = cpus < MAX_SERVERS ? cpus + 1 : MAX_SERVERS;
    return priority == WEFT_AWAITED ? useful : useful / 2;
}

/* Null if enough are busy. Prefers one that is running. */
static struct server *choose_server(enum weft_priority priority)
{
    unsigned busy = 0;
    struct server *chosen = NULL;
    for (struct server *server = servers; server < servers + MAX_SERVERS; server++) {
        busy += server->busy;
        if (!server->busy && (!chosen || server->running > chosen->running))
            chosen = server;
    }
    return busy < weft_compiler_limit(priority) ? chosen : NULL;
}

static struct server *borrow(enum weft_priority priority)
{
    weft_lock(&lock);
    struct server *server;
    while (!(server = choose_server(priority))) {
        uint32_t seen = returns;
        weft_unlock(&lock);
        weft_sleep_on(&returns, seen, WEFT_FOREVER);
        weft_lock(&lock);
    }
    server->busy = true;
    weft_unlock(&lock);
    return server;
}

static void give_back(struct server *server, bool usable)
{
    weft_lock(&lock);
    if (!usable)
        stop(server);
    server->busy = false;
    returns++;
    weft_unlock(&lock);
    weft_wake(&returns, INT_MAX);
}

static int restart(struct server *server, const struct weft_compiler *compiler)
{
    weft_lock(&lock);
    stop(server);
    int error = weft_helper_start(&server->process, compiler->path, WEFT_SERVE_FLAG);
    server->running = !error;
    server->identity = compiler->identity;
    weft_unlock(&lock);
    return error;
}

static enum weft_io read_hello(struct server *server)
{
    struct weft_hello hello;
    void *storage;
    enum weft_io result =
        weft_message_receive(server->process.channel, &weft_hello_schema, &hello, &storage);
    if (result != WEFT_IO_OK)
        return result;
    server->greeted =
        hello.protocol == WEFT_PROTOCOL_VERSION && strcmp(hello.release, WEFT_VERSION) == 0;
    server->identity = hello.identity;
    weft_record_free(&weft_hello_schema, &hello);
    free(storage);
    return server->greeted ? WEFT_IO_OK : WEFT_IO_MALFORMED;
}

static enum weft_io exchange(struct server *server, const struct weft_request *request,
                             struct weft_answer *answer)
{
    enum weft_io result = weft_message_send(server->process.channel, &weft_request_schema, request);
    if (result == WEFT_IO_OK && !server->greeted)
        result = read_hello(server);
    if (result == WEFT_IO_OK)
        result = weft_message_receive(server->process.channel, &weft_reply_schema, &answer->reply,
                                      &answer->storage);
    return result;
}

static void explain(enum weft_io result, const char *path, struct weft_answer *answer)
{
    if (result == WEFT_IO_NO_MEMORY)
        fail(answer, WEFT_REPLY_NO_MEMORY, "error: out of memory\n");
    else if (result == WEFT_IO_TOO_LARGE)
        fail(answer, WEFT_REPLY_FAILED, "error: the program takes more than %u bytes\n",
             WEFT_MAX_RECORD_BYTES);
    else if (result == WEFT_IO_CLOSED)
        fail(answer, WEFT_REPLY_FAILED,
             "error: the compiler process died, or could not start; try running %.300s\n", path);
    else
        fail(answer, WEFT_REPLY_FAILED, "error: %.300s is not the compiler of Weft %s\n", path,
             WEFT_VERSION);
}

/* Returns whether the server is fit for another request. */
static bool ask(struct server *server, const struct weft_compiler *compiler,
                const struct weft_request *request, struct weft_answer *answer)
{
    /* One that has been waiting may have idled out, or been killed. */
    enum weft_io result = WEFT_IO_CLOSED;
    if (server->running && weft_helper_is_connected(&server->process))
        result = exchange(server, request, answer);
    if (result == WEFT_IO_CLOSED) {
        int error = restart(server, compiler);
        if (error) {
            fail(answer, error == ENOMEM ? WEFT_REPLY_NO_MEMORY : WEFT_REPLY_FAILED,
                 "error: cannot start the compiler, %.300s: %s\n", compiler->path,
                 weft_error_text(error));
            return false;
        }
        result = exchange(server, request, answer);
    }
    if (result != WEFT_IO_OK) {
        explain(result, compiler->path, answer);
        return false;
    }
    /* Cache keys name the file on disk, which may have been replaced since it was started. */
    if (!weft_hash_equal(&server->identity, &compiler->identity))
        answer->reply.flags |= WEFT_REPLY_NOT_CACHEABLE;
    return !(answer->reply.flags & WEFT_REPLY_LAST);
}

void weft_compiler_ask(const struct weft_compiler *compiler, const struct weft_request *request,
                       enum weft_priority priority, struct weft_answer *answer)
{
    struct server *server = borrow(priority);
    give_back(server, ask(server, compiler, request, answer));
}

void weft_compiler_anticipate(void)
{
    static atomic_flag done = ATOMIC_FLAG_INIT;
    struct weft_compiler compiler;
    struct weft_answer failure;
    if (atomic_flag_test_and_set(&done) || weft_cache_exists() ||
        !weft_compiler_find(&compiler, &failure))
        return;
    struct server *server = borrow(WEFT_AWAITED);
    give_back(server, server->running || restart(server, &compiler) == 0);
}

void weft_compiler_dismiss(void)
{
    weft_lock(&lock);
    for (size_t i = 0; i < MAX_SERVERS; i++)
        if (!servers[i].busy)
            stop(&servers[i]);
    weft_unlock(&lock);
}
