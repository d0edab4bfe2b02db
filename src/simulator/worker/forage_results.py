"""From what the function returned to the messages that function.c reads."""
import functools
import itertools
import math
import operator
import struct
from array import array
from typing import Any, Dict, List, Optional, Tuple

# A message is its kind, whether the game had the seed, the size of what follows, and the game's
# seconds. VALUES are doubles, named by the latest NAMES. The other two carry a reason.
HEADER, ONE_VALUE = struct.Struct("HHId"), struct.Struct("HHIdd")
VALUES, NAMES, FAILED, UNFIT = range(4)

# As in outputs.h.
MOST_OUTPUTS, MOST_OTHER_OUTPUTS, DEEPEST = 100_000, 1000, 8

Names = List[Tuple[str, int]]  # each with the length of its array, or 0


class Unfit(Exception):
    """The function does not fit the run, whatever the genes."""


def message(kind: int, body: bytes, seeded: bool = False, seconds: float = 0) -> bytes:
    return HEADER.pack(kind, seeded, len(body), seconds) + body


def plain(value: Any) -> Any:
    """Arrays, tensors and their scalars as Python's own. What is masked or missing is NaN."""
    if hasattr(value, "mask") and hasattr(value, "filled"):
        value = value.astype(float).filled(math.nan)
    if type(value).__name__ == "NAType":  # pandas.NA
        return math.nan
    if hasattr(value, "unit") or not hasattr(value, "tolist") and hasattr(value, "__array__"):
        return __import__("numpy").asarray(value).tolist()
    return value.tolist() if hasattr(value, "tolist") else value


def is_keyed(value: Any) -> bool:
    """A pandas Series is both this and an array."""
    return hasattr(value, "keys") and not hasattr(value, "tolist")


def size_of(value: Any) -> int:
    """At least how many items it has, without a look at them."""
    if isinstance(value, (list, tuple)):
        return len(value)
    return functools.reduce(operator.mul, getattr(value, "shape", ()), 1)


def flatten(value: Any, name: str, names: Names, values: List[float], room: int,
            depth: int = 0) -> bool:
    """Adds the numbers in it. False if something in it is no number; as a constraint, True would
    mean broken, so that is none. It gives up once there are more values than `room`."""
    if len(values) > room or depth > DEEPEST:
        return False
    if is_keyed(value):
        for key in itertools.takewhile(lambda _: len(values) <= room, value.keys()):
            flatten(value[key], f"{name}.{key}", names, values, room, depth + 1)
        return False
    if size_of(value) > room:
        values.extend([0] * (room + 1))
        return False
    value = plain(value)
    if not isinstance(value, (list, tuple)):
        if isinstance(value, (bool, str, bytes)):
            return False
        try:
            values.append(float(value))
        except (TypeError, ValueError, OverflowError):
            return False
        names.append((name, 0))
    elif value and all(type(each) is float for each in value):
        values.extend(value)
        names.append((name, len(value)))
    else:
        return all(flatten(math.nan if each is None else each, f"{name}[{i}]", names, values, room,
                           depth + 1) for i, each in enumerate(value))
    return True


def of_other(name: str, value: Any, room: int) -> Tuple[Names, List[float]]:
    """No game fails over a member that the run does not need, whatever object that is."""
    names: Names = []
    values: List[float] = []
    try:
        flatten(value, name, names, values, room)
    except Exception:
        return [], []
    return names, values


class Replies:
    def __init__(self, keys: List[str], arrays: List[str]) -> None:
        """`keys` are the objectives and constraints, of which `arrays` may have many numbers."""
        self.keys, self.arrays = keys, arrays
        self.bare: Names = [(keys[0], 0)]
        self.names: Optional[Names] = None

    def forget_names(self) -> None:
        self.names = None

    def by_name(self, result: Any) -> Any:
        if hasattr(result, "keys"):
            return result
        if hasattr(result, "_asdict") and set(self.keys) <= set(result._fields):
            return result._asdict()
        result = plain(result)
        if not isinstance(result, (list, tuple)) or self.keys == self.arrays == self.keys[:1]:
            return {self.keys[0]: result}
        if len(result) != len(self.keys) and not (len(result) == 1 and result[0] != result[0]):
            raise Unfit(f"its result has {len(result)} values, where the objectives and "
                        f"constraints are {', '.join(self.keys)}; give one for each, in that order")
        return dict(zip(self.keys, result))

    def of_key(self, key: str, value: Any) -> Tuple[Names, List[float]]:
        names: Names = []
        values: List[float] = []
        is_whole = flatten(value, key, names, values, MOST_OUTPUTS)
        if len(values) > MOST_OUTPUTS:
            raise Unfit(f"its result has more than the limit of {MOST_OUTPUTS} numbers")
        if is_whole and key in self.arrays:
            return (names, values) if values else ([(key, 0)], [0.0])
        if is_whole and len(values) == 1:
            return [(key, 0)], values
        raise TypeError(f"the result's {key!r} must be a number, not {value!r:.80}")

    def numbers(self, result: Any) -> Tuple[Names, List[float]]:
        names: Names = []
        values: List[float] = []
        room = MOST_OTHER_OUTPUTS
        members = self.by_name(result)
        for key in members.keys():
            name, value = str(key), members[key]
            more, numbers = ([(name, 0)], [value]) if isinstance(value, float) else \
                self.of_key(name, value) if name in self.keys else of_other(name, value, room)
            if name not in self.keys:
                if len(numbers) > room:
                    continue
                room -= len(numbers)
            names += more
            values += numbers
        return names, values

    def announce(self, names: Names) -> bytes:
        self.names = names
        each = (f"{name}[{i}]" if length else name
                for name, length in names for i in range(length or 1))
        return message(NAMES, "".join(name.replace("\0", "?") + "\0"
                                      for name in each).encode(errors="replace"))

    def one(self, result: Any, seeded: bool, seconds: float) -> bytes:
        if isinstance(result, float):
            reply = ONE_VALUE.pack(VALUES, seeded, 8, seconds, result)
            return reply if self.names is self.bare else self.announce(self.bare) + reply
        names, values = self.numbers(result)
        reply = message(VALUES, array("d", values).tobytes(), seeded, seconds)
        return reply if self.names == names else self.announce(names) + reply

    def split(self, results: Any, count: int) -> List[Any]:
        """A batch's results, game by game."""
        if isinstance(results, tuple) and all(getattr(each, "ndim", 0) for each in results):
            results = self.by_name(results) if len(results) > 1 else results[0]
        if not is_keyed(results):
            return self.column(results, count, "its result")
        columns: Dict[Any, List[Any]] = {}
        for key in results.keys():
            try:
                if key in self.keys or size_of(results[key]) <= count * MOST_OTHER_OUTPUTS:
                    columns[key] = self.column(results[key], count, f"{key!r} in its result")
            except Exception:
                if key in self.keys:
                    raise
        return [{key: column[i] for key, column in columns.items()} for i in range(count)]

    @staticmethod
    def column(value: Any, count: int, what: str) -> List[Any]:
        each = plain(value)
        if count == 1 and isinstance(each, float):  # as squeeze() leaves it
            return [each]
        if not isinstance(each, (list, tuple)) or len(each) != count:
            given = f"{len(each)} values" if isinstance(each, (list, tuple)) else f"{each!r:.80}"
            raise Unfit(f"{what} is {given} for {count} games; with --batch, give one for each")
        return list(each)
