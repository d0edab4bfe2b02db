#!/usr/bin/env bash
# Starts a private two-node Slurm on this machine, runs a command or a shell in it, and takes it
# down again. It needs no root, and has a network and processes of its own.
#
#   scripts/local-slurm.sh [--set SLURM_CONF_LINE]... [COMMAND...]
#
# Each node has a feature of its own name, and its own disk at $LOCAL_SLURM_DISK. With
# --set GresTypes=gpu --set 'NodeName=DEFAULT Gres=gpu:2', each claims two GPUs.
# The exit status is the command's, or 77 where such a cluster cannot start.
set -euo pipefail
user_path=$PATH
PATH=$PATH:/usr/sbin:/sbin

unavailable() {
    echo "local-slurm: $*" >&2
    exit 77
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    sed -n '2,/^[^#]/s/^# \?//p' "${BASH_SOURCE[0]}"
    exit
fi

# The script runs again as the first process of new namespaces; when that ends, they all do.
if (($$ != 1)) || [[ -z ${LOCAL_SLURM_INSIDE:-} ]]; then
    for tool in slurmctld slurmd sbatch munged ip unshare setpriv; do
        command -v "$tool" >/dev/null || unavailable "$tool is not installed"
    done
    isolate=(unshare --net --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || isolate+=(--map-current-user --keep-caps)
    reason=$("${isolate[@]}" true 2>&1) || unavailable "namespaces are not allowed here: $reason"
    LOCAL_SLURM_INSIDE=1 PATH=$user_path exec "${isolate[@]}" "$BASH" "${BASH_SOURCE[0]}" "$@"
fi
unset LOCAL_SLURM_INSIDE "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}"

settings=()
while [[ ${1:-} == --set ]]; do
    settings+=("${2:?--set needs a line for slurm.conf}")
    shift 2
done

nodes=(n1 n2)
# Not under TMPDIR: a socket's path must be short, and slurm.conf cannot hold a space.
state=$(mktemp -d /tmp/slurm.XXXXXX)
daemons=()
trap 'kill -KILL "${daemons[@]}" 2>/dev/null || true; rm -rf "$state"' EXIT
chmod 755 "$state"
mkdir -p "$state"/{state,cgroup,disk} "${nodes[@]/#/$state/}" "${nodes[@]/#/$state/tmp/}"

ip link set lo up
ip address add 127.0.0.2/8 dev lo # Open MPI passes over 127.0.0.1
{ cat /etc/hosts && echo "127.0.0.1 $HOSTNAME ${nodes[*]}"; } >"$state/hosts"
mount --bind "$state/hosts" /etc/hosts
mount -t tmpfs tmpfs /dev/shm

export SLURM_CONF=$state/slurm.conf OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive # the nodes share this machine's cores
export OMPI_MCA_orte_tmpdir_base=$state/tmp # two clusters have the same hosts, jobs and processes
echo "CgroupMountpoint=$state/cgroup" >"$state/cgroup.conf"
touch "$state"/gpu{0,1}
echo "Name=gpu File=$state/gpu[0-1]" >"$state/gres.conf"
export LOCAL_SLURM_DISK=$state/disk
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket,cred_expire=5
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/%n.log
TmpFS=$state/tmp/%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
MailProg=/bin/true
KillWait=10
ReturnToService=2
$(printf '%s\n' "${settings[@]}")
NodeName=n1 NodeAddr=127.0.0.1 Port=6821 CPUs=8 RealMemory=16000 Features=n1
NodeName=n2 NodeAddr=127.0.0.1 Port=6822 CPUs=8 RealMemory=16000 Features=n2
PartitionName=main Nodes=ALL Default=YES
PartitionName=urgent Nodes=ALL PriorityTier=2
CONF

# A user keeps the namespace's privileges only for as long as setting it up needs them.
plain=(setpriv --inh-caps=-all --ambient-caps=-all)

daemon() {
    setsid "$@" </dev/null &>>"$state/daemons.log" &
    daemons+=($!)
    disown
}

await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        if ((SECONDS > deadline)); then
            tail "$state"/*.log >&2
            echo "local-slurm: the cluster did not come up" >&2
            exit 1
        fi
        sleep 0.1
    done
}

nodes_are_idle() { [[ $(sinfo --noheader --partition main --format %t 2>/dev/null) == idle ]]; }

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
daemon "${plain[@]}" munged --foreground --force --socket "$state/munge.socket" \
    --key-file "$state/munge.key" --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
await test -S "$state/munge.socket"
daemon "${plain[@]}" slurmctld -D
for node in "${nodes[@]}"; do
    daemon unshare --uts --mount sh -c "hostname $node && mount -t tmpfs tmpfs $state/disk &&
        exec ${plain[*]} slurmd -D -N $node"
done
await nodes_are_idle

if (($# == 0)); then
    echo "Slurm is up, with nodes ${nodes[*]}; its logs are in $state. Leave this shell to stop it."
    set -- "${SHELL:-bash}"
fi
"${plain[@]}" env PATH="$user_path" "$@"
