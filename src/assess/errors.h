/* The standard errors of a least-squares fit's genes, and their correlations. */
#ifndef ASSESS_ERRORS_H
#define ASSESS_ERRORS_H

#include "assess/assessment.h"

/* The most games that they take. */
size_t games_for_errors(const Setup *setup);

/* Gives the record of a champion under --residuals a "fit", with the keys that `status` shows.
 * False if cut short. */
bool add_errors(const Assessment *assessment, const double *champion, json_t *record);

#endif
