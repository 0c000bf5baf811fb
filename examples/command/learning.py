"""Reading with feedback, and saying how it went."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from types import ModuleType

import fruitfly
from fruitfly import Fly, connectivity

from ..common.changes import STEPS, changed_steps
from ..common.console import ERRORS, INTERRUPTED, note, report
from ..common.corpus import Passage, tokens_of
from ..common.spool import Spool
from .hashing import hash_ahead

_STOPS = (KeyboardInterrupt, *ERRORS)


def teach(
    fly: Fly,
    text: Spool | Iterable[Passage],
    t: Fraction | None,
    every: int | None,
    module: ModuleType = fruitfly,
) -> int:
    """Let the fly learn the text. Returns 0, or the exit status for having stopped part-way."""
    inherited = set(fly.unconnected()) if fly.counts else set()
    cut_by_feedback: set[int] = set()  # PNs, since one may get its context later

    # `learn` could give the feedback, but it would keep every round and report none till the end.
    def give_feedback(tokens_read: int) -> None:
        if t:
            hash_ahead(fly, fly.counts)
            deletions = fly.adapt(t).deletions
            degree = connectivity(fly.M, fly.m)
            cut_by_feedback.update(i for _, i in deletions if degree[i] == 0)
            note(f"feedback after {tokens_read:,} tokens: {len(deletions):,} deletions")

    def learn(tokens: Iterable[str]) -> None:
        if changed_steps(module) != STEPS:
            module.learn(fly, tokens, every=every, measure=give_feedback)
            return
        for k, feedback in enumerate(module.learn(fly, tokens, t or 0, every) or (), 1):
            cut_by_feedback.update(i for _, i in feedback.deletions)
            note(f"feedback in round {k}: {len(feedback.deletions):,} deletions")

    if isinstance(text, Spool):
        frequency, passages = text.frequency, passages_for(fly, text, module)
    else:
        frequency = Counter()
        passages = _tallied(text, frequency)
    counter = itertools.count(1)  # never 0, so compress lets every token through
    tokens = itertools.compress(tokens_of(passages, fly.end_document), counter)
    try:
        learn(tokens)
        _summarise(fly, frequency)
        _warn_of_unconnected(fly, inherited, cut_by_feedback)
        _warn_if_kcs_are_alike(fly)
    except _STOPS as error:
        tokens_read = next(counter) - 1
        if not tokens_read:
            raise
        how_far = f"{tokens_read:,}" + (f" of {text.length:,}" if isinstance(text, Spool) else "")
        if not isinstance(error, KeyboardInterrupt):
            report(error)
        note(f"interrupted after {how_far} tokens; going on with what the fly has learned")
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
    return 0


def passages_for(fly: Fly, text: Spool, module: ModuleType) -> Iterator[Passage]:
    """Words outside the vocabulary are all alike to `read`, unless that has been changed."""
    tells_them_apart = changed_steps(module) == STEPS
    return text.passages(vocabulary=None if tells_them_apart else fly.vocabulary)


def _tallied(passages: Iterable[Passage], frequency: Counter[str]) -> Iterator[Passage]:
    for passage in passages:
        frequency.update(passage.tokens)
        yield passage


def _summarise(fly: Fly, frequency: Counter[str]) -> None:
    if length := sum(frequency.values()):
        inside = frequency if fly.vocabulary is None else fly.vocabulary
        outside = length - sum(frequency[word] for word in inside)
        note(
            f"read {length:,} tokens, {outside / length:.1%} outside the vocabulary;"
            f" {len(fly.counts):,} words, {fly.n:,} KCs"
        )


def _warn_of_unconnected(fly: Fly, inherited: set[str], cut_by_feedback: set[int]) -> None:
    """Feedback cuts contexts off on purpose. A saved fly does not record which it cut."""
    unconnected = [word for word in fly.unconnected() if fly.pns[word] not in cut_by_feedback]
    if not unconnected:
        return
    totals = fly.context_totals
    commonest = sorted(unconnected, key=lambda context: -totals[fly.pns[context]])[:3]
    if inherited.issuperset(unconnected):
        cause = "it was saved so, after feedback or for want of KCs"
    elif inherited:
        cause = "some were saved so, and the rest were crowded out or came too late"
    else:
        cause = "they were crowded out or came too late; raise --kcs, or set a smaller --vocabulary"
    note(
        f"warning: the fly has no connection from {len(unconnected):,} of its contexts,"
        f" such as {', '.join(map(repr, commonest))}: {cause}"
    )


def _warn_if_kcs_are_alike(fly: Fly) -> None:
    """The tuned fly has c = 50, and only 50 PNs until it has read more different words."""
    if fly.c > 0.8 * fly.m:  # below that share, KCs differ enough to tell words apart
        note(
            f"warning: with so few words, each KC hears {fly.c} of the {fly.m} PNs, so words look"
            f" alike; use a longer text, or train with --connections {max(1, fly.m // 5)}"
        )
