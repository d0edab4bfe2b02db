#!/bin/bash
# Tries in under a minute what the other jobs need, and says what to put in site.sh. Give it the
# flags that you will give them, and submit it from the same folder. Keep it beside job.sh.
#
#   sbatch [sbatch's flags] jobs/check.sbatch
#
#SBATCH --job-name=forage-check
#SBATCH --output=forage-%j.out
#SBATCH --nodes=2
#SBATCH --time=2
#SBATCH --requeue

# Slurm runs a copy of this file, but knows what the original was called.
script=$(scontrol show job "${SLURM_JOB_ID:?submit this with sbatch}" |
    grep -aoP -m 1 '^ *Command=\K.*?\.sbatch(?= |$)')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/${script:-jobs/check.sbatch}
# shellcheck source=job.sh
source "${script%/*}/job.sh" || exit

patience=20 # seconds for each start of MPI
problems=0
modules="module load COMPILER MPI HDF5  # those that forage was built with"
other_folder="cd FOLDER  # one that every node sees and you may write in; or submit from there"

ok() { printf 'ok       %s\n' "$*"; }
note() { printf 'note     %s\n' "$*"; }
indented() { sed -n '/./s/^/           /p' <<<"$1" | head -n "${2:-8}"; }

# problem WHAT LINE_FOR_SITE_SH [EVIDENCE]
problem() {
    printf 'PROBLEM  %s\n' "$1"
    indented "${3:-}"
    printf '         in site.sh: %s\n' "$2"
    problems=$((problems + 1))
}

# Prints the nodes on which `test` with these words is false.
nodes_failing() {
    # shellcheck disable=SC2016 # for the nodes' shells
    srun --nodes "$nodes" --ntasks "$nodes" --ntasks-per-node 1 --mpi=none --export=ALL --chdir / \
        /bin/sh -c 'test "$@" || echo "$SLURMD_NODENAME"' test "$@" | sort | paste -sd ,
}

check_program() {
    local said missing
    if ! said=$(find_program 2>&1); then
        problem "${said#*: }" "FORAGE=/path/to/forage"
        return 1
    fi
    find_program
    if ! said=$("$program" --version 2>&1); then
        problem "$program does not start" "$modules" "$said"
        return 1
    fi
    missing=$(nodes_failing -x "$program")
    if [[ $missing ]]; then
        problem "$program is not on $missing" "FORAGE=/path/to/forage  # one that every node sees"
        return 1
    fi
    ok "program: $program, ${said%%$'\n'*}"
}

# Sets `mpi_type` to one that works, and `placement` to what the ranks then report.
check_mpi() {
    local chosen=${SLURM_MPI_TYPE:-} types evidence='' errors
    mapfile -t types < <({ echo "$chosen" && mpi_types; } | awk '/./ && !seen[$0]++')
    ((ranks > 1)) || types=(none) chosen=''
    errors=$(mktemp) || exit
    for mpi_type in "${types[@]:-none}" ''; do
        [[ $mpi_type ]] && placement=$(try_mpi "$mpi_type" "$patience" 2>"$errors") && break
        evidence=${evidence:-$(<"$errors")}
    done
    rm "$errors"
    if [[ -z $mpi_type ]]; then
        problem "MPI does not start under ${types[*]:-none}, so only jobs of one task will work" \
            "module load MPI  # one built for this Slurm; build forage with it too" "$evidence"
        return 1
    elif [[ $chosen && $mpi_type != "$chosen" ]]; then
        problem "MPI does not start under $chosen, but does under $mpi_type" \
            "export SLURM_MPI_TYPE=$mpi_type" "$evidence"
    elif ((nodes > 1)); then
        ok "MPI starts across $nodes nodes, under $mpi_type"
    else
        note "MPI was not tried across nodes, since this job has only one"
    fi
    [[ $chosen || $mpi_type == "${types[0]}" ]] ||
        note "each turn tries ${types[0]} first; to skip that: export SLURM_MPI_TYPE=$mpi_type"
}

# total WORD: the sum of the numbers before that word in the input.
total() { grep -oE "[0-9]+ $1" | awk '{ sum += $1 } END { print sum + 0 }'; }

check_cores() {
    local threads cores cpus summary unbound
    threads=$(total thread <<<"$placement") cores=$(total core <<<"$placement")
    cpus=$(field NumCPUs)
    summary="ranks: $(total rank <<<"$placement"), threads: $threads, cores: $cores"
    summary+=", CPUs allocated: $cpus"
    if ((cores >= threads && cores >= cpus)); then
        ok "$summary"
    elif unbound=$(SLURM_CPU_BIND=none try_mpi "$mpi_type" "$patience" 2>/dev/null) &&
        (($(total core <<<"$unbound") > cores)); then
        problem "$summary; the binding is too narrow" "export SLURM_CPU_BIND=none" "$placement"
        return
    else
        note "$summary; the job can reach no more cores than that"
    fi
    indented "$placement" 64
    ((threads > ranks)) || note "each rank has one thread; --cpus-per-task gives it more"
}

# A real run, on the ranks if they work, which is then read back and continued.
check_folder() {
    local trial missing said
    if ! trial=$(mktemp -d "$PWD/.forage-check-XXXXXX" 2>&1); then
        problem "$PWD cannot be written in" "$other_folder" "$trial"
        return
    fi
    missing=$(nodes_failing -w "$trial")
    if [[ $missing ]]; then
        problem "$PWD is not shared with $missing" "$other_folder"
        mpi_type=''
    elif ((nodes > 1)); then
        ok "$PWD is shared by the nodes"
    fi
    launcher=()
    [[ -z ${mpi_type:-} ]] || prepare_launcher "$mpi_type"
    if said=$(timeout --foreground "$patience" "${launcher[@]}" "$program" run \
        --population 8 --games 4 --generations 1 --quiet --out "$trial" 2>&1 &&
        "$program" resume "$trial" --generations 2 --quiet 2>&1); then
        ok "checkpoints can be written and resumed; $(df -Ph . | awk 'END { print $4 }') is free"
    else
        problem "a run cannot be written and resumed in $PWD" "$other_folder" "$said"
    fi
    rm -rf "$trial"
}

check_requeue() {
    if [[ $(field Requeue) != 0 ]]; then
        ok "requeueing is allowed"
    elif [[ ${FORAGE_RESUBMIT:-} != yes ]]; then
        problem "requeueing is forbidden, so a run would end with its first time limit" \
            "FORAGE_RESUBMIT=yes"
    elif read_request && said=$(sbatch --test-only "${request[@]}" --wrap true 2>&1); then
        ok "requeueing is forbidden, but a job can submit the next"
    else
        problem "a job can neither be requeued nor submit the next; use its log's resume command" \
            "FORAGE_RESUBMIT=no" "$said"
    fi
}

enter_job
echo "job $this_job on $SLURM_JOB_NODELIST, $(scontrol --version); site.sh is $jobs_folder/site.sh"
if check_program; then
    check_mpi && check_cores
    check_folder
fi
check_requeue
((problems)) || echo "No problems."
((problems == 0))
