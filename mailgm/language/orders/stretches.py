"""A letter as a row of stretches, each with the line that it stands on."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mailgm.language.orders.entries import Entry
from mailgm.language.orders.mending import Line
from mailgm.language.orders.outline import Scope
from mailgm.language.orders.statements import Statement


@dataclass(eq=False, slots=True)
class Stretch:
    """Holds one statement of a letter, with what has come of it."""

    statement: Statement
    scope: Scope
    entry: Entry | None = None
    """Chat has none."""
    line: int = 0
    is_courtesy: bool = False
    """It is a greeting, a plain introduction, a sign-off, a signature or a quotation."""
    is_framed: bool = False
    """It is one of the orders that are offered as a block, or the chat that puts them in doubt."""

    @property
    def text(self) -> str:
        """Give its words as they were typed."""
        return self.statement.text

    @property
    def gives_orders(self) -> bool:
        """Say whether it was read as one or more orders."""
        return self.entry is not None and bool(self.entry.choices or self.entry.deferred)


def number_lines(stretches: Iterable[Stretch], lines: Sequence[Line]) -> None:
    """Tell each stretch which line it came from. One that the outline has rewritten goes with the one before it."""
    numbers: dict[tuple[int, str], deque[int]] = {}
    for number, line in enumerate(lines):
        for statement in line:
            numbers.setdefault((statement.start, statement.text), deque()).append(number)
    number = 0
    for stretch in stretches:
        waiting = numbers.get((stretch.statement.start, stretch.text))
        if waiting:
            number = waiting.popleft()
        stretch.line = number
