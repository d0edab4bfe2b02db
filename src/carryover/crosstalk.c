#include "carryover/crosstalk.h"

#include "base/stop.h"
#include "evaluate/queue/queue.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { FEWEST_SAMPLES = 4, GAMES_A_SAMPLE = 40, GROWTH_BETWEEN_LOOKS = 4 };
enum { FEWEST_ALONE = 3, MOST_SAMPLE_BYTES = 16 << 20 };
static const double ROUND_OFF = 1e-5;
static const double FALSE_ALARM = 1e-4; /* the chance that true noise gives one result so often */

typedef struct {
    bool is_ok;
    double values[TALLY_MEASURES + FORAGE_MAX_MEASURES];
} GameValues;

void crosstalk_open(Crosstalk *crosstalk, const Setup *setup, Evaluator *evaluator) {
    const Slots *slots = setup->game->slots;
    size_t bytes = genome_bytes(&setup->problem.shape);
    *crosstalk = (Crosstalk){setup, evaluator};
    if (!slots || slots->traits(&setup->world).has_folders || setup->world.batch_genomes > 1 ||
        queue_slots(evaluator_queue(evaluator)) < 2)
        return;
    crosstalk->capacity = max_size(min_size(CROSSTALK_SAMPLES, MOST_SAMPLE_BYTES / bytes), 2);
    crosstalk->genomes = reallocate(NULL, crosstalk->capacity, bytes);
}

void crosstalk_close(Crosstalk *crosstalk) {
    free(crosstalk->genomes);
    crosstalk->genomes = NULL;
}

void crosstalk_note(Crosstalk *crosstalk, const Evaluation *row) {
    if (!crosstalk->genomes || row->purpose != PURPOSE_SEARCH || row->result.status != CALL_OK)
        return;
    size_t place = crosstalk->seen++ % crosstalk->capacity;
    size_t bytes = genome_bytes(&crosstalk->setup->problem.shape);
    Call *call = &crosstalk->calls[place];
    *call = row->call;
    call->genome = memcpy(crosstalk->genomes + place * bytes, row->call.genome, bytes);
}

/* Unless `anew`, the queue answers with what they gave before. False if it has halted. */
static bool play(const Crosstalk *crosstalk, const Call *calls, size_t count, bool anew,
                 GameValues *outcomes) {
    Queue *queue = evaluator_queue(crosstalk->evaluator);
    Pulse *pulse = evaluator_pulse(crosstalk->evaluator);
    for (size_t i = 0; i < count; i++)
        queue_submit(queue, &(Job){LINE_REQUEST, i, calls[i], PURPOSE_CHECK, .is_anew = anew});
    for (Answer answer; count;) {
        if (queue_take(queue, LINE_REQUEST, &answer)) {
            outcomes[answer.tag] = (GameValues){answer.status == CALL_OK};
            memcpy(outcomes[answer.tag].values, answer.tally,
                   evaluator_tally_width(crosstalk->evaluator) * sizeof(double));
            count--;
        } else if (!queue_wait(queue)) {
            return false;
        } else if (pulse_is_due(pulse, clock_seconds())) {
            pulse_beat(pulse, 0, count);
        }
    }
    return true;
}

static bool differ(const GameValues *a, const GameValues *b) {
    for (size_t i = 0; a->is_ok && b->is_ok && i < COUNT_OF(a->values); i++)
        if (fabs(a->values[i] - b->values[i]) > ROUND_OFF * fabs(a->values[i])) return true;
    return false;
}

/* `share` of the games differed from themselves when played side by side. */
static bool is_steady_alone(const Crosstalk *crosstalk, const Call *call, double share) {
    Queue *queue = evaluator_queue(crosstalk->evaluator);
    size_t games = max_size((size_t)ceil(log(FALSE_ALARM) / log1p(-share)), FEWEST_ALONE);
    GameValues first, next;
    queue_limit(queue, 1);
    bool is_steady = play(crosstalk, call, 1, true, &first) && first.is_ok;
    while (is_steady && games--)
        is_steady = play(crosstalk, call, 1, true, &next) && next.is_ok && !differ(&first, &next);
    queue_limit(queue, SIZE_MAX);
    return is_steady;
}

bool crosstalk_rule_out(Crosstalk *crosstalk, forage_error *error) {
    const Setup *setup = crosstalk->setup;
    if (!crosstalk->genomes || crosstalk->seen < 2 || crosstalk->seen < crosstalk->next_look)
        return true;
    crosstalk->next_look = GROWTH_BETWEEN_LOOKS * crosstalk->seen;
    if (!setup->game->slots->has_written(&setup->world)) return true;

    /* The ring moves on while these are played. */
    size_t bytes = genome_bytes(&setup->problem.shape);
    size_t count = min_size(max_size(crosstalk->seen / GAMES_A_SAMPLE, FEWEST_SAMPLES),
                            min_size(crosstalk->seen, crosstalk->capacity));
    AUTO_FREE uint8_t *genomes = memcpy(allocate(count, bytes), crosstalk->genomes, count * bytes);
    AUTO_FREE GameValues *before = allocate(2 * count, sizeof *before);
    GameValues *again = before + count;
    Call calls[CROSSTALK_SAMPLES];
    for (size_t i = 0; i < count; i++)
        calls[i] =
            (Call){genomes + i * bytes, crosstalk->calls[i].stream, crosstalk->calls[i].number};
    if (!play(crosstalk, calls, count, false, before) ||
        !play(crosstalk, calls, count, true, again))
        return true;
    size_t differing = 0, example = 0;
    for (size_t i = 0; i < count; i++)
        if (differ(&before[i], &again[i])) differing++, example = i;
    if (!differing) return true;
    bool is_steady =
        is_steady_alone(crosstalk, &calls[example], (double)differing / (double)(count + 1));
    crosstalk_close(crosstalk); /* either way, that settles it */
    return !is_steady ||
           bad_input(error,
                     "games disturb each other: %zu of %zu gave another result when played again "
                     "side by side, but alone one gives the same each time. They write in one "
                     "folder; give --case DIR (or --case .), so that each has a copy of its own, "
                     "and another --out, since the results so far are not to be trusted",
                     differing, count);
}
