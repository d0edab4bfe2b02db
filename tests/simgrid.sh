#!/usr/bin/env bash
# Builds for SimGrid, and checks that 64 and 256 ranks give the bits of one. No other test has so
# many ranks that crews form by themselves, at their full size.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build-simgrid-test

cmake -S "$root" -B "$build" -DFORAGE_SIMGRID=ON -DFORAGE_CUDA=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 \
    --log-level=WARNING >/dev/null
cmake --build "$build" --target forage slow --parallel "$(nproc)" >/dev/null

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
printf 'node-%d:64\n' {1..16} >hosts

# A simulated core is a tenth as fast as this machine's, so that small jobs count as long ones.
simulate() {
    local ranks=$1 program=$2 libraries=()
    shift 2
    [[ $program == forage ]] || libraries=("--cfg=smpi/privatize-libs:$build/src/libforage.so.3")
    smpirun -np "$ranks" -platform "$root/scripts/bench/cluster.xml" -hostfile hosts \
        --cfg=smpi/host-speed:10Gf --cfg=network/model:CM02 --log=root.thres:error \
        "${libraries[@]}" "$build/$program" run --quiet "$@" >/dev/null
}

compare() {
    local name=$1 ranks
    shift
    for ranks in 1 64 256; do
        simulate "$ranks" "$@" --out "$name-$ranks"
    done
    PYTHONPATH=$root/tests/e2e /usr/bin/python3 -c "from harness import assert_same_run
for ranks in 64, 256: assert_same_run('$name-1', f'$name-{ranks}')"
    echo "$name: the same bits on 1, 64 and 256 ranks"
}

compare many-games forage --population 200 --games 6400 --generations 2 --final-games 999 &
robi=$!
compare many-genomes forage --population 2100 --games 3 --generations 2 --final-games 999
compare costly slow --order fixed --search cma --population 300 --generations 2 --seconds 0.01
wait "$robi"
