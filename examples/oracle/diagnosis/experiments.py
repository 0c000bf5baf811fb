"""Experiments on a failure: the same question put in another way, and what a right answer shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, Optional

from ..cases.function_inputs import FUNCTION
from ..cases.notation import hash_of, observe, read
from ..judging.outcomes import Outcome
from ..judging.replay import fly_after, parting, results_of
from ..reference import Json
from .measures import Clarity, WrongHash, clarity, measure, wrong_hash
from .sizes import changed, each, in_steps, words_of

Ask = Callable[[Json], Optional[Outcome]]  # None if the request is ruled out, or gets no reply
_MOST_COUNTS = 20_000  # that are given one by one


class Experiment(NamedTuple):
    request: Json
    shows: str  # what is known if the port answers it rightly


def leads(failure: Outcome, ask: Ask) -> list[str]:
    """What the first telling experiment shows. If none tells, the numbers that decide."""
    for request, shows in _same_question(failure):
        if is_right(ask(request)):
            return [shows]
    found = []
    if probe := behind(failure):
        outcome = ask(probe.request)
        if outcome and not wrong_hash(outcome):
            found.append(probe.shows)
        elif clarity(failure) == Clarity.LATE:  # then the numbers of this step mean nothing
            return ["The hashes before this step are already wrong."] if outcome else []
    return [sentence for sentence in [measure(failure), *found] if sentence]


def is_right(outcome: Outcome | None) -> bool:
    return outcome is not None and not outcome.wrong


def behind(failure: Outcome) -> Experiment | None:
    """A question about what may lie behind this failure. If it fails too, it is the clearer one."""
    request, where = failure.case["request"], parting(failure)
    if where and where["op"] in ("adapt", "nearest"):
        *earlier, last = request["steps"][: where["step"]]
        words = last.get("words") or words_of({**request, "steps": earlier})
        probe = {**request, "steps": [*earlier, hash_of(list(dict.fromkeys(words)))]}
        return Experiment(probe, "Asked for just before this step, the hashes are right.")
    found = wrong_hash(failure) if request["stage"] == FUNCTION else None
    if found and found.clarity() == Clarity.EQUAL_SUMS:
        M = list(request["M"])
        for j in found.extra():
            M[j] = M[found.missing()[0]]
        shows = "Given the same PNs, the lower KC wins as it should. So the sums are not exact."
        return Experiment({**request, "M": M}, shows)
    return None


def _same_question(failure: Outcome) -> Iterator[Experiment]:
    """Requests that differ from the failing one in nothing that should matter."""
    request, where, found = failure.case["request"], parting(failure), wrong_hash(failure)
    if len(request.get("chunks", [])) > 1:
        joined = [token for chunk in request["chunks"] for token in chunk]
        yield Experiment({**request, "chunks": [joined]}, _JOINED)
    # Of a function's steps, only flattening by the totals may look at the other rows.
    if found and len(request.get("X", [])) > 1 and request["flattening"] in (None, "ln", "none"):
        shows = f"Alone in X, row {found.place} gets the right hash. So the other rows affect it."
        yield Experiment({**request, "X": [request["X"][found.place]]}, shows)
    if where:
        yield from _for_run(failure, where["step"], found)


_JOINED = (
    "With the same tokens in one piece, the answer is right. Where a text is cut must not matter."
)


def _for_run(failure: Outcome, number: int, found: WrongHash | None) -> Iterator[Experiment]:
    request = failure.case["request"]
    *earlier, last = request["steps"][:number]
    results = results_of(request, failure.case["reply"])[: number - 1]

    def run(*steps: Json) -> Json:
        return {**request, "steps": list(steps)}

    idle = [k for k, step in enumerate(earlier) if _changes_nothing(step, results[k])]
    if idle:
        which = f"step {idle[0] + 1} ({earlier[idle[0]]['op']})"
        which += f" and {len(idle) - 1:,} more like it" * (len(idle) > 1)
        shows = f"Without {which}, which should change nothing, the answer is right."
        kept = [step for k, step in enumerate(earlier) if k not in idle]
        yield Experiment(run(*kept, last), f"{shows} So something from there is kept.")
    words = last.get("words") or []
    if found and len(words) > 1:
        shows = (
            "Asked for alone, the word gets the right hash. So the step's other words affect it."
        )
        yield Experiment(run(*earlier, hash_of([words[found.place]])), shows)
    if last["op"] == "adapt" and len(set(words)) < len(words):
        shows = "With each word listed once, the round is right. A repeat must not count again."
        yield Experiment(run(*earlier, {**last, "words": list(dict.fromkeys(words))}), shows)
    if len(joined := _reads_joined(earlier)) < len(earlier):
        yield Experiment(run(*joined, last), _JOINED)
    if found and words and earlier[-1]["op"] == "adapt":
        shows = f"The round of step {number - 1} is right, but this is the hash from before it."
        if fly_after(request, results[:-1]).hash(words[found.place]) == found.theirs:
            yield Experiment(run(*earlier[:-1], last), shows)
    ops = {step["op"] for step in earlier}
    is_counted = found and "read" in ops and "adapt" not in ops
    if is_counted and (given := _counts_given(request, results)):
        shows = "Given the same counts by observe, the hash is right. So the fault is in counting."
        yield Experiment(run(*given, last), shows)


def _changes_nothing(step: Json, result: Json) -> bool:
    if step["op"] == "adapt":
        return not result["deletions"]
    return step["op"] in ("hash", "hash-counts", "nearest") or step.get("tokens") == []


def _reads_joined(steps: list[Json]) -> list[Json]:
    joined: list[Json] = []
    for step in steps:
        if joined and step["op"] == joined[-1]["op"] == "read":
            joined[-1] = read(joined[-1]["tokens"] + step["tokens"])
        else:
            joined.append(step)
    return joined


def _counts_given(request: Json, results: list[Json]) -> list[Json] | None:
    """Steps of observe that lead to the same counts and PNs as the first steps do, if any can."""
    fly = fly_after(request, results)
    counts = [(fly.pns[c], word, c, row[c]) for word, row in fly.counts.items() for c in row]
    if len(counts) > _MOST_COUNTS:
        return None
    steps = [observe(word, {}) for word in fly.counts]
    steps += [observe(word, {context: count}) for _, word, context, count in sorted(counts)]
    twin = fly_after({**request, "steps": steps}, [{}] * len(steps))
    is_same = twin.M == fly.M and twin.pns.items() <= fly.pns.items()
    return steps if is_same else None


# --- A port that cannot be started anew ---


def history(failure: Outcome, earlier: list[Json], ask: Ask) -> str | None:
    """Whether a function or a class fails only because of the requests that came before."""
    request = failure.case["request"]
    if is_right(ask(request)):
        return "Asked again, it is right. So its answer depends on earlier calls, or on chance."
    if not is_right(ask(_disguised(request, 1))):
        return None
    for other in earlier:
        ask(_disguised(other, 2))
    if is_right(ask(_disguised(request, 2))) or not is_right(ask(_disguised(request, 3))):
        return None
    disguise = "padded to a new size" if request["stage"] == FUNCTION else "with new words"
    return (
        f"It keeps something from earlier calls. This case, {disguise}, gets the right answer"
        " when it comes first, and a wrong one after the earlier cases."
    )


def _disguised(request: Json, number: int) -> Json:
    """The same question in a form that the port has not met, which is as good as coming first."""
    if request["stage"] == FUNCTION:
        padding, m = 80 * number, len(request["X"][0])
        silent_kc = list(range(m, m + padding))[: len(request["M"][0])]
        X = [x + [0] * padding for x in request["X"]]
        return {**request, "X": X, "M": request["M"] + [silent_kc] * padding}

    def renamed(word: str) -> str:
        return f"{number}{word}"

    words, pairs = each(renamed), each(lambda pair: [renamed(pair[0]), pair[1]])
    request = changed(request, vocabulary=words, contexts=words)
    return in_steps(request, tokens=words, words=words, word=renamed, contexts=pairs)
