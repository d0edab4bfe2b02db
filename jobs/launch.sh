# shellcheck shell=bash disable=SC2154 # allocation.sh sets the shape, and job.sh the program
# Starting the program on the whole allocation, with MPI between its ranks.

# Where srun would put the ranks, as HOST:COUNT,...
rank_hosts() {
    srun "${shape[@]}" --mpi=none --export=ALL printenv SLURMD_NODENAME </dev/null |
        sort | uniq -c | awk '{ print $2 ":" $1 }' | paste -sd ,
}

# Sets `launcher`: the words that start a command on every rank, with MPI started in this way.
prepare_launcher() {
    if [[ $1 == mpirun ]]; then
        launcher=(env --unset SLURM_MPI_TYPE mpirun -n "$ranks" --host "$(rank_hosts)"
            --oversubscribe --bind-to none)
    else
        launcher=(srun "${shape[@]}" --kill-on-bad-exit --export=ALL "--mpi=$1")
    fi
    # One rank starts no MPI, but a game's own srun may.
    [[ $1 != none ]] || ((ranks > 1)) ||
        launcher+=(env "SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-$(mpi_types | grep -vxm 1 mpirun || echo none)}")
    # Slurm 22.05's default fence lets ranks through early, which now and then crashes MPI_Init.
    export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}
    # With one CPU a task, which is also the default, the ranks divide whatever the job has.
    ((cpus_per_rank == 1)) || export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$cpus_per_rank}
}

# The ways of starting MPI that are worth trying here, the site's own first. Open MPI's own
# launcher is for a Slurm without pmix; it comes last, since it leaves no time to save after TERM.
mpi_types() {
    {
        scontrol show config | sed -n 's/^MpiDefault *= *//p'
        srun --mpi=list 2>&1 | grep -owE 'pmix|pmi2' | sort -r
        [[ $(mpirun --version 2>&1) != *"Open MPI"* ]] || echo mpirun
    } | awk '!/^(none|\(null\))?$/ && !seen[$0]++'
}

# try_mpi TYPE SECONDS: prints where the ranks are, if they can reach each other. A type that does
# not suit the program's MPI may hang.
try_mpi() {
    prepare_launcher "$1"
    timeout --foreground --kill-after 5 "$2" "${launcher[@]}" "$program" check </dev/null
}

# Sets `mpi_type`. If none works, the first is left to fail with its own message.
choose_mpi() {
    local types type
    mpi_type=${SLURM_MPI_TYPE:-}
    ((ranks > 1)) || mpi_type=none
    [[ -z $mpi_type ]] || return 0
    mapfile -t types < <(mpi_types)
    mpi_type=${types[0]:-none}
    ((${#types[@]} > 1)) || return 0
    for type in "${types[@]}"; do
        try_mpi "$type" 60 &>/dev/null && break
        $signalled && return
        type=$mpi_type
    done
    [[ $type == "$mpi_type" ]] || say "MPI does not start under $mpi_type; using $type"
    mpi_type=$type
}

# A lone rank is started with no MPI, which a simulator's own srun would inherit.
offer_mpi_to_games() {
    local type=${SLURM_MPI_TYPE:-$(mpi_types | head -n 1)}
    # shellcheck disable=SC2016 # for the rank's shell
    [[ ${type:-mpirun} == mpirun ]] || launcher+=(/bin/sh -c 'SLURM_MPI_TYPE=$0 exec "$@"' "$type")
}
