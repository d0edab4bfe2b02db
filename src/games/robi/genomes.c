#include "games/robi/genomes.h"

#include <forage/toolkit.h>

enum { REFERENCE, SIMPLE, RANDOM };
const char *const robi_genome_names[] = {"reference", "simple", "random", NULL};

/* The GA-Robi project's published result after 2000 generations, in the `robi` encoding. */
static const char reference[ROBI_GENES + 1] =
    "416533353245141165421322312352146546526646146132236536366346546526526226133436333"
    "246216134536536116633536416255246146626316546336136636256326154326326426533126536"
    "465316332533616333343516465464616121426346646552441241111416445526626226436621124";

RobiSituation robi_situation_of(int gene) {
    return (RobiSituation){(RobiCell)(gene / 81 % 3), (RobiCell)(gene / 27 % 3),
                           (RobiCell)(gene / 9 % 3), (RobiCell)(gene / 3 % 3),
                           (RobiCell)(gene % 3)};
}

static bool fits_between(const RobiRules *rules, RobiCell before, RobiCell after, int side) {
    int walls = (before == ROBI_WALL) + (after == ROBI_WALL);
    return walls == 1 || (walls == 0 ? side > 2 : rules->walls > 0);
}

bool robi_can_occur(const RobiRules *rules, RobiSituation s) {
    return s.here != ROBI_WALL && fits_between(rules, s.up, s.down, rules->height) &&
           fits_between(rules, s.left, s.right, rules->width);
}

RobiCell robi_target(RobiSituation situation, RobiAction action) {
    switch (action) {
    case ROBI_UP: return situation.up;
    case ROBI_DOWN: return situation.down;
    case ROBI_LEFT: return situation.left;
    case ROBI_RIGHT: return situation.right;
    default: return situation.here;
    }
}

static bool sees_litter(RobiSituation s) {
    return s.up == ROBI_LITTER || s.down == ROBI_LITTER || s.left == ROBI_LITTER ||
           s.right == ROBI_LITTER || s.here == ROBI_LITTER;
}

static bool has_standard_rewards(const RobiRules *rules) {
    return rules->pick_reward == ROBI_REWARD && rules->miss_penalty == ROBI_MISS_PENALTY &&
           rules->wall_penalty == ROBI_WALL_PENALTY;
}

/* Otherwise some move is at least as good. */
static bool may_need_to_stay(const RobiRules *rules, RobiSituation s) {
    bool walled_in =
        s.up == ROBI_WALL && s.down == ROBI_WALL && s.left == ROBI_WALL && s.right == ROBI_WALL;
    return !has_standard_rewards(rules) || (walled_in && robi_can_occur(rules, s));
}

/* Rules of thumb, which hold for a Robi without memory on an open board. */
static bool is_apt(RobiSituation situation, RobiAction action) {
    if (action == ROBI_RANDOM) return !sees_litter(situation);
    return situation.here != ROBI_LITTER || robi_target(situation, action) == ROBI_LITTER;
}

static bool is_sensible(const RobiRules *rules, RobiSituation situation, RobiAction action) {
    if (!robi_can_occur(rules, situation)) return action == ROBI_RANDOM;
    RobiCell target = robi_target(situation, action);
    if (action == ROBI_PICK && target == ROBI_EMPTY) return rules->miss_penalty <= 0;
    if (target == ROBI_WALL) return rules->wall_penalty <= 0;
    return rules->states > 1 || rules->walls || !has_standard_rewards(rules) ||
           action == ROBI_STAY || is_apt(situation, action);
}

void robi_alleles(const RobiRules *rules, const RobiEncoding *encoding, bool sensible,
                  uint16_t *alleles) {
    for (int gene = 0; gene < robi_length(rules); gene++) {
        RobiSituation situation = robi_situation_of(gene);
        int allowed = 0;
        for (RobiAction action = ROBI_STAY; action < ROBI_ACTIONS; action++)
            if ((action != ROBI_STAY || may_need_to_stay(rules, situation)) &&
                (!sensible || is_sensible(rules, situation, action)))
                allowed |= 1 << encoding->digits[action];
        if (gene >= robi_action_genes(rules)) {
            bool held = sensible && !robi_can_occur(rules, situation);
            allowed = held ? 1 << gene / ROBI_GENES % rules->states : (1 << rules->states) - 1;
        }
        alleles[robi_place_of(encoding, gene)] = (uint16_t)allowed;
    }
}

enum { FLIPS_UP_DOWN = 1, FLIPS_LEFT_RIGHT = 2, SWAPS_AXES = 4 };

/* The four moves are two pairs, in the order up, down, left, right. */
static RobiAction mirrored(RobiAction action, int mirror) {
    if (action < ROBI_UP || action > ROBI_RIGHT) return action;
    int move = (int)action - ROBI_UP;
    if (mirror & (move < 2 ? FLIPS_UP_DOWN : FLIPS_LEFT_RIGHT)) move ^= 1;
    return (RobiAction)(ROBI_UP + (mirror & SWAPS_AXES ? move ^ 2 : move));
}

static int mirrored_gene(int gene, int mirror) {
    RobiSituation seen = robi_situation_of(gene);
    RobiCell cells[ROBI_ACTIONS];
    for (RobiAction move = ROBI_UP; move <= ROBI_RIGHT; move++)
        cells[mirrored(move, mirror)] = robi_target(seen, move);
    return robi_gene_of((RobiSituation){cells[ROBI_UP], cells[ROBI_DOWN], cells[ROBI_LEFT],
                                        cells[ROBI_RIGHT], seen.here});
}

void robi_symmetries(const RobiRules *rules, const RobiEncoding *encoding, RobiSymmetries *out) {
    const int mirrors = rules->width == rules->height ? 2 * SWAPS_AXES : SWAPS_AXES;
    const int states = rules->states, length = robi_length(rules);
    out->count = (size_t)(mirrors * states - 1);
    out->places = allocate(out->count * (size_t)length, sizeof *out->places);
    for (int i = 0; i < (int)out->count; i++) {
        const int mirror = (i + 1) % mirrors, shift = (i + 1) / mirrors;
        uint32_t *places = out->places + (ptrdiff_t)i * length;
        forage_symmetry *symmetry = &out->list[i];
        *symmetry = (forage_symmetry){places, .split = (size_t)robi_action_genes(rules)};
        for (RobiAction action = 0; action < ROBI_ACTIONS; action++)
            symmetry->digits[encoding->digits[action]] = encoding->digits[mirrored(action, mirror)];
        for (int state = 0; state < states; state++)
            symmetry->later_digits[state] = (uint8_t)((state + shift) % states);
        for (int gene = 0; gene < length; gene++) {
            int table = gene / ROBI_GENES, state = table % states;
            int image = (table - state + (state + shift) % states) * ROBI_GENES +
                        mirrored_gene(gene, mirror);
            places[robi_place_of(encoding, gene)] = (uint32_t)robi_place_of(encoding, image);
        }
    }
}

static RobiAction simple_rule(RobiSituation s) {
    if (s.here == ROBI_LITTER) return ROBI_PICK;
    if (s.up == ROBI_WALL || s.down == ROBI_LITTER) return ROBI_DOWN;
    if (s.down == ROBI_WALL || s.up == ROBI_LITTER) return ROBI_UP;
    if (s.left == ROBI_WALL || s.right == ROBI_LITTER) return ROBI_RIGHT;
    if (s.right == ROBI_WALL || s.left == ROBI_LITTER) return ROBI_LEFT;
    return ROBI_RANDOM;
}

static int named_digit(const RobiRules *rules, size_t index, int gene, forage_rng *rng) {
    if (gene >= robi_action_genes(rules))
        return index == RANDOM ? (int)forage_rng_below(rng, (uint32_t)rules->states) : 0;
    if (index == RANDOM) return ROBI_UP + (int)forage_rng_below(rng, ROBI_ACTIONS - 1);
    return index == REFERENCE ? reference[gene % ROBI_GENES] - '0'
                              : (int)simple_rule(robi_situation_of(gene));
}

void robi_named_genome(const RobiRules *rules, size_t index, forage_rng *rng, uint8_t *genome) {
    for (int gene = 0; gene < robi_length(rules); gene++)
        genome[gene] = (uint8_t)named_digit(rules, index, gene, rng);
}
