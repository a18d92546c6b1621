#include "runtime/arch/machine.h"

#include <string.h>

/* Arm's cores notice a stream of whole lines, and stop caching it. */
void weft_copy_past_cache(char *to, const char *from, size_t size)
{
    memcpy(to, from, size);
}
