"""Measure how well the fly and SimHash keep a word's neighbours, for the page why.md.

With no CORPUS, the words come from Python's own language reference.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, note, run
from ..common.corpus import add_text_arguments, language_reference, read_tokens
from ..common.reporting import print_table, spread
from . import lsh
from .search import Search, ablations, equal_simhashes, word_inputs

_FLATTENINGS = "ppmi", "ln"
_EXPANSION = 4  # KCs for each PN
_OVERLAP, _COSTS = "why-overlap.svg", "why-costs.svg"


def _methods(m: int, seed: int) -> dict[str, lsh.Method]:
    """The rows of the table."""
    n = _EXPANSION * m
    rivals = {
        f"SimHash, equal {cost}": lsh.simhash(m, bits, seed)
        for cost, bits in equal_simhashes(m, n).items()
    }
    return {**ablations(m, n, seed), **rivals}


def _print_table(searches: dict[str, Search], seeds: int) -> None:
    by_seed = [_methods(searches["ppmi"].m, seed) for seed in range(seeds)]
    rows = [["method", "stored bits", "operations", *(f"kept, with {f}" for f in searches)]]
    for name, method in by_seed[0].items():
        note(name)
        rows.append([name, f"{method.stored_bits:,}", f"{method.operations:,}"])
        for search in searches.values():
            rows[-1].append(spread([search.kept(methods[name]) for methods in by_seed], ".0%"))
    rows.append(["chance", "", "", *(f"{search.chance:.0%}" for search in searches.values())])
    print_table(rows)


def _overlaps(search: Search, seeds: int) -> dict[float, list[float]]:
    """All the seeds' pairs together. A cosine that few pairs have is left out."""
    flies = (lsh.fly(search.m, _EXPANSION * search.m, seed=seed) for seed in range(seeds))
    by_seed = [search.overlaps(fly) for fly in flies]
    common = [cosine for cosine, pairs in by_seed[0].items() if len(pairs) >= 5]
    return {cosine: [x for overlaps in by_seed for x in overlaps[cosine]] for cosine in common}


def _curves(search: Search, seeds: int) -> dict[str, dict[str, dict[int, list[float]]]]:
    """For each kind of cost and each method: what it spends, and what each seed then keeps."""

    @cache
    def kept(make: Callable[..., lsh.Method], size: int) -> list[float]:
        note(f"for the picture: {make.__name__} of size {size:,}")
        return [search.kept(make(search.m, size, seed=seed)) for seed in range(seeds)]

    curves: dict[str, dict[str, dict[int, list[float]]]] = {}
    for n in (_EXPANSION * search.m // part for part in (8, 4, 2, 1)):
        fly = lsh.fly(search.m, n)
        spent = {"active bits": lsh.winners(n), "stored bits": n, "operations": fly.operations}
        for cost, amount in spent.items():
            panel = curves.setdefault(cost, {"the fly": {}, "SimHash": {}})
            panel["the fly"][amount] = kept(lsh.fly, n)
            panel["SimHash"][amount] = kept(lsh.simhash, equal_simhashes(search.m, n)[cost])
    return curves


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="text files, read in order")
    add("--tokens", type=int, default=2 * 10**6, metavar="N", help="read at most these (2000000)")
    add("--words", type=int, default=500, metavar="N", help="content words to keep (500)")
    add("--seeds", type=int, default=3, metavar="N", help="of each method's wiring (3)")
    add("--pictures", type=Path, metavar="DIR", help="draw the page's two here, with matplotlib")
    add_text_arguments(parser, lines=False)
    args = parser.parse_intermixed_args(argv)
    for flag, least in ("tokens", 1), ("words", 20), ("seeds", 1):
        if getattr(args, flag) < least:
            parser.error(f"--{flag} must be at least {least}")
    if args.pictures and not find_spec("matplotlib"):
        parser.error("--pictures needs matplotlib: pip install matplotlib")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    if args.pictures:
        from ..common import plots

        plots.check_picture(args.pictures / _OVERLAP)
        plots.check_picture(args.pictures / _COSTS)
    text = read_tokens(args.corpus, args.encoding, tokenized=args.tokenized)
    tokens = list(islice(text if args.corpus else language_reference(), args.tokens))
    inputs = {f: word_inputs(tokens, args.words, f) for f in _FLATTENINGS}
    size = min(map(len, inputs.values()))
    if size < 20:
        raise ValueError(f"this needs 20 content words with contexts, and the text has {size}")
    note(f"{len(tokens):,} tokens, {size:,} words")
    searches = {f: Search(inputs[f]) for f in _FLATTENINGS}
    _print_table(searches, args.seeds)
    if args.pictures:
        overlaps = {f: _overlaps(search, args.seeds) for f, search in searches.items()}
        plots.overlap(args.pictures / _OVERLAP, overlaps, chance=lsh.H)
        costs = _curves(searches["ppmi"], args.seeds)
        plots.curves(args.pictures / _COSTS, costs, "share of true neighbours kept")


if __name__ == "__main__":
    sys.exit(run(main))
