/* Taking in genomes that come from outside, perhaps from another search space. */
#ifndef GENOME_ADMISSION_H
#define GENOME_ADMISSION_H

#include <forage/genome.h>
#include <jansson.h>

/* What becomes of a genome that does not fit. Each allows what those above it do. */
typedef enum {
    LEEWAY_NONE,      /* it is an error */
    LEEWAY_LEAVE_OUT, /* it is counted and left out */
    LEEWAY_ROUND,     /* a fixed gene takes its value, and one with a step its nearest */
    LEEWAY_MOVE       /* a number beyond a bound takes that bound */
} Leeway;

/* Makes a valid and settled genome from values of which those not given are NaN. Sets *moved if it
 * had to change one. */
bool genome_admit(const forage_genome *shape, Leeway leeway, double *genome, bool *moved,
                  forage_error *error);

/* For a text that is no value of the gene. That is an error, unless the gene is fixed: then
 * genome_admit decides. */
bool take_unknown(const forage_gene *gene, const char *text, double *value, forage_error *error);

/* Starts zeroed. */
typedef struct {
    size_t offered, left_out, moved;
    json_t *causes;
} Admission;

void admission_leave_out(Admission *admission, const char *place, const char *cause);
/* "used 28 of 30 results; left out 2 (such as line 7: ...)". The caller frees it. */
char *admission_text(const Admission *admission, const char *things);
void admission_free(Admission *admission);

#endif
