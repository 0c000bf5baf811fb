"""Train every word model and the fly on one text, and print one table.

With no CORPUS, they read Python's own language reference, with 250 words and 2 epochs.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import (
    add_text_arguments,
    as_word,
    language_reference,
    read_documents,
    read_tokens,
)
from ..common.pairs import add_pairs_arguments, pair_words, pairs_from
from ..common.reporting import print_table, spread
from . import contexts
from .measures import cosine
from .scoring import evaluation
from .scoring.models import GENSIMS, MODELS, Entry, Model, Trainer

_PASSAGE = 100  # words of the vocabulary in a document, unless --lines is given


def _documents(args: argparse.Namespace, wanted: Collection[str]) -> list[list[str]]:
    """The start of the corpus, without the words that are outside the vocabulary."""
    if not args.corpus:
        source = iter([language_reference()])
    elif args.lines:
        source = read_documents(args.corpus, args.encoding, tokenized=args.tokenized)
    else:
        tokens = read_tokens(args.corpus, args.encoding, tokenized=args.tokenized)
        source = iter([list(islice(tokens, args.tokens))])
    texts, size = [], 0
    while size < args.tokens and (text := next(source, None)):
        texts.append(text[: args.tokens - size])
        size += len(texts[-1])
    words = args.vocabulary or (2000 if args.corpus else 250)
    known = set(most_frequent(chain.from_iterable(texts), words, keep=wanted))
    limit = " (see --tokens)" if size == args.tokens else ""
    note(f"{size:,} tokens{limit}, {len(known):,} words")
    texts = [[word for word in text if word in known] for text in texts]
    if args.lines:
        return texts
    return [texts[0][k : k + _PASSAGE] for k in range(0, len(texts[0]), _PASSAGE)]


Column = Callable[..., str]  # takes a Model for each seed


def _columns(args: argparse.Namespace) -> tuple[list[tuple[str, Column]], set[str]]:
    """The columns that judge a model, and the words that they ask about."""

    def scored(path: str, judge: Callable[..., evaluation.Score], items: list[Any]) -> None:
        def cell(*models: Model) -> str:
            try:
                scores = [judge(model.similarity, model.vectors, items) for model in models]
            except ValueError as error:
                note(f"  no score on {path}: {error}")
                return "undefined"
            values, covered = zip(*scores)
            return f"{spread(values)} ({min(covered)}/{len(items)})"

        unit = "ρ" if judge is evaluation.rated_pairs else "accuracy"
        columns.append((f"{unit} on {Path(path).name}", cell))

    columns: list[tuple[str, Column]] = []
    wanted = set(args.similar)
    for path in args.pairs:
        pairs = pairs_from(path, args)
        wanted |= pair_words(pairs)
        scored(path, evaluation.rated_pairs, pairs)
    for path in args.analogies:
        encoding = args.pairs_encoding or args.encoding
        questions = evaluation.read_analogies(path, encoding, args.tokenized)
        scored(path, evaluation.analogies, questions)
    return columns, wanted


def _neighbours(word: str, topn: int) -> tuple[str, Column]:
    def cell(model: Model, *other_seeds: Model) -> str:
        if word not in model.vectors:
            return "no vector"
        among = model.vectors.keys() - contexts.STOP_WORDS
        return ", ".join(evaluation.nearest(model.similarity, among, word, topn))

    return f"nearest to {word}", cell


def _trained(entry: Entry, trainer: Trainer) -> tuple[Model, float]:
    """The model, less any word that it has nothing for, and its CPU time."""
    start = time.process_time()
    try:
        vectors, measure = entry.train(trainer)
    except ValueError as error:  # a text too small for one model may do for the others
        note(f"  {entry.name} cannot be trained: {error}")
        vectors, measure = {}, cosine
    seconds = time.process_time() - start
    usable = {w: v for w, v in vectors.items() if (any(v) if measure is cosine else v)}
    return Model(usable, measure), seconds


def _row(entry: Entry, trainers: list[Trainer], columns: list[tuple[str, Column]]) -> list[str]:
    needed = trainers if entry.is_seeded else trainers[:1]
    models, seconds = zip(*(_trained(entry, trainer) for trainer in needed))
    sizes = [len(vector) for model in models for vector in model.vectors.values()]
    size = f"{fmean(sizes):,.0f}" if sizes else "not trained"
    cells = [cell(*models) for _, cell in columns]
    verdicts = entry.incremental, entry.interpretable
    return [entry.name, *cells, f"{fmean(seconds):.1f}", size, *verdicts]


def _model_names(text: str) -> list[str]:
    names = [name.strip() for name in text.lower().split(",")]
    for name in names:
        if name not in MODELS:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(MODELS)}")
    return list(dict.fromkeys(names))


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="text files, read in order")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--pairs", **many, metavar="FILE", help="rated pairs; may be repeated")
    add("--analogies", **many, metavar="FILE", help="four words a line")
    add("--similar", **many, metavar="WORD", help="show its neighbours")
    add("--neighbours", type=int, default=3, metavar="N", help="how many to show (3)")
    add("--models", type=_model_names, default=MODELS, metavar="A,B", help=", ".join(MODELS))
    add("--lines", action="store_true", help=f"a document is a line, not {_PASSAGE} words")
    add("--tokens", type=int, default=2 * 10**6, metavar="N", help="read at most these (2000000)")
    add("--vocabulary", type=int, metavar="N", help="most frequent words to keep (2000)")
    add("--dimensions", type=int, default=32, metavar="N", help="of the fitted models (32)")
    add("--epochs", type=int, metavar="N", help="of word2vec (3); other fits have more")
    add("--seeds", type=int, default=1, metavar="N", help="give the mean and range of these (1)")
    add("--gensim", action="store_true", help="add gensim's word2vec, with the same settings")
    add_text_arguments(parser, lines=False)
    add_pairs_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    for flag in "tokens", "vocabulary", "dimensions", "epochs", "seeds", "neighbours":
        if getattr(args, flag) is not None and getattr(args, flag) < 1:
            parser.error(f"--{flag} must be at least 1")
    if args.lines and not args.corpus:
        parser.error("--lines needs a CORPUS")
    if args.gensim and not find_spec("gensim"):
        parser.error("--gensim needs gensim: pip install gensim")
    if args.gensim and GENSIMS.keys().isdisjoint(args.models):
        parser.error("--gensim needs skip-gram or cbow among --models")
    args.similar = [as_word(word, args.tokenized) for word in args.similar]
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    columns, wanted = _columns(args)
    epochs = args.epochs or (3 if args.corpus else 2)
    documents = _documents(args, wanted)
    trainers = [Trainer(documents, args.dimensions, epochs, seed) for seed in range(args.seeds)]
    frequency = Counter(trainers[0].tokens)
    for word in args.similar:
        if word not in frequency:
            raise ValueError(f"unknown word {word!r}: it is not in the text")
    if wanted and not wanted & frequency.keys():
        raise ValueError(f"the text has no word of the pairs, such as {min(wanted)!r}")
    shown = args.similar
    if not columns and not shown:
        ranked = [word for word, _ in frequency.most_common() if word not in contexts.STOP_WORDS]
        shown = (ranked or list(frequency))[:2] if args.corpus else ["integer", "exception"]
    columns += [_neighbours(word, args.neighbours) for word in shown]
    costs = ["CPU s", "numbers per word", "incremental", "interpretable"]
    rows = [["model", *(name for name, _ in columns), *costs]]
    tables = [MODELS, GENSIMS] if args.gensim else [MODELS]
    entries = [table[name] for name in args.models for table in tables if name in table]
    try:
        for number, entry in enumerate(entries, 1):
            note(f"{number} of {len(entries)}: {entry.name}")
            rows.append(_row(entry, trainers, columns))
    finally:  # Ctrl-C during a slow model must not lose the finished ones
        print_table(rows)


if __name__ == "__main__":
    sys.exit(run(main))
