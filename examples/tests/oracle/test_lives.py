"""The lives are what they claim to be, and their digests judge as the reference would."""

import copy
import json
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest

from examples.oracle.cases.lives import LIFE, life_request
from examples.oracle.cases.made_up_text import made_up_text, made_up_words
from examples.oracle.cases.ranges import check_request
from examples.oracle.diagnosis import inquiry, shrinking
from examples.oracle.judging import examination
from examples.oracle.judging.digests import digest, judge_life, record, recorded
from examples.oracle.judging.replay import parting
from examples.oracle.reference import RUNS, Reference
from fruitfly import Fly

right = Reference().answer
TINY = LIFE._replace(words=64, tokens=600, n=40)


@cache
def tiny(stage):
    request = life_request(stage, TINY)
    return request, record(request), right(request)


@pytest.fixture
def with_tiny_lives(examine, monkeypatch):
    """A check of run with one case, a rehearsal and a life, which is told by its 40 KCs."""

    def request(stage, size=None):
        return life_request(stage, TINY._replace(n=8) if size else TINY)

    one_case = examination.stored_cases("run")[:1]
    monkeypatch.setattr(examination, "stored_cases", lambda stage: one_case)
    monkeypatch.setattr(examination, "life_request", request)
    monkeypatch.setattr(examination, "recorded", lambda stage: tiny(stage)[1])
    monkeypatch.setattr(shrinking, "SEARCH", 0)
    monkeypatch.setattr(inquiry, "suspects", lambda *args, **among: [])  # no case clears them here
    return lambda port, *args, lives=True: examine(port, "--stages", "run", *args, lives=lives)


def test_the_text_follows_zipfs_law():
    words = made_up_words(300)
    frequency = Counter(made_up_text(words, 20_000))
    assert len(set(words)) == 300 and not all(word.isascii() for word in words)
    for rank in 2, 4:  # the first words of each topic, above 13, gain from it
        assert frequency[words[0]] / frequency[words[rank - 1]] == pytest.approx(rank, rel=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("stage", RUNS)
def test_a_life_is_valid_as_large_as_real_use_and_the_one_that_was_recorded(stage):
    request = life_request(stage)
    assert check_request(request) == []
    assert digest(request) == recorded(stage)["request"]
    assert request["n"] == 4000
    assert max(len(step.get("words") or []) for step in request["steps"]) > 1024
    assert max(len(step.get("tokens", [])) for step in request["steps"]) > 2**17


@pytest.mark.parametrize("stage", RUNS)
def test_each_change_in_a_life_changes_the_answer_to_the_same_question(stage):
    digests = recorded(stage)["steps"]
    steps = tiny(stage)[0]["steps"]
    answers = [answer for step, answer in zip(steps, digests) if step == steps[1]]
    assert len(answers) == len(set(answers)) == 8


def test_a_right_reply_costs_the_reference_nothing_in_any_allowed_form(monkeypatch):
    request, digests, reply = tiny("run-tuned")
    got = json.loads(json.dumps(reply), parse_int=float)
    got["rounds"][0] = {"seconds": 1, **dict(reversed(got["rounds"][0].items()))}
    monkeypatch.delattr(Fly, "read")
    assert judge_life(request, digests, got).wrong is None


@pytest.mark.parametrize(("error", "is_right"), [(9e-10, True), (3e-9, False)])
def test_a_similarity_has_its_usual_tolerance(error, is_right):
    request, digests, reply = tiny("run-tuned")
    got = copy.deepcopy(reply)
    got["neighbours"][2][0][1] += error
    assert (judge_life(request, digests, got).wrong is None) == is_right


def test_the_reference_overrules_a_wrong_digest():
    request, digests, reply = tiny("run")
    stale = {"steps": ["?" if k == 8 else d for k, d in enumerate(digests["steps"])]}
    assert request["steps"][8]["op"] == "hash"
    assert judge_life(request, {**stale, "ending": {"M": "?"}}, reply).wrong is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda got: got["hashes"].pop(), "reply.hashes[9] is null"),
        (lambda got: got["hashes"].append([]), "reply.hashes has 11 entries, not 10"),
        (lambda got: got.update(rounds=7), "reply.rounds[0] is null"),
        (lambda got: got["rounds"][3].pop("C"), "has no 'C'"),
        (lambda got: got["words"].reverse(), "reply.words[0]"),
        (lambda got: got["M"][5].pop(), "reply.M[5]"),
        (lambda got: got.pop("state"), "has no 'state'"),
    ],
)
def test_a_difference_anywhere_in_the_reply_is_found(spoil, message):
    request, digests, reply = tiny("run")
    spoil(got := copy.deepcopy(reply))
    assert message in judge_life(request, digests, got).wrong


def test_a_life_ends_at_the_step_and_the_word_that_differ():
    request, digests, reply = tiny("run")
    got = copy.deepcopy(reply)
    got["hashes"][4][2].pop()  # after two rounds of feedback
    case, _ = outcome = judge_life(request, digests, got)
    assert case["reply"]["hashes"] == reply["hashes"][:5]
    where = parting(outcome)
    assert where["step"] == len(case["request"]["steps"]) == 9
    assert where["word"] == request["steps"][8]["words"][2]


def test_a_skipped_life_is_in_the_verdict(with_tiny_lives):
    def port(request):
        return {**right(request), "state": "0"} if request["n"] == 40 else right(request)

    assert with_tiny_lives(right)[1].endswith("PASS: 3 cases in 1 stage\n")
    status, out, _ = with_tiny_lives(port)
    assert status == 1 and "differs is run: reply.state" in out
    status, out, _ = with_tiny_lives(port, lives=False)
    assert status == 0 and out.endswith(". Left out: the life of run\n")
    assert json.loads(with_tiny_lives(port, "--json", lives=False)[1])["skipped_lives"] == ["run"]


def test_the_wait_for_a_life_follows_the_speed_of_the_port(with_tiny_lives, examine, monkeypatch):
    for seconds in 0.01, 3:
        clock = SimpleNamespace(monotonic=iter([0, seconds]).__next__)
        monkeypatch.setattr(examination, "time", clock)
        _, _, err = with_tiny_lives(right)
        assert examine.waits[-1] == pytest.approx(60 + 1000 * seconds)
        assert ("--skip-lives" in err) == (seconds == 3)
