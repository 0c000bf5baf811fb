"""Learn word meanings from text with the Fruit Fly Algorithm, and ask about them.

With no FILE and no --load, a small fly reads Python's own language reference.
"""

from __future__ import annotations

import argparse
import bz2
import csv
import difflib
import gzip
import io
import lzma
import math
import os
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any, NoReturn

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from fruitfly import PAPER, Fly, most_frequent, spearman, tokenize

Pair = tuple[str, str, float]

_BLOCK = 1 << 18  # characters read at a time
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SETTINGS = {
    "kcs": "n",
    "connections": "c",
    "winners": "h",
    "window": "window",
    "flatten": "f",
    "seed": "seed",
}


# === Progress and errors =====================================================


def note(message: str) -> None:
    """Say something that is not a result."""
    print(message, file=sys.stderr, flush=True)


class Progress:
    """Time left, on standard error, once work has run for two seconds."""

    def __init__(self, label: str, total: float) -> None:
        self._label, self._total = label, total
        self._start = time.monotonic()
        self._due = self._start + 2

    def update(self, done: float) -> None:
        now = time.monotonic()
        if now < self._due or not done:
            return
        if self._total:
            left = (now - self._start) * max(0, self._total - done) / done
            line = f"{self._label}: {min(1, done / self._total):.0%}, {left:.0f} s left"
        else:
            line = f"{self._label}: {now - self._start:.0f} s so far"
        if sys.stderr.isatty():  # the next thing printed starts by writing over it
            print(line.ljust(40), end="\r", file=sys.stderr, flush=True)
            self._due = now + 0.25
        else:
            note(line)
            self._due = now + 15

    def close(self) -> None:
        if sys.stderr.isatty():
            print(" " * 60, end="\r", file=sys.stderr, flush=True)


def table_text(text: str) -> str:
    """Text for a cell of a Markdown table, where a file's name must not become markup."""
    return re.sub(r"[\\|<>&*_`\[\]]", r"\\\g<0>", " ".join(text.split()))


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see --help)\n")


def run(command: Callable[[], int | None]) -> int:
    """Run a script's work with UTF-8 output, and turn its errors into one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = command() or 0
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        note("interrupted")
        return 130
    except BrokenPipeError:  # else Python complains again while flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except ValueError as error:
        note(f"error: {error}")
    except MemoryError:
        note("error: out of memory; use a smaller vocabulary or fewer KCs")
    return 1


# === Reading corpora and rated pairs =========================================


def read_text(path: str, encoding: str = "utf-8") -> Iterator[tuple[str, int]]:
    """Blocks of a plain or compressed text file, each with the bytes used so far."""
    with open(path, "rb") as raw:
        opener = _OPENERS.get(Path(path).suffix.lower())
        try:
            with io.TextIOWrapper(opener(raw) if opener else raw, encoding=encoding) as text:
                while block := text.read(_BLOCK):
                    if "\0" in block:
                        raise UnicodeError
                    yield block.replace("\ufeff", ""), raw.tell() if raw.seekable() else 0
        except UnicodeError:
            raise ValueError(
                f"{path} is not {encoding} text; name its encoding with --encoding,"
                " such as cp1252 or utf-16"
            ) from None
        except LookupError:
            raise ValueError(f"--encoding {encoding} is not a known text encoding") from None
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"{path} is damaged or cut short: {error}") from None


def read_whole(path: str, encoding: str = "utf-8") -> str:
    """All of a file that is small enough to hold."""
    return "".join(block for block, _ in read_text(path, encoding))


def read_tokens(
    paths: Sequence[str], encoding: str = "utf-8", label: str = "reading"
) -> Iterator[str]:
    """The files' tokens as one stream, in memory that does not grow with a line's length."""
    return chain.from_iterable(_token_blocks(paths, encoding, label))


def _token_blocks(paths: Sequence[str], encoding: str, label: str) -> Iterator[list[str]]:
    sizes = [os.path.getsize(path) for path in paths]
    progress = Progress(label, sum(sizes))
    for number, path in enumerate(paths):
        rest, found = "", False
        for block, used in chain(read_text(path, encoding), [(" ", sizes[number])]):
            cut = _last_gap(block)
            if not cut:
                rest += block
                if len(rest) > 4 * _BLOCK:
                    raise ValueError(f"{path} has a word of over a million characters")
                continue
            tokens, rest = tokenize(rest + block[:cut]), block[cut:]
            found = found or bool(tokens)
            yield tokens
            progress.update(sum(sizes[:number]) + used or 1)
        if not found:
            raise ValueError(f"no words in {path}")
    progress.close()


def _last_gap(block: str) -> int:
    """The last place in a block where a cut splits no word, or 0."""
    after_space = max(block.rfind(" "), block.rfind("\n")) + 1
    if after_space:
        return after_space
    gaps = [s for s in set(block) if len(tokenize(f"a{s}a")) == 2]
    return max(map(block.rfind, gaps), default=-1) + 1


def as_word(text: str) -> str:
    """A typed word as `tokenize` spells it. What is not one token stays as typed."""
    tokens = tokenize(text)
    return tokens[0] if len(tokens) == 1 else text.strip()


def read_pairs(path: str, encoding: str = "utf-8") -> list[Pair]:
    """Rows of word, word, rating, split by tabs, semicolons, commas or spaces.

    Empty rows and # comments are skipped, and so are a title and a header above
    the first pair. A decimal comma is read as a point.
    """
    text = read_whole(path, encoding)
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t,;"') and not line.lstrip(' \t"').startswith("#")
    ]

    def pairs_found(delimiter: str) -> int:
        return sum(_pair(_fields(line, delimiter)) is not None for _, line in lines)

    delimiter = max("\t;, ", key=pairs_found)
    pairs: list[Pair] = []
    begun = False  # after the header or a pair, every row must be a pair
    for number, line in lines:
        fields = _fields(line, delimiter)
        if pair := _pair(fields):
            if re.fullmatch(r"[1-9]\d{0,2},\d{3}", fields[2]) and "." in text:
                raise ValueError(
                    f"{path}, line {number}: the comma in {fields[2]} may mark decimals or"
                    " thousands; write it with a decimal point, or with no comma"
                )
            pairs.append(pair)
            begun = True
        elif begun or not _is_heading(fields):
            raise ValueError(
                f"{path}, line {number}: expected two words and a rating, found {line[:80]!r}"
            )
        elif len(fields) == 3 and _HEADER.search(fields[2]):
            begun = delimiter != " "  # a title may also be three words
        elif len(fields) in (2, 3):  # it may be a faulty pair
            note(f"{path}, line {number}: skipped as a header: {line[:80]!r}")
    if not pairs:
        raise ValueError(f"no pairs in {path}: a row needs three columns: word, word, rating")
    return pairs


_HEADER = re.compile(r"\b(score|rating|mean|sim|human)", re.IGNORECASE)


def _fields(line: str, delimiter: str) -> list[str]:
    line = " ".join(line.split()) if delimiter == " " else line
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]
    fields = [field.strip() for field in row]
    while fields and not fields[-1]:
        fields.pop()
    return fields[1:] if len(fields) == 4 and not fields[0] else fields


def _pair(fields: list[str]) -> Pair | None:
    try:
        a, b, rating = fields
        value = float(rating.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return (as_word(a), as_word(b), value) if a and b and math.isfinite(value) else None


def _is_heading(fields: list[str]) -> bool:
    """A mistyped first pair, such as `cat dog 8.5.`, must not pass for a header."""
    return not (len(fields) == 3 and re.match(r"[-+.]?\d", fields[2]))


def pair_words(pairs: Iterable[Pair]) -> set[str]:
    return {word for a, b, _ in pairs for word in (a, b)}


# === Learning ================================================================


def language_reference() -> list[str]:
    """The tokens of the text that ships with Python, for demos that need no data."""
    from pydoc_data.topics import topics

    return tokenize(" ".join(dict.fromkeys(topics[name] for name in sorted(topics))))


def _new_fly(args: argparse.Namespace, pairs: list[Pair]) -> Fly:
    settings: dict[str, Any] = dict(PAPER) if args.paper else {} if args.files else {"n": 2000}
    for flag, name in _SETTINGS.items():
        if getattr(args, flag) is not None:
            settings[name] = getattr(args, flag)
    fly = Fly(**settings)  # refuses bad settings before the long pass below
    size = args.vocabulary
    if size is None:
        size = 10000 if args.paper else 2000 if args.files else 600
    if size == 0:
        return fly
    for path in args.files:
        if not os.path.isfile(path):
            raise ValueError(f"{path} cannot be read twice; use --vocabulary 0 for one pass")
    vocabulary = most_frequent(_tokens(args, "finding words"), size, keep=pair_words(pairs))
    return Fly(**settings, vocabulary=vocabulary)


def _tokens(args: argparse.Namespace, label: str) -> Iterator[str]:
    if args.files:
        return read_tokens(args.files, args.encoding, label)
    return iter([] if args.load else language_reference())


def _hash_all(fly: Fly, words: Iterable[str]) -> None:
    """Fill the fly's cache while showing progress."""
    words = list(words)
    progress = Progress("hashing", len(words))
    for done, word in enumerate(words, 1):
        fly.hash(word)
        progress.update(done)
    progress.close()


def _learn(fly: Fly, tokens: Iterator[str], t: Fraction | None, every: int | None) -> None:
    def adapt() -> None:
        if t:
            _hash_all(fly, fly.counts)
            note(f"feedback after {read:,} tokens: {len(fly.adapt(t).deletions):,} deletions")

    read = outside = 0
    adapted_at = None
    while block := list(islice(tokens, min(50000, every - read % every) if every else 50000)):
        fly.read(block)
        read += len(block)
        if fly.vocabulary is not None:
            outside += sum(word not in fly.vocabulary for word in block)
        if every and read % every == 0:
            adapt()
            adapted_at = read
    if read:
        note(
            f"read {read:,} tokens, {outside / read:.1%} outside the vocabulary;"
            f" {len(fly.counts):,} words, {fly.n:,} KCs"
        )
    if adapted_at != read:
        adapt()
    if fly.m > fly.n * fly.c:
        note(
            f"warning: {fly.m - fly.n * fly.c:,} contexts came too late to get a connection;"
            " raise --kcs or lower --vocabulary"
        )


# === Questions ===============================================================


def _require_known(fly: Fly, words: Iterable[str], loaded: bool) -> None:
    for word in words:
        if word not in fly.counts:
            message = f"unknown word {word!r}"
            if fly.vocabulary is not None:
                remedy = "train anew with a larger" if loaded else "raise"
                message += f": not in the text, or too rare ({remedy} --vocabulary)"
            if close := difflib.get_close_matches(word, sorted(fly.counts)):
                message += f"; did you mean {', '.join(close)}?"
            raise ValueError(message)


def _similar(fly: Fly, word: str, hidden: set[str], topn: int) -> list[tuple[str, float]]:
    _hash_all(fly, fly.counts)
    ranked = fly.most_similar(word, topn + len(hidden))
    near = [(other, score) for other, score in ranked if other not in hidden and score][:topn]
    print(f"{word}: {', '.join(f'{w} {score:.2f}' for w, score in near) or 'no neighbours'}")
    return near


def _explain(fly: Fly, words: list[str], hidden: set[str], most: int | None = None) -> str:
    contexts = ", ".join(context for context, _ in fly.explain(words, ignore=hidden)[:most])
    return f"{' + '.join(words)}: {contexts or 'no shared characteristic contexts'}"


def _score(fly: Fly, pairs: list[Pair]) -> None:
    known = [pair for pair in pairs if pair[0] in fly.counts and pair[1] in fly.counts]  # R14
    coverage = f"{len(known)} of {len(pairs)} pairs"
    _hash_all(fly, pair_words(known))
    try:
        rho = spearman([fly.similarity(a, b) for a, b, _ in known], [r for _, _, r in known])
    except ValueError:
        unknown = sorted(pair_words(pairs) - fly.counts.keys())
        why = "it needs two different ratings and two different similarities"
        if unknown:
            why += f"; the fly does not know {unknown[0]!r}, for one"
        raise ValueError(f"rho is undefined ({coverage}): {why}") from None
    print(f"rho {rho:.3f} ({coverage})")


def _export(fly: Fly, path: str) -> None:
    if any(re.search(r"[\t\r\n]", word) for word in fly.counts):
        raise ValueError("cannot export: a word holds a tab or a line break")
    _hash_all(fly, fly.counts)
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        for word in fly.counts:
            file.write(f"{word}\t{' '.join(map(str, fly.hash(word)))}\n")


def _answer(fly: Fly, args: argparse.Namespace, pairs: list[Pair]) -> None:
    if args.export:
        _export(fly, args.export)
    _require_known(fly, args.similar + args.explain, bool(args.load))
    tour = not (args.similar or args.explain or pairs or args.export or args.save)
    ranked = sorted(fly.counts, key=lambda word: (-math.fsum(fly.counts[word].values()), word))
    hidden = set(ranked[: min(100, len(ranked) // 20) if args.hide is None else args.hide])
    if hidden and (tour or args.similar or args.explain):
        note(f"leaving the {len(hidden)} most frequent words out of the lists (see --hide)")
    if tour:
        shown = [word for word in ranked if word not in hidden]
        words = sorted(shown[:60], key=lambda word: len(word) < 5)[:4]  # few stop words are long
        if not args.files and not args.load:
            words = [w for w in ("integer", "dictionary", "loop", "raise") if w in shown] or words
        for word in words:
            for nearest, _ in _similar(fly, word, hidden, 5)[:1]:
                print(f"  why {_explain(fly, [word, nearest], hidden, 8)}")
    for word in args.similar:
        _similar(fly, word, hidden, 10)
    if args.explain:
        print(_explain(fly, args.explain, hidden))
    if pairs:
        _score(fly, pairs)


# === The command =============================================================


def _number(text: str) -> Fraction:
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(prog="fruitfly", description=__doc__, allow_abbrev=False)
    parser.add_argument("files", nargs="*", metavar="FILE", help="text: plain, .gz, .bz2 or .xz")
    words: dict[str, Any] = {"nargs": "+", "action": "extend", "type": as_word, "metavar": "WORD"}
    add = parser.add_argument_group("questions").add_argument
    add("--similar", **words, default=[], help="each word's neighbours")
    add("--explain", **words, default=[], help="the characteristic contexts that they share")
    add("--hide", type=int, metavar="N", help="frequent words to leave out (5%%, at most 100)")
    add("--pairs", metavar="FILE", help="Spearman's rho on rows of word, word, rating")
    add("--export", metavar="FILE", help="write each word, a tab, and its winning KCs")
    add = parser.add_argument_group("the fly").add_argument
    add("--paper", action="store_true", help="the paper's size: 40,000 KCs, 10,000 words")
    add("--kcs", type=int, metavar="n", help="Kenyon cells (4000)")
    add("--connections", type=int, metavar="c", help="connections per KC, at most 50 (20)")
    add("--winners", type=_number, metavar="h", help="share of KCs that win (0.08)")
    add("--window", type=int, metavar="N", help="words on each side (5)")
    add("--flatten", choices=["ln", "none", "ppmi"], help="the function f (ln)")
    add("--seed", type=int, metavar="N", help="seed of the wiring (0)")
    add("--vocabulary", type=int, metavar="N", help="most frequent words to keep (2000); 0: all")
    add("--adapt", type=_number, metavar="T", help="feedback with threshold T, at the end")
    add("--every", type=int, metavar="TOKENS", help="and also at this interval")
    add = parser.add_argument_group("files").add_argument
    add("--save", metavar="FILE", help="store the fly")
    add("--load", metavar="FILE", help="go on from a stored fly")
    add("--encoding", default="utf-8", metavar="NAME", help="of the text and pairs (utf-8)")
    args = parser.parse_intermixed_args(argv)

    for flag, least in {"hide": 0, "vocabulary": 0, "adapt": 0, "every": 1}.items():
        if getattr(args, flag) is not None and getattr(args, flag) < least:
            parser.error(f"--{flag} must be at least {least}")
    if args.every and args.adapt is None:
        parser.error("--every needs --adapt")
    if args.load:
        fixed = [flag for flag in (*_SETTINGS, "vocabulary") if getattr(args, flag) is not None]
        if fixed or args.paper:
            parser.error(f"a loaded fly keeps its settings: drop --{[*fixed, 'paper'][0]}")
    return args


def _check_paths(args: argparse.Namespace) -> None:
    """Find now what would otherwise fail, or destroy an input, after minutes of work."""
    for path in args.files:
        os.stat(path)
        if os.path.isdir(path):
            raise ValueError(f"{path} is a folder; name the files in it")
    inputs = [*args.files, args.pairs]
    for path, taken in [(args.save, inputs), (args.export, [*inputs, args.load, args.save])]:
        if path is None:
            continue
        target = Path(path).resolve()
        if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise ValueError(f"cannot write {path}: name a file in a folder that you can write to")
        if any(other and Path(other).resolve() == target for other in taken):
            raise ValueError(f"will not overwrite {path}: this command also uses it")


def _command(argv: Sequence[str] | None) -> None:
    args = _arguments(argv)
    _check_paths(args)
    pairs = read_pairs(args.pairs, args.encoding) if args.pairs else []
    fly = Fly.load(args.load) if args.load else _new_fly(args, pairs)
    if not args.files and not args.load:
        note("no file given: reading Python's language reference (see --help)")
    _learn(fly, _tokens(args, "reading"), args.adapt, args.every)
    if args.save:
        fly.save(args.save)
    _answer(fly, args, pairs)


def main(argv: Sequence[str] | None = None) -> int:
    return run(lambda: _command(argv))


if __name__ == "__main__":
    sys.exit(main())
