#include "evaluate/evaluator.h"

#include "evaluate/queue/requests.h"
#include "evaluate/queue/staff.h"
#include "genome/genome.h"

#include <forage/toolkit.h>

struct Evaluator {
    size_t genome_bytes, width;
    Pulse pulse;
    Tiler *tiler;
    Queue *queue;
    double *rows; /* of the queue's last request */
};

Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    Evaluator *evaluator = allocate(1, sizeof *evaluator);
    *evaluator = (Evaluator){genome_bytes(&world->genome), tally_width(game, world)};
    if (world->costly) evaluator->queue = queue_open(team, game, world, threads);
    else evaluator->tiler = tiler_open(team, game, world, threads, &evaluator->pulse);
    return evaluator;
}

void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads) {
    (world->costly ? staff_serve : tiler_serve)(team, game, world, threads);
}

void evaluator_close(Evaluator *evaluator) {
    if (evaluator->queue) queue_close(evaluator->queue);
    else tiler_close(evaluator->tiler);
    free(evaluator->rows);
    free(evaluator);
}

Tiler *evaluator_tiler(const Evaluator *evaluator) { return evaluator->tiler; }
Queue *evaluator_queue(const Evaluator *evaluator) { return evaluator->queue; }

const double *evaluate(Evaluator *evaluator, const Request *request) {
    if (evaluator->tiler) return tiler_evaluate(evaluator->tiler, request);
    return play_request(evaluator->queue, request, evaluator->genome_bytes, evaluator->width,
                        &evaluator->pulse, &evaluator->rows)
               ? evaluator->rows
               : NULL;
}

void evaluator_forget(Evaluator *evaluator) {
    if (evaluator->tiler) tiler_forget(evaluator->tiler);
}

uint64_t evaluator_games_played(const Evaluator *evaluator) {
    return evaluator->queue ? queue_games_played(evaluator->queue)
                            : tiler_games_played(evaluator->tiler);
}

void evaluator_on_pulse(Evaluator *evaluator, PulseFunction *function, void *context) {
    evaluator->pulse.function = function;
    evaluator->pulse.context = context;
}

Pulse *evaluator_pulse(Evaluator *evaluator) { return &evaluator->pulse; }
size_t evaluator_tally_width(const Evaluator *evaluator) { return evaluator->width; }

bool evaluator_check(const Evaluator *evaluator, forage_error *error) {
    return evaluator->queue ? queue_check(evaluator->queue, error)
                            : tiler_check(evaluator->tiler, error);
}
