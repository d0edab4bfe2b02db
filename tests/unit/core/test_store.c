#include "support.h"

#include "base/json.h"
#include "scratch.h"

#include <fcntl.h>
#include <forage/toolkit.h>
#include <string.h>
#include <unistd.h>

static Population population_of(Layout layout, int64_t generation) {
    Population population =
        population_new(layout.population, layout.genes * (layout.real_genes ? 8 : 1));
    forage_rng rng = {(uint64_t)generation};
    for (size_t i = 0; i < layout.population * layout.genes; i++) {
        if (layout.real_genes)
            ((double *)population_genome(&population, 0))[i] = forage_rng_uniform(&rng);
        else population.genomes[i] = (uint8_t)forage_rng_below(&rng, 7);
    }
    for (size_t i = 0; i < layout.population; i++) population.fitness[i] = forage_rng_uniform(&rng);
    return population;
}

static bool write_checkpoint(const char *folder, Layout layout, int64_t first, int64_t last) {
    AUTO_FREE char *path = checkpoint_path(folder, first);
    CheckpointWriter *writer = checkpoint_begin(path, layout, NULL);
    Population population = {0};
    for (int64_t generation = first; generation <= last; generation++) {
        Population before = population;
        population = population_of(layout, generation);
        checkpoint_add_statistics(writer,
                                  &(Statistics){generation, .best = (double)generation / 2});
        checkpoint_add_population(writer, generation, &population, 1);
        population_free(&before);
        /* Sometimes as side tasks, backwards; otherwise left to the next add. */
        for (size_t due = generation % 3 ? checkpoint_chunks_due(writer) : 0; due; due--)
            checkpoint_write_chunk(writer, due - 1, 0);
    }
    Snapshot snapshot = {first,
                         first,
                         last,
                         layout,
                         json_pack("{ss}", "note", "\u00e9t\u00e9"),
                         json_pack("{si}", "count", 4),
                         json_pack("{ss si}", "hosts", "a,b", "ranks", 2)};
    forage_error error;
    bool sealed = checkpoint_seal(writer, &snapshot, &population, 1, &error);
    population_free(&population);
    snapshot_free(&snapshot);
    return sealed;
}

/* Whatever can be read must be right. */
static bool reads_back(const Archive *archive, Layout layout, int64_t generation,
                       forage_error *error) {
    Population stored;
    if (!archive_read_population(archive, generation, &stored, error)) return false;
    Population expected = population_of(layout, generation);
    assert_int_equal(stored.size * stored.genome_bytes, expected.size * expected.genome_bytes);
    assert_memory_equal(stored.genomes, expected.genomes, expected.size * expected.genome_bytes);
    assert_memory_equal(stored.fitness, expected.fitness, expected.size * sizeof(double));
    population_free(&stored);
    population_free(&expected);
    return true;
}

static void count_rows(void *context, const Statistics *rows, size_t count) {
    for (size_t i = 0; i < count; i++) assert_near(rows[i].best, (double)rows[i].generation / 2, 0);
    *(size_t *)context += count;
}

static size_t history_length(const Archive *archive) {
    size_t rows = 0;
    forage_error error;
    assert_true(archive_visit_history(archive, count_rows, &rows, &error));
    return rows;
}

static void records_smaller_and_larger_than_a_chunk_read_back(void **state) {
    static const struct {
        Layout layout;
        int64_t last;
    } cases[] = {{{2, 1}, 9000},
                 {{200, 243}, 6},
                 {{1201, 243}, 2},
                 {{17001, 3, true}, 1},
                 {{3, 20000, true}, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t last = cases[i].last;
        assert_true(write_checkpoint(*state, cases[i].layout, 0, last));
        Archive archive;
        forage_error error;
        assert_true(archive_open(*state, ARCHIVE_VERIFY, &archive, &error));
        assert_int_equal(archive.newest.last_generation, last);
        assert_string_equal(json_text_at(archive.newest.settings, "note"), "\u00e9t\u00e9");
        assert_string_equal(json_text_at(archive.newest.origin, "hosts"), "a,b");
        assert_int_equal(json_integer_at(archive.newest.progress, "count"), 4);
        assert_int_equal(history_length(&archive), last + 1);
        for (int64_t generation = last; generation >= 0; generation -= 1 + last / 7)
            assert_true(reads_back(&archive, cases[i].layout, generation, &error));
        archive_close(&archive);
        AUTO_FREE char *path = checkpoint_path(*state, 0);
        assert_int_equal(unlink(path), 0);
    }
}

static const Layout small = {6, 20};

static void sealing_never_overwrites(void **state) {
    assert_true(write_checkpoint(*state, small, 0, 4));
    assert_false(write_checkpoint(*state, small, 0, 9));
    Archive archive;
    forage_error error;
    assert_true(archive_open(*state, ARCHIVE_READ, &archive, &error));
    assert_int_equal(archive.newest.last_generation, 4);
    archive_close(&archive);
}

static void gaps_are_named_and_never_read(void **state) {
    assert_true(write_checkpoint(*state, small, 1, 4) && write_checkpoint(*state, small, 10, 12));
    Archive archive;
    forage_error error;
    assert_true(archive_open(*state, ARCHIVE_READ, &archive, &error));
    AUTO_FREE char *gaps = archive_gaps(&archive, GAPS_THOROUGHLY);
    assert_string_equal(gaps, "0, 5-9");
    assert_int_equal(history_length(&archive), 7);
    assert_false(reads_back(&archive, small, 7, &error));
    assert_contains(error.message, "generations 0, 5-9");
    assert_false(reads_back(&archive, small, 0, &error));
    assert_false(reads_back(&archive, small, 13, &error));
    archive_close(&archive);
}

static void gaps_in_a_long_history_are_found_by_bisection(void **state) {
    for (int64_t i = 1; i < 220; i++)
        if (i != 77 && (i < 150 || i > 152) && i != 218)
            assert_true(write_checkpoint(*state, small, i, i));
    Archive archive;
    forage_error error;
    assert_true(archive_open(*state, ARCHIVE_READ, &archive, &error));
    AUTO_FREE char *gaps = archive_gaps(&archive, GAPS_QUICKLY);
    assert_string_equal(gaps, "0, 77, 150-152, 218");
    archive_close(&archive);
}

static void pruning_keeps_statistics_and_each_files_last_population(void **state) {
    assert_true(write_checkpoint(*state, small, 0, 6) && write_checkpoint(*state, small, 7, 9));
    Archive archive;
    forage_error error;
    assert_true(archive_open(*state, ARCHIVE_READ, &archive, &error));
    assert_true(archive_prune(&archive, 5, &error));
    assert_int_equal(history_length(&archive), 10);
    for (int64_t generation = 0; generation <= 9; generation++)
        assert_int_equal(reads_back(&archive, small, generation, &error),
                         generation % 5 == 0 || generation == 6 || generation == 9);
    archive_close(&archive);
}

static void damage(const char *path, forage_rng *rng) {
    int file = open(path, O_RDWR);
    off_t place = forage_rng_below(rng, (uint32_t)file_bytes(path));
    uint8_t byte = 0;
    assert_int_equal(pread(file, &byte, 1, place), 1);
    byte ^= (uint8_t)(1 + forage_rng_below(rng, 255));
    if (forage_rng_below(rng, 8)) assert_int_equal(pwrite(file, &byte, 1, place), 1);
    else assert_int_equal(ftruncate(file, place), 0);
    close(file);
}

/* A byte that HDF5 does not use may change unnoticed; then all the data must still be right. */
static void random_damage_is_found_or_harmless(void **state) {
    enum { TRIALS = 150 };
    AUTO_FREE char *path = checkpoint_path(*state, 0);
    forage_rng rng = {9};
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_true(write_checkpoint(*state, small, 0, 5));
        damage(path, &rng);
        forage_error error;
        bool damaged = false;
        CheckpointReader *reader = checkpoint_open(path, &damaged, &error);
        bool sound = reader && checkpoint_verify(reader, &error);
        checkpoint_close(reader);
        if (sound) {
            Archive archive;
            assert_true(archive_open(*state, ARCHIVE_READ, &archive, &error));
            assert_int_equal(history_length(&archive), 6);
            for (int generation = 0; generation <= 5; generation++)
                assert_true(reads_back(&archive, small, generation, &error));
            archive_close(&archive);
        } else {
            assert_contains(error.message, "damaged");
            assert_true(damaged);
            found++;
        }
        unlink(path);
    }
    assert_true(found > TRIALS / 2);
}

static void a_population_that_changes_its_size_is_refused(void **state) {
    AUTO_FREE char *path = checkpoint_path(*state, 0);
    CheckpointWriter *writer = checkpoint_begin(path, (Layout){8, 5}, NULL);
    Population larger = population_of((Layout){9, 5}, 0);
    checkpoint_add_population(writer, 0, &larger, 1);
    forage_error error;
    assert_false(checkpoint_check(writer, &error));
    assert_contains(error.message, "the population changed its size");
    checkpoint_abandon(writer);
    population_free(&larger);
}

int main(void) {
    store_start();
    const struct CMUnitTest tests[] = {
        in_scratch(records_smaller_and_larger_than_a_chunk_read_back),
        in_scratch(sealing_never_overwrites),
        in_scratch(a_population_that_changes_its_size_is_refused),
        in_scratch(gaps_are_named_and_never_read),
        in_scratch(gaps_in_a_long_history_are_found_by_bisection),
        in_scratch(pruning_keeps_statistics_and_each_files_last_population),
        in_scratch(random_damage_is_found_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
