/* Slow games leave the record. A turn takes the same steps again from the last checkpoint, and the
 * queue answers from the record until that runs out. */
#ifndef CARRYOVER_SLOW_CARRYOVER_H
#define CARRYOVER_SLOW_CARRYOVER_H

#include "carryover/carryover.h"

extern const Carryover slow_carryover;

#endif
