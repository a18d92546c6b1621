/* Building, compiling and linking: one request to the compiler for each distinct input. */
#include "runtime/base/locks.h"
#include "runtime/base/settings.h"
#include "runtime/core/program.h"
#include "runtime/jit/request.h"

#include <stdlib.h>
#include <string.h>

struct outcome {
    enum weft_reply_status status;
    char *log;
    struct weft_module *module;
};

/* A request with the memory that it points to. */
struct owned_request {
    struct weft_request request;
    char *extensions, *features;
    struct weft_specialisation *specialisations;
};

static bool is_listed(cl_device_id device, const cl_device_id *devices, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device)
            return true;
    return false;
}

bool weft_program_begin_build(cl_program program, const cl_device_id *devices, cl_uint count)
{
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    bool may_begin = !program->is_building && program->kernel_count == 0;
    for (cl_uint i = 0; may_begin && i < program->device_count; i++) {
        struct weft_device_program *built = &program->devices[i];
        bool is_named = !devices || is_listed(built->device, devices, count);
        bool inherits = false;
        for (cl_device_id whole = built->device->parent; whole; whole = whole->parent)
            inherits |= !built->has_own_build && is_listed(whole, devices, count);
        built->has_own_build |= is_named;
        if (is_named || inherits)
            built->status = CL_BUILD_IN_PROGRESS;
    }
    program->is_building |= may_begin;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return may_begin;
}

static char *list_features(const struct weft_limits *limits, bool extensions)
{
    size_t size = 1;
    for (int i = 0; i < WEFT_FEATURE_COUNT; i++)
        size += strlen(weft_features[i].name) + 1;
    char *list = calloc(size, 1);
    char *end = list;
    for (int i = 0; list && i < WEFT_FEATURE_COUNT; i++)
        if (limits->features[i] && weft_feature_is_extension(i) == extensions)
            end = stpcpy(stpcpy(end, end == list ? "" : " "), weft_features[i].name);
    return list;
}

static bool add_il(struct owned_request *owned, cl_program program)
{
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    size_t count = program->specialisation_count;
    owned->specialisations = calloc(count + 1, sizeof *owned->specialisations);
    if (owned->specialisations && count)
        memcpy(owned->specialisations, program->specialisations,
               count * sizeof *owned->specialisations);
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    owned->request.il = (struct weft_bytes){program->text, program->text_size};
    owned->request.specialisations = owned->specialisations;
    owned->request.specialisation_count = count;
    return owned->specialisations != NULL;
}

static bool fill_request(struct owned_request *owned, cl_program program)
{
    const struct weft_limits *limits = program->context->limits;
    struct weft_request *request = &owned->request;
    request->device_version =
        CL_VERSION_MAJOR(limits->version) * 100 + CL_VERSION_MINOR(limits->version) * 10;
    request->lacks = limits->lacks;
    request->sub_group_size = limits->sub_group_size;
    request->extensions = owned->extensions = list_features(limits, true);
    request->features = owned->features = list_features(limits, false);
    request->dump_stages = weft_setting(WEFT_SETTING_DUMP);
    if (program->origin == WEFT_FROM_SOURCE)
        request->source = (struct weft_bytes){program->text, program->text_size};
    return owned->extensions && owned->features &&
           (program->origin != WEFT_FROM_IL || add_il(owned, program));
}

static struct outcome take_reply(const struct weft_reply *reply)
{
    struct outcome outcome = {reply->status, strdup(reply->log), NULL};
    if (reply->status != WEFT_REPLY_OK)
        return outcome;
    enum weft_io result = weft_module_new(reply->binary.data, reply->binary.size, &outcome.module);
    if (result != WEFT_IO_OK)
        outcome.status = result == WEFT_IO_NO_MEMORY ? WEFT_REPLY_NO_MEMORY : WEFT_REPLY_FAILED;
    return outcome;
}

static struct outcome ask_compiler(struct weft_request request, struct weft_module *const *modules)
{
    struct outcome outcome = {.status = WEFT_REPLY_NO_MEMORY};
    struct weft_input *inputs = calloc(request.input_count + 1, sizeof *inputs);
    struct weft_hash *checksums = calloc(request.input_count + 1, sizeof *checksums);
    if (inputs && checksums) {
        for (size_t i = 0; i < request.input_count; i++) {
            inputs[i].binary = (struct weft_bytes){modules[i]->bytes, modules[i]->size};
            checksums[i] = modules[i]->binary.checksum;
        }
        request.inputs = inputs;
        struct weft_answer answer;
        weft_request_answer(&request, checksums, WEFT_AWAITED, &answer);
        outcome = take_reply(&answer.reply);
        weft_answer_free(&answer);
    }
    free(inputs);
    free(checksums);
    return outcome;
}

/* Each build gets a module of its own, and so its own program variables. */
static struct outcome build_binary(struct weft_request request, struct weft_module *given)
{
    const char *options = request.options;
    if (given->binary.type == WEFT_BINARY_EXECUTABLE &&
        (!options[strspn(options, " \t\n")] || strcmp(options, given->binary.options) == 0))
        return take_reply(&(struct weft_reply){.log = "", .binary = {given->bytes, given->size}});
    request.input_count = 1;
    return ask_compiler(request, &given);
}

static void record(struct weft_device_program *built, const char *options,
                   const struct outcome *outcome)
{
    struct weft_device_program now = *built;
    now.status = outcome->status == WEFT_REPLY_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    now.options = strdup(options);
    now.log = outcome->log ? strdup(outcome->log) : NULL;
    now.module = weft_module_ref(outcome->module ? outcome->module : built->given);
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    struct weft_device_program before = *built;
    built->status = now.module || now.status == CL_BUILD_ERROR ? now.status : CL_BUILD_NONE;
    built->options = now.options;
    built->log = now.log;
    built->module = now.module;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    free(before.options);
    free(before.log);
    weft_module_unref(before.module);
}

static void free_outcome(struct outcome *outcome)
{
    free(outcome->log);
    weft_module_unref(outcome->module);
}

static bool same_inputs(struct weft_module *const *a, struct weft_module *const *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i] &&
            !(a[i] && b[i] && weft_hash_equal(&a[i]->binary.checksum, &b[i]->binary.checksum)))
            return false;
    return true;
}

static struct outcome build_one(const struct weft_request *request, enum weft_origin origin,
                                struct weft_module *const *inputs)
{
    if (origin == WEFT_FROM_BINARY)
        return build_binary(*request, inputs[0]);
    if (origin == WEFT_FROM_LINKING && !inputs[0])
        return (struct outcome){.status = WEFT_REPLY_OK};
    return ask_compiler(*request, inputs);
}

/* All devices are the one CPU, so those with the same inputs share an outcome. */
enum weft_reply_status weft_program_build(cl_program program, const struct weft_request *request,
                                          struct weft_module *const *inputs)
{
    struct owned_request owned = {.request = *request};
    bool is_filled = fill_request(&owned, program);
    size_t input_count = program->origin == WEFT_FROM_BINARY ? 1 : request->input_count;
    struct outcome outcome = {.status = WEFT_REPLY_NO_MEMORY};
    struct weft_module *const *last_inputs = NULL;
    enum weft_reply_status status = WEFT_REPLY_OK;
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct weft_device_program *built = &program->devices[i];
        if (built->status != CL_BUILD_IN_PROGRESS)
            continue;
        struct weft_module *const *its = inputs ? inputs + i * input_count : &built->given;
        if (is_filled && (!last_inputs || !same_inputs(its, last_inputs, input_count))) {
            free_outcome(&outcome);
            outcome = build_one(&owned.request, program->origin, its);
            last_inputs = its;
        }
        record(built, request->options, &outcome);
        if (status == WEFT_REPLY_OK)
            status = outcome.status;
    }
    free_outcome(&outcome);
    free(owned.extensions);
    free(owned.features);
    free(owned.specialisations);
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    program->is_building = false;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return status;
}
