/* A statement that holds a barrier or a collective runs for a whole group in step. Any other runs
 * for one work-item after another. As in Weft, barriers do not wait for those that have left the
 * kernel. */
#include "tests/generator/machine.h"

#include <string.h>

enum { MAX_STATEMENTS = 200000, MAX_ELEMENT_BYTES = MAX_FIELDS * MAX_LANES * 8 };

void refuse(struct machine *machine, const char *reason)
{
    machine->reason = reason;
    longjmp(machine->refusal, 1);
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
            struct node place = {.kind = PLACE, .type = object->type, .field = -1};
            place.object = (struct object *)object;
            transfer(machine, &place, item, &value, USE_WRITE);
        }
    }
}

void run_call(struct machine *machine, const struct node *call, struct team team)
{
    for (unsigned item = team.first; item < team.end; item++)
        if (!machine->items[item].has_left)
            enter(machine, call, item);
    bool returns = run(machine, call->function->body, team).kind == RETURN;
    if (!returns && !machine->kernel->is_undefined)
        refuse(machine, "a helper does not return");
    for (unsigned item = team.first; item < team.end; item++) {
        if (!machine->items[item].has_returned)
            machine->items[item].result = (struct value){0};
        machine->items[item].has_returned = machine->items[item].has_left;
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

static void copy_record(struct machine *machine, const struct node *node, unsigned item)
{
    uint8_t copy[MAX_ELEMENT_BYTES];
    size_t size = element_size(node->kids[0]->object);
    memcpy(copy, use(machine, locate(machine, node->kids[1], item), 0, item, USE_READ), size);
    memcpy(use(machine, locate(machine, node->kids[0], item), 0, item, USE_WRITE), copy, size);
}

/* All of the team reads before any of it writes. */
static void run_assignment(struct machine *machine, const struct node *node, struct team team)
{
    const struct node *target = node->kids[0], *source = node->kids[1];
    if (target->type.scalar == OPAQUE) {
        copy_record(machine, node, team.first);
        return;
    }
    if (source->kind == CALL) {
        run_call(machine, source, team);
    } else if (source->kind == COLLECTIVE) {
        run_collective(machine, source, team);
    } else {
        machine->result_is_unspecified = target->object && target->object->is_unspecified;
        for (unsigned item = team.first; item < team.end; item++)
            if (is_active(machine, item))
                machine->items[item].result = evaluate(machine, source, item);
        machine->result_is_unspecified = false;
    }
    machine->memory->step += team.end - team.first > 1;
    for (unsigned item = team.first; item < team.end; item++)
        if (is_active(machine, item))
            transfer(machine, target, item, &machine->items[item].result, USE_WRITE);
}

static void run_masked(struct machine *machine, const struct node *node, struct team team)
{
    machine->memory->reached[node - machine->kernel->nodes] = true;
    if (node->kind == ASSIGN) {
        machine->memory->step++;
        run_assignment(machine, node, team);
        machine->memory->step++;
    }
    for (const struct node *member = node->list; member; member = member->next)
        run_masked(machine, member, team);
}

static void run_in_step(struct machine *machine, const struct node *node, struct team team)
{
    for (unsigned item = team.first; node->kids[0] && item < team.end; item++)
        if (!machine->items[item].has_left)
            machine->items[item].is_masked = !integer(machine, node->kids[0], item);
    run_masked(machine, node->kids[1], team);
    for (unsigned item = team.first; item < team.end; item++)
        machine->items[item].is_masked = false;
}

/* The label or case of a number within a statement; with `flag`, the default. */
static const struct node *find(const struct node *node, enum node_kind kind, int64_t number,
                               bool flag)
{
    if (node->kind == kind)
        return node->flag == flag && (flag || node->number == number) ? node : NULL;
    if (!is_statement(node) || (node->kind == SWITCH && kind == CASE))
        return NULL;
    const struct node *found = NULL;
    for (unsigned i = 0; !found && i < MAX_KIDS; i++)
        found = node->kids[i] ? find(node->kids[i], kind, number, flag) : NULL;
    for (const struct node *member = node->list; !found && member; member = member->next)
        found = find(member, kind, number, flag);
    return found;
}

static bool holds(const struct node *node, const struct node *entry)
{
    return find(node, entry->kind, entry->number, entry->flag) == entry;
}

static const struct node *find_in_list(const struct node *list, enum node_kind kind, int64_t number,
                                       bool flag)
{
    return find(&(struct node){.kind = BLOCK, .list = (struct node *)list}, kind, number, flag);
}

static struct ending run_list(struct machine *machine, const struct node *list, struct team team)
{
    for (const struct node *node = list; node;) {
        if (team.entry && !holds(node, team.entry)) {
            node = node->next;
            continue;
        }
        struct ending ending = run(machine, node, team);
        team.entry = ending.kind == GOTO ? find_in_list(list, LABEL, ending.label, false) : NULL;
        if (ending.kind != NOTHING && !team.entry)
            return ending;
        node = team.entry ? list : node->next;
    }
    return (struct ending){NOTHING, 0};
}

static struct ending run_branch(struct machine *machine, const struct node *node, struct team team)
{
    bool is_taken =
        team.entry ? holds(node->kids[1], team.entry) : agreed(machine, node->kids[0], team);
    return run(machine, node->kids[is_taken ? 1 : 2], team);
}

static struct ending run_loop(struct machine *machine, const struct node *node, struct team team)
{
    bool is_for = node->kind == FOR;
    bool tests = is_for && !team.entry;
    if (tests)
        run(machine, node->kids[0], team);
    for (; !tests || agreed(machine, node->kids[1], team); tests = true) {
        struct ending ending = run(machine, node->kids[3], team);
        team.entry = NULL;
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
    if (!team.entry)
        team.entry = find_in_list(node->list, CASE, agreed(machine, node->kids[0], team), false);
    if (!team.entry)
        team.entry = find_in_list(node->list, CASE, 0, true);
    struct ending ending = run_list(machine, team.entry ? node->list : NULL, team);
    return ending.kind == BREAK ? (struct ending){NOTHING, 0} : ending;
}

void take_turn(struct machine *machine, unsigned item)
{
    struct turns *turns = &machine->turns;
    if (!turns->node || item < turns->team.first || item >= turns->team.end ||
        turns->has_started[item] || machine->items[item].has_returned)
        return;
    turns->has_started[item] = true;
    struct ending ending =
        run(machine, turns->node, (struct team){item, item + 1, turns->team.entry});
    if (ending.kind == RETURN)
        return;
    if (turns->ending.kind != RETURN &&
        (turns->ending.kind != ending.kind || turns->ending.label != ending.label))
        refuse(machine, "a barrier diverges");
    turns->ending = ending;
}

static struct ending run_in_turn(struct machine *machine, const struct node *node, struct team team)
{
    machine->turns = (struct turns){.node = node, .team = team, .ending = {RETURN, 0}};
    for (unsigned item = team.first; item < team.end; item++)
        take_turn(machine, item);
    machine->turns.node = NULL;
    return machine->turns.ending;
}

static void need_whole_group(struct machine *machine, struct team team)
{
    for (unsigned item = 0; item < machine->item_count; item++)
        if (!machine->items[item].has_left &&
            (item < team.first || item >= team.end || machine->items[item].has_returned))
            refuse(machine, "a barrier diverges");
}

struct ending run(struct machine *machine, const struct node *node, struct team team)
{
    if (++machine->statements_run > MAX_STATEMENTS)
        refuse(machine, "it runs for too long");
    machine->memory->reached[node - machine->kernel->nodes] = true;
    team.first = first_present(machine, team);
    if (team.end - team.first > 1 && !node->has_barrier)
        return run_in_turn(machine, node, team);
    if (machine->items[team.first].has_returned)
        refuse(machine, "a barrier diverges");
    if (node->has_barrier &&
        (node->kind == RETURN || node->kind == EVALUATE || node->kind == CRITICAL))
        refuse(machine, "a barrier is inside an expression or a lock");
    if (node->has_barrier &&
        (node->kind == ASSIGN || node->kind == BARRIER || node->kind == IN_STEP))
        need_whole_group(machine, team);

    switch (node->kind) {
    case BLOCK: return run_list(machine, node->list, team);
    case IF: return run_branch(machine, node, team);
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
    case ASSUME:
    case EVALUATE: evaluate(machine, node->kids[0], team.first); break;
    case BARRIER: machine->memory->epoch++; break;
    case IN_STEP: run_in_step(machine, node, team); break;
    case CRITICAL: run_critical(machine, node, team.first); break;
    case SEND: run_send(machine, node, team.first); break;
    case RECEIVE: run_receive(machine, node, team.first); break;
    default: break;
    }
    return (struct ending){NOTHING, 0};
}

static bool mark_barriers(struct node *node)
{
    bool found = node->kind == BARRIER || node->kind == COLLECTIVE || node->kind == IN_STEP;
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
    struct team group = {0, machine->item_count, NULL};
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
    machine.turns.node = NULL;
    machine.result_is_unspecified = false;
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
