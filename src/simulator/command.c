#include "simulator/command.h"

#include "base/tree.h"
#include "simulator/printed.h"
#include "simulator/values.h"
#include "simulator/workplace.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>

/* It is alone in its folder, where a script may have left the last game's files. */
static bool write_genome(Runner *runner, const double *genome) {
    const char *path = runner->workplace->genome_path;
    AUTO_FREE char *copy = formatted("%s", path);
    const char *folder = dirname(copy);
    AUTO_BYTES text = {0};
    add_genes_as_json(&text, &runner->simulator->genes, genome);
    bytes_add_text(&text, "\n");
    if (!empty_folder(AT_FDCWD, folder)) mkdir(folder, S_IRWXU);
    return put_file(path, text.data, text.size, DEFFILEMODE) ||
           failure(&runner->error, "cannot write %s: %s", path, strerror(errno));
}

/* Of a text that has lost its beginning, the first line may be cut short. */
static void drop_first_line(Bytes *text) {
    const char *end = memchr(text->data, '\n', text->size);
    if (end) bytes_keep_last(text, text->size - (size_t)(end - text->data));
}

/* On stdout, a bare number at the end has always been the result. */
static CallStatus read_printout(Runner *runner, const Bytes *text) {
    return attempt_of(printed_read(text->data, text->size, text != &runner->child.said,
                                   &runner->simulator->keys, &runner->reply, &runner->error));
}

static bool read_end_of(const char *path, Bytes *text) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    bool is_plain = file >= 0 && !fstat(file, &status) && S_ISREG(status.st_mode);
    bool is_cut = is_plain && status.st_size > LONGEST_PRINTOUT;
    if (is_cut) lseek(file, -LONGEST_PRINTOUT, SEEK_END);
    char chunk[1 << 16];
    ssize_t size = -1;
    while (is_plain && (size = read(file, chunk, sizeof chunk)) > 0)
        bytes_add(text, chunk, (size_t)size);
    if (file >= 0) close(file);
    if (is_cut && text->size) drop_first_line(text);
    return size == 0;
}

static CallStatus read_result_file(Runner *runner, const char *name) {
    const char *folder = runner->workplace->folder;
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    AUTO_FREE char *whole = realpath(path, NULL);
    AUTO_BYTES text = {0};
    if (!whole) return end_as(CALL_FAILED, runner, "it exited with status 0 and wrote no %s", name);
    if (!path_within(folder, whole) || !read_end_of(whole, &text))
        return end_as(CALL_FAILED, runner, "its %s is not a plain file within its folder", name);
    if (!text.size) return end_as(CALL_FAILED, runner, "it left %s empty", name);
    CallStatus attempt = read_printout(runner, &text);
    if (attempt != CALL_OK) error_add_context(&runner->error, name);
    return attempt;
}

static CallStatus read_result(Runner *runner) {
    const Child *child = &runner->child;
    const char *file = runner->simulator->solver->files.result;
    if (child->ending.status || child->ending.start_error) return explain_ending(runner);
    if (file) return read_result_file(runner, file);
    bool is_silent = strspn(child->said.data, " \t\r\n") == child->said.size;
    return is_silent ? explain_ending(runner) : read_printout(runner, &child->said);
}

static CallStatus await_end(Runner *runner) {
    Child *child = &runner->child;
    while (child->running) {
        bool late = runner_clock() > runner->began + runner->simulator->timeout;
        bool is_stopped = runner_is_stopped(runner);
        runner_exchange(runner, late || is_stopped ? 0 : POLL_MILLISECONDS);
        if (child->said.size > 2 * (size_t)LONGEST_PRINTOUT) {
            bytes_keep_last(&child->said, LONGEST_PRINTOUT);
            drop_first_line(&child->said);
        }
        if (is_stopped && child->running) return CALL_STOPPED;
        if (late && child->running) return time_out(runner);
    }
    return read_result(runner);
}

/* Quotes stdout in a failure's report, since many solvers print their errors there. */
static void quote_output(Child *child) {
    size_t size = min_size(child->said.size, KEPT_ERROR_BYTES / 4);
    if (!child->last_errors.size && size)
        bytes_add(&child->last_errors, child->said.data + child->said.size - size, size);
}

/* A keeper that is new may still be loading, which is no part of the game's time. */
static CallStatus open_keeper(Runner *runner) {
    if (!workplace_open_child(runner)) return CALL_UNSTARTED;
    child_end_input(&runner->child);
    while (!child_has_begun(&runner->child)) {
        if (runner_is_stopped(runner)) return CALL_STOPPED;
        usleep(500);
    }
    return CALL_OK;
}

CallStatus ask_command(Runner *runner, const Call *call) {
    const Solver *solver = runner->simulator->solver;
    Child *child = &runner->child;
    runner->ignores_seed = !solver->gives_seed;
    CallStatus attempt = child->keeper ? CALL_OK : open_keeper(runner);
    if (attempt != CALL_OK) return attempt;
    Blanks blanks = workplace_blanks(runner, call);
    AUTO_BYTES words = {0};
    if (!words_fill(&solver->words, &blanks, &words, &runner->error)) return CALL_UNFIT;
    if (blanks.used_path && !write_genome(runner, call->genome)) return CALL_UNSTARTED;
    bytes_keep_last(&child->said, 0);
    runner->began = runner_clock();
    child_start(child, &words);
    attempt = await_end(runner);
    if (attempt == CALL_FAILED || attempt == CALL_TIMEOUT) quote_output(child);
    return attempt;
}
