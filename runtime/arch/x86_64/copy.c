#include "runtime/arch/machine.h"

#include <emmintrin.h>
#include <string.h>

enum { LINE_BYTES = 64 };

void weft_copy_past_cache(char *to, const char *from, size_t size)
{
    size_t done = 0;
    if (size >= 4 * LINE_BYTES) {
        done = -(uintptr_t)to % LINE_BYTES;
        memcpy(to, from, done);
        for (; done + LINE_BYTES <= size; done += LINE_BYTES)
            for (size_t i = done; i < done + LINE_BYTES; i += sizeof(__m128i))
                _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
        _mm_sfence();
    }
    memcpy(to + done, from + done, size - done);
}
