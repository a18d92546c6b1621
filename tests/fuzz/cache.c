/* Cache entries: the file, which must be missed, and the compiler's reply that an entry holds. */
#include "runtime/cache.h"

#include "abi/message.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void read_file(const uint8_t *bytes, size_t size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%064d", getenv("WEFT_CACHE_DIR"), 0);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    PROMISED(write(file, bytes, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    close(file);
    PROMISED(!weft_cache_find(&(struct weft_hash){0}, &size));
}

static void read_reply(const uint8_t *bytes, size_t size)
{
    struct weft_reply reply;
    if (weft_record_decode(&weft_reply_schema, bytes, size, &reply) != WEFT_IO_OK)
        return;
    fuzz_read_text(reply.log);
    PROMISED(((const char *)reply.binary.data)[reply.binary.size] == '\0');
    PROMISED(((const char *)reply.object.data)[reply.object.size] == '\0');
    for (size_t i = 0; i < reply.included_count; i++)
        fuzz_read_text(reply.included[i].path);
    for (size_t i = 0; i < reply.missing_count; i++)
        fuzz_read_text(reply.missing[i].path);
    weft_record_free(&weft_reply_schema, &reply);
}

int fuzz(const uint8_t *bytes, size_t size)
{
    read_file(bytes, size);
    read_reply(bytes, size);
    return 0;
}
