/* Device listings, as clinfo prints them. */
#include "compiler/listing/listing.h"

#include "tests/fuzz/fuzz.h"

int fuzz(const uint8_t *bytes, size_t size)
{
    static const char *const choices[] = {"", "1", "gpu"};
    struct weft_listing *listing = calloc(1, sizeof *listing);
    PROMISED(listing);
    struct weft_text fault = {0};
    if (weft_read_listing((struct weft_bytes){bytes, size}, choices[size % 3], listing, &fault)) {
        fuzz_read_text(listing->name);
        weft_listing_names(listing, "cl_khr_fp64");
    } else {
        PROMISED(fault.length);
    }
    weft_text_free(&fault);
    free(listing);
    return 0;
}
