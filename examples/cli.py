"""Learn word meanings from text with the Fruit Fly Algorithm, and ask about them.

With no FILE and no --load, a small fly reads Python's own language reference.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[1]))
    __package__ = ".".join(_file.parts[-2:-1])

import fruitfly
from fruitfly import Fly

from .command import flies, learning
from .command.options import Options, parse
from .command.outputs import Outputs
from .command.questions import Questions
from .command.record import Record, check_rules, going_on
from .common.console import run
from .common.spool import Spool
from .ports.frozen import WHY_NOT, FrozenFly


def main(argv: Sequence[str] | None = None) -> int:
    return run(lambda: _with_any_rules(parse(argv, __doc__)))


def _with_any_rules(options: Options) -> int:
    if not options.rules:
        return _command(options, fruitfly)
    from .ports import rules  # it is slow to import, and most commands do without

    with rules.blaming(options.rules):
        module = rules.with_rules(options.rules)
        status = _command(options, module)
    rules.warn_of_idle_rules(module)
    return status


def _command(options: Options, module: ModuleType) -> int:
    lesson = options.lesson

    # Open, and find now what would otherwise fail, or destroy a file, after minutes of work.
    outputs = Outputs(options)
    outputs.check_stores()
    fly = flies.load(lesson.load, lesson, module) if lesson.load else flies.stand_in(lesson, module)
    outputs.check_export(fly)
    record = going_on(fly, options.given)
    questions = Questions(options, record, fly, module)
    _check_is_able(fly, options, record)

    # Learn.
    status = 0
    if lesson.files or lesson.is_demo:
        with learning.opened_text(lesson, record, fly, module) as text:
            fly = learning.learner(lesson, record, fly, text, questions.rated_words, module)
            if isinstance(text, Spool):
                questions.check_ahead(fly, text.frequency)
            with outputs.rescuing(fly):
                status = learning.teach(fly, text, record, module)
    else:
        questions.check_ahead(fly, {})
        learning.without_text(fly, options.given)

    # Store, and answer. From here on, a step that fails does not cost the user the others.
    written = outputs.write_all(fly, finished=status == 0)
    answered = questions.answer(fly)
    return status or written or (0 if answered else 1)


def _check_is_able(fly: Fly, options: Options, record: Record) -> None:
    """A frozen fly cannot learn, and one that had rules may need them again."""
    lesson, targets, asked = options.lesson, options.targets, options.asked
    adapts = bool(record.adapt if lesson.files else options.given.adapt)
    stores_counts = targets.save or (targets.archive and not targets.frozen)
    if isinstance(fly, FrozenFly) and (lesson.files or adapts or stores_counts):
        raise ValueError(f"{lesson.load}: {WHY_NOT}")
    uses_hashes = asked.similar or asked.explain or asked.pairs or targets.export or targets.frozen
    check_rules(fly, bool(lesson.files), adapts, hashes=bool(uses_hashes or not stores_counts))


if __name__ == "__main__":
    sys.exit(main())
