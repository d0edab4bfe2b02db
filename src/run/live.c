#include "run/live.h"

#include "base/json.h"
#include "evolution/evolution_state.h"
#include "setup/folder.h"

enum { MOST_ROWS = 600 };

Live live_new(const char *folder) { return (Live){folder, json_array()}; }

void live_free(Live *live) {
    remove_from_folder(live->folder, LIVE_FILE);
    json_decref(live->history);
}

static void add_row(json_t *history, const Evolution *evolution) {
    const Statistics *statistics = &evolution->statistics;
    json_t *row = json_object();
    for (size_t i = 0; i < STATISTICS_FIELDS; i++)
        json_object_set_new(row, statistics_fields[i].name,
                            json_measure(statistics_value(statistics, &statistics_fields[i])));
    const char *const *gauges = evolution->setup->search->gauges;
    for (size_t i = 0; gauges[i]; i++)
        json_object_set_new(row, gauges[i], json_measure(statistics->gauges[i]));
    json_array_append_new(history, row);
    if (json_array_size(history) > MOST_ROWS) json_array_remove(history, 0);
}

void live_write(Live *live, const Evolution *evolution, size_t games_done, size_t games) {
    if (!games) add_row(live->history, evolution);
    json_auto_t *progress = evolution_progress(evolution);
    json_auto_t *file = json_pack(
        "{sI sO sO sO sO}", "generation", (json_int_t)evolution->reached.generation, "leader",
        json_object_get(progress, "leader"), "seconds", json_object_get(progress, "seconds"),
        "gauges", json_object_get(progress, "gauges"), "history", live->history);
    json_object_update_new(file, evolution_pace(evolution));
    if (games)
        json_object_update_new(file, json_pack("{sI sI}", "games_done", (json_int_t)games_done,
                                               "games", (json_int_t)games));
    forage_error ignored;
    json_write(live->folder, LIVE_FILE, file, REPLACE_UNSYNCED, &ignored);
}
