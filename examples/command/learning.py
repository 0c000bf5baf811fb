"""Reading with feedback, and saying how it went."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from types import ModuleType
from typing import Union

from fruitfly import Fly

from ..common.changes import STEPS, changed_steps
from ..common.console import ERRORS, INTERRUPTED, note, report
from ..common.corpus import Passage, language_reference, read_passages
from ..common.spool import Spool
from ..ports.reading import Reading, spool
from . import flies
from .hashing import hash_ahead
from .options import Lesson
from .record import Record

_Text = Union[Spool, Iterable[Passage]]  # read ahead, or as it comes
_STOPS = (KeyboardInterrupt, *ERRORS)


@contextmanager
def opened_text(lesson: Lesson, record: Record, fly: Fly, module: ModuleType) -> Iterator[_Text]:
    """Tokenising first finds faults early. But a pipe may never end, so we avoid waiting."""
    how = bool(record.tokenized), bool(record.lines), module
    is_pipe = not all(map(os.path.isfile, lesson.files))
    if is_pipe and not _chooses_words(lesson, record, fly):
        yield read_passages(lesson.files, lesson.encoding, "reading", *how)
        return
    if is_pipe and lesson.load:
        note("reading the pipe to its end, to find its words; --keep-vocabulary would stream it")
    if lesson.is_demo:
        note("no file given: reading Python's language reference (see --help)")
        text = Spool([Passage(language_reference(module.tokenize), ends_document=False)])
    else:
        text = spool(lesson.files, lesson.encoding, *how)
    with text:
        yield text


def _chooses_words(lesson: Lesson, record: Record, fly: Fly) -> bool:
    if lesson.keep_vocabulary or record.vocabulary is None:
        return False
    return record.vocabulary > 0 or fly.vocabulary is not None


def learner(
    lesson: Lesson, record: Record, fly: Fly, text: _Text, keep: set[str], module: ModuleType
) -> Fly:
    """A new fly for this text, or the loaded one once it has admitted the text's words."""
    counted = text if isinstance(text, Spool) else None
    if not lesson.load:
        return flies.new(lesson, record, counted, keep, module)
    if lesson.keep_vocabulary or record.vocabulary:
        fly = flies.with_a_vocabulary(fly)
    if counted and _chooses_words(lesson, record, fly):
        size = record.vocabulary
        fly.admit(counted.most_frequent(size, keep, module) if size else counted.frequency)
    return fly


def without_text(fly: Fly, given: Record) -> None:
    """Only feedback that is asked for now runs, so that a plain load changes no hash."""
    fly.record.update(given.as_json())
    if given.adapt:
        _give_feedback(fly, given.adapt)


def teach(fly: Fly, text: _Text, record: Record, module: ModuleType) -> int:
    """Let the fly learn the text. Returns 0, or the exit status for having stopped part-way."""
    fly.record.update(record.as_json())
    if record.lines:  # an earlier text may have left its window open
        fly.end_document()
    known_before, changed = len(fly.counts), changed_steps(module)
    excused = _unconnected_pns(fly) if known_before else set()  # and those that feedback cuts off
    tally: Counter[str] = Counter()
    frequency = text.frequency if isinstance(text, Spool) else tally
    reading = Reading(fly, text if isinstance(text, Spool) else _tallied(text, tally), module)

    # `learn` could give the feedback, but it would keep every round and report none till the end.
    def pause(tokens_read: int) -> None:
        if record.adapt:
            # A rule that replaces `adapt` may connect any context, so the choice is all its own.
            crowded_out = set() if "adapt" in changed else _unconnected_pns(fly)
            _give_feedback(fly, record.adapt, f" after {tokens_read:,} tokens")
            excused.update(_unconnected_pns(fly) - crowded_out, range(len(fly.pns), fly.m))

    try:
        if changed != STEPS:
            reading.learn(every=record.every, measure=pause)
        else:  # `learn` itself may have been edited
            for k, feedback in enumerate(reading.learn(record.adapt, record.every), 1):
                excused.update(i for _, i in feedback.deletions)
                note(f"feedback in round {k}: {len(feedback.deletions):,} deletions")
        _summarise(fly, frequency, known_before)
        _warn_of_unconnected(fly, excused)
        _warn_if_kcs_are_alike(fly)
    except _STOPS as error:
        if not reading.tokens_read:
            raise
        if not isinstance(error, KeyboardInterrupt):
            report(error)
        how_far = f"{reading.tokens_read:,}"
        how_far += f" of {text.length:,}" if isinstance(text, Spool) else ""
        note(f"interrupted after {how_far} tokens; going on with what the fly has learned")
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
    return 0


def _give_feedback(fly: Fly, t: Fraction, when: str = "") -> None:
    hash_ahead(fly, fly.counts)
    note(f"feedback{when}: {len(fly.adapt(t).deletions):,} deletions")


def _tallied(passages: Iterable[Passage], frequency: Counter[str]) -> Iterator[Passage]:
    for passage in passages:
        frequency.update(passage.tokens)
        yield passage


def _summarise(fly: Fly, frequency: dict[str, int], known_before: int) -> None:
    length = sum(frequency.values())
    inside = frequency if fly.vocabulary is None else fly.vocabulary
    outside = length - sum(frequency.get(word, 0) for word in inside)
    admitted = f"admitted {len(fly.counts) - known_before:,} new words; " if known_before else ""
    note(
        f"read {length:,} tokens, {outside / length:.1%} outside the vocabulary;"
        f" {admitted}{len(fly.counts):,} words, {fly.n:,} KCs"
    )


def _unconnected_pns(fly: Fly) -> set[int]:
    return {fly.pns[context] for context in fly.unconnected()}


def _warn_of_unconnected(fly: Fly, excused: set[int]) -> None:
    unconnected = [context for context in fly.unconnected() if fly.pns[context] not in excused]
    if not unconnected:
        return
    totals = fly.context_totals
    commonest = sorted(unconnected, key=lambda context: -totals[fly.pns[context]])[:3]
    note(
        f"warning: the fly has no connection from {len(unconnected):,} of its contexts,"
        f" such as {', '.join(map(repr, commonest))}: they were crowded out or came too late;"
        " train with more --kcs, or a smaller --vocabulary"
    )


def _warn_if_kcs_are_alike(fly: Fly) -> None:
    """The tuned fly has c = 50, and only 50 PNs until it has read more different words."""
    if fly.c > 0.8 * fly.m:  # below that share, KCs differ enough to tell words apart
        note(
            f"warning: with so few words, each KC hears {fly.c} of the {fly.m} PNs, so words look"
            f" alike; use a longer text, or train with --connections {max(1, fly.m // 5)}"
        )
