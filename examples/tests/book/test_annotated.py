"""The annotated page in a browser: editing, running, and losing nothing."""

import re
import shlex

import pytest

pytestmark = pytest.mark.slow


def edit(page, name, old, new):
    card = page.locator(f"#{name}")
    card.get_by_role("button", name="Edit and run").click()
    box = card.get_by_label(f"The code of {name}")
    box.fill(box.input_value().replace(old, new))
    card.get_by_role("button", name="Run", exact=True).click()
    return card


def test_an_edit_changes_its_example_and_gets_the_verdict_of_compare(
    page, server, data, script, tmp_path
):
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "mu + sigma", "mu + 3 * sigma")
    assert card.locator(".result .before pre").inner_text() == "0.475"
    assert card.locator(".result .after pre").inner_text() == "0.864"  # 0.28125 + 3 × 0.19422
    assert not [path for path in server.requests if path.endswith("trial.zip")]

    page.get_by_label("KCs, n").fill("200")
    page.get_by_role("button", name="Measure my edit").click()
    page.locator("#measure").get_by_text("Verdict").wait_for()
    rows = [row.split("\t") for row in page.locator("#measure tr").all_inner_texts()]
    with page.expect_download() as download:
        page.locator("#your-edits .download").click()
    download.value.save_as(tmp_path / "my_rules.py")
    _, path, *flags = shlex.split(page.locator("#measure .remark").inner_text().splitlines()[-1])
    flags = [data / flag if (data / flag).exists() else flag for flag in flags]
    table = script(path.removeprefix("examples/"), *flags, "--csv", "seeds.csv").stdout
    for column, line in enumerate(table.splitlines()[-2:], 1):
        assert [row[column] for row in rows[-5:]] == re.split(r" ?\| ?", line)[2:-1]
    by_seed = [line.split(",")[2] for line in (tmp_path / "seeds.csv").read_text().split()[1:]]
    shown = [row[column] for column in (1, 2) for row in rows[2:5]]
    assert shown == [f"{float(rho):.3f}" for rho in by_seed] and shown[:3] != shown[3:]

    card.get_by_label("The code of cutoff").fill("def cutoff(V):\n    while True: pass")
    page.get_by_role("button", name="Measure my edit").click()
    page.get_by_text("Growing the flies").wait_for()
    page.locator("#measure").get_by_role("button", name="Stop").click()
    page.locator("#measure").get_by_text("Stopped. Your edits are still here.").wait_for()


def test_an_endless_loop_is_stopped_by_a_double_click_and_the_edit_stays(page, server):
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "return mu + sigma", "while True: pass")
    card.get_by_text("Running…").wait_for()
    card.get_by_role("button", name="Stop").dblclick(delay=50)
    card.get_by_text("Stopped. Your edits are still here.").wait_for()
    box = card.get_by_label("The code of cutoff")
    box.fill(box.input_value().replace("while True: pass", "return 7"))
    card.get_by_role("button", name="Run", exact=True).click()
    assert card.locator(".result .after pre").inner_text() == "7"


def opened(tab, server):
    tab.goto(f"{server.address}/annotated.html")
    tab.locator("#cutoff").get_by_role("button", name="Edit and run").click()
    return tab.get_by_label("The code of cutoff")


def test_neither_a_shipped_rule_nor_a_reset_loses_an_edit(page, server):
    box = opened(page, server)
    box.fill("def cutoff(V): return 7")
    page.get_by_label("Start from a rule").select_option("strict_cutoff.py")
    assert "3 * statistics.pstdev(V)" in box.input_value()
    page.get_by_role("button", name="Reset", exact=True).click()
    for _ in range(2):
        page.get_by_role("button", name="Bring back my earlier edit").click()
    page.reload()
    assert box.input_value() == "def cutoff(V): return 7"
    page.get_by_role("button", name="Reset", exact=True).click()
    page.reload()
    assert page.locator("textarea").count() == 0


def test_an_older_tab_types_into_the_newer_edit(page, server):
    older, newer = opened(page, server), opened(page.context.new_page(), server)
    newer.fill("def cutoff(V): return 7")
    page.locator("#cutoff .editor").get_by_text("return 7").wait_for(timeout=20_000)
    older.press("Control+End")
    older.press("0")
    newer.page.reload()
    assert newer.input_value() == "def cutoff(V): return 70"


@pytest.mark.parametrize("file", ["pyodide.mjs", "pyodide.asm.wasm", "python_stdlib.zip"])
def test_a_failed_download_of_python_is_reported(page, server, file):
    page.context.route(f"**/{file}", lambda route: route.abort())
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "mu + sigma", "7")
    assert file in card.get_by_text("The download failed").inner_text()
    assert card.get_by_role("button", name="Run", exact=True).is_enabled()


def test_a_download_that_stands_still_is_given_up_and_can_be_tried_again(page, server):
    page.clock.install()
    held = []
    page.context.route("**/worker.js", lambda route: held.append(route), times=1)
    page.goto(f"{server.address}/annotated.html")
    card = edit(page, "cutoff", "mu + sigma", "7 +")
    page.clock.fast_forward("01:01")
    card.get_by_text("nothing has arrived for a minute").wait_for()
    for route in held:
        route.continue_()
    card.get_by_role("button", name="Run", exact=True).click()
    card.get_by_text("Line 5 of your edit of cutoff").wait_for()
    assert "7 +" in card.locator(".editor pre > span").nth(4).inner_text()


def test_on_a_phone_the_link_to_the_contents_covers_no_button(page, server):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{server.address}/annotated.html")
    button = page.locator("#cutoff").get_by_role("button", name="Edit and run")
    is_on_top = """(button, top) => {
        scrollBy(0, button.getBoundingClientRect().top - top);
        const { x, y, width, height } = button.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === button;
    }"""
    assert all(button.evaluate(is_on_top, top) for top in range(40, 700, 10))
    assert page.get_by_role("link", name="↑ Contents").bounding_box()["y"] == 0
