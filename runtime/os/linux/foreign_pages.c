#include "runtime/os/foreign_pages.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Mesa's software drivers export a file of this name. It starts with its own size and the offset of
 * the data. */
static size_t header_bytes(weft_file file, const uint64_t *words, size_t size)
{
    static const char name[] = "/memfd:llvmpipe memory fd";
    char link[48], target[sizeof name] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%td", file);
    bool is_mesa = readlink(link, target, sizeof target - 1) > 0 && !strcmp(target, name);
    return is_mesa && words[0] == size && words[1] < size ? words[1] : 0;
}

const char *weft_foreign_pages_map(weft_file file, bool shares_writes,
                                   struct weft_foreign_pages *pages)
{
    struct stat status;
    if (fstat((int)file, &status) != 0)
        return "is not open";
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return "holds no host memory, as one from memfd_create or from Mesa's lavapipe does";
    size_t size = (size_t)status.st_size;
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         shares_writes ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE, (int)file, 0);
    if (mapping == MAP_FAILED)
        return shares_writes ? "cannot be mapped for reading and writing" : "cannot be mapped";
    size_t header = header_bytes(file, mapping, size);
    *pages = (struct weft_foreign_pages){mapping, size, (char *)mapping + header, size - header,
                                         header != 0};
    return NULL;
}
