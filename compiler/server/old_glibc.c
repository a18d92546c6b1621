/* The static libstdc++ wants this function of glibc 2.36. With a definition here, a compiler built
 * on Debian 12 also starts on Ubuntu 22.04. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

uint32_t arc4random(void)
{
    uint32_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0)
        abort();
    return bits;
}
