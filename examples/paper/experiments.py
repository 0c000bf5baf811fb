"""Single runs of the paper's experiments. Each returns plain data for results.json."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from statistics import mean
from typing import cast

import numpy as np

from fruitfly import Fly, SplitMix64

from ..common.console import Progress
from ..common.pairs import Pair, pair_words
from ..common.stop_words import FUNCTION_WORDS
from ..ports.engines import engine
from ..ports.numpy_port import NumpyFly
from ..ports.reading import Reading
from ..ports.rules import with_rules
from ..rules import reversed_divergence, whole_kcs
from .baselines import Scores, rho, scores, vector_scores
from .word_lists import TABLE_2
from .workspace import Array, Corpus, Result


def fly_scores(fly: NumpyFly, pairs: list[Pair]) -> Scores:
    fly.bits(word for word in pair_words(pairs) if word in fly)  # one batch is far faster
    return scores(fly.similarity, fly, pairs)


def input_scores(fly: NumpyFly, pairs: list[Pair], f: str | None = None) -> Scores:
    words = [word for word in pair_words(pairs) if word in fly]
    return vector_scores(dict(zip(words, fly.inputs(words, f))), pairs)


def printed_rule(fly: NumpyFly, t: int) -> list[int]:
    """A round of §5.2. It gives the PN of each connection that was deleted."""
    return [i for _, i in fly.adapt(t).deletions]


def conjectured_rule(fly: NumpyFly, t: int) -> list[int]:
    """A round in which a KC in C that an overconnected PN feeds loses all its connections.

    The paper does not say this. It is the guess in rules/whole_kcs.py.
    """
    M = fly.M
    printed = fly.adapt(t)
    kept = whole_kcs.disconnect(M, printed.C, printed.F_over, Fraction(t))
    others = [i for j in printed.C for i in fly.M[j] if i not in kept[j]]
    fly.rewire(kept)
    return [i for _, i in printed.deletions] + others


def _larger_f_over(fly: NumpyFly, t: int) -> list[int]:
    """What rules/larger_f_over.py deletes, on a fly that may have another divergence too."""
    return [i for _, i in fly.adapt(Fraction(t, fly.c)).deletions]


RULES = {"printed": printed_rule, "conjectured": conjectured_rule, "larger": _larger_f_over}


def _fly(settings: Result, margin: float | None) -> NumpyFly:
    """Given a margin for P, the fly takes the divergence the other way round."""
    if margin is None:
        return NumpyFly(**settings)
    module = with_rules(kl_divergence=partial(reversed_divergence.kl_divergence, margin=margin))
    return cast(NumpyFly, engine("numpy", module)(**settings))


def incremental(
    corpus: Corpus,
    settings: Result,
    pairs: list[Pair],
    t: int,
    feedback_at: list[int],
    measure_at: list[int],
    rule: str = "printed",
    margin: float | None = None,
) -> Result:
    """§6: count, hash and measure; then feedback, before the next stretch of text."""
    fly = _fly(settings, margin)
    run: Result = {"curve": [], "raw curve": [], "raw scores": None, "affected": []}
    deleted: Counter[int] = Counter()
    progress = Progress("reading", len(corpus))

    def pause(tokens_read: int) -> None:
        if tokens_read in measure_at or tokens_read == len(corpus):
            run["scores"] = fly_scores(fly, pairs)
            run["curve"].append([tokens_read, rho(run["scores"], pairs)])
            if not t:
                run["raw scores"] = input_scores(fly, pairs, "none")
                run["raw curve"].append([tokens_read, rho(run["raw scores"], pairs)])
        if t and tokens_read in feedback_at:
            pns = RULES[rule](fly, t)
            deleted.update(pns)
            run["affected"].append([tokens_read, len(set(pns))])
        progress.update(tokens_read)

    # Figure 3 measures more often than it gives feedback, so the rounds are made in `pause`.
    Reading(fly, corpus).learn(every=[*feedback_at, *measure_at, len(corpus)], measure=pause)
    progress.close()
    names = dict(enumerate(fly.pns))
    return {
        **run,
        "PNs": fly.m,
        "deleted": [[n, names.get(i), i] for i, n in deleted.most_common()],
        "characteristic": _table_2(fly, ignore=[] if t else FUNCTION_WORDS),
        "function words": {
            "for Table 2's words": function_word_share(fly, set().union(*TABLE_2)),
            "for the pairs' words": function_word_share(fly, pair_words(pairs)),
        },
    }


def _table_2(fly: NumpyFly, ignore: list[str]) -> dict[str, list[str]]:
    groups = [words for words in TABLE_2 if all(word in fly for word in words)]
    return {
        ", ".join(words): [context for context, _ in fly.explain(words, ignore=ignore)[:8]]
        for words in groups
    }


def function_word_share(fly: Fly, words: Iterable[str]) -> float | None:
    """§8: the share of function words among each word's 50 characteristic PNs."""
    contexts = [context for word in words if word in fly for context, _ in fly.explain([word])]
    if not contexts:
        return None
    return round(mean(context in FUNCTION_WORDS for context in contexts), 4)


def wiring(corpus: Corpus, settings: Result, pairs: list[Pair], drawn_once: bool) -> Result:
    """A fly without feedback, and how widely its oldest PNs are spread over the KCs."""
    if drawn_once:
        settings = {**settings, "m": max(settings["m"], len(settings["vocabulary"]))}
    fly = NumpyFly(**settings)
    Reading(fly, corpus).learn()
    return {
        "rho": rho(fly_scores(fly, pairs), pairs),
        "raw": rho(input_scores(fly, pairs, "none"), pairs),
        "KCs that the first 200 PNs reach": sum(min(M_j) < 200 for M_j in fly.M),
    }


def sanity_check(
    corpus: Corpus, settings: Result, tokens: int, words: int, margin: float | None = None
) -> Result:
    """§5.2: how the KCs' divergences are spread, and which contexts feed the worst."""
    text = corpus.first(tokens)
    fly = _fly({**settings, "vocabulary": text.vocabulary(words, [])}, margin)
    Reading(fly, text).learn()
    V = np.array(fly.adapt(0).V)

    def feeding(kcs: Array) -> Counter[str]:
        return Counter(context for j in kcs.tolist() for context in fly.labels(j))

    worst = feeding(np.argsort(-V, kind="stable")[: fly.n // 20])
    of_and = sum(fly.pns.get("and") in M_j for M_j in fly.M)
    return {
        "share at most 0.05": float((V <= 0.05).mean()),
        "share above 0.5": float((V > 0.5).mean()),
        "contexts that feed those most": feeding(np.flatnonzero(V > 0.5)).most_common(12),
        "share of 'and' into the worst 5%": worst["and"] / of_and if of_and else None,
    }


def grid_search(corpus: Corpus, vocabulary: list[str], pairs: list[Pair], ns: list[int]) -> Result:
    """§6: every f, n, c and h on one set of counts, with the wiring drawn at full m."""
    reader = NumpyFly(n=100, vocabulary=vocabulary)
    Reading(reader, corpus).learn()
    counts = {word: reader.counts[word] for word in sorted(pair_words(pairs)) if word in reader}
    cells = list(product(["ln", "none"], ns, [5, 10, 20, 40], [0.02, 0.04, 0.08, 0.16]))
    progress, rows = Progress("grid", len(cells)), []
    for f, n, c, h in cells:
        fly = NumpyFly(f=f, m=reader.m, n=n, c=c, h=h)
        fly.observe("every context", dict.fromkeys(reader.pns, 1))  # each takes the reader's PN
        for word, row in counts.items():
            fly.observe(word, row)
        rows.append([f, n, c, h, rho(fly_scores(fly, pairs), pairs)])
        progress.update(len(rows))
    progress.close()
    return {"columns": ["f", "n", "c", "h", "rho"], "rows": rows}


def one_subject(
    corpus: Corpus,
    settings: Result,
    pairs: list[Pair],
    t: int,
    feedback_at: list[int],
    subject: list[str],
) -> Result:
    """§8: one more round, on a subject's words alone. The control uses as many random words."""
    fly = NumpyFly(**settings)
    Reading(fly, corpus).learn(t, every=feedback_at)
    words = list(fly.counts)
    names = dict(enumerate(fly.pns))
    finished = fly.M
    subject = [word for word in dict.fromkeys(subject) if word in fly]
    if len(subject) < 3:  # a corpus with no birds still has its first word's neighbourhood
        subject = [word for word, _ in fly.most_similar(words[0], 20)]
    control = [words[k] for k in SplitMix64(0).sample(range(len(words)), len(subject))]
    within = [pair for pair in pairs if pair[0] in subject and pair[1] in subject]
    result: Result = {"words": subject, "pairs within": len(within)}
    for name, chosen in {"before": [], "subject": subject, "control": control}.items():
        fly.rewire(finished)
        cut = Counter(names.get(i) for _, i in fly.adapt(t, chosen).deletions)
        result[name] = {
            "mean similarity within": mean(fly.similarity(*ab) for ab in combinations(subject, 2)),
            "rho within": rho(fly_scores(fly, within), within),
            "rho": rho(fly_scores(fly, pairs), pairs),
            "deletions": sum(cut.values()),
            "most cut": cut.most_common(10),
        }
    return result
