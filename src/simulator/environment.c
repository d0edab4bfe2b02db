#include "simulator/environment.h"

#include <fnmatch.h>
#include <forage/toolkit.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With these, a simulator would take itself for the rank that started it, and srun would take the
 * shape of forage's own step for its flags. */
static const char RANK_IDENTITY[] =
    "@(PMI_*|PMIX_!(MCA_*)|PMIX_MCA_mca_*|OMPI_!(MCA_*|ALLOW_*)|OMPI_MCA_@(orte|ess|pmix)*|ORTE_*|"
    "PRTE_LAUNCHED|"
    "MPI_LOCAL*|HYDI_*|SRUN_CPUS_PER_TASK|SLURM_@(STEP*|PMIX_[MA]*|PMIXP_*|PMI2_*|PROCID|LOCALID|"
    "NODEID|GTIDS|TASK_PID|NTASKS*|NPROCS|SRUN_*|DISTRIBUTION|CPU_BIND*|@(CPUS|GPUS|TRES)_PER_TASK)"
    ")";

static const char *const thread_counts[] = {
    "OMP_NUM_THREADS",   "OPENBLAS_NUM_THREADS",   "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",  "NUMEXPR_NUM_THREADS",    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "JULIA_NUM_THREADS"};

static void add(Environment *environment, char *entry) {
    environment->entries = reallocate(environment->entries, environment->count + 2, sizeof entry);
    environment->entries[environment->count++] = entry;
    environment->entries[environment->count] = NULL;
}

Environment environment_inherit(void) {
    Environment environment = {allocate(1, sizeof(char *))};
    FILE *file = fopen("/proc/self/environ", "re");
    AUTO_FREE char *entry = NULL;
    for (size_t room = 0; file && getdelim(&entry, &room, '\0', file) > 0;)
        add(&environment, formatted("%s", entry));
    if (file) fclose(file);
    else
        for (char **own = environ; *own; own++) add(&environment, formatted("%s", *own));
    environment_drop(&environment, RANK_IDENTITY);
    environment_offer(&environment, "PYTHONHASHSEED", "0"); /* or sets differ between workers */
    environment_offer(&environment, "PYTHONUNBUFFERED", "1");
    environment_offer(&environment, "GFORTRAN_UNBUFFERED_PRECONNECTED", "y");
    return environment;
}

void environment_free(Environment *environment) {
    for (size_t i = 0; i < environment->count; i++) free(environment->entries[i]);
    free(environment->entries);
    *environment = (Environment){0};
}

static bool is_named(const char *entry, const char *pattern) {
    AUTO_FREE char *name = formatted("%.*s", (int)strcspn(entry, "="), entry);
    return !fnmatch(pattern, name, FNM_EXTMATCH);
}

static char **find(const Environment *environment, const char *name) {
    size_t length = strlen(name);
    for (char **entry = environment->entries; *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return entry;
    return NULL;
}

void environment_drop(Environment *environment, const char *pattern) {
    size_t kept = 0;
    for (size_t i = 0; i < environment->count; i++) {
        if (is_named(environment->entries[i], pattern)) free(environment->entries[i]);
        else environment->entries[kept++] = environment->entries[i];
    }
    environment->entries[environment->count = kept] = NULL;
}

void environment_set(Environment *environment, const char *name, const char *format, ...) {
    AUTO_FREE char *value = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&value, format, arguments) < 0) fatal("out of memory");
    va_end(arguments);
    char **place = find(environment, name), *entry = formatted("%s=%s", name, value);
    if (place) {
        free(*place);
        *place = entry;
    } else {
        add(environment, entry);
    }
}

void environment_offer(Environment *environment, const char *name, const char *value) {
    if (!find(environment, name)) add(environment, formatted("%s=%s", name, value));
}

void environment_set_threads(Environment *environment, int threads) {
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++)
        environment_set(environment, thread_counts[i], "%d", threads);
}
