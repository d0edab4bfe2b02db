/* Jansson alone would refuse what most languages print for a diverged game (NaN, Inf), and all of
 * Fortran's numbers. So an object is cut into its members here, and only its keys go to Jansson. */
#include "simulator/reply.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 80 };

typedef struct {
    const char *start, *end;
} Span;

static size_t length_of(Span text) { return (size_t)(text.end - text.start); }
static int quoted_length(Span text) { return (int)min_size(length_of(text), LONGEST_QUOTE); }

static Span trimmed(Span text) {
    while (text.start < text.end && isspace((unsigned char)*text.start)) text.start++;
    while (text.start < text.end && isspace((unsigned char)text.end[-1])) text.end--;
    return text;
}

/* Takes `before` and `after` off the ends of the text, if it has both. */
static bool unwrap(Span *text, const char *before, const char *after) {
    size_t head = strlen(before), tail = strlen(after);
    if (length_of(*text) < head + tail || memcmp(text->start, before, head) != 0 ||
        memcmp(text->end - tail, after, tail) != 0)
        return false;
    *text = trimmed((Span){text->start + head, text->end - tail});
    return true;
}

/* Fortran writes 1.0D+00, and 1.0-100 when the exponent leaves no room for its letter. */
static void respell_exponent(char *number) {
    char *mantissa = number + (*number == '-' || *number == '+');
    char *rest = mantissa + strspn(mantissa, "0123456789.");
    if (rest == mantissa) return;
    if (*rest == 'D' || *rest == 'd') *rest = 'e';
    if ((*rest == '-' || *rest == '+') && strlen(rest) == 4 && strchr(mantissa, '.')) {
        memmove(rest + 1, rest, 5);
        *rest = 'e';
    }
}

static bool read_number(Span text, double *value) {
    static const char *const wrappers[][2] = {{"[1] ", ""},         {"[", "]"},
                                              {"np.float64(", ")"}, {"np.float32(", ")"},
                                              {"np.int64(", ")"},   {"\"", "\""}};
    static const char *const no_value[] = {"null", "NA", "None", NULL};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) unwrap(&text, wrappers[i][0], wrappers[i][1]);
    size_t length = length_of(text);
    if (!length || length > LONGEST_NUMBER || memchr(text.start, '\0', length)) return false;
    char number[LONGEST_NUMBER + 2], *end;
    memcpy(number, text.start, length);
    number[length] = '\0';
    respell_exponent(number);
    *value = strtod(number, &end);
    if (!*end) return true;
    *value = NAN;
    return name_index(no_value, number) >= 0;
}

/* The first `wanted` outside quotes and brackets, or the end; NULL if those do not close. */
static const char *find_outside(Span text, char wanted) {
    int depth = 0;
    char quote = 0;
    for (const char *c = text.start; c < text.end; c++) {
        if (quote && *c == '\\' && c + 1 < text.end) c++;
        else if (quote) quote = *c == quote ? '\0' : quote;
        else if (*c == '"' || *c == '\'') quote = *c;
        else if (*c == '{' || *c == '[' || *c == '(') depth++;
        else if ((*c == '}' || *c == ']' || *c == ')') && --depth < 0) return NULL;
        else if (*c == wanted && !depth) return c;
    }
    return depth || quote ? NULL : text.end;
}

/* The key's place, or keys->count. */
static size_t find_key(const Keys *keys, Span name) {
    json_auto_t *decoded = memchr(name.start, '\\', length_of(name))
                               ? json_loadb(name.start, length_of(name), JSON_DECODE_ANY, NULL)
                               : NULL;
    const char *text = json_string_value(decoded);
    name = text ? (Span){text, text + strlen(text)} : (Span){name.start + 1, name.end - 1};
    size_t key = 0;
    while (key < keys->count && (strlen(keys->names[key]) != length_of(name) ||
                                 memcmp(keys->names[key], name.start, length_of(name)) != 0))
        key++;
    return key;
}

static bool is_quoted(Span text) {
    return length_of(text) >= 2 && (*text.start == '"' || *text.start == '\'') &&
           text.end[-1] == *text.start;
}

static bool read_members(Span line, Span members, const Keys *keys, double *values, bool *found,
                         forage_error *error) {
    while (length_of(members)) {
        const char *comma = find_outside(members, ',');
        const char *colon = comma ? find_outside((Span){members.start, comma}, ':') : NULL;
        Span name = trimmed((Span){members.start, colon ? colon : members.start});
        if (!colon || colon == comma || !is_quoted(name))
            return failure(error, "its result is not a JSON object: '%.*s'", quoted_length(line),
                           line.start);
        Span value = trimmed((Span){colon + 1, comma});
        members = trimmed((Span){comma + (comma < members.end), members.end});
        size_t key = find_key(keys, name);
        if (key == keys->count) continue;
        if (found[key]) return failure(error, "its result has '%s' twice", keys->names[key]);
        if (!read_number(value, &values[key]))
            return failure(error, "'%s' in its result is not a number: '%.*s'", keys->names[key],
                           quoted_length(value), value.start);
        found[key] = true;
    }
    return true;
}

static bool read_bare(Span line, double *value, forage_error *error) {
    return read_number(line, value) ||
           failure(error, "its result is neither a number nor a JSON object: '%.*s'",
                   quoted_length(line), line.start);
}

ReplyKind reply_read(const char *text, size_t length, const Keys *keys, double *values,
                     forage_error *error) {
    if (length > LONGEST_REPLY) {
        forage_error_set(error, FORAGE_FAILED, "its result is longer than the limit of 1 MiB");
        return REPLY_GARBLED;
    }
    Span line = trimmed((Span){text, text + length});
    unwrap(&line, "\xef\xbb\xbf", "");
    Span members = line;
    bool is_object = unwrap(&members, "{", "}");
    bool found[FORAGE_MAX_MEASURES] = {!is_object};
    if (!(is_object ? read_members(line, members, keys, values, found, error)
                    : read_bare(line, values, error)))
        return REPLY_GARBLED;
    bool is_invalid = !is_object && !isfinite(values[0]); /* that needs no names */
    for (size_t key = 0; key < keys->count; key++) {
        if (is_invalid) values[key] = values[0];
        if (is_invalid || found[key]) continue;
        forage_error_set(error, FORAGE_BAD_INPUT, "its result has no '%s': %.*s%s",
                         keys->names[key], (int)min_size(length_of(line), 400), line.start,
                         is_object ? "; --objective and --constraint name the keys to use"
                                   : "; give an object with each objective and constraint by name");
        return REPLY_INCOMPLETE;
    }
    return REPLY_READ;
}
