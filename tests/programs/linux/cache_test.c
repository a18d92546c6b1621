#include "tests/programs/entries.h"

#include <sys/resource.h>
#include <sys/stat.h>

TEST(cache_keeps_entries_privately, .settings = IN_STORE)
{
    umask(0);
    store(1, 1000);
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

TEST(cache_does_not_wait_for_a_pipe, .settings = IN_STORE)
{
    store(1, 100);
    EXPECT_EQ(mkfifo(path_of(2), 0600), 0);
    EXPECT(!holds(2));
}
