"""Plays the games of --python in the user's interpreter. function.c sends these modules, and a job.

A request is a count and that many seeds, as uint32, and then that many genomes of doubles. Each
game is answered by itself, so that a crash or a hang is laid to the right one. After an exception,
the rest of that request is skipped.
"""
import faulthandler
import functools
import os
import signal
import struct
import sys
import traceback
import types
from time import perf_counter
from typing import Any, BinaryIO, Callable, Dict, Sequence

from forage_draws import GlobalDraws
from forage_genes import batch_decoder_of, decoder_of, genome_size
from forage_results import FAILED, UNFIT, Replies, Unfit, message

COUNT = struct.Struct("I")
OWN_MODULES = "forage_draws", "forage_genes", "forage_results", "forage_worker"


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


def takes_seed(play: Callable[..., Any]) -> bool:
    """A second parameter with a default, as in play(genes, folds=5), may be something else."""
    if isinstance(play, types.FunctionType) and not play.__defaults__ \
            and play.__code__.co_argcount > 1:
        return True  # without the time that it takes to import inspect
    import inspect
    try:
        signature = inspect.signature(play)
        last = signature.parameters[list(signature.bind("genes", "seed").arguments)[-1]]
    except TypeError:
        return False
    except ValueError:  # compiled code need not tell
        return True
    return last.default is last.empty or "seed" in last.name.lower() or last.name == "random_state"


def explain(error: BaseException) -> bytes:
    """Prints the traceback from the user's own code on, and returns one line."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in OWN_MODULES:
        frames = frames.tb_next
    if frames or isinstance(error, SyntaxError):
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    text = str(error) if isinstance(error, Unfit) else f"{type(error).__name__}: {error}"
    return " ".join(text.replace("\0", " ").split())[:300].rstrip(":").encode(errors="replace")


class Player:
    def __init__(self, job: Dict[str, Any], requests: BinaryIO, answers: BinaryIO) -> None:
        self.requests, self.answers = requests, answers
        self.draws = GlobalDraws()
        self.play = load_function(job["function"])
        self.takes_seed = takes_seed(self.play)
        self.size = genome_size(job["genes"])
        self.decode = (batch_decoder_of if job["batch"] else decoder_of)(job["genes"])
        self.answer = self.answer_together if job["batch"] else self.answer_each
        self.replies = Replies(job["keys"], job["arrays"])
        self.began = 0.0

    def answer_each(self, seeds: Sequence[int]) -> None:
        genomes = self.requests.read(len(seeds) * self.size)
        play, takes_seed, reply, write = \
            self.play, self.takes_seed, self.replies.one, self.answers.write
        prepare, were_used = self.draws.prepare, self.draws.were_used
        self.began = perf_counter()
        for seed, genes in zip(seeds, self.decode(genomes)):
            prepare(seed)
            result = play(genes, seed) if takes_seed else play(genes)
            now = perf_counter()
            write(reply(result, takes_seed or were_used(), now - self.began))
            self.began = now

    def answer_together(self, seeds: Sequence[int]) -> None:
        numpy = __import__("numpy")
        genomes = numpy.empty((len(seeds), self.size // 8))
        getattr(self.requests, "readinto")(genomes)
        self.began = perf_counter()
        self.draws.prepare(seeds[0])
        genes = self.decode(genomes)
        results = self.play(genes, numpy.array(seeds, int)) if self.takes_seed else self.play(genes)
        each = self.replies.split(results, len(seeds))  # which is when a GPU finishes
        seconds = (perf_counter() - self.began) / len(seeds)
        seeded = self.takes_seed or self.draws.were_used()
        self.answers.write(b"".join([self.replies.one(result, seeded, seconds) for result in each]))

    def serve(self) -> None:
        for header in iter(functools.partial(self.requests.read, COUNT.size), b""):
            seeds = memoryview(self.requests.read(COUNT.unpack(header)[0] * COUNT.size)).cast("I")
            try:
                self.answer(seeds)
            except BaseException as error:
                if self.answers.closed:
                    raise
                self.replies.forget_names()
                kind = UNFIT if isinstance(error, Unfit) else FAILED
                seconds = perf_counter() - self.began
                seeded = self.takes_seed or self.draws.were_used()
                self.answers.write(message(kind, explain(error), seeded, seconds))


def serve(job: Dict[str, Any]) -> None:
    # The function gets an empty stdin, and whatever it prints, also from C, goes to stderr.
    requests, answers = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb", 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.register_at_fork(after_in_child=answers.close)  # a copy of this process must not answer
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    faulthandler.enable()
    try:
        player = Player(job, requests, answers)
    except BaseException as error:
        if answers.closed:
            raise
        answers.write(b"\n!%s\n" % explain(error))
        return
    answers.write(b"\nforage ready %d\n" % player.takes_seed)
    player.serve()
