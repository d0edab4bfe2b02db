#!/usr/bin/env bash
# Installs what is missing, builds, and evolves: Robi, unless the flags say otherwise.
#
#   scripts/run.sh [forage run's flags]
set -euo pipefail

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
"$scripts/setup.sh" run
exec "$(dirname "$scripts")/build/forage" run "$@"
