/* The built-ins that read and write images are not instrumented inside. Instead the runtime is told
 * which pixel each call is for. */
#include "compiler/sanitize/sanitizer.h"

static void use_first_components(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef value,
                                 unsigned count, enum weft_site_kind kind)
{
    LLVMValueRef labels = weft_map_get(&s->labels, value);
    weft_build_before(&s->b, user);
    for (unsigned i = count; labels && i < weft_part_count(LLVMTypeOf(value)); i++)
        labels =
            weft_with_part(&s->b, labels, i, LLVMConstNull(weft_element_type(LLVMTypeOf(labels))));
    weft_instrument_labels(s, user, labels, kind);
}

static LLVMValueRef coordinate(const struct weft_builder *b, LLVMValueRef position, unsigned axis)
{
    unsigned axes = weft_part_count(LLVMTypeOf(position));
    if (axis && axis >= axes)
        return weft_integer(b->i64, 0);
    LLVMValueRef value = axes ? weft_part(b, position, axis) : position;
    value = LLVMBuildCast(b->ir, weft_is_integer(LLVMTypeOf(value)) ? LLVMSIToFP : LLVMFPExt, value,
                          LLVMDoubleTypeInContext(b->context), "");
    return LLVMBuildBitCast(b->ir, value, b->i64, "");
}

static void announce_pixel(struct weft_sanitizer *s, LLVMValueRef call, enum weft_site_kind kind,
                           LLVMValueRef sampler, LLVMValueRef position)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef site = weft_new_site(s, call, (struct weft_site){.kind = kind}), at[3];
    weft_build_before(b, call);
    for (unsigned axis = 0; axis < 3; axis++)
        at[axis] = coordinate(b, position, axis);
    WEFT_CALL_RUNTIME(b, NULL, pixel, site, s->item, LLVMGetOperand(call, 0),
                      sampler ? sampler : weft_integer(b->i64, 0), at[0], at[1], at[2]);
}

/* The overloads that name a mipmap level have more arguments, and are left alone. */
bool weft_instrument_image_access(struct weft_sanitizer *s, LLVMValueRef call)
{
    unsigned count = weft_operand_count(call);
    if (!weft_calls(call, "_Z") || !weft_calls_named(call, "ocl_image") || count < 2 || count > 3)
        return false;
    LLVMValueRef second = LLVMGetOperand(call, 1), last = LLVMGetOperand(call, count - 1);
    if (weft_calls_named(call, "write_image")) {
        use_first_components(s, call, second, 3, WEFT_SITE_ADDRESS);
        /* The image may have only one channel. */
        use_first_components(s, call, last, 1, WEFT_SITE_OUTPUT);
        announce_pixel(s, call, WEFT_SITE_WRITE, NULL, second);
        weft_build_after(&s->b, call);
        WEFT_CALL_RUNTIME(&s->b, NULL, pixel_written, s->item);
        return true;
    }
    if (!weft_calls_named(call, "read_image") ||
        (count == 3 && !weft_is_pointer(LLVMTypeOf(second))))
        return false;
    bool is_whole = weft_is_integer(weft_element_type(LLVMTypeOf(last)));
    announce_pixel(s, call, is_whole ? WEFT_SITE_IMAGE_READ : WEFT_SITE_IMAGE_SAMPLE,
                   count == 3 ? second : NULL, last);
    return true;
}
