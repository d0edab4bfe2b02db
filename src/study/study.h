/* What a run has asked its search for and been told, and what it makes of that: the order, the
 * noise, and the best genomes. It knows no rank, clock or file.
 *
 * A generation is the next `players` results. In fixed order those are one batch; by arrival,
 * whichever come first. Quick games play each batch as a whole, and use only `judge` and `best`. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "base/call.h"
#include "study/state.h"

/* Each genome plays `games`, whose tallies are `width` wide. The arguments outlive the study. */
Study study_new(const Problem *problem, const Search *search, void *searcher, Noise given,
                size_t games, size_t width, int threads);
void study_free(Study *study);

Round study_round(const Study *study);
/* The size of the next batch, and of the next generation. */
size_t study_players(const Study *study);

/* Asks for a batch, and for any repeats that are due. */
void study_ask(Study *study, const Population *population);
/* Changes to the order of arrival. The generation in hand must have been asked for. */
void study_change_order(Study *study);

typedef struct {
    uint64_t tag;
    Call call; /* its genome lasts until the study next changes */
    Purpose purpose;
    size_t place; /* among its batch's games */
} StudyGame;

/* Gives each game that was asked for once. Take them all before the study next changes. */
bool study_next_game(Study *study, StudyGame *game);
void study_take_game(Study *study, uint64_t tag, const double *tally, CallStatus status,
                     bool ignores_seed);

/* Hears of a call that has been played, in this turn or an earlier one. */
void study_note_row(Study *study, const Evaluation *row);

/* Takes the next step that needs no decision: one of the script, an arrival, or an ask without
 * which no generation could follow. False if there is none just now. */
bool study_step(Study *study, const Population *population);

/* Whether a generation's results are there. */
bool study_is_ready(const Study *study);
/* Copies them, which changes nothing. */
void study_gather(const Study *study, Population *players);
/* Tells the search of those players, or of the batch that quick games played. */
void study_tell(Study *study, Population *players, Population *population);

/* After the last generation: lets the genomes that have come in since count for the best, and the
 * repeats for noise. False while it waits for one that the script names. */
bool study_count_latecomers(Study *study);

/* For rules that have changed. */
void study_forget_best(Study *study);

#endif
