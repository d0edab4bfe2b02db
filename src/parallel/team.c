#include "parallel/team.h"

#include "base/stop.h"
#include "base/threads.h"
#include "parallel/communicator.h"
#include "parallel/cores.h"
#include "parallel/launcher.h"
#include "parallel/messages.h"
#include "parallel/watchdog.h"

#include <forage/toolkit.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Team {
    int rank, size;
    MPI_Comm communicator;
    Mailbox *mailbox;
    Node *nodes;
    int node_count;
    char *hosts;
};

static Node this_node = {.ranks = 1};
static bool loss_is_told;
static Team alone = {.size = 1, .nodes = &this_node, .node_count = 1, .hosts = this_node.host};

Team *team_alone(void) { return &alone; }
int team_rank(const Team *team) { return team->rank; }
int team_size(const Team *team) { return team->size; }
Mailbox *team_mailbox(const Team *team) { return team->mailbox; }
const char *team_hosts(const Team *team) { return team->hosts; }

const Node *team_nodes(const Team *team, int *count) {
    *count = team->node_count;
    return team->nodes;
}

/* Unbound ranks on one node overlap, and bound ones may leave cores to nobody. */
static void share_cores(MPI_Comm everyone) {
    Grant own = cores_granted();
    AUTO_FREE Grant *all = NULL;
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

/* When a rank is lost, only a team's root has work to save, and so only it returns. */
static bool went_through(const Team *team, bool completed) {
    if (!completed && team->rank) watchdog_end_job();
    return completed;
}

#define COLLECTIVE(team, function, ...)                                                            \
    went_through(team, (team)->size == 1 || COMPLETE(function, __VA_ARGS__, (team)->communicator))

static bool meet(const Team *team) {
    return went_through(team, team->size == 1 || COMPLETE(MPI_Ibarrier, team->communicator));
}

/* The root gets a Node from each rank, and merges those of one host. */
static void survey_nodes(Team *team) {
    Node *nodes = team->nodes = allocate(team->rank ? 1 : (size_t)team->size, sizeof *nodes);
    nodes[0] = this_node;
    COLLECTIVE(team, MPI_Igather, &this_node, sizeof *nodes, MPI_BYTE, nodes, sizeof *nodes,
               MPI_BYTE, 0);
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
    IN_TURN(MPI_Comm_rank(communicator, &team->rank));
    IN_TURN(MPI_Comm_size(communicator, &team->size));
    team->mailbox = mailbox_open(communicator, false);
    survey_nodes(team);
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
    /* Threads take turns in MPI, so SERIALIZED would do. But at that level Open MPI before 4.1.7
     * and 5.0.4 sets UCX up for a single thread, and calls from others can corrupt messages. */
    MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &provided);
    gethostname(this_node.host, sizeof this_node.host - 1);
    MPI_Comm everyone;
    MPI_Comm_dup(MPI_COMM_WORLD, &everyone);
    if (IS_SIMULATED) return team_over(everyone);
    if (provided < MPI_THREAD_SERIALIZED) fatal("this MPI was built without support for threads");
    share_cores(everyone);
    watchdog_start(this_node.host);
    return team_over(everyone);
}

Team *team_start(int *argc, char ***argv, forage_error *error) {
    Launch launch = launch_of_this_process();
    /* For a lone process MPI_Init costs half a second, fails where ssh is missing, and works only
     * once in a step. */
    Team *team = launch.needs_mpi || IS_SIMULATED ? start_mpi(argc, argv) : team_start_alone();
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
    if (team == &alone || job_loss()) return;
    mailbox_close(team->mailbox);
    IN_TURN(MPI_Comm_free(&team->communicator));
    free(team->nodes);
    free(team->hosts);
    free(team);
}

bool team_check(forage_error *error) {
    if (!job_loss()) return true;
    *error = *job_loss();
    loss_is_told = true;
    return false;
}

void team_finish(Team *team) {
    if (team == &alone) return;
    if (!IS_SIMULATED) watchdog_stop();
    if (job_loss()) {
        if (team->rank == 0 && !loss_is_told) notice("%s", job_loss()->message);
        watchdog_end_job();
    }
    team_free(team);
    MPI_Finalize();
}

Team *team_split(const Team *team, int groups, int *group) {
    *group = (int)((long long)team->rank * groups / team->size);
    if (groups == team->size) return &alone;
    /* Splitting waits for every rank, so it begins only when all are there. */
    if (!meet(team)) return &alone;
    MPI_Comm part;
    IN_TURN(MPI_Comm_split(team->communicator, *group, team->rank, &part));
    return team_over(part);
}

char *team_broadcast(const Team *team, const char *text) {
    size_t bytes = team->rank ? 0 : strlen(text) + 1;
    COLLECTIVE(team, MPI_Ibcast, &bytes, sizeof bytes, MPI_BYTE, 0);
    if (bytes > INT_MAX) fatal("the settings are too large to send to the other ranks");
    char *copy = team->rank ? allocate(bytes, 1) : formatted("%s", text);
    COLLECTIVE(team, MPI_Ibcast, copy, (int)bytes, MPI_CHAR, 0);
    return copy;
}

bool team_agree(const Team *team, bool succeeded, forage_error *error) {
    AUTO_FREE int *outcomes = team_gather(team, succeeded);
    int first_failed = 0;
    while (team->rank == 0 && first_failed < team->size && outcomes[first_failed]) first_failed++;
    if (!COLLECTIVE(team, MPI_Ibcast, &first_failed, 1, MPI_INT, 0)) return team_check(error);
    if (first_failed == team->size) return true;
    if (first_failed == team->rank && team->rank) {
        AUTO_FREE char *who = formatted("rank %d on %s", team->rank, this_node.host);
        error_add_context(error, who);
    }
    return !COLLECTIVE(team, MPI_Ibcast, error, sizeof *error, MPI_BYTE, first_failed) &&
           team_check(error);
}

int *team_gather(const Team *team, int value) {
    size_t count = team->rank ? 1 : (size_t)team->size;
    int *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = value;
    COLLECTIVE(team, MPI_Igather, &value, 1, MPI_INT, values, 1, MPI_INT, 0);
    return values;
}

void team_sum(const Team *team, long long *values, int count) {
    COLLECTIVE(team, MPI_Iallreduce, MPI_IN_PLACE, values, count, MPI_LONG_LONG, MPI_SUM);
}

void team_share_stop(const Team *team) {
    int mine = stop_reason();
    AUTO_FREE int *reasons = allocate((size_t)team->size, sizeof *reasons);
    COLLECTIVE(team, MPI_Iallgather, &mine, 1, MPI_INT, reasons, 1, MPI_INT);
    for (int rank = 0; rank < team->size; rank++) stop_request(reasons[rank]);
}

void team_restart_tickets(const Team *team) {
    if (IS_SIMULATED && team->size > 1) fatal("a sweep on several ranks cannot be simulated");
    meet(team);
    watchdog_restart_tickets();
    meet(team);
}

size_t team_take_ticket(void) { return watchdog_take_ticket(); }
