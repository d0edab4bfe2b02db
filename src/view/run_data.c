#include "view/run_data.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"
#include "view/history.h"
#include "view/players.h"

#include <forage/toolkit.h>
#include <string.h>

/* With a longer genome than this, the champion's alone is shown. */
enum { MOST_GENES_OF_A_LEADER = 2000 };

json_t *settings_as_text(json_t *settings) {
    json_t *texts = json_object(), *value;
    const char *name;
    json_object_foreach (settings, name, value) {
        if (!strcmp(name, INPUTS_KEY)) continue;
        AUTO_FREE char *text = setting_text(value);
        json_object_set_new(texts, name, json_label(text));
    }
    return texts;
}

static void append_flag(char **command, const char *name, const json_t *value) {
    AUTO_FREE char *flag = formatted("--%s", name), *quoted_flag = shell_word(flag);
    AUTO_FREE char *text = setting_text(value), *word = shell_word(text);
    if (json_is_true(value)) append(command, " %s", quoted_flag);
    else if (!json_is_false(value))
        append(command, " %s%c%s", quoted_flag, *text == '-' ? '=' : ' ', word);
}

char *reproducing_command(json_t *settings, const char *folder, const char *program) {
    char *command = shell_word(program);
    append(&command, " run");
    if (folder && json_object_get(settings, INPUTS_KEY)) { /* the files may have changed since */
        AUTO_FREE char *path = formatted("%s/" SETTINGS_FILE, folder);
        json_auto_t *config = json_string_nocheck(path);
        append_flag(&command, "config", config);
    } else {
        const char *name;
        json_t *values;
        json_object_foreach (settings, name, values) {
            if (!strcmp(name, INPUTS_KEY)) continue;
            for (size_t i = 0; i < forage_settings_count(settings, name); i++)
                append_flag(&command, name, settings_item(settings, name, i));
        }
    }
    append(&command, " --out runs/again");
    return command;
}

json_t *run_data(json_t *status, json_t *rows, json_t *leaders, const char *folder,
                 const char *program) {
    json_t *settings = json_object_get(status, "settings"), *data = json_copy(status);
    json_t *best = json_object_get(status, "best"), *players = json_array();
    if (json_is_object(best))
        json_array_append_new(
            players, json_pack("{ss ss}", "label",
                               json_object_get(best, "provisional") ? "leader" : "champion", "text",
                               json_text_at(best, "genome")));
    json_array_extend(players, leaders);
    AUTO_FREE char *command = reproducing_command(settings, folder, program);
    json_object_update_new(data, json_pack("{so so sO so}", "settings", settings_as_text(settings),
                                           "command", json_label(command), "history", rows,
                                           "players", players));
    return data;
}

static json_t *read_leader(const Archive *archive, int64_t generation) {
    Population population;
    forage_error ignored;
    if (!archive_read_population(archive, generation, &population, &ignored)) return NULL;
    Layout layout = archive->newest.layout;
    forage_genome shape = {layout.genes, layout.real_genes ? 0 : FORAGE_MAX_DIGITS};
    AUTO_FREE char *genome =
        genome_format(&shape, population_genome(&population, population_leader(&population)));
    population_free(&population);
    return describe_leader(generation, genome);
}

/* Where a milestone's population was not kept, one nearby stands in. */
static json_t *read_leaders(const Archive *archive, int64_t last) {
    json_t *leaders = json_array();
    if (archive->newest.layout.genes > MOST_GENES_OF_A_LEADER) return leaders;
    int64_t newest = archive->newest.last_generation, shown = -1;
    for (int64_t wanted = 0; wanted < newest; wanted = next_milestone(wanted, last)) {
        int64_t kept = archive_nearest_kept(archive, wanted);
        if (kept <= shown || kept == newest) continue;
        json_array_append_new(leaders, read_leader(archive, kept));
        shown = kept;
    }
    return leaders;
}

/* Brings the status and the rows from the last seal up to the last second. */
static void catch_up(json_t *status, json_t *rows) {
    json_t *live = json_object_get(status, "live"), *row;
    size_t i;
    json_array_foreach (json_object_get(live, "history"), i, row) {
        Statistics statistics = {.generation = (int64_t)forage_settings_real(row, "generation"),
                                 .best = json_measure_at(row, "best"),
                                 .mean = json_measure_at(row, "mean"),
                                 .spread = json_measure_at(row, "spread"),
                                 .diversity = json_measure_at(row, "diversity")};
        if (statistics.generation <= json_integer_at(status, "generation")) continue;
        json_array_append_new(rows, history_row(&statistics));
        json_object_update_new(status,
                               json_pack("{sI sI sO}", "generation",
                                         (json_int_t)statistics.generation, "training_games",
                                         (json_int_t)forage_settings_real(row, "training_games"),
                                         "best", json_object_get(live, "leader")));
    }
    json_object_del(status, "live");
}

static json_t *archive_data(const Archive *archive, const char *program, forage_error *error) {
    json_auto_t *status = archive_status(archive, error);
    if (!status) return NULL;
    History *history = history_new(archive->newest.last_generation);
    bool read = archive_visit_history(archive, history_add, history, error);
    json_auto_t *rows = history_finish(history);
    if (!read) return NULL;
    json_auto_t *leaders = read_leaders(
        archive,
        json_integer_at(status, status_is(status, "running") ? "last_generation" : "generation"));
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) json_object_set_new(status, "missing", json_string(gaps));
    catch_up(status, rows);
    return run_data(status, rows, leaders, archive->folder, program);
}

json_t *read_run_data(const char *folder, const char *program, forage_error *error) {
    Archive archive;
    json_t *data =
        run_open_archive(folder, &archive, error) ? archive_data(&archive, program, error) : NULL;
    archive_close(&archive);
    return data;
}
