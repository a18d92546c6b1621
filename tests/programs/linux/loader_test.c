#include "tests/programs/fixture_code.h"

#include <string.h>
#include <unistd.h>

TEST(loaded_code_is_not_writable)
{
    struct weft_code code = load_fixture();
    char *maps = test_allocate(1 << 20);
    FILE *file = fopen("/proc/self/maps", "re");
    EXPECT(file && fread(maps, 1, (1 << 20) - 1, file) > 0);
    fclose(file);
    char *line = strstr(maps, test_format("%lx-", (unsigned long)code.mapping));
    EXPECT(line != NULL);
    EXPECT_BYTES(strchr(line, ' '), " r-x", 4);
}

TEST(perf_map_names_kernels, .settings = "WEFT_PERF_MAP=1")
{
    struct weft_code code = load_fixture();
    char *path = test_format("/tmp/perf-%d.map", getpid());
    char *map = test_read_file(path, NULL);
    unlink(path);
    EXPECT_CONTAINS(map, test_format("%lx ", (unsigned long)code.entry));
    EXPECT_CONTAINS(map, " fixture\n");
    EXPECT_CONTAINS(map, " fixture:prime\n");
}
