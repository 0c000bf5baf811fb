"""The project's Markdown as pages of the site, with the pictures and source files that it names."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it.token import Token
from markupsafe import Markup

import fruitfly

from ..common.console import note
from . import markup
from .folder import RECORD

WEB = Path(__file__).with_name("web")

_TEMPLATES = Environment(
    loader=FileSystemLoader(WEB),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["fruitfly"] = fruitfly  # it computes the figure
_FOR_TEACHERS = ("answers", "solutions")  # how the files begin that must not be published
_PICTURES = {".png", ".svg", ".jpg"}
_SOURCES = {".py": "python", ".js": "javascript", ".txt": "text", "": "text"}
_ELSEWHERE = {
    "README.md": "overview.html",
    "fruitfly.py": "annotated.html",
    "examples/classroom/explorer.html": "explorer.html",
}


class Page(NamedTuple):
    source: str  # its path in the project
    path: str  # its path in the site
    title: str
    room: str  # the folder of examples/ that it belongs to, or ""


class Docs:
    """Every page under `root`, and the other files that their links have named so far."""

    def __init__(self, root: Path, repository: str | None) -> None:
        self._root = root
        self._repository = repository
        self._named: set[str] = set()
        self.pages = [self._page(source) for source in self._find()]

    def _find(self) -> Iterator[str]:
        examples = self._root / "examples"
        sites = {record.parent for record in examples.rglob(RECORD)}
        paths = [*self._root.glob("*.md"), *examples.rglob("*.md")]
        for path in sorted(paths, key=lambda p: (p.parent.parts, p.stem != "README", p.name)):
            source = path.relative_to(self._root).as_posix()
            if _is_published(source) and sites.isdisjoint(path.parents):
                yield source

    def _page(self, source: str) -> Page:
        titles = [title for _, title in _headings(self.parsed(source), "h1")]
        title = "Overview" if source == "README.md" else [*titles, source][0]
        return Page(source, _place(source), title, "".join(source.split("/")[1:-1][:1]))

    def parsed(self, source: str) -> list[Token]:
        return markup.parsed((self._root / source).read_text(encoding="utf-8-sig"))

    def files(self) -> dict[str, str | bytes]:
        """The content of each page, picture and source file, by its path in the site."""
        made: dict[str, str | bytes] = {}
        for page in self.pages:
            tokens = self.parsed(page.source)
            for token in tokens:
                self.relink(token, page.source, page.path)
            sections = list(_headings(tokens, "h2"))
            values = {"title": page.title, "body": markup.rendered(tokens), "sections": sections}
            made[page.path] = self.filled("page.html", page.path, **values)
        for source in sorted(self._named):
            made[_place(source)] = self._other_file(source)
        return made

    def _other_file(self, source: str) -> str | bytes:
        path = self._root / source
        if path.suffix in _PICTURES:
            return path.read_bytes()
        code = markup.highlighted(path.read_text(encoding="utf-8"), _SOURCES[path.suffix])
        body = Markup('<h1>{}</h1><pre class="source">{}</pre>').format(source, Markup(code))
        return self.filled("page.html", _place(source), title=path.name, body=body, sections=[])

    def filled(self, template: str, path: str, **values: object) -> str:
        """Any page of the site, which will be at `path`. In it, `url` leads to another."""
        values.update(path=path, url=partial(_relative, start=path), pages=self.pages)
        return _TEMPLATES.get_template(template).render(values, repository=self._repository)

    def relink(self, inline: Token, source: str, path: str) -> None:
        """Make the links of a piece of `source` work at `path`. Some are left as plain words."""
        is_dropped = False
        for token in inline.children or []:
            if token.type == "link_open":
                target = self._target(str(token.attrs["href"]), source, path)
                token.attrs["href"] = target or ""
                token.hidden = is_dropped = target is None
            elif token.type == "link_close":
                token.hidden = is_dropped
            elif token.type == "image":
                link = str(token.attrs["src"])
                target = None if urlsplit(link).netloc else self._target(link, source, path)
                token.attrs["src"] = target or ""
                if target is None:  # the site asks no other host for anything
                    token.type = "text"

    def _target(self, link: str, source: str, path: str) -> str | None:
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            return link
        name = unquote(parts.path) or posixpath.basename(source)
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
        if (self._root / target).is_dir():
            target += "/README.md"
        elif not (self._root / target).exists():
            note(f"warning: {source} links to {link}, which does not exist")
        if not _is_published(target) or not (self._root / target).is_file():
            return None
        if target not in _ELSEWHERE and target not in [page.source for page in self.pages]:
            if PurePosixPath(target).suffix not in {*_PICTURES, *_SOURCES}:
                return None
            self._named.add(target)
        fragment = f"#{parts.fragment}" if parts.fragment else ""
        return _relative(_place(target), path) + fragment


def _relative(target: str, start: str) -> str:
    """The link from one file of the site to another, so that it works under any sub-path.

    >>> _relative("tutorial.html", "examples/oracle/index.html")
    '../../tutorial.html'
    """
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{start}")))


def _is_published(source: str) -> bool:
    """Nothing hidden, nothing outside the project, and no answers."""
    return not any(part.startswith((".", *_FOR_TEACHERS)) for part in source.split("/"))


def _place(source: str) -> str:
    """Where a file of the project is in the site.

    >>> _place("examples/cli.md"), _place("examples/oracle/README.md"), _place("LICENSE")
    ('examples/cli.html', 'examples/oracle/index.html', 'LICENSE.html')
    """
    path = PurePosixPath(source)
    if source in _ELSEWHERE:
        return _ELSEWHERE[source]
    if path.suffix in _PICTURES:
        return source
    if path.name == "README.md":
        return str(path.with_name("index.html"))
    # A server may take a name such as check.py.html for a program.
    return str(path.with_name(path.name.removesuffix(".md").replace(".", "-") + ".html"))


def _headings(tokens: Sequence[Token], tag: str) -> Iterator[tuple[str, str]]:
    """The anchor and the words of each heading of one rank."""
    for opening, inline in zip(tokens, tokens[1:]):
        if opening.type == "heading_open" and opening.tag == tag:
            yield str(opening.attrs["id"]), markup.plain(inline)
