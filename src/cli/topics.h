/* The order and the headings of flags in --help and the man page: by what the reader is doing. */
#ifndef CLI_TOPICS_H
#define CLI_TOPICS_H

#include "cli/arguments.h"

typedef struct {
    char *heading;
    const char *note;        /* or NULL */
    const forage_game *game; /* if these are one game's own */
    bool is_commands_own;
    Flag *flags; /* ending with a NULL row; never empty */
} Topic;

/* Every flag of the command, once. The list ends with a NULL heading. */
Topic *topics_of(const Command *command, Games games);
void topics_free(Topic *topics);

#endif
