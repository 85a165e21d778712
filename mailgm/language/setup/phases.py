"""Telling which phase a pasted report's game has reached, from all the phases that its lines name."""

import re

from mailgm.rules.calendar import Calendar, Phase, PhaseKind

_CLAUSE_BREAK = re.compile(r"[,;.!] | [-–—] ")
_IS_DUE = re.compile(r"(?i)\b(?:due|deadline|before|next)\b")
_IS_PLAYED = re.compile(r"(?i)\b(?:results?|report|adjudications?|after|end of)\b")
_IS_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:beg[au]n|started|since|until|ends|will end|last year|eliminated|dropped|resigned|took over)\b"
)
_LONGEST_SEASON = 4
"""In words, with its year."""
_LONGEST_HEADING = 6
"""In words."""
_MOST_YEARS_PLAYED = 99
"""A later year is the zine's own date, as in "Issue 247, Spring 2027", unless there is no other."""


def phases_in(text: str, calendar: Calendar) -> list[Phase]:
    """Find the phases that a text names with a year, or the one phase that it names without."""
    whole = calendar.find(re.sub(r"(?i)^phase:? ", "", text), calendar.first)
    if whole:
        return [whole]
    words = text.split()
    found = []
    for start in range(len(words)):
        for size in range(_LONGEST_SEASON, 0, -1):
            name = " ".join(words[start : start + size])
            phase = calendar.find(name, calendar.first) if re.search(r"\d\d", name) else None
            if phase:
                found.append(phase)
                break
    return found


class NamedPhases:
    """Gathers the phases that a report names, each by what its own clause says of it."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._to_come: list[Phase] = []
        self._played: list[Phase] = []
        self._in_passing: list[Phase] = []
        self._heading: Phase | None = None
        """The last phase that was named with no word of whether it has been played."""

    def read(self, line: str) -> bool:
        """Take the phases that a line names, and say whether any of them tells where the game stands."""
        if not phases_in(line, self._calendar):
            return False
        clauses = [clause for clause in _CLAUSE_BREAK.split(line) if phases_in(clause, self._calendar)]
        tells = [self._read_clause(clause) for clause in clauses or [line]]
        return any(tells)

    def _read_clause(self, clause: str) -> bool:
        phases = phases_in(clause, self._calendar)
        if _IS_ANOTHER_TIME.search(clause):
            return False
        is_due = _IS_DUE.search(clause)
        is_played = _IS_PLAYED.search(clause)
        is_prose = not (is_due or is_played) and len(clause.split()) > _LONGEST_HEADING
        if is_prose or max(phases).year > self._calendar.first.year + _MOST_YEARS_PLAYED:
            self._in_passing += phases
            return False
        # In "Fall 1903 results and Spring 1904 deadline", it is the earlier that has been played.
        if is_played and (min(phases) < max(phases) or not is_due or is_played.start() < is_due.start()):
            self._played.append(min(phases))
            self._to_come += [phase for phase in phases if phase > min(phases)]
            return True
        self._to_come += phases
        if not is_due:
            self._heading = max(phases)
        return True

    def note_orders(self) -> None:
        """Take the phase that heads some printed orders as played."""
        if self._heading:
            self._played.append(self._heading)

    def problems(self) -> list[str]:
        """Name two phases that are too far apart to be of one report, if there are any."""
        named = [*self._to_come, *self._played]
        if not named or max(named).year - min(named).year <= 1:
            return []
        first, last = self._calendar.title(min(named)), self._calendar.title(max(named))
        return [f"It names both {first} and {last}. Keep only the phase that the game has reached."]

    def reached(self, has_dislodged: bool) -> Phase:
        """Give the first phase that is yet to be played. With dislodged units, that is their retreats."""
        calendar = self._calendar
        if has_dislodged:
            after_results = [calendar.after(phase) for phase in self._played]
            retreats = [phase for phase in (*self._to_come, *after_results) if phase.kind is PhaseKind.RETREATS]
            if retreats:
                return max(retreats)
        open_phases = [*self._to_come, *map(self._after, self._played)]
        return max(open_phases or self._in_passing, default=calendar.first)

    def _after(self, reported: Phase) -> Phase:
        """Give the phase after the one that a report is of. A report lists its units after any retreats."""
        phase = self._calendar.after(reported)
        while phase.kind in (PhaseKind.RETREATS, PhaseKind.INTERLUDE):
            phase = self._calendar.after(phase)
        return phase
