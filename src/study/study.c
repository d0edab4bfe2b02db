#include "study/study.h"

#include "base/random.h"
#include "genome/genome.h"
#include "study/arrival.h"

#include <forage/toolkit.h>
#include <string.h>

Study study_new(const Problem *problem, const Search *search, void *searcher, Noise given,
                size_t games, size_t width, int threads) {
    Population played = {.genome_bytes = genome_bytes(&problem->shape),
                         .outcome_count = goal_outcome_count(&problem->goal),
                         .measure_count = problem->costly || search->reads_elements
                                              ? goal_aim_count(&problem->goal)
                                              : 0};
    Population asked = played;
    asked.note_count = search->note_count;
    return (Study){problem,
                   search,
                   searcher,
                   threads,
                   {given},
                   given == NOISE_UNKNOWN && problem->costly ? NOISE_NO : given,
                   {problem->goal.objectives > 1, played},
                   .elements = {&problem->goal, played.genome_bytes},
                   .asked = {asked, games, width},
                   .repeats = {played, 1, width},
                   .models = played};
}

void study_free(Study *study) {
    population_free(&study->best.members);
    population_free(&study->models);
    elements_clear(&study->elements);
    roll_free(&study->asked);
    roll_free(&study->repeats);
    free(study->order.script);
    free(study->complete);
}

Round study_round(const Study *study) {
    bool by_arrival = study->order.is_by_arrival;
    int64_t generation = study->prelude + study->generation;
    return (Round){generation, by_arrival ? study->batches : generation,
                   by_arrival ? &study->asked.members : NULL, study->noise, study->threads};
}

size_t study_players(const Study *study) {
    Round round = study_round(study);
    return study->search->players(study->searcher, &round);
}

/* Repeats alternate between the leader and a recent genome, since noise may be absent at the
 * optimum and present elsewhere. */
static void ask_for_repeats(Study *study) {
    NoiseJudge *judge = &study->judge;
    if (!noise_is_open(judge) || !study->models.size) return;
    for (; judge->asked < repeats_due(judge, study->told * (int64_t)study->asked.games);
         judge->asked++) {
        size_t place = roll_extend(&study->repeats, 1);
        population_copy(&study->repeats.members, place, &study->models, (size_t)judge->asked % 2);
        study->repeats.entries[place] = (RollEntry){study->next_id++, judge->asked, 0, -1};
        study->games_out++;
    }
    noise_calibrate(judge, &study->models, 0);
}

/* Without noise every batch uses the same seeds, so a genome that is asked for again is answered
 * from the record. */
void study_ask(Study *study, const Population *population) {
    Roll *asked = &study->asked;
    size_t count = study_players(study), first = roll_extend(asked, count);
    Population batch = population_part(&asked->members, first, count);
    asked->members.size = first; /* the batch is not pending until it has been made */
    Round round = study_round(study);
    study->search->ask(study->searcher, &round, population, &batch);
    genomes_settle(&study->problem->shape, batch.genomes, count);
    asked->members.size += count;
    for (size_t i = 0; i < count; i++)
        asked->entries[first + i] = (RollEntry){
            study->next_id++, study->noise == NOISE_YES ? round.batch : 0, (int64_t)i, -1};
    study->batches = round.batch + 1;
    study->games_out += count * asked->games;
    ask_for_repeats(study);
    if (study->order.is_by_arrival) order_take(&study->order, STEP_ASK);
}

void study_change_order(Study *study) {
    study->order.is_by_arrival = true;
    order_take(&study->order, step_of_change(study->generation));
    list_complete(study, &study->asked);
    list_complete(study, &study->repeats);
}

/* `handed_out` counts games here, of which those of an earlier turn's arrivals are passed over. */
static bool next_of(const Study *study, Roll *roll, StudyGame *game) {
    size_t games = roll->games, place = roll->handed_out / games;
    for (; place < roll->members.size && roll->entries[place].arrival >= 0; place++)
        roll->handed_out += games;
    if (place == roll->members.size) return false;
    const RollEntry *entry = &roll->entries[place];
    size_t number = roll->handed_out++ % games;
    uint64_t seed = study->problem->seed, deal = (uint64_t)entry->deal;
    const void *genome = population_genome(&roll->members, place);
    *game = (StudyGame){(uint64_t)entry->id * study->asked.games + number,
                        {genome, stream_for(seed, STREAM_TRAINING, deal), number},
                        PURPOSE_SEARCH,
                        (size_t)entry->place * games + number};
    if (roll == &study->asked) return true;
    game->call = (Call){genome, stream_for(seed, STREAM_CHANCE, 0), deal};
    game->purpose = PURPOSE_CHECK;
    return true;
}

bool study_next_game(Study *study, StudyGame *game) {
    return next_of(study, &study->asked, game) || next_of(study, &study->repeats, game);
}

void study_take_game(Study *study, uint64_t tag, const double *tally, CallStatus status,
                     bool ignores_seed) {
    int64_t id = (int64_t)(tag / study->asked.games);
    size_t place;
    Roll *roll = roll_with(study, id, &place);
    Returns *returns = &roll->returns[place];
    memcpy(roll_tally(roll, place, tag % study->asked.games), tally, roll->width * sizeof *tally);
    returns->games_in++;
    returns->takes_seed |= status == CALL_OK && !ignores_seed;
    returns->has_timeout |= status == CALL_TIMEOUT;
    study->games_out--;
    if (study->order.is_by_arrival && roll_is_complete(roll, place)) note_complete(study, id);
}

static bool reads_elements(const Study *study) {
    return study->search->reads_elements && study->search->reads_elements(study->searcher);
}

/* The errors of a fit come from the residuals of the games that check and score its champion. */
void study_note_row(Study *study, const Evaluation *row) {
    bool is_trained = row->purpose == PURPOSE_SEARCH || row->purpose == PURPOSE_REUSED;
    if (is_trained ? reads_elements(study) : study->problem->goal.has_residuals)
        elements_note(&study->elements, row);
}

/* A step that names nothing is passed over. Other results, as after a change of the rules or of the
 * timeout, call for other repeats, and so shift the ids. */
static bool follow_script(Study *study, const Population *population) {
    Order *order = &study->order;
    int64_t step = order->script[order->followed];
    size_t place;
    const Roll *roll = step >= 0 ? roll_with(study, step & ~STEP_LATE, &place) : NULL;
    if (step == STEP_ASK) study_ask(study, population);
    else if (!roll || roll->entries[place].arrival >= 0) order_take(order, step);
    else if (!roll_is_complete(roll, place)) return false;
    else arrive(study, step);
    return true;
}

static bool step_in_fixed_order(Study *study, const Population *population) {
    const Order *order = &study->order;
    if (!study->asked.members.size) study_ask(study, population);
    else if (order_is_scripted(order) &&
             order->script[order->followed] == step_of_change(study->generation))
        study_change_order(study);
    else if (!study->games_out) arrive_all(study);
    else return false;
    return true;
}

bool study_step(Study *study, const Population *population) {
    if (!study->order.is_by_arrival) return step_in_fixed_order(study, population);
    if (order_is_scripted(&study->order)) return follow_script(study, population);
    if (arrive_next(study)) return true;
    if (study->asked.members.size >= study_players(study)) return false;
    study_ask(study, population);
    return true;
}

static size_t generation_size(const Study *study) {
    return study->order.is_by_arrival ? study_players(study) : study->asked.members.size;
}

bool study_is_ready(const Study *study) {
    size_t arrived = (size_t)(study->arrivals - study->told);
    return arrived && arrived >= generation_size(study);
}

void study_gather(const Study *study, Population *players) {
    const Roll *asked = &study->asked;
    bool has_elements = reads_elements(study);
    if (has_elements) elements_make_room(&study->elements, players);
    population_resize(players, generation_size(study));
    for (size_t i = 0; i < asked->members.size; i++) {
        int64_t place = asked->entries[i].arrival - study->told;
        if (place < 0 || (size_t)place >= players->size) continue;
        population_copy(players, (size_t)place, &asked->members, i);
        uint64_t deal = (uint64_t)asked->entries[i].deal;
        if (has_elements)
            elements_fill(&study->elements, stream_for(study->problem->seed, STREAM_TRAINING, deal),
                          asked->games, players, (size_t)place);
    }
}

void study_tell(Study *study, Population *players, Population *population) {
    if (study->noise != NOISE_YES || !study->best.is_front) best_note(&study->best, players);
    study->told += (int64_t)players->size;
    roll_remove_arrived(&study->asked, study->told);
    Round round = study_round(study);
    study->search->tell(study->searcher, &round, players, population);
    study->generation++;
    if (study->judge.has_differed) study->noise = NOISE_YES;
}

bool study_count_latecomers(Study *study) {
    const Order *order = &study->order;
    if (order_is_scripted(order)) {
        while (order_is_scripted(order) && order->script[order->followed] >= STEP_LATE)
            if (!follow_script(study, NULL)) return false;
        return true;
    }
    if (!order->is_by_arrival || !order->note) return true;
    arrive_late(study, &study->asked);
    arrive_late(study, &study->repeats);
    return true;
}

void study_forget_best(Study *study) {
    study->best.members.size = study->best.settled = study->models.size = 0;
    study->judge.asked = study->judge.same = 0;
}
