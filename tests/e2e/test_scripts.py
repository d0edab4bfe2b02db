"""What scripts/ asks of apt and CMake. Stand-ins take their place, so that nothing is installed."""
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

REAL = "bash env dirname realpath grep id nproc mkdir cp".split()
RECORD = 'echo "${0##*/} $*" >>"$CALLS"'
STAND_INS = {
    "dpkg-query": '[[ " $MISSING " != *" ${*: -1} "* ]] && echo installed',
    "sudo": '[[ $1 == -n ]] || exec "$@"',
    "cmake": f'{RECORD}; echo chatter; [[ $1 != --build ]] || cp "${{0%/*}}/forage" "$2"',
    **dict.fromkeys(["apt-get", "invoke-rc.d", "update-rc.d", "ctest"], RECORD),
    "forage": 'printf "[%s]" "$@"',
}


def stand_in(name, script):
    Path("bin", name).write_text(f"#!/usr/bin/env bash\n{script}\n")
    Path("bin", name).chmod(0o755)


@pytest.fixture(autouse=True)
def checkout(in_scratch_folder):
    shutil.copytree(ROOT / "scripts", "my checkout/scripts")
    Path("my checkout/build").mkdir()
    Path("bin").mkdir()
    for name in REAL:
        Path("bin", name).symlink_to(shutil.which(name))
    for name, script in STAND_INS.items():
        stand_in(name, script)


def script(name, *words, missing="", code=0):
    """Returns the result, and the calls that were made."""
    calls = Path("calls").resolve()
    calls.write_text("")
    result = subprocess.run([f"my checkout/scripts/{name}", *words], text=True, capture_output=True,
                            env={"PATH": Path("bin").resolve(), "CALLS": calls, "MISSING": missing})
    assert result.returncode == code, result.stderr
    return result, calls.read_text().splitlines()


def installed(calls):
    return [word for call in calls if call.startswith("apt-get install")
            for word in call.split()[2:] if word[0].islower()]


def test_with_nothing_missing_only_forage_speaks():
    assert script("run.sh")[0].stderr.count("chatter") == 1  # the first build shows its progress
    result, calls = script("run.sh", "--out", "a b")
    assert (result.stdout, result.stderr) == ("[run][--out][a b]", "")
    assert [call.split()[:2] for call in calls] == [["cmake", "--build"]]


@pytest.mark.parametrize("words, packages", [
    (["run.sh"], ["libisal-dev"]),
    (["test.sh"], ["libisal-dev", "slurmd"]),
    (["setup.sh", "lint"], ["libisal-dev", "slurmd", "shellcheck"]),
])
def test_each_installs_what_it_needs_and_no_more(words, packages):
    _, calls = script(*words, missing="libisal-dev slurmd shellcheck")
    assert calls[0].startswith("apt-get update") and installed(calls) == packages


def test_only_daemons_that_were_just_installed_are_stopped():
    _, calls = script("test.sh", missing="slurmd")
    assert [call for call in calls if "-rc.d" in call] == [
        "invoke-rc.d --quiet slurmd stop", "update-rc.d slurmd disable"]


def test_without_apt_the_packages_are_named_and_the_build_goes_on():
    Path("bin/apt-get").unlink()
    result, _ = script("run.sh", missing="libjansson-dev")
    assert "libjansson-dev" in result.stderr and result.stdout == "[run]"


def test_a_failed_configuration_is_shown_and_nothing_runs():
    Path("bin/apt-get").unlink()
    stand_in("cmake", "echo Could NOT find MPI; exit 1")
    result, _ = script("run.sh", missing="libopenmpi-dev", code=1)
    assert "libopenmpi-dev" in result.stderr and "Could NOT find MPI" in result.stderr
    assert result.stdout == ""


def test_quick_leaves_out_the_slow_tests_and_other_flags_reach_ctest():
    assert "--label" not in script("test.sh")[1][-1]
    _, calls = script("test.sh", "--quick", "-R", "robi")
    assert calls[-1].endswith("--label-exclude slow -R robi")


def test_the_private_slurm_explains_itself_without_starting():
    Path("bin/sed").symlink_to(shutil.which("sed"))
    assert "[COMMAND...]" in script("local-slurm.sh", "--help")[0].stdout
