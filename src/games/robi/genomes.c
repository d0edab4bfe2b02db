#include "games/robi/genomes.h"

const char *const robi_action_names[] = {"stay",  "up",     "down", "left",
                                         "right", "random", "pick", NULL};

enum { REFERENCE, SIMPLE };
const char *const robi_genome_names[] = {"reference", "simple", "random", NULL};

/* The GA-Robi project's published result after 2000 generations, in the `robi` encoding. */
static const char reference[ROBI_GENES + 1] =
    "416533353245141165421322312352146546526646146132236536366346546526526226133436333"
    "246216134536536116633536416255246146626316546336136636256326154326326426533126536"
    "465316332533616333343516465464616121426346646552441241111416445526626226436621124";

static RobiCell cell_of(RobiEncoding encoding, int gene, int place_value) {
    return (RobiCell)((gene / place_value + (encoding == ROBI_ENCODING_MITCHELL)) % 3);
}

RobiSituation robi_situation_of(RobiEncoding encoding, int gene) {
    bool left_first = encoding == ROBI_ENCODING_ROBI;
    return (RobiSituation){.up = cell_of(encoding, gene, 81),
                           .down = cell_of(encoding, gene, 27),
                           .left = cell_of(encoding, gene, left_first ? 9 : 3),
                           .right = cell_of(encoding, gene, left_first ? 3 : 9),
                           .here = cell_of(encoding, gene, 1)};
}

uint8_t robi_digit_of(RobiEncoding encoding, RobiAction action) {
    uint8_t digit = 0;
    while (robi_action_of(encoding, digit) != action) digit++;
    return digit;
}

static bool fits_between(RobiCell before, RobiCell after, int side) {
    int walls = (before == ROBI_WALL) + (after == ROBI_WALL);
    return walls == 1 || (walls == 0 && side > 2);
}

bool robi_can_occur(const RobiRules *rules, RobiSituation s) {
    return s.here != ROBI_WALL && fits_between(s.up, s.down, rules->height) &&
           fits_between(s.left, s.right, rules->width);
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

static bool is_sensible(const RobiRules *rules, RobiSituation situation, RobiAction action) {
    if (!robi_can_occur(rules, situation)) return action == ROBI_RANDOM;
    if (action == ROBI_PICK) return situation.here == ROBI_LITTER;
    if (situation.here == ROBI_LITTER && action != ROBI_RANDOM)
        return robi_target(situation, action) == ROBI_LITTER;
    return action == ROBI_RANDOM ? !sees_litter(situation)
                                 : robi_target(situation, action) != ROBI_WALL;
}

void robi_alleles(const RobiRules *rules, bool sensible, uint16_t alleles[ROBI_GENES]) {
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation situation = robi_situation_of(rules->encoding, gene);
        alleles[gene] = 0;
        for (RobiAction action = ROBI_UP; action < ROBI_ACTIONS; action++)
            if (!sensible || is_sensible(rules, situation, action))
                alleles[gene] |= (uint16_t)(1 << robi_digit_of(rules->encoding, action));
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

void robi_symmetries(const RobiRules *rules, RobiSymmetries *out) {
    RobiEncoding encoding = rules->encoding;
    out->count = rules->width == rules->height ? ROBI_MAX_SYMMETRIES : SWAPS_AXES - 1;
    for (size_t i = 0; i < out->count; i++) {
        int mirror = (int)i + 1;
        out->list[i].places = out->places[i];
        for (RobiAction action = 0; action < ROBI_ACTIONS; action++)
            out->list[i].digits[robi_digit_of(encoding, action)] =
                robi_digit_of(encoding, mirrored(action, mirror));
        for (int gene = 0; gene < ROBI_GENES; gene++) {
            RobiSituation seen = robi_situation_of(encoding, gene);
            RobiCell cells[ROBI_ACTIONS];
            for (RobiAction move = ROBI_UP; move <= ROBI_RIGHT; move++)
                cells[mirrored(move, mirror)] = robi_target(seen, move);
            RobiSituation image = {.up = cells[ROBI_UP],
                                   .down = cells[ROBI_DOWN],
                                   .left = cells[ROBI_LEFT],
                                   .right = cells[ROBI_RIGHT],
                                   .here = seen.here};
            out->places[i][gene] = (uint32_t)robi_gene_of(encoding, image);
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

/* Goes through the genes in one order, so that a name is the same player in either encoding. */
void robi_named_genome(RobiEncoding encoding, size_t index, forage_rng *rng, uint8_t *genome) {
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation situation = robi_situation_of(ROBI_ENCODING_ROBI, gene);
        RobiAction action = index == REFERENCE ? (RobiAction)(reference[gene] - '0')
                            : index == SIMPLE
                                ? simple_rule(situation)
                                : (RobiAction)(ROBI_UP + forage_rng_below(rng, ROBI_ACTIONS - 1));
        genome[robi_gene_of(encoding, situation)] = robi_digit_of(encoding, action);
    }
}
