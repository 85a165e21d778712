"""Cutting a line into words, numbers and the few marks that carry meaning."""

import re
import unicodedata
from dataclasses import dataclass

from mailgm.rules.spelling import fold

_DASHES = (
    r"\-=>\u2010-\u2015\u2212\u2500\u2192\u21d2\u21e2\u21e8\u21a6\u27f6\u27f9\u2794-\u27be\u2b62\u2b95\u25b6\u25ba»"
    r"\u2043\u301c"
)
_VERDICT = r"""(?<=\s)(?:
    [(\[](?:bounced|stood\ off|cut|dislodged|fail(?:s|ed)?)[\ :,-]+(?:with|by|in|from|because|due)\b
        (?:(?!retreat|\bret\b)[^()\[\]]|\([^()]{0,40}\)){0,200}[)\]]
    |[(\[]\d\ ?(?::|v|vs\.?|against)\ ?\d[)\]]
    |\((?:hopefully|(?:i\ )?hope\b[^()]{0,60})\)
    |(?<=fails\ )\((?:[a-z']+\ ){3}(?:(?!retreat)[^()]){0,200}\))"""
"""What a judge or a player says of an order's outcome, in brackets after it."""
_ATOM = re.compile(
    rf"""(?!\ )(?:
    (?P<side>(?<=/)[nsew](?![\w/])|(?<=[(\[])[new](?=[)\]]))
    |(?P<plain>(?-i:[A-Za-z]++)(?![^\ /]))
    |(?P<link>(?<![^\s<(])(?:https?://|www\.|[\w.+-]{{1,64}}@[\w-]{{1,63}}\.)\S+)
    |(?P<initials>(?<![\w.])(?:[a-z]\.){{1,3}}[a-z](?=\.(?!\w)))
    |(?P<word>[^\W\d_]+(?:['’][^\W\d_]+)?)
    |(?P<mark>(?<![^\s)])/(?:r|d|a|ann|ret)/|{_VERDICT})
    |(?P<smile>(?<!\S)[:;]-?[()DP](?!\S))
    |(?P<count>(?<![^\s(])\d{{1,2}}(?:[.)](?!\d)|(?=\s*[|\t])))
    |(?P<number>[0-9]+)
    |(?P<back><-+>?|~(?!>)|[←↔⇐≠✗✘❌])
    |(?P<dash>~?[{_DASHES}]+)
    |(?P<stop>(?<=[)\]])\.|[!…]|\.\.+)
    |(?P<sign>[,;&+?]))""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = {"mark": "/mark/", "count": ";", "back": "~", "dash": "-", "stop": ".", "link": "link"}
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_BULLET = re.compile(
    r"\s*(?:(?:order|unit|move|army|fleet|no\.?) ?#?\d{1,2} ?[:.)-]?(?= +[^\W\d])|\[(?:\d{1,2}|[x ])\]|- \[[x ]\]"
    r"|\d{1,2}(?::|\.\d{1,2}\.?|\u20e3|st|nd|rd|th)(?=\s*[af](?:rmy|leet)?\b)|[~x](?= )|[a-g]\.(?= +[af][ (])|"
    r"\(?(?:[b-eg-tv-z]|[ivx]{2,4})\)|a\)|#?\d{1,2}(?=\s*[:-]?\s+[^\W\d])(?!\s+(?:[ctp]|corps|task|planes)\b)|o(?=\s))",
    re.IGNORECASE,
)
_ROW = re.compile(r'"?(?:a|f|army|fleet)"?[,;]\S', re.IGNORECASE)
"""One order from a spreadsheet, with a cell for each word."""
_REQUEST = re.compile(r"(?=.*\bplease\b)(?:please )?(?:can|could|would) you\b", re.IGNORECASE)
_DITTO_MARKS = re.compile(r'\)?\s+(["“”〃])[\s"“”〃]*')
_ANGLED = re.compile(r"<(?!-)|(?<![-=])>")
_CONNECTIVES = frozenset({"and", "or", "not", "&", "but"})


@dataclass(slots=True)
class Atom:
    word: str
    """Without case or accents. Every dash and arrow is "-"."""
    start: int
    end: int
    before: str
    """What was dropped between it and the atom before: spaces, brackets, full stops, decoration."""


def tidy(line: str) -> str:
    """The line with its look-alike characters made plain, and without a terminal's colours."""
    if "\x1b" in line:
        line = re.sub("\x1b\\[[0-9;]*m", "", line)
    return (line if line.isascii() else unicodedata.normalize("NFKC", _INVISIBLE.sub("", line))).strip()


def split(line: str) -> list[Atom]:
    if "<" in line:
        line = _without_angles(line)
    if "«" in line:
        line = re.sub("[«»]", " ", line)
    if _ROW.match(line):
        line = re.sub("[,;]", " ", line)
    if line.endswith("?") and _REQUEST.match(line):
        line = line[:-1]
    bullet = _BULLET.match(line)
    atoms, end = [], bullet.end() if bullet else 0
    for found in _ATOM.finditer(line, end):
        kind, word = found.lastgroup, found[0]
        if kind == "plain":
            word = word.lower()
        elif kind == "word":
            word = word.lower() if word.isascii() and word.isalpha() else fold(re.sub("['’][sS]$", "", word))
        elif kind == "smile":
            continue
        elif kind == "initials":
            word = word.replace(".", "").lower()
        elif kind == "side":
            word = "/" + word.lower()
        elif kind in _MARKS:
            word = _MARKS[kind]
        start, stop = found.span()
        atoms.append(Atom(word, start, stop, line[end:start]))
        end = stop
    atoms += _ditto(line, end) if 1 < len(atoms) < 5 else []
    return (
        _with_brackets(line, atoms)
        if "(" in line and any("if" in a.word[-2:] or a.word == "unless" for a in atoms)
        else atoms
    )


def spelling(text: str) -> tuple[str, ...]:
    """The atoms of a name or of one of the grammar's spellings."""
    if text.startswith("/") or not any(char.isalnum() for char in text):
        return (text,)
    if text.isascii() and text.replace(" ", "").isalpha():
        return tuple(text.lower().split())
    return tuple(atom.word for atom in split("_" + text) if atom.word != "-")


def _ditto(line: str, end: int) -> list[Atom]:
    """Quotation marks that follow a unit, and close no quotation."""
    marks = _DITTO_MARKS.fullmatch(line, end)
    if marks is None or re.search('["“=>-]', line[:end]):
        return []
    return [Atom("ditto", marks.start(1), len(line), line[end : marks.start(1)])]


def _without_angles(line: str) -> str:
    """A ">" is an arrow, unless it closes a "<"."""
    depth = 0

    def blank(found: re.Match[str]) -> str:
        nonlocal depth
        if found[0] == ">" and not depth:
            return ">"
        depth += 1 if found[0] == "<" else -1
        return " "

    return _ANGLED.sub(blank, line)


def _with_brackets(line: str, atoms: list[Atom]) -> list[Atom]:
    """Keep the brackets that group a condition: those round an AND, an OR or a NOT."""
    marks = [Atom(found[0], found.start(), found.end(), "") for found in re.finditer("[()]", line)]
    opened: list[tuple[Atom, int]] = []
    kept, connectives = [], 0
    for atom in sorted(atoms + marks, key=lambda atom: atom.start):
        connectives += atom.word in _CONNECTIVES
        if atom.word == "(":
            opened.append((atom, connectives))
        elif atom.word == ")" and opened:
            opening, earlier = opened.pop()
            kept += [opening, atom] if connectives > earlier else []
    return sorted(atoms + kept + [opening for opening, _ in opened], key=lambda atom: atom.start)
