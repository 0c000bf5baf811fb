"""Graphs as text: DeepWalk (Perozzi et al. 2014) and node2vec (Grover & Leskovec 2016).

A random walk is a sentence whose words are nodes. Both papers hand the walks to
skip-gram, but any word model will do. Here a fly finds two triangles that one
edge, c–x, joins:

>>> from .contexts import feed
>>> from fruitfly import Fly
>>> graph = undirected(["ab", "ac", "bc", "cx", "xy", "xz", "yz"])
>>> fly = feed(Fly(f="ppmi"), walk_contexts(deepwalk(graph), size=2))
>>> fly.similarity("a", "b") > fly.similarity("a", "y")
True
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .contexts import Observation, window
from .vectors import at_least

Graph = Mapping[str, Sequence[str]]  # node -> the nodes that it leads to


def undirected(edges: Iterable[Sequence[str]]) -> Graph:
    """
    >>> undirected([("cat", "pet"), ("dog", "pet")])
    {'cat': ['pet'], 'pet': ['cat', 'dog'], 'dog': ['pet']}
    """
    graph: dict[str, list[str]] = {}
    for a, b in edges:
        graph.setdefault(a, []).append(b)
        graph.setdefault(b, []).append(a)
    return graph


def bias(graph: Graph, previous: str, following: str, p: float, q: float) -> float:
    """node2vec's weight for a step: 1/p to go back, 1 to stay as near, 1/q to move away.

    >>> graph = undirected(["ab", "ac", "bc", "cx"])
    >>> {node: bias(graph, "a", node, p=4, q=0.5) for node in graph["c"]}  # having gone a → c
    {'a': 0.25, 'b': 1.0, 'x': 2.0}
    """
    return 1 / p if following == previous else 1.0 if following in graph[previous] else 1 / q


def node2vec(
    graph: Graph, p: float, q: float, walks: int = 10, length: int = 20, seed: int = 0
) -> Iterator[list[str]]:
    """`walks` walks from each node. A walk ends early at a node that leads nowhere."""
    at_least(1, walks=walks, length=length)
    if not (p > 0 and q > 0):
        raise ValueError(f"p and q must be above 0, not {p} and {q}")
    rng = random.Random(seed)
    for start in list(graph) * walks:
        walk = [start]
        while len(walk) < length and (ahead := graph.get(walk[-1])):
            weights = [bias(graph, walk[-2], x, p, q) for x in ahead] if len(walk) > 1 else None
            walk += rng.choices(ahead, weights)
        yield walk


def deepwalk(graph: Graph, walks: int = 10, length: int = 20, seed: int = 0) -> Iterator[list[str]]:
    """Every neighbour is as likely as any other.

    >>> list(deepwalk({"egg": ["hen"], "hen": ["egg"]}, walks=1, length=3))
    [['egg', 'hen', 'egg'], ['hen', 'egg', 'hen']]
    """
    return node2vec(graph, 1, 1, walks, length, seed)


def walk_contexts(walks: Iterable[Sequence[str]], size: int = 5) -> Iterator[Observation]:
    """Windows that stop at the end of each walk."""
    for walk in walks:
        yield from window(walk, size)
