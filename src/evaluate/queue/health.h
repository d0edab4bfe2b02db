/* The one judge of failures: is it the genome, the slot, or the simulator? It only keeps count; the
 * queue does what it says.
 *
 * A genome is blamed when its game fails, then a game that was begun later succeeds, and then it
 * fails again on that game's slot. No outage and no bad node can do that. A probe is a game played
 * only for such evidence: the example (a game that has succeeded before), or until there is one, a
 * trial of a random genome.
 *
 * An errand is one message of games to a slot. Errands are numbered as they are sent, and those
 * numbers say here which of two events came first. */
#ifndef EVALUATE_QUEUE_HEALTH_H
#define EVALUATE_QUEUE_HEALTH_H

#include "base/call.h"

typedef struct {
    uint64_t proven_by;    /* its last errand that had a success */
    uint64_t streak_began; /* the newest errand when its present run of failures began */
    int streak, patience;  /* failures in a row; at `patience` it must play a probe */
    bool is_down;          /* it then plays only probes, and rests between them */
    double rest, rests_until;
} SlotHealth;

typedef struct {
    uint64_t key;
    size_t cured, blamed;
} ReasonCount;

typedef struct {
    int retries, slot_count, slots_down;
    SlotHealth *slots;
    ReasonCount *reasons;
    size_t reason_count;
    bool has_example;           /* of a game that succeeds, from this turn or an earlier one */
    uint64_t proven_by;         /* the last errand that had a success; 0 if none has */
    size_t failures, unstarted; /* attempts that failed, and that could not start */
    double began, all_down_since, outage_seconds;
} Health;

/* A game's failures so far. Starts zeroed. */
typedef struct {
    int count;
    uint64_t heard_at; /* the last */
    uint64_t reason;   /* the reason_key of the last */
    bool is_timeout;
} Failures;

Health health_new(int slots, int retries, double now);
void health_free(Health *health);

/* `cured` are the game's earlier failures. */
void health_note_success(Health *health, int slot, uint64_t errand, const Failures *cured);

/* For any failure. `errand` is the newest of all. */
void health_note_failure(Health *health, int slot, uint64_t errand, CallStatus status);
/* For a slot that could not start the simulator, or could not play the example in a fresh process.
 * True if other slots have succeeded meanwhile. */
bool health_take_down(Health *health, int slot, double now);

typedef enum {
    RETRY_NOW,
    RETRY_ON_EVIDENCE, /* on a slot for which health_vouches */
    BLAME_ON_EVIDENCE, /* as soon as any slot does */
    BLAME
} Sentence;

/* Adds a failure to a game's. `had_evidence` says that its slot vouched for this attempt. */
Sentence health_judge(Health *health, Failures *failures, const Result *result, uint64_t errand,
                      bool had_evidence);

static inline bool health_vouches(const Health *health, int slot, const Failures *failures) {
    return health->slots[slot].proven_by > failures->heard_at;
}

/* Whether a retry needs a fresh process. That can cost far more than a game: once it does, as
 * `is_dear` says, a reason that no retry has ever cured goes without. */
bool health_wants_fresh(Health *health, const Failures *failures, bool is_dear);
bool health_wants_probe(const Health *health, int slot);

/* Whether it is time to start no more games. A success of one that is still playing undoes that. */
bool health_is_hopeless(const Health *health, double now);

#endif
