"""What all the tests share. It is a plugin, since the doctests lie outside this folder."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1]
EXTRAS = {"numpy", "numba", "scipy", "matplotlib", "gensim", "ipykernel", "nbclient"}
EXTRAS |= {"IPython", "torch", "transformers"}
EXTRAS |= {"fontTools", "jinja2", "latex2mathml", "markdown_it", "markupsafe", "mdit_py_plugins"}


@pytest.hookimpl(trylast=True)  # after --ignore
def pytest_ignore_collect(collection_path):
    """Doctests are found by importing each file. Leave out a file whose extra is missing."""
    is_source = collection_path.suffix == ".py" and "tests" not in collection_path.parts[-3:]
    if is_source and collection_path.is_relative_to(EXAMPLES):
        parts = collection_path.relative_to(EXAMPLES.parent).with_suffix("").parts
        try:
            import_module(".".join(parts).removesuffix(".__init__"))
        except ModuleNotFoundError as error:
            if error.name.partition(".")[0] in EXTRAS:
                return True
    return None


def pytest_collection_modifyitems(items):
    """The longest files come first, so that no core is left idle at the end."""
    longest = {"test_ports.py", "test_labs.py"}
    items.sort(key=lambda item: item.path.name not in longest)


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
