"""An IPython extension, which Python in the browser labs loads as it starts."""

import sys
from functools import partial
from typing import Any

_AT_ONCE = 500  # messages from one cell. A flood of them would freeze the page, and Restart too.
_MOST = 500_000  # characters from one cell


class _Output:
    """After a cell's first messages, its text waits for its end. Endless output stops the cell."""

    def __init__(self) -> None:
        self.messages = self.characters = 0
        self.waiting: list[str] = []

    def write(self, send: Any, text: str) -> None:
        self._count(len(text) or 1)
        if self.messages <= _AT_ONCE:
            send(text)
        else:
            self.waiting.append(text)

    def display(self, send: Any, *picture: Any, **options: Any) -> None:
        self._count(_MOST // _AT_ONCE)
        send(*picture, **options)

    def _count(self, characters: int) -> None:
        self.messages += 1
        self.characters += characters
        if self.characters > _MOST:
            self.waiting.clear()
            raise RuntimeError("this cell was stopped, because it showed too much. Does it end?")

    def end_cell(self, cell: Any) -> None:
        self.messages = self.characters = 0
        if self.waiting:
            sys.stdout.write("".join(self.waiting))
        self.waiting, self.characters = [], 0


def _explain_a_missing_name(cell: Any) -> None:
    is_ready = "fruitfly_examples.classroom.notebook" in sys.modules
    if cell and isinstance(cell.error_in_exec, NameError) and not is_ready:
        print("Run the notebook's first cell of code. Python needs it after every start.")


def load_ipython_extension(shell: Any) -> None:
    kernel, output = sys.modules["pyodide_kernel"], _Output()
    for stream in kernel.stdout_stream, kernel.stderr_stream:
        stream.write = partial(output.write, stream.write)
    shell.display_pub.publish = partial(output.display, shell.display_pub.publish)
    shell.events.register("post_run_cell", output.end_cell)
    shell.events.register("post_run_cell", _explain_a_missing_name)
