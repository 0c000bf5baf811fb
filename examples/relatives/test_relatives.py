"""What the models must do on their own. test_cross_checks.py compares them with libraries."""

import math
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.relatives import (
    composition,
    contexts,
    evaluation,
    glove,
    images,
    jobimtext,
    measures,
    prediction,
    sgns,
    syntax,
    walks,
    weighting,
)
from examples.relatives.random_indexing import RandomIndex
from examples.relatives.svd import svd
from examples.relatives.vectors import dot
from fruitfly import Fly

SUN = Path(__file__).with_name("sun.conllu")
seeded = settings(derandomize=True, deadline=None, max_examples=50, database=None)
texts = st.lists(st.sampled_from("abcde"), max_size=30)
vectors = st.lists(st.floats(-1, 1), min_size=3, max_size=3)


def slope(f, v):
    """Central differences."""

    def moved(k, by):
        return f([x + by * (i == k) for i, x in enumerate(v)])

    return [(moved(k, 1e-6) - moved(k, -1e-6)) / 2e-6 for k in range(len(v))]


def change(before, after):
    return pytest.approx([b - a for a, b in zip(before, after)], abs=1e-6)


@seeded
@given(vectors, vectors, vectors, vectors)
def test_a_skip_gram_step_is_the_gradient_of_its_objective(t, c, x, y):
    T, C = {"t": t}, {"c": c, "x": x, "y": y}
    sgns.step(T, C, "t", "c", ["x", "y"], rate=1)
    assert slope(lambda v: sgns.objective(v, c, [x, y]), t) == change(t, T["t"])
    assert slope(lambda v: sgns.objective(t, v, [x, y]), c) == change(c, C["c"])
    assert slope(lambda v: sgns.objective(t, c, [v, y]), x) == change(x, C["x"])


@seeded
@given(vectors, vectors, st.integers(1, 30))
def test_a_glove_step_is_the_gradient_of_its_cost(u, v, count):
    new_u, new_v = glove.step(u, v, count, x_max=10, rate=1)
    assert slope(lambda w: glove.cost(w, v, count, 10), u) == change(new_u, u)
    assert slope(lambda w: glove.cost(u, w, count, 10), v) == change(new_v, v)


@pytest.mark.parametrize("k", [1, 5])
def test_skip_gram_approaches_shifted_pmi(k):
    rng, text = random.Random(0), ["a"]
    follows = {"a": "aaaabbcd", "b": "abbbbbcd", "c": "abccdddd", "d": "aabccccd"}
    for _ in range(4000):
        text += rng.choices(follows[text[-1]])
    pmi = weighting.weigh(contexts.tally(contexts.window(text, 1)), weighting.mi)

    def worst_gap(size, epochs):
        T, C = sgns.skip_gram(text[:size], 8, 1, k, epochs, sample=0, power=1)
        return max(abs(dot(T[i], C[j]) - (pmi[i][j] - math.log(k))) for i in pmi for j in pmi)

    assert worst_gap(len(text), epochs=6) < 0.15 < 0.5 < worst_gap(100, epochs=1)


@seeded
@given(texts, st.integers(0, 4))
def test_window_contexts_are_the_flys_own(text, size):
    fly = Fly(n=10, window=size)
    fly.read(text)
    assert contexts.tally(contexts.window(text, size)) == fly.counts


@seeded
@given(texts)
def test_random_indexing_is_the_counts_times_the_index(text):
    model = RandomIndex(dimensions=9, nonzero=4)
    for word, near in contexts.window(text, 2):
        model.observe(word, near)
    for word, row in contexts.tally(contexts.window(text, 2)).items():
        product = [sum(n * model.index[c].get(k, 0) for c, n in row.items()) for k in range(9)]
        assert model.vectors[word] == product
    assert all(sorted(signs.values()) == [-1, -1, 1, 1] for signs in model.index.values())


FOX = ["the", "quick", "brown", "fox", "jumps", "over", "the", "lazy", "dog"]
TRIANGLE = walks.undirected(["ab", "ac", "bc", "cx"])
KINDS = {
    "document": lambda: contexts.document({"fox": FOX}),
    "sentence": lambda: contexts.sentence(" ".join(FOX)),
    "window": lambda: contexts.window(FOX, 2),
    "content window": lambda: contexts.content_window(FOX, 2),
    "coded lemmas": lambda: syntax.pos_coded(syntax.read_conllu(SUN), 2),
    "filtered": lambda: syntax.dependency_filtered(syntax.read_conllu(SUN)),
    "coded": lambda: syntax.dependency_coded(syntax.read_conllu(SUN)),
    "n-gram holes": lambda: jobimtext.ngram_holing(FOX, 3),
    "dependency holes": lambda: jobimtext.dependency_holing(syntax.read_conllu(SUN)),
    "forward": lambda: prediction.forward(FOX),
    "bidirectional": lambda: prediction.bidirectional(FOX),
    "masked": lambda: prediction.masked(FOX * 5),
    "walks": lambda: walks.walk_contexts(walks.node2vec(TRIANGLE, 2, 0.5)),
    "pixels": lambda: images.masked_pixels(["#.#", ".#."]),
    "noisy pixels": lambda: images.noisy_pixels(["#.#", ".#."], 0.2),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_context_feeds_a_fly(kind):
    fly, counts = contexts.feed(Fly(n=300), KINDS[kind]()), contexts.tally(KINDS[kind]())
    assert fly.counts == counts
    assert len(counts) >= 2
    assert all(fly.hash(target) for target in counts)


def test_dependency_contexts_follow_the_chosen_relations_both_ways():
    assert contexts.tally(syntax.dependency_coded(syntax.read_conllu(SUN), {"amod"})) == {
        "wide-open/A": {"bay/N_amod": 1},
        "bay/N": {"wide-open/A_amod-1": 1},
    }


@pytest.mark.parametrize("p, q, shares", [(1, 1, [1 / 3] * 3), (4, 0.5, [1 / 13, 4 / 13, 8 / 13])])
def test_walks_take_steps_as_often_as_their_bias_says(p, q, shares):
    steps = Counter(
        c
        for walk in walks.node2vec(TRIANGLE, p, q, walks=50, length=200)
        for a, b, c in zip(walk, walk[1:], walk[2:])
        if a + b == "ac"
    )
    assert [steps[node] / sum(steps.values()) for node in "abx"] == pytest.approx(shares, abs=0.03)


def test_a_walk_ends_at_a_node_that_leads_nowhere():
    assert list(walks.deepwalk({"a": ["b"]}, walks=1)) == [["a", "b"]]


def test_masked_words_are_not_each_others_contexts():
    for target, near in prediction.masked([str(k) for k in range(200)], share=0.5):
        hidden = {t for t, _ in prediction.masked([str(k) for k in range(200)], share=0.5)}
        assert target in hidden
        assert not hidden & {context.split("@")[0] for context in near}


def test_all_schemes_and_measures_are_listed():
    assert len(set(weighting.SCHEMES)) == 13
    assert len(set(measures.MEASURES)) == 12


def test_weigh_finds_each_cells_statistics():
    cells = []
    counts = {"dog": {"bark": 6, "run": 2}, "cat": {"bark": 0, "run": 8}, "car": {"run": 4}}
    weighting.weigh(counts, lambda cell: cells.append(cell) or 1)
    assert cells[:2] == [weighting.DOG_BARK, weighting.Cell(2, 8, 14, 20, 6, 3, 3)]
    assert len(cells) == 4


def test_atc_rows_have_length_one():
    row = weighting.weigh({"a": {"x": 2, "y": 1}, "b": {"z": 1}}, weighting.atc)["a"]
    assert row == pytest.approx({"x": 0.8, "y": 0.6})  # 1 and ¾, over 1¼


@pytest.mark.parametrize("measure", measures.MEASURES)
def test_a_vector_is_nearest_to_itself(measure):
    u, near, far = [1, 1, 0, 0], [1, 1, 0.5, 0], [0, 0.5, 1, 1]
    assert measure(u, u) == pytest.approx(1)
    assert measure(u, u) > measure(u, near) > measure(u, far)
    with pytest.raises(ValueError, match="one length"):
        measure(u, [1, 1])


@pytest.mark.parametrize("measure", measures.MEASURES[3:])
def test_a_zero_vector_is_named(measure):
    with pytest.raises(ValueError, match="zero vector"):
        measure([1, 0], [0, 0])


RANK_1 = {"a": {"x": 1, "y": 2}, "b": {"x": 2, "y": 4}}


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: svd(RANK_1, 3), "rank 3 is larger than the data, which is 2 by 2"),
        (lambda: svd(RANK_1, 2), "rank 2 is larger than the data, which has rank 1"),
        (lambda: svd({"a": {"x": 0}}, 1), "has rank 0"),
        (lambda: svd(RANK_1, 0), "k must be at least 1"),
        (lambda: weighting.weigh({"yak": {}}, weighting.mi), "'yak' has an empty row"),
        (lambda: weighting.weigh({"yak": {"x": -1}}, weighting.mi), "'yak' must be finite"),
        (lambda: glove.glove({"yak": {"x": 0}}), "'yak' has an empty row"),
        (lambda: glove.glove(RANK_1, epochs=200, x_max=1, rate=9), "lower the rate"),
        (lambda: sgns.skip_gram([]), "no words"),
        (lambda: measures.sparse_cosine({}, {"x": 1}), "empty row"),
        (lambda: measures.dice([1, -1], [1, 1]), "no negative"),
        (lambda: measures.jaccard([3, 5], [2, 1]), "from 0 to 1"),
        (lambda: composition.add([]), "at least one vector"),
        (lambda: composition.weighted_sum([[1], [2]], [1]), "need 2 weights"),
        (lambda: list(walks.node2vec(TRIANGLE, 0, 1)), "above 0"),
        (lambda: images.inpaint({}, ["##", "#"]), "rows of one length"),
        (lambda: evaluation.classify({"a": [1]}, {"x": [["a"]]}, ["yak"]), "no word of 'yak'"),
        (lambda: list(contexts.window("a string", 1)), "use tokenize"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("3\tof\tof", "3 of of", "line 4: expected 10 fields between tabs, found 8"),
        ("3\tof", "4\tof", "line 4: expected ID 3"),
        ("ADP\t_\t_\t5", "ADP\t_\t_\t_", "line 4: HEAD must be"),
        ("ADP\t_\t_\t5", "ADP\t_\t_\t3", "line 4: HEAD must be"),
        ("ADP\t_\t_\t5", "ADP\t_\t_\t23", "line 4: the sentence has no word 23"),
    ],
)
def test_a_malformed_conllu_line_is_named(tmp_path, old, new, message):
    path = tmp_path / "bad.conllu"
    path.write_text(SUN.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=message):
        syntax.read_conllu(path)


def test_conllu_as_people_save_it(tmp_path):
    text = SUN.read_text("utf-8").replace("3\tof", "3-4\tofthe" + "\t_" * 8 + "\n3\tof")
    text = text.replace("6\tbeyond", "5.1\tis" + "\t_" * 8 + "\n6\tbeyond")
    path = tmp_path / "windows.conllu"
    path.write_bytes((text + " \n" + text.rstrip()).replace("\n", "\r\n").encode("utf-8-sig"))
    assert syntax.read_conllu(path) == syntax.read_conllu(SUN) * 2


def test_analogies_are_read_and_scored(tmp_path):
    path = tmp_path / "questions.txt"
    path.write_text(": steps\nOne two three four\none two four three\n\none two three yak\n")
    size = {"one": 1, "two": 2, "three": 3, "four": 4, "zero": 0}
    questions = evaluation.read_analogies(str(path))
    assert evaluation.analogies(lambda a, b: size[a] * size[b], size, questions[::2]) == (1, 1)
    assert evaluation.analogies(lambda a, b: -size[a] * size[b], size, questions) == (0, 2)
    path.write_text("one two three\n")
    with pytest.raises(ValueError, match="line 1: expected four words"):
        evaluation.read_analogies(str(path))


def table(done):
    assert done.returncode == 0, done.stderr
    rows = [[cell.strip() for cell in line[2:-2].split(" | ")] for line in done.stdout.splitlines()]
    return {row[0]: row[1:] for row in rows if row[0].strip("-")}


def test_compare_needs_no_data_and_no_packages(script):
    rows = table(script("relatives/compare.py", "--tokens", 30000, "--epochs", 1, bare=True))
    assert len(rows) == 14
    assert all(len(row[1].split(", ")) == 3 for name, row in rows.items() if name != "model")


@pytest.fixture
def two_topics(tmp_path):
    """Lines about one of two topics, and pairs that rate words of one topic higher."""
    rng, topics = random.Random(0), [[f"{letter}{k}" for k in range(12)] for letter in "ab"]
    lines = [" ".join(rng.choices(topics[k % 2], k=60)) for k in range(200)]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    pairs = [f"a{k} a{k + 1} 9\na{k} b{k} 1\n" for k in range(10)]
    (tmp_path / "a|b.txt").write_text("".join(pairs) + "a0 yak 5")
    return "relatives/compare.py", "text.txt", "--lines", "--pairs", "a|b.txt"


def test_every_model_tells_two_topics_apart(script, two_topics):
    rows = table(script(*two_topics, "--dimensions", 2, "--epochs", 2))
    assert rows.pop("model")[0] == r"ρ on a\|b.txt"
    for name, (score, *_) in rows.items():
        rho, coverage = score.split()
        assert float(rho) > 0.8, name  # two tied groups allow .87 to 1
        assert coverage == "(20/21)"


def test_one_model_that_cannot_be_trained_leaves_the_rest(script, two_topics):
    done = script(*two_topics, "--dimensions", 25, "--tokens", 600, "--epochs", 1)
    assert "rank 25 is larger than the data" in done.stderr
    assert table(done)["LSA, U"][2] == "not trained"
    assert "(20/21)" in table(done)["fly"][0]


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--similar", "yak"], "unknown word 'yak'"),
        (["--epochs", "0"], "--epochs must be at least 1"),
        (["missing.txt", "--tokens", "99999"], "missing.txt"),
    ],
)
def test_compare_refuses_in_one_line(script, two_topics, flags, message):
    done = script(*two_topics, *flags)
    assert done.returncode
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
