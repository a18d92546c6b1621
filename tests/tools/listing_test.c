/* Reading clinfo's output, in the forms in which people save it. */
#include "abi/listing.h"
#include "tests/tools/common.h"

#include <string.h>

static struct weft_listing listing;

#define LISTED(field) listing.values[WEFT_LISTED_##field]

static void expect_small_gpu(const char *path)
{
    EXPECT_THAT(weft_listing_load(&listing, path, NULL), "%s", listing.fault);
    EXPECT_EQ(LISTED(TYPE), 1 << 2);
    EXPECT_EQ(LISTED(VERSION), 120);
    EXPECT_EQ(LISTED(GROUP_SIZE), 256);
    EXPECT_EQ(LISTED(ITEMS_Y), 128);
    EXPECT_EQ(LISTED(ITEMS_Z), 16);
    EXPECT_EQ(LISTED(LOCAL_BYTES), 32768);
    EXPECT_EQ(LISTED(ALLOCATION_BYTES), 128 << 20);
    EXPECT_EQ(LISTED(ALIGNMENT_BITS), 2048);
    EXPECT_EQ(LISTED(2D_HEIGHT), 2048);
    EXPECT_EQ(LISTED(3D_DEPTH), 128);
    EXPECT(listing.has[WEFT_LISTED_UNIFIED_MEMORY] && !LISTED(UNIFIED_MEMORY));
    EXPECT(weft_listing_names(&listing, "cl_khr_global_int32_base_atomics"));
    EXPECT(!weft_listing_names(&listing, "cl_khr_fp64"));
}

static void filter(const char *command)
{
    test_note("%s", command);
    EXITS(0, TEST_COMMAND("sh", "-c", test_format("(%s) <\"$0\" >saved", command), LISTING));
}

TEST(a_listing_reads_the_same_however_it_was_saved)
{
    static const char *const commands[] = {
        "cat",
        "tr -s ' '",
        "sed 's/   */\t/g'",
        "sed 's/$/\r/'",
        "tr '\n' '\r'",
        "printf '\xef\xbb\xbf'; tail -n +18",
        "printf '\xff\xfe'; iconv -t UTF-16LE",
        "printf '\xfe\xff'; iconv -t UTF-16BE",
        "echo '[me@host ~]$ clinfo'; cat; printf '$ '",
        "sed 's/^/> /'",
        "sed 's/ /\xc2\xa0/g'",
        "head -n 37 | head -c -1",
        "fold -s -w 90",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        filter(commands[i]);
        expect_small_gpu("saved");
    }
}

TEST(clinfo_on_a_stand_in_gives_the_listing_back_in_each_form)
{
    static const char *const forms[] = {"--human", "--raw", "--json"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        test_note("%s", forms[i]);
        /* Through a pipe, which can be read only once. */
        static const char script[] = "cat \"$1\" | \"$0\" run --as /dev/stdin clinfo $2";
        struct test_outcome run =
            EXITS(0, TEST_COMMAND("sh", "-c", script, WEFT_PATH, LISTING, forms[i]));
        EXPECT_LACKS(run.out, "cl_example_secret");
        EXPECT_LACKS(run.out, "Example Ltd");
        test_write_text("saved", run.out);
        expect_small_gpu("saved");
    }
}

TEST(the_form_of_amds_clinfo_is_read)
{
    const char *path = test_source_path("tests/tools/amd_form.clinfo");
    expect_small_gpu(path);
    EXPECT_STRING(listing.name, "Small Graphics 200");
    EXPECT_EQ(LISTED(GROUP_MULTIPLE), 64);
    EXPECT_EQ(LISTED(CONSTANT_BYTES), 65536);
    EXPECT(LISTED(SVM_COARSE) && !LISTED(SVM_FINE));
    EXPECT(weft_listing_load(&listing, path, "plain"));
    EXPECT(LISTED(UNIFIED_MEMORY) && weft_listing_names(&listing, "cl_khr_fp64"));
}

TEST(a_device_is_chosen_by_number_or_name)
{
    EXPECT(weft_listing_load(&listing, LISTING, "0"));
    EXPECT_STRING(listing.name, "Plain Processor");
    EXPECT_EQ(LISTED(LOCAL_BYTES), 131072);
    EXPECT(weft_listing_load(&listing, LISTING, "graphics 200"));
    EXPECT_STRING(listing.name, "Small Graphics 200");
    EXPECT(!weft_listing_load(&listing, LISTING, "2"));
    EXPECT_CONTAINS(listing.fault, "only 0: Plain Processor, 1: Small Graphics 200");
}

TEST(a_file_that_is_no_listing_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"true", "it names no device"},
        {"gzip", "it names no device"},
        {"head -n 30", "no 'Local memory size' for Small Graphics 200"},
        {"grep -v Extensions", "no 'Device Extensions'"},
        {"sed s/32768/32,768/", "'Local memory size 32,768 (32KiB)' is not as clinfo prints it"},
        {"sed s/32768/32KiB/", "is not as clinfo prints it"},
        {"head -c 5000000 /dev/zero", "File too large"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        filter(cases[i][0]);
        EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as", "saved", "true")).err, cases[i][1]);
    }
}

TEST(a_damaged_listing_is_read_or_refused)
{
    size_t size = 0;
    const char *whole = test_read_file(LISTING, &size);
    char *end = (char *)test_allocate_guarded(size + 1) + size + 1;
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        size_t length = 1 + test_random(&seed) % size;
        char *bytes = memcpy(end - length - 1, whole, length);
        for (int i = 0; i < 8; i++)
            bytes[test_random(&seed) % length] = (char)test_random(&seed);
        if (weft_listing_parse(&listing, bytes, length, NULL))
            EXPECT(LISTED(GROUP_SIZE) && LISTED(LOCAL_BYTES));
        else
            EXPECT(listing.fault[0]);
    }
}
