/* What `status` says of the record. Each checkpoint has it for the run so far, so that nobody has
 * to read every row. */
#ifndef STORE_SUMMARY_H
#define STORE_SUMMARY_H

#include "store/rows.h"

#include <jansson.h>

typedef struct {
    RowForm form;
    RecordPlace end;
    int64_t rows;   /* that were kept */
    int64_t reused; /* of those, from earlier work; they count as no failures here */
    /* For each reason in the order in which they came: {"key", "reason", "count", "retries",
     * "example": {"id", "status", "host", "stderr", "genome": [numbers]}}. The count includes the
     * retries. NULL if there are none. */
    json_t *failures;
} Summary;

/* The context is the summary. */
bool summary_add(void *context, const Evaluation *row);
Summary summary_copy(const Summary *summary);
void summary_free(Summary *summary);

json_t *summary_json(const Summary *summary);
Summary summary_from_json(const json_t *value);

/* Why a row that is not ok is not. Rows with one reason_key of this are counted together. */
const char *row_reason(const Evaluation *row);

#endif
