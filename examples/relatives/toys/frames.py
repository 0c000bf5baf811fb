"""The order of video frames (after Misra, Zitnick & Hebert 2016), at toy size.

Take three frames of a video, and sometimes swap two. The target is whether they are in
order, which needs no labels. The contexts are what the pixels do over the three frames:

>>> sorted(histories([["##.."], [".##."], ["..##"]]))
['##.', '#..', '.##', '..#']

To tell the two apart, the learner has to find out that a thing moves steadily, so that a
pixel does not go dark and light up again. We train on sliding squares, and test on sliding
discs. The baseline is the same learner, shown only the middle frame. Half of the clips are
in order, so guessing gets .5. Each pair is the model and the baseline:

>>> [trial(seed) for seed in range(3)]
[(0.94, 0.5), (0.9, 0.5), (0.86, 0.5)]

It leaves out real video, and the convolutional network whose features are the original's
aim. The guessing is prediction.py's naive Bayes. As in the original, a clip that runs
backwards counts as being in order.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence

from ..contexts import tally
from .images import Image
from .prediction import guess

_Shape = Callable[[float, float], float]  # an offset's distance from the centre
_SIDE = 12  # pixels


def histories(clip: Sequence[Image]) -> dict[str, float]:
    """Each sequence of values that some pixel goes through."""
    if len({tuple(map(len, frame)) for frame in clip}) != 1:
        raise ValueError("a clip must be a list of frames of one size")
    pixels = [[pixel for row in frame for pixel in row] for frame in clip]
    return {"".join(history): 1 for history in zip(*pixels)}


def _square(dx: float, dy: float) -> float:
    return max(abs(dx), abs(dy))


def _video(shape: _Shape, rng: random.Random) -> list[Image]:
    """Three frames of a shape with a random size, place, direction and speed."""
    radius, x, y = rng.uniform(1, 3), rng.uniform(4, 7), rng.uniform(4, 7)
    angle, speed = rng.uniform(0, 2 * math.pi), rng.uniform(1, 3)

    def frame(time: int) -> Image:
        x_t, y_t = x + time * speed * math.cos(angle), y + time * speed * math.sin(angle)
        places = range(_SIDE)
        return [["#" if shape(i - x_t, j - y_t) <= radius else "." for i in places] for j in places]

    return [frame(-1), frame(0), frame(1)]


def _clips(shape: _Shape, rng: random.Random) -> Iterator[tuple[str, list[Image]]]:
    for _ in range(25):
        yield "in order", _video(shape, rng)
        a, b, c = _video(shape, rng)
        yield "swapped", rng.choice([[b, a, c], [a, c, b]])


def trial(seed: int) -> tuple[float, float]:
    """The experiment at the top of this file."""
    rng = random.Random(seed)
    squares, discs = list(_clips(_square, rng)), list(_clips(math.hypot, rng))

    def accuracy(shown: slice) -> float:
        counts = tally((target, histories(clip[shown])) for target, clip in squares)
        right = sum(guess(counts, histories(clip[shown])) == target for target, clip in discs)
        return right / len(discs)

    return accuracy(slice(0, 3)), accuracy(slice(1, 2))
