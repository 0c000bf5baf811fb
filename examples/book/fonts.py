"""The site's typefaces. A browser needs one with a MATH table to set a formula properly."""

from __future__ import annotations

import io
from collections.abc import Iterable
from html import unescape

from fontTools import subset
from fontTools.ttLib import TTFont

from .downloads import Downloads, unpacked

_MATH = "@fontsource/stix-two-math"
# Each package's faces, as they are named in its files: a weight and a style.
_FACES = {
    "@fontsource/source-serif-4": ["400-normal", "400-italic", "600-normal"],
    "@fontsource/source-code-pro": ["400-normal", "600-normal"],
    "@fontsource-variable/source-sans-3": ["wght-normal"],
    _MATH: ["400-normal"],
}
_ITALICS = [0x210E, *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]  # a browser picks these
_RULE = """@font-face {{
  font-family: "{}"; font-weight: {}; font-style: {}; font-display: swap; src: url("{}");
}}
"""


def fonts(downloads: Downloads, pages: Iterable[str]) -> dict[str, str | bytes]:
    """The files of the folder fonts/: a style sheet, the faces and their licences."""
    made: dict[str, str | bytes] = {}
    rules = []
    for package, path in downloads.get(_FACES).items():
        family = package.partition("/")[2]
        names = {face: f"{family}-latin-{face}.woff2" for face in _FACES[package]}
        files = unpacked(path, ["LICENSE", *(f"files/{name}" for name in names.values())])
        made[f"{family}-licence.txt"] = files["LICENSE"]
        for face, name in names.items():
            font = files[f"files/{name}"]
            made[name] = _cut_down(font, pages) if package == _MATH else font
            weight, style = face.replace("wght", "200 900").split("-")
            rules.append(_RULE.format(family, weight, style, name))
    return {**made, "fonts.css": "".join(rules)}


def _cut_down(woff2: bytes, pages: Iterable[str]) -> bytes:
    """Whole, the mathematical face is larger than the annotated page. Keep what the pages use."""
    characters = {character for page in pages for character in set(unescape(page))}
    cutter = subset.Subsetter(subset.Options(layout_features=["ssty"], hinting=False))
    cutter.populate(unicodes=[*map(ord, characters | {"√", "−"}), *_ITALICS])
    font = TTFont(io.BytesIO(woff2), recalcTimestamp=False)
    cutter.subset(font)
    smaller = io.BytesIO()
    font.save(smaller)
    return smaller.getvalue()
