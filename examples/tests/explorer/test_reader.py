"""What a reader shares, keeps, looks for and is told, from a web server."""

import random
import re
import statistics
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from examples.classroom.explorer.explorer_page import single_file
from examples.tests.explorer.conftest import (
    MEDIUM,
    PHONE,
    PROJECTOR,
    assert_shows,
    in_view,
    labels,
    made_up_text,
    open_file,
    picked,
    reference,
    search,
    settle,
    start_with,
    text_of,
)
from fruitfly import cosine, distance_weights, tokenize

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The single file under a sub-path, as a web site carries it."""
    site = tmp_path_factory.mktemp("site")
    (site / "our/class").mkdir(parents=True)
    (site / "our/class/explorer.html").write_text(single_file(), encoding="utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/our/class/explorer.html"
        server.shutdown()


def sample(page):
    return page.evaluate("$('text').defaultValue")


def press(page, button):
    """Cheaper than a click, which first waits for the page to hold still."""
    page.dispatch_event(button, "click")
    settle(page)


def wait_for_query(page, query):
    page.wait_for_function("query => location.search === query", arg=query, polling=50)


# --- A link ---


def open_as_a_stranger(page, link):
    """As another browser would, which has nothing in its storage."""
    page.evaluate("keepInTab = () => sessionStorage.clear(); null")
    page.evaluate("history.replaceState(null, '', '?elsewhere')")  # so that the link loads anew
    page.goto(link)
    settle(page)
    assert page.evaluate("sessionStorage.length") == 0


def test_a_link_shows_the_same_view_or_says_why_not(page):
    search(page, "a", "piano")
    search(page, "b", "violin")
    page.fill("#n", "340")
    for button in "#adapt", "#read", "#kcs [data-kc='7']":
        press(page, button)
    wait_for_query(page, "?a=piano&b=violin&n=340&life=feedback-more&kc=7")
    seen = text_of(page, "main")
    open_as_a_stranger(page, f"{page.url}#feedback")
    assert_shows(page, reference(sample(page), 2, page.input_value("#more"), n=340))
    assert text_of(page, "main") == seen and in_view(page, "#feedback h2")

    start_with(page, "a secret diary")
    assert "A link cannot carry your own text" in text_of(page, "#life-says")
    wait_for_query(page, "?text=own")
    open_as_a_stranger(page, page.url)
    assert "A link cannot carry a text, so this is the sample" in text_of(page, "#status")
    assert picked(page) == ["cat", "dog"]


def test_a_link_names_what_it_cannot_set_and_undo_returns_to_the_fly_before_it(page, address):
    page.fill("#more", "a secret diary")
    press(page, "#read")
    wait_for_query(page, "?text=own")
    page.goto(f"{address}?fly=tuned&t=1.5&life=feedback&n=341&b=<b>&from=mail")
    assert "without n=341 and b=<b>, which" in text_of(page, "#status")
    tuned = {"f": "surprise", "growth": "random", "window": 3, "weights": distance_weights(3)}
    assert_shows(page, reference(sample(page), 1.5, **tuned))
    wait_for_query(page, "?from=mail&fly=tuned&t=1.5&life=feedback")
    press(page, "#undo")
    assert_shows(page, reference(sample(page), "a secret diary"))
    page.evaluate("history.replaceState(null, '', location.pathname)")


# --- The text in the box, and a reload ---


FISH = "red fish blue fish"


def open_long_file(page, length):
    """A book's size, without its reading time. Sending it to the page would take as long."""
    open_it = """([text, length]) => {
        const chosen = new DataTransfer();
        chosen.items.add(new File([text.padEnd(length)], "long.txt"));
        $("file").files = chosen.files;
        return openFile();
    }"""
    page.evaluate(open_it, [FISH, length])
    settle(page)


def test_starting_again_reads_the_open_file_even_after_a_reload(page):
    short = "one two three two one"
    open_file(page, "short.txt", short.encode())
    assert page.input_value("#text") == short
    press(page, "#start")
    assert_shows(page, reference(short))
    open_long_file(page, 60_000)
    press(page, "#undo")
    assert page.input_value("#text") == short

    open_long_file(page, 4_800_000)
    assert "reload" not in text_of(page, "#status")
    press(page, "#adapt")
    page.reload()
    assert_shows(page, reference(FISH, 2))
    assert "holds long.txt" in page.get_attribute("#text", "placeholder")
    press(page, "#start")
    assert "read long.txt" in text_of(page, "#status")
    assert_shows(page, reference(FISH))


def test_ones_own_text_is_there_after_back(page):
    start_with(page, FISH)
    press(page, "#adapt")
    page.goto("about:blank")
    page.go_back()
    assert_shows(page, reference(FISH, 2))


def test_ones_own_text_outlasts_a_link_and_a_reload(page, address):
    start_with(page, FISH)
    page.goto(f"{address}?a=piano")
    assert picked(page) == ["piano", "dog"]
    page.reload()
    assert "Undo returns to the one before" in text_of(page, "#status")
    assert page.input_value("#text") == FISH
    press(page, "#undo")
    assert_shows(page, reference(FISH))


def test_a_text_too_large_to_keep_is_announced_before_and_after_a_reload(page):
    open_long_file(page, 5_500_000)
    assert "a reload will lose it" in text_of(page, "#status")
    page.reload()
    assert "no room to keep long.txt, so this is the sample" in text_of(page, "#status")


# --- The yardstick and the scale ---


def test_the_yardstick_does_not_depend_on_the_way_to_two_words(page):
    search(page, "b", "piano")
    assert text_of(page, "#score-yardstick").startswith("cat & violin")
    search(page, "b", "dog")
    press(page, "#adapt")
    assert text_of(page, "#score-yardstick") == "cat & piano yardstick 0.08 was 0.33"

    search(page, "a", "girl")
    pair = text_of(page, "#score-yardstick .pair")
    page.fill("#window", "9")
    for side, word in ("b", pair.split()[2]), ("a", "cat"), ("b", "dog"), ("a", "girl"):
        search(page, side, word)
    assert text_of(page, "#score-yardstick .pair") == pair


def text_with_little_words():
    """Unrelated words, between which a dozen little ones come all the time."""
    little = "the and that with from this they were have not but for".split()
    chance = random.Random(0)
    others = made_up_text(700, words=110).replace("w", "word").split()
    return " ".join(" ".join([word, *chance.sample(little, 2)]) for word in others)


def test_a_high_yardstick_is_put_down_to_common_contexts_and_a_low_one_to_luck(page):
    text = text_with_little_words()
    start_with(page, text)
    fly = reference(text, **MEDIUM)
    a, yardstick = page.locator("#score-yardstick .word").all_inner_texts()
    said = re.search(
        r"scores (\S+), where luck alone would give about 0.10. The cause is common contexts. "
        r"Both words have met (\w+), (\w+), (\w+) and (\d+) others, .* would score (\S+)\.",
        text_of(page, "#compare-says"),
    )
    score, *named, others, without = said.groups()
    assert float(score) == pytest.approx(fly.similarity(a, yardstick), abs=0.0051)
    x_a, x_yardstick = fly.trace(a).x, fly.trace(yardstick).x
    loudest = sorted(fly.pns, key=lambda word: -x_a[fly.pns[word]] * x_yardstick[fly.pns[word]])
    assert named == loudest[:3]
    silenced = dict.fromkeys(loudest[: 3 + int(others)], 0)
    hashes = [fly.hash_counts({**fly.counts[word], **silenced}) for word in (a, yardstick)]
    assert float(without) == pytest.approx(cosine(*hashes), abs=0.0051)
    assert float(without) < 0.2 and float(score) > 0.3

    press(page, "#reset")
    assert "met the, and without it they would score 0.08" in text_of(page, "#compare-says")
    press(page, "#adapt")
    assert "0.08, which is no surprise: luck alone" in text_of(page, "#compare-says")


def test_the_other_fly_comes_with_its_scale_and_the_words_rank(page):
    text = text_with_little_words()
    start_with(page, text)
    a, b = picked(page)
    tuned = {"f": "surprise", "growth": "random", "window": 10, "weights": distance_weights(10)}
    typical, ranks = [], []
    for fly in reference(text, **{**MEDIUM, **tuned}), reference(text, **MEDIUM):
        scores = [score for _, score in fly.most_similar(a, 1000)]
        typical.append(f"{statistics.median_low(scores):.2f}")
        ranks.append(str(1 + sum(score > fly.similarity(a, b) for score in scores)))

    def figures():
        return re.findall(r"(?<= )\d+(?:\.\d+)?", text_of(page, "#advice"))

    press(page, "#tuned")
    assert "The two flies score on different scales" in text_of(page, "#advice")
    assert figures() == [*typical, ranks[0], str(len(scores)), ranks[1]]
    assert re.search(rf"ranks (joint )?{ranks[0]}\D", text_of(page, "#score-pair"))
    assert in_view(page, "#advice") and in_view(page, "#undo")
    press(page, "#undo")
    assert figures() == [*typical[::-1], ranks[1], str(len(scores)), ranks[0]]
    page.fill("#t", "3")
    assert "scale" not in text_of(page, "#advice")
    page.select_option("#f", "surprise")
    assert "The whole scale has moved" in text_of(page, "#advice")


# --- Searching, clicking and pasting ---


def test_a_search_finds_a_word_or_says_why_not(page):
    search(page, "b", " Piano! ")
    assert picked(page) == ["cat", "piano"]
    for query, answer in {
        "horse": "The word horse is unknown",
        "s": "It knows school, sleeps and small.",
        "hungry cat": "single words, and finds 2",
    }.items():
        search(page, "a", query)
        assert answer in text_of(page, "#status") and picked(page) == ["cat", "piano"]
    page.click("#word-b")
    assert page.input_value("#word-b") == ""  # so that the browser suggests every word
    page.keyboard.type("rug")
    page.keyboard.press("Tab")
    assert picked(page) == ["cat", "rug"]

    # Filling the real vocabulary would take seconds.
    page.evaluate("""() => {
        const step = textStep({ name: "", text: "whale ship whale squid ship whale squid ship" });
        change({ steps: [{ ...step, newWords: ["whale", "ship"] }], chosen: {} }, readNews);
    }""")
    search(page, "b", "squid")
    assert "squid is too rare. It comes 2 times" in text_of(page, "#status")


def test_a_click_on_a_kc_in_any_picture_shows_it(page):
    fly = reference(sample(page))
    shared = sorted(set(fly.hash("cat")) & set(fly.hash("dog")))

    def click_at(picture, across, down):
        box = page.locator(picture).bounding_box()
        page.click(picture, position={"x": across * box["width"], "y": down * box["height"]})

    def assert_shown(kc):
        assert labels(page) == fly.labels(kc) and in_view(page, f"#kcs [data-kc='{kc}']")
        assert f"KC {kc}, which wins for cat and dog" in text_of(page, "#status")

    row, column = divmod(shared[1], 20)
    click_at("#cell-map", (column + 0.4) / 20, (row + 0.4) / 6)
    assert_shown(shared[1])
    click_at("#overview svg >> nth=1", (shared[2] + 0.4) / 120, 0.5)
    assert_shown(shared[2])
    y = fly.trace("dog").y
    place = sorted(range(120), key=lambda j: -y[j]).index(shared[3])
    click_at("#race-b svg", (place + 0.4) / 120, 0.9)
    assert_shown(shared[3])
    page.locator("#hash-a button").first.press("ArrowRight")
    page.keyboard.press("Enter")
    assert_shown(fly.hash("cat")[1])
    page.set_viewport_size(PHONE)
    page.click(f"#hash-b >> text='{shared[-1]}'")
    assert_shown(shared[-1])


def test_markup_gets_a_hint_however_it_comes(page):
    html = "<b>The</b> <b>café</b> &amp; the bar"
    hint = "HTML or XML markup. The fly counts b and amp as words"
    start_with(page, html)
    assert hint in text_of(page, "#advice")
    start_with(page, " ".join(tokenize(html)))
    assert "markup" not in text_of(page, "#advice")
    page.fill("#more", html)
    press(page, "#read")
    assert hint in text_of(page, "#advice")


# --- The look ---

# Every piece of text whose contrast with its background is below 4.5, by the formula of WCAG 2.
FAINT_TEXT = """() => {
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const linear = (v) => (v <= 10 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4);
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const behind = (element) => {
        const colour = channels(getComputedStyle(element).backgroundColor);
        return colour[3] === 0 ? behind(element.parentElement) : colour;
    };
    const hasText = (element) => element.matches(".pickers input")
        || [...element.childNodes].some((node) => node.data?.trim());
    const written = [...document.querySelectorAll("body *")].filter(hasText);
    return written.filter((element) => element.checkVisibility()).flatMap((element) => {
        const { color, fill } = getComputedStyle(element);
        const ink = channels(element instanceof SVGElement ? fill : color);
        const [one, other] = [ink, behind(element)].map((colour) => luminance(colour) + 0.05);
        return Math.max(one / other, other / one) < 4.5 ? [element.outerHTML] : [];
    });
}"""


def test_all_text_has_contrast_in_both_themes(page):
    for button in "#read", "#tuned", "#adapt":
        press(page, button)
    search(page, "b", "horse")
    backgrounds = set()
    for theme in "dark", "light":
        page.emulate_media(color_scheme=theme)
        assert page.evaluate(FAINT_TEXT) == []
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


@pytest.mark.parametrize("screen", [PROJECTOR, PHONE], ids=["projector", "phone"])
def test_no_slider_changes_its_width_with_its_value(page, screen):
    page.set_viewport_size(screen)
    start_with(page, " ".join(f"w{k}" for k in range(61)))  # so that n can have four digits
    boxes_seen = """() => {
        const sliders = [...document.querySelectorAll("[type=range]")];
        return ["min", "max"].map((end) => {
            const settings = { ...state.settings };
            for (const slider of sliders) settings[slider.id] = Number(slider[end]);
            state = { ...state, settings };
            drawControls();
            return sliders.map((slider) => [slider.offsetLeft, slider.offsetWidth]);
        });
    }"""
    at_least, at_most = page.evaluate(boxes_seen)
    assert at_least == at_most and len(at_least) == 5 and page.inner_text("#n + output") == "4,000"


def test_a_score_stays_on_one_line_in_a_wide_typeface(page):
    style = page.add_style_tag(content=".now { letter-spacing: .3em; }")
    lines = page.evaluate("""() => {
        const range = new Range();
        range.selectNodeContents(document.querySelector(".now"));
        return range.getClientRects().length;
    }""")
    style.evaluate("style => style.remove()")
    assert lines == 1
