"""The paper, read a second time as tests.

First comes one example, worked by hand from counts to hash to feedback. Then each
section's claims follow as properties, which Hypothesis tries on many small flies.
Our own additions, spellings, arguments, files and interrupts come last.
"""

import copy
import inspect
import io
import itertools
import json
import math
import os
import stat
import statistics
import sys
import tempfile
import unicodedata
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import fruitfly as ff
from fruitfly import PAPER, TUNED, Fly, SplitMix64, spearman, tokenize

# === The paper's cat ===
#
# The fly has the size of Figure 1: four PNs, six KCs with two connections each, and two
# winners. We wire it ourselves, so that every number can be checked with a calculator.

MEOW, RUN, PIANO, THE = range(4)  # the PNs, in the order in which their contexts are met


def figure_1():
    fly = Fly(m=4, n=6, c=2, h=0.333)
    fly.rewire([[MEOW, RUN], [MEOW, PIANO], [MEOW, THE], [RUN, PIANO], [RUN, THE], [RUN, PIANO]])
    return fly


def about(numbers):
    return pytest.approx(numbers, abs=0.005)


def test_the_cat_from_counts_to_hash():
    # §4. In a text, "cat" stands 15 times near "meow", 5 times near "run", and never near "piano".
    reader = Fly(n=6, window=1)
    for phrase in ["cat meow"] * 15 + ["cat run"] * 5 + ["grand piano"]:
        reader.read(tokenize(phrase))
        reader.end_document()
    assert reader.counts["cat"] == {"meow": 15, "run": 5}

    # §5.1. Each context has a PN, which fires with the logarithm of its count: ln 16 and ln 6.
    fly = figure_1()
    fly.observe("cat", reader.counts["cat"])
    counts, x, y, winners = fly.trace("cat")
    assert counts == [15, 5, 0, 0]
    assert x == about([2.77, 1.79, 0, 0])

    # Each KC adds up its two PNs. Only KC 0 hears both "meow" and "run".
    assert y == about([2.773 + 1.792, 2.77, 2.77, 1.79, 1.79, 1.79])

    # A third of the KCs win. KCs 1 and 2 tie for second place, and the lower one takes it.
    assert winners == fly.hash("cat") == [0, 1]

    # §8. The hash can be read back: "meow" feeds both winners, and "run" feeds one.
    assert fly.explain(["cat"]) == [("meow", 2), ("run", 1)]


def test_the_cat_is_drowned_by_a_stop_word_and_saved_by_feedback():
    # In real text, every noun meets "the" more often than anything else.
    fly = figure_1()
    fly.observe("cat", {"meow": 15, "run": 5})
    fly.observe("pianist", {"piano": 15, "the": 99})
    fly.observe("cat", {"the": 99})

    # So the two KCs that hear "the" win for both words, and the fly cannot tell them apart.
    assert fly.hash("cat") == fly.hash("pianist") == [2, 4]
    assert fly.similarity("cat", "pianist") == 1

    feedback = fly.adapt(t=2)

    # §5.2, step 1. Each KC should win a third of the time. These two always do, and the
    # others never do. Their divergences are ln(1 / .333) and ln(1 / .667).
    assert feedback.P == [0, 0, 1, 0, 1, 0]
    assert about([0.405, 0.405, 1.1, 0.405, 1.1, 0.405]) == feedback.V

    # Eq. 1. The mean is .637 and the standard deviation .327. Two KCs lie above their sum.
    assert feedback.cutoff == about(0.637 + 0.327)
    assert feedback.C == [2, 4]

    # Step 2. "meow" and "run" each feed one of them, and "the" feeds both.
    assert feedback.freq == [1, 1, 0, 2]

    # Step 3, Eq. 2. "the" feeds all of C but only a third of all KCs, so its F_over is 3.
    # "meow" feeds half of C and half of all KCs. Only "the" reaches t, and is cut off.
    assert feedback.F_over == [1, Fraction(3, 4), 0, 3]
    assert feedback.deletions == [(2, THE), (4, THE)]

    # The cat has its first hash back, and shares only one winner with the pianist.
    assert (fly.hash("cat"), fly.hash("pianist")) == ([0, 1], [1, 3])
    assert fly.similarity("cat", "pianist") == 0.5

    # §5.1 again. A fifth context gets a fifth PN, with ⌊12 / 5⌋ = 2 of the 12 connections.
    # It takes the slots that feedback has freed.
    fly.observe("cat", {"purr": 9})
    assert (fly.labels(2), fly.labels(4)) == (["meow", "purr"], ["run", "purr"])


# === The flies and texts that the properties are tried on ===

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=99)
settings.load_profile("seeded")

words = st.sampled_from("abcdefghij")
# Left alone, Hypothesis mostly draws flies that have counted nothing. These favour busy ones.
lengths = st.sampled_from([20, 40, 30, 12, 6, 2, 1, 0])
texts = lengths.flatmap(lambda size: st.lists(words, min_size=size, max_size=size))
seeds = st.integers(0, 2**64 - 1)
shares = st.fractions(Fraction(1, 20), Fraction(19, 20), max_denominator=20)
thresholds = st.fractions(Fraction(1, 4), 4, max_denominator=4)
observations = st.dictionaries(words, st.one_of(st.integers(0, 9), st.floats(0.01, 9)))
plain_settings = st.fixed_dictionaries(
    {
        "f": st.sampled_from(["ln", "none", "ppmi"]),
        "m": st.integers(3, 5),
        "n": st.sampled_from([12, 16, 9, 7, 4, 2, 1]),
        "c": st.integers(1, 3),
        "h": shares,
        "window": st.sampled_from([2, 1, 3, 4, 0]),
        "seed": seeds,
        "vocabulary": st.none() | st.sets(words, max_size=4).map(set("abcdefghij").difference),
    }
)


@st.composite
def any_settings(draw):
    """The paper's settings, with or without each of ours."""
    chosen = draw(plain_settings)
    window = chosen["window"]
    return {
        **chosen,
        "f": draw(st.sampled_from([chosen["f"], "surprise"])),
        "growth": draw(st.sampled_from(["richest", "random"])),
        "contexts": draw(st.none() | st.lists(words, max_size=6)),
        "weights": draw(st.none() | st.lists(st.floats(0.1, 3), min_size=window, max_size=window)),
    }


TINY = {"m": 3, "n": 4, "c": 2, "window": 2}

# Some mistakes show only among many items. This fly has over 100 of everything.
MANY = [f"w{k}" for k in range(120)]
LONG = MANY + [MANY[k * k % 113] for k in range(150)]
LARGE = {"f": "ln", "m": 112, "n": 130, "c": 105, "h": Fraction(4, 5), "window": 105, "seed": 1}
LARGE |= {"vocabulary": None, "growth": "richest", "contexts": None, "weights": None}
SPARSE = {**LARGE, "n": 1000, "c": 6, "h": Fraction(1, 4), "window": 2}  # its C has over 100 KCs


def taught(fly_settings, text):
    fly = Fly(**fly_settings)
    fly.read(text)
    return fly


def snapshot(fly):
    """All that can be seen of a fly, order included."""
    traces = [fly.trace(word) for word in fly.counts]
    return json.dumps([fly.counts, fly.pns, fly.M, traces])


# === §4 ===


def counted_by_looking_both_ways(text, vocabulary, weights):
    """The plain definition of the counts. The fly only ever looks back."""
    known = [place for place, word in enumerate(text) if vocabulary is None or word in vocabulary]
    counts = {text[place]: Counter() for place in known}
    for here, there in itertools.permutations(known, 2):
        distance = abs(here - there)
        if distance <= len(weights):
            counts[text[here]][text[there]] += weights[distance - 1]
    return counts


@given(plain_settings, texts)
@example(LARGE, LONG)
def test_a_count_is_how_often_a_context_stands_in_the_window(chosen, text):
    expected = counted_by_looking_both_ways(text, chosen["vocabulary"], [1] * chosen["window"])
    assert taught(chosen, text).counts == expected


@given(any_settings(), texts, st.integers(0, 40))
def test_cutting_the_text_anywhere_changes_nothing(chosen, text, cut):
    fly = taught(chosen, text[:cut])
    fly.read(iter(text[cut:]))
    assert snapshot(fly) == snapshot(taught(chosen, text))


def test_the_text_is_put_in_lower_case_and_stripped_of_punctuation():
    assert tokenize("The cat's asleep. THE END!") == ["the", "cat's", "asleep", "the", "end"]


@given(texts, st.integers(0, 8), st.sets(words, max_size=4))
@example(LONG, 115, set(MANY[10:]))
@example(LONG, 115, set())
def test_the_most_frequent_words_make_room_for_the_test_set(text, k, keep):
    frequency = Counter(text)
    by_spelling = sorted(frequency)
    rank = sorted(by_spelling, key=frequency.get, reverse=True).index
    must_stay = keep & set(text)

    vocabulary = ff.most_frequent(text, k, keep)

    assert must_stay <= set(vocabulary)
    assert len(vocabulary) == min(len(frequency), max(k, len(must_stay)))
    assert vocabulary == sorted(vocabulary, key=rank)
    on_merit = set(vocabulary) - keep
    left_out = set(text) - set(vocabulary)
    assert all(rank(winner) < rank(loser) for winner in on_merit for loser in left_out)


def test_a_test_set_larger_than_k_leaves_room_for_no_other_word():
    assert ff.most_frequent("a a a b b c d".split(), 1, keep=["c", "d"]) == ["c", "d"]


# === §5.1 ===

PN_COUNT = 6  # m, in the wirings below
SLOTS = 3  # c
wirings = st.lists(
    st.sets(st.integers(0, PN_COUNT - 1), max_size=SLOTS).map(sorted), min_size=1, max_size=10
)
wirings_with_C = wirings.flatmap(
    lambda M: st.tuples(st.just(M), st.sets(st.integers(0, len(M) - 1)).map(sorted))
)


def dense(M, m):
    """The wiring as the paper writes it: a matrix of zeros and ones."""
    return [[int(i in M_j) for i in range(m)] for M_j in M]


def edges(M):
    """The wiring as a set of (KC, PN) pairs."""
    return {(j, i) for j, M_j in enumerate(M) for i in M_j}


@given(st.lists(st.integers(0, 10**9)))
@example(list(range(120)))
def test_flattening_is_the_logarithm_to_the_nearest_2_to_the_minus_20(counts):
    assert len(ff.flatten(counts)) == len(counts)
    for c_i, x_i in zip(counts, ff.flatten(counts)):
        assert (x_i * 2**20).is_integer()
        assert abs(x_i - math.log1p(c_i)) <= 2**-21 + 1e-12


def test_halves_round_to_even():
    assert ff.flatten([k * 2**-21 for k in (1, 3, 5)], "none") == [0, 2**-19, 2**-19]


def test_f_sees_each_non_zero_count_with_its_totals():
    calls = []
    ff.flatten([2, 0, 3], lambda *args: calls.append(args) or 1, [4, 5, 6])
    assert calls == [(2, 5, 4, 15), (3, 5, 6, 15)]


def test_without_totals_the_word_is_taken_to_be_the_only_one():
    def f(count, word_total, context_total, total):
        return context_total + total

    assert ff.flatten([2, 3], f) == [2 + 5, 3 + 5]


@given(st.integers(1, 8), st.integers(1, 12), st.integers(1, 8), seeds)
def test_each_kc_receives_c_connections_without_replacement(m, n, c, seed):
    assume(c <= m)
    M = ff.connect(m, n, c, SplitMix64(seed))
    assert len(M) == n
    for M_j in M:
        assert len(M_j) == c
        assert M_j == sorted(set(M_j))
        assert set(M_j) <= set(range(m))


@given(wirings, st.lists(st.integers(0, 99), min_size=PN_COUNT, max_size=PN_COUNT))
def test_projection_is_the_dense_product_with_M(M, counts):
    """The product is taken in exact fractions, so this also shows that no sum is rounded."""
    x = ff.flatten(counts)
    matrix = dense(M, PN_COUNT)
    product = [sum(M_ji * Fraction(x_i) for M_ji, x_i in zip(row, x)) for row in matrix]
    assert ff.project(x, M) == product


@given(st.lists(st.sampled_from([-1, 0, 0.5, 1, 2, 3]), min_size=1, max_size=20), shares)
@example([k % 7 for k in range(300)], Fraction(1, 2))
def test_no_loser_beats_a_winner(y, h):
    winners = ff.winner_takes_all(y, h)

    hn = math.ceil(h * len(y))
    active = sum(y_j > 0 for y_j in y)
    assert len(winners) == min(hn, active)
    assert winners == sorted(set(winners))
    losers = set(range(len(y))) - set(winners)
    for winner, loser in itertools.product(winners, losers):
        wins_the_tie = y[winner] == y[loser] and winner < loser
        assert y[winner] > y[loser] or wins_the_tie


def test_hn_uses_the_decimal_that_was_typed():
    """In floating point, 0.07 * 40000 is a little over 2800, and would be rounded up."""
    assert len(ff.winner_takes_all([1] * 40000, 0.07)) == 2800


@given(wirings, seeds, st.sampled_from(["richest", "random"]))
def test_expansion_gives_the_new_pn_its_quota_and_keeps_the_maximum(M, seed, growth):
    before = edges(M)
    degree = ff.connectivity(M, PN_COUNT)
    newcomer = PN_COUNT
    maximum = len(M) * SLOTS
    quota = maximum // (PN_COUNT + 1)
    kcs_with_room = sum(len(M_j) < SLOTS for M_j in M)

    ff.expand(M, degree, SLOTS, SplitMix64(seed), growth)

    column_sums = [sum(column) for column in zip(*dense(M, PN_COUNT + 1))]
    assert degree == column_sums
    assert degree[newcomer] == quota
    assert sum(degree) <= maximum
    assert all(M_j == sorted(set(M_j)) for M_j in M)
    assert all(len(M_j) <= SLOTS for M_j in M)
    gained = edges(M) - before
    assert all(i == newcomer for _, i in gained)
    lost = before - edges(M)
    assert len(lost) == max(0, quota - kcs_with_room)


@given(wirings, seeds, st.sampled_from(["richest", "random"]))
def test_the_new_pns_kcs_are_drawn_by_lot_from_the_free_ones_and_then_the_full(M, seed, growth):
    """R8, written out on the matrix. The order of the draws decides what a seed means."""
    matrix, lots = dense(M, PN_COUNT), SplitMix64(seed)
    quota = len(M) * SLOTS // (PN_COUNT + 1)
    free = [j for j, row in enumerate(matrix) if sum(row) < SLOTS]
    full = [j for j, row in enumerate(matrix) if sum(row) == SLOTS]
    drawn_free = lots.sample(free, min(quota, len(free)))
    drawn_full = lots.sample(full, quota - len(drawn_free))
    for j in drawn_full:  # one after another, so that each loss counts in the next choice
        column_sums = [sum(column) for column in zip(*matrix)]
        most = max(column_sums[i] for i in M[j])
        richest = [i for i in M[j] if column_sums[i] == most]
        loser = richest[0] if growth == "richest" else lots.sample(M[j], 1)[0]
        matrix[j][loser] = 0
    for j, row in enumerate(matrix):
        row.append(int(j in drawn_free + drawn_full))

    rng = SplitMix64(seed)
    ff.expand(M, ff.connectivity(M, PN_COUNT), SLOTS, rng, growth)

    assert dense(M, PN_COUNT + 1) == matrix
    assert rng.state == lots.state


def test_a_single_free_slot_is_used_first():
    for seed in range(8):
        M = [[0, 1], [2, 3], [4]]
        ff.expand(M, [1] * 5, 2, SplitMix64(seed))
        assert M == [[0, 1], [2, 3], [4, 5]]


def test_when_free_slots_run_out_the_rest_come_from_full_kcs():
    for seed in range(8):
        M = [[0], [0], [0, 1], [0, 1], [0, 1]]
        ff.expand(M, [5, 3], 2, SplitMix64(seed))  # the quota is ⌊10/3⌋ = 3
        assert M[:2] == [[0, 2], [0, 2]]
        assert sorted(M[2:]) == [[0, 1], [0, 1], [1, 2]]


@pytest.mark.parametrize("seed", range(8))
def test_a_full_kc_is_spared_while_enough_others_have_room(seed):
    for n in range(4, 12):
        M = [[0, 1]] + [[] for _ in range(n - 1)]
        ff.expand(M, [1, 1], 2, SplitMix64(seed))
        assert M[0] == [0, 1]


@pytest.mark.parametrize("seed", range(8))
def test_a_kc_with_hundreds_of_slots_is_full_like_any_other(seed):
    M = [list(range(300)), list(range(300)), list(range(299))]
    ff.expand(M, ff.connectivity(M, 300), 300, SplitMix64(seed))  # the quota is 2
    assert [len(M_j) for M_j in M] == [300, 300, 300]


def test_reallocation_takes_from_the_best_connected_pn():
    M = [[0, 2], [1, 2]]  # SplitMix64(0) first draws an odd number: KC 1
    ff.expand(M, [1, 1, 2], 2, SplitMix64(0))
    assert M == [[0, 2], [1, 3]]


def test_a_large_fly_tends_to_even_connectivity():
    fly = taught({}, map(str, range(500)))
    assert set(ff.connectivity(fly.M, fly.m)) <= {159, 160, 161}  # 4,000 * 20 / 500 = 160


@given(plain_settings, texts)
@example(LARGE, LONG)
def test_an_unknown_context_recruits_the_next_pn(chosen, text):
    fly = taught({**chosen, "vocabulary": None}, text)
    first_seen = list(dict.fromkeys(text))
    assert list(fly.pns.items()) == [(word, i) for i, word in enumerate(first_seen)]
    assert fly.m == max(chosen["m"], len(first_seen))


@given(any_settings(), texts, thresholds, texts)
def test_one_generator_wires_the_fly_and_grows_it_before_and_after_feedback(chosen, text, t, more):
    chosen = {**chosen, "contexts": None}
    fly, rng = Fly(**chosen), SplitMix64(chosen["seed"])
    m, c = chosen["m"], chosen["c"]
    M = ff.connect(m, chosen["n"], c, rng)
    for stretch in text[:6], more:
        fly.read(stretch)
        while m < len(fly.counts):
            ff.expand(M, ff.connectivity(M, m), c, rng, chosen["growth"])
            m += 1
        assert fly.M == M
        for j, i in fly.adapt(t).deletions:
            M[j].remove(i)


@given(any_settings(), texts)
@example({**LARGE, "f": "ppmi"}, LONG)
def test_a_hash_is_the_winners_of_the_projection_of_the_flattened_counts(chosen, text):
    fly = taught(chosen, text)
    unused = [0] * (fly.m - len(fly.pns))
    rows = {
        w: [row.get(context, 0) for context in fly.pns] + unused for w, row in fly.counts.items()
    }
    totals = [sum(column) for column in zip(*rows.values())]
    for word, counts in rows.items():
        trace = fly.trace(word)
        assert trace.counts == counts
        assert trace.x == pytest.approx(ff.flatten(counts, chosen["f"], totals), abs=2**-19)
        assert len(trace.x) == fly.m
        assert trace.y == [sum(map(trace.x.__getitem__, M_j)) for M_j in fly.M]
        assert fly.hash(word) == trace.winners == ff.winner_takes_all(trace.y, chosen["h"])


def test_a_word_with_no_contexts_has_an_empty_hash_and_no_similarity():
    fly = taught({"n": 20}, ["alone"])
    assert fly.hash("alone") == []
    assert fly.similarity("alone", "alone") == 0


# === §5.2 ===


@given(st.floats(0, 1), shares)
def test_divergence_is_cross_entropy_minus_entropy_and_zero_at_h(P, h):
    entropy = -sum(p * math.log(p) for p in (P, 1 - P) if p)
    cross = -P * math.log(h) - (1 - P) * math.log(1 - h)
    assert ff.kl_divergence(P, h) == pytest.approx(cross - entropy, abs=1e-12)
    assert ff.kl_divergence(float(h), h) == 0


def test_empty_hashes_do_not_dilute_P():
    assert ff.observed_activation([[0], [], [0, 1]], 3) == [1, 0.5, 0]
    assert ff.observed_activation([[]], 2) == [0, 0]


@given(st.lists(st.integers(0, 30), min_size=1, max_size=12))
@example(list(range(150)))
def test_C_holds_the_kcs_more_than_a_deviation_above_the_mean(tenths):
    """Squaring both sides of v - μ > σ lets us decide it in exact fractions."""
    V = [Fraction(v, 10) for v in tenths]
    mu = statistics.mean(V)
    variance = statistics.pvariance(V)
    expected = [j for j, v in enumerate(V) if v > mu and (v - mu) ** 2 > variance]
    assert ff.most_divergent([float(v) for v in V]) == expected


def test_only_a_value_beyond_1e_12_of_the_bound_is_above_it():
    gap = 2 / 3 - math.sqrt(2) / 3  # for V = [0, 0, v], v - (μ + σ) = gap * v
    assert ff.most_divergent([0, 0, 0.9e-12 / gap]) == []
    assert ff.most_divergent([0, 0, 1.1e-12 / gap]) == [2]
    on_the_edge = 1e-12 / gap
    for _ in range(20):  # settle on the float that equals its own bound
        on_the_edge = ff.cutoff([0, 0, on_the_edge]) + 1e-12
    assert ff.most_divergent([0, 0, on_the_edge]) == []


@given(wirings_with_C)
def test_both_forms_of_equation_2_agree(case):
    M, C = case
    for F_i, column in zip(ff.F_over(M, C, PN_COUNT), zip(*dense(M, PN_COUNT))):
        if C and any(column):
            freq = sum(column[j] for j in C)
            assert F_i == Fraction(freq, sum(column)) * Fraction(len(M), len(C))
        else:
            assert F_i == 0


@given(plain_settings, texts, thresholds)
@example(SPARSE, LONG, Fraction(1, 4))
def test_feedback_deletes_exactly_the_connections_that_equation_2_names(chosen, text, t):
    fly = taught(chosen, text)
    before = edges(fly.M)

    feedback = fly.adapt(t)

    into_C = {(j, i) for j, i in before if j in feedback.C}
    degree = Counter(i for _, i in before)
    freq = Counter(i for _, i in into_C)
    # F_over ≥ t, with both sides multiplied out so that nothing is divided.
    named = {(j, i) for j, i in into_C if freq[i] * fly.n >= t * degree[i] * len(feedback.C)}
    assert feedback.deletions == sorted(named)
    assert edges(fly.M) == before - named
    assert feedback.freq == [freq[i] for i in range(fly.m)]
    for i, F_i in enumerate(feedback.F_over):  # of the wiring as it was before the deletions
        assert F_i * degree[i] * len(feedback.C) == freq[i] * fly.n


@given(plain_settings, texts, thresholds)
@example(SPARSE, LONG, 1)
def test_feedback_reports_each_value_on_the_way_to_equation_1(chosen, text, t):
    fly = taught(chosen, text)
    hashes = [fly.hash(word) for word in fly.counts]

    P, V, cutoff, C, *_ = fly.adapt(t)

    wins, hashed = Counter(itertools.chain(*hashes)), sum(map(bool, hashes))
    assert [wins[j] / (hashed or 1) for j in range(fly.n)] == P
    assert [ff.kl_divergence(P_j, chosen["h"]) for P_j in P] == V
    assert cutoff == pytest.approx(statistics.mean(V) + statistics.pstdev(V))
    assert ff.most_divergent(V) == C


def test_a_kc_that_never_wins_can_be_as_divergent_as_one_that_always_does():
    """Q is a half. KC 0 wins for both words and KC 1 for neither, so both diverge by ln 2."""
    fly = Fly(m=6, n=6, c=1, h=0.5, contexts=list("abcdef"))
    fly.rewire([[0], [1], [2], [3], [4], [5]])
    fly.observe("one", dict.fromkeys("acd", 1))
    fly.observe("other", dict.fromkeys("aef", 1))
    assert fly.adapt(t=3).deletions == [(0, 0), (1, 1)]


def test_the_window_runs_on_across_a_round_of_feedback():
    fly = Fly(**TINY)
    ff.learn(fly, ["cats", "meow"], t=2, every=1)
    assert fly.counts == {"cats": {"meow": 1}, "meow": {"cats": 1}}


def test_F_equal_to_t_deletes_and_t_is_the_decimal_that_was_typed():
    assert ff.disconnect([[0, 1]], [0], [Fraction(11, 10), Fraction(1)], t=1.1) == [[1]]


@given(wirings_with_C)
def test_FFA_0_does_not_carry_out_any_disconnections(case):
    M, C = case
    assert ff.disconnect(M, C, ff.F_over(M, C, PN_COUNT), 0) == M


@given(plain_settings, texts)
def test_we_control_the_set_of_concepts_that_feedback_sees(chosen, text):
    fly = taught(chosen, text)
    concepts = list(fly.counts)[:2]
    P = ff.observed_activation([fly.hash(word) for word in concepts], fly.n)
    with_a_repeat = concepts + concepts[:1]
    assert fly.adapt(0, iter(with_a_repeat)).P == P
    assert fly.adapt(1, []).deletions == []


# === §6 and §8 ===


def test_the_papers_configuration_is_read_only():
    assert dict(PAPER) == {"f": "ln", "m": 50, "n": 40000, "c": 20, "h": 0.08, "window": 5}
    with pytest.raises(TypeError):
        PAPER["n"] = 1


def test_the_defaults_are_the_papers_with_a_tenth_of_the_kcs():
    fly = Fly()
    assert {name: getattr(fly, name) for name in PAPER} == {**PAPER, "n": 4000}
    assert fly.seed == 0


def test_by_default_a_word_has_10_neighbours_and_50_characteristic_contexts():
    fly = Fly(n=200, c=50)
    fly.rewire([range(j % 2 * 10, j % 2 * 10 + 40) for j in range(200)])
    fly.read(map(str, range(60)))
    assert len(fly.most_similar("0")) == 10
    assert len(fly.explain(["30"])) == 50


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2))
@example([(k % 13, k * k % 17) for k in range(150)])
def test_rho_is_the_correlation_of_average_ranks(pairs):
    def ranks(values):
        return [sum(other < x for other in values) + (values.count(x) + 1) / 2 for x in values]

    a, b = zip(*pairs)
    assume(len(set(a)) > 1 and len(set(b)) > 1)
    mean_rank = (len(a) + 1) / 2
    mean_product = statistics.mean(x * y for x, y in zip(ranks(a), ranks(b)))
    covariance = mean_product - mean_rank**2
    expected = covariance / (statistics.pstdev(ranks(a)) * statistics.pstdev(ranks(b)))
    assert spearman(a, b) == pytest.approx(expected, abs=1e-9)


def test_rho_does_not_take_the_shortcut_that_ignores_ties():
    assert round(spearman([0, 0, 0, 0.5], [9, 7, 5, 2]), 4) == -0.7746


@pytest.mark.parametrize(
    ("a", "b"), [([], []), ([1, 1], [1, 2]), ([1, 2], [1, 2, 3]), ([1, 2, math.nan], [1, 2, 3])]
)
def test_rho_is_refused_where_it_is_undefined(a, b):
    with pytest.raises(ValueError, match="rho"):
        spearman(a, b)


@given(plain_settings, texts)
def test_neighbours_are_ranked_by_the_cosine_of_binary_hashes(chosen, text):
    """The square of a cosine is a fraction, so the expected order is exact, ties included."""
    fly = taught(chosen, text)
    for word in fly.counts:
        squared = {}
        for other in sorted(fly.counts.keys() - {word}):
            a, b = set(fly.hash(word)), set(fly.hash(other))
            squared[other] = Fraction(len(a & b) ** 2, len(a) * len(b) or 1)
            assert fly.similarity(word, other) ** 2 == pytest.approx(float(squared[other]))
        nearest = sorted(squared, key=squared.get, reverse=True)[:4]
        expected = [(other, fly.similarity(word, other)) for other in nearest]
        assert fly.most_similar(word, 4) == expected
        assert fly.most_similar(word, 0) == []


def test_equal_cosines_are_equal_floats():
    assert ff.cosine(range(3), range(6)) == ff.cosine(range(1), range(2))


@given(plain_settings, texts, st.sampled_from([4, 6, 2, 1, 0]), st.sets(words, max_size=2))
@example(LARGE, LONG, 115, set())
def test_a_hash_traces_back_to_its_most_characteristic_contexts(chosen, text, k, ignore):
    """Each winner votes for its labels. Words share the contexts that are in everyone's top k."""
    fly = taught(chosen, text)

    def top_k(word):
        votes = Counter(label for j in fly.hash(word) for label in fly.labels(j))
        candidates = [context for context in fly.pns if votes[context] and context not in ignore]
        ranked = sorted(candidates, key=votes.get, reverse=True)
        return {context: votes[context] for context in ranked[:k]}

    asked = list(fly.counts)[:4]
    tops = [top_k(word) for word in asked]
    common = [context for context in fly.pns if tops and all(context in top for top in tops)]
    summed = {context: sum(top[context] for top in tops) for context in common}
    with_a_repeat = asked + asked[:1]
    assert fly.explain(with_a_repeat, k, ignore) == Counter(summed).most_common()


def test_a_shared_pn_is_characteristic_of_every_word_and_not_just_of_most():
    for odd_one in range(5):
        tops = [{0: 1} if k == odd_one else {0: 2, 1: 9} for k in range(5)]
        assert ff.shared(tops) == {0: 4 * 2 + 1}


def test_equally_characteristic_pns_are_ranked_by_their_number():
    assert list(ff.back_trace([0, 1], [[2], [0, 1]], among=[0, 1, 2], k=2)) == [0, 1]


def test_stop_words_are_filtered_out_before_the_top_k_is_taken():
    fly = Fly(m=3, n=3, c=2, h=0.5)
    fly.rewire([[0, 1], [0, 2], [1, 2]])
    fly.observe("cat", {"the": 15, "meow": 5})
    assert fly.explain(["cat"], k=1) == [("the", 2)]
    assert fly.explain(["cat"], k=1, ignore=["the"]) == [("meow", 1)]


@pytest.mark.parametrize(
    ("length", "every", "rounds"),
    [
        (7, None, [7]),
        (7, 3, [3, 6, 7]),
        (6, 3, [3, 6]),
        (0, 3, [0]),
        (1, 1, [1]),
        (7, [4, 1, 4, 99], [1, 4]),
        (7, [7], [7]),
        (7, [], []),
    ],
)
def test_figure_2_measures_at_each_pause_and_reads_the_whole_text(length, every, rounds):
    text = list("abcdefg")[:length]
    fly = Fly(**TINY)
    seen = []

    def measure(tokens_read):
        seen.append((tokens_read, len(fly.counts)))

    assert ff.learn(fly, iter(text), every=every, measure=measure) == []
    assert seen == [(position, position) for position in rounds]  # every word here is new
    assert list(fly.counts) == text


@given(any_settings(), texts, thresholds, st.integers(5, 15))
def test_feedback_is_applied_directly_before_the_next_iteration(chosen, text, t, every):
    by_hand = Fly(**chosen)
    measured_by_hand = []
    rounds_by_hand = []
    for start in range(0, max(1, len(text)), every):
        by_hand.read(text[start : start + every])
        measured_by_hand.append(snapshot(by_hand))
        rounds_by_hand.append(by_hand.adapt(t))

    fly = Fly(**chosen)
    measured = []
    rounds = ff.learn(fly, text, t, every, lambda _: measured.append(snapshot(fly)))

    assert measured == measured_by_hand
    assert rounds == rounds_by_hand


def test_rho_is_taken_over_the_pairs_that_the_fly_knows():
    fly = Fly(m=4, n=4, c=1, h=0.5)
    fly.rewire([[0], [1], [2], [3]])  # so a word's hash is its two contexts
    for word, contexts in {"cat": "ab", "dog": "ab", "pet": "bc", "piano": "cd"}.items():
        fly.observe(word, dict.fromkeys(contexts, 1))
    pairs = [("cat", "dog", 5), ("cat", "pet", 9), ("cat", "piano", 1), ("cat", "unicorn", 7)]
    # The fly ranks the known pairs 3, 2, 1, and the ratings rank them 2, 3, 1.
    assert ff.evaluate(fly, iter(pairs)) == (0.5, 3)
    with pytest.raises(ValueError, match="needs two known pairs, and has 0"):
        ff.evaluate(fly, pairs[3:])
    with pytest.raises(ValueError, match="needs two known pairs, and has 1"):
        ff.evaluate(fly, pairs[2:])


# === Beyond the paper ===


@given(texts, observations)
def test_running_ppmi_equals_ppmi_of_the_finished_matrix(text, seen):
    fly = taught({"f": "ppmi", "n": 4}, text)
    fly.observe("a", seen)
    rows = fly.counts.values()
    total = sum(sum(row.values()) for row in rows)
    for word, row in fly.counts.items():
        x = fly.trace(word).x
        for context, c_i in row.items():
            p_context = sum(other.get(context, 0) for other in rows) / total
            pmi = math.log(c_i / sum(row.values())) - math.log(p_context)
            assert x[fly.pns[context]] == pytest.approx(max(0, pmi), abs=1e-6)


@given(st.floats(0.01, 99), st.floats(0.01, 99))
def test_surprise_is_the_squared_log_ratio_above_chance_and_zero_below(count, expected):
    x = ff.surprise(count, word_total=200, context_total=5 * expected, total=1000)
    log_ratio = math.log(count + 0.1) - math.log(expected + 0.1)
    assert math.sqrt(x) == pytest.approx(max(0, log_ratio), abs=1e-9)


@given(plain_settings, texts, st.lists(st.sampled_from([0.25, 1, 1.5, 3]), max_size=4))
def test_a_word_d_places_away_counts_its_weight(chosen, text, weights):
    fly = taught({**chosen, "window": len(weights), "weights": weights}, text)
    expected = counted_by_looking_both_ways(text, chosen["vocabulary"], weights)
    assert fly.counts == expected
    for context, i in fly.pns.items():
        assert fly.context_totals[i] == sum(row[context] for row in expected.values())


@given(any_settings(), st.lists(texts, max_size=3))
def test_the_end_of_a_document_is_as_good_as_a_window_of_unknown_words(chosen, documents):
    chosen = {**chosen, "vocabulary": list("abcdefgh")}
    padded = Fly(**chosen)
    for document in documents:
        padded.read(document + ["?"] * chosen["window"])

    fly = Fly(**chosen)

    def tokens():
        for document in documents:
            yield from document
            fly.end_document()

    fly.read(tokens())
    assert snapshot(fly) == snapshot(padded)


@given(any_settings(), texts, texts)
def test_flies_born_with_the_same_contexts_share_their_wiring(chosen, text, other_text):
    alphabet = "abcdefghij"
    first = taught({**chosen, "contexts": list(alphabet)}, text)
    second = taught({**chosen, "contexts": list(alphabet[::-1] * 2)}, other_text)
    assert list(first.pns) == list(second.pns) == list(alphabet)
    drawn_once = ff.connect(10, chosen["n"], chosen["c"], SplitMix64(chosen["seed"]))
    assert first.M == second.M == drawn_once


@given(any_settings(), texts, texts)
def test_a_word_admitted_before_its_first_use_is_as_one_known_from_birth(chosen, text, more):
    fly = taught({**chosen, "vocabulary": text}, text)
    fly.admit(iter(more))
    fly.read([*more, "outsider"])
    from_birth = taught({**chosen, "vocabulary": text + more}, [*text, *more, "outsider"])
    assert fly.state() == from_birth.state()


def test_a_fly_that_takes_every_word_still_does_after_admit():
    fly = Fly(**TINY)
    fly.admit(["a"])
    assert fly.vocabulary is None


def test_contexts_raise_m_before_c_is_checked_against_it():
    assert Fly(m=1, n=2, c=3, contexts=["a", "b", "c"]).m == 3


@given(any_settings(), texts)
@example({**LARGE, "f": "ppmi", "n": 20}, LONG)
def test_a_words_own_counts_hash_as_the_word_does_and_change_nothing(chosen, text):
    fly = taught(chosen, text)
    before = fly.state()
    for word, row in fly.counts.items():
        assert fly.hash_counts({**row, "never seen": 5}) == fly.hash(word)
    assert fly.state() == before


@pytest.mark.parametrize("f", ["ppmi", "surprise"])
def test_a_context_that_was_never_counted_is_no_evidence_against_chance(f):
    assert Fly(**TINY, f=f, contexts=["a", "b", "c"]).hash_counts({"a": 5, "b": 1}) == []


def test_random_growth_gives_each_set_of_c_pns_the_same_chance():
    """A fresh draw gives a KC each of the 70 sets of 4 PNs out of 8 equally often.

    With 69 degrees of freedom, chance takes χ² above 111 once in a thousand times.
    """

    def chi_squared(growth):
        fly = taught({"m": 4, "n": 7000, "c": 4, "growth": growth}, list("abcdefgh"))
        found = Counter(map(tuple, fly.M))
        expected = 7000 / 70
        sets = itertools.combinations(range(8), 4)
        return sum((found[pns] - expected) ** 2 / expected for pns in sets)

    assert chi_squared("random") < 111
    assert chi_squared("richest") > 111


def test_random_growth_spreads_the_oldest_pns_as_a_fresh_draw_does():
    """In a fresh draw, a KC misses the first 10 of 400 PNs with a chance of C(390,20)/C(400,20)."""

    def kcs_reached(growth):
        fly = taught({"m": 20, "n": 2000, "window": 0, "growth": growth}, map(str, range(400)))
        return sum(M_j[0] < 10 for M_j in fly.M)

    chance = 1 - math.comb(390, 20) / math.comb(400, 20)
    expected = 2000 * chance
    deviation = math.sqrt(2000 * chance * (1 - chance))
    assert abs(kcs_reached("random") - expected) < 3 * deviation
    assert kcs_reached("richest") < expected - 3 * deviation


def test_the_tuned_settings_are_read_only_and_leave_the_size_open():
    weights = [round(256 * d**-0.5) / 256 for d in range(1, 41)]
    expected = {"f": "surprise", "c": 50, "window": 40, "growth": "random"}
    assert dict(TUNED) == {**expected, "weights": tuple(weights)}
    with pytest.raises(TypeError):
        TUNED["n"] = 1


@given(any_settings(), texts)
@example({**LARGE, "n": 4, "c": 2}, LONG)
def test_the_unconnected_contexts_are_those_that_label_no_kc(chosen, text):
    fly = taught(chosen, text)
    labelled = {label for j in range(fly.n) for label in fly.labels(j)}
    assert set(fly.unconnected()) == fly.pns.keys() - labelled


def test_a_word_is_in_a_fly_once_it_can_be_hashed():
    fly = Fly(**TINY)
    fly.observe("cat", {"meow": 1})
    assert "cat" in fly
    assert "meow" not in fly


def test_every_question_goes_through_hashes():
    class AllAlike(Fly):
        def hashes(self, words):
            return {word: [3] for word in words}

        def trace(self, word):
            raise AssertionError("the slow way was taken")

    fly = AllAlike(**TINY)
    fly.read(list("abc"))
    assert fly.hash("a") == [3]
    assert fly.similarity("a", "b") == 1
    assert fly.most_similar("a") == [("b", 1), ("c", 1)]
    assert [context for context, _ in fly.explain(["a"])] == fly.labels(3)
    assert fly.adapt(0).P == [0, 0, 0, 1]


def test_every_one_of_many_items_takes_part():
    marks = [chr(0x2200 + k) for k in range(150)]  # mathematical signs
    assert tokenize("".join(f"{word}{mark}" for word, mark in zip(LONG, marks))) == LONG[:150]
    assert tokenize(" ".join(chr(0x1D7CE + k) + chr(0x1D5A0 + k) for k in range(50))) == [
        f"{k % 10}{chr(ord('a') + k % 26)}" for k in range(50)
    ]
    top = dict.fromkeys(range(110), 1)
    assert ff.shared([top] * 110 + [{109: 1}]) == {109: 111}
    assert ff.shared([top, top]) == dict.fromkeys(top, 2)
    assert ff.connectivity([list(top)], 110) == [1] * 110
    assert ff.disconnect([[0]] * 110, [0], [1], t=0) == [[0]] * 110
    assert len(ff.distance_weights(256)) == 256
    assert ff.disconnect([list(range(110))] * 110, [109], [0] * 109 + [1], 1)[108:] == [
        list(range(110)),
        list(range(109)),
    ]
    M = [[0] if j % 2 else [0, 1] for j in range(300)]
    ff.expand(M, [300, 150], 2, SplitMix64(0))  # the quota is 200, and 150 KCs have room
    assert any(2 in M_j for M_j in M[200::2])
    assert all(2 in M_j for M_j in M[1::2]) and sum(2 in M_j for M_j in M[::2]) == 50


def test_every_one_of_many_words_and_pairs_is_compared_and_saved():
    fly = taught({**LARGE, "vocabulary": MANY, "contexts": MANY, "weights": [2] * 105}, LONG)
    assert len(fly.most_similar("w0", 200)) == 119
    pairs = [("w0", word, fly.similarity("w0", word)) for word in MANY]
    assert ff.evaluate(fly, pairs) == (pytest.approx(1), 120)
    assert fly.context_totals == [sum(fly.counts[word].values()) for word in sorted(MANY)]
    assert reloaded(fly).counts == fly.counts and reloaded(fly).M == fly.M
    assert len(ff.learn(Fly(**TINY), LONG, t=1, every=range(110))) == 110
    votes = sum(fly.labels(j).count("w0") for word in MANY for j in fly.hash(word))
    assert dict(fly.explain(MANY, k=120))["w0"] == votes
    before = edges(fly.M)
    assert set(fly.adapt(Fraction(1, 100)).deletions) == before - edges(fly.M) != set()


def test_a_fault_among_many_good_parts_is_found():
    state = taught({**TINY, "n": 120}, LONG).state()
    with pytest.raises(ValueError, match=r"M\[110\] must"):
        Fly.from_state({**state, "M": [*state["M"][:110], [0, 0], *state["M"][111:]]})
    with pytest.raises(ValueError, match="no PN"):
        Fly.from_state({**state, "counts": {**state["counts"], "w110": {"stranger": 1}}})
    rules = {"text": ["a"], "feedback": ["b"], "counting": ["c"]}
    with pytest.raises(ValueError, match="rules for b"):
        Fly.from_state({**state, "rules": rules}).adapt(2)


def test_every_one_of_many_words_counts_in_feedback():
    fly = Fly(m=2, n=2, c=1, h=0.5, contexts=["a", "b"])
    fly.rewire([[0], [1]])
    for number in range(1200):
        fly.observe(str(number), {"a" if number < 900 else "b": 1})
    assert fly.adapt(0).P == [0.75, 0.25]


@pytest.mark.parametrize("weights", [None, [1, 0.5]])
def test_a_changed_count_is_used_and_the_totals_follow_it(weights, monkeypatch):
    def one_way(counts, word, before, weights):
        counts.setdefault(word, {}).update(dict.fromkeys(before[:1], 7))

    monkeypatch.setattr(ff, "count", one_way)
    fly = taught({**TINY, "f": "ppmi", "weights": weights}, list("abc"))
    assert fly.counts == {"a": {}, "b": {"a": 7}, "c": {"b": 7}}
    assert fly.context_totals == [7, 7, 0]
    assert fly.trace("b").x == about([math.log(2), 0, 0])  # ln(7 · 14 / (7 · 7))
    assert snapshot(reloaded(fly)) == snapshot(fly)


def test_a_fly_still_works_after_an_error_in_a_changed_expand(monkeypatch):
    def half_way(M, degree, *_):
        M[0][-1] = len(degree)
        raise ValueError("a slip")

    fly = taught(LARGE, MANY)
    expected = [fly.M[0][:-1], *copy.deepcopy(fly.M[1:])]
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="a slip"):
        patch.setattr(ff, "expand", half_way)
        fly.read(["d"])
    assert expected == fly.M
    assert fly.hash("w0") == reloaded(fly).hash("w0")
    fly.read(["d"])
    assert fly.m == 121


def test_the_totals_are_summed_only_for_a_flatten_that_may_need_them(monkeypatch):
    fly = taught(TINY, list("ab"))
    assert fly.trace("a").x == about([0, math.log(2), 0])
    assert "context_totals" not in vars(fly)
    assert ff._flattening("ln")(3, 0, 0, 0) == math.log(4)  # the ports' form of it
    monkeypatch.setattr(ff, "flatten", lambda counts, f, context_totals: context_totals)
    assert fly.trace("a").x == [1, 1, 0]


@pytest.mark.parametrize("name", inspect.signature(Fly).parameters)
def test_a_setting_cannot_be_assigned(name):
    with pytest.raises(AttributeError, match=f"^{name} is a setting"):
        setattr(Fly(**TINY), name, 1)


def test_what_a_fly_prints_fits_a_screen():
    fly = taught({}, map(str, range(60)))
    assert repr(fly) == "<Fly f=ln m=60 n=4000 c=20 h=0.08 window=5 seed=0, knowing 60 words>"
    assert "growth=random weighted" in repr(Fly(**TINY, growth="random", weights=[1, 1]))
    assert repr(fly.trace("0")).startswith("Trace(counts=[0, 1, 1, 1, 1, 1, ...], x=[0.0, 0.693")
    assert len(repr(fly.trace("0"))) < 400
    assert len(repr(fly.adapt(2))) < 800


# === A fly's life ===


def reloaded(fly, **kwargs):
    with tempfile.TemporaryDirectory() as folder:
        fly.save(Path(folder, "fly.json"))
        return Fly.load(Path(folder, "fly.json"), **kwargs)


def test_a_string_means_the_same_however_it_was_made():
    def copied(word):
        return "".join(list(word))

    text = "the cat saw the dog and the hen".split()
    fly = taught({**TINY, "n": 30, "growth": copied("richest")}, text)
    assert fly.M == taught({**TINY, "n": 30}, text).M
    assert "cat" not in dict(fly.most_similar(copied("cat")))
    assert "growth" not in repr(fly)


def test_an_empty_vocabulary_counts_nothing():
    assert reloaded(taught({"n": 4, "vocabulary": []}, ["a", "b"])).counts == {}


def test_the_generator_gives_splitmix64s_published_outputs():
    rng = SplitMix64(1234567)
    assert [rng.next() for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]
    with pytest.raises(ValueError, match="without replacement"):
        rng.sample([1], 2)


class ALifeWithInterruptions(RuleBasedStateMachine):
    """Save, load and go on equals never stopping, and no answer is ever stale."""

    @initialize(chosen=plain_settings | any_settings())
    def hatch(self, chosen):
        self.steady = Fly(**chosen)
        self.interrupted = Fly(**chosen)

    @rule()
    def end_document(self):
        self.steady.end_document()
        self.interrupted.end_document()

    @rule(text=texts)
    def read(self, text):
        self.steady.read(text)
        for word in text:
            self.interrupted.read([word])

    @rule(word=words, seen=observations)
    def observe(self, word, seen):
        self.steady.observe(word, seen)
        self.interrupted.observe(word, seen)

    @rule(t=thresholds)
    def adapt(self, t):
        assert self.steady.adapt(t) == self.interrupted.adapt(t)

    @precondition(lambda self: self.steady.counts)
    @rule()
    def hash(self):
        for word in self.steady.counts:
            self.steady.hash(word).clear()  # the caller's copy is the caller's
            assert self.steady.hash(word) == self.interrupted.trace(word).winners

    @rule()
    def save_and_load(self):
        self.interrupted = reloaded(self.interrupted)

    @invariant()
    def the_two_agree(self):
        assert snapshot(self.steady) == snapshot(self.interrupted)
        assert self.steady.state() == self.interrupted.state()

    @invariant()
    def no_kc_has_a_pn_twice_or_more_than_c(self):
        assert all(len(set(M_j)) == len(M_j) <= self.steady.c for M_j in self.steady.M)


TestALifeWithInterruptions = ALifeWithInterruptions.TestCase
TestALifeWithInterruptions.settings = settings(max_examples=40, stateful_step_count=15)


@pytest.mark.parametrize(
    "change",
    [
        lambda fly: fly.read("c c c".split()),
        lambda fly: fly.observe("b", {"c": 9}),
        lambda fly: fly.rewire([[1], [0], [2]]),
    ],
)
def test_a_query_after_a_change_gives_the_new_answer(change):
    fly = taught({"m": 3, "n": 3, "c": 1, "h": 0.3}, ["a", "b"])
    fly.rewire([[0], [1], [2]])
    assert fly.hash("b") == [0]
    change(fly)
    assert fly.hash("b") in ([1], [2])


# === Spellings ===


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("\ufeffOne,\r\ntwo—three_four", ["one", "two", "three", "four"]),
        ("CAFE\u0301 Café", ["café", "café"]),
        ("'tis rock'n'roll, dogs' don’t a''b", ["tis", "rock'n'roll", "dogs", "don't", "a", "b"]),
        ("किताब मेज़ पर है।", ["किताब", unicodedata.normalize("NFC", "मेज़"), "पर", "है"]),
        ("hy\u00adphen ❤\ufe0f 42", ["hyphen", "42"]),
        ("... --- !!!", []),
        ("\u0645\u06cc\u200c\u0631\u0648\u0645", ["\u0645\u06cc\u0631\u0648\u0645"]),  # Persian
        ("\u0915\u094d\u200d\u0937", ["\u0915\u094d\u0937"]),  # Hindi, also with a joiner
        ("İnek I\u0307nek inek ılık", ["inek", "inek", "inek", "ılık"]),
        ("ﬁsh oﬃce ｃａｔ Ｒ２Ｄ２", ["fish", "office", "cat", "r2d2"]),
        ("Acme™ ½ km² nº 1ª xⁿ", ["acme", "½", "km²", "nº", "1ª", "xⁿ"]),
        (" ".join(f"м{mark}ясо" for mark in "'’ʼ‘ʻ`´′＇"), ["м'ясо"] * 9),
        ("ʼtis ‘so’ `code`", ["tis", "so", "code"]),
        ("a\u200eb a\u2060b a\ufeffb a\u200bb", ["ab", "ab", "ab", "a", "b"]),
        ("كتاب كتـــاب \ufedb\ufe98\ufe8e\ufe8f", ["كتاب"] * 3),  # stretched, and from a PDF
        ("µm μm Ĳs ǅem ſo 𝐂𝐚𝐭", ["μm", "μm", "ijs", "džem", "so", "cat"]),
    ],
)
def test_the_text_is_tokenized_and_stripped_of_punctuation(text, tokens):
    assert tokenize(text) == tokens


# === Bad input ===


@pytest.mark.parametrize(
    ("name", "value"),
    [("h", v) for v in (0, 1, -0.5, 8, math.nan, math.inf, "0.1", True, Fraction(1, 10**400))]
    + [("m", 0), ("m", 10**6 + 1), ("n", 0), ("n", 10**6 + 1), ("n", 2.5), ("n", True)]
    + [("c", 0), ("c", 4), ("window", -1), ("window", 10**4 + 1), ("seed", -1), ("seed", 2**64)]
    + [("f", "log"), ("f", None), ("h", 1 - Fraction(1, 10**400)), ("h", 10**400)]
    + [("growth", "rich"), ("weights", 1), ("weights", {1, 2}), ("weights", ["1", "2"])]
    + [("weights", v) for v in ([1], [1, 1, 1], [1, 0], [1, -1], [1, math.nan], [1, math.inf])],
)
def test_a_setting_that_makes_no_sense_is_refused_by_name(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
        Fly(**{**TINY, name: value})


def test_settings_are_given_by_name_only():
    with pytest.raises(TypeError, match="positional"):
        Fly("ln")


def test_a_fly_works_at_the_smallest_sizes():
    fly = taught({"m": 1, "n": 1, "c": 1}, ["a", "a"])
    assert fly.m == 1
    assert fly.hash("a") == [0]


def test_counts_and_generators_are_taken_up_to_their_limits_and_no_further():
    fly = Fly(m=1, n=1, c=1, seed=type("Whole", (int,), {})(1))
    for generator in "0", str(2**64 - 1):
        assert Fly.from_state({**fly.state(), "generator": generator}).m == 1
    with pytest.raises(ValueError, match="generator must be from 0 to"):
        Fly.from_state({**fly.state(), "generator": str(2**64)})
    fly.observe("a", {"least": 1e-100, "most": 2**53})
    with pytest.raises(ValueError, match="2\\^53"):
        fly.observe("a", {"more": 2**53 + 1})


def test_one_connection_more_than_the_limit_is_refused():
    with pytest.raises(ValueError, match=r"n\*c must"):
        Fly(m=57, n=877193, c=57)


@pytest.mark.slow
def test_a_fly_works_at_the_stated_limits():
    """Wiring 5·10^7 connections would take minutes, so that limit is only shown to be accepted."""
    assert ff._checked_settings({**LARGE, "n": 10**6, "c": 50})["c"] == 50
    fly = Fly(m=10**6, n=10**6, c=1, window=10**4, seed=2**64 - 1)
    fly.rewire([[1], *fly.M[1:]])
    assert fly.m == 10**6
    fly.read(["a", "b"])
    fed_by_b = [j for j, M_j in enumerate(fly.M) if 1 in M_j]
    assert fed_by_b
    assert fly.hash("a") == fed_by_b


@pytest.mark.slow
def test_a_fly_that_has_grown_past_the_limit_on_m_still_loads():
    fly = Fly(m=10**6, n=1, c=1)
    fly.observe("a", dict.fromkeys(map(str, range(10**6 + 1)), 1))
    assert Fly.from_state(fly.state()).m == 10**6 + 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda fly: fly.read("a string"), TypeError, "tokenize"),
        (lambda fly: fly.read(b"bytes"), TypeError, "tokenize"),
        (lambda fly: fly.read([["a", "sentence"]]), TypeError, "not list"),
        (lambda fly: fly.read(io.StringIO("the lines of a file")), TypeError, "tokenize"),
        (lambda fly: fly.admit("word"), TypeError, "not one string"),
        (lambda fly: fly.admit([1]), TypeError, "not int"),
        (lambda fly: fly.hashes("a"), TypeError, "not one string"),
        (lambda fly: fly.hash_counts({"a": -1}), ValueError, "'a'"),
        (lambda fly: Fly(contexts="words"), TypeError, "not one string"),
        (lambda fly: ff.learn(fly, "a string"), TypeError, "tokenize"),
        (lambda fly: ff.learn(fly, ["z"], t=-1), ValueError, "t must"),
        (lambda fly: ff.learn(fly, ["z"], every=0), ValueError, "every must"),
        (lambda fly: ff.learn(fly, ["z"], every=[1, -1]), ValueError, "position"),
        (lambda fly: ff.expand([[0]], [1], 1, SplitMix64(0), "rich"), ValueError, "growth must"),
        (lambda fly: fly.adapt(1, "a"), TypeError, "not one string"),
        (lambda fly: fly.explain("a"), TypeError, "not one string"),
        (lambda fly: fly.explain(["a"], ignore="the"), TypeError, "not one string"),
        (lambda fly: Fly(vocabulary="words"), TypeError, "not one string"),
        (lambda fly: Fly(vocabulary=2000), TypeError, "most_frequent"),
        (lambda fly: Fly(vocabulary=[1]), TypeError, "not int"),
        (lambda fly: ff.most_frequent("a text", 1), TypeError, "not one string"),
        (lambda fly: ff.most_frequent([], 1, "a"), TypeError, "not one string"),
        (lambda fly: ff.most_frequent([], -1), ValueError, "k must"),
        (lambda fly: fly.hash("unicorn"), KeyError, "unicorn"),
        (lambda fly: fly.adapt(1, ["a", "unicorn"]), KeyError, "unicorn"),
        (lambda fly: fly.adapt(-1), ValueError, "t must"),
        (lambda fly: ff.disconnect([], [], [], -1), ValueError, "t must"),
        (lambda fly: fly.observe(1, {}), TypeError, "not int"),
        (lambda fly: fly.observe("z", {"new": 1, "bad": -1}), ValueError, "'bad'"),
        (lambda fly: fly.observe("z", {"new": 1, "bad": math.nan}), ValueError, "'bad'"),
        (lambda fly: fly.observe("z", {"new": 1, "bad": "3"}), TypeError, "'bad'"),
        (lambda fly: fly.observe("z", ["new"]), TypeError, "contexts"),
        (lambda fly: fly.rewire([[0]]), ValueError, "n = 4"),
        (lambda fly: fly.rewire([[0, 0]] * 4), ValueError, "distinct"),
        (lambda fly: fly.rewire([[0, 1, 2]] * 4), ValueError, "at most c"),
        (lambda fly: fly.rewire([[3]] * 4), ValueError, "PN"),
        (lambda fly: fly.rewire([[-1]] * 4), ValueError, "PN"),
        (lambda fly: fly.labels(-1), ValueError, "kc"),
        (lambda fly: fly.labels(4), ValueError, "kc"),
        (lambda fly: fly.most_similar("a", -1), ValueError, "topn"),
        (lambda fly: fly.explain(["a"], -1), ValueError, "k must"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(call, error, message):
    fly = taught(TINY, list("abca"))
    before = snapshot(fly)
    with pytest.raises(error, match=message):
        call(fly)
    assert snapshot(fly) == before


def test_activations_that_could_not_be_summed_exactly_are_refused():
    fly = Fly(**TINY, f="none")
    fly.observe("a", {"b": 2**32 - 0.25})
    assert fly.hash("a")
    fly.observe("a", {"b": 0.25})
    with pytest.raises(ValueError, match="for 'a'; exact sums"):
        fly.hash("a")
    with pytest.raises(ValueError, match="exact sums"):
        taught({**TINY, "f": lambda *_: -(2**32)}, ["a", "b"]).hash("a")
    with pytest.raises(ValueError, match="finite"):
        ff.flatten([1], lambda *_: math.nan)


def test_a_stream_that_fails_has_been_read_up_to_the_failure():
    def stream():
        yield from "abcd"
        raise OSError("the disk went away")

    fly = Fly(**TINY)
    with pytest.raises(OSError, match="went away"):
        fly.read(stream())
    assert snapshot(fly) == snapshot(taught(TINY, list("abcd")))


# === Saved flies ===

# Format 1, written out in full: the text "a ? b" with window 2. It must load for ever.
VERSION_1 = """{"format": "fruitfly", "version": 1, "f": "ln", "m": 3, "n": 2, "c": 2, "h": "0.5",
"window": 2, "seed": "7", "generator": "9", "vocabulary": ["a", "b"], "recent": [null, "b"],
"contexts": ["a", "b"], "context_totals": [1, 1, 0], "M": [[0, 2], [1]],
"counts": {"a": {"b": 1}, "b": {"a": 1}}}"""


# What formats 2 and 3 change and add.
FORMAT_2 = {"version": 2, "growth": "random", "contexts_at_birth": 2, "weights": [1, 0.5]}
FORMAT_3 = {"version": 3, "record": {}, "rules": {}}


def test_format_1_loads_whole(tmp_path):
    (tmp_path / "old").write_text(VERSION_1, encoding="utf-8-sig")
    fly = Fly.load(tmp_path / "old")
    assert (fly.hash("a"), fly.hash("b")) == ([1], [0])
    the_papers = {"growth": "richest", "contexts_at_birth": None, "weights": None}
    assert fly.state() == {**json.loads(VERSION_1), **the_papers, **FORMAT_3}


def test_format_2_loads_whole():
    state = {**json.loads(VERSION_1), **FORMAT_2}
    fly = Fly.from_state(state)
    assert (fly.growth, fly.contexts, fly.weights) == ("random", ("a", "b"), (1, 0.5))
    assert fly.state() == {**state, **FORMAT_3}


@pytest.mark.parametrize(
    ("group", "refused"),
    [
        ("text", "read"),
        ("counting", "read observe"),
        ("hashing", "hash trace hash_counts adapt"),
        ("feedback", "adapt"),
        ("comparing", "hash labels adapt"),
    ],
)
def test_format_3_keeps_its_record_and_refuses_the_work_that_needs_its_rules(group, refused):
    made = {"record": {"lines": True}, "rules": {group: ["one", "two"]}}
    state = {**json.loads(VERSION_1), **FORMAT_2, **FORMAT_3, **made}
    fly = Fly.from_state(state)
    assert fly.state() == state
    calls = {"read": [["a"]], "observe": ["a", {}], "hash": ["a"], "trace": ["a"]}
    calls |= {"hash_counts": [{}], "labels": [0], "adapt": [2]}
    for method, arguments in calls.items():
        if method in refused.split():
            with pytest.raises(ValueError, match="had rules for one, two"):
                getattr(fly, method)(*arguments)
        else:
            getattr(fly, method)(*arguments)

    class Ruled(Fly):
        rules = {}

    assert Ruled.from_state(state).adapt(2).P
    assert Ruled.from_state(state).state()["rules"] == {}


def test_a_state_shares_nothing_with_a_fly():
    fly = taught(TINY, list("abca"))
    state = fly.state()
    as_it_was = copy.deepcopy(state)
    fly.read(list("abde"))
    Fly.from_state(state).read(list("abde"))
    assert state == as_it_was


def test_a_damaged_file_is_refused_before_any_wiring_is_drawn(monkeypatch):
    monkeypatch.setattr(ff, "connect", lambda *_: pytest.fail("a wiring was drawn"))
    with pytest.raises(ValueError, match="n = 1000000 KCs, not 2"):
        Fly.from_state({**json.loads(VERSION_1), "n": 10**6})


@pytest.mark.parametrize("name", [*json.loads(VERSION_1), "growth", "contexts_at_birth", "weights"])
def test_a_part_of_the_wrong_kind_is_a_value_error(name):
    for nonsense in -1.5, "x", [[["x"]]], {1: None}:
        with pytest.raises(ValueError):
            Fly.from_state({**json.loads(VERSION_1), **FORMAT_2, name: nonsense})


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"version": 4}, "newer"),
        ({**FORMAT_2, **FORMAT_3, "record": []}, "'record' must be a dict"),
        ({**FORMAT_2, **FORMAT_3, "rules": {"text": "x"}}, "'text' must be a list"),
        ({"format": "other"}, "not a saved fly"),
        ({"M": [[0, 3], [1]]}, "PN"),
        ({"n": 3}, "n = 3"),
        ({"h": "1/0"}, "h must be a number"),
        ({"counts": {"a": {"b": 2}, "b": {"a": 1}}}, "add up"),
        ({"counts": {"a": {"z": 1}}}, "no PN"),
        ({"counts": []}, "'counts' must be a dict"),
        ({"counts": {"a": [1]}}, "'a' must be a dict"),
        ({"counts": {"a": {"b": "1"}, "b": {"a": 1}}}, "count of 'b' must be a number"),
        ({"context_totals": [1, 1]}, "m = 3 totals"),
        ({"context_totals": [1, "1", 0]}, "not str"),
        ({"context_totals": [1, 10**400, 0]}, "too large"),
        ({"version": 2}, "'growth' is missing"),
        ({**FORMAT_2, "growth": "rich"}, "growth must"),
        ({**FORMAT_2, "weights": [1]}, "weights must"),
        ({**FORMAT_2, "contexts": ["b", "a"]}, "contexts do not fit"),
        ({**FORMAT_2, "contexts_at_birth": 3}, "contexts_at_birth must"),
        ({"contexts": ["a", "a"]}, "contexts"),
        ({"contexts": list("abcd")}, "contexts"),
        ({"recent": ["z"]}, "window"),
        ({"recent": ["a"] * 3}, "window"),
        ({"generator": "-1"}, "generator"),
        ({"f": None}, "function"),
    ],
)
def test_an_inconsistent_saved_fly_is_refused_in_one_line(tmp_path, edit, reason):
    (tmp_path / "fly").write_text(json.dumps({**json.loads(VERSION_1), **edit}), encoding="ascii")
    with pytest.raises(ValueError, match=f"^cannot load .*fly: .*{reason}.*$"):
        Fly.load(tmp_path / "fly")


@pytest.mark.parametrize("content", [b"", VERSION_1[:-9].encode(), b"\x80\x04\x95", b"[" * 10**5])
def test_a_saved_fly_that_is_cut_short_is_refused(tmp_path, content):
    (tmp_path / "fly").write_bytes(content)
    with pytest.raises(ValueError, match="cut short"):
        Fly.load(tmp_path / "fly")


def test_a_saved_fly_that_lacks_a_part_is_refused_by_its_name(tmp_path):
    (tmp_path / "fly").write_text(VERSION_1.replace('"window": 2, ', ""), encoding="ascii")
    with pytest.raises(ValueError, match="'window' is missing"):
        Fly.load(tmp_path / "fly")


def test_a_fly_saved_with_a_function_needs_it_again():
    fly = taught({**TINY, "f": lambda count, *_: count**0.5}, list("abca"))
    assert snapshot(reloaded(fly, f=fly.f)) == snapshot(fly)
    with pytest.raises(ValueError, match="fixed as 'ln'"):
        reloaded(Fly(**TINY), f=fly.f)


def test_a_save_that_fails_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("no space left")

    (tmp_path / "fly").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        Fly(**TINY).save(tmp_path / "fly")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_a_failed_save_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "no such folder" / "fly"
    with pytest.raises(FileNotFoundError) as failure:
        Fly(**TINY).save(path)
    assert failure.value.filename == str(path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_save_replaces_any_writable_file_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "private"
    path.write_bytes(b"anything")
    path.chmod(0o640)
    Fly(**TINY).save(path)
    assert Fly.load(path).n == TINY["n"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_save_leaves_a_read_only_file_alone(tmp_path, monkeypatch):
    (tmp_path / "fly").write_bytes(b"earlier")
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod would not stop an administrator
    with pytest.raises(PermissionError, match="read-only"):
        Fly(**TINY).save(tmp_path / "fly")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes")
def test_a_save_writes_into_a_pipe_and_does_not_replace_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        Fly(**TINY).save(tmp_path / "pipe")
        assert json.load(pipe) == Fly(**TINY).state()


# === Interrupts ===


def interrupted_at(step, work):
    """Raise KeyboardInterrupt before this line of fruitfly.py's work. False if it ends first."""
    steps = itertools.count()

    def tracer(frame, event, argument):
        if frame.f_code.co_filename != ff.__file__:
            return None
        if event == "line" and next(steps) == step:
            raise KeyboardInterrupt
        return tracer

    earlier = sys.gettrace()
    sys.settrace(tracer)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


@pytest.mark.parametrize("ours", [{}, {"growth": "random", "weights": [0.7, 0.1]}])
@pytest.mark.parametrize(
    "change",
    [
        lambda fly: fly.read(["d", "a"]),
        lambda fly: fly.observe("z", {"a": 0.3, "y": 2}),
        lambda fly: fly.adapt(1),
    ],
    ids=["read", "observe", "adapt"],
)
def test_ctrl_c_at_any_line_leaves_a_fly_that_saves_loads_and_goes_on(ours, change):
    healthy = taught({**TINY, **ours, "f": "ppmi", "h": 0.25}, list("abcab"))
    healthy.hashes(healthy.counts)
    for step in itertools.count():
        fly = copy.deepcopy(healthy)
        if not interrupted_at(step, lambda fly=fly: change(fly)):
            break
        loaded = Fly.from_state(fly.state())
        assert fly.hashes(fly.counts) == loaded.hashes(loaded.counts)
        for word, row in healthy.counts.items():
            assert all(fly.counts[word][context] >= c_i for context, c_i in row.items())
        fly.read(list("defa"))
        loaded.read(list("defa"))
        assert fly.state() == loaded.state()
    assert step > 30


# === The module as a document ===


def test_all_lists_every_public_function_and_class():
    defined_here = {
        name for name, value in vars(ff).items() if getattr(value, "__module__", "") == "fruitfly"
    }
    public = {name for name in defined_here if not name.startswith("_")}
    public.remove("safe_writing")  # it is there for examples/, and is no part of the fly
    assert set(ff.__all__) == public | {"Counts", "Wiring", "Flattening", "PAPER", "TUNED"}


def test_every_public_function_has_a_doctest():
    for owner in (ff, Fly, SplitMix64):
        for name, member in vars(owner).items():
            function = getattr(member, "__func__", getattr(member, "fget", member))
            if inspect.isfunction(function) and function.__module__ == "fruitfly":
                is_for_users = not name.startswith("_") and name != "safe_writing"
                assert not is_for_users or ">>>" in function.__doc__, name
