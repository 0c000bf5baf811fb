"""The packed and NumPy flies do whatever the reference does, to the last bit."""

import copy
import json
import math
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.ports import packed
from fruitfly import PAPER, TUNED, Fly, SplitMix64, learn

SMALL = {"m": 3, "n": 70, "c": 3, "h": 0.2, "window": 3}


def signed(count, word_total, context_total, total):
    return math.log((count * total + 1) / (word_total * context_total + 1))


def huge(count, word_total, context_total, total):
    """Both signs, and sums that need more than 32 bits."""
    return 10**8 * math.sin(count + word_total + context_total)


def zipf_text(length, seed=0):
    rng = SplitMix64(seed)
    return [str(int(400 ** (rng.next() / 2**64))) for _ in range(length)]


def answers(fly):
    words = list(fly.counts)
    return {
        "state": fly.state(),
        "orders": [list(row) for row in fly.counts.values()],
        "parts": (fly.m, fly.pns, fly.M, fly.context_totals, fly.unconnected(), fly.labels(0)),
        "hashes": fly.hashes(words),
        "traces": [fly.trace(word) for word in words[:2]],
        "neighbours": [fly.most_similar(word, 5) for word in words[:2]],
        "similarities": [fly.similarity(word, words[0]) for word in words],
        "explanation": fly.explain(words[:2], 4, ["a"]),
        "sentence": fly.hash_counts({"a": 2, "b": 0.3, "q": 1, "unseen": 5}),
    }


letters = st.sampled_from("abcdefg?")
amounts = st.sampled_from([0, 1, 7, 0.1, 1 / 3, 2.5, 3000])
any_settings = st.fixed_dictionaries(
    {
        "seed": st.sampled_from([0, 2**64 - 1]),
        "vocabulary": st.sampled_from([None, list("abcdefg")]),
        "growth": st.sampled_from(["richest", "random"]),
        "contexts": st.sampled_from([None, [], list("qba"), list("qgfedcba")]),
        "weights": st.sampled_from([None, [3, 2, 1], [1.0, 0.75, 0.5], [0.7, 1 / 3, 0.1]]),
    }
)
any_step = st.one_of(
    st.tuples(st.just("read"), st.lists(letters, max_size=25)),
    st.tuples(st.just("observe"), letters, st.dictionaries(st.sampled_from("abxy"), amounts)),
    st.tuples(st.just("adapt"), st.sampled_from([0, 1, 1.5])),
    st.tuples(st.sampled_from(["end_document", "ask", "change engine"])),
)


@pytest.mark.parametrize("f", ["ln", "none", "ppmi", "surprise", signed, huge])
@settings(derandomize=True, deadline=None, database=None, max_examples=12)
@given(chosen=any_settings, steps=st.lists(any_step, min_size=6, max_size=12))
def test_any_life_goes_as_the_references_does(port, tmp_path_factory, f, chosen, steps):
    path = tmp_path_factory.getbasetemp() / "life.json"
    reference, fly = Fly(**SMALL, f=f, **chosen), port(**SMALL, f=f, **chosen)
    for name, *arguments in [("read", list("abacabbd")), *steps, ("ask",)]:
        if name == "ask":
            assert answers(fly) == answers(reference)
        elif name == "change engine":
            for other in Fly, port:
                fly.save(path)
                fly = other.load(path, f if callable(f) else None)
        else:
            assert getattr(fly, name)(*arguments) == getattr(reference, name)(*arguments)


@pytest.mark.parametrize("chosen", [PAPER, TUNED], ids=["paper", "tuned"])
def test_a_saved_file_has_the_references_bytes(port, tmp_path, chosen):
    for number, kind in enumerate([Fly, port]):
        fly = kind(**{**chosen, "n": 100})
        learn(fly, zipf_text(400), t=1.2, every=250)
        fly.save(tmp_path / str(number))
    assert (tmp_path / "0").read_bytes() == (tmp_path / "1").read_bytes()


def test_chunks_and_batches_change_nothing(port, monkeypatch):
    monkeypatch.setattr(packed, "_LANES", 30)
    if port is not packed.PackedFly:
        monkeypatch.setattr("examples.ports.arrays.counts._CHUNK", 7)
        monkeypatch.setattr("examples.ports.arrays.counts._WORDS", 2)
    tokens = [str(k * k % 151) for k in range(700)]  # 76 words: more than one batch
    reference, fly = Fly(**SMALL), port(**SMALL)
    reference.read(tokens)
    fly.read(tokens)
    assert answers(fly) == answers(reference)


@pytest.mark.parametrize("bad", [5, ["unhashable"], OSError()])
def test_a_failing_stream_is_read_up_to_the_failure(port, bad):
    def stream():
        yield from "abcab"
        if isinstance(bad, OSError):
            raise bad
        yield from [bad, "z"]

    reference, fly = Fly(**SMALL), port(**SMALL)
    for reader in reference, fly:
        with pytest.raises((TypeError, OSError)):
            reader.read(stream())
    assert answers(fly) == answers(reference)


def test_the_stream_may_end_documents_and_ask_questions(port):
    def life(fly):
        heard = []

        def stream():
            for line in "abcab", "", "d", "cadbeab", "ba":
                yield from line
                heard.append(fly.hashes(fly.counts))
                yield "a"
                fly.end_document()

        fly.read(stream())
        return heard, answers(fly)

    assert life(port(**SMALL)) == life(Fly(**SMALL))


def test_a_window_of_0_counts_nothing(port):
    fly = port(**{**SMALL, "window": 0})
    fly.read(list("abab"))
    assert fly.counts == {"a": {}, "b": {}}
    assert fly.hashes("a b".split()) == {"a": [], "b": []}
    assert fly.state()["recent"] == []


def test_new_wiring_changes_a_remembered_hash(port):
    fly = port(m=2, n=2, c=1, h=0.5)
    fly.observe("cat", {"meow": 15, "run": 5})
    fly.rewire([[0], [1]])
    assert fly.hash("cat") == [0]
    fly.rewire([[1], [0]])
    assert fly.hash("cat") == [1]


def test_counts_print_copy_and_dump(port):
    fly = port(**SMALL)
    fly.read(["cats", "meow"])
    fly.observe("cats", {"purr": 1.5})
    assert str(fly.counts) == "{'cats': {'meow': 1, 'purr': 1.5}, 'meow': {'cats': 1}}"
    assert json.dumps(dict(fly.counts)) == str(fly.counts).replace("'", '"')
    assert fly.counts.copy() == copy.copy(fly.counts) == fly.counts
    earlier = copy.deepcopy(fly.counts)
    fly.read(["run"])
    assert earlier == {"cats": {"meow": 1, "purr": 1.5}, "meow": {"cats": 1}}


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda fly: pickle.loads(pickle.dumps(fly))])
def test_a_copy_of_a_fly_lives_its_own_life(port, clone):
    reference, fly = Fly(**SMALL), port(**SMALL)
    reference.read(list("abcabd"))
    fly.read(list("abcabd"))
    twin = clone(fly)
    twin.read(list("efa"))
    assert answers(fly) == answers(reference)
    reference.read(list("efa"))
    assert answers(twin) == answers(reference)


@pytest.mark.parametrize(
    "f, misuse",
    [
        ("ln", lambda fly: fly.hash("unicorn")),
        ("ln", lambda fly: fly.trace("unicorn")),
        ("ln", lambda fly: fly.hashes("cat")),
        ("ln", lambda fly: fly.read("one string")),
        ("ln", lambda fly: fly.observe("cat", {"meow": -1})),
        ("ln", lambda fly: fly.rewire([[0]])),
        ("ln", lambda fly: fly.adapt(-1)),
        ("ln", lambda fly: fly.most_similar("cat", -1)),
        ("ln", lambda fly: fly.from_state({**fly.state(), "context_totals": [1, 0, 0]})),
        ("ln", lambda fly: fly.from_state({**fly.state(), "counts": {"cat": {"meow": "9"}}})),
        ("none", lambda fly: fly.hash("cat")),
        ("none", lambda fly: fly.hash_counts({"meow": 2**33})),
        (lambda *counts: math.nan, lambda fly: fly.hash("cat")),
    ],
)
def test_a_misuse_is_refused_in_the_references_words(port, f, misuse):
    refusals = []
    for fly in Fly(**SMALL, f=f), port(**SMALL, f=f):
        fly.observe("cat", {"meow": 2**32})
        with pytest.raises((KeyError, TypeError, ValueError)) as refusal:
            misuse(fly)
        refusals.append(repr(refusal.value))
    assert refusals[0] == refusals[1]
