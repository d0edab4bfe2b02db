#include "support.h"

#include "store/changes.h"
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
        AUTO_FREE uint8_t *encoded = encode_chunk(bytes, size, 1 + trial, effort, &length);
        uLongf read_size = size;
        assert_int_equal(uncompress(read, &read_size, encoded, length - 4), Z_OK);
        assert_int_equal(read_size, size);
        assert_memory_equal(read, bytes, size);
        uint32_t checksum = plain_fletcher(encoded, length - 4);
        assert_memory_equal(encoded + length - 4, &checksum, 4);
        assert_true(effort == ENCODE_TIGHTLY || length <= size * bits[kind] / 8 + 64);
    }
}

/* Each genome is the last one, but for one gene in `one_in`. */
static void write_relatives(uint8_t *genes, size_t size, size_t period, uint32_t digits,
                            uint32_t one_in, forage_rng *rng) {
    for (size_t i = 0; i < size; i++)
        genes[i] = i >= period && forage_rng_below(rng, one_in)
                       ? genes[i - period]
                       : (uint8_t)forage_rng_below(rng, digits);
}

static void assert_inflates_to(uint8_t *block, size_t length, const uint8_t *bytes, size_t size) {
    AUTO_FREE uint8_t *read = allocate(size, 1);
    z_stream stream = {block, (uInt)length, .next_out = read, .avail_out = (uInt)size};
    assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.avail_in + stream.avail_out, 0);
    inflateEnd(&stream);
    assert_memory_equal(read, bytes, size);
}

static void zlib_reads_the_changes_that_each_kernel_writes(void **state) {
    (void)state;
    forage_rng rng = {3};
    for (size_t trial = 0; trial < 600; trial++) {
        unsigned bits = 2 + (unsigned)trial % 3;
        size_t period = 1 + forage_rng_below(&rng, 1U << trial % 14);
        size_t size = 4 * period + 2000 + forage_rng_below(&rng, 10000);
        if (trial % 5 == 0) size = (size / 4096 + 1) * 4096 - 1 + trial / 5 % 3;
        AUTO_FREE uint8_t *genes = allocate(size, 1), *block = allocate(size + CHANGES_SLACK, 1);
        write_relatives(genes, size, period, (1U << bits) - 1, 32U << trial % 11, &rng);
        for (forage_backend backend = FORAGE_SCALAR; backend <= FORAGE_AVX512; backend++) {
            if (!backend_available(backend)) continue;
            ChangesKernel *write = KERNEL_FOR(backend, write_changes);
            size_t length = write(block, genes, size, period, bits);
            assert_in_range(length, 1, size * bits / 8);
            assert_inflates_to(block, length, genes, size);
            uint8_t *gene = genes + forage_rng_below(&rng, (uint32_t)size), kept = *gene;
            *gene = (uint8_t)((1U << bits) - 1);
            assert_int_equal(write(block, genes, size, period, bits), 0);
            *gene = kept;
        }
    }
}

/* Each genome is like the one `lag` before it. The quick encoder sees only a lag of 1. */
static void assert_written_by(Effort effort, size_t lag) {
    enum { GENOMES = 1000, GENES = 243 };
    Population population = population_like(&(Population){.genome_bytes = GENES}, GENOMES);
    write_relatives(population.genomes, GENOMES * GENES, lag * GENES, 7, 20, &(forage_rng){2});
    CheckpointWriter *writer = checkpoint_begin("effort.h5", (Layout){GENOMES, GENES}, NULL);
    checkpoint_add_population(writer, 0, &population, 1);
    for (size_t i = 0, due = checkpoint_chunks_due(writer); i < due; i++)
        checkpoint_write_chunk(writer, i, 0);
    assert_int_equal(checkpoint_bytes(writer),
                     encoded_size(population.genomes, GENOMES * GENES, GENES, effort));
    checkpoint_abandon(writer);
    population_free(&population);
}

static void the_slower_encoder_is_used_only_where_it_saves_much(void **state) {
    (void)state;
    store_start();
    assert_written_by(ENCODE_QUICKLY, 1);
    assert_written_by(ENCODE_TIGHTLY, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zlib_reads_what_either_effort_writes),
        cmocka_unit_test(zlib_reads_the_changes_that_each_kernel_writes),
        cmocka_unit_test(the_slower_encoder_is_used_only_where_it_saves_much)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
