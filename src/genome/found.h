/* The genomes that were found in a text. */
#ifndef GENOME_FOUND_H
#define GENOME_FOUND_H

#include <forage/genome.h>

enum { MOST_GENOMES_IN_A_TEXT = 100000 };

typedef struct {
    size_t count;
    uint8_t *genomes;
    char *label; /* what a table's last row has in the column that was asked for */
} Found;

/* Adds the genome if the text is exactly one. */
bool add_exactly(const forage_genome *shape, const char *text, Found *found, forage_error *error);
void found_free(Found *found);

/* Fails, saying how to pick, unless there is just one. */
bool check_single(const Found *found, forage_error *error);

#endif
