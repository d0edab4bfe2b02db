#include "cli/fit_results.h"

#include "base/json.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GENES_SHOWN = 40, MOST_PAIRS_SHOWN = 6 };
static const double STRONG_CORRELATION = 0.9;

/* An array's genes are named like w[3]. */
static double value_of(const json_t *genes, const char *name) {
    const char *bracket = strrchr(name, '[');
    if (json_object_get(genes, name) || !bracket) return json_measure_at(genes, name);
    AUTO_FREE char *array = formatted("%.*s", (int)(bracket - name), name);
    return json_measure_value(
        json_array_get(json_object_get(genes, array), strtoul(bracket + 1, NULL, 10)));
}

static void print_errors(const json_t *status, int label_width) {
    json_t *errors = json_object_get(status, "best_errors"), *error;
    const char *name;
    size_t shown = 0;
    json_object_foreach (errors, name, error) {
        if (shown == MOST_GENES_SHOWN) break;
        AUTO_FREE char *estimate = estimate_text(
            value_of(json_object_get(status, "best_genes"), name), json_measure_value(error));
        const char *doubt = json_text_at(json_object_get(status, "undetermined"), name);
        AUTO_FREE char *line =
            formatted("%s = %s%s%s", name, estimate, *doubt ? ", not determined: " : "", doubt);
        make_printable(line);
        printf("%-*s %s\n", label_width, shown++ ? "" : "fit", line);
    }
    if (shown < json_object_size(errors))
        printf("%-*s and %zu more, in status --json\n", label_width, "",
               json_object_size(errors) - shown);
}

static void print_correlations(const json_t *status, int label_width) {
    json_t *correlations = json_object_get(status, "best_correlations"), *row, *value;
    const char *first, *second;
    AUTO_FREE char *line = NULL;
    size_t pairs = 0;
    json_object_foreach (correlations, first, row) {
        bool is_later = false;
        json_object_foreach (row, second, value) {
            if (is_later && fabs(json_number_value(value)) >= STRONG_CORRELATION &&
                pairs++ < MOST_PAIRS_SHOWN)
                append(&line, "%s%s and %s %+.3f", line ? ", " : "", first, second,
                       json_number_value(value));
            is_later |= !strcmp(first, second);
        }
    }
    if (!line) return;
    if (pairs > MOST_PAIRS_SHOWN) append(&line, ", and %zu more pairs", pairs - MOST_PAIRS_SHOWN);
    make_printable(line);
    printf("%-*s %s\n", label_width, "correlated", line);
}

void print_fit(const json_t *status, int label_width) {
    print_errors(status, label_width);
    print_correlations(status, label_width);
    if (!json_object_size(json_object_get(status, "best_correlations"))) return;
    AUTO_FREE char *assumed = formatted("%s", json_text_at(status, "errors_assume"));
    make_printable(assumed);
    printf("%-*s %s\n", label_width, "assuming", assumed);
}
