#include "simulator/launchers.h"

#include "base/tree.h"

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

/* A launcher's flags end at the second word in a row that is no flag, if not before. */
bool launchers_check(const Bytes *words, forage_error *error) {
    const char *word = find_launcher(words);
    bool is_srun = word && matches("*srun", word);
    while (word && (word = next_word(words, word)) && *word == '-') {
        const char *nodes = flag_value(words, word, "--nodes"), *next = next_word(words, word);
        if (!nodes) nodes = flag_value(words, word, "-N");
        if (is_srun && nodes && strtol(nodes, NULL, 10) > 1)
            return bad_input(error,
                             "a game cannot span nodes, and this asks srun for %s; give the "
                             "nodes to forage's job, and each plays games of its own",
                             nodes);
        if (next && *next != '-' && !matches("@(--*=*|-[!-]?*)", word)) word = next;
    }
    return true;
}

/* Outside a step and with no size for its slots, forage holds nothing that srun could wait for. */
bool launchers_need_folder(const Seat *seat) {
    return getenv("SLURM_JOB_ID") && (seat->is_sized || getenv("SLURM_STEP_ID"));
}

static void confine_mpirun(Environment *environment, const Seat *seat, const char *folder) {
    environment_offer(environment, "OMPI_MCA_hwloc_base_binding_policy", "none");
    environment_offer(environment, "PRTE_MCA_hwloc_default_binding_policy", "none");
    /* Open MPI's sessions race to make and remove one folder, and leave it if they are killed. */
    if (folder) environment_set(environment, "OMPI_MCA_orte_tmpdir_base", "%s", folder);
    if (folder) environment_set(environment, "PRTE_MCA_prte_tmpdir_base", "%s", folder);
    if (!seat->is_sized && !launchers_need_folder(seat)) return;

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
static bool add_prolog(Environment *environment, const Seat *seat, const char *folder) {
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
static bool confine_srun(Environment *environment, const Seat *seat, const char *folder) {
    const char *node = getenv("SLURMD_NODENAME");
    environment_set(environment, "SLURM_OVERLAP", "1");
    environment_set(environment, "SLURM_JOB_NUM_NODES", "1");
    environment_set(environment, "SLURM_NNODES", "1");
    environment_set(environment, "SLURM_NPROCS", "%d", seat->core_count);
    environment_drop(environment, "SLURM_@(GPUS|EXACT|EXCLUSIVE|KILL_BAD_EXIT)");
    environment_set(environment, "SLURM_KILL_BAD_EXIT", "1");
    if (!node) return true; /* in the shell of salloc, on a login node */
    AUTO_FREE char *path = formatted("%s/hosts", folder), *hosts = NULL;
    for (int task = 0; task < seat->most_ranks; task++) append(&hosts, "%s\n", node);
    environment_set(environment, "SLURM_HOSTFILE", "%s", path);
    unlink(path);
    return hosts && put_file(path, hosts, strlen(hosts), S_IRUSR) &&
           (!seat->is_sized || add_prolog(environment, seat, folder));
}

bool launchers_confine(Environment *environment, const Seat *seat, const char *folder,
                       forage_error *error) {
    confine_mpirun(environment, seat, folder);
    return !launchers_need_folder(seat) || confine_srun(environment, seat, folder) ||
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
