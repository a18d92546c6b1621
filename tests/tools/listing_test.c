/* Reading clinfo's output, in the forms in which people save it. */
#include "compiler/listing/listing.h"
#include "tests/tools/common.h"

#include <string.h>

static struct weft_listing listing;

#define LISTED(field) listing.fields[WEFT_LISTED_##field].value

/* Returns the fault, or null. */
static const char *parse(const char *bytes, size_t size, const char *choice)
{
    struct weft_text fault = {0};
    bool is_read = weft_read_listing((struct weft_bytes){bytes, size}, choice, &listing, &fault);
    EXPECT_EQ(is_read, !fault.length);
    const char *text = is_read ? NULL : test_format("%s", fault.bytes);
    weft_text_free(&fault);
    return text;
}

static const char *load(const char *path, const char *choice)
{
    size_t size = 0;
    const char *bytes = test_read_file(path, &size);
    return parse(bytes, size, choice);
}

static void expect_small_gpu(const char *path)
{
    const char *fault = load(path, "");
    EXPECT_THAT(!fault, "%s", fault);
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
    EXPECT(listing.fields[WEFT_LISTED_UNIFIED_MEMORY].is_listed && !LISTED(UNIFIED_MEMORY));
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
        "sed '/^NULL/,$d' | head -c -2",
        "fold -s -w 90",
        "fold -w 80",
        "sed G",
        "sed 's/[0-9][0-9]*/\033[1;32m&\033[0m\033[K/g; s/fp\\|int/\033[31m&\033[m/g'",
        "sed 's/Local\\|256/^[[01m&^[[m/g'",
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

/* Whether it has the same limits, and the same of the extensions in `names`. */
static bool is_like(const struct weft_listing *clean, const char *names)
{
    for (int field = 0; field < WEFT_LISTED_COUNT; field++)
        if (listing.fields[field].value != clean->fields[field].value ||
            listing.fields[field].is_listed != clean->fields[field].is_listed)
            return false;
    for (char *rest = test_format("%s", names), *name; (name = strsep(&rest, " "));)
        if (*name && weft_listing_names(&listing, name) != weft_listing_names(clean, name))
            return false;
    return true;
}

static char *wrap(const char *text, size_t width)
{
    char *wrapped = test_allocate(2 * strlen(text)), *out = wrapped;
    for (size_t column = 0; *text; column = *text++ == '\n' ? 0 : column + 1) {
        if (column == width && *text != '\n')
            *out++ = '\n', column = 0;
        *out++ = *text;
    }
    return wrapped;
}

TEST(a_listing_wrapped_at_any_width_is_read_right_or_refused)
{
    static const char *const forms[] = {"--human", "--raw", "--json"};
    static struct weft_listing clean;
    EXPECT(!parse(WEFT("run", "clinfo").out, strlen(WEFT("run", "clinfo").out), ""));
    const char *every_name = test_format("%s", listing.names);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *text = EXITS(0, WEFT("run", "--as", "intel", "clinfo", forms[i])).out;
        EXPECT(!parse(text, strlen(text), ""));
        clean = listing;
        EXPECT(LISTED(OUT_OF_ORDER) && LISTED(DENORMALS) && LISTED(SVM_COARSE));
        EXPECT_EQ(LISTED(SUB_GROUP_SIZES), 8 + 16 + 32);
        for (size_t width = 60; width < 140; width++) {
            test_note("%s at %zu", forms[i], width);
            const char *wrapped = wrap(text, width), *fault = parse(wrapped, strlen(wrapped), "");
            if (fault)
                EXPECT_THAT(strstr(fault, "wrapped") && (width < 80 || i == 2), "%s", fault);
            else
                EXPECT(is_like(&clean, every_name));
        }
    }
}

TEST(the_form_of_amds_clinfo_is_read)
{
    const char *path = test_source_path("tests/tools/amd_form.clinfo");
    expect_small_gpu(path);
    EXPECT_STRING(listing.name, "Small Graphics 200 (gfx200)");
    EXPECT_EQ(LISTED(GROUP_MULTIPLE), 64);
    EXPECT_EQ(LISTED(CONSTANT_BYTES), 65536);
    EXPECT(LISTED(SVM_COARSE) && !LISTED(SVM_FINE));
    EXPECT(!load(path, "plain"));
    EXPECT(LISTED(UNIFIED_MEMORY) && weft_listing_names(&listing, "cl_khr_fp64"));
    EXPECT(!load(path, "gfx200"));
    EXPECT_EQ(LISTED(GROUP_SIZE), 256);
}

TEST(a_device_is_chosen_by_number_or_name)
{
    EXPECT(!load(LISTING, "0"));
    EXPECT_STRING(listing.name, "Plain Processor");
    EXPECT_EQ(LISTED(LOCAL_BYTES), 131072);
    EXPECT(!load(LISTING, "graphics 200"));
    EXPECT_STRING(listing.name, "Small Graphics 200");
    EXPECT_CONTAINS(load(LISTING, "2"), "only 0: Plain Processor, 1: Small Graphics 200");
}

TEST(a_file_that_is_no_listing_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"true", "it names no device"},
        {"gzip", "it names no device"},
        {"iconv -t UTF-16LE", "UTF-16 with a byte-order mark"},
        {"head -n 30", "no 'Local memory size' for Small Graphics 200"},
        {"grep -v Extensions", "no 'Device Extensions'"},
        {"sed s/32768/32,768/", "'Local memory size 32,768 (32KiB)' is not as clinfo prints it"},
        {"sed s/32768/32KiB/", "is not as clinfo prints it"},
        {"sed 's/32768/32 768/'", "is not as clinfo prints it"},
        {"sed 's/32768.*/32 KiB/'", "is not as clinfo prints it"},
        {"sed 's/32768/-32768/'", "is not as clinfo prints it"},
        {"sed 's/  GPU/  Graphics/'", "'Device Type Graphics' is not as clinfo prints it"},
        {"echo '{ \"CL_DEVICE_NAME\" : \"cut'", "its JSON is damaged"},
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
        char *bytes = memcpy(end - length, whole, length);
        for (int i = 0; i < 8; i++)
            bytes[test_random(&seed) % length] = (char)test_random(&seed);
        if (!parse(bytes, length, ""))
            EXPECT(LISTED(GROUP_SIZE) && LISTED(LOCAL_BYTES));
    }
}
