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
