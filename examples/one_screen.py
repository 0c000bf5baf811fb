"""The Fruit Fly Algorithm on one screen: words that keep like company get overlapping hashes."""

from collections import Counter, defaultdict
from math import log
from random import sample
from statistics import mean, pstdev

n, c, h = 1000, 3, 0.08  # the number of Kenyon cells (KCs), the PNs per KC, the share that wins
M: dict[str, set[int]] = defaultdict(set)  # each word is a projection neuron (PN), and feeds KCs
counts: dict[str, Counter[str]] = defaultdict(Counter)  # how often each word met each other one


def read(text: list[str], window: int = 5) -> None:  # §4: count the words on either side
    for at, word in enumerate(text):
        if word not in M:
            expand(word, m=len(M) + 1)
        counts[word].update(text[max(0, at - window) : at] + text[at + 1 : at + 1 + window])


def expand(new: str, m: int) -> None:  # §5.1: the m-th PN gets its share of the n·c connections
    for j in sample(range(n), min(n, n * c // m)):
        pns = [i for i in M if j in M[i]]
        if len(pns) == c:  # a full KC gives up its best-connected PN
            richest = max(pns, key=lambda i: len(M[i]))
            M[richest].remove(j)
        M[new].add(j)


def fly_hash(word: str) -> set[int]:  # §5.1: flatten, project, and let the winners take all
    x = {i: round(log(1 + c_i) * 2**20) for i, c_i in counts[word].items()}  # whole, for exact ties
    y = [sum(x[i] for i in x if j in M[i]) for j in range(n)]
    ranked = sorted(range(n), key=lambda j: -y[j])
    return {j for j in ranked[: round(h * n)] if y[j] > 0}


def adapt(t: float) -> None:  # §5.2: find the KCs that say least, and cut the PNs that flood them
    hashes = [fly_hash(word) for word in counts]
    P = [mean(j in winners for winners in hashes if winners) for j in range(n)]
    V = [log((p / h) ** p * ((1 - p) / (1 - h)) ** (1 - p)) for p in P]  # D_KL(P_j | h)
    cutoff = mean(V) + pstdev(V)
    C = {j for j in range(n) if V[j] > cutoff}  # Eq. 1
    for i in M:
        if len(M[i] & C) * n >= t * len(M[i]) * len(C):  # Eq. 2: F_over = c_o / c_e reaches t
            M[i] -= C


if __name__ == "__main__":  # print the words whose hashes share most KCs with cat's
    read("my old cat eats meat by day and at night my old dog eats meat too".split(), window=2)
    adapt(t=2)
    print(Counter({word: len(fly_hash(word) & fly_hash("cat")) for word in M}).most_common(4))
