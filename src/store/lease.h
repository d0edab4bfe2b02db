/* The right to write in a run folder: a file that names its holder, and whose modification time is
 * the holder's heartbeat. It works across nodes and needs no flock. */
#ifndef STORE_LEASE_H
#define STORE_LEASE_H

#include <forage/error.h>

#define LEASE_FILE "lease.json"

enum { LEASE_HEARTBEAT_SECONDS = 5, LEASE_TIMEOUT_SECONDS = 60 };

typedef struct Lease Lease;

/* Takes over at once from a dead process on this host or an earlier start of this Slurm job, and
 * from anyone else after the time-out. Otherwise refuses, naming the holder. */
Lease *lease_take(const char *folder, forage_error *error);

/* False if it was taken over, as from a process that was suspended for too long. */
bool lease_check(const Lease *lease, forage_error *error);

void lease_release(Lease *lease);

bool lease_is_held(const char *folder);

#endif
