#include "run/distinct.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *genome;
    size_t bytes, index;
} Member;

/* Of equal genomes, the earliest comes first. */
static int by_content(const void *left, const void *right) {
    const Member *a = left, *b = right;
    int order = memcmp(a->genome, b->genome, a->bytes);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* For each genome, the first that equals it. The caller frees the result. */
static size_t *first_equals(const uint8_t *genomes, size_t count, size_t bytes) {
    AUTO_FREE Member *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[i] = (Member){genomes + i * bytes, bytes, i};
    qsort(sorted, count, sizeof *sorted, by_content);
    size_t *first = allocate(count, sizeof *first);
    for (size_t i = 0, head = 0; i < count; i++) {
        if (memcmp(sorted[i].genome, sorted[head].genome, bytes) != 0) head = i;
        first[sorted[i].index] = sorted[head].index;
    }
    return first;
}

double *evaluate_distinct(Evaluator *evaluator, const Request *request, size_t genome_bytes) {
    const uint8_t *genomes = request->batch.genomes;
    size_t count = request->batch.genome_count, width = evaluator_tally_width(evaluator);
    await_genomes(request->supply, count);
    AUTO_FREE size_t *place = first_equals(genomes, count, genome_bytes);
    AUTO_FREE uint8_t *distinct = allocate(count, genome_bytes);
    Request fewer = *request;
    fewer.batch.genomes = distinct;
    fewer.batch.genome_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (place[i] == i)
            memcpy(distinct + fewer.batch.genome_count * genome_bytes, genomes + i * genome_bytes,
                   genome_bytes);
        place[i] = place[i] == i ? fewer.batch.genome_count++ : place[place[i]];
    }
    const double *played = evaluate(evaluator, &fewer);
    double *rows = played ? allocate(count, width * sizeof *rows) : NULL;
    for (size_t i = 0; rows && i < count; i++)
        memcpy(rows + i * width, played + place[i] * width, width * sizeof *rows);
    return rows;
}
