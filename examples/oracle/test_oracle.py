import json
import re
import sys
from pathlib import Path

import pytest

from examples.oracle import check, make_vectors
from examples.oracle.broken import MISTAKES, broken
from examples.oracle.random_cases import Draw, shrink
from examples.oracle.reference import STAGES, Reference
from fruitfly import SplitMix64

HERE = Path(__file__).parent


def verdict(capsys, *args):
    status = check.main([str(arg) for arg in args])
    return status, capsys.readouterr().out


def port(body):
    """A port in one expression of `r`, the request, and `right`, the reference's reply."""
    code = (
        f"import sys; sys.path.insert(0, {str(HERE.parents[1])!r})\n"
        "from examples.oracle.reference import *\n"
        f"serve(lambda r: (lambda right: {body})(Reference().answer(r)))"
    )
    return "--", sys.executable, "-c", code


@pytest.mark.parametrize("stage", STAGES)
def test_the_vectors_have_not_drifted_from_the_module(stage):
    stored = json.loads((HERE / "vectors" / f"{stage}.json").read_text(encoding="ascii"))
    assert check.difference(make_vectors.vectors(stage), stored) is None


def test_the_vectors_are_small_and_cover_every_reading_but_back_tracing():
    assert sum(path.stat().st_size for path in (HERE / "vectors").iterdir()) < 10**6
    readings = {case["reading"] for stage in STAGES for case in check.load_vectors(stage)}
    assert readings - {None} == {f"R{k}" for k in range(1, 15)}


def test_the_generators_vectors_hold_the_published_outputs():
    assert check.load_vectors("generator")[0]["reply"]["outputs"] == [
        "6457827717110365317",
        "3203168211198807973",
        "9817491932198370423",
        "4593380528125082431",
        "16408922859458223821",
    ]


def test_no_vector_depends_on_the_last_bit_of_a_logarithm():
    for case in check.load_vectors("flatten"):
        if case["request"]["f"] != "none":
            assert all(abs(v % 1 - 0.5) > 1e-4 for v in case["intermediate"]["v * 2^20"])


@pytest.mark.parametrize("name", MISTAKES)
def test_the_vectors_catch_each_broken_port_at_its_own_stage(capsys, name):
    mistake = MISTAKES[name]
    status, out = verdict(capsys, "--", sys.executable, HERE / "broken.py", name)
    assert status == 1 and f"The first stage that differs is {mistake.stage}." in out
    assert f"Probable cause: {mistake.what}" in out
    case = next(case for case in check.load_vectors(mistake.stage) if case["name"] == name)
    assert check.difference(case["reply"], broken(name).answer(case["request"]))


def test_the_reference_passes_with_nothing_installed(script):
    command = sys.executable, "-S", HERE / "reference.py"
    done = script("oracle/check.py", "--random", 130, "--", *command, bare=True)
    cases = sum(len(check.load_vectors(stage)) for stage in STAGES) + 130
    assert done.returncode == 0 and f"PASS: {cases} cases in 13 stages" in done.stdout


def test_random_cases_find_what_the_vectors_miss_and_shrink_it(capsys):
    slip = port("{'y': []} if len(r['M']) > 6 else right")
    assert verdict(capsys, "--stages", "project", *slip)[0] == 0
    status, out = verdict(capsys, "--stages", "project", "--random", 50, *slip)
    request = json.loads(re.search(r"request +(.*)", out)[1])
    assert status == 1 and "shrunk" in out and request["M"] == [[]] * 7 and len(request["x"]) == 1


def test_a_tie_shrinks_to_a_few_kcs():
    def fails(request):
        return broken("ties-to-highest").answer(request) != Reference().answer(request)

    rng = SplitMix64(1)
    while not fails((draw := Draw(rng.next)).request("winner-takes-all")):
        pass
    assert len(shrink("winner-takes-all", draw.choices, fails)["y"]) <= 3


def test_the_full_size_case_runs_only_when_asked_for(capsys):
    slip = port("{'winners': []} if len(r['y']) > 2**15 else right")
    assert verdict(capsys, "--stages", "winner-takes-all", *slip)[0] == 0
    status, out = verdict(capsys, "--stages", "winner-takes-all", "--full", *slip)
    assert status == 1 and "the paper's size" in out and len(out) < 5000


def test_an_unsupported_stage_fails_only_if_it_was_asked_for(capsys):
    partial = port("right if r['stage'] in LEVEL_1 else {'unsupported': True}")
    assert verdict(capsys, "--level", 1, *partial)[0] == 0
    status, out = verdict(capsys, *partial)
    assert status == 1 and out.count("UNSUPPORTED") == 4


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import time; time.sleep(99)", "no reply in 2 s"),
        ("import sys\nwhile True: print('x' * 99, file=sys.stderr)", "no reply in 2 s"),
        ("input(); raise SystemExit('out of cheese')", "out of cheese"),
        ("while True: print(input(), flush=True)", "echoes"),
        ("import os; os.write(1, b'\\xff hello\\n')", "not a JSON object"),
        ("print('[' * 99999)", "not a JSON object"),
        ("while True: print(end='x' * 99999)", "floods"),
        ("while True: print({})", "floods"),
    ],
)
def test_a_port_that_misbehaves_gets_a_verdict(capsys, code, message):
    timeout = 2 if "no reply" in message else 60
    status, out = verdict(capsys, "--timeout", timeout, "--", sys.executable, "-c", code)
    assert status == 1 and message in out and out.endswith("FAIL\n")


@pytest.mark.parametrize(
    "args", [["--stages", "", "x"], ["--level", 1, "--stages", "run", "x"], []]
)
def test_a_check_of_nothing_is_refused(script, args):
    done = script("oracle/check.py", *args)
    assert done.returncode == 2 and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("expected", "got", "same"),
    [(5, 5.0, True), (1, True, False), (5, 5 + 1e-12, False), (0.5, 0.5 + 1e-10, True)]
    + [(0.5, 0.5 + 1e-8, False), (0.5, float("nan"), False), ("7", 7, False), ([], {}, False)],
)
def test_only_real_numbers_have_a_tolerance(expected, got, same):
    assert (check.difference(expected, got) is None) == same
