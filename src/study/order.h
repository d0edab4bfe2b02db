/* The order in which results reach the search. It is fixed until the run changes to arrival. From
 * then on it is a list of steps, which is all that a resume or a replay needs besides the settings.
 * A step is the id of a genome whose games have all come in, or one of the constants below. The
 * script is the recorded steps that this process has yet to repeat. */
#ifndef STUDY_ORDER_H
#define STUDY_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STEP_ASK = -1 };

/* Added to the id of a genome that came in after a run's last generation. It may be the best, or
 * show noise. */
#define STEP_LATE (INT64_C(1) << 62)

/* The change to arrival, once that generation has been asked for. */
static inline int64_t step_of_change(int64_t generation) { return -2 - generation; }

/* Starts zeroed. */
typedef struct {
    bool is_by_arrival;
    int64_t taken;   /* steps, in all turns */
    int64_t *script; /* those that an earlier turn or run took next, and this one must follow */
    size_t script_size, followed;
    /* Optional: hears of each step that is not from the script. */
    void (*note)(void *context, int64_t step);
    void *context;
} Order;

static inline bool order_is_scripted(const Order *order) {
    return order->followed < order->script_size;
}

static inline void order_take(Order *order, int64_t step) {
    order->taken++;
    if (order_is_scripted(order)) order->followed++;
    else if (order->note) order->note(order->context, step);
}

#endif
