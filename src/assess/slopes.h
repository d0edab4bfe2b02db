/* How the residuals change with each of a champion's genes, by differences between games. */
#ifndef ASSESS_SLOPES_H
#define ASSESS_SLOPES_H

#include "assess/assessment.h"
#include "base/matrix.h"

enum { GAMES_FOR_A_SLOPE = 3 };

/* Plays the champion, to see how many it returns. False if cut short. */
bool count_residuals(const Assessment *assessment, const double *champion, size_t *count);

/* After that, the champion's own, folded as the slopes' rows are. */
const double *champion_residuals(const Assessment *assessment, const double *champion);

/* Likewise after it, writes a row for each of the `genes`, which is NaN where a game failed.
 * `scatter` is the residuals' deviation. They `are_smooth` if steps of two sizes give the same.
 * False if cut short. */
bool measure_slopes(const Assessment *assessment, const double *champion, const size_t *genes,
                    size_t count, double scatter, Matrix *slopes, bool *are_smooth);

/* How wide the gene's range is, about that value. */
double gene_width(const forage_gene *gene, double value);

#endif
