"""What the explorer's browser tests share."""

import random
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from fruitfly import Fly, tokenize

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
EXPLORER = Path(__file__).resolve().parents[2] / "classroom/explorer.html"
PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 720}
SIDEWAYS = {"width": 720, "height": 390}
SETTLE = """async () => {
    const deadline = Date.now() + 300_000;
    while (document.body.dataset.busy) {
        if (Date.now() > deadline) throw new Error("the page stays busy");
        await new Promise((resume) => setTimeout(resume, 20));
    }
}"""


@pytest.fixture(scope="module")
def tab():
    """Requests for anything but a file or the tests' own server are stopped, and reported."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        tab = browser.new_page(viewport=PROJECTOR)
        tab.set_default_timeout(120_000)
        tab.problems = problems = []
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("pageerror", lambda error: problems.append(str(error)))

        def block(route):
            problems.append(route.request.url)
            route.abort()

        tab.route(re.compile(r"^(?!file:|http://127\.0\.0\.1:)"), block)
        yield tab
        browser.close()


@pytest.fixture(scope="module")
def address():
    return EXPLORER.as_uri()


@pytest.fixture
def page(tab, address):
    """The explorer with its sample. Loading it costs more than most tests, so they share it."""
    tab.problems.clear()
    tab.set_viewport_size(PROJECTOR)
    if not tab.url.startswith(address):
        tab.goto(address)
    tab.evaluate("scrollTo(0, 0); view = null; reset(); past.length = 0; drawControls()")
    settle(tab)
    yield tab
    assert tab.problems == []


def settle(page):
    """Wait until the fly has finished."""
    page.evaluate(SETTLE)


@contextmanager
def replaced(page, name, function):
    """Swap one of the page's functions for a while."""
    page.evaluate(f"window.original = {name}; {name} = {function}; null")
    try:
        yield
    finally:
        page.evaluate(f"{name} = original; null")


def text_of(page, selector):
    settle(page)
    return " ".join(page.inner_text(selector).split())


def search(page, side, word):
    page.fill(f"#word-{side}", word)
    page.keyboard.press("Enter")
    settle(page)


def start_with(page, text):
    page.fill("#text", text)
    page.click("#start")
    settle(page)


def open_file(page, name, data):
    earlier = page.inner_text("#status")
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})
    page.wait_for_function("text => $('status').innerText !== text", arg=earlier)
    settle(page)


def made_up_text(length, words, seed=0):
    """Words w0, w1, ... with the skewed frequencies of real text."""
    vocabulary = [f"w{k}" for k in range(words)]
    weights = [1 / (k + 10) for k in range(words)]
    return " ".join(random.Random(seed).choices(vocabulary, weights, k=length))


def reference(*steps, **changes):
    fly = Fly(**{"m": 12, "n": 120, "c": 4, "h": 0.1, "window": 2, **changes})
    for step in steps:
        if isinstance(step, str):
            fly.read(tokenize(step))
        else:
            fly.adapt(step)
    return fly


MEDIUM = {"m": 50, "n": 1000, "c": 20, "window": 5}  # the size for 61 to 600 words


def picked(page):
    settle(page)
    return [page.input_value(f"#word-{side}") for side in "ab"]


def assert_shows(page, fly):
    a, b = picked(page)
    for side, word in zip("ab", (a, b)):
        assert [int(j) for j in page.inner_text(f"#hash-{side}").split()] == fly.hash(word)
    for score in "#overlap", "#score-pair .now":
        assert float(page.inner_text(score).split()[-1]) == pytest.approx(
            fly.similarity(a, b), abs=0.0051
        )
    assert f"{sum(map(len, fly.M)):,} connections." in page.inner_text("#grow-says")


def labels(page):
    return page.locator("#labels tbody td:first-child").all_inner_texts()


def in_view(page, selector):
    """Is all of it on the screen, with nothing in front of its top or its bottom?"""
    return page.locator(selector).evaluate("""(element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const shown = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
        return left >= 0 && right <= innerWidth && shown(top + 2) && shown(bottom - 2);
    }""")
