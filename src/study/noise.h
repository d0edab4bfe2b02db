/* The one judge of noise: whether the same genes can give another result. Unless --noise says, a
 * run of slow games goes ahead as if they could not, and plays some of its best genomes again on
 * other seeds until one differs by more than round-off. */
#ifndef STUDY_NOISE_H
#define STUDY_NOISE_H

#include "search/search.h"

#include <jansson.h>

typedef struct {
    Noise given; /* NOISE_UNKNOWN stands for auto */
    bool has_differed;
    bool takes_seed;     /* some call was given one */
    int64_t asked, same; /* repeats */
    /* By aim, a size that its values can have. Near 0, round-off is a share of that. */
    double scales[FORAGE_MAX_MEASURES + 1];
} NoiseJudge;

/* Whether there is still something to find out. */
static inline bool noise_is_open(const NoiseJudge *judge) {
    return judge->given == NOISE_UNKNOWN && !judge->has_differed;
}

/* Noisy if a repeat has differed; otherwise what --noise gave, which may be NOISE_UNKNOWN. */
static inline Noise noise_known(const NoiseJudge *judge) {
    return judge->has_differed ? NOISE_YES : judge->given;
}

/* How many repeats should have been asked for after that many training games; and how many more
 * should confirm the champion, or a target. */
int64_t repeats_due(const NoiseJudge *judge, int64_t games);
size_t repeats_for_champion(const NoiseJudge *judge, int64_t games);
size_t repeats_for_target(const NoiseJudge *judge);

/* Those of training and the champion together. */
size_t most_repeats(int64_t games);

/* The size that one early value suggests for those near 0; or 0, if it suggests none. */
double round_off_scale(double value);
/* Takes the scales from a member that has measures, unless it has them. */
void noise_calibrate(NoiseJudge *judge, const Population *population, size_t member);

/* Whether one game's tally is what that member has had on average, but for round-off. */
bool noise_agrees(const NoiseJudge *judge, const Goal *goal, const Population *population,
                  size_t member, const double *tally);

json_t *noise_json(const NoiseJudge *judge);
void noise_restore(NoiseJudge *judge, const json_t *saved);

#endif
