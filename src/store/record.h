/* Every call of a run's slow games, and the order in which results reached the search. Both go to a
 * log that is only appended to, and from there into the checkpoints. */
#ifndef STORE_RECORD_H
#define STORE_RECORD_H

#include "store/archive.h"
#include "store/summary.h"

/* Writing, for one thread of the process that holds the lease. What is added is on the disk within
 * a second, with no further call. */
typedef struct Record Record;

/* Goes on after the archive's rows and the log's. It changes nothing until something is added. */
Record *record_open(const Archive *archive, const forage_genome *shape, uint64_t seed,
                    forage_error *error);
/* Writes out what is left. NULL is allowed. */
void record_close(Record *record);

/* Before anything is added to a run that has no checkpoint: lets its log name the genes. */
void record_name_genes(Record *record, const json_t *description);

/* Gives the row the next id, whatever its own, and returns that. */
int64_t record_add(Record *record, const Evaluation *row);
/* Adds a step to the order; study/order.h says what it means. */
void record_add_step(Record *record, int64_t step);
/* How many there have been, in all turns. */
int64_t record_rows(const Record *record);
int64_t record_steps(const Record *record);

/* False once a write has failed. It is cheap. */
bool record_check(Record *record, forage_error *error);

/* Waits until all that was added is on the disk, where readers see it. */
bool record_flush(Record *record, forage_error *error);

/* Takes back all that was added since record_open, provided that none of it has been sealed. */
bool record_undo(Record *record, forage_error *error);

/* From now on, of the search's quick games that went well, only one row in `every` is kept. The
 * others still get their ids. */
void record_thin(Record *record, int64_t every);

typedef struct {
    double log;            /* on the disk now */
    double quick, lasting; /* added since record_open, as if sealed: all that can be thinned,
                              whether or not it was, and the rest */
} RecordBytes;
RecordBytes record_bytes(const Record *record);

/* Sealing: write the log's content into the checkpoint, and once that has its name, start the log
 * afresh. Add nothing in between. A kill in between loses nothing and doubles nothing. */
bool record_write(Record *record, CheckpointWriter *writer, forage_error *error);
void record_sealed(Record *record);

/* The same for the newest checkpoint, which is already sealed. It is replaced, if there is a log.
 */
bool record_extend(Record *record, const char *path, forage_error *error);

/* Reading, which is safe while the run goes on. A torn end of the log is passed over. A run that
 * has no record has no rows. */

/* In the order of their ids, from `first_id` on. A row's outputs may come in another order. */
bool record_visit(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                  forage_error *error);
/* Also the rows that have only a key for their genome: those of long genomes' quickest games. */
bool record_visit_all(const Archive *archive, int64_t first_id, RowVisitor *visit, void *context,
                      forage_error *error);

/* The order's steps from the `first`th on, as far as none is missing. The caller frees them. */
bool record_read_steps(const Archive *archive, int64_t first, int64_t **steps, size_t *count,
                       forage_error *error);

double record_log_bytes(const Archive *archive);

/* What record_name_genes was given, or NULL. The caller frees it. */
json_t *record_read_genes(const Archive *archive);

/* It reads the newest checkpoint and the log. Call summary_free whether or not it succeeds. */
bool record_summarise(const Archive *archive, Summary *summary, forage_error *error);

#endif
