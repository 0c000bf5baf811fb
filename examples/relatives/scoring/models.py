"""Every word model and the fly, with the settings under which compare.py trains them."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from fruitfly import Counts
from fruitfly import cosine as hash_cosine

from ...ports.packed import PackedFly
from .. import contexts
from ..counting import jobimtext
from ..counting.coals import coals, row_correlation
from ..counting.esa import esa
from ..counting.hal import hal
from ..counting.hellinger import hellinger_pca
from ..counting.lsa import lsa
from ..counting.random_indexing import RandomIndex
from ..fitting import glove, sgns
from ..fitting.cbow import cbow
from ..fitting.lda import lda
from ..fitting.nmf import nmf
from ..fitting.plsa import plsa
from ..measures import cosine, euclidean, sparse_cosine
from ..svd import svd
from ..vectors import Vectors
from ..weighting import ltu, positive_mi, weigh

_NEGATIVES = 3
_SKIP_GRAM_RATE = 0.025
_CBOW_RATE = 0.05


class Model(NamedTuple):
    vectors: Mapping[str, Any]  # word -> a list, a row or a hash
    measure: Callable[[Any, Any], float]

    def similarity(self, a: str, b: str) -> float:
        return self.measure(self.vectors[a], self.vectors[b])


class Trainer:
    """One method per model. All read the same tokens: the text less its rare words."""

    def __init__(
        self, documents: list[list[str]], dimensions: int, epochs: int, seed: int = 0
    ) -> None:
        self.documents = {str(k): words for k, words in enumerate(documents)}
        self.tokens = list(chain.from_iterable(documents))
        self.dimensions, self.epochs, self.seed = dimensions, epochs, seed
        self.sample = 1e-4 if len(self.tokens) > 500000 else 1e-3  # a short text can spare less

    def _window_counts(self, window: int = 5) -> Counts:
        return contexts.tally(contexts.window(self.tokens, window))

    def counts(self) -> Model:
        return Model(self._window_counts(), sparse_cosine)

    def ppmi(self, window: int = 5) -> Model:
        return Model(weigh(self._window_counts(window), positive_mi), sparse_cosine)

    def hal(self) -> Model:
        return Model(hal(self.tokens), euclidean)

    def coals(self) -> Model:
        rows = coals(self.tokens)
        return Model(rows, partial(row_correlation, columns=len(rows)))

    def hellinger_pca(self) -> Model:
        counts = contexts.tally(contexts.content_window(self.tokens, 5))
        rows = {word: row for word, row in counts.items() if row}
        return Model(hellinger_pca(rows, self.dimensions, rounds=8), cosine)

    def nmf(self) -> Model:
        A = weigh(self._window_counts(), positive_mi)
        W, _ = nmf(A, self.dimensions, 10 * self.epochs, self.seed)
        return Model(W, cosine)

    def topics(self, fit: Callable[..., Vectors]) -> Model:
        counts = contexts.tally(contexts.document(self.documents))
        content = {word: row for word, row in counts.items() if word not in contexts.STOP_WORDS}
        return Model(fit(content, self.dimensions, 15 * self.epochs, self.seed), cosine)

    def esa(self) -> Model:
        return Model(esa(self.documents, scheme=ltu), sparse_cosine)

    def lsa(self, power: int) -> Model:
        W = esa(self.documents, scheme=ltu)
        return Model(lsa(svd(W, self.dimensions, rounds=8), power), cosine)

    def random_indexing(self) -> Model:
        model = RandomIndex(seed=self.seed)
        for word, near in contexts.content_window(self.tokens, 5):
            model.observe(word, near)
        return Model(model.vectors, cosine)

    def jobimtext(self) -> Model:
        counts = contexts.tally(jobimtext.ngram_holing(self.tokens, 2))
        return Model(jobimtext.jobimtext(counts, keep=100), jobimtext.shared_contexts)

    def _word2vec_settings(self) -> dict[str, Any]:
        """What our skip-gram and CBOW share with gensim's."""
        return {"window": 5, "epochs": self.epochs, "sample": self.sample, "seed": self.seed}

    def skip_gram(self) -> Model:
        settings = {"negatives": _NEGATIVES, "rate": _SKIP_GRAM_RATE, **self._word2vec_settings()}
        T, _ = sgns.skip_gram(self.tokens, self.dimensions, **settings)
        return Model(T, cosine)

    def cbow(self) -> Model:
        settings = {"negatives": _NEGATIVES, "rate": _CBOW_RATE, **self._word2vec_settings()}
        inputs, _ = cbow(self.tokens, self.dimensions, **settings)
        return Model(inputs, cosine)

    def gensim(self, skip_gram: bool = True) -> Model:
        from gensim.models import Word2Vec

        vectors = Word2Vec(
            [self.tokens[k : k + 10000] for k in range(0, len(self.tokens), 10000)],  # its limit
            sg=int(skip_gram),
            vector_size=self.dimensions,
            negative=_NEGATIVES,
            alpha=_SKIP_GRAM_RATE if skip_gram else _CBOW_RATE,
            min_count=1,
            workers=1,
            **self._word2vec_settings(),
        ).wv
        return Model({word: vectors[word].tolist() for word in vectors.index_to_key}, cosine)

    def glove(self) -> Model:
        W = contexts.tally(glove.harmonic_window(self.tokens))
        epochs = 3 * self.epochs
        w, w_tilde = glove.glove(W, self.dimensions, epochs, x_max=1, seed=self.seed)
        return Model(glove.word_vectors(w, w_tilde), cosine)

    def fly(self, f: str = "ln", rounds: int = 0) -> Model:
        fly = PackedFly(f=f, seed=self.seed)
        fly.read(self.tokens)
        for _ in range(rounds):
            fly.adapt(2)
        return Model(fly.hashes(fly.counts), hash_cosine)


class Entry(NamedTuple):
    name: str
    incremental: str  # the criteria of the paper's §3; README.md gives the reasons
    interpretable: str
    train: Callable[[Trainer], Model]
    is_seeded: bool = False


MODELS = {  # by the names that --models takes
    "counts": Entry("window counts", "yes", "yes", Trainer.counts),
    "ppmi": Entry("PPMI", "yes", "yes", Trainer.ppmi),
    "ppmi-narrow": Entry("PPMI, ±2", "yes", "yes", partial(Trainer.ppmi, window=2)),
    "ppmi-wide": Entry("PPMI, ±30", "yes", "yes", partial(Trainer.ppmi, window=30)),
    "hal": Entry("HAL", "partly", "yes", Trainer.hal),
    "coals": Entry("COALS", "yes", "yes", Trainer.coals),
    "hellinger-pca": Entry("Hellinger PCA", "no", "no", Trainer.hellinger_pca),
    "lsa": Entry("LSA, UΣ", "no", "no", partial(Trainer.lsa, power=1)),
    "lsa-u": Entry("LSA, U", "no", "no", partial(Trainer.lsa, power=0)),
    "random-indexing": Entry("random indexing", "yes", "no", Trainer.random_indexing, True),
    "esa": Entry("ESA", "partly", "yes", Trainer.esa),
    "jobimtext": Entry("JoBimText", "partly", "yes", Trainer.jobimtext),
    "nmf": Entry("NMF", "no", "partly", Trainer.nmf, True),
    "plsa": Entry("pLSA", "no", "partly", partial(Trainer.topics, fit=plsa), True),
    "lda": Entry("LDA", "no", "partly", partial(Trainer.topics, fit=lda), True),
    "skip-gram": Entry("skip-gram", "partly", "no", Trainer.skip_gram, True),
    "cbow": Entry("CBOW", "partly", "no", Trainer.cbow, True),
    "glove": Entry("GloVe", "no", "no", Trainer.glove, True),
    "fly": Entry("fly", "yes", "yes", Trainer.fly, True),
    "fly-feedback": Entry("fly, feedback", "yes", "yes", partial(Trainer.fly, rounds=3), True),
    "fly-ppmi": Entry("fly, PPMI", "yes", "yes", partial(Trainer.fly, f="ppmi"), True),
}
GENSIMS = {  # with --gensim, these follow ours
    "skip-gram": Entry("skip-gram, gensim's", "partly", "no", Trainer.gensim, True),
    "cbow": Entry("CBOW, gensim's", "partly", "no", partial(Trainer.gensim, skip_gram=False), True),
}
