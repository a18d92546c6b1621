/* Uses each kind of reference that the loader must resolve. Compiled by Clang, never linked. */
#include "abi/launch.h"

double fmod(double x, double y);
int memcmp(const void *a, const void *b, __SIZE_TYPE__ size);

const struct weft_variant_needs needs __asm__(WEFT_NEEDS_SYMBOL) = {64, 128, 4, {8, 2}};
const uint16_t primes[] = {2, 3, 5, 7, 11};
const char *const words[] = {"warp", "weft", "loom"};

__attribute__((noinline)) uint64_t prime(uint64_t index)
{
    return primes[index];
}

weft_kernel_entry entry __asm__(WEFT_ENTRY_SYMBOL);

void entry(const struct weft_launch *launch, const struct weft_group_run *run)
{
    uint64_t *results = launch->host;
    results[0] = prime(run->count);
    results[1] = (uint64_t)fmod((double)run->count * 50.25, 7.0);
    results[2] = (unsigned char)words[run->count % 3][1];
    results[3] = (uintptr_t)memcmp;
    results[4] = (uintptr_t)__builtin_frame_address(0);
}
