#include "compiler/program/options.h"

#include "compiler/os/files.h"
#include "compiler/support/memory.h"

#include <string.h>
#include <strings.h>

/* The first is the default. */
static const struct weft_language languages[] = {
    {"CL1.2", "CL1.2", 120, false},        {"CL1.0", "CL1.0", 100, false},
    {"CL1.1", "CL1.1", 110, false},        {"CL2.0", "CL2.0", 200, false},
    {"CL3.0", "CL3.0", 300, false},        {"CL3.1", "CL3.0", 310, false},
    {"CLC++", "CLC++1.0", 200, true},      {"CLC++1.0", "CLC++1.0", 200, true},
    {"CLC++2021", "CLC++2021", 300, true},
};

static const struct {
    const char *name;
    unsigned flags;
    bool for_clang;
} switches[] = {
    {"-cl-single-precision-constant", 0, true},
    {"-cl-denorms-are-zero", WEFT_OPTION_FLUSH_DENORMALS, false},
    {"-cl-fp32-correctly-rounded-divide-sqrt", 0, true},
    /* Kept from Clang, which would mark every function optnone and noinline. */
    {"-cl-opt-disable", WEFT_OPTION_NO_OPTIMISING, false},
    {"-cl-strict-aliasing", 0, false},
    {"-cl-uniform-work-group-size", WEFT_OPTION_UNIFORM_GROUPS, false},
    {"-cl-no-subgroup-ifp", 0, false},
    {"-cl-mad-enable", 0, true},
    {"-cl-no-signed-zeros", 0, true},
    {"-cl-no-signed-zeroes", 0, false}, /* as older specifications spell it */
    {"-cl-unsafe-math-optimizations", 0, true},
    {"-cl-finite-math-only", 0, true},
    {"-cl-fast-relaxed-math", WEFT_OPTION_RELAXED_MATH, true},
    {"-cl-kernel-arg-info", WEFT_OPTION_ARGUMENT_INFO, false},
    {"-w", WEFT_OPTION_NO_WARNINGS, true},
    {"-Werror", WEFT_OPTION_WARNINGS_FAIL, true},
    {"-g", WEFT_OPTION_DEBUG_INFO, false},
    {"-create-library", WEFT_OPTION_CREATE_LIBRARY, false},
    {"-enable-link-options", WEFT_OPTION_LINK_OPTIONS, false},
};

/* How other vendors' tuning options begin. */
static const char *const foreign_prefixes[] = {
    "-cl-nv-",   "-nv-",   "-cl-intel-", "-ze-",      "-cl-amd-",    "-cl-arm-",
    "-cl-qcom-", "-qcom-", "-fbin-",     "-fno-bin-", "-save-temps", "-O",
};

struct parser {
    const char *next;
    char *words; /* where the next word is written; none is longer than its text */
    bool parentheses_close;
    struct weft_options *options;
    struct weft_pool *pool;
    struct weft_text *log;
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool takes_value(const char *word)
{
    return word[0] == '-' && (word[1] == 'D' || word[1] == 'U' || word[1] == 'I');
}

/* Copies one word without its quotes, and returns its end in `text`. Spaces inside parentheses
 * belong to the word if `nesting`; it then returns null if they do not close. */
static const char *copy_word(const char *text, char *word, bool nesting, bool escapes,
                             char *open_quote)
{
    /* Elsewhere a single quote starts a character constant, as in -DC='a'. */
    const char *quotable = text + (takes_value(text) ? 2 : 0);
    size_t depth = 0;
    char quote = 0;
    for (; *text && (quote || depth || !is_space(*text)); text++) {
        if (escapes && *text == '\\' && quote != '\'' &&
            (text[1] == '"' || (!quote && text[1] == ' '))) {
            *word++ = *++text;
        } else if (quote ? *text == quote : *text == '"' || (*text == '\'' && text == quotable)) {
            quote = quote ? '\0' : *text;
        } else {
            if (nesting && !quote)
                depth += (*text == '(') - (*text == ')' && depth);
            *word++ = *text;
        }
    }
    *word = '\0';
    *open_quote = quote;
    return depth ? NULL : text;
}

/* Sets `*word` to null at the end of the text. `option` is the one that it belongs to, or null. */
static bool take_word(struct parser *parser, const char *option, const char **word)
{
    while (is_space(*parser->next))
        parser->next++;
    *word = NULL;
    if (!*parser->next)
        return true;
    option = option ? option : parser->next;
    bool nesting = parser->parentheses_close && starts_with(option, "-D");
    bool escapes = !(weft_backslash_parts_folders && starts_with(option, "-I"));
    char open_quote;
    const char *end = copy_word(parser->next, parser->words, nesting, escapes, &open_quote);
    if (!end) {
        parser->parentheses_close = false; /* so that the text is not scanned over and over */
        end = copy_word(parser->next, parser->words, false, escapes, &open_quote);
    }
    if (open_quote) {
        weft_text_print(parser->log, "error: a quote is not closed in the option %.200s\n",
                        parser->next);
        return false;
    }
    parser->next = end;
    *word = parser->words;
    parser->words += strlen(parser->words) + 1;
    return true;
}

static void pass_to_clang(struct parser *parser, const char *word)
{
    weft_words_add(parser->pool, &parser->options->clang, word);
}

static bool parse_value(struct parser *parser, const char *word)
{
    const char *value = word + 2;
    if (!*value && !take_word(parser, word, &value))
        return false;
    if (!value || (word[1] != 'I' && !*value)) {
        weft_text_print(parser->log, "error: the option %s needs a %s after it\n", word,
                        word[1] == 'I' ? "directory" : "macro name");
        return false;
    }
    pass_to_clang(parser, weft_pool_copy(parser->pool, word, 2));
    pass_to_clang(parser, *value ? value : ".");
    return true;
}

const struct weft_language *weft_language_named(const char *name)
{
    for (size_t i = 0; i < WEFT_COUNT(languages); i++)
        if (strcasecmp(name, languages[i].name) == 0)
            return &languages[i];
    return NULL;
}

static bool parse_language(struct parser *parser, const char *name)
{
    const struct weft_language *language = weft_language_named(name);
    if (language) {
        parser->options->language = language;
        parser->options->flags |= WEFT_OPTION_NAMED_LANGUAGE;
        return true;
    }
    weft_text_print(parser->log,
                    "error: -cl-std=%.200s names no language; use CL1.0, CL1.1, CL1.2, CL2.0, "
                    "CL3.0, CL3.1, CLC++ or CLC++2021\n",
                    name);
    return false;
}

static bool parse_option(struct parser *parser, const char *word)
{
    for (size_t i = 0; i < WEFT_COUNT(switches); i++) {
        if (strcmp(word, switches[i].name) == 0) {
            parser->options->flags |= switches[i].flags;
            if (switches[i].for_clang)
                pass_to_clang(parser, word);
            return true;
        }
    }
    if (takes_value(word))
        return parse_value(parser, word);
    if (starts_with(word, "-cl-std="))
        return parse_language(parser, word + strlen("-cl-std="));
    if (starts_with(word, "-W") && word[2] && !strchr(word, ',')) {
        pass_to_clang(parser, word);
        return true;
    }
    for (size_t i = 0; i < WEFT_COUNT(foreign_prefixes); i++) {
        if (starts_with(word, foreign_prefixes[i])) {
            weft_text_print(parser->log, "note: ignoring %.200s, which tunes another driver\n",
                            word);
            return true;
        }
    }
    weft_text_print(parser->log, "error: unknown option '%.200s'\n", word);
    return false;
}

static bool check_link_options(unsigned flags, bool linking, struct weft_text *log)
{
    if (!linking && flags & (WEFT_OPTION_CREATE_LIBRARY | WEFT_OPTION_LINK_OPTIONS)) {
        weft_text_print(log, "error: only clLinkProgram takes -create-library and "
                             "-enable-link-options\n");
        return false;
    }
    if (flags & WEFT_OPTION_LINK_OPTIONS && !(flags & WEFT_OPTION_CREATE_LIBRARY)) {
        weft_text_print(log, "error: -enable-link-options needs -create-library\n");
        return false;
    }
    return true;
}

bool weft_parse_options(const char *text, bool linking, struct weft_options *options,
                        struct weft_pool *pool, struct weft_text *log)
{
    *options = (struct weft_options){.language = &languages[0]};
    struct parser parser = {
        .next = text,
        .words = weft_pool_allocate(pool, strlen(text) + 1),
        .parentheses_close = true,
        .options = options,
        .pool = pool,
        .log = log,
    };
    for (const char *word; take_word(&parser, NULL, &word);) {
        if (!word)
            return check_link_options(options->flags, linking, log);
        if (!parse_option(&parser, word))
            break;
    }
    return false;
}
