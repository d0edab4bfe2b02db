/* The orders in which a genome's cells, cell values and actions can be written. */
#ifndef ROBI_ENCODING_H
#define ROBI_ENCODING_H

#include "games/robi/rules.h"

/* NULL-terminated. The actions are by RobiAction. */
extern const char *const robi_encoding_names[], *const robi_action_names[];

/* How one order differs from `robi`, which is that of rules.h. */
typedef struct {
    uint8_t places[ROBI_GENES];    /* where each of a table's genes is written */
    uint8_t digits[ROBI_ACTIONS];  /* by action */
    uint8_t actions[ROBI_ACTIONS]; /* by digit */
    bool is_robi;
} RobiEncoding;

/* From a name, or an order spelled out as CELLS/VALUES/ACTIONS with hyphens between the words. */
bool robi_read_encoding(const char *text, RobiEncoding *encoding, forage_error *error);

/* Where a gene is written. */
static inline int robi_place_of(const RobiEncoding *encoding, int gene) {
    return gene - gene % ROBI_GENES + encoding->places[gene % ROBI_GENES];
}

/* To and from the order of rules.h. Decoding returns false for a next state that the rules lack,
 * having put state 0 in its place. */
void robi_encode(const RobiRules *rules, const RobiEncoding *encoding, const uint8_t *genome,
                 uint8_t *written);
bool robi_decode(const RobiRules *rules, const RobiEncoding *encoding, const uint8_t *written,
                 uint8_t *genome);

#endif
