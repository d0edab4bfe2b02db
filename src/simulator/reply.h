/* The line in which a simulator gives a game's result: a number, a list of them in the order of the
 * keys, or an object of them by name. */
#ifndef SIMULATOR_REPLY_H
#define SIMULATOR_REPLY_H

#include "simulator/outputs.h"

enum { LONGEST_REPLY = 1 << 20 };

typedef enum {
    REPLY_READ,
    REPLY_GARBLED,   /* as a failed game may leave it */
    REPLY_INCOMPLETE /* sound, but without one of the keys: the simulator does not fit the run */
} ReplyKind;

/* A number as C, Python, R or Fortran print it. */
bool reply_number(const char *text, size_t length, double *value);

/* Fills in the reply and settles it, with values that may be NaN or infinite; or else the error. */
ReplyKind reply_read(const char *text, size_t length, const Keys *keys, Reply *reply,
                     forage_error *error);

#endif
