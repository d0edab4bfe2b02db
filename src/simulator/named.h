/* Finding the files that a simulator's settings name. */
#ifndef SIMULATOR_NAMED_H
#define SIMULATOR_NAMED_H

#include "simulator/simulator.h"

/* In a Python file, such lines end the code, and list more files from that one's folder. They are
 * how forage.run tells of the user's modules. */
#define USES_MARK "# forage uses "

typedef struct {
    char *name; /* as it was written, so the same wherever the project is */
    char *path;
    bool is_code; /* any other may as well be something that the simulator writes */
} NamedFile;

/* Those that exist. The caller frees the list and its texts. */
NamedFile *find_named_files(const Simulator *simulator, size_t *count);

#endif
