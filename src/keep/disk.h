/* Whether a run or a sweep will fit on its disk, and within --max-disk. */
#ifndef KEEP_DISK_H
#define KEEP_DISK_H

#include <forage/error.h>
#include <jansson.h>

/* In bytes still to be written. */
typedef struct {
    double populations; /* if every generation's is kept */
    double rest;
    double quick_rows; /* of the record, if none is thinned; they are never a reason to refuse */
} DiskNeed;

/* `keeping` holds any --keep-every and --max-disk. */
double disk_limit(const json_t *keeping);
double disk_needed(DiskNeed need, const json_t *keeping);

/* The least of 2, 5, 10, 20, 50 ... under which it takes half the room; 0 if none does. */
long long keep_every_for(DiskNeed need, double room);

/* Fails, naming a --keep-every that would fit, unless there is room for `need` beside the `used`
 * bytes of the folder, which need not exist yet. */
bool check_disk(const char *folder, double used, DiskNeed need, const json_t *keeping,
                forage_error *error);

/* With --target or --patience, there is no knowing what a run will need. */
bool may_stop_early(const json_t *settings);

#endif
