/* From what the robots count in bytes to whole scores. */
#ifndef ROBI_LANES_SCORES_H
#define ROBI_LANES_SCORES_H

#include "games/robi/lanes/group.h"

#include <forage/game.h>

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
static void add_scores(const RobiRules *rules, const int32_t *scores, size_t genomes, size_t games,
                       forage_tally *tallies) {
    const bool exact = robi_score_limit(rules) < 1 << 16;
    for (forage_tally *tally = tallies; tally < tallies + genomes; tally++, scores += games) {
        int64_t sum = 0;
        uint64_t squares = 0;
        for (size_t i = 0; i < games; i++) {
            sum += scores[i];
            squares += (uint64_t)((int64_t)scores[i] * scores[i]);
        }
        tally->sum += (double)sum;
        if (exact) tally->squares += (double)squares;
        else
            for (size_t i = 0; i < games; i++) tally->squares += (double)scores[i] * scores[i];
    }
}

#endif
