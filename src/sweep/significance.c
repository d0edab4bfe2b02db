#include "sweep/significance.h"

#include "base/population.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

Sample sample_of(const double *values, size_t count) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) sum += values[i] - values[0]; /* equal values stay exact */
    double mean = count ? values[0] + sum / n : NAN;
    for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return (Sample){n, mean, count > 1 ? squares / (n - 1) : NAN};
}

double median_of(const double *values, size_t count) {
    if (isnan(sample_of(values, count).mean)) return NAN;
    AUTO_FREE Ranked *ranking = rank_by_fitness(values, count);
    return (ranking[(count - 1) / 2].fitness + ranking[count / 2].fitness) / 2;
}

/* Student's t; the formula is within 0.002 where the table ends. */
static double t_975(size_t freedom) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double n = (double)freedom;
    return freedom <= COUNT_OF(table) ? table[freedom - 1] : 1.96 + 2.372 / n + 3.1 / (n * n);
}

double interval_95(const double *values, size_t count, double *mean) {
    Sample sample = sample_of(values, count);
    *mean = sample.mean;
    return count > 1 ? t_975(count - 1) * sqrt(sample.variance / sample.count) : NAN;
}

/* Stirling's series, at an argument raised to where it is exact to 1e-13. */
static double log_gamma(double x) {
    enum { SHIFT = 16 };
    const double half_log_two_pi = 0.918938533204672742;
    double product = 1;
    for (int i = 0; i < SHIFT; i++) product *= x + i;
    double z = x + SHIFT, w = 1 / (z * z);
    double series = (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w / 1680))) / z;
    return (z - 0.5) * forage_log(z) - z + half_log_two_pi + series - forage_log(product);
}

/* The regularised incomplete beta function, by its continued fraction, summed from the far end.
 * That converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double a, double b, double x) {
    enum { TERM_PAIRS = 100 };
    if (x <= 0) return 0;
    double fraction = 1;
    for (int m = TERM_PAIRS; m >= 0; m--) {
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
        if (m) fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    double exponent = a * forage_log(x) + b * forage_log(1 - x) - log_beta;
    return exponent < -700 ? 0 : forage_exp(exponent) / (a * fraction);
}

double student_tail(double t, double freedom) {
    double a = freedom / 2, x = freedom / (freedom + t * t);
    double both_tails = x < (a + 1) / (a + 2.5)
                            ? incomplete_beta(a, 0.5, x)
                            : 1 - incomplete_beta(0.5, a, t * t / (freedom + t * t));
    return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

/* With no spread, t says nothing: scores of 0 or 1 often fall so by chance. This is the chance
 * that shuffling them would part the two samples so cleanly. */
static double chance_of_clean_split(Sample leader, Sample other) {
    double chance = 1;
    for (int i = 1; i <= other.count && chance > 0; i++) chance *= i / (leader.count + i);
    return leader.mean > other.mean ? chance : 1;
}

double chance_of_lead(Sample leader, Sample other) {
    double a = leader.variance / leader.count, b = other.variance / other.count;
    if (isnan(a + b)) return NAN;
    if (a + b == 0) return chance_of_clean_split(leader, other);
    double share = a / (a + b);
    double freedom =
        1 / (share * share / (leader.count - 1) + (1 - share) * (1 - share) / (other.count - 1));
    return student_tail((leader.mean - other.mean) / sqrt(a + b), freedom);
}

static Sample with_more(Sample sample, double repeats) {
    sample.count += repeats;
    return sample;
}

/* The fewest more repeats of both that would bring the chance below `level`, if their means and
 * spreads stayed as they are. */
static double repeats_to_settle(Sample leader, Sample other, double level) {
    enum { MOST = 1 << 16 };
    int too_few = 0, enough = MOST;
    while (enough - too_few > 1) {
        int middle = (too_few + enough) / 2;
        bool settles = chance_of_lead(with_more(leader, middle), with_more(other, middle)) < level;
        *(settles ? &enough : &too_few) = middle;
    }
    return enough < MOST ? (double)enough : NAN;
}

/* Holm's step-down, over ordered pairs: while s combinations stand, any of them could be the one
 * that is wrongly called beaten, by any of the field's others. That makes s (field - 1) ways to be
 * wrong, whichever came out on top. */
void compare_with_best(const Sample *samples, size_t count, size_t best, size_t field,
                       Verdict *verdicts) {
    AUTO_FREE double *clearness = allocate(count, sizeof *clearness);
    for (size_t i = 0; i < count; i++)
        clearness[i] =
            i == best ? -INFINITY : fmax(-chance_of_lead(samples[best], samples[i]), -INFINITY);
    AUTO_FREE Ranked *order = rank_by_fitness(clearness, count);
    double p_value = 0;
    for (size_t step = 0; step < count; step++) {
        size_t i = order[step].index;
        verdicts[i] = (Verdict){NAN, NAN};
        if (isinf(clearness[i])) continue;
        double ways = (double)(field - step) * (double)(field - 1);
        p_value = clamp(-clearness[i] * ways, p_value, 1);
        verdicts[i].p_value = p_value;
        if (p_value >= SIGNIFICANCE_LEVEL)
            verdicts[i].more_repeats =
                repeats_to_settle(samples[best], samples[i], SIGNIFICANCE_LEVEL / ways);
    }
    if (field > 1 && samples[best].count > 1) verdicts[best].p_value = 1;
}
