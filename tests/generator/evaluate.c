/* The interpreter's places and expressions, each for one work-item. */
#include "tests/generator/machine.h"

uint8_t *use(struct machine *machine, struct location at, unsigned lane, unsigned item,
             uint64_t how)
{
    const char *reason = NULL;
    uint8_t *bytes = memory_use(machine->memory, at.object, at.element, lane, item, how, &reason);
    if (!bytes)
        refuse(machine, reason);
    return bytes;
}

int64_t integer(struct machine *machine, const struct node *node, unsigned item)
{
    return evaluate(machine, node, item).lanes[0].integer;
}

struct location locate(struct machine *machine, const struct node *node, unsigned item)
{
    if (node->kind == SELECT && node->type.scalar == OPAQUE)
        return locate(machine, node->kids[integer(machine, node->kids[0], item) ? 1 : 2], item);
    if (node->kind == ADDRESS)
        return locate(machine, node->kids[0], item);
    if (!node->object)
        refuse(machine, "a value is used as a place");
    struct location at = {node->object, 0};
    if (node->object->is_pointer)
        at = machine->items[item].pointers[node->object->function->index];
    if (node->kids[0] &&
        __builtin_add_overflow(at.element, integer(machine, node->kids[0], item), &at.element))
        refuse(machine, "an access is out of bounds");
    unsigned columns = node->object->columns;
    if (!columns)
        return at;
    uint64_t column = (uint64_t)integer(machine, node->kids[1], item);
    if (column >= columns || (uint64_t)at.element >= at.object->length)
        refuse(machine, "an access is out of bounds");
    at.element = at.element * columns + (int64_t)column;
    return at;
}

/* Whether an access goes past an array or a vector that Weft keeps it within. */
static bool is_confined(const struct node *place, struct location at, uint64_t lane)
{
    const struct object *object = place->object;
    bool is_sized =
        object->is_table || (object->space == PRIVATE && object->is_array && !object->is_pointer);
    return (is_sized && (uint64_t)at.element >= object->length) ||
           lane >= part_type(object, (unsigned)place->field).lanes;
}

void transfer(struct machine *machine, const struct node *place, unsigned item, struct value *value,
              uint64_t how)
{
    struct location at = locate(machine, place, item);
    unsigned size = scalar_size(place->type.scalar), offset = 0;
    bool writes = how == USE_WRITE;
    if (place->field >= 0) {
        offset = part_offset(at.object, (unsigned)place->field);
        how |= writes ? USE_PARTLY : 0;
    }
    for (unsigned i = 0; i < place->type.lanes; i++, at.element += place->flag) {
        uint64_t lane = place->kids[2]       ? (uint64_t)integer(machine, place->kids[2], item)
                        : place->picks_lanes ? picked_lane(place, i)
                        : place->flag        ? 0
                                             : i;
        if (is_confined(place, at, lane)) {
            if (!(writes ? machine->kernel->is_undefined : machine->result_is_unspecified))
                refuse(machine, "an access is out of bounds");
            /* Clang still loads the vector. */
            if (is_buffer(at.object))
                use(machine, at, 0, item, USE_READ);
            continue;
        }
        uint8_t *bytes = use(machine, at, (unsigned)lane, item, how) + offset + lane * size;
        if (writes)
            lane_store(place->type.scalar, bytes, value->lanes[i]);
        else
            value->lanes[i] = lane_load(place->type.scalar, bytes);
    }
}

static uint64_t answer(const struct machine *machine, const struct node *node, unsigned item)
{
    const struct launch *launch = &machine->kernel->launch;
    unsigned axis = node->number, lanes = machine->kernel->sub_group_size;
    uint64_t local_id = machine->items[item].local_id[axis];
    switch (node->query) {
    case GLOBAL_ID:
        return launch->offset[axis] + machine->group_id[axis] * launch->local[axis] + local_id;
    case LOCAL_ID: return local_id;
    case GROUP_ID: return machine->group_id[axis];
    case GLOBAL_SIZE: return launch->global[axis];
    case LOCAL_SIZE: return machine->local_size[axis];
    case GROUP_COUNT: return (launch->global[axis] + launch->local[axis] - 1) / launch->local[axis];
    case GLOBAL_OFFSET: return launch->offset[axis];
    case SUB_GROUP_LANE: return item % lanes;
    case SUB_GROUP_ID: return item / lanes;
    default:
        return item / lanes < machine->item_count / lanes ? lanes : machine->item_count % lanes;
    }
}

static struct value operate(struct machine *machine, const struct node *node, unsigned item)
{
    struct value kids[3] = {evaluate(machine, node->kids[0], item)}, result;
    unsigned count = 1;
    for (; count < 3 && node->kids[count]; count++)
        kids[count] = evaluate(machine, node->kids[count], item);
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        union lane operands[3] = {{0}};
        for (unsigned i = 0; i < count; i++)
            operands[i] = kids[i].lanes[lane];
        if (node->operation == CLAMP && operands[1].integer > operands[2].integer)
            refuse(machine, "a clamp has its limits the wrong way round");
        if (!lane_operate(node->operation, node->kids[0]->type, operands, &result.lanes[lane]) &&
            !machine->kernel->is_undefined)
            refuse(machine, "arithmetic is undefined");
    }
    return result;
}

static struct value convert(struct machine *machine, const struct node *node, unsigned item)
{
    struct value value = evaluate(machine, node->kids[0], item);
    /* A vector is converted by a function, not by a cast. */
    bool may_not_fit =
        node->type.lanes == 1 ? machine->kernel->is_undefined : machine->result_is_unspecified;
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        if (!lane_convert(node->kids[0]->type.scalar, node->type.scalar, node->flag,
                          &value.lanes[lane]) &&
            !may_not_fit)
            refuse(machine, "a conversion is out of range");
    return value;
}

static struct value choose(struct machine *machine, const struct node *node, unsigned item)
{
    struct value condition = evaluate(machine, node->kids[0], item);
    if (node->kids[0]->type.lanes == 1)
        return evaluate(machine, node->kids[condition.lanes[0].bits ? 1 : 2], item);
    struct value if_set = evaluate(machine, node->kids[1], item);
    struct value result = evaluate(machine, node->kids[2], item);
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        if (condition.lanes[lane].integer < 0)
            result.lanes[lane] = if_set.lanes[lane];
    return result;
}

/* For VECTOR, SWIZZLE and ANY. */
static struct value rearrange(struct machine *machine, const struct node *node, unsigned item)
{
    struct value joined = {0}, result = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < MAX_KIDS && node->kids[i]; i++) {
        struct value part = evaluate(machine, node->kids[i], item);
        for (unsigned lane = 0; lane < node->kids[i]->type.lanes; lane++)
            joined.lanes[count++] = part.lanes[lane];
    }
    if (node->kind == ANY) {
        for (unsigned lane = 0; lane < count; lane++)
            result.lanes[0].bits |= joined.lanes[lane].integer < 0;
        return result;
    }
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        result.lanes[lane] = joined.lanes[node->kind == SWIZZLE ? picked_lane(node, lane)
                                          : count == 1          ? 0
                                                                : lane];
    return result;
}

static struct value apply_atomic(struct machine *machine, const struct node *node, unsigned item)
{
    enum scalar scalar = node->type.scalar;
    union lane operands[3] = {{0}, evaluate(machine, node->kids[1], item).lanes[0]}, result;
    enum operation kind = node->operation == SUBTRACT ? ADD : node->operation;
    struct location at = locate(machine, node->kids[0], item), lock = machine->items[item].lock;
    int64_t word = at.element - lock.element;
    if (node->kind == UPDATE &&
        (at.object != lock.object || word < FIRST_GUARDED_WORD || word >= LOCK_WORDS))
        refuse(machine, "work-items race");
    uint8_t *bytes = use(machine, at, 0, item,
                         node->flag ? (uint64_t)USE_ATOMIC << kind : USE_WRITE | USE_PARTLY);
    operands[0] = lane_load(scalar, bytes);
    lane_operate(node->operation, node->type, operands, &result); /* atomics may overflow */
    lane_store(scalar, bytes, result);
    return (struct value){{node->kind == UPDATE ? result : operands[0]}};
}

struct value evaluate(struct machine *machine, const struct node *node, unsigned item)
{
    struct value value = {0};
    switch (node->kind) {
    case LITERAL:
        for (unsigned lane = 0; lane < node->type.lanes; lane++)
            value.lanes[lane] = node->value;
        return value;
    case QUERY: value.lanes[0].bits = answer(machine, node, item); return value;
    case PLACE: transfer(machine, node, item, &value, USE_READ); return value;
    case OPERATION: return operate(machine, node, item);
    case CAST: return convert(machine, node, item);
    case SELECT: return choose(machine, node, item);
    case BOTH:
        value.lanes[0].bits =
            integer(machine, node->kids[0], item) && integer(machine, node->kids[1], item);
        return value;
    case EITHER:
        value.lanes[0].bits =
            integer(machine, node->kids[0], item) || integer(machine, node->kids[1], item);
        return value;
    case ATOMIC:
    case UPDATE: return apply_atomic(machine, node, item);
    case CALL:
        run_call(machine, node, (struct team){item, item + 1, NULL});
        return machine->items[item].result;
    default: return rearrange(machine, node, item);
    }
}
