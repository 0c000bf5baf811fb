"""How a fly was made, so that it can go on in the same way."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from fruitfly import Fly

from ..common.console import note
from ..common.settings import VOCABULARY


class Record(NamedTuple):
    """The flags that a fly remembers. None is a flag that has not been given."""

    vocabulary: int | None = None  # how many of a text's words it admits; 0 is all
    tokenized: bool | None = None
    lines: bool | None = None
    adapt: Fraction | None = None
    every: int | None = None

    def as_json(self) -> dict[str, Any]:
        """What `fly.record` holds.

        >>> Record(lines=True, adapt=Fraction(3, 2)).as_json()
        {'lines': True, 'adapt': '3/2'}
        """
        flags = {**self._asdict(), "adapt": None if self.adapt is None else str(self.adapt)}
        return {flag: value for flag, value in flags.items() if value is not None}


def going_on(fly: Fly, given: Record) -> Record:
    """A flag that is given wins, then the fly's record, and then the command's default."""
    flags = {**fly.record, **given.as_json()}
    if not _is_well_formed(flags):
        raise ValueError("the stored fly's record is damaged")
    if "adapt" in flags:
        flags["adapt"] = Fraction(flags["adapt"])
    if given.every and not flags.get("adapt") and given.adapt is None:
        raise ValueError("--every needs --adapt")
    if fly.vocabulary is None:
        flags.setdefault("vocabulary", 0)
    elif not getattr(fly, "contexts", None):  # with those, a new word would end its comparability
        flags.setdefault("vocabulary", VOCABULARY)
    return Record(*map(flags.get, Record._fields))


def _is_well_formed(flags: Mapping[str, Any]) -> bool:
    sizes = [flags.get(flag, 0) for flag in ("vocabulary", "every")]
    switches = [flags.get(flag, False) for flag in ("tokenized", "lines")]
    return (
        all(type(size) is int and size >= 0 for size in sizes)
        and all(type(switch) is bool for switch in switches)
        and bool(re.fullmatch(r"\d+(/[1-9]\d*)?", str(flags.get("adapt", 0))))
    )


def check_rules(fly: Fly, reads: bool, adapts: bool, hashes: bool) -> None:
    """Before the work, refuse what a fly that lacks its rules would refuse part-way."""
    if type(fly).rules is not None or not fly.rules:
        return
    groups = ["text", "counting"] if reads else []
    groups += ["feedback"] if adapts else []
    groups += ["hashing", "comparing"] if hashes or adapts else []
    if steps := {step for group in groups for step in fly.rules.get(group, ())}:
        raise ValueError(
            f"the stored fly had rules for {', '.join(sorted(steps))}, which this work needs;"
            " give their file with --rules, or an empty file to go on without them"
        )


def note_other_rules(stored: Mapping[str, list[str]], fly: Fly) -> None:
    if stored != (fly.rules or {}):
        before, now = _names(stored), _names(fly.rules or {})
        note(f"the stored fly had rules for {before}, and now has rules for {now}")


def _names(rules: Mapping[str, list[str]]) -> str:
    return ", ".join(sorted({step for steps in rules.values() for step in steps})) or "no step"
