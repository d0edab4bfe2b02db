/* What a genome is made of. */
#ifndef FORAGE_GENOME_H
#define FORAGE_GENOME_H

#include <forage/error.h>
#include <stddef.h>
#include <stdint.h>

FORAGE_BEGIN

enum { FORAGE_MAX_DIGITS = 10, FORAGE_MAX_GENES = 1000000 };

/* A gene of any of these types is held in a double. */
typedef enum {
    FORAGE_GENE_REAL,
    FORAGE_GENE_INTEGER,    /* min to max, both included */
    FORAGE_GENE_CHOICE,     /* a place in `choices` */
    FORAGE_GENE_PERMUTATION /* `count` genes, which hold 0 to count - 1 in some order */
} forage_gene_type;

/* It holds where that gene of the genome has one of the values. */
typedef struct {
    size_t gene;
    const double *values;
    size_t count;
} forage_condition;

/* What few genes need. Each list is optional, and has a value for each gene of the row. */
typedef struct {
    const double *min, *max, *start_min, *start_max; /* in place of the row's own */
    const double *defaults; /* the best guess; an old genome that lacks the gene takes it */
    /* The gene matters only where all of these hold, and elsewhere rests at one value. If a gene
     * that they name has conditions of its own, list those too. */
    const forage_condition *when;
    size_t when_count;
} forage_gene_details;

/* One gene, or an array of `count` that are alike. */
typedef struct {
    const char *name;
    double min, max; /* every operator keeps these bounds, which may be infinite */
    /* The first population's range. Both 0 means min to max; for 0 itself, give -0.0 and 0. */
    double start_min, start_max;
    bool held; /* the search leaves it at start_min */
    bool log;  /* searched by ratios, not by differences; needs min > 0 */
    forage_gene_type type;
    size_t count;                       /* 0 for a single gene */
    const char *const *choices;         /* NULL-terminated */
    double step;                        /* above 0: the values are min, min + step ... */
    const forage_gene_details *details; /* optional */
} forage_gene;

/* Turns a genome of digits into one that plays the same way in a mirrored or turned world. */
typedef struct {
    const uint32_t *places;            /* gene i moves to places[i] */
    uint8_t digits[FORAGE_MAX_DIGITS]; /* and digit d becomes digits[d] */
    size_t split;                      /* above 0: genes from this one on go by later_digits */
    uint8_t later_digits[FORAGE_MAX_DIGITS];
} forage_symmetry;

/* A genome is `length` uint8_t digits, or `length` doubles. */
typedef struct {
    size_t length;
    int digits;               /* genes take 0 to digits - 1; 0 for doubles */
    const uint16_t *alleles;  /* digits, optional: per gene, bit d lets the search draw digit d */
    const forage_gene *genes; /* doubles: as many rows as make up `length` */
    const forage_symmetry *symmetries; /* digits, optional: islands are mixed through these */
    size_t symmetry_count;
    struct forage_gene_index *index; /* forage's own */
} forage_genome;

/* Reads the one genome in a text, as people paste it or programs log it: with or without its genes'
 * names, and beside labels, other fields and # comments. */
FORAGE_API bool forage_genome_parse(const forage_genome *shape, const char *text, void *genome,
                                    forage_error *error);

FORAGE_END

#endif
