"""What the examples' tests share."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent

# Doctests are found by importing each file, which some cannot be without their extras.
collect_ignore_glob = []
if not all(map(find_spec, ["numpy", "numba"])):
    collect_ignore_glob += ["ports/numpy_*.py", "ports/benchmark.py"]
if not all(map(find_spec, ["numba", "scipy", "matplotlib", "gensim"])):
    names = "baselines experiments interop plots reproduce table tune workspace".split()
    collect_ignore_glob += [f"paper/{name}.py" for name in names]


@pytest.fixture
def script(tmp_path):
    """Run an example as a user would: by its path, from some other folder."""

    def run(name, *args, bare=False, env=None, **options):
        flags = ["-S"] if bare else []  # -S hides every installed package
        return subprocess.run(
            [sys.executable, *flags, str(EXAMPLES / name), *map(str, args)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )

    return run


def pytest_sessionfinish(session):
    """CI installs every extra, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FRUITFLY_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
