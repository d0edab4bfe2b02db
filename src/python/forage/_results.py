"""What a run or a sweep has stored. Nothing here plays a game, unless `rebuild` asks for that."""
from __future__ import annotations

import contextlib
import json
import math
import os
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Dict, Iterator, Union

import numpy as np
from numpy.typing import NDArray

from ._program import Error, ask
from ._tables import table

AnyPath = Union[str, "os.PathLike[str]"]
Json = Dict[str, Any]
INSIGHT = "importance", "no_effect", "failing_genes", "effects", "trend"  # what --brief leaves out


def number(value: float | None, null: float = math.nan) -> float:
    """JSON has null for any number that is not finite."""
    return null if value is None else value


def numbers(by_name: Json | None, null: float = math.nan) -> dict[str, float]:
    return {name: number(value, null) for name, value in (by_name or {}).items()}


def layout_of(status: Json) -> list[Json]:
    """The declared genes. The first format stored only the names of reals, and none for digits."""
    return [{"name": gene, "type": "real"} if isinstance(gene, str) else {"name": "gene", **gene}
            for gene in status["gene_types"]]


def as_played(gene: Json, value: Any) -> Any:
    """From JSON to what the function gets: arrays of numbers are NumPy's."""
    return np.array(value) if "count" in gene and "choices" not in gene else value


def names_of(gene: Json) -> list[str]:
    """Its columns in a table."""
    name = gene["name"]
    return [f"{name}[{i}]" for i in range(gene["count"])] if "count" in gene else [name]


def typed(gene: Json, numbers: NDArray[Any]) -> NDArray[Any]:
    """From a part of `genomes` to the gene's values. NaN stays."""
    absent = np.isnan(numbers)
    if "choices" in gene:
        places = np.where(absent, -1, numbers).astype(int)
        return np.take(np.fromiter([*gene["choices"], math.nan], object), places)
    return numbers.astype(float if gene["type"] == "real" or absent.any() else int)


@dataclass(eq=False)
class Best:
    """The champion; until the run has finished, the provisional leader."""
    genes: dict[str, Any]
    mean: float
    stderr: float
    games: int
    provisional: bool


class Population:
    """`population[i]` is one member's genes, as the function gets them.

    `genomes` has a row for each member, with a choice as its place in the list of choices. A higher
    `fitness` is always better, and -inf is invalid; `objectives` have their own signs, by name.
    `violation` adds up the constraints that do not hold. Where a gene does not matter, by its
    `when`, it is NaN in `genomes` and `genes`.
    """

    def __init__(self, layout: list[Json], genomes: NDArray[Any], fitness: NDArray[Any]) -> None:
        self._layout, self.genomes, self.fitness = layout, genomes, fitness
        self.objectives: dict[str, NDArray[Any]] = {}
        self.violation = np.zeros(len(fitness))

    @classmethod
    def _exported(cls, status: Json, *words: object) -> Population:
        members = [json.loads(line) for line in ask("export", "--json", *words).splitlines()]
        layout = layout_of(status)
        places = [{json.dumps(each): place for place, each in enumerate(gene.get("choices", ()))}
                  for gene in layout]

        def genome(genes: Json) -> Iterator[float]:
            for gene, place in zip(layout, places):
                if gene["name"] not in genes:
                    yield from [math.nan] * gene.get("count", 1)
                    continue
                values = genes[gene["name"]] if "count" in gene else [genes[gene["name"]]]
                yield from (place[json.dumps(each)] for each in values) if place else values

        genomes = np.array([list(genome(member["genes"])) for member in members],
                           np.uint8 if layout[0]["type"] == "digit" else float)
        population = cls(layout, genomes.reshape(-1, sum(gene.get("count", 1) for gene in layout)),
                         np.array([number(member.get("fitness", math.nan), -math.inf)
                                   for member in members]))
        population.violation = np.array([number(member.get("violation", 0.0), math.inf)
                                         for member in members])
        for name in (objective["name"] for objective in status.get("objectives", ())):
            population.objectives[name] = np.array([number(member["objectives"][name])
                                                    for member in members])
        return population

    def _parts(self, genomes: NDArray[Any]) -> Iterator[tuple[Json, NDArray[Any]]]:
        """Each declared gene, with its columns."""
        first = 0
        for gene in self._layout:
            end = first + gene.get("count", 1)
            yield gene, genomes[:, first:end] if "count" in gene else genomes[:, first]
            first = end

    @cached_property
    def genes(self) -> dict[str, NDArray[Any]]:
        """By name, with a row for each member."""
        return {gene["name"]: typed(gene, part) for gene, part in self._parts(self.genomes)}

    def __len__(self) -> int:
        return len(self.fitness)

    def __getitem__(self, member: int) -> dict[str, Any]:
        return {gene["name"]: as_played(gene, typed(gene, part).tolist()[0])
                for gene, part in self._parts(self.genomes[[member]]) if not np.isnan(part).any()}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[member] for member in range(len(self)))

    def __repr__(self) -> str:
        return f"<forage.Population of {len(self)}>"


def status_of(folder: AnyPath, *flags: str) -> Json:
    return dict(json.loads(ask("status", "--json", *flags, Path(folder).absolute())))


class Folder:
    """A run or a sweep, as of when this object was made. Tables and importance are read when they
    are first asked for."""

    def __init__(self, folder: AnyPath, status: Json | None = None) -> None:
        self.folder = Path(folder).absolute()
        self._status: Json = status or status_of(folder, "--brief")
        self.state: str = self._status["state"]

    @cached_property
    def status(self) -> Json:
        """All of `forage status --json`."""
        with contextlib.suppress(Error):  # the folder may have gone since
            now = status_of(self.folder)  # its other parts may tell of a later state
            return {**self._status, **{key: now[key] for key in INSIGHT if key in now}}
        return self._status

    @cached_property
    def history(self) -> np.recarray[Any, Any]:
        """A row for each generation; in a sweep, of each run, with its varied settings and seed."""
        return table(self.folder, "history")

    @cached_property
    def evaluations(self) -> np.recarray[Any, Any]:
        """A row for each call of the simulator: `id`, `generation`, `purpose`, `seed`, `status`,
        `reason`, `started`, `seconds` and `host`, then each gene and each number that it returned.
        """
        words = {name: gene["choices"] for gene in self._gene_types()
                 if isinstance(gene, dict) and set(map(type, gene.get("choices", ()))) == {str}
                 for name in names_of(gene)}
        return table(self.folder, "evaluations", texts={**words, "reason": (), "host": ()})

    def _gene_types(self) -> list[Any]:
        return list(self._status.get("gene_types", ()))

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<forage.{type(self).__name__} {self.folder}: {self.state}>"


class Run(Folder):
    """One run, finished or not."""

    @property
    def settings(self) -> dict[str, Any]:
        """By the names of the flags, such as "mutation-rate"."""
        return dict(self._status["settings"])

    @property
    def failures(self) -> list[Json]:
        """One for each `reason` for which games failed, with its `count` and an `example`."""
        return list(self._status.get("failures", ()))

    @property
    def busy(self) -> float:
        """The share of the workers' time that went to a simulator's games; NaN if there is none."""
        return number(self._status.get("busy"))

    @property
    def order(self) -> str:
        """How results reach the search: "fixed" or "arrival"."""
        return str(self._status.get("order", "fixed"))

    @property
    def importance(self) -> dict[str, float]:
        """Each gene's share in the results; empty while the games cannot tell."""
        return numbers(self.status.get("importance"))

    @property
    def best_errors(self) -> dict[str, float]:
        """Under `residuals`: the standard error of each of the champion's genes."""
        return numbers(self._status.get("best_errors"), math.inf)

    @cached_property
    def best(self) -> Best:
        """Raises Error if there is none, with the reason."""
        best = self._status.get("best")
        if not best:
            raise Error(f"{self.folder} has no champion: " + self._status.get("no_champion", (
                "see its front" if "front" in self._status else "no generation is saved yet")))
        layout = layout_of(self._status)
        values = self._status.get("best_genes") or {layout[0]["name"]: [*map(int, best["genome"])]}
        genes = {gene["name"]: as_played(gene, values[gene["name"]]) for gene in layout
                 if gene["name"] in values}
        return Best(genes, number(best.get("mean")), number(best.get("stderr")),
                    best.get("games", 0), best.get("provisional", False))

    @cached_property
    def front(self) -> Population:
        """With several objectives: the genomes that no other beats in all of them."""
        return Population._exported(self._status, self.folder, "front")

    def population(self, generation: int = -1, *, rebuild: bool = False) -> Population:
        """Negative numbers count from the newest. With `rebuild`, a generation that was not kept is
        played again, even by a simulator."""
        if generation < 0:
            generation += self._status["generation"] + 1
        earlier = [path for path in self.folder.glob("checkpoints/gen-*.h5")
                   if int(path.stem[len("gen-"):]) <= generation]
        # Far quicker than the export, where the stored arrays are all that there is to know.
        if earlier and find_spec("h5py") and not {"objectives", "constraints"} & set(self._status) \
                and not any("when" in gene for gene in layout_of(self._status)):
            import h5py  # type: ignore
            with h5py.File(max(earlier), "r", locking=False) as file:
                for row in np.flatnonzero(file["generation"][...] == generation):
                    return Population(layout_of(self._status), file["genomes"][row],
                                      file["fitness"][row])
        return Population._exported(self._status, self.folder, "population", "--generation",
                                    generation, *["--rebuild"] * rebuild)


class Sweep(Folder):
    """Runs of several settings and seeds, and their ranking."""

    @property
    def groups(self) -> list[Json]:
        """One for each combination, best first, with its `settings`, `mean` and `interval`."""
        return list(self._status["groups"])

    @cached_property
    def summary(self) -> np.recarray[Any, Any]:
        """A row for each run, with its result and settings."""
        return table(self.folder, "summary")

    @cached_property
    def runs(self) -> list[Run]:
        """Those that have started, in the order of the groups."""
        folders = (self.folder / "runs" / run["run"] for group in self.groups
                   for run in group["runs"])
        return [Run(folder) for folder in folders if (folder / "settings.json").exists()]

    def _gene_types(self) -> list[Any]:
        return [gene for run in self.runs for gene in run._gene_types()]


def load(folder: AnyPath) -> Any:
    """The Run or Sweep in that folder, finished or not."""
    status = status_of(folder, "--brief")
    return (Sweep if "groups" in status else Run)(folder, status)
