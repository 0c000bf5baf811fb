"""Text files as a stream of tokens."""

from __future__ import annotations

import argparse
import bz2
import glob
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from types import ModuleType
from typing import IO, Any, NamedTuple, TypeVar, cast

import fruitfly
from fruitfly import tokenize

from .changes import TOKENISING, changed_steps, say_slower
from .console import Progress, note

_Result = TypeVar("_Result")
_Tokenize = Callable[[str], list[str]]

BLOCK = 1 << 18  # characters read at a time
# A compressed file is known by its first bytes, since a pipe has no name.
_UNPACK: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error)  # what unpacking raises


def add_text_arguments(parser: argparse.ArgumentParser, lines: bool = True) -> None:
    """Add --encoding, --tokenized and, for a script that knows of documents, --lines."""
    add = parser.add_argument_group("the text").add_argument
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 or utf-16 (utf-8)")
    add("--tokenized", action="store_true", help="split at white space, and change nothing")
    if lines:
        add("--lines", action="store_true", help="each line is a document that no window leaves")


# === Files ===================================================================


def find_files(names: Iterable[str]) -> list[str]:
    """The files that a command names, each known to exist. `-` is standard input.

    A pattern such as *.txt is expanded here if the shell, like Windows', has left it alone.
    """
    paths = []
    for name in map(os.fspath, names):
        if not os.path.exists(name) and ("*" in name or "?" in name):
            matches = sorted(glob.glob(name.replace("[", "[[]")))
            if not matches:
                raise ValueError(f"no file matches {name}")
            paths += matches
        else:
            paths.append(name)
    if paths.count("-") > 1:
        raise ValueError("standard input can be read only once, but - is named twice")
    for path in paths:
        if path != "-":
            os.stat(path)
            if os.path.isdir(path):
                raise ValueError(f"{path} is a folder; name the files in it")
    return paths


def file_name(path: str) -> str:
    """What a message calls a file."""
    return "standard input" if path == "-" else path


def read_text(
    path: str, encoding: str = "utf-8", flag: str = "--encoding"
) -> Iterator[tuple[str, int]]:
    """Blocks of a plain or compressed text file, each with the bytes used so far.

    `flag` is how the user names this file's encoding.
    """
    with open_bytes(path) as raw:
        try:
            with io.TextIOWrapper(unpacked(raw), encoding) as text:
                while block := text.read(BLOCK):
                    if "\0" in block:  # as in UTF-16, which would be learnt as single letters
                        raise UnicodeError
                    yield block.replace("\ufeff", ""), raw.tell() if raw.seekable() else 0
        except UnicodeError:
            raise ValueError(
                f"{file_name(path)} is not plain {encoding.upper()} text; save it as that,"
                f" or name its encoding with {flag}, such as cp1252 or utf-16"
            ) from None
        except LookupError:
            raise ValueError(f"{encoding} is not a known text encoding; see {flag}") from None
        except DAMAGE as error:
            raise ValueError(f"{file_name(path)} is damaged or cut short: {error}") from None


def open_bytes(path: str) -> io.BufferedReader:
    return open(0, "rb", closefd=False) if path == "-" else open(path, "rb")


def unpacked(file: io.BufferedReader) -> IO[bytes]:
    """What a gzip, bzip2 or xz file holds, or else the file itself."""
    for first_bytes, unpack in _UNPACK.items():
        if re.match(first_bytes, file.peek(8)):
            return cast(IO[bytes], unpack(file))
    return file


def read_whole(path: str, encoding: str = "utf-8", flag: str = "--encoding") -> str:
    """All of a file that is small enough to hold."""
    return "".join(block for block, _ in read_text(path, encoding, flag))


# === Tokens ==================================================================


class PieceCache(dict[str, _Result]):
    """Remembers a function of the pieces between a text's spaces, most of which come again."""

    def __init__(self, function: Callable[[str], _Result]) -> None:
        self.function = function

    def __missing__(self, piece: str) -> _Result:
        result = self.function(piece)
        if len(self) >= BLOCK:  # forgetting keeps the memory bounded
            self.clear()
        if len(piece) <= 40:  # a longer piece seldom comes again
            self[piece] = result
        return result


class Passage(NamedTuple):
    """Some text, split at white space, and whether a document ends after it.

    `tokeniser` gives the tokens of each piece. Without one, the pieces are the tokens.
    """

    pieces: list[str]
    ends_document: bool
    tokeniser: PieceCache[Sequence[str]] | None = None

    @property
    def tokens(self) -> list[str]:
        if self.tokeniser is None:
            return self.pieces
        return list(chain.from_iterable(map(self.tokeniser.__getitem__, self.pieces)))


def read_tokens(
    paths: Sequence[str], encoding: str = "utf-8", label: str = "reading", tokenized: bool = False
) -> Iterator[str]:
    """The files' tokens as one stream, in memory that does not grow with a line's length."""
    return tokens_of(read_passages(paths, encoding, label, tokenized))


def tokens_of(
    passages: Iterable[Passage], end_document: Callable[[], object] | None = None
) -> Iterator[str]:
    """The passages' tokens as one stream, which calls `end_document` where a document ends."""

    def lists() -> Iterator[list[str]]:
        for passage in passages:
            yield passage.tokens
            if passage.ends_document and end_document is not None:
                end_document()

    return chain.from_iterable(lists())


def read_documents(
    paths: Sequence[str], encoding: str = "utf-8", label: str = "reading", tokenized: bool = False
) -> Iterator[list[str]]:
    """The tokens of each line that has any."""
    document: list[str] = []
    for passage in read_passages(paths, encoding, label, tokenized, lines=True):
        document += passage.tokens
        if passage.ends_document and document:
            yield document
            document = []


def read_passages(
    paths: Sequence[str],
    encoding: str = "utf-8",
    label: str = "reading",
    tokenized: bool = False,
    lines: bool = False,
    module: ModuleType = fruitfly,
) -> Iterator[Passage]:
    """The files' tokens, a passage at a time. With `lines`, each line is a document.

    A `tokenize` that has been changed may look across spaces. So it is given each file
    whole, or with `lines` each line.
    """
    if has_own_tokens(module, tokenized):
        remedy = "--tokenized text is quicker"
        say_slower(changed_steps(module), "text", "it is given whole texts", remedy)
        for text in read_blocks(paths, encoding, label, own_tokenize=module.tokenize):
            for document in text.split("\n") if lines else [text]:
                yield Passage(list(module.tokenize(document)), ends_document=lines)
        return
    tokeniser = None if tokenized else PieceCache(tokenize_piece)
    for text in read_blocks(paths, encoding, label, tokenized):
        *documents, rest = text.split("\n") if lines else [text]
        yield from (Passage(document.split(), True, tokeniser) for document in documents)
        yield Passage(rest.split(), False, tokeniser)


def has_own_tokens(module: ModuleType, tokenized: bool) -> bool:
    return not tokenized and bool(changed_steps(module) & TOKENISING)


def read_blocks(
    paths: Sequence[str],
    encoding: str,
    label: str,
    tokenized: bool = False,
    own_tokenize: _Tokenize | None = None,
) -> Iterator[str]:
    """The files' text, in blocks that cut no word. For `own_tokenize`, a block is a whole file."""
    paths = find_files(paths)
    sizes = [0 if path == "-" else os.path.getsize(path) for path in paths]
    progress = Progress(label, sum(sizes) if all(sizes) else 0)  # a pipe has no size
    split = str.split if tokenized else own_tokenize or tokenize
    wordless = []
    for number, path in enumerate(paths):
        bytes_before = sum(sizes[:number])
        first_words: list[str] = []
        blocks: Iterable[tuple[str, int]] = _whole_words(path, encoding, tokenized)
        if own_tokenize:
            blocks = [(read_whole(path, encoding), sizes[number])]
        for text, used in blocks:
            if not first_words:
                first_words = list(split(text if own_tokenize else text[:4000]) or split(text))
                if not tokenized:
                    _warn_if_unspaced(path, first_words)
            yield text
            progress.update(bytes_before + used or 1)
        if not first_words:
            wordless.append(file_name(path))
    progress.close()
    if wordless and len(wordless) == len(paths):
        raise ValueError(f"no words in {', '.join(wordless)}")
    for name in wordless:
        note(f"warning: no words in {name}")


def _whole_words(path: str, encoding: str, tokenized: bool) -> Iterator[tuple[str, int]]:
    """As read_text, but no block ends inside a word, and the last one ends its line."""
    rest, used = "", 0
    for block, used in read_text(path, encoding):
        cut = _last_gap(block, tokenized)
        if cut:
            yield rest + block[:cut], used
            rest = block[cut:]
        else:
            rest += block
            if len(rest) > 4 * BLOCK:
                raise ValueError(
                    f"{file_name(path)} has a word of over a million characters;"
                    " put spaces between its words, and use --tokenized to keep them as they are"
                )
    yield rest + "\n", used


def _last_gap(block: str, tokenized: bool) -> int:
    """The last place in a block where a cut changes no word, or 0."""
    after_space = max(block.rfind(" "), block.rfind("\n")) + 1
    if after_space:
        return after_space
    if tokenized:
        gaps = [character for character in set(block) if character.isspace()]
    else:
        gaps = [gap for gap in set(block) if tokenize(f"a{gap}a") == ["a", "a"]]
        # Σ is lowered by what follows it, even beyond a full stop, so other gaps are better.
        gaps = [gap for gap in gaps if f"aΣ{gap}a".lower()[1] == "ς"] or gaps
    return max(map(block.rfind, gaps), default=-1) + 1


def tokenize_piece(piece: str) -> Sequence[str]:
    """A text's tokens are those of its pieces, since `tokenize` never looks across a space."""
    return (piece.lower(),) if piece.isascii() and piece.isalnum() else tuple(tokenize(piece))


# Thai, Lao, Myanmar, Khmer, Japanese kana and Chinese characters
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def _warn_if_unspaced(path: str, tokens: Iterable[str]) -> None:
    """In a script that puts no spaces between words, `tokenize` finds whole clauses."""
    sample = list(islice(tokens, 1000))
    unspaced = [token for token in sample if _UNSPACED.search(token)]
    characters = sum(map(len, unspaced))
    if characters > sum(map(len, sample)) / 2 and characters > 5 * len(unspaced):
        note(
            f"warning: {file_name(path)} seems to have no spaces between its words;"
            " split it with a word segmenter, and then use --tokenized"
        )


def as_word(
    text: str, tokenized: bool = False, known: Container[str] = (), tokenize: _Tokenize = tokenize
) -> str:
    """A typed word as `tokenize` spells it.

    It stays as typed if it is `known` that way, if the text is tokenized, or if it is
    not one token.

    >>> as_word("Bath"), as_word("Bath", known={"Bath", "bath"}), as_word("sea_otter")
    ('bath', 'Bath', 'sea_otter')
    """
    if text in known:
        return text
    tokens = tokenize(text)
    return tokens[0] if len(tokens) == 1 and not tokenized else text.strip()


def language_reference(tokenize: _Tokenize = tokenize) -> list[str]:
    """The tokens of the text that ships with Python, for demos that need no data."""
    from pydoc_data.topics import topics

    text = " ".join(dict.fromkeys(topics[name] for name in sorted(topics)))
    return list(tokenize(text))
