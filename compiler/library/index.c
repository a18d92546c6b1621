#include "compiler/library/index.h"

#include "compiler/ir/inspect.h"
#include "compiler/library/pack_format.h"
#include "compiler/library/signature.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct weft_pack weft_library_pack;

static int compare_key(const void *key, const void *element)
{
    const struct weft_pack_entry *entry = element;
    return strcmp(key, weft_pack_data(&weft_library_pack, entry->key));
}

static const struct weft_pack_entry *find_key(const char *key)
{
    return bsearch(key, weft_library_pack.entries, weft_library_pack.count,
                   sizeof(struct weft_pack_entry), compare_key);
}

static const struct weft_pack_entry *find_signature(const struct weft_signature *signature)
{
    char key[WEFT_SIGNATURE_KEY];
    weft_signature_key(signature, key);
    return find_key(key);
}

static void move_pointers(struct weft_signature *signature, unsigned address_space)
{
    for (unsigned i = 0; i < signature->count; i++)
        if (signature->parameters[i].is_pointer)
            signature->parameters[i].address_space = address_space;
}

/* Turns convert_int4_sat into convert_int_sat. */
static void drop_width(char *name)
{
    char *digits = name + strcspn(name, "0123456789");
    const char *rest = digits + strspn(digits, "0123456789");
    memmove(digits, rest, strlen(rest) + 1);
}

static const struct weft_pack_entry *find_lane(const struct weft_signature *signature)
{
    struct weft_signature lane = *signature;
    int length = snprintf(lane.name, sizeof lane.name, "__lane_%s", signature->name);
    return length < (int)sizeof lane.name ? find_signature(&lane) : NULL;
}

static const struct weft_pack_entry *find_elementwise(struct weft_signature *signature)
{
    unsigned width = 1;
    for (unsigned i = 0; i < signature->count; i++) {
        struct weft_parameter *parameter = &signature->parameters[i];
        if (parameter->width != 1 && width != 1 && parameter->width != width)
            return NULL;
        if (parameter->width != 1)
            width = parameter->width;
        parameter->width = 1;
    }
    move_pointers(signature, WEFT_PRIVATE);
    if (strncmp(signature->name, "convert_", strlen("convert_")) == 0)
        drop_width(signature->name);
    const struct weft_pack_entry *entry = width > 1 ? find_lane(signature) : NULL;
    if (!entry)
        entry = find_signature(signature);
    return entry && entry->is_elementwise ? entry : NULL;
}

bool weft_library_find(const char *mangled_name, struct weft_builtin *builtin)
{
    struct weft_signature signature;
    bool is_overloaded = weft_signature_parse(mangled_name, &signature);
    const struct weft_pack_entry *entry =
        is_overloaded ? find_signature(&signature) : find_key(mangled_name);
    if (!entry && is_overloaded) {
        move_pointers(&signature, WEFT_GENERIC);
        entry = find_signature(&signature);
    }
    builtin->is_elementwise = !entry;
    if (!entry && is_overloaded)
        entry = find_elementwise(&signature);
    if (!entry)
        return false;
    builtin->symbol = weft_pack_data(&weft_library_pack, entry->symbol);
    builtin->bitcode = weft_pack_data(&weft_library_pack, entry->module);
    builtin->bitcode_size = entry->module_size;
    return true;
}
