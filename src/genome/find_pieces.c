/* Outside JSON and tables there is one rule: a genome is any piece of the text that reads as one.
 * Each line is tried whole, then by its brackets, between its labels, and between separators of one
 * kind. If no line has one, the whole text is tried likewise, for genomes that are wrapped. A piece
 * that is nearly a genome is an error, so that none is dropped in silence. */
#include "genome/find_pieces.h"

#include "base/text.h"
#include "genome/kind.h"
#include "genome/text.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BRACKETS "[](){}\"'"
#define SEPARATORS " \t\r\n,;:=|" BRACKETS

typedef struct {
    const forage_genome *shape;
    Found *found;
    forage_error spoilt; /* why a piece in brackets that is nearly a genome is not one */
} Finder;

static bool is_not_finite(const char *word, size_t length) {
    size_t sign = *word == '-' || *word == '+';
    return length == sign + 3 &&
           (!strncasecmp(word + sign, "nan", 3) || !strncasecmp(word + sign, "inf", 3));
}

/* How many genes the word could be; 0 for a label or another field. With `singly`, digits count
 * only if they stand alone, as in a row of `export population`. */
static size_t genes_in(const forage_genome *shape, const char *word, size_t length, bool singly) {
    enum { LONGEST_NUMBER = 20 };
    double value;
    if (!shape->digits) return parse_number(word, length, &value) || is_not_finite(word, length);
    if (length > LONGEST_NUMBER && strspn(word, "0123456789") == length) return length;
    size_t digits = 0;
    while (digits < length && word[digits] >= '0' && word[digits] < '0' + shape->digits) digits++;
    if (digits == length) return singly && length > 1 ? 0 : length;
    return digits == 1 && parse_number(word, length, &value) && value == word[0] - '0';
}

/* Only numbers, and as many as a genome has, give or take a tenth. */
static bool is_nearly_genome(const forage_genome *shape, const char *text) {
    size_t genes = 0, slack = shape->length / 10;
    double value;
    for (size_t length; (length = strcspn(text += strspn(text, SEPARATORS), SEPARATORS));
         text += length) {
        size_t more = genes_in(shape, text, length, false);
        if (!more && !parse_number(text, length, &value)) return false;
        genes += max_size(more, 1);
    }
    return genes + slack >= shape->length && genes <= shape->length + slack;
}

static bool add_piece(Finder *finder, const char *start, const char *end) {
    if ((size_t)(end - start) < finder->shape->length) return false;
    AUTO_FREE char *piece = formatted("%.*s", (int)(end - start), start);
    forage_error error;
    if (add_exactly(finder->shape, piece, finder->found, &error)) return true;
    if (*end && strchr(BRACKETS, *end) && is_nearly_genome(finder->shape, piece))
        finder->spoilt = error;
    return false;
}

static bool add_parts(Finder *finder, const char *text, const char *separators) {
    bool any = false;
    for (const char *end; *text; text = end + (*end != '\0')) {
        end = text + strcspn(text, separators);
        any |= add_piece(finder, text, end);
    }
    return any;
}

/* The 3 of w[3]. */
static bool is_subscript(const char *text, const char *word) {
    return word - text > 1 && word[-1] == '[' && !strchr(SEPARATORS, word[-2]) &&
           word[strspn(word, "0123456789")] == ']';
}

/* Tries each stretch of words that could be genes, and returns the most genes in one that failed.
 */
static size_t add_stretches(Finder *finder, const char *text, bool singly) {
    size_t genes = 0, longest = 0;
    for (const char *start = text, *word = text;;) {
        word += strspn(word, SEPARATORS);
        size_t length = strcspn(word, SEPARATORS);
        size_t more = length ? genes_in(finder->shape, word, length, singly) : 0;
        if (!finder->shape->digits && is_subscript(text, word)) more = 0;
        if (!genes) start = word;
        if (!more && genes && !(genes == finder->shape->length && add_piece(finder, start, word)))
            longest = max_size(longest, genes);
        genes = more ? genes + more : 0;
        if (!length) return longest;
        word += length;
    }
}

/* Returns the most genes in a stretch that is no genome, or 0 if it found any. */
static size_t add_pieces(Finder *finder, const char *text) {
    size_t before = finder->found->count;
    const char *after_label = text + strcspn(text, " \t:=");
    bool labelled = isalpha((unsigned char)*text) && *after_label;
    if (add_piece(finder, text, text + strlen(text)) || add_parts(finder, text, BRACKETS) ||
        add_parts(finder, text, "{}") || /* a dict, whose quotes are no brackets */
        (labelled && add_piece(finder, after_label + 1, text + strlen(text))))
        return 0;
    size_t longest = add_stretches(finder, text, false);
    if (finder->found->count == before && finder->shape->digits) add_stretches(finder, text, true);
    if (finder->found->count > before) return 0;
    static const char *const separators[] = {"\t", ";", " ", ","};
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (add_parts(finder, text, separators[i])) return 0;
    return longest;
}

/* Enough genes in a row to be a spoilt genome, and not some other figures. */
static bool is_doubtful(const forage_genome *shape, size_t genes) {
    enum { SHORT = 8 };
    return genes >= (shape->length < SHORT ? shape->length : shape->length / 2);
}

/* A line of nothing but numbers needs fewer to be one. */
static bool is_spoilt(const forage_genome *shape, const char *line, size_t genes) {
    return is_doubtful(shape, genes) ||
           (genes > 1 && !shape->digits && !line[strspn(line, "0123456789.eE+- \t,;naifNAIF")]);
}

/* As in x=1, x[0]=1 or 'x': 1. */
static bool gives_gene(const char *line, const char *name) {
    for (const char *at = line; (at = strcasestr(at, name)); at++) {
        const char *after = at + strlen(name);
        if (*after == '[') after += strspn(after, "[0123456789]");
        after += strspn(after, "\"' ");
        if ((at == line || strchr(SEPARATORS, at[-1])) && (*after == '=' || *after == ':'))
            return true;
    }
    return false;
}

static bool gives_by_name(const forage_genome *shape, const char *line) {
    for (size_t i = 0; !shape->digits && i < shape->index->row_count; i++)
        if (gives_gene(line, shape->index->rows[i].declared.name)) return true;
    return false;
}

typedef struct {
    const char *text;
    size_t number;
} SpoiltLine;

static bool add_lines(Finder *finder, char *text, forage_error *error) {
    SpoiltLine spoilt = {0}, named = {0}; /* the second is spoilt only among its like */
    bool any_by_name = false;
    size_t number = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        size_t before = finder->found->count;
        size_t genes = add_pieces(finder, line + strspn(line, " \t"));
        bool by_name = gives_by_name(finder->shape, line);
        number++;
        if (finder->found->count > before) any_by_name |= by_name;
        else if (by_name && !named.text) named = (SpoiltLine){line, number};
        if (!spoilt.text && is_spoilt(finder->shape, line, genes))
            spoilt = (SpoiltLine){line, number};
    }
    if (!spoilt.text && any_by_name) spoilt = named;
    if (!finder->found->count || !spoilt.text) return true;
    const char *dict = strchr(spoilt.text, '{');
    AUTO_FREE char *meant = dict ? formatted("%.*s", (int)strcspn(dict, "}"), dict) : NULL;
    add_exactly(finder->shape, meant ? meant : spoilt.text, finder->found, error);
    return bad_input(error, "line %zu looks like a genome, but is not a valid one: %s",
                     spoilt.number, error->message);
}

/* R begins each line of a vector with its place, as in "[1] 0.3 0.6". */
static void blank_places(char *text) {
    for (char *line = text; *(line += strspn(line, " \r\n")); line += strcspn(line, "\r\n")) {
        size_t digits = *line == '[' ? strspn(line + 1, "0123456789") : 0;
        const char *after = line + digits + 1;
        if (digits && !strncmp(after, "] ", 2) &&
            strspn(after + strspn(after, "] "), "0123456789-"))
            memset(line, ' ', digits + 2);
    }
}

/* With one kind of line ending, and comments and R's places blanked. The caller frees it. */
static char *tidied(const char *text) {
    char *copy = formatted("%s", text);
    blank_places(copy);
    for (char *c = copy; *c; c++) {
        if (*c == '"') c += quoted_length(c) - 1;
        if (*c == '#') memset(c, ' ', strcspn(c, "\r\n"));
        if (*c == '\r') *c = c[1] == '\n' ? ' ' : '\n';
    }
    return copy;
}

/* Where most of the text is in one pair of brackets, that is what was meant for a genome. */
static void explain_by_brackets(const forage_genome *shape, const char *text, forage_error *error) {
    const char *open = strchr(text, '['), *close = strrchr(text, ']');
    if (!open || close < open + strlen(text) / 2 || !shape->digits) return;
    AUTO_FREE char *inside = formatted("%.*s", (int)(close - open), open);
    AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
    parse_exactly(shape, inside, ALL_GENES, genome, error);
}

/* Only the whole may leave out genes, or each line of x=1, y=2 could be a genome. */
static bool add_whole(const forage_genome *shape, const char *text, Found *found,
                      forage_error *error) {
    if (shape->digits) return add_exactly(shape, text, found, error);
    AUTO_FREE double *genome = allocate(shape->length, sizeof *genome);
    bool read = parse_exactly(shape, text, NEEDED_GENES, genome, error);
    if (read) add_values(shape, genome, NULL, (Remark){0}, found);
    return read;
}

bool find_in_pieces(const forage_genome *shape, const char *text, Found *found,
                    forage_error *error) {
    Finder finder = {shape, found};
    AUTO_FREE char *lines = tidied(text);
    AUTO_FREE char *whole = tidied(text);
    /* First, or the w[0]=1 of a genome that leaves out a gene would read as the genes 0 and 1. */
    if (!strchr(whole, '\n') && add_whole(shape, whole, found, error)) return true;
    if (!add_lines(&finder, lines, error)) return false;
    if (found->count && finder.spoilt.status) {
        *error = finder.spoilt;
        return false;
    }
    if (found->count || add_whole(shape, whole, found, error)) return true;
    finder.spoilt.status = FORAGE_OK; /* a line may hold only the end of a wrapped genome */
    size_t spoilt = add_parts(&finder, whole, BRACKETS) ? 0 : add_stretches(&finder, whole, false);
    if (finder.spoilt.status) *error = finder.spoilt;
    else if (found->count && !is_doubtful(shape, spoilt)) return true;
    else explain_by_brackets(shape, whole, error);
    return false;
}
