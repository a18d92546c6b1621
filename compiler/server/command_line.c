/* Compiles one file with no library or application, for Weft's developers and tests. */
#include "abi/spirv.h"
#include "compiler/frontend/build.h"
#include "compiler/frontend/load.h"
#include "compiler/server/guard.h"
#include "compiler/server/server.h"

#include <errno.h>
#include <getopt.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARGUMENT_FACTS = 256, BAD_USAGE = 2 };

static const char usage[] =
    "usage: weft-compiler --source FILE [--kernel NAME] [OPTION]...\n"
    "The library runs this program itself. These options are for work on Weft, and may change.\n"
    "  --source FILE      OpenCL C or SPIR-V; without --kernel it is only built\n"
    "  --options TEXT     as for clBuildProgram\n"
    "  --triple TRIPLE    the target, if not this machine\n"
    "  --features LIST    as in +sse2,+avx2,+fma; the default is this CPU's\n"
    "  --tuning CPU       LLVM's name for the model\n"
    "  --plan TEXT        force these choices, as WEFT_PLAN does\n"
    "  --local X,Y,Z      assume this local size\n"
    "  --global X,Y,Z     assume this global size\n"
    "  --flags N          the WEFT_FACT_* flags; the default is 3\n"
    "  --arg INDEX=VALUE  assume an argument's bits; give them by rising index\n"
    "  --checks N         the WEFT_SANITIZE_* flags\n"
    "  --dump STAGES      print the IR after these stages, or after all\n"
    "  --stages STAGES    the source is LLVM IR: run only these on it, and print the result\n"
    "  --program-ir       print the whole program's IR\n"
    "  --report           print the plan\n"
    "  -o FILE            write the object, or without --kernel the program binary\n";

static const struct option long_options[] = {
    {"source", required_argument, NULL, 's'},
    {"kernel", required_argument, NULL, 'k'},
    {"options", required_argument, NULL, 'O'},
    {"triple", required_argument, NULL, 't'},
    {"features", required_argument, NULL, 'f'},
    {"tuning", required_argument, NULL, 'T'},
    {"plan", required_argument, NULL, 'P'},
    {"local", required_argument, NULL, 'l'},
    {"global", required_argument, NULL, 'g'},
    {"flags", required_argument, NULL, 'F'},
    {"checks", required_argument, NULL, 'c'},
    {"arg", required_argument, NULL, 'a'},
    {"dump", required_argument, NULL, 'd'},
    {"stages", required_argument, NULL, 'S'},
    {"program-ir", no_argument, NULL, 'p'},
    {"report", no_argument, NULL, 'R'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

struct command {
    const char *source, *kernel, *options, *dump_stages, *stages, *plan, *output;
    bool program_ir, report;
    struct weft_target target;
    struct weft_facts *facts;
};

static bool set_text(char *field, size_t size, const char *text)
{
    return (size_t)snprintf(field, size, "%s", text) < size;
}

/* Reads up to `most` numbers with `separator` between, and returns how many, or 0 if it is bad. */
static size_t parse_numbers(const char *text, char separator, uint64_t *numbers, size_t most)
{
    for (size_t count = 0; count < most;) {
        char *end;
        errno = 0;
        numbers[count++] = strtoull(text, &end, 0);
        if (errno || end == text || (*end && *end != separator))
            break;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

static bool parse_uint32s(const char *text, uint32_t *fields, size_t count)
{
    uint64_t numbers[3] = {1, 1, 1};
    bool good = parse_numbers(text, ',', numbers, count);
    for (size_t i = 0; i < count; i++) {
        good &= numbers[i] <= UINT32_MAX;
        fields[i] = (uint32_t)numbers[i];
    }
    return good;
}

static bool parse_argument_fact(const char *text, struct weft_facts *facts)
{
    uint64_t pair[2];
    size_t count = facts->argument_count;
    if (parse_numbers(text, '=', pair, 2) != 2 || pair[0] > UINT32_MAX ||
        count == MAX_ARGUMENT_FACTS || (count && facts->arguments[count - 1].index >= pair[0]))
        return false;
    facts->arguments[facts->argument_count++] =
        (struct weft_argument_fact){.index = (uint32_t)pair[0], .value = pair[1]};
    return true;
}

static bool parse_option(struct command *command, int option, const char *value)
{
    struct weft_target *target = &command->target;
    struct weft_facts *facts = command->facts;
    switch (option) {
    case 's': command->source = value; return true;
    case 'k': command->kernel = value; return true;
    case 'O': command->options = value; return true;
    case 'd': command->dump_stages = value; return true;
    case 'S': command->stages = value; return true;
    case 'o': command->output = value; return true;
    case 'p': command->program_ir = true; return true;
    case 'R': command->report = true; return true;
    case 't': return set_text(target->triple, sizeof target->triple, value);
    case 'f': return set_text(target->features, sizeof target->features, value);
    case 'T': return set_text(target->tuning, sizeof target->tuning, value);
    case 'P': command->plan = value; return true;
    case 'c': return parse_uint32s(value, &target->checks, 1);
    case 'F': return parse_uint32s(value, &facts->flags, 1);
    case 'l': return parse_uint32s(value, facts->local_size, 3);
    case 'g':
        facts->global_size[1] = facts->global_size[2] = 1;
        return parse_numbers(value, ',', facts->global_size, 3);
    case 'a': return parse_argument_fact(value, facts);
    default: return false;
    }
}

static void use_host_features(struct weft_target *target)
{
    static const char *const wanted[] = {"+sse", "+ssse",  "+avx",    "+fma", "+f16c",
                                         "+bmi", "+lzcnt", "+popcnt", "+neon"};
    char *all = LLVMGetHostCPUFeatures();
    size_t length = 0;
    for (char *rest = all, *name; (name = strsep(&rest, ","));)
        for (size_t i = 0; i < sizeof wanted / sizeof wanted[0]; i++)
            if (strncmp(name, wanted[i], strlen(wanted[i])) == 0 &&
                length + strlen(name) + 1 < sizeof target->features)
                length +=
                    (size_t)sprintf(target->features + length, "%s%s", length ? "," : "", name);
    LLVMDisposeMessage(all);
}

static void complete_target(struct weft_target *target)
{
#ifdef __aarch64__
    const char *host = "aarch64-unknown-linux-gnu";
#else
    const char *host = "x86_64-unknown-linux-gnu";
#endif
    if (!target->triple[0])
        set_text(target->triple, sizeof target->triple, host);
    if (!target->tuning[0])
        set_text(target->tuning, sizeof target->tuning, "generic");
    if (!target->features[0] && strcmp(target->triple, host) == 0)
        use_host_features(target);
}

static bool file_error(const char *path)
{
    fprintf(stderr, "weft-compiler: %s: %s\n", path, strerror(errno));
    return false;
}

static bool read_file(const char *path, struct weft_text *text)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return file_error(path);
    char chunk[1 << 14];
    size_t got;
    do {
        got = fread(chunk, 1, sizeof chunk, file);
        weft_text_append(text, chunk, got);
    } while (got == sizeof chunk && text->length <= WEFT_MAX_SOURCE_BYTES);
    bool good = !ferror(file) || file_error(path);
    fclose(file);
    return good;
}

static bool write_file(const char *path, const void *bytes, size_t size)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "wb");
    if (!file)
        return file_error(path);
    bool written = fwrite(bytes, 1, size, file) == size;
    return (fclose(file) == 0 && written) || file_error(path);
}

static void print(const struct weft_text *text, FILE *stream)
{
    if (text->length)
        fputs(text->bytes, stream);
}

/* What a crash leaves of the dump is what a developer wants most. */
static struct weft_job job;

static void print_last_words(enum weft_reply_status status, const char *log)
{
    (void)status;
    if (write(STDOUT_FILENO, job.dump.bytes, job.dump.length) < 0 ||
        write(STDERR_FILENO, log, strlen(log)) < 0)
        _exit(1);
}

static bool compile_kernel(const struct command *command, struct weft_bytes binary)
{
    bool good = weft_load_kernel(&job, binary, command->kernel) == WEFT_REPLY_OK;
    job.target = &command->target;
    job.facts = command->facts;
    job.plan = command->plan;
    job.dump_stages = command->dump_stages;
    good = good && weft_compile_kernel(&job);
    print(&job.dump, stdout);
    if (command->report)
        print(&job.report, stdout);
    print(&job.log, stderr);
    good = good && write_file(command->output, job.object.bytes, job.object.length);
    weft_job_free(&job);
    return good;
}

static void print_module(LLVMModuleRef module)
{
    char *ir = LLVMPrintModuleToString(module);
    fputs(ir, stdout);
    fflush(stdout);
    LLVMDisposeMessage(ir);
}

static bool run_stages(const struct command *command, struct weft_bytes ir)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(ir.data, ir.size, command->source);
    char *error = NULL;
    job = (struct weft_job){.target = &command->target,
                            .facts = command->facts,
                            .plan = command->plan,
                            .sub_group_size = 1,
                            .optimise = true,
                            .dump_stages = "verify"};
    LLVMContextRef context = weft_create_context(&job.log);
    LLVMContextSetDiscardValueNames(context, false);
    bool good = !LLVMParseIRInContext2(context, buffer, &job.module, &error);
    if (good && command->kernel)
        job.kernel = LLVMGetNamedFunction(job.module, command->kernel);
    good = good && weft_run_stages(&job, command->stages);
    if (good)
        print_module(job.module);
    fputs(error ? error : "", stderr);
    print(&job.log, stderr);
    LLVMDisposeMessage(error);
    LLVMDisposeMemoryBuffer(buffer);
    weft_job_free(&job);
    return good;
}

static bool compile(const struct command *command, struct weft_bytes source)
{
    if (command->stages)
        return run_stages(command, source);
    struct weft_request request = weft_source_request(source, command->options);
    if (!weft_spirv_fault(source)) {
        request.il = source;
        request.source.size = 0;
    }
    struct weft_build build;
    struct weft_reply reply;
    weft_run_build(&build, &request, &reply);
    fputs(reply.log, stderr);
    if (command->program_ir && build.module)
        print_module(build.module);
    bool good =
        reply.status == WEFT_REPLY_OK &&
        (command->kernel ? compile_kernel(command, reply.binary)
                         : write_file(command->output, reply.binary.data, reply.binary.size));
    weft_build_free(&build);
    return good;
}

int weft_run_command_line(int count, char **arguments)
{
    static union {
        struct weft_facts facts;
        char room[sizeof(struct weft_facts) +
                  MAX_ARGUMENT_FACTS * sizeof(struct weft_argument_fact)];
    } storage = {.facts.flags = WEFT_FACT_SMALL_IDS | WEFT_FACT_SMALL_BUFFERS};
    struct command command = {.facts = &storage.facts};
    for (int option; (option = getopt_long(count, arguments, "o:", long_options, NULL)) != -1;) {
        if (option == 'h' || option == 'v')
            return fputs(option == 'h' ? usage : "weft-compiler " WEFT_VERSION "\n", stdout) < 0;
        if (!parse_option(&command, option, optarg)) {
            if (option != '?')
                fprintf(stderr, "weft-compiler: bad value '%s'; see --help\n", optarg);
            return BAD_USAGE;
        }
    }
    if (!command.source || optind < count) {
        fputs(usage, stderr);
        return BAD_USAGE;
    }
    complete_target(&command.target);
    weft_guard_process(print_last_words);
    struct weft_text source = {0};
    bool good = read_file(command.source, &source) &&
                compile(&command, (struct weft_bytes){source.bytes, source.length});
    weft_text_free(&source);
    return good ? 0 : 1;
}
