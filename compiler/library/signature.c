#include "compiler/library/signature.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SUBSTITUTIONS = 36, MAX_NUMBER = 1000 };

struct parser {
    const char *next;
    struct weft_parameter substitutions[MAX_SUBSTITUTIONS];
    unsigned count;
};

static bool accept(struct parser *parser, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(parser->next, text, length) != 0)
        return false;
    parser->next += length;
    return true;
}

static bool parse_number(struct parser *parser, unsigned *number)
{
    if (!isdigit((unsigned char)*parser->next))
        return false;
    char *end;
    unsigned long value = strtoul(parser->next, &end, 10);
    parser->next = end;
    *number = (unsigned)value;
    return value <= MAX_NUMBER;
}

static bool take_text(struct parser *parser, size_t length, char *text, size_t capacity)
{
    if (length >= capacity || strnlen(parser->next, length) < length)
        return false;
    memcpy(text, parser->next, length);
    text[length] = '\0';
    parser->next += length;
    return true;
}

static bool parse_name(struct parser *parser, char *name, size_t capacity)
{
    unsigned length;
    return parse_number(parser, &length) && take_text(parser, length, name, capacity);
}

static bool remember(struct parser *parser, const struct weft_parameter *parameter)
{
    if (parser->count == MAX_SUBSTITUTIONS)
        return false;
    parser->substitutions[parser->count++] = *parameter;
    return true;
}

static bool parse_substitution(struct parser *parser, struct weft_parameter *parameter)
{
    unsigned index = 0;
    char digit = *parser->next;
    if (isdigit((unsigned char)digit) || isupper((unsigned char)digit)) {
        index = 1 + (unsigned)(digit <= '9' ? digit - '0' : digit - 'A' + 10);
        parser->next++;
    }
    if (!accept(parser, "_") || index >= parser->count)
        return false;
    *parameter = parser->substitutions[index];
    return true;
}

static bool parse_scalar(struct parser *parser, struct weft_parameter *parameter)
{
    size_t length = *parser->next == 'D' ? 2 : 1;
    return (length == 2 || islower((unsigned char)*parser->next)) &&
           take_text(parser, length, parameter->type, sizeof parameter->type);
}

static bool parse_value(struct parser *parser, struct weft_parameter *parameter)
{
    *parameter = (struct weft_parameter){.width = 1};
    if (accept(parser, "S"))
        return parse_substitution(parser, parameter);
    if (accept(parser, "Dv"))
        return parse_number(parser, &parameter->width) && accept(parser, "_") &&
               parse_scalar(parser, parameter) && remember(parser, parameter);
    if (accept(parser, "U7_Atomic")) {
        if (!parse_scalar(parser, parameter))
            return false;
        parameter->type[strlen(parameter->type)] = '!';
        return remember(parser, parameter);
    }
    if (isdigit((unsigned char)*parser->next))
        return parse_name(parser, parameter->type, sizeof parameter->type) &&
               remember(parser, parameter);
    return parse_scalar(parser, parameter);
}

static bool parse_pointer(struct parser *parser, struct weft_parameter *parameter)
{
    unsigned address_space = 0;
    if (accept(parser, "U3AS")) {
        if (!isdigit((unsigned char)*parser->next))
            return false;
        address_space = (unsigned)(*parser->next++ - '0');
    }
    accept(parser, "V");
    accept(parser, "K");
    if (!parse_value(parser, parameter) || parameter->is_pointer)
        return false;
    /* The qualified pointee counts as a substitution, even if `private` left no trace. */
    if (parameter->address_space == 0) {
        parameter->address_space = address_space;
        if (!remember(parser, parameter))
            return false;
    }
    parameter->is_pointer = true;
    return remember(parser, parameter);
}

bool weft_signature_parse(const char *mangled, struct weft_signature *signature)
{
    struct parser parser;
    parser.next = mangled;
    parser.count = 0;
    if (!accept(&parser, "_Z") || !parse_name(&parser, signature->name, sizeof signature->name))
        return false;
    for (signature->count = 0; *parser.next; signature->count++) {
        if (signature->count == WEFT_SIGNATURE_PARAMETERS)
            return false;
        struct weft_parameter *parameter = &signature->parameters[signature->count];
        if (!(accept(&parser, "P") ? parse_pointer : parse_value)(&parser, parameter))
            return false;
    }
    return true;
}

void weft_signature_key(const struct weft_signature *signature, char key[WEFT_SIGNATURE_KEY])
{
    _Static_assert(WEFT_SIGNATURE_NAME + WEFT_SIGNATURE_PARAMETERS * (WEFT_SIGNATURE_TYPE + 12) <
                       WEFT_SIGNATURE_KEY,
                   "every key fits");
    int length = snprintf(key, WEFT_SIGNATURE_KEY, "%s", signature->name);
    for (unsigned i = 0; i < signature->count; i++) {
        const struct weft_parameter *parameter = &signature->parameters[i];
        length += snprintf(key + length, (size_t)(WEFT_SIGNATURE_KEY - length), " %s.%u%s%u",
                           parameter->type, parameter->width, parameter->is_pointer ? "*" : ".",
                           parameter->address_space);
    }
}
