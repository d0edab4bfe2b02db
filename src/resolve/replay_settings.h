/* The settings of `run --replay`. The order of its results comes with its first turn. */
#ifndef RESOLVE_REPLAY_SETTINGS_H
#define RESOLVE_REPLAY_SETTINGS_H

#include "setup/context.h"

/* Fills `given` with the source's. It may hold only those that can change between turns; without a
 * length, the replay goes as far as the source has come. */
bool take_replay_settings(const Context *context, const char *source, json_t *given,
                          forage_error *error);

#endif
