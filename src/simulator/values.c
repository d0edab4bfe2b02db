#include "simulator/values.h"

#include "genome/genome.h"

#include <stdio.h>

const json_t *choice_of(const Genes *genes, size_t row, double value) {
    const json_t *choices = json_object_get(json_array_get(genes->layout, row), "choices");
    return json_array_get(choices, (size_t)value);
}

static int add_piece(const char *piece, size_t size, void *text) {
    bytes_add(text, piece, size);
    return 0;
}

static void add_string(Bytes *text, const json_t *string) {
    json_dump_callback(string, add_piece, text, JSON_ENCODE_ANY);
}

/* A real always has a point or an exponent, and a whole number never, so readers get the type. */
static void add_number(Bytes *text, bool real, double value) {
    ShortText number;
    if (real) number = number_text(value);
    else snprintf(number.text, sizeof number.text, "%lld", (long long)value);
    bytes_add_text(text, number.text);
    if (real && !strpbrk(number.text, ".e")) bytes_add_text(text, ".0");
}

static void add_value(Bytes *text, const Genes *genes, size_t row, double value, bool quoted) {
    const forage_gene *gene = &genes->rows[row];
    const json_t *choice = gene->choices ? choice_of(genes, row, value) : NULL;
    if (!choice) add_number(text, gene->type == FORAGE_GENE_REAL, value);
    else if (!json_is_string(choice)) bytes_add_text(text, gene->choices[(size_t)value]);
    else if (quoted) add_string(text, choice);
    else bytes_add_text(text, json_string_value(choice));
}

void add_value_as_word(Bytes *text, const Genes *genes, size_t row, double value) {
    add_value(text, genes, row, value, false);
}

void add_genes_as_json(Bytes *text, const Genes *genes, const double *genome) {
    const char *separator = "";
    bytes_add_text(text, "{");
    for (size_t row = 0, first = 0; row < genes->count; first += gene_width(&genes->rows[row++])) {
        const forage_gene *gene = &genes->rows[row];
        if (!row_is_active(gene, genome)) continue;
        bytes_add_text(text, separator);
        separator = ", ";
        add_string(text, json_object_get(json_array_get(genes->layout, row), "name"));
        bytes_add_text(text, gene->count ? ": [" : ": ");
        for (size_t i = 0; i < gene_width(gene); i++) {
            if (i) bytes_add_text(text, ", ");
            add_value(text, genes, row, genome[first + i], true);
        }
        if (gene->count) bytes_add_text(text, "]");
    }
    bytes_add_text(text, "}");
}
