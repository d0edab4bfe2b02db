#include "carryover/slow_carryover.h"

#include "base/json.h"
#include "carryover/crosstalk.h"
#include "carryover/recheck.h"
#include "keep/cases.h"
#include "keep/disk.h"
#include "setup/folder.h"
#include "setup/study_settings.h"
#include "status/status.h"
#include "store/unfinished.h"

#include <forage/toolkit.h>
#include <math.h>

/* Where a run has more rows than this, and they took less time each, it recalls only the last. */
enum { RECALLED_OF_QUICK_GAMES = 200000 };
static const double QUICK_GAME_SECONDS = 0.01;

typedef struct {
    Handover *handover;
    Queue *queue;
    json_t *note; /* RULES_FILE before this turn's games, or NULL */
    bool has_new_note;
    Recheck recheck;
    Crosstalk crosstalk;
    Cases *cases;
    bool has_shown_case;
    double covered_until; /* the end of the last recalled game, on the calendar */
} Calls;

static bool recall_row(void *context, const Evaluation *row) {
    if (row->purpose == PURPOSE_REUSED) return true; /* left to reuse_begin */
    Calls *calls = context;
    const Evolution *evolution = calls->handover->evolution;
    const Result *result = &row->result;
    double end = result->started + result->seconds;
    if (row->generation > evolution->reached.generation && end > calls->covered_until) {
        calls->handover->earlier_seconds += end - fmax(result->started, calls->covered_until);
        calls->covered_until = end;
    }
    const double *tally = queue_recall(calls->queue, row);
    study_note_row(&calls->handover->evolution->study, row);
    if (row->call.genome) cases_recall(calls->cases, row);
    if (tally && row->call.genome) recheck_consider(&calls->recheck, row, tally);
    return true;
}

static int64_t first_row_to_recall(const Evolution *evolution) {
    int64_t sealed = evolution->reached.training_games;
    bool are_quick = evolution->earlier_usage.game_seconds < QUICK_GAME_SECONDS * (double)sealed;
    int64_t first = are_quick ? evolution->sealed_rows - RECALLED_OF_QUICK_GAMES : 0;
    return first > evolution->rules_since ? first : evolution->rules_since;
}

static void note_row(void *context, const Evaluation *row, bool is_champions) {
    Calls *calls = context;
    Evolution *evolution = calls->handover->evolution;
    crosstalk_note(&calls->crosstalk, row);
    study_note_row(&evolution->study, row);
    const char *kept =
        cases_take(calls->cases, record_add(evolution->record, row), row, is_champions);
    evolution->case_bytes = cases_bytes(calls->cases);
    if (!kept || row->result.status <= CALL_INVALID || calls->has_shown_case) return;
    calls->has_shown_case = true;
    if (!evolution->feed.is_quiet) notice("the folder of a game that failed is kept as %s", kept);
}

static Cases *open_cases(const Handover *handover, Queue *queue) {
    const Archive *archive = handover->archive;
    const json_t *options = handover->context->options;
    if (!json_object_get(options, "max-disk"))
        options = json_object_get(archive->newest.progress, "keeping");
    return cases_open(archive->folder, "", handover->evolution->setup,
                      disk_limit(options) - archive->bytes, queue_bookkeeping(queue));
}

static void note_step(void *record, int64_t step) { record_add_step(record, step); }

/* A replay begins with all of its source's steps in its own record, and from there on is like any
 * run that is resumed. */
static bool take_over_steps(const char *source, Evolution *evolution, forage_error *error) {
    Archive archive;
    AUTO_FREE int64_t *steps = NULL;
    size_t count = 0;
    bool read = run_open_archive(source, &archive, error) &&
                record_read_steps(&archive, record_steps(evolution->record), &steps, &count, error);
    archive_close(&archive);
    Order *order = &evolution->study.order;
    if (count) order->script = reallocate(order->script, order->script_size + count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        record_add_step(evolution->record, order->script[order->script_size++] = steps[i]);
    return read;
}

static bool start_recording(Calls *calls, forage_error *error) {
    const Context *context = calls->handover->context;
    Evolution *evolution = calls->handover->evolution;
    const Setup *setup = evolution->setup;
    evolution->record =
        record_open(calls->handover->archive, &setup->problem.shape, setup->seed, error);
    if (!evolution->record) return false;
    if (!calls->cases) calls->cases = open_cases(calls->handover, calls->queue);
    cases_forget_from(calls->cases, record_rows(evolution->record));
    evolution->case_bytes = cases_bytes(calls->cases);
    crosstalk_open(&calls->crosstalk, setup, evolution->evaluator);
    Bookkeeping *books = queue_bookkeeping(calls->queue);
    books->observe = note_row;
    books->context = calls;
    books->generation = evolution->reached.generation;
    evolution->study.order.note = note_step;
    evolution->study.order.context = evolution->record;
    evolution->feed.is_quiet = context_has(context, "quiet");
    if (!context_has(context, SWEEPING)) queue_let_end_turn(calls->queue);
    if (order_setting(setup, "auto") && !context_has(context, SWEEPING) &&
        !evolution->predates_order && !evolution->rivals.leaders.size)
        evolution->feed.wish = ORDER_MAY_CHANGE;
    const char *source = forage_settings_text(context->options, "replay");
    return !source || take_over_steps(source, evolution, error);
}

static json_t *unchecked_before(const Calls *calls) {
    return json_object_get(calls->note, "unchecked");
}

/* The note has the first row `since` a change was allowed, and that of each `unchecked` turn. It
 * outlasts a turn that seals no checkpoint. */
static bool write_note(Calls *calls, json_t *unchecked, forage_error *error) {
    const char *folder = calls->handover->archive->folder;
    json_auto_t *note = json_pack("{sO* sO*}", "since", json_object_get(calls->note, "since"),
                                  "unchecked", unchecked);
    calls->has_new_note = true;
    if (json_object_size(note))
        return json_write(folder, RULES_FILE, note, REPLACE_EXISTING, error);
    remove_from_folder(folder, RULES_FILE);
    return true;
}

static void close_calls(void *self, bool undo) {
    Calls *calls = self;
    Evolution *evolution = calls->handover->evolution;
    forage_error error;
    queue_halt(calls->queue);
    queue_bookkeeping(calls->queue)->observe = NULL;
    evolution->study.order.note = NULL;
    if (undo && evolution->record &&
        !(record_undo(evolution->record, &error) &&
          (!calls->has_new_note || write_note(calls, unchecked_before(calls), &error))))
        notice("%s", error.message);
    record_close(evolution->record);
    evolution->record = NULL;
    cases_close(calls->cases);
    crosstalk_close(&calls->crosstalk);
    recheck_free(&calls->recheck);
    json_decref(calls->note);
    free(calls);
}

static void follow_note(const json_t *note, Evolution *evolution) {
    if (json_integer_at(note, "since") <= evolution->rules_since) return;
    evolution->rules_since = json_integer_at(note, "since");
    study_forget_best(&evolution->study);
}

static bool check_order(const Handover *handover, forage_error *error) {
    const Evolution *evolution = handover->evolution;
    return !evolution->study.order.is_by_arrival || !order_setting(evolution->setup, "fixed") ||
           bad_input(error,
                     "%s has taken its results as they arrive, and cannot go back; give --order "
                     "fixed to a run in another --out",
                     handover->archive->folder);
}

static void *open_calls(Handover *handover, forage_error *error) {
    if (!check_order(handover, error)) return NULL;
    Evolution *evolution = handover->evolution;
    Calls *calls = allocate(1, sizeof *calls);
    Queue *queue = evaluator_queue(evolution->evaluator);
    *calls = (Calls){handover, queue, json_read_if_present(handover->archive->folder, RULES_FILE)};
    calls->recheck = recheck_new(evolution->setup, evolution->evaluator,
                                 noise_known(&evolution->study.judge), unchecked_before(calls));
    if (handover->has_work) calls->cases = open_cases(handover, queue);
    follow_note(calls->note, evolution);
    if (queue_check(queue, error) &&
        record_visit_all(handover->archive, first_row_to_recall(evolution), recall_row, calls,
                         error) &&
        (!handover->has_work || start_recording(calls, error)))
        return calls;
    close_calls(calls, false);
    return NULL;
}

/* A run of an earlier release has no record, but may have witnesses. */
static RulesVerdict check_rules(void *self, bool may_defer) {
    Calls *calls = self;
    const Evolution *evolution = calls->handover->evolution;
    if (!calls->handover->has_work && !recheck_has_games(&calls->recheck) &&
        !evolution->rules_since)
        return witnesses_question(&evolution->witnesses, evolution->evaluator, evolution->setup,
                                  evolution->reached.generation, 0);
    return recheck_begin(&calls->recheck, may_defer);
}

static RulesVerdict follow_check(void *self, bool wait) {
    return recheck_follow(&((Calls *)self)->recheck, wait);
}

static bool note_check(void *self, bool is_pending, forage_error *error) {
    Calls *calls = self;
    const Record *record = calls->handover->evolution->record;
    if (!record) return true;
    if (!is_pending)
        return !(calls->has_new_note || unchecked_before(calls)) || write_note(calls, NULL, error);
    json_auto_t *unchecked = json_array();
    size_t i;
    json_t *first;
    json_array_foreach (unchecked_before(calls), i, first)
        if (json_integer_value(first) < record_rows(record)) json_array_append(unchecked, first);
    json_array_append_new(unchecked, json_integer(record_rows(record)));
    return write_note(calls, unchecked, error);
}

static bool accept_change(void *self, forage_error *error) {
    Calls *calls = self;
    Evolution *evolution = calls->handover->evolution;
    if (!evolution->record && !start_recording(calls, error)) return false;
    queue_forget(calls->queue);
    elements_clear(&evolution->study.elements);
    study_forget_best(&evolution->study);
    evolution->rules_since = record_rows(evolution->record);
    json_decref(calls->note);
    calls->note = json_pack("{sI}", "since", (json_int_t)evolution->rules_since);
    return write_note(calls, NULL, error);
}

static bool save(void *self, double seconds, forage_error *error) {
    (void)seconds;
    const Handover *handover = ((Calls *)self)->handover;
    if (!handover->evolution->record) return true;
    remove_from_folder(handover->archive->folder, UNFINISHED_FILE); /* an earlier release's */
    return record_flush(handover->evolution->record, error);
}

static bool has_saved_games(const void *self) {
    return queue_games_played(((const Calls *)self)->queue) > 0;
}

static bool review(void *self, const json_t *champion, forage_error *error) {
    Calls *calls = self;
    if (champion && !json_object_get(champion, "genome")) cases_drop_best(calls->cases);
    bool is_noisy = champion ? forage_settings_is(champion, "noise", "yes")
                             : noise_known(&calls->handover->evolution->study.judge) == NOISE_YES;
    return !is_noisy || crosstalk_rule_out(&calls->crosstalk, error);
}

const Carryover slow_carryover = {open_calls, close_calls,   check_rules, follow_check,
                                  note_check, accept_change, save,        has_saved_games,
                                  true,       review};
