/* Quick games leave their unfinished sums in a file, and witnesses in the checkpoint. */
#ifndef CARRYOVER_QUICK_CARRYOVER_H
#define CARRYOVER_QUICK_CARRYOVER_H

#include "carryover/carryover.h"

extern const Carryover quick_carryover;

#endif
