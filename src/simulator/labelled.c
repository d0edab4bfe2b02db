#include "simulator/labelled.h"

#include "simulator/reply.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

/* Looking no farther from a name than this keeps the work linear, even in one endless line. */
enum { REACH = 500, LONGEST_QUOTE = 120 };

typedef struct {
    const char *start, *end;
} Excerpt;

/* A place where a key labels something. */
typedef struct {
    Excerpt field;
    Excerpt qualifier; /* the word before it, as in "wing mass = 2" */
    bool is_clear;
    double value;
} Mention;

static size_t length_of(Excerpt text) { return (size_t)(text.end - text.start); }
static bool is_in(char c, const char *set) { return c && strchr(set, c); }
static bool is_letter(char c) { return isalpha((unsigned char)c) || c == '_' || c & 0x80; }
static bool is_digit(char c) { return isdigit((unsigned char)c); }
static bool is_space(char c) { return c == ' ' || c == '\t'; }

/* 0 at the end. */
static char first_of(Excerpt text) { return text.start < text.end ? *text.start : '\0'; }

static bool opens_with(Excerpt text, const char *start) {
    return length_of(text) >= strlen(start) && !memcmp(text.start, start, strlen(start));
}

static Excerpt skip(Excerpt text, const char *set) {
    while (is_in(first_of(text), set)) text.start++;
    return text;
}

static Excerpt skip_back(Excerpt text, const char *set) {
    while (text.start < text.end && is_in(text.end[-1], set)) text.end--;
    return text;
}

static Excerpt first_word(Excerpt text) {
    const char *c = text.start;
    while (c < text.end && !is_space(*c) && *c != '}') c++;
    return (Excerpt){text.start, c};
}

static Excerpt last_word(Excerpt text) {
    const char *c = text.end;
    while (c > text.start && !is_space(c[-1])) c--;
    return (Excerpt){c, text.end};
}

static bool starts_like_number(Excerpt text) { return is_digit(first_of(skip(text, "+-."))); }

/* A comma before a digit may be part of a number, so it ends nothing. */
static bool ends_field(Excerpt text, const char *c) {
    if (*c != ',') return !*c || is_in(*c, "\n\r;|");
    Excerpt after = {c + 1, text.end - c > REACH ? c + REACH : text.end};
    return !starts_like_number(skip(after, " \t"));
}

static Excerpt field_around(Excerpt text, Excerpt name) {
    Excerpt field = name;
    while (field.start > text.start && name.start - field.start < REACH &&
           !(field.start[-1] == ',' ? !is_digit(*field.start) : ends_field(text, field.start - 1)))
        field.start--;
    while (field.end < text.end && field.end - name.end < REACH && !ends_field(text, field.end))
        field.end++;
    return field;
}

/* A unit, a remark or the next label may follow a value. More digits or arithmetic may not. */
static bool may_follow_value(Excerpt rest) {
    Excerpt word = first_word(rest);
    char c = first_of(word);
    if (!c || is_in(c, "([%#!$") || opens_with(word, "+/-") || opens_with(word, "+-")) return true;
    if (opens_with(word, "1/") && length_of(word) > 2 && is_letter(word.start[2])) return true;
    size_t sign = is_in(c, "eEdDxX") ? 1 : opens_with(word, "×") ? strlen("×") : 0;
    return is_letter(c) &&
           !(sign && starts_like_number(skip((Excerpt){word.start + sign, rest.end}, " ")));
}

static bool read_value(Excerpt text, double *value) {
    Excerpt word = first_word(text), number = word;
    if (word.end == text.end && length_of(word) > 1 && word.end[-1] == '.') number.end--;
    return length_of(word) < REACH / 2 && reply_number(number.start, length_of(number), value) &&
           may_follow_value(skip((Excerpt){word.end, text.end}, " \t"));
}

/* Past a closing quote, a unit in brackets, and a row of dots. */
static Excerpt after_label(Excerpt text) {
    text = skip(skip(text, "\"'"), " \t");
    char close = first_of(text) == '(' ? ')' : first_of(text) == '[' ? ']' : '\0';
    const char *end = close ? memchr(text.start, close, length_of(text)) : NULL;
    if (end && !is_digit(text.start[1])) text = skip((Excerpt){end + 1, text.end}, " \t");
    bool has_dots = length_of(text) > 2 && !memcmp(text.start, "..", 2);
    return has_dots ? skip(text, ". \t") : text;
}

/* False where the name is only part of some other sentence. */
static bool read_mention(Excerpt field, Excerpt name, Mention *mention) {
    Excerpt before = skip_back(skip((Excerpt){field.start, name.start}, " \t"), " \t\"'");
    Excerpt after = after_label((Excerpt){name.end, field.end}), word = last_word(before);
    bool has_word = length_of(word) && is_letter(*word.start) && !is_in(word.end[-1], ":>]") &&
                    !memchr(word.start, '=', length_of(word));
    *mention = (Mention){field, has_word ? word : (Excerpt){name.start, name.start}};
    if (is_in(first_of(after), "=:")) {
        after.start++;
        mention->is_clear = read_value(skip_back(skip(after, " \t"), " \t"), &mention->value);
        return true;
    }
    if (!length_of(before)) {
        mention->is_clear = read_value(skip_back(after, " \t"), &mention->value);
        return mention->is_clear || starts_like_number(after) || first_of(after) == '*';
    }
    if (length_of(after) || word.start != before.start) return false;
    mention->qualifier.end = mention->qualifier.start;
    mention->is_clear = read_value(before, &mention->value);
    return mention->is_clear || starts_like_number(before) ||
           (length_of(before) > 3 && !length_of(skip(before, "*"))); /* Fortran's overflow */
}

static bool is_at(Excerpt text, const char *at, const char *name, size_t length, bool any_case) {
    if ((size_t)(text.end - at) < length || (any_case ? strncasecmp : strncmp)(at, name, length))
        return false;
    const char *end = at + length;
    bool has_mark = at - text.start == 3 && !memcmp(text.start, "\xef\xbb\xbf", 3);
    bool joins_before = at > text.start && !has_mark &&
                        (is_letter(at[-1]) || is_digit(at[-1]) || is_in(at[-1], ".-/("));
    return !joins_before && !(end < text.end && (is_letter(*end) || is_digit(*end)));
}

/* As "wing mass" is, where "mass" is looked for. */
static bool is_in_longer_key(Excerpt text, Excerpt name, const Keys *keys) {
    for (size_t key = 0; key < keys->count; key++) {
        size_t length = strlen(keys->names[key]);
        if (length > length_of(name) && length <= (size_t)(name.end - text.start) &&
            is_at(text, name.end - length, keys->names[key], length, true))
            return true;
    }
    return false;
}

static bool is_same(Excerpt a, Excerpt b) {
    return length_of(a) == length_of(b) && !memcmp(a.start, b.start, length_of(a));
}

/* "final mass" will do for "mass", unless the text also tells of some other mass. */
static bool find_last(Excerpt text, const Keys *keys, const char *key, bool any_case,
                      Mention *last) {
    size_t length = strlen(key);
    bool found = false;
    for (const char *at = text.end; at-- > text.start;) {
        Mention mention;
        if ((*at | ' ') != (*key | ' ') || !is_at(text, at, key, length, any_case)) continue;
        Excerpt name = {at, at + length};
        if (is_in_longer_key(text, name, keys) ||
            !read_mention(field_around(text, name), name, &mention))
            continue;
        if (!found) *last = mention;
        found = true;
        last->is_clear &= is_same(mention.qualifier, last->qualifier);
        if (!last->is_clear || !length_of(last->qualifier)) break;
    }
    return found;
}

static Excerpt line_around(Excerpt text, Excerpt part) {
    const char *start = part.start;
    while (part.start > text.start && start - part.start < LONGEST_QUOTE / 2 &&
           !is_in(part.start[-1], "\n\r") && part.start[-1])
        part.start--;
    while (part.end < text.end && length_of(part) < LONGEST_QUOTE && !is_in(*part.end, "\n\r"))
        part.end++;
    return skip(part, " \t");
}

/* Fortran and SPICE change the case of names, so another case counts where the right one is absent.
 */
LabelsKind labelled_read(const char *bytes, size_t size, const Keys *keys, Reply *reply,
                         forage_error *error) {
    Excerpt text = {bytes, bytes + size};
    const char *missing = NULL;
    bool any = false, is_invalid = false;
    reply_clear(reply);
    for (size_t key = 0; key < keys->count; key++) {
        const char *name = keys->names[key];
        Mention last;
        if (!find_last(text, keys, name, false, &last) &&
            !find_last(text, keys, name, true, &last)) {
            if (!missing) missing = name;
            continue;
        }
        if (!last.is_clear) {
            Excerpt line = line_around(text, last.field);
            forage_error_set(error, FORAGE_FAILED, "it gave no clear value for '%s': '%.*s'", name,
                             (int)min_size(length_of(line), LONGEST_QUOTE), line.start);
            return LABELS_DOUBTFUL;
        }
        reply_add(reply, name, last.value);
        any = true;
        is_invalid |= !isfinite(last.value);
    }
    if (!missing || is_invalid) return LABELS_READ;
    forage_error_set(error, FORAGE_FAILED, "it gave no line such as '%s = 1.5'", missing);
    return any ? LABELS_DOUBTFUL : LABELS_ABSENT;
}
