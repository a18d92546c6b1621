/* The linker's build ID is a hash of the whole compiler, LLVM and built-ins included, and lies in
 * its first page. So it costs one read, and it survives copying and reinstalling. */
#include "abi/message.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct weft_bytes build_id_among(const char *notes, size_t size)
{
    Elf64_Nhdr note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        size_t description = at + sizeof note + (((size_t)note.n_namesz + 3) & ~(size_t)3);
        at = description + (((size_t)note.n_descsz + 3) & ~(size_t)3);
        if (at <= size && note.n_type == NT_GNU_BUILD_ID)
            return (struct weft_bytes){notes + description, note.n_descsz};
    }
    return (struct weft_bytes){0};
}

static struct weft_bytes find_build_id(const char *start, size_t size)
{
    struct weft_bytes id = {0};
    Elf64_Ehdr file;
    if (size < sizeof file || memcmp(start, ELFMAG, SELFMAG) != 0)
        return id;
    memcpy(&file, start, sizeof file);
    Elf64_Phdr segment;
    if (file.e_phoff > size || file.e_phnum * sizeof segment > size - file.e_phoff)
        return id;
    for (size_t i = 0; i < file.e_phnum && !id.size; i++) {
        memcpy(&segment, start + file.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_NOTE && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset)
            id = build_id_among(start + segment.p_offset, segment.p_filesz);
    }
    return id;
}

bool weft_compiler_identity(const char *path, struct weft_hash *identity)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char start[4096];
    struct stat status;
    ssize_t size = fstat(file, &status) == 0 ? pread(file, start, sizeof start, 0) : -1;
    close(file);
    if (size < 0)
        return false;
    struct weft_bytes id = find_build_id(start, (size_t)size);
    /* WEFT_COMPILER may name a script. */
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    *identity = id.size ? weft_hash_of(id.data, id.size) : weft_hash_of(stamp, sizeof stamp);
    return true;
}
