"""A run over the user's own text, for --corpus."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby

from fruitfly import Fly, most_frequent

from ...common.console import note
from ...common.corpus import Passage, read_passages
from ...common.settings import fly_settings, vocabulary_size
from ..reference import RUNS, Json, ratio
from .held import in_request_form, is_tuned
from .notation import PLAIN, hash_of, read, wired

MOST_TOKENS = 10**6  # unless --tokens says otherwise
_SAMPLE = 100  # words that are hashed at each pause
_LAST_READ = 20  # tokens: so few that most words keep their counts, while the totals change


def corpus_request(args: argparse.Namespace) -> Json:
    """The request for the files and the fly that the flags name."""
    passages = read_passages(args.corpus, args.encoding, "reading", args.tokenized, args.lines)
    tokens, document_ends = _first_tokens(passages, args.tokens or MOST_TOKENS)
    ranked = most_frequent(tokens, vocabulary_size(args) or len(tokens))
    vocabulary = ranked if vocabulary_size(args) else None
    settings = {**fly_settings(args), "vocabulary": vocabulary}
    ends = document_ends if args.lines else None
    return run_over(tokens, ranked, settings, args.stages, args.adapt, args.every, ends)


def run_over(
    tokens: list[str],
    ranked: list[str],
    settings: Json,
    stages: list[str],
    t: Fraction | None,
    every: int | None = None,
    document_ends: set[int] | None = None,
) -> Json:
    """A request of the first of these stages that is a run, or of run-tuned if it must be.

    `settings` are Fly's arguments, and `ranked` lists the text's words from frequent to rare.
    """
    stage = next(stage for stage in RUNS if stage in stages)
    if is_tuned(settings) or document_ends is not None:
        stage = "run-tuned"
    if stage == "run-wired":  # it cannot grow, so it is born with a PN for every word
        settings = {**settings, "m": max(len(ranked), settings.get("m", 50))}

    fly = Fly(**settings)  # refuses bad settings, and fills in the defaults
    request = {"stage": stage, **in_request_form(fly), "vocabulary": settings["vocabulary"]}
    if stage != "run-tuned":
        request = {key: value for key, value in request.items() if key not in PLAIN}
    if stage == "run-wired":
        request = wired(request, fly.M)
    return {**request, "steps": list(_steps(tokens, document_ends or set(), ranked, t, every))}


def _first_tokens(passages: Iterable[Passage], most: int) -> tuple[list[str], set[int]]:
    tokens: list[str] = []
    document_ends = set()
    for passage in passages:
        tokens += passage.tokens
        if len(tokens) > most:
            note(f"only the first {most:,} tokens are checked, in one request; --tokens sets that")
            break
        if passage.ends_document:
            document_ends.add(len(tokens))
    return tokens[:most], document_ends


def _steps(
    tokens: list[str], ends: set[int], ranked: list[str], t: Fraction | None, every: int | None
) -> Iterator[Json]:
    """Read, and pause to hash after 100, 1,000, ... tokens, near the end, and around feedback."""
    length = len(tokens)
    rounds = set() if t is None else {*range(every or length, length, every or length), length}
    pauses = {10**k for k in range(2, 10)} | {length - _LAST_READ, length} | rounds
    seen: set[str] = set()
    start = 0
    for stop in sorted(place for place in pauses | ends if 0 < place <= length):
        yield read(tokens[start:stop])
        seen.update(tokens[start:stop])
        start = stop
        if stop in ends:
            yield {"op": "end-document"}
        if stop in pauses:
            sample = hash_of(_spread(ranked, seen))
            yield sample
            if t is not None and stop in rounds:
                yield {"op": "adapt", "t": ratio(t), "words": None}
                yield sample


def _spread(ranked: list[str], seen: set[str]) -> list[str]:
    """The most frequent words seen, whose counts are largest, and one from each band below."""
    top = _SAMPLE // 5
    rest = range(top, len(ranked))
    bands = groupby(rest, key=lambda rank: (rank - top) * (_SAMPLE - top) // len(rest))
    picks = [[ranked[rank] for rank in band if ranked[rank] in seen][:1] for _, band in bands]
    return [word for word in ranked[:top] if word in seen] + [w for pick in picks for w in pick]
