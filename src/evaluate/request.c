#include "evaluate/request.h"

#include "base/stop.h"

bool pulse_is_due(Pulse *pulse, double now) {
    if (pulse->next == 0) pulse->next = now + PULSE_SECONDS;
    return pulse->function && now >= pulse->next;
}

void pulse_beat(Pulse *pulse, size_t games_done, size_t games_in_all) {
    pulse->function(pulse->context, games_done, games_in_all);
    pulse->next = clock_seconds() + PULSE_SECONDS;
}
