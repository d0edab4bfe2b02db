/* Named, typed arrays: how state passes to the store, which need not know what it means. */
#ifndef BASE_ARRAYS_H
#define BASE_ARRAYS_H

#include <stddef.h>

typedef enum { ARRAY_BYTES, ARRAY_INTEGERS, ARRAY_REALS } ArrayType; /* uint8, int64, double */

/* A view of its owner's memory. */
typedef struct {
    const char *name;
    ArrayType type;
    size_t count;
    void *values;
} NamedArray;

enum { MAX_ARRAYS = 64 };

/* Ends at the first that has no name. */
typedef struct {
    NamedArray items[MAX_ARRAYS + 1];
} Arrays;

static inline size_t array_bytes(const NamedArray *array) {
    return array->count * (array->type == ARRAY_BYTES ? 1 : 8);
}

#endif
