"""Contexts that need no parser. syntax.py has those that do.

Every kind of context, here and in the other files, is a stream of observations:
a target with the contexts of one occurrence. `tally` adds such a stream up into
a matrix, and `feed` gives it to a fly.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from fruitfly import Counts, Fly, tokenize

from ..common.stop_words import FUNCTION_WORDS
from .vectors import Row, at_least

Observation = tuple[str, Row]

STOP_WORDS = frozenset(FUNCTION_WORDS)
PATTERNS = ("such as", "including", "especially", "and other", "or other")  # after Hearst (1992)


def tally(observations: Iterable[Observation]) -> Counts:
    """The target × context matrix.

    >>> tally([("dog", {"bark": 1}), ("dog", {"bark": 1, "park": 1})])
    {'dog': {'bark': 2, 'park': 1}}
    """
    counts: Counts = {}
    for target, contexts in observations:
        row = counts.setdefault(target, {})
        for context, value in contexts.items():
            row[context] = row.get(context, 0) + value
    return counts


def feed(fly: Fly, observations: Iterable[Observation]) -> Fly:
    """Let a fly learn from any kind of context.

    >>> fly = feed(Fly(), document({"pets": ["cat", "dog"], "music": ["piano"]}))
    >>> fly.most_similar("cat", topn=1), fly.explain(["cat"], k=1)[0][0]
    ([('dog', 1.0)], 'pets')
    """
    for target, contexts in observations:
        fly.observe(target, contexts)
    return fly


def words(tokens: Iterable[str]) -> list[str]:
    """The tokens as a list. A bare string would otherwise be read as letters."""
    if isinstance(tokens, str):
        raise TypeError("expected words, not one string: use tokenize(text)")
    return list(tokens)


def document(documents: Mapping[str, Sequence[str]]) -> Iterator[Observation]:
    """The context is the name of the document.

    >>> text = "The silhouette of the sun beyond the bay; the sun still glitters."
    >>> tally(document({"DOC1": tokenize(text)}))["sun"]
    {'DOC1': 2}
    """
    for name, tokens in documents.items():
        for word, times in Counter(words(tokens)).items():
            yield word, {name: times}


def sentence(text: str, stop: Container[str] = STOP_WORDS) -> Iterator[Observation]:
    """The contexts are the other content words of the sentence, which ends at . ! or ?

    The slides' dog. Their table leaves out "put", which is a verb like "barked".

    >>> text = '''The dog barked in the park.
    ... The owner of the dog put him on the leash since he barked.'''
    >>> tally(sentence(text))["dog"]
    {'barked': 2, 'park': 1, 'owner': 1, 'put': 1, 'leash': 1}
    """
    for part in re.split(r"[.!?][\"'”’)]*\s", text):
        tokens = tokenize(part)
        yield from content_window(tokens, len(tokens), stop)


def around(text: Sequence[str], k: int, reach: int) -> list[str]:
    """The words up to `reach` places from place k.

    >>> around("the quick brown fox jumps over the lazy dog".split(), 3, reach=2)
    ['quick', 'brown', 'jumps', 'over']
    """
    return [*text[max(0, k - reach) : k], *text[k + 1 : k + 1 + reach]]


def window(tokens: Iterable[str], size: int) -> Iterator[Observation]:
    """The contexts are the words up to `size` places away, as in `Fly.read`.

    >>> tally(window(tokenize("the silhouette of the sun beyond a bay"), 2))["sun"]
    {'of': 1, 'the': 1, 'beyond': 1, 'a': 1}
    """
    at_least(0, size=size)
    text = words(tokens)
    for k, word in enumerate(text):
        yield word, Counter(around(text, k, size))


def pairs_within(tokens: Iterable[str], size: int) -> Iterator[tuple[str, str, int]]:
    """Each word, a word up to `size` places after it, and their distance.

    >>> list(pairs_within("cats often purr".split(), 2))
    [('cats', 'often', 1), ('cats', 'purr', 2), ('often', 'purr', 1)]
    """
    at_least(1, size=size)
    text = words(tokens)
    for k, word in enumerate(text):
        for distance, later in enumerate(text[k + 1 : k + 1 + size], 1):
            yield word, later, distance


def content_window(
    tokens: Iterable[str], size: int, stop: Container[str] = STOP_WORDS
) -> Iterator[Observation]:
    """A window over the text without its stop words, so that it reaches further.

    >>> tally(content_window(tokenize("the silhouette of the sun beyond a bay"), 2))["sun"]
    {'silhouette': 1, 'beyond': 1, 'bay': 1}
    """
    return window([word for word in words(tokens) if word not in stop], size)


def pattern(
    tokens: Iterable[str], links: Iterable[str] = PATTERNS, stop: Container[str] = STOP_WORDS
) -> Iterator[Observation]:
    """Where a linking phrase joins two content words, each has the rest as its context.

    Such contexts are rare but precise. These say that cats and dogs are kinds of pet:

    >>> counts = tally(pattern(tokenize("Pets such as cats purr. Pets such as dogs bark.")))
    >>> counts["cats"], counts["dogs"]
    ({'pets such as _': 1}, {'pets such as _': 1})
    >>> counts["pets"]
    {'_ such as cats': 1, '_ such as dogs': 1}
    """
    if isinstance(links, str):
        raise TypeError("expected a list of linking phrases, not one string")
    text = words(tokens)
    for link in links:
        between = link.split()
        for k in range(len(text) - len(between) - 1):
            left, *middle, right = text[k : k + len(between) + 2]
            if middle == between and left not in stop and right not in stop:
                yield left, {f"_ {link} {right}": 1}
                yield right, {f"{left} {link} _": 1}
