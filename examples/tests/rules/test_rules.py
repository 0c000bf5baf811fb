"""The shipped rules on the toy of §5.2, and the comparison on a made-up text."""

import csv
import math
import random
import statistics
from fractions import Fraction
from pathlib import Path

import pytest

import fruitfly
from examples.ports.rules import with_rules
from examples.rules import compare, larger_f_over, reversed_divergence
from examples.rules.difference import Judgement, difference

HERE = Path(compare.__file__).parent
OTHER_LUCK = """
def connect(m, n, c, rng):
    return fruitfly.connect(m, n, c, fruitfly.SplitMix64(rng.next()))
"""


def toy(rule):
    """PN 0 is "the". C is [0], and F_over is 4 for "the" and 4/3 for the PN beside it."""
    fly = with_rules(HERE / f"{rule}.py").Fly(m=4, n=4, c=2, h=0.25)
    fly.rewire([[0, 1], [1, 2], [2, 3], [1, 3]])
    for word, context in ("cat", "meow"), ("dog", "bark"), ("piano", "keys"):
        fly.observe(word, {"the": 9, context: 3})
    fly.observe("pet", {"meow": 1, "bark": 1})
    return fly


@pytest.mark.parametrize(
    ("rule", "t", "deletions"),
    [
        ("strict_cutoff", 2, []),  # 0.549 is below 0.281 + 3 × 0.194
        ("no_feedback", 2, []),
        ("whole_kcs", 2, [(0, 0), (0, 1)]),
        ("whole_kcs", 5, []),
        ("larger_f_over", 8, [(0, 0)]),
        ("larger_f_over", Fraction(8, 3), [(0, 0), (0, 1)]),
    ],
)
def test_a_rule_deletes_what_hand_arithmetic_gives(rule, t, deletions):
    assert toy(rule).adapt(t).deletions == deletions


def test_the_reversed_divergence_is_hardest_on_a_kc_that_never_wins():
    V = toy("reversed_divergence").adapt(0).V
    never = 0.25 * math.log(0.25 / 1e-10) + 0.75 * math.log(0.75)
    assert pytest.approx([0.25 * math.log(1 / 3) + 0.75 * math.log(3), 0, never, never]) == V


def topical(size, seed=0):
    """Runs of words from one of six topics, among three words that are everywhere."""
    chance, tokens = random.Random(seed), []
    while len(tokens) < size:
        topic = chance.choice("pqrstu")
        words = [f"{topic}{k}" for k in range(12)]
        tokens += chance.choices([*words, *["the", "of", "and"] * 12], k=10)
    return tokens


def test_regrowing_keeps_every_kc_full_and_follows_the_seed():
    def wiring(seed):
        fly = with_rules(HERE / "regrow.py").Fly(n=100, c=5, seed=seed)
        fly.read(topical(500))
        assert fly.adapt(1).deletions
        assert {len(M_j) for M_j in fly.M} == {5}
        return fly.M

    assert wiring(0) == wiring(0) != wiring(1)


def test_the_fitted_reading_is_the_two_changes_together():
    """The paper's rerun makes it in the second way."""
    fitted = with_rules(HERE / "fitted_reading.py").Fly(n=300, c=5)
    other = with_rules(kl_divergence=reversed_divergence.kl_divergence).Fly(n=300, c=5)
    for fly in fitted, other:
        fly.read(topical(2000))
    feedback = fitted.adapt(5)
    assert feedback.deletions
    assert feedback[:5] == other.adapt(0)[:5]
    assert feedback.deletions == other.adapt(Fraction(5, other.c)).deletions
    assert fitted.M == other.M


def test_the_larger_f_over_reports_the_larger_values():
    assert larger_f_over.adapt(toy("no_feedback"), 0).F_over == [8, Fraction(8, 3), 0, 0]


def test_the_interval_over_seeds_is_students():
    """These runs have a ρ of 1 or -1 on any of the pairs, so only the seeds count."""
    ratings = list(range(2000))
    right, reverse = ratings, ratings[::-1]
    gain, low, high = difference([right, reverse, right], [reverse] * 3, ratings)
    assert gain == pytest.approx(4 / 3)
    assert (high - low) / 2 == pytest.approx(4.303 * statistics.stdev([2, 0, 2]) / math.sqrt(3))


def test_the_interval_over_pairs_has_the_spread_that_theory_gives():
    """ρ of unrelated lists has a standard error of 1/√(n - 1), and that of equal lists has none."""
    chance = random.Random(0)
    margins = []
    for _ in range(8):
        ratings, noise = ([chance.random() for _ in range(401)] for _ in range(2))
        _, low, high = difference([noise] * 2, [ratings] * 2, ratings)
        margins.append((high - low) / 2)
    assert statistics.fmean(margins) == pytest.approx(2.093 / 20, rel=0.15)


@pytest.fixture
def table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text(" ".join(topical(3000)))
    pairs = [(f"{a}{k}", f"{b}{k + 1}", 9 if a == b else 1) for a in "pqrstu" for b in "pqrstu"
             for k in range(4)]  # fmt: skip
    Path("pairs").write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in pairs))

    def run(*flags, **rules):
        for name, text in rules.items():
            Path(f"{name}.py").write_text(text)
            flags += ("--rules", f"{name}.py")
        common = ["text", "--pairs", "pairs", "--kcs", "200", "--connections", "5", "--window", "2"]
        status = compare.main([*common, "--seeds", "3", *map(str, flags)])
        out, err = capsys.readouterr()
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in out.splitlines()[4:]]
        return status, rows, err

    run.pairs = pairs
    return run


def test_the_table_has_the_modules_rho_and_a_true_verdict(table):
    upside_down = "def cosine(a, b): return -fruitfly.cosine(a, b)"
    idle = "def cutoff(V): return 0"
    flags = "--seed", 4, "--csv", "seeds.csv"
    status, rows, err = table(*flags, luck=OTHER_LUCK, upside=upside_down, idle=idle)
    rhos = []
    for seed in 4, 5, 6:
        fly = fruitfly.Fly(n=200, c=5, window=2, seed=seed)
        fly.read(topical(3000))
        rhos.append(fruitfly.evaluate(fly, table.pairs).rho)
    mean, spread = f"{statistics.fmean(rhos):.3f}", f"{min(rhos):.3f} to {max(rhos):.3f}"
    assert (status, rows[0][:3]) == (0, ["unchanged", mean, spread])
    verdicts = [row[-1] for row in rows[1:]]
    assert verdicts == ["no clear difference", "worse", "the very same similarities"]
    assert "the rule cutoff was never called" in err
    written = list(csv.DictReader(Path("seeds.csv").read_text().splitlines()))
    rho_of = {(row["rule"], int(row["seed"])): float(row["rho"]) for row in written}
    assert len(written) == 4 * 3
    assert [rho_of["unchanged", seed] for seed in (4, 5, 6)] == pytest.approx(rhos)
    assert [-rho_of["upside.py", seed] for seed in (4, 5, 6)] == pytest.approx(rhos)


def test_the_text_is_read_once_and_again_only_for_a_rule_that_tokenizes(table, monkeypatch):
    reads = []
    read = compare.spool
    monkeypatch.setattr(compare, "spool", lambda *how: reads.append(1) or read(*how))
    fewer = "def tokenize(text): return [w for w in text.split() if w[-1].isdigit()]"
    _, rows, _ = table(luck=OTHER_LUCK, fewer=fewer)
    assert len(reads) == 2
    assert rows[2][1] != rows[0][1]


def test_a_rule_that_leaves_no_rho_costs_only_its_own_row(table):
    Path("seeds.csv").write_bytes(b"rule,seed,rho\nan earlier run")
    status, rows, _ = table("--csv", "seeds.csv", **{"=all_alike": "def cosine(a, b): return 1"})
    assert status == 0 and rows[0][1] and "rho is undefined" in rows[1][-1]
    assert rows[1][0] == r"=all\_alike.py"
    assert Path("seeds.csv").read_text().endswith("\n./=all_alike.py,2,\n")  # and no formula


def test_a_faulty_rule_is_refused_before_the_text_is_read(table):
    status, rows, err = table(typo="def cutof(V): return 1")
    assert (status, rows) == (1, [])
    assert err.startswith("error: typo.py: cutof is not a step")


@pytest.mark.parametrize(("flag", "name"), [("--csv", "marks.csv"), ("--plot", "photo.png")])
def test_someones_file_is_not_overwritten(table, flag, name):
    if flag == "--plot":
        pytest.importorskip("matplotlib")
    Path(name).write_text("mine")
    status, rows, err = table(flag, name, luck=OTHER_LUCK)
    assert (status, rows, Path(name).read_text()) == (1, [], "mine")
    assert err.startswith(f"error: will not overwrite {name}")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rules.png", "rules.svg"])
def test_the_picture_has_the_tables_numbers_and_may_be_drawn_again(table, name):
    picture = pytest.importorskip("examples.rules.picture")
    worse = Judgement([0.1, 0.3], (-0.3, -0.4, -0.2), "worse")
    rows = [("unchanged", Judgement([0.4, 0.6])), ("$^$.py", worse), ("no rho", Judgement([]))]
    left, right = picture.draw(rows, name).axes
    assert [label.get_text() for label in left.get_yticklabels()] == [name for name, _ in rows]
    assert left.lines[1].get_xydata().tolist() == [[0.1, 1], [0.3, 1]]
    assert right.lines[0].get_xydata().tolist() == [[-0.4, 1], [-0.3, 1], [-0.2, 1]]
    earlier = Path(name).read_bytes()
    assert table("--plot", name, luck=OTHER_LUCK)[0] == 0
    assert Path(name).read_bytes() != earlier
