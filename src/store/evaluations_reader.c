#include "store/evaluations.h"

#include "store/columns.h"
#include "store/inside.h"

#include <string.h>

enum { SLAB_BYTES = 256 << 10 };

/* The static functions that call HDF5 need the lock. */

static hid_t open_data(const CheckpointReader *reader, const char *name) {
    AUTO_FREE char *path = formatted(EVALUATIONS "/%s", name);
    return reader_has(reader, EVALUATIONS) && reader_has(reader, path)
               ? H5Dopen2(reader->file, path, H5P_DEFAULT)
               : H5I_INVALID_HID;
}

/* All of a dataset, with a zero after it; NULL on failure. A `type` of 0 is the dataset's own. */
static void *read_whole(const CheckpointReader *reader, const char *name, hid_t type, size_t width,
                        size_t *count, size_t *item_bytes) {
    AUTO_CLOSE hid_t data = open_data(reader, name);
    AUTO_CLOSE hid_t item = type ? H5Tcopy(type) : H5Dget_type(data);
    if (data < 0 || (!type && (H5Tget_class(item) != H5T_STRING || H5Tis_variable_str(item))))
        return NULL;
    *count = hdf_extent(data).size[0];
    if (item_bytes) *item_bytes = H5Tget_size(item);
    void *items = allocate(*count * width + 1, H5Tget_size(item));
    if (hdf_read_records(data, item, 0, *count, width, items)) return items;
    free(items);
    return NULL;
}

static bool read_summary(const CheckpointReader *reader, Summary *summary) {
    *summary = (Summary){0};
    if (!reader_has(reader, EVALUATIONS)) return true;
    size_t count;
    AUTO_FREE char *line = read_whole(reader, "summary", 0, 1, &count, NULL);
    json_auto_t *value = line ? json_loads(line, 0, NULL) : NULL;
    *summary = summary_from_json(value);
    return summary->form.gene_bytes == 1 || summary->form.gene_bytes == sizeof(double);
}

typedef struct {
    RowForm form;
    size_t rows, width;
    hid_t cell_data[COLUMNS], genome_data, output_data;
    char *text_bytes, *names;
    const char **texts;
    RareOutput *rare;
    size_t text_count, name_count, name_bytes, rare_count, next_rare;

    size_t slab_rows; /* how many are read at a time, into these */
    RowNumbers *cells;
    uint8_t *genomes;                 /* of those that have one */
    size_t genomes_read, next_genome; /* from the file, and from that slab */
    uint64_t *output_bits;

    double *values; /* of the row in hand */
    size_t *places, named;
    char *row_names;
} RowReading;

static bool read_texts(const CheckpointReader *reader, RowReading *reading) {
    size_t size;
    char *bytes = reading->text_bytes =
        read_whole(reader, "texts", H5T_NATIVE_UINT8, 1, &size, NULL);
    if (!bytes) return false;
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1) reading->text_count++;
    reading->texts = allocate(reading->text_count, sizeof *reading->texts);
    for (size_t i = 0; i < reading->text_count; i++, bytes += strlen(bytes) + 1)
        reading->texts[i] = bytes;
    return true;
}

static bool begin_reading(const CheckpointReader *reader, RowReading *reading) {
    Summary summary;
    bool sound = read_summary(reader, &summary);
    reading->form = summary.form;
    summary_free(&summary);
    if (!sound || !reading->form.genes) return sound;
    for (size_t i = 0; i < COLUMNS; i++) reading->cell_data[i] = open_data(reader, columns[i].name);
    reading->genome_data = open_data(reader, "genomes");
    reading->output_data = open_data(reader, "outputs");
    reading->rows = hdf_extent(reading->cell_data[ID_COLUMN]).size[0];
    reading->width = hdf_extent(reading->output_data).size[1];
    reading->names =
        read_whole(reader, "output_names", 0, 1, &reading->name_count, &reading->name_bytes);
    if (reading->width < reading->name_count)
        reading->rare =
            read_whole(reader, "rare_outputs", H5T_NATIVE_DOUBLE, 3, &reading->rare_count, NULL);
    if (!reading->names || !read_texts(reader, reading) ||
        (reading->width != reading->name_count && !reading->rare) ||
        hdf_extent(reading->genome_data).size[1] != reading->form.genes)
        return false;
    size_t genome_bytes = row_genome_bytes(reading->form), names = reading->name_count;
    size_t rows = reading->slab_rows =
        divide_up(SLAB_BYTES, sizeof(RowNumbers) + genome_bytes + reading->width * sizeof(double));
    reading->cells = allocate(rows, sizeof(RowNumbers));
    reading->genomes = allocate(rows, genome_bytes);
    reading->output_bits = allocate(rows * reading->width, sizeof(uint64_t));
    reading->values = allocate(names, sizeof(double));
    reading->places = allocate(names, sizeof(size_t));
    reading->row_names = allocate(names, reading->name_bytes + 1);
    return true;
}

static void end_reading(RowReading *reading) {
    for (size_t i = 0; i < COLUMNS; i++) hdf_close(&reading->cell_data[i]);
    hdf_close(&reading->genome_data);
    hdf_close(&reading->output_data);
    void *const memory[] = {reading->text_bytes, reading->names,       (void *)reading->texts,
                            reading->rare,       reading->cells,       reading->genomes,
                            reading->values,     reading->output_bits, reading->places,
                            reading->row_names};
    for (size_t i = 0; i < COUNT_OF(memory); i++) free(memory[i]);
}

static bool find_row(const RowReading *reading, int64_t first_id, size_t *row) {
    *row = 0;
    for (size_t end = first_id ? reading->rows : 0; *row < end;) {
        size_t middle = (*row + end) / 2;
        int64_t id;
        if (!hdf_read_records(reading->cell_data[ID_COLUMN], H5T_NATIVE_INT64, middle, 1, 1, &id))
            return false;
        if (id < first_id) *row = middle + 1;
        else end = middle;
    }
    return true;
}

/* `genomes` has nothing for a row with a key. */
static bool skip_genomes(RowReading *reading, size_t rows) {
    reading->genomes_read = rows;
    if (hdf_extent(reading->genome_data).size[0] == reading->rows) return true;
    AUTO_FREE uint64_t *keys = allocate(rows + 1, sizeof *keys);
    if (!hdf_read_records(reading->cell_data[KEY_COLUMN], H5T_NATIVE_UINT64, 0, rows, 1, keys))
        return false;
    for (size_t i = 0; i < rows; i++) reading->genomes_read -= keys[i] != 0;
    return true;
}

static bool is_sound(const RowReading *reading, const RowNumbers *cells) {
    size_t texts = reading->text_count;
    return cells->status <= CALL_TIMEOUT && cells->purpose <= PURPOSE_REUSED &&
           (size_t)cells->host < texts && (size_t)cells->reason < texts &&
           (size_t)cells->errors < texts;
}

static bool read_slab(RowReading *reading, size_t first, size_t count) {
    AUTO_FREE uint8_t *values = reallocate(NULL, count, sizeof(uint64_t));
    for (size_t c = 0; c < COLUMNS; c++) {
        AUTO_CLOSE hid_t type = column_type(&columns[c]);
        if (!hdf_read_records(reading->cell_data[c], type, first, count, 1, values)) return false;
        for (size_t i = 0, size = columns[c].size; i < count; i++)
            copy_item((char *)&reading->cells[i] + columns[c].offset, values + i * size, size);
    }
    size_t first_genome = reading->genomes_read;
    for (size_t i = 0; i < count; i++) {
        if (!is_sound(reading, &reading->cells[i])) return false;
        reading->genomes_read += !reading->cells[i].genome_key;
    }
    reading->next_genome = 0;
    hid_t real = H5T_NATIVE_DOUBLE, gene = reading->form.gene_bytes == 1 ? H5T_NATIVE_UINT8 : real;
    return hdf_read_records(reading->genome_data, gene, first_genome,
                            reading->genomes_read - first_genome, reading->form.genes,
                            reading->genomes) &&
           (!reading->width || hdf_read_records(reading->output_data, real, first, count,
                                                reading->width, reading->output_bits));
}

/* The names are spelt out anew only where they differ from the last row's. */
static void take_output(RowReading *reading, Outputs *outputs, size_t place, const void *value) {
    size_t i = outputs->count++;
    memcpy(&reading->values[i], value, sizeof(double));
    const char *name = reading->names + place * reading->name_bytes;
    size_t length = strnlen(name, reading->name_bytes);
    if (i >= reading->named || reading->places[i] != place) {
        *(char *)mempcpy(reading->row_names + outputs->names_size, name, length) = '\0';
        reading->places[i] = place;
        reading->named = i + 1;
    }
    outputs->names_size += length + 1;
}

static Outputs outputs_at(RowReading *reading, size_t i) {
    Outputs outputs = {0, reading->values, reading->row_names, 0};
    const uint64_t *bits = reading->output_bits + i * reading->width;
    for (size_t place = 0; place < reading->width; place++)
        if (bits[place] != ABSENT_BITS) take_output(reading, &outputs, place, &bits[place]);
    for (double id = (double)reading->cells[i].id; reading->next_rare < reading->rare_count;
         reading->next_rare++) {
        const RareOutput *rare = &reading->rare[reading->next_rare];
        if (rare->id > id) break;
        if (rare->id == id && rare->name >= 0 && rare->name < (double)reading->name_count &&
            outputs.count < reading->name_count)
            take_output(reading, &outputs, (size_t)rare->name, &rare->value);
    }
    return outputs;
}

static Evaluation row_at(RowReading *reading, size_t i) {
    const RowNumbers *cells = &reading->cells[i];
    const void *genome = cells->genome_key ? NULL
                                           : reading->genomes + reading->next_genome++ *
                                                                    row_genome_bytes(reading->form);
    return (Evaluation){.id = cells->id,
                        .generation = cells->generation,
                        .purpose = cells->purpose,
                        .call = {genome, {reading->form.seed, cells->stream}, cells->number},
                        .company = cells->company,
                        .result = {.status = cells->status,
                                   .ignores_seed = cells->ignores_seed,
                                   .started = cells->started,
                                   .seconds = cells->seconds,
                                   .outputs = outputs_at(reading, i),
                                   .reason = reading->texts[cells->reason],
                                   .errors = reading->texts[cells->errors],
                                   .kept = ""},
                        .is_blamed = cells->is_blamed,
                        .slot = cells->slot,
                        .host = reading->texts[cells->host],
                        .genome_key = cells->genome_key};
}

/* The visitor runs without the lock, so it may read checkpoints itself. */
bool evaluations_visit(CheckpointReader *reader, int64_t first_id, RowVisitor *visit, void *context,
                       forage_error *error) {
    RowReading reading = {0};
    size_t first = 0;
    hdf_lock();
    bool goes_on = true;
    bool sound = begin_reading(reader, &reading) && find_row(&reading, first_id, &first) &&
                 (!first || skip_genomes(&reading, first));
    sound = reader_unlock(reader, sound, error);
    for (; sound && goes_on && first < reading.rows; first += reading.slab_rows) {
        size_t count = min_size(reading.slab_rows, reading.rows - first);
        hdf_lock();
        sound = reader_unlock(reader, read_slab(&reading, first, count), error);
        for (size_t i = 0; sound && goes_on && i < count; i++) {
            Evaluation row = row_at(&reading, i);
            goes_on = visit(context, &row);
        }
    }
    hdf_lock();
    end_reading(&reading);
    hdf_unlock();
    return sound;
}

bool evaluations_read_summary(CheckpointReader *reader, Summary *summary, forage_error *error) {
    hdf_lock();
    bool sound = reader_unlock(reader, read_summary(reader, summary), error);
    if (!sound) summary_free(summary);
    return sound;
}

bool evaluations_read_steps(CheckpointReader *reader, Steps *steps, forage_error *error) {
    *steps = (Steps){0};
    hdf_lock();
    bool has_some = reader_has(reader, EVALUATIONS);
    if (has_some)
        steps->values = read_whole(reader, "steps", H5T_NATIVE_INT64, 1, &steps->count, NULL);
    if (!steps->values) steps->count = 0;
    return reader_unlock(reader, !has_some || steps->values, error);
}
