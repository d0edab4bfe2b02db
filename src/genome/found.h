/* The genomes that were found in a text. */
#ifndef GENOME_FOUND_H
#define GENOME_FOUND_H

#include "genome/admission.h"

#include <forage/toolkit.h>

enum { MOST_GENOMES_IN_A_TEXT = 100000, MOST_BYTES_OF_GENOMES = 256 << 20 };

/* What the text says about a genome. */
typedef struct {
    size_t line;    /* 0 if unknown */
    char *fault;    /* why it could not be read, or NULL */
    json_t *fields; /* if they are wanted: the other cells of its row, or members of its object */
    bool moved;
} Remark;

/* Starts zeroed, but for the first three, which are optional. */
typedef struct {
    Leeway leeway;
    const char *label_column;
    bool wants_fields;

    size_t count;
    uint8_t *genomes;
    Remark *remarks;
    char *label; /* what a table's last row has in that column */
    char *stray; /* the name of a gene that the genomes had, and that the shape lacks */
    Admission admission;
} Found;

/* Fewer for long genomes: with defaults, a short text could otherwise fill the memory. */
size_t most_genomes(const forage_genome *shape);
bool check_count(const forage_genome *shape, const Found *found, forage_error *error);

/* Adds the genome if the text is exactly one. */
bool add_exactly(const forage_genome *shape, const char *text, Found *found, forage_error *error);
/* Adds a double for each gene, as genome_admit takes them, or else the `fault`. It takes over the
 * fields. */
void add_values(const forage_genome *shape, const double *values, const forage_error *fault,
                Remark remark, Found *found);

/* Moves all that `part` has found to the end of `found`. Free `part` afterwards. */
void found_take(const forage_genome *shape, Found *part, Found *found);
/* Keeps only that one, counting from 1. */
bool found_pick(const forage_genome *shape, size_t number, Found *found, forage_error *error);
/* Carries them from one shape into another. */
bool found_carry(const forage_genome *from, const forage_genome *to, Found *found,
                 forage_error *error);
/* Makes each valid or leaves it out, as the leeway says. Fails if none is left. */
bool found_admit(const forage_genome *shape, Found *found, forage_error *error);

/* "line 7", "genome 7", or "" if it was the only one. */
ShortText found_place(const Found *found, size_t index);

void found_free(Found *found);

/* Fails, saying how to pick, unless there is just one. */
bool check_single(size_t count, forage_error *error);

#endif
