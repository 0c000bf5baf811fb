"""The labs, in a browser."""

import json

import pytest

from examples.classroom.marking.labs import LABS
from examples.classroom.marking.marker import mark_file

pytestmark = pytest.mark.slow


def test_an_exercise_is_solved_kept_downloaded_and_marked(page, server, tmp_path):
    lab = f"{server.address}/jupyter/lab/index.html?path=lab1.ipynb"
    page.goto(lab)
    page.get_by_text("Python (Pyodide) | Idle").wait_for()
    cells = page.locator(".jp-Notebook .jp-Cell")
    answer = "def flatten(counts): return list(map(math.log1p, counts))"
    cells.filter(has_text="def flatten").scroll_into_view_if_needed()
    cells.filter(has_text="def flatten").locator(".cm-content").fill(answer)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).click()
    page.get_by_text("2. flatten             passed").first.wait_for(state="attached")
    page.get_by_text("Python (Pyodide) | Idle").wait_for()
    page.locator(".jp-mod-dirty").first.wait_for(state="detached")  # nobody has pressed Save

    again = page.context.new_page()
    page.close()
    again.goto(lab)
    again.get_by_text("Python (Pyodide) | Idle").wait_for()
    again.get_by_role("menuitem", name="File", exact=True).click()
    with again.expect_download() as download:
        again.get_by_role("menuitem", name="Download").click()
    path = tmp_path / "lab1.ipynb"
    download.value.save_as(path)
    assert "1 of 14 passed" in json.dumps(json.loads(path.read_bytes())["cells"][-1]["outputs"])
    paper = mark_file(path, LABS[1], range(1, 15), timeout=60)
    assert paper.passed == 1 and paper.judgements[2].status == "passed"
