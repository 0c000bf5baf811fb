"""Ctrl-C at any point leaves a fly that saves, loads and goes on, on every engine."""

import copy
import itertools
import operator
import os
import random
import signal
import sys
from pathlib import Path

import pytest

import fruitfly
from fruitfly import Fly

OUR_CODE = (fruitfly.__file__, str(Path(__file__).parents[2] / "ports"))
TINY = {"f": "ppmi", "m": 3, "n": 24, "c": 3, "h": 0.25, "window": 3}
SETTINGS = [TINY, {**TINY, "growth": "random", "weights": [0.7, 1 / 3, 0.1]}]
ACTIONS = ["read", "observe", "adapt", "save"]
EARLIER, TEXT, LATER = list("abcadbeab"), list("fagbfhica"), list("jaf")
SEEN = {"a": 0.3, "x": 2, "y": 1.5}
REAL_INTERRUPTS = int(os.environ.get("FRUITFLY_INTERRUPTS", 120))  # on each engine


def at_a_line(chance, work):
    """Interrupt before one of our first 2,000 lines, and say whether the work got that far."""
    lines, last = itertools.count(), int(2000 ** chance.random())

    def tracer(frame, event, argument):
        if not frame.f_code.co_filename.startswith(OUR_CODE):
            return None
        if event == "line" and next(lines) == last:
            raise KeyboardInterrupt
        return tracer

    earlier = sys.gettrace()
    try:
        sys.settrace(tracer)
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


def by_a_signal(chance, work):
    """The same with Ctrl-C's own handler, whose signal can come inside compiled code too."""
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    started = finished = False
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, 1e-5 * 300 ** chance.random())
            started = True
            work()
            finished = True
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        signal.getsignal(signal.SIGALRM)  # a signal that is on its way arrives here
    except KeyboardInterrupt:
        pass
    signal.signal(signal.SIGALRM, earlier)
    return started and not finished


def work_of(action, fly, tokens, path):
    def read():
        fly.read(tokens)
        fly.hash("a")  # NumpyFly counts and grows only now

    return {
        "read": read,
        "observe": lambda: fly.observe("a", SEEN),
        "adapt": lambda: fly.adapt(1),
        "save": lambda: fly.save(path),
    }[action]


def flat(fly):
    return {(word, context): c for word, row in fly.counts.items() for context, c in row.items()}


def assert_counts_between(least, fly, most):
    least, counts, most = flat(least), flat(fly), flat(most)
    for pair in {*least, *counts}:
        assert least.get(pair, 0) <= counts.get(pair, 0) <= most.get(pair, 0)


def survives(engine, settings, action, interrupt, chance, path):
    """False if the work ended before the interrupt came."""
    fly, before = engine(**settings), Fly(**settings)
    for each in fly, before:
        each.read(EARLIER[:5])
        each.hashes(each.counts)  # remembered hashes must not outlive a change
    if action == "save":
        fly.save(path)
    on_file = before.state()
    for each in fly, before:
        each.read(EARLIER[5:])
    tokens = iter(TEXT)
    if not interrupt(chance, work_of(action, fly, tokens, path)):
        return False

    # Nothing is lost or counted twice, and only the token in hand may be counted in part.
    taken = TEXT[: len(TEXT) - operator.length_hint(tokens)]
    before.read(taken[:-1])
    after = copy.deepcopy(before)
    work_of(action, after, taken[-1:], path.with_name("other.json"))()
    assert_counts_between(before, fly, after)
    if action == "adapt":
        assert fly.M in (before.M, after.M)
    if action == "save":
        assert Fly.load(path).state() in (on_file, after.state())

    fly.save(path)
    reference, loaded = Fly.load(path), engine.load(path)
    for more in [], LATER:
        for each in fly, reference, loaded:
            each.read(more)
        assert fly.state() == loaded.state() == reference.state()
        assert fly.hashes(fly.counts) == reference.hashes(reference.counts)
    return True


def interrupt_many(engine, action, interrupt, times, path):
    chance = random.Random(action)
    for settings in SETTINGS:  # a first, whole run compiles
        fly = engine(**settings)
        fly.read(EARLIER)
        work_of(action, fly, TEXT, path)()
    tries = (
        survives(engine, chance.choice(SETTINGS), action, interrupt, chance, path)
        for _ in range(200 * times)
    )
    assert len(list(itertools.islice(filter(None, tries), times))) == times


@pytest.mark.parametrize("action", ACTIONS)
def test_an_interrupt_before_a_random_line(engine, action, tmp_path):
    interrupt_many(engine, action, at_a_line, 10, tmp_path / "fly.json")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer that sends signals")
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # stopped between `open` and `with`
@pytest.mark.parametrize("action", ACTIONS)
def test_a_real_interrupt_at_a_random_moment(engine, action, tmp_path):
    times = REAL_INTERRUPTS // len(ACTIONS)
    interrupt_many(engine, action, by_a_signal, times, tmp_path / "fly.json")
