/* What the parts of the interpreter share. */
#ifndef WEFT_TESTS_GENERATOR_MACHINE_H
#define WEFT_TESTS_GENERATOR_MACHINE_H

#include "tests/generator/arithmetic.h"
#include "tests/generator/interpret.h"

#include <setjmp.h>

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
    bool is_masked;              /* by the condition of an IN_STEP */
    struct value result;
    struct location pointers[MAX_FUNCTIONS]; /* each helper takes at most one */
    struct location lock;                    /* that it holds, if that has an object */
};

/* One work-item, or all of the group. */
struct team {
    unsigned first, end;
    const struct node *entry; /* the label or case that it is jumping to, if any */
};

/* How a statement ended: NOTHING, or the jump that left it. */
struct ending {
    enum node_kind kind;
    unsigned label;
};

/* A statement that the group is running one work-item after another. */
struct turns {
    const struct node *node; /* null if there is none */
    struct team team;
    bool has_started[MAX_GROUP_ITEMS];
    struct ending ending;
};

struct machine {
    const struct kernel *kernel;
    struct memory *memory;
    uint64_t group_id[3], local_size[3];
    unsigned item_count, statements_run;
    struct item items[MAX_GROUP_ITEMS];
    struct turns turns;
    bool result_is_unspecified; /* so it may come from past an array */
    const char *reason;
    jmp_buf refusal;
};

static inline bool is_active(const struct machine *machine, unsigned item)
{
    return !machine->items[item].has_left && !machine->items[item].is_masked;
}

/* interpret.c */
__attribute__((noreturn)) void refuse(struct machine *machine, const char *reason);
struct ending run(struct machine *machine, const struct node *node, struct team team);
void run_call(struct machine *machine, const struct node *call, struct team team);
/* Lets a work-item run the statement in `turns` now, unless it has started it. */
void take_turn(struct machine *machine, unsigned item);

/* evaluate.c */
struct value evaluate(struct machine *machine, const struct node *node, unsigned item);
int64_t integer(struct machine *machine, const struct node *node, unsigned item);
struct location locate(struct machine *machine, const struct node *node, unsigned item);
uint8_t *use(struct machine *machine, struct location at, unsigned lane, unsigned item,
             uint64_t how);
/* Moves a value to or from a place. */
void transfer(struct machine *machine, const struct node *place, unsigned item, struct value *value,
              uint64_t how);

/* synchronise.c */
/* Leaves each work-item's value in its `result`. */
void run_collective(struct machine *machine, const struct node *node, struct team team);
void run_critical(struct machine *machine, const struct node *node, unsigned item);
void run_send(struct machine *machine, const struct node *node, unsigned item);
void run_receive(struct machine *machine, const struct node *node, unsigned item);

#endif
