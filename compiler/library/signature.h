/* A built-in's name and parameter types, as read from its Itanium mangled name. */
#ifndef WEFT_COMPILER_LIBRARY_SIGNATURE_H
#define WEFT_COMPILER_LIBRARY_SIGNATURE_H

#include <stdbool.h>

enum {
    WEFT_SIGNATURE_NAME = 96,
    WEFT_SIGNATURE_TYPE = 48,
    WEFT_SIGNATURE_PARAMETERS = 12,
    WEFT_SIGNATURE_KEY = 1024,
};

struct weft_parameter {
    char type[WEFT_SIGNATURE_TYPE]; /* the mangled scalar or named type */
    unsigned width;                 /* 1 for a scalar */
    unsigned address_space;
    bool is_pointer;
};

struct weft_signature {
    char name[WEFT_SIGNATURE_NAME];
    struct weft_parameter parameters[WEFT_SIGNATURE_PARAMETERS];
    unsigned count;
};

/* False for a name that is not mangled, or has types that no overloaded built-in takes. */
bool weft_signature_parse(const char *mangled, struct weft_signature *signature);

/* What the library is indexed by: free of substitutions, and of const and volatile. */
void weft_signature_key(const struct weft_signature *signature, char key[WEFT_SIGNATURE_KEY]);

#endif
