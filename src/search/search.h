/* The seam between the generation loop and a search. A search proposes genomes and hears how they
 * did; it knows no game, rank or file. To add one, write its folder and list it in searches.c. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "base/arrays.h"
#include "search/goal.h"

typedef struct {
    forage_genome shape; /* from shape_open */
    size_t free_genes;
    Goal goal;
    uint64_t seed;
    size_t
        games;   /* that each genome plays: the same for all in a generation, and new in the next */
    bool costly; /* as in forage_world */
} Problem;

/* What a search's settings come to. */
typedef struct {
    /* Raise it when the same settings would give other genomes, and only for those settings. */
    int version;
    double memory_bytes; /* besides the population and the players */
} SearchPlan;

/* Whether a genome's result differs from game to game. If that is unknown, the search spends a
 * place now and then to find out. It may turn from no to yes, once. */
typedef enum { NOISE_UNKNOWN, NOISE_NO, NOISE_YES } Noise;

/* Where the run stands. In fixed order, each batch is told whole before the next is asked for.
 *
 * By arrival, `ask` is called any number of times between tells, and before the first. `tell` gets
 * any `players` results in the order in which they came: from any batches, however stale, or from
 * outside the search, with NaN for notes. A run may change to this order at any point, even between
 * an ask and its tell, and never changes back. */
typedef struct {
    int64_t generation; /* the next to be told */
    int64_t batch;      /* those asked for before, which keys the draws; in fixed order, the same */
    const Population *pending; /* by arrival, those asked for and not yet told; else NULL */
    Noise noise;
    int threads;
} Round;

/* All that a search does follows from its settings, its state and the newest population. It never
 * reads the run's length, and `threads` changes no bit. `self` is what `open` returned. */
typedef struct {
    const char *name, *summary;
    const forage_setting *settings;     /* besides --population; searches may share a name */
    const char *gauges[MAX_GAUGES + 1]; /* its own columns of the history */
    size_t note_count;                  /* that the players must have, as in Population */

    /* 0, with the reason, if it cannot take the problem. The highest is the default. */
    int (*suitability)(const Problem *problem, forage_error *why_not);
    /* Suggests --population, any length and its own settings, then completes and checks those. */
    bool (*prepare)(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                    forage_error *error);
    /* Optional, after that and only if --search is not given. Stored settings name their search,
     * so what is suggested here changes no run of an earlier release. */
    void (*suggest_as_default)(forage_settings *settings, const Problem *problem);
    /* Optional: the fewest genomes that play in a later generation, if not --population. */
    size_t (*planned_players)(const forage_settings *settings);

    /* Everything passed outlives the search. `founders` may be empty, and have no outcomes. */
    void *(*open)(const forage_settings *settings, const Problem *problem,
                  const Population *founders);
    void (*close)(void *self);
    /* Views of all that it carries from one generation to the next. Their sizes never change, and
     * a run is resumed by writing into them after `open`. */
    Arrays (*state)(void *self);

    /* How many genomes make a batch, and how many results a generation. */
    size_t (*players)(const void *self, const Round *round);
    /* Writes a batch's genomes and notes. It changes no state, so several batches can be out at
     * once, and a stop before `tell` loses nothing. `population` is empty in generation 0. */
    void (*ask)(void *self, const Round *round, const Population *population,
                const Population *players);
    /* Optional: the same in steps, so that the first can play meanwhile. It goes on until at
     * least `wanted` are done, and returns their number. It is called until all are. */
    size_t (*ask_some)(void *self, const Round *round, const Population *population,
                       const Population *players, size_t wanted);
    /* The players have their fitness: makes `population` that generation's, of any size. It may
     * trade the two populations' memory. */
    void (*tell)(void *self, const Round *round, Population *players, Population *population);
    /* Optional: whether `tell` has a use for the elements among a slow game's measures. Once it
     * has not, it never has again. */
    bool (*reads_elements)(const void *self);
    /* Optional: after `tell`, a value for each of `gauges`. */
    void (*read_gauges)(const void *self, const Population *population, double *values);
    /* Optional: the history's diversity, from 0 to 1, in place of the one that suits any genome. */
    double (*diversity)(const Problem *problem, const Population *population);

    /* Optional: the genomes from which a champion or a front is chosen, with their training
     * fitness, if that is not just the newest population. The caller frees them. */
    Population (*finalists)(const void *self, const Round *round, const Population *population);
} Search;

/* NULL-terminated. */
extern const Search *const searches[];

/* The settings that every search has. */
extern const forage_setting search_settings[];

/* Whether it is one of those, or some search's own. */
bool is_search_setting(const char *name);

/* The one that complete settings name. */
const Search *search_of(const forage_settings *settings);

/* Chooses the search and completes its settings. `given` are those that the user gave: they must
 * all fit, while the rest are the game's suggestions, which are dropped if they do not. */
const Search *search_prepare(forage_settings *settings, const forage_settings *given,
                             const Problem *problem, SearchPlan *plan, forage_error *error);

/* Takes back what it suggested as the default, if `stored` (optional) has it without that. */
void search_keep_as_stored(const Search *search, forage_settings *settings,
                           const forage_settings *given, const forage_settings *stored);

/* The fewest genomes that play in each generation after the first. */
size_t search_players(const forage_settings *settings);

#endif
