/* Parses each conversion, and has the C library print one element of it at a time. */
#include "runtime/exec/printf.h"

#include "runtime/os/stream.h"

#include <string.h>

enum { MAX_FIELD = 1 << 16 }; /* for widths and precisions */

struct arguments {
    const struct weft_printf_type *type;
    const uint64_t *values;
};

struct conversion {
    char flags[8];
    int width;
    int precision;  /* negative if there is none */
    unsigned count; /* of elements */
    unsigned bits;  /* that the length modifier asks for */
    char letter;
};

static struct arguments take(struct arguments *arguments)
{
    struct arguments next = *arguments;
    if (next.type->kind != WEFT_PRINTF_END) {
        arguments->values += next.type->count;
        arguments->type++;
    }
    return next;
}

static bool skip(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length;
    return true;
}

/* Stops growing just past MAX_FIELD. */
static int parse_digits(const char **text)
{
    int number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        if (number <= MAX_FIELD)
            number = number * 10 + (**text - '0');
    return number;
}

static bool parse_field(const char **text, struct arguments *arguments, int *field)
{
    if (skip(text, "*")) {
        struct arguments given = take(arguments);
        if (given.type->kind != WEFT_PRINTF_INTEGER)
            return false;
        *field = (int)given.values[0];
    } else {
        *field = parse_digits(text);
    }
    return -MAX_FIELD <= *field && *field <= MAX_FIELD;
}

static unsigned parse_length(const char **text)
{
    static const struct {
        char modifier[3];
        unsigned char bits;
    } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64},
                   {"l", 64}, {"z", 64},  {"t", 64}, {"j", 64}};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (skip(text, lengths[i].modifier))
            return lengths[i].bits;
    return 0;
}

/* Moves `text` from just after the % to the end of the conversion, even of a bad one. */
static bool parse(const char **text, struct arguments *arguments, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1, .count = 1};
    for (; **text && strchr("-+ #0", **text); ++*text)
        if (!strchr(conversion->flags, **text))
            conversion->flags[strlen(conversion->flags)] = **text;
    bool valid = parse_field(text, arguments, &conversion->width);
    if (skip(text, "."))
        valid &= parse_field(text, arguments, &conversion->precision);
    if (skip(text, "v"))
        conversion->count = parse_digits(text);
    conversion->bits = parse_length(text);
    conversion->letter = **text;
    if (!**text)
        return false;
    ++*text;
    return valid && conversion->count > 0;
}

static bool accepts(const struct conversion *conversion, const struct weft_printf_type *type)
{
    static const char *const letters[] = {
        [WEFT_PRINTF_END] = "",          [WEFT_PRINTF_INTEGER] = "diouxXcp",
        [WEFT_PRINTF_REAL] = "fFeEgGaA", [WEFT_PRINTF_POINTER] = "spdiouxX",
        [WEFT_PRINTF_OTHER] = "",
    };
    return strchr(letters[type->kind], conversion->letter) && conversion->count <= type->count;
}

static uint64_t extend(uint64_t value, const struct conversion *conversion,
                       const struct weft_printf_type *type)
{
    unsigned wanted = conversion->bits;
    if (!wanted)
        wanted = conversion->count > 1 ? type->bits : 32;
    unsigned unused = 64 - (wanted < type->bits ? wanted : type->bits);
    if (conversion->letter == 'd' || conversion->letter == 'i')
        return (uint64_t)((int64_t)(value << unused) >> unused);
    return value << unused >> unused;
}

static int print_element(FILE *stream, const struct conversion *conversion,
                         const struct weft_printf_type *type, uint64_t value)
{
    bool is_integer = strchr("diouxX", conversion->letter);
    char format[24];
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
             conversion->letter);
    int width = conversion->width;
    int precision = conversion->precision;
    if (is_integer)
        return fprintf(stream, format, width, precision,
                       (unsigned long long)extend(value, conversion, type));
    if (conversion->letter == 'c')
        return fprintf(stream, format, width, -1, (int)(unsigned char)value);
    if (conversion->letter == 'p')
        return fprintf(stream, format, width, -1, (void *)value);
    if (conversion->letter == 's')
        return fprintf(stream, format, width, precision, value ? (const char *)value : "(null)");
    double real;
    memcpy(&real, &value, sizeof real);
    return fprintf(stream, format, width, precision, real);
}

static bool print_conversion(FILE *stream, const char **text, struct arguments *arguments)
{
    const char *start = (*text)++;
    if (skip(text, "%"))
        return fputc('%', stream) != EOF;
    struct conversion conversion;
    bool valid = parse(text, arguments, &conversion);
    struct arguments argument = take(arguments);
    if (!valid || !accepts(&conversion, argument.type)) {
        fwrite(start, 1, *text - start, stream);
        return false;
    }
    for (unsigned i = 0; i < conversion.count; i++) {
        if (i > 0)
            fputc(',', stream);
        valid &= print_element(stream, &conversion, argument.type, argument.values[i]) >= 0;
    }
    return valid;
}

bool weft_print_formatted(FILE *stream, const char *format, const struct weft_printf_type *types,
                          const uint64_t *values)
{
    void *begun = weft_stream_begin(stream);
    if (!begun)
        return false;
    struct arguments arguments = {types, values};
    bool printed = true;
    while (*format) {
        size_t length = strcspn(format, "%");
        printed &= fwrite(format, 1, length, stream) == length;
        format += length;
        if (*format)
            printed &= print_conversion(stream, &format, &arguments);
    }
    weft_stream_end(stream, begun);
    return printed;
}

int weft_rt_printf(const char *format, const struct weft_printf_type *types, const uint64_t *values)
{
    FILE *output = format ? weft_output_open(stdout) : NULL;
    if (!output)
        return -1;
    bool is_printed = weft_print_formatted(output, format, types, values);
    weft_output_close(stdout, output);
    return is_printed ? 0 : -1;
}
