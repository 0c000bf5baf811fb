"""A fly in a small file that is quick to write and to open. archive.md gives the format.

>>> import tempfile
>>> fly = Fly(window=1)
>>> fly.read("one cat sleeps one dog sleeps".split())
>>> with tempfile.TemporaryDirectory() as folder:
...     save_archive(fly, f"{folder}/fly.zip")
...     load_archive(f"{folder}/fly.zip").state() == fly.state()
True
"""

from __future__ import annotations

import json
import math
import os
import struct
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from types import ModuleType, SimpleNamespace
from typing import IO, Any, Union, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import fruitfly
from fruitfly import Flattening, Fly, _part, _saved_settings, _whole, _word

from ..common.writing import is_stream, write_whole
from . import npy
from .counts import by_frequency, counts_are_floats, has_arrays, state_in_arrays
from .engines import fastest_engine
from .frozen import FrozenFly, as_bits
from .port import following

Source = Union[str, "os.PathLike[str]", IO[bytes]]
_Json = dict[str, Any]

_FORMAT, _VERSION = "fruitfly-archive", 1
_MANIFEST = "fly.json"
# What zipfile and its decompressors raise for a damaged file.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, OverflowError, struct.error)
_BAD_STREAM = (zlib.error, UnicodeError, json.JSONDecodeError)


# === Writing =================================================================


def save_archive(fly: Fly, path: str | os.PathLike[str], frozen: bool = False) -> None:
    """Store the whole fly, or with `frozen` only what it needs to answer.

    If that fails, an earlier file stays whole.
    """
    with write_whole(path, binary=True) as file:
        write_archive(fly, file, frozen, is_stream(path))


def write_archive(fly: Fly, file: IO[bytes], frozen: bool, is_pipe: bool) -> None:
    if is_pipe:  # zipfile must not seek there, as it may be opened for appending
        file = cast(IO[bytes], SimpleNamespace(write=file.write, flush=file.flush))
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        (_write_frozen if frozen else _write_whole)(archive, fly)


def _write_whole(archive: ZipFile, fly: Fly) -> None:
    state = state_in_arrays(fly)
    M, rows = state.pop("M"), state.pop("counts")
    _write_manifest(archive, frozen=False, fly=state, words=list(rows))
    _write_pns(archive, "wiring", M, fly.m)
    size = _write_pns(archive, "rows", [pns for pns, _ in rows.values()], fly.m)
    counts = [counts for _, counts in rows.values()]
    npy.write(archive, "counts", "I" if all(map(_fit_32_bits, counts)) else "d", (size,), counts)


def _fit_32_bits(counts: Any) -> bool:
    if isinstance(counts, array):
        return all(c_i.is_integer() and c_i < 2**32 for c_i in counts)
    return bool(((counts == counts.round()) & (counts < 2**32)).all())


def _write_frozen(archive: ZipFile, fly: Fly) -> None:
    about = {name: getattr(fly, name) for name in ("m", "n", "c", "window", "record")}
    about.update(f=fly.f if isinstance(fly.f, str) else None, h=str(fly.h), seed=str(fly.seed))
    about.update(contexts=list(fly.pns), has_vocabulary=fly.vocabulary is not None)
    words = list(fly.counts)
    _write_manifest(archive, frozen=True, fly=about, words=words)
    _write_pns(archive, "wiring", fly.M, fly.m)
    place = {word: k for k, word in enumerate(words)}
    order = [place[word] for word in by_frequency(fly)]
    npy.write(archive, "by_frequency", "I", (len(words),), [order])
    npy.write(archive, "hashes", "B", (len(words), math.ceil(fly.n / 8)), _bits(fly, words))


def _bits(fly: Any, words: list[str]) -> Iterator[bytes]:
    for start in range(0, len(words), 256):
        batch = words[start : start + 256]
        if has_arrays(type(fly)):
            yield from (row.tobytes()[: math.ceil(fly.n / 8)] for row in fly.bits(batch))
        else:
            yield from (as_bits(winners, fly.n) for winners in fly.hashes(batch).values())


def _write_manifest(archive: ZipFile, **parts: Any) -> None:
    """It is not compressed, so that its sizes can be checked before anything is unpacked."""
    manifest = {"format": _FORMAT, "version": _VERSION, **parts}
    archive.writestr(ZipInfo(_MANIFEST), json.dumps(manifest, separators=(",", ":")))


def _write_pns(archive: ZipFile, name: str, lists: Sequence[Any], m: int) -> int:
    """Lists of PNs, end to end, and where each one starts. Returns their length in all."""
    starts = [0, *accumulate(map(len, lists))]
    npy.write(archive, f"{name}_starts", "Q", (len(starts),), [starts])
    npy.write(archive, f"{name}_pns", "H" if m <= 2**16 else "I", (starts[-1],), lists)
    return starts[-1]


# === Reading =================================================================


def largest_unpacked(packed: int) -> int:
    """The most JSON that we unpack from so many bytes. A small file could else fill the memory."""
    return 2**25 + 30 * packed


def load_archive(
    path: Source,
    kind: type[Fly] | None = None,
    f: Flattening | None = None,
    module: ModuleType = fruitfly,
) -> Fly:
    """Open an archive, from its path or from a binary file. A frozen one gives a FrozenFly.

    A whole one gives a fly of this `kind`, or of the engine that suits its size. A fly that
    had a function for f needs it again. `module` may be a copy from `with_rules`.
    """
    with _opened(path) as archive:
        manifest = _read_manifest(archive)
        if manifest["frozen"]:
            return _read_frozen(archive, manifest, module)
        return _read_whole(archive, manifest, kind, f, module)


def is_frozen(path: Source) -> bool:
    return bool(manifest_of(path)["frozen"])


def manifest_of(path: Source) -> _Json:
    """What fly.json holds. It raises a ValueError for a file that is no archive."""
    with _opened(path) as archive:
        return _read_manifest(archive)


@contextmanager
def _opened(path: Source) -> Iterator[ZipFile]:
    """The zip. Whatever is wrong with it becomes a ValueError of one line."""
    if isinstance(path, (str, os.PathLike)):
        with open(path, "rb") as file, _opened(file) as archive:
            yield archive
        return
    try:
        with ZipFile(path) as archive:
            yield archive
        return
    except (*_DAMAGE, *_BAD_STREAM):
        reason = "it is damaged or cut short"
    except KeyError as error:
        reason = f"it is damaged, or is not the archive of a fly ({error.args[0]} is missing)"
    except (TypeError, ValueError) as error:
        reason = str(error)
    raise ValueError(f"cannot load {getattr(path, 'name', 'the archive')}: {reason}")


def _read_manifest(archive: ZipFile) -> _Json:
    if _MANIFEST not in archive.namelist():
        raise ValueError("it is a zip, but not the archive of a fly")
    # Someone may have zipped it anew. zipfile sets no bound on what the other methods unpack.
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
        raise ValueError("it has been zipped anew; zip it with the usual method, Deflate")
    size = archive.getinfo(_MANIFEST).file_size
    if size > largest_unpacked(cast(IO[bytes], archive.fp).seek(0, os.SEEK_END)):
        raise ValueError(f"its {_MANIFEST} is compressed too far; zip it without compression")
    with archive.open(_MANIFEST) as file:
        manifest = json.loads(file.read(size))  # the size may be false, and then reading stops
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
        raise ValueError("it is a zip, but not the archive of a fly")
    if _whole("version", manifest["version"], 1) > _VERSION:
        raise ValueError(f"its format, version {manifest['version']}, needs a newer fruitfly")
    _part(manifest, "frozen", bool)
    _part(manifest, "fly", dict)
    words = manifest["words"] = [_word(word) for word in _part(manifest, "words", list)]
    if len(set(words)) != len(words):
        raise ValueError("it lists a word twice")
    return manifest


def _read_pns(archive: ZipFile, name: str, lists: int, longest: int) -> list[array[int]]:
    [starts] = npy.read(archive, f"{name}_starts", "Q", [lists + 1])
    lengths = [end - start for start, end in zip(starts, starts[1:])]
    if starts[0] != 0 or not all(0 <= length <= longest for length in lengths):
        raise ValueError(f"{name}_starts.npy must give lists of at most {longest} PNs")
    return list(npy.read(archive, f"{name}_pns", "HI", lengths))


def _read_whole(
    archive: ZipFile, manifest: _Json, kind: Any, f: Flattening | None, module: ModuleType
) -> Fly:
    state, words = manifest["fly"], manifest["words"]
    settings = _saved_settings(state, f)  # it refuses sizes that pass the module's limits
    n, c, contexts = settings["n"], settings["c"], _part(state, "contexts", list)
    state["M"] = [M_j.tolist() for M_j in _read_pns(archive, "wiring", n, longest=c)]
    pns = _read_pns(archive, "rows", len(words), longest=len(contexts))
    counts = list(npy.read(archive, "counts", "Id", list(map(len, pns))))
    if kind is None:
        size = sum(map(len, pns))  # a count takes about as long to load as a token to read
        kind = fastest_engine(tokens=size, window=0, words=len(words), n=n, c=c, module=module)
    if has_arrays(kind):
        kind = kind.or_packed()
    if has_arrays(kind):
        state["counts"] = dict(zip(words, zip(pns, counts)))
        return cast(Fly, kind.from_state_in_arrays(state, f))
    as_floats = counts_are_floats(settings.get("weights"))
    state["counts"] = {
        word: _as_dict(word, its_pns, its_counts, contexts, as_floats)
        for word, its_pns, its_counts in zip(words, pns, counts)
    }
    return cast(Fly, kind.from_state(state, f))


def _as_dict(
    word: str, pns: array[int], counts: array[Any], contexts: list[str], as_floats: bool
) -> dict[str, float]:
    if max(pns, default=-1) >= len(contexts):
        raise ValueError("it counts a context that has no PN")
    numbers = map(float, counts) if as_floats else (int(x) if x % 1 == 0 else x for x in counts)
    row = dict(zip(map(contexts.__getitem__, pns), numbers))
    if len(row) != len(pns):
        raise ValueError(f"it counts a context of {word!r} twice")
    return row


def _read_frozen(archive: ZipFile, manifest: _Json, module: ModuleType) -> Fly:
    about, words = manifest["fly"], manifest["words"]
    as_saved = {**about, "version": 1, "vocabulary": None, "f": about["f"] or "ln"}
    settings = _saved_settings(as_saved, None)  # it refuses sizes that pass the module's limits
    about.update(h=settings["h"], seed=settings["seed"])
    n, contexts = about["n"], [_word(context) for context in _part(about, "contexts", list)]
    if not len(set(contexts)) == len(contexts) <= about["m"]:
        raise ValueError("its contexts do not fit its PNs")
    wiring = _read_pns(archive, "wiring", n, longest=about["c"])
    if max(max(M_j, default=0) for M_j in wiring) >= about["m"]:
        raise ValueError("its wiring has a PN that it lacks")
    [order] = npy.read(archive, "by_frequency", "I", [len(words)])
    if sorted(order) != list(range(len(words))):
        raise ValueError("by_frequency.npy must list each word once")
    rows = npy.read(archive, "hashes", "B", [math.ceil(n / 8)] * len(words))
    bits = [int.from_bytes(row, "big") for row in rows]
    padding = 2 ** (-n % 8) - 1  # the last byte's bits beyond KC n - 1
    if any(each & padding for each in bits):
        raise ValueError("a hash has a KC that it lacks")
    kind: Any = following(FrozenFly, module)
    return cast(Fly, kind(about, dict(zip(words, bits)), [words[k] for k in order], wiring))
