#include "insight/response.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLIMBING_STEPS = 32, TERM_NUMBERS = 3 };

/* Of every number that is fitted. They keep the matrix far enough from singular. */
static const double LEAST_LOG = -19, MOST_LOG = 5;
/* Sums of the first weights. A smooth start suits most responses, but takes a ripple for noise. */
static const double SMOOTH_START = 1, RIPPLED_START = 30, WELL_EXPLAINED = 0.99;
static const double FIRST_NOISE = -4, FIRST_STRIDE = 0.6, LONGEST_STRIDE = 2;

/* A gene has an effect if it makes the trials e to this power times likelier. */
static const double EVIDENCE = 6;

typedef struct {
    Response response;
    double noise;   /* as a share of the process's own variance */
    double *factor; /* the upper triangle U, where U'U is the kernel matrix with the noise */
    double misfit;  /* values' * inverse of that matrix * values */
} ResponseFit;

/* The rational quadratic kernel: smooth, yet at ease with several scales at once. */
static double kinship(double distance) { return 1 / (1 + distance); }

static double distance(const Response *response, const double *a, const double *b) {
    double sum = 0;
    for (size_t gene = 0; gene < response->trials->genes; gene++)
        sum += response->terms[gene].weight * gene_gap(response->trials, gene, a[gene], b[gene]);
    return sum;
}

static double own_kinship(const Term *term, double gap) {
    return term->own_size * kinship(term->own_weight * gap);
}

static double kernel(const Response *response, const double *a, const double *b) {
    double sum = kinship(distance(response, a, b));
    for (size_t gene = 0; gene < response->trials->genes; gene++)
        sum +=
            own_kinship(&response->terms[gene], gene_gap(response->trials, gene, a[gene], b[gene]));
    return sum;
}

static void subtract(double *restrict from, double times, const double *restrict row,
                     size_t count) {
    for (size_t i = 0; i < count; i++) from[i] -= times * row[i];
}

/* Sets the factor, the pulls and the misfit. Returns the logarithm of the likelihood, but for a
 * constant, with the process's variance at its best. */
static double solve(ResponseFit *fit) {
    const Trials *trials = fit->response.trials;
    size_t n = trials->count;
    double *pulls = memcpy(fit->response.pulls, trials->values, n * sizeof *pulls), volume = 0;
    fit->misfit = 0;
    for (size_t i = 0; i < n; i++) {
        double *row = fit->factor + i * n;
        for (size_t j = i; j < n; j++)
            row[j] = kernel(&fit->response, trial_places(trials, i), trial_places(trials, j));
        row[i] += fit->noise;
        for (const double *above = fit->factor; above < row; above += n)
            subtract(row + i, above[i], above + i, n - i);
        double pivot = sqrt(row[i]);
        for (size_t j = i; j < n; j++) row[j] /= pivot;
        pulls[i] /= pivot;
        subtract(pulls + i + 1, pulls[i], row + i + 1, n - i - 1);
        fit->misfit += pulls[i] * pulls[i];
        volume += forage_log(pivot);
    }
    for (size_t i = n; i-- > 0;) {
        for (size_t j = i + 1; j < n; j++) pulls[i] -= fit->factor[i * n + j] * pulls[j];
        pulls[i] /= fit->factor[i * n + i];
    }
    return -volume - (double)n / 2 * forage_log(fit->misfit);
}

/* The inverse of the kernel matrix, from its factor. The caller frees it. */
static double *invert(const ResponseFit *fit) {
    size_t n = fit->response.trials->count;
    double *inverse = allocate(n * n, sizeof *inverse);
    for (size_t i = n; i-- > 0;) {
        const double *factor = fit->factor + i * n;
        double *row = inverse + i * n;
        for (size_t k = i + 1; k < n; k++)
            subtract(row + i + 1, factor[k] / factor[i], inverse + k * n + i + 1, n - i - 1);
        row[i] = 1 / (factor[i] * factor[i]);
        for (size_t k = i + 1; k < n; k++) {
            row[i] -= factor[k] / factor[i] * row[k];
            inverse[k * n + i] = row[k];
        }
    }
    return inverse;
}

/* Of the likelihood, along each term's numbers and then the noise; only their signs are used. */
static void find_slopes(const ResponseFit *fit, double *slopes) {
    const Trials *trials = fit->response.trials;
    const double *pulls = fit->response.pulls;
    size_t n = trials->count;
    AUTO_FREE double *inverse = invert(fit);
    memset(slopes, 0, (trials->genes * TERM_NUMBERS + 1) * sizeof *slopes);
    for (size_t i = 0; i < n; i++)
        for (size_t j = i; j < n; j++) {
            const double *a = trial_places(trials, i), *b = trial_places(trials, j);
            double want = pulls[i] * pulls[j] * (double)n / fit->misfit - inverse[i * n + j];
            double kin = kinship(distance(&fit->response, a, b)), *slope = slopes;
            for (size_t gene = 0; gene < trials->genes; gene++, slope += TERM_NUMBERS) {
                double gap = gene_gap(trials, gene, a[gene], b[gene]);
                double own = kinship(fit->response.terms[gene].own_weight * gap);
                slope[0] -= want * kin * kin * gap;
                slope[1] -= want * own * own * gap;
                slope[2] += want * own * (i == j ? 0.5 : 1);
            }
            if (i == j) *slope += want;
        }
}

static void take_logs(ResponseFit *fit, const double *logs) {
    for (size_t i = 0; i < fit->response.trials->genes; i++, logs += TERM_NUMBERS)
        fit->response.terms[i] =
            (Term){forage_exp(logs[0]), forage_exp(logs[1]), forage_exp(logs[2])};
    fit->noise = forage_exp(*logs);
}

/* Rprop: each logarithm's stride grows while its slope keeps its sign, and is halved otherwise. */
static void climb(ResponseFit *fit, double first_weights) {
    size_t genes = fit->response.trials->genes, noise = genes * TERM_NUMBERS;
    AUTO_FREE double *logs = allocate(noise + 1, sizeof *logs);
    AUTO_FREE double *strides = allocate(noise + 1, sizeof *strides);
    AUTO_FREE double *slopes = allocate(noise + 1, sizeof *slopes);
    for (size_t i = 0; i < noise; i += TERM_NUMBERS) {
        logs[i] = forage_log(first_weights / (double)genes);
        logs[i + 1] = forage_log(first_weights);
    }
    logs[noise] = FIRST_NOISE;
    take_logs(fit, logs);
    for (int step = 0; step < CLIMBING_STEPS; step++) {
        solve(fit);
        find_slopes(fit, slopes);
        for (size_t i = 0; i <= noise; i++) {
            double growth = slopes[i] * strides[i] > 0 ? 1.3 : 0.5;
            double stride = step ? fmin(fabs(strides[i]) * growth, LONGEST_STRIDE) : FIRST_STRIDE;
            strides[i] = copysign(stride, slopes[i]);
            logs[i] = clamp(logs[i] + strides[i], LEAST_LOG, MOST_LOG);
        }
        take_logs(fit, logs);
    }
}

static void drop_idle_genes(ResponseFit *fit) {
    double likelihood = solve(fit);
    for (size_t gene = 0; gene < fit->response.trials->genes; gene++) {
        Term *term = &fit->response.terms[gene], kept = *term;
        *term = (Term){.own_size = kept.own_size};
        double without = solve(fit);
        if (without > likelihood - EVIDENCE) likelihood = without;
        else *term = kept;
    }
}

static Response fit_from(const Trials *trials, double first_weights) {
    size_t n = trials->count;
    AUTO_FREE double *factor = allocate(n * n, sizeof *factor);
    ResponseFit fit = {
        {trials, allocate(trials->genes, sizeof(Term)), allocate(n, sizeof(double)), 1},
        .factor = factor};
    climb(&fit, first_weights);
    drop_idle_genes(&fit);
    solve(&fit);
    AUTO_FREE double *inverse = invert(&fit);
    for (size_t i = 0; i < n; i++) {
        double miss = fit.response.pulls[i] / inverse[i * n + i];
        fit.response.explained -= miss * miss / (double)n;
    }
    return fit.response;
}

Response response_fit(const Trials *trials) {
    Response smooth = fit_from(trials, SMOOTH_START);
    if (smooth.explained >= WELL_EXPLAINED) return smooth;
    Response rippled = fit_from(trials, RIPPLED_START);
    bool is_rippled = rippled.explained > smooth.explained;
    response_free(is_rippled ? &smooth : &rippled);
    return is_rippled ? rippled : smooth;
}

void response_free(Response *response) {
    free(response->terms);
    free(response->pulls);
}

/* Jansen's estimate: half the mean square of the change when one gene alone is drawn anew. */
void response_effects(const Response *response, const Trials *pairs, double *effects) {
    const Trials *trials = response->trials;
    AUTO_FREE double *changes = allocate(trials->genes, sizeof *changes);
    memset(effects, 0, trials->genes * sizeof *effects);
    for (size_t pair = 0; pair + 1 < pairs->count; pair += 2) {
        const double *from = trial_places(pairs, pair), *to = trial_places(pairs, pair + 1);
        memset(changes, 0, trials->genes * sizeof *changes);
        for (size_t i = 0; i < trials->count; i++) {
            const double *trial = trial_places(trials, i);
            double before = distance(response, from, trial);
            for (size_t gene = 0; gene < trials->genes; gene++) {
                const Term *term = &response->terms[gene];
                double old_gap = gene_gap(trials, gene, from[gene], trial[gene]);
                double new_gap = gene_gap(trials, gene, to[gene], trial[gene]);
                double joint =
                    kinship(before + term->weight * (new_gap - old_gap)) - kinship(before);
                double own = own_kinship(term, new_gap) - own_kinship(term, old_gap);
                changes[gene] += response->pulls[i] * (joint + own);
            }
        }
        for (size_t gene = 0; gene < trials->genes; gene++)
            effects[gene] += changes[gene] * changes[gene] / (double)pairs->count;
    }
}
