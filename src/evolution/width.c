#include "evolution/width.h"

#include "base/json.h"

#include <forage/toolkit.h>
#include <math.h>

/* a run should last for this many rounds of its slots, so that the search can learn from results */
enum { LESSONS = 20 };

double planned_games(const Setup *setup) {
    Length length = length_of(setup->settings);
    if (length.seconds > 0) return INFINITY;
    if (length.budget) return (double)length.budget;
    return ((double)setup->population +
            (double)length.last * (double)search_players(setup->settings)) *
           (double)setup->games;
}

size_t useful_width(const Setup *setup) {
    double width = fmax(planned_games(setup) / LESSONS, (double)(setup->population * setup->games));
    return (size_t)fmin(width, INT32_MAX);
}

static void set_budget(const Setup *setup, int64_t games) {
    json_auto_t *length = json_pack("{sI}", "budget", (json_int_t)games);
    replace_length(setup->settings, length);
}

bool stretch_length(Stretch *stretch, const Setup *setup, size_t slots) {
    if (!stretch->is_default || useful_width(setup) >= slots) return false;
    stretch->stretched_to = (int64_t)(LESSONS * slots);
    set_budget(setup, stretch->stretched_to);
    return true;
}

json_t *stretch_json(const Stretch *stretch) {
    return stretch->is_default ? json_integer(stretch->stretched_to) : json_null();
}

Stretch stretch_restore(const json_t *saved, const json_t *before, const Setup *setup) {
    json_auto_t *was = length_setting(before), *is = length_setting(setup->settings);
    if (!json_is_integer(saved) || !(setup->length_is_default || json_equal(was, is)))
        return (Stretch){setup->length_is_default};
    Stretch stretch = {true, json_integer_value(saved)};
    if ((double)stretch.stretched_to > planned_games(setup))
        set_budget(setup, stretch.stretched_to);
    return stretch;
}
