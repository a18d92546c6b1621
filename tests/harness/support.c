#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ALIGNMENT = 128 };

/* Each block starts with a link to the one before, so that leak checkers count none as lost. */
static void *_Atomic last_block;

void *test_allocate(size_t size)
{
    void *block = NULL;
    if (posix_memalign(&block, ALIGNMENT, ALIGNMENT + size) != 0)
        FAIL("cannot allocate %zu bytes", size);
    *(void **)block = atomic_exchange(&last_block, block);
    return memset((char *)block + ALIGNMENT, 0, size);
}

void *test_allocate_guarded(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (size + page - 1) / page * page;
    char *start =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + usable, page, PROT_NONE) != 0)
        FAIL("cannot map %zu bytes: %m", size);
    return start + usable - size;
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

char *test_build_path(const char *relative)
{
    char *path = test_format("%s/%s", TEST_BUILD_ROOT, relative);
    struct stat status;
    bool is_program = !strchr(basename(path), '.') && stat(path, &status) == 0 &&
                      S_ISREG(status.st_mode) && status.st_mode & S_IXUSR;
    return is_program ? test_emulated_program(path) : path;
}

char *test_source_path(const char *relative)
{
    return test_format("%s/%s", TEST_SOURCE_ROOT, relative);
}

/* Reads to the end without asking for a size, which files in /proc do not give. */
static char *read_and_close(FILE *file, size_t *size)
{
    size_t capacity = 4096, length = 0;
    char *bytes = test_allocate(capacity + 1);
    while ((length += fread(bytes + length, 1, capacity - length, file)) == capacity) {
        capacity *= 4;
        bytes = memcpy(test_allocate(capacity + 1), bytes, length);
    }
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

char *test_read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        FAIL("cannot read %s: %m", path);
    return read_and_close(file, size);
}

void test_write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        FAIL("cannot write %s: %m", path);
}

void test_write_text(const char *path, const char *text)
{
    test_write_file(path, text, strlen(text));
}

struct test_outcome test_command(const char *const arguments[])
{
    if (!strchr(arguments[0], '/'))
        test_needs_program(arguments[0]);
    FILE *out = tmpfile(), *err = tmpfile();
    if (!out || !err)
        FAIL("cannot make a temporary file: %m");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        FAIL("cannot run %s: %s", arguments[0], strerror(error));

    int status = 0;
    if (waitpid(child, &status, 0) != child || fseek(out, 0, SEEK_SET) || fseek(err, 0, SEEK_SET))
        FAIL("lost %s: %m", arguments[0]);
    return (struct test_outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = read_and_close(out, NULL),
        .err = read_and_close(err, NULL),
    };
}

void test_fill_random(void *bytes, size_t size, uint64_t seed)
{
    for (size_t done = 0; done < size; done += sizeof seed) {
        uint64_t bits = test_random(&seed);
        memcpy((char *)bytes + done, &bits, size - done < sizeof bits ? size - done : sizeof bits);
    }
}
