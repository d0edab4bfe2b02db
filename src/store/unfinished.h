/* The games of a step that was cut short, kept beside the checkpoints until the step is over. */
#ifndef STORE_UNFINISHED_H
#define STORE_UNFINISHED_H

#include <forage/error.h>
#include <stddef.h>
#include <stdint.h>

#define UNFINISHED_FILE "unfinished.bin"

typedef struct {
    uint64_t step;    /* tells this step of this run from any other */
    double seconds;   /* spent on it so far */
    uint64_t attempt; /* the caller's own count */
    size_t size;
    void *games;
} Unfinished;

bool unfinished_write(const char *folder, const Unfinished *work, forage_error *error);

/* Leaves work->games NULL if the file is absent, damaged or of another step, since its games can
 * be played again. Otherwise the caller frees them. */
bool unfinished_read(const char *folder, uint64_t step, Unfinished *work, forage_error *error);

#endif
