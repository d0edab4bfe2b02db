/* The seam between the queue and a slow game. A slot is a thread's way to play one call at a time.
 * It judges nothing: what a failure means, and whether to try again, is for the root to say. */
#ifndef BASE_SLOTS_H
#define BASE_SLOTS_H

#include "base/call.h"

#include <forage/game.h>

/* Which games' folders a slot keeps. Each process counts failures by itself, so under
 * KEEP_FIRST_FAILURES the root gets more than it wants, and removes the rest. */
typedef enum { KEEP_NOTHING, KEEP_FIRST_FAILURES, KEEP_IF_FAILED, KEEP_ALWAYS } Keep;

/* In a folder that was kept: the script that plays its game again. */
#define AGAIN_FILE "forage-again.sh"

typedef struct {
    bool has_folders; /* one for each game */
    /* On this node: the slots that a rank can count on if it has any, and how many neighbouring
     * ranks are sure to have one between them. */
    int slots_a_rank, ranks_a_slot;
} SlotTraits;

/* Calls for one slot to play in order. There are several only where games are quick, or where the
 * world's batch_genomes asks for that many at once. */
typedef struct {
    const Call *calls;
    size_t count;
    bool fresh; /* the first must be played by a process that has played nothing */
    /* Whose folders to move into the folder `cases`, under any hidden name that is free. */
    Keep keep;
    const char *cases;
    const forage_batch *batch; /* for forage_batch_stopped, and for any bot and rivals */

    /* Call this with each result as it comes, in the calls' order. */
    void (*report)(void *context, const Result *result);
    /* Call this before and after long work that is not the game's, so that it is not timed as that.
     */
    void (*note_chore)(void *context, bool begins);
    void *context;
} Bundle;

typedef struct forage_slots {
    /* On every rank: how many slots it has in place of that many threads, which may be none. */
    bool (*count)(const forage_world *world, int threads, int *slots, forage_error *error);
    /* `number` is below that count. It starts nothing yet. */
    void *(*open)(const forage_world *world, int number);
    /* Returns when all are reported, or sooner: after a failure, or once the batch is stopped. The
     * calls without a report are given out again. */
    void (*play)(void *slot, const Bundle *bundle);
    /* On the slot's own thread, so that all close side by side. */
    void (*close)(void *slot);
    /* The output that is a tally's sum. The others that count are the world's measures. */
    const char *(*score_name)(const forage_world *world);
    /* How often the root may try a failed game again. */
    int (*retries)(const forage_world *world);
    /* Optional: a new JSON object with a digest of each of the simulator's files, by name, as they
     * were before it first played. The certain ones are those that it is known not to write. */
    struct json_t *(*digests)(const forage_world *world, bool only_certain);
    SlotTraits (*traits)(const forage_world *world);
    /* Whether something has been written in the folder that games share, since they began. */
    bool (*has_written)(const forage_world *world);
    /* Optional: the seconds after which a slot ends a game; 0 for never. */
    double (*timeout)(const forage_world *world);
} Slots;

/* Ends a message about a simulator that was edited. */
#define AFTER_A_CHANGE                                                                             \
    "undo the change, go on in another --out (with --reuse, if the results so far still hold), "   \
    "or add --allow-algorithm-change to mix old and new results"

#endif
