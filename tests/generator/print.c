#include "tests/generator/print.h"
#include "tests/generator/arithmetic.h"
#include "tests/generator/memory.h"
#include "tests/generator/protocols.h"

#include <inttypes.h>

struct printer {
    FILE *out;
    const struct kernel *kernel;
    const struct usage *usage;
    int depth;
};

/* clang-format off */
static const char *const scalar_names[] = {
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double",
};
static const char *const operation_names[] = {
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=",
    "-", "~", "!", "min", "max", "rotate", "mul_hi", "popcount", "fabs", "floor", "sqrt", "fma",
    "clamp", "add_sat", "sub_sat", "rhadd",
};
static const char *const atomic_names[] = {
    [ADD] = "add", [SUBTRACT] = "sub", [BIT_AND] = "and", [BIT_OR] = "or", [BIT_XOR] = "xor",
    [MIN] = "min", [MAX] = "max", [EXCHANGE] = "xchg",
};
static const char *const query_names[] = {
    "global_id", "local_id", "group_id", "global_size", "local_size", "num_groups", "global_offset",
    "sub_group_local_id", "sub_group_id", "sub_group_size",
};
static const char *const collective_names[] = {
    "reduce_", "scan_inclusive_", "scan_exclusive_", "shuffle", "shuffle_xor", "broadcast",
    "broadcast_first", "ballot", "any", "all",
};
static const char *const space_names[] = {"private ", "local ", "global ", "constant "};
/* clang-format on */

static void print_expression(struct printer *printer, const struct node *node, bool bare);
static void print_statement(struct printer *printer, const struct node *node);

static void print_type(struct printer *printer, struct type type)
{
    fputs(scalar_names[type.scalar], printer->out);
    if (type.lanes > 1)
        fprintf(printer->out, "%u", type.lanes);
}

static void print_cast(struct printer *printer, struct type type)
{
    fputc('(', printer->out);
    print_type(printer, type);
    fputc(')', printer->out);
}

/* Copies `form`, but puts a kid for each digit: bracketed if need be, or bare after '@'. */
static void print_form(struct printer *printer, const struct node *node, const char *form)
{
    for (; *form; form++) {
        bool bare = *form == '@';
        form += bare;
        if (*form >= '0' && *form < '0' + MAX_KIDS)
            print_expression(printer, node->kids[*form - '0'], bare);
        else
            fputc(*form, printer->out);
    }
}

static void print_arguments(struct printer *printer, const struct node *node)
{
    fputc('(', printer->out);
    for (unsigned i = 0; i < MAX_KIDS && node->kids[i]; i++) {
        fputs(i ? ", " : "", printer->out);
        print_expression(printer, node->kids[i], true);
    }
    fputc(')', printer->out);
}

static void print_literal(struct printer *printer, const struct node *node)
{
    static const char *const suffixes[] = {"", "", "", "", "", "u", "L", "UL", "f", ""};
    enum scalar scalar = node->type.scalar;
    const char *suffix = suffixes[scalar];
    if (node->type.lanes > 1)
        print_cast(printer, node->type);
    if (scalar < INT)
        print_cast(printer, type_of(scalar, 1));
    if (is_real(scalar))
        fprintf(printer->out, "(%a%s)", node->value.real, suffix);
    else if (is_signed(scalar) && node->value.integer < -INT32_MAX) /* the lowest has no literal */
        fprintf(printer->out, "(%" PRId64 "%s - 1)", node->value.integer + 1, suffix);
    else if (is_signed(scalar) && node->value.integer < 0)
        fprintf(printer->out, "(%" PRId64 "%s)", node->value.integer, suffix);
    else
        fprintf(printer->out, "%" PRIu64 "%s", node->value.bits, suffix);
}

static void print_lanes(struct printer *printer, const struct node *node)
{
    fputs(".s", printer->out);
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        fprintf(printer->out, "%x", picked_lane(node, lane));
}

static void print_place(struct printer *printer, const struct node *node)
{
    bool follows_pointer = node->object->is_pointer && !node->kids[0];
    fprintf(printer->out, follows_pointer ? "(*%s)" : "%s", node->object->name);
    if (node->kids[0])
        print_form(printer, node, node->object->columns ? "[@0][@1]" : "[@0]");
    if (node->field >= 0)
        fprintf(printer->out, ".f%d", node->field);
    if (node->picks_lanes)
        print_lanes(printer, node);
    if (node->kids[2])
        print_form(printer, node, "[@2]");
}

static void print_operation(struct printer *printer, const struct node *node, bool bare)
{
    const char *name = operation_names[node->operation];
    if (node->operation >= MIN) {
        fputs(name, printer->out);
        print_arguments(printer, node);
        return;
    }
    /* C would widen it to int. */
    if (node->type.lanes == 1 && node->type.scalar < INT) {
        print_cast(printer, node->type);
        bare = false;
    }
    char form[16];
    snprintf(form, sizeof form, "%s%s%s%s%s", bare ? "" : "(", node->kids[1] ? "0 " : "", name,
             node->kids[1] ? " 1" : "0", bare ? "" : ")");
    print_form(printer, node, form);
}

static void print_conversion(struct printer *printer, const struct node *node)
{
    if (node->type.lanes == 1 && !node->flag) {
        print_cast(printer, node->type);
        print_form(printer, node, "0");
        return;
    }
    fputs("convert_", printer->out);
    print_type(printer, node->type);
    print_form(printer, node, node->flag ? "_sat(@0)" : "(@0)");
}

static void print_collective(struct printer *printer, const struct node *node)
{
    enum collective what = node->number;
    bool is_vote = what >= VOTE_ANY, is_arithmetic = what <= EXCLUSIVE_SCAN;
    fprintf(printer->out, "%s%s_group_%s%s%s", is_vote ? "!!" : "",
            node->party == WORK_GROUP ? "work" : "sub",
            node->party == ACTIVE_LANES && (is_vote || is_arithmetic) ? "non_uniform_" : "",
            collective_names[what], is_arithmetic ? atomic_names[node->operation] : "");
    print_arguments(printer, node);
    fputs(what == BALLOT ? ".x" : "", printer->out);
}

static void print_atomic(struct printer *printer, const struct node *node)
{
    const struct node *operand = node->kids[1];
    bool counts = node->operation == ADD && operand->kind == LITERAL && operand->value.bits == 1;
    fprintf(printer->out, "%s_%s", node->type.scalar >= LONG ? "atom" : "atomic",
            counts ? "inc" : atomic_names[node->operation]);
    print_form(printer, node, counts ? "(&@0)" : "(&@0, @1)");
}

static void print_select(struct printer *printer, const struct node *node, bool bare)
{
    bool is_widened = node->type.lanes == 1 && node->type.scalar < INT;
    if (is_widened)
        print_cast(printer, node->type);
    print_form(printer, node, bare && !is_widened ? "0 ? 1 : 2" : "(0 ? 1 : 2)");
}

static void print_expression(struct printer *printer, const struct node *node, bool bare)
{
    FILE *out = printer->out;
    switch (node->kind) {
    case LITERAL: print_literal(printer, node); break;
    case QUERY:
        fprintf(out, node->query < SUB_GROUP_LANE ? "get_%s(%u)" : "(ulong)get_%s()",
                query_names[node->query], node->number);
        break;
    case PLACE:
        if (node->flag)
            fprintf(out, "vload%u(0, &", node->type.lanes);
        print_place(printer, node);
        fputs(node->flag ? ")" : "", out);
        break;
    case ADDRESS: print_form(printer, node, "&0"); break;
    case OPERATION: print_operation(printer, node, bare); break;
    case CAST: print_conversion(printer, node); break;
    case SELECT: print_select(printer, node, bare); break;
    case BOTH: print_form(printer, node, bare ? "0 && 1" : "(0 && 1)"); break;
    case EITHER: print_form(printer, node, bare ? "0 || 1" : "(0 || 1)"); break;
    case ANY: print_form(printer, node, "any(@0)"); break;
    case VECTOR:
        print_cast(printer, node->type);
        print_arguments(printer, node);
        break;
    case SWIZZLE:
        print_form(printer, node, "(@0)");
        print_lanes(printer, node);
        break;
    case CALL:
        fprintf(out, "helper%u", node->function->index);
        print_arguments(printer, node);
        break;
    case ATOMIC: print_atomic(printer, node); break;
    case UPDATE:
        print_form(printer, node, node->operation == ADD ? "(0 += @1)" : "(0 ^= @1)");
        break;
    case COLLECTIVE: print_collective(printer, node); break;
    case ASSIGN:
        if (node->kids[0]->flag) {
            fprintf(out, "vstore%u(", node->kids[0]->type.lanes);
            print_form(printer, node, "@1");
            fputs(", 0, &", out);
            print_place(printer, node->kids[0]);
            fputc(')', out);
        } else {
            print_form(printer, node, "0 = @1");
        }
        break;
    default: break;
    }
}

static void indent(struct printer *printer)
{
    fprintf(printer->out, "%*s", 4 * printer->depth, "");
}

static void print_list(struct printer *printer, const struct node *list)
{
    for (; list; list = list->next)
        print_statement(printer, list);
}

static void print_braced(struct printer *printer, const struct node *node)
{
    fputs(" {\n", printer->out);
    printer->depth++;
    print_statement(printer, node);
    printer->depth--;
    indent(printer);
    fputc('}', printer->out);
}

static void print_wait(struct printer *printer, const struct node *node)
{
    FILE *out = printer->out;
    const struct protocol *protocol =
        &(node->kind == CRITICAL ? lock_protocols : flag_protocols)[node->number];
    const char *space = space_names[node->object->space];
    fprintf(out, "{ %suint *word = &", space);
    print_place(printer, node);
    fprintf(out, "; volatile %suint *flag = word; %s", space,
            node->kind == SEND ? "" : protocol->wait);
    if (node->kind == CRITICAL) {
        print_braced(printer, node->kids[1]);
    } else {
        fputs(node->kind == SEND ? "word[1] = " : "", out);
        print_form(printer, node, "@1");
        fputs(node->kind == SEND ? ";" : " = word[1];", out);
    }
    fprintf(out, "%s }", node->kind == RECEIVE ? "" : protocol->signal);
}

static void print_compound(struct printer *printer, const struct node *node)
{
    if (node->kind == IF) {
        print_form(printer, node,
                   !node->flag    ? "if (@0)"
                   : node->number ? "if (__builtin_expect(!!0, true))"
                                  : "if (__builtin_expect(!!0, false))");
        print_braced(printer, node->kids[1]);
        if (node->kids[2]->kind != NOTHING) {
            fputs(" else", printer->out);
            print_braced(printer, node->kids[2]);
        }
    } else if (node->kind == IN_STEP) {
        print_form(printer, node, node->kids[0] ? "if (@0)" : "");
        print_braced(printer, node->kids[1]);
    } else if (node->object) {
        print_wait(printer, node);
    } else if (node->kind == FOR) {
        print_form(printer, node, "for (@0; @1; @2)");
        print_braced(printer, node->kids[3]);
    } else if (node->kind == DO) {
        fputs("do", printer->out);
        print_braced(printer, node->kids[3]);
        print_form(printer, node, " while (@1);");
    } else {
        print_form(printer, node, "switch (@0)");
        print_braced(printer, &(struct node){.kind = BLOCK, .list = node->list});
    }
}

static void print_statement(struct printer *printer, const struct node *node)
{
    FILE *out = printer->out;
    if (node->kind == NOTHING || node->kind == BLOCK) {
        print_list(printer, node->list);
        return;
    }
    indent(printer);
    switch (node->kind) {
    case ASSIGN: print_expression(printer, node, true); break;
    case EVALUATE: print_form(printer, node, "@0"); break;
    case ASSUME:
        /* With a constant condition Clang would leave no branch that could go another way. */
        print_form(printer, node,
                   node->flag ? "if (get_work_dim() && (@0)) __builtin_unreachable()"
                              : "__builtin_assume(@0)");
        break;
    case CASE: fprintf(out, node->flag ? "default:" : "case %u:", node->number); break;
    case LABEL: fprintf(out, "label%u:", node->number); break;
    case GOTO: fprintf(out, "goto label%u", node->number); break;
    case BREAK: fputs("break", out); break;
    case CONTINUE: fputs("continue", out); break;
    case RETURN: print_form(printer, node, node->kids[0] ? "return @0" : "return"); break;
    case BARRIER:
        fprintf(out, "barrier(CLK_LOCAL_MEM_FENCE%s)",
                printer->kernel->shares_global_memory ? " | CLK_GLOBAL_MEM_FENCE" : "");
        break;
    default:
        print_compound(printer, node);
        fputc('\n', out);
        return;
    }
    fputs(";\n", out);
}

static void print_declarator(struct printer *printer, const struct object *object)
{
    FILE *out = printer->out;
    bool is_pointer = object->is_pointer || (object->is_parameter && object->space != PRIVATE);
    if (object->is_volatile)
        fputs("volatile ", out);
    if (object->is_in_function)
        fputs("const ", out);
    else if (!object->is_generic && (is_pointer || object->space != PRIVATE))
        fputs(space_names[object->space], out);
    if (object->is_constant && object->space == GLOBAL)
        fputs("const ", out);
    if (object->record)
        fprintf(out, "struct record%u", object->record->index);
    else
        print_type(printer, object->type);
    fprintf(out, " %s%s%s", is_pointer ? "*" : "", object->is_restrict ? "restrict " : "",
            object->name);
    if (object->columns)
        fprintf(out, "[%u][%u]", object->length / object->columns, object->columns);
    else if (object->is_array && !is_pointer)
        fprintf(out, "[%u]", object->length);
}

static void print_table(struct printer *printer, const struct object *table)
{
    print_declarator(printer, table);
    for (unsigned i = 0; i < table->length; i++) {
        uint8_t bytes[sizeof(union lane)];
        initial_element(printer->kernel, table, i, bytes);
        fputs(i ? ", " : " = {", printer->out);
        print_literal(printer, &(struct node){.type = table->type,
                                              .value = lane_load(table->type.scalar, bytes)});
    }
    fputs("};\n", printer->out);
}

static void print_declaration(struct printer *printer, const struct object *object)
{
    unsigned skipped = printer->usage->skipped_elements[object->index];
    if (skipped)
        fprintf(printer->out, "    %s += %u;\n", object->name, skipped);
    if (object->is_parameter || (object->is_table && !object->is_in_function))
        return;
    indent(printer);
    if (object->is_table) {
        print_table(printer, object);
        return;
    }
    print_declarator(printer, object);
    if (object->space == PRIVATE && !object->starts_undefined)
        fputs(object->is_array || object->record ? " = {}" : " = 0", printer->out);
    fputs(";\n", printer->out);
}

static void print_function(struct printer *printer, const struct function *function)
{
    FILE *out = printer->out;
    const struct kernel *kernel = printer->kernel;
    if (function->index) {
        fprintf(out, "\n%s", function->attribute);
        print_type(printer, function->result);
        fprintf(out, " helper%u(", function->index);
    } else {
        if (kernel->sub_group_size)
            fprintf(out, "\n__attribute__((intel_reqd_sub_group_size(%u)))",
                    kernel->sub_group_size);
        fputs("\nkernel void generated(", out);
    }
    const char *separator = "";
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        if (object->function == function && object->is_parameter &&
            (function->index || printer->usage->objects[i])) {
            fputs(separator, out);
            print_declarator(printer, object);
            separator = ", ";
        }
    }
    fputs(")\n{\n", out);
    printer->depth = 1;
    for (unsigned i = 0; i < kernel->object_count; i++)
        if (kernel->objects[i].function == function && printer->usage->objects[i])
            print_declaration(printer, &kernel->objects[i]);
    print_statement(printer, function->body);
    fputs("}\n", out);
}

static void print_record(struct printer *printer, const struct record *record)
{
    fprintf(printer->out, "struct record%u {", record->index);
    for (unsigned i = 0; i < record->field_count; i++) {
        fputc(' ', printer->out);
        print_type(printer, record->fields[i]);
        fprintf(printer->out, " f%u;", i);
    }
    fputs(" };\n", printer->out);
}

static void note_usage(const struct node *node, struct usage *usage)
{
    if (node->object)
        usage->objects[node->object->index] = true;
    if (node->kind == CALL) {
        usage->functions[node->function->index] = true;
        note_usage(node->function->body, usage);
    }
    for (unsigned i = 0; i < MAX_KIDS; i++)
        if (node->kids[i])
            note_usage(node->kids[i], usage);
    for (const struct node *member = node->list; member; member = member->next)
        note_usage(member, usage);
}

void find_usage(const struct kernel *kernel, struct usage *usage)
{
    *usage = (struct usage){.functions = {true}};
    note_usage(kernel->functions[0].body, usage);
}

void print_kernel(FILE *out, const struct kernel *kernel, const struct usage *usage)
{
    struct printer printer = {out, kernel, usage, 0};
    fputs("#pragma OPENCL FP_CONTRACT OFF\n", out);
    for (unsigned i = 0; i < kernel->record_count; i++)
        print_record(&printer, &kernel->records[i]);
    for (unsigned i = 0; i < kernel->object_count; i++)
        if (usage->objects[i] && kernel->objects[i].is_table && !kernel->objects[i].is_in_function)
            print_table(&printer, &kernel->objects[i]);
    /* A helper calls only those made after it. */
    for (unsigned i = kernel->function_count; i-- > 0;)
        if (usage->functions[i])
            print_function(&printer, &kernel->functions[i]);
}
