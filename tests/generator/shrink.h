/* Makes a failing kernel and its launch as small as it can. */
#ifndef WEFT_TESTS_GENERATOR_SHRINK_H
#define WEFT_TESTS_GENERATOR_SHRINK_H

#include "tests/generator/tree.h"

/* Keeps each change that `still_fails` accepts. That must turn down trees that are not fair. */
void shrink(struct kernel *kernel, bool (*still_fails)(struct kernel *kernel, void *context),
            void *context);

#endif
