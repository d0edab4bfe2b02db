/* The ranks that work together. Without a launcher that is this process alone, and MPI is never
 * started. Rank 0 is the root. Only the main thread may use a team of several.
 *
 * A stop on one rank reaches the others at once. A rank that does not answer for a minute is lost:
 * the rest are told to stop, a team's root returns from every wait, and team_finish ends the job
 * with status 1. */
#ifndef PARALLEL_TEAM_H
#define PARALLEL_TEAM_H

#include <forage/error.h>
#include <limits.h>
#include <stddef.h>

typedef struct Team Team;

typedef struct {
    char host[HOST_NAME_MAX + 1];
    int ranks, threads, cores; /* the threads, by default, and cores of all those ranks */
} Node;

/* Joins the launcher's other ranks, if there is a launcher. Fails where a launcher started several
 * copies that MPI does not connect; all but the first of them get an empty message. */
Team *team_start(int *argc, char ***argv, forage_error *error);
/* For work that needs no ranks: never starts MPI. A spare copy, which is any that a launcher
 * started but the first, should leave such work alone. */
Team *team_start_alone(void);
bool team_is_spare_copy(void);
/* Collective. */
void team_finish(Team *team);

/* This process alone. Any thread may use it; it is never freed. */
Team *team_alone(void);

int team_rank(const Team *team);
int team_size(const Team *team);
/* The ranks' hosts, each once, with commas between. Complete on the root only. */
const char *team_hosts(const Team *team);
const Node *team_nodes(const Team *team, int *count); /* likewise */

/* Collective: splits into `groups` teams of neighbouring ranks. Release with team_free. */
Team *team_split(const Team *team, int groups, int *group);
void team_free(Team *team);

/* Collective: returns a copy of the root's text, which the caller frees. */
char *team_broadcast(const Team *team, const char *text);

/* Collective: true if every rank succeeded; otherwise all get the first failing rank's error. */
bool team_agree(const Team *team, bool succeeded, forage_error *error);

/* Collective: the root gets each rank's value. Every rank frees the result. */
int *team_gather(const Team *team, int value);

/* Collective: replaces each value by its sum over the ranks. */
void team_sum(const Team *team, long long *values, int count);

/* Collective: every rank takes on any rank's reason to stop. */
void team_share_stop(const Team *team);

/* For messages between its ranks; NULL for this process alone. */
struct Mailbox *team_mailbox(const Team *team);

/* False, with an error for the caller to show, if a rank has been lost. */
bool team_check(forage_error *error);

/* The job has one counter, for sharing out work as ranks fall free. Restarting it at 0 is
 * collective, over the team that team_start gave. Any thread of any rank may take the next number,
 * however busy the root is; that gives SIZE_MAX once a rank is lost. */
void team_restart_tickets(const Team *team);
size_t team_take_ticket(void);

#endif
