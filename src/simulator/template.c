#include "simulator/template.h"

#include "simulator/gene_entry.h"
#include "simulator/values.h"

#include <ctype.h>
#include <stdio.h>

enum { WIDEST_FORMAT = 400, LONGEST_BLANK = LONGEST_GENE_NAME + 40 };

/* As in Python and C: [<|>|-][+][0][WIDTH][.DIGITS][LETTER]. D is E with Fortran's letter. */
typedef struct {
    char side, letter;
    bool has_sign, has_zeros;
    int width, digits; /* 0 and -1 if not given */
} Format;

typedef struct Blank {
    size_t start, end; /* in the text, with its braces */
    enum { OF_GENE, OF_SEED, OF_CORES } kind;
    size_t row, first, count; /* the last two in a genome */
    Format format;
} Blank;

static int read_count(const char **text) {
    int count = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        if (count <= WIDEST_FORMAT) count = 10 * count + (**text - '0');
    return count;
}

static bool take(const char **text, char wanted) { return **text == wanted && ++*text; }

/* False for what does not look like a format at all, as in {x: 1}. */
static bool read_format(const char *text, Format *format) {
    take(&text, '%');
    if (*text && strchr("<>-", *text)) format->side = *text++;
    format->has_sign = take(&text, '+');
    format->has_zeros = take(&text, '0');
    format->width = read_count(&text);
    if (take(&text, '.')) format->digits = read_count(&text);
    if (isalpha((unsigned char)*text)) format->letter = *text++;
    else if (format->digits >= 0) format->letter = 'g';
    if (format->width <= format->digits + 1) format->width = 0; /* as in 1.3f, which never fits */
    return !*text;
}

static bool find_name(const char *name, size_t length, const Genes *genes, Blank *blank) {
    blank->row = find_gene(genes, name, length, &blank->first);
    bool is_gene = blank->row < genes->count;
    blank->count = is_gene ? gene_width(&genes->rows[blank->row]) : 1;
    blank->kind = is_gene ? OF_GENE : is_named(name, length, "seed") ? OF_SEED : OF_CORES;
    return blank->kind != OF_CORES || is_named(name, length, "cores");
}

/* `index` is left alone unless the name ends with one. */
static bool find_value(const char *name, const Genes *genes, Blank *blank, size_t *index) {
    if (find_name(name, strlen(name), genes, blank)) return true;
    const char *bracket = strrchr(name, '[');
    char *end;
    if (!bracket || !isdigit((unsigned char)bracket[1])) return false;
    *index = min_size(strtoul(bracket + 1, &end, 10), SIZE_MAX - 1);
    return !strcmp(end, "]") && find_name(name, (size_t)(bracket - name), genes, blank);
}

/* `inside` is what stands between the braces. */
static bool is_blank(char *inside, const Genes *genes, Blank *blank, size_t *index) {
    if (find_value(inside, genes, blank, index)) return true;
    char *colon = strrchr(inside, ':');
    if (!colon) return false;
    *colon = '\0';
    *index = SIZE_MAX;
    return read_format(colon + 1, &blank->format) && find_value(inside, genes, blank, index);
}

static bool suits(const Blank *blank, const Genes *genes) {
    char letter = blank->format.letter;
    if (!letter || letter == 's' || blank->kind != OF_GENE) return true;
    const forage_gene *gene = &genes->rows[blank->row];
    if (!gene->choices) return letter != 'd' || gene->type != FORAGE_GENE_REAL;
    for (size_t i = 0; gene->choices[i]; i++) {
        const json_t *choice = choice_of(genes, blank->row, (double)i);
        if (letter == 'd' ? !json_is_integer(choice) : !json_is_number(choice)) return false;
    }
    return true;
}

static const char *fault_of(const Blank *blank, size_t index, const Genes *genes) {
    const Format *format = &blank->format;
    if (index != SIZE_MAX && index >= blank->count)
        return "is past the array's end; the first is 0";
    if (format->letter && !strchr("eEfFgGDds", format->letter))
        return "needs a format that ends with e, E, D, f, g, d or s";
    if (format->width > WIDEST_FORMAT || format->digits > WIDEST_FORMAT)
        return "is wider than the limit of 400";
    return suits(blank, genes) ? NULL : "has a format that does not suit that gene's values";
}

static bool refuse(const Template *deck, const Blank *blank, const char *fault,
                   forage_status status, forage_error *error) {
    size_t line = 1;
    for (size_t i = 0; i < blank->start; i++) line += deck->text.data[i] == '\n';
    return forage_fail(error, status, "line %zu: %.*s %s", line, (int)(blank->end - blank->start),
                       deck->text.data + blank->start, fault);
}

bool template_read(const char *text, size_t size, const Genes *genes, Template *deck,
                   forage_error *error) {
    *deck = (Template){0};
    if (memchr(text, '\0', size)) return bad_input(error, "it is not plain text; save it as UTF-8");
    bytes_add(&deck->text, text, size);
    text = deck->text.data;
    size_t room = 0;
    for (const char *open = text; (open = strchr(open, '{')); open++) {
        size_t length = strcspn(open + 1, "{}\n"), index = SIZE_MAX;
        /* ${x} is a shell's. */
        if (open[length + 1] != '}' || length > LONGEST_BLANK || (open > text && open[-1] == '$'))
            continue;
        char inside[LONGEST_BLANK + 1] = "";
        memcpy(inside, open + 1, length);
        size_t start = (size_t)(open - text);
        Blank blank = {start, start + length + 2, .format.digits = -1};
        if (!is_blank(inside, genes, &blank, &index)) continue;
        const char *fault = fault_of(&blank, index, genes);
        if (fault) return refuse(deck, &blank, fault, FORAGE_BAD_INPUT, error);
        if (index != SIZE_MAX) blank.first += index, blank.count = 1;
        if (deck->count == room)
            deck->blanks = reallocate(deck->blanks, room = 2 * room + 8, sizeof blank);
        deck->blanks[deck->count++] = blank;
    }
    return true;
}

void template_free(Template *deck) {
    bytes_free(&deck->text);
    free(deck->blanks);
}

void template_note_uses(const Template *deck, Uses *uses) {
    for (size_t i = 0; i < deck->count; i++) {
        const Blank *blank = &deck->blanks[i];
        uses->seed |= blank->kind == OF_SEED;
        if (blank->kind == OF_GENE) memset(uses->genes + blank->first, true, blank->count);
    }
}

static char *number_in_format(const char *text, const Format *format) {
    double value = strtod(text, NULL);
    int digits = format->digits < 0 ? 6 : format->digits;
    int letter = tolower(format->letter);
    char *number = letter == 'f'   ? formatted("%.*f", digits, value)
                   : letter == 'g' ? formatted("%.*g", digits, value)
                                   : formatted("%.*e", digits, value);
    char *exponent = strchr(number, 'e');
    if (exponent && isupper(format->letter)) *exponent = format->letter == 'D' ? 'D' : 'E';
    return number;
}

static void pad(Bytes *filled, char with, int count) {
    for (; count > 0; count--) bytes_add(filled, &with, 1);
}

/* Numbers stand at the right of their field, and words at the left. */
static bool add_field(const char *text, const Format *format, Bytes *filled) {
    bool keeps_form = !format->letter || strchr("ds", format->letter);
    AUTO_FREE char *value = keeps_form ? formatted("%s", text) : number_in_format(text, format);
    bool is_number = isdigit((unsigned char)value[*value == '-']);
    const char *sign = !is_number ? "" : *value == '-' ? "-" : format->has_sign ? "+" : "";
    const char *rest = value + (*sign == '-');
    int spare = format->width - (int)(strlen(sign) + strlen(rest));
    bool is_left = format->side ? format->side != '>' : !is_number;
    bool has_zeros = format->has_zeros && is_number && !is_left;
    if (!is_left && !has_zeros) pad(filled, ' ', spare);
    bytes_add_text(filled, sign);
    if (has_zeros) pad(filled, '0', spare);
    bytes_add_text(filled, rest);
    if (is_left) pad(filled, ' ', spare);
    return !format->width || spare >= 0;
}

bool template_fill(const Template *deck, const Blanks *values, Bytes *filled, forage_error *error) {
    size_t done = 0;
    for (size_t b = 0; b < deck->count; b++) {
        const Blank *blank = &deck->blanks[b];
        bytes_add(filled, deck->text.data + done, blank->start - done);
        done = blank->end;
        for (size_t i = 0; i < blank->count; i++) {
            AUTO_BYTES text = {0};
            if (blank->kind == OF_GENE)
                add_value_as_word(&text, values->genes, blank->row,
                                  values->genome[blank->first + i]);
            else add_count(&text, blank->kind == OF_SEED ? values->seed : (uint32_t)values->cores);
            if (i && !blank->format.width) bytes_add_text(filled, " ");
            if (!add_field(text.data, &blank->format, filled))
                return refuse(deck, blank, "is too narrow for its value", FORAGE_FAILED, error);
        }
    }
    bytes_add(filled, deck->text.data + done, deck->text.size - done);
    return true;
}
