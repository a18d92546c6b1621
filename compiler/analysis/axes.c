#include "compiler/analysis/axes.h"

#include "compiler/ir/lanes.h"

static const struct weft_shape counting = {.kind = WEFT_EXACT, .stride = 1};
static const struct weft_shape varying = {.kind = WEFT_VARYING};

static struct weft_shape *uniform_inputs(const struct weft_flow *flow)
{
    unsigned count = LLVMCountParams(flow->function);
    count = count > WEFT_IN_ARGUMENTS ? count : WEFT_IN_ARGUMENTS;
    struct weft_shape *inputs = WEFT_NEW(struct weft_shape, count);
    for (unsigned i = 0; i < count; i++)
        inputs[i].kind = WEFT_UNIFORM;
    return inputs;
}

/* `step` is the distance between neighbours, or 0 for any distance. */
static void step_along(const struct weft_iteration_space *space, struct weft_shape *inputs,
                       unsigned axis, unsigned step)
{
    for (unsigned input = 0; input < WEFT_ID_INPUTS; input++) {
        int64_t stride = (int64_t)space->strides[axis][input] * step;
        if (space->strides[axis][input])
            inputs[input] =
                step ? (struct weft_shape){.kind = WEFT_EXACT, .stride = stride} : varying;
    }
    if (space->axis != WEFT_ALONG_XY || axis != 0)
        return;
    bool steps_whole_rows = step && space->local[0] && step % space->local[0] == 0;
    for (unsigned dimension = steps_whole_rows; dimension < 3; dimension++)
        if (space->local[dimension] != 1)
            inputs[WEFT_IN_GLOBAL_ID + dimension] = inputs[WEFT_IN_LOCAL_ID + dimension] = varying;
    if (!space->local[0] && step == 1)
        inputs[WEFT_IN_GLOBAL_ID] = inputs[WEFT_IN_LOCAL_ID] =
            (struct weft_shape){.kind = WEFT_LIKELY, .stride = 1};
}

static void separate_sub_groups(struct weft_shape *inputs)
{
    inputs[WEFT_IN_TILE_BLOCK] = inputs[WEFT_IN_ITEM_BLOCK] = varying;
    inputs[WEFT_IN_SUB_GROUP_ID] = varying;
}

struct weft_shapes *weft_shapes_in_group(struct weft_subject subject, unsigned axis)
{
    struct weft_shape *inputs = uniform_inputs(subject.flow);
    for (unsigned each = 0; each < 3; each++)
        if (axis == each || axis == WEFT_EVERY_AXIS)
            step_along(subject.space, inputs, each, axis == each);
    separate_sub_groups(inputs);
    inputs[WEFT_IN_TILE_LANE] = inputs[WEFT_IN_ITEM_LANE] = varying;
    inputs[WEFT_IN_SUB_GROUP_LANE] = varying;
    return weft_find_shapes((struct weft_shape_request){
        .subject = subject, .parameters = inputs, .spans_sub_groups = true});
}

struct weft_shapes *weft_shapes_along_lanes(struct weft_subject subject, unsigned lanes,
                                            bool speculates)
{
    struct weft_shape *inputs = uniform_inputs(subject.flow);
    if (lanes > 1) {
        step_along(subject.space, inputs, 0, 1);
        inputs[WEFT_IN_TILE_LANE] = inputs[WEFT_IN_ITEM_LANE] = counting;
        inputs[WEFT_IN_SUB_GROUP_LANE] = counting;
    }
    /* Lanes make a load at the same moment, so even a racy one gives them one value. */
    subject.racy_loads = NULL;
    return weft_find_shapes((struct weft_shape_request){.subject = subject,
                                                        .parameters = inputs,
                                                        .lanes = lanes,
                                                        .extent = speculates ? lanes : 0});
}

struct weft_shapes *weft_shapes_across_copies(const struct weft_shapes *along, unsigned axis)
{
    struct weft_subject subject = along->request.subject;
    struct weft_shape *inputs = uniform_inputs(subject.flow);
    step_along(subject.space, inputs, axis, axis == 0 ? along->request.lanes : 1);
    separate_sub_groups(inputs);
    if (axis == 0)
        inputs[WEFT_IN_ITEM_LANE] = varying;
    return weft_find_shapes((struct weft_shape_request){.subject = subject,
                                                        .parameters = inputs,
                                                        .extent = WEFT_MOST_LANES,
                                                        .spans_sub_groups = true,
                                                        .along = along});
}
