/* Finding genomes in what people bring: logs, tables, JSON, or a paste with labels around it. */
#ifndef GENOME_FIND_H
#define GENOME_FIND_H

#include <forage/genome.h>

enum { MOST_GENOMES_IN_A_TEXT = 100000 };

/* A text that ends with this and a number N stands for its Nth genome alone, counting from 1. */
#define PICK_MARK "\n# pick: "

typedef struct {
    size_t count;
    uint8_t *genomes;
    char *label; /* what a table's last row has in the column that was asked for */
} Found;

/* Finds at least one, in an opened shape, and fails rather than pass over something that looks like
 * a spoilt one. `label_column` is optional. Call found_free whether or not it succeeds. */
bool find_genomes(const forage_genome *shape, const char *text, const char *label_column,
                  Found *found, forage_error *error);
void found_free(Found *found);

/* Fails, saying how to pick, unless there is just one. */
bool check_single(const Found *found, forage_error *error);

#endif
