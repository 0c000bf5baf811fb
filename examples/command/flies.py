"""Making or loading the fly that the flags ask for, on an engine that suits the work."""

from __future__ import annotations

import argparse
import io
import json
import os
from collections.abc import Iterable
from types import ModuleType
from typing import IO, Any

import fruitfly
from fruitfly import Fly

from ..common.corpus import DAMAGE, Passage, open_bytes, unpacked
from ..common.settings import fly_settings, vocabulary_size
from ..common.spool import Spool
from ..ports.engines import engine, fastest_engine
from ..ports.frozen import WHY_NOT

_DEMO_KCS, _DEMO_WORDS = 2000, 600
_PIPE_TOKENS = 10**7  # a pipe does not say how long it is, so we expect much
_SHRINKAGE = 5  # about how many times smaller than its JSON a compressed fly is

_ZIP = b"PK"  # an archive's first bytes


def stand_in(args: argparse.Namespace, module: ModuleType = fruitfly) -> Fly:
    """A fly with the real one's n and h, made at once to refuse bad settings before the text.

    The real one's wiring takes seconds to draw, so n and c are tried one at a time.
    """
    if args.engine:
        engine(args.engine, module)
    settings = _settings(args)
    Fly(**{**settings, "n": 1})
    return Fly(**{**settings, "c": 1})


def new(
    args: argparse.Namespace,
    text: Spool | Iterable[Passage],
    keep: set[str],
    module: ModuleType = fruitfly,
) -> Fly:
    """A fly for this text. Its vocabulary has room for the words to `keep`."""
    settings = _settings(args)
    vocabulary = None
    tokens = words = _PIPE_TOKENS
    if isinstance(text, Spool):
        size = vocabulary_size(args, _DEMO_WORDS) if args.demo else vocabulary_size(args)
        if size:
            vocabulary = text.most_frequent(size, keep, module)
        tokens, words = text.length, len(vocabulary or text.frequency)
    if args.adapt and args.every:  # every round hashes every word
        words *= 1 + tokens // args.every
    return _engine(args, tokens, words, settings, module)(**settings, vocabulary=vocabulary)


def load(args: argparse.Namespace, module: ModuleType = fruitfly) -> Fly:
    """The stored fly, which may be JSON, compressed JSON or an archive."""
    name = "a saved fly from standard input" if args.load == "-" else args.load
    with _opened(args.load) as file:
        first_bytes = file.read(8)
        fly_bytes = file.seek(0, os.SEEK_END)
        file.seek(0)
        if first_bytes.startswith(_ZIP):
            return _load_archive(file, fly_bytes, args, module)
        text = unpacked(file)
        kind = _engine_for_stored(args, fly_bytes * (1 if text is file else _SHRINKAGE), module)
        try:
            return kind.from_state(_json_in(text))
        except ValueError as error:
            raise ValueError(f"cannot load {name}: {error}") from None


def _opened(path: str) -> io.BufferedReader:
    """A pipe is read whole, since we have to look at its start and come back."""
    file = open_bytes(path)
    if file.seekable():
        return file
    with file:
        return io.BufferedReader(io.BytesIO(file.read()))


def _json_in(file: IO[bytes]) -> Any:
    try:
        return json.load(file)
    except (ValueError, RecursionError, *DAMAGE):
        raise ValueError("it is not JSON or an archive, or is damaged or cut short") from None


def _load_archive(file: IO[bytes], size: int, args: argparse.Namespace, module: ModuleType) -> Fly:
    from ..ports.archive import is_frozen, load_archive

    if not is_frozen(file):
        return load_archive(file, _engine_for_stored(args, size * _SHRINKAGE, module))
    stores_counts = args.save or (args.archive and not args.frozen)
    if args.files or args.adapt or stores_counts:
        raise ValueError(f"{args.load}: {WHY_NOT}")
    return load_archive(file, module=module)


def _engine_for_stored(args: argparse.Namespace, json_bytes: int, module: ModuleType) -> type[Fly]:
    """A fly's size is not known until it is open, so the files' sizes stand for it."""
    tokens = json_bytes // 10  # a count takes about as long to load as a token to read
    for path in args.files:
        tokens += os.path.getsize(path) // 5 if os.path.isfile(path) else _PIPE_TOKENS
    return _engine(args, tokens, json_bytes // 2000, {}, module)


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    settings = fly_settings(args)
    return {"n": _DEMO_KCS, **settings} if args.demo else settings


def _engine(
    args: argparse.Namespace, tokens: int, words: int, settings: dict[str, Any], module: ModuleType
) -> type[Fly]:
    if args.engine:
        return engine(args.engine, module)
    sizes = {"window": 5, "n": 4000, "c": 20, **settings}  # Fly's defaults
    return fastest_engine(
        tokens=tokens,
        words=words,
        window=sizes["window"],
        n=sizes["n"],
        c=sizes["c"],
        module=module,
    )
