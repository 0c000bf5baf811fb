"""Explain an exception to a beginner: the line, what Python means, and the values there."""

from __future__ import annotations

import contextlib
import difflib
import linecache
import re
import traceback
from types import FrameType

from .answers import shown
from .limits import is_students

# The first pattern that is found in "Kind: message" gives the explanation. \1 is its first group.
_MEANINGS = {
    r"^UnboundLocalError: .*'(\w+)'": r"`\1` is used before this function has given it a value."
    " Is it set only in a branch or a loop that did not run, or only outside the function?",
    r"^ModuleNotFoundError": "That module is not installed here. Every exercise can be done"
    " with plain Python.",
    r"module 'math' has no attribute 'ln'": "In Python, ln is called math.log.",
    r"^AttributeError: module '(\w+)' has no attribute '(\w+)'": r"The module \1 has no `\2`.",
    r"NoneType": "A value there is None. That is what .sort(), .append(), .update() and shuffle"
    " return, and .get() for a missing key, and a function that has no `return`.",
    r"^AttributeError: '(\w+)' object has no attribute '(\w+)'": r"It uses .\2 on a value of"
    r" type \1, which has no such thing. Is that value what you think it is?",
    r"slice indices must be|'(Fraction|float)' object cannot be interpreted as an integer": "A"
    " count or the end of a slice must be an int, and here it is not. A product with a Fraction is"
    " not an int, nor is the result of /. Round it first.",
    r"'(\w+)' object cannot be interpreted as an integer": r"It gives a \1 where a whole number is"
    " needed. For the places of a list, write range(len(...)).",
    r"(list|tuple|string) indices must be integers": r"It indexes a \1 with something that is not"
    " one whole number. A loop `for item in ...` gives the items themselves, not their places.",
    r"operand type\(s\) for \^": "In Python, ^ is not a power. Write ** for that.",
    r"operand type\(s\) for [-&|]: 'list' and 'list'": "Lists have no -, & or |. Sets do.",
    r"can't multiply sequence": "It multiplies a whole list or string, but * only repeats those."
    " Do you mean each number in it, or its len?",
    r"can only concatenate (\w+) \(not \"(\w+)\"\)": r"It adds a value of type \2 to a whole \1."
    r" + can only join two of a kind, and does not reach the items inside.",
    r"operand type\(s\) for (\S+).*: '(\w+)' and '(\w+)'": r"It uses \1 on values of type \2 and"
    r" \3, which Python cannot do. Is one a whole collection, where you meant an item or its len?",
    r"'(\S+)' not supported between instances of '(\w+)' and '(\w+)'": r"It compares values of"
    r" type \2 and \3, which Python cannot do. Is each what you think it is?",
    r"must be real number, not (\w+)": r"It gives a \1 to a function that takes one number.",
    r"'(int|float|Fraction)' object is not callable": "It calls a number as if it were a function."
    " Is a * missing before a bracket, or has a variable taken the name of a function such as sum?",
    r"'(\w+)' object is not callable": r"It calls a \1 as if it were a function. An item is looked"
    " up with square brackets.",
    r"'(\w*(?:function|method)\w*)' object is not|type '\w*(function|method)": "It uses a function"
    " itself, where its result is needed. A function is called with round brackets.",
    r"'(int|float)' (?:object )?is not (?:iterable|a container)": "It treats one number as a"
    " collection: in a `for`, after `in`, in sum or max, or by adding it to a list with +=.",
    r"'(int|float)' object is not subscriptable|type '(int|float)' has no len": "It treats one"
    " number as a list or a dict.",
    r"'(\w+)' object is not subscriptable": r"It indexes a value of type \1, which has no places."
    " Make a list of it first.",
    r"unhashable type: 'slice'|^KeyError: slice": "It takes a slice of a dict, not of a list.",
    r"unhashable type: '(\w+)'": r"It uses a whole \1 as a dict's key or in a set.",
    r"values to unpack": "An item there does not have as many parts as you have names for it.",
    r"cannot unpack": "An item there is a single value, and you have several names for it."
    " enumerate gives each item with its place.",
    r"Population must be a sequence": "sample draws from a list or a range, such as range(m).",
    r"Sample larger than population": "It asks for more different items than there are to draw.",
    r"math domain error|expected a (positive|nonnegative) input": "It takes the logarithm of 0 or"
    " less, or the root of a negative number. Neither has a value.",
    r"not in list": "It looks for an item that is not in the list. Ask with `in` first.",
    r"is (an )?empty|at least one data point": "It needs at least one item, and there is none.",
    r"^ZeroDivisionError": "It divides by something that is 0 for this input.",
    r"list assignment index out of range": "It stores at a place that the list does not have yet."
    " Use append, or make the list long enough first.",
    r"^IndexError": "It asks for a place beyond the ends of a list.",
    r"^KeyError: (.*)": r"It looks up \1 in a dict that has no such key. If the key can be missing,"
    " use .get, or make its entry before you add to it.",
    r"changed size during iteration": "It adds or removes keys while it loops over the same dict"
    " or set. Build a new one.",
    r"a submission may not": "While it is marked, your code can use only the files that you hand"
    " in and those of the handout.",
    r"^RecursionError": "The function calls itself without end.",
    r"^(EOFError|StdinNotImplementedError)": "It asks for input. Use the function's arguments.",
    r"^TypeError: (\S+)\(\) (takes|missing|got)": r"The arguments do not fit what \1 takes.",
}
_IMPORTS = {
    **{name: f"import {name}" for name in "math random statistics copy collections heapq".split()},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict")},
    "Fraction": "from fractions import Fraction",
    "np": "import numpy as np",
}
_OWNERS = {
    "math": "log log1p log2 log10 sqrt ceil floor exp",
    "rng": "sample randint randrange choices shuffle",
    "statistics": "pstdev stdev",
    "copy": "deepcopy",
}


def students_line(error: BaseException) -> tuple[FrameType, int] | None:
    """The last line of the student's own code that the exception passed through."""
    passed = traceback.walk_tb(error.__traceback__)
    own = [(frame, number) for frame, number in passed if is_students(frame.f_code.co_filename)]
    return own[-1] if own else None


def explain(error: BaseException) -> list[str]:
    """Sentences on where it happened, what it means, and what more can be said."""
    kind = type(error).__name__
    found = students_line(error)
    if not found:
        meaning = "Keep the `def` line as it came." if isinstance(error, TypeError) else ""
        return [f"Calling your function raised {kind}.", meaning]
    frame, number = found
    line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
    where = f"Line {number}{f', `{line}`,' if line else ''} raised {kind}."
    if type(error) is NameError and (name := re.search(r"name '(\w+)' is not", str(error))):
        return [where, _unknown_name(name[1], frame)]
    meaning = _missing_place(line, frame) if isinstance(error, IndexError) else ""
    meaning = meaning or _meaning(f"{kind}: {error}"[:300])
    first, *more = re.split(r"(?<=\.) (?=[A-Z])", meaning)
    if "unpack" in str(error) and _loops_over_a_dict(line, error):
        more = ["A loop over a dict gives only keys, and .items() gives pairs."]
    return [where, first, *more, _values(line, frame, isinstance(error, ZeroDivisionError))]


def _loops_over_a_dict(line: str, error: BaseException) -> bool:
    names = re.findall(r"\bin (\w+)", line)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(isinstance(frame.f_locals.get(name), dict) for frame in frames for name in names)


def _missing_place(line: str, frame: FrameType) -> str:
    """Find the `items[place]` that fails. Only names and arithmetic are worked out again."""
    for name, index in re.findall(r"(?<![.\w])(\w+)\[([\w +*-]+)\]", line):
        items = frame.f_locals.get(name)
        with contextlib.suppress(Exception):
            place = eval(index, frame.f_globals, dict(frame.f_locals))
            if isinstance(items, (list, tuple)) and items and not -len(items) <= place < len(items):
                beyond = "past the end" if place > 0 else "before the start"
                return (
                    f"`{name}[{index}]` asks for place {place}, which is {beyond} of {name}:"
                    f" its last place is {len(items) - 1}."
                )
    return ""


def _meaning(message: str) -> str:
    for pattern, meaning in _MEANINGS.items():
        if match := re.search(pattern, message):
            return match.expand(meaning)
    return ""


def _unknown_name(name: str, frame: FrameType) -> str:
    if name == "ln":
        return "Python has no `ln`. It is called math.log."
    if name in _IMPORTS:
        return f"`{name}` has not been imported. Run `{_IMPORTS[name]}` first."
    for owner, functions in _OWNERS.items():
        if name in functions.split():
            return f"`{name}` is not known by itself. It belongs to {owner}: write {owner}.{name}."
    similar = difflib.get_close_matches(name, [*frame.f_locals, "True", "False", "None"], n=1)
    question = f"Do you mean `{similar[0]}`?" if similar else "Is it misspelt, or never set?"
    return f"Nothing is called `{name}` here. {question}"


def _values(line: str, frame: FrameType, is_about_zero: bool) -> str:
    """The function's variables that the line names. After a division by 0, the empty come first."""
    names = dict.fromkeys(re.findall(r"(?<![.\w])\w+", line.split("#")[0]))
    known = {name: frame.f_locals[name] for name in names if name in frame.f_locals}
    values = {name: shown(value, 60) for name, value in known.items() if not callable(value)}
    if is_about_zero:
        values = {**{n: v for n, v in values.items() if v in ("0", "0.0", "[]", "{}")}, **values}
    facts = [f"{name} was {value}" for name, value in values.items()]
    return f"There, {'; '.join(facts[:5])}." if facts else ""
