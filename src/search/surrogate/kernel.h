/* How alike the model takes two points to be: a quadratic's kernel, plus a rough term that fades
 * with distance. Points are seen through a frame, in which a search's steps are round. */
#ifndef SEARCH_SURROGATE_KERNEL_H
#define SEARCH_SURROGATE_KERNEL_H

#include "base/matrix.h"
#include "search/surrogate/chart.h"

/* Numbers at z in the frame have the places centre + deviations * (z upper), as in Gaussian. */
typedef struct {
    double *centre; /* a point */
    double *deviations;
    Matrix upper;
} Frame;

/* A point's features are z, then an entry for each option of each choice, then the square of each
 * number's own distance from the centre. The first two parts are its position. */
typedef struct {
    const Embedding *chart;
    const Frame *frame;
    double reach; /* how many deviations make one unit of z */
    size_t position_size, feature_count;
    double roughness;           /* the weight of the rough term */
    bool is_analytic;           /* it is infinitely smooth, and not just twice */
    Matrix positions, squares;  /* a column for each known point */
    double *lengths;            /* of their positions, squared */
    double *dots, *square_dots; /* scratch */
} Covariance;

/* With no known points as yet. */
Covariance kernel_new(const Embedding *chart, const Frame *frame);
void kernel_free(Covariance *kernel);
/* Takes a row of features for each. */
void kernel_know(Covariance *kernel, const Matrix *features);

void kernel_features(const Covariance *kernel, const double *point, double *features);
/* How far a step in z moves each number. */
void kernel_step(const Covariance *kernel, const double *z, double *step);

/* The two parts' values between the features and the known points from `first` up to `end`. */
void kernel_parts(const Covariance *kernel, const double *features, size_t first, size_t end,
                  double *smooth, double *rough);
/* Their weighted sum with the point itself. */
double kernel_own(const Covariance *kernel, const double *features);

/* Row i of `slopes` is the derivative of the kernel's values along z[i]. */
void kernel_slopes(const Covariance *kernel, const double *features, const Matrix *slopes);
/* The second derivatives of the sum of its values, with a weight for each of the first known
 * points. */
void kernel_curvature(const Covariance *kernel, const double *features, const double *weights,
                      size_t count, const Matrix *curvature);

#endif
