#include "base/text.h"

#include "base/maths.h"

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

ShortText number_text(double value) {
    ShortText out;
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(out.text, sizeof out.text, "%.*g", precision, value);
        if (strtod(out.text, NULL) == value) break;
    }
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

/* How many bytes the control character at `text` has: UTF-8 spells some in two. */
static size_t control_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    return *c < ' ' || *c == 0x7f ? 1 : c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0 ? 2 : 0;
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

void make_printable(char *text) {
    for (; *text; text++) memset(text, ' ', control_length(text));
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
