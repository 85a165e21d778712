"""The shape of a letter: which heading, list and branch of an IF each of its orders stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mailgm.language.orders.statements import BAD_BRANCH, BAD_HEADING, CHAT, GARBLED, Statement
from mailgm.language.orders.wrapping import Line
from mailgm.language.phases import YEARS_IN_SIGHT
from mailgm.limits import Limits
from mailgm.rules.calendar import Calendar, Phase

_CONDITIONS = "A condition looks like these: I take Bel; A Bur-Mun fails; A Ruh is in Bel; I have 2 builds."
_OPENS_BLOCK = re.compile(r"^IF\b|(?:\b(?:then|this|these|following|follows|below)|[:,])\W*$", re.DOTALL)
_OPENS_WITH_IF = re.compile(r"if\s", re.IGNORECASE)
_COMPARES = re.compile(r"(?:[<≤≥]|[!<]=|<>)\s*\d")
_LISTS = {"retreat": "RETREATS", "build": "BUILDS", "remove": "REMOVALS"}
_LONE_VERBS = ((("REMOVALS", "disband"),), (("REMOVALS", "remove"),))
_VERBS = {"RETREATS": "RETREAT_FIRST", "BUILDS": "_BUILD", "REMOVALS": "REMOVE"}


@dataclass(eq=False)
class Fork:
    """An IF with its ELSEs. Once it has a fault, none of its orders is taken."""

    heads: list[Statement]
    inline: bool
    """Its orders follow on the same line, so it ends with the line."""
    has_end: bool
    fault: str = ""
    used: bool = False


@dataclass(frozen=True)
class Setting:
    heading: Phase | None = None
    refusal: str = ""
    """Why nothing under this heading can be taken."""
    section: str = ""
    """RETREATS, BUILDS or REMOVALS, under such a heading."""
    power: str | None = None
    path: tuple[tuple[Fork, int], ...] = ()


PLAIN = Setting()
"""Under no heading and no IF."""


@dataclass
class Outline:
    calendar: Calendar
    now: Phase
    limits: Limits
    entries: list[tuple[Statement, Setting]] = field(default_factory=list)
    forks: list[Fork] = field(default_factory=list)
    headings: list[Phase] = field(default_factory=list)
    _setting: Setting = PLAIN
    _ends: int = 0
    """The ENDIFs to come."""
    _spare_ends: int = 0
    """Those that no plain IF will claim."""
    _section_used: bool = False
    _too_deep: int = 0
    _lone_verb: Statement | None = None
    """A "Disband" that no unit has followed."""

    def read(self, lines: Sequence[Line]) -> "Outline":
        lines = [tuple(map(_checked, line)) for line in lines]
        if all(len(line) == 1 and line[0].is_order and not line[0].label for line in lines):
            self.entries = [(line[0], PLAIN) for line in lines]
            return self
        self._ends = sum(piece.kind == "end_if" for line in lines for piece in line)
        self._spare_ends = self._ends - sum(map(_opens_block, lines))
        upcoming: list[Line] = [()] * len(lines)
        for number in range(len(lines) - 2, -1, -1):
            upcoming[number] = lines[number + 1] or upcoming[number + 1]
        for line, following in zip(lines, upcoming, strict=True):
            if line:
                self._line(_condition_first(line), following)
            else:
                self._blank(following)
        if self._lone_verb:
            lone = self._lone_verb.refused(GARBLED, "This doesn't say which unit. Please name it.")
            self.entries.append((lone, PLAIN))
        return self

    def _line(self, line: Line, following: Line) -> None:
        section = self._setting.section
        for number, piece in enumerate(line):
            if piece.kind in ("branch", BAD_BRANCH, "otherwise", "end_if"):
                self._turn(piece, line[number + 1 :], following)
            elif piece.kind in ("heading", BAD_HEADING):
                self._heading(piece)
                section = ""
            elif piece.kind in ("section", "label"):
                section = "" if piece.kind == "label" else piece.tokens[-1][0]
                self._setting = replace(self._setting, section=section, power=piece.label or self._setting.power)
                self._section_used = False
                self._lone_verb = piece if piece.tokens[-1:] in _LONE_VERBS else self._lone_verb
            else:
                self._entry(piece)
        if self._setting.section != section:
            self._setting = replace(self._setting, section=section)
        path = self._setting.path
        if path and path[-1][0].heads[-1] is line[-1] and not line[-1].value("ORDER"):
            path[-1][0].inline = False
        elif not _continues_fork(following):
            while self._setting.path and self._setting.path[-1][0].inline:
                self._close()

    def _entry(self, piece: Statement) -> None:
        path = self._setting.path
        if path and piece.tree is None and re.search(r"^(?:and|or)\b|\bthen\W*$", piece.text, re.IGNORECASE):
            path[-1][0].fault = f"I couldn't read “{piece.text[:80]}”. {_CONDITIONS}"
        if piece.label and piece.value("LABEL"):
            self._setting = replace(self._setting, power=piece.label)
        self.entries.append((piece, self._setting))
        if piece.kind != CHAT:
            self._section_used, self._lone_verb = True, None
            for fork, _ in path:
                fork.used = True
        # A list's verb goes for the rest of its line.
        if (section := _LISTS.get(piece.kind)) and piece.value(_VERBS[section]) and self._setting.section != "RETREATS":
            self._setting = replace(self._setting, section=section)

    def _blank(self, following: Line) -> None:
        if self._section_used and self._setting.section:
            self._setting = replace(self._setting, section="")
        while self._setting.path and not _continues_fork(following):
            fork = self._setting.path[-1][0]
            if fork.has_end or not fork.used:
                break
            self._close()

    def _heading(self, piece: Statement) -> None:
        phase = piece.value("WHEN").phase(self.calendar, self.now) if piece.kind == "heading" else None
        now = self.calendar.title(self.now)
        if phase is None or abs(phase.year - self.now.year) >= YEARS_IN_SIGHT:
            phase, refusal = (
                None,
                f"It stands under “{piece.text[:60]}”, which is no phase of this game. It is now {now}.",
            )
        else:
            self.headings.append(phase)
            ran = f"This is for {self.calendar.title(phase)}, which has already run. It is now {now}."
            refusal = ran if phase < self.now else ""
        # A heading inside a block that hasn't ended leaves its orders conditional.
        path = tuple(step for step in self._setting.path if step[0].has_end or step[0].inline or not step[0].used)
        self._setting = Setting(
            phase, refusal, power=piece.label or piece.value("POWER") or self._setting.power, path=path
        )

    def _turn(self, piece: Statement, rest: Line, following: Line) -> None:
        path = self._setting.path
        if piece.kind == "end_if":
            self._ends -= 1
            while self._setting.path and not self._too_deep and not self._setting.path[-1][0].has_end:
                self._close()
            self._close()
        elif not _is_else(piece):
            self._open(piece, rest, following)
        elif not path:
            self._open(replace(piece, kind=BAD_BRANCH, message="There is no IF before this."), rest, following)
        elif not self._too_deep:
            while len(path) > 1 and _is_complete(path[-1][0], alone=not rest):
                path = path[:-1]
            fork = path[-1][0]
            if piece.kind == BAD_BRANCH or fork.heads[-1].kind == "otherwise":
                fork.fault = fork.fault or f"I couldn't place “{piece.text[:80]}”. {piece.message}".strip()
            fork.heads.append(piece)
            fork.used, fork.inline = False, bool(rest) and not fork.has_end
            self._setting = replace(self._setting, path=(*path[:-1], (fork, len(fork.heads) - 1)))

    def _open(self, piece: Statement, rest: Line, following: Line) -> None:
        inline = any(each.kind != CHAT for each in rest[:20]) or bool(piece.value("ORDER"))
        has_end = piece.kind == "branch" and self._ends > 0 and (not inline or rest[-1].kind == "end_if")
        if not has_end and self._spare_ends > 0 and self._ends > 0:
            has_end, self._spare_ends = True, self._spare_ends - 1
        fork = Fork([piece], inline and not has_end, has_end)
        if piece.kind == BAD_BRANCH:
            if not (inline or has_end or _is_condition(piece, rest, following)):
                self.entries.append((piece.refused(CHAT), self._setting))
                return
            fork.fault = f"I couldn't read this condition. {_CONDITIONS}" if not _is_else(piece) else piece.message
            fork.used = bool(piece.value("ORDER"))
        if len(self._setting.path) >= self.limits.condition_depth:
            self._setting.path[0][0].fault = f"IFs may be nested {self.limits.condition_depth} deep at most."
            self._too_deep += has_end
            return
        self.forks.append(fork)
        self._setting = replace(self._setting, path=(*self._setting.path, (fork, 0)))

    def _close(self) -> None:
        if self._too_deep:
            self._too_deep -= 1
        else:
            self._setting = replace(self._setting, path=self._setting.path[:-1])


def _checked(piece: Statement) -> Statement:
    """An IF that was read as something else, or that lost a sign such as "<", must not let its orders through."""
    if piece.kind == "branch":
        misread = _COMPARES.search(piece.text)
    else:
        misread = _OPENS_WITH_IF.match(piece.text) if piece.tokens and piece.tokens[0][0] == "_LEAD" else None
    return piece.refused(BAD_BRANCH) if misread else piece


def _is_else(piece: Statement) -> bool:
    return piece.kind == "otherwise" or piece.text.lower().startswith(("el", "otherwise"))


def _is_complete(fork: Fork, alone: bool) -> bool:
    """Whether an ELSE belongs to the IF around this one. An ELSE on a line of its own isn't for a one-line IF."""
    return not fork.has_end and (fork.heads[-1].kind == "otherwise" or (alone and fork.inline))


def _opens_block(line: Line) -> bool:
    heads = [piece for piece in line if piece.kind == "branch" and not _is_else(piece)]
    return bool(heads) and (line[-1] is heads[-1] or line[-1].kind == "end_if")


def _continues_fork(line: Line) -> bool:
    return bool(line) and (
        line[0].kind == "end_if" or (line[0].kind in ("otherwise", "branch", BAD_BRANCH) and _is_else(line[0]))
    )


def _is_condition(piece: Statement, rest: Line, following: Line) -> bool:
    """Whether an unreadable IF with no order beside it governs the lines below, and isn't just chat."""
    if not following or following[0].kind == CHAT or (_is_else(piece) and rest):
        return False
    text = " ".join(each.text for each in (piece, *rest))
    return bool(
        _OPENS_BLOCK.search(text)
        or text.lower().endswith("then")
        or (piece.tokens and not text.endswith((".", "!", "?")))
    )


def _condition_first(line: Line) -> Line:
    """Turn "BUILD F Bre IF I take Bel" round."""
    for number, piece in enumerate(line[1:], 1):
        if piece.kind == "branch" and not _is_else(piece) and line[number - 1].is_order and not piece.value("THEN"):
            after = line[number + 1 : number + 2]
            if not after or not after[0].is_order:
                return (*line[: number - 1], piece, line[number - 1], *line[number + 1 :])
    return line
