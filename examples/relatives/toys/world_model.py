"""A world model (after Ha & Schmidhuber 2018) of a small grid.

The target is what a cell will show next. Its context is what it and its four neighbours
show now, together with the action. An agent, A, wanders through mazes and counts. It is
never told that it moves, or that walls stop it, yet it can then imagine a new maze:

>>> rng = random.Random(0)
>>> counts = tally(o for _ in range(20) for o in experience(wander(maze(rng), 15, rng)))
>>> imagine(counts, ["#####", "#A..#", "#.#.#", "#####"], ["right", "down", "right", "down"])
['#####', '#...#', '#.#A#', '#####']

In mazes that it has never seen, how often is the whole next picture right? The baseline
predicts that nothing changes. Each pair is the model and the baseline:

>>> [trial(seed) for seed in range(3)]
[(1.0, 0.58), (1.0, 0.46), (1.0, 0.47)]

It leaves out the original's autoencoder, its recurrent memory, and the controller that
learns to act inside the model. Here the world is in full view, and has no chance in it.
"""

import random
from collections.abc import Iterable, Iterator

from fruitfly import Counts

from ..contexts import Observation, tally

_World = list[str]  # rows of characters, with walls all round
_Step = tuple[_World, str, _World]  # before, the action, after
_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def maze(rng: random.Random, size: int = 4) -> _World:
    """About a quarter of the inner cells are walls."""
    cells = rng.choices("...#", k=size * size)
    cells[rng.randrange(len(cells))] = "A"
    rows = ["".join(cells[k : k + size]) for k in range(0, len(cells), size)]
    return [f"#{row}#" for row in ["#" * size, *rows, "#" * size]]


def wander(world: _World, steps: int, rng: random.Random) -> Iterator[_Step]:
    """Random actions in the real world, whose rule only this function knows."""
    for action in rng.choices(list(_MOVES), k=steps):
        [(y, x)] = [(y, row.index("A")) for y, row in enumerate(world) if "A" in row]
        cells, (dy, dx) = [list(row) for row in world], _MOVES[action]
        if cells[y + dy][x + dx] == ".":
            cells[y][x], cells[y + dy][x + dx] = ".", "A"
        before, world = world, ["".join(row) for row in cells]
        yield before, action, world


def _situations(world: _World, action: str) -> Iterator[tuple[int, int, str]]:
    """Each inner cell's place, and its context."""
    for y in range(1, len(world) - 1):
        for x in range(1, len(world[y]) - 1):
            around = "".join(world[y + dy][x + dx] for dy, dx in _MOVES.values())
            yield y, x, f"{world[y][x]} among {around}, {action}"


def experience(steps: Iterable[_Step]) -> Iterator[Observation]:
    """What each cell showed after a step, with its context before it."""
    for before, action, after in steps:
        yield from ((after[y][x], {context: 1}) for y, x, context in _situations(before, action))


def imagine(counts: Counts, world: _World, actions: Iterable[str]) -> _World:
    """Each cell becomes what most often followed its context. In a new context, it stays."""
    for action in actions:
        if action not in _MOVES:
            raise ValueError(f"an action is one of {', '.join(_MOVES)}, not {action!r}")
        cells = [list(row) for row in world]
        for y, x, context in _situations(world, action):
            followed = {target: row[context] for target, row in counts.items() if context in row}
            cells[y][x] = max(followed, key=followed.__getitem__, default=world[y][x])
        world = ["".join(row) for row in cells]
    return world


def trial(seed: int) -> tuple[float, float]:
    """The experiment at the top of this file."""
    rng = random.Random(seed)
    mazes = list(dict.fromkeys(tuple(maze(rng)) for _ in range(70)))  # no two are the same
    lives = [list(wander(list(world), 10, rng)) for world in mazes]
    counts = tally(experience(step for life in lives[10:] for step in life))
    unseen = [step for life in lives[:10] for step in life]
    right = sum(imagine(counts, before, [action]) == after for before, action, after in unseen)
    still = sum(before == after for before, _, after in unseen)
    return right / len(unseen), still / len(unseen)
