#include "runtime/arch/machine.h"
#include "runtime/exec/workspace.h"
#include "runtime/loader/imports.h"
#include "tests/programs/fixture_code.h"

#include <elf.h>
#include <string.h>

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
    EXPECT_EQ(results[3], weft_find_import("memcmp"));
    EXPECT_LT((uintptr_t)workspace->stack_top - results[4], 256);
    weft_code_unload(&code);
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
    ((Elf64_Ehdr *)object)->e_machine = weft_elf_machine + 1;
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
