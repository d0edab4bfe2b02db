#include "base/genome.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define WRAPPING "[](){}\"'"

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

static size_t count_words(const char *text, const char *separators) {
    size_t count = 0;
    for (size_t length; (length = next_word(&text, separators)); text += length) count++;
    return count;
}

/* A comma is a decimal mark where the other separators already give every gene. */
static void read_decimal_commas(const forage_genome *shape, char *text) {
    if (strchr(text, '.') || count_words(text, SPACES WRAPPING ";") != shape->length) return;
    for (char *c = text; *c; c++)
        if (c[1] == ',' && isdigit((unsigned char)*c) && isdigit((unsigned char)c[2])) c[1] = '.';
}

static bool parse_list(const forage_genome *shape, const char *text, double *genes,
                       forage_error *error) {
    size_t count = 0;
    for (size_t length; (length = next_word(&text, SPACES WRAPPING ",;")); text += length) {
        double value;
        if (!parse_number(text, length, &value))
            return bad_input(error, "gene %zu is not a number: '%.*s'", count + 1,
                             (int)min_size(length, 24), text);
        if (count < shape->length) genes[count] = value;
        count++;
    }
    return check_length(shape, count, error);
}

static bool parse_object(const forage_genome *shape, const char *text, double *genes,
                         forage_error *error) {
    json_error_t problem;
    json_auto_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!object) return bad_input(error, "line %d: %s", problem.line, problem.text);
    for (size_t gene = 0; gene < shape->length; gene++) {
        const char *name = shape->genes[gene].name, *key;
        json_t *value, *found = NULL;
        json_object_foreach (object, key, value)
            if (!strcasecmp(key, name)) found = value;
        if (!json_is_number(found)) return bad_input(error, "no number for the gene '%s'", name);
        genes[gene] = json_number_value(found);
    }
    return check_length(shape, json_object_size(object), error);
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

bool genome_parse(const forage_genome *shape, const char *text, void *genome, forage_error *error) {
    AUTO_FREE char *plain = plain_text(text);
    if (shape->digits) return parse_digits(shape, plain, genome, error);
    bool by_name = strchr(plain, ':') && plain[strspn(plain, SPACES)] == '{';
    if (!by_name) read_decimal_commas(shape, plain);
    return (by_name ? parse_object : parse_list)(shape, plain, genome, error) &&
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
