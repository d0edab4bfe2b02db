#include "evaluate/queue/tickets.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

void tickets_add(Tickets *list, Ticket *ticket) {
    ticket->next = NULL;
    *(list->first ? &list->last->next : &list->first) = ticket;
    list->last = ticket;
    list->count++;
}

void tickets_put_first(Tickets *list, Tickets *more) {
    if (!more->first) return;
    more->last->next = list->first;
    *list =
        (Tickets){more->first, list->first ? list->last : more->last, list->count + more->count};
    *more = (Tickets){0};
}

Ticket *tickets_take(Tickets *list) {
    Ticket *ticket = list->first;
    if (!ticket) return NULL;
    list->first = ticket->next;
    list->count--;
    return ticket;
}

Ticket *ticket_new(TicketPool *pool, const Job *job) {
    Ticket *ticket = tickets_take(&pool->unused);
    if (!ticket)
        ticket = allocate(1, sizeof *ticket + pool->width * sizeof(double) + pool->genome_bytes);
    *ticket = (Ticket){.job = *job};
    ticket->job.call.genome =
        memcpy(ticket->tally + pool->width, job->call.genome, pool->genome_bytes);
    return ticket;
}

void ticket_free(TicketPool *pool, Ticket *ticket) {
    if (!ticket) return;
    free(ticket->complaint);
    Tickets one = {0};
    tickets_put_first(&pool->unused, &ticket->twins);
    tickets_add(&one, ticket);
    tickets_put_first(&pool->unused, &one);
}

void tickets_free(TicketPool *pool, Tickets *list) {
    while (list->first) ticket_free(pool, tickets_take(list));
}

void ticket_pool_free(TicketPool *pool) {
    while (pool->unused.first) free(tickets_take(&pool->unused));
}
