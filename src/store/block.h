/* Rows and steps as they lie in the log. A block is read whole or not at all, so what survives a
 * kill is all that had been added up to some moment. */
#ifndef STORE_BLOCK_H
#define STORE_BLOCK_H

#include "store/rows.h"

/* The rows follow it, and then the steps. */
typedef struct {
    uint64_t checksum; /* of all the rest of the block */
    uint64_t row_bytes, step_count;
    RowForm form;
    RecordPlace after; /* where the checkpoints ended when it was written */
    RecordPlace end;
} BlockHead;

/* One that is being filled. Start from all zeros. */
typedef struct {
    uint8_t *bytes;
    size_t size, room;
    size_t names_at, names_size, host_at; /* the last row's, which the next may share */
    Steps steps;
} Draft;

/* What a row takes, but for its texts. */
size_t row_bytes(const Evaluation *row, size_t genome_bytes);
void draft_add_row(Draft *draft, const Evaluation *row, int64_t id, size_t genome_bytes);
static inline size_t draft_bytes(const Draft *draft) {
    return draft->size + draft->steps.count * sizeof(int64_t);
}
/* Empties the draft. The block lasts until the draft is next added to. */
BlockHead *draft_finish(Draft *draft, RowForm form, RecordPlace after, RecordPlace end);
void draft_free(Draft *draft);

static inline size_t block_bytes(const BlockHead *block) {
    return sizeof *block + block->row_bytes + block->step_count * sizeof(int64_t);
}
uint64_t block_checksum(const BlockHead *block);

static inline const int64_t *block_steps(const BlockHead *block) {
    return (const int64_t *)(block + 1) + block->row_bytes / sizeof(int64_t);
}
/* A block that has no rows, steps or end, but a text in their place. The caller frees it. */
BlockHead *block_of_text(const char *text);
const char *block_text(const BlockHead *block); /* NULL for any other block */

/* False if the visitor ended the visit. */
bool block_visit(const BlockHead *block, int64_t first_id, RowVisitor *visit, void *context);

#endif
