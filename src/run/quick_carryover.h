/* Quick games leave their unfinished sums in a file, and witnesses in the checkpoint. */
#ifndef RUN_QUICK_CARRYOVER_H
#define RUN_QUICK_CARRYOVER_H

#include "run/carryover.h"

extern const Carryover quick_carryover;

#endif
