/* Names the frames of the host's stacks. weft-compiler has the reader of debugging information. */
#include "tools/check/check.h"
#include "tools/common/driver.h"
#include "tools/common/support.h"
#include "tools/os/child.h"
#include "tools/os/library.h"

#include <stdlib.h>
#include <string.h>

enum { OBJECT, FUNCTION, SOURCE, LINE, COLUMN, FRAME_FIELDS };
enum { MOST_ADDRESSES = 64 };

static bool start_symboliser(struct helper *symboliser, char *addresses)
{
    static char compiler[PATH_MAX];
    static const struct weft_tool_interface *tool;
    if (!tool)
        tool = driver_load().tool;
    char *arguments[MOST_ADDRESSES + 3] = {compiler, WEFT_SYMBOLISE_FLAG};
    for (size_t count = 2; addresses && *addresses && count < MOST_ADDRESSES + 2; count++)
        arguments[count] = strsep(&addresses, "\n");
    return tool->find_compiler(compiler) && helper_start(symboliser, arguments);
}

/* The frames of Python's interpreter say nothing of the script, nor do those beyond them. */
static bool is_python(const char *object)
{
    return matches_pattern("python[0-9]*", object) || matches_pattern("libpython[0-9]*", object);
}

/* Returns whether later frames are wanted. */
static bool add_frame(struct stack *stack, char **fields)
{
    const char *object = file_name(fields[OBJECT]);
    if (is_python(object))
        return false;
    if (!stack->count && is_loader(object))
        return true;
    const struct frame *inner = stack->count ? &stack->frames[stack->count - 1] : NULL;
    if (inner && !*fields[FUNCTION] && !*inner->function && !strcmp(inner->object, object))
        return true;
    struct frame *frame = &stack->frames[stack->count++];
    *frame =
        (struct frame){format_text("%s", fields[FUNCTION]), .object = format_text("%s", object)};
    char *path = real_path(fields[SOURCE]);
    if (strtoul(fields[LINE], NULL, 10))
        frame->place =
            read_place((char *[]){path ? path : fields[SOURCE], "", fields[LINE], fields[COLUMN]});
    free(path);
    return stack->count < COUNT_OF(stack->frames) && strcmp(frame->function, "main") != 0;
}

struct stack stack_read(const char *caption, char *addresses)
{
    struct stack stack = {.caption = format_text("%s", caption)};
    struct helper symboliser;
    if (!start_symboliser(&symboliser, addresses))
        return stack;
    for (bool wants_more = true; wants_more;) {
        char *fields[FRAME_FIELDS] = {0};
        for (size_t i = 0; i < FRAME_FIELDS; i++)
            wants_more &= (fields[i] = read_until(symboliser.output, '\0', &(size_t){0})) != NULL;
        wants_more = wants_more && add_frame(&stack, fields);
        for (size_t i = 0; i < FRAME_FIELDS; i++)
            free(fields[i]);
    }
    helper_finish(&symboliser);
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
        if (!nearest.file || !is_absolute(place.file->name) ||
            (is_absolute(nearest.file->name) && !is_system))
            nearest = place;
    }
    return nearest;
}
