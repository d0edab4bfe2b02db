#!/bin/bash
# Evolves until finished, over as many time limits as that takes. Keep it beside job.sh.
#
#   sbatch [sbatch's flags] jobs/evolve.sbatch [forage run's flags]
#
#SBATCH --job-name=forage
#SBATCH --output=forage-%j.out
#SBATCH --open-mode=append
#SBATCH --requeue

# Slurm runs a copy of this file, but knows what the original was called.
script=$(scontrol show job "${SLURM_JOB_ID:?submit this with sbatch}" |
    grep -aoP -m 1 '^ *Command=\K.*?\.sbatch(?= |$)')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/${script:-jobs/evolve.sbatch}
# shellcheck source=job.sh
source "${script%/*}/job.sh" && run_script "$script" run "$@"
