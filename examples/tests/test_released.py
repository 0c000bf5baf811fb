"""What a release stored still opens. Released code wrote stored/, so never regenerate it."""

import hashlib
import json
from pathlib import Path

import pytest

from examples.ports import engines
from fruitfly import Fly

HERE = Path(__file__).parent
VERSION_1, VERSION_2, DIGESTS = (
    json.loads((HERE / "stored" / f"{name}.json").read_bytes())
    for name in ("flies-1", "flies-2", "vector-digests")
)


@pytest.fixture(params=engines.ENGINES)
def engine(request):
    if request.param == "numpy":
        pytest.importorskip("numba")
    return engines.engine(request.param)


@pytest.mark.parametrize("stored", VERSION_1["flies"] + VERSION_2["flies"])
def test_a_released_fly_opens_with_its_hashes_and_goes_on_as_it_did(engine, stored, tmp_path):
    """Those of version 2 are tuned, and Ctrl-C stopped some of them while they read or grew."""
    (tmp_path / "fly").write_text(stored["file"], encoding="ascii")
    fly = engine.load(tmp_path / "fly")
    assert fly.hashes(fly.counts) == stored["hashes"]
    fly.read(VERSION_1["more text"])
    fly.adapt(2)
    assert fly.hashes(fly.counts) == stored["later"]


@pytest.mark.parametrize("stored", VERSION_1["flies"], ids=["ln", "ppmi", "none"])
def test_the_same_life_still_makes_the_same_fly(stored):
    fly = Fly(**stored["settings"])
    fly.read(VERSION_1["text"])
    fly.observe("kitten", {"purrs": 0.1, "fish": 2.5})
    fly.adapt(2)
    assert fly.state() == Fly.from_state(json.loads(stored["file"])).state()


def test_a_word_in_an_old_spelling_can_be_asked_for_as_it_was_stored(script, tmp_path):
    (tmp_path / "fly").write_text(VERSION_1["old spellings"], encoding="ascii")
    words = ["i\N{COMBINING DOT ABOVE}zmir", "oﬃce", "office"]
    done = script("cli.py", "--load", "fly", "--similar", *words)
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == words


@pytest.mark.parametrize("name", DIGESTS)
def test_no_released_vector_is_altered(name):
    cases = json.loads((HERE.parent / "oracle" / "vectors" / f"{name}.json").read_bytes())["cases"]
    texts = [json.dumps(case, sort_keys=True) for case in cases]
    digests = {hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts}
    assert set(DIGESTS[name]) <= digests
