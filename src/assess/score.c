#include "assess/score.h"

#include "base/json.h"

#include <forage/toolkit.h>
#include <math.h>

enum { BLOCKS = 4096 }; /* decides results, as the order of a sum */
enum { MOST_SINGLE_GAMES = 1000000 };

static void add_block(Score *score, const Aim *aim, const double *tally, size_t width,
                      size_t games) {
    double before = (double)score->games, added = (double)games;
    for (size_t i = 0; i < width; i++) {
        double distance = score->games ? tally[i] / added - score_mean(score, i) : 0;
        score->deviations[i] += distance * distance * before * added / (before + added);
        score->sums[i] += tally[i];
    }
    double merit = aim->sign * tally[aim->column] / added;
    score->worst_block = score->blocks++ ? fmin(score->worst_block, merit) : merit;
    score->games += games;
}

size_t block_for(const Setup *setup, size_t games, size_t if_quick) {
    return setup->world.costly && games <= MOST_SINGLE_GAMES ? 1 : if_quick;
}

bool score_request(Evaluator *evaluator, const Setup *setup, const Request *request,
                   Score *scores) {
    const double *tally = evaluate(evaluator, request);
    size_t width = evaluator_tally_width(evaluator), games = request->batch.game_count;
    size_t block = request->block_games ? request->block_games : games;
    const Goal *goal = &setup->problem.goal;
    for (size_t genome = 0; tally && genome < request->batch.genome_count; genome++) {
        for (size_t done = 0; done < games; done += block, tally += width) {
            if (setup->world.costly && block == 1 && !goal_accepts(goal, tally))
                scores[genome].failed++;
            else
                add_block(&scores[genome], goal->aims, tally, width, min_size(block, games - done));
        }
    }
    return tally != NULL;
}

double score_mean(const Score *score, size_t column) {
    return score->sums[column] / (double)score->games;
}

/* From the sum of squares. NaN where the mean is so large beside it that rounding would show. */
static double variance_by_squares(const Score *score) {
    double mean = score_mean(score, TALLY_SUM);
    double variance = score_mean(score, TALLY_SQUARES) - mean * mean;
    return variance > 1e-9 * mean * mean ? variance : NAN;
}

/* Whole numbers add up exactly, and play fastest in one piece, so small ones need no blocks. */
bool score_add_games(Evaluator *evaluator, const Setup *setup, const Contestant *player,
                     forage_stream stream, size_t games, Score *score) {
    const double small = 1e4;
    Request request = {
        {player->genome, 1, player->bot, stream, score->games + score->failed, games},
        .purpose = PURPOSE_FINAL,
        .is_champions = score->is_champions};
    if (setup->world.whole_scores && !setup->world.costly &&
        setup->problem.goal.aims[0].column == TALLY_SUM) {
        Score quick = *score;
        if (!score_request(evaluator, setup, &request, &quick)) return false;
        if (!isnan(variance_by_squares(&quick)) || !(fabs(score_mean(&quick, TALLY_SUM)) > small)) {
            *score = quick;
            return true;
        }
    }
    request.block_games = block_for(setup, games, max_size(games / BLOCKS, 1));
    return score_request(evaluator, setup, &request, score);
}

double score_error(const Score *score, size_t column) {
    if (score->games < 2) return NAN;
    double mean = score_mean(score, column), games = (double)score->games;
    double variance = column == TALLY_SUM ? variance_by_squares(score) : NAN;
    if (!isnan(variance) || !isfinite(mean)) return sqrt(variance / (games - 1));
    variance = score->deviations[column] / fmax((double)score->blocks - 1, 1);
    bool only_rounding = sqrt(variance) < 1e-12 * fabs(mean);
    return only_rounding ? 0 : sqrt(variance / games);
}

json_t *score_json(const Setup *setup, const Score *score) {
    /* By the records that a score becomes part of. */
    static const char *const taken[] = {
        "mean",    "stderr",      "games",     "measures",     "genome",       "generation",
        "front",   "no_champion", "baselines", "finals_games", "provisional",  "length",
        "backend", "seconds",     "world",     "broken",       "failed_games", "same_in",
        "noise",   "fit",         NULL};
    size_t column = setup->problem.goal.aims[0].column;
    json_t *object = json_pack("{so so sI}", "mean", json_measure(score_mean(score, column)),
                               "stderr", json_measure(score_error(score, column)), "games",
                               (json_int_t)score->games + (json_int_t)score->failed);
    if (score->failed)
        json_object_set_new(object, "failed_games", json_integer((json_int_t)score->failed));
    json_auto_t *measures = json_object();
    bool nested = json_object_get(setup->settings, "objective") || setup->problem.goal.constraints;
    for (size_t i = 0; i < measure_count(setup->game, &setup->world); i++) {
        const char *name = measure_names(setup->game, &setup->world)[i];
        json_t *mean = json_measure(score_mean(score, TALLY_MEASURES + i));
        json_object_set_new(measures, name, mean);
        if (name_index(taken, name) < 0) json_object_set(object, name, mean);
        else nested = true;
    }
    if (nested && json_object_size(measures)) json_object_set(object, "measures", measures);
    return object;
}
