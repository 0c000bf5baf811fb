"""The values on the way to a reply, which the vectors hold for someone whose port disagrees."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from fractions import Fraction
from typing import Any

import fruitfly as ff

from ..reference import UNIT, Json, Reference, ratio
from .notation import WTA

_STEPS = 30  # the values after more chunks or expansions than these would help nobody
_FLATTENINGS: dict[str, ff.Flattening] = {
    "ln": lambda count, *totals: math.log(1 + count),
    "none": lambda count, *totals: count,
    "ppmi": ff.running_ppmi,
    "surprise": ff.surprise,
}


def intermediate(r: Json) -> Json:
    stage = r["stage"]

    def with_(**changes: Any) -> Json:
        return Reference().answer({**r, **changes})

    if stage == "count":
        prefixes = [r["chunks"][: k + 1] for k in range(len(r["chunks"]))[:_STEPS]]
        return {"counts after each chunk": [with_(chunks=p)["counts"] for p in prefixes]}
    if stage in ("flatten", "surprise"):
        totals = {"word_total": sum(r["counts"]), "total": sum(r["context_totals"])}
        f, (word_total, total) = _FLATTENINGS[r.get("f", "surprise")], totals.values()
        pairs = zip(r["counts"], r["context_totals"])
        v = [f(c_i, word_total, context, total) if c_i else 0 for c_i, context in pairs]
        return {**totals, "v * 2^20": [round(v_i * UNIT, 4) for v_i in v]}
    if stage == "project":
        return {"terms": [[r["x"][i] for i in M_j] for M_j in r["M"]]}
    if stage == WTA:
        ranked = sorted((-y_j, j) for j, y_j in enumerate(r["y"]) if y_j > 0)
        return {"k": math.ceil(Fraction(*r["h"]) * len(r["y"])), "order": [j for _, j in ranked]}
    if stage == "divergence":
        wins = Counter(j for winners in r["hashes"] for j in winners)
        return {"N": sum(map(bool, r["hashes"])), "wins": [wins[j] for j in range(r["n"])]}
    if stage in ("eq1", "eq1-exact"):
        spread = statistics.mean(r["V"]), statistics.pstdev(r["V"])
        return dict(zip(("mu", "sigma"), (float(f"{value:.12g}") for value in spread)))
    if stage == "eq2":
        return {"degree": ff.connectivity(r["M"], r["m"]), "n": len(r["M"]), "|C|": len(r["C"])}
    if stage == "disconnect":
        return {"F_over": list(map(ratio, ff.F_over(r["M"], r["C"], r["m"])))}
    if stage == "similarity":
        return {"shared": sorted(set(r["a"]) & set(r["b"]))}
    if stage == "generator":
        return {"states": [with_(draws=k + 1)["state"] for k in range(r["draws"])]}
    if stage == "connect":
        rng, end, indices = ff.SplitMix64(int(r["state"])), int(with_()["state"]), []
        while rng.state != end:
            indices.append(rng.next() % r["m"])
        return {"each draw mod m": indices}
    if stage in ("expand", "expand-random"):
        quotas = [len(r["M"]) * r["c"] // (r["m"] + k + 1) for k in range(r["times"])]
        after_each = [with_(times=k + 1) for k in range(r["times"])[:_STEPS]]
        return {"quotas": quotas, "after each": after_each}
    if stage == "nearest":
        return {"shared": [len(set(r["a"]) & set(b)) for _, b in r["hashes"]]}
    return {}
