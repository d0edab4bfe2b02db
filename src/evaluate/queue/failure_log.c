#include "evaluate/queue/failure_log.h"

#include "base/json.h"
#include "base/stop.h"
#include "base/text.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <stdio.h>
#include <string.h>

enum { FREE_REPORTS = 20, FREE_REPORTS_A_REASON = 3, LONGEST_GENES_SHOWN = 1500 };
static const double REPORT_SECONDS = 10;

static bool may_report(Throttle *throttle, bool is_news) {
    bool may = (is_news && throttle->given < FREE_REPORTS) || clock_seconds() >= throttle->next;
    if (may) throttle->next = clock_seconds() + REPORT_SECONDS;
    throttle->given += may;
    throttle->held_back += !may;
    return may;
}

void failure_log_close(FailureLog *log) {
    if (log->blamed.held_back)
        notice("%zu more games failed for good, and were not logged", log->blamed.held_back);
    free(log->hosts_named);
    free(log->last_reason);
    free(log->last_details);
}

static char *game_line(const FailureLog *log, const Call *call) {
    json_auto_t *genes = genome_json(log->shape, call->genome);
    AUTO_FREE char *text = json_line(genes);
    return formatted("    seed %u, genes %.*s%s\n", call_seed(call), LONGEST_GENES_SHOWN, text,
                     strlen(text) > LONGEST_GENES_SHOWN ? "..." : "");
}

/* Indented, with nothing that steers a terminal. */
static char *details_of(const FailureLog *log, const Call *call, const Result *result) {
    bool was_played = result->status == CALL_FAILED || result->status == CALL_TIMEOUT;
    char *text = was_played ? game_line(log, call) : formatted("%s", "");
    AUTO_FREE char *errors = formatted("%s", result->errors);
    for (char *rest = errors; rest && *rest;) {
        char *line = strsep(&rest, "\n");
        make_printable(line);
        append(&text, "    | %s\n", line);
    }
    return text;
}

char *describe_failure(const FailureLog *log, const Call *call, const Result *result) {
    AUTO_FREE char *details = details_of(log, call, result);
    char *text = formatted("%s", result->reason);
    make_printable(text);
    append(&text, "\n%s", details);
    return text;
}

void remember_failure(FailureLog *log, const Call *call, const Result *result) {
    free(log->last_reason);
    free(log->last_details);
    log->last_reason = formatted("%s", result->reason);
    log->last_details = details_of(log, call, result);
}

void log_cured(FailureLog *log, const char *complaint) {
    if (may_report(&log->cured, true))
        notice("a game gave a result when played again; its failure was: %.*s",
               (int)strcspn(complaint, "\n"), complaint);
}

void log_blamed(FailureLog *log, const char *complaint, uint64_t reason) {
    size_t earlier = log->blamed_for[reason % COUNT_OF(log->blamed_for)]++;
    if (may_report(&log->blamed, earlier < FREE_REPORTS_A_REASON))
        fprintf(stderr, "forage: a game failed for good, so its genome is invalid: %s", complaint);
}

void log_overdue(FailureLog *log, const Call *call, double seconds, double usual_seconds) {
    if (!may_report(&log->overdue, true)) return;
    AUTO_FREE char *game = game_line(log, call);
    fprintf(stderr,
            "forage: a game has run for %s, where the others take %s; if it hangs, --timeout "
            "SECONDS ends such games, also on resume\n%s",
            duration_text(seconds).text, duration_text(usual_seconds).text, game);
}

void log_outage(FailureLog *log, double since, double longest_wait) {
    if (log->outage_named == since) return;
    log->outage_named = since;
    notice("even a game that has succeeded before now fails; waiting up to %s for the simulator "
           "to work again: %s",
           duration_text(longest_wait).text, log->last_reason);
}

void log_bad_host(FailureLog *log, const char *host, const char *reason) {
    AUTO_FREE char *line = formatted("\n%s\n", host);
    if (log->hosts_named && strstr(log->hosts_named, line)) return;
    append(&log->hosts_named, "%s", line);
    notice("games that succeed elsewhere fail on %s, so its slots that do are out of use until "
           "they work again: %s",
           host, reason);
}
