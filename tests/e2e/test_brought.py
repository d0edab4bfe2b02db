"""Genomes, logs and maps as people bring them, and whatever forage itself prints."""
import json
from pathlib import Path

import pytest

from harness import SHARED, SMALL, built, dataset, forage, refusal, score, status
from viewing import serving

MAP = "9 9 9 9 9\n9 0 1 0 9\n9 3 9 2 9\n9 0 1 0 9\n9 9 9 9 9\n"
HUNTER = "hunter --games 20 --map"


def scores(*words, **options):
    printed = forage("score --json", *words, **options).stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("program, world, search", [
    ("forage", "", ""), ("forage", "", "--encoding mitchell --alleles any"),
    ("forage", "--game adaptio --ticks 20", ""), ("problems", "--problem medley", "")])
def test_whatever_forage_prints_it_reads(program, world, search):
    own = {"program": built(program)}
    printed = forage("run", SMALL, world, search, "--out a", **own).stdout
    champion = score("a --games 20", **own)["mean"]
    (line,) = [line for line in printed.splitlines() if line.startswith("genome")]
    for text in (printed, line, Path("a/champion.json").read_text(),
                 forage("status a --json", **own).stdout):
        Path("pasted").write_text(text)
        assert score("pasted --games 20", world, **own)["mean"] == champion

    leader = int(dataset("a", "fitness")[-1].argmax())
    expected = score("a:8 --games 20", **own)["mean"]
    table = forage("export a population", **own).stdout
    Path("all.csv").write_text(table)
    every = scores("all.csv --games 20", world, **own)
    assert [each["genome"] for each in every] == [f"all.csv:{n}" for n in range(1, 13)]
    assert every[leader]["mean"] == expected
    assert score(f"all.csv:{leader + 1} --games 20", world, **own)["mean"] == expected
    if not search:
        Path("all.json").write_text(forage("export a population --json", **own).stdout)
        assert scores("all.json --games 20", world, **own)[leader]["mean"] == expected


def test_where_one_genome_is_needed_the_message_says_how_to_pick():
    Path("two.txt").write_text(f"best: {'5' * 243}\n{'6' * 243}\n")
    message = refusal("watch two.txt")
    assert "two.txt: it holds 2 genomes" in message and "FILE:2" in message
    forage("run", SMALL, "--start-from two.txt:2 --encoding robi --out a")
    assert set(dataset("a", "genomes")[0, 0]) == {6}


def test_a_stray_byte_in_a_comment_refuses_nothing():
    Path("clean").write_text(MAP)
    Path("stray").write_bytes("# kis pálya\n".encode("cp1250") + MAP.encode())
    assert score(HUNTER, "stray")["mean"] == score(HUNTER, "clean")["mean"]
    Path("cell").write_bytes(MAP.encode().replace(b"3", b"\xb3"))
    assert "line 3 is not UTF-8" in refusal("score", HUNTER, "cell")
    Path("genes.json").write_text('# Maße\n[{"name": "m", "choices": ["#1 Bläch"]}]', "cp1252")
    assert "line 2 is not UTF-8" in refusal("run --command true --genes genes.json")
    Path("book.xlsx").write_bytes(b"PK\x03\x04\x14\x00\x00\x00")
    assert "CSV" in refusal("score", HUNTER, "book.xlsx")


@pytest.mark.skipif(not SHARED.exists(), reason="the folder of outside data is absent")
@pytest.mark.parametrize("words, clean, pattern", [
    ("--games 1000", "clean-genome.txt", "[abc][137]-*"),
    (HUNTER, "clean-map.txt", "[ef][123]-*.[jt]*")])
def test_collected_forms_read_as_the_clean_one(words, clean, pattern):
    cases = list((SHARED / "cases").glob(pattern))
    assert len(cases) >= 3
    assert {score(words, case)["mean"] for case in cases} == {
        score(words, SHARED / "cases" / clean)["mean"]}


def test_a_genome_with_memory_is_read_as_one_and_checked():
    forage("run", SMALL, "--memory 2 --out a")
    assert score("a/best.txt --games 20")["mean"] == score("a --games 20")["mean"]
    Path("two.txt").write_text(f"{'5' * 486}{'0' * 486}\n{'5' * 486}{'0' * 485}2\n")
    assert "--memory" in refusal("score two.txt")
    assert "two.txt: genome 2" in refusal("score two.txt --memory 2")
    assert "two.txt" in refusal("watch two.txt:2 --memory 2")


def test_the_workbench_reads_a_bare_genome_as_score_does():
    forage("run", SMALL, "--start-from reference --mutation-rate 0 --encoding mitchell --out book")
    forage("run", SMALL, "--out a")
    with serving("a") as site:
        pasted = site.ask("/player", {"text": status("book")["best"]["genome"]})
    assert pasted["score"]["mean"] > 400


def test_a_genome_may_be_larger_than_other_files():
    Path("genes.json").write_text('{"w": {"count": 1000000, "min": 0, "max": 1}}')
    Path("best.txt").write_text(",".join(["0.33333333333333331"] * 1000000))
    assert score("best.txt --command 'echo 1' --in-place --genes genes.json --games 1")["mean"] == 1
