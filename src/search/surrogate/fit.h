/* Fits a model: picks its points, and then the levels that make their values likeliest. */
#ifndef SEARCH_SURROGATE_FIT_H
#define SEARCH_SURROGATE_FIT_H

#include "search/surrogate/model.h"

/* All that a fit depends on, so that a resumed run can repeat it. */
typedef struct {
    Frame frame;
    struct {
        int64_t first, end; /* of the results */
        int64_t fits, noisy;
        Levels levels; /* to start from */
    } counts;
} FitRecipe;

/* The most results that a fit uses. */
size_t fit_room(const Results *results, bool noisy);

/* NULL if the results are too few. The recipe's frame must stay as it is while the model lives. */
Model *fit_model(const Results *results, const FitRecipe *recipe);

#endif
