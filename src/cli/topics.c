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
     "--genes, and one of the first three.",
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

/* The flags that have no topic yet, and the topics so far. */
typedef struct {
    Flag *left;
    Topic *topics;
    size_t count, flag_count;
} Sorting;

static void begin_topic(Sorting *sorting, Topic topic) {
    Topic *last = sorting->count ? &sorting->topics[sorting->count - 1] : NULL;
    if (last && !last->flags->row) {
        free(last->heading);
        free(last->flags);
        sorting->count--;
    }
    if (topic.heading) topic.flags = allocate(sorting->flag_count + 1, sizeof(Flag));
    sorting->topics = reallocate(sorting->topics, sorting->count + 1, sizeof(Topic));
    sorting->topics[sorting->count++] = topic;
}

/* Moves the flags that `belongs` accepts into the newest topic. */
static void take(Sorting *sorting, bool (*belongs)(const Flag *, const void *), const void *what) {
    Flag *end = sorting->topics[sorting->count - 1].flags, *kept = sorting->left;
    while (end->row) end++;
    for (const Flag *flag = sorting->left; flag->row; flag++)
        if (belongs(flag, what)) *end++ = *flag;
        else *kept++ = *flag;
    *kept = (Flag){0};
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
    Sorting sorting = {.left = flags};
    while (flags[sorting.flag_count].row) sorting.flag_count++;
    begin_topic(&sorting, (Topic){.heading = formatted("Options"), .is_commands_own = true});
    take(&sorting, is_in_table, command->options[0]);
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        begin_topic(&sorting, (Topic){formatted("%s", tasks[i].heading), tasks[i].note});
        for (const char *const *name = tasks[i].names; *name; name++)
            take(&sorting, has_name, *name);
    }
    begin_topic(&sorting, (Topic){formatted("Tuning a search"),
                                  "Few runs need these, and each belongs to some searches only. A "
                                  "simulator's defaults for them follow from its genes."});
    take(&sorting, tunes_a_search, NULL);
    begin_topic(&sorting, (Topic){formatted("Other flags")});
    take(&sorting, is_of_game, NULL);
    for (; *games; games++) {
        begin_topic(&sorting, (Topic){formatted("Settings of %s", (*games)->name), .game = *games});
        take(&sorting, is_of_game, *games);
    }
    begin_topic(&sorting, (Topic){0});
    return sorting.topics;
}

void topics_free(Topic *topics) {
    for (Topic *topic = topics; topic->heading; topic++) {
        free(topic->heading);
        free(topic->flags);
    }
    free(topics);
}
