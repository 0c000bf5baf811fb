"""Measure the guess of new_word.py on the chimeras. This needs the extra `paper`.

In a trial, people read a few sentences about a made-up word, and rated how near it is to six
real ones. A model's score is its ρ with those ratings, averaged over the trials.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gensim.models import Word2Vec
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import svds

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, cosine, project, spearman, tokenize, winner_takes_all

from ..common import plots
from ..common.console import Parser, note, run
from ..common.corpus import read_tokens, read_whole
from ..common.reporting import print_table, spread
from .fixed_fly import add_corpus_arguments, read_corpus, resized
from .new_word import clues

BLANK = "___"
KCS, SEEDS = 40000, 3
SKIP_GRAM = {"sg": 1, "window": 10, "alpha": 0.05, "sample": 1e-5, "min_count": 1, "workers": 1}


class Trial(NamedTuple):
    sentences: list[list[str]]
    ratings: dict[str, float]


def read_trials(path: str) -> Iterator[Trial]:
    """A row has a number, sentences split by @@, words and their ratings, with tabs between."""
    for number, line in enumerate(read_whole(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            _, text, words, ratings = line.strip().split("\t")
            values = [float(rating) for rating in ratings.split(",")]
            if len(values) != len(tokenize(words)) or BLANK not in text:
                raise ValueError
        except ValueError:
            raise ValueError(f"{path}, line {number}: {read_trials.__doc__}") from None
        yield Trial(list(map(_tokens, text.split("@@"))), dict(zip(tokenize(words), values)))


def _tokens(sentence: str) -> list[str]:
    first, *others = map(tokenize, sentence.split(BLANK))
    return first + [token for part in others for token in [BLANK, *part]]


def _rho(trial: Trial, new: Any, known: Any, similarity: Callable[[Any, Any], float]) -> float:
    """A model that finds all the words equally near scores 0."""
    words = [word for word in trial.ratings if word in known]
    scores = [similarity(new, known[word]) for word in words]
    return spearman(scores, [trial.ratings[w] for w in words]) if len(set(scores)) > 1 else 0


def _along(new: Any, vector: Any) -> float:
    """The cosine, but for the length of `new`, which changes no rank."""
    return float(new @ vector / np.linalg.norm(vector))


def _own_counts(fly: Fly, trial: Trial) -> Mapping[str, float]:
    """The counts that plain reading would give the new word."""
    reader = Fly(n=1, window=fly.window, weights=fly.weights)
    for tokens in trial.sentences:
        reader.read(tokens)
        reader.end_document()
    return reader.counts[BLANK]


def summed(vectors: Any, fly: Fly, trial: Trial) -> Any:
    """The guess's weighted sum, of any model's vectors."""
    weights = clues(fly, trial.sentences, BLANK)
    return sum(weights[w] * vectors[w] / (np.linalg.norm(vectors[w]) or 1) for w in weights)


def _fly_rows(counter: Fly, inputs: Any, trials: list[Trial]) -> dict[str, list[list[float]]]:
    guessed, read = [], []
    by_pn: Any = np.array([summed(inputs, counter, trial) for trial in trials]).T.copy()
    for fly in (resized(counter, seed, n=KCS) for seed in range(SEEDS)):
        known = fly.hashes({word for trial in trials for word in trial.ratings if word in fly})
        ys = np.array(project(by_pn, fly.M)).T  # for all the trials at once
        hashes = [winner_takes_all(y.tolist(), fly.h) for y in ys]
        guessed.append([_rho(t, winners, known, cosine) for t, winners in zip(trials, hashes)])
        read.append([_rho(t, fly.hash_counts(_own_counts(fly, t)), known, cosine) for t in trials])
    return {"the fly's guess": guessed, "the fly, reading": read}


def _svd(X: Any) -> Any:
    """U √Σ, in 300 dimensions."""
    U, sigma, _ = svds(csr_matrix(X, dtype="f"), min(300, len(X) - 1), v0=np.ones(len(X), "f"))
    return U * np.sqrt(sigma)


def _updated(model: Any, trials: list[Trial], epochs: int) -> Iterator[float]:
    """gensim's own way: add the word to the vocabulary, and train on with its sentences."""
    model.build_vocab([[BLANK]], update=True, sample=1)  # so it is never thinned out
    before = model.wv.vectors.copy(), model.syn1neg.copy()
    for trial in trials:
        model.wv.vectors[:], model.syn1neg[:] = before
        model.train(trial.sentences, total_examples=len(trial.sentences), epochs=epochs)
        yield _rho(trial, model.wv[BLANK], model.wv, _along)


def _lead(differences: Any, trials: list[Trial]) -> str:
    """A 95% interval. Trials of one made-up word are alike, so the bootstrap draws those words."""
    _, word_of = np.unique([" ".join(trial.ratings) for trial in trials], return_inverse=True)
    sums, sizes = np.bincount(word_of, differences), np.bincount(word_of)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975])
    return f"{low:+.3f} to {high:+.3f}"


def _report(rows: Mapping[str, Any], trials: list[Trial]) -> plots.Curves:
    """Print the table. Each row has a ρ for every seed and trial."""
    lengths = np.array([len(trial.sentences) for trial in trials])
    table = [["model", *(f"{k} sentences" for k in np.unique(lengths)), "all", "the guess's lead"]]
    guess, curves = np.mean(rows["the fly's guess"], axis=0), {}
    for name, rhos in zip(rows, map(np.array, rows.values())):
        curves[name] = {k: rhos[:, lengths == k].mean(axis=1) for k in np.unique(lengths)}
        cells = [*map(spread, curves[name].values()), spread(rhos.mean(axis=1))]
        table.append([name, *cells, _lead(guess - rhos.mean(axis=0), trials)])
    print_table(table)
    return curves


def main() -> None:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files for every model to learn from")
    add("--trials", nargs="+", required=True, metavar="FILE", help=read_trials.__doc__)
    add("--passes", type=int, default=5, metavar="N", help="of skip-gram over the corpus (5)")
    add("--epochs", type=int, default=20, metavar="N", help="of skip-gram's update (%(default)s)")
    add("--picture", type=Path, metavar="FILE.svg", help="draw ρ against the sentences")
    add_corpus_arguments(parser)
    args = parser.parse_args()
    if args.picture:
        plots.check_picture(args.picture)
    trials = [trial for path in args.trials for trial in read_trials(path)]
    fly = read_corpus(args, {word for trial in trials for word in trial.ratings})
    trials = [trial for trial in trials if clues(fly, trial.sentences, BLANK)]
    if not trials:
        raise ValueError("the corpus has no content word of any trial's sentences")
    note(f"{len(trials):,} trials")
    X = resized(fly, 0, n=1).inputs(fly.counts)
    rows = _fly_rows(fly, dict(zip(fly.counts, X)), trials)

    words = {word: word for word in fly.counts}  # so that the text holds one copy of each
    tokens = read_tokens(args.corpus, args.encoding, tokenized=args.tokenized)
    text = [words[token] for token in tokens if token in words]
    pieces = [text[k : k + 10000] for k in range(0, len(text), 10000)]  # gensim's limit
    model = Word2Vec(pieces, epochs=args.passes, **SKIP_GRAM)
    for name, vectors in ("SVD", dict(zip(fly.counts, _svd(X)))), ("skip-gram", model.wv):
        rhos = [_rho(trial, summed(vectors, fly, trial), vectors, _along) for trial in trials]
        rows[f"{name}, summed"] = [rhos]
    rows["skip-gram, updated"] = [list(_updated(model, trials, args.epochs))]
    curves = _report(rows, trials)
    if args.picture:
        plots.curves(args.picture, {"sentences": curves}, "mean ρ with people's ratings")


if __name__ == "__main__":
    sys.exit(run(main))
