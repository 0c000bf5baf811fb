"""The output folder of an experiment: tokenised corpora, and finished runs to resume from."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fruitfly import most_frequent

from ..common import writing
from ..common.console import Parser, note
from ..common.corpus import Passage, find_files, read_tokens
from ..common.pairs import Pair, add_pairs_arguments
from ..common.spool import Spool
from ..ports.reading import spool
from .fingerprint import fingerprint

Array = NDArray[Any]
Result = dict[str, Any]

QUICK_TOKENS = 60000


def common_arguments(description: str | None) -> Parser:
    parser = Parser(description=description, allow_abbrev=False)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="text files, read in order")
    parser.add_argument("--out", required=True, metavar="DIR", help="for results; resumes from it")
    parser.add_argument(
        "--quick", action="store_true", help=f"toy size, on {QUICK_TOKENS:,} tokens at most"
    )
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="of the text (utf-8)")
    add_pairs_arguments(parser)
    return parser


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the old file or the new one, never half of one."""
    with writing.write_whole(path, binary=True) as file:
        file.write(content)


class Corpus:
    """A text as numbers, so that many runs can read it without tokenising it again."""

    def __init__(self, ids: Array, words: list[str]) -> None:
        self.ids = ids
        self.words = np.array(words, object)
        self.key = digest([hashlib.sha256(ids.data).hexdigest(), words])  # of the tokens
        self._vocabularies: dict[tuple[int, frozenset[str]], list[str]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def blocks(self) -> Iterator[Array]:
        """As a Spool's, so that `Reading` takes it."""
        return (self.ids[at : at + 10**5] for at in range(0, len(self), 10**5))

    def tokens(self, start: int, stop: int) -> list[str]:
        return list(self.words[self.ids[start:stop]])

    @cached_property
    def frequency(self) -> dict[str, int]:
        times = np.bincount(self.ids).tolist()
        return {word: k for word, k in zip(self.words, times) if k}

    def vocabulary(self, size: int, keep: Iterable[str]) -> list[str]:
        key = size, frozenset(keep)
        if key not in self._vocabularies:
            self._vocabularies[key] = most_frequent(self.frequency, *key)  # it takes them as counts
        return self._vocabularies[key]

    def check_knows(self, pairs: Sequence[Pair], name: str = "pairs") -> None:
        """Refuse, before the long work, pairs that could give no ρ."""
        known = [rating for a, b, rating in pairs if a in self.frequency and b in self.frequency]
        if len(known) < 3:
            raise ValueError(
                f"the corpus has the words of only {len(known)} of {len(pairs)} {name}"
            )
        if len(set(known)) == 1:
            raise ValueError(f"rho is undefined: the {len(known)} known {name} have one rating")

    def first(self, size: int) -> Corpus:
        return Corpus(self.ids[:size], self.words.tolist())

    def only(self, wanted: Iterable[str]) -> Corpus:
        """The text with all other words taken out, so that windows close over the gaps."""
        wanted = set(wanted)
        keep = np.array([word in wanted for word in self.words])
        return Corpus(self.ids[keep[self.ids]], self.words.tolist())


class Workspace:
    """Work is stored under a digest of its text, its arguments, its code and its libraries.

    So work that any of them has made stale is never reused.
    """

    def __init__(self, out: str) -> None:
        self.out = Path(out)
        self._work = self.out / "work"
        self._work.mkdir(parents=True, exist_ok=True)

    def corpus(self, paths: Sequence[str], encoding: str, limit: int | None = None) -> Corpus:
        paths = find_files(paths)
        for path in paths:
            if path == "-" or not os.path.isfile(path):
                raise ValueError(f"{path} is not a plain file, and experiments read it twice")
        contents = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths]
        key = digest([contents, encoding, limit, fingerprint(spool)])
        numbers = self._work / f"{key}.ids"
        names = self._work / f"{key}.words"
        if not (numbers.exists() and names.exists()):
            if limit:
                text = Spool([Passage(list(islice(read_tokens(paths, encoding), limit)), False)])
            else:
                text = spool(paths, encoding)
            with text:
                write_whole(numbers, b"".join(text.blocks()))
                write_whole(names, json.dumps(text.words).encode())
        return Corpus(np.fromfile(numbers, np.int32), json.loads(names.read_bytes()))

    def once(
        self, label: str, work: Callable[..., Result], corpus: Corpus, **inputs: Any
    ) -> Result:
        """work(corpus, **inputs), or what it returned last time."""
        key = digest([work.__name__, fingerprint(work), corpus.key, inputs])
        path = self._work / f"{key}.json"
        if not path.exists():
            note(f"{label} ...")
            start = time.monotonic()
            write_whole(path, json.dumps(work(corpus, **inputs)).encode())
            note(f"{label}: done in {time.monotonic() - start:.0f} s")
        result: Result = json.loads(path.read_bytes())
        return result

    def published(self, name: str, first_key: str) -> Result:
        """What `publish` last wrote under this name, if anything.

        Ask before the long work: a file of the user's own, which lacks the key, is refused.
        """
        path = self.out / name

        def is_ours(path: Path) -> bool:
            return writing.first_bytes(path).split()[:2] == [b"{", f'"{first_key}":'.encode()]

        writing.check_output(path, "an earlier result", is_ours)
        try:
            return json.loads(path.read_bytes() or b"{}") if path.exists() else {}
        except ValueError:
            raise ValueError(f"{path} is damaged or cut short; delete it") from None

    def publish(self, name: str, results: Result) -> None:
        """Write results with a line per top-level entry's run, for readable diffs."""

        def lines(value: Any, depth: int) -> str:
            if depth == 0 or not isinstance(value, dict):
                return json.dumps(value)
            entries = (f"{json.dumps(str(k))}: {lines(v, depth - 1)}" for k, v in value.items())
            return "{\n" + ",\n".join(entries) + "\n}"

        write_whole(self.out / name, (lines(results, 2) + "\n").encode())
        note(f"wrote {self.out / name}")
