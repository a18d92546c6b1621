/* mingw-w64's fma and fmaf round more than once. */
#ifndef WEFT_RUNTIME_OS_WINDOWS_FMA_H
#define WEFT_RUNTIME_OS_WINDOWS_FMA_H

/* x * y + z, rounded to the nearest number of the type whose MANT_DIG and MIN_EXP these are. */
double weft_fma(double x, double y, double z, int digits, int least_exponent);

#endif
