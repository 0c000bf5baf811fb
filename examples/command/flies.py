"""Making or loading the fly that the flags ask for, on an engine that suits the work."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Callable
from types import ModuleType
from typing import IO, Any, cast

from fruitfly import Fly

from ..common.corpus import DAMAGE, open_bytes, unpacked
from ..common.spool import Spool
from ..ports.counts import has_arrays
from ..ports.engines import engine, fastest_engine
from .options import Lesson
from .record import Record, note_other_rules

ZIP = b"PK"  # an archive's first bytes
_PIPE_TOKENS = 10**7  # a pipe does not say how long it is, so we expect much
_SHRINKAGE = 5  # about how many times smaller than its JSON a compressed fly is


def stand_in(lesson: Lesson, module: ModuleType) -> Fly:
    """A fly with the real one's n and h, made at once to refuse bad settings before the text.

    The real one's wiring takes seconds to draw, so n and c are tried one at a time.
    """
    if lesson.engine:
        engine(lesson.engine, module)
    Fly(**{**lesson.settings, "n": 1})
    return Fly(**{**lesson.settings, "c": 1})


def new(
    lesson: Lesson, record: Record, text: Spool | None, keep: set[str], module: ModuleType
) -> Fly:
    """A fly for this text, or for a stream. Its vocabulary has room for the words to `keep`."""
    vocabulary = None
    tokens = words = _PIPE_TOKENS
    if text:
        if record.vocabulary:
            vocabulary = text.most_frequent(record.vocabulary, keep, module)
        tokens, words = text.length, len(vocabulary or text.frequency)
    if record.adapt and record.every:  # every round hashes every word
        words *= 1 + tokens // record.every
    return _engine(lesson, tokens, words, module)(**lesson.settings, vocabulary=vocabulary)


def with_a_vocabulary(fly: Fly) -> Fly:
    """The fly, or if it takes every word, a copy that takes only those that it has met."""
    if fly.vocabulary is not None:
        return fly
    kind: Any = type(fly)
    met = {"vocabulary": [*fly.pns, *fly.counts]}
    if has_arrays(kind):
        return cast(Fly, kind.from_state_in_arrays(kind.state_in_arrays(fly) | met))
    return cast(Fly, kind.from_state(fly.state() | met))


def load(path: str, lesson: Lesson, module: ModuleType) -> Fly:
    """The stored fly, which may be JSON, compressed JSON or an archive."""
    from ..ports import archive  # it is slow to import, and most commands do without

    with _opened(path) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if not file.peek(2).startswith(ZIP):
            text = unpacked(file)
            kind = _engine_for_stored(lesson, size * (1 if text is file else _SHRINKAGE), module)
            try:
                state = _json_in(text, lambda: archive.largest_unpacked(file.tell()))
                fly = kind.from_state(state)
            except ValueError as error:
                name = "a saved fly from standard input" if path == "-" else path
                raise ValueError(f"cannot load {name}: {error}") from None
        else:
            manifest = archive.manifest_of(file)
            if manifest["frozen"]:
                return archive.load_archive(file, module=module)
            fly = archive.load_archive(file, _engine_for_stored(lesson, size * _SHRINKAGE, module))
            state = manifest["fly"]
    if "rules" in state:  # older formats do not say
        note_other_rules(state["rules"], fly)
    return fly


def _opened(path: str) -> io.BufferedReader:
    """A pipe is read whole, since we have to look at its start and come back."""
    file = open_bytes(path)
    if file.seekable():
        return file
    with file:
        return io.BufferedReader(io.BytesIO(file.read()))


def _json_in(file: IO[bytes], limit: Callable[[], int]) -> Any:
    """The limit grows with the bytes that have been used, so a bad file is refused early."""
    text = bytearray()
    try:
        while len(text) <= limit() and (block := file.read(1 << 20)):
            text += block
        if len(text) <= limit():
            return json.loads(text)
    except (ValueError, RecursionError, *DAMAGE):
        raise ValueError("it is not JSON or an archive, or is damaged or cut short") from None
    raise ValueError("it unpacks to over 30 times its size; if it is a fly, unpack it first")


def _engine_for_stored(lesson: Lesson, json_bytes: int, module: ModuleType) -> type[Fly]:
    """A fly's size is not known until it is open, so the files' sizes stand for it."""
    tokens = json_bytes // 10  # a count takes about as long to load as a token to read
    for path in lesson.files:
        tokens += os.path.getsize(path) // 5 if os.path.isfile(path) else _PIPE_TOKENS
    return _engine(lesson, tokens, json_bytes // 2000, module)


def _engine(lesson: Lesson, tokens: int, words: int, module: ModuleType) -> type[Fly]:
    if lesson.engine:
        return engine(lesson.engine, module)
    sizes = {"window": 5, "n": 4000, "c": 20, **lesson.settings}  # Fly's defaults
    window, n, c = sizes["window"], sizes["n"], sizes["c"]
    return fastest_engine(tokens=tokens, words=words, window=window, n=n, c=c, module=module)
