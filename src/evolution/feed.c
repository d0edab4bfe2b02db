#include "evolution/feed.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <math.h>

/* --order auto changes to arrival once slots have idled for COSTLY_WAITING of a window. Below
 * QUICKEST_GAME_SECONDS they are waiting for the root, and no order would help. */
static const double COSTLY_WAITING = 1.0 / 3, WINDOW_SECONDS = 10, QUICKEST_GAME_SECONDS = 1e-3;

/* A duplicate of a game that is being played takes no slot. Without a limit, a converged search
 * would be asked for ever to fill the idle ones. */
enum { MOST_GAMES_OUT_A_SLOT = 4 };

static void submit_games(Study *study, Queue *queue) {
    for (StudyGame game; study_next_game(study, &game);)
        queue_submit(queue, &(Job){LINE_SEARCH, game.tag, game.call, game.purpose, game.place});
}

static bool take_answers(Study *study, Queue *queue) {
    bool any = false;
    for (Answer answer; queue_take(queue, LINE_SEARCH, &answer); any = true)
        study_take_game(study, answer.tag, answer.tally, answer.status, answer.ignores_seed);
    return any;
}

static bool waiting_is_costly(Feed *feed, const Queue *queue) {
    double now = clock_seconds();
    if (feed->window_began > 0 && now < feed->window_began + WINDOW_SECONDS) return false;
    Usage usage = queue_usage(queue), before = feed->at_window;
    bool is_costly = feed->window_began > 0 && !(usage.mean_seconds < QUICKEST_GAME_SECONDS) &&
                     usage.idle_seconds - before.idle_seconds >
                         COSTLY_WAITING * (usage.slot_seconds - before.slot_seconds);
    feed->at_window = usage;
    feed->window_began = now;
    return is_costly;
}

static bool change_order(Feed *feed, Study *study, const Queue *queue) {
    if (study->order.is_by_arrival || order_is_scripted(&study->order) ||
        !study->asked.members.size || feed->wish == ORDER_STAYS ||
        (feed->wish == ORDER_MAY_CHANGE && !waiting_is_costly(feed, queue)))
        return false;
    if (feed->wish == ORDER_MAY_CHANGE && !feed->is_quiet)
        notice("waiting for each generation's slowest game leaves the workers idle, so results now "
               "reach the search as they arrive; run --replay repeats this run, and --order fixed "
               "prevents the change");
    study_change_order(study);
    return true;
}

static bool wants_batch(const Feed *feed, const Study *study, const Queue *queue) {
    if (!study->order.is_by_arrival || order_is_scripted(&study->order) || !queue_is_hungry(queue))
        return false;
    size_t games = study->asked.games, batch = study_players(study) * games;
    double asked_for = (double)((size_t)study->told + study->asked.members.size) * (double)games;
    return asked_for + (double)batch <= feed->most_games &&
           study->games_out < MOST_GAMES_OUT_A_SLOT * queue_slots(queue) + batch;
}

static bool advance(Feed *feed, Study *study, const Population *population, const Queue *queue) {
    int64_t batches = study->batches;
    double start = clock_seconds();
    bool has_advanced = change_order(feed, study, queue) || study_step(study, population);
    if (!has_advanced && wants_batch(feed, study, queue)) study_ask(study, population);
    if (study->batches == batches) return has_advanced;
    feed->asking_seconds += clock_seconds() - start;
    return true;
}

static bool await_news(const Study *study, Evaluator *evaluator) {
    if (!queue_wait(evaluator_queue(evaluator))) return false;
    Pulse *pulse = evaluator_pulse(evaluator);
    if (!pulse_is_due(pulse, clock_seconds())) return true;
    size_t games = study->asked.games;
    if (study->order.is_by_arrival) {
        pulse_beat(pulse, (size_t)(study->arrivals - study->told) * games,
                   study_players(study) * games);
    } else {
        size_t all = study->asked.members.size * games + study->repeats.members.size;
        pulse_beat(pulse, all - study->games_out, all);
    }
    return true;
}

bool feed_generation(Feed *feed, Study *study, const Population *population, Evaluator *evaluator,
                     const SideTasks *side_tasks) {
    Queue *queue = evaluator_queue(evaluator);
    queue_bookkeeping(queue)->generation = study->generation;
    bool is_going = true;
    for (submit_games(study, queue); is_going && !study_is_ready(study);
         submit_games(study, queue)) {
        if (study->order.is_by_arrival) queue_limit(queue, feed->width);
        if (advance(feed, study, population, queue) || take_answers(study, queue)) continue;
        if (queue_dispatch(queue)) continue; /* slots may still be free */
        do_side_tasks(side_tasks, 1);
        side_tasks = NULL;
        is_going = await_news(study, evaluator);
    }
    do_side_tasks(side_tasks, study->threads);
    return is_going;
}

/* Games that are still out are cancelled, but one that ends anyway is in the record, and so must
 * count. A replay or a resume instead waits for exactly those that counted before. */
bool feed_finish(Study *study, Evaluator *evaluator) {
    Queue *queue = evaluator_queue(evaluator);
    submit_games(study, queue);
    if (!order_is_scripted(&study->order)) queue_cancel(queue, LINE_SEARCH);
    while (queue_awaits_cancelled(queue))
        if (!await_news(study, evaluator)) return false;
    for (take_answers(study, queue); !study_count_latecomers(study); take_answers(study, queue))
        if (!await_news(study, evaluator)) return false;
    queue_cancel(queue, LINE_SEARCH);
    queue_limit(queue, SIZE_MAX);
    return true;
}
