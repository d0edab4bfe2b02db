#include "cli/insight_status.h"

#include "base/json.h"
#include "base/population.h"
#include "base/text.h"

#include <forage/toolkit.h>

enum { MOST_NAMED = 8 };
static const double LEAST_NAMED_SHARE = 0.005, ROUGH_BELOW = 0.9, NARROW_BELOW = 2.0 / 3;

/* Takes over `text`, which may be NULL. */
static void print_line(const char *label, int label_width, char *text) {
    if (text) make_printable(text);
    if (text) printf("%-*s %s\n", label_width, label, text);
    free(text);
}

static char *greatest_shares(json_t *importance) {
    size_t count = 0;
    AUTO_FREE const char **names = allocate(json_object_size(importance), sizeof *names);
    AUTO_FREE double *shares = allocate(json_object_size(importance), sizeof *shares);
    const char *name;
    json_t *share;
    json_object_foreach (importance, name, share) {
        names[count] = name;
        shares[count++] = json_real_value(share);
    }
    AUTO_FREE Ranked *ranking = rank_by_fitness(shares, count);
    char *text = NULL;
    for (size_t i = 0; i < min_size(count, MOST_NAMED) && ranking[i].fitness >= LEAST_NAMED_SHARE;
         i++)
        append(&text, "%s%s %.0f%%", i ? ", " : "", names[ranking[i].index],
               100 * ranking[i].fitness);
    return text;
}

/* NULL if there are no names. */
static char *listed(const char *lead, const json_t *names) {
    char *text = NULL;
    for (size_t i = 0; i < json_array_size(names); i++)
        append(&text, "%s%s", i ? ", " : lead, json_string_value(json_array_get(names, i)));
    return text;
}

static char *trend_text(const json_t *trend) {
    if (!trend) return NULL;
    const json_t *improving = json_object_get(trend, "improving");
    const char *verdict = json_is_true(improving)    ? "still improving"
                          : json_is_false(improving) ? "levelled off"
                                                     : "too early to tell";
    return formatted("%s; the last record came in generation %lld", verdict,
                     json_integer_at(trend, "record_generation"));
}

/* A line for each objective and constraint, which says how far to trust it. */
static void print_effects(json_t *effects, int label_width) {
    const char *name, *label = "importance";
    json_t *one;
    json_object_foreach (effects, name, one) {
        char *text = greatest_shares(json_object_get(one, "shares"));
        append(&text, " in %s", name);
        const json_t *least = json_object_get(one, "least_tried");
        if (json_measure_at(least, "span") < NARROW_BELOW)
            append(&text, "; rough, since the results span only %.0f%% of the range of %s",
                   100 * json_measure_at(least, "span"), json_text_at(least, "gene"));
        else if (json_measure_at(one, "explained") < ROUGH_BELOW)
            append(&text, "; rough, since the model explains only %.0f%%",
                   100 * json_measure_at(one, "explained"));
        print_line(label, label_width, text);
        label = "";
    }
}

void print_insight(const json_t *status, int label_width) {
    json_t *effects = json_object_get(status, "effects");
    print_effects(effects, label_width);
    if (effects && !json_object_size(effects))
        print_line("importance", label_width,
                   formatted("unknown: the results are too few, all equal or too erratic"));
    print_line("no effect", label_width, listed("seen of ", json_object_get(status, "no_effect")));
    print_line("failing", label_width,
               listed("depends mostly on ", json_object_get(status, "failing_genes")));
    print_line("trend", label_width, trend_text(json_object_get(status, "trend")));
}
