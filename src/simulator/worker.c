#include "simulator/worker.h"

#include "simulator/values.h"

#include <math.h>
#include <stdatomic.h>
#include <unistd.h>

extern const char python_worker[]; /* worker.py */

enum { MOST_SENT_AHEAD = 128, MOST_BYTES_AHEAD = 1 << 16 };

static const double WORKER_START_SECONDS = 20; /* not counted against --timeout */
static const double SILENT_SECONDS = 30;

/* The length of the first whole line that it has said, or of a too long one; else 0. */
static size_t line_length(Bytes *said) {
    if (!said->size) return 0;
    bytes_keep_last(said, said->size - strspn(said->data, " \t\r\n"));
    const char *end = memchr(said->data, '\n', said->size);
    return end ? (size_t)(end - said->data) : said->size > LONGEST_REPLY ? said->size : 0;
}

static void drop_line(Bytes *said, size_t length) { bytes_keep_last(said, said->size - length); }

/* PLAYED once there is a line, which is `length` long. */
static Attempt await_line(Runner *runner, double timeout, size_t *length) {
    static atomic_flag hinted = ATOMIC_FLAG_INIT;
    Child *child = &runner->child;
    double start = runner_clock();
    bool is_new = runner->simulator->way == BY_WORKER && runner->ready == 0;
    for (bool late = false; !(*length = line_length(&child->said));) {
        if (!child->running) return explain_ending(runner);
        if (forage_batch_stopped(runner->batch)) return STOPPED;
        if (late) return time_out(runner);
        double now = runner_clock();
        if (is_new && child_unread(child) && now < runner->started + WORKER_START_SECONDS)
            start = now;
        if (is_new && now > start + SILENT_SECONDS && !atomic_flag_test_and_set(&hinted))
            notice(
                "no answer from the worker yet; if its games are quick, make it flush each line");
        late = now > start + timeout;
        child_exchange(child, late ? 0 : POLL_MILLISECONDS);
    }
    return PLAYED;
}

static bool start_worker(Runner *runner) {
    child_close(&runner->child);
    runner->started = runner_clock();
    runner->ready = 0;
    if (!child_open(&runner->child, runner->simulator->workdir, "", &runner->error)) return false;
    child_start(&runner->child, &runner->simulator->words);
    return true;
}

/* A result too many gives genomes each other's scores, and may show only some games later. So it
 * ends the run: a retry would hide it. Other words after a result cost only that attempt. */
static Attempt check_in_step(Runner *runner) {
    Child *child = &runner->child;
    size_t extra = line_length(&child->said);
    bool early = child_unread(child) > strlen("}\n");
    if (!extra && !early) return PLAYED;
    Attempt attempt =
        early || read_reply(runner, child->said.data, extra) == PLAYED ? UNFIT : FAILED;
    return end_as(attempt, runner,
                  "it must read each line and then answer with just one; anything else belongs "
                  "on stderr");
}

Attempt ask_worker(Runner *runner, const Game *game) {
    Child *child = &runner->child;
    if (!child->running && !start_worker(runner)) return NOT_STARTED;
    bytes_add_text(&child->unsent, "{\"genes\": ");
    add_genes_as_json(&child->unsent, &runner->simulator->genes, game->genome);
    AUTO_FREE char *rest = formatted(", \"seed\": %u}\n", game->seed);
    bytes_add_text(&child->unsent, rest);
    size_t length;
    Attempt attempt = await_line(runner, runner->simulator->timeout, &length);
    if (attempt != PLAYED) return attempt;
    runner->ready = runner_clock();
    attempt = read_reply(runner, child->said.data, length);
    drop_line(&child->said, length);
    return attempt == PLAYED ? check_in_step(runner) : attempt;
}

/* The working folder leaves the path, as a signal.py there would take the place of Python's. */
void python_words(Bytes *words) {
    const char *named = getenv("FORAGE_PYTHON");
    const char *const all[] = {named && *named ? named : "python3", "-c",
                               "import sys; sys.path = list(filter(None, sys.path)); import json; "
                               "job = json.loads(sys.stdin.buffer.readline()); "
                               "exec(job['code']); serve(job)"};
    for (size_t i = 0; i < COUNT_OF(all); i++) bytes_add(words, all[i], strlen(all[i]) + 1);
}

/* The worker's side of this is worker.py. */
static void brief_python(Runner *runner) {
    const Simulator *simulator = runner->simulator;
    json_t *keys = json_array();
    for (size_t i = 0; i < simulator->keys.count; i++)
        json_array_append_new(keys, json_string(simulator->keys.names[i]));
    json_auto_t *job =
        json_pack("{ss ss so so}", "code", python_worker, "function", simulator->text, "genes",
                  json_deep_copy(simulator->genes.layout), "keys", keys);
    AUTO_FREE char *line = json_dumps(job, JSON_COMPACT);
    bytes_add_text(&runner->child.unsent, line);
    bytes_add_text(&runner->child.unsent, "\n");
}

static Attempt take_exception(Runner *runner, Attempt attempt, size_t length) {
    Bytes *said = &runner->child.said;
    attempt = end_as(attempt, runner, "%.*s", (int)length - 1, said->data + 1);
    drop_line(said, length);
    child_exchange(&runner->child, 0); /* for the traceback */
    return attempt;
}

/* Imports may take minutes on a shared disk, so they have no time limit. */
static Attempt start_python(Runner *runner) {
    if (!start_worker(runner)) return NOT_STARTED;
    brief_python(runner);
    Bytes *said = &runner->child.said;
    for (size_t length; runner->ready == 0; drop_line(said, length)) {
        Attempt attempt = await_line(runner, INFINITY, &length);
        if (attempt != PLAYED) return attempt == FAILED ? NOT_STARTED : attempt;
        if (*said->data == '!') return take_exception(runner, NOT_STARTED, length);
        if (!strncmp(said->data, "forage ready\n", length + 1)) runner->ready = runner_clock();
    }
    return PLAYED;
}

/* Python is kept busy: a quick game takes less time than a word with forage. */
static void send_ahead(Runner *runner, const Game *games, size_t count) {
    Bytes *unsent = &runner->child.unsent;
    size_t genome_bytes = runner->simulator->genes.length * sizeof(double);
    size_t most = min_size(MOST_SENT_AHEAD, 1 + MOST_BYTES_AHEAD / genome_bytes);
    if (runner->sent_ahead > most / 2) return;
    for (; runner->sent_ahead < min_size(count, most); runner->sent_ahead++) {
        const Game *game = &games[runner->sent_ahead];
        const uint32_t header[] = {runner->round, game->seed};
        bytes_add(unsent, header, sizeof header);
        bytes_add(unsent, game->genome, genome_bytes);
    }
}

/* Waking for each reply would cost more than a quick game. No game is quicker than this nap. */
static void let_replies_gather(Runner *runner) {
    enum { FEWEST_GAMES = 24, MICROSECONDS_A_GAME = 2 };
    if (runner->sent_ahead < FEWEST_GAMES || line_length(&runner->child.said)) return;
    child_exchange(&runner->child, 0);
    if (!line_length(&runner->child.said))
        usleep((unsigned)runner->sent_ahead * MICROSECONDS_A_GAME);
}

Attempt ask_python(Runner *runner, const Game *games, size_t count, bool *sound) {
    enum { LIFE_PER_START = 10 };
    Attempt attempt = runner->child.keeper ? PLAYED : start_python(runner);
    if (attempt != PLAYED) return attempt;
    send_ahead(runner, games, count);
    let_replies_gather(runner);
    size_t length;
    attempt = await_line(runner, runner->simulator->timeout, &length);
    if (attempt != PLAYED) return attempt;
    runner->sent_ahead--;
    Bytes *said = &runner->child.said;
    if (*said->data == '!') {
        /* The exception may have spoilt its state. Replace it, as often as that is cheap. */
        *sound =
            runner_clock() - runner->ready < LIFE_PER_START * (runner->ready - runner->started);
        return take_exception(runner, FAILED, length);
    }
    attempt = read_reply(runner, said->data, length);
    drop_line(said, length);
    return attempt;
}
