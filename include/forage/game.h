/* What a game provides. A simple one sets name, genome and play; the rest is optional. */
#ifndef FORAGE_GAME_H
#define FORAGE_GAME_H

#include <forage/error.h>
#include <forage/genome.h>
#include <forage/random.h>
#include <forage/settings.h>

FORAGE_BEGIN

enum { FORAGE_MAX_MEASURES = 30 };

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
    /* A game may take minutes, or run other programs. forage then plays one at a time on each
     * thread, records it, and plays none that no result needs, nor any in a command that only
     * reads. */
    bool costly;
    /* Raise it when the same settings would give other scores, and stored runs will know. */
    int version;
    const char *const *measures; /* NULL-terminated; in place of forage_game.measures */
    /* Self-play: a run keeps this many of its earlier leaders, and the last `rival_games` of each
     * generation's --games come with them. The other games are the fixed field, which alone makes
     * the history and every reported score. For `warm_up` generations, the two shares are swapped.
     */
    size_t rivals, rival_games, warm_up;
} forage_world;

/* Every one of the genomes plays each of the games. */
typedef struct {
    const void *genomes; /* one after another */
    size_t genome_count;
    int bot; /* above 0: forage_game.bots[bot - 1] plays in place of each genome */
    forage_stream stream;
    uint64_t first_game; /* a game is a function of the stream and its number */
    size_t game_count;
    struct forage_control *control; /* forage's own */
    const void *rivals; /* genomes to play against, one after another; see forage_world.rivals */
    size_t rival_count; /* 0 for the fixed field */
} forage_batch;

/* A long batch should ask this now and then, and return at once when it is true: the process is
 * saving its work. Whatever the batch has tallied is then dropped, and it is played again later. */
FORAGE_API bool forage_batch_stopped(const forage_batch *batch);

/* Ends the command with this error, for a game that cannot be played at all. Then return. */
FORAGE_API void forage_batch_fail(const forage_batch *batch, const forage_error *error);
/* Before failing: up to 8 kB of lines, such as a traceback, to be printed once ahead of the error.
 */
FORAGE_API void forage_batch_explain(const forage_batch *batch, const char *lines);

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

    /* In place of `play`: also writes the game's value of each measure. */
    double (*play_measured)(const forage_world *world, const void *genome, forage_rng *rng,
                            double *measures);

    /* NULL-terminated: settings that, when given, select this game without --game. */
    const char *const *selected_by;

    /* For genomes that can be written in several ways: the setting that names the way. */
    const char *notation;
    /* For a genome that does not say its own: NULL if it plainly fits no notation, another if it
     * plainly fits only that one, and otherwise the world's. */
    const char *(*guess_notation)(const forage_world *world, const void *genome);
    /* Rewrites the genome from that notation into the world's. */
    bool (*translate)(const forage_world *world, const char *notation, void *genome,
                      forage_error *error);

    const struct forage_replay *replay; /* lets the game be watched: see replay.h */

    /* For a game with a GPU kernel: whether this process may have a GPU. It must be quick. For a
     * long job in a world that is not costly, --backend auto then also opens one with FORAGE_CUDA,
     * and plays on the quicker. */
    bool (*has_gpu)(void);

    const struct forage_slots *slots; /* forage's own: how a simulator plays */
} forage_game;

FORAGE_END

#endif
