/* Who can take a seat. A new agent is one Agent, and its name and address in agents.c; it then
 * plays on every CPU back end, as the player or an opponent, and on a live server. */
#ifndef ADAPTIO_AGENT_H
#define ADAPTIO_AGENT_H

#include "games/adaptio/sight.h"

#include <forage/game.h>

/* Each kind but the first is built into the kernels, and needs none of the last three operations.
 */
typedef enum { KIND_OTHER, KIND_OCTET, KIND_HUNTER, KIND_NAIVE, KIND_RANDOM, KIND_DUMMY } AgentKind;

typedef struct {
    const char *name;
    AgentKind kind;
    forage_genome genome; /* reals, of a length that no other agent has; empty for a bot */
    int revision;         /* raised whenever the same genes would play otherwise */
    size_t prepared_bytes;
    /* Turns genes into whatever `decide` reads. The result is shared by many games. */
    void (*prepare)(const double *genes, void *prepared);
    /* What the agent keeps during one game; the bytes for a side must also serve any smaller one.
     * It arrives aligned to a cache line, and `reset` must clear whatever an earlier game left in
     * it. */
    size_t (*memory_bytes)(int side);
    void (*reset)(void *memory, int side);
    /* The next step. It is called once a tick while the seat is alive, and takes all its chance
     * from `luck` (see luck_below). */
    Cell (*decide)(const void *prepared, void *memory, const Observation *seen, uint32_t luck);
} Agent;

/* An agent with its genome. */
typedef struct {
    const Agent *agent;
    void *prepared;
} Player;

#endif
