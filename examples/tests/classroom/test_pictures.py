import math
import re
from xml.etree import ElementTree

import pytest

import fruitfly as ff
from examples.classroom import workbench as bench
from examples.classroom.figures import TEXT
from examples.classroom.notebook import show, show_bars, show_lines, show_table

MARKUP = "<b>&"


def texts(picture):
    """A picture's labels. SVG that is not well formed is an error."""
    return [element.text for element in ElementTree.fromstring(picture.markup) if element.text]


@pytest.fixture
def fly():
    """The tutorial's, whose numbers are worked by hand there."""
    fly = ff.Fly(m=6, n=8, c=2, h=0.25, window=1, seed=2093)
    fly.read(ff.tokenize(TEXT))
    return fly


def test_a_words_way_shows_the_tutorials_numbers(fly):
    assert {"1.39", "1.10", "0.69", "2.48"} < set(texts(show(fly, "cat")))


def test_an_overlap_shows_the_similarity_and_its_reason(fly):
    labels = texts(show(fly, "dog", "piano"))
    assert {"“dog” and “piano”: similarity 0.50", "only dog: 1", "both: 1", "the"} < set(labels)


def test_feedback_shows_the_cut_off_and_who_was_cut(fly):
    fly.read(ff.tokenize("The violin plays."))
    assert {"μ + σ = 0.456", "the (F = 8.0)"} < set(texts(show(fly, fly.adapt(t=3))))


def test_a_map_puts_alike_words_together():
    picture = show({"cat": [5, 1, 0], "dog": [5, 2, 0], "piano": [0, 1, 5]})
    circles = re.findall(r'<circle cx="(.*?)" cy="(.*?)"', picture.markup)
    cat, dog, piano = ([float(x), float(y)] for x, y in circles)
    assert 3 * math.dist(cat, dog) < math.dist(dog, piano)


def test_words_stay_text_in_every_picture():
    fly = ff.Fly(m=12, n=40, c=3, h=0.25, window=1)
    fly.read([MARKUP, "a", MARKUP, "b", "a", "b"])
    pictures = [show(fly, MARKUP), show(fly, "a", "b"), show(fly), show_bars("t", {MARKUP: 1})]
    for picture in [*pictures, show_lines("t", "x", "y", {MARKUP: {1: 0.5}})]:
        assert any(MARKUP in label for label in texts(picture))
    assert show_table(MARKUP, {MARKUP: [MARKUP, (MARKUP, 1)]}).markup.count("&lt;b&gt;&amp;") == 4


@pytest.mark.parametrize(
    "values, ticks",
    [([0.04, 0.75], "0 0.2 0.4 0.6 0.8"), ([-30, 110], "-50 0 50 100 150"), ([0], "0 0.2 0.4")],
)
def test_a_line_chart_has_round_numbers_on_its_axis(values, ticks):
    assert ticks in " ".join(texts(show_lines("t", "x", "y", {"s": dict(enumerate(values))})))


def test_show_says_what_it_cannot_draw(fly):
    with pytest.raises(ValueError, match="does not know 'Cat'; it knows cat"):
        show(fly, "Cat")
    with pytest.raises(TypeError, match="cannot draw that"):
        show("cat")


def test_the_bench_counts_and_weighs_as_the_tutorial_does():
    tokens = ff.tokenize(f"{TEXT} The violin plays.")
    rows = bench.Text(tokens, sorted(set(tokens))).window_rows(1)
    assert rows["cat"] == {"the": 3, "eats": 2, "plays": 1}
    weights = {"the": 0.43, "eats": 0.65, "plays": 0.09}
    assert bench.ppmi(rows)["cat"] == pytest.approx(weights, abs=0.005)


def test_the_bench_ranks_by_cosine():
    model = {"a": [3, 4], "b": [40, 30], "c": [0, 1], "d": [1, 0]}
    assert dict(bench.nearest(model, "a")) == pytest.approx({"b": 24 / 25, "c": 4 / 5, "d": 3 / 5})
    assert bench.rankings(model, ["a", "d"]) == [["b", "c", "d"], ["b", "a", "c"]]
