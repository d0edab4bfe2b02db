/* The simulator's side of base/slots.h. */
#ifndef SIMULATOR_SLOT_H
#define SIMULATOR_SLOT_H

#include "base/slots.h"

extern const Slots simulator_slots;

#endif
