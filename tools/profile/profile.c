/* weft profile: runs a program, and shows which kernels and which of their lines took its time. */
#include "tools/profile/profile.h"

#include "tools/run/run.h"

#include <sys/stat.h>
#include <time.h>

#define FOLDER_VARIABLE "WEFT_PROFILE_FOLDER"

enum { HTML, SOURCES };

static struct command_option options[] = {
    [HTML] = {"html", "FILE", "WEFT_PROFILE_HTML",
              .help = "write a page with the annotated source and a timeline"},
    [SOURCES] = {"sources", "DIR", "WEFT_PROFILE_SOURCES",
                 .help = "where the .cl files are, if not below this folder"},
    {0},
};

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static int profile_main(char **operands)
{
    static struct profile profile;
    const char *tree = options[SOURCES].value ? options[SOURCES].value : ".";
    const char *page_path = options[HTML].value;
    if (!operands[0])
        command_refuse(&profile_command, "there is no program to profile");
    if (options[SOURCES].value && stat(tree, &(struct stat){0}) != 0)
        die("cannot look for sources in %s: %m", tree);
    /* Before the program runs, so that a bad path costs no time. */
    FILE *page = page_path ? fopen(page_path, "we") : NULL;
    if (page_path && !page)
        die("cannot write %s: %m", page_path);
    /* A profile inside this one must not write over its page, and this process is not sampled. */
    unsetenv(options[HTML].variable);
    unsetenv(FOLDER_VARIABLE);

    profile.command_line = operands;
    profile.folder = run_prepare();
    journal_create(profile.folder);
    setenv(FOLDER_VARIABLE, profile.folder, true);
    uint64_t began = now_ns();
    int status = run_program(operands, NULL);
    profile.elapsed_ns = now_ns() - began;
    unsetenv(FOLDER_VARIABLE);

    sources_set_up(profile.folder, tree);
    journal_read(&profile);
    lines_attribute(&profile);
    summary_print(&profile, stderr);
    if (page) {
        page_write(&profile, page);
        bool failed = ferror(page);
        if (fclose(page) != 0 || failed)
            die("cannot write %s: %m", page_path);
    }
    return run_finish(status);
}

const struct command profile_command = {
    .name = "profile",
    .operands = "[OPTION]... [--] PROGRAM [ARGUMENT]...",
    .summary = "Run a program and show which lines of its kernels take the time",
    .details = "The summary goes to standard error. The exit status is the program's.\n",
    .options = {options, run_options},
    .takes_command_line = true,
    .main = profile_main,
};
