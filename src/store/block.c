#include "store/block.h"

#include "store/sums.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* It is followed by its outputs, any genome and its texts, and then by zeros up to a whole word. A
 * size of 0 means the text of the row before for the names and the host, and otherwise "". */
typedef struct {
    int64_t id, generation;
    uint64_t label, number, company, genome_key;
    double started, seconds;
    int32_t slot;
    uint8_t purpose, status, flags, ignores_seed;
    uint32_t output_count, names_size, host_size, reason_size, errors_size, size;
} RowHead;

enum { WORD = 8 };
enum { IS_BLAMED = 1, IS_RETRY = 2 };

static void make_room(Draft *draft, size_t more) {
    if (!draft->size) draft->size = sizeof(BlockHead);
    if (draft->size + more <= draft->room) return;
    draft->room = 2 * (draft->size + more);
    draft->bytes = reallocate(draft->bytes, draft->room, 1);
}

static size_t put(Draft *draft, const void *bytes, size_t size) {
    size_t at = draft->size;
    if (size) memcpy(draft->bytes + at, bytes, size);
    draft->size += size;
    return at;
}

static uint32_t text_size(const char *text) {
    return text && *text ? (uint32_t)strlen(text) + 1 : 0;
}

size_t row_bytes(const Evaluation *row, size_t genome_bytes) {
    return sizeof(RowHead) + row->result.outputs.count * sizeof(double) +
           (row->call.genome ? genome_bytes : 0);
}

void draft_add_row(Draft *draft, const Evaluation *row, int64_t id, size_t genome_bytes) {
    const Result *result = &row->result;
    const Outputs *outputs = &result->outputs;
    const char *host = row->host ? row->host : "";
    bool has_names = outputs->count && (draft->names_size != outputs->names_size ||
                                        memcmp(draft->bytes + draft->names_at, outputs->names,
                                               outputs->names_size) != 0);
    bool has_host = !draft->host_at || strcmp((char *)draft->bytes + draft->host_at, host) != 0;
    RowHead head = {.id = id,
                    .generation = row->generation,
                    .label = row->call.stream.label,
                    .number = row->call.number,
                    .company = row->company,
                    .genome_key = row->genome_key,
                    .started = result->started,
                    .seconds = result->seconds,
                    .slot = row->slot,
                    .purpose = (uint8_t)row->purpose,
                    .status = (uint8_t)result->status,
                    .flags = (uint8_t)(row->is_blamed * IS_BLAMED | row->is_retry * IS_RETRY),
                    .ignores_seed = result->ignores_seed,
                    .output_count = (uint32_t)outputs->count,
                    .names_size = has_names ? (uint32_t)outputs->names_size : 0,
                    .host_size = has_host ? (uint32_t)strlen(host) + 1 : 0,
                    .reason_size = text_size(result->reason),
                    .errors_size = text_size(result->errors)};
    size_t size = row_bytes(row, genome_bytes) + head.names_size + head.host_size +
                  head.reason_size + head.errors_size;
    head.size = (uint32_t)(divide_up(size, WORD) * WORD);
    make_room(draft, head.size);
    size_t end = draft->size + head.size;
    memset(draft->bytes + end - WORD, 0, WORD);
    put(draft, &head, sizeof head);
    put(draft, outputs->values, outputs->count * sizeof(double));
    if (row->call.genome) put(draft, row->call.genome, genome_bytes);
    if (has_names)
        draft->names_at = put(draft, outputs->names, draft->names_size = head.names_size);
    if (has_host) draft->host_at = put(draft, host, head.host_size);
    put(draft, result->reason, head.reason_size);
    put(draft, result->errors, head.errors_size);
    draft->size = end;
}

BlockHead *draft_finish(Draft *draft, RowForm form, RecordPlace after, RecordPlace end) {
    size_t step_bytes = draft->steps.count * sizeof(int64_t);
    make_room(draft, step_bytes);
    size_t rows_size = put(draft, draft->steps.values, step_bytes) - sizeof(BlockHead);
    BlockHead *block = (void *)draft->bytes;
    *block = (BlockHead){0, rows_size, draft->steps.count, form, after, end};
    block->checksum = block_checksum(block);
    draft->size = draft->steps.count = draft->names_size = draft->host_at = 0;
    return block;
}

void draft_free(Draft *draft) {
    free(draft->bytes);
    free(draft->steps.values);
    *draft = (Draft){0};
}

uint64_t block_checksum(const BlockHead *block) {
    const uint8_t *rest = (const uint8_t *)block + sizeof block->checksum;
    size_t size = block_bytes(block) - sizeof block->checksum;
    return (uint64_t)adler_sum(rest, size) << 32 | fletcher_sum(rest, size);
}

BlockHead *block_of_text(const char *text) {
    size_t size = strlen(text) + 1, padded = divide_up(size, WORD) * WORD;
    BlockHead *block = allocate(sizeof *block + padded, 1);
    block->row_bytes = padded;
    memcpy(block + 1, text, size);
    block->checksum = block_checksum(block);
    return block;
}

const char *block_text(const BlockHead *block) {
    return block->form.genes ? NULL : (const char *)(block + 1);
}

static const char *take_text(const char **at, size_t size, const char *otherwise) {
    *at += size;
    return size ? *at - size : otherwise;
}

bool block_visit(const BlockHead *block, int64_t first_id, RowVisitor *visit, void *context) {
    if (first_id >= block->end.rows) return true;
    const char *names = "", *host = "";
    size_t names_size = 0;
    for (size_t offset = 0; offset < block->row_bytes;) {
        const RowHead *head = (const void *)((const uint8_t *)(block + 1) + offset);
        offset += head->size;
        const double *values = (const void *)(head + 1);
        const char *at = (const char *)(values + head->output_count);
        const void *genome = head->genome_key ? NULL : at;
        if (genome) at += row_genome_bytes(block->form);
        if (head->names_size) names = take_text(&at, names_size = head->names_size, names);
        host = take_text(&at, head->host_size, host);
        const char *reason = take_text(&at, head->reason_size, "");
        Evaluation row = {.id = head->id,
                          .generation = head->generation,
                          .purpose = head->purpose,
                          .call = {genome, {block->form.seed, head->label}, head->number},
                          .company = head->company,
                          .result = {.status = head->status,
                                     .ignores_seed = head->ignores_seed,
                                     .started = head->started,
                                     .seconds = head->seconds,
                                     .outputs = {head->output_count, values, names,
                                                 head->output_count ? names_size : 0},
                                     .reason = reason,
                                     .errors = take_text(&at, head->errors_size, ""),
                                     .kept = ""},
                          .is_blamed = head->flags & IS_BLAMED,
                          .is_retry = head->flags & IS_RETRY,
                          .slot = head->slot,
                          .host = host,
                          .genome_key = head->genome_key};
        if (row.id >= first_id && !visit(context, &row)) return false;
    }
    return true;
}
