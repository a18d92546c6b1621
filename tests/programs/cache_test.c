#include "tests/programs/entries.h"

#include <utime.h>

TEST(cache_keeps_entries, .settings = IN_STORE)
{
    EXPECT(!weft_cache_exists());
    EXPECT(!holds(1));
    store(1, 1000);
    EXPECT(weft_cache_exists());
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
    EXPECT_EQ(rename(path_of(1), path_of(2)), 0);
    EXPECT(!holds(2));
    test_make_folder(path_of(3));
    EXPECT(!holds(3));
}

TEST(cache_evicts_the_least_recently_used, .settings = IN_STORE " WEFT_CACHE_MB=1")
{
    enum { BYTES = 20000, COUNT = 300 };
    store(0, BYTES);
    store(1, BYTES);
    test_write_text("nested/store/notes.txt", "mine");
    struct utimbuf long_ago = {1000000, 1000000};
    EXPECT_EQ(utime("nested/store/notes.txt", &long_ago), 0);
    for (int i = 2; i < COUNT; i++) {
        EXPECT_EQ(utime(path_of(0), &long_ago), 0);
        EXPECT(holds(0));
        store(i, BYTES);
    }
    EXPECT(!holds(1));
    EXPECT(holds(COUNT - 1));
    EXPECT_STRING(test_read_file("nested/store/notes.txt", NULL), "mine");
    size_t kept = 0;
    for (int i = 0; i < COUNT; i++)
        kept += test_exists(path_of(i));
    EXPECT_LE(kept * BYTES, (1 << 20) * 5 / 4);
    EXPECT_GE(kept * BYTES, (1 << 20) / 2);
}

TEST(cache_of_no_size_is_off, .settings = IN_STORE " WEFT_CACHE_MB=0")
{
    store(1, 100);
    EXPECT(!holds(1));
    EXPECT(!test_exists("nested"));
}
