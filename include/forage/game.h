/* What a game provides. A simple one sets name, genome and play; the rest is optional. */
#ifndef FORAGE_GAME_H
#define FORAGE_GAME_H

#include <forage/error.h>
#include <forage/random.h>
#include <forage/settings.h>

enum { FORAGE_MAX_DIGITS = 10, FORAGE_MAX_MEASURES = 2 };

/* One real gene. */
typedef struct {
    const char *name;
    double min, max;             /* every operator keeps these bounds */
    double start_min, start_max; /* the first population's range; both 0 means min to max */
    bool held;                   /* the search leaves it at start_min */
} forage_gene;

/* Turns a genome of digits into one that plays the same way in a mirrored or turned world. */
typedef struct {
    const uint32_t *places;            /* gene i moves to places[i] */
    uint8_t digits[FORAGE_MAX_DIGITS]; /* and digit d becomes digits[d] */
} forage_symmetry;

/* A genome is `length` uint8_t digits, or `length` doubles. */
typedef struct {
    size_t length;
    int digits;               /* genes take 0 to digits - 1; 0 for real genes */
    const uint16_t *alleles;  /* digits, optional: per gene, bit d lets the search draw digit d */
    const forage_gene *genes; /* reals: one per gene */
    const forage_symmetry *symmetries; /* digits, optional: islands are mixed through these */
    size_t symmetry_count;
} forage_genome;

/* In rising order of preference on a CPU that has them. */
typedef enum {
    FORAGE_SCALAR,
    FORAGE_NEON,
    FORAGE_AVX2,
    FORAGE_AVX512,
    FORAGE_CUDA,
    FORAGE_BACKENDS
} forage_backend;

/* A game under one set of settings. forage_game.open fills it in; after that, threads share it. */
typedef struct {
    void *data; /* the game's own */
    forage_genome genome;
    forage_backend backend; /* the one that really plays */
    /* The smallest batch that plays at full speed (0 means 1). Any size must work. */
    size_t batch_genomes, batch_games;
    bool whole_scores; /* scores are integers, so their sum is the same in any order */
} forage_world;

/* Every one of the genomes plays each of the games. */
typedef struct {
    const void *genomes; /* one after another */
    size_t genome_count;
    int bot; /* above 0: forage_game.bots[bot - 1] plays in place of each genome */
    forage_stream stream;
    uint64_t first_game; /* a game is a function of the stream and its number */
    size_t game_count;
} forage_batch;

/* Sums over one genome's games. */
typedef struct {
    double sum, squares;
    double measures[FORAGE_MAX_MEASURES];
} forage_tally;

/* Functions that play run on many threads at once, and take all their chance from the stream. */
typedef struct {
    const char *name;    /* lower case; the value of --game */
    const char *summary; /* one line for --help */
    forage_genome genome;
    /* Plays one game. Higher is better; a score that is not finite ranks last. */
    double (*play)(const forage_world *world, const void *genome, forage_rng *rng);

    const forage_setting *settings;
    /* Fills in defaults for any setting, having read "preset" and the game's own settings. */
    void (*suggest)(forage_settings *settings);
    /* `world` arrives zeroed but for `genome`. The CPU has `backend`; where that does not fit the
     * settings, take the next best. The settings outlive the world. */
    bool (*open)(const forage_settings *settings, forage_backend backend, forage_world *world,
                 forage_error *error);
    void (*close)(forage_world *world);

    /* In place of `play`: adds each genome's results to its tally. A workspace belongs to one
     * thread at a time and lasts from batch to batch, so it can keep what was dealt. */
    void (*play_batch)(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies);
    void *(*open_workspace)(const forage_world *world);
    void (*close_workspace)(void *workspace);
    const char *measures[FORAGE_MAX_MEASURES]; /* names for forage_tally.measures */

    /* Built-in players, as NULL-terminated lists of names. Bots have no genome. */
    const char *const *named_genomes;
    void (*make_named_genome)(const forage_world *world, size_t index, forage_rng *rng,
                              void *genome);
    const char *const *bots;
    const char *const *baselines; /* those of both lists that a champion is shown beside */
} forage_game;

#endif
