/* Our reader of SPIR-V, on damaged modules. */
#include "abi/spirv.h"
#include "compiler/spirv/spirv.h"
#include "tests/frontend/support.h"

static struct weft_bytes sample(void)
{
    const char *text = test_source_path("tests/frontend/operations.spvasm");
    EXPECT_EQ(TEST_COMMAND("spirv-as", "--target-env", "spv1.4", text, "-o", "il").status, 0);
    struct weft_bytes il;
    il.data = test_read_file("il", &il.size);
    return il;
}

TEST(damaged_spirv_is_lowered_to_whole_instructions_or_refused)
{
    struct weft_bytes original = sample();
    uint32_t *words = test_allocate_guarded(original.size);
    size_t accepted = 0, refused = 0;
    for (uint64_t round = 0, seed = 5; round < 5000; round++) {
        memcpy(words, original.data, original.size);
        for (uint64_t i = 0; i <= round % 4; i++)
            words[test_random(&seed) % (original.size / 4)] ^= 1U << test_random(&seed) % 32;
        struct weft_request request = {.il = {words, original.size}};
        struct weft_text lowered = {0}, log = {0};
        EXPECT_LE(weft_spirv_constant_size(request.il, 1), 8);
        if (weft_prelower_spirv(&request, &lowered, &log)) {
            EXPECT_POINTER(weft_spirv_fault((struct weft_bytes){lowered.bytes, lowered.length}),
                           NULL);
            accepted++;
        } else {
            EXPECT_CONTAINS(log.bytes, "error: cannot use the SPIR-V module: ");
            refused++;
        }
        weft_text_free(&lowered);
        weft_text_free(&log);
    }
    EXPECT_GT(accepted, 500);
    EXPECT_GT(refused, 500);
}

TEST(a_missing_translator_is_named_and_not_cached)
{
    struct weft_request request = request_for("", "");
    request.il = sample();
    request.translator = "./absent";
    struct weft_reply reply = answer(request);
    EXPECT_EQ(reply.status, WEFT_REPLY_FAILED);
    EXPECT_EQ(reply.flags, WEFT_REPLY_NOT_CACHEABLE);
    EXPECT_CONTAINS(reply.log, "cannot start the SPIR-V translator './absent'");
}
