#include "parallel/communicator.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOST_BYTES = HOST_NAME_MAX + 1 };

static char this_host[HOST_BYTES];
static Team alone = {.size = 1, .ranks_on_node = 1, .ranks_per_core = 1, .hosts = this_host};

Team *team_alone(void) { return &alone; }
int team_rank(const Team *team) { return team->rank; }
int team_size(const Team *team) { return team->size; }
const char *team_hosts(const Team *team) { return team->hosts; }
int team_idle_cores(const Team *team) { return team->idle_cores; }

/* The first of two variables that is set, as a number; 0 if neither is. */
static long environment_number(const char *name, const char *other_name) {
    const char *text = getenv(name) ? getenv(name) : getenv(other_name);
    return text ? strtol(text, NULL, 10) : 0;
}

int team_default_threads(const Team *team) {
    if (getenv("OMP_NUM_THREADS")) return omp_get_max_threads();
    int share = omp_get_num_procs() / team->ranks_per_core;
    long allocated = environment_number("SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK");
    /* Not every site confines a job to the cores it was given. */
    const char *on_node = getenv("SLURM_CPUS_ON_NODE");
    if (allocated < 1)
        allocated = on_node ? strtol(on_node, NULL, 10) / team->ranks_on_node : share;
    if (allocated < share) share = (int)allocated;
    return share < 1 ? 1 : share;
}

/* Unbound ranks on one node overlap, and bound ones may leave cores to nobody. */
static void survey_cores(Team *team) {
    cpu_set_t mine;
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);
    int users[CPU_SETSIZE];
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) users[cpu] = CPU_ISSET(cpu, &mine) != 0;
    MPI_Comm node;
    MPI_Comm_split_type(team->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &team->ranks_on_node);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);

    cpu_set_t launchers = mine;
    sched_getaffinity(getppid(), sizeof launchers, &launchers);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &mine) && users[cpu] > team->ranks_per_core)
            team->ranks_per_core = users[cpu];
        team->idle_cores += CPU_ISSET(cpu, &launchers) && !users[cpu];
    }
    if (getenv("SLURM_STEP_ID")) team->idle_cores = 0; /* they belong to other jobs */
}

static char *gather_hosts(const Team *team) {
    AUTO_FREE char *all = allocate((size_t)team->size, HOST_BYTES);
    MPI_Gather(this_host, HOST_BYTES, MPI_CHAR, all, HOST_BYTES, MPI_CHAR, 0, team->communicator);
    char *hosts = formatted("%s", this_host);
    for (int rank = 1; rank < team->size && team->rank == 0; rank++) {
        int first = 0;
        while (strcmp(all + first * HOST_BYTES, all + rank * HOST_BYTES) != 0) first++;
        if (first == rank) append(&hosts, ",%s", all + rank * HOST_BYTES);
    }
    return hosts;
}

static Team *team_over(MPI_Comm communicator, const Team *parent) {
    Team *team = allocate(1, sizeof *team);
    *team = (Team){.communicator = communicator,
                   .ranks_on_node = parent->ranks_on_node,
                   .ranks_per_core = parent->ranks_per_core};
    MPI_Comm_rank(communicator, &team->rank);
    MPI_Comm_size(communicator, &team->size);
    team->hosts = gather_hosts(team);
    return team;
}

Team *team_start(int *argc, char ***argv, forage_error *error) {
    gethostname(this_host, sizeof this_host - 1);
    Team *team = &alone;
    /* Without a launcher MPI_Init costs half a second, and fails where ssh is missing. */
    if (getenv("PMIX_RANK") || getenv("PMI_RANK") || getenv("OMPI_COMM_WORLD_RANK")) {
        int provided;
        MPI_Comm everyone;
        MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_dup(MPI_COMM_WORLD, &everyone);
        team = team_over(everyone, &alone);
        survey_cores(team);
    }
    long copies = environment_number("OMPI_COMM_WORLD_SIZE", "PMI_SIZE");
    /* In the shell of `srun --pty`, a command is alone whatever the step's size. */
    if (!copies && !isatty(STDERR_FILENO))
        copies = environment_number("SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS");
    if (team->size > 1 || copies <= 1) return team;

    team_finish(team);
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "%ld tasks were started that MPI does not connect; use srun --mpi=pmix (see "
                     "srun --mpi=list), or the mpirun of the MPI that forage was built with",
                     copies);
    if (environment_number("OMPI_COMM_WORLD_RANK",
                           getenv("PMI_RANK") ? "PMI_RANK" : "SLURM_PROCID"))
        error->message[0] = '\0';
    return NULL;
}

void team_free(Team *team) {
    if (team == &alone) return;
    MPI_Comm_free(&team->communicator);
    free(team->hosts);
    free(team);
}

void team_finish(Team *team) {
    bool uses_mpi = team != &alone;
    team_free(team);
    if (uses_mpi) MPI_Finalize();
}

Team *team_split(const Team *team, int groups, int *group) {
    *group = (int)((long long)team->rank * groups / team->size);
    if (groups == team->size) return &alone;
    MPI_Comm part;
    MPI_Comm_split(team->communicator, *group, team->rank, &part);
    return team_over(part, team);
}

char *team_broadcast(const Team *team, const char *text) {
    size_t bytes = team->rank ? 0 : strlen(text) + 1;
    if (team->size > 1) MPI_Bcast(&bytes, sizeof bytes, MPI_BYTE, 0, team->communicator);
    if (bytes > INT_MAX) fatal("the settings are too large to send to the other ranks");
    char *copy = team->rank ? allocate(bytes, 1) : formatted("%s", text);
    if (team->size > 1) MPI_Bcast(copy, (int)bytes, MPI_CHAR, 0, team->communicator);
    return copy;
}

bool team_agree(const Team *team, bool succeeded, forage_error *error) {
    if (team->size == 1) return succeeded;
    int first_failed = succeeded ? team->size : team->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, team->communicator);
    if (first_failed == team->size) return true;
    if (first_failed == team->rank && team->rank) {
        AUTO_FREE char *who = formatted("rank %d on %s", team->rank, this_host);
        error_add_context(error, who);
    }
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first_failed, team->communicator);
    return false;
}

void team_sum(const Team *team, long long *values, int count) {
    if (team->size > 1)
        MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_LONG_LONG, MPI_SUM, team->communicator);
}

void team_share_stop(const Team *team) {
    if (team->size == 1) return;
    int mine = stop_reason();
    AUTO_FREE int *reasons = allocate((size_t)team->size, sizeof *reasons);
    MPI_Allgather(&mine, 1, MPI_INT, reasons, 1, MPI_INT, team->communicator);
    for (int rank = 0; rank < team->size; rank++) stop_request(reasons[rank]);
}
