/* Trying the player that a request names: {"text": a genome or a built-in name}. */
#ifndef VIEW_SERVE_TRIAL_H
#define VIEW_SERVE_TRIAL_H

#include "setup/setup.h"

/* Its Player with a quick score. The request's "seed" picks among random genomes. */
json_t *try_player(const Setup *setup, const json_t *request, forage_error *error);

/* Its Recording on the request's "board". */
json_t *try_board(const Setup *setup, const json_t *request, forage_error *error);

#endif
