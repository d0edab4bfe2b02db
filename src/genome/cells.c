#include "genome/cells.h"

#include "base/text.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Of a space, a no-break space, or a tab that is no separator. */
static size_t blank_length(const char *c, char separator) {
    return *c == ' ' || (*c == '\t' && separator != '\t') ? 1 : strncmp(c, "\u00a0", 2) ? 0 : 2;
}

static const char *after_blanks(const char *c, char separator) {
    while (blank_length(c, separator)) c += blank_length(c, separator);
    return c;
}

/* NULL unless the cell starts with a quote that is closed. */
static const char *closing_quote(const char *cell) {
    const char *c = *cell == '"' ? strchr(cell + 1, '"') : NULL;
    while (c && c[1] == '"') c = strchr(c + 2, '"');
    return c;
}

static bool ends_row(char c) { return !c || c == '\r' || c == '\n'; }

static void put(Cells *cells, size_t *size, char c) {
    if (*size == cells->room)
        cells->bytes = reallocate(cells->bytes, cells->room = 2 * *size + 64, 1);
    cells->bytes[(*size)++] = c;
}

static const char *read_cell(const char *c, char separator, Cells *cells, size_t *size) {
    const char *close = closing_quote(c);
    if (close) {
        for (c++; c < close; c += 1 + (*c == '"')) put(cells, size, *c);
        c++;
    }
    size_t kept = *size;
    while (!ends_row(*c) && (separator == ' ' ? !blank_length(c, separator) : *c != separator)) {
        size_t blank = blank_length(c, separator);
        for (size_t i = 0; i < max_size(blank, 1); i++) put(cells, size, *c++);
        if (!blank) kept = *size;
    }
    *size = kept;
    put(cells, size, '\0');
    return c;
}

const char *cells_read(const char *text, char separator, Cells *cells) {
    size_t size = 0;
    for (cells->count = 0;; text += separator != ' ') {
        text = after_blanks(text, separator);
        if (separator == ' ' && ends_row(*text)) break;
        text = read_cell(text, separator, cells, &size);
        cells->count++;
        if (ends_row(*text)) break;
    }
    cells->texts = reallocate(cells->texts, cells->count + 1, sizeof *cells->texts);
    const char *cell = cells->bytes;
    for (size_t i = 0; i < cells->count; i++, cell += strlen(cell) + 1)
        cells->texts[i] = cell + (*cell == '\'');
    return text + line_ending_length(text);
}

void cells_free(Cells *cells) {
    free(cells->texts);
    free(cells->bytes);
}

/* As in 1,234 or 1.234.567, and up to any decimal mark. */
static bool has_thousands(const char *text, char mark) {
    size_t first = strspn(text += strspn(text, "+-"), DIGITS);
    if (!first || first > 3 || *text == '0' || text[first] != mark) return false;
    for (text += first; *text == mark && strspn(text + 1, DIGITS) == 3;) text += 4;
    return !*text || *text == (mark == ',' ? '.' : ',');
}

static bool read_with_marks(const char *text, char decimal, char thousands, double *number) {
    char plain[128];
    size_t length = 0;
    for (; *text && length < sizeof plain; text++)
        if (*text != thousands) plain[length++] = *text == decimal ? '.' : *text;
    return parse_number(plain, length, number);
}

DecimalMark cell_mark(const char *text) {
    double number;
    return strchr(text, ',') && !has_thousands(text, ',') &&
                   cell_number(text, MARK_COMMA, &number, NULL)
               ? MARK_COMMA
               : MARK_UNKNOWN;
}

bool cell_number(const char *text, DecimalMark mark, double *number, bool *doubtful) {
    text = after_blanks(text, ' ');
    bool minus = !strncmp(text, "\u2212", 3);
    if (minus) text += 3;
    bool has_comma = strchr(text, ','), has_point = strchr(text, '.');
    char thousands = has_thousands(text, ',') ? ',' : has_thousands(text, '.') ? '.' : '\0';
    bool is_lone =
        thousands && has_comma != has_point && strchr(text, thousands) == strrchr(text, thousands);
    if (is_lone && has_comma != (mark == MARK_COMMA)) {
        if (doubtful) *doubtful = true;
        return false;
    }
    bool read = read_with_marks(text, ',', is_lone ? '\0' : thousands, number);
    if (read && minus) *number = -*number;
    return read;
}

bool cell_is_blank(const char *text) {
    static const char *const words[] = {"", "nan", "na", "n/a", "#n/a", "none", "null", NULL};
    return name_index(words, text) >= 0;
}
