"""The recipes, on made-up texts in which the right answer is planted."""

import random
import re
from collections import Counter
from statistics import fmean

import pytest

from examples.recipes import changed_words, fixed_fly, measure, similar_texts
from fruitfly import Fly, cosine

TOPICS = [[f"{letter}{k}" for k in range(10)] for letter in "abcdefghijkl"]


@pytest.fixture(autouse=True)
def small_flies(monkeypatch):
    monkeypatch.setattr(fixed_fly, "KCS", 500)


def documents(how_many, length, seed=0):
    """Each keeps to one topic, in turn."""
    rng = random.Random(seed)
    return [rng.choices(TOPICS[k % len(TOPICS)], k=length) for k in range(how_many)]


def write(path, texts, encoding="utf-8"):
    path.write_text("".join(" ".join(text) + ".\n" for text in texts), encoding)


@pytest.mark.slow
def test_two_words_that_trade_places_are_the_most_changed(script, tmp_path):
    partner = {"a0": "b0", "b0": "a0"}
    after = [[partner.get(word, word) for word in text] for text in documents(12, 500, seed=1)]
    write(tmp_path / "old.txt", documents(12, 500))
    write(tmp_path / "new.txt", after)
    done = script("recipes/changed_words.py", "old.txt", "new.txt", "--top", 3, bare=True)
    assert done.returncode == 0, done.stderr
    found = re.findall(r"(\w+): likeness ([\d.]+).*\n +lost: +(.*)\n +gained: (.*)", done.stdout)
    changes = {word: (lost, gained) for word, _, lost, gained in found[:2]}
    assert changes.keys() == {"a0", "b0"}
    lost, gained = changes["a0"]
    assert set(lost.split(", ")) < {*TOPICS[0], "b0"}
    assert set(gained.split(", ")) < {*TOPICS[1], "a0"}
    assert float(found[1][1]) < 0.4 < 0.6 < float(found[2][1])


def test_the_order_in_which_words_first_come_changes_nothing():
    forwards = [word for text in documents(12, 200) for word in text]
    vocabulary = sorted(set(forwards))
    old = changed_words.read(forwards, vocabulary)
    new = changed_words.read(forwards[::-1], vocabulary)  # the twins trade passages
    assert old[0].hashes(vocabulary) == new[1].hashes(vocabulary)
    assert changed_words.only_in(old, new, "a0") == []


def test_a_word_that_keeps_no_steady_company_has_not_changed():
    def text(seed):
        rng = random.Random(seed)
        tokens = [word for text in documents(12, 300, seed) for word in text]
        for _ in range(30):
            tokens.insert(rng.randrange(len(tokens)), "also")
        return tokens

    vocabulary = sorted(set(text(0)))
    old, new = (changed_words.read(text(seed), vocabulary) for seed in (0, 1))
    changes = changed_words.most_changed(old, new, vocabulary)
    also = min(changes, key=lambda change: change.between)
    assert also.word == "also"
    assert also.likeness > 0.6


def test_flies_that_grew_apart_are_not_compared():
    old, new = Fly(n=50), Fly(n=50)
    old.read(["cat", "dog"])
    new.read(["dog", "cat"])
    with pytest.raises(ValueError, match="wired differently"):
        changed_words.most_changed((old, old), (new, new), ["cat"])


def test_a_small_vocabulary_still_tells_texts_apart():
    index = similar_texts.fly_index([{"cat": 2, "purr": 2}, {"piano": 2, "keys": 2}])
    assert similar_texts.nearest(index.embed({"piano": 1}), index.vectors)[0][0] == 1
    assert similar_texts.dot(*index.vectors) == 0


def test_function_words_do_not_drown_a_short_query():
    texts = [["in", "the", "same", "boat"], ["cannibal", *TOPICS[0]], *documents(12, 30)]
    index = similar_texts.fly_index(similar_texts.bags(texts))
    query = index.embed(Counter("in the same bed as a cannibal".split()))
    assert similar_texts.nearest(query, index.vectors)[0][0] == 1


@pytest.mark.parametrize("method", similar_texts.METHODS)
def test_a_stored_text_has_the_vector_that_it_would_have_as_a_query(method):
    bags = similar_texts.bags(documents(24, 15))
    index = similar_texts.METHODS[method](bags)
    assert index.vectors == [index.embed(bag) for bag in bags]
    assert index.embed({"unseen": 3}) == {}


def test_the_dot_product_of_two_hashes_is_the_papers_cosine():
    u, v = similar_texts.fly_index(similar_texts.bags(documents(24, 15))).vectors[::12]
    assert similar_texts.dot(u, v) == pytest.approx(cosine(list(u), list(v)))
    assert 0 < cosine(list(u), list(v)) < 1


@pytest.mark.parametrize("method", similar_texts.METHODS)
def test_novelty_is_the_mean_cosine_with_every_other_text(method):
    vectors = similar_texts.METHODS[method](similar_texts.bags(documents(30, 15))).vectors
    for k, mean in similar_texts.most_novel(vectors):
        others = vectors[:k] + vectors[k + 1 :]
        assert mean == pytest.approx(fmean(similar_texts.dot(vectors[k], v) for v in others))


def test_tf_idf_agrees_with_scikit_learn():
    features = pytest.importorskip("sklearn.feature_extraction.text")
    texts = documents(30, 15)
    model = features.TfidfVectorizer(analyzer=list, smooth_idf=False).fit(texts)
    model.idf_ = model.idf_ - 1  # it adds 1 to the textbook's logarithm
    ours = similar_texts.tf_idf_index([Counter(text) for text in texts]).vectors
    for vector, row in zip(ours, model.transform(texts).toarray()):
        theirs = {word: x for word, x in zip(model.get_feature_names_out(), row) if x}
        assert vector == pytest.approx(theirs)


@pytest.mark.parametrize(
    "by, pieces",
    [
        ("sentence", [(2, "Title"), (4, "“One two!”"), (5, "Three"), (7, "Four.")]),
        ("line", [(2, "Title"), (4, "“One"), (5, "two!” Three"), (7, "Four.")]),
        ("paragraph", [(2, "Title"), (4, "“One two!” Three"), (7, "Four.")]),
        ("file", [(2, "Title “One two!” Three Four.")]),
    ],
)
def test_a_text_is_cut_and_its_lines_are_counted(by, pieces):
    assert list(similar_texts.cut("\nTitle\n\n“One\ntwo!” Three\n \nFour.", by)) == pieces


@pytest.fixture
def one_stray_sentence(tmp_path, monkeypatch):
    """Twenty sentences on two topics, and on line 21 one on a third."""
    rng = random.Random(0)
    texts = [rng.choices(TOPICS[k % 2], k=12) for k in range(20)]
    write(tmp_path / "text.txt", [*texts, ["Café\x1b", *TOPICS[2]]])
    monkeypatch.chdir(tmp_path)


def test_both_methods_find_the_stray_sentence(script, one_stray_sentence):
    done = script("recipes/similar_texts.py", "text.txt", "--top", 1, bare=True)
    fly_title, fly_answer, tf_idf_title, tf_idf_answer = done.stdout.splitlines()
    assert fly_title.startswith("fly, most novel")
    assert tf_idf_title.startswith("TF-IDF, most novel")
    assert "text.txt:21  Café c0 c1" in fly_answer
    assert "0.000  text.txt:21  Café c0 c1" in tf_idf_answer


def test_both_methods_answer_a_query_from_its_topic(one_stray_sentence, capsys):
    similar_texts.main(["text.txt", "--query", "B1, b2 and b3?", "--top", "4"])
    lines = re.findall(r"text.txt:(\d+)", capsys.readouterr().out)
    assert [int(line) % 2 for line in lines] == [0] * 8  # topic b has the even lines


def test_a_file_saved_on_windows_gives_the_same_answers(one_stray_sentence, tmp_path, capsys):
    path = tmp_path / "text.txt"
    similar_texts.main(["text.txt"])
    clean = capsys.readouterr().out
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    similar_texts.main(["text.txt", "--encoding", "utf-16"])
    assert capsys.readouterr().out == clean


@pytest.mark.parametrize(
    "recipe, arguments, message",
    [
        (similar_texts, "text.txt --query yak", "no word of 'yak'"),
        (similar_texts, "text.txt --by file", "files of at least 10 words: 1, which is too few"),
        (changed_words, "text.txt text.txt --min-count 99", "no word occurs 99 times"),
        (changed_words, "- -", "standard input can be read only once"),
        (measure, "halves text.txt", "needs 1,000 lines of at least 200 words, and the text has 0"),
    ],
)
def test_what_cannot_be_answered_is_refused(one_stray_sentence, recipe, arguments, message):
    with pytest.raises(ValueError, match=message):
        recipe.main(arguments.split())


@pytest.mark.slow
def test_swapped_words_are_found_where_every_word_keeps_its_own_company():
    rng = random.Random(0)
    phrases = [[f"{letter}{k}" for letter in "abc"] for k in range(100)]
    texts = [[word for phrase in rng.choices(phrases, k=4000) for word in phrase] for _ in "12"]
    *_, among_50 = measure.swapped_words(texts, tokens=10**6, seed=0)
    assert among_50 == "20 of 20 swapped words are among the 50 most changed"


def test_halves_are_found_only_where_they_belong_together():
    def scores(texts):
        return [int(line.split()[1]) for line in measure.halves(texts, how_many=12)]

    texts = documents(12, 200)
    assert scores(texts) == [12, 12]
    assert scores([texts[k][:100] + texts[k - 1][100:] for k in range(12)]) == [0, 0]


def test_intruders_are_found_only_where_they_differ():
    def scores(texts):
        host = [text for text in documents(600, 40) if text[0][0] in "ab"]
        return [int(line.split()[1]) for line in measure.intruders(texts, host, 100, seed=0)]

    texts = documents(600, 200, seed=1)
    assert scores(text for text in texts if text[0][0] not in "ab") == [20, 20]
    assert max(scores(text for text in texts if text[0][0] in "ab")) < 15
