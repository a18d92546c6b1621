#include "runtime/os/journal.h"

#include "runtime/os/sync.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

static int open_private(const char *path, int flags)
{
    return open(path, flags | O_CLOEXEC, 0600);
}

uint64_t weft_journal_append(const char *path, const void *bytes, size_t size)
{
    int file = open_private(path, O_WRONLY | O_APPEND);
    if (file < 0)
        return 0;
    off_t end = write(file, bytes, size) == (ssize_t)size ? lseek(file, 0, SEEK_CUR) : 0;
    close(file);
    return end > 0 ? (uint64_t)end : 0;
}

void weft_journal_keep(const char *path, const void *bytes, size_t size)
{
    int file = open_private(path, O_WRONLY | O_CREAT);
    if (file < 0)
        return;
    if (lseek(file, 0, SEEK_END) < (off_t)size)
        (void)!pwrite(file, bytes, size, 0);
    close(file);
}

void *weft_journal_map(const char *path, size_t size)
{
    int file = open_private(path, O_RDWR | O_CREAT);
    if (file < 0)
        return NULL;
    void *start = posix_fallocate(file, 0, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    close(file);
    return start == MAP_FAILED ? NULL : start;
}

void weft_journal_unmap(void *start, size_t size)
{
    munmap(start, size);
}

void weft_journal_ring(const char *bell, const char *printed, uint64_t length, uint64_t deadline)
{
    /* While we read it too, a write cannot raise SIGPIPE. */
    int writer = open_private(bell, O_WRONLY | O_NONBLOCK);
    int reader = open_private(bell, O_RDONLY | O_NONBLOCK);
    int progress = open_private(printed, O_RDONLY);
    if (writer >= 0 && reader >= 0)
        (void)!write(writer, "", 1);
    if (reader >= 0)
        close(reader);
    struct pollfd command = {.fd = writer}; /* has an error once the command has gone */
    while (writer >= 0 && progress >= 0 && lseek(progress, 0, SEEK_END) < (off_t)length &&
           weft_now_ns() < deadline && !command.revents)
        poll(&command, 1, 1);
    if (writer >= 0)
        close(writer);
    if (progress >= 0)
        close(progress);
}
