/* Sends all edges to the entries of a cycle through one new header, which switches on the entry
 * that was meant. The cycles within are then those left without the header, as in Steensgaard,
 * "Sequentializing program dependence graphs for irreducible programs" (1993). No code is copied,
 * and the time is linear in the blocks at each depth of nesting.
 *
 * LLVM 22's fix-irreducible loses phis' values where one block branches to two entries. */
#include "compiler/lower/irreducible.h"

#include "compiler/ir/build.h"

struct node {
    LLVMBasicBlockRef block;
    const void *region; /* the list of nodes that it is being searched among */
    const void *cycle;
    unsigned order, lowest, next_successor; /* Tarjan's numbers; order 0 is unvisited */
};

struct graph {
    const struct weft_builder *b;
    struct weft_map nodes;   /* of the reachable blocks */
    struct weft_list cycles; /* lists of nodes, yet to be given one entry */
};

/* One phi of the header. Entries share them, or there would be as many as they all have. */
struct slot {
    LLVMValueRef phi, value;
    size_t taken_by; /* an entry, counting from 1 */
};

static struct node *add_node(struct graph *graph, LLVMBasicBlockRef block, const void *region)
{
    struct node *node = WEFT_NEW(struct node, 1);
    *node = (struct node){.block = block, .region = region};
    weft_map_put(&graph->nodes, block, node);
    return node;
}

static void close_component(struct graph *graph, struct weft_list *open, struct node *root)
{
    struct weft_list *cycle = WEFT_NEW(struct weft_list, 1);
    for (struct node *node = NULL; node != root;) {
        node = open->items[--open->count];
        node->region = NULL;
        node->cycle = cycle;
        weft_list_add(cycle, node);
    }
    if (cycle->count > 1)
        weft_list_add(&graph->cycles, cycle);
}

/* Tarjan's search for strongly connected components, with a stack of its own. */
static void search_from(struct graph *graph, struct node *start, unsigned *visited)
{
    struct weft_list path = {0}, open = {0};
    const void *region = start->region;
    weft_list_add(&path, start);
    while (path.count) {
        struct node *node = path.items[path.count - 1];
        if (!node->order) {
            node->order = node->lowest = ++*visited;
            weft_list_add(&open, node);
        }
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        if (node->next_successor == LLVMGetNumSuccessors(branch)) {
            path.count--;
            if (node->lowest == node->order)
                close_component(graph, &open, node);
            continue;
        }
        struct node *next =
            weft_map_get(&graph->nodes, LLVMGetSuccessor(branch, node->next_successor));
        if (next && next->region == region && !next->order) {
            weft_list_add(&path, next); /* and this edge is looked at again afterwards */
            continue;
        }
        if (next && next->region == region && next->lowest < node->lowest)
            node->lowest = next->lowest;
        node->next_successor++;
    }
}

static void find_cycles(struct graph *graph, const struct weft_list *region)
{
    unsigned visited = 0;
    for (size_t i = 0; i < region->count; i++) {
        struct node *node = region->items[i];
        *node = (struct node){.block = node->block, .region = region};
    }
    for (size_t i = 0; i < region->count; i++)
        if (!((struct node *)region->items[i])->order)
            search_from(graph, region->items[i], &visited);
}

static bool is_entry(const struct graph *graph, const struct node *node)
{
    WEFT_EACH_USE (use, LLVMBasicBlockAsValue(node->block)) {
        const struct node *from =
            weft_map_get(&graph->nodes, LLVMGetInstructionParent(LLVMGetUser(use)));
        if (from && from->cycle != node->cycle)
            return true;
    }
    return false;
}

static struct slot *take_slot(const struct weft_builder *b, struct weft_list *slots,
                              LLVMTypeRef type, size_t entry)
{
    struct slot *slot = NULL;
    for (size_t i = 0; !slot && i < slots->count; i++) {
        slot = slots->items[i];
        if (slot->taken_by == entry || LLVMTypeOf(slot->phi) != type)
            slot = NULL;
    }
    if (!slot) {
        weft_list_add(slots, slot = WEFT_NEW(struct slot, 1));
        slot->phi = LLVMBuildPhi(b->ir, type, "");
    }
    slot->taken_by = entry;
    return slot;
}

struct merger {
    LLVMBasicBlockRef header;
    LLVMValueRef selector;
    struct weft_list slots;
    struct weft_map slot_of; /* by an entry's phi */
};

/* Each branch gets a block of its own on the way, so that the header's phis can tell them apart. */
static void reroute(struct graph *graph, struct merger *m, LLVMValueRef branch,
                    LLVMBasicBlockRef entry, size_t index)
{
    const struct weft_builder *b = graph->b;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef edge = LLVMInsertBasicBlockInContext(b->context, m->header, "");
    weft_build_in(b, edge);
    LLVMBuildBr(b->ir, m->header);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == entry)
            LLVMSetSuccessor(branch, i, edge);
    LLVMAddIncoming(m->selector, (LLVMValueRef[]){weft_integer(b->i32, (int64_t)index)}, &edge, 1);
    WEFT_EACH_PHI (phi, entry)
        ((struct slot *)weft_map_get(&m->slot_of, phi))->value = weft_phi_value_from(phi, from);
    for (size_t i = 0; i < m->slots.count; i++) {
        struct slot *slot = m->slots.items[i];
        LLVMValueRef value = slot->value ? slot->value : LLVMGetPoison(LLVMTypeOf(slot->phi));
        LLVMAddIncoming(slot->phi, &value, &edge, 1);
        slot->value = NULL;
    }
}

/* Whatever dominated one entry dominated all, so only the entries' phis have to move. */
static void merge_entries(struct graph *graph, const struct weft_list *entries)
{
    const struct weft_builder *b = graph->b;
    struct merger m = {.header = LLVMInsertBasicBlockInContext(b->context, entries->items[0], "")};
    weft_build_in(b, m.header);
    m.selector = LLVMBuildPhi(b->ir, b->i32, "");
    for (size_t i = 0; i < entries->count; i++)
        WEFT_EACH_PHI (phi, entries->items[i])
            weft_map_put(&m.slot_of, phi, take_slot(b, &m.slots, LLVMTypeOf(phi), i + 1));
    for (size_t i = 0; i < entries->count; i++) {
        struct weft_list branches = weft_users(LLVMBasicBlockAsValue(entries->items[i]));
        for (size_t k = 0; k < branches.count; k++)
            reroute(graph, &m, branches.items[k], entries->items[i], i);
    }
    weft_build_in(b, m.header);
    LLVMValueRef dispatch = LLVMBuildSwitch(b->ir, m.selector, entries->items[0], entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        if (i)
            LLVMAddCase(dispatch, weft_integer(b->i32, (int64_t)i), entries->items[i]);
        for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(entries->items[i]));)
            weft_replace(phi, ((struct slot *)weft_map_get(&m.slot_of, phi))->phi);
    }
}

/* No edge from within the cycle leads to an entry any more, or none but a back edge, so the inner
 * cycles are those of the other blocks. */
static void give_one_entry(struct graph *graph, const struct weft_list *cycle)
{
    struct weft_list entries = {0}, *rest = WEFT_NEW(struct weft_list, 1);
    for (size_t i = cycle->count; i-- > 0;) {
        struct node *node = cycle->items[i];
        if (is_entry(graph, node))
            weft_list_add(&entries, node->block);
        else
            weft_list_add(rest, node);
    }
    if (entries.count > 1)
        merge_entries(graph, &entries);
    find_cycles(graph, rest);
}

void weft_make_reducible(LLVMValueRef function)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    struct graph graph = {.b = &b};
    struct weft_list reachable = {0};
    weft_list_add(&reachable, add_node(&graph, LLVMGetEntryBasicBlock(function), NULL));
    for (size_t i = 0; i < reachable.count; i++) {
        LLVMValueRef branch =
            LLVMGetBasicBlockTerminator(((struct node *)reachable.items[i])->block);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(branch); k++)
            if (!weft_map_get(&graph.nodes, LLVMGetSuccessor(branch, k)))
                weft_list_add(&reachable, add_node(&graph, LLVMGetSuccessor(branch, k), NULL));
    }
    find_cycles(&graph, &reachable);
    while (graph.cycles.count)
        give_one_entry(&graph, graph.cycles.items[--graph.cycles.count]);
    weft_builder_close(&b);
}

void weft_make_all_reducible(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            weft_make_reducible(function);
}
