#include "store/evaluations.h"

#include "base/json.h"
#include "store/columns.h"
#include "store/inside.h"
#include "store/texts.h"

#include <string.h>

/* Names can be made up for each call. Were each a column, a file would grow with the square of its
 * rows, so only this many more than the longest row's are. */
enum { SPARE_COLUMNS = 256 };

typedef struct {
    OutputFile *file;
    size_t rows, longest_row, width; /* the last is the outputs that have a column */
    Texts names, texts;
    char *last_names, *last_host; /* the next row's are nearly always the same */
    size_t last_names_size, *places;
    int32_t host;
    uint64_t *output_bits;
    Table cells[COLUMNS], genomes, outputs, rare;
} Writing;

static void find_places(Writing *writing, const Outputs *outputs) {
    size_t size = outputs->names_size;
    if (!outputs->count ||
        (size == writing->last_names_size && !memcmp(outputs->names, writing->last_names, size)))
        return;
    writing->last_names = memcpy(reallocate(writing->last_names, size, 1), outputs->names, size);
    writing->last_names_size = size;
    writing->places = reallocate(writing->places, outputs->count, sizeof *writing->places);
    const char *name = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, name += strlen(name) + 1)
        writing->places[i] = texts_number(&writing->names, name);
}

static bool survey_row(void *context, const Evaluation *row) {
    Writing *writing = context;
    writing->rows++;
    writing->longest_row = max_size(writing->longest_row, row->result.outputs.count);
    find_places(writing, &row->result.outputs);
    return true;
}

/* Call with the lock held. A `width` of 0 makes it a plain list. */
static Table create(OutputFile *file, const char *name, hid_t type, size_t rows, size_t width) {
    AUTO_FREE char *path = formatted(EVALUATIONS "/%s", name);
    return table_create(file, path, type, width ? 2 : 1, &width, max_size(rows, 1));
}

static void finish(Table *table) {
    table_flush(table, 1);
    hdf_lock();
    table_close(table);
    hdf_unlock();
}

static void create_tables(Writing *writing, RowForm form) {
    OutputFile *file = writing->file;
    hdf_lock();
    for (size_t i = 0; i < COLUMNS; i++) {
        AUTO_CLOSE hid_t type = column_type(&columns[i]);
        writing->cells[i] = create(file, columns[i].name, type, writing->rows, 0);
    }
    hid_t real = H5T_NATIVE_DOUBLE, gene = form.gene_bytes == 1 ? H5T_NATIVE_UINT8 : real;
    writing->genomes = create(file, "genomes", gene, writing->rows, form.genes);
    if (writing->width)
        writing->outputs = create(file, "outputs", real, writing->rows, writing->width);
    if (writing->width < writing->names.count)
        writing->rare = create(file, "rare_outputs", real, SIZE_MAX, 3);
    hdf_unlock();
}

static void write_outputs(Writing *writing, const Evaluation *row) {
    const Outputs *outputs = &row->result.outputs;
    find_places(writing, outputs);
    for (size_t i = 0; i < writing->width; i++) writing->output_bits[i] = ABSENT_BITS;
    for (size_t i = 0; i < outputs->count; i++) {
        size_t place = writing->places[i];
        uint64_t bits;
        memcpy(&bits, &outputs->values[i], sizeof bits);
        if (place < writing->width) writing->output_bits[place] = bits + (bits == ABSENT_BITS);
        else
            table_add(&writing->rare,
                      &(RareOutput){(double)row->id, (double)place, outputs->values[i]}, 1);
    }
    table_add(&writing->outputs, writing->output_bits, 1);
}

static int32_t text_place(Writing *writing, const char *text) {
    return *text ? (int32_t)texts_number(&writing->texts, text) : 0;
}

static bool write_row(void *context, const Evaluation *row) {
    Writing *writing = context;
    const Result *result = &row->result;
    if (!writing->last_host || strcmp(writing->last_host, row->host) != 0) {
        free(writing->last_host);
        writing->last_host = formatted("%s", row->host);
        writing->host = text_place(writing, row->host);
    }
    RowNumbers cells = {.id = row->id,
                        .generation = row->generation,
                        .started = result->started,
                        .seconds = result->seconds,
                        .stream = row->call.stream.label,
                        .number = row->call.number,
                        .company = row->company,
                        .genome_key = row->genome_key,
                        .seed = (int32_t)call_seed(&row->call),
                        .slot = row->slot,
                        .host = writing->host,
                        .reason = text_place(writing, result->reason),
                        .errors = text_place(writing, result->errors),
                        .purpose = (uint8_t)row->purpose,
                        .status = (uint8_t)result->status,
                        .is_blamed = row->is_blamed,
                        .ignores_seed = result->ignores_seed};
    for (size_t i = 0; i < COLUMNS; i++)
        table_add(&writing->cells[i], (const char *)&cells + columns[i].offset, 1);
    if (row->call.genome) table_add(&writing->genomes, row->call.genome, 1);
    if (writing->width) write_outputs(writing, row);
    return true;
}

/* It closes the type. */
static void write_list(OutputFile *file, const char *name, hid_t type, const void *items,
                       size_t count) {
    hdf_lock();
    Table table = create(file, name, type, count, 0);
    hdf_close(&type);
    hdf_unlock();
    table_lend(&table, items, count, 1);
    finish(&table);
}

static void write_lists(const Writing *writing, Steps steps, const Summary *summary) {
    const Texts *names = &writing->names;
    size_t longest = max_size(names->longest, 1);
    AUTO_FREE char *padded = allocate(names->count, longest);
    for (size_t i = 0, at = 0; i < names->count; i++, at += strlen(names->bytes + at) + 1)
        memcpy(padded + i * longest, names->bytes + at, strlen(names->bytes + at));
    json_auto_t *value = summary_json(summary);
    AUTO_FREE char *line = json_line(value);
    hdf_lock();
    hid_t name = hdf_text_type(longest), json = hdf_text_type(strlen(line) + 1);
    hid_t byte = H5Tcopy(H5T_NATIVE_UINT8), step = H5Tcopy(H5T_NATIVE_INT64);
    hdf_unlock();
    write_list(writing->file, "output_names", name, padded, names->count);
    write_list(writing->file, "texts", byte, writing->texts.bytes, writing->texts.size);
    write_list(writing->file, "steps", step, steps.values, steps.count);
    write_list(writing->file, "summary", json, line, 1);
}

bool evaluations_write(CheckpointWriter *writer, RowSource *rows, void *source, const Steps *steps,
                       const Summary *summary, forage_error *error) {
    Writing writing = {.file = &writer->file};
    texts_number(&writing.texts, "");
    bool read = rows(source, survey_row, &writing, error);
    writing.width = min_size(writing.names.count, writing.longest_row + SPARE_COLUMNS);
    writing.output_bits = allocate(writing.width, sizeof *writing.output_bits);
    create_tables(&writing, summary->form);
    read = read && rows(source, write_row, &writing, error);
    for (size_t i = 0; i < COLUMNS; i++) finish(&writing.cells[i]);
    finish(&writing.genomes);
    if (writing.outputs.name) finish(&writing.outputs);
    if (writing.rare.name) finish(&writing.rare);
    write_lists(&writing, *steps, summary);
    texts_free(&writing.names);
    texts_free(&writing.texts);
    free(writing.last_names);
    free(writing.last_host);
    free(writing.places);
    free(writing.output_bits);
    return read && checkpoint_check(writer, error);
}
