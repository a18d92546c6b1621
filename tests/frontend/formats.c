/* The hash, records and program binaries. */
#include "abi/binary.h"
#include "abi/message.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 48, VERSION_AT = 8, SIZE_AT = 12, CHECKSUM_AT = 16 };

static char *hexadecimal(struct weft_hash hash)
{
    char *text = test_allocate(2 * sizeof hash.bytes + 1);
    for (size_t i = 0; i < sizeof hash.bytes; i++)
        sprintf(text + 2 * i, "%02x", hash.bytes[i]);
    return text;
}

TEST(hash_agrees_with_b2sum)
{
    static const size_t sizes[] = {0, 3, 127, 128, 129, 256, 1000};
    char bytes[1000];
    test_fill_random(bytes, sizeof bytes, 1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_write_file("input", bytes, sizes[i]);
        EXPECT_CONTAINS(TEST_COMMAND("b2sum", "-l", "256", "input").out,
                        hexadecimal(weft_hash_of(bytes, sizes[i])));
    }
}

TEST(hash_is_the_same_in_any_pieces)
{
    char bytes[700];
    test_fill_random(bytes, sizeof bytes, 2);
    struct weft_hash whole = weft_hash_of(bytes, sizeof bytes);
    for (size_t piece = 1; piece < 300; piece++) {
        struct weft_hasher hasher;
        weft_hash_start(&hasher);
        for (size_t at = 0; at < sizeof bytes; at += piece)
            weft_hash_add(&hasher, bytes + at,
                          piece < sizeof bytes - at ? piece : sizeof bytes - at);
        struct weft_hash pieced = weft_hash_finish(&hasher);
        EXPECT(weft_hash_equal(&pieced, &whole));
    }
}

static const struct weft_argument_description arguments[] = {
    {WEFT_ARGUMENT_BUFFER, 0, 8, 0x119b, 0x11a3, 1, 0, 0, "in", "float*", NULL, 0},
    {WEFT_ARGUMENT_VALUE, 16, 16, 0x119e, 0x11a3, 0, 0, 0, "scale", "float4", NULL, 0},
};

static const struct weft_kernel_description kernels[] = {
    {"first",
     "",
     "reqd_work_group_size(4,2,1)",
     3,
     {4, 2, 1},
     16,
     0,
     32,
     1024,
     40,
     64,
     arguments,
     2},
    {"second", "", "", 0, {0}, 8, 8, 0, 0, 0, 0, NULL, 0},
};

static const struct weft_binary sample = {
    .type = WEFT_BINARY_EXECUTABLE,
    .flags = WEFT_BINARY_DEBUG_INFO,
    .options = "-g",
    .source = {"kernel", 6},
    .ir = {"BC\0\1\2\3\4\5", 8},
    .variable_bytes = 12,
    .kernels = kernels,
    .kernel_count = 2,
};

/* A copy that ends at a guard page, with `extra` zeros after the binary. */
static char *written(const struct weft_binary *binary, size_t extra, size_t *size)
{
    void *bytes;
    EXPECT_EQ(weft_binary_write(binary, &bytes, size), WEFT_IO_OK);
    char *copy = memcpy(test_allocate_guarded(*size + extra), bytes, *size);
    free(bytes);
    *size += extra;
    return copy;
}

static void reseal(char *bytes, size_t size)
{
    uint32_t record_size = (uint32_t)(size - HEADER_BYTES);
    struct weft_hash checksum = weft_hash_of(bytes + HEADER_BYTES, record_size);
    memcpy(bytes + SIZE_AT, &record_size, sizeof record_size);
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
}

static void expect_sample(const char *bytes, size_t size)
{
    struct weft_binary read;
    EXPECT_EQ(weft_binary_read(bytes, size, &read), WEFT_IO_OK);
    EXPECT_EQ(read.type, WEFT_BINARY_EXECUTABLE);
    EXPECT_STRING(read.options, "-g");
    EXPECT_STRING(read.source.data, "kernel");
    EXPECT_EQ(read.ir.size, 8);
    EXPECT_BYTES(read.ir.data, sample.ir.data, 8);
    EXPECT_EQ(read.variable_bytes, 12);
    EXPECT_EQ(read.kernel_count, 2);
    EXPECT_EQ(read.hidden_kernel_count, 0);
    const struct weft_kernel_description *first = weft_binary_kernel(&read, "first");
    EXPECT_ARRAY(first->required_local_size, kernels[0].required_local_size, 3);
    EXPECT_EQ(first->local_bytes, 1024);
    EXPECT_EQ(first->argument_count, 2);
    EXPECT_EQ(first->arguments[1].offset, 16);
    EXPECT_STRING(first->arguments[1].type_name, "float4");
    EXPECT_STRING(weft_binary_kernel(&read, "second")->attributes, "");
    EXPECT_POINTER(weft_binary_kernel(&read, "third"), NULL);
    weft_binary_free(&read);
}

TEST(binary_reads_back_with_or_without_a_trailing_nul)
{
    for (size_t extra = 0; extra < 2; extra++) {
        size_t size;
        char *bytes = written(&sample, extra, &size);
        expect_sample(bytes, size);
    }
}

/* Written out from docs/internals/binary-format.md. Every later release must read this. */
TEST(binary_of_the_first_format_still_reads)
{
    /* clang-format off */
    char bytes[] = "WEFTBIN\n" "\1\0\0\0" "size" "0123456789abcdef0123456789abcdef"
        "\1\0\0\0" "\4\0\0\0" "\4\0\0\0\0\0\0\0"
        "\5\0\0\0" "\2\0\0\0" "BC\0\0\0\0\0\0"
        "\7\0\0\0" "\x20\0\0\0"
            "\1\0\0\0" "\1\0\0\0" "k\0\0\0\0\0\0\0"
            "\5\0\0\0" "\4\0\0\0" "\x10\0\0\0\0\0\0\0"
        "\0\0\0\0\0\0\0\0";
    /* clang-format on */
    reseal(bytes, sizeof bytes - 1);
    struct weft_binary read;
    EXPECT_EQ(weft_binary_read(bytes, sizeof bytes - 1, &read), WEFT_IO_OK);
    EXPECT_EQ(read.type, WEFT_BINARY_EXECUTABLE);
    EXPECT_STRING(read.ir.data, "BC");
    EXPECT_EQ(weft_binary_kernel(&read, "k")->sub_group_size, 16);
    weft_binary_free(&read);
}

TEST(binary_reader_skips_unknown_fields_and_refuses_newer_formats)
{
    size_t size;
    char *bytes = written(&sample, 16, &size);
    memcpy(bytes + size - 16, (uint32_t[]){9999, 3, 0x414141}, 12);
    reseal(bytes, size);
    expect_sample(bytes, size);
    bytes[VERSION_AT] = 2;
    struct weft_binary read;
    EXPECT_EQ(weft_binary_read(bytes, size, &read), WEFT_IO_TOO_NEW);
}

TEST(binary_that_is_cut_or_damaged_is_refused)
{
    size_t size;
    char *bytes = written(&sample, 0, &size);
    struct weft_binary read;
    for (size_t i = 0; i < size; i++) {
        test_note("byte %zu", i);
        EXPECT_EQ(weft_binary_read(bytes, i, &read), WEFT_IO_MALFORMED);
        bytes[i] ^= 1;
        EXPECT_NE(weft_binary_read(bytes, size, &read), WEFT_IO_OK);
        bytes[i] ^= 1;
    }
}

TEST(binary_with_a_right_checksum_and_random_damage_is_sound_or_refused)
{
    size_t size, accepted = 0, refused = 0;
    const char *original = written(&sample, 0, &size);
    char *bytes = test_allocate_guarded(size);
    for (uint64_t round = 0, seed = 7; round < 20000; round++) {
        memcpy(bytes, original, size);
        for (uint64_t i = 0; i <= round % 3; i++)
            bytes[HEADER_BYTES + test_random(&seed) % (size - HEADER_BYTES)] =
                (char)test_random(&seed);
        reseal(bytes, size);
        struct weft_binary read;
        bool readable = weft_binary_read(bytes, size, &read) == WEFT_IO_OK;
        accepted += readable;
        refused += !readable;
        for (size_t k = 0; readable && k < read.kernel_count; k++) {
            const struct weft_kernel_description *kernel = &read.kernels[k];
            EXPECT_LT(strlen(kernel->name), size);
            for (size_t a = 0; a < kernel->argument_count; a++)
                EXPECT_LE((uint64_t)kernel->arguments[a].offset + kernel->arguments[a].size,
                          kernel->argument_bytes);
        }
        weft_binary_free(&read);
    }
    EXPECT_GT(accepted, 1000);
    EXPECT_GT(refused, 1000);
}

TEST(compiler_identity_follows_contents_and_not_the_file)
{
    const char *compiler = test_compiler_path();
    EXPECT_EQ(TEST_COMMAND("dd", test_format("if=%s", compiler), "of=copy", "count=16").status, 0);
    struct weft_hash original, copy, other;
    EXPECT(weft_compiler_identity(compiler, &original));
    EXPECT(weft_compiler_identity("copy", &copy));
    EXPECT(weft_compiler_identity("/proc/self/exe", &other));
    EXPECT(weft_hash_equal(&original, &copy));
    EXPECT(!weft_hash_equal(&original, &other));
    EXPECT(!weft_compiler_identity("absent", &other));
}
