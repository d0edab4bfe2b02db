#include "store/columns.h"

const char *const purpose_names[] = {"search", "check", "final", "reused", NULL};
const char *const status_names[] = {"ok", "invalid", "failed", "timeout", NULL};
static const char *const truths[] = {"FALSE", "TRUE", NULL}; /* which h5py reads as bool */

#define CELL(member) offsetof(RowNumbers, member), sizeof((RowNumbers){0}.member)

const Column columns[COLUMNS] = {{"id", CELL(id), CELL_SIGNED},
                                 {"generation", CELL(generation), CELL_SIGNED},
                                 {"purpose", CELL(purpose), CELL_NAMED, purpose_names},
                                 {"seed", CELL(seed), CELL_SIGNED},
                                 {"status", CELL(status), CELL_NAMED, status_names},
                                 {"reason", CELL(reason), CELL_SIGNED},
                                 {"stderr", CELL(errors), CELL_SIGNED},
                                 {"started", CELL(started), CELL_REAL},
                                 {"seconds", CELL(seconds), CELL_REAL},
                                 {"host", CELL(host), CELL_SIGNED},
                                 {"slot", CELL(slot), CELL_SIGNED},
                                 {"blamed", CELL(is_blamed), CELL_NAMED, truths},
                                 {"ignores_seed", CELL(ignores_seed), CELL_NAMED, truths},
                                 {"stream", CELL(stream), CELL_UNSIGNED},
                                 {"number", CELL(number), CELL_UNSIGNED},
                                 {"company", CELL(company), CELL_UNSIGNED},
                                 {"genome_key", CELL(genome_key), CELL_UNSIGNED}};

hid_t column_type(const Column *column) {
    if (column->kind == CELL_REAL) return H5Tcopy(H5T_NATIVE_DOUBLE);
    if (column->kind == CELL_UNSIGNED) return H5Tcopy(H5T_NATIVE_UINT64);
    if (column->kind == CELL_SIGNED)
        return H5Tcopy(column->size == sizeof(int32_t) ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64);
    hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
    for (int8_t value = 0; column->names[value]; value++)
        H5Tenum_insert(type, column->names[value], &value);
    return type;
}
