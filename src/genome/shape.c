#include "genome/kinds/digits.h"
#include "genome/range.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

const GeneKind *const gene_kinds[] = {&real_kind, &integer_kind, &choice_kind, &permutation_kind,
                                      NULL};

typedef struct forage_gene_index Index;

static bool check_digits(const forage_genome *shape, forage_error *error) {
    for (size_t gene = 0; gene < shape->length; gene++) {
        bool sound =
            !shape->alleles || (shape->alleles[gene] && !(shape->alleles[gene] >> shape->digits));
        for (size_t i = 0; i < shape->symmetry_count; i++)
            sound &= shape->symmetries[i].places[gene] < shape->length;
        if (!sound)
            return bad_input(
                error, "gene %zu needs alleles among its digits, and images among its genes", gene);
    }
    return true;
}

static const GeneKind *kind_of(const forage_gene *row) {
    size_t known = 0;
    while (gene_kinds[known] && known != row->type) known++;
    return row->step > 0 && row->type == FORAGE_GENE_REAL ? &stepped_kind : gene_kinds[known];
}

static void add_span(const forage_gene *row, GeneSpan span, Index *index) {
    for (size_t gene = span.first; gene < span.end; gene++)
        index->row_of[gene] = (uint32_t)index->row_count;
    index->rows[index->row_count++] = (Row){*row, span};
    if (span.first && index->spans[index->span_count - 1].kind == span.kind &&
        !span.kind->indivisible)
        index->spans[index->span_count - 1].end = span.end;
    else index->spans[index->span_count++] = span;
}

static bool check_conditions(const forage_gene *row, size_t length, forage_error *error) {
    for (size_t i = 0; row->details && i < row->details->when_count; i++)
        if (row->details->when[i].gene >= length)
            return bad_input(error, "the gene '%.60s' needs conditions on genes of the genome",
                             row->name);
    return true;
}

static bool add_row(const forage_gene *row, size_t length, Index *index, forage_error *error) {
    size_t first = index->row_count ? index->rows[index->row_count - 1].span.end : 0;
    if (!row->name) return bad_input(error, "gene %zu needs a name", first);
    if (row->count > length - first)
        return bad_input(error, "the array '%.60s' ends beyond the genome's length of %zu",
                         row->name, length);
    GeneSpan span = {kind_of(row), first, first + max_size(row->count, 1)};
    if (!span.kind) return bad_input(error, "the gene '%.60s' needs a known type", row->name);
    forage_gene *genes = index->genes + first;
    size_t differing = row->details && row->type != FORAGE_GENE_CHOICE ? span.end - first : 1;
    for (size_t i = 0; i < differing; i++) {
        bool start_is_guessed = false;
        const char *lack = range_open(row, i, span.kind, &genes[i], &start_is_guessed);
        if (lack) return bad_input(error, "the gene '%.60s' needs %s", row->name, lack);
        if (start_is_guessed && !index->without_start) index->without_start = &genes[i];
    }
    for (size_t i = differing; i < span.end - first; i++) genes[i] = genes[0];
    add_span(genes, span, index);
    index->needs_settling |= row->step > 0 || (row->details && row->details->when_count);
    return check_conditions(row, length, error);
}

static void spell_out_arrays(size_t length, Index *index) {
    size_t room = 0;
    for (const Row *row = index->rows; row < index->rows + index->row_count; row++)
        room += row->declared.count * (strlen(row->declared.name) + sizeof "[999999]");
    char *name = index->names = allocate(room, 1);
    for (size_t gene = 0; gene < length; gene++) {
        const Row *row = &index->rows[index->row_of[gene]];
        if (!row->declared.count) continue;
        index->genes[gene].count = 0;
        index->genes[gene].name = name;
        name += sprintf(name, "%s[%zu]", row->declared.name, gene - row->span.first) + 1;
    }
}

static bool check_defaults(const forage_genome *shape, forage_error *error) {
    if (!shape_has_defaults(shape)) return true;
    AUTO_FREE double *genome = allocate(shape->length, sizeof *genome);
    for (size_t gene = 0; gene < shape->length; gene++) genome[gene] = gene_rest(shape, gene);
    return genome_check(shape, genome, error) || bad_input(error, "by default, %s", error->message);
}

static size_t declared_rows(const forage_genome *declared) {
    size_t rows = 0;
    for (size_t genes = 0; genes < declared->length; rows++)
        genes += max_size(min_size(declared->genes[rows].count, declared->length), 1);
    return rows;
}

static bool index_genes(forage_genome *shape, forage_error *error) {
    size_t rows = shape->digits ? 1 : declared_rows(shape);
    Index *index = shape->index = allocate(1, sizeof *index);
    index->rows = allocate(rows, sizeof *index->rows);
    index->spans = allocate(rows + 1, sizeof *index->spans);
    index->row_of = allocate(shape->length, sizeof *index->row_of);
    if (shape->digits) {
        double last = shape->digits - 1;
        digits_index(shape);
        add_span(&(forage_gene){"gene", 0, last, 0, last, .count = shape->length},
                 (GeneSpan){&digit_kind, 0, shape->length}, index);
        return check_digits(shape, error);
    }
    if (shape->symmetry_count) return bad_input(error, "only digits can have symmetries");
    index->genes = allocate(shape->length, sizeof *index->genes);
    for (const forage_gene *row = shape->genes; row < shape->genes + rows; row++)
        if (!add_row(row, shape->length, index, error)) return false;
    spell_out_arrays(shape->length, index);
    shape->genes = index->genes;
    return check_defaults(shape, error);
}

bool shape_open(const forage_genome *declared, forage_genome *shape, forage_error *error) {
    *shape = *declared;
    shape->index = NULL;
    if (!shape->length || shape->length > FORAGE_MAX_GENES ||
        (shape->digits ? shape->digits < 2 || shape->digits > FORAGE_MAX_DIGITS : !shape->genes))
        return bad_input(error,
                         "it needs a genome of 1 to %d genes, with 2 to %d digits or a list of "
                         "genes",
                         FORAGE_MAX_GENES, FORAGE_MAX_DIGITS);
    if (index_genes(shape, error)) return true;
    shape_close(shape);
    return false;
}

void shape_close(forage_genome *shape) {
    Index *index = shape->index;
    *shape = (forage_genome){0};
    if (!index) return;
    free(index->rows);
    free(index->spans);
    free(index->row_of);
    free(index->alleles);
    free(index->genes);
    free(index->names);
    declaration_free(&index->declaration);
    free(index);
}

bool genome_check(const forage_genome *shape, const void *genome, forage_error *error) {
    const GeneSpan *span = shape->index->spans;
    while (span->kind && span->kind->validate(shape, *span, genome, error)) span++;
    return !span->kind;
}

bool gene_is_free(const forage_genome *shape, size_t gene) {
    if (shape->digits) return !shape->alleles || __builtin_popcount(shape->alleles[gene]) > 1;
    return !shape->genes[gene].held && shape->genes[gene].min < shape->genes[gene].max;
}

size_t free_gene_count(const forage_genome *shape) {
    size_t count = 0;
    for (size_t gene = 0; gene < shape->length; gene++) count += gene_is_free(shape, gene);
    return count;
}

bool shape_has(const forage_genome *shape, forage_gene_type type) {
    const GeneSpan *span = shape->index->spans;
    while (span->kind && (shape->digits || shape->genes[span->first].type != type)) span++;
    return span->kind != NULL;
}

const forage_gene *gene_without_start(const forage_genome *shape) {
    return shape->index->without_start;
}

char *gene_name(const forage_genome *shape, size_t gene) {
    return shape->digits ? formatted("gene_%zu", gene) : formatted("%s", shape->genes[gene].name);
}

double gene_number(const forage_genome *shape, const void *genome, size_t gene) {
    return shape->digits ? ((const uint8_t *)genome)[gene] : ((const double *)genome)[gene];
}
