/* How long a run goes on. */
#ifndef SETUP_LENGTH_H
#define SETUP_LENGTH_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_GENERATION = 999999999 };

/* Whether a setting says only how long a run goes on, and so may change when it continues. */
bool is_length_setting(const char *name);

/* An object with just the length setting that `settings` have. */
json_t *length_setting(const json_t *settings);
/* Replaces the length setting by that of `from`, if it has one. */
void replace_length(json_t *settings, const json_t *from);

/* The run gets no further than this; -1 if its budget does not cover one generation. It ends sooner
 * under --evolve-for, or under --budget if its population grows. */
int64_t last_generation(const json_t *settings);

/* The settings that end a run, read once. Those that are not given are 0. */
typedef struct {
    int64_t last, budget, patience;
    double seconds;
    bool may_end_early; /* by --target or --patience */
} Length;
Length length_of(const json_t *settings);

/* How far a run has come. */
typedef struct {
    int64_t generation; /* the newest complete one; -1 before the first */
    int64_t training_games, next_games;
    int64_t record_generation;
    double seconds; /* of evolving, over all turns */
    bool target_confirmed;
} Reached;

/* To and from JSON, as a checkpoint's progress and a status hold it. The generation is kept apart.
 */
Reached reached_from(const json_t *progress, int64_t generation);
json_t *reached_json(const Reached *reached);

/* Why the run is over: "target", "patience", "time" or "length". NULL if it is not. */
const char *ending(const Length *length, const Reached *reached);

#endif
