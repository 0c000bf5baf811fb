"""The files that the command writes, and the ones that it will not replace."""

from __future__ import annotations

import argparse
import itertools
import json
import math
import os
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from fruitfly import Fly

from ..common.console import INTERRUPTED, attempt, note
from ..common.writing import check_output, first_bytes, is_stream, write_whole
from .hashing import hashes_with_progress


def check_save(args: argparse.Namespace) -> None:
    def is_saved_fly(path: Path) -> bool:
        if args.load and os.path.exists(args.load) and os.path.samefile(args.load, path):
            if not first_bytes(path).decode("utf-8-sig", "replace").lstrip().startswith("{"):
                raise ValueError(
                    f"will not overwrite {args.save}: it is compressed, and --save writes plain"
                    " JSON; name another file, or keep an archive with --archive"
                )
            return True  # loading comes first, and refuses anything else
        start = first_bytes(path).decode("utf-8-sig", "replace")
        return bool(re.match(r'\s*{\s*"format"\s*:\s*"fruitfly"', start))

    check_output(args.save, "a saved fly", is_saved_fly, inputs=[*args.files, args.pairs])
    _warn_of_rules(args)


def check_archive(args: argparse.Namespace) -> None:
    from ..ports.archive import is_frozen

    def is_archive(path: Path) -> bool:
        try:
            loses_counts = not is_frozen(path) and args.frozen
        except ValueError:
            return False
        if loses_counts:
            raise ValueError(
                f"will not overwrite {args.archive}: it holds a whole fly, and a frozen one"
                " cannot learn; name another file, or delete it first"
            )
        return True

    check_output(args.archive, "an archive", is_archive, [*args.files, args.pairs, args.save])
    _warn_of_rules(args)


def _warn_of_rules(args: argparse.Namespace) -> None:
    for path in getattr(args, "rules", ()):
        note(f"warning: a saved fly does not record its rules; load it with --rules {path}")


def check_export(args: argparse.Namespace, fly: Fly) -> None:
    winners = math.ceil(Fraction(str(fly.h)) * fly.n)
    inputs = [*args.files, args.pairs, args.load, args.save, getattr(args, "archive", None)]
    check_output(args.export, "an export", lambda path: _is_export(path, winners), inputs)


def _is_export(path: Path, winners: int) -> bool:
    """Whether every line is a word, a tab and KCs, and the longest has them in rising order."""
    longest = b""
    with open(path, "rb") as file:
        while line := file.readline(1 << 23):  # enough for a million KCs
            fields = re.fullmatch(rb"[^\t]*\t([0-9 ]*)\r?\n", line)
            if not fields:
                return False
            longest = max(longest, fields[1], key=len)
    kcs = [int(kc) for kc in longest.split()]
    is_word_frequencies = len(kcs) == 1 and winners > 1
    return kcs == sorted(set(kcs)) and not is_word_frequencies


def write_all(fly: Fly, args: argparse.Namespace, finished: bool) -> int:
    """Store and export as asked, and return an exit status. Unfinished work replaces nothing."""
    status = 0
    archive = partial(_archive, frozen=getattr(args, "frozen", False))
    targets = [getattr(args, "archive", None), args.save, args.export]
    writers: list[Callable[[Fly, str], None]] = [archive, _save, _export]
    for write, target in zip(writers, targets):
        if target is None:
            continue
        path = target if finished else _beside(target)
        try:
            if not attempt(write, fly, path):
                note(f"{path} was not written")
                status = status or 1
            elif path != target:
                note(f"wrote what the fly has learned so far to {path}, and left {target} alone")
        except KeyboardInterrupt:
            note(f"interrupted: {path} was not written")
            status = INTERRUPTED
    return status


def _beside(path: str) -> str:
    """A free name for unfinished work: fly.interrupted.json, or fly.interrupted-2.json."""
    if is_stream(path):
        return path
    stem, suffix = os.path.splitext(path)
    numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (f"{stem}.interrupted{number}{suffix}" for number in numbers)
    return next(name for name in names if not os.path.lexists(name))


def _save(fly: Fly, path: str) -> None:
    with write_whole(path) as file:
        print(json.dumps(fly.state(), separators=(",", ":")), file=file, end="")


def _archive(fly: Fly, path: str, frozen: bool) -> None:
    from ..ports.archive import save_archive

    save_archive(fly, path, frozen)


def _export(fly: Fly, path: str) -> None:
    if any(re.search(r"[\t\r\n]", word) for word in fly.counts):
        raise ValueError("cannot export: a word holds a tab or a line break")
    numerals = [str(j) for j in range(fly.n)]
    with write_whole(path) as file:
        for word, winners in hashes_with_progress(fly, fly.counts):
            file.write(f"{word}\t{' '.join([numerals[j] for j in winners])}\n")
