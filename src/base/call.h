/* One call of a slow game, and what came of it. */
#ifndef BASE_CALL_H
#define BASE_CALL_H

#include <forage/random.h>
#include <stddef.h>

/* Which game: it is a function of the stream and its number. */
typedef struct {
    const void *genome;
    forage_stream stream;
    uint64_t number;
} Call;

/* What a simulator is given: it fits any language's integer, and is never 0, which some take for
 * "none". */
static inline uint32_t call_seed(const Call *call) {
    forage_rng rng = forage_rng_open(call->stream, call->number);
    return 1 + forage_rng_below(&rng, INT32_MAX);
}

/* The record stores the first four. */
typedef enum {
    CALL_OK,
    CALL_INVALID, /* an objective or a constraint is not finite */
    CALL_FAILED,  /* perhaps because of the genome, perhaps by chance */
    CALL_TIMEOUT,
    CALL_UNSTARTED, /* perhaps by chance, but no genome is to blame */
    CALL_UNFIT,     /* the simulator does not fit the run, so trying again would not help */
    CALL_STOPPED    /* cut short by forage, and so never reported */
} CallStatus;

/* Every number that a call returned. An array's are named like r[3]. */
typedef struct {
    size_t count;
    const double *values;
    const char *names; /* one after another, each with its NUL */
    size_t names_size;
} Outputs;

/* It owns nothing. A text that does not apply is "". */
typedef struct {
    CallStatus status;
    bool ignores_seed;       /* the simulator was not given it */
    double started, seconds; /* since 1970; and without the time to start a lasting process */
    Outputs outputs;         /* with every objective and constraint, if it is ok or invalid */
    const char *reason;      /* one line, for the other statuses */
    const char *errors;      /* and then the end of its stderr */
    const char *kept;        /* the path to which its folder was moved; see Bundle */
} Result;

typedef enum { PURPOSE_SEARCH, PURPOSE_CHECK, PURPOSE_FINAL, PURPOSE_REUSED } Purpose;

/* A row of the record. It owns nothing. */
typedef struct {
    int64_t id; /* its place in the record, from 0 */
    int64_t generation;
    Purpose purpose;
    Call call;
    uint64_t company; /* a hash of the game's bot and rivals; 0 if it has none */
    Result result;
    bool is_blamed; /* it failed, and with this its genome was found to be the cause */
    int slot;       /* among those of all ranks */
    const char *host;
    uint64_t genome_key; /* where the record has this in place of the genome; otherwise 0 */
    bool is_retry; /* of a game that failed, or to test a slot; only the log and summary know */
} Evaluation;

#endif
