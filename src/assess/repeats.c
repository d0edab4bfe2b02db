#include "assess/repeats.h"

/* Most noise shows at once, and a quick game costs nothing to wait for. */
enum { FIRST_QUICK_GAMES = 2 };

static bool all_agree(const Assessment *assessment, const Population *members, Request request,
                      bool *agree) {
    const double *tally = evaluate(assessment->evaluator, &request);
    size_t width = evaluator_tally_width(assessment->evaluator), games = request.batch.game_count;
    *agree = tally != NULL;
    for (size_t i = 0; *agree && i < members->size * games; i++)
        *agree = noise_agrees(assessment->judge, &assessment->setup->problem.goal, members,
                              i / games, tally + i * width);
    return tally != NULL;
}

bool play_repeats(const Assessment *assessment, const Population *members, Request request,
                  size_t *same) {
    request.batch.genomes = members->genomes;
    request.batch.genome_count = members->size;
    request.block_games = 1;
    Request first = request;
    first.batch.game_count = FIRST_QUICK_GAMES;
    bool agree = true;
    if ((!assessment->setup->world.costly && !all_agree(assessment, members, first, &agree)) ||
        (agree && !all_agree(assessment, members, request, &agree)))
        return false;
    *same = agree ? members->size * request.batch.game_count : 0;
    return true;
}
