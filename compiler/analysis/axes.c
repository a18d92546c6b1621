#include "compiler/analysis/axes.h"

static const struct weft_shape counting = {.kind = WEFT_EXACT, .stride = 1};
static const struct weft_shape varying = {.kind = WEFT_VARYING};

static struct weft_shape *uniform_inputs(const struct weft_job *job)
{
    unsigned count = WEFT_IN_ARGUMENTS + job->body->argument_count;
    struct weft_shape *inputs = WEFT_NEW(struct weft_shape, count);
    for (unsigned i = 0; i < count; i++)
        inputs[i].kind = WEFT_UNIFORM;
    return inputs;
}

static void set_ids(const struct weft_job *job, struct weft_shape *inputs, unsigned axis,
                    struct weft_shape shape)
{
    inputs[WEFT_IN_GLOBAL_ID + axis] = inputs[WEFT_IN_LOCAL_ID + axis] = shape;
    /* Merged groups use it only if they are one item wide. */
    if (axis == 0 && job->body->merges_groups)
        inputs[WEFT_IN_GROUP_ID] = shape;
}

static void separate_private_memory(struct weft_shape *inputs)
{
    inputs[WEFT_IN_TILE_BLOCK] = inputs[WEFT_IN_ITEM_BLOCK] = varying;
}

struct weft_shapes *weft_shapes_in_group(const struct weft_job *job, struct weft_flow *flow,
                                         unsigned axis)
{
    struct weft_shape *inputs = uniform_inputs(job);
    for (unsigned each = 0; each < 3; each++)
        if (axis == each || axis == WEFT_EVERY_AXIS)
            set_ids(job, inputs, each, axis == each ? counting : varying);
    separate_private_memory(inputs);
    inputs[WEFT_IN_TILE_LANE] = inputs[WEFT_IN_ITEM_LANE] = varying;
    inputs[WEFT_IN_SUB_GROUP_ID] = inputs[WEFT_IN_SUB_GROUP_LANE] = varying;
    return weft_find_shapes(
        (struct weft_shape_request){.flow = flow, .parameters = inputs, .whole_group = true});
}

struct weft_shapes *weft_shapes_along_lanes(const struct weft_job *job, struct weft_flow *flow,
                                            unsigned width, bool guesses)
{
    struct weft_shape *inputs = uniform_inputs(job);
    if (job->body->linear) {
        set_ids(job, inputs, 0, (struct weft_shape){.kind = WEFT_LIKELY, .stride = 1});
        set_ids(job, inputs, 1, varying);
        set_ids(job, inputs, 2, varying);
    } else if (width > 1) {
        set_ids(job, inputs, 0, counting);
    }
    if (width > 1)
        inputs[WEFT_IN_TILE_LANE] = inputs[WEFT_IN_ITEM_LANE] = inputs[WEFT_IN_SUB_GROUP_LANE] =
            counting;
    return weft_find_shapes((struct weft_shape_request){
        .flow = flow, .parameters = inputs, .extent = guesses ? width : 0, .one_lane = width == 1});
}

struct weft_shapes *weft_shapes_across_rows(const struct weft_job *job,
                                            const struct weft_shapes *along, unsigned axis,
                                            unsigned rows)
{
    struct weft_shape *inputs = uniform_inputs(job);
    set_ids(job, inputs, axis, counting);
    separate_private_memory(inputs);
    if (axis == 0)
        inputs[WEFT_IN_ITEM_LANE] = varying;
    return weft_find_shapes((struct weft_shape_request){
        .flow = along->request.flow, .parameters = inputs, .extent = rows, .lanes = along});
}
