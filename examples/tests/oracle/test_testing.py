"""assert_same_hashes and assert_same_fly, as the author of a function or a class meets them."""

import math
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from examples.oracle.cases.made_up_text import made_up_text, made_up_words
from examples.oracle.diagnosis import shrinking
from examples.oracle.judging import class_check
from examples.oracle.testing import assert_same_fly, assert_same_hashes
from examples.ports.packed import PackedFly
from fruitfly import Fly, flatten, project

SMALL = {"tokens": made_up_text(made_up_words(40), 300), "n": 60, "m": 20, "c": 5}
same_hashes = partial(assert_same_hashes, **SMALL)


def refusal(check, *args, **options):
    with pytest.raises(AssertionError) as caught:
        check(*args, **options)
    return str(caught.value)


# --- Functions ---


def on_lists(X, M, k, tie=1, least=0, held=float):
    """Right, but for the keywords. `tie` is -1 for the higher KC, and `held` narrows y."""
    hashes = []
    for x in X:
        y = [held(y_j) for y_j in project(x, M)]
        ranked = sorted(range(len(y)), key=lambda j: (-y[j], tie * j))
        hashes.append([j for j in ranked[:k] if y[j] > least])
    return hashes


def on_arrays(X, M, k, sort="stable", drop_silent=True, dtype=float, padding=0):
    np = pytest.importorskip("numpy")
    W = np.zeros((len(X[0]), len(M)), dtype)
    for j, M_j in enumerate(M):
        W[M_j, j] = 1
        W[0, j] += padding * (max(map(len, M)) - len(M_j)) if padding else 0
    Y = np.array(X, dtype) @ W
    order = np.argsort(-Y, kind=sort) if sort else np.argpartition(-Y, k)
    winners = order[:, :k]
    return np.where(np.take_along_axis(Y, winners, 1) > 0, winners, -1) if drop_silent else winners


def in_float32(value):
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * 2**24), exponent - 24)


def padded_on_lists(X, M, k):
    return on_lists(X, [M_j + [0] * (max(map(len, M)) - len(M_j)) for M_j in M], k)


WRONG = {
    "lists": {
        "ties": partial(on_lists, tie=-1),
        "silent": partial(on_lists, tie=-1, least=-1),
        "float32": partial(on_lists, held=in_float32),
        "padded": padded_on_lists,
    },
    "arrays": {
        "ties": partial(on_arrays, sort=None),
        "silent": partial(on_arrays, sort=None, drop_silent=False),
        "float32": partial(on_arrays, dtype="float32"),
        "padded": partial(on_arrays, padding=1),
    },
}


@pytest.mark.parametrize("function", [pytest.param(on_lists, marks=pytest.mark.slow), on_arrays])
def test_a_right_function_passes(function):
    same_hashes(function)


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRONG)
def test_a_function_whose_ties_differ_is_told_so_and_can_pass(kind):
    message = refusal(same_hashes, WRONG[kind]["ties"])
    assert "a tie, which goes to the lower KC" in message and 'ties="any"' in message
    same_hashes(WRONG[kind]["ties"], ties="any")


@pytest.mark.parametrize("kind", WRONG)
def test_a_silent_winner_fails_whatever_the_ties(kind):
    for ties in "lowest", "any":
        message = refusal(same_hashes, WRONG[kind]["silent"], ties=ties)
        assert "is silent and never wins" in message and "ties=" not in message


@pytest.mark.parametrize("kind", WRONG)
def test_float32_fails_with_a_near_tie_but_reaches_an_overlap(kind):
    message = refusal(same_hashes, WRONG[kind]["float32"], ties="any")
    assert "so small that precision decides" in message
    same_hashes(WRONG[kind]["float32"], overlap=0.8)


@pytest.mark.parametrize("kind", WRONG)
def test_a_failure_shows_a_small_input_that_fails_and_the_kcs(kind):
    with pytest.raises(AssertionError, match="pass t=0") as caught:
        same_hashes(WRONG[kind]["padded"], ties="any")
    X, M, k = caught.value.inputs
    assert (len(X), len(M), k) == (1, 2, 1) and f"M = {M}" in str(caught.value)
    assert list(WRONG[kind]["padded"](X, M, k)[0]) != on_lists(X, M, k)[0]


def test_an_overlap_that_is_not_reached_fails_with_its_size():
    def one_short(X, M, k):
        return [winners[1:] for winners in on_lists(X, M, k)]

    assert "overlap of 0.8000" in refusal(same_hashes, one_short, overlap=0.9)  # 4 of ⌈4.8⌉
    same_hashes(WRONG["lists"]["ties"], overlap=1, ties="any")


@pytest.mark.slow
def test_a_function_of_counts_must_flatten_them_as_the_settings_say():
    def with_ppmi(X, M, k):
        totals = [sum(column) for column in zip(*X)]
        return on_lists([flatten(row, "ppmi", totals) for row in X], M, k)

    same_hashes(with_ppmi, counts=True, f="ppmi")
    assert "differ" in refusal(same_hashes, with_ppmi, counts=True)


@pytest.mark.slow
def test_a_mistake_that_needs_many_rows_keeps_as_many_as_it_needs():
    def last_batch_reversed(X, M, k):
        hashes = on_lists(X, M, k)
        return hashes[:64] + hashes[:63:-1]

    message = refusal(same_hashes, last_batch_reversed)
    assert "Alone in X, row 64 gets" in message and re.search("It has 6[67] rows", message)


@pytest.mark.slow
def test_an_uneven_wiring_comes_only_with_feedback():
    def needs_even_kcs(X, M, k):
        if len(set(map(len, M))) > 1:
            raise ValueError("ragged")
        return on_lists(X, M, k)

    message = refusal(same_hashes, needs_even_kcs)
    assert "raised ValueError: ragged" in message and "t=0" in message
    same_hashes(needs_even_kcs, t=0)


@pytest.mark.slow
def test_sums_of_32_bits_will_do_only_if_f_is_given_as_ln():
    narrow = partial(on_lists, held=lambda y_j: y_j % 2**12)
    refusal(same_hashes, narrow)
    same_hashes(narrow, f="ln")


@pytest.mark.slow
def test_a_function_meets_crowded_winners_and_empty_rows_among_many(monkeypatch):
    monkeypatch.setattr(shrinking, "SEARCH", -1)

    def above_a_sample(X, M, k):
        bars = [sorted(project(x, M)[::8])[-1 - k // 5] if 256 < k < len(M) / 2 else 0 for x in X]
        return [on_lists([x], M, k, least=max(0, bar - 1e-9))[0] for x, bar in zip(X, bars)]

    def stale_buffer(X, M, k):
        return on_lists([x if any(x) or r < 128 else X[r - 128] for r, x in enumerate(X)], M, k)

    assert "should win" in refusal(same_hashes, above_a_sample)
    assert "So the other rows affect it" in refusal(same_hashes, stale_buffer)


def test_a_function_that_keeps_its_matrix_by_shape_is_told_so():
    kept = {}

    def by_shape(X, M, k):
        return on_lists(X, kept.setdefault((len(X[0]), len(M)), M), k)

    assert "It keeps something from earlier calls" in refusal(same_hashes, by_shape)


@pytest.mark.slow
def test_a_function_that_splits_ties_by_normalising_is_not_blamed_for_its_sort():
    def normalised(X, M, k):
        return on_lists([[x_i / (math.hypot(*x) or 1) for x_i in x] for x in X], M, k)

    message = refusal(same_hashes, normalised)
    assert "a gap of 0" in message and "So the sums are not exact" in message
    assert "a tie, which goes" not in message


def test_a_function_that_prunes_by_the_last_rows_threshold_is_tried_on_one_row():
    def pruning(X, M, k):
        bars = [0, *(min(project(x, M)[j] for j in on_lists([x], M, k)[0] or [0]) for x in X)]
        return [on_lists([x], M, k, least=bar * 0.9)[0] for x, bar in zip(X, bars)]

    assert "Alone in X, row 1 gets the right hash" in refusal(same_hashes, pruning)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "None stands where a list"),
        ([[0, 1]], "X has 2 rows, and the answer 1"),
        ([[0, 6], [0, 1]], "6, which is no KC from 0 to 5"),
        ([[4.5, 3.8], [0, 1]], "4.5, which is no KC"),
        ([[1, 1, 0, 0, 0, 0]] * 2, "a mask must hold booleans"),
    ],
)
def test_an_answer_of_the_wrong_form_is_explained(answer, message):
    assert message in refusal(same_hashes, lambda X, M, k: answer)


@pytest.mark.parametrize("check", [assert_same_hashes, assert_same_fly])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ties": True}, "ties must be"),
        ({"overlap": 95}, "overlap must be"),
        ({"tokens": "moby-dick.txt"}, "a list of words"),
        ({"tokens": []}, "two different words"),
        ({"t": -1}, "t must be"),
        ({"tokens": ["a", "b"], "kcs": 9}, "kcs"),
    ],
)
def test_a_mistake_in_the_call_is_not_blamed_on_the_port(check, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        check(Fly, **options)


@pytest.mark.slow
def test_a_function_on_lists_is_checked_at_full_size_with_nothing_installed():
    program = """
from examples.oracle.testing import assert_same_hashes
def winners(X, M, k):
    for x in X:
        kept = set(sorted(range(len(x)), key=lambda i: -x[i])[:256])
        y = [sum([x[i] for i in M_j if i in kept]) for M_j in M]
        yield [j for j in sorted(range(len(y)), key=lambda j: -y[j])[:k] if y[j] > 0]
assert_same_hashes(winners)
"""
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-S", "-c", program], cwd=root, capture_output=True)
    assert b"The function differs from the reference" in done.stderr


# --- Classes ---


@pytest.fixture
def same_fly(monkeypatch):
    """To be quick, a class gets no life, no large case, and only the shortest of the others."""
    stored = class_check.stored_cases
    monkeypatch.setattr(class_check, "_RANDOM_RUNS", 3)
    monkeypatch.setattr(class_check, "large_cases", lambda stage: [])
    monkeypatch.setattr(
        class_check,
        "stored_cases",
        lambda stage: [c for c in stored(stage) if len(str(c)) < 4000],
    )
    return partial(assert_same_fly, skip_lives=True)


class Backwards(Fly):
    """Its hashes come in another order, and its ties go to the higher KC if `tie` is -1."""

    tie, least = 1, 0

    def hashes(self, words):
        k = math.ceil(round(self.h * self.n, 9))
        rows = {word: [self.trace(word).x] for word in words}
        return {w: on_lists(X, self.M, k, self.tie, self.least)[0][::-1] for w, X in rows.items()}


class HigherTies(Backwards):
    tie = -1


@pytest.mark.slow
def test_a_right_class_passes_in_any_order_and_on_a_text(same_fly):
    same_fly(Backwards, tokens=SMALL["tokens"], n=60)


@pytest.mark.slow
def test_a_class_whose_ties_differ_can_pass_through_feedback_but_not_with_silent_kcs(same_fly):
    message = refusal(same_fly, HigherTies)
    assert "a tie, which goes to the lower KC" in message and 'ties="any"' in message
    same_fly(HigherTies, ties="any")

    class Silent(HigherTies):
        least = -1

    assert "should not win: its sum is 0." in refusal(same_fly, Silent, ties="any")


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["lowest", "any"])
def test_a_failure_is_a_program_that_shows_it(ties):
    class Stale(Fly):
        def most_similar(self, word, topn=10):
            return vars(self).setdefault(f"{word} {topn}", super().most_similar(word, topn))

    message = refusal(assert_same_fly, Stale, stages="run-tuned", ties=ties)
    assert message.startswith("Stale first differs")
    birth, *steps = [line.strip() for line in message.splitlines() if line.startswith("  fly")]
    answers = []
    for fly_class in Stale, Fly:
        exec(birth, names := {"Stale": fly_class})
        answers.append([eval(step, names) for step in steps][-1])
    assert answers[0] != answers[1]


class Forgetful(Fly):
    def read(self, tokens):
        self.end_document()
        super().read(tokens)


class Truncating(Fly):
    """Its x is cut off, and not rounded."""

    def hashes(self, words):
        k = math.ceil(round(self.h * self.n, 9))
        X = {word: self.trace(word).counts for word in words}
        X = {w: [int(math.log(1 + c_i) * 2**20) / 2**20 for c_i in row] for w, row in X.items()}
        return {word: on_lists([x], self.M, k)[0] for word, x in X.items()}


class Unweighted(Fly):
    def __init__(self, weights=None, **settings):
        super().__init__(**settings)


class GrowsAtRandom(Fly):
    def __init__(self, **settings):
        super().__init__(**settings, growth="random")


class Strict(Fly):
    def adapt(self, t, words):
        return super().adapt(t and t + 1e-9, words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fly_class", "stage", "lead"),
    [
        (Forgetful, "run", "With the same tokens in one piece, the answer is right"),
        (Unweighted, "run-tuned", "So the fault is in counting"),
        (GrowsAtRandom, "run", "its wiring is already wrong"),
        (Strict, "run", "C is right. PN"),
    ],
)
def test_a_class_gets_the_lead_that_an_experiment_shows(same_fly, fly_class, stage, lead):
    message = refusal(same_fly, fly_class, stages=stage)
    assert lead in message and "tie" not in message and len(message.split()) < 200


@pytest.mark.slow
def test_a_class_that_rounds_x_wrongly_is_not_blamed_for_its_feedback():
    message = refusal(assert_same_fly, Truncating, stages="run", f="ln")
    assert "(hash)" in message and "(adapt)" not in message and "its sum is 9.5" in message


@pytest.mark.slow
def test_a_cache_that_all_flies_of_a_class_share_is_found(same_fly):
    class Sharing(Fly):
        first_counts = {}

        def observe(self, word, contexts):
            if not self.counts:
                contexts = self.first_counts.setdefault(word, contexts)
            super().observe(word, contexts)

    assert "It keeps something from earlier calls" in refusal(same_fly, Sharing, stages="run")


@pytest.mark.slow
def test_a_class_of_the_paper_alone_passes_if_f_is_given(same_fly, capsys):
    class PaperAlone(Fly):
        def __init__(self, f, **settings):
            super().__init__(**settings)

    refusal(same_fly, PaperAlone, stages=["run"])
    same_fly(PaperAlone, stages=["run"], f="ln", tokens=SMALL["tokens"])
    assert "PaperAlone passes, only with f='ln'" in capsys.readouterr().err


def test_a_method_for_which_a_run_has_no_step_is_checked(same_fly):
    class Jaccard(Fly):
        def similarity(self, a, b):
            a, b = set(self.hash(a)), set(self.hash(b))
            return len(a & b) / len(a | b)

    assert "fly.similarity('cat', 'fish') gives" in refusal(same_fly, Jaccard, stages="run")


@pytest.mark.slow
def test_a_class_with_few_methods_and_its_own_generator_is_told_what_to_ask_for(same_fly):
    class Own:
        def __init__(self, f, m, n, c, h, window, seed, vocabulary):
            fly = Fly(f=f, m=m, n=n, c=c, h=h, window=window, seed=seed ^ 1, vocabulary=vocabulary)
            self.read, self.observe, self.hash = fly.read, fly.observe, fly.hash
            self.adapt, self.rewire, self.M = fly.adapt, fly.rewire, fly.M

    assert 'stages=["run-wired"]' in refusal(same_fly, Own)
    assert "without our additions" in refusal(same_fly, Own, stages="run-tuned")
    same_fly(Own, stages=["run-wired"])


def test_a_class_can_be_asked_for_an_overlap(same_fly, monkeypatch):
    class OneShort(Fly):
        def hashes(self, words):
            return {word: winners[1:] for word, winners in super().hashes(words).items()}

    monkeypatch.setattr(class_check, "overlap_requests", lambda stage: [])
    same_fly(OneShort, overlap=0.4, t=0, **{**SMALL, "m": 5})
    assert "is below 0.9" in refusal(same_fly, OneShort, overlap=0.9, t=0, **SMALL)


@pytest.mark.slow
def test_a_fast_class_passes_the_lives_and_a_mistake_that_needs_one_is_caught(
    same_fly, monkeypatch
):
    pytest.importorskip("numba")
    from examples.ports.numpy_port import NumpyFly

    same_fly(NumpyFly, skip_lives=False)

    class Hasty(NumpyFly):
        def read(self, tokens):
            super().read(tokens[1:] if self.n > 2000 else tokens)

    monkeypatch.setattr(shrinking, "SEARCH", 0)
    same_fly(Hasty, stages="run")
    assert "in step 2" in refusal(same_fly, Hasty, stages="run", skip_lives=False)


def test_a_port_of_ours_is_judged_by_its_own_code_when_the_module_has_changed(
    same_fly, monkeypatch
):
    """PackedFly would follow the changed step, and then agree with the reference."""
    monkeypatch.setattr("fruitfly.winner_takes_all", lambda y, h: [])
    assert "PackedFly first differs" in refusal(same_fly, PackedFly, stages="run")
