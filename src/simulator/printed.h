/* The result in all that a program printed, or wrote to its result file. */
#ifndef SIMULATOR_PRINTED_H
#define SIMULATOR_PRINTED_H

#include "simulator/reply.h"

/* Only this much of the end is read. */
enum { LONGEST_PRINTOUT = 16 << 20 };

/* A last line that is a whole reply counts, and otherwise the labelled values. With
 * `labels_first`, those also count before a last line that names nothing. As reply_read. */
ReplyKind printed_read(const char *text, size_t size, bool labels_first, const Keys *keys,
                       Reply *reply, forage_error *error);

#endif
