#include "evolution/progress.h"

#include "base/stop.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double BAR_SECONDS = 0.1, FIRST_LINE_SECONDS = 5, LONGEST_SILENCE_SECONDS = 600;

Progress progress_start(const char *unit, int64_t first, int64_t last, bool quiet) {
    const char *terminal = getenv("TERM");
    bool on_terminal = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    double now = clock_seconds();
    return (Progress){unit,        first,
                      last,        quiet,
                      on_terminal, false,
                      now,         now + (on_terminal ? BAR_SECONDS : FIRST_LINE_SECONDS),
                      .busy = NAN, .seconds_left = NAN};
}

static void draw_bar(double fraction, const char *text) {
    enum { WIDTH = 16, FRAME = WIDTH + 4 };
    char bar[WIDTH + 1] = "";
    for (int i = 0; i < WIDTH; i++) bar[i] = i < fraction * WIDTH ? '#' : '.';
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r[%s] %.*s\033[K", bar, (window.ws_col > FRAME ? window.ws_col : 80) - FRAME,
            text);
}

static void show(Progress *progress, double now, double fraction, const char *text) {
    if (progress->on_terminal) draw_bar(fraction, text);
    else notice("%s", text);
    progress->drawn = progress->on_terminal;
    progress->next =
        now + (progress->on_terminal ? BAR_SECONDS
                                     : fmin(now - progress->start, LONGEST_SILENCE_SECONDS));
}

void progress_show(Progress *progress, int64_t reached, double best) {
    if (progress->quiet || reached <= progress->first) return;
    double now = clock_seconds(), elapsed = now - progress->start;
    if (now < progress->next) return;
    double rate = (double)(reached - progress->first) / elapsed;
    bool timed = progress->seconds > 0;
    double left =
        timed ? fmax(progress->seconds - elapsed, 0) : (double)(progress->last - reached) / rate;
    if (!timed && !isnan(progress->seconds_left)) left = progress->seconds_left;
    AUTO_FREE char *text = formatted("%s %" PRId64, progress->unit, reached);
    if (!timed) append(&text, "/%" PRId64, progress->last);
    append(&text, ", %.4g/s, %s left", rate, duration_text(left).text);
    if (!isnan(progress->busy)) append(&text, ", busy %.0f%%", 100 * progress->busy);
    if (!isnan(best)) append(&text, ", best %.5g", best);
    show(progress, now,
         timed ? elapsed / progress->seconds : (double)reached / (double)progress->last, text);
}

void progress_show_games(Progress *progress, const char *stage, int64_t number, size_t done,
                         size_t games) {
    double now = clock_seconds();
    if (progress->quiet || now < progress->next) return;
    AUTO_FREE char *text =
        formatted("%s %" PRId64 ": %zu of %zu games", stage, number, done, games);
    if (progress->seconds_left > 0)
        append(&text, ", %s left", duration_text(progress->seconds_left).text);
    if (!isnan(progress->busy)) append(&text, ", busy %.0f%%", 100 * progress->busy);
    show(progress, now, (double)done / (double)games, text);
}

void progress_clear(Progress *progress) {
    if (progress->drawn) fputs("\r\033[K", stderr);
    progress->drawn = false;
}
