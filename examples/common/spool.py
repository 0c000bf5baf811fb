"""A text that is tokenised once and read many times."""

from __future__ import annotations

import heapq
import os
import tempfile
from array import array
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from types import ModuleType
from typing import Any

import fruitfly

from .changes import changed_steps
from .console import Progress
from .corpus import Passage, PieceCache, tokens_of

END = 0  # among the words' numbers: the end of a document
_BYTES = 1 << 16  # read at a time


class Spool:
    """The passages of one text, kept in a temporary file so that memory holds only its words.

    The file holds each token as its place in `words`.

    >>> with Spool([Passage("to be or not to be".split(), ends_document=False)]) as text:
    ...     text.length, text.most_frequent(2), next(text.passages()).tokens
    (6, ['be', 'to'], ['to', 'be', 'or', 'not', 'to', 'be'])
    """

    def __init__(self, passages: Iterable[Any]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.words = [""]  # for END
        self.times = [0]  # by number
        self._numbers: dict[str, int] = {}
        try:
            for numbers in self.as_numbers(passages):
                self._write(numbers)
        except BaseException:
            self.close()
            raise
        self._numbers.clear()
        self.frequency = dict(islice(zip(self.words, self.times), 1, None))
        self.length = sum(self.frequency.values())

    def number(self, word: str) -> int:
        number = self._numbers.setdefault(word, len(self.words))
        if number == len(self.words):
            self.words.append(word)
            self.times.append(0)
        return number

    def as_numbers(self, passages: Iterable[Any]) -> Iterator[Any]:
        """It counts them too. Time goes on look-ups, so a piece needs only one."""

        def numbered(piece: str) -> bytes:
            tokens = passage.tokeniser.function(piece) if passage.tokeniser is not None else [piece]
            return array("I", map(self.number, tokens)).tobytes()

        cache, times = PieceCache(numbered), self.times
        for passage in passages:
            numbers = array("I", b"".join(map(cache.__getitem__, passage.pieces)))
            if passage.ends_document:
                numbers.append(END)
            for number in numbers:
                times[number] += 1
            yield numbers

    def _write(self, numbers: array[int]) -> None:
        try:
            self._file.write(numbers)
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
        words = self.words
        if vocabulary is not None:
            outsider = next((word for word in self.frequency if word not in vocabulary), "")
            words = [word if word in vocabulary else outsider for word in words]
        for block in self.blocks(label):
            numbers, start = block.tolist(), 0
            tokens = [words[number] for number in numbers]
            for _ in range(numbers.count(END) if self.times[END] else 0):
                end = numbers.index(END, start)
                yield Passage(tokens[start:end], ends_document=True)
                start = end + 1
            yield Passage(tokens[start:] if start else tokens, ends_document=False)

    def blocks(self, label: str = "reading") -> Iterator[array[int]]:
        """The numbers again, from the start."""
        size = self._file.seek(0, os.SEEK_END)
        progress = Progress(label, size)
        for position in range(0, size, _BYTES):
            self._file.seek(position)
            yield array("I", self._file.read(_BYTES))
            progress.update(position + _BYTES)
        progress.close()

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
