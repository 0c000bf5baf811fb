"""word2vec's continuous bag of words, or CBOW (Mikolov et al. 2013).

Skip-gram guesses each context from the target. CBOW turns that round, and guesses
the target from the mean of its contexts' vectors. It takes one step per window
rather than one per pair, so it is faster, and learns less from a rare word.

Words that help to guess the same targets end up alike:

>>> from ..measures import cosine
>>> text = "my cat eats fish . my dog eats meat . her piano plays tunes .".split() * 100
>>> inputs, outputs = cbow(text, dimensions=8, window=1, sample=0)
>>> max(["dog", "piano", "fish"], key=lambda word: cosine(inputs["cat"], inputs[word]))
'dog'
"""

from collections.abc import Iterable, Sequence

from ..toys.composition import average
from ..vectors import Vector, Vectors, at_least, plus
from . import sgns


def objective(near: Sequence[Vector], target: Vector, negatives: Iterable[Vector]) -> float:
    """ln σ(h · target) + Σ_k ln σ(-h · negative_k), where h is the mean of the window.

    >>> round(objective([[1.0], [-1.0]], [5.0], [[7.0]]), 3)  # h = 0: two coin tosses
    -1.386
    """
    return sgns.objective(average(near), target, negatives)


def step(
    inputs: Vectors,
    outputs: Vectors,
    near: Sequence[str],
    target: str,
    negatives: Iterable[str],
    rate: float,
) -> None:
    """One step up the objective, in place: skip-gram's step, with h for the word.

    The gradient gives each of the window's n words 1/n of h's move. word2vec and
    gensim give each the whole move, and so does this.

    >>> inputs, outputs = {"brown": [1.0], "jumps": [-1.0]}, {"fox": [2.0], "dog": [0.0]}
    >>> step(inputs, outputs, ["brown", "jumps"], "fox", ["dog"], rate=0.5)
    >>> inputs  # h moves by rate · (1 - σ(0)) · 2
    {'brown': [1.5], 'jumps': [-0.5]}
    """
    h = average([inputs[word] for word in near])
    moved = {"h": h}
    sgns.step(moved, outputs, "h", target, negatives, rate)
    move = plus(moved["h"], -1, h)
    for word in near:
        inputs[word] = plus(inputs[word], 1, move)


def cbow(
    tokens: Iterable[str],
    dimensions: int = 32,
    window: int = 5,
    negatives: int = 5,
    epochs: int = 5,
    sample: float = 1e-3,
    power: float = 0.75,
    rate: float = 0.05,
    seed: int = 0,
) -> tuple[Vectors, Vectors]:
    """The input and the output vectors. Compare words by the cosine of their inputs.

    The settings are those of `sgns.skip_gram`, with twice its rate.
    """
    at_least(1, dimensions=dimensions, window=window, negatives=negatives, epochs=epochs)
    at_least(0, rate=rate)
    sampler = sgns.Sampler(tokens, sample, power, seed)
    inputs, outputs = sampler.first_vectors(dimensions)
    for target, near, done in sampler.windows(window, epochs):
        if near:  # a text of one word has no window
            step(inputs, outputs, near, target, sampler.negatives(negatives), rate * (1 - done))
    return inputs, outputs
