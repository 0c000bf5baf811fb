"""Three ways to judge a model: rated pairs, analogies, and a task further downstream."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import cache

from fruitfly import correlate

from ...common.corpus import as_word, read_whole
from ...common.pairs import Pair, pair_words
from ..contexts import words
from ..measures import cosine
from ..toys.composition import average
from ..vectors import Vectors, unit

Similarity = Callable[[str, str], float]


Score = tuple[float, int]  # and how many items the model knows; the others are skipped


def rated_pairs(similarity: Similarity, known: Container[str], pairs: Iterable[Pair]) -> Score:
    """Spearman's ρ between the model's similarities and people's ratings.

    >>> size = {"cat": 4, "dog": 9, "lion": 190}
    >>> pairs = [("cat", "dog", 7), ("dog", "lion", 3), ("cat", "lion", 8), ("cat", "yak", 2)]
    >>> rated_pairs(lambda a, b: -abs(size[a] - size[b]), size, pairs)
    Evaluation(rho=-0.5, known=3)
    """
    pairs = list(pairs)
    itself = {word: word for word in pair_words(pairs) if word in known}  # `similarity` takes words
    return correlate(itself, similarity, pairs)


def nearest(similarity: Similarity, known: Iterable[str], word: str, topn: int) -> list[str]:
    """The other words that are most similar to this one, with ties by spelling.

    >>> size = {"cat": 4, "dog": 9, "lion": 190}
    >>> nearest(lambda a, b: -abs(size[a] - size[b]), size, "lion", topn=2)
    ['dog', 'cat']
    """
    others = sorted(set(known) - {word})
    return sorted(others, key=lambda other: -similarity(word, other))[:topn]


def analogy(similarity: Similarity, known: Iterable[str], a: str, b: str, c: str) -> str:
    """a is to b as c is to the other word x with the highest

        sim(x, b) - sim(x, a) + sim(x, c)

    With cosines, that is the word nearest to b - a + c for vectors of length 1.

    >>> v = {"paris": [1, 0, 1], "france": [1, 0, 0], "tokyo": [0, 1, 1], "japan": [0, 1, 0]}
    >>> v["kyoto"] = [0, 1, 0.9]
    >>> analogy(lambda x, y: cosine(v[x], v[y]), v, "paris", "france", "tokyo")
    'japan'
    """
    others = sorted(set(known) - {a, b, c})
    if not others:
        raise ValueError("the model knows no other word to answer with")
    return max(others, key=lambda x: similarity(x, b) - similarity(x, a) + similarity(x, c))


def analogies(
    similarity: Similarity, known: Collection[str], questions: Iterable[Sequence[str]]
) -> Score:
    """The share of right answers to questions (a, b, c, answer)."""
    covered = [question for question in questions if all(word in known for word in question)]
    if not covered:
        raise ValueError("the model knows all four words of no question")
    similarity = cache(similarity)
    right = sum(analogy(similarity, known, a, b, c) == answer for a, b, c, answer in covered)
    return right / len(covered), len(covered)


def read_analogies(path: str, encoding: str = "utf-8", tokenized: bool = False) -> list[list[str]]:
    """Google's format: four words a line. Lines that start with : or # are headings."""
    questions = []
    text = read_whole(path, encoding, "--pairs-encoding")
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and line.strip()[0] not in ":#":
            if len(line.split()) != 4:
                raise ValueError(f"{path}, line {number}: expected four words, found {line[:80]!r}")
            questions.append([as_word(word, tokenized) for word in line.split()])
    if not questions:
        raise ValueError(f"no analogies in {path}")
    return questions


def classify(
    vectors: Vectors, labelled: Mapping[str, Sequence[Sequence[str]]], tokens: Sequence[str]
) -> str:
    """The label whose example texts, on average, point most nearly the way of this text.

    Vectors learnt from unlabelled text let it place texts that share no word with
    any example. All the sentences here are model-written:

    >>> from ..contexts import sentence, tally
    >>> from ..vectors import dense
    >>> vectors = dense(tally(sentence('''The cat eats and sleeps. The dog eats and runs.
    ... The horse runs and sleeps. The piano plays a tune. The flute plays a song.
    ... The violin leads the tune and the song.''')))
    >>> labelled = {"animals": [["my", "cat"]], "music": [["her", "piano"]]}
    >>> texts = "a dog", "that horse", "his flute", "an old violin"
    >>> [classify(vectors, labelled, text.split()) for text in texts]
    ['animals', 'animals', 'music', 'music']
    """

    def embed(text: Sequence[str]) -> list[float]:
        known = [unit(vectors[word]) for word in words(text) if word in vectors]
        if not known:
            raise ValueError(f"no word of {' '.join(text)!r} has a vector")
        return unit(average(known))

    centres = {label: average([embed(t) for t in texts]) for label, texts in labelled.items()}
    text = embed(tokens)
    return max(centres, key=lambda label: cosine(text, centres[label]))
