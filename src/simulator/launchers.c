#include "simulator/launchers.h"

#include "base/tree.h"
#include "parallel/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>

#define PROLOG_NAME "slot-prolog"
#define CORES_VARIABLE "FORAGE_SLOT_CORES"
#define GPUS_VARIABLE "FORAGE_SLOT_GPUS"

static bool matches(const char *pattern, const char *word) {
    return !fnmatch(pattern, word, FNM_EXTMATCH);
}

static const char *next_word(const Bytes *words, const char *word) {
    word += strlen(word) + 1;
    return word < words->data + words->size ? word : NULL;
}

static const char *find_launcher(const Bytes *words) {
    const char *word = words->data;
    while (word && !matches("?(*/)@(srun|mpirun|mpiexec)?(.openmpi|.mpich|.hydra)", word))
        word = next_word(words, word);
    return word;
}

bool launchers_are_named(const Bytes *words) { return find_launcher(words) != NULL; }

/* The value of that flag, if `word` is it. */
static const char *flag_value(const Bytes *words, const char *word, const char *flag) {
    if (strncmp(word, flag, strlen(flag)) != 0) return NULL;
    const char *rest = word + strlen(flag);
    return *rest ? rest + (*rest == '=') : next_word(words, word);
}

/* What the words give srun for a flag, or 0. Its flags end at a word that is no flag's value. */
static long asked_of_srun(const Bytes *words, const char *letter, const char *name) {
    const char *word = find_launcher(words);
    if (!word || !matches("*srun", word)) return 0;
    while ((word = next_word(words, word)) && *word == '-') {
        const char *value = flag_value(words, word, name), *next = next_word(words, word);
        if (!value) value = flag_value(words, word, letter);
        if (value && isdigit((unsigned char)*value)) return strtol(value, NULL, 10);
        if (next && *next != '-' && !matches("@(--*=*|-[!-]?*)", word)) word = next;
    }
    return 0;
}

/* A lone process in a batch script, with no size for its slots, holds nothing to wait for. */
bool launchers_are_confined(const CoreSeat *seat) {
    return getenv("SLURM_JOB_ID") &&
           (seat->is_sized || getenv("SLURM_STEP_ID") || launch_of_this_process().needs_mpi);
}

bool launchers_check_nodes(const Bytes *words, forage_error *error) {
    long nodes = asked_of_srun(words, "-N", "--nodes");
    return nodes < 2 || bad_input(error,
                                  "a game cannot span nodes, and this asks srun for %ld; give the "
                                  "nodes to forage's job, and each plays games of its own",
                                  nodes);
}

bool launchers_check_tasks(const Bytes *words, const CoreSeat *seat, forage_error *error) {
    long tasks = asked_of_srun(words, "-n", "--ntasks");
    return tasks <= seat->most_ranks || !launchers_are_confined(seat) ||
           bad_input(error,
                     "srun is asked for %ld tasks, but a game has room for %d, and cannot span "
                     "nodes; give --cores-per-game %ld, and a job with that many CPUs on a node",
                     tasks, seat->most_ranks, tasks);
}

static void confine_mpirun(Environment *environment, const CoreSeat *seat, const char *folder) {
    environment_offer(environment, "OMPI_MCA_hwloc_base_binding_policy", "none");
    environment_offer(environment, "PRTE_MCA_hwloc_default_binding_policy", "none");
    /* Open MPI's sessions race to make and remove one folder, and leave it if they are killed. */
    if (folder) environment_set(environment, "OMPI_MCA_orte_tmpdir_base", "%s", folder);
    if (folder) environment_set(environment, "PRTE_MCA_prte_tmpdir_base", "%s", folder);
    if (!seat->is_sized && !launchers_are_confined(seat)) return;

    static const char *const to_this_node[][2] = {{"OMPI_MCA_plm", "isolated"},
                                                  {"OMPI_MCA_ras", "^slurm"},
                                                  {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                                                  {"PRTE_MCA_plm", "ssh"},
                                                  {"PRTE_MCA_ras", "^slurm"},
                                                  {"PRTE_MCA_hwloc_default_binding_policy", "none"},
                                                  {"HYDRA_RMK", "user"},
                                                  {"HYDRA_BOOTSTRAP", "fork"},
                                                  {"I_MPI_HYDRA_RMK", "user"},
                                                  {"I_MPI_HYDRA_BOOTSTRAP", "fork"}};
    for (size_t i = 0; i < COUNT_OF(to_this_node); i++)
        environment_set(environment, to_this_node[i][0], "%s", to_this_node[i][1]);
    environment_set(environment, "OMPI_MCA_orte_set_default_slots", "%d", seat->most_ranks);
    environment_set(environment, "PRTE_MCA_prte_set_default_slots", "%d", seat->most_ranks);
}

/* A task is a child of Slurm's daemon, so it inherits no cores, and Slurm gives it the step's GPUs.
 * Its prolog puts both right, whatever the site's own way of binding. */
static bool add_prolog(Environment *environment, const CoreSeat *seat, const char *folder) {
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL), *cores = formatted("%s", "");
    AUTO_FREE char *prolog = formatted("%s/" PROLOG_NAME, folder);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &seat->cores)) append(&cores, "%s%zu", *cores ? "," : "", core);
    environment_set(environment, "SLURM_TASK_PROLOG", "%s", prolog);
    environment_set(environment, CORES_VARIABLE, "%s", cores);
    if (seat->gpus) environment_set(environment, GPUS_VARIABLE, "%s", seat->gpus);
    unlink(prolog);
    return program && !symlink(program, prolog);
}

/* No variable stands for --nodelist, but a file of hosts does the same, with a line for each task.
 */
static bool confine_srun(Environment *environment, const CoreSeat *seat, const char *folder) {
    const char *node = getenv("SLURMD_NODENAME");
    environment_set(environment, "SLURM_OVERLAP", "1");
    environment_set(environment, "SLURM_JOB_NUM_NODES", "1");
    environment_set(environment, "SLURM_NNODES", "1");
    environment_set(environment, "SLURM_NPROCS", "%d", seat->core_count);
    environment_drop(environment, "SLURM_@(GPUS|EXACT|EXCLUSIVE)");
    environment_set(environment, "SLURM_KILL_BAD_EXIT", "1");
    if (!node) return true; /* in the shell of salloc, on a login node */
    AUTO_FREE char *path = formatted("%s/hosts", folder), *hosts = NULL;
    for (int task = 0; task < seat->most_ranks; task++) append(&hosts, "%s\n", node);
    environment_set(environment, "SLURM_HOSTFILE", "%s", path);
    unlink(path);
    return hosts && put_file(path, hosts, strlen(hosts), S_IRUSR) &&
           (!seat->is_sized || add_prolog(environment, seat, folder));
}

bool launchers_confine(Environment *environment, const CoreSeat *seat, const char *folder,
                       forage_error *error) {
    confine_mpirun(environment, seat, folder);
    return !launchers_are_confined(seat) || confine_srun(environment, seat, folder) ||
           failure(error, "cannot write in %s: %s; set TMPDIR", folder, strerror(errno));
}

void become_prolog_if_asked(char **argv) {
    if (!argv[0] || strcmp(basename(argv[0]), PROLOG_NAME) != 0) return;
    const char *task = getenv("SLURM_TASK_PID"), *gpus = getenv(GPUS_VARIABLE);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (char *rest = getenv(CORES_VARIABLE); rest && *rest; rest += *rest != '\0')
        CPU_SET(strtoul(rest, &rest, 10), &cores);
    if (task) sched_setaffinity((pid_t)strtol(task, NULL, 10), sizeof cores, &cores);
    if (gpus) printf("export CUDA_VISIBLE_DEVICES=%s\n", gpus);
    exit(0);
}
