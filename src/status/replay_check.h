/* Whether a replay has given its source's bits. Only a simulator can make it differ, by other
 * results for the same genes and seed. */
#ifndef STATUS_REPLAY_CHECK_H
#define STATUS_REPLAY_CHECK_H

#include <forage/game.h>

/* Compares the generations that both folders have, and names the first that differs. */
bool check_replay(const char *source, const char *replay, forage_error *error);

#endif
