"""What the user asks of a fly, and the answers."""

from __future__ import annotations

import argparse
import difflib
import os
from collections.abc import Collection, Container
from types import ModuleType

import fruitfly
from fruitfly import Fly, tokenize

from ..common.console import attempt, note
from ..common.corpus import as_word
from ..common.pairs import pair_words, pairs_from
from ..ports.counts import by_frequency
from .hashing import hash_ahead

_DEMO_WORDS = ("integer", "dictionary", "loop", "raise")


class Questions:
    """The words and pairs of one command. A word that is `known` as it was typed stays so."""

    def __init__(
        self, args: argparse.Namespace, known: Collection[str], module: ModuleType = fruitfly
    ) -> None:
        self._args, self._module = args, module
        _refuse_files_as_words(args, known)
        self.similar = [
            as_word(word, args.tokenized, known, module.tokenize) for word in args.similar
        ]
        self.explain = [
            as_word(word, args.tokenized, known, module.tokenize) for word in args.explain
        ]
        self.pairs = pairs_from(args.pairs, args, known, module) if args.pairs else []
        self._writes = bool(args.save or args.export or getattr(args, "archive", None))
        self._tour = not (self.similar or self.explain or self.pairs or self._writes)

    # === What cannot be answered =============================================

    def check_ahead(self, fly: Fly, words: Collection[str]) -> None:
        """Refuse now what a fly that knows just these words could not answer."""
        if self.pairs and not any(a in words and b in words for a, b, _ in self.pairs):
            raise self._undefined_rho(words)
        if not self._writes:  # otherwise the work is worth doing even so
            for word in self.similar + self.explain:
                self._require_known(fly, word, words)

    def _require_known(self, fly: Fly, word: str, words: Collection[str]) -> None:
        if word in words:
            return
        message = f"unknown word {word!r}"
        tokens = word.split() if self._args.tokenized else self._module.tokenize(word)
        if len(tokens) > 1:
            message += f": it is {len(tokens)} tokens ({', '.join(tokens)}), so ask about each"
            if len(word.split()) == 1:
                message += ", or read a text that joins them with --tokenized"
        elif not tokens:
            message += ": it has no letter or digit, and only --tokenized keeps such tokens"
        elif fly.vocabulary is not None:
            remedy = "train anew with a larger" if self._args.load else "raise"
            message += f": not in the text, or too rare ({remedy} --vocabulary)"
        if close := difflib.get_close_matches(word, sorted(words)):
            message += f"; did you mean {', '.join(close)}?"
        raise ValueError(message)

    def _undefined_rho(self, words: Collection[str]) -> ValueError:
        known = sum(a in words and b in words for a, b, _ in self.pairs)
        why = "it needs two different ratings and two different similarities"
        if unknown := sorted(word for word in pair_words(self.pairs) if word not in words):
            why += f"; the fly does not know {unknown[0]!r}, for one"
        return ValueError(f"rho is undefined ({known} of {len(self.pairs)} pairs): {why}")

    # === The answers =========================================================

    def answer(self, fly: Fly) -> bool:
        """Print every answer that there is, and return whether that was all of them."""
        answered = []
        if self._tour or self.similar or self.explain:
            ranked = by_frequency(fly)
            how_many = self._args.hide
            hidden = set(ranked[: min(100, len(ranked) // 20) if how_many is None else how_many])
            self._advise(fly, hidden)
            if self._tour:
                self._give_tour(fly, [word for word in ranked if word not in hidden], hidden)
            for word in self.similar:
                answered.append(attempt(self._print_neighbours, fly, word, hidden, 10))
            if self.explain:
                answered.append(attempt(self._print_contexts, fly, self.explain, hidden))
        if self.pairs:
            answered.append(attempt(self._print_rho, fly))
        return all(answered)

    def _advise(self, fly: Fly, hidden: set[str]) -> None:
        if hidden:
            note(f"leaving the {len(hidden)} most frequent words out of the lists (see --hide)")
        if fly.f == "ln" and (self._tour or self.similar) and not self._args.tuned:
            remedy = "train anew with" if self._args.load else "add"
            note(
                f"the paper's plain logarithm gives vague neighbours; for better, {remedy} --tuned"
            )

    def _give_tour(self, fly: Fly, shown: list[str], hidden: set[str]) -> None:
        """With no question, show a few frequent words and why each has its nearest."""
        words = sorted(shown[:60], key=lambda word: len(word) < 5)[:4]  # few stop words are long
        if self._args.demo:
            words = [word for word in _DEMO_WORDS if word in shown] or words
        for word in words:
            for nearest in self._print_neighbours(fly, word, hidden, 5)[:1]:
                print("  why ", end="")
                self._print_contexts(fly, [word, nearest], hidden, most=8)

    def _print_neighbours(self, fly: Fly, word: str, hidden: set[str], topn: int) -> list[str]:
        self._require_known(fly, word, fly.counts)
        hash_ahead(fly, fly.counts)
        ranked = fly.most_similar(word, topn + len(hidden))
        near = [(other, score) for other, score in ranked if other not in hidden and score][:topn]
        listed = ", ".join(f"{other} {score:.2f}" for other, score in near)
        print(f"{word}: {listed or 'no neighbours'}")
        return [other for other, _ in near]

    def _print_contexts(
        self, fly: Fly, words: list[str], hidden: set[str], most: int | None = None
    ) -> None:
        for word in words:
            self._require_known(fly, word, fly.counts)
        listed = ", ".join(context for context, _ in fly.explain(words, ignore=hidden)[:most])
        print(f"{' + '.join(words)}: {listed or 'no shared characteristic contexts'}")

    def _print_rho(self, fly: Fly) -> None:
        hash_ahead(fly, sorted(word for word in pair_words(self.pairs) if word in fly))
        try:
            rho, known = self._module.evaluate(fly, self.pairs)
        except ValueError:
            raise self._undefined_rho(fly.counts) from None
        print(f"rho {rho:.3f} ({known} of {len(self.pairs)} pairs)")


def _refuse_files_as_words(args: argparse.Namespace, known: Container[str]) -> None:
    """In `--similar whale novel.txt`, the flag takes the text for a second word."""
    if args.tokenized and args.files:  # then any name may be a word
        return
    for word in args.similar + args.explain:
        if word not in known and len(tokenize(word)) > 1 and os.path.isfile(word):
            raise ValueError(
                f"{word} was taken for a word; put files before --similar or --explain"
            )
