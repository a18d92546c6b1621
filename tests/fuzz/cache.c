/* Cache entries: the file, which is found only if whole, and the compiler's reply in it. */
#include "runtime/jit/cache.h"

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
    /* The fuzzer learns checksums from the comparison, so some of its entries are whole. */
    const struct weft_hash key = {0};
    size_t found_size = 0;
    void *found = weft_cache_find(&key, &found_size);
    if (!found)
        return;
    PROMISED(found_size + sizeof key == size && !memcmp(found, bytes, found_size));
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, &key, sizeof key);
    weft_hash_add(&hasher, bytes, found_size);
    struct weft_hash checksum = weft_hash_finish(&hasher);
    PROMISED(!memcmp(&checksum, bytes + found_size, sizeof checksum));
    free(found);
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
