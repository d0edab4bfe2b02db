"""Fixtures for the tests that drive the real program. FORAGE names the binary."""
import os

import pytest

# Several ranks with several threads each must share a small machine, and CI runs as root.
os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    OMPI_MCA_pml="ob1",
    OMP_WAIT_POLICY="passive",
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    forbid_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    forbid_skip((yield).get_result())


def forbid_skip(report):
    """CI sets FORAGE_NO_SKIPS: there, a missing tool is a failure."""
    if report.skipped and os.environ.get("FORAGE_NO_SKIPS") and "outside data" not in str(
            report.longrepr):
        report.outcome, report.longrepr = "failed", f"may not skip: {report.longrepr}"
