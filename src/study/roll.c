#include "study/roll.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

void roll_free(Roll *roll) {
    population_free(&roll->members);
    free(roll->entries);
    free(roll->returns);
    free(roll->tallies);
}

size_t roll_extend(Roll *roll, size_t count) {
    size_t first = population_append(&roll->members, count);
    if (roll->members.room > roll->room) {
        size_t room = roll->room = roll->members.room;
        roll->entries = reallocate(roll->entries, room, sizeof(RollEntry));
        roll->returns = reallocate(roll->returns, room, sizeof(Returns));
        roll->tallies = reallocate(roll->tallies, room * roll->games, roll->width * sizeof(double));
    }
    for (size_t i = first; i < first + count; i++) {
        roll->entries[i] = (RollEntry){.arrival = -1};
        roll->returns[i] = (Returns){0};
    }
    return first;
}

size_t roll_find(const Roll *roll, int64_t id) {
    size_t low = 0, size = roll->members.size;
    for (size_t high = size; low < high;) {
        size_t middle = (low + high) / 2;
        if (roll->entries[middle].id < id) low = middle + 1;
        else high = middle;
    }
    return low < size && roll->entries[low].id == id ? low : SIZE_MAX;
}

void roll_remove_arrived(Roll *roll, int64_t before) {
    size_t kept = 0;
    for (size_t i = 0; i < roll->members.size; i++) {
        if (roll->entries[i].arrival >= 0 && roll->entries[i].arrival < before) continue;
        if (kept++ == i) continue;
        population_copy(&roll->members, kept - 1, &roll->members, i);
        roll->entries[kept - 1] = roll->entries[i];
        roll->returns[kept - 1] = roll->returns[i];
        memcpy(roll_tally(roll, kept - 1, 0), roll_tally(roll, i, 0),
               roll->games * roll->width * sizeof(double));
    }
    roll->members.size = kept;
    roll->handed_out = kept * roll->games;
}
