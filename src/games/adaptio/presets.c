#include "games/adaptio/adaptio.h"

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

void adaptio_suggest(forage_settings *settings) {
    if (forage_settings_is(settings, "preset", "classic")) suggest_classic(settings);
    if (forage_settings_is(settings, "agent", "planner")) { /* its games take longer */
        forage_suggest(settings, "population", 32);
        forage_suggest(settings, "games", 20);
        forage_suggest(settings, "generations", 80);
    }
    forage_suggest(settings, "population", 128);
    forage_suggest(settings, "games", 100);
    forage_suggest(settings, "generations", 200);
    forage_suggest_choice(settings, "falloff", "free");
}
