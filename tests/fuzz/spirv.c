/* SPIR-V, as far as it is read before the translator gets it. */
#include "abi/spirv.h"

#include "compiler/spirv/spirv.h"
#include "tests/fuzz/fuzz.h"

int fuzz(const uint8_t *bytes, size_t size)
{
    struct weft_bytes il = {bytes, size};
    struct weft_specialisation constant = {1, (uint32_t)weft_spirv_constant_size(il, 1), 7};
    struct weft_request request = {
        .il = il, .specialisations = &constant, .specialisation_count = constant.size > 0};
    struct weft_text lowered = {0}, log = {0};
    if (weft_prelower_spirv(&request, &lowered, &log))
        PROMISED(!weft_spirv_fault((struct weft_bytes){lowered.bytes, lowered.length}));
    else
        PROMISED(log.length > 0);
    weft_text_free(&lowered);
    weft_text_free(&log);
    return 0;
}
