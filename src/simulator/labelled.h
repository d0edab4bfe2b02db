/* Results as solvers print them, among whatever else they say: "mass = 1.5", "mass: 1.5 kg",
 * "1.5 mass" or "cost=1.5; runtime=2". */
#ifndef SIMULATOR_LABELLED_H
#define SIMULATOR_LABELLED_H

#include "simulator/outputs.h"

typedef enum { LABELS_READ, LABELS_ABSENT /* all of them */, LABELS_DOUBTFUL } LabelsKind;

/* Puts each key's last value in the reply, which is then to be settled; or else fills in the error.
 */
LabelsKind labelled_read(const char *bytes, size_t size, const Keys *keys, Reply *reply,
                         forage_error *error);

#endif
