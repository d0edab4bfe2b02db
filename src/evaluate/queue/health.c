#include "evaluate/queue/health.h"

#include "base/reason.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PATIENCE = 4,
    MOST_PATIENCE = 1024,
    MOST_REASONS = 256,
    TRIALS_A_SLOT = 4,
    /* after so many genomes were blamed for a reason, it gets one retry */
    BLAMED_UNTIL_KNOWN = 2,
    BLAMED_UNTIL_TRUSTED = 8, /* and after so many, that retry needs no fresh process */
    BLAMED_FOR_A_CURE = 32    /* retries help if they cure one game for so many that are blamed */
};

static const double OUTAGE_SECONDS = 30, FIRST_REST_SECONDS = 0.1;
static const double LONGEST_REST_IN_OUTAGE = 2, LONGEST_REST = 600;

Health health_new(int slots, int retries, double now) {
    const char *given = getenv("FORAGE_OUTAGE_SECONDS");
    Health health = {retries,
                     slots,
                     .slots = allocate((size_t)slots, sizeof(SlotHealth)),
                     .reasons = allocate(MOST_REASONS, sizeof(ReasonCount)),
                     .began = now,
                     .outage_seconds = OUTAGE_SECONDS};
    if (given) parse_number(given, strlen(given), &health.outage_seconds);
    for (int i = 0; i < slots; i++) health.slots[i].patience = FIRST_PATIENCE;
    return health;
}

void health_free(Health *health) {
    free(health->slots);
    free(health->reasons);
}

/* Past the limit, the last place starts afresh for each new reason. */
static ReasonCount *count_of(Health *health, uint64_t key) {
    for (size_t i = 0; i < health->reason_count; i++)
        if (health->reasons[i].key == key) return &health->reasons[i];
    health->reason_count = min_size(health->reason_count + 1, MOST_REASONS);
    ReasonCount *count = &health->reasons[health->reason_count - 1];
    *count = (ReasonCount){key};
    return count;
}

static bool retries_help(const ReasonCount *count) {
    return count->cured * BLAMED_FOR_A_CURE > count->blamed;
}

void health_note_success(Health *health, int slot, uint64_t errand, const Failures *cured) {
    SlotHealth *own = &health->slots[slot];
    if (cured->count) count_of(health, cured->reason)->cured++;
    /* Where most genomes fail, a streak says little about the slot. */
    bool was_false_alarm = own->streak >= own->patience && !own->is_down;
    health->slots_down -= own->is_down;
    *own = (SlotHealth){errand, .patience = was_false_alarm && own->patience < MOST_PATIENCE
                                                ? 2 * own->patience
                                                : own->patience};
    if (errand > health->proven_by) health->proven_by = errand;
    health->has_example = true;
}

void health_note_failure(Health *health, int slot, uint64_t errand, CallStatus status) {
    SlotHealth *own = &health->slots[slot];
    if (!own->streak++) own->streak_began = errand;
    if (status == CALL_UNSTARTED) health->unstarted++;
    else health->failures++;
}

bool health_take_down(Health *health, int slot, double now) {
    SlotHealth *own = &health->slots[slot];
    if (!own->is_down && ++health->slots_down == health->slot_count) health->all_down_since = now;
    own->is_down = true;
    bool others_work = health->proven_by > own->streak_began;
    own->rest = clamp(2 * own->rest, FIRST_REST_SECONDS,
                      others_work ? LONGEST_REST : LONGEST_REST_IN_OUTAGE);
    own->rests_until = now + own->rest;
    if (others_work) own->streak_began = health->proven_by;
    return others_work;
}

static int retries_for(Health *health, const Failures *failures) {
    const ReasonCount *count = count_of(health, failures->reason);
    bool is_known = failures->is_timeout || count->blamed >= BLAMED_UNTIL_KNOWN;
    return is_known && !retries_help(count) && health->retries ? 1 : health->retries;
}

Sentence health_judge(Health *health, Failures *failures, const Result *result, uint64_t errand,
                      bool had_evidence) {
    *failures = (Failures){failures->count + 1, errand, reason_key(result->reason),
                           result->status == CALL_TIMEOUT};
    int left = retries_for(health, failures) + 1 - failures->count;
    if (left < 1 && had_evidence) {
        count_of(health, failures->reason)->blamed++;
        return BLAME;
    }
    if (!health->retries) return BLAME_ON_EVIDENCE;
    return left > 1 && health->has_example ? RETRY_NOW : RETRY_ON_EVIDENCE;
}

bool health_wants_fresh(Health *health, const Failures *failures, bool is_dear) {
    const ReasonCount *count = count_of(health, failures->reason);
    return !is_dear || count->blamed < BLAMED_UNTIL_TRUSTED || count->cured;
}

bool health_wants_probe(const Health *health, int slot) {
    const SlotHealth *own = &health->slots[slot];
    return own->is_down || (health->has_example && own->streak >= own->patience);
}

/* When to give up on a simulator that has never succeeded. If one genome in twenty works, 128
 * random ones all miss once in 700, and 64 once in 27, so fewer are tried only where failures are
 * slow. */
static bool has_failed_enough(const Health *health, double now) {
    static const struct {
        size_t failures;
        double seconds;
    } limits[] = {{1000, 0}, {128, 3}, {64, 60}, {16, 600}};
    if (health->failures < min_size(TRIALS_A_SLOT * (size_t)health->slot_count, 128)) return false;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (health->failures >= limits[i].failures && now - health->began >= limits[i].seconds)
            return true;
    return false;
}

bool health_is_hopeless(const Health *health, double now) {
    if (!health->has_example && has_failed_enough(health, now)) return true;
    if (!health->proven_by && health->unstarted > (size_t)health->retries &&
        health->slots_down * 2 > health->slot_count)
        return true;
    return health->slots_down == health->slot_count &&
           now - health->all_down_since >= health->outage_seconds;
}
