"""What the user asks of a fly, and the answers."""

from __future__ import annotations

import difflib
import os
from collections.abc import Collection, Container, Mapping
from types import ModuleType

from fruitfly import Fly, tokenize

from ..common.console import attempt, note
from ..common.corpus import as_word
from ..common.pairs import Pair, pair_words, read_pairs
from ..ports.counts import by_frequency
from .hashing import hash_ahead
from .options import Options
from .record import Record

_DEMO_WORDS = ("integer", "dictionary", "loop", "raise")


class Questions:
    """The words and pairs of one command. A word that is `known` as it was typed stays so."""

    def __init__(self, options: Options, record: Record, fly: Fly, module: ModuleType) -> None:
        asked, targets, self._lesson = options.asked, options.targets, options.lesson
        self._tokenized, self._hide, self._module = bool(record.tokenized), asked.hide, module
        if not (self._tokenized and self._lesson.files):  # there any name may be a word
            _refuse_files_as_words(asked.similar + asked.explain, fly.counts)
        spelling = self._tokenized, fly.counts, module.tokenize
        self.similar = [as_word(word, *spelling) for word in asked.similar]
        self.explain = [as_word(word, *spelling) for word in asked.explain]
        self.pairs: list[Pair] = []
        if asked.pairs:
            self.pairs = read_pairs(
                asked.pairs, asked.pairs_encoding, asked.rating_column, *spelling
            )
        self.rated_words = pair_words(self.pairs)
        self._writes = bool(targets.save or targets.archive or targets.export)
        self._tour = not (self.similar or self.explain or self.pairs or self._writes)
        self._in_text: dict[str, int] = {}  # how often it has the words that are asked about

    # === What cannot be answered =============================================

    def check_ahead(self, fly: Fly, in_text: Mapping[str, int]) -> None:
        """Refuse now the pairs that could give no ρ, and work that would give nothing at all."""
        asked = self.similar + self.explain
        self._in_text = {word: in_text[word] for word in asked if word in in_text}
        admitted = in_text if fly.vocabulary is None else in_text.keys() & fly.vocabulary
        words = {*fly.counts, *admitted}
        if self.pairs and not any(a in words and b in words for a, b, _ in self.pairs):
            raise self._undefined_rho(words)
        if asked and words.isdisjoint(asked) and not (self.pairs or self._writes):
            errors = [self._unknown(fly, word, words) for word in dict.fromkeys(asked)]
            raise ValueError("\nerror: ".join(errors))

    def _knows(self, fly: Fly, word: str) -> bool:
        if word not in fly:
            note(f"error: {self._unknown(fly, word, fly.counts)}")
        return word in fly

    def _unknown(self, fly: Fly, word: str, words: Collection[str]) -> str:
        message = f"unknown word {word!r}: {self._why_unknown(fly, word)}"
        if close := difflib.get_close_matches(word, sorted(words)):
            message += f"; did you mean {', '.join(close)}?"
        return message

    def _why_unknown(self, fly: Fly, word: str) -> str:
        tokens = word.split() if self._tokenized else self._module.tokenize(word)
        if len(tokens) > 1:
            why = f"it is {len(tokens)} tokens ({', '.join(tokens)}), so ask about each"
            is_joined = len(word.split()) == 1
            return why + (", or read a text that joins them with --tokenized" if is_joined else "")
        if not tokens:
            return "it has no letter or digit, and only --tokenized keeps such tokens"
        is_admitted = fly.vocabulary is None or word in fly.vocabulary
        if times := self._in_text.get(word):
            if is_admitted:
                return "the fly was stopped before it came to that word"
            if self._lesson.keep_vocabulary:
                return "it is in the text, but --keep-vocabulary keeps it out"
            return f"its count in the text, {times:,}, is too low; raise --vocabulary"
        if not self._lesson.load:
            return "it is not in the text"
        if is_admitted:
            return "it is in none of the texts that the fly has read"
        return "none of the fly's texts had it among the words that --vocabulary admitted"

    def _undefined_rho(self, words: Collection[str]) -> ValueError:
        known = sum(a in words and b in words for a, b, _ in self.pairs)
        why = "it needs two different ratings and two different similarities"
        if unknown := sorted(word for word in self.rated_words if word not in words):
            why += f"; the fly does not know {unknown[0]!r}, for one"
        return ValueError(f"rho is undefined ({known} of {len(self.pairs)} pairs): {why}")

    # === The answers =========================================================

    def answer(self, fly: Fly) -> bool:
        """Print every answer that there is, and return whether that was all of them."""
        answered: list[bool] = []
        if self._tour or self.similar or self.explain:
            ranked = by_frequency(fly)
            how_many = self._hide
            hidden = set(ranked[: min(100, len(ranked) // 20) if how_many is None else how_many])
            self._advise(fly, hidden)
            if self._tour:
                self._give_tour(fly, [word for word in ranked if word not in hidden], hidden)
            asked = dict.fromkeys(self.similar + self.explain)
            known = {word: self._knows(fly, word) for word in asked}
            answered += known.values()
            for word in filter(known.get, self.similar):
                answered.append(attempt(self._print_neighbours, fly, word, hidden, 10))
            if to_explain := list(filter(known.get, self.explain)):
                answered.append(attempt(self._print_contexts, fly, to_explain, hidden))
        if self.pairs:
            answered.append(attempt(self._print_rho, fly))
        return all(answered)

    def _advise(self, fly: Fly, hidden: set[str]) -> None:
        if hidden:
            note(f"leaving the {len(hidden)} most frequent words out of the lists (see --hide)")
        if (
            fly.f == "ln"
            and (self._tour or self.similar)
            and "weights" not in self._lesson.settings
        ):
            remedy = "train anew with" if self._lesson.load else "add"
            note(
                f"the paper's plain logarithm gives vague neighbours; for better, {remedy} --tuned"
            )

    def _give_tour(self, fly: Fly, shown: list[str], hidden: set[str]) -> None:
        """With no question, show a few frequent words and why each has its nearest."""
        words = sorted(shown[:60], key=lambda word: len(word) < 5)[:4]  # few stop words are long
        if self._lesson.is_demo:
            words = [word for word in _DEMO_WORDS if word in shown] or words
        for word in words:
            for nearest in self._print_neighbours(fly, word, hidden, 5)[:1]:
                print("  why ", end="")
                self._print_contexts(fly, [word, nearest], hidden, most=8)

    def _print_neighbours(self, fly: Fly, word: str, hidden: set[str], topn: int) -> list[str]:
        hash_ahead(fly, fly.counts)
        ranked = fly.most_similar(word, topn + len(hidden))
        near = [(other, score) for other, score in ranked if other not in hidden and score][:topn]
        listed = ", ".join(f"{other} {score:.2f}" for other, score in near)
        print(f"{word}: {listed or 'no neighbours'}")
        return [other for other, _ in near]

    def _print_contexts(
        self, fly: Fly, words: list[str], hidden: set[str], most: int | None = None
    ) -> None:
        listed = ", ".join(context for context, _ in fly.explain(words, ignore=hidden)[:most])
        print(f"{' + '.join(words)}: {listed or 'no shared characteristic contexts'}")

    def _print_rho(self, fly: Fly) -> None:
        hash_ahead(fly, sorted(word for word in self.rated_words if word in fly))
        try:
            rho, known = self._module.evaluate(fly, self.pairs)
        except ValueError:
            raise self._undefined_rho(fly.counts) from None
        print(f"rho {rho:.3f} ({known} of {len(self.pairs)} pairs)")


def _refuse_files_as_words(words: list[str], known: Container[str]) -> None:
    """In `--similar whale novel.txt`, the flag takes the text for a second word."""
    for word in words:
        if word not in known and len(tokenize(word)) > 1 and os.path.isfile(word):
            raise ValueError(
                f"{word} was taken for a word; put files before --similar or --explain"
            )
