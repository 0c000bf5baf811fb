"""The built site: its links, its size, and its pages on a phone."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from examples.book import build

pytest.importorskip("examples.book.whole")
pytestmark = pytest.mark.slow

CLASSROOM = Path(__file__).parents[2] / "classroom"
REPOSITORY = "https://example.org/fly"  # as conftest.py gives it to the build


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
    for secret in *blocks, "These are for the teacher":
        assert secret not in everything
    in_the_manual = (CLASSROOM / "README.md").read_text("utf-8").count("BEGIN SOLUTION")
    assert everything.count("BEGIN SOLUTION") == in_the_manual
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


def test_a_visitor_can_get_the_code_and_come_back_from_the_explorer(page, server):
    page.goto(f"{server.address}/explorer.html")
    page.get_by_role("link", name="The front page").click()
    assert page.get_by_text("the whole project", exact=True).get_attribute("href") == REPOSITORY
    page.locator(".doors a").first.click()
    for name in "examples/one_screen.py", "fruitfly.py":
        with page.expect_download() as download:
            page.locator("#section-one-screen").get_by_text(Path(name).name).click()
        assert download.value.path().read_bytes() == (CLASSROOM.parents[1] / name).read_bytes()
    for number, name in (1, "most_divergent"), (2, "F_over"):
        assert page.locator(".contents").get_by_role("link", name=f"Eq. {number} {name}").count()


def test_no_table_of_prose_hides_a_column_on_a_phone(page, server, site):
    page.set_viewport_size({"width": 390, "height": 720})
    widths = """tables => tables.map(table => [
        table.scrollWidth - table.parentElement.clientWidth,
        Math.max(...[...table.querySelectorAll("td")].map(cell => cell.textContent.length))])"""
    of_prose = []
    for path in site.rglob("*.html"):
        if 'class="wide"' in path.read_text("utf-8"):
            page.goto(f"{server.address}/{path.relative_to(site).as_posix()}")
            tables = page.locator(".wide table").evaluate_all(widths)
            of_prose += [(path, hidden) for hidden, longest_cell in tables if longest_cell > 40]
    assert len(of_prose) > 10 and [path for path, hidden in of_prose if hidden > 0] == []


@pytest.mark.parametrize("name", ["index", "annotated", "tutorial", "labs", "examples/cli"])
def test_a_page_fits_a_phone_with_scripts_off(browser, server, name):
    phone = {"width": 390, "height": 720}
    with browser.new_context(java_script_enabled=False, viewport=phone) as context:
        page = context.new_page()
        page.goto(f"{server.address}/{name}.html")
        assert page.locator("h1").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
