#include "base/stop.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "setup/setup.h"
#include "store/checkpoint.h"
#include "sweep/sweep.h"

#include <errno.h>
#include <forage/forage.h>
#include <forage/toolkit.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COMMANDS = 24 };

// clang-format off
static const Command *all_commands[MOST_COMMANDS + 1] = {
    &run_command, &resume_command, &sweep_command, &status_command, &score_command,
    &export_command, &prune_command, &watch_command, &report_command, &serve_command,
    &check_command, &manual_command, &completion_command};
// clang-format on

const Command *const *const commands = all_commands;

static const Command *find_command(const char *name) {
    const Command *const *command = commands;
    while (*command && (!name || strcmp((*command)->name, name) != 0)) command++;
    return *command;
}

static bool has_word(char **words, const char *word, const char *short_word) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (!strcmp(*words, word) || !strcmp(*words, short_word)) return true;
    return false;
}

static bool refuse_command(const char *program, const char *name, forage_error *error) {
    if (!name) return bad_input(error, "name a command, such as run; see %s --help", program);
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; commands[i]; i++) suggestion_consider(&suggestion, commands[i]->name);
    if (suggestion.best)
        return bad_input(error, "there is no command '%.60s'; did you mean %s?", name,
                         suggestion.best);
    return bad_input(error, "there is no command '%.60s'; see %s --help", name, program);
}

static bool dispatch(char **words, Invocation *invocation, forage_error *error) {
    bool asks_help = words[0] && !strcmp(words[0], "help");
    const Command *command = find_command(words[asks_help]);
    if (asks_help || has_word(words, "--help", "-h")) {
        if (command) print_command_help(invocation, command);
        else print_overview(invocation);
        return true;
    }
    if (has_word(words, "--version", "-V")) {
        print_version();
        return true;
    }
    if (!command) return refuse_command(invocation->program, words[0], error);
    if (!read_arguments(command, words + 1, invocation, error)) return false;
    context_start_clock(&invocation->context);
    return command->run(invocation, error);
}

/* A reader that has gone away is an interruption, which the exit status tells. */
static bool flush_output(forage_error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || stop_reason() == SIGPIPE ||
           failure(error, "cannot write the output: %s", strerror(errno));
}

static int lead(int argc, char **argv, Games games, const Team *team) {
    json_auto_t *options = json_object(), *settings = json_object();
    AUTO_FREE const char **operands = allocate((size_t)argc, sizeof *operands);
    Invocation invocation = {{games, team, options}, argv[0], settings, operands, 0};
    forage_error error = {0};
    bool done = dispatch(argv + 1, &invocation, &error) && flush_output(&error);
    if (!done && error.message[0]) notice("%s", error.message);
    int status = done ? stop_exit_status() : error.status ? (int)error.status : FORAGE_FAILED;
    dismiss_ranks(&(Context){games, team, NULL}, status);
    return status;
}

static bool needs_ranks(const Command *command, char **words) {
    return command && command->uses_ranks && !has_word(words, "--help", "-h") &&
           !has_word(words, "--version", "-V");
}

static void add_commands(const Command *const *extra) {
    for (size_t i = 0; *extra && i < MOST_COMMANDS; i++)
        if (!all_commands[i]) all_commands[i] = *extra++;
}

static int follow(const Command *command, Games games, const Team *team) {
    size_t count = 0;
    while (games[count]) count++;
    AUTO_FREE const forage_game **all = allocate(count + 2, sizeof(forage_game *));
    memcpy(all, games, count * sizeof(forage_game *));
    all[count] = command ? command->own_game : NULL;
    return serve_root(all, team);
}

int cli_main(int argc, char **argv, Games games, const Command *const *extra) {
    add_commands(extra);
    const Command *command = find_command(argv[1]);
    bool with_ranks = needs_ranks(command, argv + 1), saves = command && command->saves_on_signal;
    if (!with_ranks && team_is_spare_copy()) return 0;
    /* Before MPI starts, which takes long enough for a job's first signal to arrive, and again
     * after, since its network libraries install handlers of their own. */
    if (saves) stop_on_signals();
    store_start();
    forage_error error = {0};
    Team *team = with_ranks ? team_start(&argc, &argv, &error) : team_start_alone();
    if (saves) stop_on_signals();
    if (!team) {
        if (error.message[0]) notice("%s", error.message);
        else sleep(1); /* one failure makes the launcher kill the copy that is to say why */
        return (int)error.status;
    }
    int status = team_rank(team) ? follow(command, games, team) : lead(argc, argv, games, team);
    team_finish(team);
    return status;
}

int forage_main(int argc, char **argv, const forage_game *game) {
    if (!game || !game->name) fatal("forage_main needs a game with a name");
    return cli_main(argc, argv, (const forage_game *const[]){game, NULL},
                    (const Command *const[]){NULL});
}
