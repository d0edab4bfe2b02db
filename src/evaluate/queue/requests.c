#include "evaluate/queue/requests.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* The games that may be out at once, so that a request of any size takes little memory. */
enum { WINDOW = 1 << 14 };

static void submit(Queue *queue, const Request *request, size_t genome_bytes, size_t place) {
    const forage_batch *batch = &request->batch;
    const uint8_t *genomes = batch->genomes;
    Call call = {genomes + place / batch->game_count * genome_bytes, batch->stream,
                 batch->first_game + place % batch->game_count};
    bool is_kept = request->is_champions && !place && queue_bookkeeping(queue)->keeps_champion;
    queue_submit(queue, &(Job){LINE_REQUEST, place, call, request->purpose, place, batch->bot,
                               batch->rivals, batch->rival_count,
                               .is_anew = request->attempt || is_kept, .is_kept = is_kept});
}

static double *row_of(const Request *request, size_t width, double *rows, size_t place) {
    size_t games = request->batch.game_count;
    size_t block = request->block_games ? request->block_games : games;
    return rows + (place / games * divide_up(games, block) + place % games / block) * width;
}

bool play_request(Queue *queue, const Request *request, size_t genome_bytes, size_t width,
                  Pulse *pulse, double **rows) {
    size_t games = request->batch.genome_count * request->batch.game_count;
    size_t blocks =
        request->block_games ? divide_up(request->batch.game_count, request->block_games) : 1;
    size_t window = max_size(min_size(games, WINDOW), 1), submitted = 0, answered = 0, added = 0;
    free(*rows);
    *rows = allocate(request->batch.genome_count * blocks, width * sizeof(double));
    AUTO_FREE double *tallies = allocate(window, width * sizeof *tallies);
    AUTO_FREE bool *is_in = allocate(window, sizeof *is_in);
    while (added < games) {
        if (submitted - added <= window / 2)
            while (submitted < min_size(games, added + window))
                submit(queue, request, genome_bytes, submitted++);
        Answer answer;
        if (!queue_take(queue, LINE_REQUEST, &answer)) {
            if (!queue_wait(queue)) return false;
            if (pulse_is_due(pulse, clock_seconds())) pulse_beat(pulse, answered, games);
            continue;
        }
        memcpy(tallies + answer.tag % window * width, answer.tally, width * sizeof *tallies);
        is_in[answer.tag % window] = true;
        for (answered++; is_in[added % window]; is_in[added++ % window] = false) {
            double *row = row_of(request, width, *rows, added);
            for (size_t i = 0; i < width; i++) row[i] += tallies[added % window * width + i];
        }
    }
    return true;
}
