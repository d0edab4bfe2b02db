#include "insight/response.h"

#include "base/wide.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLIMBING_STEPS = 32, TERM_NUMBERS = sizeof(Term) / sizeof(double) };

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
    double *by_gene, *joint; /* as find_kinships takes and gives them */
} ResponseFit;

/* from -= times[k * step] * rows[k * stride], for each k below `depth` in turn. Several at once
 * save loading and storing `from` for each. */
WIDE static void subtract(double *restrict from, size_t count, const double *times, size_t step,
                          const double *rows, size_t stride, size_t depth) {
    enum { AT_ONCE = 4 };
    size_t k = 0;
    for (; k + AT_ONCE <= depth; k += AT_ONCE)
        for (size_t i = 0; i < count; i++)
            for (size_t row = k; row < k + AT_ONCE; row++)
                from[i] -= times[row * step] * rows[row * stride + i];
    for (; k < depth; k++)
        for (size_t i = 0; i < count; i++) from[i] -= times[k * step] * rows[k * stride + i];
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
        find_kinships(&fit->response, fit->by_gene, i, row, fit->joint + i * n);
        row[i] += fit->noise;
        subtract(row + i, n - i, fit->factor + i, n, fit->factor + i, n, i);
        double pivot = sqrt(row[i]);
        for (size_t j = i; j < n; j++) row[j] /= pivot;
        pulls[i] /= pivot;
        for (size_t j = i + 1; j < n; j++) pulls[j] -= pulls[i] * row[j];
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
    AUTO_FREE double *ratios = allocate(n, sizeof *ratios);
    for (size_t i = n; i-- > 0;) {
        const double *factor = fit->factor + i * n;
        double *row = inverse + i * n;
        size_t next = i + 1;
        for (size_t k = next; k < n; k++) ratios[k] = factor[k] / factor[i];
        if (next < n) subtract(row + next, n - next, ratios + next, 1, row + n + next, n, n - next);
        row[i] = 1 / (factor[i] * factor[i]);
        for (size_t k = next; k < n; k++) {
            row[i] -= ratios[k] * row[k];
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
    AUTO_FREE double *wants = invert(fit);
    AUTO_FREE Term *terms = allocate(trials->genes, sizeof *terms);
    for (size_t i = 0; i < n; i++)
        for (size_t j = i; j < n; j++)
            wants[i * n + j] = pulls[i] * pulls[j] * (double)n / fit->misfit - wants[i * n + j];
    find_term_slopes(&fit->response, wants, fit->joint, terms);
    slopes = mempcpy(slopes, terms, trials->genes * sizeof *terms);
    *slopes = 0;
    for (size_t i = 0; i < n; i++) *slopes += wants[i * n + i];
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
    AUTO_FREE double *joint = allocate(n * n, sizeof *joint);
    AUTO_FREE double *by_gene = places_by_gene(trials);
    ResponseFit fit = {
        {trials, allocate(trials->genes, sizeof(Term)), allocate(n, sizeof(double)), 1},
        .factor = factor,
        .by_gene = by_gene,
        .joint = joint};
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
