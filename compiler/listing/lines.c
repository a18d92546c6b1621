/* Undoes what terminals, editors and e-mail do to a listing. */
#include "compiler/listing/listing.h"

#include "compiler/os/utf16.h"

#include <ctype.h>
#include <json-c/json.h>
#include <string.h>

static bool has_byte_order_mark(struct weft_bytes bytes)
{
    return bytes.size >= 2 &&
           (!memcmp(bytes.data, "\xff\xfe", 2) || !memcmp(bytes.data, "\xfe\xff", 2));
}

/* The length of a colour code, whose escape character a copy may have lost or spelled out. */
static size_t colour_code_length(const char *text)
{
    static const char *const escapes[] = {"\033[",  "^[[",      "\\033[", "\\e[",
                                          "\\x1b[", "\\u001b[", "["};
    if (!strncmp(text, "\033(B", 3))
        return 3;
    for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++) {
        size_t length = strlen(escapes[i]);
        if (strncmp(text, escapes[i], length) != 0)
            continue;
        length += strspn(text + length, "0123456789;?");
        if (text[length] == 'm' || text[length] == 'K' || (i == 0 && isalpha(text[length])))
            return length + 1;
    }
    return 0;
}

/* clinfo's own words are ASCII, so any other byte, as of a no-break space, parts words. */
static void keep_ascii(char *text)
{
    char *out = text;
    for (const char *at = text; *at;) {
        size_t skipped = strchr("\033^\\[", *at) ? colour_code_length(at) : 0;
        if (!skipped)
            *out++ = (char)(*at == '\n' || *at == '\r' ? '\n' : isgraph(*at & 0xff) ? *at : ' ');
        at += skipped ? skipped : 1;
    }
    *out = '\0';
}

/* The length of the "[PLATFORM/0]" that starts a line of --raw. */
static size_t raw_prefix_length(const char *line)
{
    size_t length = strcspn(line, "]\"{\n");
    return *line == '[' && line[length] == ']' && memchr(line, '/', length) ? length + 1 : 0;
}

/* Drops repeated spaces, blank lines, the quoting marks of e-mail, and the prefixes of --raw. */
static void tidy_lines(char *text)
{
    char *out = text;
    for (const char *at = text; *at;) {
        at += strspn(at, " >");
        at += raw_prefix_length(at);
        char *line = out;
        for (; *at && *at != '\n'; at++)
            if (*at != ' ' || (out > line && at[1] > ' '))
                *out++ = *at;
        bool has_newline = *at;
        at += has_newline;
        if (has_newline && out > line)
            *out++ = '\n';
    }
    *out = '\0';
}

static void print_json(struct weft_text *lines, json_object *value);

/* As --raw would have it. */
static void print_member(struct weft_text *lines, const char *key, json_object *value)
{
    if (!strcmp(key, "online"))
        weft_text_print(lines, "\n#DEVICES");
    weft_text_print(lines, strncmp(key, "CL_", 3) ? " " : "\n");
    for (; *key; key++)
        weft_text_append(lines, key, *key != '\n');
    print_json(lines, value);
}

/* A device starts with its name, whatever order a formatter has given the members. */
static void print_json(struct weft_text *lines, json_object *value)
{
    static const char first[] = "CL_DEVICE_NAME";
    if (json_object_is_type(value, json_type_object)) {
        if (json_object_object_get(value, first))
            print_member(lines, first, json_object_object_get(value, first));
        json_object_object_foreach(value, key,
                                   member) if (strcmp(key, first) != 0 && strcmp(key, "raw") != 0)
            print_member(lines, key, member);
    } else if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            print_json(lines, json_object_array_get_idx(value, i));
    } else if (value) {
        weft_text_print(lines, " %s", json_object_get_string(value));
    }
}

static bool replace_json(struct weft_text *lines, struct weft_text *fault)
{
    const char *start = strstr(lines->bytes, "\n{");
    start = start && *lines->bytes != '{' ? start : strchr(lines->bytes, '{');
    enum json_tokener_error error = json_tokener_error_parse_unexpected;
    json_object *root = start ? json_tokener_parse_verbose(start, &error) : NULL;
    if (!root) {
        weft_text_print(fault,
                        "its JSON is damaged (%s), as when lines are wrapped or cut; save it with "
                        "'clinfo --json >FILE'",
                        json_tokener_error_desc(error));
        return false;
    }
    lines->length = 0;
    weft_text_append(lines, "\n", 1);
    print_json(lines, root);
    json_object_put(root);
    keep_ascii(lines->bytes);
    tidy_lines(lines->bytes);
    return true;
}

bool weft_listing_lines(struct weft_bytes bytes, struct weft_text *lines, struct weft_text *fault)
{
    bool is_decoded = true;
    weft_text_append(lines, " ", 1);
    if (has_byte_order_mark(bytes)) /* as PowerShell saves it */
        is_decoded = weft_decode_utf16(bytes.data, bytes.size, lines);
    else
        weft_text_append(lines, bytes.data, bytes.size);
    /* Some drivers end a string with a NUL that clinfo prints, but no text is a quarter NULs. */
    size_t zeros = 0;
    for (size_t i = 0; i < lines->length; i++) {
        zeros += !lines->bytes[i];
        lines->bytes[i] = (char)(lines->bytes[i] ? lines->bytes[i] : ' ');
    }
    if (!is_decoded || zeros > lines->length / 4) {
        weft_text_print(fault, "it is not text in UTF-8, or in UTF-16 with a byte-order mark");
        return false;
    }
    keep_ascii(lines->bytes);
    tidy_lines(lines->bytes);
    bool is_json =
        strstr(lines->bytes, "\"CL_DEVICE_NAME\"") || strstr(lines->bytes, "\"platforms\"");
    return !is_json || replace_json(lines, fault);
}
