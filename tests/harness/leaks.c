#include "tests/harness/leaks.h"

#ifdef __SANITIZE_ADDRESS__
#include "runtime/base/object.h"
#include "tests/harness/test.h"

#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>

/* GCC has these, but not their header. */
int install_hooks(void (*on_malloc)(const void *, size_t), void (*on_free)(const void *)) __asm__(
    "__sanitizer_install_malloc_and_free_hooks");
int is_allocated(const void *block) __asm__("__sanitizer_get_ownership");

enum { MAX_BLOCKS = 1 << 26 };

/* Mapped, since LeakSanitizer would take pointers anywhere else as references. */
static const void **blocks;
static atomic_size_t block_count;

static void note_block(const void *block, size_t size)
{
    size_t place = size >= sizeof(struct weft_object) ? block_count++ : MAX_BLOCKS;
    if (place < MAX_BLOCKS)
        blocks[place] = block;
}

static void ignore_block(const void *block)
{
    (void)block;
}

/* Other threads may be freeing blocks meanwhile. */
__attribute__((no_sanitize("address", "undefined"))) static void excuse_objects(void)
{
    for (size_t i = 0; i < block_count && i < MAX_BLOCKS; i++) {
        const struct weft_object *object = blocks[i];
        if (is_allocated(object) && object->type >= WEFT_PLATFORM &&
            object->type <= WEFT_MUTABLE_COMMAND && object->app_refs > 0)
            __lsan_ignore_object(object);
    }
}

void test_excuse_unreleased_objects(void)
{
    blocks = mmap(NULL, MAX_BLOCKS * sizeof *blocks, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (blocks == MAP_FAILED || !install_hooks(note_block, ignore_block) || atexit(excuse_objects))
        FAIL("cannot watch allocations: %m");
}
#else
void test_excuse_unreleased_objects(void)
{
}
#endif
