"""Sorting the lines of a reply to press into talk for its readers, and orders or commands for the judge.

The position is never consulted. In an anonymous game, what happens to a reply must not depend on its writer's seat.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from mailgm.club.commands import permissions
from mailgm.club.commands.spec import Who
from mailgm.club.commands.table import COMMANDS
from mailgm.language.commands import Command, first_word, read_command
from mailgm.language.everyday import says_something
from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.statements import CHAT, GARBLED, STRUCTURE, Statement
from mailgm.language.tokens import tidy
from mailgm.limits import Limits
from mailgm.post.reading import Passage
from mailgm.rules.variant import Variant
from mailgm.store.people import Person

_EVERYONE = r"(?:all|everyone|everybody)"
_TO_ALL = re.compile(
    rf"(?:(?:(?:reply|press) )?(?:to )?{_EVERYONE}|broadcast(?: to all)?)(?:[.!]?|\s*:\s*(?P<text>.*))", re.I
)
_CONVERSATIONAL = re.compile(
    r"\?|\b(?:i|we|you|your|us|let|will|shall|would|should|could|ok|okay|yes|no|sure|agreed|fine)\b(?!:)", re.I
)
_ORDER_NOTATION = re.compile(r"[AF] \w+ ?(?:-|[SCH]\b)")
_DASHED_MOVE = re.compile(r"\w+ ?(?:-+>?|–|→) ?\w+")
_ORDER_VERB = re.compile(r"\b(?:h|b|r|d|hold\w*|stand\w*|build\w*|remove\w*|disband\w*|waive\w*|retreat\w*)\b", re.I)
_CONDITION = re.compile(r"(?:if|unless|else|otherwise)\b", re.I)
_SMALL_PRINT = re.compile(
    r"\bthis (?:e-?mail|message|communication)\b.{0,120}\b(?:attachments?|intended (?:solely|only|for)|privileged)"
    r"|\bintended recipient|^\W*(?:disclaimer|confidentiality notice)\b",
    re.I,
)
_CONTACT_DETAILS = re.compile(r"\S@\S|\bwww\.|\d[\d ().-]{7,}\d")
_SHORTEST_WRAPPED_LINE = 60
_LONGEST_SIGNATURE = 8
_MOST_WORDS_IN_A_SIGNATURE_LINE = 7


class LineSort(Enum):
    """Says what one line of a reply is."""

    TALK = auto()
    ORDER = auto()
    """A whole line of orders."""
    COMMAND = auto()
    UNCLEAR = auto()
    """It would change something if it were obeyed, and may be talk, as "Clear" and "Agreed. A Par-Bur" may."""
    ORDER_IN_WORDS = auto()
    """A sentence such as "I'll move Paris to Burgundy". Among other talk it is talk, and alone it is unclear."""
    REQUEST = auto()
    """A word such as "Status". Among other talk it is talk, and alone it is a command."""
    HEADING = auto()
    """A phase, a power or an IF, which belongs to whatever stands round it."""
    PROOF = auto()
    """A password, or another line that only prepares for the rest. It never travels."""


@dataclass(frozen=True)
class SortedReply:
    """Holds the lines of a reply to press, each with what it is."""

    lines: tuple[tuple[Passage, LineSort], ...]

    def _of(self, *sorts: LineSort) -> list[Passage]:
        return [passage for passage, sort in self.lines if sort in sorts and passage.line]

    @property
    def is_only_for_judge(self) -> bool:
        """Whether it has nothing to pass on. Commands may have a greeting round them, but orders may not."""
        if self._of(LineSort.UNCLEAR, LineSort.ORDER_IN_WORDS):
            return False
        talk = [passage.line for passage in self._of(LineSort.TALK)]
        if self._of(LineSort.ORDER):
            return not talk
        if self._of(LineSort.COMMAND):
            return not says_something(talk)
        return not talk and bool(self._of(LineSort.REQUEST) or not self._of(LineSort.HEADING))

    @property
    def is_only_talk(self) -> bool:
        """Whether it can be passed on without asking."""
        if self._of(LineSort.ORDER, LineSort.COMMAND, LineSort.UNCLEAR):
            return False
        return bool(self._of(LineSort.TALK)) or not self._of(LineSort.ORDER_IN_WORDS)

    def for_judge(self) -> list[Passage]:
        """Return what FILE would obey. A condition stays, however it is worded, so that no order loses its IF."""
        if not self._of(LineSort.ORDER, LineSort.COMMAND, LineSort.UNCLEAR):
            return [passage for passage, _ in self.lines]
        kept = []
        for passage, sort in self.lines:
            if sort not in (LineSort.TALK, LineSort.REQUEST) or not passage.line or _CONDITION.match(passage.line):
                kept.append(passage)
        return kept

    def for_readers(self) -> list[str]:
        """Return the lines that would be passed on. A block, such as press for someone else, is not among them."""
        return [passage.line for passage, sort in self.lines if sort is not LineSort.PROOF and passage.block is None]


def split_off_to_all(passages: Sequence[Passage]) -> tuple[bool, list[Passage]]:
    """Say whether a reply opens with a line such as ALL, and return the rest. A whole BROADCAST block is a command."""
    written = [number for number, passage in enumerate(passages) if passage.line]
    if not written:
        return False, list(passages)
    first, *rest = passages[written[0] :]
    found = _TO_ALL.fullmatch(first.line)
    if found is None or (first.block is not None and first.closed):
        return False, list(passages)
    own_text = [found["text"] or "", *(first.block or "").splitlines()]
    return True, [*(Passage(line.strip()) for line in own_text), *rest]


def sort_lines(passages: Iterable[Passage], variant: Variant, limits: Limits, is_gm: bool) -> SortedReply:
    """Sort a reply's new lines, as far as any SIGNOFF."""
    lines: list[tuple[Passage, LineSort]] = []
    continues_talk = False
    for passage in _without_false_blocks(passages):
        line = passage.line
        is_readable = 0 < len(line) <= limits.line_length
        command = read_command(line) if is_readable else None
        if command and command.name == "signoff":
            break
        if command and (passage.block is not None or not command.opens_block):
            sort = _sort_of_command(command, is_gm)
        elif is_readable:
            sort = _sort_of_line(line, variant)
        else:
            sort = LineSort.TALK
        if continues_talk and sort in (LineSort.ORDER, LineSort.UNCLEAR) and not _ORDER_NOTATION.match(line):
            sort = LineSort.TALK
        lines.append((passage, sort))
        # A mail program breaks a long sentence anywhere, and its last few words may read as an order.
        continues_talk = sort is LineSort.TALK and len(line) >= _SHORTEST_WRAPPED_LINE and line[-1] not in ".!?:"
    return SortedReply(tuple(lines))


def _without_false_blocks(passages: Iterable[Passage]) -> list[Passage]:
    """Give back as plain lines what a word such as "Try" has swallowed, with no capitals and no END."""
    kept = []
    for passage in passages:
        is_meant = passage.closed or _in_capitals(passage.line) or "press to" in passage.line.lower()
        if passage.block is None or is_meant:
            kept.append(passage)
        else:
            kept += [Passage(line.strip()) for line in (passage.line, *passage.block.splitlines())]
    return kept


def _in_capitals(line: str) -> bool:
    return line.startswith(first_word(line))


def _sort_of_command(command: Command, is_gm: bool) -> LineSort:
    spec = COMMANDS[command.name]
    if spec.kept_from_press:
        return LineSort.PROOF
    if command.name == "yes":
        return LineSort.TALK
    if command.opens_block or command.secret or command.name.startswith("set_") or _in_capitals(command.line):
        return LineSort.COMMAND
    has_arguments = any(command.arguments)
    if spec.never_talk:
        is_bare = not has_arguments and command.line[-1] not in "!?:"
        return LineSort.REQUEST if is_bare else LineSort.TALK
    if permissions.is_for_gms(spec):
        return LineSort.UNCLEAR if is_gm else LineSort.TALK
    # "Watch out" and "Game on" are commands only because any word may follow the first.
    if has_arguments and not (spec.who is Who.PLAYER or spec.changes_orders):
        return LineSort.TALK
    return LineSort.UNCLEAR


def _sort_of_line(line: str, variant: Variant) -> LineSort:
    if first_word(line) in ("PRESS", "BROADCAST") and _in_capitals(line):
        return LineSort.UNCLEAR  # It may be mistyped press for someone else.
    statements = statements_in(variant, tidy(line))
    is_conversational = _CONVERSATIONAL.search(line) is not None
    orders = [statement for statement in statements if _is_whole_order(statement)]
    others = [statement for statement in statements if statement not in orders and statement.kind not in STRUCTURE]
    if not orders:
        if statements and not others and not is_conversational and not line.endswith(","):
            return LineSort.HEADING
        is_garbled = any(statement.kind == GARBLED for statement in others)
        if is_garbled and _ORDER_NOTATION.match(line) and not is_conversational:
            return LineSort.ORDER
        return LineSort.TALK
    if is_conversational:
        return LineSort.TALK if others else LineSort.ORDER_IN_WORDS
    if all(statement.kind == GARBLED for statement in others):
        return LineSort.ORDER
    has_notation = any(statement.has_unit_type or _DASHED_MOVE.fullmatch(statement.text) for statement in orders)
    if has_notation and all(statement.kind in (CHAT, GARBLED) for statement in others):
        return LineSort.UNCLEAR
    return LineSort.TALK


def _is_whole_order(statement: Statement) -> bool:
    """Say whether it is written as an order. "Take Belgium" can be read as one, but to an ally it is only talk."""
    if not statement.is_order or statement.is_lone_name:
        return False
    return statement.has_unit_type or len(statement.names) != 1 or _ORDER_VERB.search(statement.text) is not None


def without_signature(lines: Sequence[str], writer: Person | None, is_masked: bool) -> list[str]:
    """Cut off a signature that has no "-- " above it, and an employer's small print.

    A name alone is how people end a letter, and stays unless the writer goes by another.
    """
    kept = list(lines)
    for number, line in enumerate(kept):
        opens_paragraph = number > 0 and not kept[number - 1]
        if opens_paragraph and _SMALL_PRINT.search(" ".join([line, *kept[number + 1 : number + 3]])[:400]):
            del kept[number:]
            break
    written = [number for number, line in enumerate(kept) if line]
    names = {writer.name.lower(), *writer.name.lower().split()} if writer else set()
    for number in written[1:][-_LONGEST_SIGNATURE:]:
        rest = [line for line in kept[number:] if line]
        is_named = rest[0].strip("-–—~ .").lower() in names - {""}
        has_details = any(_CONTACT_DETAILS.search(line) for line in rest)
        is_card = has_details and len(rest) > 1 and not kept[number - 1]
        opens_signature = is_card or (is_named and (is_masked or len(rest) > 1))
        if opens_signature and all(_could_sign(line) for line in rest):
            return kept[:number]
    return kept


def _could_sign(line: str) -> bool:
    """Say whether the line is a name, a title or an address, and no sentence."""
    words = line.split()
    lower_case = [word for word in words if word.isalpha() and word.islower()]
    is_sentence = len(lower_case) > 1 or line.endswith(("?", "!")) or first_word(line) in ("PS", "P")
    return len(words) <= _MOST_WORDS_IN_A_SIGNATURE_LINE and not is_sentence and not _ORDER_NOTATION.match(line)
