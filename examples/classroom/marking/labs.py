"""The two labs, and where their parts are."""

from __future__ import annotations

from typing import NamedTuple

from .rubrics import lab1, lab2
from .rubrics.trials import Exercise


class Lab(NamedTuple):
    number: int
    exercises: list[Exercise]
    file: str  # that students edit, if they do not use the notebook

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    @property
    def lesson(self) -> str:
        """The page from which its notebook is made."""
        return f"pages/lab{self.number}.md"


LABS = {1: Lab(1, lab1.EXERCISES, "exercises.py"), 2: Lab(2, lab2.EXERCISES, "exercises2.py")}


def lab_of(name: str) -> Lab:
    """No two exercises share a name, so a name tells the lab."""
    for lab in LABS.values():
        if name in lab.names:
            return lab
    raise ValueError(f"no exercise is called {name}: keep the name that the function came with")


def exercise_called(name: str) -> Exercise:
    lab = lab_of(name)
    return lab.exercises[lab.names.index(name)]
