/* Runs Clang, from source to a module of program IR. A source that the specification's rules refuse
 * gets a second try under NVIDIA's, so a valid program never depends on those. */
#include "compiler/blocks/blocks.h"
#include "compiler/frontend/arguments.h"
#include "compiler/frontend/files.h"
#include "compiler/program/values.h"

/* Beyond one for each byte of the source: macros can double a text at every level. */
#define MAX_TOKENS (UINT64_C(1) << 23)
#define MAX_LOG_BYTES ((size_t)1 << 20)

enum { MAX_LENIENT_RUNS = 16 };

/* One dialect's reading of the source, with what its latest run of Clang said. */
struct attempt {
    struct weft_build *build;
    struct weft_dialect dialect;
    struct weft_clang_run run;
    struct weft_text log;
    struct weft_text errors_as_warnings;
    unsigned error_count;
    bool stopped; /* by a fatal error */
};

static bool device_has_language(struct weft_build *build, const struct weft_words *extensions)
{
    const struct weft_language *language = build->options.language;
    if (language->is_cxx && !weft_words_have(extensions, "cl_ext_cxx_for_opencl")) {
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

static int open_file(void *attempt, const char *path, struct weft_clang_file *file)
{
    struct weft_build *build = ((struct attempt *)attempt)->build;
    int error = weft_open_include(build, path, file);
    if (!error)
        end_with_newline(&build->pool, file);
    return error;
}

static void append_to_log(struct weft_text *log, const char *text, size_t size)
{
    if (!size || log->length >= MAX_LOG_BYTES)
        return;
    size_t room = MAX_LOG_BYTES - log->length;
    weft_text_append(log, text, size < room ? size : room);
    if (size >= room)
        weft_text_print(log, "\nnote: the rest of the log is left out\n");
}

static void append_as_not_portable(struct weft_text *log, const char *text, const char *label)
{
    const char *found = strstr(text, label);
    if (found) {
        append_to_log(log, text, (size_t)(found - text));
        append_to_log(log, WEFT_NOT_PORTABLE, strlen(WEFT_NOT_PORTABLE));
        text = found + strlen(label);
    }
    append_to_log(log, text, strlen(text));
}

static void take_diagnostic(void *state, enum weft_clang_severity severity, const char *text)
{
    struct attempt *attempt = state;
    if (severity == WEFT_CLANG_TOLERATED)
        append_as_not_portable(&attempt->log, text, "warning: ");
    else
        append_to_log(&attempt->log, text, strlen(text));
    if (severity == WEFT_CLANG_ERROR)
        append_as_not_portable(&attempt->errors_as_warnings, text, "error: ");
    attempt->error_count += severity == WEFT_CLANG_ERROR;
    attempt->stopped |= severity == WEFT_CLANG_FATAL;
}

static void forget_diagnostics(struct attempt *attempt)
{
    weft_text_free(&attempt->log);
    weft_text_free(&attempt->errors_as_warnings);
    attempt->error_count = 0;
    attempt->stopped = false;
}

static bool run_clang(struct attempt *attempt)
{
    struct weft_build *build = attempt->build;
    struct weft_words arguments = weft_clang_arguments(build, attempt->dialect);
    attempt->run.arguments = arguments.items;
    attempt->run.argument_count = arguments.count;
    attempt->run.lenient = attempt->dialect.is_lenient;
    attempt->run.state = attempt;
    forget_diagnostics(attempt);
    build->module = weft_clang_compile(&attempt->run, build->context);
    build->not_cacheable |= attempt->run.read_clock;
    return build->module;
}

static bool names_vendor_functions(const void *text, size_t size)
{
    static const char *const starts[] = {"intel_sub_group_", "intel_convert_", "work_group_reduce_",
                                         "work_group_scan_", "counter32_t"};
    for (size_t i = 0; size && i < WEFT_COUNT(starts); i++)
        if (memmem(text, size, starts[i], strlen(starts[i])))
            return true;
    return false;
}

/* Declaring vendors' functions would double a small build's time, so it waits until the source
 * names one, or until a build fails over a name from a header or a macro. */
static bool run_strictly(struct attempt *attempt)
{
    if (!names_vendor_functions(attempt->run.source, attempt->run.source_size)) {
        if (run_clang(attempt) || !names_vendor_functions(attempt->log.bytes, attempt->log.length))
            return attempt->build->module;
    }
    attempt->dialect.declares_vendor_functions = true;
    return run_clang(attempt);
}

/* Unless -cl-std says otherwise, NVIDIA's language is OpenCL C 3.0, in which a plain pointer is
 * generic and a variable at file scope is global. */
static bool run_leniently(struct attempt *attempt)
{
    const struct weft_build *build = attempt->build;
    attempt->dialect.is_lenient = true;
    if (!(build->options.flags & WEFT_OPTION_NAMED_LANGUAGE) &&
        build->request->device_version >= 300)
        attempt->dialect.language = weft_language_named("CL3.0");
    for (unsigned runs = 1;; runs++) {
        size_t repairs = attempt->run.repair_count;
        if (run_clang(attempt) || attempt->run.repair_count == repairs || runs == MAX_LENIENT_RUNS)
            return build->module;
    }
}

/* If both dialects fail, the one with fewer errors is nearer to what the author meant. */
static void read_source(struct attempt *strict)
{
    struct weft_build *build = strict->build;
    struct attempt lenient = {.build = build, .run = strict->run};
    const struct attempt *logged = strict;
    /* A fatal error that comes first is a missing header. */
    if (!run_strictly(strict) && strict->error_count) {
        lenient.dialect = strict->dialect;
        bool built = run_leniently(&lenient);
        if (built && !(build->options.flags & WEFT_OPTION_NO_WARNINGS))
            append_to_log(&build->log, strict->errors_as_warnings.bytes,
                          strict->errors_as_warnings.length);
        if (built ||
            ((lenient.error_count || lenient.stopped) && lenient.error_count < strict->error_count))
            logged = &lenient;
    }
    append_to_log(&build->log, logged->log.bytes, logged->log.length);
    forget_diagnostics(strict);
    forget_diagnostics(&lenient);
}

/* Lets several objects define one inline function, as they do when it is in a header. */
static void share_inline_functions(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (function, module) {
        LLVMLinkage linkage = LLVMGetLinkage(function);
        bool is_inline = weft_has_attribute(function, "inlinehint") ||
                         weft_has_attribute(function, "alwaysinline");
        if (linkage == LLVMAvailableExternallyLinkage ||
            (is_inline && linkage == LLVMExternalLinkage && !LLVMIsDeclaration(function)))
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
}

bool weft_compile_source(struct weft_build *build)
{
    const struct weft_request *request = build->request;
    struct weft_words extensions = {0};
    weft_words_split(&build->pool, request->extensions, &extensions);
    if (!device_has_language(build, &extensions))
        return false;
    struct weft_clang_file source = {.bytes = request->source.data, .size = request->source.size};
    end_with_newline(&build->pool, &source);
    read_source(&(struct attempt){
        .build = build,
        .dialect.language = build->options.language,
        .run =
            {
                .source_name = WEFT_SOURCE_NAME,
                .source = source.bytes,
                .source_size = source.size,
                .pragma_extensions = extensions.items,
                .pragma_extension_count = extensions.count,
                .token_limit = MAX_TOKENS + request->source.size,
                .only_what_kernels_reach = request->kind == WEFT_REQUEST_BUILD,
                .open_file = open_file,
                .log = take_diagnostic,
            },
    });
    if (!build->module)
        return false;
    if (build->options.language->version < 200)
        build->options.flags |= WEFT_OPTION_UNIFORM_GROUPS;
    weft_repair_handle_comparisons(build->module);
    share_inline_functions(build->module);
    return true;
}
