"""Contexts from parsed text in CoNLL-U, the format of Universal Dependencies.

The examples use the slides' sun, which is in sun.conllu:

>>> from pathlib import Path
>>> from .contexts import tally
>>> parsed = read_conllu(Path(__file__).with_name("sun.conllu"))
>>> sorted(tally(pos_coded(parsed, 3))["sun/N"])
['arrive/V', 'bay/N', 'evening/N', 'glitter/V', 'lake/N', 'silhouette/N', 'wide-open/A']
>>> tally(dependency_filtered(parsed))["sun/N"]
{'silhouette/N': 1, 'glitter/V': 1}
>>> tally(dependency_coded(parsed))["sun/N"]
{'silhouette/N_nmod': 1, 'glitter/V_nsubj': 1}

The slides call those two relations PPDEP and SUBJ.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from fruitfly import tokenize

from ..common.console import note
from ..common.corpus import read_whole
from .contexts import Observation, window

_CONTENT = {"NOUN": "N", "PROPN": "N", "VERB": "V", "ADJ": "A"}
_ROLES = {
    "nsubj": "agent",
    "obl:agent": "agent",  # the "by" of a passive
    "obj": "patient",
    "nsubj:pass": "patient",
    "iobj": "recipient",
    "dobj": "patient",  # these three are older names, which spaCy's English parser uses
    "nsubjpass": "patient",
    "dative": "recipient",
}


class Token(NamedTuple):
    lemma: str
    pos: str
    head: int | None  # its head's place in the sentence, from 1; 0 for the root; None if unparsed
    relation: str

    @property
    def coded(self) -> str:
        return f"{self.lemma}/{_CONTENT[self.pos]}"


Sentence = list[Token]


def read_conllu(path: str | os.PathLike[str], encoding: str = "utf-8") -> list[Sentence]:
    """Sentences of lower-case lemmas. Multiword ranges (1-2) and empty nodes (1.1) are skipped.

    A tagger's output has no heads. That is enough for `pos_coded`, which needs no arcs.
    A blank field counts as _. A note tells of tokens that are only white space, which are
    dropped, and of stray sentences without tags or heads, which some contexts pass over.
    """
    text = read_whole(os.fspath(path), encoding)
    sentences: list[Sentence] = []
    tokens: dict[str, Token] = {}  # by file and line
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.strip() and not re.match(r"#|\d+[-.]\d+\t", line):
            where = f"{path}, line {number}"
            tokens[where] = _token(line, len(tokens) + 1, where)
        elif not line.strip() and tokens:
            _check_heads(tokens)
            sentences.append(list(tokens.values()))
            tokens = {}
    if not sentences:
        raise ValueError(f"no sentences in {path}")
    if all(map(_has_dummy_heads, sentences)):
        sentences = [[token._replace(head=None) for token in sentence] for sentence in sentences]
    if spaces := sum(not token.lemma for sentence in sentences for token in sentence):
        note(f"{path}: skipped the tokens that are only white space, {spaces:,} in all")
    for part, has_it in ("tags", _is_tagged), ("heads", _is_parsed):
        lacking = [number for number, sentence in enumerate(sentences, 1) if not has_it(sentence)]
        if 0 < len(lacking) < len(sentences):
            note(
                f"{path}: the contexts that need {part} skip the sentences that have none,"
                f" {len(lacking):,} in all; the first is sentence {lacking[0]:,}"
            )
    return list(filter(None, map(_without_spaces, sentences)))


def _without_spaces(sentence: Sentence) -> Sentence:
    """The words, numbered anew. One that hung on a space now hangs on that space's head."""
    kept = [place for place, token in enumerate(sentence, 1) if token.lemma]
    new_place = {old: new for new, old in enumerate([0, *kept])}

    def new_head(head: int | None) -> int | None:
        for _ in sentence:  # a faulty parse may go round in a circle
            if head is None or head in new_place:
                break
            head = sentence[head - 1].head
        return None if head is None else new_place.get(head, 0)

    return [token._replace(head=new_head(token.head)) for token in sentence if token.lemma]


def as_lemma(word: str) -> str:
    """A lemma as it is stored: its letters are spelt as the fly's tokeniser spells them."""
    joined = unicodedata.normalize("NFC", word)
    return re.sub(r"[^\W_]+", lambda letters: "".join(tokenize(letters[0])), joined)


def _has_dummy_heads(sentence: Sentence) -> bool:
    """Most taggers write _ for HEAD, but Stanza's writes the previous ID, with no relation."""
    return all(token.head == k and token.relation == "_" for k, token in enumerate(sentence))


def _check_heads(tokens: dict[str, Token]) -> None:
    """Either no word of a sentence has a head, or every word has one within it."""
    for where, token in tokens.items():
        if token.head is None and any(other.head is not None for other in tokens.values()):
            raise ValueError(f"{where}: HEAD must be given, as for the sentence's other words")
        if token.head is not None and token.head > len(tokens):
            raise ValueError(f"{where}: the sentence has no word {token.head}")


def _token(line: str, place: int, where: str) -> Token:
    fields = [field.strip() for field in line.lstrip().split("\t")]
    if len(fields) < 10 or any(fields[10:]):
        raise ValueError(f"{where}: expected 10 fields between tabs, found {len(fields)}")
    ID, form = fields[:2]
    lemma, pos, _, _, head, relation = (field or "_" for field in fields[2:8])
    if str(place) != ID:
        raise ValueError(
            f"{where}: expected ID {place}, found {ID!r}; a blank line ends a sentence"
        )
    if head != "_" and (not head.isdecimal() or int(head) == place):
        raise ValueError(f"{where}: HEAD must be 0 or another word's ID, not {head!r}")
    word = form if lemma == "_" else lemma
    return Token(as_lemma(word), pos, None if head == "_" else int(head), relation)


def _is_tagged(sentence: Sentence) -> bool:
    return any(token.pos != "_" for token in sentence)


def _is_parsed(sentence: Sentence) -> bool:
    return all(token.head is not None for token in sentence)


def _tagged(sentences: Iterable[Sentence]) -> list[Sentence]:
    if tagged := list(filter(_is_tagged, sentences)):
        return tagged
    raise ValueError("every UPOS is _, and these contexts need tags")


def pos_coded(sentences: Iterable[Sentence], size: int) -> Iterator[Observation]:
    """A window over each sentence's nouns, verbs and adjectives, as lemma/class."""
    for sentence in _tagged(sentences):
        yield from window([token.coded for token in sentence if token.pos in _CONTENT], size)


def arcs(sentences: Iterable[Sentence]) -> Iterator[tuple[str, Token, Token]]:
    """Every (relation, head, dependent)."""
    parsed = list(filter(_is_parsed, sentences))
    if not parsed:
        raise ValueError("no sentence has heads, and these contexts need a parser's output")
    for sentence in parsed:
        for token in sentence:
            if token.head:
                yield token.relation, sentence[token.head - 1], token


def _content_arcs(
    sentences: Iterable[Sentence], relations: Container[str] | None
) -> Iterator[tuple[str, str, str]]:
    for relation, head, dependent in arcs(_tagged(sentences)):
        wanted = relations is None or relation in relations or relation.split(":")[0] in relations
        if wanted and head.pos in _CONTENT and dependent.pos in _CONTENT:
            yield relation, head.coded, dependent.coded


def dependency_filtered(
    sentences: Iterable[Sentence], relations: Container[str] | None = None
) -> Iterator[Observation]:
    """The contexts are the content words one arc away, by the given relations or by any."""
    for _, head, dependent in _content_arcs(sentences, relations):
        yield dependent, {head: 1}
        yield head, {dependent: 1}


def dependency_coded(
    sentences: Iterable[Sentence], relations: Container[str] | None = None
) -> Iterator[Observation]:
    """As dependency_filtered, with the relation in the context. -1 marks an arc read downwards."""
    for relation, head, dependent in _content_arcs(sentences, relations):
        yield dependent, {f"{head}_{relation}": 1}
        yield head, {f"{dependent}_{relation}-1": 1}


def predicate_argument(sentences: Iterable[Sentence]) -> Iterator[Observation]:
    """Who does what to whom: a noun has its role in a verb, and a verb has its arguments.

    Unlike a relation, a role is the same in the active and the passive. The roles are
    read off the relations, so every active subject counts as an agent.

    >>> from .contexts import tally
    >>> cats_chase_mice = [Token("cat", "NOUN", 2, "nsubj"), Token("chase", "VERB", 0, "root")]
    >>> cats_chase_mice.append(Token("mouse", "NOUN", 2, "obj"))
    >>> mice_are_chased = [Token("mouse", "NOUN", 3, "nsubj:pass"), Token("be", "AUX", 3, "aux")]
    >>> mice_are_chased.append(Token("chase", "VERB", 0, "root"))
    >>> counts = tally(predicate_argument([cats_chase_mice, mice_are_chased]))
    >>> counts["mouse/N"], counts["chase/V"]
    ({'patient of chase/V': 2}, {'agent cat/N': 1, 'patient mouse/N': 2})
    """
    for relation, head, dependent in _content_arcs(sentences, _ROLES):
        if relation in _ROLES and head.endswith("/V") and dependent.endswith("/N"):
            role = _ROLES[relation]
            yield dependent, {f"{role} of {head}": 1}
            yield head, {f"{role} {dependent}": 1}
