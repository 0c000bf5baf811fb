"""What the explorer says of its fly, held against the module's fly."""

import re

import pytest

from examples.tests.explorer.conftest import (
    MEDIUM,
    made_up_text,
    reference,
    replaced,
    search,
    settle,
    start_with,
    text_of,
)
from fruitfly import distance_weights

pytestmark = pytest.mark.slow


def test_a_word_that_is_taught_later_is_shaded_only_where_it_was_counted(page):
    # A book leaves out its rare words. Filling the real vocabulary would take seconds.
    without_cetology = (
        """(source) => ({ ...textStep(source), newWords: ["whale", "and", "sea"] })"""
    )
    with replaced(page, "firstStep", without_cetology):
        start_with(page, "whale cetology and sea cetology sea sea")
    page.fill("#more", "new cetology")
    page.click("#read")
    search(page, "a", "cetology")
    search(page, "b", "whale")
    lines = page.locator("#passages .passages > div").all()
    shaded = [line.locator(".counted").all_inner_texts() for line in lines]
    assert shaded == [["sea", "new"], ["and"]]
    assert "counted cetology 1 time," in text_of(page, "#count-says")


def test_the_yardstick_is_no_form_of_either_word(page):
    ship_and_whale = "the big ship was at sea the big whale was at sea the big hat was on me "
    forms = "of a whale's of a of a whaling of a of a ships of a of a "
    start_with(page, ship_and_whale * 2 + "of a " + forms * 2)
    search(page, "a", "ship")
    search(page, "b", "whale")
    yardstick = page.locator("#score-yardstick .word").last.inner_text()
    assert yardstick in ("big", "sea", "hat")
    assert "unrelated" not in text_of(page, "#result") + text_of(page, "figcaption >> nth=0")


def test_feedback_is_told_with_the_connections_that_it_really_cut(page):
    text = made_up_text(1500, words=100)
    start_with(page, text)
    page.check("#tuned")
    page.fill("#c", "6")
    page.click("#adapt")
    tuned = {"f": "surprise", "growth": "random", "window": 10, "weights": distance_weights(10)}
    feedback = reference(text, **{**MEDIUM, **tuned, "m": 12, "c": 6}).adapt(2)
    losers = {j for j, _ in feedback.deletions}
    assert 0 < len(losers) < len(feedback.C)
    figures = [int(k) for k in re.findall(r"\d+", text_of(page, "#feedback-says"))]
    assert figures[:3] == [len(feedback.C), len(feedback.deletions), len(losers)]
    assert f"feedback has left {len(losers)} of them with fewer" in text_of(page, "#life-says")


def test_a_score_of_nothing_gets_no_rank(page):
    page.fill("#h", "1")
    settle(page)
    assert reference(page.input_value("#text"), h=0.01).similarity("cat", "dog") == 0
    assert text_of(page, "#advice").startswith("A score of 0.00 means")
    assert text_of(page, "#score-pair .rank") == "unranked"
    assert text_of(page, "#ranking [data-word=dog]") == "dog 0.00"
