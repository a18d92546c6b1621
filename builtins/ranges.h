/* The range of an integer type. */
#ifndef WEFT_BUILTINS_RANGES_H
#define WEFT_BUILTINS_RANGES_H

#include "builtins/families.h"

#define BITS(T) ((uint)sizeof(T) * 8)
#define IS_SIGNED(T) ((T)(-1) < (T)1)
#define HIGHEST(T) ((T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define LOWEST(T) ((T)(~HIGHEST(T)))

#endif
