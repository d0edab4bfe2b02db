#!/bin/sh
# Cross-compiles a kernel test for 64-bit Arm and runs it under emulation.
#   neon.sh PROGRAM SOURCES_AND_FLAGS...
set -eu

for tool in aarch64-linux-gnu-gcc qemu-aarch64; do
    if ! command -v "$tool" >/dev/null; then
        echo "skipped: $tool is not installed (Debian: gcc-aarch64-linux-gnu, qemu-user)"
        exit 77
    fi
done

program=$1
shift
aarch64-linux-gnu-gcc -std=c11 -O2 -static -ffp-contract=off -Wall -Wconversion -Werror \
    -D_GNU_SOURCE -DFORAGE_ISA=neon "$@" -lm -o "$program"
exec qemu-aarch64 "$program" neon
