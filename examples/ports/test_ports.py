import importlib.util
import json
import math
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fruitfly import Fly

HERE = Path(__file__).parent
SMALL = {"m": 3, "n": 70, "c": 3, "h": 0.2, "window": 3}
needs_numba = pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="needs [ports]")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([sys.executable, HERE / "numpy_port.py"], marks=needs_numba, id="numpy"),
        pytest.param(["node", HERE / "fly.js"], marks=needs_node, id="js"),
    ],
)
def test_a_port_passes_both_levels_and_10000_random_cases(script, command):
    done = script("oracle/check.py", "--random", 10000, "--timeout", 120, "--", *command)
    assert done.returncode == 0 and "in 13 stages" in done.stdout, done.stdout


@pytest.fixture(scope="module")
def port():
    pytest.importorskip("numba")
    return importlib.import_module("examples.ports.numpy_port")


def answers(fly):
    words = list(fly.counts)
    return [
        (dict(fly.counts), fly.pns, fly.M, fly.m, fly.labels(0), fly.explain(words[:2], 4, ["a"])),
        [(fly.trace(w), fly.most_similar(w, 5), fly.similarity(w, words[0])) for w in words],
    ]


def signed(count, word_total, context_total, total):
    return math.log(count * total / (word_total * context_total))


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    st.text("abcdefg?", min_size=12, max_size=40), st.sampled_from(["ln", "none", "ppmi", signed])
)
def test_it_answers_as_a_fly_does_and_shares_its_files(port, tmp_path_factory, text, f):
    path, flies = tmp_path_factory.mktemp("flies") / "fly", []
    for first, second in (Fly, Fly), (Fly, port.NumpyFly), (port.NumpyFly, Fly):
        fly = first(**SMALL, f=f, vocabulary=list("abcdefg"))
        fly.read(list(text))
        fly.observe("z", {"a": 1.5, "y": 2})
        done = fly.adapt(1)
        before = answers(fly)
        fly.save(path)
        fly = second.load(path, f if callable(f) else None)
        fly.read(list(text[::-1] + "g"))
        flies.append((before, done.P, done.C, done.freq, done.F_over, done.deletions, answers(fly)))
    assert flies[0] == flies[1] == flies[2]


def test_chunks_and_batches_change_nothing(port, monkeypatch):
    monkeypatch.setattr(port, "_CHUNK", 7)
    tokens = [str(k * k % 151) for k in range(700)]  # 76 words: more than one batch
    slow, fast = Fly(**SMALL), port.NumpyFly(**SMALL)
    for fly in slow, fast:
        fly.read(tokens)
    assert [port.unpack(row) for row in fast.bits(fast.counts)] == [*map(slow.hash, slow.counts)]


@pytest.mark.parametrize("bad", [5, ["unhashable"], OSError()])
def test_a_failing_stream_is_read_up_to_the_failure(port, bad):
    def stream():
        yield from "abcab"
        if isinstance(bad, OSError):
            raise bad
        yield from [bad, "z"]

    slow, fast = Fly(**SMALL), port.NumpyFly(**SMALL)
    for fly in slow, fast:
        with pytest.raises((TypeError, OSError)):
            fly.read(stream())
    assert answers(slow) == answers(fast)


def test_weights_count_by_distance(port):
    fly = port.NumpyFly(**SMALL)
    fly.read(list("abcde"), weights=[4, 2, 0.5])
    assert fly.counts["a"] == {"b": 4, "c": 2, "d": 0.5}
    with pytest.raises(ValueError, match="weights"):
        fly.read(["a"], weights=[1, 0, 1])
    with pytest.raises(KeyError, match="unicorn"):
        fly.hash("unicorn")


@needs_numba
@needs_node
def test_the_benchmark_compares_flies_with_equal_hashes(script, tmp_path):
    (tmp_path / "text").write_text(json.dumps([k * k % 151 for k in range(900)]), encoding="ascii")
    done = script("ports/benchmark.py", "--kcs", 200, "text")
    assert done.returncode == 0 and "gave the same hashes" in done.stdout, done.stderr
