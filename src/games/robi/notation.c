#include "games/robi/notation.h"

#include "games/robi/genomes.h"

#include <string.h>

const char *const robi_encoding_names[] = {"robi", "mitchell", NULL};

/* Mean scores on the standard board. Read in the wrong encoding, a genome soon walks into a wall or
 * picks up nothing, and then does so for ever. */
enum { SOME_SKILL = 25, PLAIN_SKILL = 100 };
enum { TRIAL_GAMES = 64, MOST_TRIAL_STEPS = 1000 };

static int mean_score(RobiRules rules, const uint8_t *genome) {
    if (rules.steps > MOST_TRIAL_STEPS) rules.steps = MOST_TRIAL_STEPS;
    int sum = 0;
    for (uint64_t number = 0; number < TRIAL_GAMES; number++) {
        RobiGame game;
        robi_start(&game, &rules, (forage_stream){0}, number);
        while (!robi_over(&game)) robi_step(&game, genome);
        sum += game.score;
    }
    return sum / TRIAL_GAMES;
}

static RobiRules standard_rules(RobiEncoding encoding) {
    return (RobiRules){10, 10, 200, ROBI_CERTAIN / 2, encoding};
}

static bool is_never_sure_of_a_fine(const RobiRules *rules, const uint8_t *genome) {
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation situation = robi_situation_of(rules->encoding, gene);
        RobiAction action = robi_action_of(rules->encoding, genome[gene]);
        RobiCell fined = action == ROBI_PICK ? ROBI_EMPTY : ROBI_WALL;
        if (robi_can_occur(rules, situation) && robi_target(situation, action) == fined)
            return false;
    }
    return true;
}

/* In any order of cells, values and actions, a player has one digit that goes with one value of one
 * cell: it picks up where there is litter. Chance gives a surplus of 0, give or take 4. */
static bool is_a_player_in_some_order(const uint8_t *genome) {
    enum { PLAIN_SURPLUS = 30 };
    for (int place_value = 1; place_value < ROBI_GENES; place_value *= 3) {
        int counts[ROBI_ACTIONS][3] = {{0}};
        for (int gene = 0; gene < ROBI_GENES; gene++)
            counts[genome[gene]][gene / place_value % 3]++;
        for (int digit = 0; digit < ROBI_ACTIONS; digit++)
            for (int value = 0; value < 3; value++) {
                const int *count = counts[digit];
                int elsewhere = (count[(value + 1) % 3] + count[(value + 2) % 3]) / 2;
                if (count[value] - elsewhere >= PLAIN_SURPLUS) return true;
            }
    }
    return false;
}

const char *robi_guess_encoding(const RobiRules *rules, const uint8_t *genome) {
    const char *own = robi_encoding_names[rules->encoding];
    if (is_never_sure_of_a_fine(rules, genome) ||
        mean_score(standard_rules(rules->encoding), genome) >= SOME_SKILL)
        return own;
    for (RobiEncoding other = 0; robi_encoding_names[other]; other++)
        if (mean_score(standard_rules(other), genome) >= PLAIN_SKILL)
            return robi_encoding_names[other];
    /* It may be bred for this world alone, or not at all. */
    return mean_score(*rules, genome) >= 0 || !is_a_player_in_some_order(genome) ? own : NULL;
}

void robi_translate(RobiEncoding from, RobiEncoding to, uint8_t *genome) {
    uint8_t given[ROBI_GENES];
    memcpy(given, genome, sizeof given);
    for (int gene = 0; gene < ROBI_GENES; gene++)
        genome[robi_gene_of(to, robi_situation_of(from, gene))] =
            robi_digit_of(to, robi_action_of(from, given[gene]));
}
