#include "sweep/significance.h"

#include "base/maths.h"
#include "base/population.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

Sample sample_of(const double *values, size_t count) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) sum += values[i] - values[0]; /* equal values stay exact */
    double mean = count ? values[0] + sum / n : NAN;
    for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return (Sample){n, mean, count > 1 ? squares / (n - 1) : NAN, values};
}

double median_of(const double *values, size_t count) {
    if (isnan(sample_of(values, count).mean)) return NAN;
    AUTO_FREE Ranked *ranking = rank_by_fitness(values, count);
    return (ranking[(count - 1) / 2].fitness + ranking[count / 2].fitness) / 2;
}

/* By bisection. The last answer is kept, since a report asks the same for every point of a curve.
 */
static double t_975(size_t freedom) {
    static _Thread_local size_t last_freedom;
    static _Thread_local double t;
    if (freedom == last_freedom) return t;
    double low = 1, high = 13;
    while (high - low > 1e-12) {
        t = (low + high) / 2;
        *(student_tail(t, (double)freedom) > 0.025 ? &low : &high) = t;
    }
    last_freedom = freedom;
    return t;
}

double interval_95(const double *values, size_t count, double *mean) {
    Sample sample = sample_of(values, count);
    *mean = sample.mean;
    return count > 1 ? t_975(count - 1) * sqrt(sample.variance / sample.count) : NAN;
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

/* A sample's lead over another, with the variance of single scores between their two means. */
typedef struct {
    Sample leader, other;
    double variance, freedom;
    double step; /* between the two values that their scores take; 0 if there are more */
} Gap;

static double step_between(Sample leader, Sample other) {
    double first = leader.values[0], second = first;
    for (size_t i = 0, split = (size_t)leader.count; i < split + (size_t)other.count; i++) {
        double value = i < split ? leader.values[i] : other.values[i - split];
        if (value == first || value == second) continue;
        if (second != first) return 0;
        second = value;
    }
    return fabs(first - second);
}

/* A few repeats may all get stuck, or all escape, and so show no spread. Other combinations whose
 * scores fall on both sides of the gap reveal that. Scores are clamped to the gap, so that one wild
 * combination cannot hide every difference. A large field is sampled evenly. */
static Gap gap_between(const Sample *samples, size_t count, size_t best, size_t other) {
    enum { MOST_POOLED = 256 };
    double low = samples[other].mean, high = samples[best].mean, squares = 0, freedom = 0;
    for (size_t i = 0; i < count; i += divide_up(count, MOST_POOLED)) {
        size_t repeats = (size_t)samples[i].count;
        if (repeats < 2) continue;
        AUTO_FREE double *clamped = allocate(repeats, sizeof *clamped);
        for (size_t j = 0; j < repeats; j++) clamped[j] = clamp(samples[i].values[j], low, high);
        squares += sample_of(clamped, repeats).variance * (samples[i].count - 1);
        freedom += samples[i].count - 1;
    }
    return (Gap){samples[best], samples[other], squares / freedom, freedom,
                 step_between(samples[best], samples[other])};
}

/* The more cautious of Welch's test and the pooled one, after `more` repeats of both with the same
 * means and spreads. Means of two-valued scores move in jumps, so a lead loses half of one. */
static double chance_of_gap(Gap gap, double more) {
    gap.leader.count += more;
    gap.other.count += more;
    double weight = 1 / gap.leader.count + 1 / gap.other.count;
    gap.leader.mean -= gap.step * weight / 4;
    double welch = chance_of_lead(gap.leader, gap.other);
    if (isnan(welch) || !(gap.variance > 0)) return welch;
    double error = sqrt(gap.variance * weight);
    double lead = gap.leader.mean - gap.other.mean;
    return fmax(welch, student_tail(lead / error, gap.freedom + 2 * more));
}

/* However wide the gap, a coin tossed for each run could have parted the two so. */
static double least_p_value(Gap gap, double more) {
    return ldexp(2, -(int)(gap.leader.count + gap.other.count + 2 * more));
}

/* The fewest more repeats of both that would make the gap significant. */
static double repeats_to_settle(Gap gap, double ways) {
    enum { MOST = 1 << 16 };
    int too_few = 0, enough = MOST;
    while (enough - too_few > 1) {
        int middle = (too_few + enough) / 2;
        double p_value = fmax(chance_of_gap(gap, middle) * ways, least_p_value(gap, middle));
        *(p_value < SIGNIFICANCE_LEVEL ? &enough : &too_few) = middle;
    }
    return enough < MOST ? (double)enough : NAN;
}

/* Holm's step-down, over ordered pairs: while s combinations stand, any of them could be the one
 * that is wrongly called beaten, by any of the field's others. That makes s (field - 1) ways to be
 * wrong, whichever came out on top. */
void compare_with_best(const Sample *samples, size_t count, size_t best, size_t field,
                       Verdict *verdicts) {
    AUTO_FREE double *clearness = allocate(count, sizeof *clearness);
    AUTO_FREE Gap *gaps = allocate(count, sizeof *gaps);
    for (size_t i = 0; i < count; i++) {
        gaps[i] = gap_between(samples, count, best, i);
        clearness[i] = i == best ? -INFINITY : fmax(-chance_of_gap(gaps[i], 0), -INFINITY);
    }
    AUTO_FREE Ranked *order = rank_by_fitness(clearness, count);
    double p_value = 0;
    for (size_t step = 0; step < count; step++) {
        size_t i = order[step].index;
        verdicts[i] = (Verdict){NAN, NAN};
        if (isinf(clearness[i])) continue;
        double ways = (double)(field - step) * (double)(field - 1);
        p_value = clamp(-clearness[i] * ways, p_value, 1);
        verdicts[i].p_value = fmax(p_value, least_p_value(gaps[i], 0));
        if (verdicts[i].p_value >= SIGNIFICANCE_LEVEL)
            verdicts[i].more_repeats = repeats_to_settle(gaps[i], ways);
    }
    if (field > 1 && samples[best].count > 1) verdicts[best].p_value = 1;
}
