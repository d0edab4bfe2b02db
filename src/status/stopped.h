/* Why the last turn of an unfinished run ended. It is only for people to read, so a failure to
 * write it is passed over. */
#ifndef STATUS_STOPPED_H
#define STATUS_STOPPED_H

#include <forage/error.h>
#include <jansson.h>

#define STOPPED_FILE "stopped.json"

/* With the lease. `error` is NULL if the turn did not fail. */
void stopped_note(const char *folder, const forage_error *error);

/* Adds "stopped_by", and perhaps "error". */
void add_why_stopped(json_t *status, const char *folder);

#endif
