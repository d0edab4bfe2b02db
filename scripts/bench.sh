#!/usr/bin/env bash
# Times forage beside plain C, which it builds and measures in the same call. Use an idle machine.
#
#   scripts/bench.sh [SECTION...]     --help lists the sections; all take over an hour
set -euo pipefail

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(dirname "$scripts")/build
"$scripts/setup.sh" run
cmake --build "$build" --target robi_plain adaptio_plain >/dev/null
exec python3 -B "$scripts/bench/bench.py" --build "$build" "$@"
