#include "runtime/arch/machine.h"
#include "runtime/exec/workspace.h"
#include "runtime/loader/code.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char *read_fixture(size_t *size)
{
    return test_read_file(test_build_path("tests/programs/fixture.o"), size);
}

static struct weft_code load_fixture(void)
{
    size_t size;
    char *object = read_fixture(&size);
    struct weft_code code;
    struct weft_code_failure failure;
    EXPECT_THAT(weft_code_load(&code, object, size, "fixture", &failure), "%s", failure.reason);
    memset(object, 0, size);
    return code;
}

static char *refusal(const void *object, size_t size)
{
    struct weft_code code;
    struct weft_code_failure failure;
    EXPECT(!weft_code_load(&code, object, size, "fixture", &failure));
    return test_format("%s", failure.reason);
}

TEST(loaded_code_runs_on_the_workspace_stack)
{
    struct weft_code code = load_fixture();
    EXPECT_EQ(code.needs.scratch_bytes, 128);
    EXPECT_EQ(code.needs.tile[1], 2);
    const struct weft_workspace *workspace = weft_workspace(code.needs.stack_bytes, 0);
    uint64_t results[5];
    weft_call_on_stack(&(struct weft_launch){.host = results}, &(struct weft_group_run){.count = 4},
                       code.entry, workspace->stack_top);
    EXPECT_EQ(results[0], 11);
    EXPECT_EQ(results[1], 5);
    EXPECT_EQ(results[2], 'e');
    EXPECT_EQ(results[3], (uintptr_t)memcmp);
    EXPECT_LT((uintptr_t)workspace->stack_top - results[4], 256);
    weft_code_unload(&code);
}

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

static char *refusal_after_renaming(const char *from, const char *to)
{
    size_t size;
    char *object = read_fixture(&size);
    for (char *at; (at = memmem(object, size, from, strlen(from)));)
        memcpy(at, to, strlen(from));
    return refusal(object, size);
}

TEST(loader_says_what_is_wrong)
{
    EXPECT_CONTAINS(refusal_after_renaming("fmod", "exit"), "'exit', which is not defined");
    EXPECT_CONTAINS(refusal_after_renaming("weft.entry", "weft.other"), "holds no kernel");
    EXPECT_CONTAINS(refusal_after_renaming(".data.rel.ro", ".data.rel.rw"), "writable data");
    size_t size;
    char *object = read_fixture(&size);
    EXPECT_CONTAINS(refusal(object, size - 1), "damaged");
    EXPECT_CONTAINS(refusal(object, 0), "damaged");
    ((Elf64_Ehdr *)object)->e_machine = EM_RISCV;
    EXPECT_CONTAINS(refusal(object, size), "another architecture");
}

TEST(loader_survives_damage)
{
    size_t size;
    const char *object = read_fixture(&size);
    char *copy = test_allocate(size);
    uint64_t random = 1;
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
        memcpy(copy, object, size);
        for (int i = 0; i < 4; i++)
            copy[test_random(&random) % size] = (char)test_random(&random);
        struct weft_code code;
        struct weft_code_failure failure;
        if (weft_code_load(&code, copy, size, "fixture", &failure))
            weft_code_unload(&code);
        else
            refused++;
    }
    EXPECT_GT(refused, 500);
}
