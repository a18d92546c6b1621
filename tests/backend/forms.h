/* For tests that run a kernel in several compiled forms, against the host's answers. */
#ifndef WEFT_TESTS_BACKEND_FORMS_H
#define WEFT_TESTS_BACKEND_FORMS_H

#include "tests/harness/opencl.h"

#define IN_EACH_FORM(name)                                                                 \
    static void name(void);                                                                \
    TEST(name##_in_general, .settings = "WEFT_SPECIALISE=never")                           \
    {                                                                                      \
        name();                                                                            \
    }                                                                                      \
    TEST(name##_when_hot, .settings = "WEFT_SPECIALISE=always")                            \
    {                                                                                      \
        name();                                                                            \
    }                                                                                      \
    TEST(name##_by_a_random_plan, .settings = "WEFT_SPECIALISE=always WEFT_PLAN=random:1") \
    {                                                                                      \
        name();                                                                            \
    }                                                                                      \
    static void name(void)

/* As SOURCE, with macros expanded. */
#define EXPANDED(...) SOURCE(__VA_ARGS__)

enum { COUNT = 960 };

static inline int *small_numbers(size_t count, unsigned limit)
{
    int *numbers = test_allocate(count * sizeof *numbers);
    uint64_t state = count;
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)(test_random(&state) % limit);
    return numbers;
}

#endif
