"""Language modelling as targets and contexts: hide a word, and guess it from the rest.

This shows the objectives. It is not ELMo or BERT: they guess with deep networks
that read whole sentences, and this file guesses with naive Bayes over counts.

>>> fox = "the quick brown fox jumps over the lazy dog".split()
>>> counts = tally(masked(fox * 20))
>>> guess(counts, seen("the quick ? fox jumps".split(), 2, [-2, -1, 1, 2]))
'brown'

Reading forwards, the word after "the" is a toss-up. Reading backwards settles it:

>>> counts = tally(bidirectional(fox * 20, reach=1))
>>> [round(chances(counts, context)["lazy"], 1) for context in ({"the@-1": 1}, {"dog@1": 1})]
[0.5, 1.0]
"""

import math
import random
from collections.abc import Iterable, Iterator, Sequence

from fruitfly import Counts

from ..contexts import Observation, tally, words
from ..fitting.softmax import softmax
from ..vectors import Row, at_least

MASK = "?"


def seen(text: Sequence[str], k: int, offsets: Iterable[int]) -> dict[str, float]:
    """What can be seen from place k: each word with its offset, unless it is masked.

    >>> seen(["?", "quick", "brown", "fox"], 2, [-2, -1, 1, 2])
    {'quick@-1': 1, 'fox@1': 1}
    """
    inside = [d for d in offsets if 0 <= k + d < len(text)]
    return {f"{text[k + d]}@{d}": 1 for d in inside if text[k + d] != MASK}


def forward(tokens: Iterable[str], reach: int = 2) -> Iterator[Observation]:
    """P(s) = Π P(s_i | s_1 … s_i-1), looking back `reach` words.

    >>> list(forward("the quick brown".split()))
    [('the', {}), ('quick', {'the@-1': 1}), ('brown', {'the@-2': 1, 'quick@-1': 1})]
    """
    at_least(1, reach=reach)
    text = words(tokens)
    return ((word, seen(text, k, range(-reach, 0))) for k, word in enumerate(text))


def bidirectional(tokens: Iterable[str], reach: int = 2) -> Iterator[Observation]:
    """ELMo's objective, Π P(s_i | words before) · P(s_i | words after): two separate guesses.

    >>> list(bidirectional("lazy dog".split()))
    [('lazy', {}), ('dog', {'lazy@-1': 1}), ('lazy', {'dog@1': 1}), ('dog', {})]
    """
    text = words(tokens)
    yield from forward(text, reach)
    yield from ((word, seen(text, k, range(1, reach + 1))) for k, word in enumerate(text))


def masked(
    tokens: Iterable[str], reach: int = 2, share: float = 0.15, seed: int = 0
) -> Iterator[Observation]:
    """BERT's objective: mask a share of the words, and guess each from both sides at once.

    >>> list(masked("the quick brown fox jumps over".split(), reach=1, share=0.3))
    [('fox', {'brown@-1': 1, 'jumps@1': 1})]
    """
    at_least(1, reach=reach)
    if not 0 < share < 1:
        raise ValueError(f"share must be above 0 and below 1, not {share}")
    text, rng = words(tokens), random.Random(seed)
    hidden = {k for k in range(len(text)) if rng.random() < share}
    shown = [MASK if k in hidden else word for k, word in enumerate(text)]
    return ((text[k], seen(shown, k, range(-reach, reach + 1))) for k in sorted(hidden))


def chances(counts: Counts, contexts: Row, smoothing: float = 0.01) -> dict[str, float]:
    """P(target | contexts) ∝ P(target) · Π P(context | target), over the known contexts.

    >>> P = chances({"dog": {"lazy@-1": 3}, "fox": {"lazy@-1": 1, "brown@-1": 4}}, {"lazy@-1": 1})
    >>> round(P["dog"], 2)
    0.75
    """
    known = {context for row in counts.values() for context in row}
    if not known:
        raise ValueError("nothing was counted, so there is nothing to guess from")
    scores = {}
    for target, row in counts.items():
        total = sum(row.values()) + smoothing * len(known)
        terms = [math.log((row.get(c, 0) + smoothing) / total) for c in contexts if c in known]
        scores[target] = math.log(total) + sum(terms)
    return softmax(scores)


def guess(counts: Counts, contexts: Row) -> str:
    """The likeliest target."""
    P = chances(counts, contexts)
    return max(P, key=P.__getitem__)


def log_likelihood(training: Iterable[Observation], test: Iterable[Observation]) -> float:
    """Σ ln P(target | contexts): what each of the three objectives wants to be high.

    >>> text = "the lazy dog".split()
    >>> right, wrong = forward(text), forward(text[::-1])
    >>> log_likelihood(forward(text * 9), right) > log_likelihood(forward(text * 9), wrong)
    True
    """
    counts, total = tally(training), 0.0
    for target, contexts in test:
        if target not in counts:
            raise ValueError(f"{target!r} was never a target in training")
        total += math.log(chances(counts, contexts)[target])
    return total
