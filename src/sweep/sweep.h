/* Many runs, side by side on threads and ranks. */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "run/run.h"

typedef struct {
    size_t index, count;
} Shard;

/* The folder's grid, if it is a sweep's; otherwise true with NULL. */
bool read_grid(const char *folder, json_t **grid, forage_error *error);

/* The folder of one of grid_runs. The caller frees it. */
char *sweep_run_folder(const char *folder, const json_t *run);

/* The shard's runs that have work left, as in grid_runs. Fails if a folder holds another run. */
json_t *runs_to_do(const char *folder, const json_t *grid, Shard shard, forage_error *error);

/* For one of those: how many generations it had sealed. */
int64_t generations_done(const json_t *run);

/* On the root: adds the grid to the folder's and does `runs`. */
bool sweep_in_folder(const Context *context, const char *folder, json_t *grid, json_t *runs,
                     Outcome *outcome, forage_error *error);

/* On the other ranks: obeys the root, in a sweep or not, until it gives the exit status. */
int serve_root(Games games, const Team *team);
void dismiss_ranks(const Context *context, int status);

#endif
