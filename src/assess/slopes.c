#include "assess/slopes.h"

#include "genome/genome.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

typedef struct {
    const Assessment *assessment;
    const double *champion;
    const size_t *genes;
    size_t count;
    /* The champion; then for each gene one that is a trial step away, one above, and one below. */
    Population probes;
} Probing;

enum { TRIAL, ABOVE, BELOW, CHAMPION = GAMES_FOR_A_SLOPE };

double gene_width(const forage_gene *gene, double value) {
    if (gene->log) return value * (forage_log(gene->max) - forage_log(gene->min));
    return gene->min > -NO_BOUND && gene->max < NO_BOUND
               ? gene->max - gene->min
               : fmax(gene->start_max - gene->start_min, fabs(value));
}

static double *probe(const Probing *p, int kind, size_t i) {
    return population_genome(&p->probes, kind == CHAMPION ? 0 : 1 + (size_t)kind * p->count + i);
}

static void place(const Probing *p, int kind, size_t i, double step) {
    size_t gene = p->genes[i];
    probe(p, kind, i)[gene] =
        gene_nearest(&p->assessment->setup->problem.shape.genes[gene], p->champion[gene] + step);
}

/* All play the same game, so that whatever follows from its seed cancels. */
static bool play(const Assessment *assessment, const double *genomes, size_t count) {
    Request request = {
        {genomes, count, .stream = fresh_games(assessment, STREAM_FINALS), .game_count = 1},
        .purpose = PURPOSE_FINAL};
    return evaluate(assessment->evaluator, &request) != NULL;
}

bool count_residuals(const Assessment *assessment, const double *champion, size_t *count) {
    if (!play(assessment, champion, 1)) return false;
    Call call = {champion, fresh_games(assessment, STREAM_FINALS)};
    *count = elements_of(assessment->elements, &call, count) ? assessment->elements->residuals : 0;
    return true;
}

static const double *residuals_of(const Assessment *assessment, const double *genome,
                                  size_t *count) {
    const Elements *elements = assessment->elements;
    const double *row =
        elements_of(elements, &(Call){genome, fresh_games(assessment, STREAM_FINALS)}, count);
    *count = row ? (size_t)row[0] : 0;
    return row ? row + goal_aim_count(elements->goal) : NULL;
}

const double *champion_residuals(const Assessment *assessment, const double *champion) {
    return residuals_of(assessment, champion, &(size_t){0});
}

/* Writes the slope between two probes, and returns its length; NaN if there is none. */
static double difference(const Probing *p, size_t i, int from, int to, const Matrix *slopes) {
    size_t before_count, after_count;
    const double *before = residuals_of(p->assessment, probe(p, from, i), &before_count);
    const double *after = residuals_of(p->assessment, probe(p, to, i), &after_count);
    double step = probe(p, to, i)[p->genes[i]] - probe(p, from, i)[p->genes[i]];
    bool exists = before_count == slopes->columns && after_count == slopes->columns && step != 0;
    for (size_t k = 0; k < slopes->columns; k++)
        matrix_row(slopes, i)[k] = exists ? (after[k] - before[k]) / step : NAN;
    return sqrt(dot(matrix_row(slopes, i), matrix_row(slopes, i), slopes->columns));
}

/* From both sides, unless one has failed, or is so much steeper that it must be a penalty. */
static void choose_difference(const Probing *p, size_t i, const Matrix *slopes) {
    const double cliff = 100;
    double above = difference(p, i, CHAMPION, ABOVE, slopes);
    double below = difference(p, i, CHAMPION, BELOW, slopes);
    double gentler = fmin(above, below);
    if (isnan(gentler)) difference(p, i, CHAMPION, TRIAL, slopes);
    else if (above + below <= cliff * gentler) difference(p, i, BELOW, ABOVE, slopes);
    else difference(p, i, CHAMPION, gentler == above ? ABOVE : BELOW, slopes);
}

/* A trial step shows how far the gene must move to change the residuals by their scatter. That is
 * the scale at which the slopes matter, and it is far above a solver's rounding. */
static bool probe_all(const Probing *p, double scatter, Matrix *slopes) {
    const forage_gene *genes = p->assessment->setup->problem.shape.genes;
    for (size_t i = 0; i < p->count; i++) {
        const forage_gene *gene = &genes[p->genes[i]];
        double value = p->champion[p->genes[i]], width = gene_width(gene, value);
        double step = fmax(1e-4 * clamp(fabs(value), 0.01 * width, width), gene->step);
        place(p, TRIAL, i, value + step <= gene->max ? step : -step);
    }
    size_t residuals;
    if (!play(p->assessment, probe(p, TRIAL, 0), p->count)) return false;
    residuals_of(p->assessment, p->champion, &residuals);
    *slopes = matrix_new(p->count, residuals);
    for (size_t i = 0; i < p->count; i++) {
        const forage_gene *gene = &genes[p->genes[i]];
        double value = p->champion[p->genes[i]], width = gene_width(gene, value);
        double step = scatter / difference(p, i, CHAMPION, TRIAL, slopes);
        step = fmax(fmin(step, 0.01 * width), fmax(1e-7 * fabs(value) + 1e-12 * width, gene->step));
        place(p, ABOVE, i, step);
        place(p, BELOW, i, -step);
    }
    if (!play(p->assessment, probe(p, ABOVE, 0), 2 * p->count)) return false;
    for (size_t i = 0; i < p->count; i++) choose_difference(p, i, slopes);
    return true;
}

/* They do not where noise is new in each call, or changes by leaps with the genes. */
static bool trials_agree(const Probing *p, const Matrix *slopes) {
    const double most_apart = 0.1;
    AUTO_MATRIX Matrix trials = matrix_new(p->count, slopes->columns);
    for (size_t i = 0; i < p->count; i++) {
        double length = difference(p, i, CHAMPION, TRIAL, &trials), *apart = matrix_row(&trials, i);
        add_scaled(apart, -1, matrix_row(slopes, i), slopes->columns);
        if (sqrt(dot(apart, apart, slopes->columns)) > most_apart * length) return false;
    }
    return true;
}

bool measure_slopes(const Assessment *assessment, const double *champion, const size_t *genes,
                    size_t count, double scatter, Matrix *slopes, bool *are_smooth) {
    size_t bytes = genome_bytes(&assessment->setup->problem.shape);
    Probing probing = {assessment, champion, genes, count,
                       population_new(1 + GAMES_FOR_A_SLOPE * count, bytes)};
    for (size_t i = 0; i < probing.probes.size; i++)
        memcpy(population_genome(&probing.probes, i), champion, bytes);
    bool played = probe_all(&probing, scatter, slopes);
    *are_smooth = played && trials_agree(&probing, slopes);
    population_free(&probing.probes);
    return played;
}
