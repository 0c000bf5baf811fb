"""Run a student's statements one at a time, so that one that fails spoils nothing else."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any

from . import errors, plan
from .answers import Printed
from .judge import describe
from .limits import SECONDS, Limit
from .plan import Statement

OUTSIDE = "outside any function"
_OURS = ("solutions", "solutions2", "examples", "fruitfly_examples")


def did_not_finish(place: str) -> str:
    return f"{place}, {OUTSIDE}, did not finish, so the marker went on without it"


def missing_module(name: str) -> str:
    if name.split(".")[0] in _OURS:
        return f"it imports {name}, which is not a part of the handout"
    return (
        f"it needs the module {name}, which is not here. Install that module's package and mark"
        " again, or ask for the file if it is the student's own"
    )


class Run:
    """Decides which statements run and for how long, and keeps what went wrong."""

    def __init__(
        self,
        statements: list[Statement],
        names: Collection[str],
        doing: Callable[[str], object] = lambda step: None,
        seconds: float = SECONDS,
        avoid: Collection[str] = (),
    ) -> None:
        self.module = ModuleType("student")
        self.problems: list[str] = []  # every error, for the student
        self.notes: list[str] = []  # for the teacher
        self.stopped_at = ""  # the first error in a notebook, where Run All would stop
        self.before_the_stop: dict[str, Any] = {}  # the module's names at that moment
        self.shell_cells: list[str] = []  # in which a shell line was skipped
        self._roles = plan.roles(statements, names)
        self._doing, self._avoid = doing, avoid
        self._limits = {plan.TRY_OUT: Limit(seconds / 5), plan.OTHER: Limit(seconds)}
        for statement in statements:
            if statement.place in avoid:  # it has stopped an earlier run, and so may its kind
                self._limits.pop(self._role(statement), None)

    def _role(self, statement: Statement) -> str:
        return self._roles.get(statement.key, plan.OTHER)

    def wants(self, statement: Statement) -> bool:
        role = self._role(statement)
        return statement.place not in self._avoid and (role == plan.NEEDED or role in self._limits)

    @contextlib.contextmanager
    def step(self, statement: Statement) -> Iterator[None]:
        """Run the statement in this block. When a kind has had its time, no more of it run."""
        self._doing(f"{statement.place}, {OUTSIDE}")
        limit = self._limits.get(self._role(statement))
        try:
            with contextlib.redirect_stdout(Printed()), limit or contextlib.nullcontext():
                yield
        except (Exception, SystemExit) as error:
            self.failed(statement, error)
        if limit and limit.exceeded:
            del self._limits[self._role(statement)]
            self.notes.append(did_not_finish(statement.place))

    def failed(self, statement: Statement, error: BaseException) -> None:
        if not isinstance(error, (Exception, SystemExit)):  # the limit has stopped it
            return
        found = errors.students_line(error)
        what = describe(error, found[0].f_code.co_filename if found else "")
        self.problems.append(statement.cell + what)
        if isinstance(error, ModuleNotFoundError) and error.name:
            self.notes.append(f"{statement.place}: {missing_module(error.name)}")
        elif statement.cell:
            self.stop(f"{statement.place} raised {describe(error, '')}")

    def stop(self, why: str) -> None:
        if not self.stopped_at:
            self.stopped_at, self.before_the_stop = why, dict(vars(self.module))
