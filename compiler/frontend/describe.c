#include "compiler/frontend/describe.h"

#include "abi/limits.h"
#include "compiler/program/values.h"
#include "compiler/variables/variables.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#define MAX_ARGUMENT_BYTES (UINT64_C(1) << 20)

static const struct {
    const char *type_name;
    enum weft_argument_kind kind;
    uint32_t image_type;
} handle_types[] = {
    {"image1d_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", WEFT_ARGUMENT_IMAGE, CL_MEM_OBJECT_IMAGE3D},
    {"sampler_t", WEFT_ARGUMENT_SAMPLER, 0},
    {"queue_t", WEFT_ARGUMENT_QUEUE, 0},
    {"opencl.queue_t", WEFT_ARGUMENT_QUEUE, 0}, /* in objects that release 1.0.0 made of SPIR-V */
};

/* A built-in with this in its name gives a kernel that calls it this flag. */
static const struct {
    const char *part;
    uint32_t flag;
} telling_names[] = {
    {"printf", WEFT_KERNEL_USES_PRINTF},         {"_Z7barrier", WEFT_KERNEL_USES_BARRIER},
    {"work_group_", WEFT_KERNEL_USES_BARRIER},   {"wait_group_events", WEFT_KERNEL_USES_BARRIER},
    {"sub_group", WEFT_KERNEL_USES_SUB_GROUPS},  {"__enqueue_kernel", WEFT_KERNEL_ENQUEUES},
    {"__get_kernel_", WEFT_KERNEL_ENQUEUES},     {"get_default_queue", WEFT_KERNEL_ENQUEUES},
    {"create_user_event", WEFT_KERNEL_ENQUEUES}, {"ocl_clkevent", WEFT_KERNEL_ENQUEUES},
};

struct operands {
    LLVMValueRef *items;
    size_t count;
};

struct describer {
    struct weft_build *build;
    struct weft_pool *pool;
    LLVMTargetDataRef layout;
    LLVMValueRef kernel;
    struct weft_kernel_description *description;
};

/* Empty if the kernel has no such metadata. */
static struct operands metadata(const struct describer *describer, const char *kind)
{
    LLVMValueRef node = weft_global_metadata(describer->kernel, kind);
    struct operands operands = {.count = node ? LLVMGetMDNodeNumOperands(node) : 0};
    operands.items = weft_pool_allocate(describer->pool, operands.count * sizeof(LLVMValueRef));
    if (node)
        LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

static const char *string_at(struct weft_pool *pool, struct operands operands, size_t index)
{
    unsigned length = 0;
    const char *text = index < operands.count && operands.items[index]
                           ? LLVMGetMDString(operands.items[index], &length)
                           : NULL;
    return weft_pool_copy(pool, text, length);
}

static uint32_t number_at(struct operands operands, size_t index, uint32_t otherwise)
{
    if (index >= operands.count || !LLVMIsAConstantInt(operands.items[index]))
        return otherwise;
    uint64_t number = LLVMConstIntGetZExtValue(operands.items[index]);
    return number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
}

static uint64_t align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static uint32_t access_qualifier(const char *name)
{
    return !strcmp(name, "read_only")    ? CL_KERNEL_ARG_ACCESS_READ_ONLY
           : !strcmp(name, "write_only") ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
           : !strcmp(name, "read_write") ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                         : CL_KERNEL_ARG_ACCESS_NONE;
}

static uint32_t type_qualifier(const char *names)
{
    return (strstr(names, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (strstr(names, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (strstr(names, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
           (strstr(names, "pipe") ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

/* For all that is not passed by value. */
static void classify_handle(struct weft_argument_description *argument, LLVMTypeRef type,
                            const char *base_type)
{
    argument->kind = WEFT_ARGUMENT_BUFFER;
    argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE) {
        argument->kind = WEFT_ARGUMENT_PIPE;
        return;
    }
    for (size_t i = 0; i < WEFT_COUNT(handle_types); i++) {
        if (strcmp(base_type, handle_types[i].type_name) == 0) {
            argument->kind = handle_types[i].kind;
            argument->image_type = handle_types[i].image_type;
            if (!argument->image_type)
                argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_PRIVATE;
            return;
        }
    }
    bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    if (is_pointer && LLVMGetPointerAddressSpace(type) == WEFT_LOCAL) {
        argument->kind = WEFT_ARGUMENT_LOCAL;
        argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_LOCAL;
    } else if (is_pointer && LLVMGetPointerAddressSpace(type) == WEFT_CONSTANT) {
        argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_CONSTANT;
    }
}

/* The type that a parameter passes by value, or null. */
static LLVMTypeRef value_type(LLVMValueRef kernel, unsigned index)
{
    LLVMTypeRef copied = weft_by_value_type(kernel, index);
    if (copied)
        return copied;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMPointerTypeKind || kind == LLVMTargetExtTypeKind ? NULL : type;
}

/* The largest that a type of this size could ask for, whatever attributes it had. */
static uint64_t natural_alignment(uint64_t size)
{
    uint64_t bits = size | WEFT_ALIGNMENT;
    return bits & -bits;
}

/* Longer arrays, and those of small integers, hold data or padding rather than sizes. */
static void find_fields(const struct describer *describer, LLVMTypeRef type, uint64_t offset,
                        struct weft_argument_description *argument)
{
    enum { MOST_FIELDS = 24, LONGEST_ARRAY = 4 };
    uint64_t size = LLVMABISizeOfType(describer->layout, type);
    if (!size || offset > UINT16_MAX || argument->field_count == MOST_FIELDS)
        return;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            find_fields(describer, LLVMStructGetTypeAtIndex(type, i),
                        offset + LLVMOffsetOfElement(describer->layout, type, i), argument);
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        uint64_t length = LLVMGetArrayLength2(type);
        for (uint64_t i = 0; i < length && length <= LONGEST_ARRAY && size / length >= 4; i++)
            find_fields(describer, LLVMGetElementType(type), offset + i * (size / length),
                        argument);
    } else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && size <= 8) {
        struct weft_field_description *fields = (struct weft_field_description *)argument->fields;
        WEFT_PUSH(describer->pool, fields, argument->field_count,
                  (struct weft_field_description){(uint16_t)offset, (uint16_t)size});
        argument->fields = fields;
    }
}

static bool describe_arguments(const struct describer *describer)
{
    struct weft_pool *pool = describer->pool;
    struct operands names = metadata(describer, "kernel_arg_name");
    struct operands types = metadata(describer, "kernel_arg_type");
    struct operands base_types = metadata(describer, "kernel_arg_base_type");
    struct operands accesses = metadata(describer, "kernel_arg_access_qual");
    struct operands qualifiers = metadata(describer, "kernel_arg_type_qual");
    unsigned count = LLVMCountParams(describer->kernel);
    struct weft_argument_description *arguments =
        weft_pool_allocate(pool, count * sizeof *arguments);
    uint64_t end = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef by_value = value_type(describer->kernel, i);
        uint64_t size = by_value ? LLVMABISizeOfType(describer->layout, by_value) : 8;
        uint64_t offset = align_up(end, natural_alignment(size));
        end = offset + size;
        if (end > MAX_ARGUMENT_BYTES) {
            weft_text_print(&describer->build->log,
                            "error: the arguments of kernel '%s' are past the limit of 1 MiB\n",
                            describer->description->name);
            return false;
        }
        arguments[i] = (struct weft_argument_description){
            .kind = WEFT_ARGUMENT_VALUE,
            .offset = (uint32_t)offset,
            .size = (uint32_t)size,
            .address_qualifier = CL_KERNEL_ARG_ADDRESS_PRIVATE,
            .access_qualifier = access_qualifier(string_at(pool, accesses, i)),
            .type_qualifier = type_qualifier(string_at(pool, qualifiers, i)),
            .is_integer = by_value && LLVMGetTypeKind(by_value) == LLVMIntegerTypeKind,
            .name = string_at(pool, names, i),
            .type_name = string_at(pool, types, i),
        };
        if (!by_value)
            classify_handle(&arguments[i], LLVMTypeOf(LLVMGetParam(describer->kernel, i)),
                            string_at(pool, base_types, i));
        else if (!arguments[i].is_integer)
            find_fields(describer, by_value, 0, &arguments[i]);
    }
    describer->description->arguments = arguments;
    describer->description->argument_count = count;
    describer->description->argument_bytes = (uint32_t)end;
    return true;
}

static void print_type(struct weft_text *text, LLVMTypeRef type, bool is_signed)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        print_type(text, LLVMGetElementType(type), is_signed);
        weft_text_print(text, "%u", LLVMGetVectorSize(type));
        break;
    case LLVMHalfTypeKind: weft_text_print(text, "half"); break;
    case LLVMFloatTypeKind: weft_text_print(text, "float"); break;
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        weft_text_print(text, "%s%s", is_signed ? "" : "u",
                        bits == 8    ? "char"
                        : bits == 16 ? "short"
                        : bits == 32 ? "int"
                                     : "long");
        break;
    }
    default: weft_text_print(text, "double"); break;
    }
}

/* Prints nothing, and leaves `size` alone, if the kernel lacks the attribute. */
static void describe_size(const struct describer *describer, const char *name, uint32_t *size,
                          size_t count, struct weft_text *text)
{
    struct operands operands = metadata(describer, name);
    if (!operands.count)
        return;
    weft_text_print(text, " %s", name);
    for (size_t i = 0; i < count; i++) {
        size[i] = number_at(operands, i, 1);
        size[i] += !size[i];
        weft_text_print(text, "%c%u", i ? ',' : '(', size[i]);
    }
    weft_text_print(text, ")");
}

static void describe_attributes(const struct describer *describer)
{
    struct weft_kernel_description *description = describer->description;
    struct weft_text text = {0};
    struct operands hint = metadata(describer, "vec_type_hint");
    if (hint.count) {
        weft_text_print(&text, " vec_type_hint(");
        print_type(&text, LLVMTypeOf(hint.items[0]), number_at(hint, 1, 1));
        weft_text_print(&text, ")");
    }
    uint32_t hinted_size[3];
    describe_size(describer, "work_group_size_hint", hinted_size, 3, &text);
    describe_size(describer, "reqd_work_group_size", description->required_local_size, 3, &text);
    describe_size(describer, "intel_reqd_sub_group_size", &description->required_sub_group_size, 1,
                  &text);
    description->attributes =
        text.length ? weft_pool_copy(describer->pool, text.bytes + 1, text.length - 1) : "";
    weft_text_free(&text);
}

static bool choose_sub_group_size(const struct describer *describer)
{
    struct weft_kernel_description *description = describer->description;
    uint32_t required = description->required_sub_group_size;
    if (required &&
        (required < 8 || required > WEFT_MAX_SUB_GROUP_SIZE || required & (required - 1))) {
        weft_text_print(&describer->build->log,
                        "error: kernel '%s' requires sub-groups of %u; the sizes are 8, 16, 32 "
                        "and 64\n",
                        description->name, required);
        return false;
    }
    if (required & describer->build->request->lacks) {
        weft_text_print(&describer->build->log,
                        "error: kernel '%s' requires sub-groups of %u, which the device lacks\n",
                        description->name, required);
        return false;
    }
    uint32_t usual = describer->build->request->sub_group_size;
    description->sub_group_size = required ? required : usual ? usual : WEFT_DEFAULT_SUB_GROUP_SIZE;
    return true;
}

static void account_for_function(struct weft_kernel_description *description,
                                 const struct weft_symbol *function)
{
    if (LLVMIsDeclaration(function->value)) {
        for (size_t i = 0; i < WEFT_COUNT(telling_names); i++)
            if (strstr(weft_name(function->value), telling_names[i].part))
                description->flags |= telling_names[i].flag;
        return;
    }
    description->private_bytes += function->stack_bytes;
    if (!weft_has_mark(function->value, WEFT_RELAXED_MATH_ATTRIBUTE))
        description->flags &= ~(uint32_t)WEFT_KERNEL_RELAXED_MATH;
    if (!weft_has_mark(function->value, WEFT_FLUSH_DENORMALS_ATTRIBUTE))
        description->flags &= ~(uint32_t)WEFT_KERNEL_FLUSH_DENORMALS;
}

static void describe_needs(const struct describer *describer, const struct weft_reach *reach)
{
    struct weft_kernel_description *description = describer->description;
    /* These hold for a whole launch, so every function in it must allow them. */
    description->flags = WEFT_KERNEL_RELAXED_MATH | WEFT_KERNEL_FLUSH_DENORMALS;
    if (weft_has_mark(describer->kernel, WEFT_UNIFORM_GROUPS_ATTRIBUTE))
        description->flags |= WEFT_KERNEL_UNIFORM_GROUPS;
    for (size_t i = 0; i < reach->found_count; i++) {
        LLVMValueRef value = reach->found[i]->value;
        if (LLVMIsAFunction(value))
            account_for_function(description, reach->found[i]);
        else if (weft_address_space_of(value) == WEFT_LOCAL)
            description->local_bytes +=
                LLVMABISizeOfType(describer->layout, LLVMGlobalGetValueType(value));
        else if (weft_is_program_variable(value))
            description->flags |= WEFT_KERNEL_USES_VARIABLES;
        if (LLVMIsAGlobalVariable(value) && weft_address_space_of(value) == WEFT_CONSTANT) {
            uint64_t bytes = LLVMABISizeOfType(describer->layout, LLVMGlobalGetValueType(value));
            if (bytes > description->constant_bytes)
                description->constant_bytes = bytes;
        }
    }
}

bool weft_describe_kernel(struct weft_build *build, const struct weft_reach *reach,
                          struct weft_kernel_description *description)
{
    struct describer describer = {
        .build = build,
        .pool = &build->pool,
        .layout = LLVMGetModuleDataLayout(build->module),
        .kernel = reach->found[0]->value,
        .description = description,
    };
    *description = (struct weft_kernel_description){.name = weft_name(describer.kernel)};
    describe_needs(&describer, reach);
    describe_attributes(&describer);
    return choose_sub_group_size(&describer) && describe_arguments(&describer);
}
