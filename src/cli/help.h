/* --help and --version, and the words for a flag that the manual shares with them. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/topics.h"

void print_overview(const Invocation *invocation);
void print_command_help(const Invocation *invocation, const Command *command);
void print_version(void);

/* The program's name without its folder. */
const char *program_name(const Invocation *invocation);

/* The caller frees these: "--name VALUE", a flag's choices with `separator` between, its help with
 * range and default, and what to say under a topic's heading, which may be NULL. */
char *flag_usage(const Flag *flag);
char *flag_choices(const Flag *flag, Games games, const char *separator);
char *flag_description(const Flag *flag, Games games, const json_t *defaults);
char *topic_note(const Topic *topics, const Topic *topic, Games games, const json_t *defaults);

/* Each game's settings when none are given, by its name. */
json_t *default_settings(const Context *context);

#endif
