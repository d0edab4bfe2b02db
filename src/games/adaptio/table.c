#include "games/adaptio/table.h"

#include "games/adaptio/adaptio.h"
#include "games/adaptio/kernel.h"

#include <forage/backend.h>
#include <string.h>

/* A table is its first game and then, for each seat, the agent's number and room for any genome. */
static size_t seat_length(void) {
    size_t longest = 0;
    for (const char *const *name = agent_names; *name; name++)
        longest = max_size(longest, agent_named(*name)->genome.length);
    return 1 + longest;
}

void table_write(double *table, uint64_t first_game, const Entrant *const seats[SEATS]) {
    size_t length = seat_length();
    *table++ = (double)first_game;
    memset(table, 0, SEATS * length * sizeof *table);
    for (int i = 0; i < SEATS; i++, table += length) {
        table[0] = agent_number(seats[i]->agent);
        memcpy(table + 1, seats[i]->genes, seats[i]->agent->genome.length * sizeof *table);
    }
}

unsigned table_kind(const Entrant *const seats[SEATS]) {
    unsigned kind = 0;
    for (int i = 0; i < SEATS; i++) kind = kind << 8 | agent_number(seats[i]->agent);
    return kind;
}

size_t table_turn(const forage_world *world) { return ((const World *)world->data)->stage_count; }

static bool open_tables(const forage_settings *settings, forage_backend backend,
                        forage_world *opened, forage_error *error) {
    if (backend == FORAGE_CUDA) backend = backend_at_most(FORAGE_CUDA);
    if (!adaptio_game.open(settings, backend, opened, error)) return false;
    World *world = opened->data;
    size_t length = 1 + SEATS * seat_length();
    world->genes[0] = (forage_gene){"table", -0x1p53, 0x1p53, .count = length};
    opened->genome = (forage_genome){length, .genes = world->genes};
    opened->batch_games = world->stage_count;
    for (int i = 0; i < SEATS; i++) world->is_open[i] = true;
    return true;
}

static Seating seating_of_table(const GameList *list, size_t pair) {
    const forage_batch *batch = list->batch;
    size_t table = pair / batch->game_count;
    const double *genome = (const double *)batch->genomes + table * list->world->genes[0].count;
    const Player *seats = list->players + table * SEATS;
    return (Seating){(uint64_t)genome[0] + batch->first_game + pair % batch->game_count,
                     {&seats[0], &seats[1], &seats[2], &seats[3]},
                     &list->tallies[table]};
}

static void tally_table(const Seat *seats, forage_tally *tally) {
    double *measures = tally->measures;
    for (int i = 0; i < SEATS; i++, measures += SEAT_MEASURES) {
        measures[SEAT_SIZE] += seats[i].size;
        measures[SEAT_WINS] += seat_wins(seats, i);
        measures[SEAT_SURVIVAL] += seats[i].alive;
        for (int j = 0; j < SEATS; j++)
            measures[SEAT_AHEAD_OF + j] += seats[i].size > seats[j].size;
    }
}

static void play_tables(const forage_world *world, void *workspace, const forage_batch *batch,
                        forage_tally *tallies) {
    size_t count = batch->genome_count * SEATS, length = seat_length();
    Player *players = allocate(count, sizeof *players);
    for (size_t i = 0; i < count; i++) {
        const double *seat = (const double *)batch->genomes + (i / SEATS + 1) + i * length;
        players[i] = player_open(agent_numbered((unsigned)seat[0]), seat + 1);
    }
    GameList list = {world->data, batch, players, count, tallies, seating_of_table, tally_table};
    kernel_for(world->backend)->play(kernel_workspace_state(workspace), &list);
    roster_close(players, count);
}

#define MEASURES_OF(seat)                                                                          \
    "size" #seat, "wins" #seat, "survival" #seat, #seat ">0", #seat ">1", #seat ">2", #seat ">3"

const forage_game table_game = {
    .name = "adaptio-table",
    .settings = adaptio_settings,
    .suggest = adaptio_suggest,
    .open = open_tables,
    .close = adaptio_close,
    .play_batch = play_tables,
    .open_workspace = adaptio_open_workspace,
    .close_workspace = kernel_workspace_close,
    .measures = {MEASURES_OF(0), MEASURES_OF(1), MEASURES_OF(2), MEASURES_OF(3)}};
