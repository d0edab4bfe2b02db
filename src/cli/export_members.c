#include "cli/export_members.h"

#include "base/json.h"
#include "cli/csv.h"
#include "cli/results.h"
#include "genome/genome.h"
#include "resolve/recall.h"
#include "resolve/sources.h"
#include "setup/settings.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <inttypes.h>

/* A column a gene: a spreadsheet would round a string of digits. An unusual notation goes first. */
static void print_gene_names(const forage_genome *shape, json_t *notation) {
    const char *setting;
    json_t *value;
    json_object_foreach (notation, setting, value) csv_text(setting, ',');
    for (size_t gene = 0; gene < shape->length; gene++) {
        AUTO_FREE char *name = gene_name(shape, gene);
        csv_text(name, csv_end(gene, shape->length));
    }
}

static void print_genes(const forage_genome *shape, json_t *notation, const void *genome) {
    const char *setting;
    json_t *value;
    json_object_foreach (notation, setting, value) csv_value(value, ',');
    for (size_t gene = 0; gene < shape->length; gene++) {
        char end = csv_end(gene, shape->length);
        if (shape->digits) { /* millions of them are printed */
            putchar_unlocked('0' + ((const uint8_t *)genome)[gene]);
            putchar_unlocked(end);
        } else {
            csv_gene(shape, genome, gene, end);
        }
    }
}

static json_t *notation_of(const Context *context, const json_t *settings) {
    return unusual_notation(find_game(context->games, json_text_at(settings, "game")), settings);
}

/* The name of an objective, and a member's value in the objective's own sign. */
static char *objective_name(const Recalled *recalled, size_t objective) {
    const char *text = json_string_value(settings_item(recalled->settings, "objective", objective));
    double sign;
    return formatted("%.*s", (int)split_objective(text, &sign), text);
}

static double objective_value(const Recalled *recalled, size_t member, size_t objective) {
    const Population *population = &recalled->population;
    double sign;
    split_objective(json_string_value(settings_item(recalled->settings, "objective", objective)),
                    &sign);
    return sign * (objective ? population_outcomes(population, member)[objective]
                             : population->fitness[member]);
}

static void print_population_json(const Recalled *recalled, json_t *notation) {
    const Population *population = &recalled->population;
    bool constrained = constraint_count(recalled->settings);
    for (size_t member = 0; member < population->size; member++) {
        json_t *objectives = json_object();
        for (size_t i = 0; i < forage_settings_count(recalled->settings, "objective"); i++) {
            AUTO_FREE char *name = objective_name(recalled, i);
            json_object_set_new(objectives, name,
                                json_measure(objective_value(recalled, member, i)));
        }
        json_auto_t *line = json_pack(
            "{so so so* so}", "fitness", json_measure(population->fitness[member]), "objectives",
            objectives, "violation",
            constrained ? json_measure(population_violation(population, member)) : NULL, "genes",
            genome_json(&recalled->shape, population_genome(population, member)));
        json_object_update(line, notation);
        print_json_line(line);
    }
}

/* Each named objective has a column beside the fitness. */
static void print_population(const Recalled *recalled, json_t *notation) {
    const Population *population = &recalled->population;
    size_t objectives = forage_settings_count(recalled->settings, "objective");
    bool constrained = constraint_count(recalled->settings);
    fputs("generation,index,fitness,", stdout);
    for (size_t i = 0; i < objectives; i++) {
        AUTO_FREE char *name = objective_name(recalled, i);
        csv_text(name, ',');
    }
    if (constrained) fputs("violation,", stdout);
    print_gene_names(&recalled->shape, notation);
    for (size_t member = 0; member < population->size; member++) {
        printf("%" PRId64 ",%zu,", recalled->generation, member);
        csv_number(population->fitness[member], ',');
        for (size_t i = 0; i < objectives; i++)
            csv_number(objective_value(recalled, member, i), ',');
        if (constrained) csv_number(population_violation(population, member), ',');
        print_genes(&recalled->shape, notation, population_genome(population, member));
    }
}

bool export_population(const Context *context, const char *folder, forage_error *error) {
    const json_t *generation = json_object_get(context->options, "generation");
    Recalled recalled;
    bool read = recall_generation(context, folder, generation ? json_integer_value(generation) : -1,
                                  &recalled, error);
    json_auto_t *notation = read ? notation_of(context, recalled.settings) : NULL;
    if (read && context_has(context, "json")) print_population_json(&recalled, notation);
    else if (read) print_population(&recalled, notation);
    recalled_free(&recalled);
    return read;
}

static void print_front_member_json(const json_t *objectives, const json_t *member, json_t *genes,
                                    json_t *notation) {
    json_t *values = json_object();
    for (size_t i = 0; i < json_array_size(objectives); i++)
        json_object_set(values, json_text_at(json_array_get(objectives, i), "name"),
                        settings_item(member, "objectives", i));
    json_auto_t *line = json_pack("{so so}", "objectives", values, "genes", genes);
    json_object_update(line, notation);
    print_json_line(line);
}

static bool print_front(const json_t *status, const forage_genome *shape, json_t *notation,
                        bool as_json, forage_error *error) {
    const json_t *objectives = json_object_get(status, "objectives"),
                 *front = json_object_get(status, "front");
    AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
    for (size_t i = 0; !as_json && i < json_array_size(objectives); i++)
        csv_text(json_text_at(json_array_get(objectives, i), "name"), ',');
    if (!as_json) print_gene_names(shape, notation);
    for (size_t place = 0; place < json_array_size(front); place++) {
        const json_t *member = json_array_get(front, place);
        if (!forage_genome_parse(shape, json_text_at(member, "genome"), genome, error))
            return false;
        if (as_json) {
            print_front_member_json(objectives, member, genome_json(shape, genome), notation);
            continue;
        }
        for (size_t i = 0; i < json_array_size(objectives); i++)
            csv_value(settings_item(member, "objectives", i), ',');
        print_genes(shape, notation, genome);
    }
    return true;
}

bool export_front(const Context *context, const char *folder, forage_error *error) {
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
    bool printed = print_front(status, &shape, notation, context_has(context, "json"), error);
    shape_close(&shape);
    return printed;
}
