"""What can be measured about a wrong reply. Each clue is a sentence, and none is a guess."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..judging.outcomes import Outcome, difference
from ..judging.replay import activations, flies, results_of
from ..reference import OUTPUTS, RUNS, Json
from .suspects import parting, winners_in

_BLOCKS = [2**bits for bits in range(2, 16)]
_UNLIKELY = 0.002  # a pattern that chance gives more often than this is no clue
_LOOK_BACK = 30  # steps before a wrong hash, at which the word's hash is compared with it


def clues(failure: Outcome) -> list[str]:
    case, got = failure
    request, reply = case["request"], case["reply"]
    if request["stage"] in RUNS:
        return list(_in_run(request, reply, got))
    if request["stage"] == "winner-takes-all":
        return hash_clues(request["y"], reply["winners"], got.get("winners"))
    return [clue for key in reply for clue in _in_list(key, reply[key], got.get(key))]


def listed(kcs: Collection[float]) -> str:
    """Some KCs by their numbers.

    >>> listed([7]), listed(range(20))
    ('KC 7', 'KCs 0, 1, 2, 3, 4, 5, 6, 7 and 12 more')
    """
    first = ", ".join(map(str, sorted(kcs)[:8]))
    rest = f" and {len(kcs) - 8:,} more" if len(kcs) > 8 else ""
    return f"KC{'s' * (len(kcs) > 1)} {first}{rest}"


# --- One hash ---


def only_ties_differ(y: Sequence[float], right: Sequence[int], theirs: Sequence[int]) -> bool:
    """Whether a hash has as many distinct winners as the right one, and as strong."""
    if len(set(theirs)) != len(theirs) or not all(j in range(len(y)) for j in theirs):
        return False
    return sorted(y[j] for j in theirs) == sorted(y[j] for j in right)


def silent_winners(y: Sequence[float], theirs: Collection[int]) -> list[int]:
    return [j for j in theirs if j in range(len(y)) and y[j] <= 0]


def hash_clues(y: Sequence[float], right: list[int], got: Any) -> list[str]:
    theirs = {int(j) for j in winners_in(got) if j in range(len(y))}
    missing, extra = set(right) - theirs, theirs - set(right)
    if not missing and not extra:
        return []
    found = []
    if len(theirs) != len(right):
        found.append(f"The number of winners should be {len(right):,}, and is {len(theirs):,}.")
    if missing:
        found.append(f"The hash lacks {listed(missing)}.")
    if extra:
        found.append(f"The hash should not have {listed(extra)}.")
    if silent := silent_winners(y, extra):
        found.append(f"Among its winners, y is not above 0 at {listed(silent)} (reading R5).")
    if not right:
        return found

    cut = min(y[j] for j in right)  # the weakest winner's activation
    furthest = max(abs(y[j] - cut) for j in missing | extra) / cut
    if furthest == 0:
        found.append("All the KCs that differ are tied at the cut, with the weakest right winner.")
    elif furthest < 1e-4:
        found.append(
            "The KCs that differ are nearly tied at the cut: their y differs from the weakest"
            f" right winner's by at most {furthest:.1e} of it."
        )
    elif set(silent) != missing | extra:
        found.append("The KCs that differ are not all tied at the cut.")
    return found + _in_blocks("missing KCs", missing, len(y))


def _in_blocks(what: str, places: Collection[int], n: int) -> list[str]:
    """Where these places lie in blocks whose size is a power of two, if chance would not do so."""

    def is_unlikely(share: float) -> bool:
        return share ** min(len(places), 100) <= _UNLIKELY

    blocks = [size for size in _BLOCKS if size < n] if places else []
    for size in blocks:
        if min(places) >= n - n % size and is_unlikely(n % size / n):
            return [f"The {what} all come after the last whole block of {size:,}."]
    for size in reversed(blocks):
        for end, remainder in ("end", size - 1), ("start", 0):
            if all(j % size == remainder for j in places) and is_unlikely(1 / size):
                return [f"The {what} each lie at the {end} of a block of {size:,}."]
    span = max(places, default=0) - min(places, default=0) + 1
    if len(places) > 3 and is_unlikely(2 * span / n):
        return [f"The {what} all lie between {min(places):,} and {max(places):,}, of {n:,}."]
    return []


# --- A list with an entry for each KC or PN ---


def _in_list(key: str, right: Any, theirs: Any) -> Iterator[str]:
    is_table = key in ("x", "y", "P", "V", "M", "freq", "F_over")
    if not is_table or not isinstance(theirs, list) or len(theirs) != len(right):
        return
    places = [k for k in range(len(right)) if difference(right[k], theirs[k])]
    if not places:
        return
    yield f"The replies differ in {len(places):,} of the {len(right):,} entries of {key}."
    pairs = [(right[k], theirs[k]) for k in places]
    if all(type(b) in (int, float) and type(a) is not list and a for a, b in pairs):
        if all(abs(b) < 2**64 and abs(b / a - 1) < 1e-4 for a, b in pairs):
            furthest = max(abs(b / a - 1) for a, b in pairs)
            yield f"Each is off by at most {furthest:.1e} of its size."
        elif len(pairs) > 8 and all(b < a for a, b in pairs):
            yield "Each is too low."
    yield from _in_blocks("entries that differ", places, len(right))


# --- A run ---


def _in_run(request: Json, reply: Json, got: Json) -> Iterator[str]:
    where = parting(request, reply, got)
    if not where:
        yield from _in_list("M", reply.get("M", []), got.get("M"))
        return
    place, steps = where["step"] - 1, request["steps"]
    if where["op"] not in OUTPUTS:
        return
    results = results_of(request, reply)
    right, theirs = results[place], results_of(request, got)[place]
    if where["op"] == "hash" and where["word"] is not None and isinstance(theirs, list):
        yield from _in_hashes(request, results[: place + 1], theirs, where["word"])
        return
    if where["op"] == "hash-counts" and isinstance(theirs, list) and theirs:
        *_, fly = flies(request, results[:place])
        y = activations(fly, dict(steps[place]["contexts"]))
        yield from hash_clues(y, right[0], theirs[0])
    if where["op"] == "nearest":
        yield from _in_neighbours(right, theirs)
    earlier = [k for k in reversed(range(place)) if steps[k]["op"] == where["op"]]
    if same := [k for k in earlier if not difference(results[k], theirs)]:
        yield f"The port's result equals an earlier answer, that of step {same[0] + 1}."
    if where["op"] == "adapt" and isinstance(theirs, dict):
        yield from _in_round(right, theirs, request["n"])
        if same := [k for k in earlier if results[k]["C"] == theirs.get("C")]:
            yield f"The port's C equals an earlier answer, that of step {same[0] + 1}."


def _in_hashes(request: Json, results: list[Any], theirs: list[Any], word: str) -> Iterator[str]:
    """The last of these right results is that of the step at which the word's hash is wrong."""
    place = len(results) - 1
    pairs = zip(request["steps"][place]["words"], results[place], [*theirs, None])
    right, wrong = next((a, b) for _, a, b in pairs if difference(a, b))
    last_right = None
    for taken, fly in enumerate(flies(request, results[:place])):
        if place - _LOOK_BACK <= taken < place and word in fly and fly.hash(word) == wrong:
            last_right = taken
    yield from hash_clues(fly.trace(word).y, right, wrong)
    if last_right is not None:
        change = f"step {last_right + 1} ({request['steps'][last_right]['op']})"
        yield f"The port's hash equals an earlier answer: it was right until {change}."
    if sorted(map(str, theirs)) == sorted(map(str, results[place])):
        yield "The step has all the right hashes, in another order."
    elif wrong and wrong in results[place]:
        yield f"The port's hash is that of word {results[place].index(wrong) + 1} of the same step."


def _in_round(right: Json, theirs: Json, n: int) -> Iterator[str]:
    C = winners_in(theirs.get("C"))
    if differing := {int(j) for j in C.symmetric_difference(right["C"]) if j in range(n)}:
        yield f"C should have {len(right['C']):,} KCs, and has {len(C):,}."
        yield f"It differs at {listed(differing)}."
        yield from _in_blocks("KCs that differ", differing, n)
    elif theirs.get("C") == right["C"] and isinstance(theirs.get("deletions"), list):
        made, due = len(theirs["deletions"]), len(right["deletions"])
        yield f"C is right. The port's deletions number {made:,}, and the right ones {due:,}."


def _in_neighbours(right: list[list[Any]], theirs: Any) -> Iterator[str]:
    if not isinstance(theirs, list) or any(type(p) is not list or len(p) != 2 for p in theirs):
        return
    if not difference([score for _, score in right], [score for _, score in theirs]):
        yield "The similarities are right in every place, and only the words differ."
    elif [word for word, _ in right] == [word for word, _ in theirs]:
        yield "The words are right in every place, and only the similarities differ."
