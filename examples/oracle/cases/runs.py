"""Runs that each take one size to its limit, and keep the rest small."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from fruitfly import SplitMix64, connect, connectivity

from ..reference import UNIT, Json
from . import materials
from .made_up_text import made_up_words
from .materials import SHORTLIST, SINGLE_PRECISION, USUAL_H, USUAL_N, draws, numbered
from .notation import adapt, case, hash_counts, hash_of, life, nearest, observe, read, tuned, wired
from .ranges import MOST_KCS, MOST_PNS


def _evenly_split(words: int) -> Json:
    """A run whose feedback changes if any one word is left out of it, or counted twice.

    Half of the words win one KC and half another. Both then lie exactly on Eq. 1's cutoff, and
    C is empty. If either wins more often than the other, it joins C.
    """
    halves = [
        observe(word, {"a" if k < words // 2 else "b": 1}) for k, word in enumerate(numbered(words))
    ]
    return life(*halves, adapt(1), m=4, n=4, c=1, h=[1, 10], seed="5")


def _restless(is_tuned: bool = False) -> list[Json]:
    """Hundreds of small changes in a random order, with the same few questions among them."""
    rng, words = SplitMix64(4), numbered(40)
    steps = [read(words[:8])]
    known = words[:8]

    def some(how_many: int) -> list[str]:
        return [known[k] for k in rng.sample(range(len(known)), how_many)]

    for number in range(1, 321):
        if number % 10 == 0:
            known = words[: len(known) + 1]
            steps.append(read(known[-1:]))
        choices = [
            read(some(2)),
            observe(some(1)[0], dict.fromkeys(some(2), 1.5)),
            adapt(2 + rng.next() % 4, some(5), q=2),
            hash_of(some(1)),
            hash_of(words[:4]),
            hash_of(known[-4:]),
        ]
        if is_tuned:
            choices += [{"op": "end-document"}, nearest(words[number % 2], 4)]
            choices += [hash_counts({"w1": 2, "w20": 1})]
        steps.append(choices[rng.next() % len(choices)])
    return steps


def _many_words(how_many: int) -> list[Json]:
    """Words like real ones, each with two of 11 contexts. The later ones are unlike the first."""
    lots = draws(how_many, 2**30)
    return [
        observe(word, {f"c{k * 6 // how_many}": 1 + draw % 5, f"d{draw % 25 // 5}": 1 + draw % 3})
        for k, (word, draw) in enumerate(zip(made_up_words(how_many), lots))
    ]


def _hard_words(contexts: list[str]) -> list[Json]:
    """Words whose KCs all tie, nearly tie, or are nearly all silent, and the question for them."""
    lots = draws(len(contexts), 8)
    rows: dict[str, dict[str, Any]] = {
        "tied": dict.fromkeys(contexts, 3),
        "close": {context: 10**6 + draw for context, draw in zip(contexts, lots)},
        "lopsided": {**dict(zip(contexts, lots)), contexts[1]: 2**29},
        "faint": {context: draw / 2**19 for context, draw in zip(contexts, lots)},
        "rare": {contexts[-1]: 1},
    }
    return [*(observe(word, row) for word, row in rows.items()), hash_of(list(rows))]


def _long_hashes(words: int, *questions: Json) -> Json:
    """Words whose hashes have 36,000 KCs each, so that few of them fill a cache."""
    lots = iter(draws(words * 40, 1000))
    steps = [
        observe(word, {c: 1 + next(lots) for c in numbered(40, "c")}) for word in numbered(words)
    ]
    return life(*steps, *questions, m=40, n=MOST_KCS, c=1, h=[9, 10])


def _on_the_edge(f: str, is_tuned: bool = False) -> Json:
    table = materials.knife_edges(f)
    steps = [*(observe(word, row) for word, row in table.items()), hash_of(list(table))]
    if is_tuned:
        steps += [hash_counts(table["w1"]), hash_counts(table["w6"])]
    return life(*steps, f=f, m=193, n=2000, c=1, h=[1, 16])


def _neighbours(n: int, a: slice, others: list[slice], topn: int) -> Json:
    """Each hash is a slice of the same KCs. Each of those has a PN that feeds it alone."""
    contexts = [f"c{i:04}" for i in range(n)]
    degree = connectivity(connect(n, n, 1, SplitMix64(0)), n)
    single = [context for context, kcs in zip(contexts, degree) if kcs == 1]
    steps = [observe(f"w{k:04}", dict.fromkeys(single[kcs], 1)) for k, kcs in enumerate(others)]
    steps += [observe("a", dict.fromkeys(single[a], 1)), nearest("a", topn)]
    return tuned(life(*steps, contexts=contexts, n=n, c=1, h=[1, 2]))


def _widest() -> Iterator[Json]:
    steps = [read(materials.far_apart(10000)), hash_of("a b c")]
    mistake = "a window of fewer than 10,000 places"
    yield case(
        "widest-window", mistake, **life(*steps, window=10000, vocabulary=materials.MARKED, n=31)
    )

    steps = [observe("a", {"x": 1, "y": 1}), adapt(999983, q=999979)]
    steps += [observe("b", {"z": 1}), hash_of("a")]
    mistake = "k, a degree or a KC's number is a signed 16-bit integer"
    yield case("most-kcs", mistake, **life(*steps, m=2, n=MOST_KCS - 1, h=[850001, 1000000]))

    steps = [observe("a", dict.fromkeys(numbered(200), 1)), adapt(1, q=2)]
    mistake = "a round has room for 4,096 deletions"
    yield case("many-deletions", mistake, **life(*steps, m=200, n=221, c=50, h=[2, 5]))

    steps = [*[observe(word, {}) for word in numbered(MOST_PNS - 2)], read("a b"), adapt(1)]
    yield case("most-words", "feedback has room for fewer than 10,100 words", **life(*steps, n=5))

    tokens, words = materials.across_blocks(materials.BLOCKS)
    steps = [read(tokens), hash_of(words[1:])]
    mistake = "the window is lost between blocks of tokens"
    yield case("blocks", mistake, **life(*steps, vocabulary=words, m=14, n=99))

    contexts = numbered(MOST_PNS, "a-longer-word-")
    steps = [read(contexts[:99] * 570 + contexts), hash_of([contexts[0], contexts[-1]])]
    mistake = "room for fewer than 10,100 PNs, 65,536 tokens or 1 MB of request"
    yield case("most-pns", mistake, **life(*steps, m=MOST_PNS - 21, n=3301, c=20, window=1))


def _run() -> Iterator[Json]:
    yield from _widest()

    tokens, words = materials.across_blocks(materials.LONG_BLOCKS)
    inputs = life(read(tokens), hash_of(words), vocabulary=words, m=9, n=99, window=1)
    yield case("long-blocks", "the window is lost between blocks of tokens", "R13", **inputs)

    mistake = "feedback leaves out some of many words, or counts some twice"
    yield case("evenly-split", mistake, **_evenly_split(4102))

    steps = _many_words(MOST_PNS)
    everyone = hash_of([step["word"] for step in steps])
    inputs = life(*steps, everyone, adapt(1), hash_of(everyone["words"][::50]), m=11, n=19, c=3)
    mistake = "a word's number is narrow, a cache overflows, or feedback takes a sample"
    yield case("most-words-hashed", mistake, **inputs)

    contexts = numbered(MOST_PNS)
    row = {context: 1 + draw for context, draw in zip(contexts, draws(MOST_PNS, 9))}
    steps = [observe("a", row), hash_of("a"), adapt(1), hash_of("a")]
    inputs = life(*steps, m=MOST_PNS, n=301, c=20)
    yield case("most-contexts", "only some of a word's PNs are projected", **inputs)

    for f, n, c in ("ln", USUAL_N, 20), ("ppmi", USUAL_N, 7), ("none", MOST_KCS, 2):
        inputs = life(*_hard_words(numbered(200)), f=f, m=200, n=n, c=c, h=USUAL_H)
        mistake = "among many KCs, ties or small differences are handled roughly"
        yield case(f"hard-words-{f}", mistake, "R4", **inputs)

    for f in "ln", "ppmi":
        inputs = life(*_restless(), f=f, m=9, n=61, c=4)
        yield case(f"restless-{f}", "a cache or an index misses a change", **inputs)

    question = hash_of("a")
    steps = [observe("a", {"b": 1, "c": 2}), question, *[observe("a", {"b": 1})] * 256, question]
    steps += [read(["a", "c"] * 2**15), question]
    mistake = "a cache's count of changes comes round again, in 8 or 16 bits"
    yield case("round-numbers", mistake, **life(*steps, n=31, c=1, window=1))

    words = numbered(1100)
    inputs = life(read(words), hash_of(words[::157]), window=1100, m=1100, n=999, c=4, h=[1, 2])
    yield case("every-pair", "a table has room for 2^20 counts", **inputs)
    yield from _without_growth()


def _without_growth() -> Iterator[Json]:
    """The runs that run-wired gets too."""
    inputs = _long_hashes(31, hash_of(numbered(31)), hash_of("w0 w1 w30"))
    yield case("ring-of-numbers", "a cache has room for 2^20 numbers", **inputs)

    words, lots = numbered(1100), draws(1100, 999)
    steps = [observe(word, {f"c{lot % 7}": lot % 3}) for word, lot in zip(words, lots)]
    inputs = life(*steps, hash_of(words), adapt(1), m=9, n=19)
    yield case("many-empty-words", "a batch's buffer is not cleared", **inputs)

    steps = [read([words[lot % 19]] * (1 + lot % 2)) for lot in lots[:200]]
    inputs = life(*steps, hash_of(words[:9]), vocabulary=words[:9], m=9, n=61)
    yield case("in-pieces", "a read of unknown tokens takes up no places", "R13", **inputs)

    for f in "ln", "ppmi":
        yield case(f"knife-edge-{f}", SINGLE_PRECISION, "R2", **_on_the_edge(f))
    n, q = 210, 999_983  # hn is a millionth above a whole number
    inputs = life(observe("a", {"x": 1, "y": 1}), hash_of("a"), m=2, n=n, h=[pow(n, -1, q), q])
    yield case("knife-edge-hn", SINGLE_PRECISION, "R3", **inputs)


def _run_wired() -> Iterator[Json]:
    contexts = numbered(USUAL_N)  # KC j has PN j alone, so that counts are y
    rows = {name: [y_j / UNIT for y_j in y] for name, y in materials.crowds(USUAL_N).items()}
    steps = [observe(name, dict(zip(contexts, row))) for name, row in rows.items()]
    M = [[j] for j in range(USUAL_N)]
    inputs = wired(life(*steps, hash_of(list(rows)), f="none", m=USUAL_N, c=1, h=USUAL_H), M)
    yield case("crowds", "winners are taken to be spread evenly", "R4", **inputs)

    inputs = wired(life(*_restless(), m=40, n=61, c=6))
    yield case("restless", "a cache or an index misses a change", **inputs)

    row = {context: 1 + draw for context, draw in zip(numbered(300), draws(300, 50))}
    steps = [observe("a", row), hash_of("a"), adapt(1), hash_of("a")]
    inputs = wired(life(*steps, m=300, c=3, h=USUAL_H), materials.hub_wiring(300, 3))
    yield case("hub", "an index gives each PN the same room", **inputs)

    yield from ({**one, "request": wired(one["request"])} for one in _without_growth())


def without_generator(stored: Json) -> Json:
    """A stored case of run, for run-wired."""
    inputs = {key: value for key, value in stored["request"].items() if key != "stage"}
    inputs["m"] = max(inputs["m"], len(stored["reply"]["contexts"]))
    return case(f"wired-{stored['name']}", stored["catches"], stored["reading"], **wired(inputs))


def _run_tuned() -> Iterator[Json]:
    inputs = tuned(life(*_restless(is_tuned=True), f="surprise", m=9, n=61, c=4, growth="random"))
    yield case("restless", "a cache or an index misses a change", **inputs)

    steps = _many_words(MOST_PNS)
    questions = nearest(steps[-1]["word"], 10), nearest(steps[0]["word"], MOST_PNS)
    inputs = tuned(life(*steps, *questions, m=11, n=19, c=3))
    yield case("most-words", "only some words are candidates", **inputs)

    steps = _hard_words(numbered(200))
    steps += [hash_counts(dict(step["contexts"])) for step in steps[:2]] + [nearest("close", 9)]
    inputs = tuned(life(*steps, f="surprise", m=200, n=MOST_KCS, c=2, h=USUAL_H))
    mistake = "among many KCs, ties or small differences are handled roughly"
    yield case("hard-words", mistake, "R4", **inputs)

    rng, contexts = SplitMix64(6), numbered(16)  # each word has half the contexts of "a"
    halves = [[contexts[k] for k in rng.sample(range(16), 8)] for _ in range(600)]
    steps = [observe(f"b{k}", dict.fromkeys(half, 1)) for k, half in enumerate(halves)]
    steps += [observe("a", dict.fromkeys(contexts, 1)), nearest("a", 20)]
    inputs = tuned(life(*steps, m=250, n=USUAL_N, c=1, h=USUAL_H))
    yield case("close-race", SHORTLIST, **inputs)

    rivals = [slice(700 - shared, 700 + others) for shared, others in materials.close_rivals()]
    yield case("close-neighbours", SINGLE_PRECISION, **_neighbours(USUAL_N, slice(700), rivals, 99))
    long_and_short = [slice(30 + k % 9) for k in range(1100)] + [slice(5), slice(3, 14)]
    mistake = "neighbours are first shortlisted by the number of shared KCs"
    yield case("short-hashes", mistake, **_neighbours(150, slice(10), long_and_short, 3))

    inputs = tuned(life(read(numbered(8000)), hash_of("w1"), m=1000, n=MOST_KCS, c=5, window=1))
    yield case("long-growth", "a count of draws comes round", **inputs | {"growth": "random"})

    for f in "ppmi", "surprise":
        yield case(
            f"knife-edge-{f}", SINGLE_PRECISION, "R2", **tuned(_on_the_edge(f, is_tuned=True))
        )
    yield case("asked-twice", "a cache has room for 2^22 numbers", **neighbours_twice(120))


def neighbours_twice(words: int) -> Json:
    """Every word is hashed, and its hash is then needed again."""
    return tuned(_long_hashes(words, nearest("w0", words), nearest("w1", words)))


LARGE = {"run": _run, "run-wired": _run_wired, "run-tuned": _run_tuned}
