# shellcheck shell=bash
# SITE SETTINGS: the one file to edit for your cluster. Every job reads it before it starts.
# A partition, account or time limit goes on sbatch's command line, or in SBATCH_PARTITION,
# SBATCH_ACCOUNT and SBATCH_TIMELIMIT.

# The modules that forage was built with, if jobs do not inherit them from your shell:
# module load gcc openmpi hdf5

# How srun starts MPI; `srun --mpi=list` gives the choices. By default it is pmix where Slurm has
# that, which suits Open MPI. MPICH and Intel MPI mostly need:
# export SLURM_MPI_TYPE=pmi2

# The program, if it is not in build/, in this installation or on the PATH:
# FORAGE=$HOME/bin/forage

# How many seconds before its time limit a job saves, if that is under a quarter of the limit:
# FORAGE_SAVE_SECONDS=120
