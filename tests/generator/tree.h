/* A generated kernel as a tree, which is printed as OpenCL C and interpreted on the host. */
#ifndef WEFT_TESTS_GENERATOR_TREE_H
#define WEFT_TESTS_GENERATOR_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 8, MAX_FIELDS = 4, MAX_KIDS = 4, MAX_NAME = 16 };
enum { MAX_NODES = 1 << 15, MAX_OBJECTS = 512, MAX_FUNCTIONS = 6, MAX_RECORDS = 3 };

/* Each signed type comes just before its unsigned one. */
enum scalar { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, OPAQUE };

/* Statements, pointers and whole structs are OPAQUE. */
struct type {
    enum scalar scalar;
    unsigned lanes;
};

struct record {
    unsigned index, field_count, size;
    struct type fields[MAX_FIELDS];
    unsigned offsets[MAX_FIELDS];
};

/* Integers are kept extended to 64 bits, and floats widened to double. */
union lane {
    uint64_t bits;
    int64_t integer;
    double real;
};

enum space { PRIVATE, LOCAL, GLOBAL, CONSTANT };

/* Anything with a name that holds data. */
struct object {
    char name[MAX_NAME];
    unsigned index;
    struct function *function;
    enum space space;
    struct type type;            /* of an element */
    const struct record *record; /* of an element, if that is a struct */
    bool is_array;
    unsigned length;   /* of a private or local array; a buffer is as long as its use requires */
    unsigned columns;  /* if not 0, those elements are declared as rows of this many */
    bool is_parameter; /* passed in, not declared */
    bool is_pointer;   /* a helper's name for its caller's object */
    bool is_generic;   /* a pointer declared with no address space */
    bool is_constant, is_restrict, is_volatile, starts_undefined;
    bool is_table;        /* a constant array with an initialiser */
    bool is_in_function;  /* a table that is declared there, as private */
    bool is_unspecified;  /* an output that may hold anything, if all variants agree */
    bool guard_before;    /* a buffer starts at a guard page, where most end at one */
    unsigned random_bits; /* how wide the integers are that a buffer starts with */
    union lane argument;  /* the value of a scalar argument of the kernel */
};

/* clang-format off */
enum operation {
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, BIT_AND, BIT_OR, BIT_XOR, SHIFT_LEFT, SHIFT_RIGHT,
    LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, EQUAL, NOT_EQUAL,
    NEGATE, COMPLEMENT, NOT,
    MIN, MAX, ROTATE, MUL_HI, POPCOUNT, FABS, FLOOR, SQRT, FMA,
    CLAMP, ADD_SAT, SUB_SAT, RHADD,
    EXCHANGE, /* as an atomic only */
};

enum query {
    GLOBAL_ID, LOCAL_ID, GROUP_ID, GLOBAL_SIZE, LOCAL_SIZE, GROUP_COUNT, GLOBAL_OFFSET,
    SUB_GROUP_LANE, SUB_GROUP_ID, SUB_GROUP_SIZE,
};

enum collective {
    REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN, /* with an operation */
    SHUFFLE, SHUFFLE_XOR, BROADCAST,        /* with an index */
    BROADCAST_FIRST, BALLOT, VOTE_ANY, VOTE_ALL,
};

/* Who takes part in a collective. */
enum party { WORK_GROUP, SUB_GROUP, ACTIVE_LANES };
/* clang-format on */

/* A lock is two words, followed by the two that it guards. A mailbox is a flag and a value. */
enum { LOCK_WORDS = 4, FIRST_GUARDED_WORD = 2, MAILBOX_WORDS = 2 };

enum node_kind {
    LITERAL,    /* value, in every lane */
    QUERY,      /* query, of dimension `number` */
    PLACE,      /* object[0][1], then field, then lanes or [2]; with `flag`, a vload or vstore */
    ADDRESS,    /* &0 */
    OPERATION,  /* operation(0, 1, 2) */
    CAST,       /* (type)0; with `flag`, saturating */
    SELECT,     /* 0 ? 1 : 2 */
    BOTH,       /* 0 && 1 */
    EITHER,     /* 0 || 1 */
    ANY,        /* any(0) */
    VECTOR,     /* (type)(0, 1, 2, 3) */
    SWIZZLE,    /* 0.sN, with a hexadecimal digit of `number` for each lane */
    CALL,       /* function(0, 1, 2, 3) */
    ATOMIC,     /* operation on place 0 with 1; with `flag`, the order of callers is no matter */
    UPDATE,     /* 0 operation= 1, on a word that the lock in hand guards */
    COLLECTIVE, /* `number` of 0, with index 1, among `party`. Only as a whole source */
    NOTHING,    /* the first statement */
    BLOCK,      /* { list } */
    ASSIGN,     /* 0 = 1 */
    EVALUATE,   /* 0; */
    IF,         /* if (0) 1 else 2; with `flag`, 0 is expected to be `number` */
    FOR,        /* for (0; 1; 2) 3 */
    DO,         /* do 3 while (1) */
    SWITCH,     /* switch (0) { list } */
    CASE,       /* case number:, or with `flag`, default: */
    LABEL,      /* number */
    GOTO,       /* number */
    BREAK,
    CONTINUE,
    RETURN, /* 0, if there is one */
    BARRIER,
    IN_STEP,  /* if (0) 1, whose assignments the group runs together, an access at a time */
    CRITICAL, /* 1, with the lock at object[0] held by protocol `number` */
    SEND,     /* 1 to the mailbox at object[0], by protocol `number` */
    RECEIVE,  /* from there into place 1, once it has been sent */
    ASSUME,   /* __builtin_assume(0), or with `flag`, if (0) __builtin_unreachable() */
};

/* The digits above stand for kids. Expressions without side effects may be shared. */
struct node {
    enum node_kind kind;
    struct type type;
    struct node *kids[MAX_KIDS];
    struct node *list, *next;
    struct object *object;
    struct function *function;
    enum operation operation;
    enum query query;
    union lane value;
    unsigned number;
    enum party party;
    int field;        /* -1 for the whole */
    bool picks_lanes; /* a place has a swizzle, with `number` as for SWIZZLE */
    bool flag;
    bool has_barrier; /* worked out by the interpreter */
};

struct function {
    unsigned index; /* 0 is the kernel */
    struct type result;
    const char *attribute;
    struct node *body;
};

struct launch {
    unsigned dimensions;
    bool driver_picks_groups; /* then `local` is all 1 */
    uint64_t global[3], local[3], offset[3];
};

struct kernel {
    uint64_t data_seed;
    struct launch launch;
    bool is_opencl_2; /* so groups may be non-uniform, and pointers generic */
    bool shares_global_memory;
    bool is_undefined;       /* it may do what only docs/undefined.md gives a meaning */
    unsigned sub_group_size; /* 0 if it does not matter */
    unsigned node_count, object_count, function_count, record_count;
    struct function functions[MAX_FUNCTIONS];
    struct record records[MAX_RECORDS];
    struct object objects[MAX_OBJECTS];
    struct node nodes[MAX_NODES];
};

static inline struct type type_of(enum scalar scalar, unsigned lanes)
{
    return (struct type){scalar, lanes};
}

static inline bool same_type(struct type a, struct type b)
{
    return a.scalar == b.scalar && a.lanes == b.lanes;
}

static inline bool is_real(enum scalar scalar)
{
    return scalar == FLOAT || scalar == DOUBLE;
}

static inline bool is_signed(enum scalar scalar)
{
    return scalar < FLOAT && scalar % 2 == 0;
}

static inline unsigned scalar_size(enum scalar scalar)
{
    return scalar < FLOAT ? 1U << scalar / 2 : scalar == FLOAT ? 4 : 8;
}

static inline unsigned type_size(struct type type)
{
    return scalar_size(type.scalar) * (type.lanes == 3 ? 4 : type.lanes);
}

static inline unsigned element_size(const struct object *object)
{
    return object->record ? object->record->size : type_size(object->type);
}

static inline bool is_statement(const struct node *node)
{
    return node->kind >= NOTHING;
}

static inline unsigned picked_lane(const struct node *node, unsigned index)
{
    return node->number >> 4 * index & 15;
}

static inline bool is_comparison(enum operation operation)
{
    return operation >= LESS && operation <= NOT_EQUAL;
}

static inline bool is_buffer(const struct object *object)
{
    return object->space >= GLOBAL && !object->is_pointer && !object->is_table;
}

#endif
