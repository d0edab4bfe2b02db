"""Builds the program with CMake for the Python package. CMAKE_ARGS adds to CMake's arguments."""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import setuptools  # type: ignore
from setuptools.command.build_ext import build_ext  # type: ignore

ROOT = Path(__file__).resolve().parent
VERSION = re.findall(r"project\(forage VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]


# Not a part of build_py, whose failures an editable install turns into warnings.
class BuildProgram(build_ext):  # type: ignore
    def run(self) -> None:
        build = Path(self.get_finalized_command("build").build_base)
        cores = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DFORAGE_TESTS=OFF",
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "forage", "--parallel", cores],
                       check=True)
        # One copy for the package, wherever that is put, and one beside the job scripts.
        package = ROOT / "src/python" if self.editable_mode else Path(self.build_lib)
        shutil.copy(build / "forage", package / "forage")
        self.distribution.data_files.append(("bin", [str(build / "forage")]))


class Compiled(setuptools.Distribution):  # type: ignore
    def has_ext_modules(self) -> Any:
        return True  # so that the wheel is named for this platform


# Not build/, which is the checkout's own, but beside it: a compiler cache then serves both.
with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as scratch:
    setuptools.setup(
        version=VERSION,
        distclass=Compiled,
        cmdclass={"build_ext": BuildProgram},
        data_files=[("share/forage/jobs", [f"jobs/{name}" for name in os.listdir(ROOT / "jobs")])],
        options={"build": {"build_base": scratch}})
