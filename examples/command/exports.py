"""The words' hashes for other tools: as lists of KCs, or in a .vec file as word2vec's vectors."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from pathlib import Path
from typing import IO

from fruitfly import Fly

from ..common.console import note
from ..ports.counts import by_frequency
from .hashing import hashes_with_progress

_LONGEST_LINE = 1 << 23  # enough for a million KCs


def write_export(fly: Fly, file: IO[bytes], name: str) -> None:
    if name.lower().endswith(".vec"):
        _write_vectors(fly, file)
    else:
        _write_winners(fly, file)


def _write_winners(fly: Fly, file: IO[bytes]) -> None:
    if any(re.search(r"[\t\r\n]", word) for word in fly.counts):
        raise ValueError("cannot export: a word holds a tab or a line break")
    numerals = [str(j) for j in range(fly.n)]
    for word, winners in hashes_with_progress(fly, fly.counts):
        file.write(f"{word}\t{' '.join([numerals[j] for j in winners])}\n".encode())


def _write_vectors(fly: Fly, file: IO[bytes]) -> None:
    """gensim takes the first words for the most frequent, and a cosine with 0s alone is NaN."""
    if any(word.split() != [word] for word in fly.counts):
        raise ValueError("cannot export as .vec: a word holds white space")
    words = [word for word, winners in hashes_with_progress(fly, by_frequency(fly)) if winners]
    if len(words) < len(fly.counts):
        note(f"the export leaves out {len(fly.counts) - len(words):,} words with an empty hash")
    file.write(f"{len(words)} {fly.n}\n".encode())
    for word, winners in hashes_with_progress(fly, words):
        vector = bytearray(b" 0" * fly.n)
        for j in winners:
            vector[2 * j + 1] = ord("1")
        file.write(word.encode() + vector + b"\n")


def is_export(path: Path, fly: Fly) -> bool:
    """Whether the file has one of our two forms, and so is hardly someone's own."""
    with open(path, "rb") as file:
        if re.fullmatch(rb"\d+ \d+\r?\n", file.readline(100)):
            first_vector = file.readline(_LONGEST_LINE).split()[1:]
            return set(first_vector) in ({b"0", b"1"}, {b"1"})
        file.seek(0)
        longest = b""
        while line := file.readline(_LONGEST_LINE):
            fields = re.fullmatch(rb"[^\t]*\t([0-9 ]*)\r?\n", line)
            if not fields:
                return False
            longest = max(longest, fields[1], key=len)
    kcs = [int(kc) for kc in longest.split()]
    is_word_frequencies = len(kcs) == 1 and math.ceil(Fraction(str(fly.h)) * fly.n) > 1
    return kcs == sorted(set(kcs)) and not is_word_frequencies
