# shellcheck shell=bash
# SITE SETTINGS: the one file to edit for your cluster. Every job reads it before it starts.
# `sbatch jobs/check.sbatch` says which lines your cluster needs, if any.
# A partition, account or time limit goes on sbatch's command line, or in SBATCH_PARTITION,
# SBATCH_ACCOUNT and SBATCH_TIMELIMIT.

# The modules that forage was built with, if jobs do not inherit them from your shell:
# module load gcc openmpi hdf5

# How srun starts MPI; `srun --mpi=list` gives the choices. By default a job uses the first that
# works of the site's MpiDefault, pmix, pmi2 and mpirun, which stands for Open MPI's own launcher.
# export SLURM_MPI_TYPE=pmi2

# If the site binds a rank to fewer cores than it was given:
# export SLURM_CPU_BIND=none

# If the site forbids requeueing, but lets a job submit the next:
# FORAGE_RESUBMIT=yes

# The program, if it is not in build/, in this installation or on the PATH:
# FORAGE=$HOME/bin/forage

# How many seconds before its time limit a job saves, if that is under a quarter of the limit:
# FORAGE_SAVE_SECONDS=120
