"""Builds with other parts than the usual. One that is too old does not break the build."""
import json
from pathlib import Path

from harness import ROOT
from shell import tool

# As nvcc before 11.8 answers.
OLD_NVCC = """#!/bin/sh
case $* in *compute_90*) echo "nvcc fatal : Unsupported gpu architecture 'compute_90'"; exit 1; esac
"""


def test_an_old_cuda_libmicrohttpd_and_sleef_cost_one_line_each():
    Path("sleef.h").write_text("")
    Path("fetched").mkdir()
    Path("fetched/CMakeLists.txt").write_text(
        "add_library(sleef INTERFACE)\nmake_directory(${CMAKE_CURRENT_BINARY_DIR}/include)\n")
    Path("nvcc").write_text(OLD_NVCC)
    Path("nvcc").chmod(0o755)
    Path("microhttpd.h").write_text("#define MHD_YES 1\n")  # an enum from 0.9.71 on
    said = tool("cmake", "-S", ROOT, "-B", "build", "-DFORAGE_TESTS=OFF",
                "-DFETCHCONTENT_FULLY_DISCONNECTED=ON", f"-DCMAKE_CUDA_COMPILER={Path.cwd()}/nvcc",
                f"-DMicrohttpd_INCLUDE_DIR={Path.cwd()}", f"-DSleef_INCLUDE_DIR={Path.cwd()}",
                "-DSleef_LIBRARY:STRING=m",
                f"-DFETCHCONTENT_SOURCE_DIR_SLEEF={Path.cwd()}/fetched")
    assert "-- m is too old, or does not link: it is fetched" in said
    server, gpu = [line for line in said.splitlines() if "left out" in line]
    assert "serve, which needs 0.9.71" in server and "cannot compile for sm_90" in gpu
    compiled = {Path(entry["file"]).name
                for entry in json.loads(Path("build/compile_commands.json").read_text())}
    assert "http_absent.c" in compiled and not {"http.c", "gpu.c"} & compiled


def test_the_build_for_simgrid_never_runs_the_program():
    tool("cmake", "-S", ROOT, "-B", "build", "-G", "Unix Makefiles", "-DFORAGE_SIMGRID=ON",
         "-DFORAGE_CUDA=OFF")
    targets = Path("build/CMakeFiles/Makefile2").read_text().splitlines()
    assert "src/all: src/CMakeFiles/forage.dir/all" in targets
    assert "all: CMakeFiles/installable.dir/all" not in targets
