"""What the module's words, formulas and code lead to: symbols, readings and other entries."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from ..common.console import note
from . import markup
from .formulas import MORE_SYMBOLS, TEX

READING = re.compile(r"\bR\d+\b")

_WORD = re.compile(
    r"`([^`]+)`|c\(x_i\)|examples/readings\.md|\d+\^-?\d+|(?<![\w’“/.-])\w+(?:\.\w+)*(?![\w’])"
)
_IN_A_FORMULA = re.compile(
    r"<msub><mi>(?P<base>\w)</mi>(?P<subscript>.*?)</msub>"
    r"|<(mi|mtext)>(?P<alone>[^<]+)</\3>(?=(?P<is_called><mo[^>]*>\()?)"
)
_ENGLISH = {"a", "b", "count", "expected", "rank", "total"}  # symbols only inside a formula


class Symbol(NamedTuple):
    """A row of the table of symbols."""

    names: list[str]
    in_code: list[str]
    meaning: str

    @property
    def anchor(self) -> str:
        return "s-" + re.sub(r"\W", "", self.names[0])


def symbols_in(table: str) -> list[Symbol]:
    """The rows of the docstring's table, and then those that only our formulas need."""
    rows = [re.split(r" {2,}", row) for row in table.splitlines()[2:]]
    listed = [Symbol(names.split(", "), code.split(", "), meaning) for names, code, meaning in rows]
    return listed + [Symbol(names.split(", "), [], words) for names, words in MORE_SYMBOLS.items()]


class Links:
    def __init__(self, symbols: list[Symbol], readings: Collection[str], entries: Collection[str]):
        self._readings = readings
        self._entries = entries
        self._symbols = {name: symbol.anchor for symbol in symbols for name in symbol.names}
        self._variables = {name: symbol.anchor for symbol in symbols for name in symbol.in_code}
        for index in "i", "j":  # the table gives them as the code's names of a PN and a KC
            self._symbols[index] = self._variables[index]

    # === In words ============================================================

    def words(self, text: str, linked: bool = True) -> Markup:
        """A docstring's plain text as HTML. Its symbols are set in italics, and may be links."""
        text = re.sub(r'"([^"`]*)"', r"“\1”", re.sub(r"(?<=\w)'", "’", text)).replace("->", "→")
        html, done = [], 0
        for word in _WORD.finditer(text):
            html += [escape(text[done : word.start()], quote=False), self._word(word, linked)]
            done = word.end()
        return Markup("".join([*html, escape(text[done:], quote=False)]))

    def _word(self, found: re.Match[str], linked: bool) -> str:
        word = found[0]
        if found[1]:
            return self.name(found[1])
        if "^" in word:
            return "{}<sup>{}</sup>".format(*word.replace("-", "−").split("^"))
        if word == "examples/readings.md":
            return f'<a href="examples/readings.html">{word}</a>'
        if word in self._readings:
            return _reading(word)
        if word in self._symbols and word not in _ENGLISH:
            return self._symbol(word, typeset(word)) if linked else typeset(word)
        if re.fullmatch("[A-Za-z]_[ij]+", word):
            return typeset(word)
        if word.removesuffix("s") in ("PN", "KC") and linked:
            return self._symbol(word.removesuffix("s"), word)
        if word in self._entries and re.search("[_.]", word):
            return self.name(word)
        return word

    def name(self, code: str) -> Markup:
        """A piece of code, which leads to its entry if it names one."""
        html = Markup("<code>{}</code>").format(code)
        return Markup('<a href="#{}">{}</a>').format(code, html) if code in self._entries else html

    def _symbol(self, name: str, html: str) -> str:
        return f'<a class="symbol" href="#{self._symbols[name]}">{html}</a>'

    # === In a formula ========================================================

    def formula(self, text: str) -> Markup:
        """Not all browsers follow a link in MathML: a script does, or a list of links follows."""
        if text not in TEX:
            note(f"warning: examples/book/formulas.py has no TeX for {text}, so it stays plain")
            return self.words(text)
        parts = [markup.mathml(line.strip()) for line in TEX[text].strip().splitlines()]
        used: dict[str, str] = {}

        def link(found: re.Match[str]) -> str:
            name = self._symbol_of(found)
            if name not in self._symbols:
                return found[0]
            used[name] = self._symbol(name, typeset(name))
            return found[0].replace(">", f' href="#{self._symbols[name]}">', 1)

        math = _IN_A_FORMULA.sub(link, " ".join(parts))
        return Markup(f"{math}<noscript>Look up {', '.join(used.values())}</noscript>")

    def _symbol_of(self, found: re.Match[str]) -> str:
        """c, c_i and c(x_i) are three symbols, but x_i is just x."""
        if found["base"]:
            whole = f"{found['base']}_{re.sub('<.*?>', '', found['subscript'])}"
            return whole if whole in self._symbols else found["base"]
        name = found["alone"].strip()
        return "c(x_i)" if name == "c" and found["is_called"] else name

    # === In code =============================================================

    def code(self, code: str, with_symbols: bool) -> Markup:
        """Each line is an element, so that a long one can wrap under its own indentation."""
        own = _own_names(code)

        def write(text: str, colour: str, before: str) -> str:
            html = escape(text, quote=False)
            if colour == "c":
                return READING.sub(
                    lambda r: _reading(r[0]) if r[0] in self._readings else r[0], html
                )
            anchor = None if colour else self._anchor(text, before, own, with_symbols)
            return f'<a href="#{anchor}" tabindex="-1">{html}</a>' if anchor else html

        return lines(markup.highlighted(code, "python", write))

    def _anchor(self, name: str, before: str, own: set[str], with_symbols: bool) -> str | None:
        if re.search(r"\b(self|fly)\.$", before) and f"Fly.{name}" in self._entries:
            return f"Fly.{name}" if with_symbols else None  # further down, self may be no fly
        if before.endswith(".") and not before.endswith(("self.", "fly.")):
            return None
        if name in self._entries and name not in own and not before.endswith("."):
            return name
        if with_symbols and name not in _ENGLISH:
            stem = re.sub(r"_[ij]$", "", name)
            return self._symbols.get(name) or self._variables.get(stem) or self._symbols.get(stem)
        return None


def lines(html: str) -> Markup:
    """Highlighted code, with each line's depth of indentation as its class."""
    wrapped = []
    for line in html.split("\n"):
        depth = min(6, (len(line) - len(line.lstrip(" "))) // 4)
        wrapped.append(f'<span class="l{depth}">{line}\n</span>')
    return Markup("".join(wrapped))


def _own_names(code: str) -> set[str]:
    """The arguments and variables, which hide any function of the same name."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:  # the head of a class
        return set()
    stored = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store]
    return {node.id for node in stored} | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _reading(name: str) -> str:
    return f'<a class="reading" href="#{name}">{name}</a>'


def typeset(symbol: str) -> Markup:
    """A symbol in running text.

    >>> print(typeset("c_i"), typeset("WTA"))
    <var>c<sub>i</sub></var> WTA
    """
    if re.match(r"[^\W_]{2}", symbol):
        return Markup("{}").format(symbol)
    return Markup("<var>" + re.sub(r"_(\w+)", r"<sub>\1</sub>", escape(symbol)) + "</var>")
