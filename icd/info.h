/* Writes the answer to a clGet*Info query, with the rules on sizes and null pointers. */
#ifndef WEFT_ICD_INFO_H
#define WEFT_ICD_INFO_H

#include "runtime/core/error.h"

struct weft_info {
    cl_context context; /* for errors; may be null */
    size_t capacity;
    void *value;
    size_t *size_ret;
};

/* Reports and checks the size, for callers that then fill in out->value unless it is null. */
cl_int weft_info_reserve(const struct weft_info *out, size_t size);
cl_int weft_info_bytes(const struct weft_info *out, const void *bytes, size_t size);
cl_int weft_info_string(const struct weft_info *out, const char *text);
cl_int weft_info_bool(const struct weft_info *out, bool value);
cl_int weft_info_int(const struct weft_info *out, cl_int value);
cl_int weft_info_uint(const struct weft_info *out, cl_uint value);
cl_int weft_info_ulong(const struct weft_info *out, cl_ulong value); /* bit fields too */
cl_int weft_info_size(const struct weft_info *out, size_t value);
cl_int weft_info_handle(const struct weft_info *out, const void *handle);
cl_int weft_info_unknown(const struct weft_info *out, cl_uint name);

#define weft_info_array(out, items, count) weft_info_bytes(out, items, (count) * sizeof(*(items)))

#endif
