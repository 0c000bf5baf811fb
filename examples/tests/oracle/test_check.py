"""The checker as a porter meets it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from examples.oracle.broken import broken
from examples.oracle.cases.made_up_text import made_up_text
from examples.oracle.cases.materials import numbered
from examples.oracle.diagnosis import inquiry, shrinking
from examples.oracle.judging import examination
from examples.oracle.judging.outcomes import difference
from examples.oracle.reference import LEVEL_1, STAGES, Reference
from examples.tests.oracle.shortcuts import SHORTCUTS, shortcut

HERE = Path(__file__).parents[2] / "oracle"
right = Reference().answer
PROJECT = {"stage": "project", "x": [3, 2, 0], "M": [[0, 1], [1, 2]]}
SMALL_FLY = ["--kcs", 40, "--connections", 5, "--winners", 0.25]


@pytest.fixture
def on_text(examine, tmp_path, monkeypatch):
    """The JSON result of --corpus alone, on 300 words and then 600 tokens like a real text's."""
    tokens = numbered(300) + made_up_text(numbered(300), 600)
    lines = [" ".join(tokens[k : k + 30]) for k in range(0, len(tokens), 30)]
    (tmp_path / "text").write_text("\n".join(lines), encoding="ascii")
    monkeypatch.setattr(examination, "stored_cases", lambda stage: [])
    monkeypatch.setattr(shrinking, "SEARCH", -1)
    monkeypatch.setattr(inquiry, "suspects", lambda *args, **among: [])  # no case clears them here

    def run(answer, *args):
        _, out, _ = examine(answer, "--json", "--corpus", "text", "--tokenized", *SMALL_FLY, *args)
        return json.loads(out)

    return run


def python(code):
    return "--", sys.executable, "-S", "-c", code


def save(request, name="request.json"):
    Path(name).write_text(json.dumps(request), encoding="ascii")
    return name


# --- Stages and levels ---


@pytest.mark.slow
def test_the_reference_passes_with_nothing_installed(script):
    """This also shows that the digests of the life in run are still the module's."""
    port = sys.executable, "-S", HERE / "reference.py"
    done = script("oracle/check.py", "--random", 130, "--timeout", 60, "--", *port, bare=True)
    assert done.returncode == 0, done.stdout
    assert re.search(r"PASS: \d+ cases in 13 stages\n", done.stdout)


def test_level_3_is_asked_only_on_request(examine):
    def released(request):
        return right(request) if request["stage"] in STAGES else {"unsupported": True}

    assert examine(released)[0] == 0
    status, out, _ = examine(released, "--stages", "eq1,nearest")
    assert status == 1 and "does not support nearest" in out


def test_an_unsupported_stage_fails_only_if_it_was_asked_for(examine):
    def partial(request):
        return right(request) if request["stage"] in LEVEL_1 else {"unsupported": True}

    assert examine(partial, "--level", 1)[0] == 0
    status, out, _ = examine(partial, "--level", 3)
    assert status == 1 and out.count("UNSUPPORTED") == 4 + 7


def test_random_cases_find_what_the_vectors_miss_and_shrink_it(examine):
    def slip(request):
        return {"y": []} if 6 < len(request["M"]) < 200 else right(request)

    assert examine(slip, "--stages", "project")[0] == 0
    status, out, _ = examine(slip, "--stages", "project", "--random", 50)
    request = json.loads(re.search(r"  request +(.*)", out)[1])
    assert status == 1
    assert len(request["M"]) == 7 and len(request["x"]) == 1


@pytest.mark.slow
def test_the_full_size_case_runs_only_when_asked_for(examine):
    def slip(request):
        return {"winners": []} if len(request["y"]) > 2**15 else right(request)

    assert examine(slip, "--stages", "winner-takes-all")[0] == 0
    status, out, _ = examine(slip, "--stages", "winner-takes-all", "--full")
    assert status == 1 and "32,769 KCs" in out and len(out) < 5000


def paper_alone(request):
    return right(request) if request.get("f", "ln") == "ln" else {"unsupported": True}


@pytest.mark.slow
def test_a_setting_holds_in_every_request_and_the_verdict_says_so(examine):
    stages = "--stages", "flatten,run", "--random", 20
    assert examine(paper_alone, *stages)[0] == 1
    status, out, _ = examine(paper_alone, *stages, "--flatten", "ln")
    assert status == 0 and "in 2 stages, only with f='ln'. Left out: the life of run\n" in out


@pytest.mark.slow
def test_a_setting_also_holds_in_the_search_for_a_smaller_request(examine):
    asked = []

    def port(request):
        asked.append((request["window"], request["f"]))
        return shortcut("stale-hashes")(request)

    assert examine(port, "--stages", "run", "--window", 3, "--flatten", "ppmi")[0] == 1
    assert set(asked) == {(3, "ppmi")}


def test_a_case_that_cannot_take_a_setting_is_left_out_and_counted(examine):
    status, out, _ = examine(right, "--stages", "flatten,eq2", "--flatten", "surprise")
    flatten = len(examination.stored_cases("flatten"))
    assert status == 0 and "left out\n" in out
    assert out.endswith(f"only with f='surprise'. Left out: {flatten} of the cases of flatten\n")
    assert examine(right, "--stages", "flatten", "--flatten", "surprise")[0] == 1


# --- Causes ---


@pytest.mark.slow
def test_a_mistake_that_only_a_large_case_shows_is_caught_and_named(command):
    port = sys.executable, "-S", HERE / "broken.py", "uint16-counts"
    status, out, _ = command("--stages", "count", "--timeout", 60, "--", *port)
    assert status == 1 and "The first stage that differs is count:" in out
    assert re.findall("Probable cause: (.*)", out) == ["counts are held in 16 bits."]


def test_no_cause_is_named_when_there_is_no_time_to_try_the_others(examine, monkeypatch):
    asked = broken("floor-hn").answer, "--stages", "winner-takes-all"
    assert "Probable cause" in examine(*asked)[1]
    monkeypatch.setattr(inquiry, "_PATIENCE", -1)
    status, out, _ = examine(*asked)
    assert status == 1 and "Probable cause" not in out


def test_no_cause_is_named_that_a_passed_stage_rules_out(examine):
    """Its runs are those of a port that rounds hn down, but its winner-takes-all is right."""

    def port(request):
        return broken("floor-hn").answer(request) if request["stage"] == "run" else right(request)

    status, out, _ = examine(port, "--stages", "winner-takes-all,run")
    assert status == 1 and "Probable cause" not in out


def test_two_mistakes_are_named_one_stage_at_a_time(examine):
    def port(request):
        return broken("dice" if request["stage"] == "similarity" else "bits").answer(request)

    out = examine(port, "--stages", "divergence,similarity")[1]
    assert "Probable cause" not in out
    assert "Probable cause: bits instead of nats" in examine(port, "--stages", "divergence")[1]


# --- Ports that break the protocol ---


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import time; time.sleep(99)", "no reply in 0.5 s"),
        ("import sys\nwhile True: print('x' * 99, file=sys.stderr)", "no reply in 0.5 s"),
        ("input(); raise SystemExit('out of cheese')", "out of cheese"),
        ("while True: print(input(), flush=True)", "echoes"),
        ("import os; os.write(1, b'\\xff hello\\n')", "not a JSON object"),
        ("print('[' * 99999)", "not a JSON object"),
        ("while True: print(end='x' * 99999)", "floods"),
        ("while True: print({})", "floods"),
    ],
)
def test_a_port_that_misbehaves_gets_a_verdict(command, code, message):
    timeout = 0.5 if "no reply" in message else 60
    status, out, _ = command("--stages", "eq2", "--timeout", timeout, *python(code))
    assert status == 1 and message in out and out.endswith("FAIL\n")


@pytest.mark.parametrize(
    ("ending", "timeout", "message"),
    [
        ("pass", 60, "PASS: 1 case in 1 stage"),
        ("sys.exit(3)", 60, "at the end of its input (exit status 3)"),
        ("1 / 0", 60, "ZeroDivisionError"),
        ("time.sleep(99)", 0.5, "did not exit within 0.5 s"),
    ],
)
def test_right_answers_pass_only_if_the_port_ends_well(command, ending, timeout, message):
    code = "import sys, time; input(); print('{\"y\": [5, 2]}', flush=True); sys.stdin.read(); "
    port = python(code + ending)
    status, out, _ = command("--replay", save(PROJECT), "--timeout", timeout, *port)
    assert message in out
    assert status == (0 if ending == "pass" else 1)


# --- One request ---


def test_a_failing_request_is_saved_and_can_be_replayed_and_answered(examine, command):
    port = broken("uint8-fan-in").answer
    result = json.loads(examine(port, "--stages", "project", "--json")[1])
    failure = result["failure"]
    assert result["verdict"] == "FAIL"
    assert [cause["name"] for cause in failure["causes"]] == ["uint8-fan-in"]

    assert examine(port, "--replay", failure["saved"])[0] == 1
    assert examine(right, "--replay", failure["saved"])[0] == 0
    reply = json.loads(command("--answer", failure["saved"])[1])
    [pns] = json.loads(Path(failure["saved"]).read_bytes())["M"]
    assert len(pns) == 256 and reply["y"][0] > 0


def test_the_readme_names_every_key_of_the_json(on_text):
    result = on_text(shortcut("ring-of-8"), "--window", 10, "--tokens", 100)
    keys = {*result, *result["stages"][0], *result["failure"], *result["failure"]["parting"]}
    keys |= {"sizes", "finished"}
    readme = (HERE / "README.md").read_text(encoding="utf-8")
    assert {key for key in keys if f"`{key}`" not in readme} == set()


def test_saving_a_failure_never_replaces_another_kind_of_file(examine):
    Path("notes").write_text("my notes", encoding="ascii")
    status, _, err = examine(broken("dice").answer, "--save-failure", "notes")
    assert status == 1 and "notes" in err
    assert Path("notes").read_text(encoding="ascii") == "my notes"


def test_a_request_may_be_indented_and_saved_on_windows(command):
    text = json.dumps(PROJECT, indent=2).replace("\n", "\r\n")
    Path("request.json").write_bytes(text.encode("utf-8-sig"))
    assert command("--answer", "request.json") == (0, '{"y": [5, 2]}\n', "")


RUN = {"stage": "run", "f": "ln", "m": 2, "n": 2, "c": 1, "h": [1, 2], "window": 1, "seed": "0"}
RUN["vocabulary"] = None


@pytest.mark.parametrize(
    ("invalid", "message"),
    [
        ([], "a request is an object"),
        ({"stage": "project", "x": [1]}, "needs the key 'M'"),
        ({**PROJECT, "M": [[3]]}, "PNs below m"),
        ({**RUN, "h": [2, 2], "steps": []}, "h must be above 0 and below 1"),
        ({**RUN, "steps": [{"op": "hash", "words": ["cat"]}]}, "'cat' is hashed before"),
        ({**RUN, "steps": [{"op": "read", "tokens": ["\ud800"]}]}, "lone surrogate"),
    ],
)
def test_an_invalid_request_is_refused_with_the_reason(command, invalid, message):
    status, out, err = command("--answer", save(invalid))
    assert (status, out) == (1, "")
    assert "request.json" in err and message in err


# --- The user's text ---


@pytest.mark.parametrize(
    "flags", [["--adapt", 2, "--every", 500], ["--tuned", "--lines"], ["--stages", "run-wired"]]
)
def test_a_right_port_passes_on_a_text(on_text, flags):
    result = on_text(broken("dice").answer, "--vocabulary", 60, *flags)  # runs never use "dice"
    assert result["verdict"] == "PASS"
    assert result["stages"][-1]["stage"] == "corpus"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "flags", "op", "tokens"),
    [
        ("ring-of-8", ["--window", 10], "hash", 100),
        ("stale-ppmi", ["--flatten", "ppmi"], "hash", 900),
        ("uint8-wins", ["--adapt", 1, "--winners", 0.9, "--connections", 50], "adapt", 900),
    ],
)
def test_a_text_shows_the_step_at_which_a_port_parts(on_text, name, flags, op, tokens):
    port = shortcut(name) if name in SHORTCUTS else broken(name).answer
    parting = on_text(port, *flags)["failure"]["parting"]
    assert parting["op"] == op and parting["tokens"] <= tokens
    assert (parting["word"] in numbered(300)) == (op == "hash")


def test_the_report_names_the_very_word_and_says_where_the_text_was_cut(on_text, examine):
    def port(request):
        reply = right(request)
        for step in reply["hashes"][1:2]:
            step[:1] = [winners[1:] for winners in step[:1]]  # the first word of the second pause
        return reply

    Path("short").write_text("b a c a " * 100, encoding="ascii")
    _, out, err = examine(port, "--corpus", "short", "--tokens", 200, *SMALL_FLY)
    assert 'In your text, after 180 tokens: step 4 (hash), at the word "a"' in out
    assert "only the first 200 tokens" in err


# --- Overlap ---


@pytest.mark.slow
def test_overlap_measures_agreement_and_never_says_pass(examine):
    def one_short(request):
        return {"winners": right(request)["winners"][1:]}

    flags = "--stages", "winner-takes-all", "--overlap"
    status, out, _ = examine(one_short, *flags, 0.99)
    assert status == 0 and "CLOSE" in out and "PASS" not in out
    assert f"least {159 / 160:.4f}" in out  # 8% of 2,000 KCs win
    assert examine(one_short, *flags, 0.999)[0] == 1


def test_overlap_on_a_text_is_close_even_for_a_right_port(on_text, monkeypatch):
    monkeypatch.setattr(examination, "overlap_requests", lambda stage: [])
    flags = "--overlap", 0.9, "--tokens", 100, "--window", 30
    assert on_text(right, *flags)["verdict"] == "CLOSE"
    assert on_text(shortcut("ring-of-8"), *flags)["verdict"] == "FAIL"


# --- Options, and comparing ---


@pytest.mark.parametrize(
    "args",
    [
        "",
        "--stages= port",
        "--level 1 --stages run port",
        "--vocabulary 10 port",
        "--replay request.json --window 10 port",
        "--level 1 --corpus text port",
        "--replay request.json --random 5 port",
        "--replay request.json --skip-lives port",
        "--overlap 95 port",
        "--overlap 0.9 --full port",
    ],
)
def test_a_check_of_nothing_or_an_idle_flag_is_refused(command, args):
    status, _, err = command(*args.split())
    assert status == 2 and err.count("\n") == 1


@pytest.mark.parametrize(
    ("expected", "got", "same"),
    [(5, 5.0, True), (1, True, False), (5, 5 + 1e-12, False), (0.5, 0.5 + 1e-10, True)]
    + [(0.5, 0.5 + 1e-8, False), (0.5, float("nan"), False), ("7", 7, False), ([], {}, False)],
)
def test_only_real_numbers_have_a_tolerance(expected, got, same):
    assert (difference(expected, got) is None) == same


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_fly_js_puts_no_kc_in_c_when_20000_lie_on_the_cutoff(command):
    port = "node", HERE.parent / "ports" / "fly.js"
    request = save({"stage": "eq1-exact", "V": [0.3] * 20000 + [3.7] * 20000})
    assert json.loads(command("--answer", request)[1])["C"] == []
    assert command("--replay", request, "--", *port)[0] == 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_fly_js_gives_an_admitted_word_its_pn_when_it_is_next_read():
    program = """
    const { Fly } = require(process.argv[1]);
    const fly = new Fly({ m: 2, n: 9, c: 1, window: 2, vocabulary: ["cats"] }), open = new Fly();
    fly.read(["meow", "cats"]);
    fly.admit(["purr", "meow"]);
    fly.read(["often", "meow"]);
    open.admit(["meow"]);
    open.read(["cats"]);
    const counts = [...fly.counts].map(([word, row]) => [word, [...row]]);
    console.log(JSON.stringify([[...fly.pns], counts, [...open.pns]]));
    """
    out = subprocess.check_output(["node", "-e", program, HERE.parent / "ports" / "fly.js"])
    pns, counts, without_vocabulary = json.loads(out)
    assert pns == [["cats", 0], ["meow", 1]] and without_vocabulary == [["cats", 0]]
    assert counts == [["cats", [[1, 1]]], ["meow", [[0, 1]]]]  # the first "meow" was unknown


def test_winners_sorted_as_strings_are_called_out_of_order():
    assert "not in ascending order" in difference([2, 10], [10, 2])
    assert difference([2, 10], [11, 2]) == "reply[0] is 11, not 2"
