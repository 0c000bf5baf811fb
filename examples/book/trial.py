"""What a reader's edit is measured on: a text's counts, people's ratings, and rules to try."""

from __future__ import annotations

import argparse
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from fruitfly import Counts

from ..common.changes import STEPS
from ..common.corpus import Passage, language_reference, read_passages, tokens_of
from ..common.pairs import Pair, pair_words, pairs_from
from ..common.spool import Spool
from ..common.stop_words import FUNCTION_WORDS
from ..ports.engines import fastest_engine

_WORDS = 1000  # a browser hashes this many in a few seconds


class Trial(NamedTuple):
    about: str  # where the counts and the ratings are from
    command: str  # it measures the same in a terminal, once it has the reader's settings
    word: str  # whose neighbours are shown at first
    counts: Counts  # in the order in which the words got their PNs
    pairs: list[Pair]


def count_trial(args: argparse.Namespace) -> Trial:
    """Count the build's --corpus, or else its --text, or else Python's manual."""
    path = args.corpus or args.text
    pairs = pairs_from(args.pairs, args) if args.pairs else []
    manual = [] if path else [Passage(language_reference(), ends_document=True)]
    with Spool(manual or read_passages([path], args.encoding)) as text:
        vocabulary = text.most_frequent(_WORDS, keep=pair_words(pairs))
        known = [pair for pair in pairs if pair[0] in text.frequency and pair[1] in text.frequency]
        if pairs and len(known) < 2:
            unknown = sorted(pair_words(pairs) - text.frequency.keys())
            example = f"; it lacks {unknown[0]!r}, for one" if unknown else ""
            raise ValueError(f"rho needs two pairs whose words are in the text{example}")
        engine = fastest_engine(tokens=text.length, window=5, words=0, n=1, c=1)
        fly = engine(n=1, c=1, vocabulary=vocabulary)  # only its counts are wanted
        fly.read(tokens_of(text.passages("counting", fly.vocabulary)))

    name = Path(path).name if path else "Python’s manual"
    about = f"the counts of {len(vocabulary):,} words in {name} ({text.length:,} tokens)"
    if pairs:
        about += f", and people’s ratings of {len(known):,} pairs from {Path(args.pairs).name}"
    telling = [word for word in vocabulary if word not in FUNCTION_WORDS] or vocabulary
    counts = {word: dict(fly.counts[word]) for word in fly.pns}
    return Trial(about, _command(path, args), known[0][0] if known else telling[0], counts, known)


def _command(path: str | None, args: argparse.Namespace) -> str:
    words = ["python3", "examples/rules/compare.py" if args.pairs else "examples/cli.py"]
    words += [Path(path).name] if path else []
    words += ["--pairs", Path(args.pairs).name] if args.pairs else []
    for flag in "--encoding", "--pairs-encoding", "--rating-column":
        value = getattr(args, flag[2:].replace("-", "_"))
        words += [flag, value] if value not in (None, "utf-8") else []
    return shlex.join([*words, "--vocabulary", str(_WORDS)])


def shipped_rules(folder: Path) -> dict[str, tuple[str, str]]:
    """Each file of rules by its name, with the entry that it is an edit of, and its code."""
    rules = {}
    for path in sorted(folder.glob("*.py")):
        code = path.read_text(encoding="utf-8")
        steps = [name for name in re.findall(r"(?m)^def (\w+)", code) if name in STEPS]
        if steps:  # an edit has the module's names already
            code = re.sub(r"(?m)^from (__future__ .*\n|fruitfly .*)\n", "", code)
            rules[path.name] = "Fly.adapt" if steps[0] == "adapt" else steps[0], code
    return rules
