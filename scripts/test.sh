#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
#
#   scripts/test.sh [--quick] [ctest's flags]     --quick leaves out the tests labelled slow
set -euo pipefail

flags=()
for flag; do
    if [[ $flag == --quick ]]; then flags+=(--label-exclude slow); else flags+=("$flag"); fi
done

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
"$scripts/setup.sh" test
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}
exec ctest --test-dir "$scripts/../build" --output-on-failure --no-tests=error "${flags[@]}"
