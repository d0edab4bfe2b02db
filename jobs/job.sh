# shellcheck shell=bash
# What evolve.sbatch, resume.sbatch and sweep.sh share. Your cluster's details go in site.sh.

jobs_folder=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=site.sh
source "$jobs_folder/site.sh"

say() { printf 'forage job: %s\n' "$*" >&2; }

refuse() {
    say "$@"
    exit 2
}

# The words as one line that bash reads back as the same words.
quoted() {
    local line
    printf -v line '%q ' "$@"
    printf '%s' "${line% }"
}

# Sets `program`. The one that came with these scripts goes before any other.
find_program() {
    local candidate candidates=("$jobs_folder/../build/forage" "$jobs_folder/../../../bin/forage"
        forage build/forage)
    [[ -z ${FORAGE:-} ]] || candidates=("$FORAGE" "./$FORAGE")
    for candidate in "${candidates[@]}"; do
        program=$(type -P -- "$candidate") || continue
        program=$(realpath "$(dirname -- "$program")")/${program##*/}
        return
    done
    [[ -z ${FORAGE:-} ]] || refuse "FORAGE names $(quoted "$FORAGE"), which is not a program"
    refuse "forage is neither in build/ nor on the PATH; build it, or name it in FORAGE"
}

# An array's last task has the whole array's SLURM_JOB_ID, so tasks go by their longer name.
this_job() {
    echo "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
}

# A field of `scontrol show job`; times are in seconds. The first line holds the user's job name.
job_field() {
    SLURM_TIME_FORMAT=%s scontrol show job "$(this_job)" |
        sed -n "1d; s/.* $1=\([^ ]*\).*/\1/p" | head -n 1
}

rank_count() {
    echo "${SLURM_NTASKS:-$((SLURM_JOB_NUM_NODES * ${SLURM_NTASKS_PER_NODE:-1}))}"
}

# Sends this shell USR1 ahead of the time limit. sbatch's --signal would do so with a fixed lead,
# up to a minute early, which leaves a short job no time at all. A limit can change: look again.
watch_clock() {
    local lead=${FORAGE_SAVE_SECONDS:-120} longest_nap=600 start end alarm='' nap
    while true; do
        start=$(job_field StartTime) end=$(job_field EndTime)
        if [[ $start =~ ^[0-9]+$ && $end =~ ^[0-9]+$ ]]; then
            alarm=$((end - (lead < (end - start) / 4 ? lead : (end - start) / 4)))
        fi
        nap=$((alarm ? alarm - $(date +%s) : longest_nap))
        ((nap > 0)) || break
        sleep $((nap < longest_nap ? nap : longest_nap))
    done
    say "the time limit is near; saving"
    kill -USR1 $$
}

# Becomes srun, running the program on the whole allocation.
launch() {
    local flags=(--ntasks "$(rank_count)" --kill-on-bad-exit --export=ALL)
    if (($(rank_count) == 1)); then
        flags+=(--mpi=none)
    elif [[ -z ${SLURM_MPI_TYPE:-} && $(srun --mpi=list 2>&1) == *pmix* ]]; then
        flags+=(--mpi=pmix)
    fi
    # Slurm 22.05's default fence lets ranks through early, which now and then crashes MPI_Init.
    export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}
    unset OMP_NUM_THREADS # a login shell's, which says nothing of this allocation
    if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then
        flags+=(--cpus-per-task "$SLURM_CPUS_PER_TASK") # srun does not inherit it
        export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
    fi
    exec srun "${flags[@]}" "$program" "$@"
}

# Runs the program and passes signals on. Sets `status`, `outcome` and `terminated`.
supervise() {
    local outcome_file step clock signalled
    outcome_file=$(mktemp) || exit
    terminated=false
    launch "$1" --outcome "$outcome_file" "${@:2}" &
    step=$!
    # srun hands USR1 to the ranks, but answers TERM by killing them.
    trap 'signalled=true; kill -USR1 "$step" 2>/dev/null' USR1 USR2
    trap 'signalled=true terminated=true; kill -USR1 "$step" 2>/dev/null' TERM INT
    watch_clock &
    clock=$!
    signalled=true
    while $signalled; do # a signal ends `wait` early
        signalled=false
        wait "$step"
        status=$?
    done
    kill "$clock" 2>/dev/null
    outcome=$(<"$outcome_file")
    rm -f "$outcome_file"
}

# run_job AGAIN COMMAND [FLAG...]: one turn of a job. AGAIN is the line that submits it anew.
run_job() {
    local again=$1 status outcome terminated state
    shift
    find_program
    [[ ${FORAGE_SAVE_SECONDS:-1} =~ ^[1-9][0-9]{0,8}$ ]] ||
        refuse "FORAGE_SAVE_SECONDS must be a whole number of seconds, such as 120"
    again="cd $(quoted "$PWD") && FORAGE=$(quoted "$program") $again"
    say "$(this_job), turn $((${SLURM_RESTART_COUNT:-0} + 1)), on $SLURM_JOB_NODELIST, $(date)"
    supervise "$@"
    state=$(job_field JobState)

    if [[ $outcome == finished ]]; then
        say "finished"
        exit 0
    elif [[ $state == RUNNING && $(job_field PreemptTime) == [0-9]* ]]; then
        say "pre-empted" # Slurm does not requeue a job that ends within its grace time
    elif $terminated || ((status == 143)) || [[ $state && $state != RUNNING ]]; then
        say "told to end; unless Slurm requeues the job, resume with: $again"
        exit 143
    elif ((status)); then
        say "failed with status $status, so not requeued; once that is mended, resume with: $again"
        exit "$status"
    elif [[ $outcome != progressed ]]; then
        say "no progress, so not requeued; give it more time or cores, and resume with: $again"
        exit 1
    fi
    say "requeueing"
    scontrol requeue "$(this_job)" && exit 0
    say "this job may not be requeued; resume with: $again"
    exit 1
}

# run_script SCRIPT COMMAND [FLAG...]: run_job for a script that was given to sbatch.
run_script() {
    local words=(sbatch --partition "$SLURM_JOB_PARTITION" --time "$(job_field TimeLimit)"
        --nodes "$SLURM_JOB_NUM_NODES" --ntasks "$(rank_count)"
        ${SLURM_CPUS_PER_TASK:+--cpus-per-task "$SLURM_CPUS_PER_TASK"}
        ${SLURM_JOB_ACCOUNT:+--account "$SLURM_JOB_ACCOUNT"} "$1" "${@:3}")
    run_job "$(quoted "${words[@]}")" "${@:2}"
}
