#include "support.h"

#include "store/checkpoint.h"
#include "store/codec.h"

#include <forage/toolkit.h>
#include <string.h>
#include <zlib.h>

static uint32_t plain_fletcher(const uint8_t *bytes, size_t size) {
    uint32_t low = 0, high = 0;
    for (size_t i = 0; i < size; i += 2) {
        low += (uint32_t)(bytes[i] << 8 | (i + 1 < size ? bytes[i + 1] : 0));
        low = (low & 0xffff) + (low >> 16);
        high += low;
        high = (high & 0xffff) + (high >> 16);
    }
    return high << 16 | low;
}

static void zlib_reads_what_either_effort_writes(void **state) {
    (void)state;
    static const uint32_t ranges[] = {1, 3, 4, 7, 8, 15, 16, 256};
    static const size_t bits[] = {2, 2, 3, 3, 4, 4, 8, 8};
    forage_rng rng = {1};
    for (size_t trial = 0; trial < 400; trial++) {
        size_t size = 1 + forage_rng_below(&rng, trial % 5 ? 100 : 200000), kind = trial % 8,
               length;
        if (trial == 7) size = 2 * 65535;
        AUTO_FREE uint8_t *bytes = allocate(size, 1), *read = allocate(size, 1);
        for (size_t i = 0; i < size; i++)
            bytes[i] =
                (uint8_t)(trial % 3 ? forage_rng_below(&rng, ranges[kind]) : ranges[kind] - 1);
        Effort effort = trial % 7 == 1 ? ENCODE_TIGHTLY : ENCODE_QUICKLY;
        AUTO_FREE uint8_t *encoded = encode_chunk(bytes, size, effort, &length);
        uLongf read_size = size;
        assert_int_equal(uncompress(read, &read_size, encoded, length - 4), Z_OK);
        assert_int_equal(read_size, size);
        assert_memory_equal(read, bytes, size);
        uint32_t checksum = plain_fletcher(encoded, length - 4);
        assert_memory_equal(encoded + length - 4, &checksum, 4);
        assert_true(effort == ENCODE_TIGHTLY || length <= size * bits[kind] / 8 + 64);
    }
}

/* With no games between the generations, compressing is all the time there is to save. */
static double bytes_written(bool may_hurry) {
    enum { GENOMES = 600, GENES = 243, GENERATIONS = 40 };
    Population population = population_like(&(Population){.genome_bytes = GENES}, GENOMES);
    forage_rng rng = {2};
    uint8_t *genes = population.genomes;
    for (size_t i = 0; i < GENOMES * GENES; i++)
        genes[i] = i >= GENES && forage_rng_below(&rng, 20) ? genes[i - GENES]
                                                            : (uint8_t)forage_rng_below(&rng, 7);
    CheckpointWriter *writer = checkpoint_begin("haste.h5", (Layout){GENOMES, GENES}, NULL);
    checkpoint_allow_haste(writer, may_hurry);
    for (int generation = 0; generation < GENERATIONS; generation++)
        checkpoint_add_population(writer, generation, &population, 1);
    double bytes = checkpoint_bytes(writer);
    checkpoint_abandon(writer);
    population_free(&population);
    return bytes;
}

static void a_writer_that_holds_its_run_up_hurries_only_if_it_may(void **state) {
    (void)state;
    store_start();
    assert_true(bytes_written(true) > 1.3 * bytes_written(false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zlib_reads_what_either_effort_writes),
        cmocka_unit_test(a_writer_that_holds_its_run_up_hurries_only_if_it_may)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
