/* The generation loop's state and its one step. It knows no search by name, and writes no file. */
#ifndef EVOLUTION_EVOLUTION_H
#define EVOLUTION_EVOLUTION_H

#include "assess/target.h"
#include "evolution/feed.h"
#include "evolution/width.h"
#include "evolution/witnesses.h"
#include "store/record.h"

typedef enum { TIME_PLAYING, TIME_BREEDING, TIME_COMMUNICATION, TIME_STORE, TIME_USES } TimeUse;

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    int threads;
    Length length;
    Reached reached;        /* the caller keeps its `seconds` up to date */
    double seconds_in_hand; /* spent so far on the unfinished generation; also the caller's */
    Population population, players;
    void *search; /* what the setup's search opened */
    Study study;
    Statistics statistics; /* set by each step */
    Rivals rivals;

    bool has_target;
    TargetRecord target;
    int64_t invalid_genomes;
    double record_best, record_mean; /* turned so that higher is better */
    double seconds[TIME_USES];
    double spread_seconds; /* of those, the time in loops that threads share */

    /* For quick games: of the newest generation, and of the one being played. */
    Witnesses witnesses, next_witnesses;

    /* For slow ones. */
    Record *record;    /* NULL unless its calls are being kept */
    double case_bytes; /* in the games' folders that it has kept */
    Feed feed;
    Stretch stretch;
    Usage earlier_usage; /* of the turns before this */
    int64_t rules_since; /* the first row of the record that was played under today's rules */
    int64_t sealed_rows; /* roughly, the record's rows at the checkpoint that this turn resumed */
    bool predates_order; /* it was begun by a release that had only the fixed order */
} Evolution;

/* Set `evaluator` before the first step. */
Evolution evolution_new(const Setup *setup, int threads);
void evolution_free(Evolution *evolution);

/* The next generation's genomes, to time quick games with. This changes no result; they last until
 * the next step. */
const Population *evolution_preview(Evolution *evolution);

/* Makes and plays the next generation. If a stop or the game's failure cuts that short, it returns
 * false and the newest generation is unchanged. */
bool evolution_step(Evolution *evolution, const SideTasks *side_tasks);

/* After a change of the search's state from outside. */
void evolution_count_next_games(Evolution *evolution);

bool evolution_is_over(const Evolution *evolution);

/* Chooses and scores the champion, as crown_champion does; NULL if cut short. */
json_t *evolution_crown(Evolution *evolution);

#endif
