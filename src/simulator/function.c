#include "simulator/function.h"

#include "simulator/solver.h"
#include "simulator/worker.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

/* Each module's name and then its text, in the order of their imports; NULL ends them. */
extern const char *const python_modules[];

enum { MOST_GAMES_AHEAD = 1024, MOST_BYTES_AHEAD = 1 << 20, PIECE_BYTES = 1 << 16 };

/* As in worker/forage_results.py. */
typedef struct {
    uint16_t kind, had_seed;
    uint32_t size;
    double seconds;
} FrameHead;
enum { SAYS_VALUES, SAYS_NAMES, SAYS_FAILED, SAYS_UNFIT };

/* The working folder is taken off sys.path, or a signal.py there would hide Python's own. */
void python_words(Bytes *words) {
    const char *named = getenv("FORAGE_PYTHON");
    const char *const all[] = {
        named && *named ? named : "python3", "-c",
        "import sys; sys.path = list(filter(None, sys.path)); import json; "
        "job = json.loads(sys.stdin.buffer.readline()); "
        "own = {name: type(sys)(name) for name in job['modules']}; sys.modules.update(own); "
        "[exec(text, vars(own[name])) for name, text in job['modules'].items()]; "
        "own['forage_worker'].serve(job)"};
    for (size_t i = 0; i < COUNT_OF(all); i++) bytes_add(words, all[i], strlen(all[i]) + 1);
}

static void send_job(Runner *runner) {
    const Simulator *simulator = runner->simulator;
    json_t *modules = json_object(), *keys = json_array(), *arrays = json_array();
    for (const char *const *module = python_modules; *module; module += 2)
        json_object_set_new(modules, module[0], json_string(module[1]));
    for (size_t key = 0; key < simulator->keys.count; key++) {
        json_array_append_new(keys, json_string(simulator->keys.names[key]));
        if (simulator->keys.folds[key] != FOLD_NONE)
            json_array_append(arrays, json_array_get(keys, key));
    }
    json_auto_t *job =
        json_pack("{so ss so so so sb}", "modules", modules, "function",
                  simulator->solver->function, "genes", json_deep_copy(simulator->genes.layout),
                  "keys", keys, "arrays", arrays, "batch", simulator->batch > 0);
    AUTO_FREE char *line = json_dumps(job, JSON_COMPACT);
    bytes_add_text(&runner->child.unsent, line);
    bytes_add_text(&runner->child.unsent, "\n");
}

static CallStatus take_reason(Runner *runner, CallStatus attempt, const char *reason,
                              size_t length) {
    attempt = end_as(attempt, runner, "%.*s", (int)length, reason);
    child_exchange(&runner->child, 0); /* for the traceback */
    return attempt;
}

/* Imports may take minutes on a shared disk, so they have no time limit. */
static CallStatus start_python(Runner *runner) {
    if (!start_lasting(runner)) return CALL_UNSTARTED;
    send_job(runner);
    runner->python.heard = 0;
    Bytes *said = &runner->child.said;
    for (;;) {
        size_t length = line_length(said);
        CallStatus attempt = length ? CALL_OK : await_more(runner, INFINITY, POLL_MILLISECONDS);
        if (attempt != CALL_OK) return attempt == CALL_FAILED ? CALL_UNSTARTED : attempt;
        if (!length) continue;
        if (*said->data == '!')
            return take_reason(runner, CALL_UNSTARTED, said->data + 1, length - 1);
        runner->python.takes_seed = !strncmp(said->data, "forage ready 1\n", length + 1);
        bool is_ready =
            runner->python.takes_seed || !strncmp(said->data, "forage ready 0\n", length + 1);
        drop_line(said, length + is_ready);
        if (!is_ready) continue;
        bytes_keep_last(&runner->child.last_errors, 0); /* what its imports said is no game's */
        return CALL_OK;
    }
}

/* Sends several games ahead, since a quick one takes less time than a round trip to forage. They go
 * in pieces, so that little is buffered for the pipe. */
static CallStatus send_games(Runner *runner, const Call *calls, size_t count) {
    const Simulator *simulator = runner->simulator;
    Child *child = &runner->child;
    size_t genome_bytes = simulator->genes.length * sizeof(double);
    size_t most = min_size(MOST_GAMES_AHEAD, 1 + MOST_BYTES_AHEAD / genome_bytes);
    uint32_t sent = (uint32_t)min_size(count, simulator->batch ? simulator->batch : most);
    if (!runner->has_played && simulator->batch * genome_bytes > PIECE_BYTES)
        fcntl(child->input[1], F_SETPIPE_SZ, MOST_BYTES_AHEAD);
    runner->has_played = true;
    bytes_add(&child->unsent, &sent, sizeof sent);
    for (size_t i = 0; i < sent; i++)
        bytes_add(&child->unsent, &(uint32_t){call_seed(&calls[i])}, sizeof(uint32_t));
    double deadline = runner_clock() + simulator->timeout;
    for (size_t i = 0; i < sent; i++) {
        while (child->unsent.size >= PIECE_BYTES) {
            CallStatus attempt = await_more(runner, deadline, 0);
            if (attempt != CALL_OK) return attempt;
            if (child->unsent.size) poll(&(struct pollfd){child->input[1], POLLOUT}, 1, 1);
        }
        bytes_add(&child->unsent, calls[i].genome, genome_bytes);
    }
    runner->python.awaited = sent;
    runner->python.clock = runner_clock();
    return CALL_OK;
}

/* The body of the next message, if all of that has come. */
static const char *take_message(Runner *runner, FrameHead *header) {
    const Bytes *said = &runner->child.said;
    size_t *heard = &runner->python.heard;
    if (said->size - *heard < sizeof *header) return NULL;
    memcpy(header, said->data + *heard, sizeof *header);
    if (said->size - *heard - sizeof *header < header->size) return NULL;
    *heard += sizeof *header + header->size;
    return said->data + *heard - header->size;
}

/* Waking for each reply would cost more than a quick game. No game is quicker than this nap. */
static void let_replies_gather(Runner *runner) {
    enum { FEWEST_GAMES = 16, MICROSECONDS_A_GAME = 2 };
    if (runner->simulator->batch || runner->python.awaited < FEWEST_GAMES) return;
    runner_exchange(runner, 0);
    usleep((unsigned)runner->python.awaited * MICROSECONDS_A_GAME);
}

static CallStatus await_message(Runner *runner, FrameHead *header, const char **body) {
    if ((*body = take_message(runner, header))) return CALL_OK;
    Bytes *said = &runner->child.said;
    bytes_keep_last(said, said->size - runner->python.heard);
    runner->python.heard = 0;
    double deadline = runner_clock() + runner->simulator->timeout;
    let_replies_gather(runner);
    CallStatus attempt = CALL_OK;
    while (attempt == CALL_OK && !(*body = take_message(runner, header)))
        attempt = await_more(runner, deadline, POLL_MILLISECONDS);
    return attempt;
}

static CallStatus await_reply(Runner *runner, bool *sound) {
    Exchange *python = &runner->python;
    runner->began = python->clock;
    FrameHead header;
    const char *body;
    for (;;) {
        CallStatus attempt = await_message(runner, &header, &body);
        if (attempt != CALL_OK) return attempt;
        if (header.kind != SAYS_NAMES) break;
        bytes_keep_last(&python->names, 0);
        bytes_add(&python->names, body, header.size);
    }
    python->awaited--;
    runner->ended = python->clock += header.seconds;
    runner->ignores_seed = !header.had_seed;
    *sound = header.kind != SAYS_VALUES;
    if (*sound)
        return take_reason(runner, header.kind == SAYS_UNFIT ? CALL_UNFIT : CALL_FAILED, body,
                           header.size);
    reply_clear(&runner->reply);
    bytes_add(&runner->reply.names, python->names.data, python->names.size);
    bytes_add(&runner->reply.values, body, header.size);
    return settle_reply(runner);
}

CallStatus ask_function(Runner *runner, const Call *calls, size_t count, bool *sound) {
    CallStatus attempt = runner->child.keeper ? CALL_OK : start_python(runner);
    if (attempt == CALL_OK && !runner->python.awaited) attempt = send_games(runner, calls, count);
    return attempt == CALL_OK ? await_reply(runner, sound) : attempt;
}
