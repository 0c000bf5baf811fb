"""Learn word meanings from text with the Fruit Fly Algorithm, and ask about them.

With no FILE and no --load, a small fly reads Python's own language reference.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[1]))
    __package__ = ".".join(_file.parts[-2:-1])

import fruitfly
from fruitfly import Fly

from .command import flies, outputs
from .command.arguments import parse_arguments
from .command.learning import teach
from .command.questions import Questions
from .common.console import ERRORS, note, run
from .common.corpus import Passage, language_reference, read_passages
from .common.pairs import pair_words
from .common.spool import Spool
from .ports.frozen import FrozenFly


def main(argv: Sequence[str] | None = None) -> int:
    return run(lambda: _with_any_rules(parse_arguments(argv, __doc__)))


def _with_any_rules(args: argparse.Namespace) -> int:
    if not args.rules:
        return _command(args, fruitfly)
    from .ports import rules  # it is slow to import, and most commands do without

    with rules.blaming(args.rules[0]):
        module = rules.with_rules(args.rules[0])
        status = _command(args, module)
    rules.warn_of_idle_rules(module)
    return status


def _command(args: argparse.Namespace, module: ModuleType) -> int:
    # Find now what would otherwise fail, or destroy a file, after minutes of work.
    if args.save:
        outputs.check_save(args)
    if args.archive:
        outputs.check_archive(args)
    fly = flies.load(args, module) if args.load else flies.stand_in(args, module)
    if args.export:
        outputs.check_export(args, fly)
    questions = Questions(args, fly.counts, module)

    status = 0
    if isinstance(fly, FrozenFly):
        questions.check_ahead(fly, fly.counts)
    else:
        fly, status = _learn(fly, questions, args, module)

    # From here on, a step that fails does not cost the user the others.
    written = outputs.write_all(fly, args, finished=status == 0)
    answered = questions.answer(fly)
    return status or written or (0 if answered else 1)


def _learn(
    fly: Fly, questions: Questions, args: argparse.Namespace, module: ModuleType
) -> tuple[Fly, int]:
    """The loaded fly or a new one, after the text, with the exit status so far."""
    with ExitStack() as temporary_files:
        passages = _passages(args, module)
        text = temporary_files.enter_context(Spool(passages)) if _reads_ahead(args) else passages
        if not args.load:
            fly = flies.new(args, text, pair_words(questions.pairs), module)
        if isinstance(text, Spool):
            questions.check_ahead(fly, _words_after_reading(fly, text))
        try:
            return fly, teach(fly, text, args.adapt, args.every, module)
        except ERRORS:  # nothing has been read
            raise
        except Exception:  # as from a faulty rule: no answer would be true, but the counts are
            stores_only = argparse.Namespace(**vars(args) | {"export": None, "frozen": False})
            outputs.write_all(fly, stores_only, finished=False)
            raise


def _passages(args: argparse.Namespace, module: ModuleType) -> Iterable[Passage]:
    if args.demo:
        note("no file given: reading Python's language reference (see --help)")
        return [Passage(language_reference(module.tokenize), ends_document=False)]
    label = "tokenising" if _reads_ahead(args) else "reading"
    return read_passages(args.files, args.encoding, label, args.tokenized, args.lines, module)


def _reads_ahead(args: argparse.Namespace) -> bool:
    """Tokenising first finds faults early. But a pipe may never end, so we avoid waiting."""
    chooses_vocabulary = not args.load and args.vocabulary != 0
    return chooses_vocabulary or all(map(os.path.isfile, args.files))


def _words_after_reading(fly: Fly, text: Spool) -> set[str]:
    words = text.frequency.keys()
    return set(fly.counts).union(words if fly.vocabulary is None else words & fly.vocabulary)


if __name__ == "__main__":
    sys.exit(main())
