/* weft compile: builds a file as an application would, and shows what the compiler made of it. */
#include "tools/compile/compile.h"

#include "abi/limits.h"
#include "tools/common/driver.h"
#include "tools/common/sources.h"
#include "tools/common/support.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20 }; /* the compiler takes no more */

enum { OUTPUT, KERNEL, EMIT, CPU, LOCAL, PLAN, QUIET };

static struct command_option options[] = {
    [OUTPUT] = {"output", "FILE", .letter = 'o',
                .help = "write the program binary, or what --emit names"},
    [KERNEL] = {"kernel", "NAME", .letter = 'k', .help = "compile only this kernel"},
    [EMIT] = {"emit", "ir|asm", .help = "print each kernel's final IR or its assembly"},
    [CPU] = {"cpu", "SET", "WEFT_CPU", .help = "use no instructions past sse2, avx2 or the like"},
    [LOCAL] = {"local", "X[,Y[,Z]]", .help = "compile as for a hot kernel with this local size"},
    [PLAN] = {"plan", "TEXT", "WEFT_PLAN", .help = "force these choices of the plan"},
    [QUIET] = {"quiet", .letter = 'q', .help = "print no plan"},
    {0},
};

struct compilation {
    struct driver driver;
    const cl_icd_dispatch *api;
    cl_device_id device;
    cl_context context;
    cl_program program;
    const char *stage; /* whose output --emit wants */
    uint32_t local_size[3];
    FILE *emitted; /* gathers that output */
};

/* In the quoting of clBuildProgram's options. An option's letter stays before the quotes, and last
 * backslashes go after them. A tab ends it, since a backslash keeps a space. */
static void add_option(FILE *out, const char *word)
{
    if (!*word || strpbrk(word, " \t\n\v\f\r\"'()")) {
        const char *end = word + strlen(word);
        while (end > word && end[-1] == '\\')
            end--;
        int letters = word[0] == '-' && isalpha((unsigned char)word[1]) ? 2 : 0;
        fprintf(out, "%.*s\"", letters, word);
        for (word += letters; word < end; word++)
            fprintf(out, *word == '"' ? "\\%c" : "%c", *word);
        fputc('"', out);
    }
    fprintf(out, "%s\t", word);
}

/* Returns the build options. Includes are found beside the file, as a C compiler finds them. */
static char *split_operands(char **operands, const char **path)
{
    struct gathering gathering;
    FILE *out = start_gathering(&gathering);
    for (char **word = operands; *word; word++) {
        if ((*word)[0] != '-' || !(*word)[1]) {
            if (*path)
                command_refuse(&compile_command, "it takes one file, not '%s' as well", *word);
            *path = use_slashes(*word);
            continue;
        }
        add_option(out, *word);
        if (strchr("DUI", (*word)[1]) && !(*word)[2] && word[1])
            add_option(out, *++word);
    }
    if (!*path)
        command_refuse(&compile_command, "there is no file to compile");
    char *given = finish_gathering(&gathering);
    out = start_gathering(&gathering);
    int length = (int)(file_name(*path) - *path);
    if (length) {
        /* A root keeps its separator. */
        bool is_root = length == 1 || (*path)[length - 2] == ':';
        char *include = format_text("-I%.*s", length - !is_root, *path);
        add_option(out, include);
        free(include);
    }
    fputs(given, out);
    free(given);
    return finish_gathering(&gathering);
}

/* So that messages name the file. */
static char *line_directive(const char *path)
{
    struct gathering gathering;
    FILE *out = start_gathering(&gathering);
    fputs("#line 1 \"", out);
    for (const char *at = path; *at; at++)
        fprintf(out,
                *at == '"' || *at == '\\' || *at == '?' || (unsigned char)*at < ' ' ? "\\%03o"
                                                                                    : "%c",
                *at);
    fputs("\"\n", out);
    return finish_gathering(&gathering);
}

static bool starts_with(const char *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static cl_program create_program(const struct compilation *job, const char *path)
{
    bool is_input = !strcmp(path, "-");
    size_t size = 0;
    char *bytes = is_input ? read_stream(stdin, MAX_FILE_BYTES, &size)
                           : read_file(path, MAX_FILE_BYTES, &size);
    if (!bytes)
        die("cannot read %s: %m", path);
    cl_program program = NULL;
    if (starts_with(bytes, size, "\x03\x02\x23\x07") ||
        starts_with(bytes, size, "\x07\x23\x02\x03")) {
        program = job->api->clCreateProgramWithIL(job->context, bytes, size, NULL);
    } else if (memchr(bytes, '\0', size)) {
        die("%s is neither SPIR-V nor text; if it is UTF-16, save it as UTF-8", path);
    } else {
        char *directive = line_directive(is_input ? "<stdin>" : path);
        const char *parts[] = {directive, after_byte_order_mark(bytes)};
        program = job->api->clCreateProgramWithSource(job->context, 2, parts, NULL, NULL);
        free(directive);
    }
    free(bytes);
    return program;
}

static void CL_CALLBACK print_error(const char *message, const void *data, size_t size, void *job)
{
    (void)data, (void)size;
    /* Once there is a program, its log says more. */
    if (!((const struct compilation *)job)->program)
        complain("%s", message);
}

static bool build(struct compilation *job, const char *path, const char *build_options)
{
    const cl_icd_dispatch *api = job->api;
    if (api->clGetDeviceIDs(job->driver.platform, CL_DEVICE_TYPE_ALL, 1, &job->device, NULL) ||
        !(job->context = api->clCreateContext(NULL, 1, &job->device, print_error, job, NULL)))
        die("Weft has no device; 'weft doctor' may say why");
    if (!(job->program = create_program(job, path)))
        return false;
    cl_int status = api->clBuildProgram(job->program, 0, NULL, build_options, NULL, NULL);
    char *log = driver_build_log(api, job->program, job->device);
    fputs(log, stderr);
    if (status != CL_SUCCESS && !*log)
        complain("the build failed with OpenCL error %d", status);
    free(log);
    return status == CL_SUCCESS;
}

/* The compiler marks code with lines of "# FILE:LINE", to which this adds the text. */
static void print_assembly(char *assembly, FILE *out)
{
    for (char *line; (line = strsep(&assembly, "\n")) && (assembly || *line);) {
        fputs(line, out);
        char *colon = strncmp(line, "# ", 2) ? NULL : strrchr(line, ':');
        if (colon) {
            *colon = '\0';
            size_t length;
            const char *text =
                source_line(read_place((char *[]){line + 2, "", colon + 1, "0"}), &length);
            size_t indent = text ? strspn(text, " \t") : 0;
            if (text)
                fprintf(out, ": %.*s", (int)(length - indent), text + indent);
        }
        fputc('\n', out);
    }
}

static bool inspect(const struct compilation *job, const char *name)
{
    cl_kernel kernel = job->api->clCreateKernel(job->program, name, NULL);
    if (!kernel)
        return false;
    struct weft_inspection made =
        job->driver.tool->inspect_kernel(kernel, job->stage, job->local_size);
    fputs(need(made.log), stderr);
    if (job->stage && !strcmp(job->stage, "assembly"))
        print_assembly(need(made.dump), job->emitted);
    else if (job->stage)
        fputs(need(made.dump), job->emitted);
    if (made.compiled && !options[QUIET].value)
        fputs(need(made.report), job->stage && !options[OUTPUT].value ? stderr : stdout);
    free(made.log);
    free(made.dump);
    free(made.report);
    job->api->clReleaseKernel(kernel);
    return made.compiled;
}

static bool inspect_kernels(const struct compilation *job)
{
    size_t size = 0;
    job->api->clGetProgramInfo(job->program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = need(calloc(size + 1, 1));
    job->api->clGetProgramInfo(job->program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    char *all = format_text("%s", *names ? names : "none");
    const char *wanted = options[KERNEL].value;
    bool found = false, compiled = true;
    for (char *rest = names, *name; (name = strsep(&rest, ";"));) {
        if (*name && (!wanted || !strcmp(name, wanted))) {
            found = true;
            compiled &= inspect(job, name);
        }
    }
    if (!found && wanted)
        complain("there is no kernel '%s'; the kernels are: %s", wanted, all);
    else if (!found && !options[QUIET].value)
        complain("the program has no kernels");
    free(all);
    free(names);
    return compiled && (found || !wanted);
}

static void write_binary(const struct compilation *job, const char *path)
{
    size_t size = 0;
    job->api->clGetProgramInfo(job->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *bytes = need(malloc(size + 1));
    if (job->api->clGetProgramInfo(job->program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL))
        die("the driver gives no binary");
    write_file(path, bytes, size);
    free(bytes);
}

static bool write_results(struct compilation *job)
{
    const char *output = options[OUTPUT].value;
    struct gathering gathering;
    job->emitted = start_gathering(&gathering);
    bool compiled = inspect_kernels(job);
    char *text = finish_gathering(&gathering);
    if (compiled && job->stage && output)
        write_file(output, text, gathering.size);
    else if (compiled && output)
        write_binary(job, output);
    else
        fputs(text, stdout);
    free(text);
    return compiled;
}

static const char *stage_to_emit(const char *what)
{
    if (!what)
        return NULL;
    if (strcmp(what, "ir") != 0 && strcmp(what, "asm") != 0)
        command_refuse(&compile_command, "--emit takes 'ir' or 'asm', not '%s'", what);
    return strcmp(what, "ir") ? "assembly" : "fit";
}

static void read_local_size(const char *text, uint32_t size[3])
{
    uint64_t items = size[0] = size[1] = size[2] = 1;
    char *end = (char *)text;
    for (int axis = 0; axis < 3 && (!axis || *end == ','); axis++) {
        unsigned long value = strtoul(end + (axis > 0), &end, 10);
        items *= size[axis] = value > WEFT_MAX_WORK_GROUP_SIZE ? 0 : value;
    }
    if (*end || !items || items > WEFT_MAX_WORK_GROUP_SIZE)
        command_refuse(&compile_command, "--local takes up to %d work-items, as in 16,8, not '%s'",
                       WEFT_MAX_WORK_GROUP_SIZE, text);
}

static int compile_main(char **operands)
{
    const char *path = NULL, *cap = options[CPU].value;
    char *build_options = split_operands(operands, &path);
    struct compilation job = {.stage = stage_to_emit(options[EMIT].value)};
    if (options[OUTPUT].value && is_same_file(options[OUTPUT].value, path))
        die("the output would overwrite %s", path);
    if (cap)
        set_variable("WEFT_CPU", cap);
    sources_set_up(NULL, ".");
    if (options[PLAN].value)
        set_variable("WEFT_PLAN", options[PLAN].value);
    if (options[LOCAL].value)
        read_local_size(options[LOCAL].value, job.local_size);
    job.driver = driver_load();
    job.api = entry_points(job.driver.platform);
    if (cap && strcasecmp(cap, job.driver.tool->instruction_set()) != 0)
        die("'%s' is not an instruction set up to this CPU's %s", cap,
            job.driver.tool->instruction_set());
    bool succeeded = build(&job, path, build_options) && write_results(&job);
    if (job.program)
        job.api->clReleaseProgram(job.program);
    job.api->clReleaseContext(job.context);
    free(build_options);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command compile_command = {
    .name = "compile",
    .operands = "[OPTION]... FILE [BUILD OPTION]...",
    .summary = "Build OpenCL C or SPIR-V, and print the plan for each kernel",
    .details = "Build options are those of clBuildProgram, such as -DN=4 and -cl-std=CL3.0.\n",
    .options = {options},
    .keeps_unknown_options = true,
    .main = compile_main,
};
