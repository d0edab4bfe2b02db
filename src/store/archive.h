/* All the checkpoints of one run folder. */
#ifndef STORE_ARCHIVE_H
#define STORE_ARCHIVE_H

#include "store/checkpoint.h"

#define CHECKPOINTS_FOLDER "checkpoints"

typedef struct {
    char *folder;    /* the run's */
    int64_t *starts; /* each file's first generation, in order, up to the newest sound file */
    size_t count;
    size_t damaged; /* the files after those, which `starts` lists too */
    double bytes;
    Snapshot newest; /* its number and last generation are -1 if there is no file */
} Archive;

/* Where the file that starts with that generation belongs. The caller frees the result. */
char *checkpoint_path(const char *folder, int64_t first_generation);
bool is_checkpoint_name(const char *name);

typedef enum {
    ARCHIVE_READ,  /* passes over damaged newest files, saying so */
    ARCHIVE_VERIFY /* checks the newest in full, and passes over damaged ones in silence */
} ArchiveUse;

/* Changes nothing. Call archive_close whether or not it succeeds. */
bool archive_open(const char *folder, ArchiveUse use, Archive *archive, forage_error *error);
void archive_close(Archive *archive);

/* The format version of a run's oldest file, or the present one if that cannot be read. */
int64_t archive_first_format(const char *folder);

/* The files that are there now, but for those that `archive` found damaged. None is read. Call
 * archive_close whether or not it succeeds. */
bool archive_list_again(const Archive *archive, Archive *files, forage_error *error);

/* Renames the damaged files, saying so, for the run to go on from before them. Needs the lease. */
bool archive_set_aside(Archive *archive, forage_error *error);

/* In a long history, the quick search opens few files, and so finds only those that are missing. */
typedef enum { GAPS_QUICKLY, GAPS_THOROUGHLY } GapSearch;

/* The generations whose files are missing or damaged, as "10-19, 40"; NULL if none. The caller
 * frees it. */
char *archive_gaps(const Archive *archive, GapSearch search);

/* Visits, in order, the statistics of every generation that is not in a gap. */
typedef void StatisticsVisitor(void *context, const Statistics *rows, size_t count);
bool archive_visit_history(const Archive *archive, StatisticsVisitor *visit, void *context,
                           forage_error *error);

bool archive_read_statistics(const Archive *archive, int64_t generation, Statistics *row,
                             forage_error *error);

/* The caller frees the population. Fails, saying why, if that generation's is not there. */
bool archive_read_population(const Archive *archive, int64_t generation, Population *population,
                             forage_error *error);

/* The last generation up to `generation`, in the same file, whose population can be read; else
 * the last of that file; -1 in a gap. */
int64_t archive_nearest_kept(const Archive *archive, int64_t generation);

/* A foothold is a stored generation from which a run can go on. */
typedef struct {
    int64_t generation; /* -1 for the run's start, and then the rest is empty */
    Population population;
    json_t *progress; /* NULL unless it is the last of its file */
} Foothold;

/* Reads the last one up to `generation`, with the search's state, and for the last of a file any
 * `witnesses` (optional). The caller frees its population and progress, also on failure. */
bool archive_read_foothold(const Archive *archive, int64_t generation, const Arrays *search,
                           const Arrays *witnesses, Foothold *foothold, forage_error *error);

/* Fills the arrays from a group of the file that ends with that generation, if it has them. */
bool archive_read_arrays(const Archive *archive, int64_t generation, const char *group,
                         const Arrays *arrays, forage_error *error);

/* Rewrites each file with the populations of every `keep_every`th generation. Needs the lease. */
bool archive_prune(const Archive *archive, int64_t keep_every, forage_error *error);

#endif
