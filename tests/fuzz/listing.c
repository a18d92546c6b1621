/* Device listings, as clinfo prints them. */
#include "abi/listing.h"

#include "tests/fuzz/fuzz.h"

int fuzz(const uint8_t *bytes, size_t size)
{
    static const char *const choices[] = {NULL, "1", "gpu"};
    struct weft_listing *listing = calloc(1, sizeof *listing);
    PROMISED(listing);
    char *text = fuzz_copy(bytes, size);
    if (weft_listing_parse(listing, text, size, choices[size % 3])) {
        fuzz_read_text(listing->name);
        weft_listing_names(listing, "cl_khr_fp64");
    } else {
        PROMISED(listing->fault[0]);
    }
    free(text);
    free(listing);
    return 0;
}
