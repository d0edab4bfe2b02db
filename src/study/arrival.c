#include "study/arrival.h"

#include <forage/toolkit.h>
#include <math.h>

Roll *roll_with(Study *study, int64_t id, size_t *place) {
    if ((*place = roll_find(&study->asked, id)) != SIZE_MAX) return &study->asked;
    return (*place = roll_find(&study->repeats, id)) != SIZE_MAX ? &study->repeats : NULL;
}

void note_complete(Study *study, int64_t id) {
    if (study->complete_used == study->complete_count)
        study->complete_used = study->complete_count = 0;
    if (study->complete_count == study->complete_room)
        study->complete = reallocate(
            study->complete, study->complete_room = 2 * study->complete_room + 16, sizeof id);
    study->complete[study->complete_count++] = id;
}

void list_complete(Study *study, const Roll *roll) {
    for (size_t i = 0; i < roll->members.size; i++)
        if (roll_is_complete(roll, i)) note_complete(study, roll->entries[i].id);
}

static void judge_member(const Study *study, size_t place) {
    const Roll *asked = &study->asked;
    const Goal *goal = &study->problem->goal;
    double sums[TALLY_MEASURES + FORAGE_MAX_MEASURES];
    for (size_t i = 0; i < asked->width; i++) {
        sums[i] = 0;
        for (size_t game = 0; game < asked->games; game++)
            sums[i] += roll_tally(asked, place, game)[i];
    }
    Population member = population_part(&asked->members, place, 1);
    goal_judge(goal, sums, asked->width, asked->games, &member);
}

/* A game that timed out is no evidence of noise. */
static bool games_agree(const Study *study, const Roll *roll, size_t place) {
    bool agree = true;
    for (size_t game = 0; game < roll->games && !roll->returns[place].has_timeout; game++)
        agree &= noise_agrees(&study->judge, &study->problem->goal, &roll->members, place,
                              roll_tally(roll, place, game));
    return agree;
}

/* Remembers a genome to play again in the test for noise. An invalid one serves until there is a
 * valid one, since the seed may be what makes them all invalid. */
static void note_model(Study *study, size_t place) {
    const Population *asked = &study->asked.members;
    Population *models = &study->models;
    bool has_valid = models->size && isfinite(models->fitness[0]);
    if (has_valid && !isfinite(asked->fitness[place])) return;
    bool leads = !has_valid || population_beats(asked, place, models, 0);
    population_resize(models, 2);
    if (leads) population_copy(models, 0, asked, place);
    population_copy(models, 1, asked, place);
}

static void look_for_noise(Study *study, size_t place) {
    if (noise_is_open(&study->judge) && study->asked.games > 1)
        study->judge.has_differed = !games_agree(study, &study->asked, place);
}

static void arrive_asked(Study *study, size_t place) {
    Roll *asked = &study->asked;
    judge_member(study, place);
    asked->entries[place].arrival = study->arrivals++;
    study->judge.takes_seed |= asked->returns[place].takes_seed;
    if (noise_is_open(&study->judge)) note_model(study, place);
    look_for_noise(study, place);
}

static void arrive_repeat(Study *study, size_t place) {
    Roll *repeats = &study->repeats;
    bool agrees = games_agree(study, repeats, place);
    study->judge.has_differed |= !agrees;
    study->judge.same +=
        agrees && isfinite(repeats->members.fitness[place]) && !repeats->returns[place].has_timeout;
    repeats->entries[place].arrival = 0;
}

static void count_latecomer(Study *study, size_t place) {
    judge_member(study, place);
    Population member = population_part(&study->asked.members, place, 1);
    best_note(&study->best, &member);
    look_for_noise(study, place);
}

void arrive(Study *study, int64_t step) {
    size_t place;
    if (roll_with(study, step & ~STEP_LATE, &place) == &study->repeats) {
        arrive_repeat(study, place);
        roll_remove_arrived(&study->repeats, 1);
    } else if (step & STEP_LATE) {
        count_latecomer(study, place);
    } else {
        arrive_asked(study, place);
    }
    order_take(&study->order, step);
}

/* The list may still hold genomes that have arrived by the script; they are skipped. */
bool arrive_next(Study *study) {
    while (study->complete_used < study->complete_count) {
        int64_t id = study->complete[study->complete_used++];
        size_t place;
        const Roll *roll = roll_with(study, id, &place);
        if (!roll || roll->entries[place].arrival >= 0) continue;
        arrive(study, id);
        return true;
    }
    return false;
}

/* From the last to the first, since a repeat leaves its roll as it arrives. */
void arrive_late(Study *study, const Roll *roll) {
    for (size_t i = roll->members.size; i--;)
        if (roll->entries[i].arrival < 0 && roll_is_complete(roll, i))
            arrive(study, STEP_LATE | roll->entries[i].id);
}

void arrive_all(Study *study) {
    for (size_t i = 0; i < study->asked.members.size; i++) arrive_asked(study, i);
    for (size_t i = 0; i < study->repeats.members.size; i++) arrive_repeat(study, i);
    roll_remove_arrived(&study->repeats, 1);
}
