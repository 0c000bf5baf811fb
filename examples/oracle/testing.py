"""Check a Python function or class against the reference, in one call. README.md is the manual."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from fruitfly import Fly, most_frequent

from .cases.made_up_text import made_up_text, made_up_words
from .judging.class_check import check_class
from .judging.function_check import check_function
from .judging.in_process import Options
from .reference import RUNS

_VOCABULARY = 2000  # as for the command line


def assert_same_hashes(
    function: Callable[..., Any],
    *,
    ties: str = "lowest",
    counts: bool = False,
    overlap: float | None = None,
    tokens: Iterable[str] | None = None,
    t: float | Fraction = 2,
    **settings: Any,
) -> None:
    """Raise an AssertionError unless `function(X, M, k)` gives each row's winning KCs.

    X is a list of flattened rows, M is the wiring, and k is the number of winners.

    ties       "lowest" as in the reference, or "any" to accept any KCs tied at the cut
    counts     X holds raw counts, which the function flattens
    overlap    the share of each hash that must be right, on ordinary text
    tokens     a text of your own, in place of a made-up one
    t          the threshold of feedback; with 0, every KC has the same number of PNs
    settings   the arguments of the Fly that reads the text

    >>> def winners(X, M, k):
    ...     for x in X:
    ...         y = [sum(x[i] for i in M_j) for M_j in M]
    ...         strongest = sorted(range(len(y)), key=lambda j: -y[j])[:k]
    ...         yield [j for j in strongest if y[j] > 0]
    >>> assert_same_hashes(winners, tokens="a cat saw a dog".split(), n=50)
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if not callable(function):
        raise TypeError(f"expected a function of X, M and k, not {type(function).__name__}")
    if mismatch := check_function(function, counts, _options(ties, overlap, tokens, t, settings)):
        raise mismatch


def assert_same_fly(
    fly_class: Callable[..., Any],
    *,
    stages: Iterable[str] = tuple(RUNS),
    skip_lives: bool = False,
    ties: str = "lowest",
    overlap: float | None = None,
    tokens: Iterable[str] | None = None,
    t: float | Fraction = 2,
    **settings: Any,
) -> None:
    """Raise an AssertionError unless a class with Fly's methods gives Fly's answers.

    stages       "run" is the paper's fly, "run-wired" is handed its wiring by `rewire`,
                 and "run-tuned" has our own settings and methods too
    skip_lives   leave out the runs as large as real use

    `ties` and `overlap` are as for assert_same_hashes. `settings` hold in every run, so f="ln"
    checks the paper's fly alone. They or `tokens` add a run over a text, with feedback at `t`.
    """
    __tracebackhide__ = True
    if not callable(fly_class):
        raise TypeError(f"expected a class, not an instance of {type(fly_class).__name__}")
    wanted = [stages] if isinstance(stages, str) else list(stages)
    if not wanted or not set(wanted) <= set(RUNS):
        raise ValueError(f"stages must be some of {', '.join(RUNS)}, not {stages!r}")
    if callable(settings.get("f")):
        raise ValueError("f must be given by its name here, and not as a function")
    options = _options(ties, overlap, tokens, t, settings)
    if mismatch := check_class(fly_class, [s for s in RUNS if s in wanted], skip_lives, options):
        raise mismatch


def _options(
    ties: str,
    overlap: float | None,
    tokens: Iterable[str] | None,
    t: float | Fraction,
    settings: dict[str, Any],
) -> Options:
    """Refuse what is wrong in the call itself, so that it is never taken for the port's fault."""
    if ties not in ("lowest", "any"):
        raise ValueError(f'ties must be "lowest" or "any", not {ties!r}')
    if overlap is not None and not 0 < overlap <= 1:
        raise ValueError(f"overlap must be a share above 0 and at most 1, not {overlap}")
    if isinstance(tokens, (str, bytes, os.PathLike, io.IOBase)):
        raise TypeError("tokens must be a list of words, such as fruitfly.tokenize(text) gives")
    Fly(m=1, n=1, c=1).adapt(t)
    is_own = tokens is not None or bool(settings)
    text = made_up_text(made_up_words(1200), 30_000) if tokens is None else list(tokens)

    fly = Fly(**settings)
    ranked = most_frequent(text, len(text))
    if fly.vocabulary is None and "vocabulary" not in settings:
        ranked = ranked[:_VOCABULARY]
    elif fly.vocabulary is not None:
        ranked = [word for word in ranked if word in fly.vocabulary]
    if len(ranked) < 2:
        raise ValueError("the text must have at least two different words of the vocabulary")
    # The fly has used up any of these that was an iterator.
    listed = {key: getattr(fly, key) for key in settings.keys() & {"contexts", "weights"}}
    settings = {**settings, **listed, "vocabulary": ranked}
    return Options(ties == "any", overlap, text, Fraction(str(t)), settings, is_own)
