"""Measure hashes of words in context against people's ratings, with a real BERT beside them.

The first, third, fifth... pairs of the file choose each model's settings, and the others
are reported on.
"""

from __future__ import annotations

import argparse
import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import mul
from pathlib import Path
from statistics import fmean, quantiles
from typing import TYPE_CHECKING, NamedTuple

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, SplitMix64, connect, cosine, spearman

from ..common.console import Parser, run
from ..common.corpus import as_word, find_files
from ..common.reporting import print_table, spread, with_progress
from .fixed_fly import add_corpus_arguments, read_corpus, splitter
from .in_context import Occurrences
from .rated_passages import Occurrence, RatedPair, read_rated_passages

if TYPE_CHECKING:
    from .bert import Bert

_BERT = "distilbert/distilbert-base-uncased"
_SHARES = 0.25, 0.5, 0.75
_DRAWS = 500  # of the bootstrap

_Pairs = Sequence[RatedPair]
_Hasher = Callable[[Occurrence, float], list[int]]  # also takes the sentence's share
_Vector = Sequence[float]
_Layers = list[list[tuple[_Vector, _Vector]]]  # for each layer, the two vectors of each pair


class _Row(NamedTuple):
    name: str
    runs: list[list[float]]  # for each seed, the similarity of each reported pair
    bytes: int  # for one occurrence


def _rho(similarities: Sequence[float], pairs: _Pairs) -> float:
    return spearman(similarities, [pair.rating for pair in pairs])


# === The fly ===


def _fly_similarities(fly: Fly, pairs: _Pairs, hash_of: _Hasher, share: float) -> list[float]:
    """A pair with an unknown word gets the mean of the rest, so that all models face all pairs."""
    known = {}
    for k, (first, second, _) in enumerate(with_progress("hashing", pairs)):
        if first.word in fly and second.word in fly:
            known[k] = cosine(hash_of(first, share), hash_of(second, share))
    if not known:
        raise ValueError("in one half of the pairs, the corpus has both words of none")
    mean = fmean(known.values())
    return [known.get(k, mean) for k in range(len(pairs))]


def _with_other_passages(pairs: _Pairs) -> list[RatedPair]:
    """A control: every word keeps its rating, but stands in some other word's passage."""
    firsts, seconds = [pair.first for pair in pairs], [pair.second for pair in pairs]
    others = iter(random.Random(0).sample(firsts + seconds, 2 * len(pairs)))
    return [
        RatedPair(next(others)._replace(word=a.word), next(others)._replace(word=b.word), rating)
        for a, b, rating in pairs
    ]


def _best_share(fly: Fly, pairs: _Pairs, hash_of: _Hasher) -> float:
    rho = {share: _rho(_fly_similarities(fly, pairs, hash_of, share), pairs) for share in _SHARES}
    best = max(rho, key=rho.__getitem__)
    print(f"The sentence's share is {best}, chosen with ρ = {rho[best]:.3f}.", flush=True)
    return best


def _hasher(fly: Fly, split: Callable[[str], list[str]]) -> _Hasher:
    """`Occurrences.hash` for a passage that is not yet cut into words."""
    occurrences = Occurrences(fly)

    def hash_of(occurrence: Occurrence, share: float) -> list[int]:
        before, after = split(occurrence.before), split(occurrence.after)
        return occurrences.hash([*before, occurrence.word, *after], len(before), share)

    return hash_of


def _fly_rows(args: argparse.Namespace, pairs: _Pairs) -> Iterator[_Row]:
    def spelt(occurrence: Occurrence) -> Occurrence:
        return occurrence._replace(word=as_word(occurrence.word, args.tokenized))

    def row(name: str, rated: _Pairs, hash_of: _Hasher) -> _Row:
        runs = []
        for seed in range(args.seeds):  # the counts do not depend on it, so only the wiring is new
            fly.rewire(connect(fly.m, fly.n, fly.c, SplitMix64(seed)))
            runs.append(_fly_similarities(fly, rated, hash_of, share))
        return _Row(name, runs, math.ceil(fly.n / 8))

    pairs = [RatedPair(spelt(first), spelt(second), rating) for first, second, rating in pairs]
    choosing, reported = pairs[0::2], pairs[1::2]
    fly = read_corpus(args, keep={o.word for pair in pairs for o in (pair.first, pair.second)})
    known = sum(first.word in fly and second.word in fly for first, second, _ in reported)
    print(f"The fly knows both words of {known:,} reported pairs.")
    share = _best_share(fly, choosing, _hasher(fly, splitter(args)))
    yield row("the fly, fixed hashes", reported, lambda occurrence, _: fly.hash(occurrence.word))
    yield row("the fly, in context", reported, _hasher(fly, splitter(args)))
    control = _with_other_passages(reported)
    yield row("the fly, in a wrong context", control, _hasher(fly, splitter(args)))


# === BERT ===


def _load_bert(name: str) -> Bert:
    try:
        from .bert import Bert
    except ImportError as error:
        raise ValueError(f'--bert needs the extra "bert", with transformers: {error}') from None
    return Bert(name)


def _cosine_about(centre: _Vector, u: _Vector, v: _Vector) -> float:
    u, v = ([x - middle for x, middle in zip(vector, centre)] for vector in (u, v))
    return float(sum(map(mul, u, v)) / (math.hypot(*u) * math.hypot(*v)))


def _bert_rows(bert: Bert, pairs: _Pairs) -> Iterator[_Row]:
    """BERT may choose its layer, and whether to take off the mean that all its vectors share."""

    def encoded(half: _Pairs) -> _Layers:
        by_pair = [zip(bert.layers(a), bert.layers(b)) for a, b, _ in with_progress("BERT", half)]
        return [list(layer) for layer in zip(*by_pair)]

    def similarities(half: _Layers, setting: tuple[int, bool]) -> list[float]:
        layer, centred = setting
        centre = means[layer] if centred else [0.0] * len(means[layer])
        return [_cosine_about(centre, u, v) for u, v in half[layer]]

    choosing = encoded(pairs[0::2])
    means = [list(map(fmean, zip(*(v for two in layer for v in two)))) for layer in choosing]
    settings = product(range(len(choosing)), [False, True])
    rho = {each: _rho(similarities(choosing, each), pairs[0::2]) for each in settings}
    layer, centred = best = max(rho, key=rho.__getitem__)
    how = f"{layer} of {len(choosing) - 1}, {'centred' if centred else 'not centred'}"
    print(f"Its layer is {how}, chosen with ρ = {rho[best]:.3f}.", flush=True)

    yield _Row("BERT", [similarities(encoded(pairs[1::2]), best)], 4 * len(means[layer]))


# === The table ===


def _rho_on(row: _Row, pairs: _Pairs, places: Sequence[int]) -> list[float]:
    """For each seed, ρ on the pairs at these places."""
    return [_rho([run[k] for k in places], [pairs[k] for k in places]) for run in row.runs]


def _spread(row: _Row, pairs: _Pairs, places: Sequence[int]) -> str:
    try:
        return spread(_rho_on(row, pairs, places))
    except ValueError:  # as when a fixed hash meets itself, and every similarity is 1
        return "undefined"


def _lead(row: _Row, other: _Row, pairs: _Pairs) -> str:
    """A 95% interval for the difference in ρ, from drawing the pairs again and again."""
    rng, leads = random.Random(0), []
    for _ in range(_DRAWS):
        places = rng.choices(range(len(pairs)), k=len(pairs))
        try:
            leads.append(fmean(_rho_on(row, pairs, places)) - fmean(_rho_on(other, pairs, places)))
        except ValueError:
            return "too few pairs"
    low, *_, high = quantiles(leads, n=40)
    return f"{low:+.3f} to {high:+.3f}"


def _print_table(rows: Sequence[_Row], pairs: _Pairs) -> None:
    same = [k for k, (a, b, _) in enumerate(pairs) if a.word.lower() == b.word.lower()]
    header = ["model", f"ρ on {len(pairs):,} pairs", "lead over the fly in context"]
    header += [f"ρ on the {len(same):,} with one word twice", "bytes each"]
    lines = [header]
    for row in rows:
        lead = "" if row is rows[1] else _lead(row, rows[1], pairs)
        everywhere, twice = _spread(row, pairs, range(len(pairs))), _spread(row, pairs, same)
        lines.append([row.name, everywhere, lead, twice, f"{row.bytes:,}"])
    print_table(lines)


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files for the fly to learn from")
    add("--pairs", required=True, metavar="FILE", help="rated passages, in the format of SCWS")
    add("--pairs-encoding", metavar="NAME", help="if it differs from --encoding")
    add("--bert", action="store_true", help=f"add {_BERT}, which is downloaded")
    add("--model", metavar="NAME", help="add this BERT instead: a folder, or a name on the hub")
    add("--seeds", type=int, default=3, metavar="N", help="of the fly's wiring (3)")
    add_corpus_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    if args.seeds < 1:
        parser.error("--seeds must be at least 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    find_files([*args.corpus, args.pairs])  # all that can be refused is, before the long work
    pairs = read_rated_passages(args.pairs, args.pairs_encoding or args.encoding)
    if any(len({pair.rating for pair in half}) < 2 for half in (pairs[0::2], pairs[1::2])):
        raise ValueError("each half of the pairs needs at least two different ratings")
    bert = _load_bert(args.model or _BERT) if args.bert or args.model else None
    rows = list(_fly_rows(args, pairs))
    try:
        if bert:
            rows += _bert_rows(bert, pairs)
    finally:  # Ctrl-C during BERT must not lose the fly's rows
        _print_table(rows, pairs[1::2])


if __name__ == "__main__":
    sys.exit(run(main))
