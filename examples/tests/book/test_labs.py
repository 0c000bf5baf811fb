"""The labs, in a browser."""

import json

import pytest

from examples.classroom.marking.labs import LABS
from examples.classroom.marking.marker import mark_file

pytestmark = pytest.mark.slow

ANSWER = "def flatten(counts): return list(map(math.log1p, counts))"
NOTEBOOK = "jupyterapp.shell.currentWidget"


def open_from_the_list(page, server, name):
    page.goto(f"{server.address}/labs.html")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name=f"Open {name}.ipynb").click()
    return opened.value


def wait_until_idle(tab):
    tab.get_by_text("Python (Pyodide) | Idle").wait_for()


def choose(tab, menu, item):
    tab.get_by_role("menuitem", name=menu, exact=True).click()
    tab.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def go_to_cell(tab, text):
    """Jupyter draws only the cells that are near the screen."""
    tab.locator(".jp-Cell").first.wait_for()
    tab.evaluate(
        f"""async (text) => {{
            await {NOTEBOOK}.revealed;
            const notebook = {NOTEBOOK}.content;
            const has = (cell) => cell.model.sharedModel.source.includes(text);
            notebook.activeCellIndex = notebook.widgets.findIndex(has);
            return notebook.scrollToCell(notebook.activeCell, "start");
        }}""",
        text,
    )
    return tab.locator(".jp-Cell.jp-mod-active")


def run(cell, code):
    cell.locator(".cm-content").fill(code)
    cell.page.keyboard.press("Control+Enter")


def wait_until_saved(tab, text):
    """Nobody presses Save."""
    stored = """async () => JSON.stringify(
        await jupyterapp.serviceManager.contents.get("lab1.ipynb", { content: true }))"""
    for _ in range(240):
        assert tab.locator(".jp-Dialog").all_inner_texts() == []
        if text in tab.evaluate(stored):
            return
        tab.wait_for_timeout(500)
    pytest.fail(f"{text} was never saved")


def test_an_exercise_is_solved_kept_downloaded_and_marked(page, server, tmp_path):
    lab = open_from_the_list(page, server, "lab1")
    wait_until_idle(lab)
    go_to_cell(lab, "def flatten").locator(".cm-content").fill(ANSWER)
    choose(lab, "Run", "Run All Cells")
    wait_until_saved(lab, "1 of 14 passed")
    lab.close()

    again = open_from_the_list(page, server, "lab1")
    go_to_cell(again, ANSWER)
    with again.expect_download() as download:
        choose(again, "File", "Download")
    path = tmp_path / "lab1.ipynb"
    download.value.save_as(path)
    assert "1 of 14 passed" in json.dumps(json.loads(path.read_bytes())["cells"][-1]["outputs"])
    paper = mark_file(path, LABS[1], range(1, 15), timeout=60)
    assert paper.passed == 1 and paper.judgements[2].status == "passed"


def test_cells_that_go_wrong_are_explained_and_restart_stays_in_reach(page, server):
    lab = open_from_the_list(page, server, "lab1")
    wait_until_idle(lab)
    cell = go_to_cell(lab, "def flatten")
    output = cell.locator(".jp-OutputArea")
    run(cell, "check(len)")
    output.get_by_text("Run the notebook's first cell").wait_for()
    run(cell, "while True: print(1)")
    output.get_by_text("RuntimeError: this cell was stopped").wait_for()
    run(cell, "for k in range(3000): print(k, end=' ')")
    output.get_by_text("2999").wait_for()
    assert output.inner_text().split() == [str(k) for k in range(3000)]
    run(cell, "while True: display(2)")
    wait_until_saved(lab, "this cell was stopped")

    run(cell, "while True: pass")
    lab.get_by_text("Python (Pyodide) | Busy").wait_for()
    choose(lab, "Kernel", "Interrupt Kernel")
    lab.get_by_text("Interrupt cannot stop the cell").wait_for()
    choose(lab, "Kernel", "Restart Kernel…")
    lab.get_by_role("button", name="Confirm Kernel Restart").click()
    wait_until_idle(lab)
    run(cell, "6 * 7")
    output.get_by_text("42").wait_for()
    assert lab.get_by_text("The labs cannot run").count() == 0
    lab.get_by_text("Python has not started").wait_for(state="hidden")


def test_work_on_a_slow_machine_is_saved_with_no_false_alarm(page, server):
    lab = open_from_the_list(page, server, "lab1")
    wait_until_idle(lab)
    editor = go_to_cell(lab, "def flatten").locator(".cm-content")
    page.context.new_cdp_session(lab).send("Emulation.setCPUThrottlingRate", {"rate": 6})
    # On any machine, a save must outlast the pause between two saves.
    lab.evaluate("""() => {
        const { contents } = jupyterapp.serviceManager;
        const save = contents.save.bind(contents);
        const late = (result) => new Promise((done) => setTimeout(done, 3000, result));
        contents.save = (...what) => save(...what).then(late);
    }""")
    for answer in "first", "second", "third":
        editor.fill(f"# my {answer} answer")
        if answer == "third":
            lab.keyboard.press("Control+s")
        wait_until_saved(lab, f"my {answer} answer")
    lab.locator(".jp-mod-dirty").first.wait_for(state="detached")
    assert lab.locator(".jp-Dialog").count() == 0


def test_a_second_tab_never_holds_a_stale_notebook(page, server):
    lab = open_from_the_list(page, server, "lab1")
    go_to_cell(lab, "def flatten").locator(".cm-content").fill(ANSWER)
    wait_until_saved(lab, ANSWER)
    other = open_from_the_list(page, server, "why")
    go_to_cell(other, "import")
    notebooks = other.locator(".lm-DockPanel-tabBar .lm-TabBar-tabLabel", has_text=".ipynb")
    assert notebooks.all_inner_texts() == ["why.ipynb"]

    listed = other.locator(".jp-DirListing-item", has_text="lab1.ipynb")
    listed.dblclick()
    other.get_by_text("lab1.ipynb is already open").wait_for()
    assert notebooks.all_inner_texts() == ["why.ipynb"]
    lab.close()
    listed.dblclick()
    other.wait_for_function(
        f"text => {NOTEBOOK}.context.model.toString().includes(text)", arg=ANSWER
    )


def test_a_tablet_shows_whole_tasks_and_says_why_python_cannot_run(page, server):
    """Both faults at once, since Jupyter takes long to start."""
    page.context.add_init_script("delete Navigator.prototype.serviceWorker")
    page.context.route("**/pyodide.asm.wasm", lambda request: request.abort())
    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto(f"{server.address}/jupyter/lab/index.html?path=lab1.ipynb")
    page.get_by_text("The labs cannot run without a service worker").wait_for()
    first = go_to_cell(page, "raise FileNotFoundError")
    first.get_by_text("The labs' files need a service worker").wait_for()

    task = go_to_cell(page, "def winner_takes_all").locator(".cm-scroller")
    task.locator(".cm-lineNumbers").wait_for()
    needed, room = task.evaluate("task => [task.scrollWidth, task.clientWidth]")
    assert needed <= room and room > 550
    page.get_by_text("If this lasts, its download has failed").wait_for()
