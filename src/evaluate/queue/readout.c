#include "evaluate/queue/readout.h"

#include "base/batch.h"
#include "base/slots.h"
#include "evaluate/queue/c_game.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static size_t place_of(const Outputs *outputs, const char *wanted) {
    const char *name = outputs->names;
    for (size_t place = 0; place < outputs->count; place++, name += strlen(name) + 1)
        if (!strcmp(name, wanted)) return place;
    return SIZE_MAX;
}

static size_t element_count(const Outputs *outputs, const char *array) {
    size_t length = strlen(array), count = 0;
    const char *name = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, name += strlen(name) + 1)
        count += !strncmp(name, array, length) && name[length] == '[';
    return count;
}

static void learn_names(Readout *readout, const forage_game *game, const forage_world *world,
                        const Outputs *outputs) {
    readout->names_size = outputs->names_size;
    readout->names = memcpy(reallocate(readout->names, outputs->names_size, 1), outputs->names,
                            outputs->names_size);
    const char *score = game->slots ? game->slots->score_name(world) : C_GAME_SCORE;
    readout->places[0] = place_of(outputs, score);
    readout->residuals = element_count(outputs, score);
    for (size_t i = 0; i < measure_count(game, world); i++)
        readout->places[1 + i] = place_of(outputs, measure_names(game, world)[i]);
}

static double value_at(const Outputs *outputs, size_t place) {
    return place < outputs->count ? outputs->values[place] : NAN;
}

void readout_tally(Readout *readout, const forage_game *game, const forage_world *world,
                   Outputs *outputs, double *tally, size_t width) {
    if (outputs->names_size && (outputs->names_size != readout->names_size ||
                                memcmp(outputs->names, readout->names, outputs->names_size) != 0))
        learn_names(readout, game, world, outputs);
    outputs->names = readout->names;
    outputs->names_size = outputs->count ? readout->names_size : 0;
    tally[TALLY_SUM] = value_at(outputs, readout->places[0]);
    tally[TALLY_SQUARES] = tally[TALLY_SUM] * tally[TALLY_SUM];
    for (size_t i = TALLY_MEASURES; i < width; i++)
        tally[i] = value_at(outputs, readout->places[1 + i - TALLY_MEASURES]);
}
