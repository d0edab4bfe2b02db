#include "insight/effects.h"

#include "base/json.h"
#include "genome/genome.h"
#include "insight/importance.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* A search looks widest at its start. So all the first rows are read, and then stretches that lie
 * ever further apart. */
enum { FIRST_ROWS = 1024, STRETCH_ROWS = 96, MOST_TRIALS = 4096 };

/* Objectives and constraints; each costs a model. */
enum { MOST_AIMS = 6 };

/* Of the greatest. A smooth model fits the edge of a failing region loosely, and leaves crumbs to
 * any gene. */
static const double DECIDING_SHARE = 0.25;

typedef struct {
    const Lens *lens;
    size_t aims, genes[MOST_WEIGHED_GENES]; /* the second are the free ones */
    TrialAxis axes[MOST_WEIGHED_GENES];
    Trials trials; /* its values are MOST_TRIALS for each aim */
    size_t rows_wanted;
    const json_t *errors; /* of a fit, by gene */
    bool decides_failure[MOST_WEIGHED_GENES];
} TrialSample;

static TrialAxis axis_of(const forage_genome *shape, size_t place) {
    if (shape->digits) return (TrialAxis){(size_t)shape->digits, true};
    const forage_gene *gene = &shape->genes[place];
    bool is_even =
        gene_unit(gene) > 0 && !gene->log && gene->max - gene->min < 1e6 * gene_unit(gene);
    return (TrialAxis){is_even ? (size_t)((gene->max - gene->min) / gene_unit(gene) + 1.5) : 0,
                       gene->type == FORAGE_GENE_CHOICE || gene->type == FORAGE_GENE_PERMUTATION};
}

static double place_of(const forage_genome *shape, const void *genome, size_t place,
                       TrialAxis axis) {
    double value = gene_number(shape, genome, place);
    if (shape->digits) return value / (shape->digits - 1);
    const forage_gene *gene = &shape->genes[place];
    bool by_bounds = axis.levels || gene->start_min == gene->start_max;
    double low = by_bounds ? gene->min : gene->start_min;
    double high = by_bounds ? gene->max : gene->start_max;
    return gene->log ? forage_log(value / low) / forage_log(high / low)
                     : (value - low) / (high - low);
}

static bool take_row(void *context, const Evaluation *row) {
    TrialSample *sample = context;
    const Lens *lens = sample->lens;
    Trials *trials = &sample->trials;
    if (!row->company) {
        for (size_t i = 0; i < trials->genes; i++)
            trial_places(trials, trials->count)[i] =
                place_of(&lens->shape, row->call.genome, sample->genes[i], sample->axes[i]);
        double outcomes[FORAGE_MAX_MEASURES + 2];
        bool is_ok = lens_outcomes(lens, row, outcomes);
        for (size_t i = 0; i < sample->aims; i++)
            trials->values[i * MOST_TRIALS + trials->count] =
                is_ok ? lens->goal.aims[i].sign * output_named(row, lens->goal.aims[i].name) : NAN;
        trials->count++;
    }
    return --sample->rows_wanted && trials->count < MOST_TRIALS;
}

static void read_rows(TrialSample *sample) {
    forage_error ignored;
    for (int64_t first = 0; !sample->rows_wanted; first = first ? first * 3 / 2 : FIRST_ROWS) {
        sample->rows_wanted = first ? STRETCH_ROWS : FIRST_ROWS;
        if (sample->trials.count < MOST_TRIALS)
            record_visit(sample->lens->archive, first, take_row, sample, &ignored);
    }
}

static json_t *name_of(const TrialSample *sample, size_t gene) {
    AUTO_FREE char *name = gene_name(&sample->lens->shape, sample->genes[gene]);
    return json_label(name);
}

static json_t *shares_json(const TrialSample *sample, const Shares *shares) {
    json_t *by_name = shares->is_known ? json_object() : NULL;
    for (size_t gene = 0; by_name && gene < sample->trials.genes; gene++) {
        json_auto_t *name = name_of(sample, gene);
        if (!isnan(shares->shares[gene]))
            json_object_set_new(by_name, json_string_value(name), json_real(shares->shares[gene]));
    }
    return by_name;
}

/* A fit that could give the gene an error has measured its effect. */
static bool is_determined(const TrialSample *sample, size_t gene) {
    json_auto_t *name = name_of(sample, gene);
    return json_is_number(json_object_get(sample->errors, json_string_value(name)));
}

/* The genes that have no effect on any of these, and do not decide what fails. */
static json_t *idle_genes(const TrialSample *sample, const Importance *importances, size_t count) {
    json_t *names = json_array();
    for (size_t gene = 0; gene < sample->trials.genes; gene++) {
        bool is_idle = !sample->decides_failure[gene] && !is_determined(sample, gene);
        for (size_t i = 0; i < count; i++)
            is_idle &= importances[i].overall.is_flat || has_no_effect(&importances[i], gene);
        if (is_idle) json_array_append_new(names, name_of(sample, gene));
    }
    return names;
}

/* Sets `decides_failure`, and returns those genes. */
static json_t *find_failing_genes(TrialSample *sample) {
    Trials marked = sample->trials;
    AUTO_FREE double *marks = marked.values = allocate(marked.count, sizeof *marks);
    mark_failures(&sample->trials, marks);
    Shares failing = importance_of(&marked).overall;
    if (!failing.is_known) return NULL;
    double greatest = 0;
    for (size_t gene = 0; gene < marked.genes; gene++)
        greatest = fmax(greatest, failing.shares[gene]);
    json_t *names = json_array();
    for (size_t gene = 0; gene < marked.genes; gene++) {
        sample->decides_failure[gene] = failing.shares[gene] >= DECIDING_SHARE * greatest;
        if (sample->decides_failure[gene]) json_array_append_new(names, name_of(sample, gene));
    }
    return names;
}

static void add_answers(const TrialSample *sample, json_t *status) {
    const Goal *goal = &sample->lens->goal;
    Importance importances[MOST_AIMS];
    json_auto_t *effects = json_object();
    for (size_t i = 0; i < sample->aims; i++) {
        Trials trials = sample->trials;
        trials.values += i * MOST_TRIALS;
        const Importance *one = &importances[i];
        importances[i] = importance_of(&trials);
        if (!one->overall.is_known) continue;
        json_object_set_new(effects, goal->aims[i].name,
                            json_pack("{sf so so* so s{so sf}}", "explained",
                                      one->overall.explained, "shares",
                                      shares_json(sample, &one->overall), "among_best",
                                      shares_json(sample, &one->among_best), "no_effect",
                                      idle_genes(sample, one, 1), "least_tried", "gene",
                                      name_of(sample, one->least_tried), "span", one->least_span));
    }
    json_object_set(status, "effects", effects);
    if (!json_object_size(effects)) return;
    json_object_set(status, "importance",
                    json_object_get(json_object_get(effects, goal->aims[0].name), "shares"));
    if (sample->aims == goal_aim_count(goal))
        json_object_set_new(status, "no_effect", idle_genes(sample, importances, sample->aims));
}

void add_effects(const Lens *lens, json_t *status) {
    size_t genes = free_gene_count(&lens->shape);
    if (!lens->goal.objectives || !genes || genes > MOST_WEIGHED_GENES) return;
    TrialSample sample = {lens, min_size(goal_aim_count(&lens->goal), MOST_AIMS)};
    AUTO_FREE double *places = allocate(MOST_TRIALS * genes, sizeof *places);
    AUTO_FREE double *values = allocate(MOST_TRIALS * sample.aims, sizeof *values);
    sample.trials = (Trials){0, 0, places, values, sample.axes};
    for (size_t gene = 0; gene < lens->shape.length; gene++) {
        if (!gene_is_free(&lens->shape, gene)) continue;
        sample.axes[sample.trials.genes] = axis_of(&lens->shape, gene);
        sample.genes[sample.trials.genes++] = gene;
    }
    sample.errors = json_object_get(status, "best_errors");
    read_rows(&sample);
    json_object_set_new(status, "failing_genes", find_failing_genes(&sample));
    add_answers(&sample, status);
}
