#include "games/robi/notation.h"

#include "games/robi/genomes.h"

/* Mean scores on the standard board. Read in the wrong encoding, a genome soon walks into a wall or
 * picks up nothing, and then does so for ever. */
enum { SOME_SKILL = 25, PLAIN_SKILL = 100 };
enum { TRIAL_GAMES = 64, MOST_TRIAL_STEPS = 1000 };

static int64_t mean_score(RobiRules rules, const uint8_t *genome) {
    if (rules.steps > MOST_TRIAL_STEPS) rules.steps = MOST_TRIAL_STEPS;
    int64_t sum = 0;
    for (uint64_t number = 0; number < TRIAL_GAMES; number++) {
        RobiGame game;
        robi_start(&game, &rules, (forage_stream){0}, number);
        while (!robi_over(&game)) robi_step(&game, genome);
        sum += game.score;
    }
    return sum / TRIAL_GAMES;
}

static bool is_never_sure_of_a_fine(const RobiRules *rules, const uint8_t *genome) {
    for (int gene = 0; gene < robi_action_genes(rules); gene++) {
        RobiSituation situation = robi_situation_of(gene);
        RobiAction action = (RobiAction)genome[gene];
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

static const uint8_t *read_as(const RobiRules *rules, const char *name, const uint8_t *written,
                              uint8_t *genome) {
    RobiEncoding encoding;
    forage_error unused; /* every name here has been read before */
    robi_read_encoding(name, &encoding, &unused);
    robi_decode(rules, &encoding, written, genome);
    return genome;
}

const char *robi_guess_encoding(const RobiRules *rules, const char *own, const uint8_t *written) {
    RobiRules standard = robi_plain_rules(10, 10, 200, ROBI_CERTAIN / 2);
    standard.states = rules->states;
    uint8_t genome[ROBI_MAX_LENGTH], other[ROBI_MAX_LENGTH];
    read_as(rules, own, written, genome);
    if (is_never_sure_of_a_fine(rules, genome) || mean_score(standard, genome) >= SOME_SKILL)
        return own;
    for (const char *const *name = robi_encoding_names; *name; name++)
        if (mean_score(standard, read_as(rules, *name, written, other)) >= PLAIN_SKILL)
            return *name;
    /* It may be bred for this world alone, or not at all. */
    return mean_score(*rules, genome) >= 0 || !is_a_player_in_some_order(written) ? own : NULL;
}
