/* When two failures have the same reason. */
#ifndef BASE_REASON_H
#define BASE_REASON_H

#include <stdint.h>

/* The same for reasons that differ only in their numbers, and in the folders of their paths. The
 * number of an exit status or a signal is the reason itself, and so counts. */
uint64_t reason_key(const char *reason);

#endif
