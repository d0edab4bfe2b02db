#include "view/run_data.h"

#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "insight/effects.h"
#include "insight/insight.h"
#include "status/status.h"
#include "view/commands.h"
#include "view/evaluations.h"
#include "view/fronts.h"
#include "view/history.h"
#include "view/players.h"
#include "view/sweep_data.h"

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
    const json_t *miss = json_object_get(status, "nearest_miss");
    if (miss) json_array_append_new(players, describe_genome("nearest miss", miss));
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
    AUTO_FREE char *command = reproducing_command(status, folder, program);
    AUTO_FREE char *onward = folder ? continuing_command(status, folder, program) : NULL;
    if (onward) json_object_set_new(data, "onward", json_label(onward));
    AUTO_FREE char *widening = folder && json_object_get(status, "on_bounds")
                                   ? widening_command(status, folder, program)
                                   : NULL;
    if (widening) json_object_set_new(data, "widening", json_label(widening));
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

/* Brings the status from the last seal up to the last second. */
static void catch_up(json_t *status) {
    json_t *live = json_object_get(status, "live"), *rows = json_object_get(live, "history");
    const json_t *newest = json_array_get(rows, json_array_size(rows) - 1);
    if (newest &&
        forage_settings_real(newest, "generation") > json_measure_at(status, "generation"))
        json_object_update_new(status,
                               json_pack("{sI sI sO}", "generation",
                                         (json_int_t)forage_settings_real(newest, "generation"),
                                         "training_games",
                                         (json_int_t)forage_settings_real(newest, "training_games"),
                                         "best", json_object_get(live, "leader")));
    json_object_set(status, "seconds", json_object_get(live, "seconds"));
    if (json_object_get(live, "games"))
        json_object_set_new(
            status, "games_so_far",
            json_pack("[OO]", json_object_get(live, "games_done"), json_object_get(live, "games")));
    json_object_del(status, "live");
}

static json_t *read_rows(const Archive *archive, json_t *status, forage_error *error) {
    json_object_set(status, "gauges", json_object_get(json_object_get(status, "live"), "gauges"));
    History *history = history_new(archive->newest.last_generation, gauge_count(status));
    bool read = visit_history_so_far(archive, status, history_add, history, error);
    json_auto_t *rows = history_finish(history);
    return read ? json_incref(rows) : NULL;
}

static void add_fronts(const Archive *archive, const Lens *lens, json_t *status) {
    forage_genome shape;
    if (forage_settings_count(status, "objectives") < 2 || !open_shape(status, &shape)) return;
    if (!status_is(status, "finished"))
        json_object_set_new(status, "front", front_so_far(archive, status, &shape, lens));
    if (lens) add_constraints(json_object_get(status, "front"), lens);
    json_t *standing = standing_in_sweep(archive->folder);
    json_object_set_new(status, "front_history",
                        front_history(archive, json_object_get(status, "settings"),
                                      json_object_get(standing, "reference")));
    json_object_set_new(status, "in_sweep", standing);
    shape_close(&shape);
}

static void add_record(const Lens *lens, const char *program, json_t *status) {
    add_effects(lens, status);
    json_t *record = read_evaluations(lens, json_integer_at(status, "evaluations"));
    AUTO_FREE char *command = folder_command(program, "export", lens->archive->folder);
    append(&command, " evaluations");
    json_object_set_new(record, "command", json_label(command));
    json_object_set_new(status, "evaluations", record);
}

static json_t *archive_data(const Archive *archive, const char *program, forage_error *error) {
    json_auto_t *status = archive_status(archive, error);
    json_auto_t *rows = status ? read_rows(archive, status, error) : NULL;
    if (!rows) return NULL;
    json_auto_t *leaders = read_leaders(archive, status);
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) json_object_set_new(status, "missing", json_string(gaps));
    Lens lens;
    bool has_record = lens_open(archive, status, &lens);
    if (has_record) add_record(&lens, program, status);
    else json_object_del(status, "evaluations");
    add_fronts(archive, has_record ? &lens : NULL, status);
    if (has_record) lens_close(&lens);
    add_trend(archive, status);
    catch_up(status);
    return run_data(status, rows, leaders, archive->folder, program);
}

json_t *read_run_data(const char *folder, const char *program, forage_error *error) {
    Archive archive;
    json_t *data =
        run_open_archive(folder, &archive, error) ? archive_data(&archive, program, error) : NULL;
    archive_close(&archive);
    return data;
}
