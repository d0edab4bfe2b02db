#include "base/text.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool parse_number(const char *text, size_t length, double *value) {
    char copy[128], *end;
    if (!length || length >= sizeof copy) return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    if (strspn(copy, "0123456789+-.eE") != length) return false;
    const char *digits = copy + (*copy == '-' || *copy == '+');
    if (digits[0] == '0' && isdigit((unsigned char)digits[1])) return false;
    *value = strtod(copy, &end);
    return end == copy + length && isfinite(*value);
}

/* The power of ten of its first digit. */
static int magnitude(double value) {
    ShortText text;
    snprintf(text.text, sizeof text.text, "%.16e", value);
    const char *exponent = strchr(text.text, 'e');
    return exponent ? (int)strtol(exponent + 1, NULL, 10) : 0;
}

static bool needs_exponent(double value) { return magnitude(value) < -4 || magnitude(value) >= 12; }

/* Down to the digit at that power of ten. */
static ShortText text_down_to(double value, int last, bool with_exponent) {
    ShortText out;
    int first = magnitude(value);
    if (with_exponent && value != 0)
        snprintf(out.text, sizeof out.text, "%.*e", (int)clamp(first - last, 0, 16), value);
    else
        snprintf(out.text, sizeof out.text, "%.*f", (int)clamp(-last, 2, fmax(16 - first, 2)),
                 value);
    return out;
}

ShortText figure_text(double value, int digits) {
    if (!needs_exponent(value)) return text_down_to(value, magnitude(value) + 1 - digits, false);
    ShortText out;
    snprintf(out.text, sizeof out.text, "%.*g", digits, value);
    return out;
}

char *estimate_text(double mean, double error) {
    enum { DIGITS = 3, EXACT_DIGITS = 6 };
    if (isnan(mean)) return formatted("not finite");
    if (!(error > 0))
        return formatted("%s", figure_text(mean, error == 0 ? EXACT_DIGITS : DIGITS).text);
    double larger = fmax(fabs(mean), error);
    int last = (int)fmin(magnitude(error), magnitude(larger) + 1 - DIGITS);
    bool with_exponent = needs_exponent(larger);
    return formatted("%s +- %s", text_down_to(mean, last, with_exponent).text,
                     text_down_to(error, last, with_exponent || last < -16).text);
}

ShortText count_text(long long count, const char *noun) {
    ShortText out;
    snprintf(out.text, sizeof out.text, "%lld %s%s", count, noun, count == 1 ? "" : "s");
    return out;
}

ShortText bytes_text(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1000;
    ShortText out;
    snprintf(out.text, sizeof out.text, "%.3g %s", bytes, units[unit]);
    return out;
}

ShortText duration_text(double seconds) {
    ShortText out;
    long long whole = (long long)fmin(seconds, 1e15);
    if (seconds < 60) snprintf(out.text, sizeof out.text, "%.*f s", seconds < 10 ? 2 : 0, seconds);
    else
        snprintf(out.text, sizeof out.text, "%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60,
                 whole % 60);
    return out;
}

int name_index(const char *const *names, const char *name) {
    for (int i = 0; names && names[i]; i++)
        if (!strcasecmp(names[i], name)) return i;
    return -1;
}

char *join_names(const char *const *names, const char *separator) {
    char *text = formatted("%s", "");
    for (size_t i = 0; names && names[i]; i++) append(&text, "%s%s", i ? separator : "", names[i]);
    return text;
}

/* In the shell's $'...' form. */
static char *escaped_word(const char *text) {
    char *word = formatted("$'");
    for (; *text; text++)
        append(&word, *text >= ' ' && *text <= '~' && !strchr("'\\", *text) ? "%c" : "\\%03o",
               (unsigned char)*text);
    append(&word, "'");
    return word;
}

char *shell_path(const char *path) {
    AUTO_FREE char *no_flag = formatted("%s%s", *path == '-' ? "./" : "", path);
    return shell_word(no_flag);
}

char *shell_word(const char *text) {
    for (const char *c = text; *c; c++)
        if (control_length(c)) return escaped_word(text);
    bool plain = *text != '\0';
    for (const char *c = text; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("_-+=.,:/@%", *c);
    if (plain) return formatted("%s", text);
    char *word = formatted("'");
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "'");
        append(&word, "%.*s%s", (int)length, text, text[length] ? "'\\''" : "");
    }
    append(&word, "'");
    return word;
}

void mask_beyond_ascii(char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] & 0x80) text[i] = '?';
}

size_t quoted_length(const char *quote) {
    const char *c = quote + 1;
    while (*(c += strcspn(c, "\"\\\r\n")) == '\\') c += c[1] == '"' || c[1] == '\\' ? 2 : 1;
    return *c == '"' ? (size_t)(c + 1 - quote) : 1;
}

size_t before_comment(const char *line) {
    const char *c = line;
    while (*(c += strcspn(c, "#\"\r\n")) == '"') c += quoted_length(c);
    return (size_t)(c - line);
}

enum { LONGEST_NAME = 63 };

static size_t edit_distance(const char *typed, const char *name) {
    size_t length = strnlen(name, LONGEST_NAME), row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (size_t i = 0; i < LONGEST_NAME && typed[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t swapped = diagonal + (tolower((unsigned char)typed[i]) != name[j - 1]);
            diagonal = row[j];
            row[j] = min_size(swapped, min_size(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->typed);
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (length >= 3 && strcasestr(candidate, suggestion->typed)) distance = min_size(distance, 2);
    if (distance > 2 + length / 8 || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
