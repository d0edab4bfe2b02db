/* The constraints that settings name: each --constraint, and then each --equality. */
#ifndef BASE_CONSTRAINTS_H
#define BASE_CONSTRAINTS_H

#include <forage/settings.h>

bool check_equalities(const forage_settings *settings, forage_error *error);

size_t constraint_count(const forage_settings *settings);

/* The caller frees it. The tolerance is NaN unless it is an equality. */
char *constraint_name(const forage_settings *settings, size_t constraint, double *tolerance);

#endif
