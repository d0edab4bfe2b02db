#include "setup/length.h"

#include "base/json.h"
#include "base/text.h"
#include "search/search.h"

#include <forage/toolkit.h>

static const char *const length_names[] = {"generations", "budget", "evolve-for", NULL};

bool is_length_setting(const char *name) { return name_index(length_names, name) >= 0; }

json_t *length_setting(const json_t *settings) {
    json_t *length = json_object();
    for (const char *const *name = length_names; *name; name++)
        json_object_set(length, *name, json_object_get(settings, *name));
    return length;
}

void replace_length(json_t *settings, const json_t *from) {
    json_auto_t *length = length_setting(from);
    for (const char *const *name = length_names; *name && json_object_size(length); name++)
        if (!json_object_get(length, *name)) json_object_del(settings, *name);
    if (json_object_size(length)) json_object_del(settings, "evolved-for");
    json_object_update(settings, length);
}

int64_t last_generation(const json_t *settings) {
    if (json_object_get(settings, "evolve-for")) return MAX_GENERATION;
    if (!json_object_get(settings, "budget")) return json_integer_at(settings, "generations");
    int64_t games = json_integer_at(settings, "games");
    int64_t left =
        json_integer_at(settings, "budget") - json_integer_at(settings, "population") * games;
    int64_t each = (int64_t)search_players(settings) * games;
    return left < 0 || each <= 0 ? -1 : left / each;
}

Length length_of(const json_t *settings) {
    return (Length){last_generation(settings), json_integer_at(settings, "budget"),
                    json_integer_at(settings, "patience"),
                    forage_settings_real(settings, "evolve-for"),
                    json_object_get(settings, "target") || json_object_get(settings, "patience")};
}

Reached reached_from(const json_t *progress, int64_t generation) {
    return (Reached){generation,
                     json_integer_at(progress, "training_games"),
                     json_integer_at(progress, "next_games"),
                     json_integer_at(progress, "record_generation"),
                     forage_settings_real(progress, "evolved_seconds"),
                     json_is_true(json_object_get(progress, "target_confirmed"))};
}

json_t *reached_json(const Reached *reached) {
    return json_pack("{sI sI sI sf sb}", "training_games", (json_int_t)reached->training_games,
                     "next_games", (json_int_t)reached->next_games, "record_generation",
                     (json_int_t)reached->record_generation, "evolved_seconds", reached->seconds,
                     "target_confirmed", reached->target_confirmed);
}

const char *ending(const Length *length, const Reached *reached) {
    if (reached->generation < 0) return NULL;
    if (reached->target_confirmed) return "target";
    if (length->patience && reached->generation - reached->record_generation >= length->patience)
        return "patience";
    if (length->seconds > 0 && reached->seconds >= length->seconds) return "time";
    bool spent = length->budget && reached->training_games + reached->next_games > length->budget;
    return spent || reached->generation >= length->last ? "length" : NULL;
}
