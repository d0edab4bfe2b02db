#include "insight/load.h"

#include <math.h>

static const double LONGEST_PAUSE = 60, NARROWEST = 1.0 / 1024;

static void widen(Load *load) {
    for (size_t i = 0; i < LOAD_STRETCHES; i++)
        load->played[i] =
            2 * i < LOAD_STRETCHES ? load->played[2 * i] + load->played[2 * i + 1] : 0;
    load->width *= 2;
}

double load_add(Load *load, double started, double seconds) {
    if (!isfinite(started + seconds) || seconds < 0) return load->end;
    if (load->width == 0) *load = (Load){started, .width = NARROWEST};
    if (started - load->origin > load->end + LONGEST_PAUSE) load->origin = started - load->end;
    /* The first to end need not be the first that started. */
    double start = fmax(started - load->origin, 0), end = fmax(started - load->origin + seconds, 0);
    load->end = fmax(load->end, end);
    while (load->end >= LOAD_STRETCHES * load->width) widen(load);
    for (size_t i = (size_t)(start / load->width); (double)i * load->width < end; i++)
        load->played[i] +=
            fmin(end, (double)(i + 1) * load->width) - fmax(start, (double)i * load->width);
    return start;
}

json_t *load_json(const Load *load) {
    json_t *points = json_array();
    for (size_t i = 0; (double)i * load->width < load->end; i++) {
        double start = (double)i * load->width, width = fmin(load->width, load->end - start);
        json_array_append_new(points,
                              json_pack("[ff]", start + width / 2, load->played[i] / width));
    }
    return points;
}
