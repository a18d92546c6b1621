#include "compiler/frontend/arguments.h"

#include "abi/listing.h"
#include "compiler/frontend/files.h"
#include "compiler/support/memory.h"

#include <string.h>

static const char *const fixed_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-O2", /* no pass runs: this asks for IR that is meant to be optimised */
    "-relaxed-aliasing",
    "-discard-value-names",
    "-main-file-name",
    WEFT_SOURCE_NAME,
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    "-fdebug-compilation-dir=.",
    "-dwarf-version=5",
    "-gno-call-site-info",
    "-fbracket-depth",
    "2048",
    "-ferror-limit",
    "50",
    "-complex-range=improved", /* the full range calls the C library */
    "-mlong-double-64",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-include",
    (WEFT_OWN_HEADERS "prelude.cl"),
};

/* Clang now makes errors of these, but kernels written for other drivers have them. */
static const char *const tolerant_arguments[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch",
};

static const char *const lenient_arguments[] = {
    "-fgnu-keywords",
    "-include",
    (WEFT_OWN_HEADERS "lenient.cl"),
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
    struct weft_dialect dialect;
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

static bool belongs_to_extension(const char *feature)
{
    for (size_t i = 0; i < WEFT_COUNT(extension_feature_prefixes); i++)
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
    unsigned version = command->dialect.language->version;
    struct weft_text list = {0};
    weft_text_print(&list, "-cl-ext=-all");
    for (size_t i = 0; i < command->extensions.count; i++)
        add_capability(command, &list, command->extensions.items[i]);
    if (version == 200)
        weft_words_split(&command->build->pool, opencl_c_2_features, &command->features);
    for (size_t i = 0; i < command->features.count; i++)
        if (version >= 200 || belongs_to_extension(command->features.items[i]))
            add_capability(command, &list, command->features.items[i]);
    add(command, weft_pool_copy(&command->build->pool, list.bytes, list.length));
    weft_text_free(&list);
}

static void add_stand_in(struct command *command)
{
    unsigned lacks = command->build->request->lacks;
    if (lacks & WEFT_LACKS_FULL_PROFILE)
        add(command, "-D__EMBEDDED_PROFILE__");
    if (lacks & WEFT_LACKS_LONG)
        add(command, "-D__WEFT_LACKS_LONG");
    if (lacks & WEFT_LACKS_WIDE_SIZES)
        add(command, "-D__WEFT_LACKS_WIDE_SIZES");
}

static void add_language(struct command *command)
{
    struct weft_pool *pool = &command->build->pool;
    const struct weft_language *language = command->dialect.language;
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
    bool has_images = weft_words_have(&command->features, "__opencl_c_images");
    add(command, has_images ? "-D__IMAGE_SUPPORT__" : "-U__IMAGE_SUPPORT__");
    add_stand_in(command);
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
        add_all(command, tolerant_arguments, WEFT_COUNT(tolerant_arguments));
    /* Embedded headers lie over the working directory, and come before any other. */
    if (command->build->request->header_count)
        add(command, "-I.");
    add_all(command, options->clang.items, options->clang.count);
    add(command, "-I.");
}

struct weft_words weft_clang_arguments(struct weft_build *build, struct weft_dialect dialect)
{
    struct command command = {.build = build, .dialect = dialect};
    weft_words_split(&build->pool, build->request->extensions, &command.extensions);
    weft_words_split(&build->pool, build->request->features, &command.features);
    add_all(&command, fixed_arguments, WEFT_COUNT(fixed_arguments));
    add_language(&command);
    add_capabilities(&command);
    add_user_options(&command);
    if (dialect.declares_vendor_functions) {
        add(&command, "-include");
        add(&command, WEFT_OWN_HEADERS "extensions.cl");
    }
    if (dialect.is_lenient)
        add_all(&command, lenient_arguments, WEFT_COUNT(lenient_arguments));
    return command.arguments;
}
