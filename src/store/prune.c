#include "store/inside.h"

#include "base/threads.h"

#include <errno.h>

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

/* As it lies, so that a file keeps its format and whatever this release does not know of. */
static bool copy_the_rest(CheckpointReader *reader, CheckpointWriter *writer, forage_error *error) {
    static const char *const names[] = {"history", "state", "settings"};
    hdf_lock();
    errno = 0;
    OutputFile *file = &writer->file;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        note_outcome(file, H5Ocopy(reader->file, names[i], file->id, names[i], H5P_DEFAULT,
                                   H5P_DEFAULT) >= 0);
    note_outcome(file, hdf_write_attributes(file->id, reader->attributes));
    hdf_unlock();
    return checkpoint_check(writer, error);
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
    if (copy_populations(reader, writer, count, keep_every, error) &&
        copy_the_rest(reader, writer, error))
        return writer_publish(writer, REPLACE_EXISTING, 1, error);
    checkpoint_abandon(writer);
    return false;
}
