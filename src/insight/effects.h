/* What a run's record says about its genes. */
#ifndef INSIGHT_EFFECTS_H
#define INSIGHT_EFFECTS_H

#include "insight/lens.h"

/* Adds "importance", "no_effect", "effects" and "failing_genes" (docs/viewing.md), as far as
 * the record can tell them. It reads a few thousand rows at most. */
void add_effects(const Lens *lens, json_t *status);

#endif
