/* The line in which a simulator gives a game's result: a number, or an object of them by name. */
#ifndef SIMULATOR_REPLY_H
#define SIMULATOR_REPLY_H

#include <forage/game.h>

enum { LONGEST_REPLY = 1 << 20 };

/* The values that a reply must have: the objectives, then the constraints. */
typedef struct {
    char *names[FORAGE_MAX_MEASURES];
    size_t count;
} Keys;

typedef enum {
    REPLY_READ,
    REPLY_GARBLED,   /* as a failed game may leave it */
    REPLY_INCOMPLETE /* sound, but without one of the keys: the simulator does not fit the run */
} ReplyKind;

/* Writes a value for each key, which may be NaN or infinite; or else the error. */
ReplyKind reply_read(const char *text, size_t length, const Keys *keys, double *values,
                     forage_error *error);

#endif
