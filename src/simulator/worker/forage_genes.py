"""From the doubles of genomes to what the function gets. Only arrays of genes need NumPy."""
import json
import struct
from typing import Any, Callable, Dict, Iterator, List, Tuple

Genes = Dict[str, Any]
Layout = List[Dict[str, Any]]
DOUBLE = struct.Struct("d")


def genome_size(layout: Layout) -> int:
    return DOUBLE.size * sum(gene["count"] or 1 for gene in layout)


def placed(layout: Layout) -> Iterator[Tuple[Dict[str, Any], int]]:
    """Each gene, with its first place in a genome."""
    place = 0
    for gene in layout:
        yield gene, place
        place += gene["count"] or 1


def reader_of(gene: Dict[str, Any], place: int) -> Callable[[memoryview], Any]:
    """What makes one gene's value from a genome. Each game gets copies that it may change."""
    count = gene["count"]
    if gene["type"] == "choice":
        texts = [json.dumps(choice) for choice in gene["choices"]]
        if count:
            return lambda genome: [json.loads(texts[int(i)]) for i in genome[place:place + count]]
        return lambda genome: json.loads(texts[int(genome[place])])
    kind = float if gene["type"] == "real" else int
    if not count:
        return lambda genome: kind(genome[place])
    numpy = __import__("numpy")
    return lambda genome: numpy.frombuffer(genome, float, count, DOUBLE.size * place).astype(kind)


def decoder_of(layout: Layout) -> Callable[[bytes], Iterator[Genes]]:
    """What makes each game's genes from a request's genomes."""
    readers = {gene["name"]: reader_of(gene, place) for gene, place in placed(layout)}
    conditions = {gene["name"]: gene["when"] for gene in layout if gene.get("when")}
    length = genome_size(layout) // DOUBLE.size
    if not conditions and all(gene["type"] == "real" and not gene["count"] for gene in layout):
        unpack = struct.Struct(f"{length}d").iter_unpack
        return lambda genomes: (dict(zip(readers, genome)) for genome in unpack(genomes))

    def decode(genomes: bytes) -> Iterator[Genes]:
        doubles = memoryview(genomes).cast("d")
        for first in range(0, len(doubles), length):
            genome = doubles[first:first + length]
            genes = {name: read(genome) for name, read in readers.items()}
            for name, when in conditions.items():
                if not all(genome[place] in allowed for place, allowed in when):
                    del genes[name]
            yield genes

    return decode


def column_reader_of(gene: Dict[str, Any], place: int) -> Callable[[Any], Any]:
    numpy = __import__("numpy")
    where = slice(place, place + gene["count"]) if gene["count"] else place
    if gene["type"] != "choice":
        kind = float if gene["type"] == "real" else int
        return lambda genomes: numpy.ascontiguousarray(genomes[:, where], kind)
    kinds, text = set(map(type, gene["choices"])), json.dumps(gene["choices"])
    if kinds <= {int, float} or kinds in ({str}, {bool}):
        return lambda genomes: numpy.array(gene["choices"])[genomes[:, where].astype(int)]

    def read_objects(genomes: Any) -> Any:
        choices = numpy.empty(len(gene["choices"]), object)
        for i, choice in enumerate(json.loads(text)):
            choices[i] = choice
        return choices[genomes[:, where].astype(int)]

    return read_objects


def batch_decoder_of(layout: Layout) -> Callable[[Any], Any]:
    """What makes genes with a leading axis from an array of genomes."""
    readers = {gene["name"]: column_reader_of(gene, place) for gene, place in placed(layout)}
    return lambda genomes: {name: read(genomes) for name, read in readers.items()}
