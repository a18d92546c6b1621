/* A kernel's text, its launch and the right results: all that is needed to try a driver. It holds
 * no pointers, so it can be shared with another process. */
#ifndef WEFT_TESTS_GENERATOR_TRIAL_H
#define WEFT_TESTS_GENERATOR_TRIAL_H

#include "tests/generator/tree.h"

#include <stdio.h>

enum { MAX_ARGUMENTS = 120, MAX_SOURCE = 1 << 18, MAX_DATA = 1 << 23, MAX_SETTINGS = 128 };

enum argument_kind { SCALAR_ARGUMENT, LOCAL_ARGUMENT, BUFFER_AFTER_GUARD, BUFFER_BEFORE_GUARD };

struct trial_argument {
    char name[MAX_NAME];
    enum argument_kind kind;
    size_t start, size; /* in the trial's data */
    size_t element_size, skipped_elements;
};

/* How a byte of a result is compared. Any NaN will do for a NaN, and anything for what is
 * unspecified, until one variant has settled those bits. */
enum rule { EXACT, PADDING, FLOAT_NAN, DOUBLE_NAN, UNSPECIFIED };

struct trial {
    char source[MAX_SOURCE], options[64];
    struct launch launch;
    unsigned argument_count;
    struct trial_argument arguments[MAX_ARGUMENTS];
    size_t data_size;
    uint8_t initial[MAX_DATA], expected[MAX_DATA], rules[MAX_DATA];
};

/* Returns null, or why the kernel is no fair test. */
const char *make_trial(struct trial *trial, struct kernel *kernel);

/* Whether a buffer holds what it should. If not, `message` says where it first differs. */
bool is_expected(const struct trial *trial, const struct trial_argument *argument,
                 const uint8_t *actual, char *message, size_t message_size);

/* Makes a buffer that was as expected the only right one from now on, but for its padding. */
void settle(struct trial *trial, const struct trial_argument *argument, const uint8_t *actual);

/* As text: the kernel, then a comment that holds the rest. */
void write_trial(FILE *out, const struct trial *trial, const char *settings, bool with_buffers);
bool read_trial(FILE *in, struct trial *trial, char settings[MAX_SETTINGS]);

#endif
