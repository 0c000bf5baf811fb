"""Markdown, formulas and code as HTML, each by the library that is made for it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from html import escape, unescape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import token
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LONG_CELL = 30  # characters, beyond which a table counts as prose
# A few colours are easier to read than many. The first kind that fits a token decides.
_COLOURS = {
    token.Comment: "c",
    token.String: "s",
    token.Number: "n",
    token.Keyword: "k",
    token.Operator.Word: "k",
    token.Name.Function.Magic: "",
    token.Name.Function: "d",
    token.Name.Class: "d",
    token.Name.Decorator: "k",
    token.Generic.Prompt: "p",
    token.Generic.Output: "o",
    token.Generic.Traceback: "o",
    token.Generic.Error: "o",
}


# === Code ====================================================================


def _as_text(text: str, colour: str, before: str) -> str:
    return escape(text, quote=False)


def highlighted(code: str, language: str, write: Callable[[str, str, str], str] = _as_text) -> str:
    """The code as HTML, in which no element reaches over the end of a line.

    `write` may put links into a token. It gets the token, its colour and the line so far.

    >>> highlighted("x < 1", "python")
    'x &lt; <span class="n">1</span>'
    """
    html, line = [], ""
    for colour, text in _tokens(code, language):
        if text == "\n":
            html.append(text)
            line = ""
        else:
            written = write(text, colour, line)
            html.append(f'<span class="{colour}">{written}</span>' if colour else written)
            line += text
    return "".join(html).removesuffix("\n")


def _tokens(code: str, language: str) -> Iterator[tuple[str, str]]:
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        lexer = get_lexer_by_name("text", stripnl=False)
    for kind, text in lexer.get_tokens(code):
        colour = next((colour for family, colour in _COLOURS.items() if kind in family), "")
        yield from ((colour, part) for part in re.split("(\n)", text) if part)


# === Formulas ================================================================


def mathml(tex: str, display: bool = True) -> str:
    """Browsers lay MathML out themselves, with no script.

    >>> mathml("x_i", display=False)
    '<math><mrow><msub><mi>x</mi><mi>i</mi></msub></mrow></math>'
    """
    math = convert(tex, display="block" if display else "inline")
    math = re.sub(r"<math[^>]*>", '<math display="block">' if display else "<math>", math)
    math = re.sub(r"&#x\w+;", lambda code: escape(unescape(code[0]), quote=False), math)
    # TeX gives a bar no space, and a function's name a little. MathML has to be told.
    math = math.replace('<mo stretchy="false">|', '<mo stretchy="false" lspace="0" rspace="0">|')
    return re.sub(r"<m[io]>(ln|log|cos|max)</m[io]>", r'<mi class="function">\1</mi>', math)


# === Markdown ================================================================


def _math(tex: str, options: dict[str, Any]) -> str:
    return mathml(tex, options["display_mode"])


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(anchors_plugin, max_level=6)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_math)
)
_MARKDOWN.options["highlight"] = lambda code, language, _: highlighted(code, language or "text")


def parsed(markdown: str) -> list[Token]:
    return _MARKDOWN.parse(markdown)


def rendered(tokens: Sequence[Token]) -> Markup:
    _label_tables(tokens)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # On a phone, a wide table of numbers scrolls by itself and leaves the page still.
    return Markup(
        html.replace("<table", '<div class="wide"><table').replace("</table>", "</table></div>")
    )


def _label_tables(tokens: Sequence[Token]) -> None:
    """A phone stacks the cells of a table of prose, so each cell has to carry its heading."""
    headings: deque[str] = deque()
    for tag, following in zip(tokens, tokens[1:]):
        if tag.type == "table_open":
            table = tag
            headings.clear()
        elif tag.type == "th_open":
            headings.append(plain(following))
        elif tag.type == "td_open":
            tag.attrs["data-heading"] = headings[0]
            headings.rotate(-1)
            if len(plain(following)) > _LONG_CELL:
                table.attrs["class"] = "prose"


def plain(inline: Token) -> str:
    """The words of a heading or a cell, without their markup."""
    return "".join(child.content for child in inline.children or [])
