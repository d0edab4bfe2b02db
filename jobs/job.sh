# shellcheck shell=bash
# One turn of a job, for the other scripts here. Your cluster's details go in site.sh.

jobs_folder=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=allocation.sh
source "$jobs_folder/allocation.sh"
# shellcheck source=launch.sh
source "$jobs_folder/launch.sh"

# A function, so that what site.sh reads in turn, such as conda's activate, gets no arguments.
read_site() {
    # shellcheck source=site.sh
    source "$jobs_folder/site.sh"
}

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
    [[ -z ${FORAGE:-} ]] || candidates=("$FORAGE" "./$FORAGE" "${SLURM_SUBMIT_DIR:-.}/$FORAGE")
    for candidate in "${candidates[@]}"; do
        program=$(type -P -- "$candidate") || continue
        program=$(realpath "$(dirname -- "$program")")/${program##*/}
        return
    done
    [[ -z ${FORAGE:-} ]] || refuse "FORAGE names $(quoted "$FORAGE"), which is not a program"
    refuse "forage is neither in build/ nor on the PATH; build it, or name it in FORAGE"
}

# What every job does first. A busy slurmctld may not answer at once.
enter_job() {
    local tries=0
    forget_inherited
    until read_record; do
        ((++tries < 5)) || refuse "scontrol does not show job $SLURM_JOB_ID"
        sleep "$tries"
    done
    read_shape
    read_site
}

# Sends this shell USR1 ahead of the time limit. sbatch's --signal would do so with a fixed lead,
# up to a minute early, which leaves a short job no time at all. A limit can change: look again.
watch_clock() {
    local lead=${FORAGE_SAVE_SECONDS:-120} longest_nap=600 start end alarm='' nap
    while true; do
        start=$(field StartTime) end=$(field EndTime)
        if [[ $start =~ ^[0-9]+$ && $end =~ ^[0-9]+$ ]]; then
            alarm=$((end - (lead < (end - start) / 4 ? lead : (end - start) / 4)))
        fi
        nap=$((alarm ? alarm - $(date +%s) : longest_nap))
        ((nap > 0)) || break
        sleep $((nap < longest_nap ? nap : longest_nap))
        read_record
    done
    say "the time limit is near; saving"
    kill -USR1 $$
}

# Copies its input, but for the outcome, which goes to this file. The outcome comes with the
# program's output because rank 0 need not be on this node.
catch_outcome() {
    trap '' TERM INT USR1 USR2
    exec sed -unE "/^([0-9 ]+: )?outcome: /!{p; d}; s///w $1"
}

# Runs the program and passes signals on. Sets `status`, `outcome` and `terminated`.
supervise() {
    local scratch step='' catcher clock signalled=false
    status=0 outcome='' terminated=false
    # srun hands USR1 to the ranks, but answers TERM by killing them.
    trap 'signalled=true; kill -USR1 "$step" 2>/dev/null' USR1 USR2
    trap 'signalled=true terminated=true; kill -USR1 "$step" 2>/dev/null' TERM INT
    choose_mpi
    prepare_launcher "$mpi_type"
    ((ranks > 1)) || offer_mpi_to_games
    ! $signalled || return

    scratch=$(mktemp -d) && mkfifo "$scratch/output" || exit
    catch_outcome "$scratch/outcome" <"$scratch/output" &
    catcher=$!
    "${launcher[@]}" "$program" "$1" --outcome - "${@:2}" >"$scratch/output" &
    step=$!
    watch_clock &
    clock=$!
    signalled=true
    while $signalled; do # a signal ends `wait` early
        signalled=false
        wait "$catcher"
        wait "$step"
        status=$?
    done
    kill "$clock" 2>/dev/null
    outcome=$(tail -n 1 "$scratch/outcome")
    rm -r "$scratch"
}

# forage gives its outcome only once it has saved, and that counts for more than the status: srun
# exits with 1 if any process of the step, such as one simulator, was killed for memory.
has_failed() {
    local hung_up=129 interrupted=130 broken_pipe=141
    ((status == hung_up || status == interrupted || status == broken_pipe)) ||
        { ((status)) && [[ -z $outcome ]]; }
}

# run_job AGAIN COMMAND [FLAG...]: one turn of a job. AGAIN is the line that a user would submit it
# anew with, and `successor` holds the words that follow sbatch's `request` to do so from here.
run_job() {
    local again=$1 status outcome terminated state
    shift
    [[ " $* " != *" --outcome"[\ =]* ]] || refuse "the job needs --outcome for itself; leave it out"
    find_program
    [[ ${FORAGE_SAVE_SECONDS:-1} =~ ^[1-9][0-9]{0,8}$ ]] ||
        refuse "FORAGE_SAVE_SECONDS must be a whole number of seconds, such as 120"
    again="cd $(quoted "$PWD") && FORAGE=$(quoted "$program") $again"
    say "$this_job, turn $((SLURM_RESTART_COUNT + 1)), on $SLURM_JOB_NODELIST, $(date)"
    supervise "$@"
    read_record
    state=$(field JobState)

    if [[ $outcome == finished ]]; then
        say "finished"
        exit 0
    elif [[ $state == RUNNING && $(field PreemptTime) == [0-9]* ]]; then
        say "pre-empted" # Slurm does not requeue a job that ends within its grace time
    elif $terminated || ((status == 143)) || [[ $state && $state != RUNNING ]]; then
        say "told to end; unless Slurm requeues the job, resume with: $again"
        exit 143
    elif has_failed; then
        say "failed with status $status, so not requeued; mend what it says above, then submit again: $again"
        exit "$status"
    elif [[ $outcome != progressed ]]; then
        say "no progress, so not requeued; give it more time or cores, and resume with: $again"
        exit 1
    fi
    say "requeueing"
    scontrol requeue "$this_job" && exit 0
    if [[ ${FORAGE_RESUBMIT:-} == yes ]]; then
        say "this job may not be requeued, so it submits another"
        FORAGE=$program sbatch "${request[@]}" "${successor[@]}" && exit 0
    fi
    say "this job may not be requeued; resume with: $again"
    exit 1
}

# run_script SCRIPT COMMAND [FLAG...]: the job of a script that was given to sbatch.
run_script() {
    local successor=("$1" "${@:3}")
    enter_job
    read_request
    run_job "$(quoted sbatch "${request[@]}" "${successor[@]}")" "${@:2}"
}

# run_sweep_task AGAIN PROGRAM TASKS [FLAG...]: the job of one of a sweep's tasks.
run_sweep_task() {
    local successor=("$0")
    enter_job
    read_request
    FORAGE=$2
    [[ -z ${SLURM_ARRAY_TASK_ID:-} ]] ||
        successor=(--array "$SLURM_ARRAY_TASK_ID" --output forage-%A_%a.out "$0")
    run_job "$1" sweep --shard "${SLURM_ARRAY_TASK_ID:-0}/$3" "${@:4}"
}
