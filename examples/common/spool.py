"""A text that is tokenised once and read many times."""

from __future__ import annotations

import heapq
import tempfile
from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from types import ModuleType

import fruitfly

from .changes import changed_steps
from .console import Progress
from .corpus import Passage, PieceCache, tokens_of

_NUMBER = array("I").itemsize  # bytes


class Spool:
    """The passages of one text, kept in a temporary file so that memory holds only its words.

    The file has a record per passage: its length, whether it ends a document, and each
    token as its word's number.

    >>> with Spool([Passage("to be or not to be".split(), ends_document=False)]) as text:
    ...     text.length, text.most_frequent(2), next(text.passages()).tokens
    (6, ['be', 'to'], ['to', 'be', 'or', 'not', 'to', 'be'])
    """

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self.frequency = self._fill(passages)
        except BaseException:
            self.close()
            raise
        self.length = sum(self.frequency.values())

    def _fill(self, passages: Iterable[Passage]) -> Counter[str]:
        """Write the file, and count the words. Time goes on look-ups, so a piece needs only one."""
        numbers: dict[str, int] = {}
        times: list[int] = []  # by number

        def numbered(piece: str) -> bytes:
            tokens = passage.tokeniser.function(piece) if passage.tokeniser is not None else [piece]
            for word in tokens:
                if word not in numbers:
                    numbers[word] = len(times)
                    times.append(0)
            return array("I", [numbers[word] for word in tokens]).tobytes()

        cache = PieceCache(numbered)
        for passage in passages:
            record = array("I", b"".join(map(cache.__getitem__, passage.pieces)))
            for number in record:
                times[number] += 1
            self._write(array("I", [len(record), passage.ends_document]) + record)
        return Counter(dict(zip(numbers, times)))

    def _write(self, record: array[int]) -> None:
        try:
            self._file.write(record)
        except OSError as error:
            raise ValueError(
                f"cannot keep the text's tokens in {tempfile.gettempdir()}: {error.strerror};"
                " name another folder in the environment variable TMPDIR"
            ) from None

    def passages(
        self, label: str = "reading", vocabulary: Container[str] | None = None
    ) -> Iterator[Passage]:
        """The passages again, from the start.

        To a fly, all words outside its vocabulary are alike. Given one, the first such word
        stands for them all, which is quicker to read.
        """
        words = list(self.frequency)
        if vocabulary is not None:
            outsider = next((word for word in words if word not in vocabulary), "")
            words = [word if word in vocabulary else outsider for word in words]
        progress = Progress(label, self.length)
        position = done = 0
        while header := self._read(position, 2):
            length, ends_document = header
            numbers = self._read(position + 2, length)
            yield Passage([words[number] for number in numbers], bool(ends_document))
            position += 2 + length
            done += length
            progress.update(done)
        progress.close()

    def _read(self, position: int, how_many: int) -> array[int]:
        self._file.seek(position * _NUMBER)
        return array("I", self._file.read(how_many * _NUMBER))

    def most_frequent(
        self, k: int, keep: Iterable[str] = (), module: ModuleType = fruitfly
    ) -> list[str]:
        """What fruitfly.most_frequent finds in this text, without its sorting every rare word."""
        keep = set(keep)
        if "most_frequent" in changed_steps(module):
            return list(module.most_frequent(tokens_of(self.passages("counting")), k, keep))
        least = min(heapq.nlargest(k, self.frequency.values()), default=0)
        contenders = {
            word: times for word, times in self.frequency.items() if times >= least or word in keep
        }
        return list(module.most_frequent(contenders, k, keep))  # its Counter takes these as counts

    def close(self) -> None:
        with suppress(OSError):  # what a full disk has not taken is no longer needed
            self._file.close()

    def __enter__(self) -> Spool:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
