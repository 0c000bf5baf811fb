"""gensim's word2vec on a corpus. It imports no fly, so a change to one never retrains it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..common.console import Progress
from ..common.timing import seconds

if TYPE_CHECKING:
    from .workspace import Corpus

_SENTENCE = 10000  # the longest that gensim takes


class _Sentences:
    """A text that gensim can go through once per epoch, with progress."""

    def __init__(self, text: Corpus, epochs: int) -> None:
        self._text = text
        self._done = 0
        self._progress = Progress("word2vec", epochs * len(text))

    def __iter__(self) -> Iterator[list[str]]:
        for start in range(0, len(self._text), _SENTENCE):
            sentence = self._text.tokens(start, start + _SENTENCE)
            yield sentence
            self._done += len(sentence)
            self._progress.update(self._done)


def _untrained(text: Corpus, settings: dict[str, Any]) -> Any:
    """A model that knows the text's words. Whatever `settings` leave out is gensim's default.

    It has one worker, because several would give another result on every run.
    """
    from gensim.models import Word2Vec

    model = Word2Vec(**settings, min_count=1, workers=1, seed=1)
    model.build_vocab_from_freq({word: n for word, n in text.frequency.items() if n})
    return model


def _train(model: Any, text: Corpus) -> None:
    model.train(_Sentences(text, model.epochs), total_words=len(text), epochs=model.epochs)


def trained(
    text: Corpus, settings: dict[str, Any], words: list[str], more: int = 0
) -> dict[str, Any]:
    """Train on the text. Each of the words that it has gets a vector as a word and as a context.

    The last of the CPU times is that of training once more, on the text's first `more` tokens.
    """
    model = _untrained(text, settings)
    training = seconds(_train, model, text)
    rows = {word: model.wv.get_index(word) for word in words if word in model.wv}
    return {
        "as words": {word: model.wv.vectors[row].tolist() for word, row in rows.items()},
        "as contexts": {word: model.syn1neg[row].tolist() for word, row in rows.items()},
        "bytes": model.wv.vectors[0].nbytes,
        "seconds": training,
        "seconds for more": seconds(_train, model, text.first(more)) if more else None,
    }
