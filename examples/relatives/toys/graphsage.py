"""GraphSAGE's mean of neighbours (Hamilton, Ying & Leskovec 2017), at toy size.

DeepWalk learns a vector for each node, and so has none for a new one. GraphSAGE learns
vectors for features instead. A node is the target, and its contexts are its own features
and the mean of its neighbours'. As in skip-gram, learning pulls linked nodes together.

We train on one network of papers, and look for hidden citations in another. The baseline
is the same learner without the neighbours. How often does a citation outscore a random
pair of papers? Guessing gets .5, and knowing each paper's subject would get about .88.

>>> [trial(seed, neighbours=True) for seed in range(3)]
[0.71, 0.66, 0.72]
>>> [trial(seed, neighbours=False) for seed in range(3)]
[0.65, 0.61, 0.58]

It leaves out the sampling of neighbours, the random walks, the non-linearity and all
layers but the first.
"""

import random
from collections.abc import Mapping, Sequence

from ..contexts import tally
from ..fitting.sgns import sigmoid
from ..vectors import Row, Vectors, dot, plus, weighted_sum
from ..walks import Graph, undirected

_Link = tuple[str, str]


def node_contexts(graph: Graph, features: Mapping[str, Row], node: str) -> Row:
    """The node's own features, and the mean of its neighbours' under other names.

    >>> node_contexts({"a": ["b", "c"]}, {"a": {"fly": 1}, "b": {"fly": 1}, "c": {"bee": 1}}, "a")
    {'fly': 1, 'near fly': 0.5, 'near bee': 0.5}
    """
    near = graph.get(node, [])
    total = tally((node, features[other]) for other in near).get(node, {})
    return {**features[node], **{f"near {name}": x / len(near) for name, x in total.items()}}


def train(contexts: Mapping[str, Row], links: Sequence[_Link], rng: random.Random) -> Vectors:
    """A vector W for each context. A node is z = Σ x W, and σ(z · z') should predict a link."""
    names, nodes = dict.fromkeys(name for row in contexts.values() for name in row), list(contexts)
    W = {name: [0.2 * (rng.random() - 0.5) for _ in range(4)] for name in names}
    for a, linked in rng.choices(links, k=600):
        for b, label in (linked, 1), (rng.choice(nodes), 0):
            z_a, z_b = weighted_sum(contexts[a], W), weighted_sum(contexts[b], W)
            g = 0.03 * (label - sigmoid(dot(z_a, z_b)))
            for node, z_other in (a, z_b), (b, z_a):
                for name, x in contexts[node].items():
                    W[name] = plus(W[name], g * x, z_other)
    return W


def _papers(rng: random.Random) -> tuple[dict[str, Row], list[_Link]]:
    """80 papers, which cite within their subject. Each has one word, often the subject's."""
    subjects = [[f"{subject}{k}" for k in range(20)] for subject in "abcd"]
    features: dict[str, Row] = {}
    links = []
    for word, papers in zip("abcd", subjects):
        for paper in papers:
            features[paper] = {word if rng.random() < 0.5 else rng.choice("abcd"): 1}
        links += [(a, b) for a in papers for b in papers if a < b and rng.random() < 0.5]
    return features, rng.sample(links, len(links))


def trial(seed: int, neighbours: bool) -> float:
    """The experiment at the top of this file."""
    rng = random.Random(seed)
    (old, old_links), (new, new_links) = _papers(rng), _papers(rng)
    hidden, shown = new_links[:100], new_links[100:]
    random_pairs = [rng.sample(list(new), 2) for _ in range(100)]

    def described(features: dict[str, Row], links: list[_Link]) -> dict[str, Row]:
        graph = undirected(links if neighbours else [])
        return {node: node_contexts(graph, features, node) for node in features}

    W = train(described(old, old_links), old_links, rng)
    z = {node: weighted_sum(row, W) for node, row in described(new, shown).items()}
    cited, others = ([dot(z[a], z[b]) for a, b in pairs] for pairs in (hidden, random_pairs))
    wins = sum((x > y) + (x == y) / 2 for x in cited for y in others)
    return round(wins / (len(cited) * len(others)), 2)
