#include "status/champions.h"

#include "base/json.h"
#include "genome/find.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "setup/length.h"
#include "setup/notation.h"

#include <forage/toolkit.h>

bool read_champion(const Archive *archive, json_t **champion, forage_error *error) {
    json_auto_t *record = NULL;
    bool read = json_read_optional(archive->folder, CHAMPION_FILE, &record, error);
    bool current = json_is_integer(json_object_get(record, "generation")) &&
                   json_integer_at(record, "generation") == archive->newest.last_generation;
    json_object_del(record, GENES_KEY);
    *champion = current ? json_incref(record) : NULL;
    return read;
}

bool write_champion(const char *folder, const Setup *setup, const json_t *champion,
                    forage_error *error) {
    const char *genome = json_text_at(champion, "genome");
    json_auto_t *notation = unusual_notation(setup->game, setup->settings);
    AUTO_FREE char *path = formatted("%s/" BEST_FILE, folder);
    AUTO_FREE char *line = labelled_genome(genome, notation);
    json_auto_t *file = json_deep_copy(champion);
    /* A genes file may be edited, and then even copies of these files must be read by name. */
    if (json_object_get(setup->settings, "genes"))
        json_object_set_new(file, GENES_KEY, shape_describe(&setup->problem.shape));
    mark_with_genes(json_object_get(file, GENES_KEY), &line);
    append(&line, "\n");
    if (!*genome) remove_from_folder(folder, BEST_FILE);
    return (!*genome || write_file(path, line, REPLACE_EXISTING, error)) &&
           json_write(folder, CHAMPION_FILE, file, REPLACE_EXISTING, error);
}

/* A timed run's settings have by then become the generation that it reached. */
json_t *champion_length(const json_t *settings) {
    json_t *time = json_object_get(settings, "evolved-for");
    return time ? json_pack("{sO}", "evolve-for", time) : length_setting(settings);
}

json_t *earlier_champions(const char *folder, forage_error *error) {
    json_auto_t *file = NULL;
    if (!json_read_optional(folder, CHAMPIONS_FILE, &file, error)) return NULL;
    json_t *list = json_object_get(file, "champions");
    return json_is_array(list) ? json_incref(list) : json_array();
}

bool drop_last_if_same(json_t *earlier, const json_t *champion) {
    size_t last = json_array_size(earlier) - 1;
    return json_equal(json_object_get(json_array_get(earlier, last), "generation"),
                      json_object_get(champion, "generation")) &&
           !json_array_remove(earlier, last);
}

static bool write_earlier(const char *folder, json_t *list, forage_error *error) {
    json_auto_t *file = json_pack("{sO}", "champions", list);
    if (json_array_size(list))
        return json_write(folder, CHAMPIONS_FILE, file, REPLACE_EXISTING, error);
    remove_from_folder(folder, CHAMPIONS_FILE);
    return true;
}

void reinstate_champion(const char *folder, const json_t *champion) {
    forage_error ignored;
    json_auto_t *list = earlier_champions(folder, &ignored);
    if (json_write(folder, CHAMPION_FILE, champion, REPLACE_EXISTING, &ignored) &&
        drop_last_if_same(list, champion))
        write_earlier(folder, list, &ignored);
}

bool retire_champion(const char *folder, json_t *champion, const json_t *settings,
                     forage_error *error) {
    json_auto_t *list = earlier_champions(folder, error), *record = json_copy(champion);
    if (!list) return false;
    json_object_set_new(record, "length", champion_length(settings));
    drop_last_if_same(list, champion);
    json_array_append(list, record);
    if (!write_earlier(folder, list, error)) return false;
    remove_from_folder(folder, CHAMPION_FILE);
    return true;
}
