"""A hint must be true of the answer that gets it. The wrong answers here are model-written."""

import json
import linecache
import math

import pytest

from examples.classroom.marking import hints
from examples.classroom.marking.judge import judge
from examples.classroom.marking.labs import LABS, exercise_called
from examples.classroom.marking.rubrics import catalogue

CATALOGUE = {name: (right, slips) for name, right, slips in catalogue.read()}

# Each wrong answer comes after words that its hint must hold. A | separates several of them.
WRONG = """
# You add the 1 after taking the logarithm
def flatten(counts):
    return [1 + math.log(c) for c in counts]

# Only the first count gets a value | inside the loop
def flatten(counts):
    for c in counts:
        return [math.log(1 + c)]

# Line 2, `return [log(1 + c) for c in counts]`, raised NameError | write math.log
def flatten(counts):
    return [log(1 + c) for c in counts]

# Line 2 is still `raise NotImplementedError`
def flatten(counts):
    raise NotImplementedError
    return [math.log(1 + c) for c in counts]

# A second call with the same input gave another answer
def flatten(counts, x=[]):
    x += [math.log(1 + c) for c in counts]
    return x

# rounded to 2 places | General advice
def flatten(counts):
    return [round(math.log(1 + c), 2) for c in counts]

# Every count is 1
def window_counts(tokens, window):
    rows = {word: {} for word in tokens}
    for i in range(len(tokens)):
        for j in range(len(tokens)):
            if 0 < abs(i - j) <= window:
                rows[tokens[i]][tokens[j]] = 1
    return rows

# loses its earlier counts
def window_counts(tokens, window):
    rows = {}
    for i, word in enumerate(tokens):
        near = tokens[max(0, i - window) : i] + tokens[i + 1 : i + window + 1]
        rows[word] = {context: near.count(context) for context in near}
    return rows

# Line 5, | raised IndexError | `tokens[j]` asks for place 2, which is past the end | General advice
def window_counts(tokens, window):
    rows = {word: dict.fromkeys(tokens, 0) for word in tokens}
    for i, word in enumerate(tokens):
        for j in range(max(0, i - window), i + window + 1):
            rows[word][tokens[j]] += i != j
    return rows

# never return more than one winner
def winner_takes_all(y, h):
    winners = []
    for j in sorted(range(len(y)), key=lambda j: -y[j])[: math.ceil(h * len(y))]:
        if y[j] > 0:
            winners.append(j)
        return winners

# the lowest values
def winner_takes_all(y, h):
    ranked = sorted((value, j) for j, value in enumerate(y) if value)
    return [j for _, j in ranked[: math.ceil(h * len(y))]]

# Line 3, `return r[: h * len(y)]`, raised TypeError | must be an int
def winner_takes_all(y, h):
    r = sorted(range(len(y)), key=lambda j: -y[j])
    return r[: h * len(y)]

# (1) You round h * n down | (2) A KC with y = 0 can win
def winner_takes_all(y, h):
    return sorted(range(len(y)), key=lambda j: -y[j])[: int(h * len(y))]

# `set(a) and set(b)` is just set(b)
def similarity(a, b):
    return len(set(a) and set(b)) / math.sqrt(len(a) * len(b)) if a and b else 0

# You halve, where a square root is needed
def similarity(a, b):
    return len(set(a) & set(b)) / (len(a) * len(b)) ** 1/2 if a and b else 0

# It calls shared, which still has its `raise NotImplementedError`
def similarity(a, b):
    def shared():
        raise NotImplementedError
    return shared() / math.sqrt(len(a) * len(b))

# (1) A KC can draw the same PN twice | (2) You can draw PN m
def connect(m, n, c, rng):
    return [[rng.randint(0, m) for _ in range(c)] for _ in range(n)]

# raised TypeError | ^ is not a power
def svd_vectors(U, sigma, k, power):
    return {w: [u[i] * sigma[i] ^ power for i in range(k)] for w, u in U.items()}

# raised ZeroDivisionError | There, n was 0
def tf_idf(rows):
    answer = {word: {} for word in rows}
    for word in rows:
        for context in rows[word]:
            n = sum(context in row for row in rows)
            answer[word][context] = rows[word][context] * math.log(len(rows) / n)
    return answer

# None for this input, though not for every input
def compose(u, v, how):
    if how == "add":
        return {c: u.get(c, 0) + v.get(c, 0) for c in [*u, *v]}
    new = {c: u[c] * v[c] for c in u if c in v}

# `x = x.append(math.log(1 + c))` keeps only None | on its own line
def flatten(counts):
    x = []
    for c in counts:
        x = x.append(math.log(1 + c))
    return x

# only its last PN's value | set it to 0 inside the inner loop
def project(x, M):
    y = []
    for M_j in M:
        for i in M_j:
            total = 0
            total += x[i]
        y.append(total)
    return y

# `total = 0` is inside the loop that adds to it
def random_index(row, index, dimensions):
    for context in row:
        total = 0
        total += row[context]
    return [total] * dimensions

# In `len(a) or len(b) == 0`, `len(a)` is compared with nothing
def similarity(a, b):
    if len(a) or len(b) == 0:
        return 0
    return len(set(a) & set(b)) / math.sqrt(len(a) * len(b))

# as many parts as you have names | A KC can have any number
def project(x, M):
    return [x[a] + x[b] for a, b in M]

# raised ValueError | .items() gives pairs
def tf_idf(rows):
    return {word: row for word, row in rows}

# You divide after taking the logarithm
def ppmi(count, word_total, context_total, total):
    expected = word_total * context_total / total
    return math.log(count) / expected if count > expected else 0

# In the cases tried, each wrong answer is too high
def kl_divergence(P, h):
    return 7 + P

# You never find a KC in the seen hashes
def novelty(winners, seen):
    weights = [0.5 ** seen.count(w) for w in winners]
    return sum(weights) / len(weights) if winners else 0.0

# raised ZeroDivisionError | Your ranks begin at 0
def mean_reciprocal_rank(rankings, answers):
    return sum(1 / r.index(a) for r, a in zip(rankings, answers) if a in r) / len(answers)

# Here, your answer is a list, and it should be a number | General advice
def jaccard(u, v):
    return [min(u[c], v[c]) for c in u if c in v]
"""


def judged(source):
    """The verdict on a function, whose lines can be looked up as those of a cell can."""
    name, names = source.removeprefix("def ").split("(")[0], {"math": math}
    linecache.cache["<cell>"] = (0, None, f"{source}\n".splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), names)
    return judge(names[name], exercise_called(name)._replace(as_given=None), seconds=600)


@pytest.mark.parametrize("case", WRONG.split("\n# ")[1:], ids=lambda case: case[:30])
def test_a_wrong_answer_gets_its_true_hint(case):
    words, source = case.split("\n", 1)
    status, lines, hint = judged(source)
    assert status == "wrong"
    assert all(part in hint for part in words.split(" | ")), hint
    assert ("raised" in hint) == ("raised" in lines[1]) or "NotImplemented" in hint
    assert "`return` missing" not in lines[1] and "henever" not in hint
    assert "dict" not in hint or not source.startswith("def project")


def test_a_mistake_is_not_named_if_one_answer_does_not_fit_it():
    in_base_2 = "def flatten(counts):\n    return [math.log2(1 + c) for c in counts]"
    assert "base 2" in judged(in_base_2).hint
    for count in 1000, 40:  # in one trial, and in one input that is only tried on wrong answers
        hint = judged(in_base_2.replace("1 + c", f"1 + c + (c == {count})")).hint
        assert "base" not in hint and "General advice" in hint


def test_the_digests_have_every_exercise_and_every_hint():
    written = json.loads(hints.DIGESTS.read_bytes())
    assert list(written) == [name for lab in LABS.values() for name in lab.names]
    for name, (_, slips) in CATALOGUE.items():
        assert written[name].keys() == {slip.hint for slip in slips}, "run make_exercises.py"
    assert written["ppmi"] == catalogue.table("ppmi", *CATALOGUE["ppmi"])


def test_two_hints_for_the_same_answers_are_refused():
    slips = [catalogue.Slip("twice", "return h -> return 2 * h")]
    slips.append(catalogue.Slip("added", "return h -> return h + h"))
    with pytest.raises(ValueError, match="no input tells"):
        catalogue.table("predict_similarity", CATALOGUE["predict_similarity"][0], slips)


@pytest.mark.slow
@pytest.mark.parametrize("name", CATALOGUE)
def test_each_mistake_in_the_catalogue_fails_and_gets_its_own_hint(name):
    right, slips = CATALOGUE[name]
    assert judged(right).status == "passed"
    for slip in slips:
        status, _, hint = judged(catalogue.spoil(right, slip))
        assert status == "wrong" and hint.endswith(slip.hint), slip
