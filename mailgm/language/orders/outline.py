"""The shape of a letter: which heading, list and branch of an IF each of its orders stands under.

People seldom close their IFs. One that has an ENDIF runs to it. One with its orders on the same line ends with that
line. Any other ends at the next IF, heading or blank line after its orders. But if a blank line stands directly under
the IF, the letter is double-spaced, and only a wider gap ends it. No blank line ends an IF that can't be read,
but one with its orders in its own sentence ends with that sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from mailgm.language.orders import if_lines
from mailgm.language.orders.ahead.cases import is_for_later, none_of, questions_of
from mailgm.language.orders.ahead.pieces import asks_dislodgement, is_adjustment, is_retreat
from mailgm.language.orders.ahead.turning import BRANCH_ENDS
from mailgm.language.orders.mending import Line
from mailgm.language.orders.statements import BAD_BRANCH, BAD_HEADING, CHAT, GARBLED, Statement
from mailgm.language.phases import YEARS_IN_SIGHT, next_of
from mailgm.limits import Limits
from mailgm.rules.calendar import Calendar, Phase, PhaseKind

_MODEL_CONDITIONS = "A condition looks like these: I take Bel; A Bur-Mun fails; A Ruh is in Bel; I have 2 builds."
_UNREADABLE = f"I couldn't read this condition. {_MODEL_CONDITIONS}"
_PART_OF_CONDITION = re.compile(r"^(?:and|or)\b|\bthen\W*$", re.IGNORECASE)
_LISTS = {
    "retreat": ("RETREAT_FIRST", "RETREATS"),
    "build": ("_BUILD", "BUILDS"),
    "remove": ("REMOVE", "REMOVALS"),
}
"""For each order that can begin a list, the terminal of its opening verb and the section that it stands for."""
_NEWS = frozenset({"retreated", "disbanded", "has_built", "ends_in"})
"""The conditions on what is done between two seasons of moves."""
_CASES = _NEWS | {"counts", "signed_count"}
_MOST_RIVALS = 20
_LONE_VERBS = (("REMOVALS", "disband"), ("REMOVALS", "remove"))


@dataclass(eq=False)
class IfBlock:
    """Holds an IF with its ELSEs."""

    heads: list[Statement]
    """The statement that opens each branch."""
    inline: bool
    """Its orders follow on the same line, so it ends with the line."""
    has_endif: bool
    fault: str = ""
    """Why none of its orders can be taken."""
    has_orders: bool = False
    """Its latest branch has had some."""
    has_moves: bool = False
    """It has had an order that is no retreat, build or removal."""
    spacing: int = 0
    """How many blank lines may stand between its orders."""
    rivals: tuple["IfBlock", ...] = ()
    """The IFs just before it that ask the same kind of question. An ELSE after them all answers them all."""


@dataclass(frozen=True)
class Scope:
    """Says what a statement stands under."""

    heading: Phase | None = None
    refusal: str = ""
    """Why nothing under this heading can be taken."""
    section: str = ""
    """RETREATS, BUILDS or REMOVALS, under such a heading."""
    power: str | None = None
    branches: tuple[tuple[IfBlock, int], ...] = ()
    """Each IF round it, the outermost first, with the number of the branch that it is in."""


TOP_LEVEL = Scope()
"""Under no heading and no IF."""


class LetterOutline:
    """Gives each statement of a letter its scope, and lists the letter's headings and IFs."""

    def __init__(self, lines: Sequence[Line], calendar: Calendar, now: Phase, limits: Limits) -> None:
        self.limits = limits
        self.statements: list[tuple[Statement, Scope]] = []
        """All but those that only give the letter its shape."""
        self.blocks: list[IfBlock] = []
        self.headings: list[Phase] = []
        self._calendar = calendar
        self._now = now
        self._scope = TOP_LEVEL
        self._section_has_orders = False
        self._section_spacing = 0
        self._blank_lines = 0
        """How many have come since the last line with words."""
        self._last_closed: IfBlock | None = None
        """The IF that has just ended, if no order has come since."""
        self._is_double_spaced = not any(above and below for above, below in pairwise(lines))
        self._lone_verb: Statement | None = None
        """A "Disband" that no unit has followed."""
        self._blocks_too_deep = 0
        """The open IFs that are past the limit on nesting, whose ENDIFs are still to come."""
        self._endifs_to_come = 0
        self._spare_endifs = 0
        """Those that no IF on a line of its own will claim."""
        self._read([tuple(map(if_lines.checked, line)) for line in lines])

    @property
    def _innermost(self) -> IfBlock | None:
        if not self._scope.branches:
            return None
        block, _ = self._scope.branches[-1]
        return block

    def _read(self, lines: Sequence[Line]) -> None:
        for line in lines:
            for statement in line:
                self._endifs_to_come += statement.kind == "end_if"
        if self._endifs_to_come:
            self._spare_endifs = self._endifs_to_come - sum(map(if_lines.claims_endif, lines))
        for line, following in zip(lines, _following_lines(lines), strict=True):
            if line:
                self._note_spacing()
                self._read_line(if_lines.condition_first(line), following)
                self._blank_lines = 0
            else:
                self._blank_lines += 1
                self._read_blank_line(following)
        if self._lone_verb:
            refused = self._lone_verb.refused(GARBLED, "This doesn't say which unit. Please name it.")
            self.statements.append((refused, TOP_LEVEL))

    def _note_spacing(self) -> None:
        """Learn from the gap under an IF or a section's heading how far apart its orders stand."""
        block = self._innermost
        if block and (not block.has_orders or self._blank_lines == 0):
            block.spacing = self._blank_lines
        if self._scope.section and not self._section_has_orders:
            self._section_spacing = self._blank_lines if self._is_double_spaced else 0

    def _read_line(self, line: Line, following: Line) -> None:
        lasting_section = self._scope.section
        for index, statement in enumerate(line):
            block = self._innermost
            if index and block and block.fault and block.inline and if_lines.outlasts_if(line, index, block.heads[-1]):
                self._close()
            if statement.kind in ("branch", BAD_BRANCH, "otherwise"):
                self._read_branch(statement, line[index + 1 :], following, opens_line=index == 0)
            elif statement.kind in (BRANCH_ENDS, "regardless", "end_if"):
                self._read_ending(line, index, following)
            elif statement.kind == "nothing":
                self._mark_orders(statement)
            elif statement.kind in ("heading", BAD_HEADING):
                self._read_heading(statement, opens_line=index == 0)
                lasting_section = ""
            elif statement.kind in ("section", "label"):
                self._read_section(statement)
                lasting_section = self._scope.section
            else:
                self._end_plan_before_move(statement, opens_line=index == 0)
                self._add(statement)
        if self._scope.section != lasting_section:
            self._scope = replace(self._scope, section=lasting_section)
        self._end_line(line, following)

    def _read_ending(self, line: Line, index: int, following: Line) -> None:
        """Read something that may end an IF."""
        kind, rest = line[index].kind, line[index + 1 :]
        if kind == "end_if":
            self._read_endif()
        elif kind == "regardless":
            self._read_regardless(rest, line[:index])
        elif not if_lines.continues_block(rest or following):
            self._close_unless_endif_comes()

    def _end_line(self, line: Line, following: Line) -> None:
        block = self._innermost
        if block is None:
            return
        if block.heads[-1].start == line[-1].start and not block.has_orders and not line[-1].value("ORDER"):
            block.inline = False
        elif block.inline and line[-1].line.endswith(":"):
            # What looked like its orders was more of its condition, since the colon says that they are still to come.
            block.inline = False
            block.fault = block.fault or _UNREADABLE
        elif not if_lines.continues_block(following):
            while self._innermost and self._innermost.inline:
                self._close()

    def _read_blank_line(self, following: Line) -> None:
        if self._section_has_orders and self._scope.section and self._blank_lines > self._section_spacing:
            self._scope = replace(self._scope, section="")
        if if_lines.continues_block(following):
            return
        while self._innermost and self._ends_at_gap(self._innermost):
            self._close()

    def _ends_at_gap(self, block: IfBlock) -> bool:
        if block.has_endif or not block.has_orders:
            return False
        return block.inline or (not block.fault and self._blank_lines > block.spacing)

    def _read_regardless(self, after: Line, before: Line) -> None:
        """Read "Whatever happens:", which ends the IFs above it. After an order it only stresses that order."""
        if before and not after:
            return
        block = self._innermost or self._last_closed
        waits_on_news = block is not None and block.has_moves and _NEWS & questions_of(block.heads[0])
        if waits_on_news and self._now.kind is not PhaseKind.MOVES and not self._scope.heading:
            self._scope = replace(self._scope, heading=next_of(self._calendar, self._now, PhaseKind.MOVES))
        while self._innermost and not self._innermost.has_endif:
            self._close()

    def _end_plan_before_move(self, statement: Statement, opens_line: bool) -> None:
        """End an IF of retreats or builds at a move for this season, if a full stop or a blank line parts the two."""
        block = self._innermost
        if block is None or not block.has_orders or block.has_moves or block.fault or self._scope.heading:
            return
        if self._now.kind is not PhaseKind.MOVES or not statement.is_order or is_for_later(statement, block.heads[0]):
            return
        if opens_line:
            is_parted = self._blank_lines > 0
        else:
            is_parted = statement.start == 0
        if is_parted:
            self._close_unless_endif_comes()

    def _add(self, statement: Statement) -> None:
        if statement.tree is None and self._innermost and _PART_OF_CONDITION.search(statement.text):
            self._innermost.fault = f"I couldn't read “{statement.text[:80]}”. {_MODEL_CONDITIONS}"
        if self._innermost and is_adjustment(statement) and "has_built" in questions_of(self._innermost.heads[0]):
            self._innermost.fault = "All builds are made at once, so one can't depend on another."
        if statement.label and statement.value("LABEL"):
            self._scope = replace(self._scope, power=statement.label)
        self.statements.append((statement, self._scope_of(statement)))
        if statement.kind != CHAT:
            self._mark_orders(statement)
        if statement.kind in _LISTS and self._scope.section != "RETREATS":
            verb, section = _LISTS[statement.kind]
            if statement.value(verb):  # A list's verb goes for the rest of its line.
                self._scope = replace(self._scope, section=section)

    def _mark_orders(self, statement: Statement) -> None:
        self._section_has_orders = True
        self._lone_verb = None
        self._last_closed = None
        for block, _ in self._scope.branches:
            block.has_orders = True
            block.has_moves = block.has_moves or not is_for_later(statement, block.heads[0])

    def _scope_of(self, statement: Statement) -> Scope:
        """Give a statement's scope. A move that waits on the present retreats or builds is for the next moves."""
        scope = self._scope
        if self._now.kind is PhaseKind.MOVES or scope.heading or not scope.branches or scope.section == "RETREATS":
            return scope
        if is_retreat(statement) or is_adjustment(statement):
            return scope
        if any(_NEWS & questions_of(block.heads[0]) for block, _ in scope.branches):
            return replace(scope, heading=next_of(self._calendar, self._now, PhaseKind.MOVES))
        return scope

    def _read_section(self, statement: Statement) -> None:
        """Read a line such as "Builds:", or a power's name, which ends any such section."""
        section = ""
        if statement.kind == "section":
            section, _ = statement.tokens[-1]
            if statement.tokens[-1] in _LONE_VERBS:
                self._lone_verb = statement
        self._scope = replace(self._scope, section=section, power=statement.label or self._scope.power)
        self._section_has_orders = False
        self._section_spacing = 0

    def _read_heading(self, statement: Statement, opens_line: bool) -> None:
        phase = self._phase_of(statement)
        now = self._calendar.title(self._now)
        refusal = ""
        if phase is None:
            refusal = f"It stands under “{statement.text[:60]}”, which is no phase of this game. It is now {now}."
        else:
            self.headings.append(phase)
            if phase < self._now:
                refusal = f"This is for {self._calendar.title(phase)}, which has already run. It is now {now}."
        # A heading inside a block that hasn't ended leaves its orders conditional.
        still_open = tuple(
            (block, branch)
            for block, branch in self._scope.branches
            if block.has_endif or not block.has_orders or (block.inline and not opens_line and statement.start > 0)
        )
        power = statement.label or statement.value("POWER") or self._scope.power
        self._scope = Scope(phase, refusal, power=power, branches=still_open)

    def _phase_of(self, heading: Statement) -> Phase | None:
        if heading.kind == BAD_HEADING:
            return None
        phase: Phase = heading.value("WHEN").phase(self._calendar, self._now)
        if abs(phase.year - self._now.year) >= YEARS_IN_SIGHT:
            return None
        return phase

    def _read_endif(self) -> None:
        self._endifs_to_come -= 1
        while self._innermost and not self._innermost.has_endif and not self._blocks_too_deep:
            self._close()
        self._close()

    def _read_branch(self, head: Statement, rest: Line, following: Line, opens_line: bool) -> None:
        """Read an IF or an ELSE, which `rest` follows on its line."""
        if not if_lines.is_else(head):
            self._open(head, rest, following, opens_line)
        elif not self._scope.branches:
            stray = replace(head, kind=BAD_BRANCH, message="There is no IF before this.")
            self._open(stray, rest, following, opens_line)
        elif not self._blocks_too_deep:
            self._add_else(head, rest)

    def _add_else(self, head: Statement, rest: Line) -> None:
        outer = list(self._scope.branches)
        block, _ = outer.pop()
        while outer and _is_complete(block, else_stands_alone=not rest):
            block, _ = outer.pop()
        if not block.fault and (head.kind == BAD_BRANCH or block.heads[-1].kind == "otherwise"):
            block.fault = f"I couldn't place “{head.text[:80]}”. {head.message}".strip()
        if head.kind == "otherwise" and block.rivals:
            head = none_of([rival.heads[0] for rival in block.rivals], head)
            block.fault = block.fault or next((rival.fault for rival in block.rivals if rival.fault), "")
        block.heads.append(head)
        block.has_orders = False
        block.inline = bool(rest) and not block.has_endif
        self._scope = replace(self._scope, branches=(*outer, (block, len(block.heads) - 1)))

    def _open(self, head: Statement, rest: Line, following: Line, opens_line: bool) -> None:
        holds_order = bool(head.value("ORDER"))
        inline = holds_order or any(statement.kind != CHAT for statement in rest[:20])
        has_endif = self._claim_endif(head, rest, inline)
        block = IfBlock([head], inline and not has_endif, has_endif)
        if head.kind == BAD_BRANCH:
            if not (inline or has_endif or if_lines.governs_lines_below(head, rest, following)):
                self.statements.append((head.refused(CHAT), self._scope))
                return
            block.fault = head.message if if_lines.is_else(head) else _UNREADABLE
            block.has_orders = holds_order
        self._end_block_before(head, opens_line)
        if self._last_closed and _are_rivals(self._last_closed, head, opens_line):
            block.rivals = (*self._last_closed.rivals, self._last_closed)[-_MOST_RIVALS:]
        if len(self._scope.branches) >= self.limits.condition_depth:
            outermost, _ = self._scope.branches[0]
            outermost.fault = f"IFs may be nested {self.limits.condition_depth} deep at most."
            self._blocks_too_deep += has_endif
            return
        self.blocks.append(block)
        self._scope = replace(self._scope, branches=(*self._scope.branches, (block, 0)))

    def _end_block_before(self, head: Statement, opens_line: bool) -> None:
        """End the IF above at a new one, unless the new one is only a rider to one of its orders."""
        block = self._innermost
        if block is None or block.has_endif or not block.has_orders:
            return
        is_rider = head.value("FOLLOWS") or head.value("BUT_IF") or (asks_dislodgement(head) and block.has_moves)
        is_same_question = questions_of(head) == questions_of(block.heads[0])
        if is_same_question or (not is_rider and (opens_line or block.inline)):
            self._close()

    def _close_unless_endif_comes(self) -> None:
        if self._innermost and not self._innermost.has_endif:
            self._close()

    def _claim_endif(self, head: Statement, rest: Line, inline: bool) -> bool:
        """Decide whether one of the ENDIFs to come is this IF's."""
        if self._endifs_to_come <= 0:
            return False
        if head.kind == "branch" and (not inline or rest[-1].kind == "end_if"):
            return True
        if self._spare_endifs <= 0:
            return False
        self._spare_endifs -= 1
        return True

    def _close(self) -> None:
        if self._blocks_too_deep:
            self._blocks_too_deep -= 1
        else:
            self._last_closed = self._innermost
            self._scope = replace(self._scope, branches=self._scope.branches[:-1])


def _are_rivals(earlier: IfBlock, head: Statement, opens_line: bool) -> bool:
    """Say whether two IFs are cases of one question, as "If he retreats to Sil" and "If he retreats to Ukr" are."""
    if earlier.has_endif or len(earlier.heads) > 1:
        return False
    asked = questions_of(earlier.heads[0]) | questions_of(head)
    return asked <= _CASES or (opens_line and not earlier.inline)


def _is_complete(block: IfBlock, else_stands_alone: bool) -> bool:
    """Say whether an ELSE belongs to the IF around this one. An ELSE on a line of its own isn't for a one-line IF."""
    if block.has_endif:
        return False
    return block.heads[-1].kind == "otherwise" or (else_stands_alone and block.inline)


def _following_lines(lines: Sequence[Line]) -> list[Line]:
    """Find, for each line, the next one that isn't blank."""
    following: list[Line] = []
    nearest: Line = ()
    for line in reversed(lines):
        following.append(nearest)
        nearest = line or nearest
    return following[::-1]
