/* The SPIR-V reader. What it accepts has passed LLVM's verifier. */
#include "abi/spirv.h"

#include "compiler/spirv/spirv.h"
#include "tests/fuzz/fuzz.h"

#include <llvm-c/Core.h>

int fuzz(const uint8_t *bytes, size_t size)
{
    enum { SCHEMA_WORD = 4 };
    struct weft_bytes il = {bytes, size};
    /* No reader looks at this word, so it can choose the kind of build. */
    uint32_t choices = weft_spirv_header_word(il, SCHEMA_WORD);
    struct weft_specialisation constant = {1, (uint32_t)weft_spirv_constant_size(il, 1), 7};
    struct weft_request request = {
        .kind = choices & 1 ? WEFT_REQUEST_COMPILE : WEFT_REQUEST_BUILD,
        .il = il,
        .specialisations = &constant,
        .specialisation_count = constant.size > 0,
    };
    struct weft_build build = {
        .request = &request,
        .options.flags = choices & 2 ? WEFT_OPTION_RELAXED_MATH : WEFT_OPTION_DEBUG_INFO,
        .context = LLVMContextCreate(),
    };
    PROMISED(weft_read_spirv(&build) == (build.log.length == 0));
    LLVMContextDispose(build.context);
    weft_pool_free(&build.pool);
    weft_text_free(&build.log);
    return 0;
}
