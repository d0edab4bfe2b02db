#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>

static bool check_gene(const forage_genome *shape, size_t index) {
    for (size_t i = 0; i < shape->symmetry_count; i++)
        if (!shape->digits || shape->symmetries[i].places[index] >= shape->length) return false;
    if (shape->digits)
        return !shape->alleles ||
               (shape->alleles[index] && !(shape->alleles[index] >> shape->digits));
    const forage_gene *gene = &shape->genes[index];
    bool own_start = gene->held || gene->start_min != 0 || gene->start_max != 0;
    return gene->name && gene->min <= gene->max && isfinite(gene->max - gene->min) &&
           (!own_start ||
            (gene->min <= gene->start_min && gene->start_min <= gene->max &&
             (gene->held || gene->start_min <= gene->start_max) && gene->start_max <= gene->max));
}

bool shape_open(const forage_genome *declared, forage_genome *shape, forage_error *error) {
    *shape = *declared;
    if (!shape->length || shape->length > FORAGE_MAX_GENES ||
        (shape->digits ? shape->digits < 2 || shape->digits > FORAGE_MAX_DIGITS : !shape->genes))
        return bad_input(error,
                         "it needs a genome of 1 to %d genes, with 2 to %d digits or a list of "
                         "real genes",
                         FORAGE_MAX_GENES, FORAGE_MAX_DIGITS);
    for (size_t i = 0; i < shape->length; i++)
        if (!check_gene(shape, i))
            return bad_input(error, "gene %zu needs %s", i,
                             shape->digits ? "alleles among its digits, and images among its genes"
                                           : "a name, finite bounds and a start within them");
    return true;
}

void shape_close(forage_genome *shape) { *shape = (forage_genome){0}; }

size_t free_gene_count(const forage_genome *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->length; i++)
        count += shape->digits ? !shape->alleles || __builtin_popcount(shape->alleles[i]) > 1
                               : !shape->genes[i].held;
    return count;
}
