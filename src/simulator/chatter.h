/* Until a first game has ended, the log shows now and then what the simulator is saying. A solver
 * that waits for a licence or for cores would otherwise look like one that is working. */
#ifndef SIMULATOR_CHATTER_H
#define SIMULATOR_CHATTER_H

#include "simulator/bytes.h"

/* From any thread, while it waits for a game. */
void chatter_offer(const Bytes *output, const Bytes *errors);
void chatter_end(void);

#endif
