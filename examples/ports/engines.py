"""Who computes: the three flies by name, and which of them suits a piece of work."""

from __future__ import annotations

import math
from types import ModuleType
from typing import cast

import fruitfly
from fruitfly import Fly

from .packed import PackedFly
from .port import following

ENGINES = ("reference", "packed", "numpy")
_WORTH_NUMPY = 3.0  # seconds of PackedFly's time, against which NumPy's start is small


def engine(name: str, module: ModuleType = fruitfly) -> type[Fly]:
    """The class behind one of ENGINES. All three give the results of `module`.

    That is fruitfly, or a copy of it from `with_rules`.

    >>> engine("packed").__name__
    'PackedFly'
    """
    if name == "reference":
        return cast("type[Fly]", module.Fly)
    if name == "packed":
        return cast("type[Fly]", following(PackedFly, module))
    if name != "numpy":
        raise ValueError(f"the engine must be reference, packed or numpy, not {name!r}")
    try:
        from .arrays.fly import NumpyFly
    except ImportError as error:
        raise ValueError(
            f'the numpy engine needs the extra "ports", which is NumPy and numba: {error}'
        ) from None
    return cast("type[Fly]", following(NumpyFly, module).or_packed())


def fastest_engine(
    *, tokens: int, window: int, words: int, n: int, c: int, module: ModuleType = fruitfly
) -> type[Fly]:
    """NumpyFly if it is installed and the work repays its start, and otherwise PackedFly.

    The work is to read `tokens` tokens, and to grow for and hash `words` words.

    >>> fastest_engine(tokens=1000, window=5, words=300, n=4000, c=20).__name__
    'PackedFly'
    """
    # Rough costs in microseconds. A wrong guess loses a little time and changes no result.
    counting = tokens * (2 + 0.6 * window)
    growing = 2 * n * c * math.log(1 + words / 50)
    hashing = words * n * (0.15 + 0.002 * c)
    if (counting + growing + hashing) / 1e6 < _WORTH_NUMPY:
        return engine("packed", module)
    try:
        return engine("numpy", module)
    except ValueError:
        return engine("packed", module)
