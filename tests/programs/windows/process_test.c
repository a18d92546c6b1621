/* The compiler process, as the application must not notice it. */
#include "tests/harness/windows/wide.h"
#include "tests/programs/helpers.h"

#include <stdlib.h>

static void start_a_compiler(void)
{
    build_another();
    test_write_text("compiler", test_format("%d", (int)only_compiler()));
}

static void await_that_compiler(void)
{
    await_exit(strtol(test_read_file("compiler", NULL), NULL, 10));
}

static void start_a_compiler_and_exit(void)
{
    start_a_compiler();
    exit(TEST_CHILD_PASSED);
}

TEST(compiler_ends_with_the_application)
{
    test_in_child(start_a_compiler_and_exit);
    await_that_compiler();
}

/* Suspended, it is as deaf to its closed channel as in a long compilation. */
static void stop_a_compiler_and_die(void)
{
    start_a_compiler();
    LONG (*suspend)(HANDLE) = test_find_symbol(GetModuleHandleW(L"ntdll"), "NtSuspendProcess");
    EXPECT_EQ(suspend(OpenProcess(PROCESS_SUSPEND_RESUME, FALSE, (DWORD)only_compiler())), 0);
    TerminateProcess(GetCurrentProcess(), TEST_CHILD_PASSED);
}

TEST(busy_compiler_ends_with_an_application_that_is_killed)
{
    test_in_child(stop_a_compiler_and_die);
    await_that_compiler();
}

TEST(compiler_inherits_no_pipe)
{
    HANDLE reader, writer;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    EXPECT(CreatePipe(&reader, &writer, &inherited, 0));
    build_another();
    CloseHandle(writer);
    EXPECT(!PeekNamedPipe(reader, NULL, 0, NULL, NULL, NULL));
    EXPECT_EQ(GetLastError(), ERROR_BROKEN_PIPE);
}

TEST(compiler_has_no_console)
{
    build_another();
    FreeConsole();
    EXPECT(!AttachConsole((DWORD)only_compiler()));
}

TEST(unusable_compiler_is_explained, .settings = "WEFT_COMPILER=compiler.exe")
{
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "cannot find the compiler");
    test_write_text("compiler.exe", "MZ, and then no program");
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "cannot start");
    EXPECT(CopyFileW(test_widen(test_compiler_path()), L"compiler.exe", FALSE));
    EXPECT_EQ(result_of_source(STORES("8"), ""), 8);
}
