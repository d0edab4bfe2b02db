#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/csv.h"
#include "cli/sweep_export.h"
#include "genome/genome.h"
#include "run/folder.h"
#include "run/recall.h"
#include "run/settings.h"
#include "run/sources.h"
#include "run/status.h"

#include <forage/toolkit.h>
#include <inttypes.h>

enum { HISTORY, POPULATION, SUMMARY, FRONT };
static const char *const kinds[] = {"history", "population", "summary", "front", NULL};

static const forage_setting options[] = {{"generation", FORAGE_INTEGER, NULL,
                                          "the population to export; by default, the newest", 0,
                                          MAX_GENERATION},
                                         {0}};

static char separator(size_t column, size_t columns) { return column + 1 < columns ? ',' : '\n'; }

static void print_history_rows(void *context, const Statistics *rows, size_t count) {
    size_t columns = *(const size_t *)context;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < columns; i++)
            csv_number(i < STATISTICS_FIELDS ? statistics_value(&rows[row], &statistics_fields[i])
                                             : rows[row].gauges[i - STATISTICS_FIELDS],
                       separator(i, columns));
}

static bool print_history(const Archive *archive, forage_error *error) {
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) notice("%s: the checkpoints of generations %s are gone", archive->folder, gaps);
    const json_t *gauges = json_object_get(archive->newest.progress, "gauges");
    size_t columns = STATISTICS_FIELDS + min_size(json_array_size(gauges), MAX_GAUGES);
    for (size_t i = 0; i < columns; i++) {
        if (i < STATISTICS_FIELDS) csv_text(statistics_fields[i].name, separator(i, columns));
        else csv_value(json_array_get(gauges, i - STATISTICS_FIELDS), separator(i, columns));
    }
    return archive_visit_history(archive, print_history_rows, &columns, error);
}

static bool export_history(const char *folder, forage_error *error) {
    if (folder_kind(folder) == FOLDER_SWEEP) return export_sweep_history(folder, error);
    Archive archive;
    bool done = run_open_archive(folder, &archive, error) && print_history(&archive, error);
    archive_close(&archive);
    return done;
}

/* A column a gene: a spreadsheet would round a string of digits. An unusual notation goes first. */
static void print_gene_names(const forage_genome *shape, json_t *notation) {
    const char *setting;
    json_t *value;
    json_object_foreach (notation, setting, value) csv_text(setting, ',');
    for (size_t gene = 0; gene < shape->length; gene++) {
        AUTO_FREE char *name = gene_name(shape, gene);
        csv_text(name, separator(gene, shape->length));
    }
}

static void print_genes(const forage_genome *shape, json_t *notation, const void *genome) {
    const char *setting;
    json_t *value;
    json_object_foreach (notation, setting, value) csv_value(value, ',');
    for (size_t gene = 0; gene < shape->length; gene++) {
        char end = separator(gene, shape->length);
        if (shape->digits) { /* millions of them are printed */
            putchar_unlocked('0' + ((const uint8_t *)genome)[gene]);
            putchar_unlocked(end);
        } else {
            json_auto_t *cell = gene_json(shape, genome, gene);
            csv_value(cell, end);
        }
    }
}

static json_t *notation_of(const Context *context, const json_t *settings) {
    return unusual_notation(find_game(context->games, json_text_at(settings, "game")), settings);
}

/* Each named objective has a column in its own sign, beside the fitness. */
static void print_population(const Recalled *recalled, json_t *notation) {
    const Population *population = &recalled->population;
    size_t objectives = forage_settings_count(recalled->settings, "objective");
    bool constrained = forage_settings_count(recalled->settings, "constraint");
    AUTO_FREE double *signs = allocate(objectives, sizeof *signs);
    fputs("generation,index,fitness,", stdout);
    for (size_t i = 0; i < objectives; i++) {
        const char *text = json_string_value(settings_item(recalled->settings, "objective", i));
        AUTO_FREE char *name = formatted("%.*s", (int)split_objective(text, &signs[i]), text);
        csv_text(name, ',');
    }
    if (constrained) fputs("violation,", stdout);
    print_gene_names(&recalled->shape, notation);
    for (size_t member = 0; member < population->size; member++) {
        printf("%" PRId64 ",%zu,", recalled->generation, member);
        csv_number(population->fitness[member], ',');
        for (size_t i = 0; i < objectives; i++)
            csv_number(signs[i] * (i ? population_outcomes(population, member)[i]
                                     : population->fitness[member]),
                       ',');
        if (constrained) csv_number(population_violation(population, member), ',');
        print_genes(&recalled->shape, notation, population_genome(population, member));
    }
}

static bool export_population(const Context *context, const char *folder, forage_error *error) {
    const json_t *generation = json_object_get(context->options, "generation");
    Recalled recalled;
    bool read = recall_generation(context, folder, generation ? json_integer_value(generation) : -1,
                                  &recalled, error);
    json_auto_t *notation = read ? notation_of(context, recalled.settings) : NULL;
    if (read) print_population(&recalled, notation);
    recalled_free(&recalled);
    return read;
}

static bool print_front(const json_t *status, const forage_genome *shape, json_t *notation,
                        forage_error *error) {
    const json_t *objectives = json_object_get(status, "objectives"),
                 *front = json_object_get(status, "front");
    AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
    for (size_t i = 0; i < json_array_size(objectives); i++)
        csv_text(json_text_at(json_array_get(objectives, i), "name"), ',');
    print_gene_names(shape, notation);
    for (size_t place = 0; place < json_array_size(front); place++) {
        const json_t *member = json_array_get(front, place);
        if (!forage_genome_parse(shape, json_text_at(member, "genome"), genome, error))
            return false;
        for (size_t i = 0; i < json_array_size(objectives); i++)
            csv_value(settings_item(member, "objectives", i), ',');
        print_genes(shape, notation, genome);
    }
    return true;
}

static bool export_front(const Context *context, const char *folder, forage_error *error) {
    json_auto_t *status = run_status(folder, error);
    if (!status) return false;
    if (json_array_size(json_object_get(status, "objectives")) < 2)
        return bad_input(error, "%s has one objective, and so a champion and no front", folder);
    if (!status_is(status, "finished"))
        return bad_input(
            error,
            "%s has its front once it has finished; export DIR population shows where it stands",
            folder);
    if (json_object_get(status, "no_champion"))
        notice("%s has no front: %s", folder, json_text_at(status, "no_champion"));
    forage_genome shape;
    if (!shape_from_description(json_object_get(status, "gene_types"), &shape, error)) return false;
    json_auto_t *notation = notation_of(context, json_object_get(status, "settings"));
    bool printed = print_front(status, &shape, notation, error);
    shape_close(&shape);
    return printed;
}

static bool export_csv(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    const json_t *generation = json_object_get(invocation->context.options, "generation");
    int kind = name_index(kinds, invocation->operands[1]);
    if (kind < 0)
        return bad_input(error, "export gives front, history, population or summary, not '%.60s'",
                         invocation->operands[1]);
    if (generation && kind != POPULATION)
        return bad_input(error, "--generation goes with export DIR population");
    if (kind == SUMMARY) return export_summary(folder, error);
    if (kind == HISTORY) return export_history(folder, error);
    return kind == FRONT ? export_front(&invocation->context, folder, error)
                         : export_population(&invocation->context, folder, error);
}

const Command export_command = {.name = "export",
                                .operands = "DIR history|population|front|summary [--generation N]",
                                .summary =
                                    "Print statistics, a population, a front or results as CSV",
                                .fewest_operands = 2,
                                .most_operands = 2,
                                .options = {options, compute_options},
                                .run = export_csv};
