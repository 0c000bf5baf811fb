"""Lab 2: what each exercise is tried on, smallest input first. mistakes-lab2.txt has the hints.

Students get this file, so it holds worked cases and no general solution. The cases are
the same whichever text a class reads.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import log
from typing import Any

from .trials import Exercise, Trial, close, each, in_any_order, without_zeros


def _exercise(
    name: str,
    section: str,
    hint: str,
    cases: list[tuple[Any, ...]],
    probes: Sequence[tuple[Any, ...]],
    same: Callable[[Any, Any], bool] = close,
    essence: Callable[..., Any] = without_zeros,
) -> Exercise:
    """Each case is the arguments, and then the right answer."""

    def trial(args: tuple[Any, ...], right: Any) -> Trial:
        return Trial(args, each(right, lambda x: round(x, 6)), lambda got: same(got, right))

    def trials() -> Iterator[Trial]:
        return (trial(case[:-1], case[-1]) for case in cases)

    return Exercise(
        name, section, hint, trials, keeps_input=True, page="lab 2", probes=probes, essence=essence
    )


_ROW_PAIRS = [
    ({"a": 3, "b": 11, "c": 0.5, "d": 2}, {"c": 7, "e": 13, "a": 5, "b": 4}),
    ({"a": 3, "b": 11}, {"b": 2, "a": 7}),
    ({"a": 5, "b": 2}, {"a": 3, "b": 17, "c": 4}),
]
_INDEX = {"a": {0: 1, 3: -1}, "b": {3: 1, 4: -1, 1: 1}, "c": {4: -1, 0: -1}, "d": {2: 1, 1: -1}}
_U = {"cat": [0.3, 0.3, 0.7, 0.2], "dog": [0.9, 0.1, 0.4, 0.6], "hen": [0.5, 0.8, 0.2, 0.1]}

# fmt: off
EXERCISES = [
    _exercise("weighted_window", "1. How wide is a window?",
        "List the places from k - size to k + size that exist, and each one's distance from k.", [
        (list("abc"), 1, 1, {"a": 1, "c": 1}),
        (list("abcde"), 2, 2, {"a": 1 / 2, "b": 1, "d": 1, "e": 1 / 2}),
        (list("abcde"), 2, 1, {"b": 1, "d": 1}),
        (list("aba"), 1, 1, {"a": 2}),
        (list("abc"), 0, 1, {"b": 1}),
        (list("abc"), 2, 2, {"a": 1 / 2, "b": 1}),
        (list("abcde"), 1, 3, {"a": 1, "c": 1, "d": 1 / 2, "e": 1 / 3}),
        (list("aab"), 1, 1, {"a": 1, "b": 1}),
        (list("abcab"), 2, 5, {"a": 1.5, "b": 1.5}),
        (["cat"], 0, 2, {}),
    ], probes=[(list("abacdbefag"), k, size) for k in (1, 2, 5, 8) for size in (2, 4)]),
    _exercise("sided_contexts", "2. Which side?",
        "The word before comes with ' _' after it, and the word after with '_ ' before it.", [
        (["the", "cat", "eats"], 1, ["the _", "_ eats"]),
        (["the", "cat", "eats"], 0, ["_ cat"]),
        (["the", "cat", "eats"], 2, ["cat _"]),
        (["a", "dog", "bit", "a", "man"], 3, ["bit _", "_ man"]),
        (["ha", "ha", "ha"], 1, ["ha _", "_ ha"]),
        (["cat"], 0, []),
    ], probes=[("one cat and one dog ran".split(), k) for k in range(6)],
        same=lambda got, right: sorted(got) == sorted(right), essence=in_any_order),
    _exercise("passage_counts", "3. A passage as a context",
        "Which passage is place p in? Work it out for places 0 to 4 and length 2.", [
        (list("ab"), 2, {"a": {0: 1}, "b": {0: 1}}),
        (list("abca"), 2, {"a": {0: 1, 1: 1}, "b": {0: 1}, "c": {1: 1}}),
        (list("aa"), 2, {"a": {0: 2}}),
        (list("abc"), 2, {"a": {0: 1}, "b": {0: 1}, "c": {1: 1}}),
        (list("abaabba"), 3, {"a": {0: 2, 1: 1, 2: 1}, "b": {0: 1, 1: 2}}),
        (list("aba"), 1, {"a": {0: 1, 2: 1}, "b": {1: 1}}),
        (list("ab"), 5, {"a": {0: 1}, "b": {0: 1}}),
        ([], 2, {}),
    ], probes=[(list("abacbbdaacebd"), length) for length in (2, 4, 5)]),
    _exercise("tf_idf", "4. Which contexts matter?",
        "First count, for each context, the rows that hold it. Then build the new rows.", [
        ({"cat": {"purr": 1}, "dog": {"bark": 1}},
            {"cat": {"purr": log(2)}, "dog": {"bark": log(2)}}),
        ({"cat": {"the": 5, "purr": 3}, "dog": {"the": 4}},
            {"cat": {"the": 0, "purr": 3 * log(2)}, "dog": {"the": 0}}),
        ({"cat": {"a": 2}, "dog": {"a": 1}, "hen": {"b": 4}},
            {"cat": {"a": 2 * log(1.5)}, "dog": {"a": log(1.5)}, "hen": {"b": 4 * log(3)}}),
        ({"cat": {"a": 1, "b": 0.5, "c": 1}, "dog": {}},
            {"cat": {"a": log(2), "b": log(2) / 2, "c": log(2)}, "dog": {}}),
    ], probes=[({"cat": {"a": 3, "b": 7}, "dog": {"c": 2, "a": 5, "d": 4}, "hen": {"a": 6},
        "yak": {"b": 9, "e": 2}, "emu": {"f": 3, "c": 8, "g": 2}},)]),
    _exercise("jaccard", "5. What is near?",
        "Write the two rows one above the other, with 0 for a missing context.", [
        ({"a": 1}, {"a": 4}, 1 / 4),
        ({"a": 1, "b": 3}, {"a": 2, "b": 2}, 3 / 5),
        ({"a": 2, "b": 1}, {"a": 2}, 2 / 3),
        ({"a": 2}, {"a": 2, "c": 6}, 2 / 8),
        ({"a": 0.5, "b": 1}, {"c": 1, "a": 1.5}, 0.5 / 3.5),
        ({"a": 1}, {"b": 1}, 0),
        ({}, {"a": 1}, 0),
        ({}, {}, 0),
    ], probes=_ROW_PAIRS),
    _exercise("random_index", "6. Shrinking by chance",
        "Start from a list of zeros. Each context of the row adds to the places in its index.", [
        ({"a": 1}, {"a": {1: 1}}, 3, [0, 1, 0]),
        ({"a": 1}, {"a": {0: 1, 1: -1}}, 2, [1, -1]),
        ({"a": 3}, {"a": {0: 1, 1: -1}}, 2, [3, -3]),
        ({"a": 1, "b": 1}, {"a": {0: 1}, "b": {0: 1, 1: 1}}, 2, [2, 1]),
        ({"b": 1}, {"a": {0: 1}, "b": {1: 1}}, 2, [0, 1]),
        ({"a": 0.5, "b": 2}, {"a": {3: -1, 1: 1}, "b": {1: -1, 0: 1}}, 5, [2, -1.5, 0, -0.5, 0]),
        ({}, {"a": {0: 1}}, 2, [0, 0]),
    ], probes=[({"c": 7, "a": 0.5, "b": 30}, _INDEX, 6), ({"b": 2, "d": 11}, _INDEX, 7)]),
    _exercise("svd_vectors", "7. Shrinking with care",
        "Value i of every word is multiplied by the same number, made from sigma[i].", [
        ({"cat": [0.5, 0.2]}, [4, 3], 2, 1, {"cat": [2, 0.6]}),
        ({"cat": [0.5, 0.2]}, [4, 3], 1, 1, {"cat": [2]}),
        ({"cat": [0.5, 0.2]}, [16, 9], 2, 0.5, {"cat": [2, 0.6]}),
        ({"cat": [0.5, 0.2]}, [16, 9], 2, 0, {"cat": [0.5, 0.2]}),
        ({"cat": [0.1, -0.6, 0.3], "dog": [0.8, 0.5, 0.1]}, [25, 4, 1], 2, 0.5,
            {"cat": [0.5, -1.2], "dog": [4, 1]}),
        ({"cat": [0.5, 0.5]}, [4, 3], 2, 1, {"cat": [2, 1.5]}),
    ], probes=[(_U, [11, 7, 3, 2], k, power) for k, power in ((3, 2), (2, 0.25), (3, 1))]),
    _exercise("skip_gram_step", "8. Learning by guessing",
        "Work out the dot product, the guess and g, and print each. g is one number.", [
        # In the later cases the dot product is ln 3 or -ln 3, so the guess is 3/4 or 1/4.
        ([1, 0], [0, 1], 1, 0.2, ([1, 0.1], [0.1, 1])),
        ([1, 0], [0, 1], 0, 0.2, ([1, -0.1], [-0.1, 1])),
        ([1], [1.098612], 1, 0.4, ([1.1098612], [1.198612])),
        ([2, 1], [1, -0.901388], 0, 0.4, ([1.7, 1.2704164], [0.4, -1.201388])),
        ([1, 0, 2], [-3.098612, 5, 1], 1, 0.2,
            ([0.5352082, 0.75, 2.15], [-2.948612, 5, 1.3])),
    ], probes=[([0.3, -0.7, 0.5], [0.9, 0.2, 1.1], label, 0.7) for label in (0, 1)]),
    _exercise("compose", "9. From words to phrases",
        "Write the two rows one above the other, with 0 for a missing context.", [
        ({"a": 2}, {"a": 3}, "add", {"a": 5}),
        ({"a": 2}, {"a": 3}, "multiply", {"a": 6}),
        ({"a": 2}, {"b": 3}, "add", {"a": 2, "b": 3}),
        ({"a": 2, "b": 7}, {"a": 4, "c": 5}, "multiply", {"a": 8}),
        ({"a": 0.5, "b": 7}, {"c": 5, "a": 4}, "add", {"a": 4.5, "b": 7, "c": 5}),
        ({}, {"a": 3}, "multiply", {}),
    ], probes=[(*two, how) for two in _ROW_PAIRS for how in ("add", "multiply")]),
    _exercise("mean_reciprocal_rank", "10. Which model is best?",
        "Find each answer's place in its own ranking. The first place earns 1.", [
        ([["x", "y"]], ["x"], 1),
        ([["x", "y", "z"]], ["z"], 1 / 3),
        ([["x", "y"], ["x", "y"]], ["x", "y"], (1 + 1 / 2) / 2),
        ([["x", "y"], ["z"]], ["y", "w"], (1 / 2 + 0) / 2),
        ([["x"], ["w", "x", "y", "z"], []], ["x", "z", "x"], (1 + 1 / 4 + 0) / 3),
        ([["x"]], ["y"], 0),
    ], probes=[([list("vwxyz"), list("zyxw"), list("wxv")], list(answers))
        for answers in ("yxx", "wvv", "uzw", "zwu", "xyv")]),
    _exercise("word_change", "11. A word that changes",
        "For each word, count the old winners that are not among the new ones.", [
        ({"cat": [0, 1, 2, 3]}, {"cat": [0, 1, 2, 7]}, {"cat": 1 / 4}),
        ({"cat": [0, 1, 2]}, {"cat": [1, 2, 5]}, {"cat": 1 / 3}),
        ({"cat": [0, 1], "dog": [2]}, {"dog": [3], "cat": [0, 1]}, {"cat": 0, "dog": 1}),
        ({"cat": [0, 1, 2, 3]}, {"cat": [3, 4]}, {"cat": 3 / 4}),
        ({"cat": [0], "yak": [1]}, {"cat": [1], "emu": [1]}, {"cat": 1}),
        ({"cat": [], "dog": [1], "hen": [2]}, {"cat": [0], "dog": [], "hen": [3]}, {"hen": 1}),
        ({"cat": [0, 1], "dog": [2, 3]}, {"cat": [0, 4], "dog": [3, 5]}, {"cat": 0.5, "dog": 0.5}),
    ], probes=[({"cat": [1, 4, 6, 9, 12], "dog": [2, 3], "hen": [5, 7, 8]},
        {"cat": [0, 4, 9], "dog": [1, 2, 3, 8], "hen": [1, 2, 7, 9, 11, 13, 14]})],
        same=lambda got, right: got.keys() == right.keys() and close(got, right),
        essence=lambda got, *args: got),
]
# fmt: on
