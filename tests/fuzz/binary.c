/* Program binaries: as given, and with a right checksum, so that the record behind it is reached.
 */
#include "abi/binary.h"

#include "tests/fuzz/fuzz.h"

enum { RECORD_SIZE_AT = 12, CHECKSUM_AT = 16, HEADER_BYTES = 48 };

static void check_kernels(const struct weft_kernel_description *kernels, size_t count)
{
    for (const struct weft_kernel_description *kernel = kernels; count--; kernel++) {
        fuzz_read_text(kernel->name);
        fuzz_read_text(kernel->attributes);
        for (size_t i = 0; i < kernel->argument_count; i++) {
            const struct weft_argument_description *argument = &kernel->arguments[i];
            PROMISED((uint64_t)argument->offset + argument->size <= kernel->argument_bytes);
            fuzz_read_text(argument->name);
            fuzz_read_text(argument->type_name);
        }
    }
}

static void read_binary(const void *bytes, size_t size)
{
    struct weft_binary binary;
    if (weft_binary_read(bytes, size, &binary) != WEFT_IO_OK)
        return;
    fuzz_read_text(binary.options);
    PROMISED(((const char *)binary.ir.data)[binary.ir.size] == '\0');
    check_kernels(binary.kernels, binary.kernel_count);
    check_kernels(binary.hidden_kernels, binary.hidden_kernel_count);
    weft_binary_free(&binary);
}

int fuzz(const uint8_t *bytes, size_t size)
{
    read_binary(bytes, size);
    if (size < HEADER_BYTES)
        return 0;
    char *sealed = fuzz_copy(bytes, size);
    uint32_t record_size = (uint32_t)(size - HEADER_BYTES);
    struct weft_hash checksum = weft_hash_of(sealed + HEADER_BYTES, record_size);
    memcpy(sealed + RECORD_SIZE_AT, &record_size, sizeof record_size);
    memcpy(sealed + CHECKSUM_AT, &checksum, sizeof checksum);
    read_binary(sealed, size);
    free(sealed);
    return 0;
}
