#include "assess/front.h"

#include "assess/score.h"
#include "base/json.h"
#include "genome/genome.h"
#include "search/front.h"

#include <forage/toolkit.h>
#include <math.h>

enum { MOST_BLOCKS = 64 };

/* Gives the members their outcomes on these games, and returns their scores; NULL if cut short. */
static Score *play_again(Evaluator *evaluator, const Setup *setup, const Population *members,
                         forage_stream stream, size_t games) {
    Score *scores = allocate(members->size, sizeof *scores);
    Request request = {{members->genomes, members->size, .stream = stream, .game_count = games},
                       block_for(setup, games, divide_up(games, MOST_BLOCKS)),
                       .purpose = PURPOSE_FINAL};
    if (members->size && !score_request(evaluator, setup, &request, scores)) {
        free(scores);
        return NULL;
    }
    for (size_t i = 0; i < members->size; i++) {
        Population member = population_part(members, i, 1);
        if (!scores[i].games) scores[i].sums[TALLY_SUM] = NAN;
        goal_judge(&setup->problem.goal, scores[i].sums, MAX_TALLY_WIDTH, scores[i].games, &member);
    }
    return scores;
}

static json_t *constraints_json(const Goal *goal, const Score *score) {
    json_t *means = goal->constraints ? json_array() : NULL;
    for (size_t i = goal->objectives; i < goal_aim_count(goal); i++)
        json_array_append_new(means, json_measure(score_mean(score, goal->aims[i].column)));
    return means;
}

/* Without a score, the member's outcomes owe nothing to chance. */
static json_t *member_json(const Problem *problem, const Population *front, size_t index,
                           const Score *score) {
    json_t *values = json_array(), *errors = json_array();
    for (size_t i = 0; i < problem->goal.objectives; i++) {
        const Aim *aim = &problem->goal.aims[i];
        json_array_append_new(values, json_real(aim->sign * population_outcomes(front, index)[i]));
        json_array_append_new(errors, json_measure(score ? score_error(score, aim->column) : 0));
    }
    AUTO_FREE char *genome = genome_format(&problem->shape, population_genome(front, index));
    return json_pack("{ss so so so*}", "genome", genome, "objectives", values, "stderr", errors,
                     "constraints", score ? constraints_json(&problem->goal, score) : NULL);
}

/* On the scoring games, some may turn out to be beaten or infeasible after all. */
static json_t *list_unbeaten(const Problem *problem, const Population *front, const Score *scores) {
    AUTO_FREE size_t *numbers = front_numbers(front);
    AUTO_FREE Ranked *ranking = population_ranking(front);
    json_t *list = json_array();
    for (size_t place = 0; place < front->size; place++) {
        size_t i = ranking[place].index;
        if (numbers[i] == 0 && population_violation(front, i) == 0)
            json_array_append_new(list, member_json(problem, front, i, scores ? &scores[i] : NULL));
    }
    return list;
}

json_t *score_front(Evaluator *evaluator, const Setup *setup, Population *finalists,
                    const FrontGames *plan) {
    AUTO_FREE Score *finals = NULL;
    AUTO_FREE Score *scores = NULL;
    if (plan->finals_games) {
        finals = play_again(evaluator, setup, finalists, plan->finals, plan->finals_games);
        if (!finals) return NULL;
    }
    Population front = front_of(finalists);
    if (plan->scoring_games)
        scores = play_again(evaluator, setup, &front, plan->scoring, plan->scoring_games);
    json_t *list =
        scores || !plan->scoring_games ? list_unbeaten(&setup->problem, &front, scores) : NULL;
    population_free(&front);
    return list;
}
