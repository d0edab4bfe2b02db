/* What repeats prove. Nothing here uses a libm routine whose bits depend on the CPU. */
#ifndef SWEEP_SIGNIFICANCE_H
#define SWEEP_SIGNIFICANCE_H

#include <stddef.h>

#define SIGNIFICANCE_LEVEL 0.05

/* NaN where there are too few values, or one is NaN. */
typedef struct {
    double count, mean, variance;
    const double *values; /* borrowed */
} Sample;

Sample sample_of(const double *values, size_t count);
double median_of(const double *values, size_t count);

/* Half the width of the 95% interval of the mean; NaN for fewer than two values. */
double interval_95(const double *values, size_t count, double *mean);

/* The chance that Student's t exceeds `t`. */
double student_tail(double t, double freedom);

/* Welch's test, one-sided: the chance of such a lead if the true means were equal. */
double chance_of_lead(Sample leader, Sample other);

typedef struct {
    double p_value;      /* corrected; NaN if either has fewer than two repeats */
    double more_repeats; /* until p_value would be significant; NaN if it is, or never would be */
} Verdict;

/* Compares each sample with samples[best], which has the highest mean. The p-values hold for all
 * the comparisons at once, among `field` combinations in all (at least `count`), and allow for the
 * best having been picked from them, and for repeats that all got stuck by chance. */
void compare_with_best(const Sample *samples, size_t count, size_t best, size_t field,
                       Verdict *verdicts);

#endif
