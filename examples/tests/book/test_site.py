"""The built site: its links, its size, and the annotated page in a browser."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from examples.book import build

pytest.importorskip("examples.book.whole")
pytestmark = pytest.mark.slow

CLASSROOM = Path(__file__).parents[2] / "classroom"


def dead_links(site):
    pages = [path for path in site.rglob("*.html") if "jupyter" not in path.parts]
    texts = {path: path.read_text(encoding="utf-8") for path in pages}
    anchors = {path: set(re.findall(r' id="([^"]*)"', text)) for path, text in texts.items()}
    for path, text in texts.items():
        markup = re.sub(r"(?s)<script>.*?</script>", "", text)
        for link in re.findall(r'<\w[^<>]* (?:href|src)="([^"]*)"', markup):
            parts = urlsplit(unescape(link))
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            lacks_anchor = parts.fragment and unquote(parts.fragment) not in anchors.get(target, ())
            if not parts.scheme and (not target.is_file() or lacks_anchor):
                yield f"{path.relative_to(site)}: {link}"


def test_no_link_is_dead(site):
    assert list(dead_links(site)) == []
    notebooks = re.findall(r"path=(\w+\.ipynb)", (site / "labs.html").read_text("utf-8"))
    assert len(notebooks) == 4 and all((site / "jupyter/files" / n).exists() for n in notebooks)


def test_the_site_is_small_and_holds_no_solution(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 80e6
    texts = [p.read_text("utf-8") for p in files if p.suffix in (".html", ".md", ".py", ".ipynb")]
    everything = unescape(re.sub(r"</?span[^>]*>", "", "".join(texts)))
    solutions = (CLASSROOM / "solutions2.py").read_text("utf-8")
    blocks = re.findall(r"(?s)# BEGIN SOLUTION\n(.*?)\n *# END", solutions)
    for secret in *blocks, "BEGIN SOLUTION", "These are for the teacher":
        assert secret not in everything
    assert not [path for path in files if re.match(r"solutions|mistakes2?\.txt", path.name)]


def test_without_its_downloads_the_rest_is_built_and_it_says_so(tmp_path, capsys):
    flags = [str(tmp_path / "site"), "--offline", "--downloads", str(tmp_path / "empty")]
    assert build.main(flags) == 0
    assert "the site is without Python" in capsys.readouterr().err
    assert list(dead_links(tmp_path / "site")) == []
    assert build.main([*flags, "--strict"]) == 1
    assert build.main([str(tmp_path), "--offline"]) == 1
    assert "is no earlier build" in capsys.readouterr().err


def test_the_annotated_page_is_light_until_its_first_run(page, server, site):
    page.goto(f"{server.address}/annotated.html", wait_until="networkidle")
    files = {site.parents[1] / path.lstrip("/") for path in server.requests}
    assert sum(path.stat().st_size for path in files) < 500e3


@pytest.mark.parametrize("name", ["index", "annotated", "tutorial", "labs", "examples/cli"])
def test_a_page_fits_a_phone_with_scripts_off(browser, server, name):
    phone = {"width": 390, "height": 720}
    with browser.new_context(java_script_enabled=False, viewport=phone) as context:
        page = context.new_page()
        page.goto(f"{server.address}/{name}.html")
        assert page.locator("h1").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def edit(page, name, old, new):
    card = page.locator(f"#{name}")
    card.get_by_role("button", name="Edit and run").click()
    box = card.get_by_label(f"The code of {name}")
    box.fill(box.input_value().replace(old, new))
    card.get_by_role("button", name="Run", exact=True).click()
    return card


def test_an_edit_changes_its_example_and_runs_with_rules(page, server, script, tmp_path):
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "mu + sigma", "mu + 30 * sigma")
    assert card.locator(".result .before pre").inner_text() == "0.475"
    assert card.locator(".result .after pre").inner_text() == "6.108"  # 0.28125 + 30 × 0.19422

    page.reload()
    assert "30 * sigma" in card.get_by_label("The code of cutoff").input_value()
    with page.expect_download() as download:
        page.locator("#your-edits .download").click()
    download.value.save_as(tmp_path / "my_rules.py")
    flags = "--kcs", 200, "--adapt", 1, "--similar", "class"
    assert ": 0 deletions" in script("cli.py", *flags, "--rules", "my_rules.py").stderr
    assert re.search(r": [1-9][\d,]* deletions", script("cli.py", *flags).stderr)

    card.get_by_role("button", name="Reset").click()
    page.reload()
    assert page.locator("textarea").count() == 0


def test_closing_an_untouched_editor_keeps_the_edit_of_another_tab(page, server):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(f"{server.address}/annotated.html")
        tab.locator("#cutoff").get_by_role("button", name="Edit and run").click()
    page.get_by_label("The code of cutoff").fill("def cutoff(V): return 7")
    other.locator("#cutoff").get_by_role("button", name="Close").click()
    other.reload()
    assert other.locator("#cutoff textarea").first.input_value() == "def cutoff(V): return 7"


def test_an_endless_loop_is_stopped_and_the_edit_stays(page, server):
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "return mu + sigma", "while True: pass")
    card.get_by_text("Running…").wait_for()
    card.get_by_role("button", name="Stop").click()
    card.get_by_text("Stopped. Your edits are still here.").wait_for()
    box = card.get_by_label("The code of cutoff")
    box.fill(box.input_value().replace("while True: pass", "return 7"))
    card.get_by_role("button", name="Run", exact=True).click()
    assert card.locator(".result .after pre").inner_text() == "7"
