#!/bin/bash
# Submits a sweep as a job array. Each task takes a share of the runs and requeues on its own.
set -eo pipefail
# shellcheck source=job.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/job.sh"
set +e # a site's lines need not all succeed
read_site
set -e

usage="usage: $0 [--array 0-LAST[%AT_ONCE]] [sbatch's flags] -- [forage sweep's flags]"
submitted_from=$PWD
array=0-15
sbatch_flags=()

while [[ ${1-} != -- ]]; do
    (($#)) || refuse "$usage"
    case $1 in
    -h | --help) echo "$usage" && exit ;;
    --array=* | --chdir=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    -[aD]?*) set -- "${1:0:2}" "${1:2}" "${@:2}" && continue ;;
    -a | --array) array=${2-} && shift ;;
    -D | --chdir) work_folder=${2-} && shift ;;
    *) sbatch_flags+=("$1") ;;
    esac
    shift || refuse "$usage"
done
shift

tasks=0
if [[ $array =~ ^([0-9]{1,9})-([0-9]{1,9})(%[1-9][0-9]*)?$ ]]; then
    tasks=$((10#${BASH_REMATCH[2]} - 10#${BASH_REMATCH[1]} + 1)) throttle=${BASH_REMATCH[3]}
fi
((tasks > 0)) || refuse "--array needs a range, such as 0-15, or 0-15%4 for four tasks at a time"
again=$(quoted "$jobs_folder/sweep.sh" --array "$array" "${sbatch_flags[@]}" -- "$@")

# This script may be one task of several, and the others run no forage.
alone() (forget_inherited && exec "$@")

find_program
cd -- "${work_folder:-.}"
folder=runs/sweep previous=''
for word; do
    [[ $previous != --out ]] || folder=$word
    case $word in
    --out=*) folder=${word#*=} ;;
    --shard | --shard=*) refuse "each task gets its own --shard; --array sets their number" ;;
    --dry-run | --help | -h)
        alone "$program" sweep "$@"
        exit
        ;;
    esac
    previous=$word
done

# Bad flags are refused here, and not by every task after its wait in the queue.
plan=$(alone "$program" sweep --dry-run "$@" | tail -n 1)
echo "$plan"
[[ $plan != *"too much" ]] || exit 1
runs=${plan%% *}
((runs > 0)) || exit 0
((tasks <= runs)) || tasks=$runs

largest=$(scontrol show config | grep -oE '(^MaxArraySize *= *|max_array_tasks=)[0-9]+' |
    grep -oE '[0-9]+$' | sort -n | head -n 1)
if ((tasks > largest)); then
    tasks=$((largest ? largest : 1))
    say "this cluster's arrays hold at most $largest tasks; the runs are shared among $tasks"
fi
log=forage-%j.out
if ((largest)); then
    log=forage-%A_%a.out
    sbatch_flags+=(--array "0-$((tasks - 1))$throttle")
fi

job=$(
    sbatch --parsable --output "$log" "${sbatch_flags[@]}" <<SCRIPT
#!/bin/bash
#SBATCH --job-name=forage-sweep --output=forage-%j.out --open-mode=append --requeue
source $(quoted "$jobs_folder/job.sh") || exit
run_sweep_task $(quoted "$again" "$program" "$tasks" "$@")
SCRIPT
)
job=${job%%;*}
[[ $job ]] || exit 0 # as after --test-only

[[ $PWD == "$submitted_from" ]] || folder=$(realpath -m -- "$folder")
cat <<REPORT
Submitted batch job $job, of $tasks task$( ((tasks == 1)) || echo s)
  queue     squeue --array --jobs $job
  results   $(quoted "$program" status "$folder")
  cancel    scancel $job
REPORT
