#include "insight/kinship.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <string.h>

/* The rational quadratic kernel: smooth, yet at ease with several scales at once. */
WIDE_PART double kinship(double distance) { return 1 / (1 + distance); }

WIDE_PART double own_kinship(Term term, double gap) {
    return term.own_size * kinship(term.own_weight * gap);
}

/* Of every `step`th trial from `first` on. */
static double *columns_of(const Trials *trials, size_t first, size_t step) {
    size_t count = trials->count / step;
    double *columns = allocate(trials->genes * count, sizeof *columns);
    for (size_t gene = 0; gene < trials->genes; gene++)
        for (size_t i = 0; i < count; i++)
            columns[gene * count + i] = trial_places(trials, first + i * step)[gene];
    return columns;
}

double *places_by_gene(const Trials *trials) { return columns_of(trials, 0, 1); }

/* From `point` to `count` others, whose places for one gene and the next lie `stride` apart. */
WIDE_PART void find_distances(const Response *response, const double *point, const double *others,
                              size_t stride, size_t count, double *restrict distances) {
    memset(distances, 0, count * sizeof *distances);
    for (size_t gene = 0; gene < response->trials->genes; gene++, others += stride) {
        bool is_choice = response->trials->axes[gene].is_choice;
        double weight = response->terms[gene].weight, place = point[gene];
        for (size_t i = 0; i < count; i++)
            distances[i] += weight * place_gap(is_choice, place, others[i]);
    }
}

WIDE void find_kinships(const Response *response, const double *by_gene, size_t trial,
                        double *restrict kernel, double *restrict joint) {
    const Trials *trials = response->trials;
    const double *point = trial_places(trials, trial);
    size_t n = trials->count;
    find_distances(response, point, by_gene + trial, n, n - trial, joint + trial);
    for (size_t i = trial; i < n; i++) kernel[i] = joint[i] = kinship(joint[i]);
    for (size_t gene = 0; gene < trials->genes; gene++, by_gene += n) {
        bool is_choice = trials->axes[gene].is_choice;
        Term term = response->terms[gene];
        for (size_t i = trial; i < n; i++)
            kernel[i] += own_kinship(term, place_gap(is_choice, point[gene], by_gene[i]));
    }
}

/* The lanes are a few genes of one kind, whose sums stay in registers. */
enum { GENE_LANES = 4 };

WIDE_PART void find_lane_slopes(const Response *response, const size_t *genes, bool is_choice,
                                const double *wants, const double *joint, Term *slopes) {
    size_t n = response->trials->count;
    AUTO_FREE double(*places)[GENE_LANES] = allocate(n, sizeof *places);
    double own_weights[GENE_LANES], sums[3][GENE_LANES] = {0};
    for (size_t lane = 0; lane < GENE_LANES; lane++) {
        own_weights[lane] = response->terms[genes[lane]].own_weight;
        for (size_t i = 0; i < n; i++)
            places[i][lane] = trial_places(response->trials, i)[genes[lane]];
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = i; j < n; j++) {
            double want = wants[i * n + j], kin = joint[i * n + j], share = i == j ? 0.5 : 1;
#pragma GCC unroll 1
            for (size_t lane = 0; lane < GENE_LANES; lane++) {
                double apart = place_gap(is_choice, places[i][lane], places[j][lane]);
                double own = kinship(own_weights[lane] * apart);
                sums[0][lane] -= want * kin * kin * apart;
                sums[1][lane] -= want * own * own * apart;
                sums[2][lane] += want * own * share;
            }
        }
    for (size_t lane = 0; lane < GENE_LANES; lane++)
        slopes[genes[lane]] = (Term){sums[0][lane], sums[1][lane], sums[2][lane]};
}

WIDE_PART void find_slopes_of_kind(const Response *response, bool is_choice, const double *wants,
                                   const double *joint, Term *slopes) {
    const Trials *trials = response->trials;
    for (size_t gene = 0; gene < trials->genes;) {
        size_t genes[GENE_LANES], count = 0;
        for (; gene < trials->genes && count < GENE_LANES; gene++)
            if (trials->axes[gene].is_choice == is_choice) genes[count++] = gene;
        if (!count) break;
        while (count < GENE_LANES) genes[count++] = genes[0];
        find_lane_slopes(response, genes, is_choice, wants, joint, slopes);
    }
}

WIDE void find_term_slopes(const Response *response, const double *wants, const double *joint,
                           Term *slopes) {
    find_slopes_of_kind(response, false, wants, joint, slopes);
    find_slopes_of_kind(response, true, wants, joint, slopes);
}

/* Jansen's estimate: half the mean square of the change when one gene alone is drawn anew. */
WIDE void response_effects(const Response *response, const Trials *pairs, double *effects) {
    const Trials *trials = response->trials;
    size_t count = pairs->count / 2;
    AUTO_FREE double *from = columns_of(pairs, 0, 2), *to = columns_of(pairs, 1, 2);
    AUTO_FREE double *changes = allocate(trials->genes * count, sizeof *changes);
    AUTO_FREE double *before = allocate(count, sizeof *before), *kin = allocate(count, sizeof *kin);
    for (size_t i = 0; i < trials->count; i++) {
        const double *trial = trial_places(trials, i);
        find_distances(response, trial, from, count, count, before);
        for (size_t pair = 0; pair < count; pair++) kin[pair] = kinship(before[pair]);
        for (size_t gene = 0, at = 0; gene < trials->genes; gene++) {
            bool is_choice = trials->axes[gene].is_choice;
            Term term = response->terms[gene];
            for (size_t pair = 0; pair < count; pair++, at++) {
                double old_gap = place_gap(is_choice, from[at], trial[gene]);
                double new_gap = place_gap(is_choice, to[at], trial[gene]);
                double joint =
                    kinship(before[pair] + term.weight * (new_gap - old_gap)) - kin[pair];
                double own = own_kinship(term, new_gap) - own_kinship(term, old_gap);
                changes[at] += response->pulls[i] * (joint + own);
            }
        }
    }
    for (size_t gene = 0, at = 0; gene < trials->genes; gene++) {
        effects[gene] = 0;
        for (size_t pair = 0; pair < count; pair++, at++)
            effects[gene] += changes[at] * changes[at] / (double)pairs->count;
    }
}
