#include "setup/context.h"

#include "base/backend.h"
#include "base/stop.h"
#include "parallel/cores.h"

#include <strings.h>

const forage_setting compute_options[] = {
    {"threads", FORAGE_INTEGER, NULL, "threads in each process; by default, its cores", 1, 4096},
    {"backend", FORAGE_CHOICE, "auto", "the instructions that play", .choices = backend_names},
    {"rebuild", FORAGE_SWITCH, NULL,
     "play a costly game again, for a generation that was not kept"},
    {"quiet", FORAGE_SWITCH, NULL, "print no progress"},
    {0}};

const forage_setting running_options[] = {
    {"max-time", FORAGE_DURATION, NULL, "save and stop after this long", 0, 1e9},
    {"checkpoint-seconds", FORAGE_DURATION, NULL,
     "time between checkpoints (default 60, or for slow games 1% of the run so far if longer)", 0,
     1e9},
    {"keep-every", FORAGE_INTEGER, NULL, "keep the population of every Nth generation only", 1,
     1e9},
    {"max-disk", FORAGE_BYTES, NULL, "the most that a run or sweep may store (default 50G)", 0,
     1e18},
    {"allow-algorithm-change", FORAGE_SWITCH, NULL,
     "continue a run although its game or search has changed"},
    {"outcome", FORAGE_TEXT, NULL,
     "a file in which to write finished, progressed or stalled, for job scripts; - prints it"},
    {0}};

const forage_game *find_game(Games games, const char *name) {
    while (*games && strcasecmp((*games)->name, name) != 0) games++;
    return *games;
}

int context_threads(const Context *context) {
    int threads = (int)forage_settings_integer(context->options, "threads");
    return threads ? threads : cores_default_threads();
}

bool context_has(const Context *context, const char *option) {
    return json_object_get(context->options, option) != NULL;
}

void context_start_clock(const Context *context) {
    if (context_has(context, "max-time"))
        stop_after(forage_settings_real(context->options, "max-time"));
}
