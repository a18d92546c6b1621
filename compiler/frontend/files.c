#include "compiler/frontend/files.h"

#include "compiler/os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char prelude_text[] =
#include "compiler/frontend/prelude_text.h"
    ;

static const char extensions_text[] =
#include "compiler/frontend/extensions_text.h"
    ;

static const char lenient_text[] =
#include "compiler/frontend/lenient_text.h"
    ;

static const char stand_in_text[] =
#include "compiler/frontend/stand_in_text.h"
    ;

static const char base_header_text[] =
#include "compiler/frontend/opencl_c_base_text.h"
    ;

static const struct {
    const char *path;
    const char *text;
} own_headers[] = {
    {WEFT_OWN_HEADERS "prelude.cl", prelude_text},
    {WEFT_OWN_HEADERS "extensions.cl", extensions_text},
    {WEFT_OWN_HEADERS "lenient.cl", lenient_text},
    {WEFT_OWN_HEADERS "stand_in.cl", stand_in_text},
    {WEFT_OWN_HEADERS "opencl-c-base.h", base_header_text},
};

/* Device numbers that no disk has. */
#define OWN_DEVICE (UINT64_MAX - 1)
#define EMBEDDED_DEVICE (UINT64_MAX - 2)

static int open_own(const char *path, struct weft_clang_file *file)
{
    for (size_t i = 0; i < sizeof own_headers / sizeof own_headers[0]; i++) {
        const char *text = own_headers[i].text;
        if (strcmp(path, own_headers[i].path) == 0) {
            *file = (struct weft_clang_file){text, strlen(text), {OWN_DEVICE, i}};
            return 0;
        }
    }
    return ENOENT;
}

/* Without ".", doubled slashes and "name/..", and with a slash after every part. */
static const char *plain_path(struct weft_pool *pool, const char *path)
{
    char *plain = weft_pool_allocate(pool, strlen(path) + 2);
    char *end = plain;
    if (*path == '/')
        *end++ = '/';
    for (size_t removable = 0, length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        bool is_parent = length == 2 && path[0] == '.' && path[1] == '.';
        if (is_parent && removable) {
            removable--;
            for (end--; end > plain && end[-1] != '/';)
                end--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            removable += !is_parent;
            end = mempcpy(end, path, length);
            *end++ = '/';
        }
    }
    *end = '\0';
    return plain;
}

/* Embedded headers lie over the working directory. The first of a name wins. */
static bool open_embedded(struct weft_build *build, const char *path, struct weft_clang_file *file)
{
    const struct weft_request *request = build->request;
    struct weft_pool names = {0};
    const char *wanted = plain_path(&names, path);
    size_t i = 0;
    while (i < request->header_count &&
           strcmp(wanted, plain_path(&names, request->headers[i].name)) != 0)
        i++;
    weft_pool_free(&names);
    if (i == request->header_count)
        return false;
    struct weft_bytes source = request->headers[i].source;
    *file = (struct weft_clang_file){source.data, source.size, {EMBEDDED_DEVICE, i}};
    return true;
}

static int read_whole(struct weft_pool *pool, const struct weft_opened_file *opened,
                      struct weft_clang_file *file)
{
    if (opened->size > WEFT_MAX_SOURCE_BYTES)
        return EFBIG;
    char *bytes = weft_pool_allocate(pool, opened->size + 1);
    size_t size = 0;
    for (ssize_t got; (got = read(opened->descriptor, bytes + size, opened->size - size));) {
        if (got < 0)
            return errno;
        size += (size_t)got;
    }
    *file = (struct weft_clang_file){bytes, size, {opened->identity[0], opened->identity[1]}};
    return 0;
}

static int open_on_disk(struct weft_build *build, const char *path, struct weft_clang_file *file)
{
    char *whole = weft_path_from(build->request->directory, path);
    struct weft_opened_file opened;
    int error = whole ? weft_open_regular_file(whole, &opened) : ENOENT;
    free(whole);
    if (error)
        return error;
    error = read_whole(&build->pool, &opened, file);
    close(opened.descriptor);
    return error;
}

int weft_open_include(struct weft_build *build, const char *path, struct weft_clang_file *file)
{
    if (strncmp(path, WEFT_OWN_HEADERS, strlen(WEFT_OWN_HEADERS)) == 0)
        return open_own(path, file);
    if (open_embedded(build, path, file))
        return 0;
    int error = open_on_disk(build, path, file);
    path = weft_pool_copy(&build->pool, path, strlen(path));
    if (!error)
        WEFT_PUSH(&build->pool, build->included, build->included_count,
                  (struct weft_included_file){path, weft_hash_of(file->bytes, file->size)});
    else if (error == ENOENT)
        WEFT_PUSH(&build->pool, build->missing, build->missing_count,
                  (struct weft_missing_file){path});
    else
        build->not_cacheable = true;
    return error;
}
