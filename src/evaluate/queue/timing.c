#include "evaluate/queue/timing.h"

#include "base/stop.h"
#include "base/text.h"

#include <math.h>

static const double GUESSED_START_SECONDS = 1.5;
/* A busy node can add a second to the quickest game. */
static const double LEAST_OVERDUE_SECONDS = 3, OVERDUE_MEANS = 10;
/* How long a planned stop may wait for a turn's first game: at most the first, which is less than a
 * Slurm job's warning of its end, and at least the second. */
static const double LONGEST_GRACE_SECONDS = 20, FIRST_GAME_SECONDS = 3;

double seconds_in_game(const Queue *queue, const Desk *desk, double now) {
    double start_up = queue->durations.start_up;
    if (isnan(start_up)) start_up = queue->game->slots ? GUESSED_START_SECONDS : 0;
    if (desk->chore_since > 0) now = desk->chore_since;
    bool is_playing = desk->is_busy && desk->tickets.first && !desk->is_cancelled;
    return is_playing ? fmax(now - desk->since - (desk->is_warm ? 0 : start_up), 0) : 0;
}

void count_time(Queue *queue, double now, double waited, size_t busy) {
    size_t usable = (size_t)staff_usable(queue->staff);
    size_t fit = min_size(usable, queue->slots - (size_t)queue->health.slots_down);
    queue->usage.slot_seconds += (double)usable * (now - queue->counted_until);
    if (fit > busy) queue->usage.idle_seconds += (double)(fit - busy) * waited;
    queue->counted_until = now;
}

/* Under a timeout, a game that hangs fails, and is named then. */
void name_overdue_games(Queue *queue, double now) {
    if (!queue->durations.count || isfinite(queue->timeout)) return;
    double games = (double)max_size(queue->world->batch_genomes, 1), usual = mean_seconds(queue);
    double limit = fmax(games * fmax(OVERDUE_MEANS * usual, 2 * queue->durations.longest),
                        LEAST_OVERDUE_SECONDS);
    for (Desk *desk = queue->desks; desk < queue->desks + queue->slots; desk++) {
        if (desk->is_named || seconds_in_game(queue, desk, now) < limit) continue;
        desk->is_named = true;
        log_overdue(&queue->log, &desk->tickets.first->job.call, now - desk->since, usual);
    }
}

/* A game that hangs must not keep a turn going, so the wait is only as long as games take. */
static double grace_end(const Queue *queue, double now) {
    const Durations *durations = &queue->durations;
    double latest = queue->stopped_at + LONGEST_GRACE_SECONDS;
    if (!durations->count && stop_reason() != STOP_TIME_UP) return latest;
    double began = queue->busy ? queue->last_dispatch : now;
    return fmin(latest, began + FIRST_GAME_SECONDS + 2 * durations->longest);
}

bool stop_can_wait(Queue *queue, double now) {
    if (stop_exit_status()) return false;
    if (queue->stopped_at == 0) {
        queue->stopped_at = now;
        queue->is_in_grace = !queue->usage.games_played;
    }
    if (!queue->is_in_grace) return false;
    if (!queue->usage.games_played) return now < grace_end(queue, now);
    /* The games that began with the one that has finished are likely to be nearly done. */
    if (queue->grace_end == 0) queue->grace_end = now + (now - queue->last_dispatch) / 4;
    return queue->busy && now < queue->grace_end;
}

void explain_short_turn(const Queue *queue, double now) {
    if (stop_exit_status() || !stop_reason() || queue->has_failed || queue->log.overdue.given)
        return;
    double turn = queue->stopped_at - queue->opened;
    if (queue->durations.count && queue->is_in_grace && queue->durations.shortest > turn)
        notice("a game takes %s, which is longer than this whole turn of %s; make the turns longer",
               duration_text(mean_seconds(queue)).text, duration_text(turn).text);
    else if (queue->busy && !queue->usage.games_played)
        notice("no game ended in this whole turn of %s; make the turns longer than a game, or "
               "give --timeout if games hang",
               duration_text(now - queue->opened).text);
}
