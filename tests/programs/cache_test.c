#include "runtime/jit/cache.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define IN_STORE "WEFT_CACHE_DIR=nested/store"

static struct weft_hash key_of(int number)
{
    return weft_hash_of(&number, sizeof number);
}

static void store(int number, size_t size)
{
    struct weft_hash key = key_of(number);
    char *bytes = test_allocate(size);
    test_fill_random(bytes, size, number);
    weft_cache_store(&key, bytes, size);
}

static bool holds(int number)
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

static char *path_of(int number)
{
    struct weft_hash key = key_of(number);
    char *path = test_format("nested/store/");
    for (size_t i = 0; i < sizeof key.bytes; i++)
        path = test_format("%s%02x", path, key.bytes[i]);
    return path;
}

TEST(cache_keeps_entries_privately, .settings = IN_STORE)
{
    umask(0);
    EXPECT(!weft_cache_exists());
    EXPECT(!holds(1));
    store(1, 1000);
    EXPECT(weft_cache_exists());
    EXPECT(holds(1));
    EXPECT(!holds(2));
    struct stat status;
    EXPECT_EQ(stat("nested/store", &status), 0);
    EXPECT_EQ(status.st_mode & 0777, 0700);
}

TEST(cache_ignores_what_others_can_write, .settings = IN_STORE)
{
    store(1, 100);
    chmod(path_of(1), 0660);
    EXPECT(!holds(1));
    chmod(path_of(1), 0600);
    chmod("nested/store", 0707);
    EXPECT(!holds(1));
    store(2, 100);
    chmod("nested/store", 0700);
    EXPECT(holds(1));
    EXPECT(!holds(2));
}

TEST(cache_ignores_damaged_entries, .settings = IN_STORE)
{
    store(1, 100);
    size_t size;
    char *entry = test_read_file(path_of(1), &size);
    for (size_t i = 0; i < size; i++) {
        entry[i] ^= 1;
        test_write_file(path_of(1), entry, size);
        EXPECT(!holds(1));
        entry[i] ^= 1;
        test_write_file(path_of(1), entry, i);
        EXPECT(!holds(1));
    }
    store(1, 100);
    EXPECT(holds(1));
    EXPECT_EQ(link(path_of(1), path_of(2)), 0);
    EXPECT(!holds(2));
    EXPECT_EQ(mkfifo(path_of(3), 0600), 0);
    EXPECT(!holds(3));
}

TEST(cache_evicts_the_least_recently_used, .settings = IN_STORE " WEFT_CACHE_MB=1")
{
    enum { BYTES = 20000, COUNT = 300 };
    store(0, BYTES);
    store(1, BYTES);
    test_write_text("nested/store/notes.txt", "mine");
    const struct timespec long_ago[] = {{1000, 0}, {1000, 0}};
    utimensat(AT_FDCWD, "nested/store/notes.txt", long_ago, 0);
    for (int i = 2; i < COUNT; i++) {
        utimensat(AT_FDCWD, path_of(0), long_ago, 0);
        EXPECT(holds(0));
        store(i, BYTES);
    }
    EXPECT(!holds(1));
    EXPECT(holds(COUNT - 1));
    EXPECT_STRING(test_read_file("nested/store/notes.txt", NULL), "mine");
    glob_t files;
    EXPECT_EQ(glob("nested/store/*", 0, NULL, &files), 0);
    EXPECT_LE(files.gl_pathc * BYTES, (1 << 20) * 5 / 4);
    EXPECT_GE(files.gl_pathc * BYTES, (1 << 20) / 2);
    globfree(&files);
}

TEST(cache_of_no_size_is_off, .settings = IN_STORE " WEFT_CACHE_MB=0")
{
    store(1, 100);
    EXPECT(!holds(1));
    EXPECT_EQ(access("nested", F_OK), -1);
}

TEST(cache_keeps_within_the_file_size_limit, .settings = IN_STORE)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, before.rlim_max});
    store(1, 200);
    store(2, 100);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT(!holds(1));
    EXPECT(holds(2));
}
