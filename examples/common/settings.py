"""The flags that describe a fly, for every script that makes one."""

from __future__ import annotations

import argparse
from fractions import Fraction
from typing import Any

from fruitfly import PAPER, TUNED, Fly, distance_weights

VOCABULARY = 2000  # words, unless a flag says otherwise
_KEYWORDS = {  # flag -> the argument of Fly
    "kcs": "n",
    "connections": "c",
    "winners": "h",
    "window": "window",
    "flatten": "f",
    "seed": "seed",
    "growth": "growth",
}


def add_fly_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags. One that is not given is None, or False if it takes no value."""
    add = parser.add_argument_group("the fly").add_argument
    add("--tuned", action="store_true", help="our best settings; other flags override them")
    add("--paper", action="store_true", help="the paper's size: 40,000 KCs, 10,000 words")
    add("--kcs", type=int, metavar="n", help="Kenyon cells (4000)")
    add("--connections", type=int, metavar="c", help="connections per KC, at most 50 (20)")
    add("--winners", type=exact_number, metavar="h", help="share of KCs that win (0.08)")
    add("--window", type=int, metavar="N", help="words on each side (5)")
    add("--flatten", choices=["ln", "none", "ppmi", "surprise"], help="the function f (ln)")
    add("--growth", choices=["richest", "random"], help="the PN that a full KC gives up (richest)")
    add("--seed", type=int, metavar="N", help="seed of the wiring (0)")
    add("--vocabulary", type=int, metavar="N", help="most frequent words to keep (2000); 0: all")
    add("--adapt", type=exact_number, metavar="T", help="feedback at the end, with T such as 2")
    add("--every", type=int, metavar="TOKENS", help="and also at this interval; 0: never")


def exact_number(text: str) -> Fraction:
    try:
        exponent = int(text.lower().partition("e")[2] or 0)
        if abs(exponent) <= 100:  # Fraction would write out all the zeros
            return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None
    raise argparse.ArgumentTypeError(f"the exponent of {text!r} must be from -100 to 100")


def check_fly_arguments(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Refuse the values that Fly itself never sees."""
    for flag in "vocabulary", "adapt", "every":
        if (getattr(args, flag) or 0) < 0:
            parser.error(f"--{flag} must be at least 0")
    if not getattr(args, "load", None):  # a stored fly may have both, and 0 turns either off
        args.every = args.every or None
        if args.every and args.adapt is None:
            parser.error("--every needs --adapt")


def given_settings(args: argparse.Namespace) -> list[str]:
    """The flags given that are fixed at a fly's birth, as --adapt and --every are not."""
    flags = [flag for flag in (*_KEYWORDS, "vocabulary") if getattr(args, flag) is not None]
    flags += [flag for flag in ("paper", "tuned") if getattr(args, flag)]
    return [f"--{flag}" for flag in flags]


def fly_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments for Fly, all but its vocabulary. What no flag sets is left out."""
    settings: dict[str, Any] = {}
    if args.paper:
        settings.update(PAPER)
    if args.tuned:
        settings.update(TUNED)
    for flag, keyword in _KEYWORDS.items():
        if getattr(args, flag) is not None:
            settings[keyword] = getattr(args, flag)
    if args.tuned and args.window is not None:
        Fly(m=1, n=1, c=1, window=args.window)  # refuses a huge window before we weight it
        settings["weights"] = distance_weights(args.window)
    return settings


def vocabulary_size(args: argparse.Namespace, default: int = VOCABULARY) -> int:
    """How many of the most frequent words to keep. 0 means all."""
    if args.vocabulary is not None:
        return int(args.vocabulary)
    return 10000 if args.paper else default
