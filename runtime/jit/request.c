#include "runtime/jit/request.h"

#include "runtime/base/log.h"
#include "runtime/base/trace.h"
#include "runtime/jit/cache.h"
#include "runtime/os/files.h"

#include <stdlib.h>

/* Hashing the encoded request means that no field added to it can be forgotten here. */
static bool make_key(const struct weft_compiler *compiler, const struct weft_request *request,
                     const struct weft_hash *checksums, struct weft_hash *key)
{
    struct weft_request keyed = *request;
    keyed.input_count = 0;
    void *bytes;
    size_t size;
    if (weft_record_encode(&weft_request_schema, &keyed, 0, &bytes, &size) != WEFT_IO_OK)
        return false;
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, &compiler->identity, sizeof compiler->identity);
    weft_hash_add_part(&hasher, bytes, size);
    for (size_t i = 0; i < request->input_count; i++)
        weft_hash_add(&hasher, &checksums[i], sizeof checksums[i]);
    free(bytes);
    *key = weft_hash_finish(&hasher);
    return true;
}

static bool is_unchanged(const struct weft_included_file *included)
{
    weft_file file = weft_file_open(WEFT_BY_PATH, included->path, 0);
    if (file == WEFT_NO_FILE)
        return false;
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    struct weft_file_status status;
    char block[8192];
    ptrdiff_t size = -1;
    if (weft_file_status(file, &status) && status.is_regular)
        while ((size = weft_file_read(file, block, sizeof block)) > 0)
            weft_hash_add(&hasher, block, size);
    weft_file_close(file);
    struct weft_hash contents = weft_hash_finish(&hasher);
    return size == 0 && weft_hash_equal(&contents, &included->contents);
}

static bool is_still_missing(const struct weft_missing_file *missing)
{
    struct weft_file_status status;
    return !weft_name_status(WEFT_BY_PATH, missing->path, &status) || status.is_folder;
}

static bool is_current(const struct weft_reply *reply)
{
    for (size_t i = 0; i < reply->included_count; i++)
        if (!is_unchanged(&reply->included[i]))
            return false;
    for (size_t i = 0; i < reply->missing_count; i++)
        if (!is_still_missing(&reply->missing[i]))
            return false;
    return true;
}

static bool recall(const struct weft_hash *key, struct weft_answer *answer)
{
    size_t size;
    answer->storage = weft_cache_find(key, &size);
    if (!answer->storage)
        return false;
    if (weft_record_decode(&weft_reply_schema, answer->storage, size, &answer->reply) !=
        WEFT_IO_OK) {
        free(answer->storage);
        return false;
    }
    if (is_current(&answer->reply))
        return true;
    weft_answer_free(answer);
    return false;
}

static void remember(const struct weft_hash *key, const struct weft_reply *reply)
{
    void *bytes;
    size_t size;
    if (reply->status != WEFT_REPLY_OK || reply->flags & WEFT_REPLY_NOT_CACHEABLE ||
        weft_record_encode(&weft_reply_schema, reply, 0, &bytes, &size) != WEFT_IO_OK)
        return;
    weft_cache_store(key, bytes, size);
    free(bytes);
}

static bool find_key(const struct weft_request *request, const struct weft_hash *checksums,
                     struct weft_hash *key)
{
    struct weft_compiler compiler;
    struct weft_answer failure;
    return !request->dump_stages && weft_compiler_find(&compiler, &failure) &&
           make_key(&compiler, request, checksums, key);
}

bool weft_request_recall(const struct weft_request *request, const struct weft_hash *checksums,
                         struct weft_answer *answer)
{
    struct weft_hash key;
    return find_key(request, checksums, &key) && recall(&key, answer);
}

void weft_request_remember(const struct weft_request *request, const struct weft_hash *checksums,
                           const struct weft_reply *reply)
{
    struct weft_hash key;
    if (find_key(request, checksums, &key))
        remember(&key, reply);
}

static void find_answer(const struct weft_request *request, const struct weft_hash *checksums,
                        enum weft_priority priority, struct weft_answer *answer)
{
    struct weft_compiler compiler;
    if (!weft_compiler_find(&compiler, answer))
        return;
    struct weft_hash key;
    bool cacheable = !request->dump_stages && make_key(&compiler, request, checksums, &key);
    if (cacheable && recall(&key, answer))
        return;

    char *directory = weft_working_folder();
    struct weft_request placed = *request;
    placed.directory = directory;
    weft_compiler_ask(&compiler, &placed, priority, answer);
    free(directory);
    if (cacheable)
        remember(&key, &answer->reply);
    if (request->dump_stages)
        weft_log("%s%s", answer->reply.dump, answer->reply.report);
}

void weft_request_answer(const struct weft_request *request, const struct weft_hash *checksums,
                         enum weft_priority priority, struct weft_answer *answer)
{
    uint64_t began = weft_trace_begin();
    find_answer(request, checksums, priority, answer);
    bool is_kernel = request->kind == WEFT_REQUEST_KERNEL;
    const char *label = request->label ? request->label : request->kernel;
    if (began)
        weft_trace(began, is_kernel ? "compile" : "build", is_kernel ? label : "program",
                   "\"background\":%s", priority == WEFT_BACKGROUND ? "true" : "false");
}
