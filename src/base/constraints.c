#include "base/constraints.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const double DEFAULT_TOLERANCE = 1e-4;

size_t constraint_count(const forage_settings *settings) {
    return forage_settings_count(settings, "constraint") +
           forage_settings_count(settings, "equality");
}

/* Its tolerance is NaN if what follows the last colon is no number. */
static char *split_equality(const char *text, double *tolerance) {
    const char *colon = strrchr(text, ':');
    *tolerance = DEFAULT_TOLERANCE;
    if (colon && !parse_number(colon + 1, strlen(colon + 1), tolerance)) *tolerance = NAN;
    return formatted("%.*s", (int)(colon ? (size_t)(colon - text) : strlen(text)), text);
}

char *constraint_name(const forage_settings *settings, size_t constraint, double *tolerance) {
    size_t inequalities = forage_settings_count(settings, "constraint");
    *tolerance = NAN;
    return constraint < inequalities
               ? formatted("%s", forage_settings_input(settings, "constraint", constraint).name)
               : split_equality(
                     forage_settings_input(settings, "equality", constraint - inequalities).name,
                     tolerance);
}

bool check_equalities(const forage_settings *settings, forage_error *error) {
    for (size_t i = 0; i < forage_settings_count(settings, "equality"); i++) {
        const char *text = forage_settings_input(settings, "equality", i).name;
        double tolerance;
        AUTO_FREE char *name = split_equality(text, &tolerance);
        if (!(tolerance >= 0 && *name))
            return bad_input(error,
                             "--equality must be NAME or NAME:TOLERANCE, with a tolerance of 0 "
                             "or more, not '%.60s'",
                             text);
    }
    return true;
}
