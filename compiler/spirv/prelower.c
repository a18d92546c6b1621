/* Rewrites a SPIR-V module so that the translator can read it, and puts in specialisation
 * constants. An instruction that the translator lacks becomes others, or a call for operations.c.
 */
#include "abi/spirv.h"
#include "compiler/spirv/spirv.h"

#include <stdio.h>
#include <string.h>

/* From the SPIR-V specification. */
enum {
    NEWEST_VERSION = 0x10400,
    MAX_BOUND = 0x3fffff,
    ADDRESSING_PHYSICAL_64 = 2,
    CAPABILITY_LINKAGE = 5,
    CAPABILITY_SHADER_CLOCK = 5055,
    CAPABILITY_EXPECT_ASSUME = 5629,
    CAPABILITY_HALF_ATOMIC_ADD = 6095,
    DECORATION_LINKAGE = 41,
    LINKAGE_IMPORT = 1,
    MODE_LOCAL_SIZE = 17,
    MODE_LOCAL_SIZE_ID = 38,
    MEMORY_VOLATILE = 1,
    MEMORY_ALIGNED = 2,
};

enum { MAX_OPERANDS = 4, MAX_VECTOR_LENGTH = 16 };

typedef struct weft_spirv_instruction instruction;

static const struct outlined {
    uint32_t opcode;
    uint32_t operand_count; /* literals may follow */
    bool needs_pointee;     /* of the first operand: an undefined value of it is passed last */
} outlined[] = {
    {WEFT_OP_I_ADD_CARRY, 2, false},
    {WEFT_OP_I_SUB_BORROW, 2, false},
    {WEFT_OP_U_MUL_EXTENDED, 2, false},
    {WEFT_OP_S_MUL_EXTENDED, 2, false},
    {WEFT_OP_BIT_FIELD_INSERT, 4, false},
    {WEFT_OP_BIT_FIELD_S_EXTRACT, 3, false},
    {WEFT_OP_BIT_FIELD_U_EXTRACT, 3, false},
    {WEFT_OP_BIT_COUNT, 1, false},
    {WEFT_OP_SIZE_OF, 1, true},
    {WEFT_OP_COPY_LOGICAL, 1, false},
    {WEFT_OP_PTR_EQUAL, 2, false},
    {WEFT_OP_PTR_NOT_EQUAL, 2, false},
    {WEFT_OP_PTR_DIFF, 2, true},
    {WEFT_OP_S_DOT, 2, false},
    {WEFT_OP_U_DOT, 2, false},
    {WEFT_OP_SU_DOT, 2, false},
    {WEFT_OP_S_DOT_ACC_SAT, 3, false},
    {WEFT_OP_U_DOT_ACC_SAT, 3, false},
    {WEFT_OP_SU_DOT_ACC_SAT, 3, false},
    {WEFT_OP_READ_CLOCK, 1, false},
    {WEFT_OP_EXPECT, 1, false},
};

/* Nothing of these is left for the translator, which refuses extensions that it does not know. */
static const char *const removed_extensions[] = {
    "SPV_KHR_expect_assume",      "SPV_KHR_shader_clock",
    "SPV_KHR_non_semantic_info",  "SPV_EXT_shader_atomic_float16_add",
    "SPV_GOOGLE_decorate_string",
};

struct id {
    uint32_t type;    /* of a value */
    uint32_t literal; /* a constant's low word */
    instruction type_declaration;
    const struct weft_specialisation *specialisation;
    bool is_ignored_set; /* of extended instructions */
};

/* In the order of a module. New decorations, types and declarations go at the ends of parts. */
enum part { PREAMBLE, GLOBALS, NEW_DECLARATIONS, FUNCTIONS, PART_COUNT };

struct lowering {
    const struct weft_request *request;
    struct id *ids; /* 0 stands for every ID that is out of bounds */
    uint32_t old_bound, bound;
    struct weft_text parts[PART_COUNT];
    struct weft_text new_decorations;
    enum part part;
};

static uint32_t word(instruction at, size_t index)
{
    return weft_spirv_word(at, index);
}

static struct id *id_at(const struct lowering *lowering, instruction at, size_t index)
{
    return &lowering->ids[word(at, index) < lowering->old_bound ? word(at, index) : 0];
}

/* The declaration of the type of the value that a word names. */
static instruction type_at(const struct lowering *lowering, instruction at, size_t index)
{
    uint32_t type = id_at(lowering, at, index)->type;
    return lowering->ids[type < lowering->old_bound ? type : 0].type_declaration;
}

static bool has_prefix(instruction at, size_t index, const char *prefix, size_t length)
{
    return index * 4 + length <= at.word_count * 4 && !memcmp(at.start + index * 4, prefix, length);
}

static void emit(struct weft_text *out, uint32_t opcode, const uint32_t *operands, size_t count)
{
    uint32_t first = (uint32_t)(count + 1) << 16 | opcode;
    weft_text_append(out, &first, sizeof first);
    weft_text_append(out, operands, count * sizeof *operands);
}

#define EMIT(out, opcode, ...) \
    emit(out, opcode, (uint32_t[]){__VA_ARGS__}, WEFT_COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static const struct weft_specialisation *find_specialisation(const struct weft_request *request,
                                                             uint32_t id)
{
    for (size_t i = request->specialisation_count; i--;)
        if (request->specialisations[i].id == id)
            return &request->specialisations[i];
    return NULL;
}

static void note_ids(struct lowering *lowering, instruction at)
{
    struct id *first = id_at(lowering, at, 1);
    if (at.opcode >= WEFT_OP_TYPE_VOID && at.opcode <= WEFT_OP_TYPE_PIPE) {
        first->type_declaration = at;
    } else if (at.opcode == WEFT_OP_EXT_INST_IMPORT) {
        first->is_ignored_set = has_prefix(at, 2, "NonSemantic.", strlen("NonSemantic."));
    } else if (at.opcode == WEFT_OP_DECORATE && word(at, 2) == WEFT_SPIRV_SPEC_ID) {
        first->specialisation = find_specialisation(lowering->request, word(at, 3));
    } else if (first->type_declaration.start) {
        /* Once types are declared, an instruction that starts with one defines a value of it. */
        struct id *result = id_at(lowering, at, 2);
        result->type = word(at, 1);
        result->literal =
            result->specialisation ? (uint32_t)result->specialisation->value : word(at, 3);
    }
}

static bool is_dropped(const struct lowering *lowering, instruction at)
{
    switch (at.opcode) {
    case WEFT_OP_ASSUME_TRUE:
    case WEFT_OP_DECORATE_STRING:
    case WEFT_OP_MEMBER_DECORATE_STRING: return true;
    case WEFT_OP_CAPABILITY:
        return word(at, 1) == CAPABILITY_SHADER_CLOCK || word(at, 1) == CAPABILITY_EXPECT_ASSUME ||
               word(at, 1) == CAPABILITY_HALF_ATOMIC_ADD;
    case WEFT_OP_EXTENSION:
        for (size_t i = 0; i < WEFT_COUNT_OF(removed_extensions); i++)
            if (has_prefix(at, 1, removed_extensions[i], strlen(removed_extensions[i]) + 1))
                return true;
        return false;
    case WEFT_OP_EXT_INST_IMPORT: return id_at(lowering, at, 1)->is_ignored_set;
    case WEFT_OP_EXT_INST: return id_at(lowering, at, 3)->is_ignored_set;
    /* The translator would report these names, and a typedef would hide an image or sampler. */
    case WEFT_OP_STRING: return has_prefix(at, 2, "kernel_arg_type.", strlen("kernel_arg_type."));
    default: return false;
    }
}

static uint32_t declare_operation(struct lowering *lowering, instruction at, const uint32_t *types,
                                  size_t count)
{
    uint32_t function = lowering->bound++;
    uint32_t signature[2 + MAX_OPERANDS] = {lowering->bound++, word(at, 1)};
    memcpy(signature + 2, types, count * sizeof *types);
    emit(&lowering->parts[GLOBALS], WEFT_OP_TYPE_FUNCTION, signature, 2 + count);

    uint32_t linkage[12] = {function, DECORATION_LINKAGE};
    int length = snprintf((char *)&linkage[2], sizeof linkage - 3 * sizeof linkage[0],
                          WEFT_SPIRV_OPERATION_PREFIX "%u.%u", at.opcode, function);
    size_t end = 2 + (size_t)length / 4 + 1;
    linkage[end] = LINKAGE_IMPORT;
    emit(&lowering->new_decorations, WEFT_OP_DECORATE, linkage, end + 1);

    struct weft_text *declarations = &lowering->parts[NEW_DECLARATIONS];
    EMIT(declarations, WEFT_OP_FUNCTION, word(at, 1), function, 0, signature[0]);
    for (size_t i = 0; i < count; i++) {
        uint32_t parameter = lowering->bound++;
        EMIT(declarations, WEFT_OP_FUNCTION_PARAMETER, types[i], parameter);
    }
    emit(declarations, WEFT_OP_FUNCTION_END, NULL, 0);
    return function;
}

static void outline(struct lowering *lowering, instruction at, const struct outlined *form)
{
    uint32_t call[3 + MAX_OPERANDS] = {word(at, 1), word(at, 2)};
    uint32_t types[MAX_OPERANDS] = {0};
    size_t count = form->operand_count;
    for (size_t i = 0; i < count; i++) {
        call[3 + i] = word(at, 3 + i);
        types[i] = id_at(lowering, at, 3 + i)->type;
    }
    if (form->needs_pointee) {
        types[count] = word(type_at(lowering, at, 3), 3);
        call[3 + count] = lowering->bound++;
        EMIT(&lowering->parts[GLOBALS], WEFT_OP_UNDEF, types[count], call[3 + count]);
        count++;
    }
    call[2] = declare_operation(lowering, at, types, count);
    emit(&lowering->parts[lowering->part], WEFT_OP_FUNCTION_CALL, call, 3 + count);
}

/* The translator knows one set of memory operands, and only the sized form. */
static void lower_copy(struct lowering *lowering, struct weft_text *out, instruction at)
{
    size_t first = at.opcode == WEFT_OP_COPY_MEMORY ? 3 : 4;
    bool first_is_aligned = word(at, first) & MEMORY_ALIGNED;
    size_t second = first + 1 + first_is_aligned;
    if (second >= at.word_count)
        second = first;
    uint32_t mask = (word(at, first) | word(at, second)) & MEMORY_VOLATILE;
    uint32_t alignment = 0;
    if (first_is_aligned && word(at, second) & MEMORY_ALIGNED) {
        uint32_t both = word(at, first + 1) | word(at, second + 1);
        alignment = both & -both;
        mask |= MEMORY_ALIGNED;
    }
    size_t absent = !(mask & MEMORY_ALIGNED);
    if (at.opcode == WEFT_OP_COPY_MEMORY_SIZED) {
        emit(out, at.opcode, (uint32_t[]){word(at, 1), word(at, 2), word(at, 3), mask, alignment},
             5 - absent);
        return;
    }
    uint32_t value = lowering->bound++;
    uint32_t type = word(type_at(lowering, at, 2), 3);
    emit(out, WEFT_OP_LOAD, (uint32_t[]){type, value, word(at, 2), mask, alignment}, 5 - absent);
    emit(out, WEFT_OP_STORE, (uint32_t[]){word(at, 1), value, mask, alignment}, 4 - absent);
}

/* The translator shuffles only vectors of one length. */
static bool lower_shuffle(struct lowering *lowering, struct weft_text *out, instruction at)
{
    instruction first = type_at(lowering, at, 3), second = type_at(lowering, at, 4);
    if (first.opcode != WEFT_OP_TYPE_VECTOR || word(first, 3) == word(second, 3))
        return false;
    uint32_t so_far = lowering->bound++;
    EMIT(&lowering->parts[GLOBALS], WEFT_OP_UNDEF, word(at, 1), so_far);
    for (uint32_t i = 5; i < at.word_count; i++) {
        uint32_t pick = word(at, i) == UINT32_MAX ? 0 : word(at, i);
        bool in_second = pick >= word(first, 3);
        uint32_t element = lowering->bound++;
        uint32_t next = i + 1 == at.word_count ? word(at, 2) : lowering->bound++;
        EMIT(out, WEFT_OP_COMPOSITE_EXTRACT, word(first, 2), element, word(at, 3 + in_second),
             in_second ? pick - word(first, 3) : pick);
        EMIT(out, WEFT_OP_COMPOSITE_INSERT, word(at, 1), next, element, so_far, i - 5);
        so_far = next;
    }
    return true;
}

/* The translator constructs composites only of constants. */
static void lower_construct(struct lowering *lowering, struct weft_text *out, instruction at)
{
    bool is_vector = id_at(lowering, at, 1)->type_declaration.opcode == WEFT_OP_TYPE_VECTOR;
    uint32_t so_far = lowering->bound++, filled = 0;
    EMIT(&lowering->parts[GLOBALS], WEFT_OP_UNDEF, word(at, 1), so_far);
    for (uint32_t i = 3; i < at.word_count; i++) {
        instruction type = type_at(lowering, at, i);
        bool is_spliced = is_vector && type.opcode == WEFT_OP_TYPE_VECTOR;
        uint32_t count = is_spliced ? word(type, 3) : 1;
        for (uint32_t j = 0; j < count && j < MAX_VECTOR_LENGTH; j++) {
            uint32_t element = is_spliced ? lowering->bound++ : word(at, i);
            if (is_spliced)
                EMIT(out, WEFT_OP_COMPOSITE_EXTRACT, word(type, 2), element, word(at, i), j);
            uint32_t next = lowering->bound++;
            EMIT(out, WEFT_OP_COMPOSITE_INSERT, word(at, 1), next, element, so_far, filled);
            so_far = next;
            filled++;
        }
    }
    EMIT(out, WEFT_OP_COPY_OBJECT, word(at, 1), word(at, 2), so_far);
}

/* The translator would make one variable that all work-items share. */
static bool lower_initialiser(const struct lowering *lowering, struct weft_text *out,
                              instruction at)
{
    if (lowering->part != FUNCTIONS || at.word_count < 5)
        return false;
    EMIT(out, WEFT_OP_VARIABLE, word(at, 1), word(at, 2), word(at, 3));
    EMIT(out, WEFT_OP_STORE, word(at, 2), word(at, 4));
    return true;
}

/* The translator has no null scalars. */
static bool lower_null(const struct lowering *lowering, struct weft_text *out, instruction at)
{
    instruction type = id_at(lowering, at, 1)->type_declaration;
    uint32_t operands[] = {word(at, 1), word(at, 2), 0, 0};
    if (type.opcode == WEFT_OP_TYPE_BOOL)
        emit(out, WEFT_OP_CONSTANT_FALSE, operands, 2);
    else if (type.opcode == WEFT_OP_TYPE_INT || type.opcode == WEFT_OP_TYPE_FLOAT)
        emit(out, WEFT_OP_CONSTANT, operands, word(type, 2) > 32 ? 4 : 3);
    else
        return false;
    return true;
}

static bool specialise(const struct lowering *lowering, struct weft_text *out, instruction at)
{
    const struct weft_specialisation *given = id_at(lowering, at, 2)->specialisation;
    if (!given)
        return false;
    uint32_t operands[] = {word(at, 1), word(at, 2), (uint32_t)given->value,
                           (uint32_t)(given->value >> 32)};
    if (at.opcode == WEFT_OP_SPEC_CONSTANT)
        emit(out, at.opcode, operands, at.word_count > 4 ? 4 : 3);
    else
        emit(out, given->value ? WEFT_OP_SPEC_CONSTANT_TRUE : WEFT_OP_SPEC_CONSTANT_FALSE, operands,
             2);
    return true;
}

/* Returns false to keep the instruction as it is. */
static bool rewrite(struct lowering *lowering, instruction at)
{
    struct weft_text *out = &lowering->parts[lowering->part];
    switch (at.opcode) {
    case WEFT_OP_SPEC_CONSTANT:
    case WEFT_OP_SPEC_CONSTANT_TRUE:
    case WEFT_OP_SPEC_CONSTANT_FALSE: return specialise(lowering, out, at);
    case WEFT_OP_COPY_MEMORY:
    case WEFT_OP_COPY_MEMORY_SIZED: lower_copy(lowering, out, at); return true;
    case WEFT_OP_VECTOR_SHUFFLE: return lower_shuffle(lowering, out, at);
    case WEFT_OP_COMPOSITE_CONSTRUCT: lower_construct(lowering, out, at); return true;
    case WEFT_OP_VARIABLE: return lower_initialiser(lowering, out, at);
    case WEFT_OP_CONSTANT_NULL: return lower_null(lowering, out, at);
    case WEFT_OP_ATOMIC_F_ADD: /* the translator lacks it only for halves */
        if (word(id_at(lowering, at, 1)->type_declaration, 2) != 16)
            return false;
        outline(lowering, at, &(struct outlined){at.opcode, 4, false});
        return true;
    case WEFT_OP_EXECUTION_MODE_ID: /* the other modes of this form are hints */
        if (word(at, 2) == MODE_LOCAL_SIZE_ID)
            EMIT(out, WEFT_OP_EXECUTION_MODE, word(at, 1), MODE_LOCAL_SIZE,
                 id_at(lowering, at, 3)->literal, id_at(lowering, at, 4)->literal,
                 id_at(lowering, at, 5)->literal);
        return true;
    default: break;
    }
    for (size_t i = 0; i < WEFT_COUNT_OF(outlined); i++) {
        if (at.opcode == outlined[i].opcode) {
            outline(lowering, at, &outlined[i]);
            return true;
        }
    }
    return is_dropped(lowering, at);
}

static void lower_instructions(struct lowering *lowering)
{
    struct weft_bytes il = lowering->request->il;
    for (instruction at = {0}; weft_spirv_next(il, &at);)
        note_ids(lowering, at);
    EMIT(&lowering->parts[PREAMBLE], WEFT_OP_CAPABILITY, CAPABILITY_LINKAGE);
    for (instruction at = {0}; weft_spirv_next(il, &at);) {
        bool is_type = at.opcode >= WEFT_OP_TYPE_VOID && at.opcode <= WEFT_OP_TYPE_FORWARD_POINTER;
        if (is_type && lowering->part == PREAMBLE)
            lowering->part = GLOBALS;
        if (at.opcode == WEFT_OP_FUNCTION)
            lowering->part = FUNCTIONS;
        if (!rewrite(lowering, at))
            weft_text_append(&lowering->parts[lowering->part], at.start, at.word_count * 4);
    }
    weft_text_append(&lowering->parts[PREAMBLE], lowering->new_decorations.bytes,
                     lowering->new_decorations.length);
    weft_text_free(&lowering->new_decorations);
}

static const char *unsupported(struct weft_bytes il)
{
    if (weft_spirv_header_word(il, WEFT_SPIRV_VERSION_WORD) > NEWEST_VERSION)
        return "it is newer than SPIR-V 1.4";
    if (weft_spirv_header_word(il, WEFT_SPIRV_BOUND_WORD) > MAX_BOUND)
        return "it has more than 4,194,303 IDs";
    for (instruction at = {0}; weft_spirv_next(il, &at);)
        if (at.opcode == WEFT_OP_MEMORY_MODEL)
            return word(at, 1) == ADDRESSING_PHYSICAL_64 ? NULL
                                                         : "its addressing model is not Physical64";
    return "it has no memory model";
}

bool weft_prelower_spirv(const struct weft_request *request, struct weft_text *lowered,
                         struct weft_text *log)
{
    const char *fault = weft_spirv_fault(request->il);
    if (fault || (fault = unsupported(request->il))) {
        weft_text_print(log, "error: cannot use the SPIR-V module: %s\n", fault);
        return false;
    }
    uint32_t header[WEFT_SPIRV_HEADER_WORDS];
    memcpy(header, request->il.data, sizeof header);
    struct weft_pool pool = {0};
    struct lowering lowering = {.request = request};
    lowering.bound = lowering.old_bound = header[WEFT_SPIRV_BOUND_WORD];
    lowering.ids = weft_pool_allocate(&pool, (lowering.bound + 1) * sizeof lowering.ids[0]);
    lower_instructions(&lowering);
    header[WEFT_SPIRV_BOUND_WORD] = lowering.bound;
    weft_text_append(lowered, header, sizeof header);
    for (size_t i = 0; i < PART_COUNT; i++) {
        weft_text_append(lowered, lowering.parts[i].bytes, lowering.parts[i].length);
        weft_text_free(&lowering.parts[i]);
    }
    weft_pool_free(&pool);
    return true;
}
