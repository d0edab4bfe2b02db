# shellcheck shell=bash
# What Slurm has given this job. That comes from its record, never from the environment, which a
# job inherits from the salloc, srun or job that it was submitted in.

# Sets `record` to what `scontrol show job` says of this job alone, without its users' own text.
# An array's last task has the whole array's SLURM_JOB_ID. Times are in seconds.
read_record() {
    record=$(SLURM_TIME_FORMAT=%s scontrol show job "${this_job:-$SLURM_JOB_ID}" |
        sed -nE "/^JobId=/h; x; /^JobId=$SLURM_JOB_ID /!{x; d}; x; s/ JobName=.*//
            /^ *(Command|SubmitLine|WorkDir|Std...?|[A-Za-z]*Comment|Extra)=/!p")
    [[ $record ]]
}

# Prints nothing for a field that is absent or has no value.
field() {
    [[ $record =~ [[:space:]]$1=([^[:space:]]*) ]] || return 0
    [[ ${BASH_REMATCH[1]} == "(null)" || ${BASH_REMATCH[1]} == N/A ]] || echo "${BASH_REMATCH[1]}"
}

# srun reads most of these as flags; the rest would make a task take itself for another's rank.
forget_inherited() {
    local name
    if [[ -n ${SLURM_STEP_ID:-} ]]; then
        unset SLURM_MPI_TYPE "${!PMI_@}" "${!SLURM_PMI2_@}" "${!SLURM_PMIXP_@}"
        for name in "${!PMIX_@}"; do
            [[ $name == PMIX_MCA_* ]] || unset "$name"
        done
    fi
    unset "${!SLURM_NTASKS@}" SLURM_NPROCS "${!SLURM_CPUS_PER_@}" "${!SLURM_THREADS@}" \
        "${!SLURM_TRES_@}" "${!SLURM_GPU@}" "${!SLURM_GRES@}" "${!SLURM_MEM_@}" \
        "${!SLURM_CPU_BIND@}" "${!SLURM_DIST@}" SLURM_EXACT SLURM_EXCLUSIVE SLURM_TIMELIMIT \
        "${!SLURM_STEP@}" "${!SLURM_PTY_@}" "${!SLURM_SRUN_@}" "${!SLURM_HET_@}" SLURM_CLUSTERS \
        "${!SLURM_STD@}" SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_WORKING_DIR SLURM_REMOTE_CWD \
        SRUN_{CPUS_PER_TASK,INPUT,OUTPUT,ERROR} OMP_NUM_THREADS
}

# Sets `this_job`, `nodes`, `ranks`, `cpus_per_rank`, and `shape`: the flags that ask for those.
read_shape() {
    local per_node
    this_job=$SLURM_JOB_ID
    if [[ $(field ArrayJobId) ]]; then
        this_job=$(field ArrayJobId)_$(field ArrayTaskId)
    else
        unset "${!SLURM_ARRAY_@}"
    fi
    SLURM_RESTART_COUNT=$(field Restarts) # a run's lease goes by it
    export SLURM_RESTART_COUNT

    nodes=$(field NumNodes) ranks=$(field NumTasks) cpus_per_rank=$(field CPUs/Task)
    per_node=$(field NtasksPerN:B:S:C) per_node=${per_node%%[:*]*}
    ((ranks >= nodes)) || ranks=$nodes
    ((cpus_per_rank)) || cpus_per_rank=1
    # Without --ntasks, NumTasks may count the nodes, or the fewest nodes that were asked for.
    if ((ranks <= (nodes - 1) * per_node || ranks == nodes)) &&
        ((per_node && nodes * per_node * cpus_per_rank <= $(field NumCPUs))); then
        ranks=$((nodes * per_node))
    fi
    shape=(--nodes "$nodes" --ntasks "$ranks")
    ((ranks != nodes * per_node)) || shape+=(--ntasks-per-node "$per_node")
    ((cpus_per_rank == 1)) || shape+=(--cpus-per-task "$cpus_per_rank")
}

# Slurm's versions write gpu:2, gres:gpu:2, gres/gpu:2 or gres/gpu=2.
resources() { field "$1" | sed -E 's,gres[:/],,g; s/=/:/g'; }
gpus() { resources "$1" | tr , '\n' | sed -n 's/^gpu://p'; }

# scontrol prints 1536M as 1.50G, which sbatch does not read.
memory() {
    field "$1" | awk '/\./ { $0 = $0 * 1024 (/T$/ ? "G" : "M") } 1'
}

# Up to Slurm 25.11, OverSubscribe=NO means --exclusive. Later it is the default.
exclusive() {
    local kind
    kind=$(field Exclusive)
    case ${kind:-Over$(field OverSubscribe)} in
    NODE | OverNO) echo --exclusive ;;
    *USER) echo --exclusive=user ;;
    *MCS) echo --exclusive=mcs ;;
    *TOPO) echo --exclusive=topo ;;
    esac
}

ask_for() { [[ -z $2 ]] || request+=("$1" "$2"); }

# Sets `request`: sbatch's flags for another allocation like this one.
read_request() {
    # shellcheck disable=SC2207 # one word or none
    request=("${shape[@]}" $(exclusive))
    ask_for --partition "$(field Partition)"
    ask_for --time "$(field TimeLimit)"
    ask_for --account "$(field Account)"
    ask_for --qos "$(field QOS)"
    ask_for --reservation "$(field Reservation)"
    ask_for --constraint "$(field Features)"
    ask_for --nodelist "$(field ReqNodeList)"
    ask_for --exclude "$(field ExcNodeList)"
    [[ ${SLURM_JOB_NAME:-forage} == forage ]] || ask_for --job-name "$SLURM_JOB_NAME"
    ask_for --licenses "$(field Licenses)"
    ask_for --threads-per-core "$(field ReqB:S:C:T | grep -oE '[1-9][0-9]*$')"
    ask_for --gres "$(resources TresPerNode)"
    ask_for --gpus "$(gpus TresPerJob)"
    ask_for --gpus-per-task "$(gpus TresPerTask)"
    ((cpus_per_rank > 1)) || ask_for --cpus-per-gpu "$(gpus CpusPerTres)"
    if [[ $(gpus MemPerTres) ]]; then
        ask_for --mem-per-gpu "$(gpus MemPerTres)"
    else
        ask_for --mem "$(memory MinMemoryNode)"
        ask_for --mem-per-cpu "$(memory MinMemoryCPU)"
    fi
}
