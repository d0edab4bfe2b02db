/* Jansson alone would refuse what most languages print for a diverged game (NaN, Inf), and all of
 * Fortran's numbers. So an object is cut into its members here, and only its keys go to Jansson. */
#include "simulator/reply.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 80, LONGEST_OUTPUT_NAME = 300 };

typedef struct {
    const char *start, *end;
} Token;

static size_t length_of(Token text) { return (size_t)(text.end - text.start); }
static int quoted_length(Token text) { return (int)min_size(length_of(text), LONGEST_QUOTE); }

static Token trimmed(Token text) {
    while (text.start < text.end && isspace((unsigned char)*text.start)) text.start++;
    while (text.start < text.end && isspace((unsigned char)text.end[-1])) text.end--;
    return text;
}

/* Takes `before` and `after` off the ends of the text, if it has both. */
static bool unwrap(Token *text, const char *before, const char *after) {
    size_t head = strlen(before), tail = strlen(after);
    if (length_of(*text) < head + tail || memcmp(text->start, before, head) != 0 ||
        memcmp(text->end - tail, after, tail) != 0)
        return false;
    *text = trimmed((Token){text->start + head, text->end - tail});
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

static bool read_number(Token text, double *value) {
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

bool reply_number(const char *text, size_t length, double *value) {
    return read_number(trimmed((Token){text, text + length}), value);
}

/* The first `wanted` outside quotes and brackets, or the end; NULL if those do not close. */
static const char *find_outside(Token text, char wanted) {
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

/* Takes the first item off a list that has commas between them. False if its brackets are wrong. */
static bool take_item(Token *items, Token *item) {
    const char *comma = find_outside(*items, ',');
    if (!comma) return false;
    *item = trimmed((Token){items->start, comma});
    *items = trimmed((Token){comma + (comma < items->end), items->end});
    return true;
}

static bool is_quoted(Token text) {
    return length_of(text) >= 2 && (*text.start == '"' || *text.start == '\'') &&
           text.end[-1] == *text.start;
}

/* Takes the first member off an object's, and returns its name; NULL if it is not one. */
static char *take_member(Token *members, Token *value) {
    Token member;
    const char *colon = take_item(members, &member) ? find_outside(member, ':') : NULL;
    if (!colon || colon == member.end) return NULL;
    Token name = trimmed((Token){member.start, colon});
    if (!is_quoted(name)) return NULL;
    *value = trimmed((Token){colon + 1, member.end});
    json_auto_t *decoded = memchr(name.start, '\\', length_of(name))
                               ? json_loadb(name.start, length_of(name), JSON_DECODE_ANY, NULL)
                               : NULL;
    return json_is_string(decoded) ? formatted("%s", json_string_value(decoded))
                                   : formatted("%.*s", (int)length_of(name) - 2, name.start + 1);
}

static bool unwrap_list(Token *text) { return unwrap(text, "[", "]") || unwrap(text, "(", ")"); }

typedef struct {
    const Keys *keys;
    Reply *reply;
    bool found[FORAGE_MAX_MEASURES];
    size_t others;
    forage_error *error;
} ReplyReader;

static size_t count_of(const Reply *reply) { return reply_outputs(reply).count; }

/* Adds the numbers in a value, and gives up once the reply has more than `most`. False if something
 * in it is no number. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
static bool add_numbers(Reply *reply, const char *name, Token value, size_t most, int depth) {
    if (depth > DEEPEST_OUTPUT || count_of(reply) > most || strlen(name) > LONGEST_OUTPUT_NAME)
        return false;
    Token part;
    if (unwrap(&value, "{", "}")) {
        for (char *member; length_of(value) && (member = take_member(&value, &part));
             free(member)) {
            AUTO_FREE char *path = formatted("%s.%s", name, member);
            add_numbers(reply, path, part, most, depth + 1);
        }
        return false;
    }
    if (unwrap_list(&value)) {
        for (size_t i = 0; length_of(value); i++) {
            AUTO_FREE char *path = formatted("%s[%zu]", name, i);
            if (!take_item(&value, &part) || !add_numbers(reply, path, part, most, depth + 1))
                return false;
        }
        return true;
    }
    double number;
    bool is_number = read_number(value, &number);
    if (is_number) reply_add(reply, name, number);
    return is_number;
}

/* What the run does not need is kept whole or not at all. */
static void add_other(ReplyReader *reader, const char *name, Token value) {
    Reply *reply = reader->reply;
    size_t names = reply->names.size, count = count_of(reply);
    size_t most = count + MOST_OTHER_OUTPUTS - reader->others;
    add_numbers(reply, name, value, most, 0);
    if (count_of(reply) > most) {
        reply->names.size = names;
        reply->values.size = count * sizeof(double);
    }
    reader->others += count_of(reply) - count;
}

static ReplyKind garbled(ReplyReader *reader, const char *what, Token text) {
    forage_error_set(reader->error, FORAGE_FAILED, "%s: '%.*s'", what, quoted_length(text),
                     text.start);
    return REPLY_GARBLED;
}

static ReplyKind add_key(ReplyReader *reader, size_t key, Token value) {
    const char *name = reader->keys->names[key];
    Reply *reply = reader->reply;
    size_t count = count_of(reply);
    double number;
    bool is_read = !reader->found[key];
    if (reader->keys->folds[key] != FOLD_NONE) {
        is_read = is_read && add_numbers(reply, name, value, count + MOST_OUTPUTS, 0);
        if (is_read && count_of(reply) == count) reply_add(reply, name, 0);
    } else if (is_read && (is_read = read_number(value, &number))) {
        reply_add(reply, name, number);
    }
    if (count_of(reply) > count + MOST_OUTPUTS) {
        forage_error_set(reader->error, FORAGE_BAD_INPUT,
                         "'%s' in its result has more than the limit of %d numbers", name,
                         MOST_OUTPUTS);
        return REPLY_INCOMPLETE;
    }
    if (is_read) {
        reader->found[key] = true;
        return REPLY_READ;
    }
    AUTO_FREE char *what = formatted(reader->found[key] ? "its result has '%s' twice"
                                                        : "'%s' in its result is not a number",
                                     name);
    return garbled(reader, what, value);
}

static ReplyKind read_object(ReplyReader *reader, Token line, Token members) {
    const Keys *keys = reader->keys;
    ReplyKind kind = REPLY_READ;
    for (Token value; kind == REPLY_READ && length_of(members);) {
        AUTO_FREE char *name = take_member(&members, &value);
        if (!name) return garbled(reader, "its result is not a JSON object", line);
        size_t key = 0;
        while (key < keys->count && strcmp(keys->names[key], name) != 0) key++;
        if (key < keys->count) kind = add_key(reader, key, value);
        else add_other(reader, name, value);
    }
    return kind;
}

static ReplyKind read_list(ReplyReader *reader, Token line, Token items) {
    const Keys *keys = reader->keys;
    if (keys->count == 1 && keys->folds[0] != FOLD_NONE) return add_key(reader, 0, line);
    ReplyKind kind = REPLY_READ;
    Token item;
    for (size_t key = 0; kind == REPLY_READ && key < keys->count && length_of(items); key++)
        kind = take_item(&items, &item) ? add_key(reader, key, item)
                                        : garbled(reader, "its result is not a JSON list", line);
    if (kind != REPLY_READ || !length_of(items)) return kind;
    forage_error_set(
        reader->error, FORAGE_BAD_INPUT,
        "its result has more values than the %zu of --objective and --constraint: %.*s",
        keys->count, quoted_length(line), line.start);
    return REPLY_INCOMPLETE;
}

static ReplyKind read_line(ReplyReader *reader, Token line) {
    Token inside = line;
    if (unwrap(&inside, "{", "}")) return read_object(reader, line, inside);
    if (unwrap_list(&inside) && length_of(inside)) return read_list(reader, line, inside);
    double number;
    if (!read_number(line, &number))
        return garbled(reader, "its result is neither a number nor a JSON object", line);
    reply_add(reader->reply, reader->keys->names[0], number);
    return REPLY_READ;
}

ReplyKind reply_read(const char *text, size_t length, const Keys *keys, Reply *reply,
                     forage_error *error) {
    reply_clear(reply);
    if (length > LONGEST_REPLY) {
        forage_error_set(error, FORAGE_FAILED, "its result is longer than the limit of 1 MiB");
        return REPLY_GARBLED;
    }
    Token line = trimmed((Token){text, text + length});
    unwrap(&line, "\xef\xbb\xbf", "");
    ReplyKind kind = read_line(&(ReplyReader){keys, reply, .error = error}, line);
    return kind != REPLY_READ || reply_settle(reply, keys, error) ? kind : REPLY_INCOMPLETE;
}
