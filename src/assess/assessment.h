/* What it takes to judge a run's genomes on games that played no part in finding them. */
#ifndef ASSESS_ASSESSMENT_H
#define ASSESS_ASSESSMENT_H

#include "assess/rivals.h"
#include "base/random.h"
#include "study/elements.h"
#include "study/noise.h"

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    const Rivals *rivals;
    const NoiseJudge *judge;
    int64_t generation, training_games;
    const Elements *elements;
} Assessment;

static inline forage_stream fresh_games(const Assessment *assessment, StreamPurpose purpose) {
    return stream_for(assessment->setup->seed, purpose, (uint64_t)assessment->generation);
}

#endif
