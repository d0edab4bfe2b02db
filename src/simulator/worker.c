#include "simulator/worker.h"

#include "simulator/values.h"
#include "simulator/workplace.h"

#include <stdatomic.h>

enum { LOADING_POLL_MILLISECONDS = 2 };

static const double WORKER_START_SECONDS = 20; /* not counted against --timeout */
static const double SILENT_SECONDS = 30;

size_t line_length(Bytes *said) {
    if (!said->size) return 0;
    bytes_keep_last(said, said->size - strspn(said->data, " \t\r\n"));
    const char *end = memchr(said->data, '\n', said->size);
    return end ? (size_t)(end - said->data) : said->size > LONGEST_REPLY ? said->size : 0;
}

void drop_line(Bytes *said, size_t length) { bytes_keep_last(said, said->size - length); }

bool start_lasting(Runner *runner) {
    child_close(&runner->child);
    runner->started = runner_clock();
    runner->has_played = false;
    if (!workplace_open_child(runner)) return false;
    child_start(&runner->child, &runner->simulator->solver->words);
    return true;
}

CallStatus await_more(Runner *runner, double deadline, int milliseconds) {
    Child *child = &runner->child;
    if (!child->running) return explain_ending(runner);
    if (runner->was_stopped) return CALL_STOPPED;
    runner->was_stopped = runner_is_stopped(runner); /* a last look, for an answer on its way */
    size_t before = child->said.size;
    double overdue = runner_clock() - deadline;
    runner_exchange(runner, overdue > 0 || runner->was_stopped ? 0 : milliseconds);
    /* It may be this thread that was held up, with the answer waiting. */
    bool has_news = !child->running || (child->said.size != before && !runner->was_overdue);
    runner->was_overdue = overdue > 0;
    return overdue > 0 && !has_news ? time_out(runner) : CALL_OK;
}

/* A new worker's first game begins when it reads its line. */
static CallStatus await_line(Runner *runner, size_t *length) {
    static atomic_flag hinted = ATOMIC_FLAG_INIT;
    Child *child = &runner->child;
    CallStatus attempt = CALL_OK;
    while (attempt == CALL_OK && !(*length = line_length(&child->said))) {
        double now = runner_clock();
        bool is_new = !runner->has_played;
        bool is_loading =
            is_new && child_unread(child) && now < runner->started + WORKER_START_SECONDS;
        if (is_loading) runner->began = now;
        if (is_new && now > runner->began + SILENT_SECONDS && !atomic_flag_test_and_set(&hinted))
            notice(
                "no answer from the worker yet; if its games are quick, make it flush each line");
        attempt = await_more(runner, runner->began + runner->simulator->timeout,
                             is_loading ? LOADING_POLL_MILLISECONDS : POLL_MILLISECONDS);
    }
    runner->has_played = true;
    return attempt;
}

/* A surplus result would shift each later score to the wrong genome, and may show only some games
 * later. So it ends the run: a retry would hide it. Other text after a result fails only that
 * attempt. */
static CallStatus check_in_step(Runner *runner) {
    Child *child = &runner->child;
    size_t extra = line_length(&child->said);
    bool early = child_unread(child) > strlen("}\n");
    if (!extra && !early) return CALL_OK;
    CallStatus attempt =
        early || read_reply(runner, child->said.data, extra) == CALL_OK ? CALL_UNFIT : CALL_FAILED;
    return end_as(attempt, runner,
                  "it must read each line and then answer with just one; anything else belongs "
                  "on stderr");
}

CallStatus ask_worker(Runner *runner, const Call *call) {
    Child *child = &runner->child;
    if (!child->running && !start_lasting(runner)) return CALL_UNSTARTED;
    bytes_add_text(&child->unsent, "{\"genes\": ");
    add_genes_as_json(&child->unsent, &runner->simulator->genes, call->genome);
    AUTO_FREE char *rest = formatted(", \"seed\": %u}\n", call_seed(call));
    bytes_add_text(&child->unsent, rest);
    size_t length;
    CallStatus attempt = await_line(runner, &length);
    if (attempt != CALL_OK) return attempt;
    attempt = read_reply(runner, child->said.data, length);
    drop_line(&child->said, length);
    return attempt == CALL_OK ? check_in_step(runner) : attempt;
}
