"""Cutting a line into words, and the form in which words are offered to the grammar as tokens."""

import re
import unicodedata
from typing import Any, NamedTuple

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
_WORD = re.compile(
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
"""Matches one word. The name of the group says what kind it is:

side      a coast's letter, as in Spa/s      smile   an emoticon, which is dropped
plain     ASCII letters, the common case     count   the number of an item in a list
link      a web or mail address              back    an arrow that points backwards, or a cross
initials  as in N.A.O.                       dash    any dash or arrow
word      any other letters                  stop    the end of a sentence
mark      a zine's note of a result          sign    punctuation that the grammar uses
"""
_STAND_INS = {"mark": "/mark/", "count": ";", "back": "~", "dash": "-", "stop": ".", "link": "link"}
"""The one text that stands for everything that a group of `_WORD` matches."""
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_BULLET = re.compile(
    r"\s*(?:(?:order|unit|move|army|fleet|no\.?) ?#?\d{1,2} ?[:.)-]?(?= +[^\W\d])|\[(?:\d{1,2}|[x ])\]|- \[[x ]\]"
    r"|\d{1,2}(?::|\.\d{1,2}\.?|\u20e3|st|nd|rd|th)(?=\s*[af](?:rmy|leet)?\b)|[~x](?= )|[a-g]\.(?= +[af][ (])|"
    r"\(?(?:[b-eg-tv-z]|[ivx]{2,4})\)|a\)|#?\d{1,2}(?=\s*[:-]?\s+[^\W\d])"
    r"(?!\s+(?:[ctp]|corps|task|planes|(?:cent(?:re|er)|sc|dot|build|removal)s?(?=:))\b)|o(?=\s))",
    re.IGNORECASE,
)
"""What opens an item in a list, such as "Order 1:", "[x]" or "(b)"."""
_SPREADSHEET_ROW = re.compile(
    r'"?(?:a|f|army|fleet)"?[,;]\S|[^,;]{3,40}+[,;]"?(?:move|hold|support|convoy)"?[,;](?! )', re.IGNORECASE
)
"""One order from a spreadsheet, with a cell for the unit's type or for the verb."""
_REQUEST = re.compile(r"(?=.*\bplease\b)(?:please )?(?:can|could|would) you\b", re.IGNORECASE)
_DITTO_MARKS = re.compile(r'\)?\s+(["“”〃])[\s"“”〃]*')
_LOST_LINE_END = re.compile(r"(?<=[a-z]{2})(?=[AF] [A-Z][a-z]{2})")
"""Where a mail program has run two lines together, as in "F Tunis holdsA Venice holds"."""
_ANGLED = re.compile(r"<(?!-)|(?<![-=])>")
_CONNECTIVES = frozenset({"and", "or", "not", "&", "but"})


class Word(NamedTuple):
    """Holds one word of a line. A number, and a mark that carries meaning, count as words."""

    text: str
    """Without case or accents. Every dash and arrow is "-"."""
    start: int
    end: int
    before: str
    """What was dropped between it and the word before: spaces, brackets, full stops, decoration."""


TokenPair = tuple[str, Any]
"""A terminal of the grammar and its value, such as ("POWER", "FRANCE"). The parser gets it as a `lark.Token`."""


def tidy(line: str) -> str:
    """Make a line's look-alike characters plain, and drop invisible ones and a terminal's colours."""
    if "\x1b" in line:
        line = _TERMINAL_COLOUR.sub("", line)
    if not line.isascii():
        visible = _INVISIBLE.sub("", line)
        line = unicodedata.normalize("NFKC", visible)
    return _LOST_LINE_END.sub(", ", line).strip()


def split_words(line: str) -> list[Word]:
    """Cut a tidy line into words, leaving out a bullet and all decoration."""
    line = _without_decoration(line)
    bullet = _BULLET.match(line)
    previous_end = bullet.end() if bullet else 0
    words = []
    for found in _WORD.finditer(line, previous_end):
        if found.lastgroup == "smile":
            continue
        start, end = found.span()
        words.append(Word(_text_of(found), start, end, line[previous_end:start]))
        previous_end = end
    if 1 < len(words) < 5:
        words += _ditto(line, previous_end)
    if "(" in line and any(word.text.endswith("if") or word.text == "unless" for word in words):
        return _with_brackets(line, words)
    return words


def spelling(text: str) -> tuple[str, ...]:
    """Cut a name, or one of the grammar's spellings, into the words that a line must have to match it."""
    if text.startswith("/") or not any(char.isalnum() for char in text):
        return (text,)
    if text.isascii() and text.replace(" ", "").isalpha():
        return tuple(text.lower().split())
    # The underscore keeps the start of the name from being taken for a bullet.
    words = split_words("_" + text)
    return tuple(word.text for word in words if word.text != "-")


def _without_decoration(line: str) -> str:
    """Blank the marks that would be misread. Every other character keeps its place."""
    if "<" in line:
        line = _without_angles(line)
    if "«" in line:
        line = re.sub("[«»]", " ", line)
    if _SPREADSHEET_ROW.match(line):
        line = re.sub("[,;]", " ", line)
    if line.endswith("?") and _REQUEST.match(line):
        line = line[:-1]
    return line


def _text_of(found: re.Match[str]) -> str:
    kind, typed = found.lastgroup, found[0]
    if kind == "plain":
        return typed.lower()
    if kind == "word":
        if typed.isascii() and typed.isalpha():
            return typed.lower()
        without_possessive = re.sub("['’][sS]$", "", typed)
        return fold(without_possessive)
    if kind == "initials":
        return typed.replace(".", "").lower()
    if kind == "side":
        return "/" + typed.lower()
    return _STAND_INS.get(kind or "", typed)


def _ditto(line: str, end: int) -> list[Word]:
    """Read quotation marks as "ditto", if they follow a unit and close no quotation."""
    marks = _DITTO_MARKS.fullmatch(line, end)
    if marks is None or re.search('["“=>-]', line[:end]):
        return []
    start = marks.start(1)
    return [Word("ditto", start, len(line), line[end:start])]


def _without_angles(line: str) -> str:
    """Blank angle brackets. A ">" is an arrow, unless it closes a "<"."""
    depth = 0

    def blank(found: re.Match[str]) -> str:
        nonlocal depth
        if found[0] == "<":
            depth += 1
        elif depth:
            depth -= 1
        else:
            return ">"
        return " "

    return _ANGLED.sub(blank, line)


def _with_brackets(line: str, words: list[Word]) -> list[Word]:
    """Put back the brackets that group a condition: those round an AND, an OR or a NOT, and those never closed."""
    brackets = [Word(found[0], found.start(), found.end(), "") for found in re.finditer("[()]", line)]
    unclosed: list[tuple[Word, int]] = []
    kept = []
    connectives = 0
    for word in _in_order(words + brackets):
        if word.text in _CONNECTIVES:
            connectives += 1
        elif word.text == "(":
            unclosed.append((word, connectives))
        elif word.text == ")" and unclosed:
            opening, connectives_before = unclosed.pop()
            if connectives > connectives_before:
                kept += [opening, word]
    kept += [opening for opening, _ in unclosed]
    return _in_order(words + kept)


def _in_order(words: list[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.start)
