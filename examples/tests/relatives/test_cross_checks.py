"""Wherever NumPy, SciPy or scikit-learn has the same formula, it must agree."""

import math

import pytest

from examples.relatives import measures, weighting
from examples.relatives.counting import hal
from examples.relatives.counting.lsa import lsa
from examples.relatives.scoring import evaluation
from examples.relatives.svd import svd
from examples.relatives.toys import composition, prediction
from examples.relatives.vectors import dense, unit

np = pytest.importorskip("numpy")
stats = pytest.importorskip("scipy.stats")
distance = pytest.importorskip("scipy.spatial.distance")
metrics = pytest.importorskip("sklearn.metrics")
text_features = pytest.importorskip("sklearn.feature_extraction.text")
naive_bayes = pytest.importorskip("sklearn.naive_bayes")

SCALE = math.sqrt(2 * math.log(2))


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def some_counts(rng, rows=7, columns=9):
    A = rng.integers(1, 9, (rows, columns)) * (rng.random((rows, columns)) < 0.6)
    A[:, 0] += 1
    A[0] += 1
    return A


def as_counts(A):
    return {str(i): {str(j): x for j, x in enumerate(row) if x} for i, row in enumerate(A.tolist())}


def weighed(A, scheme):
    columns = [str(j) for j in range(A.shape[1])]
    return np.array(list(dense(weighting.weigh(as_counts(A), scheme), columns).values()))


def skew(u, v):
    p, q = u / u.sum(), v / v.sum()
    return 1 - stats.entropy(p, 0.99 * q + 0.01 * p) / SCALE


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (measures.euclidean, lambda u, v: 1 / (1 + distance.euclidean(u, v))),
        (measures.cityblock, lambda u, v: 1 / (1 + distance.cityblock(u, v))),
        (measures.chebyshev, lambda u, v: 1 / (1 + distance.chebyshev(u, v))),
        (measures.cosine, lambda u, v: 1 - distance.cosine(u, v)),
        (measures.correlation, lambda u, v: 1 - distance.correlation(u, v)),
        (measures.dice, lambda u, v: 1 - distance.braycurtis(u, v)),
        (measures.jaccard2, lambda u, v: 2 / (1 + distance.braycurtis(u, v)) - 1),
        (measures.jensen_shannon, lambda u, v: 1 - distance.jensenshannon(u, v) ** 2 / SCALE),
        (measures.alpha_skew, skew),
    ],
)
def test_measures_on_counts(rng, ours, theirs):
    u, v = some_counts(rng)[1:3]
    assert ours(u.tolist(), v.tolist()) == pytest.approx(theirs(u, v))


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (measures.dice, distance.dice),
        (measures.lin, distance.dice),
        (measures.jaccard, distance.jaccard),
        (measures.jaccard2, distance.jaccard),
        (measures.tanimoto, distance.jaccard),
    ],
)
def test_measures_on_sets(rng, ours, theirs):
    u, v = some_counts(rng)[1:3] > 0
    assert ours((1 * u).tolist(), (1 * v).tolist()) == pytest.approx(1 - theirs(u, v))


def test_sparse_cosine(rng):
    A = some_counts(rng)
    ours = measures.sparse_cosine(as_counts(A)["1"], as_counts(A)["2"])
    assert ours == pytest.approx(1 - distance.cosine(A[1], A[2]))


def test_idf(rng):
    A = some_counts(rng)
    idf = text_features.TfidfTransformer(smooth_idf=False).fit(A).idf_ - 1
    assert weighed(A, weighting.lin98b) == pytest.approx((A > 0) * idf)
    assert weighed(A, weighting.tf_idf) == pytest.approx(np.log(np.maximum(A, 1)) * idf)


@pytest.mark.parametrize("scheme", [weighting.mi, weighting.lin98a])
def test_the_mean_of_pointwise_mi_is_mutual_information(rng, scheme):
    A = some_counts(rng)
    mean = (A * weighed(A, scheme)).sum() / A.sum()
    assert mean == pytest.approx(metrics.mutual_info_score(None, None, contingency=A))


def test_weights_against_expected_counts(rng):
    A = some_counts(rng)
    E = stats.contingency.expected_freq(A)
    assert weighed(A, weighting.t_test) == pytest.approx((A > 0) * (A - E) / np.sqrt(E * A.sum()))
    assert weighed(A, weighting.positive_mi) == pytest.approx(np.log(np.maximum(A / E, 1)))


def test_chi_squared(rng):
    A = some_counts(rng)
    for i, ours in enumerate(weighed(A, weighting.chi_squared)[:, 0]):
        this, others = A[i], A.sum(0) - A[i]
        table = [[this[0], this[1:].sum()], [others[0], others[1:].sum()]]
        assert ours == pytest.approx(stats.chi2_contingency(table, correction=False)[0])


@pytest.mark.parametrize("shape, k", [((7, 9), 7), ((9, 4), 2), ((40, 30), 3)])
def test_svd_and_lsa(rng, shape, k):
    A = some_counts(rng, *shape)
    U, sigma, Vt = np.linalg.svd(A)
    ours = svd(as_counts(A), k, rounds=60)
    assert ours.sigma == pytest.approx(sigma[:k])
    signs = np.sign(np.array(ours.U["0"]) * U[0, :k])  # each column's sign is free
    assert signs * [ours.V[str(j)] for j in range(shape[1])] == pytest.approx(Vt[:k].T, abs=1e-6)
    for power in 0, 1:
        vectors = signs * list(lsa(ours, power).values())
        assert vectors == pytest.approx(U[:, :k] * sigma[:k] ** power, abs=1e-6)


def test_hal_keeps_the_columns_of_highest_variance(rng):
    A = some_counts(rng) * rng.random(9)
    assert hal.most_varied(as_counts(A), 4) == [str(j) for j in np.argsort(-A.var(0))[:4]]


def test_convolution(rng):
    u, v = rng.normal(size=(2, 7))
    theirs = np.fft.ifft(np.fft.fft(u) * np.fft.fft(v)).real
    assert composition.convolution(u.tolist(), v.tolist()) == pytest.approx(theirs)


def test_rated_pairs(rng):
    ours, ratings = rng.integers(5, size=(2, 30)).tolist()
    pairs = [(k, k, rating) for k, rating in enumerate(ratings)]
    score = evaluation.rated_pairs(lambda a, b: ours[a], range(30), pairs)
    assert score[0] == pytest.approx(stats.spearmanr(ours, ratings)[0])


def test_an_analogy_is_the_nearest_word_to_b_minus_a_plus_c(rng):
    X = np.array([unit(row) for row in rng.normal(size=(30, 5))])
    nearest = 3 + distance.cdist([X[1] - X[0] + X[2]], X[3:], "cosine").argmin()
    assert (
        evaluation.analogy(lambda a, b: measures.cosine(X[a], X[b]), range(30), 0, 1, 2) == nearest
    )


def test_naive_bayes(rng):
    A, query = some_counts(rng), [0, 1, 1, 0, 0, 0, 1, 0, 0]
    prior = (A + 0.01).sum(1) / (A + 0.01).sum()
    model = naive_bayes.MultinomialNB(alpha=0.01, class_prior=prior).fit(A, range(len(A)))
    ours = prediction.chances(as_counts(A), {"1": 1, "2": 1, "6": 1})
    assert list(ours.values()) == pytest.approx(model.predict_proba([query])[0])
