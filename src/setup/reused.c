#include "setup/reused.h"

#include "base/json.h"
#include "genome/find.h"
#include "genome/genome.h"
#include "setup/settings.h"
#include "setup/trial_fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Problem *problem;
    Reused *reused;
    json_t *places; /* of the members, by their genomes as text */
    size_t *row_counts;
    json_t *digests; /* of the source in hand, or NULL */
} ReusedReader;

void judge_by_measures(const Goal *goal, const Population *members, size_t member) {
    double tally[TALLY_MEASURES + FORAGE_MAX_MEASURES] = {0};
    for (size_t i = 0; i < goal_aim_count(goal); i++)
        tally[goal->aims[i].column] = population_measures(members, member)[i];
    Population one = population_part(members, member, 1);
    goal_judge(goal, tally, 0, 1, &one);
}

static size_t member_with(ReusedReader *reader, const void *genome) {
    Reused *reused = reader->reused;
    AUTO_FREE char *text = genome_format(&reader->problem->shape, genome);
    const json_t *known = json_object_get(reader->places, text);
    if (known) return (size_t)json_integer_value(known);
    size_t member = population_append(&reused->members, 1);
    memcpy(population_genome(&reused->members, member), genome, reused->members.genome_bytes);
    json_object_set_new(reader->places, text, json_integer((json_int_t)member));
    reused->first_rows[member] = reused->count;
    reader->row_counts[member] = 0;
    return member;
}

static bool read_call(const char *text, Call *call) {
    uint64_t *parts[] = {&call->stream.seed, &call->stream.label, &call->number};
    char *end = NULL;
    for (size_t i = 0; i < COUNT_OF(parts) && *text; i++, text = end + (*end != '\0'))
        *parts[i] = strtoull(text, &end, 16);
    return end != NULL;
}

/* Takes over the outputs. A running mean leaves equal results exactly as they are. */
static void add_row(ReusedReader *reader, const void *genome, const json_t *fields,
                    json_t *outputs) {
    const Goal *goal = &reader->problem->goal;
    Reused *reused = reader->reused;
    ReusedRow row = {member_with(reader, genome), outputs};
    if (read_call(json_text_at(fields, CALL_KEY), &row.call)) {
        row.has_call = row.call.stream.seed == reader->problem->seed;
        row.digests = json_incref(reader->digests);
    }
    reused->rows[reused->count++] = row;
    double *means = population_measures(&reused->members, row.member);
    size_t count = ++reader->row_counts[row.member];
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        double value = json_measure_at(outputs, goal->aims[i].name);
        means[i] = count == 1 ? value : means[i] + (value - means[i]) / (double)count;
    }
    judge_by_measures(goal, &reused->members, row.member);
}

static void add_rows(ReusedReader *reader, Found *found) {
    Reused *reused = reader->reused;
    size_t most = reused->count + found->count;
    reused->rows = reallocate(reused->rows, most, sizeof *reused->rows);
    reused->first_rows = reallocate(reused->first_rows, most, sizeof(size_t));
    reader->row_counts = reallocate(reader->row_counts, most, sizeof(size_t));
    for (size_t i = 0; i < found->count; i++) {
        json_t *fields = found->remarks[i].fields;
        forage_error why_not;
        json_t *outputs = trial_outputs(fields, &reader->problem->goal, &why_not);
        if (outputs)
            add_row(reader, found->genomes + i * reused->members.genome_bytes, fields, outputs);
        else admission_leave_out(&found->admission, found_place(found, i).text, why_not.message);
    }
}

static bool add_source(ReusedReader *reader, const char *text, const char *label, char **remarks,
                       forage_error *error) {
    Found found = {LEEWAY_LEAVE_OUT, .wants_fields = true};
    bool read = find_genomes(&reader->problem->shape, text, &found, error);
    if (read && found.stray)
        read = bad_input(error,
                         "its results depend on '%.60s', which is no longer a gene; to use those "
                         "that had one value of it, list that gene with its \"value\"",
                         found.stray);
    size_t mark = strlen(DIGESTS_MARK);
    json_auto_t *digests = strncmp(text, DIGESTS_MARK, mark) != 0
                               ? NULL
                               : json_loads(text + mark, JSON_DISABLE_EOF_CHECK, NULL);
    reader->digests = digests;
    if (read) add_rows(reader, &found);
    AUTO_FREE char *account = admission_text(&found.admission, "rows");
    if (read && found.admission.left_out == found.admission.offered)
        read = bad_input(error, "%s", account);
    if (read) append(remarks, "%s: %s\n", label, account);
    else error_add_context(error, label);
    found_free(&found);
    return read;
}

static void put_best_last(Reused *reused) {
    Population unsorted = reused->members;
    size_t size = unsorted.size;
    AUTO_FREE Ranked *ranking = population_ranking(&unsorted);
    AUTO_FREE size_t *places = allocate(size, sizeof *places);
    AUTO_FREE size_t *first_rows = reused->first_rows;
    reused->members = population_like(&unsorted, size);
    reused->first_rows = allocate(size, sizeof(size_t));
    for (size_t place = 0; place < size; place++) {
        size_t old = ranking[size - 1 - place].index;
        population_copy(&reused->members, place, &unsorted, old);
        reused->first_rows[place] = first_rows[old];
        places[old] = place;
    }
    for (size_t i = 0; i < reused->count; i++)
        reused->rows[i].member = places[reused->rows[i].member];
    population_free(&unsorted);
}

bool reused_read(const json_t *settings, const Problem *problem, Reused *reused, char **remarks,
                 forage_error *error) {
    size_t sources = forage_settings_count(settings, REUSE_KEY);
    if (!sources || reused->count) return true;
    if (!problem->costly)
        return bad_input(error, "--reuse is for a simulator or another slow game; a quick one "
                                "plays old genomes again with --start-from or --branch-from");
    reused->members = (Population){.genome_bytes = genome_bytes(&problem->shape),
                                   .outcome_count = goal_outcome_count(&problem->goal),
                                   .measure_count = goal_aim_count(&problem->goal)};
    ReusedReader reader = {problem, reused, json_object()};
    bool read = true;
    for (size_t i = 0; read && i < sources; i++) {
        const char *name = json_string_value(settings_item(settings, REUSE_KEY, i));
        AUTO_FREE char *key = input_key(REUSE_KEY, name);
        AUTO_FREE char *label = input_label(REUSE_KEY, name);
        read = add_source(&reader, json_text_at(json_object_get(settings, INPUTS_KEY), key), label,
                          remarks, error);
    }
    json_decref(reader.places);
    free(reader.row_counts);
    if (read) put_best_last(reused);
    else reused_free(reused);
    return read;
}

void reused_free(Reused *reused) {
    for (size_t i = 0; i < reused->count; i++) {
        json_decref(reused->rows[i].outputs);
        json_decref(reused->rows[i].digests);
    }
    free(reused->rows);
    free(reused->first_rows);
    population_free(&reused->members);
    *reused = (Reused){0};
}
