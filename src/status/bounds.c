#include "status/bounds.h"

#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>

/* A search may only approach a bound. Nearness to 0 can be judged by the range alone, and more
 * strictly, since a range from 0 is often far wider than the values that matter. */
static const double NEAR = 1e-3, NEAR_ZERO = 1e-6;

static bool lies_on(const forage_gene *gene, double value, double bound) {
    double range = gene->start_max > gene->start_min ? gene->start_max - gene->start_min
                                                     : gene->max - gene->min;
    double room = bound == 0 ? NEAR_ZERO * range : NEAR * fmin(range, fabs(bound));
    return fabs(value - bound) <= (gene_unit(gene) > 0 ? gene_unit(gene) / 2 : room);
}

/* A switch is always at one of its ends. */
static bool has_inside(const forage_gene *gene) {
    return gene->type <= FORAGE_GENE_INTEGER && !gene->held &&
           gene->max - gene->min > 1.5 * gene_unit(gene);
}

json_t *genes_on_bounds(const forage_genome *shape, const double *genome) {
    json_auto_t *sides = json_object();
    for (size_t i = 0; i < shape->length; i++) {
        const forage_gene *gene = &shape->genes[i];
        if (!has_inside(gene) || !gene_is_active(shape, genome, i)) continue;
        if (lies_on(gene, genome[i], gene->min))
            json_object_set_new(sides, gene->name, json_string("min"));
        else if (lies_on(gene, genome[i], gene->max))
            json_object_set_new(sides, gene->name, json_string("max"));
    }
    return json_object_size(sides) ? json_incref(sides) : NULL;
}
