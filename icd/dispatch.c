#include "icd/dispatch.h"

#include "icd/api.h"
#include "icd/call_names.h"
#include "icd/stand_in.h"
#include "runtime/base/hooks.h"
#include "runtime/core/device.h"
#include "runtime/sanitize/install.h"

#include <assert.h>
#include <string.h>

enum { MAX_NAMED_FUNCTIONS = 96 };

#define SLOT_OF(name) (offsetof(cl_icd_dispatch, name) / sizeof(weft_any_function *))
/* Headers from before OpenCL 3.1 end the table one slot too soon. */
#define SUGGESTED_SIZE_SLOT (SLOT_OF(clSetContextDestructorCallback) + 1)

/* Objects point to `published`, which differs from `functions` only by the tags. */
static union {
    cl_icd_dispatch table;
    weft_any_function *slots[SUGGESTED_SIZE_SLOT + 1];
} functions, published;

static struct named_function {
    enum weft_feature_id extension;
    const char *name;
    weft_any_function *function;
} named[MAX_NAMED_FUNCTIONS];
static size_t named_count;

void weft_add_named_function(enum weft_feature_id extension, const char *name,
                             weft_any_function *function)
{
    assert(named_count < MAX_NAMED_FUNCTIONS);
    named[named_count++] = (struct named_function){extension, name, function};
}

static const struct named_function *find_named(const char *name)
{
    for (size_t i = 0; name && i < named_count; i++)
        if (!strcmp(named[i].name, name))
            return &named[i];
    return NULL;
}

static const char *slot_name(size_t slot)
{
    return slot == SUGGESTED_SIZE_SLOT ? "clGetKernelSuggestedLocalWorkSize" : weft_call_name(slot);
}

static void wrap_for_checks(void)
{
    for (size_t i = 0; i < WEFT_COUNT(functions.slots); i++)
        if (functions.slots[i] && slot_name(i))
            functions.slots[i] = weft_hooks->wrap(slot_name(i), functions.slots[i]);
    for (size_t i = 0; i < named_count; i++)
        named[i].function = weft_hooks->wrap(named[i].name, named[i].function);
}

void weft_dispatch_fill(void)
{
#define X(name) weft_add_##name##_api(&functions.table);
    WEFT_API_PARTS(X)
#undef X
    functions.slots[SUGGESTED_SIZE_SLOT] =
        find_named("clGetKernelSuggestedLocalWorkSizeKHR")->function;
    weft_object_dispatch = &published;
    weft_withdraw_newer_calls(&functions.table);
    weft_sanitizer_install();
    if (weft_hooks)
        wrap_for_checks();
    published = functions;
}

weft_any_function *weft_find_extension_function(const char *name)
{
    const struct named_function *found = find_named(name);
    return found && weft_has_feature(found->extension) ? found->function : NULL;
}

weft_any_function *weft_find_dispatched_function(const char *name)
{
    for (size_t i = 0; name && i < WEFT_COUNT(functions.slots); i++)
        if (slot_name(i) && !strcmp(slot_name(i), name))
            return functions.slots[i];
    return NULL;
}

static void set_tags(bool is_tagged)
{
    static const size_t tagged[] = {SLOT_OF(clGetPlatformIDs), SLOT_OF(clUnloadCompiler)};
    for (size_t i = 0; i < WEFT_COUNT(tagged); i++)
        published.slots[tagged[i]] =
            is_tagged ? (weft_any_function *)CL_ICD2_TAG_KHR : functions.slots[tagged[i]];
}

void weft_dispatch_offer_to_loader(void)
{
    set_tags(true);
}

void weft_dispatch_set_data(void *data)
{
    if (weft_object_dispatch_data && weft_object_dispatch_data != data)
        set_tags(false);
    else
        weft_object_dispatch_data = weft_platform()->object.dispatch_data =
            weft_root_device()->object.dispatch_data = data;
}
