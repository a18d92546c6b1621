/* Names the frames of the host's stacks. weft-compiler has the reader of debugging information. */
#include "tools/check/check.h"
#include "tools/common/driver.h"
#include "tools/common/support.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OBJECT, FUNCTION, SOURCE, LINE, COLUMN, FRAME_FIELDS };
enum { MOST_ADDRESSES = 64 };

/* Null if it cannot be started. */
static FILE *start_symboliser(char *addresses, pid_t *child)
{
    static char compiler[PATH_MAX];
    static const struct weft_tool_interface *tool;
    if (!tool)
        tool = driver_load().tool;
    char *arguments[MOST_ADDRESSES + 3] = {compiler, WEFT_SYMBOLISE_FLAG};
    for (size_t count = 2; addresses && *addresses && count < MOST_ADDRESSES + 2; count++)
        arguments[count] = strsep(&addresses, "\n");
    int ends[2];
    if (!tool->find_compiler(compiler) || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(child, compiler, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!error)
        return need(fdopen(ends[0], "r"));
    close(ends[0]);
    return NULL;
}

/* The frames of Python's interpreter say nothing of the script, nor do those beyond them. */
static bool is_python(const char *object)
{
    return !fnmatch("python[0-9]*", object, 0) || !fnmatch("libpython[0-9]*", object, 0);
}

/* Returns whether later frames are wanted. */
static bool add_frame(struct stack *stack, char **fields)
{
    const char *object = basename(fields[OBJECT]);
    if (is_python(object))
        return false;
    if (!stack->count && strstr(object, "libOpenCL") == object)
        return true;
    const struct frame *inner = stack->count ? &stack->frames[stack->count - 1] : NULL;
    if (inner && !*fields[FUNCTION] && !*inner->function && !strcmp(inner->object, object))
        return true;
    struct frame *frame = &stack->frames[stack->count++];
    *frame =
        (struct frame){format_text("%s", fields[FUNCTION]), .object = format_text("%s", object)};
    char *path = realpath(fields[SOURCE], NULL);
    if (strtoul(fields[LINE], NULL, 10))
        frame->place =
            read_place((char *[]){path ? path : fields[SOURCE], "", fields[LINE], fields[COLUMN]});
    free(path);
    return stack->count < COUNT_OF(stack->frames) && strcmp(frame->function, "main") != 0;
}

struct stack stack_read(const char *caption, char *addresses)
{
    struct stack stack = {.caption = format_text("%s", caption)};
    pid_t child;
    FILE *in = start_symboliser(addresses, &child);
    if (!in)
        return stack;
    for (bool wants_more = true; wants_more;) {
        char *fields[FRAME_FIELDS] = {0};
        for (size_t i = 0; i < FRAME_FIELDS; i++)
            wants_more &= getdelim(&fields[i], &(size_t){0}, '\0', in) > 0;
        wants_more = wants_more && add_frame(&stack, fields);
        for (size_t i = 0; i < FRAME_FIELDS; i++)
            free(fields[i]);
    }
    fclose(in);
    waitpid(child, NULL, 0);
    return stack;
}

/* Wrappers such as opencl.hpp, and libraries, lie outside the working folder. */
struct place stack_place(const struct stack *stack)
{
    struct place nearest = {0};
    for (size_t i = stack->count; i-- > 0;) {
        struct place place = stack->frames[i].place;
        if (!place.file || !place.file->is_on_disk)
            continue;
        bool is_system = strstr(place.file->name, "/usr/") == place.file->name;
        if (!nearest.file || *place.file->name != '/' || (*nearest.file->name == '/' && !is_system))
            nearest = place;
    }
    return nearest;
}
