#include "status/whole_rows.h"

#include "base/hash.h"

#include <forage/toolkit.h>
#include <stdlib.h>

/* A game counts towards the generation in which it ended, or one beside that. */
enum { WINDOW = 3 };

typedef struct {
    int64_t generation;
    Population population; /* empty if it was not kept */
    uint64_t *keys;        /* NULL until one has been looked for */
} Shelf;

typedef struct {
    const Archive *archive;
    RowVisitor *visit;
    void *context;
    Shelf shelves[WINDOW];
    int64_t missing;
} GenomeLookup;

static void clear(Shelf *shelf) {
    population_free(&shelf->population);
    free(shelf->keys);
    *shelf = (Shelf){0};
}

static const void *find_in(GenomeLookup *lookup, int64_t generation, uint64_t key) {
    if (generation < 0 || generation > lookup->archive->newest.last_generation) return NULL;
    Shelf *shelf = &lookup->shelves[generation % WINDOW];
    Population *population = &shelf->population;
    if (!shelf->keys || shelf->generation != generation) {
        clear(shelf);
        forage_error ignored;
        if (!archive_read_population(lookup->archive, generation, population, &ignored))
            *population = (Population){0};
        shelf->generation = generation;
        shelf->keys = allocate(population->size + 1, sizeof *shelf->keys);
        for (size_t i = 0; i < population->size; i++)
            shelf->keys[i] =
                hash_bytes(0, population_genome(population, i), population->genome_bytes);
    }
    for (size_t i = 0; i < population->size; i++)
        if (shelf->keys[i] == key) return population_genome(population, i);
    return NULL;
}

static bool complete(void *context, const Evaluation *row) {
    static const int offsets[WINDOW] = {0, 1, -1};
    GenomeLookup *lookup = context;
    Evaluation whole = *row;
    for (size_t i = 0; i < WINDOW && !whole.call.genome; i++)
        whole.call.genome = find_in(lookup, row->generation + offsets[i], row->genome_key);
    lookup->missing += !whole.call.genome;
    return lookup->visit(lookup->context, &whole);
}

bool visit_whole_rows(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                      forage_error *error) {
    GenomeLookup lookup = {archive, visit, context};
    bool read = record_visit_all(archive, first_id, complete, &lookup, error);
    for (size_t i = 0; i < WINDOW; i++) clear(&lookup.shelves[i]);
    if (read && lookup.missing)
        notice(
            "%s: %lld evaluations have no genes. Those of long genomes' quickest games are stored "
            "only in populations, and no population that was kept has these",
            archive->folder, (long long)lookup.missing);
    return read;
}
