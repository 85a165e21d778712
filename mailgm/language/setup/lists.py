"""Reading a list of units or of supply centres, with the remarks that zines put among them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from mailgm.language.orders.read import looks_like_order, read_province, read_unit
from mailgm.rules.board import Board
from mailgm.rules.position import Unit
from mailgm.rules.spelling import fold
from mailgm.rules.variant import Variant

T = TypeVar("T")

_NUMBER = r"(?:\d+|no|an?|one|two|three|four|five|six)"
_ADJUSTMENT = re.compile(
    rf"(?i)\b(?:(?:must |may |can )?(?:builds?|removes?|disbands?) {_NUMBER}|(?:has )?{_NUMBER} (?:builds?|removals?)"
    rf"|(?:gains|loses|plays) {_NUMBER}(?: short)?|{_NUMBER} short|(?:stands? )?even|no change|out|none|new)\b"
    r"|(?<![\w)])[+-] ?\d+|\b[BR]\d\b|(?<=\d)/\d+"
)
_JUDGES_REMARK = re.compile(r"(?i)\(new\)|\bhas \d+ points? to spend\b|\balso \d+ off the board\b")
"""What this judge's own charts add. It goes first, since "(new)" is a remark even where Newcastle's code is NEW."""
_TOTAL = re.compile(r"(?i)(?:[\d +-]+= ?)?(?:total:? )?\b(\d+)\b(?: cent(?:re|er)s?| scs?| units?)?")
_LOSSES = re.compile(r"(?i)\b(?:loses|lost)\b(?!\))((?:(?!\b(?:gain|keep|retain|plus))[^;)+])*)")
_EXCEPTIONS = re.compile(r"(?i)(?:\b(?:less|minus|except|but not)\b|(?<=home) [-–] )([^;)+]*?)(?=[;)+]|\bplus\b|$)")
_BRACKETS = re.compile(r"(?i)\((?!lost|[nsew]c\))[^()]*\)")
_DASH_BEFORE_NAME = re.compile(r" (?=[-–~]\w)")
_OTHER_OWNER = re.compile(r"(?i)\(?\b(?:from|to) [\w-]+\)?")
_MARKED_LOST = re.compile(r"(?i)[-–~(].*|.*\(lost\)")
_GAINS = re.compile(r"(?i)\b(?:gain(?:s|ed)?|plus|keeps|retains)\b|\+")
_ONLY_CHANGES = re.compile(r"(?i)(?:gain(?:s|ed)?|loses|lost)\b|\+[a-z]")
_IS_OUT = re.compile(r"(?i)(?:none|nil|no units|out|eliminated|dead)\b[^,;]*")
_DISLODGED = re.compile(r"(?i) ?\((?:dislodged|must retreat|to retreat|retreating)\)")
_PLURAL_KIND = re.compile(r"(?i)\b(?:(a)(?:rmies|['’]s)|(f)(?:leets|['’]s)):? ")
_ORDER_MARK = re.compile(r"(?i)[-–>]| (?:[SCH]|holds?|stands?|supports?|convoys?|to)\b|\([SC]\)")
_PILE = re.compile(r"(?:(?P<before>[1-9]\d?) ?)?(?P<unit>.+?)(?: \(x(?P<after>[1-9]\d?)\))?")
_REMARKS = (_ADJUSTMENT, _OTHER_OWNER, _TOTAL, _LOSSES, _EXCEPTIONS, _GAINS)
_COAST_IN_BRACKETS = re.compile(r"(?i) ?\(([nsew])(?:c|[a-z]+ coast)\)$")
_HOME = ("home", "homes", "allhome", "homecentres", "homecenters")
_LONGEST_ITEM = 6
"""In words."""


@dataclass
class Centres:
    """Holds what one row says of a power's centres."""

    owned: list[str] = field(default_factory=list)
    total: int | None = None
    problems: list[str] = field(default_factory=list)


@dataclass
class Units:
    """Holds what one row says of a power's units."""

    standing: list[Unit] = field(default_factory=list)
    dislodged: list[Unit] = field(default_factory=list)
    has_orders: bool = False
    problems: list[str] = field(default_factory=list)


def begins_with_unit(text: str, variant: Variant) -> bool:
    """Say whether a list is one of units, which unlike centres begin with their type."""
    if _PLURAL_KIND.match(text) or re.match(r"\d+ units\b", text):
        return True
    without_count = re.sub(r"^[*\d]+", "", text)
    first_type, *_ = re.split(r"[ +/]", without_count)
    types = ("army", "fleet", *map(fold, variant.unit_types))
    return fold(first_type) in types and " " in text


def is_out(text: str) -> bool:
    """Say whether a row says only that its power has nothing left."""
    return _IS_OUT.fullmatch(text) is not None


def gives_only_changes(text: str) -> bool:
    """Say whether a row names the centres that were gained or lost, and not all that are owned."""
    return _ONLY_CHANGES.match(text) is not None and not re.search(r"(?i)\b(?:home|keeps|retains)\b", text)


def read_units(text: str, power: str, variant: Variant) -> Units:
    """Read every unit that can be read, and name the fault in each of the others."""
    found = Units()
    for item in _items(_with_kinds(re.sub(r"(?i)\(\d+\)|^\d+ units\b", "", text))):
        name, marks = _DISLODGED.subn("", item)
        units = found.dislodged if marks else found.standing
        count = 1
        pile = _PILE.fullmatch(name)
        if pile and variant.shares_provinces:
            name = pile["unit"]
            count = int(pile["before"] or pile["after"] or 1)
        try:
            for each in _one_or_several(name, lambda words: _units(words, power, variant)):
                units += each * count
        except ValueError as error:
            problem = str(error)
            if _ORDER_MARK.search(name) and looks_like_order(name, variant):
                found.has_orders = True
                problem = f"“{name}” is an order. Give the place where each unit stands now."
            found.problems.append(problem)
    return found


def _with_kinds(text: str) -> str:
    """Give each unit its own letter, in a list such as "Armies: Par, Mar. Fleets: Bre"."""
    marks = list(_PLURAL_KIND.finditer(text))
    if not marks:
        return text
    units = _items(text[: marks[0].start()])
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    for mark, end in zip(marks, ends, strict=True):
        places = _items(text[mark.end() : end])
        units += [f"{mark[1] or mark[2]} {place}" for place in places if not is_out(place)]
    return ", ".join(units)


def read_centres(text: str, power: str, variant: Variant) -> Centres:
    """Read a power's row of a supply centre chart, in which "Home" stands for all of its home centres."""
    found = Centres()
    text = _JUDGES_REMARK.sub(",", text)
    text = _with_names_kept_from_remarks(text, variant.board)
    text = _ADJUSTMENT.sub(",", _OTHER_OWNER.sub(",", text))
    totals = _TOTAL.findall(text)
    if totals:
        found.total = int(totals[-1])
    text = re.sub(r"[(\[][ ,=]*[)\]]|=", ",", _TOTAL.sub(",", text))
    lost_names = _items(",".join(_LOSSES.findall(text)))
    text = _LOSSES.sub(",", text)
    excepted_names = _items(",".join(_EXCEPTIONS.findall(text)))
    text = _GAINS.sub(",", _EXCEPTIONS.sub(",", text))
    # A mark of loss must be seen even where only spaces divide the names.
    text = _DASH_BEFORE_NAME.sub(",", _BRACKETS.sub(r",\g<0>,", text))
    owned_names = []
    for item in _items(text):
        if _MARKED_LOST.fullmatch(item):
            lost_names.append(item.removesuffix("(lost)").strip("-–~() "))
        else:
            owned_names.append(item)
    lost = _centres_named(lost_names, power, variant, found.problems)
    owned = _centres_named(owned_names, power, variant, found.problems)
    # In "Home less Mar, Spa" the list of exceptions has no end, so one that isn't among those owned must be a gain.
    for centre in _centres_named(excepted_names, power, variant, found.problems):
        if centre in owned:
            lost.append(centre)
        owned.append(centre)
    found.owned = [centre for centre in dict.fromkeys(owned) if centre not in lost]
    return found


def _with_names_kept_from_remarks(text: str, board: Board) -> str:
    """Respell each centre whose name holds a remark's word. New York becomes NewYork, or it would be read as York."""
    for name, one_word in _names_like_remarks(board):
        text = name.sub(one_word, text)
    return text


@lru_cache(maxsize=8)
def _names_like_remarks(board: Board) -> list[tuple[re.Pattern[str], str]]:
    """List those names of centres that hold a remark's word, the longest first, each with a spelling that doesn't."""
    spellings = {}
    for code in sorted(board.centers):
        province = board[code]
        for name in (code, province.name, *province.aliases):
            if any(remark.search(name) for remark in _REMARKS):
                spellings[name] = re.sub(r"\W", "", province.name)
    longest_first = sorted(spellings, key=len, reverse=True)
    return [(re.compile(rf"(?i)\b{re.escape(name)}\b"), spellings[name]) for name in longest_first]


def _centres_named(names: list[str], power: str, variant: Variant, problems: list[str]) -> list[str]:
    centres: list[str] = []
    for name in names:
        try:
            for each in _one_or_several(name, lambda words: _centres(words, power, variant)):
                centres += each
        except ValueError as error:
            problems.append(str(error))
    return centres


def _centres(name: str, power: str, variant: Variant) -> tuple[str, ...]:
    if fold(name) in _HOME and power in variant.powers:
        homes = variant.powers[power].homes
        if not homes:
            raise ValueError("Homes aren't fixed in this variant, so please name each centre.")
        return homes
    code = read_province(name.strip("*_ "), variant)
    if code not in variant.board.centers:
        raise ValueError(f"{variant.board.name(code)} is not a supply centre.")
    return (code,)


def _units(text: str, power: str, variant: Variant) -> tuple[Unit, ...]:
    """Read a unit as the JSON lists it, or failing that as an order would name it."""
    as_in_json = _COAST_IN_BRACKETS.sub(r"/\1c", text)
    try:
        return variant.resolver.read_units(power, [as_in_json])
    except ValueError:
        return (read_unit(text, variant, power),)


def _items(text: str) -> list[str]:
    items = [item.strip(" .:") for item in re.split(r"[,;&]| and ", text)]
    return [item for item in items if fold(item)]


def _one_or_several(item: str, read: Callable[[str], T]) -> list[T]:
    """Read an item, or else several that have only spaces between them. Raises the whole item's ValueError."""
    try:
        return [read(item)]
    except ValueError as error:
        whole_error = error
    words = item.split()
    found = []
    while words:
        for size in range(min(len(words), _LONGEST_ITEM), 0, -1):
            try:
                found.append(read(" ".join(words[:size]).rstrip(".")))
            except ValueError:
                continue
            words = words[size:]
            break
        else:
            raise whole_error
    return found
