"""What the faster flies share: the module that they stand in for, and what differs there."""

from __future__ import annotations

from functools import cache
from types import ModuleType
from typing import Any

import fruitfly
from fruitfly import Fly

from ..common.changes import GROUPS, changed_steps, say_slower


class Port(Fly):
    """A faster fly. It stands in for `module`, and notes at birth which steps differ there."""

    module: ModuleType = fruitfly
    is_judged = False  # the oracle must get the port's answer, and not the module's

    @classmethod
    def changed_steps(cls) -> frozenset[str]:
        return frozenset() if cls.is_judged else changed_steps(cls.module)

    def hashes_as_written(self, changed: frozenset[str], trace: object) -> bool:
        """Whether a step of hashing is changed, or a subclass has another `trace` than this."""
        say_slower(changed, "hashing", "words are hashed as written", "fewer KCs are quicker")
        return bool(changed & GROUPS["hashing"]) or type(self).trace is not trace


def following(port: type[Port], module: ModuleType) -> Any:
    """The port, made to inherit from this module's Fly and to call this module's steps."""
    classes: Any = (port, module.Fly)
    return port if issubclass(port, module.Fly) else _joined(classes, module)


@cache
def _joined(classes: tuple[type, type], module: ModuleType) -> type:
    port, reference = classes
    between = type("Fly", (reference, Fly), {})  # it puts `reference` ahead of the imported Fly
    return type(port.__name__, (port, between), {"module": module})
