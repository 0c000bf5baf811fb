"""Stored work is reused exactly when nothing that it depends on has changed."""

import runpy

import pytest

pytest.importorskip("numpy")

from examples.paper import fingerprint, word2vec  # noqa: E402
from examples.paper.workspace import Workspace  # noqa: E402


def size(corpus, times):
    return {"size": times * len(corpus)}


def test_stale_work_is_not_reused(tmp_path, corpus):
    space, path = Workspace(tmp_path / "out"), tmp_path / "text.txt"
    assert space.once("", size, corpus, times=1) == {"size": 20000}
    assert space.once("", size, corpus, times=2) == {"size": 40000}
    path.write_text("three new words")
    assert space.once("", size, space.corpus([str(path)], "utf-8"), times=1) == {"size": 3}


def test_the_same_tokens_from_another_file_reuse_the_work(tmp_path, corpus, capsys):
    space, path = Workspace(tmp_path / "out"), tmp_path / "text.txt"
    space.once("first", size, corpus, times=1)
    path.write_text(path.read_text().upper().replace(" ", ",\n"))
    space.once("second", size, space.corpus([str(path)], "utf-8"), times=1)
    assert "second" not in capsys.readouterr().err


WORK = """
def work(corpus):
    if corpus is None:
        from . import near
        import numpy
    return {}
"""
FILES = {"room/work.py": WORK, "room/near.py": "from ..floor.far import x", "floor/far.py": "x = 1"}


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ({"room/work.py": WORK.replace("{}", "dict()")}, True),
        ({"floor/far.py": "x = 2"}, True),  # two imports away
        ({"floor/far.py": '"""Reworded."""\nx = (1)  # and commented'}, False),
        ({"floor/unused.py": "y = 2"}, False),
        ({"numpy": "99.0"}, True),
        ({"gensim": "99.0"}, False),
    ],
)
def test_work_is_stale_when_its_code_or_its_libraries_change(
    change, stale, tmp_path, corpus, monkeypatch, capsys
):
    space = Workspace(tmp_path / "out")
    for version, files in ("before", FILES), ("after", {**FILES, **change}):
        for name, text in files.items():
            (tmp_path / version / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / version / name).write_text(text)
        monkeypatch.setattr(fingerprint.metadata, "version", lambda name, f=files: f.get(name, "1"))
        work = runpy.run_path(str(tmp_path / version / "room/work.py"))["work"]
        space.once(version, work, corpus)
    assert ("after: done" in capsys.readouterr().err) == stale


def test_a_fly_depends_on_the_module_and_the_port_but_word2vec_on_neither():
    pytest.importorskip("numba")
    from examples.paper import experiments

    def files(function):
        return {line.split()[0] for line in fingerprint.fingerprint(function) if ".py " in line}

    assert files(experiments.incremental) >= {"fruitfly.py", "numpy_port.py", "stop_words.py"}
    assert files(word2vec.trained) == {"word2vec.py", "timing.py"}


def test_another_tokeniser_cuts_the_text_again(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr("examples.paper.workspace.fingerprint", lambda function: ["edited"])
    monkeypatch.setattr("examples.common.corpus.tokenize_piece", lambda piece: ["cut", "anew"])
    again = Workspace(tmp_path / "out").corpus([str(tmp_path / "text.txt")], "utf-8")
    assert again.tokens(0, 2) == ["cut", "anew"]
    assert again.key != corpus.key
