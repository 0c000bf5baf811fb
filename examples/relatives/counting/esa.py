"""ESA, Explicit Semantic Analysis (Gabrilovich & Markovitch 2007).

Each article is a topic, and a word is its tf-idf weight in every article. Words
are compared with `measures.sparse_cosine`.
"""

from collections.abc import Iterable, Mapping, Sequence

from fruitfly import Counts

from ..contexts import document, tally, words
from ..vectors import transpose
from ..weighting import Scheme, tf_idf, weigh


def esa(
    articles: Mapping[str, Sequence[str]], shortest: int = 0, scheme: Scheme = tf_idf
) -> Counts:
    """word -> article -> weight, from the articles of at least `shortest` words.

        w = ln(times the word is in the article) · ln(articles / articles with the word)

    A word that weighs nothing anywhere has no row. The original also drops
    articles that few others link to; plain text has no links.

    >>> articles = {"Rodent": "a mouse is a mouse".split(), "Button": "a button".split()}
    >>> {word: round(row["Rodent"], 3) for word, row in esa(articles).items()}  # ln 2 · ln 2
    {'mouse': 0.48}
    """
    long = {name: text for name, text in articles.items() if len(text) >= shortest}
    return transpose(weigh(transpose(tally(document(long))), scheme))


def interpret(rows: Counts, tokens: Iterable[str]) -> dict[str, float]:
    """A phrase is the average of its known words, and its top article is its sense.

    The slides' example, where they round .525 to .50:

    >>> titles = "Rodent", "Computing", "Mickey", "Button", "Janson", "Drag and drop"
    >>> rows = {
    ...     "mouse": dict(zip(titles, [0.95, 0.89, 0.81, 0.50, 0.01, 0.60])),
    ...     "button": dict(zip(titles, [0.10, 0.81, 0.20, 0.95, 0.89, 0.70])),
    ... }
    >>> phrase = interpret(rows, ["mouse", "button"])
    >>> [round(phrase[title], 3) for title in titles], max(phrase, key=phrase.get)
    ([0.525, 0.85, 0.505, 0.725, 0.45, 0.65], 'Computing')

    Read the other way, the matrix says what an article is about:

    >>> panther = {"cat": 0.83, "leopard": 0.72, "jaguar": 0.65, "animal": 0.92, "button": 0.01}
    >>> interpret(transpose({"Panther": panther}), ["leopard"])
    {'Panther': 0.72}
    """
    known = [rows[word] for word in words(tokens) if word in rows]
    if not known:
        raise ValueError("none of these words has a row")
    total = tally(("phrase", row) for row in known)["phrase"]
    return {article: weight / len(known) for article, weight in total.items()}
