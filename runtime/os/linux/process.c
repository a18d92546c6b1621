#include "runtime/os/process.h"

#include "runtime/os/files.h"
#include "runtime/os/linux/spawn.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

const char weft_program_suffix[] = "";

static char library_folder[PATH_MAX];

unsigned weft_process_id(void)
{
    return (unsigned)getpid();
}

const char *weft_environment(const char *name)
{
    return secure_getenv(name);
}

/* At load time, since the library's path may be relative to a folder that the application leaves.
 */
__attribute__((constructor)) static void find_library_folder(void)
{
    Dl_info library;
    if (dladdr(library_folder, &library) && realpath(library.dli_fname, library_folder))
        *strrchr(library_folder, '/') = '\0';
}

const char *weft_library_folder(void)
{
    return library_folder;
}

const char *weft_error_text(int error)
{
    return strerror(error);
}

/* The format is that of tools/perf/Documentation/jit-interface.txt in Linux. */
void weft_name_code(const void *start, size_t size, const char *kernel, const char *function)
{
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    weft_file file = weft_file_open(WEFT_BY_PATH, path,
                                    WEFT_OPEN_APPEND | WEFT_OPEN_CREATE | WEFT_OPEN_NO_LINKS);
    if (file == WEFT_NO_FILE)
        return;
    struct weft_file_status status;
    if (weft_file_status(file, &status) && status.is_regular && status.is_private)
        dprintf((int)file, "%lx %zx %s%s%s\n", (unsigned long)start, size, kernel,
                function ? ":" : "", function ? function : "");
    weft_file_close(file);
}

/* An application that has closed a standard stream may still write to its number. */
static int above_standard_streams(int file)
{
    if (file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

int weft_helper_start(struct weft_helper *helper, const char *path, const char *flag)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    int ours = above_standard_streams(ends[0]);
    int theirs = above_standard_streams(ends[1]);
    struct stat status;
    int error = EMFILE;
    if (ours >= 0 && theirs >= 0 && fstat(ours, &status) == 0)
        error = weft_spawn(path, flag, theirs);
    close(theirs);
    if (error)
        close(ours);
    else
        *helper = (struct weft_helper){ours, {status.st_dev, status.st_ino}};
    return error;
}

bool weft_helper_is_connected(const struct weft_helper *helper)
{
    struct stat status;
    return fstat(helper->channel, &status) == 0 && status.st_dev == helper->kept[0] &&
           status.st_ino == helper->kept[1];
}

void weft_helper_stop(const struct weft_helper *helper)
{
    if (weft_helper_is_connected(helper))
        close(helper->channel);
}
