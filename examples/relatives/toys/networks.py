"""Learning to compose, at toy size: a recursive network and a recurrent one.

Where composition.py fixes how two vectors are joined, a network learns it:

    parent = tanh(W [left; right; 1])

A recursive network applies that step up a parse tree. A recurrent one (Elman 1990)
applies it to the state so far and the next word. That is the same network on a tree
that always branches to the left, so the two share all their code here.

"Not" turns good into bad and bad into good, which no sum of word vectors can do:

>>> ratings = {"good": 1, "bad": -1, "very good": 1, "very bad": -1, "not good": -1, "not bad": 1}
>>> recurrent = train({chain(phrase.split()): rating for phrase, rating in ratings.items()})
>>> [round(rate_phrase(recurrent, chain(phrase.split()))) for phrase in ratings]
[1, -1, 1, -1, -1, 1]

Only the recursive network can give one string of words two meanings. Is
"minus one squared" 1 or -1?

>>> readings = {(("minus", "one"), "squared"): 1, ("minus", ("one", "squared")): -1}
>>> recursive = train(readings)
>>> [round(rate_phrase(recursive, tree)) for tree in readings]
[1, -1]

The slides' two recursive networks (Socher et al. 2012, 2013) enrich this step, with a
matrix for each word and with a tensor.
"""

import math
import random
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Union

from ..contexts import words
from ..vectors import Vector, Vectors, at_least, dot, plus

Tree = Union[str, tuple["Tree", "Tree"]]  # a word, or a left and a right part

START = "<start>"  # its vector is the recurrent network's state before the first word


class Network(NamedTuple):
    vectors: Vectors  # word -> d values
    W: list[list[float]]  # d rows of 2d + 1 values, of which the last is the bias
    readout: list[float]  # d values, which turn a phrase's vector into a rating


def chain(tokens: Iterable[str]) -> Tree:
    """The tree along which a recurrent network reads: the state so far, and the next word.

    >>> chain(["not", "bad"])
    (('<start>', 'not'), 'bad')
    """
    tree: Tree = START
    for word in words(tokens):
        tree = (tree, word)
    return tree


def leaves(tree: Tree) -> list[str]:
    """The words of a tree, from left to right.

    >>> leaves(("not", ("very", "bad")))
    ['not', 'very', 'bad']
    """
    if isinstance(tree, str):
        return [tree]
    left, right = tree
    return leaves(left) + leaves(right)


def compose(network: Network, tree: Tree) -> list[float]:
    """The vector of a phrase.

    >>> network = Network({"not": [1.0], "bad": [-1.0]}, W=[[2.0, 1.0, 0.0]], readout=[1.0])
    >>> round(compose(network, ("not", "bad"))[0], 3)  # tanh(2 - 1 + 0)
    0.762
    """
    if isinstance(tree, str):
        return network.vectors[tree]
    children = _children(network, tree)
    return [math.tanh(dot(row, children)) for row in network.W]


def _children(network: Network, tree: tuple[Tree, Tree]) -> list[float]:
    """[left; right; 1]"""
    left, right = tree
    return [*compose(network, left), *compose(network, right), 1.0]


def rate_phrase(network: Network, tree: Tree) -> float:
    """answer = readout · (the phrase's vector)

    >>> rate_phrase(Network({"bad": [2.0]}, W=[], readout=[-0.5]), "bad")
    -1.0
    """
    return dot(network.readout, compose(network, tree))


def loss(network: Network, tree: Tree, rating: float) -> float:
    """½ (answer - rating)²

    >>> loss(Network({"bad": [2.0]}, W=[], readout=[1.0]), "bad", rating=-1)
    4.5
    """
    return (rate_phrase(network, tree) - rating) ** 2 / 2


def gradient(network: Network, tree: Tree, rating: float) -> Network:
    """The slope of the loss for every number in the network, by back-propagation.

    The error at the root is (answer - rating) · readout. An error e at a parent p is
    δ = e (1 - p²) before the tanh, and then

        ∂/∂W = δ [left; right; 1]ᵀ,   the children's errors = Wᵀ δ

    >>> network = Network({"not": [1.0], "bad": [-2.0]}, W=[[2.0, 1.0, 0.0]], readout=[1.0])
    >>> gradient(network, ("not", "bad"), rating=1)  # p = 0, so δ = -1
    Network(vectors={'not': [-2.0], 'bad': [-1.0]}, W=[[-1.0, 2.0, -1.0]], readout=[0.0])
    """
    d = len(network.W)
    miss = rate_phrase(network, tree) - rating
    slopes = Network(
        vectors={word: [0.0] * d for word in leaves(tree)},
        W=[[0.0] * (2 * d + 1) for _ in range(d)],
        readout=plus([0.0] * d, miss, compose(network, tree)),
    )

    def send_down(node: Tree, error: Vector) -> None:
        if isinstance(node, str):
            slopes.vectors[node] = plus(slopes.vectors[node], 1, error)
            return
        delta = [e * (1 - p**2) for e, p in zip(error, compose(network, node))]
        children = _children(network, node)
        for k in range(d):
            slopes.W[k] = plus(slopes.W[k], delta[k], children)
        below = [dot(delta, column) for column in zip(*network.W)]
        send_down(node[0], below[:d])
        send_down(node[1], below[d : 2 * d])

    send_down(tree, [miss * weight for weight in network.readout])
    return slopes


def train(
    ratings: Mapping[Tree, float],
    dimensions: int = 4,
    epochs: int = 200,
    rate: float = 0.1,
    seed: int = 0,
) -> Network:
    """Learn all the numbers together, from phrases that are rated from about -1 to 1."""
    at_least(1, dimensions=dimensions, epochs=epochs)
    rng = random.Random(seed)

    def start(size: int) -> list[float]:
        return [rng.uniform(-1, 1) for _ in range(size)]

    vocabulary = sorted({word for tree in ratings for word in leaves(tree)})
    vectors = {word: start(dimensions) for word in vocabulary}
    W = [start(2 * dimensions + 1) for _ in range(dimensions)]
    readout = start(dimensions)
    network = Network(vectors, W, readout)
    for _ in range(epochs):
        for tree, rating in ratings.items():
            slopes = gradient(network, tree, rating)
            for word, slope in slopes.vectors.items():
                vectors[word] = plus(vectors[word], -rate, slope)
            for k, slope in enumerate(slopes.W):
                W[k] = plus(W[k], -rate, slope)
            readout[:] = plus(readout, -rate, slopes.readout)
    return network
