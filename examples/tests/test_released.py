"""What a release promised still holds.

Each released*.json was written by the released commits that it names. Never regenerate one.
"""

import base64
import hashlib
import inspect
import json
import pickle
import zlib
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from fruitfly import Fly

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "stored" / "released.json").read_bytes())
RELEASES = [RELEASED, json.loads((HERE / "stored" / "released-2.json").read_bytes())]
STORED = json.loads((HERE / "stored" / "released-stored.json").read_bytes())
ENGINES = {
    "fruitfly": "Fly",
    "examples.ports.packed": "PackedFly",
    "examples.ports.numpy_port": "NumpyFly",
}
each_fly = pytest.mark.parametrize("stored", RELEASED["flies"], ids=["ln", "ppmi", "none"])


def each_promise(kind):
    promises = [
        pytest.param(name, promised, id=f"{release['commit']}-{name}")
        for release in RELEASES
        for name, promised in release[kind].items()
    ]
    return pytest.mark.parametrize(("name", "promised"), promises)


def module_or_skip(name):
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name.startswith("examples"):
            raise
        pytest.skip(f"needs {error.name}")


@pytest.fixture(params=ENGINES)
def engine(request):
    return getattr(module_or_skip(request.param), ENGINES[request.param])


@each_fly
def test_a_released_fly_opens_with_its_hashes_and_goes_on_as_it_did(engine, stored, tmp_path):
    (tmp_path / "fly").write_text(stored["file"], encoding="ascii")
    fly = engine.load(tmp_path / "fly")
    assert fly.hashes(fly.counts) == stored["hashes"]
    fly.read(RELEASED["more text"])
    fly.adapt(2)
    assert fly.hashes(fly.counts) == stored["later"]


@each_fly
def test_the_same_life_still_saves_the_same_bytes(stored, tmp_path):
    fly = Fly(**stored["settings"])
    fly.read(RELEASED["text"])
    fly.observe("kitten", {"purrs": 0.1, "fish": 2.5})
    fly.adapt(2)
    fly.save(tmp_path / "fly")
    assert (tmp_path / "fly").read_text(encoding="ascii") == stored["file"]


def test_a_subclass_written_for_the_release_still_loads_and_is_heard(tmp_path):
    class FirstKC(Fly):
        def __init__(self, *, f, m, n, c, h, window, seed, vocabulary):
            super().__init__(f=f, m=m, n=n, c=c, h=h, window=window, seed=seed)

        def trace(self, word):
            return super().trace(word)._replace(winners=[0])

    (tmp_path / "fly").write_text(RELEASED["flies"][0]["file"], encoding="ascii")
    fly = FirstKC.load(tmp_path / "fly")
    assert fly.hash("cat") == [0]
    assert fly.similarity("cat", "music") == 1


@pytest.mark.parametrize(
    "stored", STORED["pickles"], ids=lambda stored: f"{stored['commit']}-{stored['class']}"
)
def test_a_released_pickle_opens_and_goes_on_as_it_did(stored):
    """Those of 1b24667 have weights, random growth and a context from birth."""
    if stored["class"] == "NumpyFly":
        pytest.importorskip("numba")
    fly = pickle.loads(zlib.decompress(base64.b64decode(stored["pickle"])))
    assert fly.weights == (None if stored["commit"] == "ca85329" else (1, 0.5))
    fly = pickle.loads(pickle.dumps(fly))
    fly.read(RELEASED["more text"])
    fly.adapt(2)
    assert fly.hashes(fly.counts) == stored["later"]
    assert Fly.from_state(fly.state()).hashes(fly.counts) == stored["later"]


LATER_NAMES = "weights growth contexts state hashes context_totals hash_counts unconnected".split()


@pytest.mark.parametrize("when", ["in the class", "before", "after"])
def test_a_subclass_may_keep_its_own_data_under_names_that_came_later(when, engine, tmp_path):
    mine = dict.fromkeys(LATER_NAMES, [9, 9])

    def hatch(self, **settings):
        for step in "before", "birth", "after":
            if step == "birth":
                engine.__init__(self, **settings)
            for name in mine if step == when else ():
                setattr(self, name, mine[name])

    if engine.__name__ == "PackedFly":  # it came with these names, and is no older than they are
        del mine["context_totals"]
    Mine = type("Mine", (engine,), {"__init__": hatch, **(mine if when == "in the class" else {})})
    stored = RELEASED["flies"][1]
    fly = Mine(**stored["settings"])
    fly.read(RELEASED["text"])
    fly.observe("kitten", {"purrs": 0.1, "fish": 2.5})
    fly.adapt(2)
    fly.save(tmp_path / "fly")
    assert json.loads((tmp_path / "fly").read_bytes()) == json.loads(stored["file"])
    fly = Mine.load(tmp_path / "fly")
    assert {word: fly.hash(word) for word in fly.counts} == stored["hashes"]
    usual = Fly.load(tmp_path / "fly")
    assert fly.most_similar("cat") == usual.most_similar("cat")
    assert fly.explain(["cat"]) == usual.explain(["cat"])
    assert {name: getattr(fly, name) for name in mine} == mine


def test_a_loaded_fly_goes_on_in_its_own_spellings(script, tmp_path):
    stored = STORED["spellings of ca85329"]
    (tmp_path / "text").write_text(stored["text"], encoding="utf-8")
    (tmp_path / "fly").write_text(stored["file"], encoding="ascii")
    done = script("cli.py", "text", "--load", "fly", "--similar", "İzmir", "oﬃce", "office")
    assert done.stdout == stored["answer"]


@each_promise("vectors")
def test_no_released_vector_is_altered(name, promised):
    cases = json.loads((HERE.parent / "oracle" / "vectors" / f"{name}.json").read_bytes())["cases"]
    texts = [json.dumps(case, sort_keys=True) for case in cases]
    digests = {hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts}
    assert set(promised) <= digests


@each_promise("arguments")
def test_released_functions_and_classes_keep_their_names_and_arguments(name, promised):
    module = module_or_skip(name)
    for dotted, arguments in promised.items():
        member = reduce(getattr, dotted.split("."), module)
        if arguments:
            today = [each for each in inspect.signature(member).parameters if each != "self"]
            released = arguments.split()
            assert today[: len(released)] == released, dotted
