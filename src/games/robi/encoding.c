#include "games/robi/encoding.h"

#include <forage/toolkit.h>
#include <string.h>

enum { CELLS = 5, VALUES = 3 };

const char *const robi_encoding_names[] = {"robi", "mitchell", NULL};
static const char *const spellings[] = {
    "up-down-left-right-here/wall-empty-litter/stay-up-down-left-right-random-pick",
    "up-down-right-left-here/empty-litter-wall/up-down-right-left-stay-pick-random"};

const char *const robi_action_names[] = {"stay",  "up",     "down", "left",
                                         "right", "random", "pick", NULL};
static const char *const cell_names[] = {"up", "down", "left", "right", "here", NULL};
static const char *const value_names[] = {"wall", "empty", "litter", NULL};

/* Finds the rank of each name among the words. */
static bool read_order(char *words, const char *const *names, const char *what, uint8_t *ranks,
                       forage_error *error) {
    unsigned seen = 0;
    for (uint8_t rank = 0; words && *words; rank++) {
        const char *word = strsep(&words, "-");
        int name = name_index(names, word);
        if (name < 0) return bad_input(error, "'%.30s' is none of the %s", word, what);
        if (seen >> name & 1) return bad_input(error, "the %s have '%s' twice", what, names[name]);
        seen |= 1U << name;
        ranks[name] = rank;
    }
    for (int name = 0; names[name]; name++)
        if (!(seen >> name & 1)) return bad_input(error, "the %s lack '%s'", what, names[name]);
    return true;
}

static bool read_spelling(char *rest, RobiEncoding *encoding, forage_error *error) {
    static const uint8_t place_values[CELLS] = {81, 27, 9, 3, 1};
    uint8_t cells[CELLS] = {0}, values[VALUES] = {0};
    if (!strchr(rest, '/')) return bad_input(error, "it is neither robi nor mitchell");
    if (!read_order(strsep(&rest, "/"), cell_names, "cells", cells, error) ||
        !read_order(strsep(&rest, "/"), value_names, "values", values, error) ||
        !read_order(rest, robi_action_names, "actions", encoding->digits, error))
        return false;
    encoding->is_robi = true;
    for (int action = 0; action < ROBI_ACTIONS; action++) {
        encoding->actions[encoding->digits[action]] = (uint8_t)action;
        encoding->is_robi &= encoding->digits[action] == action;
    }
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        int place = 0;
        for (int cell = 0; cell < CELLS; cell++)
            place += place_values[cells[cell]] * values[gene / place_values[cell] % VALUES];
        encoding->places[gene] = (uint8_t)place;
        encoding->is_robi &= place == gene;
    }
    return true;
}

bool robi_read_encoding(const char *text, RobiEncoding *encoding, forage_error *error) {
    int named = name_index(robi_encoding_names, text);
    AUTO_FREE char *spelling = formatted("%s", named < 0 ? text : spellings[named]);
    if (read_spelling(spelling, encoding, error)) return true;
    AUTO_FREE char *cause = formatted("%s", error->message);
    return bad_input(error, "--encoding %.100s: %s; spell out cells/values/actions, as in %s", text,
                     cause, spellings[0]);
}

void robi_encode(const RobiRules *rules, const RobiEncoding *encoding, const uint8_t *genome,
                 uint8_t *written) {
    for (int gene = 0; gene < robi_length(rules); gene++)
        written[robi_place_of(encoding, gene)] =
            gene < robi_action_genes(rules) ? encoding->digits[genome[gene]] : genome[gene];
}

bool robi_decode(const RobiRules *rules, const RobiEncoding *encoding, const uint8_t *written,
                 uint8_t *genome) {
    const int action_genes = robi_action_genes(rules), length = robi_length(rules);
    if (encoding->is_robi) memcpy(genome, written, (size_t)length);
    for (int table = 0; !encoding->is_robi && table < length; table += ROBI_GENES)
        for (int gene = 0; gene < ROBI_GENES; gene++) {
            uint8_t digit = written[table + encoding->places[gene]];
            genome[table + gene] = table < action_genes ? encoding->actions[digit] : digit;
        }
    const uint8_t states = (uint8_t)rules->states;
    uint8_t highest = 0;
    for (int gene = action_genes; gene < length; gene++) {
        highest = genome[gene] > highest ? genome[gene] : highest;
        genome[gene] = genome[gene] < states ? genome[gene] : 0;
    }
    return highest < states;
}
