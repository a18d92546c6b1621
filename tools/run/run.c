#include "tools/run/run.h"

#include "abi/listing.h"
#include "tools/common/driver.h"
#include "tools/common/support.h"
#include "tools/os/child.h"
#include "tools/os/library.h"
#include "tools/run/crash.h"
#include "tools/run/timeline.h"

#include <stdlib.h>

enum { AS, AS_DEVICE, SUMMARY, REQUIRE_KERNELS, TRACE };

struct command_option run_options[] = {
    [AS] = {"as", "NAME|FILE", "WEFT_AS", .help = "stand in for a GPU"},
    [AS_DEVICE] = {"as-device", "N|NAME", "WEFT_AS_DEVICE",
                   .help = "which device in FILE, if not the first GPU"},
    [SUMMARY] = {"summary", NULL, "WEFT_SUMMARY", .help = "print each kernel's launches and times"},
    [REQUIRE_KERNELS] = {"require-kernels", NULL, "WEFT_REQUIRE_KERNELS",
                         .help = "fail if no kernel ran"},
    [TRACE] = {"trace", "FILE", "WEFT_TRACE", .help = "write a timeline that Perfetto opens"},
    {0},
};

static struct {
    char *folder;
    char *events; /* the file that the program's processes add to, if anything needs it */
    FILE *trace;
    bool was_interrupted;
} run;

static void remove_folder(void)
{
    remove_tree(run.folder);
}

/* Every process reads the listing anew, from any folder, and a pipe can be read only once. */
static char *keep_listing(const char *source)
{
    size_t size = 0;
    char *bytes = read_file(source, WEFT_MAX_LISTING_BYTES, &size);
    if (!bytes)
        die("--as takes " WEFT_PROFILE_NAMES ", or a file with the output of clinfo; %s: %m",
            source);
    char *path = format_text("%s/listing", run.folder);
    write_file(path, bytes, size);
    free(bytes);
    return path;
}

static void stand_in(const char *source, const char *choice)
{
    static struct weft_listing listing;
    bool is_profile = source && weft_listing_from_profile(&listing, source);
    if (choice && !source)
        die("--as-device picks a device from a listing, so it needs --as FILE");
    if (!source)
        return;
    char *kept = is_profile ? format_text("%s", source) : keep_listing(source);
    set_variable("WEFT_AS", kept);
    free(kept);
    if (choice)
        set_variable("WEFT_AS_DEVICE", choice);
    const char *fault = is_profile ? NULL : driver_load().tool->stand_in_fault();
    if (fault)
        die("cannot stand in for %s: %s", source, fault);
    if (!getenv("WEFT_LOG"))
        set_variable("WEFT_LOG", "limit");
}

const char *run_prepare(void)
{
    run.folder = make_temporary_folder("weft-run");
    atexit(remove_folder);
    choose_driver(driver_path(), run.folder);
    set_variable(SYCL_LIST_VARIABLE, SYCL_LIST_OF_ALL);
    crash_prepare(run.folder);
    stand_in(run_options[AS].value, run_options[AS_DEVICE].value);
    /* The variable may name the file of a run that this one is part of, so it is added to. */
    const struct command_option *trace = &run_options[TRACE];
    if (trace->value && !(run.trace = open_file(trace->value, trace->is_inherited ? "a" : "w")))
        die("cannot write the trace to %s: %m", trace->value);
    if (trace->value || run_options[SUMMARY].value || run_options[REQUIRE_KERNELS].value) {
        run.events = format_text("%s/events", run.folder);
        set_variable("WEFT_TRACE", run.events);
    }
    return run.folder;
}

int run_program(char **arguments, void (*meanwhile)(void))
{
    struct ending ending = child_run(arguments, meanwhile);
    run.was_interrupted = ending.was_interrupted;
    if (ending.has_failed)
        crash_explain();
    return ending.status;
}

int run_finish(int status)
{
    int own_status = EXIT_SUCCESS;
    if (run.trace) {
        bool is_written = run_options[TRACE].is_inherited ? timeline_append(run.events, run.trace)
                                                          : timeline_export(run.events, run.trace);
        if (fclose(run.trace) != 0 || !is_written) {
            complain("cannot write the trace to %s: %m", run_options[TRACE].value);
            own_status = EXIT_BAD_USAGE;
        }
    }
    if (run_options[SUMMARY].value)
        timeline_summarise(run.events, stderr);
    if (run_options[REQUIRE_KERNELS].value && !timeline_has_launch(run.events)) {
        complain("no kernel ran%s",
                 run_options[AS].value ? "" : "; if the program wants a GPU, add --as gpu");
        own_status = EXIT_FAILURE;
    }
    /* A shell leaves its loop on Ctrl-C only if the command dies of it. */
    if (run.was_interrupted) {
        remove_folder();
        end_by_interrupt();
    }
    return status ? status : own_status;
}

static int run_main(char **operands)
{
    if (!operands[0])
        command_refuse(&run_command, "there is no program to run");
    run_prepare();
    return run_finish(run_program(operands, NULL));
}

const struct command run_command = {
    .name = "run",
    .operands = "[OPTION]... [--] PROGRAM [ARGUMENT]...",
    .summary = "Run a program with Weft as its " WEFT_RUN_GIVES " OpenCL driver",
    .details = "--as takes " WEFT_PROFILE_NAMES ", or the saved output of clinfo.\n"
               "The exit status is the program's.\n",
    .options = {run_options},
    .takes_command_line = true,
    .main = run_main,
};
