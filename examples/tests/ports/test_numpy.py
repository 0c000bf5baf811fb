"""What is the NumPy port's alone: its independence, its arrays and its shortcuts."""

import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fruitfly
from fruitfly import Fly

pytest.importorskip("numba")

import numpy as np  # noqa: E402

from examples.ports.arrays import steps  # noqa: E402
from examples.ports.arrays.stages import Stages  # noqa: E402
from examples.ports.numpy_port import NumpyFly  # noqa: E402

SMALL = {"m": 3, "n": 70, "c": 3, "h": 0.2, "window": 3}
quick = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def private(*things):
    return {name for thing in things for name in vars(thing) if name[0] == "_" != name[1]}


def test_it_shares_no_private_method_or_state_with_the_reference():
    shared = private(NumpyFly, NumpyFly(**SMALL)) & private(Fly, Fly(**SMALL))
    assert not shared


def test_a_bug_in_the_references_numbering_does_not_show_in_the_judged_port(monkeypatch):
    def all_on_one(fly, context):
        return fly.pns.setdefault(context, 0)

    monkeypatch.setattr(Fly, "_recruit", all_on_one)
    reference, fly = Fly(**SMALL), Stages().Fly(**SMALL)
    for each in reference, fly:
        each.read(["a", "b"])
        each.observe("a", {"c": 1})
    assert reference.pns == {"a": 0, "b": 0, "c": 0}
    assert fly.pns == {"a": 0, "b": 1, "c": 2}


@quick
@given(
    x=st.lists(st.sampled_from([0, 1, -7, 2**29, 2**30, -(2**40)]), min_size=5, max_size=5),
    M=st.lists(st.sets(st.integers(0, 4)).map(sorted), min_size=1, max_size=20),
)
def test_both_ways_of_projecting_give_the_references_sums(x, M):
    slots, row = steps.to_slots(M, 5), (np.arange(5, dtype=np.int32), np.array(x, float))
    assert steps.project([row], slots, 5)[0].tolist() == fruitfly.project(x, M)
    assert steps.Axons(slots, 5).project(*row).tolist() == fruitfly.project(x, M)


@quick
@given(
    pattern=st.lists(st.integers(-2, 4) | st.integers(-(2**53), 2**53), min_size=1, max_size=12),
    repeats=st.sampled_from([1, 3, 400]),
    percent=st.integers(1, 99),
)
@example(pattern=[1, 2, 1], repeats=1500, percent=77)  # the ties span several stretches
def test_the_winners_are_the_references_among_many_ties(pattern, repeats, percent):
    y, h = pattern * repeats, Fraction(percent, 100)
    [bits] = steps.winner_takes_all(np.array([y], np.int64), h)
    assert steps.unpack(bits) == fruitfly.winner_takes_all(y, h)


PROGRAM = """
import resource, signal, sys
if sys.argv[1:]:  # no file may grow, as on a full disk
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
import numpy as np
from examples.ports.arrays import kernels
print(kernels.draw(np.zeros(1, np.uint64)), sum(kernels.draw.stats.cache_hits.values()))
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_cache_that_is_damaged_or_cannot_be_written_only_costs_time(tmp_path):
    def cache_hits(*flags):
        done = subprocess.run(
            [sys.executable, "-B", "-c", PROGRAM, *flags],
            cwd=Path(fruitfly.__file__).parent,
            env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        drawn, hits = map(int, done.stdout.split())
        assert drawn == fruitfly.SplitMix64(0).next()
        return hits

    assert [cache_hits("disk full"), cache_hits()] == [0, 0]
    for pattern in "*.nbc", "*.nbi":  # the compiled code, and its index
        [path] = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert [cache_hits(), cache_hits()] == [0, 1]


@settings(quick, max_examples=200)
@given(st.lists(st.lists(st.integers(0, 2), max_size=3), min_size=2, max_size=2))
@example([[0, 1]])
@example([[0, 1, 2], [0]])
@example([[-1], [0]])
@example([[3], [0]])
@example([[2**40], [0]])
@example([[1.0], [0]])
@example([[True], [0]])
@example([(1, 0), {2}])
def test_rewire_takes_and_refuses_what_the_reference_does(M):
    def outcome(kind):
        fly = kind(m=3, n=2, c=2)
        try:
            fly.rewire(M)
        except (TypeError, ValueError) as error:
            return repr(error), fly.M
        fly.read(list("abcde"))  # growth depends on the degrees
        return fly.M

    assert outcome(NumpyFly) == outcome(Fly)
