"""explorer.html in a real browser, opened from disk."""

import re
from collections import Counter

import pytest

from examples.classroom.explorer.explorer_page import single_file
from examples.tests.explorer.conftest import (
    EXPLORER,
    MEDIUM,
    PHONE,
    PROJECTOR,
    SIDEWAYS,
    assert_shows,
    in_view,
    labels,
    made_up_text,
    open_file,
    picked,
    reference,
    replaced,
    search,
    settle,
    start_with,
    text_of,
)
from fruitfly import distance_weights, most_frequent, tokenize

slow = pytest.mark.slow

# --- The numbers are the reference's ---


@slow
def test_hashes_equal_the_references_through_feedback_growth_and_sliders(page):
    text, more = page.input_value("#text"), page.input_value("#more")
    assert_shows(page, reference(text))
    page.click("#adapt")
    assert_shows(page, reference(text, 2))
    assert page.locator("#shares line.cut").count() == len(reference(text).adapt(2).deletions) > 0
    page.click("#read")
    search(page, "b", "rabbit")
    assert_shows(page, reference(text, 2, more))
    for name, value in {"n": "300", "c": "7", "h": "7", "t": "1.5", "window": "3"}.items():
        page.fill(f"#{name}", value)
    page.select_option("#f", "ppmi")
    assert_shows(page, reference(text, 1.5, more, n=300, c=7, h=0.07, f="ppmi", window=3))


@slow
def test_the_tuned_fly_and_its_neighbours_are_the_references(page):
    text = made_up_text(1500, words=100)
    start_with(page, text)
    page.check("#tuned")
    page.click("#adapt")
    tuned = {"f": "surprise", "growth": "random", "window": 10, "weights": distance_weights(10)}
    fly = reference(text, 2, **{**MEDIUM, **tuned})
    assert_shows(page, fly)
    nearest = [word for word, _ in fly.most_similar(picked(page)[0], 5)]
    assert page.locator("#nearest button").all_inner_texts() == nearest


@slow
@pytest.mark.parametrize(
    "text, size",
    [("alone", {}), (" ".join(f"w{k * k % 1009}" for k in range(3000)), MEDIUM)],
    ids=["one word", "a page"],
)
def test_a_text_of_any_size_works(page, text, size):
    start_with(page, text)
    assert_shows(page, reference(text, vocabulary=most_frequent(tokenize(text), 2000), **size))


@slow
def test_the_sample_tells_the_story_that_the_steps_promise(page):
    fly = reference(page.input_value("#text"))
    score = fly.similarity("cat", "piano")
    assert text_of(page, "#score-yardstick") == f"cat & piano yardstick {score:.2f}"
    assert "Both words have met the" in text_of(page, "#compare-says")
    assert score > 0.3
    fly.adapt(2)
    assert fly.similarity("cat", "piano") < 0.1 < 0.8 < fly.similarity("cat", "dog")
    page.click("#adapt")
    page.click("#read")
    page.click("#pns .new >> text=rabbit")
    assert text_of(page, "#nearest").startswith("Nearest to rabbit: cat dog")


# --- The result stays in view ---


@slow
@pytest.mark.parametrize(
    "screen", [PROJECTOR, PHONE, SIDEWAYS], ids=["projector", "phone", "sideways"]
)
def test_each_control_is_in_view_with_the_result_before_and_after(page, screen):
    page.set_viewport_size(screen)
    values = {"window": "4", "f": "ppmi", "n": "200", "c": "6", "h": "20", "t": "0"}
    for name in [*values, "adapt", "read", "tuned"]:
        earlier = text_of(page, "#score-pair .now"), text_of(page, "#status")
        control = page.locator(f"#{name}")
        control.evaluate("control => control.focus()")  # as Tab does
        if name == "f":
            control.select_option(values[name])
        elif name in values:
            control.fill(values[name])
        else:
            control.press("Space")
        assert text_of(page, "#score-pair .was") == f"was {earlier[0]}"
        assert text_of(page, "#status") != earlier[1]
        for part in f"#{name}", "#score-pair", "#score-yardstick", "#status", "#undo":
            assert in_view(page, part), (name, part)
    start_with(page, "?!")
    assert "no words" in text_of(page, "#status")
    assert in_view(page, "#status") and in_view(page, "#start")


@slow
@pytest.mark.parametrize("width", [320, 800])
def test_a_long_word_does_not_widen_a_narrow_page(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.fill("#more", "a" + "-very" * 3 + "long" * 40)
    page.click("#read")
    search(page, "a", "very" + "long" * 40)
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@slow
def test_it_shows_that_it_is_busy_and_takes_input_meanwhile(page):
    text = made_up_text(3000, words=300)
    # Slices end at once on this clock, so any machine is as busy as a slow one with a book.
    hasty_clock = "((now) => () => (now += 50))(performance.now())"
    start_look_and_undo = """async (text) => {
        $("text").value = text;
        $("start").click();
        while (document.body.dataset.busy && $("doing").textContent !== "Wiring…") await pause();
        for (const delay of $("busy").getAnimations()) delay.finish();
        const shown = getComputedStyle($("busy")).visibility;
        const unfinished = $("progress").value < 1;
        const seen = [document.body.dataset.busy, shown, unfinished, $("word-a").value];
        $("undo").click();
        return seen;
    }"""
    with replaced(page, "performance.now", hasty_clock):
        assert page.evaluate(start_look_and_undo, text) == ["words", "visible", True, "…"]
    assert_shows(page, reference(page.evaluate("$('text').defaultValue")))
    assert page.is_hidden("#busy")


@slow
def test_a_slider_does_not_read_the_text_again(page):
    with replaced(page, "fruitfly.Fly.prototype.read", "() => console.log('read again')"):
        for name, value in {"n": "280", "c": "5", "h": "7"}.items():
            page.fill(f"#{name}", value)
        page.click("#adapt")
        assert_shows(page, reference(page.input_value("#text"), 2, n=280, c=5, h=0.07))


# --- The KCs ---


def test_a_kc_shows_its_labels_by_click_and_by_keyboard(page):
    fly = reference(page.input_value("#text"))
    page.locator("#kcs button").nth(7).click()
    assert labels(page) == fly.labels(7)
    page.focus("#f")
    for key in "Tab", "ArrowRight":
        page.keyboard.press(key)
    assert labels(page) == fly.labels(8)
    page.keyboard.press("End")
    assert labels(page) == fly.labels(119)


@slow
def test_every_kc_of_a_large_fly_can_be_reached(page):
    page.fill("#n", "300")
    fly = reference(page.input_value("#text"), n=300)
    settle(page)
    page.locator("#kcs button").first.press("Home")
    page.click("#other-kcs")
    assert labels(page) == fly.labels(120)
    page.locator("#kcs button").first.press("PageDown")
    page.keyboard.press("ArrowLeft")
    assert labels(page) == fly.labels(239)


@slow
def test_both_words_bars_are_on_one_scale(page):
    search(page, "b", "the")
    settle(page)
    fly = reference(page.input_value("#text"))
    ys = [y for pair in zip(fly.trace("cat").y, fly.trace("the").y) for y in pair]
    heights = page.locator("#kcs span").evaluate_all(
        "bars => bars.map((bar) => bar.getBoundingClientRect().height)"
    )
    assert max(heights) > 15
    assert heights == pytest.approx([y * max(heights) / max(ys) for y in ys], abs=0.1)


@slow
def test_a_phone_shows_all_of_a_kcs_labels_whole(page):
    page.set_viewport_size(PHONE)
    page.locator("#kcs button").nth(1).click()
    drawn = page.locator("#wiring text.chosen")
    expected = reference(page.input_value("#text")).labels(1)
    assert drawn.all_text_contents() == labels(page) == expected and len(expected) == 4
    edges = []
    for label in drawn.all():
        box = label.bounding_box()
        edges += [box["x"] + 2, box["x"] + box["width"] - 2]  # a line's box is wider than its ink
    assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= PHONE["width"]
    button, end = page.locator("#kcs button").nth(1), page.locator("#wiring line.chosen").first
    assert end.bounding_box()["y"] + end.bounding_box()["height"] == pytest.approx(
        button.bounding_box()["y"], abs=6
    )


@slow
def test_feedback_names_what_it_cut_and_a_cut_context_keeps_its_label(page):
    fly = reference(page.input_value("#text"))
    deletions = fly.adapt(2).deletions
    page.locator("#kcs button").nth(next(j for j, i in deletions if i == fly.pns["the"])).click()
    page.click("#adapt")
    for i, lost in Counter(i for _, i in deletions).items():
        assert f"{lost} from {list(fly.pns)[i]}" in text_of(page, "#status")
    assert "the" in page.locator("#wiring text.cut").all_text_contents()
    assert "the" in page.locator("#labels .cut td:first-child").all_inner_texts()


# --- A way back ---


@slow
def test_reset_and_undo_bring_back_the_texts_and_the_settings(page):
    sample = page.input_value("#text")
    assert page.is_disabled("#undo")
    start_with(page, "one two three two one")
    page.fill("#h", "30")
    page.click("#reset")
    assert_shows(page, reference(sample))
    assert [page.input_value("#text"), page.input_value("#h")] == [sample, "10"]
    assert picked(page) == ["cat", "dog"]
    page.click("#undo")
    assert_shows(page, reference("one two three two one", h=0.3))
    assert page.input_value("#text") == "one two three two one"
    page.dblclick("#undo")
    assert_shows(page, reference(sample))
    assert page.is_disabled("#undo")


@slow
def test_a_whole_drag_is_one_change(page):
    first = text_of(page, "#score-pair .now")
    page.locator("#h").hover()
    box = page.locator("#h").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert "from 10 to 50" in text_of(page, "#status")
    assert text_of(page, "#score-pair .was") == f"was {first}"
    page.click("#undo")
    assert page.input_value("#h") == "10" and page.is_disabled("#undo")


@slow
def test_a_double_click_is_one_step(page):
    page.dblclick("#adapt")
    page.dblclick("#read")
    assert_shows(page, reference(page.input_value("#text"), 2, page.input_value("#more")))
    assert page.locator("#life .chip").count() == 3


@slow
def test_controls_and_results_agree_after_back_and_after_a_reload(page, tmp_path):
    search(page, "b", "piano")
    page.fill("#h", "20")
    page.click("#adapt")
    fly = reference(page.input_value("#text"), 2, h=0.2)
    # In a private tab, Chromium can drop the storage of a page on disk. The address then serves.
    page.wait_for_function("location.search.includes('life=feedback')", polling=50)
    (tmp_path / "other.html").write_text("<link rel=icon href=data:,>Another page")
    page.goto((tmp_path / "other.html").as_uri())
    for come_back in page.go_back, page.reload:
        come_back()
        assert picked(page) == ["cat", "piano"] and page.input_value("#h") == "20"
        assert_shows(page, fly)


# --- Your own text ---


def test_pasted_text_stays_text_and_is_tokenized_as_in_python(page):
    text = (
        "<img src=x onerror=console.log(1)> __proto__ constructor CAFE\u0301 it’s किताब 10 2 ΟΔΟΣ"
    )
    start_with(page, text)
    assert page.locator("#words option").all_text_contents() == sorted(set(tokenize(text)))
    assert page.locator("img").count() == 0
    page.fill("#more", "?!")
    page.click("#read")
    assert "no words" in page.inner_text("#status")
    page.click("#adapt")
    assert_shows(page, reference(text, 2))


@slow
def test_a_file_is_read_as_its_text_or_refused_with_the_cause(page):
    text = "Le café est chaud.\r\nLe thé est chaud."
    open_file(page, "<img src=x>.txt", text.encode("utf-8-sig"))
    assert "<img src=x>.txt" in text_of(page, "#status") and page.locator("img").count() == 0
    assert_shows(page, reference(text))
    for encoding in "cp1252", "utf-16":
        open_file(page, f"{encoding}.txt", text.encode(encoding))
        assert f"{encoding}.txt cannot be read as plain UTF-8" in text_of(page, "#status")
    open_file(page, "empty.txt", b"")
    assert "no words" in text_of(page, "#status")
    assert_shows(page, reference(text))


@slow
def test_reading_more_keeps_every_word_and_says_truly_how_it_grew(page):
    # The first text fills the vocabulary with words seen once. The second has commoner ones.
    first, second = [f"a{k}" for k in range(2100)], [f"b{k}" for k in range(600)]
    more = ["a2050", "a2050"] + second * 2
    page.evaluate("text => ($('text').value = text)", " ".join(first))
    page.evaluate(
        "$('start').click(); $('n').value = 200; $('n').dispatchEvent(new Event('input'))"
    )
    search(page, "a", "a1999")
    page.evaluate("text => { $('more').value = text; $('read').click(); }", " ".join(more))
    assert "grew from 2,000 to 2,500 words" in text_of(page, "#status")
    assert "skipped 101 rarer words" in text_of(page, "#status")
    assert picked(page)[0] == "a1999"
    search(page, "b", "a2050")  # skipped in the first text, and taken from the second
    kept = first[:2000] + ["a2050"] + second[:499]
    as_read = " ".join(first[:2000] + ["skipped"] * 100 + more)
    assert_shows(page, reference(as_read, m=50, n=200, c=20, h=0.08, window=5, vocabulary=kept))


@slow
def test_a_new_text_opens_on_two_frequent_words_that_keep_the_same_company(page):
    start_with(
        page,
        "They drink hot tea from a cup. Abbots drink hot coffee from a mug. We brew strong tea at "
        "dawn. Monks brew strong coffee at dusk. I like tea. The red bus stops in town. "
        "A red bus stops for zebras. You spill tea.",
    )
    assert picked(page) == ["tea", "coffee"]
    pair, yardstick = (float(text_of(page, f"#score-{row} .now")) for row in ("pair", "yardstick"))
    assert pair > yardstick


@slow
def test_a_right_to_left_passage_runs_from_the_right(page):
    start_with(page, "חתול רעב אוכל דג")
    words = page.locator("#passages .passages > div").first.locator("bdi")
    assert words.all_inner_texts() == "חתול רעב אוכל דג".split()
    lefts = words.evaluate_all("words => words.map((word) => word.getBoundingClientRect().left)")
    assert lefts == sorted(set(lefts), reverse=True)


@slow
def test_a_page_of_text_gets_a_fly_in_which_few_pairs_score_nothing(page):
    start_with(page, made_up_text(543, words=1000))
    zeros = page.evaluate("view.survey.neighbours.filter(({ sim }) => sim === 0).length")
    assert zeros < 10 and page.locator("#words option").count() > 250
    page.fill("#n", "60")
    assert re.search(r"\d+% score 0.00: they share no winner", text_of(page, "#compare-says"))
    page.fill("#c", "4")
    assert "Try more KCs" in text_of(page, "#advice")


@slow
def test_it_says_why_nothing_happens(page):
    page.fill("#t", "0")
    assert "turns feedback off" in text_of(page, "#status")
    page.click("#adapt")
    assert "cut nothing, because a threshold of 0" in text_of(page, "#status")
    page.fill("#t", "10")
    assert "no PN reaches the threshold of 10" in text_of(page, "#status")
    start_with(page, "alone")
    assert re.search("alone is empty.*it has met no context", text_of(page, "#advice"))
    start_with(page, "小猫在垫子上睡觉了。小狗在地板上睡觉了。")
    assert "Put spaces between them" in text_of(page, "#advice")
    start_with(page, "echo echo echo")
    page.select_option("#f", "ppmi")
    assert re.search("echo is empty.*none of its counts beats chance", text_of(page, "#advice"))


# --- The single file ---


def test_the_tutorial_is_where_the_links_say():
    links = set(re.findall(r'<a href="([^#].*?)"', EXPLORER.read_text(encoding="utf-8")))
    assert links == {"../../tutorial.md"} and (EXPLORER.parent / links.pop()).is_file()
    assert set(re.findall(r'<a href="([^#].*?)"', single_file())) == {"tutorial.md"}


def test_the_single_file_works_alone(page, tmp_path):
    alone = tmp_path / "explorer.html"
    alone.write_text(single_file(), encoding="utf-8")
    page.goto(alone.as_uri())
    assert picked(page) == ["cat", "dog"] and page.is_disabled("#undo")
    page.click("#adapt")
    assert_shows(page, reference(page.input_value("#text"), 2))
    assert in_view(page, "#score-pair") and in_view(page, "#adapt")  # so the style came too
