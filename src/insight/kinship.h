/* The Gaussian process's kernel, whose value for two trials is here their kinship, and the sums
 * over it. Nearly all of a fit's time goes here, so the loops are laid out for vectors: across
 * trials or genes, whichever changes no sum's order. */
#ifndef INSIGHT_KINSHIP_H
#define INSIGHT_KINSHIP_H

#include "insight/trials.h"

/* A weight says how quickly a process changes along the gene. Both are 0 where the trials give no
 * evidence of an effect. */
typedef struct {
    double weight;               /* in the process over all genes, whose variance counts as 1 */
    double own_weight, own_size; /* the second is the variance of its own process */
} Term;

typedef struct {
    const Trials *trials;
    Term *terms;   /* by gene */
    double *pulls; /* by trial */
    /* The share of the values' variance that it predicts, each from the other trials. */
    double explained;
} Response;

/* A row for each gene. The caller frees it. */
double *places_by_gene(const Trials *trials);

/* Between that trial and each from there on, at their places in the two rows: the kernel, and its
 * part from the process over all genes. */
void find_kinships(const Response *response, const double *by_gene, size_t trial, double *kernel,
                   double *joint);

/* Along each number of each term, given the slopes along the kernel matrix (`wants`) and the joint
 * kinships, as upper triangles. */
void find_term_slopes(const Response *response, const double *wants, const double *joint,
                      Term *slopes);

/* For each gene, the variance that is left when all the others are fixed (Sobol's total effect),
 * given pairs of independent random genomes. */
void response_effects(const Response *response, const Trials *pairs, double *effects);

#endif
