/* Steps, conditions and defaults: which values a gene can take, and when it matters. */
#include "genome/kind.h"

#include <forage/toolkit.h>
#include <math.h>

/* Counts in the last decimal place that the origin and the step have, so that 0.8 + 0.1 is the
 * double nearest to 0.9. */
static double after_steps(double origin, double step, double steps) {
    enum { EXACT_POWERS_OF_TEN = 23 };
    double scale = 1;
    for (int decimals = 0; decimals < EXACT_POWERS_OF_TEN; decimals++) {
        double whole_origin = round(origin * scale), whole_step = round(step * scale);
        if (fabs(whole_origin) + fabs(steps) * whole_step > 0x1p53) break;
        if (whole_origin / scale == origin && whole_step / scale == step)
            return (whole_origin + steps * whole_step) / scale;
        scale *= 10;
    }
    return origin + steps * step;
}

double gene_nearest(const forage_gene *gene, double value) {
    if (gene->step > 0) {
        /* Steps cannot be counted from a min that stands for no bound. */
        double origin = fabs(gene->min) < 1e14 * gene->step ? gene->min : 0;
        value = after_steps(origin, gene->step, round((value - origin) / gene->step));
    } else if (gene->type != FORAGE_GENE_REAL) {
        value = round(value);
    }
    return clamp(value, gene->min, gene->max) + 0.0; /* not -0 */
}

static bool holds(const forage_condition *condition, const double *genome) {
    for (size_t i = 0; i < condition->count; i++)
        if (genome[condition->gene] == condition->values[i]) return true;
    return false;
}

bool row_is_active(const forage_gene *row, const double *genome) {
    for (size_t i = 0; row->details && i < row->details->when_count; i++)
        if (!holds(&row->details->when[i], genome)) return false;
    return true;
}

static bool has_default(const forage_gene *row) { return row->details && row->details->defaults; }

double gene_default(const forage_genome *shape, size_t gene) {
    const forage_gene *row = &shape->genes[gene];
    if (has_default(row)) return row->details->defaults[gene - gene_row(shape, gene)->span.first];
    return row->min == row->max ? row->min : NAN;
}

bool shape_has_defaults(const forage_genome *shape) {
    for (size_t i = 0; i < shape->index->row_count; i++)
        if (has_default(&shape->index->rows[i].declared)) return true;
    return false;
}

double gene_rest(const forage_genome *shape, size_t gene) {
    const forage_gene *row = &shape->genes[gene];
    double low = row->start_min, high = row->start_max;
    if (has_default(row)) return gene_default(shape, gene);
    if (row->type == FORAGE_GENE_PERMUTATION)
        return (double)(gene - gene_row(shape, gene)->span.first);
    return gene_nearest(row, row->log ? sqrt(low) * sqrt(high) : low + (high - low) / 2);
}

void genome_rest(const forage_genome *shape, double *genome) {
    for (size_t i = 0; i < shape->index->row_count; i++) {
        const Row *row = &shape->index->rows[i];
        if (row_is_active(&row->declared, genome)) continue;
        for (size_t gene = row->span.first; gene < row->span.end; gene++)
            genome[gene] = gene_rest(shape, gene);
    }
}

void genomes_settle(const forage_genome *shape, void *genomes, size_t count) {
    for (size_t i = 0; shape->index->needs_settling && i < count; i++) {
        double *genome = (double *)genomes + i * shape->length;
        for (size_t gene = 0; gene < shape->length; gene++)
            if (shape->genes[gene].step > 0)
                genome[gene] = gene_nearest(&shape->genes[gene], genome[gene]);
        genome_rest(shape, genome);
    }
}
