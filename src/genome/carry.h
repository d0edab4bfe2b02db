/* Carrying genomes from one shape into another, by the names of genes and choices. */
#ifndef GENOME_CARRY_H
#define GENOME_CARRY_H

#include "genome/admission.h"

typedef struct {
    const forage_genome *from, *to;
    size_t *source_of; /* for each gene of `to` */
    const char *stray; /* a gene that could vary in `from`, and that `to` lacks; or NULL */
} Carriage;

/* Digits have no names, and so fit only as many digits. */
bool check_carriage(const forage_genome *from, const forage_genome *to, forage_error *error);

/* For shapes that are not of digits. Call carriage_close afterwards. */
Carriage carriage_open(const forage_genome *from, const forage_genome *to);
void carriage_close(Carriage *carriage);

/* Writes values as genome_admit takes them. Fails at a choice that is no longer there. */
bool carry(const Carriage *carriage, const double *genome, double *values, forage_error *error);

#endif
