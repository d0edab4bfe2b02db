#include "keep/disk.h"

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "setup/settings.h"

#include <forage/toolkit.h>
#include <math.h>

static const double DEFAULT_LIMIT = 50e9;

/* What a suggestion may fill, since the forecast is rough. */
static const double SAFE_SHARE = 0.5;

double disk_limit(const json_t *keeping) {
    double limit = json_measure_at(keeping, "max-disk");
    return isnan(limit) ? DEFAULT_LIMIT : limit;
}

double disk_needed(DiskNeed need, const json_t *keeping) {
    return need.populations / fmax(forage_settings_real(keeping, "keep-every"), 1) + need.rest;
}

long long keep_every_for(DiskNeed need, double room) {
    static const int steps[] = {2, 5, 10};
    double spare = (room - need.rest) * SAFE_SHARE;
    for (long long power = 1; power < MAX_GENERATION && spare > 0; power *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (need.populations / (double)(power * steps[i]) <= spare) return power * steps[i];
    return 0;
}

bool check_disk(const char *folder, double used, DiskNeed need, const json_t *keeping,
                forage_error *error) {
    double limit = disk_limit(keeping), available = free_disk_bytes(folder);
    double needed = disk_needed(need, keeping), room = fmin(limit - used, available);
    if (needed <= room) return true;
    bool by_limit = limit - used <= available;
    AUTO_FREE char *cause =
        by_limit
            ? formatted("%s %s in all, and --max-disk is %s", needed > 0 ? "needs about" : "has",
                        bytes_text(used + needed).text, bytes_text(limit).text)
            : formatted("needs about %s more, and the disk has %s free", bytes_text(needed).text,
                        bytes_text(available).text);
    long long every = needed > 0 ? keep_every_for(need, room) : 0;
    AUTO_FREE char *remedy = every ? formatted("--keep-every %lld would fit", every)
                                   : formatted("prune it and raise --keep-every, make it shorter");
    return failure(error, "%s %s; %s, or %s", folder, cause, remedy,
                   by_limit ? "raise --max-disk" : "free some space");
}

bool may_stop_early(const json_t *settings) {
    return json_object_get(settings, "target") || json_object_get(settings, "patience");
}
