#include "genome/genome.h"

#include "base/maths.h"
#include "base/text.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define WRAPPING "[](){}\"'`"
#define DIGITS "0123456789"
#define BETWEEN_REALS SPACES WRAPPING ",;:="

/* A copy with comments, no-break spaces and typographic quotes blanked, and plain minus signs. */
static char *plain_text(const char *text) {
    static const struct {
        const char *from, *to;
    } swaps[] = {{"\u00a0", "  "},  {"\ufeff", "   "}, {"\u2018", "   "}, {"\u2019", "   "},
                 {"\u201c", "   "}, {"\u201d", "   "}, {"\u2212", "  -"}};
    char *copy = formatted("%s", text);
    for (char *c = copy; *c; c++) {
        if (*c == '#') memset(c, ' ', strcspn(c, "\r\n"));
        for (size_t i = 0; i < COUNT_OF(swaps) && (*c & 0x80); i++)
            if (!strncmp(c, swaps[i].from, strlen(swaps[i].from)))
                memcpy(c, swaps[i].to, strlen(swaps[i].to));
    }
    return copy;
}

/* Moves *text to the next word and returns its length; 0 at the end. */
static size_t next_word(const char **text, const char *separators) {
    *text += strspn(*text, separators);
    return strcspn(*text, separators);
}

static bool check_length(const forage_genome *shape, size_t count, forage_error *error) {
    return count == shape->length ||
           bad_input(error, "the genome has %zu %s, but %zu are needed", count,
                     shape->digits ? "digits" : "numbers", shape->length);
}

static bool parse_digits(const forage_genome *shape, const char *text, uint8_t *genes,
                         forage_error *error) {
    size_t count = 0;
    for (size_t length; (length = next_word(&text, SPACES WRAPPING ",;")); text += length) {
        /* A spreadsheet or numpy writes the digit 5 as 5.0 or 5.000e+00. */
        double value;
        bool spelt_as_real = text[1] == '.' && parse_number(text, length, &value) &&
                             value == (double)(text[0] - '0');
        for (size_t i = 0; i < (spelt_as_real ? 1 : length); i++, count++) {
            if (text[i] < '0' || text[i] >= '0' + shape->digits)
                return bad_input(error, "gene %zu is not a digit from 0 to %d, at '%.*s'",
                                 count + 1, shape->digits - 1, (int)min_size(length - i, 12),
                                 text + i);
            if (count < shape->length) genes[count] = (uint8_t)(text[i] - '0');
        }
    }
    return check_length(shape, count, error);
}

/* The gene with that name, or the genome's length. */
static size_t gene_named(const forage_genome *shape, const char *word, size_t length) {
    for (size_t gene = 0; gene < shape->length && !shape->digits; gene++) {
        const char *name = shape->genes[gene].name;
        if (!strncasecmp(name, word, length) && !name[length]) return gene;
    }
    return shape->length;
}

static bool is_wordlike(char c) { return isalpha((unsigned char)c) || c & 0x80; }

/* Passes over leading lines that start with a word other than a gene's name. */
static char *after_titles(const forage_genome *shape, char *text) {
    for (;;) {
        const char *word = text;
        size_t length = next_word(&word, BETWEEN_REALS);
        char *next_line = text + (word - text) + strcspn(word, "\r\n");
        if (!is_wordlike(*word) || gene_named(shape, word, length) < shape->length ||
            !next_line[strspn(next_line, SPACES)])
            return text;
        text = next_line;
    }
}

static bool could_be_thousands(const char *word, const char *comma) {
    word += *word == '-';
    return *word != '0' && comma - word <= 3 && strspn(comma + 1, DIGITS) == 3;
}

/* A comma is a decimal mark where the other separators already give every gene. */
static bool read_decimal_commas(const forage_genome *shape, char *text, forage_error *error) {
    size_t numbers = 0, commas = 0, doubtful = 0;
    const char *word = text, *example = NULL;
    for (size_t length; (length = next_word(&word, SPACES WRAPPING ";:=")); word += length) {
        if (is_wordlike(*word) || strcspn(word, DIGITS) >= length) continue;
        numbers++;
        const char *comma = memchr(word + 1, ',', length - 1);
        if (!comma || !isdigit((unsigned char)comma[1])) continue;
        commas++;
        doubtful += could_be_thousands(word, comma);
        example = word;
    }
    if (numbers != shape->length || !commas || strchr(text, '.')) return true;
    if (doubtful == commas)
        return bad_input(error, "the comma in %.*s could mark decimals or thousands; use a point",
                         (int)strspn(example, "-," DIGITS), example);
    for (char *c = text; *c; c++)
        if (c[1] == ',' && isdigit((unsigned char)*c) && isdigit((unsigned char)c[2])) c[1] = '.';
    return true;
}

/* The nth name goes with the nth number, which covers a JSON object, a header row and a column of
 * names alike. */
static bool parse_reals(const forage_genome *shape, const char *text, double *genes,
                        forage_error *error) {
    AUTO_FREE double *values = allocate(shape->length, sizeof *values);
    AUTO_FREE size_t *place_from_1 = allocate(shape->length, sizeof *place_from_1);
    size_t count = 0, names = 0;
    for (size_t length; (length = next_word(&text, BETWEEN_REALS)); text += length) {
        double value;
        if (parse_number(text, length, &value)) {
            if (count < shape->length) values[count] = value;
            count++;
            continue;
        }
        size_t gene = gene_named(shape, text, length);
        if (gene == shape->length)
            return bad_input(error, "'%.*s' is neither a number nor the name of a gene",
                             (int)min_size(length, 24), text);
        if (place_from_1[gene])
            return bad_input(error, "the gene '%s' is named twice", shape->genes[gene].name);
        place_from_1[gene] = ++names;
    }
    for (size_t gene = 0; gene < shape->length; gene++) {
        if (names && !place_from_1[gene])
            return bad_input(error, "the gene '%s' is missing", shape->genes[gene].name);
        genes[gene] = values[names ? place_from_1[gene] - 1 : gene];
    }
    return check_length(shape, count, error);
}

static bool check_bounds(const forage_genome *shape, const double *genes, forage_error *error) {
    for (size_t i = 0; i < shape->length; i++) {
        const forage_gene *gene = &shape->genes[i];
        if (genes[i] < gene->min || genes[i] > gene->max)
            return bad_input(error, "the gene '%s' is %g, but must be from %g to %g", gene->name,
                             genes[i], gene->min, gene->max);
    }
    return true;
}

bool forage_genome_parse(const forage_genome *shape, const char *text, void *genome,
                         forage_error *error) {
    AUTO_FREE char *plain = plain_text(text);
    char *body = after_titles(shape, plain);
    if (shape->digits) return parse_digits(shape, body, genome, error);
    return read_decimal_commas(shape, body, error) && parse_reals(shape, body, genome, error) &&
           check_bounds(shape, genome, error);
}

char *genome_format(const forage_genome *shape, const void *genome) {
    enum { LONGEST_REAL = 26 };
    char *text = allocate(shape->length + 1, shape->digits ? 1 : LONGEST_REAL), *end = text;
    for (size_t i = 0; i < shape->length; i++) {
        if (shape->digits) *end++ = (char)('0' + ((const uint8_t *)genome)[i]);
        else end += sprintf(end, "%s%.17g", i ? "," : "", ((const double *)genome)[i]);
    }
    return text;
}
