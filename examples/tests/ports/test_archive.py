"""An archive holds the whole fly for every engine, and a damaged one is never taken for a fly."""

import base64
import io
import json
import os
import random
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.ports import engines
from examples.ports.archive import load_archive, save_archive
from examples.ports.rules import with_rules
from fruitfly import Fly

KINDS = [engines.engine(name) for name in engines.ENGINES if name != "numpy" or find_spec("numba")]
SMALL = {"m": 3, "n": 21, "c": 3, "h": 0.2, "window": 3}

words = st.sampled_from(["a", "b", "c", "d", "é", "two words", "", "\ud800\n"])
texts = st.lists(words, max_size=25)
amounts = st.sampled_from([0, 1, 7, 0.1, 1 / 3, 2.5, 2**32, 1e-100])
any_settings = st.fixed_dictionaries(
    {
        "f": st.sampled_from(["ln", "ppmi", "surprise", lambda count, *totals: count**0.25]),
        "seed": st.sampled_from([0, 2**64 - 1]),
        "vocabulary": st.sampled_from([None, list("abcé")]),
        "growth": st.sampled_from(["richest", "random"]),
        "contexts": st.sampled_from([None, [], list("qba")]),
        "weights": st.sampled_from([None, [3, 2, 1], [1.0, 0.75, 0.5], [0.7, 1 / 3, 0.1]]),
    }
)
any_life = st.lists(
    st.tuples(st.just("read"), texts)
    | st.tuples(st.just("observe"), words, st.dictionaries(words, amounts))
    | st.tuples(st.just("adapt"), st.just(1.25)),
    max_size=5,
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def lived(kind, chosen, life):
    fly = kind(**SMALL, **chosen)
    for name, *arguments in life:
        getattr(fly, name)(*arguments)
    return fly


def in_order(fly):
    state = fly.state()
    return state, [(word, list(row)) for word, row in state["counts"].items()]


@seeded
@given(chosen=any_settings, life=any_life, more=texts)
def test_any_fly_goes_on_from_any_engines_archive(engine, tmp_path_factory, chosen, life, more):
    path = tmp_path_factory.getbasetemp() / "fly.zip"
    fly = lived(engine, chosen, [("read", list("abacd")), *life])
    save_archive(fly, path)
    others = [load_archive(path, kind, fly.f if callable(fly.f) else None) for kind in KINDS]
    assert all(in_order(other) == in_order(fly) for other in others)
    for each in fly, *others:
        each.read(more)
        each.adapt(1)
    assert all(other.hashes(other.counts) == fly.hashes(fly.counts) for other in others)
    assert all(other.state() == fly.state() for other in others)


@seeded
@given(chosen=any_settings, life=any_life)
def test_a_frozen_fly_answers_as_the_whole_one(engine, tmp_path_factory, chosen, life):
    def answers(fly):
        known = list(fly.counts)
        return (
            list(fly.hashes(known).items()),
            [(fly.most_similar(word, 4), fly.similarity(word, known[0])) for word in known],
            (fly.explain(known[:2], 3), fly.labels(0), fly.unconnected(), "z" in fly),
        )

    path = tmp_path_factory.getbasetemp() / "frozen.zip"
    save_archive(lived(engine, chosen, life), path, frozen=True)
    assert answers(load_archive(path)) == answers(lived(Fly, chosen, life))


def example(kind=Fly, **chosen):
    life = [("read", list("abacabbdeab")), ("adapt", 1), ("observe", "z", {"a": 9})]
    return lived(kind, chosen, life)


def archived(tmp_path, fly, frozen=False):
    save_archive(fly, tmp_path / "fly.zip", frozen)
    return (tmp_path / "fly.zip").read_bytes()


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("weights", [None, [1.0, 0.5, 0.25], [2.0, 1.0, 1.0]])
def test_every_engine_writes_the_same_bytes(port, tmp_path, weights, frozen):
    ours, theirs = (example(kind, weights=weights) for kind in (port, Fly))
    assert archived(tmp_path, ours, frozen) == archived(tmp_path, theirs, frozen)


@pytest.mark.parametrize("weights", [None, [2.0, 1.0, 1.0]])
def test_json_comes_back_byte_for_byte(engine, tmp_path, weights):
    fly = lived(Fly, {"weights": weights}, [("read", list("abacabbdeab"))])
    loaded = load_archive(io.BytesIO(archived(tmp_path, fly)), engine)
    assert json.dumps(loaded.state()) == json.dumps(fly.state())


def test_pns_beyond_16_bits_are_kept(engine, tmp_path):
    contexts = [f"{k:05}" for k in range(2**16 + 1)]
    fly = engine(n=2, c=1, contexts=contexts)
    fly.rewire([[2**16], [0]])
    fly.observe("a", {contexts[-1]: 3})
    loaded = load_archive(io.BytesIO(archived(tmp_path, fly)), engine)
    assert (loaded.counts["a"], loaded.M) == ({"65536": 3}, [[2**16], [0]])


def test_numpy_opens_it_as_the_page_of_the_format_says(tmp_path):
    np = pytest.importorskip("numpy")
    fly = example()
    parts = np.load(io.BytesIO(archived(tmp_path, fly)))
    manifest = json.loads(parts["fly.json"])
    start, end = parts["rows_starts"][1:3]
    contexts = [manifest["fly"]["contexts"][i] for i in parts["rows_pns"][start:end]]
    assert dict(zip(contexts, parts["counts"][start:end])) == fly.counts[manifest["words"][1]]
    parts = np.load(io.BytesIO(archived(tmp_path, fly, frozen=True)))
    assert np.flatnonzero(np.unpackbits(parts["hashes"][1])).tolist() == fly.hash("b")
    assert [manifest["words"][k] for k in parts["by_frequency"]] == list("bazcde")


def test_format_1_opens_for_ever(engine):
    """archive-1.json was written when the format was new. Never regenerate it."""
    stored = json.loads((Path(__file__).parents[1] / "stored" / "archive-1.json").read_bytes())
    fly = example(weights=[1, 0.5, 0.25])
    whole, frozen = (io.BytesIO(base64.b64decode(stored[kind])) for kind in ("whole", "frozen"))
    assert load_archive(whole, engine).state() == fly.state()
    assert load_archive(frozen).hashes(fly.counts) == fly.hashes(fly.counts)


@pytest.mark.parametrize(
    "call", ["read(['a'])", "observe('a', {})", "adapt(2)", "trace('a')", "counts['a']", "state()"]
)
def test_a_frozen_fly_says_why_it_cannot_learn(tmp_path, call):
    fly = load_archive(io.BytesIO(archived(tmp_path, example(), frozen=True)))
    with pytest.raises(ValueError, match="frozen fly keeps no counts"):
        eval(f"fly.{call}", {"fly": fly})


@pytest.mark.parametrize("setting", ["growth", "contexts", "weights"])
def test_a_frozen_fly_does_not_make_up_a_setting_that_it_lacks(tmp_path, setting):
    fly = load_archive(io.BytesIO(archived(tmp_path, example(), frozen=True)))
    with pytest.raises(AttributeError, match="does not keep"):
        getattr(fly, setting)


def test_a_frozen_fly_follows_a_rule_for_section_8(tmp_path):
    module = with_rules(cosine=lambda a, b: sum(a) - sum(b))
    fly = load_archive(io.BytesIO(archived(tmp_path, example(), frozen=True)), module=module)
    assert fly.most_similar("a") == example(module.Fly).most_similar("a")


def test_a_failed_archive_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "no space left")

    earlier = archived(tmp_path, example())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        save_archive(example(seed=1), tmp_path / "fly.zip")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


@pytest.mark.parametrize("frozen", [False, True])
def test_damage_gives_one_line_or_the_same_fly(engine, tmp_path, frozen):
    def seen(fly):
        return fly.hashes(fly.counts), fly.M, fly.by_frequency if frozen else fly.state()

    whole = archived(tmp_path, example(), frozen)
    expected = seen(load_archive(io.BytesIO(whole), engine))
    chance, refused = random.Random(0), 0
    rounds = int(os.environ.get("FRUITFLY_DAMAGE", 300))
    for _ in range(rounds):
        start, length = chance.randrange(len(whole)), chance.choice([1, 1, 2, 9, 70])
        flipped = bytes([whole[start] ^ 1 << chance.randrange(8)])
        patch = chance.choice([flipped, chance.randbytes(length), bytes(length), b"\xff" * length])
        rest = chance.choice([whole[start + len(patch) :]] * 6 + [whole[start:], b""])
        (tmp_path / "damaged").write_bytes(whole[:start] + patch + rest)
        try:
            assert seen(load_archive(tmp_path / "damaged", engine)) == expected
        except ValueError as refusal:
            assert str(refusal).startswith("cannot load ") and "\n" not in str(refusal)
            refused += 1
    assert refused > rounds / 2


def edited(whole, edit):
    """The archive with right checksums, after `edit(manifest, files)`."""
    with zipfile.ZipFile(io.BytesIO(whole)) as old:
        files = {name: bytearray(old.read(name)) for name in old.namelist()}
    manifest = json.loads(files["fly.json"])
    edit(manifest, files)
    files["fly.json"] = json.dumps(manifest).encode()
    new = io.BytesIO()
    with zipfile.ZipFile(new, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return new


def put(name, place, content):
    """Write over an array's numbers, which start at byte 128."""

    def edit(manifest, files):
        files[name][128 + place : 128 + place + len(content)] = content

    return edit


@pytest.mark.parametrize(
    ("frozen", "edit", "reason"),
    [
        (False, lambda manifest, _: manifest.update(version=2), "needs a newer fruitfly"),
        (False, lambda manifest, _: manifest["fly"].update(version=4), "needs a newer fruitfly"),
        (False, lambda manifest, _: manifest.update(format="other"), "not the archive of a fly"),
        (False, lambda manifest, _: manifest["words"].append("a"), "a word twice"),
        (False, lambda manifest, _: manifest["words"].append("new"), "rows_starts.npy"),
        (False, lambda _, files: files.pop("counts.npy"), "counts.npy"),
        (False, lambda _, files: files["counts.npy"].extend(bytes(10**6)), "size that is stated"),
        (False, put("counts.npy", 0, b"\x63"), "do not add up"),
        (False, put("rows_pns.npy", 0, b"\x63"), "no PN"),
        (False, put("rows_pns.npy", 0, bytes(4)), "twice"),
        (False, put("rows_starts.npy", 8, b"\xff" * 7), "at most 5 PNs"),
        (False, put("wiring_pns.npy", 0, b"\x63"), "a PN in M"),
        (True, put("wiring_pns.npy", 0, b"\x63"), "a PN that it lacks"),
        (True, put("by_frequency.npy", 0, bytes(8)), "each word once"),
        (True, put("hashes.npy", 2, b"\x01"), "a KC that it lacks"),
    ],
)
def test_parts_that_do_not_fit_are_refused_by_name(engine, tmp_path, frozen, edit, reason):
    with pytest.raises(ValueError, match=f"^cannot load the archive: .*{reason}"):
        load_archive(edited(archived(tmp_path, example(), frozen), edit), engine)


@pytest.mark.parametrize("frozen", [False, True])
def test_a_part_of_the_wrong_kind_is_refused(engine, tmp_path, frozen):
    whole = archived(tmp_path, example(), frozen)
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        names = json.loads(archive.read("fly.json"))["fly"].keys() - {"has_vocabulary"}
    for name in names:
        for nonsense in -1.5, [[["x"]]]:
            with pytest.raises(ValueError, match="^cannot load"):
                edit = {name: nonsense}
                load_archive(edited(whole, lambda m, _, edit=edit: m["fly"].update(edit)), engine)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("sizes", [{"n": 10**6 + 1}, {"m": 99, "n": 10**6, "c": 51}])
def test_sizes_beyond_the_limits_are_refused_before_unpacking(tmp_path, monkeypatch, frozen, sizes):
    file = edited(archived(tmp_path, example(), frozen), lambda m, _: m["fly"].update(sizes))
    monkeypatch.setattr("examples.ports.npy.read", lambda *_: pytest.fail("it was unpacked"))
    with pytest.raises(ValueError, match="must be from 1 to"):
        load_archive(file)
