/* The translator aborts on what it does not know, and has an LLVM of its own, so it is a child. */
#include "compiler/spirv/spirv.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, CANNOT_START = 127, MAX_CPU_SECONDS = 120, MAX_COMPLAINT = 600 };

__attribute__((noreturn)) static void become_translator(const char *path, const int *streams)
{
    /* It opens its input twice, so a pipe will not do. */
    const char *const arguments[] = {path,
                                     "-r",
                                     "--spirv-target-env=CL2.0",
                                     "--spirv-gen-kernel-arg-name-md",
                                     "/proc/self/fd/0",
                                     "-o",
                                     "-",
                                     NULL};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS});
    /* A backtrace would take it longer than the translation. */
    static const char *const environment[] = {"LLVM_DISABLE_SYMBOLIZATION=1", NULL};
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams[i], i);
    execve(path, (char *const *)arguments, (char *const *)environment);
    _exit(CANNOT_START);
}

static bool write_all(int file, struct weft_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(file, (const char *)bytes.data + done, bytes.size - done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static void read_all(int file, struct weft_text *text)
{
    char chunk[1 << 14];
    for (ssize_t got; (got = pread(file, chunk, sizeof chunk, (off_t)text->length)) > 0;)
        weft_text_append(text, chunk, (size_t)got);
}

/* Returns the wait status, or -1 with errno set. */
static int run(const char *path, struct weft_bytes il, int *streams)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        if ((streams[i] = memfd_create("weft-spirv", MFD_CLOEXEC)) < 0)
            return -1;
    if (!write_all(streams[STDIN_FILENO], il))
        return -1;
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    pid_t child = fork();
    if (child == 0)
        become_translator(path, streams);
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void explain(const char *path, int status, int errors, struct weft_text *log)
{
    if (status == -1) {
        weft_text_print(log, "error: cannot run the SPIR-V translator: %s\n", strerror(errno));
        return;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_START) {
        weft_text_print(log, "error: cannot start the SPIR-V translator '%s'\n", path);
        return;
    }
    weft_text_print(log, "error: the SPIR-V module is invalid, or uses what the translator lacks; "
                         "spirv-val may say more\n");
    struct weft_text complaint = {0};
    read_all(errors, &complaint);
    /* What follows the first line is a request to report the crash. */
    size_t length = complaint.length ? strcspn(complaint.bytes, "\n") : 0;
    if (length && strncmp(complaint.bytes, "PLEASE", strlen("PLEASE")) != 0)
        weft_text_print(log, "note: %.*s\n", (int)(length < MAX_COMPLAINT ? length : MAX_COMPLAINT),
                        complaint.bytes);
    weft_text_free(&complaint);
}

bool weft_run_translator(const char *path, struct weft_bytes il, struct weft_text *bitcode,
                         struct weft_text *log)
{
    int streams[STREAM_COUNT] = {-1, -1, -1};
    int status = run(path, il, streams);
    if (status == 0)
        read_all(streams[STDOUT_FILENO], bitcode);
    else
        explain(path, status, streams[STDERR_FILENO], log);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return status == 0;
}
