"""JoBimText (Biemann & Riedl 2013).

Punch a hole, @, in any tuple: the word taken out is the target (jo), and what is
left is its context (bim). Keep each word's best contexts by LMI, and call two
words similar by how many they share. The slides swap those two roles.
"""

from collections.abc import Iterable, Iterator, Sequence

from fruitfly import Counts

from ..contexts import Observation, words
from ..syntax import Sentence, arcs
from ..vectors import Row, at_least
from ..weighting import Cell, mi, weigh


def holing(parts: Sequence[str], first: int = 0) -> Iterator[Observation]:
    """A hole at each place from `first` on.

    >>> dict(holing(("nsubj", "gave", "I"), first=1))
    {'gave': {'(nsubj, @, I)': 1}, 'I': {'(nsubj, gave, @)': 1}}
    >>> dict(holing(("prep_to", "gave", "girl"), first=1))
    {'gave': {'(prep_to, @, girl)': 1}, 'girl': {'(prep_to, gave, @)': 1}}
    """
    for k in range(first, len(parts)):
        yield parts[k], {f"({', '.join([*parts[:k], '@', *parts[k + 1 :]])})": 1}


def ngram_holing(tokens: Iterable[str], n: int) -> Iterator[Observation]:
    """Holes in every run of n words.

    >>> holes = list(ngram_holing("I gave a book to the girl".split(), 4))
    >>> holes[:2]
    [('I', {'(@, gave, a, book)': 1}), ('gave', {'(I, @, a, book)': 1})]
    >>> holes[-2:]
    [('the', {'(book, to, @, girl)': 1}), ('girl', {'(book, to, the, @)': 1})]
    """
    at_least(2, n=n)
    text = words(tokens)
    for k in range(len(text) - n + 1):
        yield from holing(text[k : k + n])


def dependency_holing(sentences: Iterable[Sentence]) -> Iterator[Observation]:
    """Holes in every (relation, head, dependent).

    >>> from ..syntax import Token
    >>> dict(dependency_holing([[Token("a", "DET", 2, "det"), Token("book", "NOUN", 0, "root")]]))
    {'book': {'(det, @, a)': 1}, 'a': {'(det, book, @)': 1}}
    """
    for relation, head, dependent in arcs(sentences):
        yield from holing((relation, head.lemma, dependent.lemma), first=1)


def lmi(c: Cell) -> float:
    """Lexicographer's mutual information: w = f_ij · MI.

    >>> from ..weighting import DOG_BARK
    >>> round(lmi(DOG_BARK), 3)  # 6 · ln 2.5
    5.498
    """
    return c.f_ij * mi(c)


def jobimtext(counts: Counts, keep: int = 1000) -> Counts:
    """Each word's `keep` contexts of highest positive LMI, best first.

    >>> rows = jobimtext({"dog": {"bark": 6, "run": 2}, "cat": {"run": 8}, "car": {"run": 4}})
    >>> {word: list(row) for word, row in rows.items()}
    {'dog': ['bark'], 'cat': ['run'], 'car': ['run']}
    """
    at_least(1, keep=keep)
    return {
        word: {c: row[c] for c in sorted(row, key=lambda c: (-row[c], c))[:keep] if row[c] > 0}
        for word, row in weigh(counts, lmi).items()
    }


def shared_contexts(u: Row, v: Row) -> float:
    """The similarity of two such rows.

    >>> shared_contexts({"run": 2.9, "purr": 4.1}, {"run": 1.4, "honk": 3.2})
    1
    """
    return len(u.keys() & v.keys())
