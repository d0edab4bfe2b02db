/* One sweep command: from its settings, through the folder's grid, to finished runs. */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "run/run.h"
#include "sweep/grid.h"
#include "sweep/plan.h"
#include "sweep/space.h"
#include "sweep/tasks.h"

typedef struct {
    Estimator estimator; /* with the context, the folder and the plan's grid */
    Shard shard;
    json_t *stored; /* the grid that the plan was made for */
    Expansion expansion;
    SweepPlan plan;
    json_t *runs;  /* those of every shard that may have work left */
    json_t *tasks; /* this shard's */
} Sweep;

/* Checks and plans, and writes nothing. Call sweep_close whether or not it succeeds. */
bool sweep_open(const Context *context, const char *folder, json_t *given, Shard shard,
                Sweep *sweep, forage_error *error);
void sweep_close(Sweep *sweep);

/* On the root: adds the plan to the folder's grid, and carries it out. */
bool sweep_carry_out(Sweep *sweep, Outcome *outcome, forage_error *error);

/* On the other ranks: obeys the root, in a sweep or not, until it gives the exit status. */
int serve_root(Games games, const Team *team);
void dismiss_ranks(const Context *context, int status);

#endif
