/* The text of --command or --worker as a program's arguments. Words are kept one after another,
 * each with its NUL. No shell is involved, and a gene's value is never split or read again. */
#ifndef SIMULATOR_WORDS_H
#define SIMULATOR_WORDS_H

#include "simulator/bytes.h"
#include "simulator/genes.h"

/* Splits at spaces, with a shell's quotes and backslashes, and expands nothing. */
bool words_split(const char *text, Bytes *words, forage_error *error);

/* What has a way to reach the program. */
typedef struct {
    bool *genes; /* for each value of a genome */
    bool seed;
} Uses;

/* What {NAME}, {seed}, {genome} and {cores} stand for. */
typedef struct {
    const Genes *genes;
    const double *genome;
    uint32_t seed;
    const char *genome_path;
    int cores;
    bool used_path; /* set by words_fill */
    Uses *uses;     /* likewise, if there are any */
} Blanks;

/* Adds the words to `filled`. Whether it fails does not depend on the genome or the seed. */
bool words_fill(const Bytes *words, Blanks *blanks, Bytes *filled, forage_error *error);

void words_note_uses(const Bytes *words, const Genes *genes, Uses *uses);

/* These serve templates too. A name is `length` bytes. */
bool is_named(const char *name, size_t length, const char *other);
/* The gene's row, or genes->count. `first` is its place in a genome. */
size_t find_gene(const Genes *genes, const char *name, size_t length, size_t *first);
void add_count(Bytes *text, uint32_t count);

#endif
