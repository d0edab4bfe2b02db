#include "genome/found.h"

#include "genome/genome.h"
#include "genome/text.h"

#include <forage/toolkit.h>
#include <stdlib.h>

bool add_exactly(const forage_genome *shape, const char *text, Found *found, forage_error *error) {
    size_t bytes = genome_bytes(shape), count = found->count;
    if (count > MOST_GENOMES_IN_A_TEXT) return true; /* refused at the end */
    if (!(count & (count - 1))) found->genomes = reallocate(found->genomes, 2 * count + 1, bytes);
    bool read = parse_exactly(shape, text, found->genomes + count * bytes, error);
    found->count += read;
    return read;
}

void found_free(Found *found) {
    free(found->genomes);
    free(found->label);
}

bool check_single(const Found *found, forage_error *error) {
    return found->count == 1 ||
           bad_input(error,
                     "it holds %zu genomes, and one is needed; pick one as FILE:1 to FILE:%zu",
                     found->count, found->count);
}
