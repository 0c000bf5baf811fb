"""The ports as programs: before the oracle, in the benchmark, and wherever they are installed."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from examples.ports import engines

PORTS = Path(__file__).parents[2] / "ports"
has_numba = importlib.util.find_spec("numba")
needs_numba = pytest.mark.skipif(not has_numba, reason="needs [ports]")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "command"),
    [
        pytest.param(2, [sys.executable, "-S", PORTS / "packed.py"], id="packed"),  # 3 is minutes
        pytest.param(3, [sys.executable, PORTS / "numpy_port.py"], marks=needs_numba, id="numpy"),
        pytest.param(3, ["node", PORTS / "fly.js"], marks=needs_node, id="js"),
    ],
)
def test_a_port_passes_the_oracle_and_random_cases(script, level, command):
    options = "--level", level, "--random", 40, "--timeout", 200
    done = script("oracle/check.py", *options, "--", *command)
    assert done.returncode == 0, done.stdout


def test_without_the_extra_large_work_goes_to_the_packed_fly(monkeypatch):
    monkeypatch.setitem(sys.modules, "examples.ports.arrays.fly", None)  # importing it now fails
    large = {"tokens": 10**7, "window": 5, "words": 10000, "n": 40000, "c": 20}
    assert engines.fastest_engine(**large) is engines.engine("packed")
    with pytest.raises(ValueError, match='needs the extra "ports"'):
        engines.engine("numpy")


# === The benchmark ===


@pytest.fixture
def text(tmp_path):
    """900 tokens of 76 words."""
    (tmp_path / "text").write_text(json.dumps([k * k % 151 for k in range(900)]), encoding="ascii")
    return "text"


@pytest.mark.slow
@needs_numba
@needs_node
def test_the_benchmark_compares_flies_with_equal_hashes(script, text):
    done = script("ports/benchmark.py", "--kcs", 200, text)
    assert done.returncode == 0, done.stderr
    for name in "reference", "packed", "numpy", "fly.js":
        assert f"\n| {name} | " in done.stdout
    assert "gave the same hashes for 2 words" in done.stdout


@pytest.mark.slow
@needs_numba
def test_the_benchmark_times_a_whole_corpus(script, text):
    done = script("ports/benchmark.py", "--whole", "--kcs", 200, text)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("\n| `--paper") == done.stderr.count("read 900 tokens") == 3


def test_the_benchmark_names_a_missing_file_in_one_line(script):
    done = script("ports/benchmark.py", "nowhere.txt", bare=True)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert line.startswith("error: nowhere.txt")


# === numba's cache ===


def first_wiring(package):
    """Import a copy of the kernels in a new process, and use one that calls others."""
    code = (
        f"from {package.name}.kernels import connect, np;"
        "print(connect(4, 1, 2, np.zeros(1, np.uint64)))"
    )
    (package.parent / "a file").touch()
    no_home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(package.parent / "a file"))
    environment = {**os.environ, **no_home}
    environment.pop("NUMBA_CACHE_DIR", None)
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=package.parent, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def package(tmp_path):
    (tmp_path / "in_a_clone").mkdir()
    shutil.copy(PORTS / "arrays" / "kernels.py", tmp_path / "in_a_clone")
    return tmp_path / "in_a_clone"


@pytest.mark.slow
@needs_numba
def test_the_kernels_run_under_two_import_names_in_turn(package):
    assert first_wiring(package) == b"[[3 0]]"  # as in SplitMix64.sample's example
    assert list(package.glob("__pycache__/*.nbi"))
    assert first_wiring(package.rename(package.with_name("installed"))) == b"[[3 0]]"


@pytest.mark.slow
@needs_numba
def test_the_kernels_run_where_no_cache_can_be_written(package):
    (package / "__pycache__").touch()  # a file in the folder's place stops even an administrator
    assert first_wiring(package) == b"[[3 0]]"
