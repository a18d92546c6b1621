#include "tests/programs/entries.h"

#include <stdlib.h>

static struct weft_hash key_of(int number)
{
    return weft_hash_of(&number, sizeof number);
}

void store(int number, size_t size)
{
    struct weft_hash key = key_of(number);
    char *bytes = test_allocate(size);
    test_fill_random(bytes, size, number);
    weft_cache_store(&key, bytes, size);
}

bool holds(int number)
{
    struct weft_hash key = key_of(number);
    size_t size;
    char *found = weft_cache_find(&key, &size);
    if (!found)
        return false;
    char *expected = test_allocate(size);
    test_fill_random(expected, size, number);
    EXPECT_BYTES(found, expected, size);
    free(found);
    return true;
}

char *path_of(int number)
{
    struct weft_hash key = key_of(number);
    char *path = test_format("nested/store/");
    for (size_t i = 0; i < sizeof key.bytes; i++)
        path = test_format("%s%02x", path, key.bytes[i]);
    return path;
}
