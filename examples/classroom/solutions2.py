"""Lab 2: what is a context? You need only Python.

Read lab2.md as you go. Replace each `raise NotImplementedError` with your answer, and
leave your arguments as they came. Then, in this file's folder:

    python3 check.py --lab 2            (on Windows: py instead of python3)
    python3 check.py --lab 2 --only 3
    python3 look.py --only 3            (draws what your answer does to a real text)

Stars show the difficulty. A "row" is a dict from a context to a number. A context that
is missing from a row counts as 0.
"""

from __future__ import annotations

import math


def weighted_window(tokens: list[str], k: int, size: int) -> dict[str, float]:
    """1. (**) Return the row for the token at place k: the words at most `size` places away.

    Look both ways. A word d places away adds 1 / d, each time that it stands there.
    For ["a", "b", "c", "b"], k = 2 and size 2: {"a": 0.5, "b": 2.0}.
    """
    # BEGIN SOLUTION
    row: dict[str, float] = {}
    for place in range(max(0, k - size), min(len(tokens), k + size + 1)):
        if place != k:
            row[tokens[place]] = row.get(tokens[place], 0) + 1 / abs(place - k)
    return row
    # END SOLUTION


def sided_contexts(tokens: list[str], k: int) -> list[str]:
    """2. (*) Return the two words next to place k, each with a _ where token k would stand.

    The first token has nothing before it, and the last has nothing after it.
    For ["the", "cat", "eats"] and k = 1: ["the _", "_ eats"].
    """
    # BEGIN SOLUTION
    contexts = []
    if k > 0:
        contexts.append(f"{tokens[k - 1]} _")
    if k + 1 < len(tokens):
        contexts.append(f"_ {tokens[k + 1]}")
    return contexts
    # END SOLUTION


def passage_counts(tokens: list[str], length: int) -> dict[str, dict[int, int]]:
    """3. (**) Cut the text into passages of `length` tokens, and count each word in each.

    Passages are numbered from 0, and the last may be shorter. Return a row for each word.
    For ["a", "a", "b", "a", "c"] and length 2: {"a": {0: 2, 1: 1}, "b": {1: 1}, "c": {2: 1}}.
    """
    # BEGIN SOLUTION
    rows: dict[str, dict[int, int]] = {}
    for place, word in enumerate(tokens):
        row = rows.setdefault(word, {})
        passage = place // length
        row[passage] = row.get(passage, 0) + 1
    return rows
    # END SOLUTION


def tf_idf(rows: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """4. (**) Return new rows, with each count multiplied by ln(N / n).

    N is the number of rows, and n is the number of rows that hold that context.
    For {"cat": {"the": 5, "purr": 3}, "dog": {"the": 4}}, "the" is in both rows and "purr" in
    one: {"cat": {"the": 0, "purr": 3 * ln 2}, "dog": {"the": 0}}.
    """
    # BEGIN SOLUTION
    n: dict[str, int] = {}
    for row in rows.values():
        for context in row:
            n[context] = n.get(context, 0) + 1
    return {
        word: {context: count * math.log(len(rows) / n[context]) for context, count in row.items()}
        for word, row in rows.items()
    }
    # END SOLUTION


def jaccard(u: dict[str, float], v: dict[str, float]) -> float:
    """5. (*) Return the sum of the smaller values over the sum of the larger values.

    Compare the two rows at every context that is in either. Two empty rows score 0.
    For {"a": 3, "b": 1} and {"a": 2, "c": 4}: (2 + 0 + 0) / (3 + 1 + 4) = 0.25.
    """
    # BEGIN SOLUTION
    values = [(u.get(context, 0), v.get(context, 0)) for context in {**u, **v}]
    larger = sum(map(max, values))
    return sum(map(min, values)) / larger if larger else 0.0
    # END SOLUTION


def random_index(
    row: dict[str, float], index: dict[str, dict[int, int]], dimensions: int
) -> list[float]:
    """6. (**) Return a list of `dimensions` numbers: the sum of value * index vector.

    index[context] is that context's vector, as a dict from a place to 1 or -1. It is 0 elsewhere.
    For {"a": 2, "b": 5}, {"a": {0: 1, 2: -1}, "b": {2: 1}} and 4 dimensions: [2, 0, 3, 0].
    """
    # BEGIN SOLUTION
    vector = [0.0] * dimensions
    for context, value in row.items():
        for place, sign in index[context].items():
            vector[place] += value * sign
    return vector
    # END SOLUTION


def svd_vectors(
    U: dict[str, list[float]], sigma: list[float], k: int, power: float
) -> dict[str, list[float]]:
    """7. (*) Return each word's first k values, with value i multiplied by sigma[i] ** power.

    For {"cat": [0.5, 0.2, 0.1]}, sigma = [16, 4, 1], k = 2 and power 0.5: {"cat": [2.0, 0.4]}.
    """
    # BEGIN SOLUTION
    return {word: [u[i] * sigma[i] ** power for i in range(k)] for word, u in U.items()}
    # END SOLUTION


def sigmoid(x: float) -> float:
    """1 / (1 + e^-x), ready for you to use. It turns any number into a chance."""
    return 0.5 + 0.5 * math.tanh(x / 2)


def skip_gram_step(
    t: list[float], c: list[float], label: int, rate: float
) -> tuple[list[float], list[float]]:
    """8. (***) Return a word's vector t and a context's vector c after one step of learning.

    label is 1 if the two met in the text, and 0 if the context was drawn at random.
    The model's guess is sigmoid(the dot product of t and c), and g = rate * (label - guess).
    The new t is t + g * c, and the new c is c + g * t, both made from the old vectors.
    For t = [1, 0], c = [0, 2], label 1 and rate 0.2, g is 0.1: ([1, 0.2], [0.1, 2]).
    """
    # BEGIN SOLUTION
    guess = sigmoid(sum(t_i * c_i for t_i, c_i in zip(t, c)))
    g = rate * (label - guess)
    new_t = [t_i + g * c_i for t_i, c_i in zip(t, c)]
    new_c = [c_i + g * t_i for t_i, c_i in zip(t, c)]
    return new_t, new_c
    # END SOLUTION


def compose(u: dict[str, float], v: dict[str, float], how: str) -> dict[str, float]:
    """9. (*) Return a row for a phrase: two rows added or multiplied, context by context.

    how is "add" or "multiply". For {"a": 2, "b": 1} and {"a": 3, "c": 4}, adding gives
    {"a": 5, "b": 1, "c": 4}, and multiplying gives {"a": 6}.
    """
    # BEGIN SOLUTION
    if how == "add":
        return {context: u.get(context, 0) + v.get(context, 0) for context in {**u, **v}}
    return {context: u[context] * v[context] for context in u if context in v}
    # END SOLUTION


def mean_reciprocal_rank(rankings: list[list[str]], answers: list[str]) -> float:
    """10. (**) Score a model on a quiz: rankings[q] is its guesses for question q, best first.

    A question earns 1 if answers[q] comes first, 1/2 if second, and so on, or 0 if it is not
    there. Return the mean. There is at least one question.
    For [["x", "y"], ["x", "z"]] and ["y", "w"]: (1/2 + 0) / 2 = 0.25.
    """
    # BEGIN SOLUTION
    points = 0.0
    for ranking, answer in zip(rankings, answers):
        if answer in ranking:
            points += 1 / (ranking.index(answer) + 1)
    return points / len(answers)
    # END SOLUTION


def word_change(before: dict[str, list[int]], after: dict[str, list[int]]) -> dict[str, float]:
    """11. (**) Return how far each word's hash has changed: the share of its winners it lost.

    Each dict gives the words' hashes in one text. Leave out a word unless both of its
    hashes are there and are not empty.
    For {"cat": [0, 1, 2, 3], "yak": [4]} and {"cat": [1, 2, 3, 7]}: {"cat": 0.25}.
    """
    # BEGIN SOLUTION
    changes = {}
    for word, old in before.items():
        new = after.get(word)
        if old and new:
            changes[word] = len(set(old) - set(new)) / len(old)
    return changes
    # END SOLUTION
