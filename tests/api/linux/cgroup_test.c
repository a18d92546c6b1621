/* The limits of control groups, read from made-up files. */
#include "runtime/os/linux/cgroups.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

static void write_limit(const char *folder, const char *name, const char *text)
{
    EXPECT_EQ(TEST_COMMAND("mkdir", "-p", folder).status, 0);
    test_write_text(test_format("%s/%s", folder, name), text);
}

TEST(cgroup_v2_limits_come_from_every_ancestor)
{
    test_write_text("membership", "0::/slice/job\n");
    write_limit("fs/slice", "cpu.max", "250000 100000\n");
    write_limit("fs/slice", "memory.max", "max\n");
    write_limit("fs/slice/job", "cpu.max", "max 100000\n");
    write_limit("fs/slice/job", "memory.max", "1073741824\n");
    struct weft_allowance allowance = weft_cgroup_allowance("membership", "fs");
    EXPECT_EQ(allowance.cpus, 3);
    EXPECT_EQ(allowance.memory_bytes, 1 << 30);
}

TEST(cgroup_v1_limits_are_found_at_a_containers_root)
{
    test_write_text("membership", "5:cpuset:/a\n4:memory:/docker/1f\n2:cpuacct,cpu:/docker/1f\n");
    write_limit("fs/cpu", "cpu.cfs_quota_us", "50000\n");
    write_limit("fs/cpu", "cpu.cfs_period_us", "100000\n");
    write_limit("fs/memory", "memory.limit_in_bytes", "536870912\n");
    struct weft_allowance allowance = weft_cgroup_allowance("membership", "fs");
    EXPECT_EQ(allowance.cpus, 1);
    EXPECT_EQ(allowance.memory_bytes, 1 << 29);
}

TEST(missing_or_odd_cgroups_limit_nothing)
{
    EXPECT_EQ(weft_cgroup_allowance("absent", "fs").cpus, UINT64_MAX);
    test_write_text("membership", "nonsense\n1:cpu:/\n0::/\n");
    write_limit("fs/cpu", "cpu.cfs_quota_us", "-1\n");
    write_limit("fs", "cpu.max", "5 0\n");
    EXPECT_EQ(weft_cgroup_allowance("membership", "fs").cpus, UINT64_MAX);
}

TEST(the_throttling_limit_counts_too)
{
    test_write_text("membership", "0::/job\n");
    write_limit("fs/job", "memory.max", "1073741824\n");
    write_limit("fs/job", "memory.high", "268435456\n");
    EXPECT_EQ(weft_cgroup_allowance("membership", "fs").memory_bytes, 1 << 28);
}
