"""What the report says of a mistake that no broken port has."""

import json
from pathlib import Path

import pytest

from examples.oracle.cases.catalogue import answered, named
from examples.oracle.cases.notation import WTA, adapt, hash_of, life, nearest, read, tuned_life
from examples.oracle.cases.random_requests import Draw
from examples.oracle.cases.ranges import check_request
from examples.oracle.diagnosis.clues import clues, hash_clues
from examples.oracle.diagnosis.cutting import cut_down
from examples.oracle.diagnosis.sizes import SIZES, without_unknown_words
from examples.oracle.diagnosis.stepwise import Stepwise
from examples.oracle.judging import examination
from examples.oracle.judging.outcomes import Outcome
from examples.oracle.judging.port_process import ProtocolError
from examples.oracle.reference import ALL_STAGES, Reference
from fruitfly import SplitMix64

right = Reference().answer
PETS = read("the cat saw the dog and the dog saw the bird and the cat ate the fish")


def failure(examine, port, stage):
    return json.loads(examine(port, "--stages", stage, "--json")[1])["failure"]


def outcome(port, request):
    return Outcome(answered(named("case", request)), port.answer(request))


def test_the_smallest_size_is_measured_and_that_request_is_saved(examine):
    port = Stepwise(add_up=lambda terms: sum(terms[:37])).answer
    _, out, _ = examine(port, "--stages", "project", "--save-failure", "request")
    assert "Probable cause" not in out and "38 PNs for one KC" in out
    assert json.loads(Path("request").read_bytes())["M"] == [list(range(38))]


def test_a_known_mistake_that_fits_every_case_is_not_named_for_its_neighbour(examine, monkeypatch):
    """On this one case, a port that sorts unstably from 41 KCs is the one that does from 17."""
    [case] = [case for case in examination.stored_cases(WTA) if case["name"] == "unstable-sort"]
    monkeypatch.setattr(examination, "stored_cases", lambda stage: [case])

    def unstable_above(size):
        def ranked(active, y):
            return sorted(active if len(y) <= size else reversed(active), key=lambda j: -y[j])

        return Stepwise(ranked=ranked).answer

    assert failure(examine, unstable_above(16), WTA)["causes"][0]["name"] == "unstable-sort"
    found = failure(examine, unstable_above(40), WTA)
    assert found["causes"] == [] and found["smallest"]["sizes"] == {"KCs": 41}
    assert "tied at the cut" in found["measured"][-1]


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


def test_a_run_is_cut_down_to_the_steps_that_matter():
    port = Stepwise(hash_all=lambda words, one: [one(word) for word in words[:5]])
    steps = PETS, adapt(1), hash_of("cat"), read("a b"), hash_of("the cat " * 20), adapt(2)
    first = outcome(port, {"stage": "run", **life(*steps)})
    cut = cut_down(first, lambda request: outcome(port, request), seconds=600)
    assert cut.finished and cut.sizes["words listed in one step"] == 6
    assert cut.smallest.case["request"]["steps"] == [read("the"), hash_of("the " * 6)]
    assert cut_down(first, None, seconds=-1) == (first, {}, False)


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_lowering_a_size_lowers_it_and_leaves_a_valid_request(stage):
    rng = SplitMix64(2)
    for request in [Draw(rng.next).request(stage) for _ in range(4)]:
        for size in SIZES:
            if (now := size.measure(request)) > 1:
                lower = without_unknown_words(size.lower(request, now // 2))
                assert size.measure(lower) < now
                assert stage == "run-wired" or check_request(lower) == []  # its PNs cannot grow


@pytest.mark.parametrize(
    ("missing", "clue"),
    [
        ([993, 996], "after the last whole block of 16"),
        ([63, 191], "at the end of a block of 64"),
        ([128, 384], "at the start of a block of 128"),
        ([501, 502, 507, 510], "between 501 and 510"),
        ([63], None),  # one KC in 64 lies there by chance
        ([17, 402, 733], None),
    ],
)
def test_a_place_in_a_block_is_a_clue_only_if_chance_would_not_give_it(missing, clue):
    last = hash_clues(range(1, 1001), missing, [])[-1]
    assert clue in last if clue else "missing KCs" not in last


@pytest.mark.parametrize(
    ("y", "clue"),
    [
        ([9, 5, 5], "All the KCs that differ are tied"),
        ([9e6, 5e6, 5e6 - 1], "by at most 2.0e-07"),
        ([9, 5, 4], "not all tied"),
        ([9, 5, 0], "y is not above 0 at KC 2"),
    ],
)
def test_the_distance_from_the_cut_is_measured(y, clue):
    assert clue in " ".join(hash_clues(y, [0, 1], [0, 2]))


@pytest.mark.parametrize(
    ("parts", "question", "clue"),
    [
        ({"is_fresh": lambda *_: True}, hash_of("cat"), "it was right until step 3 (adapt)"),
        ({"are_neighbours_fresh": lambda _: True}, nearest("cat", 3), "answer, that of step 2"),
        ({"hash_all": lambda w, one: [*map(one, w)][::-1]}, hash_of("cat fish"), "another order"),
    ],
)
def test_an_answer_that_belongs_elsewhere_is_recognised(parts, question, clue):
    request = {"stage": "run-tuned", **tuned_life(PETS, question, adapt(1), question, m=9)}
    assert clue in " ".join(clues(outcome(Stepwise(**parts), request)))


@pytest.mark.parametrize("junk", [None, 7, "x", [None], [[{}]], [[["a"]]], [[[1e999]]], [{"C": 1}]])
def test_a_reply_of_any_shape_gets_its_clues_without_a_crash(junk):
    steps = PETS, hash_of("cat"), adapt(1), nearest("cat", 1)
    runs = [{"stage": "run-tuned", **tuned_life(*steps)}]
    for request in runs + [examination.stored_cases(s)[0]["request"] for s in ALL_STAGES]:
        case = answered(named("case", request))
        for key in case["reply"]:
            found = clues(Outcome(case, {**case["reply"], key: junk}))
            assert all(clue.endswith(".") for clue in found)
