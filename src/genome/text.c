/* Reading one genome from text. This finds the words and pairs names with values; each kind reads
 * its own. */
#include "genome/text.h"

#include "base/text.h"
#include "genome/admission.h"
#include "genome/format.h"
#include "genome/kinds/choices.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define WRAPPING "[](){}\"'`"
#define DIGITS "0123456789"
#define BETWEEN_DIGITS SPACES WRAPPING ",;"
#define BETWEEN_WORDS BETWEEN_DIGITS ":="

typedef struct {
    const forage_genome *shape;
    const char *typed;
    char *plain;      /* as long as `typed`, so that a word has the same place in both */
    size_t next_gene; /* where the search for a name begins: names mostly come in order */
    size_t choice_rows;
    const forage_gene **choices;
    Completeness completeness;
} Reading;

typedef int Comparison(const char *, const char *, size_t);

static bool spells(const Word *word, const char *name, Comparison *compare) {
    size_t quotes = *word->typed == '"' && word->length > 1, length = word->length - 2 * quotes;
    return !compare(name, word->typed + quotes, length) && !name[length];
}

static GeneSpan genes_spelt(Reading *reading, const Word *word, Comparison *compare) {
    const forage_genome *shape = reading->shape;
    for (size_t i = 0; i < shape->length && !shape->digits; i++) {
        size_t gene = (reading->next_gene + i) % shape->length;
        const Row *row = gene_row(shape, gene);
        bool whole = gene == row->span.first && spells(word, row->declared.name, compare);
        if (!whole && !spells(word, shape->genes[gene].name, compare)) continue;
        reading->next_gene = whole ? row->span.end : gene + 1;
        return (GeneSpan){row->span.kind, gene, reading->next_gene};
    }
    return (GeneSpan){0};
}

/* The gene or the array with that name; the span has no kind if there is none. T and t may both be
 * genes. */
static GeneSpan genes_named(Reading *reading, const Word *word) {
    GeneSpan exact = genes_spelt(reading, word, strncmp);
    return exact.kind ? exact : genes_spelt(reading, word, strncasecmp);
}

/* How much at `text` is part of one word, whatever it holds: a choice, a name in quotes, or the [3]
 * of w[3]. */
static size_t unbroken_length(Reading *reading, const char *text) {
    if (reading->shape->digits) return 0;
    size_t at = (size_t)(text - reading->typed), longest = 0;
    if (at && !strchr(BETWEEN_WORDS, reading->plain[at - 1])) {
        size_t digits = *text == '[' ? strspn(text + 1, DIGITS) : 0;
        return digits && text[digits + 1] == ']' ? digits + 2 : 0;
    }
    if (*text == '"' && isalpha((unsigned char)text[1])) {
        Word quoted = {text, .length = strcspn(text + 1, "\"") + 2};
        if (text[quoted.length - 1] && genes_named(reading, &quoted).kind) return quoted.length;
    }
    for (size_t i = 0; i < reading->choice_rows; i++)
        longest = max_size(longest, choice_phrase_at(reading->choices[i], text));
    return longest;
}

/* The array of array(...) or the np.float64 of np.float64(...), before that bracket. */
static void blank_constructor(const char *text, char *bracket) {
    char *name = bracket;
    while (name > text && (isalnum((unsigned char)name[-1]) || name[-1] == '.')) name--;
    if (isalpha((unsigned char)*name) && *name != 'x') memset(name, ' ', (size_t)(bracket - name));
}

/* Blanks comments, no-break spaces and typographic quotes, makes minus signs plain, and writes
 * letters over what must stay unbroken. */
static void make_plain(Reading *reading) {
    static const struct {
        const char *from, *to;
    } swaps[] = {{"\u00a0", "  "},  {"\ufeff", "   "}, {"\u2018", "   "}, {"\u2019", "   "},
                 {"\u201c", "   "}, {"\u201d", "   "}, {"\u2212", "  -"}};
    for (char *c = reading->plain; *c; c++) {
        size_t unbroken =
            *c == ' ' ? 0 : unbroken_length(reading, reading->typed + (c - reading->plain));
        memset(c, 'x', unbroken);
        if (unbroken) c += unbroken - 1;
        if (*c == '(') blank_constructor(reading->plain, c);
        if (*c == '#') memset(c, ' ', strcspn(c, "\r\n"));
        for (size_t i = 0; i < COUNT_OF(swaps) && (*c & 0x80); i++)
            if (!strncmp(c, swaps[i].from, strlen(swaps[i].from)))
                memcpy(c, swaps[i].to, strlen(swaps[i].to));
    }
}

/* The first word from `from` on in the plain text; its length is 0 at the end. */
static Word word_from(const Reading *reading, const char *from, const char *separators) {
    from += strspn(from, separators);
    return (Word){reading->typed + (from - reading->plain), from, strcspn(from, separators)};
}

/* Ends with an empty one. The caller frees the result. */
static Word *split_words(const Reading *reading, const char *from, const char *separators,
                         size_t *count) {
    Word *words = allocate(strlen(from) / 2 + 2, sizeof *words);
    for (*count = 0; (words[*count] = word_from(reading, from, separators)).length; ++*count)
        from = words[*count].plain + words[*count].length;
    return words;
}

static bool is_choice(const Reading *reading, const Word *word) {
    for (size_t i = 0; i < reading->choice_rows; i++)
        if (choice_spelt(reading->choices[i], word) >= 0) return true;
    return false;
}

static bool is_wordlike(const Word *word) {
    return isalpha((unsigned char)*word->plain) || *word->plain & 0x80;
}

/* Passes over leading lines that start with a word other than a gene's name or a choice. */
static char *after_titles(Reading *reading) {
    for (char *text = reading->plain;;) {
        Word word = word_from(reading, text, BETWEEN_WORDS);
        char *next_line = text + (word.plain - text) + strcspn(word.plain, "\r\n");
        if (!is_wordlike(&word) || !next_line[strspn(next_line, SPACES)] ||
            genes_named(reading, &word).kind || is_choice(reading, &word))
            return text;
        text = next_line;
    }
}

static bool could_be_thousands(const char *word, const char *comma) {
    word += *word == '-';
    return *word != '0' && comma - word <= 3 && strspn(comma + 1, DIGITS) == 3;
}

/* A comma is a decimal mark where the other separators already give every gene. */
static bool read_decimal_commas(const Reading *reading, char *text, forage_error *error) {
    size_t count, values = 0, commas = 0, doubtful = 0;
    AUTO_FREE Word *words = split_words(reading, text, SPACES WRAPPING ";:=", &count);
    const char *example = NULL;
    for (const Word *word = words; word->length; word++) {
        bool number = !is_wordlike(word) && strcspn(word->plain, DIGITS) < word->length;
        values += number || is_choice(reading, word);
        const char *comma = number ? memchr(word->plain + 1, ',', word->length - 1) : NULL;
        if (!comma || !isdigit((unsigned char)comma[1])) continue;
        commas++;
        doubtful += could_be_thousands(word->plain, comma);
        example = word->plain;
    }
    if (values != reading->shape->length || !commas || strchr(text, '.')) return true;
    if (doubtful == commas)
        return bad_input(error, "the comma in %.*s could mark decimals or thousands; use a point",
                         (int)strspn(example, "-," DIGITS), example);
    for (char *c = text; *c; c++)
        if (c[1] == ',' && isdigit((unsigned char)*c) && isdigit((unsigned char)c[2])) c[1] = '.';
    return true;
}

/* Takes the names out of `words`, and notes which of the remaining values each gene has. The nth
 * name goes with the nth value, which covers a JSON object, a header row and a column of names
 * alike. */
static bool take_out_names(Reading *reading, Word *words, size_t count, size_t *place_from_1,
                           forage_error *error) {
    const forage_genome *shape = reading->shape;
    bool only_values = count == shape->length && reading->choice_rows;
    size_t values = 0, named = 0;
    for (const Word *word = words; word->length; word++) {
        double number;
        bool is_value = only_values || parse_number(word->plain, word->length, &number);
        GeneSpan genes = is_value ? (GeneSpan){0} : genes_named(reading, word);
        if (genes.kind && !place_from_1[genes.first]) {
            for (size_t gene = genes.first; gene < genes.end; gene++) place_from_1[gene] = ++named;
        } else if (is_value || is_choice(reading, word) ||
                   (values < named && !genes.kind && reading->choice_rows)) {
            words[values++] = *word;
        } else if (genes.kind) {
            return bad_input(error, "the gene '%s' is named twice", shape->genes[genes.first].name);
        } else {
            return bad_input(error, "'%.*s' is neither a number nor the name of a gene",
                             (int)min_size(word->length, 24), word->typed);
        }
    }
    size_t placed = 0;
    for (size_t gene = 0; gene < shape->length; gene++) {
        if (!named) place_from_1[gene] = gene + 1;
        placed += place_from_1[gene] > 0;
        if (!place_from_1[gene] && reading->completeness == ALL_GENES)
            return bad_input(error, "the gene '%s' is missing", shape->genes[gene].name);
    }
    if (named > placed) return bad_input(error, "an array is named as well as its genes");
    return values == placed || bad_input(error, "the genome has %zu %s, but %zu are needed", values,
                                         reading->choice_rows ? "values" : "numbers", placed);
}

/* A gene that has no place is not given. */
static bool read_words(const forage_genome *shape, const Word *words, const size_t *place_from_1,
                       double *genome, forage_error *error) {
    for (size_t gene = 0; gene < shape->length; gene++) {
        size_t place = place_from_1 ? place_from_1[gene] : gene + 1;
        GeneSpan span = {gene_kind(shape, gene), gene, gene + 1};
        genome[gene] = NAN;
        if (place && !span.kind->read(shape, span, &words[place - 1], genome, error)) return false;
    }
    return genome_admit(shape, LEEWAY_NONE, genome, &(bool){false}, error);
}

static bool parse_values(Reading *reading, char *text, void *genome, forage_error *error) {
    const forage_genome *shape = reading->shape;
    if (!read_decimal_commas(reading, text, error)) return false;
    size_t count;
    AUTO_FREE Word *words = split_words(reading, text, BETWEEN_WORDS, &count);
    AUTO_FREE size_t *place_from_1 = allocate(shape->length, sizeof *place_from_1);
    return take_out_names(reading, words, count, place_from_1, error) &&
           read_words(shape, words, place_from_1, genome, error);
}

bool parse_exactly(const forage_genome *shape, const char *text, Completeness completeness,
                   void *genome, forage_error *error) {
    if (split_formatted(shape, text, NULL)) {
        AUTO_FREE Word *words = allocate(shape->length, sizeof *words);
        return split_formatted(shape, text, words) && read_words(shape, words, NULL, genome, error);
    }
    AUTO_FREE char *plain = formatted("%s", text);
    AUTO_FREE const forage_gene **choices = allocate(shape->index->row_count, sizeof(void *));
    Reading reading = {shape, text, plain, .choices = choices, completeness};
    for (size_t i = 0; i < shape->index->row_count; i++)
        if (shape->index->rows[i].span.kind == &choice_kind)
            choices[reading.choice_rows++] = &shape->index->rows[i].declared;
    make_plain(&reading);
    char *body = after_titles(&reading);
    if (!shape->digits) return parse_values(&reading, body, genome, error);
    size_t count;
    AUTO_FREE Word *words = split_words(&reading, body, BETWEEN_DIGITS, &count);
    return digit_kind.read(shape, *shape->index->spans, words, genome, error);
}
