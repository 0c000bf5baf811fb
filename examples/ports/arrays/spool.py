"""A Spool that is filled by compiled code, so that Python sees each different piece only once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator

import numpy as np

from ...common import corpus
from ...common.spool import END, Spool
from . import kernels
from .kernels import Array


class CompiledSpool(Spool):
    """It takes the blocks of `read_blocks`. A piece is what stands between two spaces."""

    def __init__(self, blocks: Iterable[str], tokenized: bool, lines: bool) -> None:
        self._split = str.split if tokenized else corpus.tokenize_piece
        self._line_end = " \n " if lines else " "
        super().__init__(blocks)

    def as_numbers(self, blocks: Iterable[str]) -> Iterator[Array]:
        room = 8 * corpus.BLOCK  # for pieces; no block has so many characters
        store, starts = np.empty(16 * room, np.uint8), np.zeros(room + 2, np.int32)
        known, times = room, np.zeros(1, np.int64)
        for block in blocks:
            spaced = block.replace("\n", self._line_end) + " "
            text = np.frombuffer(spaced.encode(errors="surrogatepass"), np.uint8)
            if known + len(block) >= room or starts[known + 1] + len(text) > len(store):
                known, table = 0, np.zeros(2 * room, np.uint32)  # forgetting bounds the memory
                words, word_starts = array("I"), array("I", [0, 0])  # of each piece

            used, pieces = starts[known + 1], np.empty(len(block), np.uint32)
            size, known = kernels.number_pieces(text, table, store, starts, known, pieces)
            new = store[used : starts[known + 1]].tobytes().decode(errors="surrogatepass")
            for piece in new.split(" ")[:-1]:
                words.extend([END] if piece == "\n" else map(self.number, self._split(piece)))
                word_starts.append(len(words))

            if len(times) < len(self.words):
                times = np.pad(times, (0, len(self.words)))
            numbers = np.empty(2 * len(text), np.uint32)  # no byte makes two tokens
            yield numbers[: kernels.spell_out(pieces[:size], words, word_starts, numbers, times)]
        self.times = times.tolist()
