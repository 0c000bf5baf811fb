"""Does a reader's edit make the fly better? This runs in the browser, on trial.py's counts."""

from __future__ import annotations

import difflib
import json
import shlex
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from fruitfly import Fly, tokenize

from ..common.changes import GROUPS, changed_steps
from ..ports.engines import engine
from ..rules.difference import COLUMNS, judge
from .editing import EditError, edited_module
from .rule_file import NAME, Edits, is_step, left_out

DATA = "trial.json"
SEEDS = 3


def measure(edits: Edits, settings: dict[str, Any], word: str, seeds: int) -> dict[str, Any]:
    """The results of the first `seeds` seeds, as a table with a column for each fly.

    The settings have the names of the command's flags.
    """
    trial, word = _trial(), " ".join(tokenize(word))
    rules = tuple((name, code) for name, code in edits.items() if is_step(name))
    command = _command(settings, word)
    with edited_module(dict(rules)) as module:
        if too_early := changed_steps(module) & {*GROUPS["text"], "count"}:
            raise EditError(
                f"The text was counted when the site was built, so an edit of {min(too_early)}"
                f" cannot show here. Download your edits, and run this in the project:\n{command}"
            )
    unchanged = [_life((), seed, **settings) for seed in range(seeds)]
    flies = {"Unchanged": unchanged}
    notes = ["Edit a step, or choose a rule to start from, and measure again."]
    if rules:
        edited = flies["Your edits"] = [_life(rules, seed, **settings) for seed in range(seeds)]
        notes = [f"With these settings, your {name} is never called." for name in edited[0].idle]
        notes.append(f"To get the same in the project, download your edits and run:\n{command}")

    nearest = [_nearest(lives[0], word) for lives in flies.values()]
    table = [["", *flies], [f"Nearest to “{word}”", *nearest]]
    if trial["pairs"]:
        table += _rows_of_rho([[life.similarities for life in lives] for lives in flies.values()])
    is_done = seeds == SEEDS or not trial["pairs"]
    return {"table": table, "notes": left_out(edits) + notes, "isDone": is_done}


@cache
def _trial() -> Any:
    return json.loads(Path(DATA).read_bytes())


def _command(settings: dict[str, Any], word: str) -> str:
    flags = [f"--{flag} {value}" for flag, value in settings.items()]
    similar = f"--similar {shlex.quote(word)} --hide 0"
    question = f"--seeds {SEEDS}" if _trial()["pairs"] else similar
    return " ".join([_trial()["command"], *flags, question, f"--rules {NAME}"])


class _Life(NamedTuple):
    edits: Edits
    fly: Fly
    similarities: list[float]  # of the rated pairs
    idle: set[str]  # the rules that were never called


@lru_cache(maxsize=2 * SEEDS)
def _life(rules: tuple[tuple[str, str], ...], seed: int, **flags: Any) -> _Life:
    """The fly that has read the text, and then had feedback."""
    f, n, c, h = flags["flatten"], flags["kcs"], flags["connections"], flags["winners"]
    with edited_module(dict(rules)) as module:
        fly = engine("packed", module)(f=f, n=n, c=c, h=h, seed=seed)
        for word in _trial()["counts"]:  # it grows as it would while reading
            fly.read([word])
            fly.end_document()
        fly.counts.update({word: dict(row) for word, row in _trial()["counts"].items()})
        module.learn(fly, [], t=flags["adapt"])
        fly.hashes(fly.counts)  # together is fastest
        similarities = [fly.similarity(a, b) for a, b, _ in _trial()["pairs"]]
        return _Life(dict(rules), fly, similarities, module.rules_never_called)


def _nearest(life: _Life, word: str) -> str:
    if word not in life.fly:
        close = difflib.get_close_matches(word, life.fly.counts, cutoff=0)
        return f"(It was not counted. Try {' or '.join(close)}.)"
    with edited_module(life.edits):  # for an error in an edit of `neighbours`
        return ", ".join(other for other, _ in life.fly.most_similar(word))


def _rows_of_rho(runs: list[list[list[float]]]) -> list[list[str]]:
    """`runs` has the similarities by fly and by seed. The verdict waits for the last seed."""
    ratings = [rating for _, _, rating in _trial()["pairs"]]
    unchanged, *edited = runs
    rows = []
    for seed in range(len(unchanged)):
        rhos = [judge([by_seed[seed]], None, ratings).cells()[0] for by_seed in runs]
        rows.append([f"ρ, seed {seed}", *rhos])
    if len(unchanged) == SEEDS:
        judgements = [judge(unchanged, None, ratings)]
        judgements += [judge(by_seed, unchanged, ratings) for by_seed in edited]
        columns = [["Mean ρ", *COLUMNS[1:]], *(each.cells() for each in judgements)]
        rows += [list(row) for row in zip(*columns) if any(row[1:])]
    return rows
