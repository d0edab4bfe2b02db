#include "games/robi/presets.h"

#include <math.h>

static void suggest_classic(forage_settings *settings) {
    forage_suggest_choice(settings, "alleles", "any");
    forage_suggest_choice(settings, "selection", "threshold");
    forage_suggest_choice(settings, "crossover", "one-point");
    forage_suggest(settings, "mutation-rate", 0.001);
    forage_suggest_choice(settings, "survival", "generational");
}

/* More genes need a larger population, and each must change less often. */
static void suggest_for_memory(forage_settings *settings, double states) {
    forage_suggest(settings, "population", 400);
    forage_suggest(settings, "mutation-rate", 0.01 / states);
}

static void suggest_default(forage_settings *settings) {
    forage_suggest_choice(settings, "alleles", "sensible");
    forage_suggest_choice(settings, "selection", "tournament");
    forage_suggest(settings, "tournament-size", 10);
    forage_suggest_choice(settings, "crossover", "uniform");
    forage_suggest(settings, "mutation-rate", 0.013);
    forage_suggest(settings, "island-size", 25);
    forage_suggest(settings, "refound-every", 120);
    if (forage_settings_count(settings, "merge-at") ||
        forage_settings_count(settings, "split-every"))
        return;
    forage_suggest(settings, "merge-at", 840);
    forage_suggest(settings, "split-every", 1000);
}

/* What collecting everything is worth, on average. */
static double worth_of_all_litter(const forage_settings *settings) {
    double density = forage_settings_real(settings, "litter");
    if (forage_settings_count(settings, "litter-max"))
        density = (density + forage_settings_real(settings, "litter-max")) / 2;
    return fmax(forage_settings_real(settings, "pick-reward"), 0) *
           forage_settings_real(settings, "width") * forage_settings_real(settings, "height") *
           density * (1 - forage_settings_real(settings, "walls"));
}

void robi_suggest(forage_settings *settings) {
    const double all_litter = worth_of_all_litter(settings);
    const double states = forage_settings_real(settings, "memory");
    const bool classic = forage_settings_is(settings, "preset", "classic");
    if (states > 1 && !classic) suggest_for_memory(settings, states);
    forage_suggest(settings, "population", 200);
    forage_suggest(settings, "games", 100);
    forage_suggest(settings, "generations", 1000);
    forage_suggest(settings, "threshold-high", all_litter);
    forage_suggest(settings, "threshold-low", 0.8 * all_litter);
    if (classic) suggest_classic(settings);
    else suggest_default(settings);
}
