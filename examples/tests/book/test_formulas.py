"""Each typeset formula is read back from its MathML, and must be its docstring's formula."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import fruitfly
from examples.book.formulas import TEX
from examples.book.outline import outline, paragraphs

markup = pytest.importorskip("examples.book.markup")

SECTIONS = outline(Path(fruitfly.__file__).read_text(encoding="utf-8"))
SPELLINGS = str.maketrans({"∑": "Σ", "−": "-", "∣": "|", "∈": "in", "⋅": "·"})


def squeezed(text):
    return re.sub(r"\s", "", text).translate(SPELLINGS)


def pattern(node):
    """A pattern for the plain text of a piece of MathML."""
    parts = [pattern(child) for child in node]
    if node.tag == "mfrac":  # plain text needs brackets round a sum above the line, and more below
        return f"{grouped(node[0], '+-')}/{grouped(node[1], '+-·')}"
    if node.tag in ("msub", "munder"):
        return rf"{parts[0]}_(?:{parts[1]}|\{{{parts[1]}\}})"
    if node.tag == "msup":
        return parts[0] + {"2": "²"}[parts[1]]
    if node.tag == "msqrt":
        return rf"√\({''.join(parts)}\)"
    return re.escape(squeezed(node.text or "")) + "".join(parts)


def grouped(node, needing_brackets):
    inner = pattern(node)
    signs = [squeezed(child.text or "") for child in node if child.tag in ("mo", "mi")]
    is_compound = any(sign in needing_brackets for sign in signs if sign)
    return rf"\({inner}\)" if is_compound else rf"(?:{inner}|\({inner}\))"


def says(tex, plain):
    pieces = [ElementTree.fromstring(markup.mathml(line)) for line in tex.strip().splitlines()]
    return re.fullmatch("".join(map(pattern, pieces)), squeezed(plain))


def test_every_formula_of_the_module_is_typeset_and_no_other():
    blocks = [b for section in SECTIONS for e in section.entries for b in paragraphs(e.words)]
    assert {block.strip() for block in blocks if block.startswith("    ")} == set(TEX)


@pytest.mark.parametrize("plain", TEX)
def test_the_typeset_formula_says_what_the_docstring_says(plain):
    second_form = " = freq(x_i) / c(x_i) · n / |C|" if plain.startswith("F_over") else ""  # Eq. 2
    assert says(TEX[plain], plain + second_form)


@pytest.mark.parametrize(
    "tex", [r"\frac{m + 1}{n}", r"\frac{n}{m} + 1", r"\frac{n}{m - 1}", r"\frac{n_i}{m + 1}"]
)
def test_a_formula_that_says_something_else_is_noticed(tex):
    assert says(r"\frac{n}{m + 1}", "n / (m + 1)") and not says(tex, "n / (m + 1)")
