"""The fly on one screen is the module's fly: the same counts, growth, hashes and deletions."""

import ast
import random
from importlib import reload
from pathlib import Path

import pytest

from examples import one_screen
from fruitfly import Fly, SplitMix64, connect


def zipf_text(seed):
    words = [f"w{rank}" for rank in range(1, 41)]
    return random.Random(seed).choices(words, [1 / rank for rank in range(1, 41)], k=300)


def twins(seed, n=200, c=3):
    """Both flies after one text. The module's is born with m = c, when every KC has every PN."""
    small = reload(one_screen)
    small.n, small.c = n, c
    lot = SplitMix64(seed)
    connect(c, n, c, lot)  # the draws of the module's birth
    small.sample = lambda kcs, k: lot.sample(kcs, k) if len(small.M) >= c else kcs
    fly = Fly(m=c, n=n, c=c, h=small.h, seed=seed)
    small.read(zipf_text(seed))
    fly.read(zipf_text(seed))
    return small, fly


def connections(small, fly):
    return {(j, fly.pns[context]) for context, kcs in small.M.items() for j in kcs}


@pytest.mark.parametrize("seed", range(3))
def test_the_same_lot_gives_the_modules_counts_and_wiring(seed):
    small, fly = twins(seed)
    assert small.counts == fly.counts
    assert connections(small, fly) == {(j, i) for j, M_j in enumerate(fly.M) for i in M_j}


@pytest.mark.parametrize("seed, t", [(0, 1), (1, 1.5), (2, 2), (3, 3)])
def test_the_same_wiring_gives_the_modules_hashes_and_deletions(seed, t):
    small, fly = twins(seed)
    for _ in range(3):
        assert {word: sorted(small.fly_hash(word)) for word in fly.counts} == fly.hashes(fly.counts)
        before = connections(small, fly)
        small.adapt(t)
        deletions = fly.adapt(t).deletions
        assert deletions and sorted(before - connections(small, fly)) == deletions


def test_it_runs_by_itself_and_finds_the_dog(script):
    neighbours = ast.literal_eval(script("one_screen.py", bare=True).stdout)
    assert [word for word, _ in neighbours[:2]] == ["cat", "dog"]


def test_it_fits_on_one_screen():
    assert len(Path(one_screen.__file__).read_text(encoding="utf-8").splitlines()) <= 50
