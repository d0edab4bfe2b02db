/* A command, and what it is called with. Each has a file of its own, and runs on the root. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "setup/context.h"

typedef struct {
    Context context;
    const char *program;   /* as it was typed, for the commands that messages suggest */
    json_t *settings;      /* from --config and the flags; not yet checked */
    const char **operands; /* NULL-terminated */
    size_t operand_count;
} Invocation;

enum { MAX_OPTION_TABLES = 3 };

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    size_t fewest_operands, most_operands;
    const forage_setting *options[MAX_OPTION_TABLES];
    enum { NO_SETTINGS, PLAYING_SETTINGS, ALL_SETTINGS } settings;
    bool saves_on_signal;
    bool uses_ranks;
    const forage_game *own_game; /* optional: one that only this command has the ranks play */
    /* An error with an empty message sets the exit status and prints nothing. */
    bool (*run)(const Invocation *invocation, forage_error *error);
} Command;

extern const Command run_command, resume_command, sweep_command, status_command, score_command,
    export_command, prune_command, watch_command, report_command, serve_command, play_command,
    tournament_command, check_command, manual_command, completion_command;

/* This program's; NULL-terminated. */
extern const Command *const *const commands;

/* The command line for these games, with the `extra` commands (NULL-terminated) beside those that
 * every program has. Returns the exit status. */
int cli_main(int argc, char **argv, Games games, const Command *const *extra);

#endif
