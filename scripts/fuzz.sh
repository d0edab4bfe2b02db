#!/usr/bin/env bash
# Fuzzes parsers with libFuzzer under ASan and UBSan. It needs clang and its runtime libraries.
# A finding lands in build-fuzz/findings: fix it, and add the file to tests/fuzz/corpus.
#
#   scripts/fuzz.sh SECONDS [genome|map|settings|frames|genes|reply|template|printed]...
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build-fuzz
seconds=${1:?usage: scripts/fuzz.sh SECONDS [TARGET...]}
shift
(($#)) || set -- genome map settings frames genes reply template printed

cmake -S "$root" -B "$build" -DCMAKE_C_COMPILER=clang -DFORAGE_FUZZ=ON -DFORAGE_SANITIZE=ON \
    -DFORAGE_CUDA=OFF --log-level=WARNING
cmake --build "$build" --parallel "$(nproc)" --target "${@/#/fuzz_}" >/dev/null
mkdir -p "$build/findings" "$build/empty"
cd "$build/empty"
for target; do
    mkdir -p "$build/corpus/$target"
    "$build/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -timeout=20 \
        -artifact_prefix="$build/findings/$target-" "$build/corpus/$target" \
        "$root/tests/fuzz/corpus/$target"
done
