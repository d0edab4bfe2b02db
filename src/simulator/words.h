/* The text of --command or --worker as a program's arguments. Words are kept one after another,
 * each with its NUL. No shell is involved, and a gene's value is never split or read again. */
#ifndef SIMULATOR_WORDS_H
#define SIMULATOR_WORDS_H

#include "simulator/bytes.h"
#include "simulator/genes.h"

/* Splits at spaces, with a shell's quotes and backslashes, and expands nothing. */
bool words_split(const char *text, Bytes *words, forage_error *error);

/* What {NAME}, {seed} and {genome} stand for. */
typedef struct {
    const Genes *genes;
    const double *genome;
    uint32_t seed;
    const char *genome_path;
    bool used_path; /* set by words_fill */
} Blanks;

/* Adds the words to `filled`. Whether it fails does not depend on the genome or the seed. */
bool words_fill(const Bytes *words, Blanks *blanks, Bytes *filled, forage_error *error);

#endif
