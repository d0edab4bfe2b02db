/* Reading a command's flags and its --config file. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

/* `game` is NULL unless the flag is one game's own. */
typedef struct {
    const forage_setting *row;
    const forage_game *game;
    bool is_setting;
} Flag;

/* All the flags of a command, ending with a NULL row. The caller frees it. */
Flag *flags_of(const Command *command, Games games);

/* Fills in the invocation's options, settings and operands from the words after the command. */
bool read_arguments(const Command *command, char **words, Invocation *invocation,
                    forage_error *error);

#endif
