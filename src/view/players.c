#include "view/players.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "view/recording.h"

#include <forage/toolkit.h>
#include <inttypes.h>

enum { MOST_BOARDS = 5, MOST_RECORDED_BYTES = 1600000 };

static void add_names(json_t *list, const char *const *names) {
    for (; names && *names; names++) json_array_append_new(list, json_label(*names));
}

json_t *describe_world(const Setup *setup) {
    const forage_genome *shape = &setup->problem.shape;
    json_t *names = json_array(), *genes = shape->digits ? NULL : json_array();
    add_names(names, setup->game->named_genomes);
    add_names(names, setup->game->bots);
    for (size_t i = 0; genes && i < shape->length; i++)
        json_array_append_new(genes, json_label(shape->genes[i].name));
    return json_pack("{so sI so* so so*}", "game", json_label(setup->game->name), "length",
                     (json_int_t)shape->length, "genes", genes, "built_in", names, "legend",
                     replay_legend(setup));
}

bool is_built_in(const Setup *setup, const char *name) {
    return name_index(setup->game->bots, name) >= 0 ||
           name_index(setup->game->named_genomes, name) >= 0;
}

bool player_from_text(const Setup *setup, const char *text, Contestant *player,
                      forage_error *error) {
    if (is_built_in(setup, text)) return contestant_read(setup, text, player, error);
    *player = (Contestant){allocate(1, genome_bytes(&setup->problem.shape))};
    return forage_genome_parse(&setup->problem.shape, text, player->genome, error);
}

json_t *describe_player(const Setup *setup, const char *label, const Contestant *player) {
    if (player->bot)
        return json_pack("{so so sb}", "label", json_label(label), "text",
                         json_label(setup->game->bots[player->bot - 1]), "bot", true);
    AUTO_FREE char *genome = genome_format(&setup->problem.shape, player->genome);
    return json_pack("{so ss}", "label", json_label(label), "text", genome);
}

json_t *describe_built_in(const Setup *setup, const char *name) {
    Contestant player;
    forage_error ignored;
    json_t *description = player_from_text(setup, name, &player, &ignored)
                              ? describe_player(setup, name, &player)
                              : NULL;
    free(player.genome);
    return description;
}

json_t *describe_leader(int64_t generation, const char *genome) {
    AUTO_FREE char *label = formatted("generation %" PRId64, generation);
    return json_pack("{ss ss}", "label", label, "text", genome);
}

/* Most of the climb comes early. */
int64_t next_milestone(int64_t generation, int64_t last) {
    int64_t next = generation < 0 ? 0 : generation < 5 ? 5 : generation < 20 ? 20 : 100;
    while (next <= generation) next *= 10;
    return next < last / 2 ? next : generation < last / 2 ? last / 2 : INT64_MAX;
}

static void record_player(const Setup *setup, json_t *description, uint64_t board, size_t *bytes) {
    Contestant player;
    forage_error ignored;
    if (board == 1) json_object_set_new(description, "recordings", json_array());
    if (player_from_text(setup, json_text_at(description, "text"), &player, &ignored))
        json_array_append_new(json_object_get(description, "recordings"),
                              record_game(setup, &player, board, bytes));
    free(player.genome);
}

void record_players(const Setup *setup, json_t *players) {
    size_t bytes = 0;
    for (uint64_t board = 1; board <= MOST_BOARDS; board++) {
        for (size_t i = 0; i < json_array_size(players); i++)
            record_player(setup, json_array_get(players, i), board, &bytes);
        if (bytes + bytes / board > MOST_RECORDED_BYTES) return;
    }
}
