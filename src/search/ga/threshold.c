#include "search/ga/threshold.h"

#include "base/maths.h"

#include <math.h>

enum { TRIES_PER_LEVEL = 100 };
#define NOBODY SIZE_MAX

/* One pair's loop. While the lowest bar is `level`, a genome beats reach - level of the bars,
 * where its reach is its fitness rounded up. All these doubles hold whole numbers. */
typedef struct {
    const Selector *selector;
    double level;
    int tries_left;    /* at this level */
    size_t contenders; /* the places whose reach is above the level */
    size_t taken;      /* the first parent's place */
} Draw;

void threshold_prepare(Selector *selector) {
    selector->ranking = rank_by_fitness(selector->fitness, selector->count);
    for (size_t place = 0; place < selector->count; place++) {
        Ranked *entry = &selector->ranking[place];
        entry->fitness =
            clamp(ceil(entry->fitness), -THRESHOLD_LIMIT, selector->rule.threshold_high + 1);
        selector->running_total[place + 1] = selector->running_total[place] + entry->fitness;
    }
}

static double reach(const Draw *draw, size_t place) {
    return draw->selector->ranking[place].fitness;
}

static void sink_to(Draw *draw, double level) {
    draw->level = level;
    draw->tries_left = TRIES_PER_LEVEL;
    for (size_t end = draw->selector->count; draw->contenders < end;) {
        size_t middle = (draw->contenders + end) / 2;
        if (reach(draw, middle) > level) draw->contenders = middle + 1;
        else end = middle;
    }
}

/* The pairs of a genome and a bar that succeed, over the best `places`. */
static double successes(const Draw *draw, size_t places) {
    double total = draw->selector->running_total[places] - (double)places * draw->level;
    return draw->taken < places ? total - (reach(draw, draw->taken) - draw->level) : total;
}

static double chance_of_failing(const Draw *draw) {
    double genomes = (double)(draw->selector->count - (draw->taken != NOBODY));
    double bars = draw->selector->rule.threshold_high - draw->level + 1;
    return 1 - successes(draw, draw->contenders) / (genomes * bars);
}

static double whole_power(double base, int exponent) {
    double power = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2) power *= base;
        base *= base;
    }
    return power;
}

/* Moves on to just after the next try that succeeds. */
static void skip_failures(Draw *draw, forage_rng *rng) {
    double best_reach = reach(draw, draw->taken == 0);
    if (best_reach <= draw->level) sink_to(draw, best_reach - 1);
    double luck = forage_rng_uniform(rng), all_failed = 1;
    for (;; sink_to(draw, draw->level - 1)) {
        double failing = chance_of_failing(draw);
        double through_level = all_failed * whole_power(failing, draw->tries_left);
        if (through_level <= luck && draw->tries_left) {
            while (draw->tries_left > 0) {
                draw->tries_left--;
                all_failed *= failing;
                if (all_failed <= luck) break;
            }
            return;
        }
        all_failed = through_level;
    }
}

static size_t place_that_succeeded(const Draw *draw, forage_rng *rng) {
    double ticket = forage_rng_uniform(rng) * successes(draw, draw->contenders);
    size_t low = 0, high = draw->contenders;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (successes(draw, middle) <= ticket) low = middle;
        else high = middle;
    }
    return low;
}

void threshold_select(const Selector *selector, forage_rng *rng, size_t parents[2]) {
    Draw draw = {.selector = selector, .taken = NOBODY};
    sink_to(&draw, selector->rule.threshold_low);
    for (int i = 0; i < 2; i++) {
        skip_failures(&draw, rng);
        draw.taken = place_that_succeeded(&draw, rng);
        parents[i] = selector->ranking[draw.taken].index;
    }
}
