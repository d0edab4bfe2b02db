#!/usr/bin/env bash
# Installs what is missing and builds into build/. It says nothing when there is nothing to do.
#
#   scripts/setup.sh [run|test|lint]     each includes those before it
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build

# Debian's names. CMake fetches Jansson, Random123 and SLEEF, and does without the last two.
for_running=(gcc libc6-dev make cmake libopenmpi-dev openmpi-bin libhdf5-dev zlib1g-dev
    libjansson-dev librandom123-dev libsleef-dev libisal-dev libmicrohttpd-dev)
for_testing=(libcmocka-dev python3-pytest python3-h5py python3-scipy hdf5-tools
    slurmctld slurmd slurm-client munge iproute2
    chromium chromium-driver python3-selenium
    python3-cloudpickle python3-typing-extensions python3-pip python3-venv python3-wheel perl
    python3-pandas python3-sklearn ngspice gfortran git pkgconf dpkg-dev file libsimgrid-dev)
[[ $HOSTTYPE == aarch64 ]] || for_testing+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
for_linting=(ccache clang-format clang-tidy libomp-dev shellcheck flake8 mypy eslint node-typescript)
# The tests start private copies of these.
services=(slurmctld slurmd munge)

say() { printf 'setup: %s\n' "$*" >&2; }

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Asks for a password only where it will do some good: a cluster reports other uses of sudo.
can_install() {
    command -v apt-get >/dev/null || return 1
    ((EUID == 0)) && return
    command -v sudo >/dev/null || return 1
    [[ -t 0 && " $(id -Gn) " =~ \ (sudo|wheel|admin)\  ]] || sudo -n -l apt-get &>/dev/null
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    say "installing $*"
    # One unreachable source fails the update, though the others may have all that is needed.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "$@" >/dev/null || return
    local service
    for service in "${services[@]}"; do
        [[ " $* " == *" $service "* ]] || continue
        as_root invoke-rc.d --quiet "$service" stop &>/dev/null || true
        as_root update-rc.d "$service" disable
    done
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

name_missing() {
    ((${#missing[@]})) || return 0
    say "without root and apt these cannot be installed (Debian's names): ${missing[*]}"
    say "$1"
}

wanted=("${for_running[@]}")
target=all
case ${1:-run} in
run) target=installable ;;
test) wanted+=("${for_testing[@]}") ;;
lint) wanted+=("${for_testing[@]}" "${for_linting[@]}") ;;
*)
    say "the argument is run, test or lint, not '$1'"
    exit 2
    ;;
esac

missing=()
for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
done

# A first run, new packages and the tests all need CMake to look for libraries.
configure=false
[[ -x $build/forage && $target != all ]] || configure=true
if ((${#missing[@]})) && can_install; then
    if ! install_packages "${missing[@]}"; then
        say "apt-get could not install ${missing[*]}; going on with what is here"
    fi
    missing=()
    configure=true
fi

# For an example in the manual. Debian lacks it; without its dependencies it is 4 MB of Python.
if [[ $target == all && ! -d $build/gymnasium/lib ]] && command -v micromamba >/dev/null; then
    quietly micromamba create --yes --no-deps --prefix "$build/gymnasium" --channel conda-forge \
        'gymnasium>=1' || say "going on without Gymnasium"
fi

if $configure; then
    name_missing "going on with what is here; modules may provide them"
    [[ -x $build/forage ]] || say "building in $build"
    if ! quietly cmake -S "$root" -B "$build"; then
        say "CMake 3.20, a C compiler with OpenMP, MPI, HDF5 and zlib are needed: install them" \
            "or load their modules, and try again"
        exit 1
    fi
fi
compile=(cmake --build "$build" --target "$target"
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}")
# The first build is long, so it shows its progress.
if [[ -x $build/forage ]]; then quietly "${compile[@]}"; else "${compile[@]}" >&2; fi
