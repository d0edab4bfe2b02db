#include "view/run_data.h"

#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "run/status.h"
#include "view/commands.h"
#include "view/history.h"
#include "view/players.h"

#include <forage/toolkit.h>
#include <math.h>

/* With a longer genome than this, the champion's alone is shown. */
enum { MOST_GENES_OF_A_LEADER = 2000 };

size_t gauge_count(const json_t *status) {
    return min_size(json_array_size(json_object_get(status, "gauges")), MAX_GAUGES);
}

static json_t *describe_genome(const char *label, const json_t *owner) {
    return json_pack("{so ss}", "label", json_label(label), "text", json_text_at(owner, "genome"));
}

/* The member of the front that does best in that objective. */
static json_t *describe_extreme(const json_t *status, size_t place) {
    const json_t *objective = settings_item(status, "objectives", place);
    double sign = forage_settings_is(objective, "sense", "min") ? -1 : 1, record = -INFINITY;
    json_t *best = NULL, *member;
    size_t i;
    json_array_foreach (json_object_get(status, "front"), i, member) {
        double merit = sign * json_measure_value(settings_item(member, "objectives", place));
        if (merit > record) best = member;
        record = fmax(record, merit);
    }
    AUTO_FREE char *label = formatted("best %s", json_text_at(objective, "name"));
    return best ? describe_genome(label, best) : NULL;
}

static json_t *players_of(const json_t *status, const json_t *leaders) {
    json_t *best = json_object_get(status, "best"), *players = json_array();
    if (json_is_object(best))
        json_array_append_new(
            players,
            describe_genome(json_object_get(best, "provisional") ? "leader" : "champion", best));
    for (size_t i = 0; i < forage_settings_count(status, "objectives"); i++)
        json_array_append_new(players, describe_extreme(status, i));
    json_auto_t *earlier = json_deep_copy(leaders);
    json_array_extend(players, earlier);
    return players;
}

/* A run describes its own genes, so this needs nothing of its game. */
static bool open_shape(const json_t *status, forage_genome *shape) {
    const json_t *genes = json_object_get(status, "gene_types");
    forage_error ignored;
    return genes && shape_from_description(genes, shape, &ignored);
}

json_t *run_data(json_t *status, json_t *rows, json_t *leaders, const char *folder,
                 const char *program) {
    json_t *settings = json_object_get(status, "settings"), *data = json_copy(status);
    json_t *players = players_of(status, leaders),
           *front = json_deep_copy(json_object_get(status, "front"));
    json_object_set_new(data, "front", front);
    forage_genome shape;
    if (open_shape(status, &shape)) {
        add_gene_values(players, "text", &shape);
        add_gene_values(front, "genome", &shape);
        shape_close(&shape);
    }
    /* The page has no use for these, and they grow with the genome. */
    static const char *const unused[] = {"genes", "best_genes", "champions", "leader"};
    for (size_t i = 0; i < COUNT_OF(unused); i++) json_object_del(data, unused[i]);
    AUTO_FREE char *command = reproducing_command(settings, folder, program);
    AUTO_FREE char *onward = folder ? continuing_command(status, folder, program) : NULL;
    if (onward) json_object_set_new(data, "onward", json_label(onward));
    json_object_update_new(data, json_pack("{so so sO so}", "settings", settings_as_text(settings),
                                           "command", json_label(command), "history", rows,
                                           "players", players));
    return data;
}

static json_t *read_leader(const Archive *archive, const forage_genome *shape, int64_t generation) {
    Population population;
    forage_error ignored;
    if (!archive_read_population(archive, generation, &population, &ignored)) return NULL;
    AUTO_FREE char *genome =
        genome_format(shape, population_genome(&population, population_leader(&population)));
    population_free(&population);
    return describe_leader(generation, genome);
}

/* Where a milestone's population was not kept, one nearby stands in. */
static json_t *read_leaders(const Archive *archive, const json_t *status) {
    json_t *leaders = json_array();
    forage_genome shape;
    if (archive->newest.layout.genes > MOST_GENES_OF_A_LEADER || !open_shape(status, &shape))
        return leaders;
    int64_t newest = archive->newest.last_generation, shown = -1;
    int64_t last =
        json_integer_at(status, status_is(status, "running") ? "last_generation" : "generation");
    for (int64_t wanted = 0; wanted < newest; wanted = next_milestone(wanted, last)) {
        int64_t kept = archive_nearest_kept(archive, wanted);
        if (kept <= shown || kept == newest) continue;
        json_array_append_new(leaders, read_leader(archive, &shape, kept));
        shown = kept;
    }
    shape_close(&shape);
    return leaders;
}

/* Brings the status and the rows from the last seal up to the last second. */
static void catch_up(json_t *status, json_t *rows) {
    json_t *live = json_object_get(status, "live"), *row;
    size_t i;
    json_object_set(status, "gauges", json_object_get(live, "gauges"));
    json_array_foreach (json_object_get(live, "history"), i, row) {
        Statistics statistics = {.generation = (int64_t)forage_settings_real(row, "generation"),
                                 .best = json_measure_at(row, "best"),
                                 .mean = json_measure_at(row, "mean"),
                                 .spread = json_measure_at(row, "spread"),
                                 .diversity = json_measure_at(row, "diversity")};
        if (statistics.generation <= json_integer_at(status, "generation")) continue;
        for (size_t gauge = 0; gauge < gauge_count(status); gauge++)
            statistics.gauges[gauge] =
                json_measure_at(row, json_string_value(settings_item(status, "gauges", gauge)));
        json_array_append_new(rows, history_row(&statistics, gauge_count(status)));
        json_object_update_new(status,
                               json_pack("{sI sI sO}", "generation",
                                         (json_int_t)statistics.generation, "training_games",
                                         (json_int_t)forage_settings_real(row, "training_games"),
                                         "best", json_object_get(live, "leader")));
    }
    if (json_object_get(live, "seconds"))
        json_object_set(status, "seconds", json_object_get(live, "seconds"));
    if (json_object_get(live, "games"))
        json_object_set_new(
            status, "games_so_far",
            json_pack("[OO]", json_object_get(live, "games_done"), json_object_get(live, "games")));
    json_object_del(status, "live");
}

static json_t *archive_data(const Archive *archive, const char *program, forage_error *error) {
    json_auto_t *status = archive_status(archive, error);
    if (!status) return NULL;
    History *history = history_new(archive->newest.last_generation, gauge_count(status));
    bool read = archive_visit_history(archive, history_add, history, error);
    json_auto_t *rows = history_finish(history);
    if (!read) return NULL;
    json_auto_t *leaders = read_leaders(archive, status);
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) json_object_set_new(status, "missing", json_string(gaps));
    catch_up(status, rows);
    return run_data(status, rows, leaders, archive->folder, program);
}

json_t *read_run_data(const char *folder, const char *program, forage_error *error) {
    Archive archive;
    json_t *data =
        run_open_archive(folder, &archive, error) ? archive_data(&archive, program, error) : NULL;
    archive_close(&archive);
    return data;
}
