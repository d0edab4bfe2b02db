#include "evaluate/queue/known.h"

#include "base/hash.h"
#include "evaluate/queue/intake.h"

#include <string.h>

bool answer_if_known(Queue *queue, Ticket *ticket) {
    const Call *call = &ticket->job.call;
    ticket->key = call_key(call, ticket->company, hash_bytes(0, call->genome, queue->genome_bytes));
    Known *known = cache_at(&queue->cache, ticket->key);
    Ticket *twin = known->playing;
    if (known->is_known) {
        ticket->status = known->status;
        ticket->ignores_seed = known->ignores_seed;
        memcpy(ticket->tally, known->tally, queue->width * sizeof(double));
        tickets_add(&queue->answered[ticket->job.line], ticket);
    } else if (twin && twin->job.line == ticket->job.line && !twin->is_cancelled) {
        tickets_add(&twin->twins, ticket);
    } else {
        known->playing = ticket;
        /* An earlier turn's timeout counts, or turns shorter than two timeouts would never get past
         * this game. */
        if (known->has_timed_out && queue->example && queue->health.retries) {
            ticket->failures = (Failures){1, .is_timeout = true};
            ticket->failed_seconds = queue->timeout;
        }
        return false;
    }
    return true;
}

const double *learn_from_row(Queue *queue, const Evaluation *row) {
    const Result *result = &row->result;
    if (result->status == CALL_TIMEOUT ? queue->timeout > result->seconds
                                       : result->status > CALL_INVALID && !row->is_blamed)
        return NULL;
    if (result->status == CALL_OK && row->purpose != PURPOSE_REUSED) {
        if (!row->company && row->call.genome && result->seconds < queue->timeout)
            consider_example(queue, &row->call, result);
        note_duration(queue, result->seconds);
    }
    uint64_t genome_key =
        row->call.genome ? hash_bytes(0, row->call.genome, queue->genome_bytes) : row->genome_key;
    Known *known = cache_at(&queue->cache, call_key(&row->call, row->company, genome_key));
    if (known->is_known) return known->tally; /* a later row only checked it */
    known->has_timed_out = result->status == CALL_TIMEOUT && !row->is_blamed;
    if (known->has_timed_out) return NULL;
    Outputs outputs = result->outputs;
    *known = (Known){NULL, result->status, true, result->ignores_seed};
    readout_tally(&queue->recalled, queue->game, queue->world, &outputs, known->tally,
                  queue->width);
    return known->tally;
}
