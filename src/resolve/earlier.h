/* A release may change a search's defaults, and yet the command that began a run must go on meaning
 * that run. So for a folder that an earlier release began, its stored settings are the defaults. */
#ifndef RESOLVE_EARLIER_H
#define RESOLVE_EARLIER_H

#include "setup/setup.h"

/* Whether the run's first checkpoint has an earlier format. */
bool is_earlier_run(const char *folder);

/* In how many of the search's settings `stored` differs from what the command `given` means
 * `today`. SIZE_MAX if a setting that it gives, or one of another kind, differs too. */
size_t defaults_apart(const json_t *given, json_t *today, const json_t *stored);

/* As setup_open, but a run that began without one of today's suggestions stays without. */
bool setup_open_stored(const Context *context, json_t *given, json_t *stored, Setup *setup,
                       forage_error *error);

/* As setup_open, but only if the folder holds an earlier run that the command can mean. */
bool setup_open_earlier(const Context *context, const char *folder, json_t *given, json_t *stored,
                        Setup *setup);

#endif
