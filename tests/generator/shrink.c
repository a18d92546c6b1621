#include "tests/generator/shrink.h"
#include "tests/generator/arithmetic.h"
#include "tests/generator/print.h"

struct shrinker {
    struct kernel *kernel;
    bool (*still_fails)(struct kernel *kernel, void *context);
    void *context;
    bool in_expressions; /* statements go first, since each takes so much with it */
    bool has_changed;
};

static bool accepts(struct shrinker *shrinker)
{
    bool accepted = shrinker->still_fails(shrinker->kernel, shrinker->context);
    shrinker->has_changed |= accepted;
    return accepted;
}

static bool try_as(struct shrinker *shrinker, struct node *node, struct node replacement)
{
    struct node before = *node;
    replacement.next = node->next;
    *node = replacement;
    if (accepts(shrinker))
        return true;
    *node = before;
    return false;
}

/* Tries each nearest descendant that could stand where `node` does. */
static bool try_descendants(struct shrinker *shrinker, struct node *node, const struct node *under)
{
    for (unsigned i = 0; i < MAX_KIDS; i++) {
        const struct node *kid = under->kids[i];
        if (!kid || kid->kind == NOTHING || is_statement(kid) != is_statement(node))
            continue;
        if (same_type(kid->type, node->type) ? try_as(shrinker, node, *kid)
                                             : try_descendants(shrinker, node, kid))
            return true;
    }
    for (const struct node *member = under->list; member; member = member->next)
        if (under->kind == SWITCH && member->kind != CASE && member->kind != NOTHING &&
            try_as(shrinker, node, *member))
            return true;
    return false;
}

static bool simplify(struct shrinker *shrinker, struct node *node)
{
    struct node plain = {.kind = NOTHING, .type = node->type};
    if (node->kind == NOTHING || (node->kind == LITERAL && node->value.bits != 1))
        return false;
    if (is_statement(node))
        return try_as(shrinker, node, plain) || try_descendants(shrinker, node, node);
    if (node->type.scalar == OPAQUE)
        return node->kind == SELECT && try_descendants(shrinker, node, node);
    plain.kind = LITERAL;
    for (int number = node->kind != LITERAL; number >= 0; number--) {
        plain.value = lane_from(node->type.scalar, number);
        if (try_as(shrinker, node, plain))
            return true;
    }
    return try_descendants(shrinker, node, node);
}

static void shrink_node(struct shrinker *shrinker, struct node *node);

/* From the end, so that uses go before what they use. */
static void shrink_list(struct shrinker *shrinker, struct node *list)
{
    if (!list)
        return;
    shrink_list(shrinker, list->next);
    shrink_node(shrinker, list);
}

static void shrink_node(struct shrinker *shrinker, struct node *node)
{
    while (is_statement(node) != shrinker->in_expressions && simplify(shrinker, node))
        continue;
    if (node->kind == CALL)
        shrink_node(shrinker, node->function->body);
    for (unsigned i = 0; i < MAX_KIDS; i++)
        if (node->kids[i])
            shrink_node(shrinker, node->kids[i]);
    shrink_list(shrinker, node->list);
}

static bool try_axis(struct shrinker *shrinker, unsigned axis, uint64_t global, uint64_t local,
                     uint64_t offset)
{
    struct launch *launch = &shrinker->kernel->launch, before = *launch;
    if (!global || !local || (global % local && !shrinker->kernel->is_opencl_2) ||
        global + local + offset >= before.global[axis] + before.local[axis] + before.offset[axis])
        return false;
    launch->global[axis] = global;
    launch->local[axis] = local;
    launch->offset[axis] = offset;
    if (accepts(shrinker))
        return true;
    *launch = before;
    return false;
}

static bool shrink_axis(struct shrinker *shrinker, unsigned axis)
{
    const struct launch *launch = &shrinker->kernel->launch;
    uint64_t global = launch->global[axis], local = launch->local[axis];
    uint64_t offset = launch->offset[axis], groups = global / local;
    return try_axis(shrinker, axis, global, local, 0) ||
           try_axis(shrinker, axis, groups / 2 * local, local, offset) ||
           try_axis(shrinker, axis, (global - 1) / local * local, local, offset) ||
           try_axis(shrinker, axis, groups * (local / 2), local / 2, offset) ||
           try_axis(shrinker, axis, groups * (local - 1), local - 1, offset);
}

static void shrink_guards(struct shrinker *shrinker)
{
    struct usage usage;
    find_usage(shrinker->kernel, &usage);
    for (unsigned i = 0; i < shrinker->kernel->object_count; i++) {
        struct object *object = &shrinker->kernel->objects[i];
        if (usage.objects[i] && is_buffer(object) && !object->guard_before) {
            object->guard_before = true; /* which needs no line to skip elements */
            object->guard_before = accepts(shrinker);
        }
    }
}

void shrink(struct kernel *kernel, bool (*still_fails)(struct kernel *kernel, void *context),
            void *context)
{
    struct shrinker shrinker = {kernel, still_fails, context, false, true};
    while (shrinker.has_changed) {
        shrinker.has_changed = shrinker.in_expressions = false;
        shrink_list(&shrinker, kernel->functions[0].body->list);
        shrinker.in_expressions = true;
        shrink_list(&shrinker, kernel->functions[0].body->list);
        for (unsigned axis = 3; axis-- > 0;)
            while (shrink_axis(&shrinker, axis))
                continue;
    }
    shrink_guards(&shrinker);
}
