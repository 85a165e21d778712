"""Reading again, in the letter's order, the lines that may hold orders sent ahead."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from mailgm import budget
from mailgm.language.orders.ahead import lists
from mailgm.language.orders.ahead.cover import Expectation, PlacedPiece, cover
from mailgm.language.orders.ahead.pieces import HEADS, Sentence, asks_dislodgement, is_retreat
from mailgm.language.orders.ahead.pronouns import Referents
from mailgm.language.orders.ahead.turning import BRANCH_ENDS, conditions_first, ends_in_otherwise, otherwise_first
from mailgm.language.orders.lines import can_afford, statements_in
from mailgm.language.orders.mending import Line
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.search import TangledError
from mailgm.language.orders.statements import BAD_BRANCH, GARBLED, Statement
from mailgm.language.orders.tree import Node, UnitName
from mailgm.language.orders.wrapping import stopped_at
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_CUE = re.compile(
    r"\b(?:if|unless|else\w*|otherwise|should|cases?|event|assuming|provid\w+|long as|condition\w*|supposing|failing"
    r"|when|r|ret|retreat\w*|withdraws?|back|otb|off|disband\w*|build\w*|built|remov\w+|choice|winter|depend\w*"
    r"|regardless|whatever|either way|no matter|anyway|with (?:one|two|three|\d))\b|[+-]\d",
    re.IGNORECASE,
)
"""A sentence with none of these words is read again only if a list or a branch is expected."""
_SENTENCE_END = re.compile(r"(?<!\b[Ss]t)(?<!\b\w)[.!]+\s+|(?<=\b[Hh])\.\s+")
_COUNTED_CASE = re.compile(r"\b(?:one|two|three|\d) (?:builds?|removals?)\b", re.IGNORECASE)
_MARKS = re.compile(r"\W*")
_SETTLED_KINDS = frozenset({"heading", "section", "label", "end_if"})
_UNSETTLED_ORDERS = frozenset({"retreat_to", "bare_units"})
_KINDS_OF_NEWS = ("retreat", "remove", "build")
"""The same words may tell what another power has done, as "F Bre built" does."""
_LONGEST_SENTENCE = 400
_MOST_SENTENCES = 300
"""No more of a letter's sentences than this are read again, so that a long letter can't keep the judge busy."""


def reread(lines: Sequence[Line], variant: Variant, position: Position, power: str | None) -> list[Line]:
    """Give the lines of a power's letter with the conditions and lists in them read in full."""
    counted_cases = 0
    if any(_opens_with_count(line) for line in lines):
        counted_cases = sum(len(_COUNTED_CASE.findall(_text_of(line))) for line in lines)
    expected = Expectation(position.phase.kind, has_counted_cases=counted_cases > 1)
    if not any(_is_unsettled(line, expected) for line in lines):
        return list(lines)
    expected = replace(expected, foreign=_foreign_provinces(variant, position, power))
    return _Rereader(variant, expected).read(lines)


def _foreign_provinces(variant: Variant, position: Position, power: str | None) -> frozenset[str]:
    """Find the provinces in which only other players' units stand."""
    if power is None:
        return frozenset()
    side = variant.side_of(power, position)
    units = [*position.units, *(each.unit for each in position.dislodged)]
    own = {unit.province for unit in units if unit.power in side}
    return frozenset(unit.province for unit in units) - own


class _NoWorkLeftError(Exception):
    """Says that a sentence needs reading again, and that the letter's budget has run out."""


class _Rereader:
    """Goes through one letter, keeping what its statements so far lead a reader to expect."""

    def __init__(self, variant: Variant, expected: Expectation) -> None:
        self._variant = variant
        self._expected = expected
        self._referents = Referents(expected.foreign)
        self._lines: list[list[Statement]] = []
        self._sentence: list[Statement] = []
        """The statements so far of the sentence that is being taken."""
        self._units_in_branch: list[UnitName] = []
        self._units_in_branch_before: list[UnitName] = []
        self._sentences_left = _MOST_SENTENCES

    def read(self, lines: Sequence[Line]) -> list[Line]:
        """Read the whole letter."""
        index = 0
        while index < len(lines):
            self._lines.append([])
            try:
                index += self._read_line(lines[index : index + 3])
            except _NoWorkLeftError:
                # The plain reading of what is left might take a conditional order for a firm one, so none is kept.
                self._lines[-1] = list(stopped_at(_text_of(lines[index])))
                break
            if self._lines[-1] and self._expected.last != "opening" and self._has_inline_branch():
                self._expected = replace(self._expected, section=self._section_after_inline_branch())
        return [tuple(line) for line in self._lines]

    def _has_inline_branch(self) -> bool:
        return any(statement.kind in HEADS for statement in self._lines[-1])

    def _section_after_inline_branch(self) -> str:
        """Keep builds or removals in mind for the next branch. A dislodgement goes only for its own line."""
        return self._expected.section if lists.is_of_adjustments(self._expected.section) else ""

    def _read_line(self, lines: Sequence[Line]) -> int:
        """Read the first of these lines, with any that it was wrapped onto, and say how many that took."""
        line = lines[0]
        if _is_unsettled(line, self._expected) and self._is_as_typed(line) and not self._heads_a_region(line):
            text = _text_of(line)
            if self._read_text(text, whole=True):
                return 1
            joined = text
            for count, following in enumerate(lines[1:], start=2):
                if not (following and joined[-1] not in ".!?:" and self._is_as_typed(following)):
                    break
                joined += " " + _text_of(following)
                if len(text) > 40 and self._read_text(joined, whole=True):
                    return count
            if self._read_text(text, whole=False):
                return 1
        self._keep(line)
        return 1

    def _heads_a_region(self, line: Line) -> bool:
        """Say whether the line opens with an "Elsewhere:" that has no IF above it, and so is no ELSE."""
        if not line[0].text.lower().startswith("elsewhere"):
            return False
        return not any(statement.kind in HEADS for above in self._lines for statement in above)

    def _is_as_typed(self, line: Line) -> bool:
        """Say whether nothing round the line, such as "Last turn I ordered:", has put its orders in doubt."""
        text = _text_of(line)
        if text.startswith(">") or line[0].end == 0:
            return False
        plain_orders = sum(statement.is_order for statement in self._statements_in(text))
        return plain_orders <= sum(statement.is_order for statement in line)

    def _read_text(self, text: str, whole: bool) -> bool:
        """Read a line's sentences if they can all be read, or with `whole` false, if any can. Say whether it was."""
        expected = self._expected
        covers = []
        sentences = list(_sentences(text))
        for sentence in sentences:
            steps = self._cover(sentence, expected)
            covers.append(steps)
            statements = [step.statement for step in steps] or self._statements_in(sentence)
            if whole and not steps and _is_unsettled(tuple(statements), expected):
                return False
            for statement in statements:
                expected = expected.after(statement)
        if not any(covers):
            return False
        for is_read, run in groupby(zip(sentences, covers, strict=True), key=lambda pair: bool(pair[1])):
            pairs = list(run)
            if is_read:
                for sentence, steps in pairs:
                    self._take(steps, sentence)
            else:
                self._keep(self._statements_in(" ".join(sentence for sentence, _ in pairs)))
        return True

    def _cover(self, text: str, expected: Expectation) -> tuple[PlacedPiece, ...]:
        is_awaited = expected.section or expected.in_branch
        if len(text) > _LONGEST_SENTENCE or "?" in text or not (is_awaited or _CUE.search(text)):
            return ()
        if self._sentences_left == 0 or not _is_unsettled(self._statements_in(text), expected):
            return ()
        if budget.is_spent():
            raise _NoWorkLeftError
        self._sentences_left -= 1
        try:
            return cover(Sentence(self._variant, text), expected)
        except TangledError:
            return ()

    def _statements_in(self, text: str) -> Line:
        if not can_afford(self._variant, text):
            raise _NoWorkLeftError
        return statements_in(self._variant, text)

    def _keep(self, line: Sequence[Statement]) -> None:
        """Take statements as the plain grammar read them, but for news that heads other orders."""
        for statement, following in zip_longest(line, line[1:]):
            is_case = following is not None and following.is_order and _is_before_colon(statement)
            kept = statement.refused(BAD_BRANCH) if is_case else statement
            self._note(kept)
            self._lines[-1].append(kept)

    def _note(self, statement: Statement) -> None:
        self._expected = self._expected.after(statement)
        self._referents.note(statement)
        if statement.kind in HEADS and self._units_in_branch:
            self._units_in_branch_before, self._units_in_branch = self._units_in_branch, []
        elif statement.kind in ("heading", "topic"):
            self._units_in_branch = []
        elif statement.is_order and statement.units:
            self._units_in_branch.append(statement.units[0])

    def _take(self, steps: Sequence[PlacedPiece], sentence: str) -> None:
        """Take one sentence's statements, each with what it left unsaid filled in."""
        kept: list[PlacedPiece] = []
        self._sentence = []
        for index, step in enumerate(steps):
            try:
                statement = self._completed(steps, index)
            except UnreadableError as error:
                kind = BAD_BRANCH if step.statement.kind in HEADS else GARBLED
                statement = step.statement.refused(kind, str(error))
            if statement is None:
                continue
            self._note(statement)
            if statement.kind == "topic":
                statement = replace(statement, kind="heading", tree=Node("heading", []), tokens=_phase_only(statement))
            kept.append(step)
            self._sentence.append(statement)
        completed = [step._replace(statement=statement) for step, statement in zip(kept, self._sentence, strict=True)]
        if sentence.endswith(":") and completed and completed[-1].statement.kind in HEADS:
            *earlier, last = completed
            self._lines[-1] += [*conditions_first(earlier), last.statement]
        elif ends_in_otherwise(completed) and self._is_whole_else(sentence):
            self._lines[-1] += otherwise_first(completed)
        else:
            self._lines[-1] += conditions_first(completed)

    def _is_whole_else(self, sentence: str) -> bool:
        """Say whether the "otherwise" that ends a sentence is for its own orders, and not for the next line's.

        A full stop shows it. So does an IF that came after its orders too, or a second order for one of the IF's units.
        """
        last_line = next(filter(None, reversed(self._lines)), None)
        follows_trailing_if = last_line is not None and last_line[-1].kind == BRANCH_ENDS
        ordered = [unit.name.provinces for unit in self._units_in_branch_before]
        return sentence.endswith(".") or follows_trailing_if or len(set(ordered)) < len(ordered)

    def _completed(self, steps: Sequence[PlacedPiece], index: int) -> Statement | None:
        """Give the statement that the plain grammar would make of a piece, or None if it has no need of one."""
        statement, expected, _ = steps[index]
        match statement.kind:
            case "aside":
                return None
            case "branch":
                previous = steps[index - 1].statement if index else None
                retreats = [step.statement for step in steps[index + 1 : index + 2] if self._gives_retreat(step)]
                if retreats and asks_dislodgement(statement) and not statement.value("PRONOUN"):
                    self._turn_to_retreating_unit(statement, retreats[0])
                return self._referents.completed(statement, previous, before_retreat=bool(retreats))
            case "list_heading":
                section = lists.section_of(statement)
                self._referents.unit = lists.first_unit(statement) or self._referents.unit
                return replace(statement, kind="section", tree=Node("section", []), tokens=((section, ""),))
            case "unit_list" | "one_of_kind":
                return lists.as_adjustments(statement, expected.section)
            case "both_hold":
                return self._holds(statement)
            case "refuge_list" | "no_retreat":
                return self._retreat(statement, expected)
            case "retreat_to" if expected.now is PhaseKind.MOVES:
                return self._retreat(statement, expected)
        return statement

    def _gives_retreat(self, step: PlacedPiece) -> bool:
        """Say whether a piece is a retreat, which after "if dislodged" may be written as a move."""
        if step.statement.kind != "move" or step.expected.section != "RETREATS" or self._referents.unit is None:
            return is_retreat(step.statement)
        # A move into the last unit's province answers that unit's dislodgement, and is no retreat.
        return step.statement.names[-1].provinces != self._referents.unit.name.provinces

    def _turn_to_retreating_unit(self, head: Statement, retreat: Statement) -> None:
        """Make "if dislodged, A Tri retreats to Bud" ask about A Tri, whichever unit was ordered last."""
        subject, _ = lists.subject_and_refuges(retreat)
        if isinstance(subject, UnitName):
            self._referents.unit = subject
        elif retreat.value("PRONOUN") in ("army", "fleet") and not (head.units or head.value("KIND_ALONE")):
            self._referents.turn_to(retreat.value("PRONOUN"))

    def _holds(self, statement: Statement) -> Statement:
        """Read "both hold" and "it holds" for the units of the branch before."""
        units = self._units_in_branch_before
        wanted = 2 if "both" in statement.text.lower() else 1
        is_clear = len(units) == wanted or (units and "they" in statement.text.lower())
        if not is_clear or self._variant.resolver.name != "classic":
            raise UnreadableError("I can't tell which units are to hold. Please name them.")
        return lists.as_holds(statement, units)

    def _retreat(self, statement: Statement, expected: Expectation) -> Statement | None:
        subject, refuges = lists.subject_and_refuges(statement)
        refuges = refuges or [lists.OFF_THE_BOARD]
        if subject is None and expected.last == "retreat" and self._add_to_last_retreat(statement, refuges):
            return None
        if subject is None and statement.value("PRONOUN") in ("army", "fleet"):
            asked_about = self._referents.unit
            self._referents.turn_to(statement.value("PRONOUN"))
            if expected.last == "opening" and self._referents.unit is not asked_about:
                raise UnreadableError("I can't tell which unit's dislodgement this is for. Please name it.")
        subject = subject or self._referents.unit
        if subject is None:
            raise UnreadableError("This doesn't say which unit is to retreat. Please name it.")
        return lists.as_retreat(statement, subject, refuges)

    def _add_to_last_retreat(self, statement: Statement, refuges: Sequence[lists.Refuge]) -> bool:
        """Add further choices to the retreat before them, and say whether there was one."""
        for line in reversed([*self._lines, self._sentence]):
            for index in reversed(range(len(line))):
                last = line[index]
                if not last.is_order:
                    continue
                subject, earlier = lists.subject_and_refuges(last)
                if subject is None:
                    return False
                longer = replace(last, text=f"{last.text} {statement.text}")
                line[index] = lists.as_retreat(longer, subject, [*earlier, *refuges])
                return True
        return False


def _is_unsettled(line: Line, expected: Expectation) -> bool:
    """Say whether a line has anything but headings and orders that stand on their own."""
    for statement in line:
        if statement.kind == "bare_units" and expected.now is PhaseKind.ADJUSTMENTS and not expected.in_branch:
            continue
        is_whole_order = statement.is_order and statement.kind not in _UNSETTLED_ORDERS
        if not (is_whole_order or statement.kind in _SETTLED_KINDS):
            return True
        if statement.line and statement.kind in _KINDS_OF_NEWS and _is_part_of_more(statement):
            return True
    return expected.has_counted_cases and _opens_with_count(line)


def _is_part_of_more(statement: Statement) -> bool:
    """Say whether what reads as an order is part of a list, as in "Gas/Mar/OTB", or a case, as in "A Bul off:"."""
    before, after = statement.line[: statement.start], statement.line[statement.end :]
    is_in_list = statement.kind != "build" and (before.rstrip().endswith("/") or after.lstrip().startswith("/"))
    return is_in_list or _is_before_colon(statement)


def _is_before_colon(statement: Statement) -> bool:
    """Say whether it is like the start of "A Mun retreats to Ber: A Ruh-Kie", which is a condition and no order."""
    may_be_news = statement.kind in _KINDS_OF_NEWS and not statement.value("_BUILD")
    return may_be_news and statement.line[statement.end :].lstrip().startswith(":")


def _opens_with_count(line: Line) -> bool:
    return any(statement.kind == "build" and statement.tokens[0][0] in ("NUMBER", "NUMERAL") for statement in line)


def _text_of(line: Line) -> str:
    """Give a line as it was typed. If a wrapped statement was mended, the line is made of several texts."""
    runs = [list(run) for _, run in groupby(line, key=lambda statement: statement.line)]
    parts = []
    for run in runs:
        last = run[-1]
        if not last.line:
            parts += [statement.text for statement in run]
        elif run is runs[-1]:
            parts.append(last.line)
        else:
            marks = _MARKS.match(last.line, last.end)
            parts.append(last.line[: marks.end() if marks else last.end])
    return " ".join(parts).replace("\n", " ")


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for stop in _SENTENCE_END.finditer(text):
        yield text[start : stop.end()].strip()
        start = stop.end()
    if text[start:].strip():
        yield text[start:].strip()


def _phase_only(topic: Statement) -> tuple[tuple[str, object], ...]:
    """Leave out the power that a heading's branches are about, lest it be taken for the power whose orders follow."""
    return (("WHEN", topic.value("WHEN")),)
