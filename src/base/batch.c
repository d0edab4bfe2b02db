#include "base/batch.h"

#include "base/stop.h"

#include <stdio.h>

bool forage_batch_stopped(const forage_batch *batch) {
    Control *control = batch->control;
    if (!control || !(control->says_stop ? control->says_stop(control) : stop_reason()))
        return false;
    control->stopped = true;
    return true;
}

void forage_batch_fail(const forage_batch *batch, const forage_error *error) {
    if (!batch->control) return;
    batch->control->failed = true;
    batch->control->error = *error;
}

void forage_batch_explain(const forage_batch *batch, const char *lines) {
    if (batch->control)
        snprintf(batch->control->explanation, sizeof batch->control->explanation, "%s", lines);
}

const char *const *measure_names(const forage_game *game, const forage_world *world) {
    return world->measures ? world->measures : game->measures;
}

size_t measure_count(const forage_game *game, const forage_world *world) {
    size_t count = 0;
    while (count < FORAGE_MAX_MEASURES && measure_names(game, world)[count]) count++;
    return count;
}
