"""How well the genes' importances match effects that are known, beside Optuna's."""
from __future__ import annotations

import json
import os
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import known_effects
from known_effects import GENES, Genes
from measure import Bench, row

SEEDS, GAMES = 10, 300
Shares = dict[str, float]


def distribution(gene: Genes) -> Any:
    kinds = import_module("optuna.distributions")
    if "choices" in gene:
        return kinds.CategoricalDistribution(gene["choices"])
    kind = kinds.IntDistribution if gene.get("type") == "integer" else kinds.FloatDistribution
    return kind(gene["min"], gene["max"], log=gene.get("log", False))


def optunas_shares(genes: list[Genes], record: str) -> list[Shares]:
    optuna = import_module("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore")
    study, spaces = optuna.create_study(), {gene["name"]: distribution(gene) for gene in genes}
    study.add_trials([
        optuna.trial.create_trial(params=call["genes"], distributions=spaces,
                                  value=call["outputs"]["score"])
        for call in map(json.loads, record.splitlines())])
    return [optuna.importance.get_param_importances(study, evaluator=evaluator) for evaluator in (
        optuna.importance.FanovaImportanceEvaluator(seed=0),
        optuna.importance.PedAnovaImportanceEvaluator())]


def verdict(genes: list[Genes], by_seed: tuple[Shares, ...]) -> str:
    listed = [[shares.get(gene["name"], 0) for gene in genes] for shares in by_seed]
    ordered = sum(all(a > b for a, b in zip(shares, shares[1:])) for shares in listed)
    return f"{ordered}, {max(shares[-1] for shares in listed):.1%}"


def importance(bench: Bench) -> None:
    """Of 10 seeds with 300 games, those in the right order; and the unused gene's greatest share"""
    os.environ.update(FORAGE_PYTHON=sys.executable)
    has_optuna = find_spec("optuna") and find_spec("sklearn")
    row("", "forage", *(("Optuna fANOVA", "PED-ANOVA") if has_optuna else ()))
    for problem, genes in GENES.items():
        Path("genes.json").write_text(json.dumps(genes))
        for search in ("", "--search ga"):
            results = []
            for seed in range(1, SEEDS + 1):
                status = bench.run_once(
                    f"--python {known_effects.__file__}:{problem} --genes genes.json --threads 1 "
                    f"--objective score:min --budget {GAMES} --seed {seed} {search}").status
                record = bench.forage("export run evaluations --json").output
                results.append([status.get("importance", {}),
                                *(optunas_shares(genes, record) if has_optuna else ())])
            row(f"{problem}, by {status['settings']['search']}",
                *(verdict(genes, by_seed) for by_seed in zip(*results)))
