"""The two ways to get forage, each running the main job away from this checkout."""
import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from shell import BUILD, assert_main_job_done, tool


@pytest.mark.skipif(not (shutil.which("dpkg-shlibdeps") and shutil.which("file")),
                    reason="making a .deb needs Debian's dpkg-dev and file")
def test_the_deb_runs_the_main_job(tmp_path):
    tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = Path().glob("forage_*.deb")
    depends = tool("dpkg-deb", "--field", package, "Depends")
    for library in ("libc6", "libhdf5", "mpi", "omp"):
        assert library in depends
    assert "-dev" not in depends
    tool("dpkg-deb", "--extract", package, "unpacked")
    assert Path("unpacked/usr/share/forage/jobs/evolve.sbatch").exists()
    assert_main_job_done(tool("unpacked/usr/bin/forage", "run"))


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_a_clone_runs_the_main_job():
    tool("git", "clone", ROOT.as_uri(), "un clône")
    environment = {**os.environ, "CCACHE_BASEDIR": str(Path("un clône").resolve())}  # for CI
    assert_main_job_done(tool("un clône/scripts/run.sh", env=environment))
    assert Path("runs").is_dir()
    assert tool("git", "-C", "un clône", "status", "--porcelain") == ""
