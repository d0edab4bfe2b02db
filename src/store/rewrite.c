#include "store/inside.h"

#include "base/threads.h"
#include "store/columns.h"

static bool copy_populations(CheckpointReader *reader, CheckpointWriter *writer, size_t count,
                             int64_t keep_every, forage_error *error) {
    for (size_t place = 0; place < count; place++) {
        if (reader->kept[place] % keep_every) continue;
        Population population;
        if (!checkpoint_read_population(reader, place, &population, error)) return false;
        checkpoint_add_population(writer, reader->kept[place], &population, 1);
        parallel_for(1, checkpoint_chunks_due(writer), checkpoint_write_chunk, writer);
        population_free(&population);
    }
    return true;
}

typedef struct {
    OutputFile *file;
    const char *const *left_out;
} Copying;

static herr_t copy_object(hid_t from, const char *name, const H5L_info_t *link, void *context) {
    const Copying *copying = context;
    if (link->type != H5L_TYPE_HARD || name_index(copying->left_out, name) >= 0) return 0;
    return H5Ocopy(from, name, copying->file->id, name, H5P_DEFAULT, H5P_DEFAULT);
}

/* Copies without decoding, so that a file keeps its format and anything that this release does not
 * know. */
static void copy_all_but(const char *const *left_out, CheckpointReader *reader,
                         CheckpointWriter *writer) {
    hdf_lock();
    OutputFile *file = &writer->file;
    note_outcome(file, H5Literate(reader->file, H5_INDEX_NAME, H5_ITER_INC, NULL, copy_object,
                                  &(Copying){file, left_out}) >= 0);
    note_outcome(file, hdf_write_attributes(file->id, reader->attributes));
    hdf_unlock();
}

CheckpointWriter *checkpoint_copy_without_record(CheckpointReader *reader) {
    CheckpointWriter *writer = writer_new(reader->path);
    copy_all_but((const char *const[]){EVALUATIONS, NULL}, reader, writer);
    return writer;
}

bool checkpoint_replace(CheckpointWriter *writer, forage_error *error) {
    return writer_publish(writer, REPLACE_EXISTING, 1, error);
}

bool checkpoint_prune(CheckpointReader *reader, int64_t keep_every, forage_error *error) {
    size_t count, surplus = 0;
    const int64_t *kept = checkpoint_kept(reader, &count, error);
    if (!kept) return false;
    for (size_t place = 0; place < count; place++) surplus += kept[place] % keep_every != 0;
    if (!surplus) return true;
    Snapshot snapshot;
    if (!checkpoint_read_snapshot(reader, &snapshot, error)) return false;
    CheckpointWriter *writer = checkpoint_begin(reader->path, snapshot.layout, NULL);
    snapshot_free(&snapshot);
    if (!copy_populations(reader, writer, count, keep_every, error)) {
        checkpoint_abandon(writer);
        return false;
    }
    copy_all_but(
        (const char *const[]){"generation", "genomes", "fitness", "outcomes", KEPT_SEARCH, NULL},
        reader, writer);
    return checkpoint_replace(writer, error);
}
