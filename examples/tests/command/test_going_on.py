"""A stored fly goes on learning in the way that it was made, and no learning is lost."""

import gzip
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from examples import cli
from examples.command import learning
from examples.ports.archive import load_archive
from examples.tests.command.conftest import NUMPY, SMALL, TEXT
from fruitfly import Fly, most_frequent, tokenize

EACH = pytest.mark.parametrize("flag", ["--save", "--archive"])
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
MORE = "disk disk disk disk chip chip chip cat wire wire bus"


def stored(path):
    return load_archive(path, Fly) if zipfile.is_zipfile(path) else Fly.load(path)


# === Admitting words ===


@EACH
@pytest.mark.parametrize("engine", ["packed", pytest.param("numpy", marks=NUMPY)])
@pytest.mark.parametrize(
    ("at_birth", "flags", "admitted"),
    [
        (2, "", "disk chip"),
        (2, "--vocabulary 3", "disk chip wire"),
        (2, "--vocabulary 0", "disk chip cat wire bus"),
        (2, "--keep-vocabulary", ""),
        (3, "--pairs pairs", "disk wire bus"),
        (0, "", "disk chip wire bus"),
        (0, "--vocabulary 1", "disk"),
        (0, "--keep-vocabulary", ""),
    ],
)
def test_a_loaded_fly_admits_the_new_texts_words(ask, flag, engine, at_birth, flags, admitted):
    Path("more").write_text(MORE)
    Path("pairs").write_text("wire bus 9\nmy bus 1\nmy the 5\n")
    ask("text", *SMALL, "--vocabulary", at_birth, flag, "fly")
    before = list(stored("fly").counts)
    _, _, err = ask("more", "--load", "fly", flag, "fly", "--engine", engine, *flags.split())
    assert list(stored("fly").counts) == before + admitted.split()
    assert f"admitted {len(admitted.split())} new words" in err


@pytest.mark.parametrize(
    ("contexts", "flags", "new"), [(None, [], 5), (["my"], [], 0), (["my"], ["--vocabulary", 1], 1)]
)
def test_with_no_record_it_takes_the_default_unless_it_has_contexts(ask, contexts, flags, new):
    Path("more").write_text(MORE)
    fly = Fly(n=200, vocabulary=most_frequent(tokenize(TEXT), 4), contexts=contexts)
    fly.read(tokenize(TEXT))
    fly.save("fly")
    assert f"admitted {new} new words" in ask("more", "--load", "fly", *flags).err


@pytest.mark.parametrize("flags", [[], ["--keep-vocabulary"]])
def test_a_pipe_is_read_ahead_unless_the_vocabulary_is_kept(ask, script, flags):
    ask("text", *SMALL, "--save", "fly")
    done = script("cli.py", "-", "--load", "fly", "--save", "fly", *flags, input=MORE, bare=True)
    assert ("--keep-vocabulary would stream it" in done.stderr) == (not flags)
    assert ("disk" in stored("fly")) == (not flags)


# === The record ===

lines = st.lists(st.sampled_from("a b c d e f G h_NN i,".split()), min_size=1, max_size=7)
sittings = st.lists(st.lists(lines.map(" ".join), min_size=1, max_size=3), min_size=2, max_size=4)
at_birth = st.sets(
    st.sampled_from(["--tuned", "--window 2", "--flatten ppmi", "--growth random", "--seed 7"])
)
recorded = st.sets(st.sampled_from(["--tokenized", "--lines"]))
feedback = st.sampled_from(["--adapt 1", "--adapt 1.25 --every 4", "--adapt 1/2 --every 9"])
seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=15,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
ENGINES = pytest.mark.parametrize(
    "engines",
    [["reference", "packed"], pytest.param(["reference", "packed", "numpy"], marks=NUMPY)],
    ids=len,
)


def after_sittings(ask, texts, first_flags, later_flags, draw, engines):
    """The fly's state. Each sitting has an engine and a format of its own."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        flags = ["--kcs", "30", "--connections", "4", "--winners", "0.2", *first_flags]
        for k, text in enumerate(texts):
            Path("text").write_text("\n".join(text) + "\n")
            store = draw(st.sampled_from(["--save", "--archive"])), f"{folder}/{k}"
            engine = draw(st.sampled_from(engines))
            assert ask("text", *flags, *store, "--engine", engine).status == 0
            flags = ["--load", store[1], *later_flags]
        return stored(store[1]).state()


@ENGINES
@seeded
@given(sittings, at_birth, recorded, st.data())
def test_several_sittings_equal_one(ask, engines, texts, fixed, flags, data):
    flags = " ".join(["--vocabulary 0", *sorted(fixed | flags)]).split()
    in_one = after_sittings(ask, [sum(texts, [])], flags, [], data.draw, engines)
    assert after_sittings(ask, texts, flags, [], data.draw, engines) == in_one


@ENGINES
@seeded
@given(sittings, at_birth, recorded, feedback, st.sampled_from([0, 3]), st.data())
def test_flags_given_once_equal_flags_given_each_time(
    ask, engines, texts, fixed, flags, adapt, size, data
):
    flags = " ".join([f"--vocabulary {size}", adapt, *sorted(flags)]).split()
    first = " ".join(sorted(fixed)).split() + flags
    each_time = after_sittings(ask, texts, first, flags, data.draw, engines)
    assert after_sittings(ask, texts, first, [], data.draw, engines) == each_time


def test_each_recorded_flag_can_be_turned_off_and_a_plain_load_changes_nothing(ask):
    Path("more").write_text("Disk\nchip")
    ask("text", *SMALL, "--tokenized", "--lines", "--adapt", 1, "--every", 1, "--save", "fly")
    assert "feedback" not in ask("--load", "fly", "--save", "copy").err
    assert Path("copy").read_bytes() == Path("fly").read_bytes()
    assert ask("more", "--load", "fly").err.count("feedback after") == 2
    assert ask("more", "--load", "fly", "--every", 0).err.count("feedback after") == 1
    off = ["--no-tokenized", "--no-lines", "--adapt", 0]
    assert "feedback after" not in ask("more", "--load", "fly", "--save", "fly", *off).err
    assert stored("fly").counts["disk"] == {"chip": 1}


def test_a_frozen_fly_remembers_that_its_words_were_not_tokenised(ask):
    ask("text", *SMALL, "--tokenized", "--archive", "fly", "--frozen")
    assert "unknown word 'CAT'" in ask("--load", "fly", "--similar", "CAT").err


@pytest.mark.parametrize("record", [{"adapt": "1e-999999999"}, {"every": -1}, {"lines": "no"}])
def test_a_damaged_record_is_refused(ask, record):
    fly = Fly(n=5)
    fly.record = record
    fly.save("fly")
    assert ask("text", "--load", "fly") == (1, "", "error: the stored fly's record is damaged\n")


# === No learning is lost ===


@EACH
@pytest.mark.parametrize("earlier", ["--save", "--archive"])
def test_a_forgotten_load_is_refused_before_the_work(ask, flag, earlier):
    ask("text", *SMALL, earlier, "fly")
    shutil.copy("fly", "twin")
    for load in [], ["--load", "twin"]:
        status, _, err = ask("text", *load, flag, "fly")
        assert (status, err.count("\n")) == (1, 1)
        assert "--load fly" in err and "--replace" in err
        assert Path("fly").read_bytes() == Path("twin").read_bytes()
    assert ask("text", "--kcs", 7, flag, "fly", "--replace").status == 0
    assert stored("fly").n == 7


@EACH
@pytest.mark.parametrize("load", [["--load", "fly.x"], []], ids=["going on", "both new"])
def test_of_two_commands_at_once_the_later_stores_beside_the_file(ask, monkeypatch, flag, load):
    Path("more").write_text(MORE)
    if load:
        ask("text", *SMALL, flag, "fly.x")
    teach = learning.teach

    def while_another_runs(*arguments):
        monkeypatch.setattr(learning, "teach", teach)
        assert ask("more", *load, flag, "fly.x").status == 0
        return teach(*arguments)

    monkeypatch.setattr(learning, "teach", while_another_runs)
    status, _, err = ask("text", *load, flag, "fly.x")
    assert status == 1 and "so this one is fly.other.x" in err
    assert "disk" in stored("fly.x") and "disk" not in stored("fly.other.x")
    assert sorted(os.listdir()) == ["fly.other.x", "fly.x", "more", "text"]


def test_a_command_that_is_just_storing_is_not_overtaken(ask):
    os.mkdir("fly.lock")
    assert "so this one is fly.other" in ask("text", *SMALL, "--save", "fly").err


def test_a_closed_pipe_does_not_cost_the_file(ask):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-S", cli.__file__, "text", "--archive", "-", "--save", "kept"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode != 0 and b"Traceback" not in done.stderr
    assert "cat" in stored("kept")


@POSIX
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(("step", "left"), [("count", ["fly.interrupted"]), ("fsync", [])])
def test_a_signal_to_stop_is_as_ctrl_c(ask, name, step, left):
    program = (
        f"import os, signal, sys; sys.path.insert(0, {str(Path(cli.__file__).parents[1])!r})\n"
        "import fruitfly; from examples import cli\n"
        f"signal.signal(signal.{name}, signal.SIG_DFL)\n"
        f"usual = {'os' if step == 'fsync' else 'fruitfly'}\n"
        f"usual.{step} = lambda *_: signal.raise_signal(signal.{name})\n"
        "sys.exit(cli.main(['text', '--kcs', '9', '--save', 'fly']))"
    )
    done = subprocess.run([sys.executable, "-S", "-c", program], capture_output=True)
    assert done.returncode == 130, done.stderr
    assert sorted(os.listdir()) == [*left, "text"]


# === Other tools ===


def test_a_vec_file_has_the_frequent_words_first_and_a_0_or_1_for_each_kc(ask):
    Path("text").write_text("b a a c a\nalone\n")
    flags = ["--kcs", 40, "--lines", "--export", "fly.vec", "--save", "fly", "--replace"]
    for _ in range(2):  # the second replaces the first
        status, _, err = ask("text", *flags)
        assert status == 0 and "leaves out 1 words with an empty hash" in err
    fly = stored("fly")
    rows = [" ".join([w, *(str(int(j in fly.hash(w))) for j in range(40))]) for w in "abc"]
    assert Path("fly.vec").read_text().splitlines() == ["3 40", *rows]
    Path("fly.vec").write_text("1 2\ncat 0.5 -1.0\n")
    assert "it is not an export" in ask("text", *flags).err


@pytest.mark.slow
def test_gensim_opens_it_with_the_same_neighbours(ask):
    models = pytest.importorskip("gensim.models")
    ask("text", *SMALL, "--export", "fly.vec", "--save", "fly")
    theirs = models.KeyedVectors.load_word2vec_format("fly.vec").most_similar("cat", topn=99)
    assert dict(theirs) == pytest.approx(dict(stored("fly").most_similar("cat", 99)), abs=1e-6)


# === Small files that unpack to much ===


def refusal_and_memory(ask, path):
    tracemalloc.start()
    status, _, err = ask("--load", path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (status, err.count("\n")) == (1, 1)
    return err, peak


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_json_that_unpacks_too_far_is_refused(ask, compress):
    Path("fly").write_bytes(compress(b" " * 2**20) * 1000)
    err, peak = refusal_and_memory(ask, "fly")
    assert "unpack it first" in err and peak < 10**8


@pytest.mark.parametrize(
    ("method", "claims", "message"),
    [
        (zipfile.ZIP_DEFLATED, 100, "damaged"),
        (zipfile.ZIP_DEFLATED, 10**9, "compressed too far"),
        (zipfile.ZIP_BZIP2, 100, "Deflate"),
    ],
)
def test_an_archive_is_not_unpacked_beyond_what_it_claims(ask, method, claims, message):
    with zipfile.ZipFile("fly", "w", method, compresslevel=1) as archive:
        archive.writestr("fly.json", b" " * 2**24)
        archive.getinfo("fly.json").file_size = claims
    err, peak = refusal_and_memory(ask, "fly")
    assert message in err and peak < 2**22
