/* Every standard built-in's declaration, precompiled once for the whole library. */
#include <opencl-c.h>
