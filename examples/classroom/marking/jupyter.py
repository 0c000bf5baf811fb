"""The real IPython, which is what Jupyter runs a cell with. Here it runs no shell command."""

from __future__ import annotations

import ast
import builtins
import contextlib
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from .plan import Statement, sets
from .running import Run

_INSTALLERS = "pip conda mamba micromamba uv".split()
_OTHER_PROGRAMS = "script sh bash cmd perl ruby python python2 python3 pypy".split()
# These only time a line, or talk to the notebook's window. Some exist only in Jupyter's kernel.
_IDLE_MAGICS = "timeit matplotlib debug pdb edit store autosave clear connect_info".split()


class _Shell(InteractiveShell):  # type: ignore[misc]
    run: Run
    cell = ""
    statement: Statement | None = None  # that is running

    async def run_ast_nodes(
        self, nodes: list[ast.stmt], name: str, interactivity: str = "last_expr", **more: Any
    ) -> Any:
        """IPython gives up on a cell at its first error, and we go on."""
        if self.statement:  # a magic such as %%capture is running its own lines
            return await super().run_ast_nodes(nodes, name, interactivity, **more)
        for node in nodes:
            self.statement = Statement(node, self.cell)
            if self.run.wants(self.statement):
                shows = interactivity if node is nodes[-1] else "none"
                with self.run.step(self.statement):
                    await super().run_ast_nodes([node], name, shows, compiler=more["compiler"])
        self.statement = None
        return False

    def showtraceback(self, *args: Any, **more: Any) -> None:
        error = sys.exc_info()[1]
        if self.statement and error:
            self.run.failed(self.statement, error)

    def showsyntaxerror(self, *args: Any, **more: Any) -> None:
        if self.statement:
            self.showtraceback()
        else:
            self.run.stop(f"{self.cell.rstrip(', ')} did not run")

    showindentationerror = showsyntaxerror

    def system(self, *args: Any, **more: Any) -> None:
        self.run.shell_cells.append(self.cell.rstrip(", "))

    def getoutput(self, *args: Any, **more: Any) -> Any:
        self.system()
        return SList()

    def run_line_magic(self, name: str, line: str, _stack_depth: int = 1) -> Any:
        if name in _INSTALLERS:
            return self.system()
        if name in _IDLE_MAGICS:
            return None
        return super().run_line_magic(name, line, _stack_depth + 1)  # to find the caller's names

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name in _OTHER_PROGRAMS:
            return self.system()
        return None if name in _IDLE_MAGICS else super().run_cell_magic(name, line, cell)

    def idle(self, *args: Any, **more: Any) -> None:
        pass

    enable_gui = ask_exit = idle


@contextlib.contextmanager
def _shell() -> Iterator[_Shell]:
    """A new IPython. It takes over a few things of the whole process, and they are given back."""
    main, builtins_before = sys.modules["__main__"], set(vars(builtins))
    config = Config({"HistoryManager": {"enabled": False}})
    is_the_first = not InteractiveShell.initialized()  # then get_ipython() finds it everywhere
    shell = (_Shell.instance if is_the_first else _Shell)(config=config, display_page=True)
    try:
        yield shell
    finally:
        sys.modules["__main__"] = main
        for name in set(vars(builtins)) - builtins_before:
            shell.user_ns.setdefault(name, vars(builtins).pop(name))  # such as display
        if is_the_first:
            _Shell.clear_instance()


def as_python(cells: Mapping[str, str]) -> dict[str, str]:
    """Each cell as IPython rewrites it, which makes a magic or a shell line into a call."""
    rewritten = dict(cells)
    with _shell() as shell:
        for cell, source in cells.items():
            with contextlib.suppress(Exception):  # reading it as Python will say what is wrong
                rewritten[cell] = shell.transform_cell(source)
                for node in ast.parse(rewritten[cell]).body:
                    # A cell such as `ls` is a magic only until a variable has that name.
                    shell.user_ns.update(dict.fromkeys(sets(node)))
    return rewritten


def run_cells(cells: Mapping[str, str], run: Run) -> None:
    with _shell() as shell:
        shell.run, run.module = run, shell.user_module
        for shell.cell, source in cells.items():
            shell.statement = None
            shell.run_cell(source, store_history=True)
