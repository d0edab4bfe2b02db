#include "view/players.h"

#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "view/recording.h"

#include <forage/toolkit.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_GENES_SHOWN = 500 };
enum { FEWEST_BOARDS = 5, MOST_BOARDS = 32, BOARDS_SEARCHED = 512, MOST_REPORT_BYTES = 3600000 };

static void add_names(json_t *list, const char *const *names) {
    for (; names && *names; names++) json_array_append_new(list, json_label(*names));
}

json_t *settings_as_text(json_t *settings) {
    json_t *texts = json_object(), *value;
    const char *name;
    json_object_foreach (settings, name, value) {
        if (!strcmp(name, INPUTS_KEY)) continue;
        AUTO_FREE char *text = setting_text(value);
        json_object_set_new(texts, name, json_label(text));
    }
    return texts;
}

/* Those that decide a score. */
static json_t *playing_settings(const Setup *setup) {
    json_auto_t *settings = json_pack("{so sI}", "game", json_label(setup->game->name), "seed",
                                      (json_int_t)setup->seed);
    for (const forage_setting *row = setup->game->settings; row && row->name; row++)
        json_object_set(settings, row->name, json_object_get(setup->settings, row->name));
    return settings_as_text(settings);
}

json_t *describe_world(const Setup *setup) {
    const forage_genome *shape = &setup->problem.shape;
    json_t *names = json_array(), *genes = shape->digits ? NULL : shape_describe(shape);
    add_names(names, setup->game->named_genomes);
    add_names(names, setup->game->bots);
    return json_pack("{so sI so* so so sb sb so*}", "game", json_label(setup->game->name), "length",
                     (json_int_t)shape->length, "genes", genes, "built_in", names, "settings",
                     playing_settings(setup), "costly", setup->world.costly, "has_replay",
                     setup->game->replay != NULL, "legend", replay_legend(setup));
}

bool is_built_in(const Setup *setup, const char *name) {
    return name_index(setup->game->bots, name) >= 0 ||
           name_index(setup->game->named_genomes, name) >= 0;
}

static json_t *gene_values(const forage_genome *shape, const void *genome) {
    if (shape->digits) return NULL;
    json_t *values = json_array();
    for (size_t i = 0; i < min_size(shape->length, MOST_GENES_SHOWN); i++)
        json_array_append_new(values, gene_is_active(shape, genome, i) ? gene_json(shape, genome, i)
                                                                       : json_null());
    return values;
}

void add_gene_values(json_t *list, const char *key, const forage_genome *shape) {
    AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
    forage_error ignored;
    json_t *item;
    size_t i;
    json_array_foreach (list, i, item)
        if (forage_genome_parse(shape, json_text_at(item, key), genome, &ignored))
            json_object_set_new(item, "values", gene_values(shape, genome));
}

json_t *describe_player(const Setup *setup, const char *label, const Contestant *player) {
    if (player->bot)
        return json_pack("{so so sb}", "label", json_label(label), "text",
                         json_label(setup->game->bots[player->bot - 1]), "bot", true);
    AUTO_FREE char *genome = genome_format(&setup->problem.shape, player->genome);
    return json_pack("{so so so*}", "label", json_label(label), "text", json_label(genome),
                     "values", gene_values(&setup->problem.shape, player->genome));
}

json_t *describe_built_in(const Setup *setup, const char *name) {
    Contestant player;
    forage_error ignored;
    json_t *description = contestant_read(setup, name, &player, &ignored)
                              ? describe_player(setup, name, &player)
                              : NULL;
    free(player.genome);
    return description;
}

json_t *describe_leader(int64_t generation, const char *genome) {
    AUTO_FREE char *label = formatted("generation %" PRId64, generation);
    return json_pack("{ss so}", "label", label, "text", json_label(genome));
}

/* Most of the climb comes early. */
int64_t next_milestone(int64_t generation, int64_t last) {
    int64_t next = generation < 0 ? 0 : generation < 5 ? 5 : generation < 20 ? 20 : 100;
    while (next <= generation) next *= 10;
    return next < last / 2 ? next : generation < last / 2 ? last / 2 : INT64_MAX;
}

json_t *record_player(const Setup *setup, const char *text, uint64_t board, size_t most_bytes,
                      forage_error *error) {
    Contestant player;
    json_t *recording = contestant_read(setup, text, &player, error)
                            ? record_game(setup, &player, board, most_bytes)
                            : NULL;
    free(player.genome);
    return recording;
}

/* The first board with each title, such as a map's name, and then the first of the others. */
static size_t choose_boards(const Setup *setup, const Contestant *player, bool *chosen) {
    json_auto_t *titles = json_object();
    size_t count = 0;
    for (uint64_t board = 1; board <= BOARDS_SEARCHED && count < MOST_BOARDS; board++) {
        Replay replay = replay_open(setup, player, board);
        const char *title = replay.scene.title;
        chosen[board] = title && !json_object_get(titles, title);
        if (title) json_object_set_new_nocheck(titles, title, json_true());
        count += chosen[board];
        replay_close(&replay);
        if (!count || setup->world.costly) break;
    }
    for (uint64_t board = 1; count < FEWEST_BOARDS; board++) {
        count += !chosen[board];
        chosen[board] = true;
    }
    return count;
}

void record_players(const Setup *setup, json_t *players) {
    Contestant first;
    forage_error ignored;
    bool chosen[BOARDS_SEARCHED + 1] = {false};
    bool readable =
        contestant_read(setup, json_text_at(json_array_get(players, 0), "text"), &first, &ignored);
    size_t boards = readable ? choose_boards(setup, &first, chosen) : 0, i;
    free(first.genome);
    if (!boards) return;
    size_t most_bytes =
        min_size(MOST_RECORDING_BYTES, MOST_REPORT_BYTES / boards / json_array_size(players));
    json_t *player;
    json_array_foreach (players, i, player) {
        json_t *recordings = json_array();
        for (uint64_t board = 1; board <= BOARDS_SEARCHED; board++)
            if (chosen[board])
                json_array_append_new(recordings, record_player(setup, json_text_at(player, "text"),
                                                                board, most_bytes, &ignored));
        json_object_set_new(player, "recordings", recordings);
    }
}
