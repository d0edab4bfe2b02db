/* A run folder for each test, as its state. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "store/archive.h"

#include <forage/toolkit.h>
#include <ftw.h>

static inline int make_scratch(void **state) {
    char *folder = formatted("%s", "store-test-XXXXXX");
    *state = folder;
    if (!mkdtemp(folder)) return -1;
    AUTO_FREE char *checkpoints = formatted("%s/" CHECKPOINTS_FOLDER, folder);
    forage_error error;
    return make_folder(checkpoints, &error) ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
                               struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static inline int remove_scratch(void **state) {
    AUTO_FREE char *folder = *state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH);
}

#define in_scratch(test) cmocka_unit_test_setup_teardown(test, make_scratch, remove_scratch)

#endif
