#include "simulator/command.h"

#include "simulator/values.h"
#include "simulator/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool open_for_commands(Runner *runner) {
    const char *base = getenv("TMPDIR");
    AUTO_FREE char *scratch = formatted("%s/forage-XXXXXX", base && *base == '/' ? base : "/tmp");
    if (!mkdtemp(scratch))
        return failure(&runner->error, "cannot make %s: %s; set TMPDIR", scratch, strerror(errno));
    free(runner->genome_path);
    runner->genome_path = formatted("%s/genome.json", scratch);
    bool opened = child_open(&runner->child, runner->simulator->workdir, scratch, &runner->error);
    if (!opened) rmdir(scratch);
    child_end_input(&runner->child);
    return opened;
}

static bool write_genome(Runner *runner, const double *genome) {
    AUTO_BYTES text = {0};
    add_genes_as_json(&text, &runner->simulator->genes, genome);
    unlink(runner->genome_path); /* ext4 flushes a file that is rewritten in place */
    FILE *file = fopen(runner->genome_path, "we");
    bool written = file && fprintf(file, "%s\n", text.data) > 0;
    if (file && fclose(file)) written = false;
    return written ||
           failure(&runner->error, "cannot write %s: %s", runner->genome_path, strerror(errno));
}

static Attempt read_last_line(Runner *runner) {
    const Bytes *said = &runner->child.said;
    size_t end = said->size;
    while (end && isspace((unsigned char)said->data[end - 1])) end--;
    size_t start = end;
    while (start && said->data[start - 1] != '\n' && said->data[start - 1] != '\r') start--;
    /* An object that was printed with indents ends in a lone brace, and starts a line. */
    if (end == start + 1 && said->data[start] == '}')
        while (start && (said->data[start] != '{' || said->data[start - 1] != '\n')) start--;
    return end ? read_reply(runner, said->data + start, end - start) : explain_ending(runner);
}

Attempt ask_command(Runner *runner, const Game *game) {
    const Simulator *simulator = runner->simulator;
    Child *child = &runner->child;
    if (!child->keeper && !open_for_commands(runner)) return NOT_STARTED;
    Blanks blanks = {&simulator->genes, game->genome, game->seed, runner->genome_path};
    AUTO_BYTES words = {0};
    if (!words_fill(&simulator->words, &blanks, &words, &runner->error)) return UNFIT;
    if (blanks.used_path && !write_genome(runner, game->genome)) return NOT_STARTED;
    bytes_keep_last(&child->said, 0);
    child_start(child, &words);
    for (double deadline = runner_clock() + simulator->timeout; child->running;) {
        if (!child_has_begun(child)) deadline = runner_clock() + simulator->timeout;
        bool late = runner_clock() > deadline;
        child_exchange(child, late ? 0 : POLL_MILLISECONDS);
        if (child->said.size > 4 * LONGEST_REPLY) bytes_keep_last(&child->said, 2 * LONGEST_REPLY);
        if (forage_batch_stopped(runner->batch)) return STOPPED;
        if (late && child->running) return time_out(runner);
    }
    bool clean = !child->ending.status && !child->ending.start_error;
    return clean ? read_last_line(runner) : explain_ending(runner);
}
