"""LSA, Latent Semantic Analysis (Deerwester et al. 1990).

Take the word × document matrix of tf-idf weights, which is ESA's, and keep only
its k strongest directions. Words that never share a document can then be close:

>>> from .esa import esa
>>> from ..measures import cosine
>>> from ..svd import svd
>>> texts = "cat purr", "kitten purr", "piano keys", "piano keys"
>>> W = esa({str(k): text.split() * 2 for k, text in enumerate(texts)})
>>> vectors = lsa(svd(W, k=3))
>>> round(cosine(vectors["cat"], vectors["kitten"]), 3) == 0
True
>>> vectors = lsa(svd(W, k=1))
>>> round(cosine(vectors["cat"], vectors["kitten"]), 3)
1.0
"""

from ..svd import SVD
from ..vectors import Vectors


def lsa(W: SVD, power: float = 1) -> Vectors:
    """Word vectors, for `measures.cosine`.

        T = U_k Σ_k ^ power

    Power 1 is classic LSA. Power 0 is U_k alone, as Levy, Goldberg & Dagan (2015) tried.

    >>> W = SVD(U={"dog": [0.6, 0.8]}, sigma=[5, 2], V={})
    >>> lsa(W), lsa(W, power=0)
    ({'dog': [3.0, 1.6]}, {'dog': [0.6, 0.8]})
    """
    return {word: [u * s**power for u, s in zip(row, W.sigma)] for word, row in W.U.items()}
