"""The paper's experiments at toy size, and the parts whose right answers are known."""

import json
from pathlib import Path

import pytest

from examples.paper import word_lists
from fruitfly import Fly, evaluate, spearman

for extra in "numba", "scipy", "matplotlib":
    pytest.importorskip(extra)

from examples.paper import experiments, reproduce  # noqa: E402
from examples.ports.numpy_port import NumpyFly  # noqa: E402


def read(path):
    return json.loads(Path(path).read_text())


@pytest.mark.slow
def test_reproduce_runs_every_part_and_resumes(script, data, wordnet, topical, tmp_path, capsys):
    pytest.importorskip("gensim")
    flags = [*data, "--tune", "other.txt", "--tune-pairs", "dev.txt", "--wordnet", str(wordnet)]
    done = script("paper/reproduce.py", *flags)
    assert done.returncode == 0, done.stderr
    results = read("out/results.json")
    assert list(results) == ["corpus", *reproduce.PARTS]
    assert list(results["thresholds"]) == ["0", "1", "2", "3", "4", "5", "7", "10", "15"]
    assert results["headline"]["pairs held out"] == 144
    assert min(results["headline"]["FFA"]["all"]) > 0.5  # two tied groups allow at most .65
    assert results["content"]["tokens"] == sum(word != "the" for word in topical(20000))
    assert results["tables"]["table 1 (rank, deleted, context, PN)"][0][2] == "the"
    assert len(results["grid"]["rows"]) == 2 * 4 * 4 * 4
    assert [tokens for tokens, _ in results["word2vec"]["curve"]] == [
        1000,
        2000,
        5000,
        15000,
        20000,
    ]
    assert len(results["wiring"]["300 words, random"]["rho"]) == 3
    assert len(list(tmp_path.glob("out/*.png"))) == 4

    # As if it had been stopped before one run finished: only that run is made again.
    min(tmp_path.glob("out/work/*.json")).unlink()
    reproduce.main(flags)
    assert capsys.readouterr().err.count(": done in") == 1
    assert read("out/results.json") == results


def test_reproduce_refuses_pairs_that_the_corpus_lacks(data, tmp_path):
    (tmp_path / "pairs.txt").write_text("yak gnu 3\n")
    with pytest.raises(ValueError, match="^the corpus has the words of only 0 of 1 pairs$"):
        reproduce.main(data)


def test_a_part_joins_the_results_of_the_same_inputs_and_no_others(data, wordnet, capsys):
    reproduce.main([*data, "--part", "content", "--wordnet", str(wordnet)])
    content = read("out/results.json")["content"]
    reproduce.main([*data, "--part", "sanity", "--part", "content", "--wordnet", "nowhere"])
    merged = read("out/results.json")
    assert list(merged) == ["corpus", "sanity", "content"]
    assert merged["content"] == content  # being skipped this time does not erase it

    reproduce.main([*data[:-1], "other.txt", "--part", "sanity"])
    assert read("out/results.json") == merged
    assert read("out/results-sanity.json")["corpus"]["tokens"] == 10000
    assert "they come from other inputs" in capsys.readouterr().err


def test_a_results_file_of_the_users_own_is_not_replaced(data, tmp_path):
    mine = tmp_path / "out" / "results.json"
    mine.parent.mkdir()
    mine.write_text('{"accuracy": 0.9}')
    with pytest.raises(ValueError, match="will not overwrite"):
        reproduce.main([*data, "--part", "sanity"])
    assert read(mine) == {"accuracy": 0.9}


def test_without_gensim_reproduce_says_what_is_left_out(data, no_gensim, capsys):
    reproduce.main([*data, "--part", "growth", "--part", "word2vec"])
    assert "word2vec is left out" in capsys.readouterr().err
    assert {name.split(" ±")[0] for name in read("out/results.json")["growth"]} == {
        "raw counts",
        "FFA",
        "FFA5",
    }
    assert Path("out/figure-3.png").exists()


def test_an_experiment_equals_the_reference_run_by_hand(corpus, topical, pairs):
    settings = {"n": 300, "window": 2}
    run = experiments.incremental(corpus, settings, pairs, 2, [5000], measure_at=[5000])
    fly, text = Fly(**settings), topical(20000)
    fly.read(text[:5000])
    before = spearman([fly.similarity(a, b) for a, b, _ in pairs], [r for _, _, r in pairs])
    affected = {i for _, i in fly.adapt(2).deletions}
    fly.read(text[5000:])
    assert run["curve"][0] == [5000, round(before, 4)]
    assert run["affected"] == [[5000, len(affected)]]
    assert run["scores"] == [fly.similarity(a, b) for a, b, _ in pairs]


def test_the_conjectured_rule_empties_a_kc_where_the_printed_one_cuts_a_connection():
    """The toy of Fly.adapt: PN 0 is "the", and it alone is overconnected to C = {0}."""

    def toy():
        fly = NumpyFly(m=4, n=4, c=2, h=0.25)
        fly.rewire([[0, 1], [1, 2], [2, 3], [1, 3]])
        for word, context in ("cat", "meow"), ("dog", "bark"), ("piano", "keys"):
            fly.observe(word, {"the": 9, context: 3})
        fly.observe("pet", {"meow": 1, "bark": 1})
        return fly

    printed, conjectured, lenient = toy(), toy(), toy()
    assert experiments.printed_rule(printed, 2) == [0]
    assert printed.M == [[1], [1, 2], [2, 3], [1, 3]]
    assert experiments.conjectured_rule(conjectured, 2) == [0, 1]
    assert conjectured.M == [[], [1, 2], [2, 3], [1, 3]]
    assert experiments.conjectured_rule(lenient, 5) == []  # F_over of "the" is only 4


def test_the_share_of_function_words_is_over_each_words_characteristic_pns():
    fly = Fly(m=4, n=2, c=2, h=0.5)
    fly.rewire([[0, 1], [2, 3]])
    fly.observe("cat", {"the": 9, "meow": 3})
    fly.observe("piano", {"keys": 9, "music": 3})
    assert experiments.function_word_share(fly, ["cat", "piano", "yak"]) == 1 / 4
    assert experiments.function_word_share(fly, ["yak"]) is None


def test_wiring_drawn_once_is_that_of_a_fly_born_with_every_pn(corpus, topical, pairs):
    vocabulary = corpus.vocabulary(300, [])
    settings = {"m": 50, "n": 200, "window": 1, "vocabulary": vocabulary}
    fly = Fly(**{**settings, "m": 121})  # six topics of 20 words, and "the"
    fly.read(topical(20000))
    run = experiments.wiring(corpus, settings, pairs, drawn_once=True)
    assert run["rho"] == round(evaluate(fly, pairs).rho, 4)


def test_a_cell_of_the_grid_is_a_fly_that_read_the_text(corpus, topical, pairs):
    rows = experiments.grid_search(corpus, corpus.vocabulary(300, []), pairs, ns=[50])["rows"]
    for f, n, c, h, rho in rows[2], rows[-1]:
        fly = Fly(f=f, m=121, n=n, c=c, h=h)
        fly.read(topical(20000))
        assert rho == round(evaluate(fly, pairs).rho, 4)


def test_other_words_keep_their_places_between_content_words(data, wordnet, pairs, tmp_path):
    """With five other words between any two, no content word is in another's window of ±5."""
    words = [word for a, b, _ in pairs for word in (a, b)]
    (tmp_path / "text.txt").write_text(" the the the the the ".join(words))
    reproduce.main([*data, "--part", "content", "--wordnet", str(wordnet)])
    content = read("out/results.json")["content"]
    assert content["rho"] is None
    assert content["windows closed"] is not None


def test_content_words_are_wordnets_in_any_inflection(wordnet):
    words = "cats flies mice women making the was quickly 1".split()
    assert word_lists.content_words(words, wordnet) == {"cats", "flies", "mice", "women", "making"}
