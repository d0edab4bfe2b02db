#include "run/context.h"

#include "base/backend.h"
#include "base/stop.h"

const forage_setting compute_options[] = {
    {"threads", FORAGE_INTEGER, NULL, "threads in each process; by default, its cores", 1, 4096},
    {"backend", FORAGE_CHOICE, "auto", "the instructions that play", .choices = backend_names},
    {"quiet", FORAGE_SWITCH, NULL, "print no progress"},
    {0}};

const forage_setting running_options[] = {
    {"max-time", FORAGE_DURATION, NULL, "save and stop after this long", 0, 1e9},
    {"checkpoint-seconds", FORAGE_DURATION, "60", "time between checkpoints", 0, 1e9},
    {"keep-every", FORAGE_INTEGER, NULL, "keep the population of every Nth generation only", 1,
     1e9},
    {"max-disk", FORAGE_BYTES, NULL, "stop a run or sweep that will need more (default 50G)", 0,
     1e18},
    {"allow-algorithm-change", FORAGE_SWITCH, NULL,
     "continue a run that another version of the algorithm began"},
    {"outcome", FORAGE_TEXT, NULL,
     "a file in which to write finished, progressed or stalled, for job scripts"},
    {0}};

int context_threads(const Context *context) {
    int threads = (int)forage_settings_integer(context->options, "threads");
    return threads ? threads : team_default_threads(context->team);
}

bool context_has(const Context *context, const char *option) {
    return json_object_get(context->options, option) != NULL;
}

void context_start_clock(const Context *context) {
    if (context_has(context, "max-time"))
        stop_after(forage_settings_real(context->options, "max-time"));
}
