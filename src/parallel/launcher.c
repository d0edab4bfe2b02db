#include "parallel/launcher.h"

#include "base/hash.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Launch ALONE = {.copies = 1};

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

/* Searches a process's "cmdline" or "environ" for any of `words`, which end with NULL. */
static bool process_mentions(pid_t process, const char *list, const char *const *words) {
    AUTO_FREE char *path = formatted("/proc/%d/%s", process, list), *entry = NULL;
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool found = false;
    for (size_t room = 0; !found && getdelim(&entry, &room, '\0', file) > 0;)
        for (size_t i = 0; words[i]; i++) found = found || strcasestr(entry, words[i]);
    fclose(file);
    return found;
}

/* A batch job keeps the variables of the step that it was submitted from. */
static bool is_batch_script(pid_t task) {
    static const char *const script[] = {"/slurm_script", NULL}, *const step[] = {".batch]", NULL};
    return task == getpid() ? process_mentions(getppid(), "cmdline", step)
                            : process_mentions(task, "cmdline", script);
}

static bool reads_a_terminal(pid_t task) {
    AUTO_FREE char *input = formatted("/proc/%d/fd/0", task);
    char target[sizeof "/dev/pts/"] = "";
    return readlink(input, target, sizeof target - 1) > 0 && !strcmp(target, "/dev/pts/");
}

/* Bash becomes the last command of `bash -c`, but names it in $_ like any other. */
static bool was_started_by_shell(pid_t task) {
    const char *command = getenv("_");
    return task != getpid() ||
           (command && !strcmp(basename(command), program_invocation_short_name));
}

/* In the shell of `srun --pty`, a command is alone whatever the step's size. */
static Launch launch_by_srun(void) {
    int tasks = number_in("SLURM_STEP_NUM_TASKS");
    pid_t task = number_in("SLURM_TASK_PID");
    bool offers_mpi = getenv("PMIX_RANK") || getenv("PMI_RANK");
    if (tasks <= 1 || is_batch_script(task) ||
        (reads_a_terminal(task) && (!offers_mpi || was_started_by_shell(task))))
        return ALONE;
    return (Launch){number_in("SLURM_PROCID"), tasks, offers_mpi};
}

/* Slurm's own PMI variables come with PMI_JOBID, or with a namespace that names it. */
static bool has_launcher_inside_step(void) {
    const char *pmix_job = getenv("PMIX_NAMESPACE");
    return getenv("MPI_LOCALRANKID") || (getenv("PMI_RANK") && !getenv("PMI_JOBID")) ||
           (pmix_job && !strstr(pmix_job, "slurm"));
}

/* A `size` of 0 is one that the launcher does not state. */
static Launch launch_with_mpi(int rank, int size) {
    int on_node = number_in("MPI_LOCALNRANKS");
    return (Launch){rank, size ? size : on_node > rank ? on_node : rank + 1, size != 1};
}

/* The innermost launcher counts: mpirun is often called in a step, and starts steps itself. */
Launch launch_of_this_process(void) {
    if (launcher_is_open_mpi())
        return launch_with_mpi(number_in("OMPI_COMM_WORLD_RANK"),
                               number_in("OMPI_COMM_WORLD_SIZE"));
    if (getenv("PMI_PORT") && getenv("PMI_ID")) return launch_with_mpi(number_in("PMI_ID"), 0);
    if (getenv("SLURM_STEP_NUM_TASKS") && !has_launcher_inside_step()) return launch_by_srun();
    if (getenv("PMI_RANK")) return launch_with_mpi(number_in("PMI_RANK"), number_in("PMI_SIZE"));
    if (getenv("PMIX_RANK") && getenv("PMIX_NAMESPACE"))
        return launch_with_mpi(number_in("PMIX_RANK"), 0);
    return ALONE;
}

bool launcher_is_open_mpi(void) { return getenv("OMPI_COMM_WORLD_RANK"); }

/* Open MPI 4 turns its flags into variables; Open MPI 5 leaves no trace of them there. */
bool launcher_was_asked_to_bind(void) {
    static const char *const requests[] = {"bind-to",  "binding_policy", ":pe=",     "pe-list",
                                           "cpu-set",  "cpu-list",       "cpu_list", "cpus-per",
                                           "rankfile", "cpus_per_proc",  NULL};
    return process_mentions(getppid(), "cmdline", requests) ||
           process_mentions(getpid(), "environ", requests);
}

int launcher_cpus_per_rank(int ranks_on_node) {
    int asked = number_in("SLURM_CPUS_PER_TASK"), on_node = number_in("SLURM_CPUS_ON_NODE");
    if (asked < 1) asked = number_in("SRUN_CPUS_PER_TASK");
    if (asked > 0) return asked;
    return on_node < 1 ? 0 : on_node < ranks_on_node ? 1 : on_node / ranks_on_node;
}

int launcher_cpus_on_node(int ranks_on_node) {
    int by_rank = launcher_cpus_per_rank(ranks_on_node) * ranks_on_node;
    int on_node = number_in("SLURM_CPUS_ON_NODE");
    return on_node > by_rank ? on_node : by_rank;
}

/* Where Slurm hides each task's GPUs from the others, they all call theirs 0. */
uint32_t launcher_gpu_group(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (getenv("SLURM_GPUS_PER_TASK") && getenv("SLURM_STEP_ID"))
        return (uint32_t)number_in("SLURM_LOCALID");
    return visible ? (uint32_t)hash_bytes(0, visible, strlen(visible)) : 0;
}
