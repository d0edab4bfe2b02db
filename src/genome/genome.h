/* Genomes of any kind: their shape, and their values as text and JSON. But for shape_open and
 * genome_bytes, all of this takes an opened shape. */
#ifndef GENOME_GENOME_H
#define GENOME_GENOME_H

#include <forage/genome.h>
#include <jansson.h>

static inline size_t genome_bytes(const forage_genome *shape) {
    return shape->length * (shape->digits ? sizeof(uint8_t) : sizeof(double));
}

/* Checks what a game declared, which must outlive the result. Unless the genes are digits, the
 * opened shape has a row for each gene, with no `count`: an array's are named like w[3]. Every row
 * has its bounds and its start range filled in, whatever its type. */
bool shape_open(const forage_genome *declared, forage_genome *shape, forage_error *error);
void shape_close(forage_genome *shape);

/* What an opened real gene has for a bound that is infinite. */
static const double NO_BOUND = 1e30;

/* A gene whose start range had to be guessed, having neither an end nor a default; or NULL. */
const forage_gene *gene_without_start(const forage_genome *shape);

/* The declared rows, as a list in the form of a --genes file. Digits are one array of that type. */
json_t *shape_describe(const forage_genome *shape);
/* Opens a shape from that. A row that is only a string is a real gene of any value. */
bool shape_from_description(const json_t *description, forage_genome *shape, forage_error *error);

/* Whether the genome is one of that shape: within its bounds, and with values of the right kinds.
 */
bool genome_check(const forage_genome *shape, const void *genome, forage_error *error);

/* The nearest value that a gene held in a double can take. */
double gene_nearest(const forage_gene *gene, double value);
/* How far apart its values lie; 0 for a real that has no step. */
static inline double gene_unit(const forage_gene *gene) {
    return gene->step > 0 ? gene->step : gene->type != FORAGE_GENE_REAL;
}

/* Whether the row's conditions hold. The row need not be of an opened shape. */
bool row_is_active(const forage_gene *row, const double *genome);
static inline bool gene_is_active(const forage_genome *shape, const void *genome, size_t gene) {
    return shape->digits || row_is_active(&shape->genes[gene], genome);
}

/* Its default, or its only value; otherwise NaN. */
double gene_default(const forage_genome *shape, size_t gene);
bool shape_has_defaults(const forage_genome *shape);

/* Gives genomes that play alike the same bytes: each value goes to its nearest step, and a gene
 * that is not active to its default, or else to the middle of its start range. */
void genomes_settle(const forage_genome *shape, void *genomes, size_t count);

/* How many genes a search may change: those that are not held, and have more than one value. */
size_t free_gene_count(const forage_genome *shape);
bool gene_is_free(const forage_genome *shape, size_t gene);

/* Digits are of no type. */
bool shape_has(const forage_genome *shape, forage_gene_type type);

/* Digits are gene_0, gene_1 and so on. The caller frees the result. */
char *gene_name(const forage_genome *shape, size_t gene);

/* A digit, a number, or a choice's place in its list. */
double gene_number(const forage_genome *shape, const void *genome, size_t gene);
/* A real, an integer, or a choice: the JSON value that its text spells, or else that text. */
json_t *gene_json(const forage_genome *shape, const void *genome, size_t gene);
/* An object with a value for each declared row that is active, by its name: a list for an
 * array. */
json_t *genome_json(const forage_genome *shape, const void *genome);

/* What forage_genome_parse reads back exactly: bare digits, or a comma list with integers as
 * integers and choices by name. The caller frees the result. */
char *genome_format(const forage_genome *shape, const void *genome);

#endif
