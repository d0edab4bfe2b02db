"""pip builds a wheel from a git URL, and that works far from the checkout."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT
from shell import assert_main_job_done, tool

OFFLINE = ["--no-build-isolation", "--no-index", "--disable-pip-version-check"]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_the_wheel_runs_a_function_and_the_main_job(tmp_path):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("FORAGE", "PYTHON"))}
    tool(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    pip = ["env/bin/python", "-m", "pip"]
    # With the main build's flags and relative paths, CI's compiler cache has every object.
    cached = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path),
              "FORAGE_WERROR": os.environ.get("FORAGE_WERROR", "OFF")}
    tool(*pip, "wheel", *OFFLINE, "--no-deps", f"git+{ROOT.as_uri()}", env=environment | cached)
    (wheel,) = Path().glob("forage-*-linux_*.whl")
    tool(*pip, "install", *OFFLINE, wheel, env=environment)
    assert_main_job_done(tool("env/bin/forage", "run", env=environment))
    assert Path("env/share/forage/jobs/evolve.sbatch").exists()
    assert list(Path("env").glob("lib/*/site-packages/forage/py.typed"))
    assert tool("env/bin/python", "-c", """if True:
        import forage, sys
        run = forage.run(lambda genes, seed: float(sys.prefix.endswith("env")),
                         [{"name": "x", "min": 0, "max": 1}], generations=2)
        print(run.best.mean)
        """, env=environment) == "1.0\n"


def test_an_editable_install_fails_when_the_build_does():
    for name in ("docs", "jobs", "src/python"):
        shutil.copytree(ROOT / name, Path("checkout", name))
    for name in ("setup.py", "pyproject.toml"):
        shutil.copy(ROOT / name, "checkout")
    Path("checkout/CMakeLists.txt").write_text(
        'message(FATAL_ERROR "no MPI here")\nproject(forage VERSION 1 )\n')
    tool(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    pip = subprocess.run(["env/bin/python", "-m", "pip", "install", *OFFLINE, "--no-deps", "-e",
                          "checkout"], text=True, capture_output=True, timeout=300)
    assert pip.returncode and "no MPI here" in pip.stderr
