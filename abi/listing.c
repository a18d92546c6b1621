/* All three of clinfo's forms, and that of AMD's program of the same name, are first made into
 * lines of "LABEL VALUE" with single spaces. */
#include "abi/listing.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CPU = 1 << 1, GPU = 1 << 2, ACCELERATOR = 1 << 3, CUSTOM = 1 << 4 };

enum form { NUMBERS, TRUTH, TYPE, VERSION, SVM_BITS, NAMES };

static const struct row {
    const char *label; /* as plain clinfo has it */
    const char *key;   /* as --raw and --json have it, after CL_DEVICE_ */
    enum weft_listed first;
    enum form form;
    unsigned further; /* numbers after the first */
} rows[] = {
#define ROW(label, key, first, ...) {label, key, WEFT_LISTED_##first, .form = __VA_ARGS__}
    ROW("Device Type", "TYPE", TYPE, TYPE),
    ROW("Device Version", "VERSION", VERSION, VERSION),
    ROW("Max work group size", "MAX_WORK_GROUP_SIZE", GROUP_SIZE, NUMBERS),
    ROW("Local memory size", "LOCAL_MEM_SIZE", LOCAL_BYTES, NUMBERS),
    ROW("Max memory allocation", "MAX_MEM_ALLOC_SIZE", ALLOCATION_BYTES, NUMBERS),
#define REQUIRED_ROWS 5
    ROW("Max work item sizes", "MAX_WORK_ITEM_SIZES", ITEMS_X, NUMBERS, 2),
    ROW("Warp size (NV)", "WARP_SIZE_NV", WARP_SIZE, NUMBERS),
    ROW("Wavefront width (AMD)", "WAVEFRONT_WIDTH_AMD", WARP_SIZE, NUMBERS),
    ROW("Sub-group sizes (Intel)", "SUB_GROUP_SIZES_INTEL", INTEL_SUB_GROUP_SIZE, NUMBERS),
    ROW("Preferred work group size multiple", NULL, GROUP_MULTIPLE, NUMBERS),
    ROW("Preferred work group size multiple (kernel)", NULL, GROUP_MULTIPLE, NUMBERS),
    ROW("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", NULL, GROUP_MULTIPLE, NUMBERS),
    ROW("Non-uniform work-groups", "NON_UNIFORM_WORK_GROUP_SUPPORT", NON_UNIFORM_GROUPS, TRUTH),
    ROW("Global memory size", "GLOBAL_MEM_SIZE", GLOBAL_BYTES, NUMBERS),
    ROW("Max constant buffer size", "MAX_CONSTANT_BUFFER_SIZE", CONSTANT_BYTES, NUMBERS),
    ROW("Max number of constant args", "MAX_CONSTANT_ARGS", CONSTANT_ARGUMENTS, NUMBERS),
    ROW("Max size of kernel argument", "MAX_PARAMETER_SIZE", PARAMETER_BYTES, NUMBERS),
    ROW("Alignment of base address", "MEM_BASE_ADDR_ALIGN", ALIGNMENT_BITS, NUMBERS),
    ROW("Unified memory for Host and Device", "HOST_UNIFIED_MEMORY", UNIFIED_MEMORY, TRUTH),
    ROW(NULL, "SVM_CAPABILITIES", SVM_COARSE, SVM_BITS),
    ROW("Coarse-grained buffer sharing", NULL, SVM_COARSE, TRUTH),
    ROW("Fine-grained buffer sharing", NULL, SVM_FINE, TRUTH),
    ROW("Fine-grained system sharing", NULL, SVM_SYSTEM, TRUTH),
    ROW("Atomics", NULL, SVM_ATOMICS, TRUTH),
    ROW("Image support", "IMAGE_SUPPORT", IMAGES, TRUTH),
    ROW("Max 2D image size", NULL, 2D_WIDTH, NUMBERS, 1),
    ROW("Max 3D image size", NULL, 3D_WIDTH, NUMBERS, 2),
    ROW(NULL, "IMAGE2D_MAX_WIDTH", 2D_WIDTH, NUMBERS),
    ROW(NULL, "IMAGE2D_MAX_HEIGHT", 2D_HEIGHT, NUMBERS),
    ROW(NULL, "IMAGE3D_MAX_WIDTH", 3D_WIDTH, NUMBERS),
    ROW(NULL, "IMAGE3D_MAX_HEIGHT", 3D_HEIGHT, NUMBERS),
    ROW(NULL, "IMAGE3D_MAX_DEPTH", 3D_DEPTH, NUMBERS),
    ROW("Max size for 1D images from buffer", "IMAGE_MAX_BUFFER_SIZE", BUFFER_PIXELS, NUMBERS),
    ROW("Max 1D or 2D image array size", "IMAGE_MAX_ARRAY_SIZE", LAYERS, NUMBERS),
    ROW("Max number of read image args", "MAX_READ_IMAGE_ARGS", READ_IMAGES, NUMBERS),
    ROW("Max number of write image args", "MAX_WRITE_IMAGE_ARGS", WRITE_IMAGES, NUMBERS),
    ROW("Max number of samplers per kernel", "MAX_SAMPLERS", SAMPLERS, NUMBERS),
    ROW("Device Extensions", "EXTENSIONS", COUNT, NAMES),
    ROW("Device OpenCL C features", "OPENCL_C_FEATURES", COUNT, NAMES),
    /* Where AMD's labels differ by more than a colon. */
    ROW("Version:", NULL, VERSION, VERSION),
    ROW("Max work items[0]", NULL, ITEMS_X, NUMBERS),
    ROW("Max work items[1]", NULL, ITEMS_Y, NUMBERS),
    ROW("Max work items[2]", NULL, ITEMS_Z, NUMBERS),
    ROW("Kernel Preferred work group size multiple", NULL, GROUP_MULTIPLE, NUMBERS),
    ROW("Constant buffer size", NULL, CONSTANT_BYTES, NUMBERS),
    ROW("Alignment (bits) of base address", NULL, ALIGNMENT_BITS, NUMBERS),
    ROW("Coarse grain buffer", NULL, SVM_COARSE, TRUTH),
    ROW("Fine grain buffer", NULL, SVM_FINE, TRUTH),
    ROW("Fine grain system", NULL, SVM_SYSTEM, TRUTH),
    ROW("Max image 2D width", NULL, 2D_WIDTH, NUMBERS),
    ROW("Max image 2D height", NULL, 2D_HEIGHT, NUMBERS),
    ROW("Max image 3D width", NULL, 3D_WIDTH, NUMBERS),
    ROW("Max image 3D height", NULL, 3D_HEIGHT, NUMBERS),
    ROW("Max image 3D depth", NULL, 3D_DEPTH, NUMBERS),
    ROW("Max number of images read arguments", NULL, READ_IMAGES, NUMBERS),
    ROW("Max number of images write arguments", NULL, WRITE_IMAGES, NUMBERS),
    ROW("Max samplers within kernel", NULL, SAMPLERS, NUMBERS),
    ROW("Extensions:", NULL, COUNT, NAMES),
#undef ROW
};

static const struct row name_row = {.label = "Device Name", .key = "NAME"};

/* What --as gpu stands for: limits that most discrete GPUs meet and many go no further than. */
static const char typical_gpu[] = "Device Name a typical GPU\n"
                                  "Device Type GPU\n"
                                  "Device Version OpenCL 3.1\n"
                                  "Max work group size 1024\n"
                                  "Max work item sizes 1024x1024x64\n"
                                  "Warp size (NV) 32\n"
                                  "Non-uniform work-groups Yes\n"
                                  "Global memory size 8589934592\n"
                                  "Max memory allocation 2147483648\n"
                                  "Local memory size 49152\n"
                                  "Max constant buffer size 65536\n"
                                  "Max number of constant args 8\n"
                                  "Alignment of base address 4096\n"
                                  "Unified memory for Host and Device No\n"
                                  "Coarse-grained buffer sharing Yes\n";

__attribute__((format(printf, 2, 3))) static bool fail(struct weft_listing *listing,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(listing->fault, sizeof listing->fault, format, arguments);
    va_end(arguments);
    return false;
}

/* Leaves a string of ASCII. PowerShell saves UTF-16, and web pages have no-break spaces. */
static void make_ascii(char *text, size_t size)
{
    bool is_little = size >= 2 && !memcmp(text, "\xff\xfe", 2);
    size_t step = is_little || (size >= 2 && !memcmp(text, "\xfe\xff", 2)) ? 2 : 1, length = 0;
    for (size_t i = step == 2 && !is_little; i < size; i += step) {
        unsigned char byte = (unsigned char)text[i];
        text[length++] = (char)(byte == '\n' || byte == '\r' ? '\n'
                                : byte > ' ' && byte < 127   ? byte
                                                             : ' ');
    }
    text[length] = '\0';
}

/* Each "CL_..." key starts a line, and what else JSON has between words becomes spaces. */
static void flatten_json(char *text)
{
    for (char *at = text; *at; at++) {
        if (*at != '"') {
            if (strchr("{}[]:,\n", *at))
                *at = ' ';
            continue;
        }
        char *end = at + 1;
        while (*end && *end != '"')
            end += 1 + (end[0] == '\\' && end[1]);
        if (!*end)
            return;
        bool is_key = !strncmp(at + 1, "CL_", 3) && end[1 + strspn(end + 1, " \n")] == ':';
        *at = is_key ? '\n' : ' ';
        *(at = end) = ' ';
    }
}

/* Drops repeated spaces, quoting marks from e-mail, and the [PLATFORM/0] of --raw. */
static void tidy_lines(char *text)
{
    char *out = text;
    for (const char *at = text; *at;) {
        at += strspn(at, " >");
        if (*at == '[' && at[strcspn(at, "]\n")] == ']')
            at += strcspn(at, "]") + 1;
        char *line = out;
        for (; *at && *at != '\n'; at++)
            if (*at != ' ' || (out > line && at[1] > ' '))
                *out++ = *at;
        if (*at)
            *out++ = *at++;
    }
    *out = '\0';
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *after(const char *line, const char *label)
{
    /* Every line is held against every row, and the first letter settles nearly all of those. */
    if (!label || (*line | ' ') != (*label | ' '))
        return NULL;
    size_t length = strlen(label);
    if (strncasecmp(line, label, length) != 0)
        return NULL;
    line += length + (line[length] == ':');
    return *line > ' ' ? NULL : line + (*line == ' ');
}

/* Null if the line is about something else. */
static const char *value_in(const char *line, const struct row *row)
{
    static const char prefix[] = "CL_DEVICE_";
    const char *value = after(line, row->label);
    if (value || *line != *prefix || strncmp(line, prefix, sizeof prefix - 1) != 0)
        return value;
    return after(line + sizeof prefix - 1, row->key);
}

static bool mentions(const char *value, const char *word)
{
    return memmem(value, strcspn(value, "\n"), word, strlen(word)) != NULL;
}

static void note(struct weft_listing *listing, unsigned field, uint64_t value)
{
    if (!listing->has[field])
        listing->values[field] = value;
    listing->has[field] = true;
}

/* A value that starts with no digit is a longer label's, or clinfo's note of a failed query. */
static bool read_numbers(struct weft_listing *listing, const struct row *row, const char *value)
{
    for (unsigned i = 0; i <= row->further && isdigit((unsigned char)*value); i++) {
        char *end = NULL;
        errno = 0;
        uint64_t number = strtoull(value, &end, 10);
        if (errno || (*end && !strchr(" \nx,", *end)) || (*end == ',' && end[1] > ' '))
            return false;
        note(listing, row->first + i, number);
        value = end + strspn(end, " x");
    }
    return true;
}

static void read_names(struct weft_listing *listing, const char *value)
{
    for (size_t length; *value && *value != '\n'; value += length + (value[length] == ' ')) {
        length = strcspn(value, " :\n");
        size_t used = strlen(listing->names);
        if (!strncmp(value, "cl_", 3) || !strncmp(value, "__opencl_c_", 11))
            snprintf(listing->names + used, sizeof listing->names - used, " %.*s", (int)length,
                     value);
        length = strcspn(value, " \n");
    }
}

static bool read_value(struct weft_listing *listing, const struct row *row, const char *value)
{
    static const char *const svm_bits[] = {"COARSE_GRAIN_BUFFER", "FINE_GRAIN_BUFFER",
                                           "FINE_GRAIN_SYSTEM", "SVM_ATOMICS"};
    switch (row->form) {
    case NUMBERS: return read_numbers(listing, row, value);
    case NAMES: read_names(listing, value); break;
    case TRUTH:
        note(listing, row->first,
             *value == '1' || mentions(value, "Yes") || mentions(value, "CL_TRUE") ||
                 mentions(value, "true"));
        break;
    case TYPE:
        note(listing, row->first,
             mentions(value, "GPU")                                  ? GPU
             : mentions(value, "CPU")                                ? CPU
             : mentions(value, "ustom") || mentions(value, "CUSTOM") ? CUSTOM
                                                                     : ACCELERATOR);
        break;
    case VERSION:
        value = after(value, "OpenCL");
        if (!value || value[0] < '1' || value[0] > '9' || value[1] != '.' ||
            !isdigit((unsigned char)value[2]))
            return false;
        note(listing, row->first, (uint64_t)(value[0] - '0') * 100 + (value[2] - '0') * 10);
        break;
    case SVM_BITS:
        for (unsigned i = 0; i < 4; i++)
            note(listing, row->first + i, mentions(value, svm_bits[i]));
        break;
    }
    return true;
}

/* AMD's program starts with the type, and gives the name near the end. */
static bool starts_device(const char *line)
{
    static const char amd_start[] = "Device Type: CL_DEVICE_TYPE_";
    return value_in(line, &name_row) || !strncmp(line, amd_start, strlen(amd_start));
}

static void read_name(struct weft_listing *listing, const char *line)
{
    const char *name = value_in(line, &name_row);
    name = name ? name : after(line, "Board name:");
    name = name ? name : after(line, "Name:");
    if (name && !listing->name[0])
        snprintf(listing->name, sizeof listing->name, "%.*s", (int)strcspn(name, "\n"), name);
}

static bool ends_device(const char *line)
{
    return !*line || starts_device(line) || after(line, "Platform Name") ||
           after(line, "CL_PLATFORM_NAME");
}

static bool read_device(struct weft_listing *listing, const char *start)
{
    memset(listing, 0, sizeof *listing);
    bool is_readable = true;
    for (const char *line = start; line == start || !ends_device(line); line = next_line(line)) {
        if (*line == '\n')
            continue;
        read_name(listing, line);
        /* A list may go on over further lines, or have been wrapped by a terminal. */
        if (!strncmp(line, "cl_", 3) || !strncmp(line, "__opencl_c_", 11))
            read_names(listing, line);
        for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
            const char *value = value_in(line, row);
            if (value && !read_value(listing, row, value))
                is_readable = fail(listing, "the value in '%.*s' is not as clinfo prints it",
                                   (int)strcspn(line, "\n"), line);
        }
    }
    return is_readable;
}

static bool is_whole(struct weft_listing *listing, bool needs_names)
{
    const char *lacking =
        needs_names && !strstr(listing->names, " cl_") ? "Device Extensions" : NULL;
    for (const struct row *row = rows + REQUIRED_ROWS; row-- > rows;)
        if (!listing->values[row->first])
            lacking = row->label;
    return !lacking ||
           fail(listing, "it gives no '%s' for %s; save the whole output of clinfo, without -l",
                lacking, listing->name);
}

static bool is_chosen(const struct weft_listing *listing, unsigned number, const char *choice)
{
    if (!choice)
        return listing->values[WEFT_LISTED_TYPE] == GPU;
    if (strlen(choice) <= 2 && !choice[strspn(choice, "0123456789")])
        return strtoul(choice, NULL, 10) == number;
    return strcasestr(listing->name, choice) != NULL;
}

static bool choose_device(struct weft_listing *listing, const char *text, const char *choice,
                          bool needs_names)
{
    const char *first = NULL;
    char seen[320] = "";
    unsigned count = 0;
    /* The devices are named once more at the end, with no limits. */
    for (const char *line = text; *line && !after(line, "NULL platform behavior");
         line = next_line(line)) {
        if (!starts_device(line))
            continue;
        bool is_readable = read_device(listing, line);
        if (is_chosen(listing, count, choice))
            return is_readable && is_whole(listing, needs_names);
        first = first ? first : line;
        snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "%s%u: %s", count ? ", " : "",
                 count, listing->name);
        count++;
    }
    if (!first)
        return fail(listing, "it names no device; it should be the output of clinfo, plain or with "
                             "--raw or --json");
    if (choice)
        return fail(listing, "it has no device '%.60s', only %s", choice, seen);
    return read_device(listing, first) && is_whole(listing, needs_names);
}

bool weft_listing_parse(struct weft_listing *listing, char *bytes, size_t size, const char *choice)
{
    make_ascii(bytes, size);
    char *json = strstr(bytes, "\"CL_DEVICE_NAME\"");
    if (json)
        flatten_json(json);
    tidy_lines(bytes);
    return choose_device(listing, bytes, choice, true);
}

bool weft_listing_load(struct weft_listing *listing, const char *source, const char *choice)
{
    if (!strcmp(source, "gpu"))
        return choose_device(listing, typical_gpu, NULL, false);
    FILE *file = fopen(source, "rbe");
    if (!file)
        return fail(listing, "%s", strerror(errno));
    char *bytes = malloc(WEFT_MAX_LISTING_BYTES + 1);
    size_t size = bytes ? fread(bytes, 1, WEFT_MAX_LISTING_BYTES + 1, file) : 0;
    bool is_read = false;
    if (!bytes || ferror(file))
        fail(listing, "%s", strerror(errno));
    else if (size > WEFT_MAX_LISTING_BYTES)
        fail(listing, "it has over %d MiB, which is too much for the output of clinfo",
             WEFT_MAX_LISTING_BYTES >> 20);
    else
        is_read = weft_listing_parse(listing, bytes, size, choice);
    free(bytes);
    fclose(file);
    return is_read;
}

bool weft_listing_names(const struct weft_listing *listing, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = listing->names; (at = strstr(at, name)); at += length)
        if (at[-1] == ' ' && at[length] <= ' ')
            return true;
    return false;
}
