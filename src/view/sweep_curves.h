/* The best fitness or the hypervolume of a sweep's runs, all taken at the same numbers of games, so
 * that any two curves can be compared point for point. */
#ifndef VIEW_SWEEP_CURVES_H
#define VIEW_SWEEP_CURVES_H

#include <jansson.h>

/* Adds "games" and "curve_repeats" to a sweep's summary, and a "curve" to its first groups and to
 * their runs, with any "front" (Sweep in page/types.d.ts). */
void add_curves(json_t *summary, const char *folder);

/* The point that the group's hypervolumes are measured from; NULL with one objective. */
json_t *reference_of(const json_t *summary, const json_t *group);

/* The folder of one of a group's "runs". The caller frees it. */
char *folder_of_run(const char *sweep, const json_t *run);

#endif
