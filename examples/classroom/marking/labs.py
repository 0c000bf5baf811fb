"""The two labs, with the exercises of the unit that this code was handed out with."""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import NamedTuple

from .rubrics import lab1, lab2
from .rubrics.trials import Exercise, Trial

UNIT_FILE = Path(__file__).parent / "rubrics/unit.json"
OUR_EXERCISES = {1: lab1.EXERCISES, 2: lab2.EXERCISES}
STAMP = rb"# Unit ([0-9a-f]{8})\. "  # finds what Lab.stamp writes


class Unit(NamedTuple):
    """How a handout's exercises differ from ours, and what is known of its solutions."""

    name: str  # a digest of its exercises' numbers, names and trials
    dropped: list[str]
    added: dict[str, tuple[int, str]]  # each one's lab, and its cases as Python writes them
    may_use_the_module: list[str]
    as_given: dict[str, str]  # the fingerprints of exercises that come with some code
    solutions: list[str]  # fingerprints, since students get this too


class Lab(NamedTuple):
    number: int
    exercises: dict[int, Exercise]  # by their numbers
    unit: str

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in self.exercises.values()]

    @property
    def file(self) -> str:
        """What students edit, if they do not use the notebook."""
        return "exercises.py" if self.number == 1 else "exercises2.py"

    @property
    def stamp(self) -> str:
        return f"# Unit {self.unit}. Keep this line: it tells the marker which exercises you got."


def labs_of(unit: Unit) -> dict[int, Lab]:
    labs = {}
    for lab, ours in OUR_EXERCISES.items():
        added = [_added(name, cases) for name, (to, cases) in unit.added.items() if to == lab]
        exercises = {
            number: exercise._replace(
                as_given=unit.as_given.get(exercise.name),
                may_use_the_module=exercise.name in unit.may_use_the_module,
            )
            for number, exercise in enumerate([*ours, *added], 1)
            if exercise.name not in unit.dropped
        }
        labs[lab] = Lab(lab, exercises, unit.name)
    return labs


def _added(name: str, cases: str) -> Exercise:
    trials = [Trial(args, right) for args, right in ast.literal_eval(cases)]
    advice = "Work this input through by hand, and compare each step with your code."
    return Exercise(name, "in the docstring", advice, lambda: iter(trials), page="the task")


UNIT = Unit(**json.loads(UNIT_FILE.read_bytes()))
LABS = labs_of(UNIT)


def find(name: str) -> tuple[Lab, int]:
    """The lab and the number of an exercise. No two exercises share a name."""
    for lab in LABS.values():
        for number, exercise in lab.exercises.items():
            if exercise.name == name:
                return lab, number
    raise ValueError(f"no exercise is called {name}: keep the name that the function came with")


def exercise_called(name: str) -> Exercise:
    lab, number = find(name)
    return lab.exercises[number]
