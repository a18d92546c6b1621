/* Sentences that explain errors. One starts in lower case and has no full stop; it says which
 * argument is wrong, what was given and what is allowed. */
#ifndef WEFT_RUNTIME_BASE_LOG_H
#define WEFT_RUNTIME_BASE_LOG_H

#include "runtime/base/opencl.h"

#include <stdarg.h>

typedef void(CL_CALLBACK *weft_error_callback)(const char *message, const void *details,
                                               size_t details_size, void *user_data);

/* Gives the sentence to `callback`, which may be null, and with WEFT_LOG=error to stderr. */
__attribute__((format(printf, 4, 0))) void weft_log_error(weft_error_callback callback,
                                                          void *user_data, cl_int code,
                                                          const char *format, va_list arguments);

/* For a fault that belongs to no context, such as a bad setting. */
__attribute__((cold, format(printf, 2, 3))) void weft_warn(cl_int code, const char *format, ...);

/* To stderr, for what a setting has asked for. */
__attribute__((cold, format(printf, 1, 2))) void weft_log(const char *format, ...);

#endif
