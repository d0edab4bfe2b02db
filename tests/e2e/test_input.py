"""Bad input gets one line and exit status 2; input as people save it reads as if clean."""
import os
import resource
from pathlib import Path

import pytest

from harness import FORAGE, SMALL, forage, refusal, score, status


@pytest.mark.parametrize("words, cause", [
    ("", "name a command"),
    ("rnu", "did you mean run"),
    ("run --popluation 5", "did you mean --population"),
    ("run -population 5", "did you mean --population"),
    ("run --population", "needs a value"),
    ("run --population --games 3", "needs a value"),
    ("run --population 1", "from 2 to 10000000"),
    ("run --population 10000001", "from 2 to 10000000"),
    ("run --games 1000000001", "from 1 to 1000000000"),
    ("run --generations 1e9", "to 999999999"),
    ("run --generations -1", "from 0"),
    ("run --seed 9007199254740993", "to 9007199254740991"),
    ("run --steps 1000001", "to 1000000"),
    ("run --width 65", "2 to 64"),
    ("run --mutation-rate 0,005", "point"),
    ("run --population 10,20", "whole number"),
    ("run --selection best", "one of tournament"),
    ("run --game chess", "one of robi, adaptio"),
    ("run --ticks 5", "add --game adaptio"),
    ("run --crossover blend", "needs real genes"),
    ("run --mutation scale", "needs real genes"),
    ("run --game adaptio --selection threshold", "needs --threshold-low"),
    ("run --selection threshold --threshold-low 600", "must not be above"),
    ("run --budget 100", "at least 20000 games"),
    ("run --budget 1e6 --generations 5", "not both"),
    ("run --budget 9e15 --population 2 --games 1", "limit"),
    ("run --max-time 1:30", "H:MM:SS"),
    ("run --quiet=yes", "takes no value"),
    ("run extra", "unexpected argument"),
    ("run --config absent.json", "No such file"),
    ("run --start-from 123", "has 3 digits, but 243"),
    ("run --branch-from absent:3", "no folder absent"),
    ("run --game adaptio --map medow", "built in are meadow"),
    ("run --out /dev/null/a", "cannot make the folder"),
    ("run --out ''", "empty"),
    ("resume", "usage"),
    ("resume absent", "no folder"),
    ("resume . --population 5", "--branch-from"),
    ("status .", "not a run folder"),
    ("export . everything", "history, population or summary"),
    ("prune .", "--keep-every"),
    ("score " + "5" * 242, "has 242 digits"),
    ("score simple absent.txt", "'absent.txt' is not a file"),
    ("score /dev/zero", "limit of 256 MiB"),
    ("score --game adaptio -1,1,-1,1,9,1,1,1,1,1", "'falloff' is 9"),
    ("sweep --mutation-rate 0,005", "005"),
    ("sweep --population 10,,20", "whole number"),
    ("sweep --population 10,20 --repeats 50001", "limit is 100000"),
    ("sweep --seed 9007199254740991 --repeats 2", "--seed"),
    ("sweep --shard 2/2", "I/N"),
    ("sweep --crossover uniform,blend", "needs real genes"),
])
def test_bad_input_is_refused_before_any_work(words, cause):
    assert cause in refusal(words)
    assert not os.listdir()


@pytest.mark.skipif(b"__asan_init" in Path(FORAGE).read_bytes(), reason="ASan maps terabytes")
def test_a_population_past_the_memory_is_refused():
    line = refusal("run --population 1e7",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 * 10 ** 9,) * 2))
    assert "of memory, and there is 4 GB" in line


def test_a_settings_file_past_the_limit_is_refused_unread():
    with open("huge.json", "wb") as file:
        file.truncate(2 ** 40)
    assert "limit of 1024 MiB" in refusal("run --config huge.json")


def test_a_back_end_of_another_cpu_is_refused():
    foreign = "neon" if os.uname().machine == "x86_64" else "avx2"
    assert "lacks" in refusal("run --backend", foreign)


def test_a_folder_of_other_files_is_left_alone():
    Path("mine").mkdir()
    Path("mine/settings.json").write_text("{}")
    assert "holds other files" in refusal("run", SMALL, "--out mine")
    assert "holds other files" in refusal("sweep", SMALL, "--out mine")
    assert "a file has that name" in refusal("run", SMALL, "--out mine/settings.json")
    assert os.listdir("mine") == ["settings.json"]


def test_a_job_log_in_the_folder_is_no_obstacle():
    Path("a").mkdir()
    Path("a/slurm-7.out").touch()
    forage("run", SMALL, "--out a")
    assert "is a run, not a sweep" in refusal("sweep", SMALL, "--out a")


def test_a_folder_that_cannot_be_written_is_refused():
    Path("locked").mkdir(0o555)
    as_a_user = "--bounding-set=-dac_override --inh-caps=-all" * (os.geteuid() == 0)
    assert "Permission denied" in refusal(as_a_user, Path(FORAGE), "run", SMALL, "--out locked",
                                          program="setpriv")


@pytest.mark.parametrize("text", [
    '\ufeff{"population": 4,\r\n\r\n\t"selection": "rank", "mutation-rate": 0.005}  \r\n',
    '# my settings\n{"population": 4.0, "Selection": "RANK",\n  # low\n"mutation_rate": 5e-3}',
    '{"population": "4", "selection": " rank ", "mutation-rate": ".005"}',
    '{"population": 4, "selection": "rank", "mutation-rate": 0.005, "quiet": true, "out": "b"}',
])
def test_settings_files_as_people_save_them(text):
    Path("réglages 1.json").write_bytes(text.encode())
    forage("run --config 'réglages 1.json' --generations 0 --out a")
    settings = status("a")["settings"]
    assert [settings[name] for name in ("population", "selection", "mutation-rate")] == [
        4, "rank", 0.005]


@pytest.mark.parametrize("content, cause", [
    (b'{"population": 4,\n}', "c.json:2:"),
    (b'{"populaton": 4}', "did you mean --population"),
    (b'{"games": 4, "Games": 5}', "twice"),
    (b'{"games": [4, 5]}', "whole number"),
    (b'{"games": true}', "whole number"),
    (b'{"litter": null}', "leave it out"),
    (b'{"quiet": "no"}', "true or false"),
    (b'{"mutation-rate": 0,005}', "c.json:1:"),
    (b'[1]', "one JSON object"),
    ('{"games": 4}'.encode("utf-16"), "save it as UTF-8"),
])
def test_bad_settings_files_name_the_cause(content, cause):
    Path("c.json").write_bytes(content)
    assert cause in refusal("run --config c.json")


def test_genome_files_as_people_save_them():
    digits = "123456" * 40 + "555"
    Path("génome 1.txt").write_bytes(
        ("\ufeffRun 7\r\n# found in May\r\n\r\n" + ";".join(digits) + " \r\n").encode())
    assert score("'génome 1.txt' --games 99")["mean"] == score(digits, "--games 99")["mean"]
    assert score("SIMPLE --Games 1e2")["mean"] == score("simple --games 100")["mean"]


def test_a_message_cannot_steer_the_terminal():
    assert "\x1b" not in refusal("status", Path("a\x1b[2Jb\nc"))
