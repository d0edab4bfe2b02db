#include "simulator/chatter.h"

#include "base/stop.h"
#include "base/text.h"
#include "parallel/launcher.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MOST_LINES = 5, MOST_BYTES = 1000 };
static const double FIRST_PAUSE_SECONDS = 3;

static atomic_bool is_over;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static double next, pause_seconds;
static char *shown;

static void add_last_lines(char **text, const Bytes *said) {
    if (!said->size) return;
    AUTO_FREE char *tail =
        formatted("%s", said->data + said->size - min_size(said->size, MOST_BYTES));
    char *lines[MOST_LINES], *rest = tail;
    size_t count = 0;
    for (char *line; (line = strsep(&rest, "\r\n"));)
        if (*line) lines[count++ % MOST_LINES] = line;
    for (size_t i = count - min_size(count, MOST_LINES); i < count; i++) {
        make_printable(lines[i % MOST_LINES]);
        append(text, "    | %s\n", lines[i % MOST_LINES]);
    }
}

static void show(const Bytes *output, const Bytes *errors) {
    char *text = formatted("%s", "");
    add_last_lines(&text, output);
    add_last_lines(&text, errors);
    if (*text && (!shown || strcmp(text, shown) != 0))
        fprintf(stderr, "forage: no game has ended yet; the simulator says:\n%s", text);
    free(shown);
    shown = text;
}

/* The pauses double, and only the first rank speaks, so the log stays short. */
void chatter_offer(const Bytes *output, const Bytes *errors) {
    if (is_over || !(output->size || errors->size) || pthread_mutex_trylock(&mutex)) return;
    if (clock_seconds() >= next) {
        if (pause_seconds > 0) show(output, errors);
        else if (launch_of_this_process().rank) is_over = true;
        pause_seconds = pause_seconds > 0 ? 2 * pause_seconds : FIRST_PAUSE_SECONDS;
        next = clock_seconds() + pause_seconds;
    }
    pthread_mutex_unlock(&mutex);
}

void chatter_end(void) {
    if (!is_over) is_over = true; /* so that quick games on many threads only read it */
}
