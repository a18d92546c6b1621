/* A statement that holds a barrier or a sum runs for a whole group in step. Any other runs for one
 * work-item after another. As in Weft, barriers do not wait for those that have left the kernel. */
#include "tests/generator/interpret.h"
#include "tests/generator/arithmetic.h"

#include <setjmp.h>
#include <string.h>

enum { MAX_STATEMENTS = 100000, MAX_ELEMENT_BYTES = MAX_FIELDS * MAX_LANES * 8 };

struct value {
    union lane lanes[MAX_LANES];
};

struct location {
    const struct object *object;
    int64_t element;
};

struct item {
    uint64_t local_id[3];
    bool has_returned, has_left; /* its current function, and the kernel */
    struct value result;
    struct location pointers[MAX_FUNCTIONS]; /* each helper takes at most one */
};

struct machine {
    const struct kernel *kernel;
    struct memory *memory;
    uint64_t group_id[3], local_size[3];
    unsigned item_count, statements_run;
    struct item items[MAX_GROUP_ITEMS];
    const char *reason;
    jmp_buf refusal;
};

/* One work-item, or all of the group. */
struct team {
    unsigned first, end;
};

/* How a statement ended: NOTHING, or the jump that left it. */
struct ending {
    enum node_kind kind;
    unsigned label;
};

static struct value evaluate(struct machine *machine, const struct node *node, unsigned item);
static struct ending run(struct machine *machine, const struct node *node, struct team team);

__attribute__((noreturn)) static void refuse(struct machine *machine, const char *reason)
{
    machine->reason = reason;
    longjmp(machine->refusal, 1);
}

static uint8_t *use(struct machine *machine, struct location at, unsigned item, uint64_t how)
{
    const char *reason = NULL;
    uint8_t *bytes = memory_use(machine->memory, at.object, at.element, item, how, &reason);
    if (!bytes)
        refuse(machine, reason);
    return bytes;
}

static int64_t integer(struct machine *machine, const struct node *node, unsigned item)
{
    return evaluate(machine, node, item).lanes[0].integer;
}

static struct location locate(struct machine *machine, const struct node *node, unsigned item)
{
    if (node->kind == SELECT && node->type.scalar == OPAQUE)
        return locate(machine, node->kids[integer(machine, node->kids[0], item) ? 1 : 2], item);
    if (node->kind == ADDRESS)
        return locate(machine, node->kids[0], item);
    if (node->kind != PLACE)
        refuse(machine, "a value is used as a place");
    struct location at = {node->object, 0};
    if (node->object->is_pointer)
        at = machine->items[item].pointers[node->object->function->index];
    if (node->kids[0] &&
        __builtin_add_overflow(at.element, integer(machine, node->kids[0], item), &at.element))
        refuse(machine, "an access is out of bounds");
    return at;
}

/* Moves a value to or from a place. */
static void transfer(struct machine *machine, const struct node *place, unsigned item,
                     struct value *value, uint64_t how)
{
    struct location at = locate(machine, place, item);
    unsigned size = scalar_size(place->type.scalar), offset = 0;
    if (place->field >= 0)
        offset += part_offset(at.object, (unsigned)place->field);
    if (place->lane >= 0)
        offset += (unsigned)place->lane * size;
    bool writes = how == USE_WRITE;
    if (writes && (place->field >= 0 || place->lane >= 0))
        how |= USE_PARTLY;
    for (unsigned lane = 0; lane < place->type.lanes; lane++) {
        uint8_t *bytes = use(machine, at, item, how) + offset;
        if (writes)
            lane_store(place->type.scalar, bytes, value->lanes[lane]);
        else
            value->lanes[lane] = lane_load(place->type.scalar, bytes);
        if (place->flag)
            at.element++;
        else
            offset += size;
    }
}

static uint64_t answer(const struct machine *machine, const struct node *node, unsigned item)
{
    const struct launch *launch = &machine->kernel->launch;
    unsigned axis = node->number;
    uint64_t local_id = machine->items[item].local_id[axis];
    switch (node->query) {
    case GLOBAL_ID:
        return launch->offset[axis] + machine->group_id[axis] * launch->local[axis] + local_id;
    case LOCAL_ID: return local_id;
    case GROUP_ID: return machine->group_id[axis];
    case GLOBAL_SIZE: return launch->global[axis];
    case LOCAL_SIZE: return machine->local_size[axis];
    case GROUP_COUNT: return (launch->global[axis] + launch->local[axis] - 1) / launch->local[axis];
    default: return launch->offset[axis];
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
        if (!lane_operate(node->operation, node->kids[0]->type, operands, &result.lanes[lane]))
            refuse(machine, "arithmetic is undefined");
    }
    return result;
}

static struct value convert(struct machine *machine, const struct node *node, unsigned item)
{
    struct value value = evaluate(machine, node->kids[0], item);
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        if (!lane_convert(node->kids[0]->type.scalar, node->type.scalar, node->flag,
                          &value.lanes[lane]))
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
        result.lanes[lane] = joined.lanes[node->kind == SWIZZLE ? node->number >> 4 * lane & 15
                                          : count == 1          ? 0
                                                                : lane];
    return result;
}

static struct value apply_atomic(struct machine *machine, const struct node *node, unsigned item)
{
    enum scalar scalar = node->type.scalar;
    union lane operands[3] = {{0}, evaluate(machine, node->kids[1], item).lanes[0]}, result;
    enum operation kind = node->operation == SUBTRACT ? ADD : node->operation;
    uint8_t *bytes = use(machine, locate(machine, node->kids[0], item), item,
                         node->flag ? (uint64_t)USE_ATOMIC << kind : USE_WRITE | USE_PARTLY);
    operands[0] = lane_load(scalar, bytes);
    lane_operate(node->operation, node->type, operands, &result); /* atomics may overflow */
    lane_store(scalar, bytes, result);
    return (struct value){{operands[0]}};
}

/* `call` is null for the kernel. */
static void enter(struct machine *machine, const struct node *call, unsigned item)
{
    const struct kernel *kernel = machine->kernel;
    const struct function *function = call ? call->function : &kernel->functions[0];
    unsigned argument = 0;
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        if (object->function != function)
            continue;
        const struct node *given = call && object->is_parameter ? call->kids[argument++] : NULL;
        if (given && object->is_pointer) {
            machine->items[item].pointers[function->index] = locate(machine, given, item);
        } else if (object->space == PRIVATE) {
            memory_declare(machine->memory, object, item);
            if (!object->is_parameter)
                continue;
            struct value value =
                given ? evaluate(machine, given, item) : (struct value){{object->argument}};
            struct node place = {.kind = PLACE, .type = object->type, .field = -1, .lane = -1};
            place.object = (struct object *)object;
            transfer(machine, &place, item, &value, USE_WRITE);
        }
    }
}

static void run_call(struct machine *machine, const struct node *call, struct team team)
{
    for (unsigned item = team.first; item < team.end; item++)
        if (!machine->items[item].has_left)
            enter(machine, call, item);
    if (run(machine, call->function->body, team).kind != RETURN)
        refuse(machine, "a helper does not return");
    for (unsigned item = team.first; item < team.end; item++)
        machine->items[item].has_returned = machine->items[item].has_left;
}

static struct value evaluate(struct machine *machine, const struct node *node, unsigned item)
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
    case ATOMIC: return apply_atomic(machine, node, item);
    case CALL:
        run_call(machine, node, (struct team){item, item + 1});
        return machine->items[item].result;
    default: return rearrange(machine, node, item);
    }
}

static unsigned first_present(const struct machine *machine, struct team team)
{
    while (team.first + 1 < team.end && machine->items[team.first].has_left)
        team.first++;
    return team.first;
}

static int64_t agreed(struct machine *machine, const struct node *node, struct team team)
{
    team.first = first_present(machine, team);
    int64_t first = integer(machine, node, team.first);
    for (unsigned item = team.first + 1; item < team.end; item++)
        if (!machine->items[item].has_left &&
            (machine->items[item].has_returned || integer(machine, node, item) != first))
            refuse(machine, "a barrier diverges");
    return first;
}

static void sum_sub_groups(struct machine *machine, const struct node *node, struct team team)
{
    unsigned size = machine->kernel->sub_group_size;
    uint32_t values[MAX_GROUP_ITEMS] = {0};
    for (unsigned item = team.first; item < team.end; item++)
        if (!machine->items[item].has_left)
            values[item] = (uint32_t)integer(machine, node->kids[0], item);
    for (unsigned item = team.first; item < team.end; item++) {
        unsigned first = item / size * size, end = node->flag ? item : first + size;
        uint32_t sum = 0;
        for (unsigned other = first; other < end && other < team.end; other++)
            sum += values[other];
        machine->items[item].result.lanes[0].bits = sum;
    }
}

static void run_assignment(struct machine *machine, const struct node *node, struct team team)
{
    const struct node *target = node->kids[0], *source = node->kids[1];
    if (source->kind == CALL)
        run_call(machine, source, team);
    else if (source->kind == SUM)
        sum_sub_groups(machine, source, team);
    for (unsigned item = team.first; item < team.end; item++) {
        if (machine->items[item].has_left)
            continue;
        if (target->type.scalar == OPAQUE) {
            uint8_t copy[MAX_ELEMENT_BYTES];
            size_t size = element_size(target->object);
            memcpy(copy, use(machine, locate(machine, source, item), item, USE_READ), size);
            memcpy(use(machine, locate(machine, target, item), item, USE_WRITE), copy, size);
            continue;
        }
        struct value value = source->kind == CALL || source->kind == SUM
                                 ? machine->items[item].result
                                 : evaluate(machine, source, item);
        transfer(machine, target, item, &value, USE_WRITE);
    }
}

static struct ending run_list(struct machine *machine, const struct node *list,
                              const struct node *start, struct team team)
{
    for (const struct node *node = start; node; node = node->next) {
        struct ending ending = run(machine, node, team);
        if (ending.kind == NOTHING)
            continue;
        for (node = list; node; node = node->next)
            if (ending.kind == GOTO && node->kind == LABEL && node->number == ending.label)
                break;
        if (!node)
            return ending;
    }
    return (struct ending){NOTHING, 0};
}

static struct ending run_loop(struct machine *machine, const struct node *node, struct team team)
{
    bool is_for = node->kind == FOR;
    if (is_for)
        run(machine, node->kids[0], team);
    for (bool tests = is_for; !tests || agreed(machine, node->kids[1], team); tests = true) {
        struct ending ending = run(machine, node->kids[3], team);
        if (ending.kind == BREAK)
            break;
        if (ending.kind == GOTO || ending.kind == RETURN)
            return ending;
        if (is_for)
            run(machine, node->kids[2], team);
    }
    return (struct ending){NOTHING, 0};
}

static struct ending run_switch(struct machine *machine, const struct node *node, struct team team)
{
    int64_t choice = agreed(machine, node->kids[0], team);
    const struct node *start = NULL;
    for (const struct node *label = node->list; label; label = label->next)
        if (label->kind == CASE && (label->flag ? !start : label->number == choice))
            start = label;
    struct ending ending = run_list(machine, node->list, start, team);
    return ending.kind == BREAK ? (struct ending){NOTHING, 0} : ending;
}

static struct ending run_in_turn(struct machine *machine, const struct node *node, struct team team)
{
    struct ending common = {RETURN, 0};
    for (unsigned item = team.first; item < team.end; item++) {
        if (machine->items[item].has_returned)
            continue;
        struct ending ending = run(machine, node, (struct team){item, item + 1});
        if (ending.kind == RETURN)
            continue;
        if (common.kind != RETURN && (common.kind != ending.kind || common.label != ending.label))
            refuse(machine, "a barrier diverges");
        common = ending;
    }
    return common;
}

static void run_barrier(struct machine *machine, struct team team)
{
    for (unsigned item = 0; item < machine->item_count; item++)
        if (!machine->items[item].has_left &&
            (item < team.first || item >= team.end || machine->items[item].has_returned))
            refuse(machine, "a barrier diverges");
    machine->memory->epoch++;
}

static struct ending run(struct machine *machine, const struct node *node, struct team team)
{
    if (++machine->statements_run > MAX_STATEMENTS)
        refuse(machine, "it runs for too long");
    machine->memory->reached[node - machine->kernel->nodes] = true;
    team.first = first_present(machine, team);
    if (team.end - team.first > 1 && !node->has_barrier)
        return run_in_turn(machine, node, team);
    if (machine->items[team.first].has_returned)
        refuse(machine, "a barrier diverges");
    if (node->has_barrier && (node->kind == RETURN || node->kind == EVALUATE))
        refuse(machine, "a barrier is inside an expression");

    switch (node->kind) {
    case BLOCK: return run_list(machine, node->list, node->list, team);
    case IF: return run(machine, node->kids[agreed(machine, node->kids[0], team) ? 1 : 2], team);
    case FOR:
    case DO: return run_loop(machine, node, team);
    case SWITCH: return run_switch(machine, node, team);
    case GOTO: return (struct ending){GOTO, node->number};
    case BREAK:
    case CONTINUE: return (struct ending){node->kind, 0};
    case RETURN:
        if (node->kids[0])
            machine->items[team.first].result = evaluate(machine, node->kids[0], team.first);
        machine->items[team.first].has_returned = true;
        machine->items[team.first].has_left = !node->kids[0];
        return (struct ending){RETURN, 0};
    case ASSIGN: run_assignment(machine, node, team); break;
    case EVALUATE: evaluate(machine, node->kids[0], team.first); break;
    case BARRIER: run_barrier(machine, team); break;
    default: break;
    }
    return (struct ending){NOTHING, 0};
}

static bool mark_barriers(struct node *node)
{
    bool found = node->kind == BARRIER || node->kind == SUM;
    if (node->kind == CALL)
        found |= mark_barriers(node->function->body);
    for (unsigned i = 0; i < MAX_KIDS; i++)
        found |= node->kids[i] && mark_barriers(node->kids[i]);
    for (struct node *member = node->list; member; member = member->next)
        found |= mark_barriers(member);
    return node->has_barrier = found;
}

/* Inlined beside setjmp, its variables draw a warning from GCC for AArch64. */
__attribute__((noinline)) static void run_group(struct machine *machine)
{
    const struct launch *launch = &machine->kernel->launch;
    uint64_t *size = machine->local_size;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t left = launch->global[axis] - machine->group_id[axis] * launch->local[axis];
        size[axis] = left < launch->local[axis] ? left : launch->local[axis];
    }
    machine->item_count = (unsigned)(size[0] * size[1] * size[2]);
    memory_start_group(machine->memory);
    for (unsigned i = 0; i < machine->item_count; i++) {
        machine->items[i] =
            (struct item){.local_id = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
        enter(machine, NULL, i);
    }
    struct team group = {0, machine->item_count};
    enum node_kind ending = run(machine, machine->kernel->functions[0].body, group).kind;
    if (ending != NOTHING && ending != RETURN)
        refuse(machine, "a jump has no target");
}

const char *interpret(struct kernel *kernel, struct memory *memory)
{
    static struct machine machine;
    machine.kernel = kernel;
    machine.memory = memory;
    machine.statements_run = 0;
    if (setjmp(machine.refusal))
        return machine.reason;

    mark_barriers(kernel->functions[0].body);
    const struct launch *launch = &kernel->launch;
    uint64_t *id = machine.group_id;
    for (id[2] = 0; id[2] * launch->local[2] < launch->global[2]; id[2]++)
        for (id[1] = 0; id[1] * launch->local[1] < launch->global[1]; id[1]++)
            for (id[0] = 0; id[0] * launch->local[0] < launch->global[0]; id[0]++)
                run_group(&machine);
    return NULL;
}
