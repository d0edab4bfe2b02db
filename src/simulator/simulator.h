/* The user's simulator under one set of settings: the data of the game's world. */
#ifndef SIMULATOR_SIMULATOR_H
#define SIMULATOR_SIMULATOR_H

#include "simulator/bytes.h"
#include "simulator/genes.h"
#include "simulator/reply.h"

typedef enum { BY_PYTHON, BY_COMMAND, BY_WORKER } Way;

typedef struct {
    Way way;
    const char *text; /* the setting's value */
    Bytes words;      /* that start it */
    const char *workdir;
    Genes genes;
    Keys keys;
    size_t score_key; /* "score" if that is one of the keys, else the first */
    const char *measures[FORAGE_MAX_MEASURES + 1]; /* the keys other than "score" */
    size_t batch; /* the most games in one call of a vectorised function, or 0 */
    double timeout;
    int retries;
    struct Solver *solver;
    struct Sources *sources;
} Simulator;

#endif
