/* --help and --version, and the words for a flag that the manual shares with them. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments.h"

void print_overview(const Invocation *invocation);
void print_command_help(const Invocation *invocation, const Command *command);
void print_version(void);

/* The program's name without its folder. */
const char *program_name(const Invocation *invocation);

/* The caller frees these: the heading that the flag belongs under, "--name VALUE", its choices
 * with `separator` between, and its help with range and defaults. */
char *flag_section(const Flag *flag);
char *flag_usage(const Flag *flag);
char *flag_choices(const Flag *flag, Games games, const char *separator);
char *flag_description(const Flag *flag, Games games, const json_t *defaults);

bool starts_section(const Flag *flags, const Flag *flag);

/* Each game's settings when none are given, by its name. */
json_t *default_settings(const Context *context);

#endif
