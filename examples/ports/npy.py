"""NumPy's .npy files inside a zip, written and read a piece at a time, without NumPy."""

from __future__ import annotations

import math
import re
import sys
from array import array
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZipFile

_MAGIC = b"\x93NUMPY\x01\x00"  # version 1.0
_TYPES = {"B": "|u1", "H": "<u2", "I": "<u4", "Q": "<u8", "d": "<f8"}  # array's code -> NumPy's
_HEADER = re.compile(
    r"{'descr': '(...)', 'fortran_order': False, 'shape': \((\d+),( \d+)?\), } *\n"
)


def write(
    archive: ZipFile, name: str, code: str, shape: tuple[int, ...], pieces: Iterable[Any]
) -> None:
    """One array of this type, from pieces that are lists, arrays or NumPy's arrays."""
    header = f"{{'descr': '{_TYPES[code]}', 'fortran_order': False, 'shape': {shape}, }}"
    header = header.ljust(117) + "\n"  # the numbers then start at byte 128
    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        file.write(_MAGIC + len(header).to_bytes(2, "little") + header.encode())
        for piece in pieces:
            file.write(_little_endian(piece, code))


def _little_endian(piece: Any, code: str) -> bytes:
    if hasattr(piece, "astype"):
        return bytes(piece.astype(_TYPES[code]).tobytes())
    numbers = array(code, piece if code == "d" or isinstance(piece, bytes) else map(int, piece))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers.tobytes()


def read(archive: ZipFile, name: str, codes: str, lengths: list[int]) -> Iterator[array[Any]]:
    """The array in pieces of these lengths. Its type must be one of `codes`.

    An array of another size is refused before its numbers are unpacked. Read to the end,
    since that is when the zip's checksum is checked.
    """
    info = archive.getinfo(f"{name}.npy")
    with archive.open(info) as file:
        start = file.read(10)
        header = file.read(int.from_bytes(start[8:], "little"))
        found = _HEADER.fullmatch(header.decode("latin-1"))
        by_type = {_TYPES[code]: code for code in codes}
        if not start.startswith(_MAGIC) or not found or found[1] not in by_type:
            raise ValueError(f"{info.filename} is not an array of the right type")
        code = by_type[found[1]]
        size = math.prod(int(side) for side in found.groups()[1:] if side)
        width = array(code).itemsize
        if size != sum(lengths) or info.file_size != 10 + len(header) + size * width:
            raise ValueError(f"{info.filename} does not have the size that is stated for it")
        for length in lengths:
            numbers = array(code, file.read(length * width))
            if len(numbers) != length:
                raise EOFError
            if sys.byteorder == "big":
                numbers.byteswap()
            yield numbers
