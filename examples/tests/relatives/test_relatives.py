"""What the models must do on their own. test_cross_checks.py compares them with libraries."""

import math
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.relatives import contexts, measures, syntax, walks, weighting
from examples.relatives.counting import jobimtext
from examples.relatives.counting.random_indexing import RandomIndex
from examples.relatives.fitting import cbow, glove, sgns, softmax
from examples.relatives.scoring import evaluation
from examples.relatives.svd import svd
from examples.relatives.toys import composition, images, networks, prediction
from examples.relatives.vectors import dot
from fruitfly import Fly

SUN = Path(__file__).parents[2] / "relatives/sun.conllu"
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


@seeded
@given(vectors, vectors, vectors, vectors)
def test_a_cbow_step_is_the_gradient_and_each_input_takes_the_whole_move(a, b, t, x):
    inputs, outputs = {"a": a, "b": b}, {"t": t, "x": x}
    cbow.step(inputs, outputs, ["a", "b"], "t", ["x"], rate=1)
    assert slope(lambda v: cbow.objective([a, b], v, [x]), t) == change(t, outputs["t"])
    assert slope(lambda v: cbow.objective([a, b], t, [v]), x) == change(x, outputs["x"])
    assert slope(lambda v: 2 * cbow.objective([v, b], t, [x]), a) == change(a, inputs["a"])
    assert slope(lambda v: 2 * cbow.objective([a, v], t, [x]), b) == change(b, inputs["b"])


def test_cbow_passes_over_a_word_with_no_window():
    assert cbow.cbow(["alone"], dimensions=2, sample=0)[1] == {"alone": [0, 0]}


@seeded
@given(vectors, vectors, vectors)
def test_a_softmax_step_is_the_gradient_of_its_objective(t, c, x):
    T, C = {"t": t}, {"c": c, "x": x}
    softmax.step(T, C, "t", "c", rate=1)
    assert slope(lambda v: softmax.objective(v, {"c": c, "x": x}, "c"), t) == change(t, T["t"])
    assert slope(lambda v: softmax.objective(t, {"c": v, "x": x}, "c"), c) == change(c, C["c"])
    assert slope(lambda v: softmax.objective(t, {"c": c, "x": v}, "c"), x) == change(x, C["x"])


def test_the_softmax_of_huge_scores_does_not_overflow():
    assert softmax.softmax({"a": 1e4, "b": 1e4, "c": 0}) == {"a": 0.5, "b": 0.5, "c": 0}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "tree", ["a", networks.chain(list("aba")), (("a", "b"), ("b", ("a", "a")))], ids=str
)
def test_back_propagation_gives_the_slope_of_every_number(tree, seed):
    network = networks.train({tree: 0}, dimensions=3, epochs=1, rate=0, seed=seed)
    slopes = networks.gradient(network, tree, rating=0.7)

    def measured(row):
        def loss(values):
            saved, row[:] = row[:], values
            result = networks.loss(network, tree, rating=0.7)
            row[:] = saved
            return result

        return pytest.approx(slope(loss, row[:]), abs=1e-6)

    assert slopes.readout == measured(network.readout)
    assert [measured(row) for row in network.W] == slopes.W
    assert slopes.vectors == {word: measured(row) for word, row in network.vectors.items()}


def test_a_recurrent_network_learns_word_order():
    news = {networks.chain("dog bites man".split()): -1, networks.chain("man bites dog".split()): 1}
    network = networks.train(news)
    assert [networks.rate_phrase(network, tree) for tree in news] == pytest.approx(
        [-1, 1], abs=0.01
    )


@seeded
@given(texts, st.integers(1, 4))
def test_gloves_window_is_the_flys_with_weights_of_one_over_the_distance(text, size):
    fly = Fly(n=10, window=size, weights=[1 / d for d in range(1, size + 1)])
    fly.read(text)
    counts = contexts.tally(glove.harmonic_window(text, size))
    assert counts == {word: pytest.approx(row) for word, row in fly.counts.items() if row}


def test_a_seed_keeps_its_skip_gram_vectors():
    T, _ = sgns.skip_gram("a b c a d b e a".split() * 20, dimensions=2, sample=0.05)
    assert T["a"] == pytest.approx([1.33697161, -0.07520736])


@pytest.mark.slow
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
    "predicate-argument": lambda: syntax.predicate_argument(syntax.read_conllu(SUN)),
    "patterns": lambda: contexts.pattern("foxes and other animals".split()),
    "harmonic window": lambda: glove.harmonic_window(FOX),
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


def test_a_pattern_needs_a_content_word_on_each_side():
    text = "such as cats , pets such as the dog , cats and other pets , toys such as".split()
    assert contexts.tally(contexts.pattern(text)) == {
        "cats": {"_ and other pets": 1},
        "pets": {"cats and other _": 1},
    }


def test_the_active_and_the_passive_give_the_same_roles():
    def roles(cat, mouse):
        verb = syntax.Token("chase", "VERB", 0, "root")
        nouns = [syntax.Token("cat", "NOUN", 1, cat), syntax.Token("mouse", "NOUN", 1, mouse)]
        return contexts.tally(syntax.predicate_argument([[verb, *nouns]]))

    assert roles(cat="nsubj", mouse="obj") == roles(cat="obl:agent", mouse="nsubj:pass")
    assert roles(cat="nsubj", mouse="obj")["cat/N"] == {"agent of chase/V": 1}
    assert roles(cat="nsubj", mouse="dobj") == roles(cat="obl:agent", mouse="nsubjpass")
    assert roles(cat="nsubj", mouse="dobj")["mouse/N"] == {"patient of chase/V": 1}
    assert roles(cat="obl", mouse="nsubj:outer") == {}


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


def test_weigh_finds_each_cells_statistics():
    cells = []
    counts = {"dog": {"bark": 6, "run": 2}, "cat": {"bark": 0, "run": 8}, "car": {"run": 4}}
    weighting.weigh(counts, lambda cell: cells.append(cell) or 1)
    assert cells[:2] == [weighting.DOG_BARK, weighting.Cell(2, 8, 14, 20, 6, 3, 3)]
    assert len(cells) == 4


def test_atc_rows_have_length_one():
    row = weighting.weigh({"a": {"x": 2, "y": 1}, "b": {"z": 1}}, weighting.atc)["a"]
    assert row == pytest.approx({"x": 0.8, "y": 0.6})  # 1 and ¾, over 1¼


NAMES = "euclidean cityblock chebyshev cosine correlation dice jaccard jaccard2 lin tanimoto"
MEASURES = [getattr(measures, name) for name in [*NAMES.split(), "jensen_shannon", "alpha_skew"]]


@pytest.mark.parametrize("measure", MEASURES)
def test_a_vector_is_nearest_to_itself(measure):
    u, near, far = [1, 1, 0, 0], [1, 1, 0.5, 0], [0, 0.5, 1, 1]
    assert measure(u, u) == pytest.approx(1)
    assert measure(u, u) > measure(u, near) > measure(u, far)
    with pytest.raises(ValueError, match="one length"):
        measure(u, [1, 1])


@pytest.mark.parametrize("measure", MEASURES[3:])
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
        (lambda: cbow.cbow([]), "no words"),
        (lambda: softmax.step({"a": [1]}, {"b": [1]}, "a", "yak", 1), "'yak' has no context"),
        (lambda: list(contexts.pattern(FOX, "such as")), "not one string"),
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


def parse(tmp_path, *sentences):
    """Each row is form|lemma|class|head|relation."""
    blocks = []
    for rows in sentences:
        for place, row in enumerate(rows, 1):
            form, lemma, pos, head, relation = row.split("|")
            blocks.append(f"{place}\t{form}\t{lemma}\t{pos}\t\t\t{head}\t{relation}\t\t\n")
        blocks.append("\n")
    (tmp_path / "parse.conllu").write_text("".join(blocks), "utf-8")
    return syntax.read_conllu(tmp_path / "parse.conllu")


CATS_EAT = ["Cats|cat|NOUN|2|nsubj", "eat||VERB|0|root"]
THEIR_ARC = {"cat/N": {"eat/V": 1}, "eat/V": {"cat/N": 1}}


def test_a_space_is_no_word_even_if_it_is_tagged_as_one_or_is_a_head(tmp_path, capsys):
    spaced = [" | |NOUN|3|dep", "Cats|cat|NOUN|1|nsubj", "eat|eat|VERB|0|root", "\xa0|_|X|3|dep"]
    assert parse(tmp_path, spaced, [" | |SPACE|0|root"]) == parse(tmp_path, CATS_EAT)
    assert "only white space, 3 in all" in capsys.readouterr().err


@pytest.mark.parametrize(("stray", "part"), [("Hm|hm|_|0|root", "tags"), ("Hm|hm|X||", "heads")])
def test_a_stray_sentence_without_tags_or_heads_is_skipped(tmp_path, capsys, stray, part):
    sentences = parse(tmp_path, [stray], CATS_EAT)
    assert contexts.tally(syntax.dependency_filtered(sentences)) == THEIR_ARC
    assert f"need {part} skip the sentences that have none, 1 in all" in capsys.readouterr().err


def test_lemmas_are_spelt_as_the_tokeniser_spells_words(tmp_path):
    [sentence] = parse(tmp_path, ["İnek|İnek|NOUN||", "inek||NOUN||", "ﬁsh||NOUN||"])
    assert [token.lemma for token in sentence] == ["inek", "inek", "fish"]


def sun_without(columns, path):
    """The slides' sentence, with _ in these columns."""
    rows = [line.split("\t") for line in SUN.read_text("utf-8").splitlines()]
    rows = [["_" if k in columns else cell for k, cell in enumerate(row)] for row in rows]
    path.write_text("\n".join(map("\t".join, rows)), "utf-8")
    return syntax.read_conllu(path)


NEED_HEADS = [syntax.dependency_coded, syntax.dependency_filtered, syntax.predicate_argument]


def test_a_taggers_output_serves_only_the_contexts_that_need_no_heads(tmp_path):
    tagged = sun_without({6, 7}, tmp_path / "tagged.conllu")
    assert list(syntax.pos_coded(tagged, 3)) == list(syntax.pos_coded(syntax.read_conllu(SUN), 3))
    for kind in *NEED_HEADS, jobimtext.dependency_holing:
        with pytest.raises(ValueError, match="no sentence has heads"):
            list(kind(tagged))


def test_stanzas_dummy_heads_are_not_taken_for_a_parse(tmp_path):
    path = tmp_path / "stanza.conllu"
    line = "{}\t{}\t_\t{}\t_\t_\t{}\t_\t_\t_\n"
    path.write_text(line.format(1, "cats", "NOUN", 0) + line.format(2, "purr", "VERB", 1))
    tagged = syntax.read_conllu(path)
    assert contexts.tally(syntax.pos_coded(tagged, 1))["cats/N"] == {"purr/V": 1}
    with pytest.raises(ValueError, match="no sentence has heads"):
        list(syntax.dependency_filtered(tagged))


def test_real_heads_need_no_relations(tmp_path):
    unlabelled, labelled = sun_without({7}, tmp_path / "arcs.conllu"), syntax.read_conllu(SUN)
    assert [*syntax.dependency_filtered(unlabelled)] == [*syntax.dependency_filtered(labelled)]


def test_a_parse_without_tags_is_not_taken_for_one_without_content_words(tmp_path):
    untagged = sun_without({3}, tmp_path / "untagged.conllu")
    for kind in *NEED_HEADS, lambda sentences: syntax.pos_coded(sentences, 3):
        with pytest.raises(ValueError, match="every UPOS is _"):
            list(kind(untagged))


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
