#include "games/adaptio/adaptio.h"

#include "games/adaptio/setup.h"

enum { OCTET_ROUND = 200 };

/* The GA of the octet agent's authors. */
static void suggest_classic(forage_settings *settings) {
    forage_suggest(settings, "population", 10);
    forage_suggest(settings, "games", 14);
    forage_suggest(settings, "generations", 100);
    forage_suggest_choice(settings, "selection", "roulette");
    forage_suggest_choice(settings, "crossover", "blend");
    forage_suggest(settings, "blend-weight", 0.2);
    forage_suggest(settings, "blend-spread", 0);
    forage_suggest_choice(settings, "mutation", "scale");
    forage_suggest(settings, "mutation-rate", 0.1);
    forage_suggest_choice(settings, "survival", "plus");
    forage_suggest_choice(settings, "parent-fitness", "keep");
    forage_suggest_choice(settings, "falloff", "held");
}

/* A single population settles on a poor peak on some maps, such as hunting at any cost. */
static void suggest_octet(forage_settings *settings, int round) {
    forage_suggest(settings, "population", 192);
    forage_suggest(settings, "games", 60);
    forage_suggest(settings, "generations", round);
    forage_suggest(settings, "island-size", 16);
    forage_suggest(settings, "refound-every", 40);
    if (forage_settings_count(settings, "merge-at") ||
        forage_settings_count(settings, "split-every"))
        return;
    forage_suggest(settings, "merge-at", 150);
    forage_suggest(settings, "split-every", round);
}

/* One round against the bots, and as long again against its leaders. What beats those lies in genes
 * that bots leave near 0, and that small steps would not bring back. */
static void suggest_octet_self_play(forage_settings *settings) {
    forage_suggest(settings, "warm-up", OCTET_ROUND);
    suggest_octet(settings, 2 * OCTET_ROUND);
    forage_suggest(settings, "mutation-rate", 0.25);
    forage_suggest(settings, "mutation-step", 0.6);
}

/* Its games take ten times as long. */
static void suggest_planner(forage_settings *settings) {
    forage_suggest(settings, "population", 32);
    forage_suggest(settings, "games", 20);
    forage_suggest(settings, "generations", 80);
}

void adaptio_suggest(forage_settings *settings) {
    /* A score against earlier rivals would flatter a parent for ever. */
    if (plays_itself(settings)) forage_suggest_choice(settings, "parent-fitness", "replay");
    if (forage_settings_is(settings, "preset", "classic")) suggest_classic(settings);
    else if (forage_settings_is(settings, "agent", "planner")) suggest_planner(settings);
    else if (plays_itself(settings)) suggest_octet_self_play(settings);
    else suggest_octet(settings, OCTET_ROUND);
    forage_suggest_choice(settings, "search", "ga");
    forage_suggest_choice(settings, "mutation", "nudge"); /* its genes differ in scale */
    forage_suggest_choice(settings, "falloff", "free");
}
