#include "genome/range.h"

#include <forage/toolkit.h>
#include <math.h>

/* Many solvers take this, or more, for infinity, and so people write it. */
static const double AS_GOOD_AS_INFINITE = 1e20;
static const double NO_INTEGER_BOUND = 1e15;

static double own(const double *list, size_t place, double shared) {
    return list ? list[place] : shared;
}

static void fill_in_start(forage_gene *gene) {
    if (gene->held) gene->start_max = gene->start_min;
    else if (gene->start_min == 0 && !signbit(gene->start_min) && gene->start_max == 0) {
        gene->start_min = gene->min;
        gene->start_max = gene->max;
    }
}

/* On a log scale, a huge end is only a few more decades. */
static bool is_endless(const forage_gene *gene, double outwards) {
    return outwards >= (gene->log ? INFINITY : AS_GOOD_AS_INFINITE);
}

/* Nothing can be drawn from a range without an end. It goes as far either side of the best guess as
 * that is large, or a decade on a log scale. Returns whether there was no guess to go by. */
static bool end_start(forage_gene *gene, double guess) {
    bool no_low = is_endless(gene, -gene->start_min), no_high = is_endless(gene, gene->start_max);
    if (!no_low && !no_high) return false;
    double end = !no_low ? gene->start_min : !no_high ? gene->start_max : gene->log;
    double inwards = no_high - no_low, middle = guess;
    double reach = isnan(guess) ? fmax(fabs(end), 1) : guess == 0 ? 1 : fabs(guess);
    reach = fmax(reach, 5 * gene_unit(gene));
    if (isnan(guess) && gene->log) middle = inwards < 0 ? end / 10 : inwards > 0 ? end * 10 : end;
    else if (isnan(guess)) middle = end + inwards * reach;
    if (no_low) gene->start_min = fmin(gene->log ? middle / 10 : middle - reach, gene->start_max);
    if (no_high) gene->start_max = fmax(gene->log ? middle * 10 : middle + reach, gene->start_min);
    if (gene->type == FORAGE_GENE_INTEGER && no_low) gene->start_min = ceil(gene->start_min);
    return isnan(guess);
}

static void end_bounds(forage_gene *gene) {
    bool whole = gene->type == FORAGE_GENE_INTEGER;
    if (!whole && isfinite(gene->max - gene->min)) return;
    double far = whole ? NO_INTEGER_BOUND : NO_BOUND;
    if (is_endless(gene, -gene->min)) gene->min = !gene->log ? -far : whole ? 1 : 1 / far;
    if (is_endless(gene, gene->max)) gene->max = far;
    if (whole && gene->log) gene->start_min = fmax(gene->start_min, 1);
}

static const char *end_on_steps(forage_gene *gene) {
    if (gene->step == 0) return NULL;
    if (!(gene->step > 0 && isfinite(gene->step)) || gene->type > FORAGE_GENE_INTEGER)
        return "a step above 0, and to be a real or an integer";
    forage_gene endless = *gene;
    endless.max = INFINITY;
    double last = gene_nearest(&endless, gene->max);
    if (last - gene->max > 1e-9 * gene->step) last = gene_nearest(&endless, last - gene->step);
    gene->max = last;
    gene->start_min = gene_nearest(gene, gene->start_min);
    gene->start_max = gene_nearest(gene, gene->start_max);
    return NULL;
}

const char *range_open(const forage_gene *row, size_t place, const GeneKind *kind,
                       forage_gene *gene, bool *start_is_guessed) {
    const forage_gene_details *lists = row->details ? row->details : &(forage_gene_details){0};
    *gene = *row;
    gene->min = own(lists->min, place, row->min);
    gene->max = own(lists->max, place, row->max);
    gene->start_min = own(lists->start_min, place, row->start_min);
    gene->start_max = own(lists->start_max, place, row->start_max);
    if (gene->type <= FORAGE_GENE_INTEGER) {
        fill_in_start(gene);
        *start_is_guessed = end_start(gene, own(lists->defaults, place, NAN));
        end_bounds(gene);
    }
    const char *lack = kind->check(gene);
    if (lack) return lack;
    if (gene->type > FORAGE_GENE_INTEGER) fill_in_start(gene);
    bool within = gene->min <= gene->start_min && gene->start_min <= gene->start_max &&
                  gene->start_max <= gene->max;
    return within ? end_on_steps(gene) : "a start within its bounds";
}
