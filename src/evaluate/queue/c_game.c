#include "evaluate/queue/c_game.h"

#include "base/batch.h"
#include "base/stop.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <time.h>

static char *output_names(const forage_game *game, const forage_world *world, size_t *size) {
    char *names = formatted("%s\n", C_GAME_SCORE);
    for (size_t i = 0; i < measure_count(game, world); i++)
        append(&names, "%s\n", measure_names(game, world)[i]);
    *size = strlen(names);
    for (char *end = names; (end = strchr(end, '\n'));) *end++ = '\0';
    return names;
}

static forage_tally play_call(const forage_game *game, const forage_world *world, void *workspace,
                              forage_batch batch, const Call *call) {
    forage_tally tally = {0};
    forage_rng rng = forage_rng_open(call->stream, call->number);
    batch.genomes = call->genome;
    batch.stream = call->stream;
    batch.first_game = call->number;
    batch.genome_count = batch.game_count = 1;
    if (game->play_batch) game->play_batch(world, workspace, &batch, &tally);
    else if (!game->play_measured) tally.sum = game->play(world, call->genome, &rng);
    else tally.sum = game->play_measured(world, call->genome, &rng, tally.measures);
    return tally;
}

static double calendar_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void c_game_play(const forage_game *game, const forage_world *world, void *workspace,
                 const Bundle *bundle) {
    const Control *control = bundle->batch->control;
    double values[1 + FORAGE_MAX_MEASURES];
    Outputs outputs = {1 + measure_count(game, world), values};
    AUTO_FREE char *names = output_names(game, world, &outputs.names_size);
    outputs.names = names;
    for (size_t i = 0; i < bundle->count && !forage_batch_stopped(bundle->batch); i++) {
        double started = calendar_seconds(), start = clock_seconds();
        forage_tally tally = play_call(game, world, workspace, *bundle->batch, &bundle->calls[i]);
        if (control->stopped || control->failed) return;
        values[0] = tally.sum;
        memcpy(values + 1, tally.measures, (outputs.count - 1) * sizeof *values);
        bundle->report(bundle->context,
                       &(Result){isfinite(tally.sum) ? CALL_OK : CALL_INVALID, false, started,
                                 clock_seconds() - start, outputs, "", "", ""});
    }
}
