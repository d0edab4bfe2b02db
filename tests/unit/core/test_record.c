#include "support.h"

#include "base/json.h"
#include "base/reason.h"
#include "scratch.h"
#include "store/log.h"
#include "store/record.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { GENES = 3, SEED = 77, MOST_OUTPUTS = 4 };
static const forage_genome shape = {.length = GENES};
static forage_error error;

/* A row is a function of its id, and uses all that a row can hold. */
typedef struct {
    Evaluation row;
    double genome[GENES], values[MOST_OUTPUTS];
    char names[80], reason[40];
} Sample;

static const Evaluation *sample_row(Sample *sample, int64_t id) {
    forage_rng rng = {(uint64_t)id};
    CallStatus status = forage_rng_below(&rng, 3) ? CALL_OK : forage_rng_below(&rng, 4);
    bool failed = status >= CALL_FAILED;
    Outputs outputs = {0, sample->values, sample->names, 0};
    for (int i = 0; i < MOST_OUTPUTS && !failed; i++) {
        if (i && (id < 10 * i || !forage_rng_below(&rng, 4))) continue;
        sample->values[outputs.count++] = status == CALL_INVALID ? NAN : forage_rng_uniform(&rng);
        int64_t tag = i == MOST_OUTPUTS - 1 ? id : i;
        outputs.names_size +=
            (size_t)sprintf(sample->names + outputs.names_size, "r/[%d]", (int)tag) + 1;
    }
    for (int i = 0; i < GENES; i++) sample->genome[i] = forage_rng_uniform(&rng);
    sprintf(sample->reason, "diverged at step %d", (int)id);
    sample->row = (Evaluation){
        .id = id,
        .generation = id / 10,
        .purpose = id % 7 ? PURPOSE_SEARCH : forage_rng_below(&rng, 4),
        .call = {sample->genome, {SEED, forage_rng_bits(&rng)}, forage_rng_bits(&rng)},
        .company = forage_rng_bits(&rng),
        .result = {status, id % 2, 1.8e9 + (double)id, id % 5 ? 1e-6 : 2, outputs,
                   failed ? sample->reason : "", status == CALL_FAILED ? "one\ntw\xf6\n" : "", ""},
        .is_blamed = failed && id % 3,
        .slot = (int)(id % 1000),
        .host = (const char *[]){"a", "node17", ""}[id / 2 % 3]};
    return &sample->row;
}

static const double *output_named(const Outputs *outputs, const char *name) {
    const char *at = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, at += strlen(at) + 1)
        if (!strcmp(at, name)) return &outputs->values[i];
    fail_msg("no output %s", name);
    return NULL;
}

static void check_row(const Evaluation *row) {
    Sample sample;
    const Evaluation *wanted = sample_row(&sample, row->id);
    const Result *result = &row->result, *meant = &wanted->result;
    assert_true(row->generation == wanted->generation && row->purpose == wanted->purpose &&
                row->company == wanted->company && row->is_blamed == wanted->is_blamed &&
                row->slot == wanted->slot && call_seed(&row->call) == call_seed(&wanted->call) &&
                result->status == meant->status && result->ignores_seed == meant->ignores_seed &&
                result->started == meant->started && result->seconds == meant->seconds);
    assert_memory_equal(row->call.genome, sample.genome, sizeof sample.genome);
    assert_string_equal(row->host, wanted->host);
    assert_string_equal(result->reason, meant->reason);
    assert_string_equal(result->errors, meant->errors);
    assert_int_equal(result->outputs.count, meant->outputs.count);
    assert_int_equal(result->outputs.names_size, meant->outputs.names_size);
    const char *name = sample.names;
    for (size_t i = 0; i < meant->outputs.count; i++, name += strlen(name) + 1)
        assert_memory_equal(output_named(&result->outputs, name), &sample.values[i],
                            sizeof(double));
}

typedef struct {
    int64_t count, next;
} Seen;

static bool see_row(void *context, const Evaluation *row) {
    Seen *seen = context;
    assert_true(row->id >= seen->next);
    check_row(row);
    *seen = (Seen){seen->count + 1, row->id + 1};
    return true;
}

static Archive open_archive(const char *folder) {
    Archive archive;
    assert_true(archive_open(folder, ARCHIVE_VERIFY, &archive, &error));
    return archive;
}

static Seen rows_from(const char *folder, int64_t first) {
    Archive archive = open_archive(folder);
    Seen seen = {0, first};
    assert_true(record_visit(&archive, first, see_row, &seen, &error));
    archive_close(&archive);
    return seen;
}

static size_t steps_from(const char *folder, int64_t first) {
    Archive archive = open_archive(folder);
    AUTO_FREE int64_t *steps = NULL;
    size_t count;
    assert_true(record_read_steps(&archive, first, &steps, &count, &error));
    for (size_t i = 0; i < count; i++) assert_int_equal(steps[i], -first - (int64_t)i);
    archive_close(&archive);
    return count;
}

static Record *open_record(const char *folder) {
    Archive archive = open_archive(folder);
    Record *record = record_open(&archive, &shape, SEED, &error);
    assert_non_null(record);
    archive_close(&archive);
    return record;
}

/* Each with a step after it. */
static void add_rows(Record *record, int count) {
    for (Sample sample; count; count--) {
        int64_t id = record_rows(record);
        assert_int_equal(record_add(record, sample_row(&sample, id)), id);
        record_add_step(record, -record_steps(record));
    }
}

static char *log_path(const char *folder) { return formatted("%s/" LOG_FILE, folder); }

static void rows_and_steps_come_back_over_several_turns(void **state) {
    AUTO_FREE char *path = log_path(*state);
    record_close(open_record(*state));
    assert_false(path_exists(path));
    for (int turn = 0; turn < 3; turn++) {
        Record *record = open_record(*state);
        add_rows(record, 10000);
        record_close(record);
    }
    assert_int_equal(rows_from(*state, 0).count, 30000);
    assert_int_equal(rows_from(*state, 12345).count, 30000 - 12345);
    assert_int_equal(steps_from(*state, 17), 30000 - 17);
}

static void a_row_reaches_the_disk_with_no_further_call(void **state) {
    Record *record = open_record(*state);
    for (int rows = 1; rows <= 2; rows++) {
        add_rows(record, 1);
        for (int waits = 0; waits < 3000 && rows_from(*state, 0).count < rows; waits++)
            usleep(10000);
        assert_int_equal(rows_from(*state, 0).count, rows);
    }
    record_close(record);
}

static size_t damaged_bytes(const char *folder) {
    Log log = log_open(folder);
    while (log_next(&log, (RecordPlace){0})) continue;
    log_close(&log);
    return log.damaged;
}

static void a_log_cut_anywhere_is_a_prefix_and_goes_on(void **state) {
    AUTO_FREE char *path = log_path(*state);
    Record *record = open_record(*state);
    for (int i = 0; i < 4; i++) {
        add_rows(record, 3);
        assert_true(record_flush(record, &error));
    }
    record_close(record);
    size_t size;
    AUTO_FREE char *whole = read_bytes(path, SIZE_MAX, &size, &error);
    for (size_t cut = 0; cut < size; cut += 97) {
        assert_true(write_bytes(path, whole, cut, REPLACE_UNSYNCED, &error));
        assert_int_equal(damaged_bytes(*state), 0);
        Seen seen = rows_from(*state, 0);
        int64_t steps = (int64_t)steps_from(*state, 0);
        assert_true(seen.count == seen.next && seen.count < 12 + (steps < 12));
        assert_in_range(seen.count - steps, 0, 1);
        record = open_record(*state);
        add_rows(record, 2);
        record_close(record);
        assert_int_equal(rows_from(*state, 0).count, seen.count + 2);
        assert_int_equal(steps_from(*state, 0), steps + 2);
    }
}

/* A byte is changed, or taken out. */
static void damage_costs_only_its_block_and_the_later_steps(void **state) {
    enum { BLOCKS = 4, ROWS = 3, ALL = BLOCKS * ROWS };
    AUTO_FREE char *path = log_path(*state);
    AUTO_FREE char *whole = NULL;
    size_t size = 0, ends[BLOCKS];
    for (size_t block = 0; block < BLOCKS; ends[block++] = size) {
        Draft draft = {0};
        RecordPlace end = {(int64_t)block * ROWS, (int64_t)block * ROWS};
        for (Sample sample; draft.steps.count < ROWS; end.rows++, end.steps++) {
            draft_add_row(&draft, sample_row(&sample, end.rows), end.rows, sizeof sample.genome);
            steps_append(&draft.steps, &(int64_t){-end.steps}, 1);
        }
        const BlockHead *head =
            draft_finish(&draft, (RowForm){SEED, GENES, sizeof(double)}, (RecordPlace){0}, end);
        whole = reallocate(whole, size + block_bytes(head), 1);
        memcpy(whole + size, head, block_bytes(head));
        size += block_bytes(head);
        draft_free(&draft);
    }
    for (size_t at = 0, block = 0; at < size; at += 101) {
        while (at >= ends[block]) block++;
        bool is_last = block == BLOCKS - 1, takes_out = at % 2 && !is_last;
        AUTO_FREE char *spoilt = memcpy(allocate(size, 1), whole, size);
        if (takes_out) memmove(spoilt + at, spoilt + at + 1, size - at - 1);
        else spoilt[at] ^= 1;
        assert_true(write_bytes(path, spoilt, size - takes_out, REPLACE_UNSYNCED, &error));
        assert_true(is_last || damaged_bytes(*state)); /* a wrong size makes the last look torn */
        assert_int_equal(rows_from(*state, 0).count, ALL - ROWS);
        assert_int_equal(steps_from(*state, 0), block * ROWS);
        Record *record = open_record(*state);
        add_rows(record, 2);
        record_close(record);
        assert_int_equal(rows_from(*state, 0).count, ALL - ROWS + 2);
        assert_int_equal(steps_from(*state, 0), block * ROWS + 2);
        assert_int_equal(damaged_bytes(*state), 0);
    }
}

static void undoing_leaves_what_earlier_turns_added(void **state) {
    for (int earlier = 0; earlier <= 5; earlier += 5) {
        Record *record = open_record(*state);
        add_rows(record, 20);
        assert_true(record_undo(record, &error));
        assert_int_equal(rows_from(*state, 0).count, earlier);
        assert_int_equal(steps_from(*state, 0), earlier);
        add_rows(record, 5);
        record_close(record);
    }
    assert_int_equal(rows_from(*state, 0).count, 10);
}

static void a_writer_that_was_taken_over_spoils_nothing(void **state) {
    Record *old = open_record(*state);
    add_rows(old, 5);
    assert_true(record_flush(old, &error));
    Record *record = open_record(*state);
    add_rows(record, 5);
    assert_true(record_flush(record, &error));
    add_rows(old, 50);
    record_close(old);
    record_close(record);
    assert_int_equal(rows_from(*state, 0).count, 10);
}

typedef enum { SEAL_WHOLLY, SEAL_AND_DIE } Sealing;

static void seal(const char *folder, Record *record, int64_t generation, Sealing how) {
    AUTO_FREE char *path = checkpoint_path(folder, generation);
    Layout layout = {1, GENES, true};
    Population population = population_new(1, GENES * sizeof(double));
    memset(population.genomes, 0, population.genome_bytes);
    population.fitness[0] = 0;
    CheckpointWriter *writer = checkpoint_begin(path, layout, NULL);
    checkpoint_add_statistics(writer, &(Statistics){generation});
    checkpoint_add_population(writer, generation, &population, 1);
    Snapshot snapshot = {generation, generation, generation, layout, json_object(), json_object()};
    assert_true(record_write(record, writer, &error));
    assert_true(checkpoint_seal(writer, &snapshot, &population, 1, &error));
    if (how == SEAL_WHOLLY) record_sealed(record);
    snapshot_free(&snapshot);
    population_free(&population);
}

static void check_whole(const char *folder, int64_t rows) {
    for (int64_t first = 0; first <= rows; first += 1 + first * 3) {
        assert_int_equal(rows_from(folder, first).count, rows - first);
        assert_int_equal(steps_from(folder, first), rows - first);
    }
    Archive archive = open_archive(folder);
    Summary summary;
    assert_true(record_summarise(&archive, &summary, &error));
    assert_true(summary.rows == rows && summary.end.rows == rows && summary.end.steps == rows);
    int64_t failed = 0, reused = 0;
    Sample sample;
    for (int64_t id = 0; id < rows; id++) {
        const Evaluation *row = sample_row(&sample, id);
        if (row->purpose == PURPOSE_REUSED) reused++;
        else failed += row->result.status != CALL_OK;
    }
    assert_int_equal(summary.reused, reused);
    assert_true(json_array_size(summary.failures) <= 2);
    for (size_t i = 0; i < json_array_size(summary.failures); i++)
        failed -= json_integer_at(json_array_get(summary.failures, i), "count");
    assert_int_equal(failed, 0);
    summary_free(&summary);
    archive_close(&archive);
}

static void seals_and_kills_in_any_order_lose_and_double_nothing(void **state) {
    AUTO_FREE char *log = log_path(*state);
    forage_rng rng = {3};
    Record *record = open_record(*state);
    for (int64_t round = 0, files = 0; round < 14; round++) {
        add_rows(record, (int[]){0, 1, 30, 1500}[forage_rng_below(&rng, 4)]);
        int64_t rows = record_rows(record);
        uint32_t action = forage_rng_below(&rng, files ? 4 : 3);
        AUTO_FREE char *newest = checkpoint_path(*state, files - 1);
        if (action < 2) seal(*state, record, files++, action ? SEAL_AND_DIE : SEAL_WHOLLY);
        if (action == 3) assert_true(record_extend(record, newest, &error));
        if (action == 0 || action == 3) {
            assert_false(path_exists(log));
        } else {
            record_close(record);
            record = open_record(*state);
        }
        assert_int_equal(record_rows(record), rows);
        if (round % 4 == 1) check_whole(*state, rows);
    }
    record_close(record);
}

static void a_reader_misses_nothing_that_is_sealed_meanwhile(void **state) {
    Record *record = open_record(*state);
    Archive archive = open_archive(*state);
    add_rows(record, 20);
    seal(*state, record, 0, SEAL_WHOLLY);
    add_rows(record, 20);
    record_close(record);
    Seen seen = {0};
    assert_true(record_visit(&archive, 0, see_row, &seen, &error));
    assert_int_equal(seen.count, 40);
    archive_close(&archive);
}

static void a_log_after_a_lost_checkpoint_keeps_its_rows_alone(void **state) {
    Record *record = open_record(*state);
    for (int64_t generation = 0; generation < 2; generation++) {
        add_rows(record, 10);
        seal(*state, record, generation, SEAL_WHOLLY);
    }
    add_rows(record, 10);
    record_close(record);
    AUTO_FREE char *lost = checkpoint_path(*state, 1);
    assert_int_equal(unlink(lost), 0);
    assert_int_equal(steps_from(*state, 0), 10);
    record = open_record(*state);
    assert_true(record_rows(record) == 30 && record_steps(record) == 10);
    add_rows(record, 12);
    seal(*state, record, 1, SEAL_AND_DIE);
    record_close(record);
    assert_int_equal(rows_from(*state, 0).count, 32);
    assert_int_equal(steps_from(*state, 0), 22);
    AUTO_FREE char *first = checkpoint_path(*state, 0);
    assert_int_equal(truncate(first, 100), 0);
    assert_int_equal(rows_from(*state, 0).count, 22);
    assert_int_equal(steps_from(*state, 0), 0);
    assert_int_equal(steps_from(*state, 10), 12);
}

static void pruning_keeps_the_record(void **state) {
    Record *record = open_record(*state);
    add_rows(record, 50);
    seal(*state, record, 1, SEAL_WHOLLY);
    record_close(record);
    Archive archive = open_archive(*state);
    assert_true(archive_prune(&archive, 2, &error));
    archive_close(&archive);
    check_whole(*state, 50);
}

static void thinning_spares_what_took_time_or_failed(void **state) {
    Record *record = open_record(*state);
    record_thin(record, 50);
    add_rows(record, 300);
    seal(*state, record, 0, SEAL_WHOLLY);
    record_close(record);
    int64_t kept = 0;
    Sample sample;
    for (int64_t id = 0; id < 300; id++) {
        const Evaluation *row = sample_row(&sample, id);
        kept += row->result.seconds > 1 || row->result.status || row->purpose;
    }
    assert_int_equal(rows_from(*state, 0).count, kept);
    assert_int_equal(steps_from(*state, 0), 300);
}

static void reasons_differ_by_their_words(void **state) {
    (void)state;
    static const char *const same[][2] = {
        {"ValueError: residual 1.5e-07 at step 12", "ValueError: residual -33 at step 7."},
        {"cannot open '/tmp/tmpab_xq/in.dat'", "cannot open '/tmp/tmpzk/in.dat'"},
        {"no mesh in /scratch/kqz/case.msh", "no mesh in /scratch/wwa/case.msh"},
        {"<Mesh at 0x7fab>", "<Mesh at 0x55cd>"}};
    static const char *const different[][2] = {
        {"it exited with status 1", "it exited with status 3"},
        {"no mesh", "no licence"},
        {"cannot open /data/a.dat", "cannot open /data/b.dat"},
        {"", "7"}};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(reason_key(same[i][0]) == reason_key(same[i][1]));
        assert_true(reason_key(different[i][0]) != reason_key(different[i][1]));
    }
}

int main(void) {
    store_start();
    const struct CMUnitTest tests[] = {
        in_scratch(rows_and_steps_come_back_over_several_turns),
        in_scratch(a_row_reaches_the_disk_with_no_further_call),
        in_scratch(a_log_cut_anywhere_is_a_prefix_and_goes_on),
        in_scratch(damage_costs_only_its_block_and_the_later_steps),
        in_scratch(undoing_leaves_what_earlier_turns_added),
        in_scratch(a_writer_that_was_taken_over_spoils_nothing),
        in_scratch(seals_and_kills_in_any_order_lose_and_double_nothing),
        in_scratch(a_reader_misses_nothing_that_is_sealed_meanwhile),
        in_scratch(a_log_after_a_lost_checkpoint_keeps_its_rows_alone),
        in_scratch(pruning_keeps_the_record),
        in_scratch(thinning_spares_what_took_time_or_failed),
        cmocka_unit_test(reasons_differ_by_their_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
