#include "cli/topics.h"

#include "base/settings.h"
#include "search/search.h"

#include <forage/toolkit.h>
#include <string.h>

enum { MOST_NAMES = 10 };

/* A flag needs no entry here: without one, it is listed with the rest of its own table. */
static const struct {
    const char *heading, *note, *names[MOST_NAMES];
} tasks[] = {
    {"Your simulator",
     "Genes are its parameters, a genome is a value for each, and a game is one evaluation. Give "
     "--genes, and one of --python, --command and --worker.",
     {"python", "command", "worker", "genes", "timeout", "retries", "batch", "workdir"}},
    {"Input decks, folders and parallel solvers",
     NULL,
     {"template", "result", "case", "in-place", "keep-cases", "cores-per-game", "gpus-per-game"}},
    {"What to optimise",
     "By default, the score is maximised.",
     {"objective", "constraint", "equality", "residuals", "reference-point", "noise", "games",
      "final-games"}},
    {"How long",
     "The default length suits the game, its genes and the workers.",
     {"budget", "generations", "evolve-for", "target", "patience", "max-time", "evolved-for"}},
    {"Earlier work",
     NULL,
     {"start-from", "reuse", "branch-from", "config", "allow-algorithm-change", "rebuild"}},
    {"The game and the search", NULL, {"game", "seed", "preset", "search", "population", "order"}},
    {"Cores, disk and jobs",
     NULL,
     {"threads", "backend", "checkpoint-seconds", "keep-every", "max-disk", "outcome", "quiet"}},
};

static const char TUNING_NOTE[] = "Few runs need these, and each belongs to some searches only. A "
                                  "simulator's defaults for them follow from its genes.";

typedef struct {
    Flag *left, *taken; /* those that have no topic yet, and those for the next one */
    size_t taken_count;
    Topic *topics;
    size_t count;
} Sorting;

static void take(Sorting *sorting, bool (*belongs)(const Flag *, const void *), const void *what) {
    Flag *kept = sorting->left;
    for (const Flag *flag = sorting->left; flag->row; flag++) {
        if (!belongs(flag, what)) {
            *kept++ = *flag;
            continue;
        }
        sorting->taken = reallocate(sorting->taken, sorting->taken_count + 2, sizeof(Flag));
        sorting->taken[sorting->taken_count++] = *flag;
        sorting->taken[sorting->taken_count] = (Flag){0};
    }
    *kept = (Flag){0};
}

/* Makes a topic of the flags that were taken, if there are any. */
static void add_topic(Sorting *sorting, const char *heading, Topic topic) {
    if (!sorting->taken_count) return;
    topic.heading = formatted("%s", heading);
    topic.flags = sorting->taken;
    sorting->taken = NULL;
    sorting->taken_count = 0;
    sorting->topics = reallocate(sorting->topics, sorting->count + 2, sizeof(Topic));
    sorting->topics[sorting->count++] = topic;
    sorting->topics[sorting->count] = (Topic){0};
}

static bool is_in_table(const Flag *flag, const void *table) {
    return table && setting_find(table, flag->row->name) == flag->row;
}

/* Another game may use a simulator's names for something else. */
static bool has_name(const Flag *flag, const void *name) {
    return !strcmp(flag->row->name, name) && (!flag->game || !strcmp(flag->game->name, "external"));
}

static bool tunes_a_search(const Flag *flag, const void *unused) {
    (void)unused;
    return flag->is_setting && !flag->game && is_search_setting(flag->row->name);
}

static bool is_of_game(const Flag *flag, const void *game) { return flag->game == game; }

Topic *topics_of(const Command *command, Games games) {
    AUTO_FREE Flag *flags = flags_of(command, games);
    Sorting sorting = {.left = flags, .topics = allocate(1, sizeof(Topic))};
    take(&sorting, is_in_table, command->options[0]);
    add_topic(&sorting, "Options", (Topic){.is_commands_own = true});
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        for (const char *const *name = tasks[i].names; *name; name++)
            take(&sorting, has_name, *name);
        add_topic(&sorting, tasks[i].heading, (Topic){.note = tasks[i].note});
    }
    take(&sorting, tunes_a_search, NULL);
    add_topic(&sorting, "Tuning a search", (Topic){.note = TUNING_NOTE});
    take(&sorting, is_of_game, NULL);
    add_topic(&sorting, "Other flags", (Topic){0});
    for (; *games; games++) {
        AUTO_FREE char *heading = formatted("Settings of %s", (*games)->name);
        take(&sorting, is_of_game, *games);
        add_topic(&sorting, heading, (Topic){.game = *games});
    }
    return sorting.topics;
}

void topics_free(Topic *topics) {
    for (Topic *topic = topics; topic->heading; topic++) {
        free(topic->heading);
        free(topic->flags);
    }
    free(topics);
}
