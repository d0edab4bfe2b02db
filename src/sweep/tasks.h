/* A task is a run with work left: {"run", "generations_done", "disk_bytes"}, and "max-disk" once it
 * has its share of the disk. */
#ifndef SWEEP_TASKS_H
#define SWEEP_TASKS_H

#include "setup/context.h"

typedef struct {
    size_t index, count;
} Shard;

/* For the shard's part of `runs`. Fails if a folder holds another run. */
json_t *tasks_for(Games games, const char *folder, const json_t *grid, const json_t *runs,
                  Shard shard, forage_error *error);

/* `status` is from member_status. */
json_t *task_new(json_t *run, const json_t *status);

static inline json_t *task_run(const json_t *task) { return json_object_get(task, "run"); }

#endif
