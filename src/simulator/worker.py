"""Plays the games of --python in the user's interpreter. worker.c sends this text, and a job.

A request is two uint32 (round, seed) and the genome's doubles. A reply is a line: the result as any
worker would give it, or ! and an exception, after which the rest of that round is skipped.
Only an array of genes needs NumPy.
"""
import faulthandler
import functools
import json
import os
import random
import signal
import struct
import sys
import traceback
import types
from importlib.machinery import PathFinder
from typing import Any, Callable, Dict, List, Tuple

Genes = Dict[str, Any]
HEADER = struct.Struct("II")


class GlobalDraws:
    """Makes a game that draws from `random` or `numpy.random` a function of its seed all the same.

    Seeding takes longer than a quick game. So after the first game it stops, for as long as each
    generator stays in step with a twin, which shows that nothing else has drawn from it.
    """

    def __init__(self) -> None:
        self.seed, self.seeding, self.drawn = 0, True, False
        self.twins: List[Tuple[Any, Any]] = []
        self.watch(random, random.Random())
        sys.meta_path.insert(0, self)

    def watch(self, module: Any, twin: Any) -> None:
        self.twins.append((module, twin))
        module.seed(self.seed)
        twin.seed(self.seed)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """NumPy may be imported at any time, even within a game."""
        spec: Any = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_watch(module: Any) -> None:
                load(module)
                self.watch(module, module.RandomState())

            spec.loader.exec_module = load_and_watch
        return spec

    def play(self, answer: Callable[[bytes, int], bytes], request: bytes, seed: int) -> bytes:
        self.seed, seeded = seed, self.seeding
        if seeded:
            for module, twin in self.twins:
                module.seed(seed)
                if not self.drawn:
                    twin.seed(seed)
        reply = answer(request, seed)
        if not self.drawn:
            for module, twin in self.twins:
                self.drawn |= module.random() != twin.random()
            self.seeding = self.drawn
        return self.play(answer, request, seed) if self.drawn and not seeded else reply


def load_function(name: str) -> Any:
    """Runs the file as an imported module, and from its source: a cached copy could be stale."""
    file, _, function = name.rpartition(":")
    path = os.path.abspath(file)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    root, names = os.path.dirname(path), [os.path.splitext(os.path.basename(path))[0]]
    sys.argv, sys.path[:0] = [path], [root]
    while os.path.exists(os.path.join(root, "__init__.py")) and root != os.path.dirname(root):
        root, package = os.path.split(root)
        names.insert(0, package)
    sys.path += [root, os.getcwd()]
    module = types.ModuleType(".".join(names))
    module.__file__, module.__package__ = path, ".".join(names[:-1])
    sys.modules.setdefault(module.__name__, module)
    exec(code, module.__dict__)
    return functools.reduce(getattr, function.split("."), module)


def reader_of(gene: Dict[str, Any], offset: int) -> Callable[[bytes], Any]:
    """What makes one gene's value from a request. Each game gets copies that it may change."""
    count, unpack = gene["count"], struct.Struct(f"{gene['count'] or 1}d").unpack_from
    if gene["type"] == "choice":
        texts = [json.dumps(choice) for choice in gene["choices"]]
        if count:
            return lambda request: [json.loads(texts[int(i)]) for i in unpack(request, offset)]
        return lambda request: json.loads(texts[int(unpack(request, offset)[0])])
    kind = float if gene["type"] == "real" else int
    if not count:
        return lambda request: kind(unpack(request, offset)[0])
    numpy = __import__("numpy")
    return lambda request: numpy.frombuffer(request, float, count, offset).astype(kind)


def decoder_of(layout: List[Dict[str, Any]]) -> Tuple[Callable[[bytes], Genes], int]:
    """What makes the genes from a request, and a request's size."""
    readers, size = {}, HEADER.size
    for gene in layout:
        readers[gene["name"]] = reader_of(gene, size)
        size += 8 * (gene["count"] or 1)
    if all(gene["type"] == "real" and not gene["count"] for gene in layout):
        unpack = struct.Struct(f"{len(layout)}d").unpack_from
        return lambda request: dict(zip(readers, unpack(request, HEADER.size))), size
    return lambda request: {name: read(request) for name, read in readers.items()}, size


def number(value: Any, what: str) -> float:
    """Takes NumPy's scalars, and arrays and tensors of one element. As a constraint, True would
    mean broken, so a truth value is refused."""
    try:
        plain = value.item() if hasattr(value, "item") else value
        if not isinstance(plain, (bool, str)):
            return float(plain)
    except (TypeError, ValueError):
        pass
    raise TypeError(f"{what} must be a number, not {value!r:.80}")


def reply_of(result: Any, keys: List[str]) -> bytes:
    if type(result) is float:
        return b"%r\n" % result
    if not hasattr(result, "keys"):
        return b"%r\n" % number(result, "a result that is not a dict")
    members = {str(key): number(result[key], f"the result's {key!r}") if key in keys else "..."
               for key in result.keys()}
    return json.dumps(members).encode() + b"\n"


def report(error: BaseException) -> bytes:
    """Prints the traceback from the user's own code on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    if frames or isinstance(error, SyntaxError):
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    words = f"{type(error).__name__}: {error}".split()
    return b"!%s\n" % " ".join(words)[:600].encode(errors="replace")


def serve(job: Dict[str, Any]) -> None:
    # The function gets an empty stdin, and whatever it prints, also from C, goes to stderr.
    requests, replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb", 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.register_at_fork(after_in_child=replies.close)  # a copy of this process must not answer
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    faulthandler.enable()
    draws = GlobalDraws()
    try:
        play = load_function(job["function"])
        decode, size = decoder_of(job["genes"])
    except BaseException as error:
        if replies.closed:
            raise
        replies.write(b"\n" + report(error))
        return
    keys = job["keys"]

    def answer(request: bytes, seed: int) -> bytes:
        try:
            return reply_of(play(decode(request), seed), keys)
        except BaseException as error:
            if replies.closed:
                raise
            return report(error)

    replies.write(b"\nforage ready\n")
    failed_round = None
    for request in iter(functools.partial(requests.read, size), b""):
        this_round, seed = HEADER.unpack_from(request)
        if this_round != failed_round:
            reply = draws.play(answer, request, seed)
            replies.write(reply)
            failed_round = this_round if reply[:1] == b"!" else None
