#include "keep/keeping.h"

#include "base/files.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/text.h"
#include "setup/length.h"

#include <forage/toolkit.h>
#include <math.h>

enum { REVIEWS_BEFORE_FULL = 16 };

static double room_beside(const Keeping *keeping, double used) {
    return fmin(disk_limit(keeping->record) - used, free_disk_bytes(keeping->folder));
}

Keeping keeping_new(const char *folder, const json_t *options, json_t *remembered, double used) {
    json_t *record = json_pack("{sO* sO*}", "keep-every", json_object_get(options, "keep-every"),
                               "max-disk", json_object_get(options, "max-disk"));
    json_object_update_missing(record, remembered);
    if (disk_limit(record) > disk_limit(remembered)) {
        json_object_del(record, "thinned");
        json_object_del(record, "rows_thinned");
    }
    int64_t every = json_integer_at(record, "keep-every");
    Keeping keeping = {folder, json_object_get(options, "quiet"), record,
                       every ? every : json_integer_at(record, "thinned"),
                       json_integer_at(record, "rows_thinned")};
    if (!keeping.every) keeping.every = 1;
    if (!keeping.rows_every) keeping.rows_every = 1;
    keeping.next_review_bytes = used + room_beside(&keeping, used) / REVIEWS_BEFORE_FULL;
    return keeping;
}

void keeping_free(Keeping *keeping) { json_decref(keeping->record); }

static DiskNeed need_for(const Keeping *keeping, double generations) {
    return (DiskNeed){keeping->each.populations * generations, keeping->each.rest * generations,
                      keeping->each.quick_rows * generations};
}

static double bytes_for(const Keeping *keeping, double generations) {
    DiskNeed need = need_for(keeping, generations);
    return need.populations / (double)keeping->every + need.rest +
           need.quick_rows / (double)keeping->rows_every;
}

/* The generations to plan for. A run that may stop early is assumed to go on for as long again as
 * it has, so that it thins only as it really fills the disk. */
static double horizon_of(Outlook outlook) {
    return fmin(outlook.left, fmax(outlook.certain, outlook.done));
}

static bool is_short(const Keeping *keeping, Outlook outlook, double room) {
    return bytes_for(keeping, outlook.left) > room &&
           bytes_for(keeping, horizon_of(outlook)) > room / 2;
}

static void thin_populations(Keeping *keeping, Outlook outlook, double room) {
    DiskNeed need = need_for(keeping, horizon_of(outlook));
    need.rest += need.quick_rows / (double)keeping->rows_every;
    int64_t every = keep_every_for(need, room);
    /* No interval is enough, so populations are given an eighth of the room. */
    if (!every) every = keep_every_for((DiskNeed){need.populations}, room / 8);
    if (every <= keeping->every) return;
    keeping->every = every;
    json_object_set_new(keeping->record, "thinned", json_integer(every));
    notice("%s: not every population would fit in the %s left (--max-disk, or the disk); from "
           "generation %.0f on, one in %lld is kept, and any other is rebuilt when asked for",
           keeping->folder, bytes_text(room).text, outlook.done, (long long)every);
}

static void thin_rows(Keeping *keeping, double horizon, double room) {
    double rows = need_for(keeping, horizon).quick_rows;
    int64_t every = keep_every_for((DiskNeed){rows}, room / 2);
    if (rows / (double)keeping->rows_every <= room / 4 || every <= keeping->rows_every) return;
    keeping->rows_every = every;
    json_object_set_new(keeping->record, "rows_thinned", json_integer(every));
    notice("%s: not every evaluation would fit in the %s left (--max-disk, or the disk); from now "
           "on, of the search's games that take under 10 ms and do not fail, one in %lld is kept",
           keeping->folder, bytes_text(room).text, (long long)every);
}

bool keeping_review(Keeping *keeping, double used, DiskNeed each, Outlook outlook,
                    forage_error *error) {
    keeping->each.populations = smoothed(keeping->each.populations, each.populations);
    keeping->each.rest = smoothed(keeping->each.rest, each.rest);
    keeping->each.quick_rows = each.quick_rows;
    double room = room_beside(keeping, used);
    keeping->next_review_bytes = used + room / REVIEWS_BEFORE_FULL;
    if (outlook.left == 0) return true;
    bool first = !keeping->reviewed, chosen = json_object_get(keeping->record, "keep-every");
    DiskNeed promised = need_for(keeping, first && chosen ? outlook.certain : 0);
    if (!check_disk(keeping->folder, used, promised, keeping->record, error)) return false;
    if (!chosen && is_short(keeping, outlook, room)) thin_populations(keeping, outlook, room);
    /* Rows cannot be rebuilt, so they are thinned only once half the space is really used. */
    if (used > room && is_short(keeping, outlook, room))
        thin_rows(keeping, horizon_of(outlook), room);
    keeping->reviewed = true;
    if (first && !keeping->quiet)
        notice("%s will need %s %s of disk", keeping->folder,
               outlook.certain < outlook.left ? "up to" : "about",
               bytes_text(used + fmin(bytes_for(keeping, outlook.left), room)).text);
    return true;
}
