"""COALS, Hellinger PCA, NMF, pLSA and LDA against other libraries, and the memory by hand."""

import random

import pytest

from examples.relatives.counting import coals, hellinger
from examples.relatives.fitting import lda, nmf, plsa
from examples.relatives.toys import sdm

np = pytest.importorskip("numpy")
decomposition = pytest.importorskip("sklearn.decomposition")
distance = pytest.importorskip("scipy.spatial.distance")

pytestmark = pytest.mark.filterwarnings("ignore:Maximum number of iterations")


def as_counts(A):
    return {str(i): {str(j): x for j, x in enumerate(row)} for i, row in enumerate(A.tolist())}


def as_array(vectors):
    return np.array(list(vectors.values()))


@pytest.fixture(params=range(3))
def A(request):
    """Twelve words in nine documents, of three topics that overlap a little."""
    same_topic = np.arange(12)[:, None] % 3 == np.arange(9) % 3
    return np.random.default_rng(request.param).poisson(1 + 20 * same_topic) + 1.0


def test_coals_is_the_root_of_the_correlation_between_target_and_context():
    text = random.Random(0).choices("abcdef", weights=[9, 5, 3, 2, 1, 1], k=200)
    meetings = [
        (a, b)
        for p, a in enumerate(text)
        for q, b in enumerate(text)
        if p != q
        for _ in range(5 - abs(p - q))
    ]
    targets, contexts = np.array(meetings).T
    rows = coals.coals(text)
    r = [[np.corrcoef(targets == a, contexts == b)[0, 1] for b in "abcdef"] for a in "abcdef"]
    expected = np.sqrt(np.maximum(0, r))
    assert [[rows[a].get(b, 0) for b in "abcdef"] for a in "abcdef"] == pytest.approx(expected)
    alike = coals.row_correlation(rows["a"], rows["b"], columns=6)
    assert alike == pytest.approx(np.corrcoef(expected[:2])[0, 1])


def test_hellinger_pca_is_the_pca_of_the_roots_of_the_probabilities(A):
    theirs = decomposition.PCA(3).fit_transform(np.sqrt(A / A.sum(axis=1, keepdims=True)))
    ours = as_array(hellinger.hellinger_pca(as_counts(A), k=3))
    assert np.abs(ours) == pytest.approx(np.abs(theirs), abs=1e-6)  # an axis may point either way


def test_nmf_takes_the_same_steps_as_scikit_learn(A):
    rng = np.random.default_rng(0)
    W, H = rng.random((12, 3)), rng.random((9, 3))
    our_W, our_H = ({str(k): row for k, row in enumerate(M.tolist())} for M in (W, H))
    for _ in range(5):
        our_W = nmf.update(as_counts(A), our_W, our_H)
        our_H = nmf.update(as_counts(A.T), our_H, our_W)
    model = decomposition.NMF(3, init="custom", solver="mu", max_iter=5, tol=0)
    assert as_array(our_W) == pytest.approx(model.fit_transform(A, W=W, H=H.T.copy()))
    assert as_array(our_H) == pytest.approx(model.components_.T)


def test_nmf_leaves_as_little_error_as_scikit_learn(A):
    W, H = map(as_array, nmf.nmf(as_counts(A), k=3, rounds=300))
    theirs = decomposition.NMF(3, init="nndsvda", max_iter=2000, random_state=0).fit(A)
    assert np.linalg.norm(A - W @ H.T) == pytest.approx(theirs.reconstruction_err_, rel=0.01)


def assert_same_topics(ours, amounts, within):
    """`amounts` has each word's count in each topic. The topics may come in any order."""
    theirs, ours = amounts / amounts.sum(axis=1, keepdims=True), as_array(ours)
    order = distance.cdist(ours.T, theirs.T).argmin(axis=1)
    assert ours == pytest.approx(theirs[:, order], abs=within)


def test_plsa_is_nmf_under_the_kl_divergence(A):
    """Gaussier & Goutte (2005). The best fit is not quite unique, so they agree only roughly."""
    model = decomposition.NMF(3, solver="mu", beta_loss=1, max_iter=500, tol=0, random_state=0)
    amounts = model.fit_transform(A) * model.components_.sum(axis=1)
    assert_same_topics(plsa.plsa(as_counts(A), k=3, rounds=200), amounts, within=0.15)


def test_lda_finds_scikit_learns_topics(A):
    priors = {"doc_topic_prior": 0.5, "topic_word_prior": 0.5}
    model = decomposition.LatentDirichletAllocation(3, max_iter=200, random_state=0, **priors)
    amounts = model.fit(A.T).components_.T - 0.5
    assert_same_topics(lda.lda(as_counts(A), k=3, rounds=500), amounts, within=0.005)


def test_a_memory_whose_locations_all_wake_reads_back_the_majority():
    memory = sdm.Memory(bits=3, locations=2, radius=3)
    with pytest.raises(ValueError, match="nothing is stored"):
        memory.read([0, 0, 0])
    for data in [1, 1, 0], [1, 0, 0], [1, 1, 1]:
        memory.write([0, 0, 0], data)
    assert memory.read([1, 1, 1]) == [1, 1, 0]


def test_the_share_of_locations_that_wake_is_binomial():
    """Of the 256 addresses of 8 bits, 1 + 8 + 28 lie within 2 bits of any one."""
    awake = sdm.Memory(bits=8, locations=5000, radius=2).awake([0, 1] * 4)
    assert len(awake) / 5000 == pytest.approx(37 / 256, abs=0.015)
