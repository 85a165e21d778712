"""Finding the passwords in what a person wrote, so that they are never stored, echoed or passed on.

People also speak of passwords, and of signing on, without giving one. Such a sentence is left as it is. Where there is
doubt the words are struck out, but never an order that follows them.
"""

import re
from collections.abc import Callable, Iterable, Iterator

STRUCK = "*****"

_PASSWORD = r"pas{1,3}[ -]?w(?:or|ro|o|r)?d|passwort|pass[ -]?(?:phrase|code)|pwd?"
_MENTION = re.compile(rf"(?<![^\W_])(?:(?:set)?(?:{_PASSWORD})|(?P<signon>sign[ -]?on))(?![^\W\d_])", re.I)
_GIVES = re.compile(r"\s*(?:[:=]|-+\s|['’]s\b)|\s+(?:for \S+ )?(?:is|was|to|be)\b:?", re.I)
_GIVEN_BEFORE = re.compile(r"(?<!\S)(\S+)(?= (?:is|was|as) (?:my|the) (?:\w+ )?$)", re.I)
_GIVEN_AFTER = re.compile(r"(?:it['’]?s|it (?:is|was)|i (?:tried|used|typed))\b|\S+$", re.I)
_CLAUSE_END = re.compile(r"[.,;!?](?:\s+|$)")
_SENTENCE_END = re.compile(r"(?<!\s)[.!?](?:\s+|$)")
_ORDER_START = re.compile(r"(?<=[.,;!?:] )\S|(?<= )(?:(?:[AF]|army|fleet|build|remove) \w|\w+ ?-+>? ?\w)", re.I)
_ORDINARY_TEXT = """
    a about again all an and any anymore are as at be because been but by can can't cannot change changed could did
    didn't do does doesn't don't either expired fail failed fails file files for forgot forgotten from goes gone has
    have help her here him his how i i'm i've if in incorrect is isn't it it's later longer lost me mine my need
    needed no not now of ok on or our please problem problems protected rejected required reset right seem seems set
    should so somewhere soon sorry still thanks that the their them then there this though to today tomorrow tonight
    too trouble until us was wasn't we what when where which while why will with won't work worked working works
    would wrong yet you your
"""
_ORDINARY = frozenset(_ORDINARY_TEXT.split())
_MOST_ORDER_STARTS = 8
_MOST_MENTIONS = 10
_MOST_SIGNON_WORDS = 3
_CONTEXT = 200

IsOrder = Callable[[str], bool]


def _is_never_an_order(_text: str) -> bool:
    return False


def mentions_password(text: str) -> bool:
    """Say whether the text has a whole word that a password may follow."""
    return _MENTION.search(text) is not None


def may_hold_password(text: str) -> bool:
    """Say whether anything would be struck out of the text, which may be as long as a whole letter."""
    for count, mention in enumerate(_MENTION.finditer(text)):
        if count == _MOST_MENTIONS:
            return True
        before = text[max(0, mention.start() - _CONTEXT) : mention.start()].rpartition("\n")[2]
        lines = (before + text[mention.start() : mention.end() + _CONTEXT]).splitlines()
        if list(without_passwords(lines)) != lines:
            return True
    return False


def is_only_talk(line: str) -> bool:
    """Say whether a line that begins like PASSWORD or SIGNON is a sentence, such as "Sign on the dotted line"."""
    mention = _MENTION.match(line)
    if mention is None or mention[0].isupper():
        return False
    clause = _first(_CLAUSE_END, line[mention.end() :])
    if mention["signon"]:
        return not _may_be_signon(mention[0], clause)
    return not clause.lstrip().startswith((":", "=")) and _is_ordinary(clause)


def split_off_orders(line: str, is_order: IsOrder) -> tuple[str, str]:
    """Cut a line that gives a password where orders begin after it. The second part is empty if none do."""
    mention = _MENTION.search(line)
    if mention is None:
        return line, ""
    cut = _start_of_orders(line, _end_of_first_word(line, mention.end()), is_order)
    if cut == len(line):
        return line, ""
    return line[:cut].rstrip(".,; "), line[cut:]


def without_passwords(lines: Iterable[str], is_order: IsOrder = _is_never_an_order) -> Iterator[str]:
    """Yield the lines with anything that may be a password struck out."""
    is_announced = False
    for line in lines:
        if not line.strip():
            yield line
            continue
        if is_announced and not is_order(line):
            yield STRUCK
        else:
            yield _strike(line, is_order)
        is_announced = _announces_password(line)


def _announces_password(line: str) -> bool:
    """Say whether the line ends as "My password is:" does, so that the password is on the next."""
    ending = line.rstrip()[-_CONTEXT:]
    for mention in _MENTION.finditer(ending):
        rest = ending[mention.end() :]
        if not mention["signon"] and (not rest or _GIVES.fullmatch(rest)):
            return bool(rest) or len(line.split()) <= 2
    return False


def _strike(line: str, is_order: IsOrder) -> str:
    at = 0
    for _ in range(_MOST_MENTIONS):
        mention = _MENTION.search(line, at)
        if mention is None:
            return line
        before = _strike_before(line[: mention.start()]) + mention[0]
        after = line[mention.end() :]
        if not mention["signon"] or _may_be_signon(mention[0], _first(_CLAUSE_END, after)):
            after = _strike_after(after, is_order)
        line = before + after
        at = len(before)
    return f"{line[:at]} {STRUCK}"


def _strike_before(before: str) -> str:
    """Strike the password out of the start of "swordfish is my password"."""
    given = _GIVEN_BEFORE.search(before, max(0, len(before) - _CONTEXT))
    if given is None or _is_ordinary(given[1]):
        return before
    return before[: given.start()] + STRUCK + before[given.end() :]


def _strike_after(after: str, is_order: IsOrder) -> str:
    """Strike any password out of what follows the word, as far as the end of its sentence or the first order."""
    gives = _GIVES.match(after)
    start = gives.end() if gives else 0
    # In "my password is Par-Bur" the first word is the password, however like an order it looks.
    earliest_order = _end_of_first_word(after, start) if gives else 0
    orders_start = _start_of_orders(after, earliest_order, is_order)
    words = after[start:orders_start]
    sentence = _first(_SENTENCE_END, words)
    doubtful = sentence if gives else _first(_CLAUSE_END, words)
    if not _is_ordinary(doubtful):
        return f"{after[:start]} {STRUCK}{after[start + len(sentence.rstrip(',; ')) :]}"

    # The password may still come next, as in "I forgot my password. It was swordfish."
    pause = _CLAUSE_END.match(words, len(doubtful))
    if pause is None:
        return after
    following = _first(_SENTENCE_END, words[pause.end() :]).rstrip(",; ")
    if not _GIVEN_AFTER.match(following) or _is_ordinary(following):
        return after
    following_start = start + pause.end()
    return after[:following_start] + STRUCK + after[following_start + len(following) :]


def _may_be_signon(spelling: str, clause: str) -> bool:
    """Say whether the words after "sign on" could be a game and a password."""
    if spelling.isalpha() or spelling.isupper():
        return True
    words = clause.split()
    return 0 < len(words) <= _MOST_SIGNON_WORDS and not _is_ordinary(words[0])


def _start_of_orders(text: str, earliest: int, is_order: IsOrder) -> int:
    """Find where the first order begins, or else the end of the text."""
    for count, found in enumerate(_ORDER_START.finditer(text, earliest)):
        if count == _MOST_ORDER_STARTS:
            break
        if is_order(_first(_CLAUSE_END, text[found.start() :])):
            return found.start()
    return len(text)


def _end_of_first_word(text: str, start: int) -> int:
    word = re.compile(r"[\s:=]*\S*").match(text, start)
    return word.end() if word else start


def _first(ending: re.Pattern[str], text: str) -> str:
    return ending.split(text, maxsplit=1)[0]


def _is_ordinary(text: str) -> bool:
    words = (word.strip("\"'()“”:") for word in text.lower().replace("’", "'").split())
    return all(word in _ORDINARY for word in words if word)
