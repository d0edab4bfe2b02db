#include "simulator/words.h"

#include "simulator/values.h"

#include <ctype.h>
#include <stdio.h>

static const char SPACES[] = " \t\r\n";

static bool split_word(const char **text, Bytes *words, forage_error *error) {
    const char *c = *text;
    char quote = 0;
    for (; *c && (quote || !strchr(SPACES, *c)); c++) {
        bool escapes = *c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1])));
        if (escapes) bytes_add(words, ++c, 1);
        else if (*c == quote) quote = 0;
        else if (!quote && strchr("'\"", *c)) quote = *c;
        else if (!quote && strchr("|&;<>", *c))
            return bad_input(error,
                             "no shell reads these words, so %c does nothing; put them in a "
                             "script, or quote it",
                             *c);
        else bytes_add(words, c, 1);
    }
    bytes_add(words, "", 1);
    *text = c;
    return !quote || bad_input(error, "a %c is not closed", quote);
}

bool words_split(const char *text, Bytes *words, forage_error *error) {
    while (*(text += strspn(text, SPACES))) {
        if (text[0] == '\\' && text[1] == '\n') text += 2;
        else if (!split_word(&text, words, error)) return false;
    }
    return (words->size && *words->data) || bad_input(error, "it names no program");
}

bool is_named(const char *name, size_t length, const char *other) {
    return !strncmp(name, other, length) && !other[length];
}

static bool is_identifier(const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!isalpha((unsigned char)name[i]) && name[i] != '_' &&
            !(i && (isdigit((unsigned char)name[i]) || name[i] == '-')))
            return false;
    return length > 0;
}

size_t find_gene(const Genes *genes, const char *name, size_t length, size_t *first) {
    size_t row = *first = 0;
    for (; row < genes->count && !is_named(name, length, genes->rows[row].name); row++)
        *first += gene_width(&genes->rows[row]);
    return row;
}

void add_count(Bytes *text, uint32_t count) {
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%u", count);
    bytes_add_text(text, digits);
}

/* Adds what `{name}` stands for. An array that is a whole word becomes a word for each value. */
static bool fill_blank(const char *name, size_t length, bool whole_word, Blanks *blanks,
                       Bytes *filled, forage_error *error) {
    const Genes *genes = blanks->genes;
    size_t first, row = find_gene(genes, name, length, &first);
    bool is_seed = is_named(name, length, "seed"), is_path = is_named(name, length, "genome");
    if (row < genes->count && (is_seed || is_path))
        return bad_input(error, "{%s} has a meaning of its own; rename that gene",
                         genes->rows[row].name);
    if (row < genes->count) {
        for (size_t i = 0; i < gene_width(&genes->rows[row]); i++) {
            if (blanks->uses) blanks->uses->genes[first + i] = true;
            if (i) bytes_add(filled, whole_word ? "" : ",", 1);
            add_value_as_word(filled, genes, row, blanks->genome[first + i]);
        }
    } else if (is_seed) {
        add_count(filled, blanks->seed);
        if (blanks->uses) blanks->uses->seed = true;
    } else if (is_path) {
        bytes_add_text(filled, blanks->genome_path);
        blanks->used_path = true;
        if (blanks->uses) memset(blanks->uses->genes, true, genes->length);
    } else if (is_named(name, length, "cores")) {
        add_count(filled, (uint32_t)blanks->cores);
    } else {
        return bad_input(
            error,
            "{%.*s} is not a gene, {seed}, {genome} or {cores}; for plain braces, double them",
            (int)min_size(length, 60), name);
    }
    return true;
}

/* The length of the name, if `text` starts with {NAME}. Other braces, as in JSON, are plain. */
static size_t blank_length(const char *text, const Genes *genes) {
    size_t length = *text == '{' ? strcspn(text + 1, "{}") : 0, first;
    bool is_blank = length && text[length + 1] == '}' &&
                    (is_identifier(text + 1, length) ||
                     find_gene(genes, text + 1, length, &first) < genes->count);
    return is_blank ? length : 0;
}

static bool fill_word(const char *word, Blanks *blanks, Bytes *filled, forage_error *error) {
    for (const char *c = word; *c;) {
        size_t length = blank_length(c, blanks->genes);
        size_t inner = *c == '{' ? blank_length(c + 1, blanks->genes) : 0;
        if (inner && c[inner + 3] == '}') {
            bytes_add(filled, c + 1, inner + 2);
            c += inner + 4;
        } else if (length && (c == word || c[-1] != '$')) {
            if (!fill_blank(c + 1, length, c == word && !c[length + 2], blanks, filled, error))
                return false;
            c += length + 2;
        } else {
            bytes_add(filled, c++, 1);
        }
    }
    bytes_add(filled, "", 1);
    return true;
}

bool words_fill(const Bytes *words, Blanks *blanks, Bytes *filled, forage_error *error) {
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1)
        if (!fill_word(words->data + at, blanks, filled, error)) return false;
    return true;
}

void words_note_uses(const Bytes *words, const Genes *genes, Uses *uses) {
    AUTO_FREE double *zeros = allocate(genes->length, sizeof *zeros);
    AUTO_BYTES filled = {0};
    words_fill(words, &(Blanks){genes, zeros, 1, "", .uses = uses}, &filled, &(forage_error){0});
}
