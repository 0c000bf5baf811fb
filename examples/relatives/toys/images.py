"""Inpainting and denoising as targets and contexts: a pixel among its neighbours.

This shows the objectives on pictures made of characters. It is no autoencoder:
the guessing is prediction.py's naive Bayes.

>>> from ..contexts import tally
>>> stripes = ["#.#.#.#."] * 8
>>> inpaint(tally(masked_pixels(stripes)), ["#.#.#", "#???#", "#???#", "#.#.#"])
['#.#.#', '#.#.#', '#.#.#', '#.#.#']

Noise is a mask that does not say where it is, so every pixel is guessed again:

>>> counts = tally(o for seed in range(9) for o in noisy_pixels(stripes, 0.1, seed))
>>> denoise(counts, ["#.#.#", "###.#", "#.#..", "#.#.#"])
['#.#.#', '#.#.#', '#.#.#', '#.#.#']
"""

import random
from collections.abc import Iterator, Sequence
from itertools import product

from fruitfly import Counts

from ..contexts import Observation
from .prediction import MASK, guess

Image = Sequence[Sequence[str]]  # rows of characters


def _places(image: Image) -> list[tuple[int, int]]:
    if isinstance(image, str) or len(set(map(len, image))) != 1:
        raise ValueError("an image must be a list of rows of one length")
    return list(product(range(len(image)), range(len(image[0]))))


def patch(image: Image, y: int, x: int, centre: bool = False) -> dict[str, float]:
    """The unmasked pixels of the 3 × 3 square around (y, x), each with its offset.

    >>> patch(["#.", "?#"], 0, 0)
    {'.@0,1': 1, '#@1,1': 1}
    """
    return {
        f"{image[y + dy][x + dx]}@{dy},{dx}": 1
        for dy, dx in product((-1, 0, 1), repeat=2)
        if 0 <= y + dy < len(image) and 0 <= x + dx < len(image[0])
        if (centre or dy or dx) and image[y + dy][x + dx] != MASK
    }


def masked_pixels(image: Image) -> Iterator[Observation]:
    """The target is a pixel, and its contexts are its neighbours."""
    return ((image[y][x], patch(image, y, x)) for y, x in _places(image))


def noisy_pixels(image: Image, share: float, seed: int = 0) -> Iterator[Observation]:
    """The target is a clean pixel, and its contexts come from a copy with a share redrawn."""
    if not 0 <= share <= 1:
        raise ValueError(f"share must be from 0 to 1, not {share}")
    places, rng = _places(image), random.Random(seed)
    shades = sorted({pixel for row in image for pixel in row})
    noisy = [[rng.choices(shades)[0] if rng.random() < share else p for p in row] for row in image]
    return ((image[y][x], patch(noisy, y, x, centre=True)) for y, x in places)


def inpaint(counts: Counts, image: Image) -> list[str]:
    """Fill each ?, always taking next the one with the most known neighbours."""
    holes = [(y, x) for y, x in _places(image) if image[y][x] == MASK]
    canvas = [list(row) for row in image]
    while holes:
        y, x = max(holes, key=lambda place: len(patch(canvas, *place)))
        canvas[y][x] = guess(counts, patch(canvas, y, x))
        holes.remove((y, x))
    return ["".join(row) for row in canvas]


def denoise(counts: Counts, image: Image) -> list[str]:
    """Guess every pixel from the noisy square around it."""
    canvas = [list(row) for row in image]
    for y, x in _places(image):
        canvas[y][x] = guess(counts, patch(image, y, x, centre=True))
    return ["".join(row) for row in canvas]
