/* The datasets of a checkpoint's /evaluations; docs/file-format.md describes them. */
#ifndef STORE_COLUMNS_H
#define STORE_COLUMNS_H

#include "store/hdf.h"
#include "store/rows.h"

#define EVALUATIONS "evaluations"

/* A row's part of each dataset that has one number a row. A text is its place in `texts`. */
typedef struct {
    int64_t id, generation;
    double started, seconds;
    uint64_t stream, number, company, genome_key;
    int32_t seed, slot, host, reason, errors;
    uint8_t purpose, status, is_blamed, ignores_seed;
} RowNumbers;

typedef enum { CELL_SIGNED, CELL_UNSIGNED, CELL_REAL, CELL_NAMED } CellKind;

typedef struct {
    const char *name;
    size_t offset, size;
    CellKind kind;
    const char *const *names; /* of the values 0, 1 ... */
} Column;

enum { COLUMNS = 17, ID_COLUMN = 0, KEY_COLUMN = 16 };
extern const Column columns[COLUMNS];

/* Call with the lock held, and close the result. */
hid_t column_type(const Column *column);

/* Among a row's outputs, a NaN of these bits is one that the call did not return. */
#define ABSENT_BITS UINT64_C(0x7ff80000000ab5e7)

/* An output whose name has no column. All three are doubles, as a row of `rare_outputs`. */
typedef struct {
    double id, name, value;
} RareOutput;

#endif
