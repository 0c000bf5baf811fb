"""The reference, the ports and PyPI's flyhash at the paper's size."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import PAPER, Fly, most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import add_text_arguments, find_files, read_tokens
from ..common.timing import peak_memory, seconds
from .engines import ENGINES, engine

_Json = dict[str, Any]

_WORDS = 10000  # in the vocabulary
_SAMPLE = slice(None, None, 50)  # the words that a slow fly is asked to hash
_TOKENS = 2 * 10**6  # read in a comparison
_SENTENCE = 15  # tokens
_JOBS = ["", " --adapt 2 --every 5000000", " --tuned"]


# === What is timed ===========================================================
#
# NumpyFly puts off its work until a result is needed. So each of these ends by asking for one.


def grow(fly: Fly, vocabulary: list[str]) -> None:
    """Give every word its PN now, so that growing is timed apart from counting."""
    fly.observe("(growth)", dict.fromkeys(vocabulary, 1))
    fly.unconnected()


def _count(fly: Fly, texts: Iterable[list[str]]) -> None:
    for text in texts:
        fly.read(text)
    len(fly.counts)


def _seconds_per_hash(fly: Fly, vocabulary: list[str]) -> float:
    if hasattr(fly, "bits"):
        return seconds(fly.bits, vocabulary) / len(vocabulary)
    return seconds(fly.hashes, vocabulary[_SAMPLE]) / len(vocabulary[_SAMPLE])


def _new_fly(name: str, n: int, vocabulary: list[str]) -> Fly:
    """A small fly goes first through every step, so that compiling is not timed."""
    words = [str(number) for number in range(64)]
    small = engine(name)(m=1, n=2, c=1, window=64)
    small.read(words)
    small.hash(words[0])
    small.hashes(words)
    return engine(name)(**{**PAPER, "n": n}, vocabulary=vocabulary)


# === Whole jobs of the command ===============================================


def _time_whole_jobs(args: argparse.Namespace) -> None:
    command = [sys.executable, str(Path(__file__).parents[1] / "cli.py"), *args.corpus, "--paper"]
    command += ["--kcs", str(args.kcs), "--encoding", args.encoding]
    command += ["--engine", args.engine or "numpy"]
    command += ["--pairs", args.pairs] if args.pairs else []
    command += ["--tokenized"] if args.tokenized else []
    jobs = {f"`--paper{flags}`": command + flags.split() for flags in _JOBS}
    if all(path.endswith(".xz") for path in args.corpus):
        floor = ["sh", "-c", 'xz -dc -- "$@" | wc -w', "sh", *args.corpus]
        jobs = {"The floor: xz and wc": floor, **jobs}
    print("| Job | CPU, s | Wall, s | Peak memory so far |\n|---|---|---|---|", flush=True)
    for name, job in jobs.items():
        before = os.times()
        if status := subprocess.run(job, stdout=sys.stderr).returncode:
            sys.exit(status)  # it has said why
        _, _, user, system, wall = (now - then for now, then in zip(os.times(), before))
        memory = peak_memory(of_children=True)
        print(f"| {name} | {user + system:.0f} | {wall:.0f} | {memory} |", flush=True)


def _processor() -> str:
    with suppress(OSError, IndexError):
        return str(re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0])
    return platform.processor()


# === The comparison ==========================================================
#
# Each job has a process of its own, and they share files in one folder. Even the text is
# prepared in one, since a process starts with its parent's peak memory on its record.


def _prepare(folder: Path, task: _Json) -> _Json:
    text = read_tokens(task["corpus"], task["encoding"], tokenized=task["tokenized"])
    tokens = list(islice(text, _TOKENS))
    with open(folder / "sentences.txt", "w", encoding="utf-8", newline="\n") as file:
        for start in range(0, len(tokens), _SENTENCE):
            file.write(" ".join(tokens[start : start + _SENTENCE]) + "\n")
    vocabulary = most_frequent(tokens, _WORDS)
    return {"length": len(tokens), "vocabulary": vocabulary, "sample": vocabulary[_SAMPLE]}


def _time_engine(name: str, folder: Path, task: _Json) -> _Json:
    """benchmark.js does the same for fly.js."""
    with open(folder / "sentences.txt", encoding="utf-8") as file:
        sentences = [list(map(sys.intern, line.split())) for line in file]
    vocabulary, result = task["vocabulary"], {}
    at_once = [[token for sentence in sentences for token in sentence]]
    for way, texts in ("by sentence", sentences), ("at once", at_once):
        fly = _new_fly(name, task["n"], vocabulary)
        result["growth"] = seconds(grow, fly, vocabulary)
        result[way] = seconds(_count, fly, texts)
    result["hashing"] = _seconds_per_hash(fly, vocabulary)
    memory = peak_memory()
    if hasattr(fly, "inputs"):
        fly.inputs(vocabulary[:: max(1, len(vocabulary) // 256)]).tofile(folder / "x")
    hashes = json.dumps([fly.hash(word) for word in task["sample"]], separators=(",", ":"))
    digest = hashlib.sha256(hashes.encode()).hexdigest()
    return {**result, "memory": memory, "hashes": digest}


def _time_flyhash(folder: Path, task: _Json) -> _Json:
    """It neither counts nor grows, so it gets NumpyFly's x, and the batch size that suits it."""
    import numpy as np
    from flyhash import FlyHash

    m = max(PAPER["m"], len(task["vocabulary"]))
    X = np.fromfile(folder / "x").reshape(-1, m)
    hasher = FlyHash(m, task["n"], density=PAPER["c"], sparsity=PAPER["h"], seed=0)
    times, memories = [], []
    for size in 1, 4, 16, 64, 256:  # the peak only rises, so the small batches go first
        batches = [X[start : start + size] for start in range(0, len(X), size)]
        times.append(sum(seconds(hasher, batch) for batch in batches) / len(X))
        memories.append(peak_memory())
    return {"hashing": min(times), "memory": memories[times.index(min(times))]}


def _work(job: str, folder: Path) -> _Json:
    task = json.loads((folder / "task.json").read_bytes())
    if job == "prepare":
        return _prepare(folder, task)
    if job == "flyhash":
        return _time_flyhash(folder, task)
    return _time_engine(job, folder, task)


def _in_own_process(job: str, folder: str, task: _Json) -> _Json:
    Path(folder, "task.json").write_text(json.dumps(task), encoding="ascii")
    if job == "fly.js":
        command = ["node", str(Path(__file__).with_suffix(".js")), folder]
    else:
        command = [sys.executable, __file__, "--worker", job, folder]
    one_core = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, stdout=subprocess.PIPE, env=one_core)
    if done.returncode:
        sys.exit(done.returncode)  # it has said why
    return dict(json.loads(done.stdout))


def _contenders() -> list[str]:
    lacking = {
        "numpy": None if find_spec("numba") else 'the extra "ports"',
        "fly.js": None if shutil.which("node") else "Node.js",
        "flyhash": None if find_spec("flyhash") and find_spec("numba") else "flyhash and numba",
    }
    for name, need in lacking.items():
        if need:
            note(f"leaving out {name}, which needs {need}")
    return [name for name in (*ENGINES, "fly.js", "flyhash") if not lacking.get(name)]


def _row(name: str, result: _Json, tokens: int) -> str:
    learning = ["", "", ""]
    if "growth" in result:
        learning = [f"{result[way] / tokens * 1e6:.2f}" for way in ("at once", "by sentence")]
        learning.append(f"{result['growth']:.1f}")
    return (
        f"| {name} | {result['hashing'] * 1e3:.2f} | {' | '.join(learning)} | {result['memory']} |"
    )


def _compare(args: argparse.Namespace) -> None:
    task = {**vars(args), "n": args.kcs}
    digests = {}
    with tempfile.TemporaryDirectory() as folder:
        task |= _in_own_process("prepare", folder, task)
        names = _contenders()
        size = f"{task['length']:,} tokens, {len(task['vocabulary']):,} words, {args.kcs:,} KCs"
        print(f"{size}; CPU time\n")
        print(
            "| | Hashing, ms per word | Counting, s per 1M tokens"
            f" | The same, {_SENTENCE} tokens at a time | Growth, s | Peak memory |"
        )
        print("|---" * 6 + "|", flush=True)
        for name in names:
            result = _in_own_process(name, folder, task)
            print(_row(name, result, task["length"]), flush=True)
            if "hashes" in result:
                digests[name] = result["hashes"]
    for name, digest in digests.items():
        if digest != digests["reference"]:
            raise ValueError(f"the hashes of {name} differ from the reference's")
    print(f"\nThe reference and the ports gave the same hashes for {len(task['sample'])} words.")


def main() -> None:
    parser = Parser(description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="its first 2M tokens are used")
    add("--whole", action="store_true", help="time the command's jobs instead, on all of it")
    add("--pairs", metavar="FILE", help="for --whole: the pairs that each job is asked about")
    add("--engine", choices=ENGINES, help="for --whole (numpy)")
    add("--kcs", type=int, default=PAPER["n"], metavar="n", help="how many KCs (%(default)s)")
    add("--worker", help=argparse.SUPPRESS)
    add_text_arguments(parser, lines=False)
    args = parser.parse_args()
    if (args.engine or args.pairs) and not args.whole:
        parser.error("--engine and --pairs need --whole")
    if args.worker:
        print(json.dumps(_work(args.worker, Path(args.corpus[0]))))
        return
    args.corpus = find_files(args.corpus)
    print(_processor(), flush=True)
    (_time_whole_jobs if args.whole else _compare)(args)


if __name__ == "__main__":
    sys.exit(run(main))
