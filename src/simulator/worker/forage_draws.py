"""Makes a game that draws from `random` or `numpy.random` a function of its seed all the same."""
import os
import random
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any, Callable, Dict, List

MOST_SEEDS_KEPT = 256
NUMPY_STATE_BYTES = 625 * 4  # the twister's words, and its place among them
UNSEEN = memoryview(b"?")  # like no state, so that generator is seeded for every game

SEED_SPAWNED = """
import random
random.seed(name)
if has_numpy:
    import numpy.random
    numpy.random.seed(random.getrandbits(32))
"""


def memory_at(address: Callable[[], int], size: int) -> memoryview:
    """Only in CPython is id() an address, and not every build of that has ctypes."""
    if sys.implementation.name != "cpython" or not find_spec("_ctypes"):
        return UNSEEN
    return memoryview((__import__("ctypes").c_char * size).from_address(address())).cast("B")


class Generator:
    """Seeding takes far longer than a quick game, and so does asking a generator for its state. So
    this looks at the state's memory, and does not work out a state that it has seen before."""

    def __init__(self, seed: Callable[[int], None], owner: Any, memory: memoryview) -> None:
        self.seed, self.owner, self.memory = seed, owner, memory
        self.states: Dict[int, bytes] = {}
        self.state = b""

    def reset(self, seed: int) -> None:
        # After a draw there may also be a spare normal, which only seeding drops.
        if seed in self.states and self.state.startswith(self.memory):
            self.memory[:] = self.state = self.states[seed]
            return
        self.seed(seed)
        if len(self.states) == MOST_SEEDS_KEPT:
            self.states.clear()
        self.state = self.states[seed] = b"" if self.memory is UNSEEN else bytes(self.memory)


class SeedsOnArrival:
    """Unpickling this seeds the process that does so."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __reduce__(self) -> Any:
        return exec, (SEED_SPAWNED, {"name": self.name, "has_numpy": "numpy" in sys.modules})


class GlobalDraws:
    def __init__(self) -> None:
        self.seed = 0
        self.lineage = ""  # which child of which child of the game this process is
        self.children = 0
        self.generators: List[Generator] = []
        self.hooks = {"numpy.random": self.watch_numpy, "multiprocessing.spawn": self.watch_spawn}
        self.watch_random()
        for name in set(self.hooks) & set(sys.modules):
            self.hooks[name](sys.modules[name])
        sys.meta_path.insert(0, self)
        os.register_at_fork(before=self.count_child, after_in_child=self.become_child)

    def watch(self, seed: Callable[[int], None], owner: Any, memory: memoryview) -> Generator:
        generator = Generator(seed, owner, memory)
        generator.reset(self.seed)
        self.generators.append(generator)
        return generator

    def watch_random(self) -> None:
        owner = getattr(random, "_inst")
        head, size = (getattr(kind, "__basicsize__", 0)
                      for kind in (object, random.Random.__base__))
        self.watch(random.seed, owner, memory_at(lambda: id(owner) + head, size - head))

    def watch_numpy(self, module: Any) -> None:
        owner = module.mtrand._rand._bit_generator
        memory = memory_at(lambda: int(owner.ctypes.state_address), NUMPY_STATE_BYTES)
        generator = self.watch(module.seed, owner, memory)

        def replace(other: Any) -> None:
            generator.memory, generator.state = UNSEEN, b""
            module.mtrand.set_bit_generator(other)

        if hasattr(module, "set_bit_generator"):
            module.set_bit_generator = replace

    def watch_spawn(self, module: Any) -> None:
        """A child that starts afresh would seed itself from the system."""
        prepare = module.get_preparation_data

        def prepare_and_seed(name: str) -> Dict[str, Any]:
            self.count_child()
            seeds = SeedsOnArrival(f"{self.seed}{self.lineage}/{self.children}")
            return {**prepare(name), "forage_seeds": seeds}

        module.get_preparation_data = prepare_and_seed

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """Those modules may be imported at any time, even within a game."""
        spec: Any = PathFinder.find_spec(name, path) if name in self.hooks else None
        if spec:
            load = spec.loader.exec_module

            def load_and_watch(module: Any) -> None:
                load(module)
                self.hooks[name](module)

            spec.loader.exec_module = load_and_watch
        return spec

    def count_child(self) -> None:
        self.children += 1

    def become_child(self) -> None:
        """`random` has just seeded itself from the system. NumPy goes on as the parent would."""
        self.lineage, self.children = f"{self.lineage}/{self.children}", 0
        random.seed(f"{self.seed}{self.lineage}")

    def prepare(self, seed: int) -> None:
        for generator in self.generators:
            if seed != self.seed or not generator.state.startswith(generator.memory):
                generator.reset(seed)
        self.seed, self.children = seed, 0

    def were_used(self) -> bool:
        """Whether the seed may have reached the game this way."""
        for generator in self.generators:
            if not generator.state.startswith(generator.memory):
                return True
        return self.children > 0
