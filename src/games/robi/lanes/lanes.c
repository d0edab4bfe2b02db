/* The vector kernel, compiled once for each instruction set. Every genome's games, one after
 * another, fill the lanes of a few vectors that play side by side to hide each other's latency. */
#include "games/robi/kernel.h"
#include "games/robi/lanes/deal.h"
#include "games/robi/lanes/round.h"

#include <forage/backend.h>

enum { VECTORS = 4, GROUP_LANES = VECTORS * LANES, SPELLS_BETWEEN_POLLS = 256 };

typedef struct {
    Policy policies[GROUP_LANES];
    int32_t steps[GROUP_LANES], scores[GROUP_LANES]; /* steps left */
    Robots robots[VECTORS];
    Players players[VECTORS];
    size_t first_game[VECTORS]; /* within the deal */
    Bytes *planes;              /* by vector, colour and plane */
} Group;

typedef struct {
    RobiLayout layout;
    Group group;
    RobiRules rules;
    Deal deal;
    unsigned spells_played;
} Workspace;

INLINE Bytes *planes_of(const Group *group, int pages, int vector, int colour) {
    return group->planes + (2 * vector + colour) * pages * PAGE_PLANES;
}

static void *open_lanes(const RobiRules *rules) {
    Workspace *workspace = allocate(1, sizeof *workspace);
    workspace->rules = *rules;
    robi_lay_out(rules, &workspace->layout);
    open_deal(&workspace->deal, rules, &workspace->layout);
    workspace->group.planes =
        allocate((size_t)workspace->layout.pages * PAGE_PLANES * 2 * VECTORS, sizeof(Bytes));
    return workspace;
}

static void close_lanes(void *opened) {
    Workspace *workspace = opened;
    close_deal(&workspace->deal);
    free(workspace->group.planes);
    free(workspace);
}

/* Gives a vector `lanes` games, starting `first` games into those of the group's first genome. */
static void seat_vector(Workspace *workspace, int vector, size_t first, size_t lanes) {
    const Deal *deal = &workspace->deal;
    Group *group = &workspace->group;
    Players *players = &group->players[vector];
    size_t game = group->first_game[vector] = first % deal->games;
    Bytes lane_numbers;
    for (int lane = 0; lane < LANES; lane++) lane_numbers[lane] = (uint8_t)lane;

    players->policies = group->policies + (lanes ? first / deal->games : 0);
    players->others = 0;
    for (size_t lane = deal->games - game; lane < lanes; lane += deal->games)
        players->takes_over[players->others++] =
            above(ALL_LANES, lane_numbers, splat((uint8_t)(lane - 1)));

    const int pages = workspace->layout.pages, patches = 2 * workspace->layout.planes;
    const uint8_t *row = deal->patches + deal->skip + game;
    for (int patch = 0; patch < patches; patch++, row += deal->pitch)
        planes_of(group, pages, vector, patch % 2)[patch / 2] = load(row);
    group->robots[vector] = (Robots){.window = planes_of(group, pages, vector, 0)[0]};
}

INLINE void play_round(const RobiLayout *layout, bool paged, int colour, const Group *group,
                       Robots *robots, const uint8_t *draws) {
    Bytes views[VECTORS], turns[VECTORS];
    int pages = paged ? layout->pages : 1;
    UNROLLED_FOR (int v = 0; v < VECTORS; v++)
        views[v] = observe(layout, paged, colour, &robots[v], planes_of(group, pages, v, !colour));
    UNROLLED_FOR (int v = 0; v < VECTORS; v++) turns[v] = decide(&group->players[v], views[v]);
    UNROLLED_FOR (int v = 0; v < VECTORS; v++)
        act(layout, paged, colour, &robots[v], turns[v], load(draws + group->first_game[v]));
}

/* Returns whether any game is still going. */
INLINE bool play_rounds(const RobiLayout *layout, bool paged, Group *group, const uint8_t *draws,
                        size_t pitch) {
    Robots robots[VECTORS];
    UNROLLED_FOR (int v = 0; v < VECTORS; v++) robots[v] = group->robots[v];
    bool going = true;
    for (int round = 0; going && round < SPELL_ROUNDS; round += 2, draws += 2 * pitch) {
        play_round(layout, paged, 0, group, robots, draws);
        play_round(layout, paged, 1, group, robots, draws + pitch);
        going = false;
        UNROLLED_FOR (int v = 0; v < VECTORS; v++)
            going = going || any(playing(&robots[v], ALL_LANES));
    }
    UNROLLED_FOR (int v = 0; v < VECTORS; v++) group->robots[v] = robots[v];
    return going;
}

/* Bytes count within a spell; whole numbers carry the totals from one to the next. */
static void begin_spell(Group *group, uint8_t granted[GROUP_LANES]) {
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        int32_t steps = group->steps[lane] < 0 ? 0 : group->steps[lane];
        granted[lane] = (uint8_t)(steps > UINT8_MAX ? UINT8_MAX : steps);
    }
    for (int v = 0; v < VECTORS; v++) {
        group->robots[v].steps = load(granted + v * LANES);
        group->robots[v].picks = group->robots[v].bumps = splat(0);
    }
}

static void end_spell(Group *group, const uint8_t granted[GROUP_LANES]) {
    uint8_t spent[GROUP_LANES], picks[GROUP_LANES], bumps[GROUP_LANES];
    for (int v = 0; v < VECTORS; v++) {
        const Robots *robots = &group->robots[v];
        store(spent + v * LANES, load(granted + v * LANES) - robots->steps + robots->picks);
        store(picks + v * LANES, robots->picks);
        store(bumps + v * LANES, robots->bumps);
    }
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        group->steps[lane] -= spent[lane];
        group->scores[lane] += (int16_t)(ROBI_REWARD * picks[lane] - ROBI_BUMP_FINE * bumps[lane]);
    }
}

static bool play_spell(Workspace *workspace, size_t spell) {
    Group *group = &workspace->group;
    const RobiLayout *layout = &workspace->layout;
    const uint8_t *draws = spell_draws(&workspace->deal, spell);
    uint8_t granted[GROUP_LANES];
    begin_spell(group, granted);
    bool going = layout->paged ? play_rounds(layout, true, group, draws, workspace->deal.pitch)
                               : play_rounds(layout, false, group, draws, workspace->deal.pitch);
    end_spell(group, granted);
    return going;
}

/* Fines a stuck robot for that turn and all its steps left, and pardons a bump past the end. */
static void settle_scores(Group *group) {
    uint8_t fine[GROUP_LANES], pardon[GROUP_LANES];
    for (int v = 0; v < VECTORS; v++) {
        Bytes turn = group->robots[v].turn;
        Mask stuck = overlap(ALL_LANES, turn, splat(TURN_STUCK));
        Mask bumped = apart(ALL_LANES, turn, splat(TURN_WAYS));
        store(fine + v * LANES, only(stuck, turn & TURN_FINE));
        store(pardon + v * LANES, only(bumped, splat(ROBI_BUMP_FINE)));
    }
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        int32_t steps = group->steps[lane];
        group->scores[lane] += (steps < 0) * pardon[lane] - (steps + 1) * fine[lane];
    }
}

static void add_scores(const int32_t *scores, size_t count, forage_tally *tally) {
    int64_t sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += scores[i];
        squares += (int64_t)scores[i] * scores[i];
    }
    tally->sum += (double)sum;
    tally->squares += (double)squares;
}

/* Plays `lanes` games, from game `first` of the deal for the first of the genomes onwards.
 * Returns false if the batch is stopped. */
static bool play_group(Workspace *workspace, const forage_batch *batch, const uint8_t *genomes,
                       size_t first, size_t lanes, forage_tally *tallies) {
    Group *group = &workspace->group;
    size_t games = workspace->deal.games, genome_count = divide_up(first + lanes, games);
    for (size_t i = 0; i < genome_count; i++)
        compile_policy(&workspace->layout, genomes + i * ROBI_GENES, &group->policies[i]);
    for (int v = 0; v < VECTORS; v++) {
        size_t seated = min_size((size_t)v * LANES, lanes);
        seat_vector(workspace, v, first + seated, min_size(lanes - seated, LANES));
    }
    for (int lane = 0, steps = workspace->rules.steps; lane < GROUP_LANES; lane++) {
        group->steps[lane] = lane < (int)lanes ? steps : 0;
        group->scores[lane] = 0;
    }
    for (size_t spell = 0, going = true; going; spell++) {
        if (++workspace->spells_played % SPELLS_BETWEEN_POLLS == 0 && forage_batch_stopped(batch))
            return false;
        going = play_spell(workspace, spell);
    }
    settle_scores(group);
    for (size_t i = 0, lane = 0; i < genome_count; i++) {
        size_t end = min_size((i + 1) * games - first, lanes);
        add_scores(group->scores + lane, end - lane, &tallies[i]);
        lane = end;
    }
    return true;
}

static void play_lanes(void *opened, const forage_batch *batch, forage_tally *tallies) {
    Workspace *workspace = opened;
    const uint8_t *genomes = batch->genomes;
    for (size_t dealt = 0; dealt < batch->game_count; dealt += DEAL_GAMES) {
        size_t games = min_size(batch->game_count - dealt, DEAL_GAMES);
        deal_games(&workspace->deal, &workspace->rules, &workspace->layout, batch->stream,
                   batch->first_game + dealt, games);
        for (size_t done = 0, all = batch->genome_count * games; done < all; done += GROUP_LANES)
            if (!play_group(workspace, batch, genomes + done / games * ROBI_GENES, done % games,
                            min_size(all - done, GROUP_LANES), tallies + done / games))
                return;
    }
}

const RobiKernel FOR_THIS_ISA(robi_kernel) = {GROUP_LANES, DEAL_GAMES, open_lanes, play_lanes,
                                              close_lanes};
