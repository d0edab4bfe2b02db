/* A rank other than the root: passes errands to its slots, and their news back. */
#include "evaluate/queue/staff.h"

#include "base/stop.h"
#include "base/threads.h"
#include "evaluate/queue/slot_threads.h"
#include "parallel/messages.h"

#include <stdlib.h>

/* How often a rank looks up while all its slots are playing. */
static const double WATCH_SECONDS = 0.02;

static int errands_ended(const Parcel *news) {
    int ended = 0;
    for (const uint8_t *at = news->bytes; at < news->bytes + news->size;)
        ended += news_read(&at).kind == NEWS_ERRAND_ENDS;
    return ended;
}

static void serve(Mailbox *mailbox, SlotThreads *threads, int free_slots) {
    Parcel errand = {0};
    for (double last_news = clock_seconds(); !job_loss();) {
        Message message;
        bool received = message_receive(mailbox, &message);
        if (received && message.tag == TAG_LEAVE) break;
        if (received && message.tag == TAG_CANCEL)
            slot_threads_cancel(threads, *(const int *)message.bytes);
        if (received && message.tag == TAG_ERRAND) {
            parcel_copy(&errand, message.bytes, message.size);
            slot_threads_start(threads, &errand);
            free_slots--;
        }
        bool is_needed = free_slots || (!IS_SIMULATED && !messages_have_gone(mailbox));
        double nap = is_needed ? nap_seconds(clock_seconds() - last_news) : WATCH_SECONDS;
        const Parcel *news = slot_threads_news(threads, received ? 0 : nap);
        if (received || news->size) last_news = clock_seconds();
        if (!news->size) continue;
        free_slots += errands_ended(news);
        message_send(mailbox, 0, TAG_NEWS, &(Part){news->bytes, news->size}, 1);
        if (IS_SIMULATED) messages_flush(mailbox); /* it has no other way to free its buffers */
    }
    free(errand.bytes);
}

void staff_serve(const Team *team, const forage_game *game, const forage_world *world,
                 int threads) {
    Arrival arrival;
    forage_error shown_by_root;
    if (!slot_threads_plan(team, game, world, threads, &arrival, &shown_by_root)) return;
    Mailbox *mailbox = team_mailbox(team);
    SlotThreads *own = slot_threads_open(game, world, arrival.slots);
    message_send(mailbox, 0, TAG_ARRIVED, &(Part){&arrival, sizeof arrival}, 1);
    serve(mailbox, own, arrival.slots);
    slot_threads_close(own);
    message_send(mailbox, 0, TAG_LEFT, NULL, 0);
    messages_flush(mailbox);
}
