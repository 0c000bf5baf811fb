"""Writing a file so that neither a failure nor a slip of the user's loses an earlier one."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from fruitfly import safe_writing


@contextmanager
def write_whole(path: str | os.PathLike[str], binary: bool = False) -> Iterator[IO[Any]]:
    """Open a draft, in UTF-8 or as bytes, that takes the file's place once it is complete.

    The file keeps its permissions. A pipe, a device or `-` is written directly.
    """
    is_printed = is_standard_output(path)  # opening that anew would write over what is there
    if is_printed:
        sys.stdout.flush()
    with open(1, "wb", closefd=False) if is_printed else safe_writing(path) as file:
        if binary:
            yield file
        else:
            yield cast(IO[str], codecs.getwriter("utf-8")(file))


def check_output(
    path: str | os.PathLike[str],
    kind: str,
    is_kind: Callable[[Path], bool],
    inputs: Iterable[str | os.PathLike[str] | None] = (),
) -> None:
    """Refuse, before the long work, a path that cannot be written or must not be replaced.

    Only an empty file may be replaced, or an earlier output, which `is_kind` recognises.
    `kind` names such an output, as in "a saved fly". `inputs` are the command's other files.
    """
    if is_stream(path):
        return
    target = Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: name a file in a folder that you can write to")
    if any(other and Path(other).resolve() == target for other in inputs):
        raise ValueError(f"will not overwrite {path}: this command also uses it")
    if not target.exists():
        return
    if not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: the file is read-only")
    if target.stat().st_size and not is_kind(target):
        raise ValueError(
            f"will not overwrite {path}: it is not {kind}; name another file, or delete it first"
        )


def first_bytes(path: Path) -> bytes:
    """Enough of a file's start to recognise an earlier output by."""
    with open(path, "rb") as file:
        return file.read(4096)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether this is a pipe or a device, such as /dev/stdout, and so has nothing to replace."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or is_standard_output(path)


def is_standard_output(path: str | os.PathLike[str]) -> bool:
    """Whether this is `-`, or is where `print` goes, even if that is a regular file."""
    if path == "-":
        return True
    try:
        named = os.stat(path)
        return named.st_ino != 0 and os.path.samestat(named, os.fstat(1))  # Windows' devices are 0
    except OSError:
        return False
