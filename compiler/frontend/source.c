/* Runs Clang for the reported device, from source to a module of program IR. */
#include "compiler/blocks/blocks.h"
#include "compiler/frontend/files.h"
#include "compiler/frontend/values.h"

#define SOURCE_NAME "<source>"
/* Beyond one for each byte of the source: macros can double a text at every level. */
#define MAX_TOKENS (UINT64_C(1) << 23)
#define MAX_LOG_BYTES ((size_t)1 << 20)

static const char *const fixed_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-O2", /* no pass runs: this asks for IR that is meant to be optimised */
    "-relaxed-aliasing",
    "-discard-value-names",
    "-main-file-name",
    SOURCE_NAME,
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    "-fdebug-compilation-dir=.",
    "-dwarf-version=5",
    "-gno-call-site-info",
    "-fbracket-depth",
    "2048",
    "-ferror-limit",
    "50",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-include",
    (WEFT_OWN_HEADERS "prelude.cl"),
};

/* Clang now makes errors of these, but kernels written for other drivers have them. */
static const char *const lenient_arguments[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch",
};

/* Part of OpenCL C 2.0, whatever the device reports. */
static const char opencl_c_2_features[] =
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
    "__opencl_c_device_enqueue __opencl_c_generic_address_space __opencl_c_pipes "
    "__opencl_c_program_scope_global_variables __opencl_c_read_write_images "
    "__opencl_c_work_group_collective_functions";

/* Feature macros that belong to extensions, and so to every version of the language. */
static const char *const extension_feature_prefixes[] = {
    "__opencl_c_ext_",
    "__opencl_c_integer_dot_product_",
    "__opencl_c_kernel_clock_",
};

struct command {
    struct weft_build *build;
    struct weft_words arguments;
    struct weft_words extensions, features;
};

static void add(struct command *command, const char *argument)
{
    weft_words_add(&command->build->pool, &command->arguments, argument);
}

static void add_all(struct command *command, const char *const *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(command, arguments[i]);
}

static void split_names(struct weft_pool *pool, const char *text, struct weft_words *names)
{
    char *rest = weft_pool_copy(pool, text, strlen(text));
    for (const char *name; (name = strsep(&rest, " "));)
        if (*name)
            weft_words_add(pool, names, name);
}

static bool has_name(const struct weft_words *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

static bool belongs_to_extension(const char *feature)
{
    for (size_t i = 0; i < WEFT_COUNT_OF(extension_feature_prefixes); i++)
        if (!strncmp(feature, extension_feature_prefixes[i], strlen(extension_feature_prefixes[i])))
            return true;
    return false;
}

/* Clang has no macro for an extension that it does not know, or knows only in later versions. */
static void add_capability(struct command *command, struct weft_text *list, const char *name)
{
    weft_text_append(list, ",+", 2);
    weft_text_append(list, name, strlen(name));
    add(command, "-D");
    add(command, name);
}

static void add_capabilities(struct command *command)
{
    unsigned version = command->build->options.language->version;
    struct weft_text list = {0};
    weft_text_print(&list, "-cl-ext=-all");
    for (size_t i = 0; i < command->extensions.count; i++)
        add_capability(command, &list, command->extensions.items[i]);
    if (version == 200)
        split_names(&command->build->pool, opencl_c_2_features, &command->features);
    for (size_t i = 0; i < command->features.count; i++)
        if (version >= 200 || belongs_to_extension(command->features.items[i]))
            add_capability(command, &list, command->features.items[i]);
    add(command, weft_pool_copy(&command->build->pool, list.bytes, list.length));
    weft_text_free(&list);
}

static void add_language(struct command *command)
{
    struct weft_pool *pool = &command->build->pool;
    const struct weft_language *language = command->build->options.language;
    add(command, language->is_cxx ? "-xclcpp" : "-xcl");
    add(command, weft_pool_print(pool, "-cl-std=%s", language->clang_name));
    if (language->is_cxx) {
        add(command, "-fno-threadsafe-statics");
        add(command, "-fc++-static-destructors=none");
    } else {
        /* Under C99's rule a plain `inline` function has no definition to link to. */
        add(command, "-fgnu89-inline");
    }
    if (language->version == 100)
        add(command, "-D__ROUNDING_MODE__=rte");
    add(command,
        weft_pool_print(pool, "-D__OPENCL_VERSION__=%u", command->build->request->device_version));
    add(command, "-DCL_VERSION_3_1=310");
    if (language->version == 310) {
        add(command, "-U__OPENCL_C_VERSION__");
        add(command, "-D__OPENCL_C_VERSION__=310");
    }
    bool has_images = has_name(&command->features, "__opencl_c_images");
    add(command, has_images ? "-D__IMAGE_SUPPORT__" : "-U__IMAGE_SUPPORT__");
}

static void add_user_options(struct command *command)
{
    const struct weft_options *options = &command->build->options;
    if (options->flags & WEFT_OPTION_DEBUG_INFO) {
        add(command, "-debug-info-kind=standalone");
    } else {
        add(command, "-debug-info-kind=line-tables-only");
    }
    /* A linked binary has no source of its own for findings to quote. */
    if (options->flags & WEFT_OPTION_DEBUG_INFO ||
        command->build->request->kind == WEFT_REQUEST_COMPILE)
        add(command, "-gembed-source");
    if (!(options->flags & WEFT_OPTION_WARNINGS_FAIL))
        add_all(command, lenient_arguments, WEFT_COUNT_OF(lenient_arguments));
    /* Embedded headers lie over the working directory, and come before any other. */
    if (command->build->request->header_count)
        add(command, "-I.");
    add_all(command, options->clang.items, options->clang.count);
    add(command, "-I.");
}

static bool device_has_language(const struct command *command)
{
    struct weft_build *build = command->build;
    const struct weft_language *language = build->options.language;
    if (language->is_cxx && !has_name(&command->extensions, "cl_ext_cxx_for_opencl")) {
        weft_text_print(&build->log,
                        "error: -cl-std=%s needs a device with cl_ext_cxx_for_opencl\n",
                        language->name);
        return false;
    }
    unsigned device = build->request->device_version;
    if (language->version > device && language->version > 120) {
        weft_text_print(&build->log, "error: -cl-std=%s is too new for this OpenCL %u.%u device\n",
                        language->name, device / 100, device / 10 % 10);
        return false;
    }
    return true;
}

/* Applications often count the NUL that ends a string. And on a last line with no newline Clang
 * finds each column by scanning back, which is quadratic in a source that is one long line. */
static void end_with_newline(struct weft_pool *pool, struct weft_clang_file *file)
{
    if (file->size && file->bytes[file->size - 1] == '\n')
        return;
    while (file->size && !file->bytes[file->size - 1])
        file->size--;
    char *copy = weft_pool_allocate(pool, file->size + 2);
    if (file->size)
        memcpy(copy, file->bytes, file->size);
    copy[file->size++] = '\n';
    file->bytes = copy;
}

static int open_file(void *build, const char *path, struct weft_clang_file *file)
{
    int error = weft_open_include(build, path, file);
    if (!error)
        end_with_newline(&((struct weft_build *)build)->pool, file);
    return error;
}

static void append_to_log(void *state, const char *text, size_t size)
{
    struct weft_text *log = &((struct weft_build *)state)->log;
    if (log->length >= MAX_LOG_BYTES)
        return;
    size_t room = MAX_LOG_BYTES - log->length;
    weft_text_append(log, text, size < room ? size : room);
    if (size >= room)
        weft_text_print(log, "\nnote: the rest of the log is left out\n");
}

/* Lets several objects define one inline function, as they do when it is in a header. */
static void share_inline_functions(LLVMModuleRef module)
{
    unsigned inline_hint = weft_attribute_kind("inlinehint");
    unsigned always_inline = weft_attribute_kind("alwaysinline");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        LLVMLinkage linkage = LLVMGetLinkage(function);
        bool is_inline =
            LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, inline_hint) ||
            LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, always_inline);
        if (linkage == LLVMAvailableExternallyLinkage ||
            (is_inline && linkage == LLVMExternalLinkage && !LLVMIsDeclaration(function)))
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
}

static void run_clang(const struct command *command)
{
    struct weft_build *build = command->build;
    const struct weft_request *request = build->request;
    struct weft_clang_file source = {.bytes = request->source.data, .size = request->source.size};
    end_with_newline(&build->pool, &source);
    struct weft_clang_run run = {
        .arguments = command->arguments.items,
        .argument_count = command->arguments.count,
        .source_name = SOURCE_NAME,
        .source = source.bytes,
        .source_size = source.size,
        .pragma_extensions = command->extensions.items,
        .pragma_extension_count = command->extensions.count,
        .token_limit = MAX_TOKENS + request->source.size,
        .only_what_kernels_reach = request->kind == WEFT_REQUEST_BUILD,
        .state = build,
        .open_file = open_file,
        .log = append_to_log,
    };
    build->module = weft_clang_compile(&run, build->context);
    build->not_cacheable |= run.read_clock;
}

static bool names_intel_functions(const void *text, size_t size)
{
    return size && memmem(text, size, "intel_sub_group_", strlen("intel_sub_group_"));
}

/* Declaring cl_intel_subgroups' functions would double a small build's time, so it waits until
 * the source names one, or until a build fails over a name from a header or a macro. */
static void run_clang_with_declarations(struct command *command)
{
    struct weft_build *build = command->build;
    struct weft_text *log = &build->log;
    if (!names_intel_functions(build->request->source.data, build->request->source.size)) {
        size_t notes = log->length;
        run_clang(command);
        if (build->module || !names_intel_functions(log->bytes, log->length))
            return;
        log->length = notes;
        log->bytes[notes] = '\0';
    }
    add(command, "-include");
    add(command, WEFT_OWN_HEADERS "intel_subgroups.cl");
    run_clang(command);
}

bool weft_compile_source(struct weft_build *build)
{
    const struct weft_request *request = build->request;
    struct command command = {.build = build};
    split_names(&build->pool, request->extensions, &command.extensions);
    split_names(&build->pool, request->features, &command.features);
    if (!device_has_language(&command))
        return false;
    add_all(&command, fixed_arguments, WEFT_COUNT_OF(fixed_arguments));
    add_language(&command);
    add_capabilities(&command);
    add_user_options(&command);
    run_clang_with_declarations(&command);
    if (!build->module)
        return false;
    if (build->options.language->version < 200)
        build->options.flags |= WEFT_OPTION_UNIFORM_GROUPS;
    else
        weft_repair_handle_comparisons(build->module);
    share_inline_functions(build->module);
    return true;
}
