"""The explorer's handling of text, run in Node."""

import json
import random
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from fruitfly import TUNED, Fly, tokenize

SCRIPT = Path(__file__).parents[2] / "classroom/explorer/text.js"
pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node on PATH")


def evaluate(expression, given=None):
    """The value of a JavaScript expression, which may use text.js and `given`."""
    source = SCRIPT.read_text(encoding="utf-8")
    program = f"{source}\nconst given = {json.dumps(given)};\n"
    program += f"console.log(JSON.stringify({expression}));"
    done = subprocess.run(
        ["node"], input=program, capture_output=True, encoding="utf-8", check=True
    )
    return json.loads(done.stdout)


def test_it_gives_one_spelling_to_what_can_be_typed_in_several_ways():
    persian = "می\N{ZERO WIDTH NON-JOINER}خواهم"
    text = f"İnek inek ﬁsh Ｃａｔ’s co\N{SOFT HYPHEN}op CAFE\u0301 km² ½ a™ {persian}"
    text += " м'ясо м’ясо мʼясо it`s left\N{LEFT-TO-RIGHT MARK}over"
    expected = "inek inek fish cat's coop café km² ½ a میخواهم".split()
    expected += ["м'ясо"] * 3 + ["it's", "leftover"]
    assert evaluate("tokenize(given)", text) == expected == tokenize(text)


def test_it_tokenizes_awkward_mixtures_as_the_reference_does():
    awkward = (
        "aIiİıΣσß'’ʼ´ŉªـ_- .\n1²ﬁﬆＡｚ０＇किा\u0301\u0307\u0323\u00ad\u200b\u200c\u200d\ufeff😀𐐀"
    )
    chance = random.Random(0)
    texts = ["".join(chance.choices(awkward, k=8)) for _ in range(3000)]
    assert evaluate("given.map(tokenize)", texts) == [tokenize(text) for text in texts]


@pytest.mark.slow
def test_it_tokenizes_every_character_as_the_reference_does():
    # Python and Node may know different versions of Unicode, so take what both have assigned.
    characters = map(chr, range(sys.maxunicode + 1))
    assigned = [one for one in characters if unicodedata.category(one) not in ("Cn", "Co", "Cs")]
    assigned = evaluate(r"given.filter((one) => /\P{Cn}/u.test(one))", assigned)
    texts = [f"{one}a{one} {one}" for one in assigned]
    assert len(texts) > 100_000
    assert evaluate("given.map(tokenize)", texts) == [tokenize(text) for text in texts]


def test_a_tie_for_the_last_places_goes_to_the_first_to_appear():
    tokens = [f"w{k:04}" for k in range(2500, 0, -1)] + ["late", "late"]
    kept = evaluate("textStep({ text: given }).newWords", " ".join(tokens))
    assert kept == tokens[:1999] + ["late"]


@pytest.mark.parametrize(
    "grammar, first, second",
    [("the and that", "whale", "ship"), ("der und die", "wal", "schiff"), ("的 了 是", "鲸", "船")],
    ids=["English", "German", "Chinese"],
)
def test_the_words_offered_first_are_not_the_little_ones(grammar, first, second):
    rare = [f"rare{k}" for k in range(40)]
    tokens = grammar.split() * 20 + [first] * 5 + [second] * 4 + rare + rare[:9]
    assert evaluate("wordsWorthShowing(frequencies(given))", tokens)[:2] == [first, second]


@pytest.mark.slow
def test_markup_is_told_from_plain_text():
    kinds = {
        "<p class='a'>The <b>café</b></p>": "HTML or XML markup",
        "fish &amp; chips &#233;": "HTML or XML markup",
        r"a \emph{small} cat": "LaTeX or RTF markup",
        r"{\rtf1\ansi a cat\par}": "LaTeX or RTF markup",
        "a [cat](https://cats.example/cat.html)": "web addresses",
        "if a < b and c > d, or x<y, write to <me@cats.example>": None,
        "Smith & Sons; AT&T; ropes, &c.; and so on": None,
        "one stray <b> " + "word " * 200: None,
    }
    found = evaluate("given.map((text) => textStep({ text }).markup?.kind ?? null)", list(kinds))
    assert found == list(kinds.values())


def test_a_book_gets_the_references_own_sizes():
    for tuned, fly in (False, Fly()), (True, Fly(**TUNED)):
        settings = evaluate("settingsFor(new Array(2000), given)", tuned)
        expected = {"f": fly.f, "n": fly.n, "c": fly.c, "h": 100 * fly.h, "window": fly.window}
        assert settings == {**expected, "t": 2, "tuned": tuned}
