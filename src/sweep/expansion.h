/* What one sweep command asks for: every combination of its lists, checked and completed. */
#ifndef SWEEP_EXPANSION_H
#define SWEEP_EXPANSION_H

#include "setup/context.h"

typedef struct {
    json_t *base, *chosen, *player_settings; /* as in a grid */
    json_t *combinations;                    /* an array of groups, each with a "name" to suggest */
    bool lists_lengths;
    double memory_bytes; /* of the largest run */
    bool on_device;      /* some run plays on a GPU */
    double width;        /* the most games that a run has out at once; infinite if it fills any */
    /* For a simulator, as in SlotTraits; otherwise 0. */
    int slots_a_rank, ranks_a_slot;
} Expansion;

/* Reads --repeats and --vary from the context. `stored` (optional) is the folder's grid. Call
 * expansion_free whether or not it succeeds. */
bool expand(const Context *context, const char *folder, json_t *given, const json_t *stored,
            Expansion *expansion, forage_error *error);
void expansion_free(Expansion *expansion);

/* Whether a group's name gives that setting. */
bool name_gives(const char *name, const char *setting);

#endif
