"""What the report says of a mistake that no broken port has."""

import json
from pathlib import Path

import pytest

from examples.oracle.cases.catalogue import answered, named
from examples.oracle.cases.held import Held
from examples.oracle.cases.notation import WTA, adapt, hash_of, life, nearest, observe, read, tuned
from examples.oracle.cases.random_requests import Draw
from examples.oracle.cases.ranges import check_request
from examples.oracle.diagnosis import shrinking
from examples.oracle.diagnosis.experiments import leads
from examples.oracle.diagnosis.measures import Clarity, clarity, measure
from examples.oracle.diagnosis.shrinking import shrink
from examples.oracle.diagnosis.sizes import SIZES, without_unknown_words
from examples.oracle.diagnosis.stepwise import Stepwise
from examples.oracle.judging import examination
from examples.oracle.judging.outcomes import Outcome
from examples.oracle.judging.port_process import ProtocolError
from examples.oracle.judging.replay import parting
from examples.oracle.reference import ALL_STAGES, Reference
from examples.tests.oracle.shortcuts import Hasty
from fruitfly import SplitMix64

right = Reference().answer
PETS = read("the cat saw the dog and the dog saw the bird and the cat ate the fish")


def failure(examine, port, stage):
    return json.loads(examine(port, "--stages", stage, "--json")[1])["failure"]


def asking(port):
    def ask(request):
        if Held({}).allows(request):
            return Outcome(answered(named("case", request)), port.answer(request))

    return ask


def run(*steps):
    return {"stage": "run-tuned", **tuned(life(*steps, m=9, n=31))}


def test_the_smallest_size_is_measured_and_that_request_is_saved(examine):
    port = Stepwise(add_up=lambda terms: sum(terms[:37])).answer
    _, out, _ = examine(port, "--stages", "project", "--save-failure", "request")
    assert "Probable cause" not in out and "38 PNs for one KC" in out
    assert json.loads(Path("request").read_bytes())["M"] == [list(range(38))]


def test_a_known_mistake_that_fits_every_case_is_not_named_for_its_neighbour(examine, monkeypatch):
    """On this one case, a port that turns ties round from 41 KCs is the one that always does."""
    [case] = [case for case in examination.stored_cases(WTA) if case["name"] == "unstable-sort"]
    monkeypatch.setattr(examination, "stored_cases", lambda stage: [case])

    def unstable_above(size):
        def ranked(active, y):
            return sorted(active if len(y) <= size else reversed(active), key=lambda j: -y[j])

        return Stepwise(ranked=ranked).answer

    assert failure(examine, unstable_above(0), WTA)["causes"][0]["name"] == "ties-to-highest"
    found = failure(examine, unstable_above(40), WTA)
    assert found["causes"] == [] and found["smallest"]["sizes"] == {"KCs": 41}
    assert "a tie, which goes to the lower KC" in found["measured"][0]


def test_a_port_that_keeps_something_between_requests_is_told_so(examine):
    asked = []

    def port(request):
        asked.append(request)
        return {"y": []} if len(asked) == 2 else right(request)

    found = failure(examine, port, "project")
    assert found["causes"] == [] and "depends on earlier requests" in found["measured"][-1]


def test_a_crash_on_a_further_question_leaves_the_first_failure_as_it_is(examine):
    known = [case["request"] for case in examination.stored_cases("similarity")]

    def port(request):
        if request not in known:
            raise ProtocolError("The port stopped.")
        return Stepwise(common=lambda both: both % 256).answer(request)

    result = json.loads(examine(port, "--stages", "similarity", "--json")[1])
    assert result["error"] is None and result["failure"]["case"] == "uint8-common"
    assert result["failure"]["causes"] == [] and result["failure"]["smallest"]["sizes"] == {}


def test_a_run_is_cut_down_to_the_steps_that_matter(monkeypatch):
    ask = asking(
        Hasty(hash_all=lambda words, one: [one(w) if len(words) < 6 else [] for w in words])
    )
    first = ask(
        run(PETS, adapt(1), hash_of("cat"), read("a b"), hash_of("the cat " * 20), adapt(2))
    )
    smallest, sizes, finished = shrink(first, ask)
    assert finished and sizes["words listed in one step"] == 6
    assert [step["op"] for step in smallest.case["request"]["steps"]] == ["read", "hash"]
    monkeypatch.setattr(shrinking, "SEARCH", -1)
    assert shrink(first, None) == (first, {}, False)


@pytest.mark.parametrize("late", [adapt(1), nearest("cat", 9)])
def test_a_late_step_is_not_blamed_for_the_hashes_behind_it(late):
    ask = asking(Stepwise(ln=lambda count: 1))
    first = ask(run(PETS, late))
    assert parting(first)["op"] == late["op"]
    assert leads(first, ask) == ["The hashes before this step are already wrong."]
    assert parting(shrink(first, ask).smallest)["op"] == "hash"


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_leaving_out_a_stretch_lowers_its_size_and_leaves_a_valid_request(stage):
    rng = SplitMix64(2)
    for request in [Draw(rng.next).request(stage) for _ in range(4)]:
        for size in SIZES:
            now = size.measure(request)
            for gone in [range(now // 2, now), range(now // 2)] if now > 1 else []:
                lower = without_unknown_words(size.without(request, gone))
                assert size.measure(lower) < now
                assert stage == "run-wired" or check_request(lower) == []  # its PNs cannot grow


@pytest.mark.parametrize(
    ("y", "winners", "kind", "said"),
    [
        ([9, 5, 5], [0, 2], Clarity.TIE, "5 and 5: a tie"),
        ([9, 5, 5], [], Clarity.PLAIN, "KC 0 should win: its sum is 9."),
        ([9, 5, 5], [0, 1, 2], Clarity.PLAIN, "KC 2 should not win"),
        ([9 * 10**6, 5 * 10**6, 5 * 10**6 - 1], [0, 2], Clarity.CLOSE, "a gap of 1, so small"),
        ([9, 5, 4], [0, 2], Clarity.PLAIN, "5 and 4: a gap of 1."),
    ],
)
def test_the_two_sums_and_their_gap_are_given(y, winners, kind, said):
    case = answered(named("case", {"stage": WTA, "y": y, "h": [2, 3]}))
    outcome = Outcome(case, {"winners": winners})
    assert clarity(outcome) == kind and said in measure(outcome)


CAT, TWO = hash_of("cat"), [observe("cat", {"x": 1}), observe("dog", {"y": 1})]


@pytest.mark.parametrize(
    ("parts", "steps", "lead"),
    [
        (
            {"is_fresh": lambda *_: True},
            [PETS, CAT, read("cat x y z"), CAT],
            "Without step 2 (hash)",
        ),
        ({"is_fresh": lambda *_: True}, [PETS, adapt(1), CAT], "this is the hash from before it"),
        (
            {"are_neighbours_fresh": lambda _: True},
            [PETS, nearest("cat", 3), adapt(1), nearest("cat", 3)],
            "Without step 2 (nearest)",
        ),
        (
            {"hash_all": lambda words, one: [*map(one, words)][::-1]},
            [*TWO, hash_of("cat dog")],
            "Asked for alone",
        ),
        (
            {"judged": lambda listed, words: listed},
            [PETS, adapt(1, "cat cat cat cat dog fish bird")],
            "With each word listed once",
        ),
        ({"is_divergent": lambda *_: False}, [PETS, adapt(1)], "should be in C: its P is"),
        (
            {"sort_key": lambda word: 0},
            [*TWO[::-1], observe("bee", {}), nearest("bee", 2)],
            "a tie",
        ),
    ],
)
def test_a_lead_is_what_an_experiment_shows(parts, steps, lead):
    ask = asking(Hasty(**parts))
    assert lead in leads(ask(run(*steps)), ask)[0]


@pytest.mark.parametrize("junk", [None, 7, "x", [None], [[{}]], [[["a"]]], [[[1e999]]], [{"C": 1}]])
def test_a_reply_of_any_shape_is_measured_without_a_crash(junk):
    runs = [run(PETS, hash_of("cat"), adapt(1), nearest("cat", 1))]
    for request in runs + [examination.stored_cases(s)[0]["request"] for s in ALL_STAGES]:
        case = answered(named("case", request))
        for key in case["reply"]:
            outcome = Outcome(case, {**case["reply"], key: junk})
            assert clarity(outcome) in Clarity and (measure(outcome) or ".").endswith(".")
