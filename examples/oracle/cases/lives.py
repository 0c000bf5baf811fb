"""Lives: runs as large as real use, one for each stage that takes a whole fly through steps.

Ports have passed these very requests, and lives.json records their replies. Never alter one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fruitfly import TUNED, SplitMix64, connect

from ..reference import Json
from .made_up_text import made_up_text, made_up_words
from .notation import adapt, hash_counts, hash_of, nearest, observe, read


class _Size(NamedTuple):
    words: int  # in the text; one in 16 is outside the vocabulary
    tokens: int  # in the long read
    n: int


LIFE = _Size(words=1280, tokens=140_000, n=4000)
REHEARSAL = _Size(words=96, tokens=3000, n=1000)  # the same steps, to see how fast a port is


def life_request(stage: str, size: _Size = LIFE) -> Json:
    """The paper's fly for run, PPMI on a given wiring for run-wired, and our tuned fly."""
    words = made_up_words(size.words)
    vocabulary = [word for rank, word in enumerate(words) if rank % 16 != 11]
    request = {"stage": stage, "f": "ln", "m": 50, "n": size.n, "c": 20, "h": [8, 100], "window": 5}
    if stage == "run-wired":
        M = connect(len(vocabulary), size.n, 20, SplitMix64(2))
        request.update(f="ppmi", m=len(vocabulary), M=M)
    else:
        request.update(seed="1")
    if stage == "run-tuned":
        request.update(TUNED, weights=list(TUNED["weights"]), contexts=vocabulary[:60])
    steps = _steps(words, vocabulary, size.tokens, tuned=stage == "run-tuned")
    return {**request, "vocabulary": vocabulary, "steps": list(steps)}


def _steps(words: list[str], vocabulary: list[str], length: int, tuned: bool) -> Iterator[Json]:
    """The fly changes in every way that it can, and is asked the same before and after."""
    early_words = words[: -len(words) // 16]  # the rest come after feedback has freed slots
    opening = made_up_text(early_words, length // 50, seed=1)
    long_text = made_up_text(early_words, length, seed=2)
    late_text = made_up_text(words, length // 20, seed=3) + words[len(early_words) :]

    def known(*texts: list[str]) -> list[str]:
        seen = set().union(*texts)
        return [word for word in vocabulary if word in seen]

    first_words = known(opening)
    sample = first_words[:7] + first_words[7::9]  # from frequent to rare
    common, rare = sample[1], sample[-1]
    questions = [hash_of(sample)]
    if tuned:
        questions.append(hash_counts(dict.fromkeys(sample, 1.5)))
    neighbours = [nearest(common, 10), nearest(rare, 300)] if tuned else []

    yield read(opening)
    yield from questions

    # Any pair of tokens that is miscounted shows in the hash of its rarer word.
    yield read(long_text)
    yield from [*questions, hash_of(known(opening, long_text)), *neighbours]
    yield adapt(3, q=2)
    yield from [*questions, *neighbours]
    yield adapt(5, q=4)
    yield from questions

    # Small changes, which leave most counts as they were.
    yield read(sample[-10:])
    yield from questions
    yield observe(rare, {**dict.fromkeys(sample, 2.5), sample[-2]: 70_000})
    yield from questions

    # New words, and then rounds that judge a list of words, with repeats.
    if tuned:
        yield {"op": "end-document"}
    yield read(late_text)
    yield from questions
    judged = known(opening, long_text, late_text)[::-4] + sample
    yield adapt(0, judged)
    yield adapt(9, judged, q=8)
    yield from [*questions, hash_of(judged)]
