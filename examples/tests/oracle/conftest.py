"""Ways to run the checker in a test."""

import json

import pytest

from examples.oracle import check
from examples.oracle.judging import examination


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the checker, and return its exit status, its output and its messages."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*args):
        try:
            status = check.main([str(arg) for arg in args])
        except SystemExit as refusal:
            status = refusal.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def examine(command, monkeypatch):
    """The same for a port that is a function. To be quick, it gets no large case, and by default
    no life. `waits` lists the timeout of each request."""

    def run(answer, *args, lives=False):
        class FunctionPort:
            def __init__(self, *args, **options):
                self.finish = self.kill = lambda *args: None

            def ask(self, request, timeout):
                run.waits.append(timeout)
                return json.loads(json.dumps(answer(request)))

        monkeypatch.setattr(check, "Port", FunctionPort)
        monkeypatch.setattr(examination, "large_cases", lambda stage: [])
        skip = [] if lives or "--replay" in args else ["--skip-lives"]
        return command(*args, *skip, "--", "port")

    run.waits = []
    return run
