"""The compiled way of reading gives what the plain one does."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fruitfly
from examples.common import corpus
from examples.common.spool import Spool
from examples.ports import reading
from examples.ports.engines import engine
from examples.ports.reading import Reading, spool

pytest.importorskip("numba")

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
awkward = st.sampled_from([*"abcΣİﬁﷺé’'_.,\u0301\u200d\ufeff\xa0\x1c\x85\t\r", *"\n     ", "\r\n"])
texts = st.lists(awkward | st.characters(exclude_characters="\0"), max_size=150).map("".join)


def outcome(make):
    try:
        with make() as text:
            numbers = [number for block in text.blocks() for number in block]
            return type(text).__name__, [text.words[k] for k in numbers], text.frequency
    except ValueError as error:
        return None, str(error), None


@seeded
@given(
    files=st.lists(texts, min_size=1, max_size=2),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "utf-7", "gb18030"]),
    block=st.sampled_from([3, 4, 7, 20, 1000]),
    tokenized=st.booleans(),
    lines=st.booleans(),
    ending=st.sampled_from([b""] * 9 + [b"\x81"]),
)
def test_both_ways_give_the_same_tokens_or_error(files, encoding, block, tokenized, lines, ending):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        paths = [f"{folder}/{k}" for k in range(len(files))]
        for path, text in zip(paths, files):
            Path(path).write_bytes(text.encode(encoding, "ignore") + ending)
        patch.setattr(corpus, "BLOCK", block)
        how = paths, encoding, tokenized, lines
        plain_kind, *plain = outcome(lambda: spool(*how))
        patch.setattr(reading, "_WORTH_COMPILED", 0)
        kind, *compiled = outcome(lambda: spool(*how))
        assert compiled == plain
        if kind:
            assert (plain_kind, kind) == ("Spool", "CompiledSpool")
            split = str.split if tokenized else fruitfly.tokenize
            whole = " ".join(corpus.read_whole(path, encoding) for path in paths)
            assert [token for token in compiled[0] if token] == split(whole)


def test_pieces_that_have_been_forgotten_keep_their_words(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "BLOCK", 8)  # there is room for 64 pieces
    monkeypatch.setattr(reading, "_WORTH_COMPILED", 0)
    tokens = [str(k * k % 1009) for k in range(3000)]
    (tmp_path / "text").write_text(" ".join(tokens))
    assert outcome(lambda: spool([str(tmp_path / "text")]))[1] == tokens


@seeded
@given(
    documents=st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=9), min_size=1, max_size=5),
    vocabulary=st.none() | st.sets(st.sampled_from("abcdefgh")),
    every=st.none() | st.integers(1, 12) | st.lists(st.integers(0, 30)),
    numbers_at_a_time=st.integers(1, 20),
)
def test_a_fly_learns_from_numbers_as_from_words(documents, vocabulary, every, numbers_at_a_time):
    def life(name):
        fly, seen = engine(name)(m=3, n=20, c=2, h=0.2, window=2, vocabulary=vocabulary), []
        one_pass = Reading(fly, text)
        rounds = one_pass.learn(1, every, lambda at: seen.append((at, repr(fly.counts))))
        assert one_pass.tokens_read == sum(map(len, documents))
        return [feedback.deletions for feedback in rounds], seen, fly.state()

    passages = [corpus.Passage(tokens, len(tokens) % 3 > 0) for tokens in documents]
    with Spool(passages) as text, pytest.MonkeyPatch.context() as patch:
        patch.setattr("examples.common.spool._BYTES", 4 * numbers_at_a_time)
        assert life("numpy") == life("reference")


def test_after_ctrl_c_it_says_how_far_the_fly_has_come(monkeypatch):
    def stopped(blocks):
        yield next(blocks)
        raise KeyboardInterrupt

    monkeypatch.setattr("examples.common.spool._BYTES", 4 * 3)
    fly = engine("numpy")(n=20)
    with Spool([corpus.Passage(list("abcdef"), False)]) as text, pytest.raises(KeyboardInterrupt):
        blocks = text.blocks()
        text.blocks = lambda: stopped(blocks)
        (one_pass := Reading(fly, text)).learn()
    assert (one_pass.tokens_read, list(fly.counts)) == (3, ["a", "b", "c"])


def test_two_threads_count_as_the_reference_does():
    flies = [engine(name)(n=30, c=3, window=11, f="ppmi") for name in ("numpy", "reference")]
    for fly in flies:
        fly.read(str(k * k % 607) for k in range(1000))  # 304 words, which are several batches
    assert flies[0].state() == flies[1].state()
    assert flies[0].hashes(flies[0].counts) == flies[1].hashes(flies[1].counts)


def test_a_fly_that_is_large_enough_for_two_threads_hashes_as_with_one():
    fly = engine("numpy")(n=30000)
    fly.read(map(str, range(200)))
    assert fly.hashes(fly.counts) == {word: fly.trace(word).winners for word in fly.counts}
