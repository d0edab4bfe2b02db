#include "parallel/communicator.h"

#include "base/stop.h"
#include "parallel/cores.h"
#include "parallel/launcher.h"

#include <forage/toolkit.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Node this_node = {.ranks = 1};
static Team alone = {.size = 1, .nodes = &this_node, .node_count = 1, .hosts = this_node.host};

Team *team_alone(void) { return &alone; }
int team_rank(const Team *team) { return team->rank; }
int team_size(const Team *team) { return team->size; }
const char *team_hosts(const Team *team) { return team->hosts; }

int team_default_threads(const Team *team) {
    (void)team;
    return cores_default_threads();
}

int team_idle_cores(const Team *team) {
    (void)team;
    return cores_left_idle();
}

const Node *team_nodes(const Team *team, int *count) {
    *count = team->node_count;
    return team->nodes;
}

/* Unbound ranks on one node overlap, and bound ones may leave cores to nobody. */
static void share_cores(MPI_Comm everyone) {
    cpu_set_t own = cores_allowed();
    AUTO_FREE cpu_set_t *all = NULL;
    int may_unbind = launcher_is_open_mpi() && !launcher_was_asked_to_bind(), ranks = 1, mine = 0;
    if (everyone != MPI_COMM_NULL) {
        /* Only ranks on mpirun's own node see its command line. */
        MPI_Allreduce(MPI_IN_PLACE, &may_unbind, 1, MPI_INT, MPI_LAND, everyone);
        MPI_Comm node;
        MPI_Comm_split_type(everyone, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Comm_size(node, &ranks);
        MPI_Comm_rank(node, &mine);
        all = allocate((size_t)ranks, sizeof own);
        MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, node);
        MPI_Comm_free(&node);
    }
    cores_settle(all ? all : &own, ranks, mine, may_unbind);
    this_node.threads = cores_default_threads();
    this_node.cores = cores_in_use();
}

/* The root gets a Node from each rank, and merges those of one host. */
static void gather_nodes(Team *team) {
    Node *nodes = team->nodes = allocate(team->rank ? 1 : (size_t)team->size, sizeof *nodes);
    MPI_Gather(&this_node, sizeof *nodes, MPI_BYTE, nodes, sizeof *nodes, MPI_BYTE, 0,
               team->communicator);
    nodes[0] = this_node;
    team->node_count = 1;
    team->hosts = formatted("%s", this_node.host);
    for (int rank = 1; rank < team->size && team->rank == 0; rank++) {
        int known = team->node_count - 1;
        while (known >= 0 && strcmp(nodes[known].host, nodes[rank].host) != 0) known--;
        if (known >= 0) {
            nodes[known].ranks++;
            nodes[known].threads += nodes[rank].threads;
        } else {
            append(&team->hosts, ",%s", nodes[rank].host);
            nodes[team->node_count++] = nodes[rank];
        }
    }
}

static Team *team_over(MPI_Comm communicator) {
    Team *team = allocate(1, sizeof *team);
    team->communicator = communicator;
    MPI_Comm_rank(communicator, &team->rank);
    MPI_Comm_size(communicator, &team->size);
    gather_nodes(team);
    return team;
}

bool team_is_spare_copy(void) { return launch_of_this_process().rank > 0; }

Team *team_start_alone(void) {
    gethostname(this_node.host, sizeof this_node.host - 1);
    share_cores(MPI_COMM_NULL);
    return &alone;
}

static Team *start_mpi(int *argc, char ***argv) {
    int provided;
    MPI_Comm everyone;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &everyone);
    gethostname(this_node.host, sizeof this_node.host - 1);
    share_cores(everyone);
    return team_over(everyone);
}

Team *team_start(int *argc, char ***argv, forage_error *error) {
    Launch launch = launch_of_this_process();
    /* For a lone process MPI_Init costs half a second, fails where ssh is missing, and works only
     * once in a step. */
    Team *team = launch.needs_mpi ? start_mpi(argc, argv) : team_start_alone();
    if (team->size > 1 || launch.copies == 1) return team;

    team_finish(team);
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "%d tasks were started that MPI does not connect; use srun --mpi=pmix (see "
                     "srun --mpi=list), or the mpirun of the MPI that forage was built with",
                     launch.copies);
    if (launch.rank) error->message[0] = '\0';
    return NULL;
}

void team_free(Team *team) {
    if (team == &alone) return;
    MPI_Comm_free(&team->communicator);
    free(team->nodes);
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
    return team_over(part);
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
        AUTO_FREE char *who = formatted("rank %d on %s", team->rank, this_node.host);
        error_add_context(error, who);
    }
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first_failed, team->communicator);
    return false;
}

int *team_gather(const Team *team, int value) {
    int *values = allocate(team->rank ? 1 : (size_t)team->size, sizeof *values);
    values[0] = value;
    if (team->size > 1) MPI_Gather(&value, 1, MPI_INT, values, 1, MPI_INT, 0, team->communicator);
    return values;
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
