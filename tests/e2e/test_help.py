"""How --help and the man page are laid out."""
import re

import pytest
from harness import forage


def listed_flags(text):
    return re.findall(r"^  (--[a-z-]+)(?: [A-Z]+)? ", text, re.M)


@pytest.mark.parametrize("name", ["run", "resume", "sweep", "score", "status"])
def test_the_help_has_each_flag_of_the_completion_once(name):
    flags = re.search(rf" {name}\)\n +flags='--help (.*)'", forage("completion").stdout)[1].split()
    assert sorted(listed_flags(forage(name, "--help").stdout)) == sorted(flags)


def test_the_man_page_has_each_flag_of_run():
    page = forage("manual").stdout.replace("\\-", "-")
    for flag in listed_flags(forage("run --help").stdout):
        assert re.search(rf"^\.B \\&{flag}( |$)", page, re.M), flag


def test_a_simulators_flags_come_first_and_robis_defaults_last():
    shared, robi = forage("run --help").stdout.split("Settings of robi:")
    assert listed_flags(shared)[2:6] == ["--python", "--command", "--worker", "--genes"]
    assert "for robi" not in shared and "--population=200" in robi
