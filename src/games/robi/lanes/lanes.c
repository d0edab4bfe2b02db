/* The vector kernel, compiled once for each instruction set. Every genome's games, one after
 * another, fill the lanes of a group. */
#include "games/robi/kernel.h"
#include "games/robi/lanes/group.h"

#include <forage/backend.h>

enum { SPELLS_BETWEEN_POLLS = 256 };
/* With no more games a genome, a load for each lane beats a lookup for each genome. */
enum { CROWDED_GAMES = WIDE ? 0 : 5 };

typedef struct {
    RobiLayout layout;
    Group group;
    RobiRules rules;
    Deal deal;
    unsigned spells_played;
} Workspace;

static void *open_lanes(const RobiRules *rules) {
    Workspace *workspace = allocate(1, sizeof *workspace);
    const RobiLayout *layout = &workspace->layout;
    workspace->rules = *rules;
    robi_lay_out(rules, WIDE, &workspace->layout);
    open_deal(&workspace->deal, rules, layout);
    workspace->group.brief = rules->steps <= MOST_STEPS;
    workspace->group.policies = allocate(GROUP_LANES, policy_bytes(layout));
    if (layout->kind == STRIPS)
        workspace->group.boards = allocate(GROUP_LANES + 1, layout->board_bytes);
    return workspace;
}

static void close_lanes(void *opened) {
    Workspace *workspace = opened;
    close_deal(&workspace->deal);
    free(workspace->group.policies);
    free(workspace->group.boards);
    free(workspace);
}

static void seat_in_planes(Workspace *workspace, int vector, const uint8_t *row) {
    const RobiLayout *layout = &workspace->layout;
    const Deal *deal = &workspace->deal;
    const Form form = {layout->kind, layout->planes, layout->states, layout->walls};
    Bytes *planes[2] = {planes_of(&workspace->group, form, vector, 0),
                        planes_of(&workspace->group, form, vector, 1)};
    /* Read once, since a store of bytes could alias them. */
    const size_t pitch = deal->pitch, pairs = deal->layer_rows / (layout->walls ? 1 : 2);
    for (size_t i = 0; i < pairs; i++, row += 2 * pitch) {
        planes[0][i] = load(row);
        planes[1][i] = load(row + pitch);
    }
    /* A look from the other colour, at the same slot, takes in the start if that has colour 0. */
    Robots *robots = &workspace->group.robots[vector];
    robots->window = visit(layout, form, planes[0], robots->slot, false, splat(0));
}

static void seat_in_strips(Workspace *workspace, int vector, size_t game, size_t lanes) {
    const RobiLayout *layout = &workspace->layout;
    const Deal *deal = &workspace->deal;
    Group *group = &workspace->group;
    const size_t bytes = layout->board_bytes, first = (size_t)vector * LANES;
    const uint8_t *x = start_row(deal, START_X) + deal->skip + game,
                  *y = start_row(deal, START_Y) + deal->skip + game;
    for (size_t lane = 0; lane < LANES; lane++)
        group->places[first + lane] = (int32_t)((first + lane) * bytes) +
                                      (1 + x[lane] / STRIP_COLUMNS) * layout->strip_bytes + y[lane];
    for (size_t lane = 0, count; lane < lanes; lane += count, game = 0) {
        count = min_size(lanes - lane, deal->games - game);
        memcpy(group->boards + (first + lane) * bytes, deal->boards + game * bytes, count * bytes);
    }
}

/* Gives a vector `lanes` games, starting `first` games into those of the group's first genome. */
static void seat_vector(Workspace *workspace, int vector, size_t first, size_t lanes) {
    const Deal *deal = &workspace->deal;
    Group *group = &workspace->group;
    Players *players = &group->players[vector];
    size_t game = group->first_game[vector] = first % deal->games;
    Bytes lane_numbers;
    for (int lane = 0; lane < LANES; lane++) lane_numbers[lane] = (uint8_t)lane;

    players->policy_bytes = policy_bytes(&workspace->layout);
    players->policies = group->policies + (lanes ? first / deal->games : 0) * players->policy_bytes;
    players->others = 0;
    for (size_t lane = 0, offset = 0, next = deal->games - game; group->crowded && lane < LANES;
         lane++) {
        if (lane == next && lane < lanes) offset += players->policy_bytes, next += deal->games;
        players->offsets[lane] = (uint32_t)offset;
    }
    for (size_t lane = deal->games - game; !group->crowded && lane < lanes; lane += deal->games)
        players->takes_over[players->others++] =
            greater(ALL_LANES, lane_numbers, splat((uint8_t)(lane - 1)));

    /* A robot that starts on colour 1 rests for the first round. */
    const size_t seat = deal->skip + game;
    Robots *robots = &group->robots[vector];
    robots->slot = load(start_row(deal, START_SLOT) + seat);
    robots->x = load(start_row(deal, START_X) + seat);
    robots->y = load(start_row(deal, START_Y) + seat);
    robots->column = load(start_row(deal, START_COLUMN) + seat);
    robots->resting = holds(load(start_row(deal, START_COLOUR) + seat), 1);
    robots->window = robots->taken = robots->state = robots->turn = splat(0);
    if (workspace->layout.kind == STRIPS) seat_in_strips(workspace, vector, game, lanes);
    else seat_in_planes(workspace, vector, deal->rows + deal->skip + game);
}

/* Bytes count within a spell; whole numbers carry the totals from one to the next. */
static void begin_spell(Group *group, uint8_t granted[GROUP_LANES]) {
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        int32_t steps = group->steps[lane] < 0 ? 0 : group->steps[lane];
        granted[lane] = (uint8_t)(NO_STEPS + (steps > MOST_STEPS ? MOST_STEPS : steps));
    }
    for (int v = 0; v < VECTORS; v++) {
        Robots *robots = &group->robots[v];
        robots->steps = load(granted + v * LANES);
        robots->picks = splat(NO_STEPS);
        robots->bumps = robots->misses = splat(0);
    }
}

static void end_spell(const RobiRules *rules, Group *group, const uint8_t granted[GROUP_LANES]) {
    uint8_t spent[GROUP_LANES], picks[GROUP_LANES], bumps[GROUP_LANES], misses[GROUP_LANES];
    for (int v = 0; v < VECTORS; v++) {
        const Robots *robots = &group->robots[v];
        store(spent + v * LANES,
              load(granted + v * LANES) - robots->steps + robots->picks - NO_STEPS);
        store(picks + v * LANES, robots->picks - NO_STEPS);
        store(bumps + v * LANES, robots->bumps);
        store(misses + v * LANES, robots->misses);
    }
    const int16_t reward = (int16_t)rules->pick_reward, bump = (int16_t)rules->wall_penalty,
                  miss = (int16_t)rules->miss_penalty;
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        group->steps[lane] -= spent[lane];
        group->scores[lane] += reward * picks[lane] - bump * bumps[lane];
    }
    for (int lane = 0; rules->states > 1 && lane < GROUP_LANES; lane++)
        group->scores[lane] -= miss * misses[lane];
}

static bool play_spell(Workspace *workspace, size_t spell) {
    Group *group = &workspace->group;
    const uint8_t *draws = spell_draws(&workspace->deal, spell);
    uint8_t granted[GROUP_LANES];
    begin_spell(group, granted);
    bool going = play_rounds(&workspace->layout, group, draws, workspace->deal.pitch);
    end_spell(&workspace->rules, group, granted);
    return going;
}

/* Fines a stuck robot for that turn and all its steps left, and pardons a fine past the end. */
static void settle_scores(const RobiRules *rules, Group *group) {
    uint8_t turns[GROUP_LANES];
    for (int v = 0; v < VECTORS; v++)
        store(turns + v * LANES, group->robots[v].turn & (uint8_t)~TURN_PICKS);
    const int32_t bump = rules->wall_penalty, miss = rules->miss_penalty;
    for (int lane = 0; lane < GROUP_LANES; lane++) {
        const int32_t steps = group->steps[lane], turn = turns[lane];
        int32_t fine = (bump & -(turn == STUCK_TURN(STUCK_BUMPING))) |
                       (miss & -(turn == STUCK_TURN(STUCK_MISSING)));
        int32_t paid = (bump & -((turn & ~TURN_CERTAIN) == 0)) | (miss & -(turn == TURN_MISSES));
        group->scores[lane] += (paid & -(steps < 0)) - (steps + 1) * fine;
    }
}

/* Squares that a double may round are added in the order of the games, as the scalar game does. */
static void add_scores(const RobiRules *rules, const int32_t *scores, size_t count,
                       forage_tally *tally) {
    int64_t sum = 0;
    uint64_t squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += scores[i];
        squares += (uint64_t)((int64_t)scores[i] * scores[i]);
    }
    tally->sum += (double)sum;
    if (robi_score_limit(rules) < 1 << 16) tally->squares += (double)squares;
    else
        for (size_t i = 0; i < count; i++) tally->squares += (double)scores[i] * scores[i];
}

/* Plays `lanes` games, from game `first` of the deal for the first of the genomes onwards.
 * Returns false if the batch is stopped. */
static bool play_group(Workspace *workspace, const forage_batch *batch, const uint8_t *genomes,
                       size_t first, size_t lanes, forage_tally *tallies) {
    Group *group = &workspace->group;
    const size_t length = (size_t)robi_length(&workspace->rules);
    size_t games = workspace->deal.games, genome_count = divide_up(first + lanes, games);
    for (size_t i = 0; i < genome_count; i++)
        compile_policy(&workspace->layout, genomes + i * length,
                       group->policies + i * policy_bytes(&workspace->layout));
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
    settle_scores(&workspace->rules, group);
    for (size_t i = 0, lane = 0; i < genome_count; i++) {
        size_t end = min_size((i + 1) * games - first, lanes);
        add_scores(&workspace->rules, group->scores + lane, end - lane, &tallies[i]);
        lane = end;
    }
    return true;
}

static void play_lanes(void *opened, const forage_batch *batch, forage_tally *tallies) {
    Workspace *workspace = opened;
    const uint8_t *genomes = batch->genomes;
    const size_t length = (size_t)robi_length(&workspace->rules);
    for (size_t dealt = 0; dealt < batch->game_count; dealt += DEAL_GAMES) {
        size_t games = min_size(batch->game_count - dealt, DEAL_GAMES);
        workspace->group.crowded = games <= CROWDED_GAMES && workspace->layout.kind != PAGES;
        deal_games(&workspace->deal, &workspace->rules, &workspace->layout, batch->stream,
                   batch->first_game + dealt, games);
        for (size_t done = 0, all = batch->genome_count * games; done < all; done += GROUP_LANES)
            if (!play_group(workspace, batch, genomes + done / games * length, done % games,
                            min_size(all - done, GROUP_LANES), tallies + done / games))
                return;
    }
}

const RobiKernel FOR_THIS_ISA(robi_kernel) = {GROUP_LANES, DEAL_GAMES, open_lanes, play_lanes,
                                              close_lanes};
