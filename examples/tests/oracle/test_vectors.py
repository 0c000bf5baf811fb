"""The cases are right and valid, catch every broken port, and let every harmless one pass."""

import json
import math
from functools import cache
from pathlib import Path

import pytest

from examples.oracle import make_vectors
from examples.oracle.broken import MISTAKES, broken, float32
from examples.oracle.cases.catalogue import answered, large_cases, stored_cases
from examples.oracle.cases.random_requests import Draw
from examples.oracle.cases.ranges import check_request
from examples.oracle.diagnosis import inquiry
from examples.oracle.diagnosis.inquiry import suspects
from examples.oracle.diagnosis.stepwise import Stepwise
from examples.oracle.judging.outcomes import Outcome, difference
from examples.oracle.reference import ALL_STAGES, STAGES, level
from examples.tests.oracle.harmless import HARMLESS
from examples.tests.oracle.shortcuts import SHORTCUTS, Hasty, shortcut
from fruitfly import SplitMix64

HERE = Path(__file__).parents[2] / "oracle"
stored = cache(stored_cases)


@cache
def large(stage):
    return [
        make_vectors.vector(case, stage in ("flatten", "surprise")) for case in large_cases(stage)
    ]


def failing(port, cases):
    return [case["name"] for case in cases if Outcome(case, port.answer(case["request"])).wrong]


def random_requests(stage, how_many):
    rng = SplitMix64(0)
    return [Draw(rng.next).request(stage) for _ in range(how_many)]


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_the_vectors_have_not_drifted_from_the_module(stage):
    for case in stored(stage):
        new = {key: case[key] for key in ("name", "catches", "reading", "request")}
        assert difference(make_vectors.vector(new), case) is None, case["name"]


def test_the_vectors_are_small_and_cover_every_reading_but_back_tracing():
    assert sum(path.stat().st_size for path in (HERE / "vectors").iterdir()) < 10**6
    readings = {case["reading"] for stage in STAGES for case in stored(stage)}
    assert readings - {None} == {f"R{k}" for k in range(1, 15)}


def test_the_generators_vectors_hold_the_published_outputs():
    assert stored("generator")[0]["reply"]["outputs"] == [
        "6457827717110365317",
        "3203168211198807973",
        "9817491932198370423",
        "4593380528125082431",
        "16408922859458223821",
    ]


def test_no_vector_depends_on_the_last_bit_of_a_logarithm():
    for case in stored("flatten") + large("flatten") + stored("surprise") + large("surprise"):
        if case["request"].get("f") != "none":
            assert all(abs(v % 1 - 0.5) > 1e-4 for v in case["intermediate"]["v * 2^20"])


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_the_vectors_are_in_range_and_a_port_without_the_module_agrees(stage):
    """The broken ports are made from this port, so the module's wording cannot affect them."""
    assert failing(Stepwise(), stored(stage)) == []
    for case in stored(stage):
        assert check_request(case["request"]) == [], case["name"]


@pytest.mark.slow
@pytest.mark.parametrize("stage", ALL_STAGES)
def test_the_large_and_the_random_cases_are_in_range(stage):
    for request in [case["request"] for case in large_cases(stage)] + random_requests(stage, 40):
        assert check_request(request) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_caught_at_its_own_stage_and_no_other_is_blamed(name, monkeypatch):
    """The checker has these answers and more, so it can only name fewer causes than these do."""
    port, stage = broken(name), MISTAKES[name].stage
    earlier = [case for other in ALL_STAGES[: ALL_STAGES.index(stage)] for case in stored(other)]
    answers = [Outcome(case, port.answer(case["request"])) for case in earlier]
    assert [answer.case["name"] for answer in answers if answer.wrong] == []

    cases = stored(stage)
    if name not in [case["name"] for case in cases]:
        cases = cases + [case for case in large(stage) if case["name"] in MISTAKES]
    answers += [Outcome(case, port.answer(case["request"])) for case in cases]
    [own] = [answer for answer in answers if answer.case["name"] == name]
    assert own.wrong

    monkeypatch.setattr(inquiry, "_PATIENCE", math.inf)  # giving up would also return []
    others = [other for other in MISTAKES if other != name]
    assert suspects(answers, own, among=others) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_faulty_shortcut_is_caught_by_the_case_of_its_name(name):
    stage = SHORTCUTS[name].stage
    [case] = [case for case in stored(stage) + large_cases(stage) if case["name"] == name]
    assert Outcome(answered(case), shortcut(name)(case["request"])).wrong


def in_single(*places):
    """The formulas of f, with the values at these places in single precision."""

    def at(place, value):
        return float32(value) if place in places else value

    def ln(count):
        return at("log", math.log(at("ratio", 1 + at("count", count))))

    def ppmi(count, word_total, context_total, total):
        below = at("expected", word_total * context_total)
        return max(0, at("log", math.log(at("ratio", at("count", count * total) / below))))

    def surprise(count, expected):
        tenth = at("tenth", 0.1)
        ratio = at("ratio", at("count", count + tenth) / (at("expected", expected) + tenth))
        return at("square", max(0, at("log", math.log(ratio))) ** 2)

    return Stepwise(ln=ln, ppmi=ppmi, surprise_of=surprise)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("f", "stages", "places"),
    [
        ("ln", "flatten run run-wired", "log ratio count"),
        ("ppmi", "flatten run run-wired run-tuned", "log ratio count expected"),
        ("surprise", "surprise run-tuned", "log ratio count expected tenth square"),
    ],
)
def test_single_precision_anywhere_in_f_is_caught_in_every_stage(f, stages, places):
    for stage in stages.split():
        cases = [answered(c) for c in large_cases(stage) if c["name"].startswith(f"knife-edge-{f}")]
        assert failing(in_single(), cases) == []
        for place in places.split():
            assert failing(in_single(place), cases), (stage, place)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stage", "name", "parts"),
    [
        ("run-tuned", "close-neighbours", MISTAKES["float32-ranking"].replacements),
        ("run", "knife-edge-hn", {"how_many_win": lambda h, n: math.ceil(float32(h * n))}),
        ("run-wired", "wired-often-on-the-cutoff", {"sum_of": lambda V: float32(math.fsum(V))}),
        ("run-wired", "hub", SHORTCUTS["twice-the-mean"].replacements),
        ("run-wired", "in-pieces", {"unknown_tokens_keep_places": lambda: False}),
        ("run-tuned", "asked-twice", {"recalled": lambda kcs, since: kcs[: 2**22 - since]}),
    ],
)
def test_a_whole_fly_is_tried_for_what_a_single_stage_is(stage, name, parts):
    [case] = [case for case in large_cases(stage) if case["name"] == name]
    assert failing(Hasty(**parts), [answered(case)])


@pytest.mark.slow
def test_a_shortlist_by_shared_kcs_is_caught_in_a_whole_fly():
    class Shortlisting(Stepwise):
        def nearest(self, a, hashes, topn):
            likely = sorted(hashes, key=lambda pair: -len(set(a).intersection(pair[1])))
            return super().nearest(a, likely[:1024], topn)

    cases = [answered(case) for case in large_cases("run-tuned") if case["name"] == "short-hashes"]
    assert failing(Shortlisting(), cases) == ["short-hashes"]


@pytest.mark.slow
@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_variation_passes_the_stored_cases(name):
    variation = HARMLESS[name]
    stages = [stage for stage in ALL_STAGES if level(stage) <= variation.level]
    cases = [case for stage in stages for case in stored(stage)]
    assert failing(Hasty(**variation.replacements), cases) == []


@pytest.mark.slow
@pytest.mark.parametrize("order", [list, reversed])
def test_the_harmless_variations_together_pass_the_large_cases(order):
    """No part has more than two variations, so each is in one of these two ports."""
    parts, top = {}, 3
    for variation in order(HARMLESS.values()):
        if not parts.keys() & variation.replacements.keys():
            parts.update(variation.replacements)
            top = min(top, variation.level)
    cases = [case for stage in ALL_STAGES if level(stage) <= top for case in large(stage)]
    assert failing(Hasty(**parts), cases) == []


@pytest.mark.slow
@pytest.mark.parametrize(("stage", "case"), [("nearest", "decoys"), ("run-tuned", "close-race")])
def test_neighbours_from_a_shortlist_are_caught(stage, case):
    class Shortlisting(Stepwise):
        def nearest(self, a, hashes, topn):
            head = {j for j in a if j < 1024}
            likely = sorted(hashes, key=lambda pair: -len(head.intersection(pair[1])))
            return super().nearest(a, likely[:128], topn)

    vectors = [vector for vector in large(stage) if vector["name"] == case]
    assert failing(Shortlisting(), vectors) == [case]


def test_random_runs_are_tiny_and_large():
    runs = random_requests("run", 100)
    counts = [c for run in runs for step in run["steps"] for _, c in step.get("contexts", [])]
    assert min(run["n"] for run in runs) < 4 and max(run["n"] for run in runs) > 256
    assert min(run["window"] for run in runs) == 0 and max(run["window"] for run in runs) > 8
    assert max(counts) > 2**24


def test_the_large_cases_can_be_written_out(tmp_path, monkeypatch):
    monkeypatch.setattr(make_vectors, "ALL_STAGES", ["similarity"])
    make_vectors.main(tmp_path, large=True)
    written = json.loads((tmp_path / "similarity.json").read_bytes())["cases"]
    assert written == stored("similarity") + large("similarity")
