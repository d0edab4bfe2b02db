/* libFuzzer's entry point, which replay.c also calls. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <forage/error.h>
#include <forage/toolkit.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool holds) {
    if (!holds) abort();
}

static inline void require_one_line(const forage_error *error) {
    require(error->status != FORAGE_OK && error->message[0] && !strpbrk(error->message, "\n\033"));
}

static inline char *as_text(const uint8_t *bytes, size_t size) {
    return memcpy(allocate(size + 1, 1), bytes, size);
}

#endif
