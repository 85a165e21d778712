"""A `Statement` is one stretch of a line: an order, a heading, part of an IF, or something that couldn't be read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mailgm.language.orders.lexicon import UNIT_TYPES
from mailgm.language.orders.matches import STRAINED
from mailgm.language.orders.names import Name
from mailgm.language.orders.tree import Node, PlaceName, UnitName, mentions
from mailgm.language.tokens import TokenPair

CHAT = "chat"
"""The kind of a stretch that wasn't meant for the judge."""
GARBLED = "garbled"
"""The kind of one that was meant as an order, and can't be read."""
DOUBTFUL = "doubtful"
"""The kind of an order that stands inside a sentence of chat."""
BAD_BRANCH = "bad branch"
"""The kind of an IF or an ELSE that can't be read."""
BAD_HEADING = "bad heading"
"""The kind of a PHASE line that names no phase."""
STRUCTURE = frozenset({"heading", "section", "label", "branch", "otherwise", "exception", "end_if"})
"""The grammar's rules that arrange orders, and give none."""

INSIDE_SENTENCE = (
    "This is inside a sentence, so it wasn't taken as an order. If it is one, send it on a line of its own."
)

UNREAD = 600
"""The strain of words that can't be read, which is more than that of any two liberties."""
_EACH_STATEMENT = 20
"""Other things being equal, fewer statements are likelier."""
_BARE_AID = 60
_UNFINISHED = 300

_COMMON_IN_TALK = frozenset(
    {"_SHALL", "_SHALL_GO", "_KEEP", "_STAY", "_OUT_OF", "_DITTO", "_MAYBE_BUILD", "MAYBE_REMOVE"}
)


@dataclass(frozen=True, eq=False)
class Statement:
    """Records how one stretch of a line was read, before anything is known of the position."""

    kind: str
    """The name of the grammar's rule, or one of the kinds above."""
    text: str
    start: int
    end: int
    """`start` and `end` count characters of the line."""
    tree: Node | None = None
    tokens: tuple[TokenPair, ...] = ()
    """The grammar's tokens, and these notes in the same form:

    LABEL    it opens with a power's name that is set apart, as by a colon
    RUNS_ON  it has no dash, and no comma parts it from the next order
    BRACKETS it has brackets round it
    SUBJECT  it is garbled, and opens with this province
    AFTER_TALK talk stands before it in its sentence, and the value says how that leads up to it
    ORDER    it is an unreadable IF with an order inside
    """
    label: str | None = None
    """The power that it opens with, as in "France: A Par-Bur"."""
    cost: int = 0
    """That of the liberties which the search took."""
    follows_order: bool = False
    """Another order stands before it on its line."""
    message: str = ""
    """Why it can't be taken."""
    line: str = ""
    """The line that it was cut from, if that holds other statements too."""

    @cached_property
    def is_order(self) -> bool:
        """Say whether it is to be read as one or more orders."""
        return self.tree is not None and self.kind not in STRUCTURE and self.kind != DOUBTFUL

    @cached_property
    def is_whole(self) -> bool:
        """Say whether it was read, and doesn't look cut short."""
        return self.tree is not None and self.kind != DOUBTFUL and not self.kind.startswith("bare_")

    @property
    def strain(self) -> int:
        """Measure how much guessing this reading takes, so that two ways to cut the same words can be compared."""
        if self.tree is None or self.kind == DOUBTFUL:
            return UNREAD + len(self.text)
        strain = _EACH_STATEMENT + self.cost
        if self.kind == "bare_aid":
            strain += 0 if self.value("IT") else _BARE_AID
        elif self.kind.startswith("bare_"):
            strain += _UNFINISHED
        if self.value("RUNS_ON"):
            strain += STRAINED
        return strain

    @cached_property
    def has_unit_type(self) -> bool:
        """Say whether it gives a unit's type, which talk seldom does."""
        return not UNIT_TYPES.isdisjoint(self._values)

    @cached_property
    def is_wordy(self) -> bool:
        """Say whether it has words that are common in talk, and so is an order only from some senders at some times."""
        return not _COMMON_IN_TALK.isdisjoint(self._values)

    @property
    def lacks_dash(self) -> bool:
        """Say whether it is a move whose dash was left out."""
        return "_GAP" in self._values

    @property
    def may_be_prose(self) -> bool:
        """Say whether only provinces' names make it look like an order. It is then talk, unless it could be obeyed."""
        if self.tree is None or self.has_unit_type or self.tree.data in STRUCTURE:
            return False
        has_no_codes = self.kind == DOUBTFUL and all(len(name.text) > 3 for name in self.names)
        has_dots = self.lacks_dash and ".." in self.text
        return has_no_codes or has_dots or "_OUT_OF" in self._values

    @property
    def is_lone_name(self) -> bool:
        """Say whether it is a province and no more, as a signature has it."""
        return self.kind == "bare_units" and not self.has_unit_type

    @cached_property
    def names(self) -> tuple[Name, ...]:
        """List the provinces' names among its tokens."""
        return tuple(value for _, value in self.tokens if isinstance(value, Name))

    @cached_property
    def mentions(self) -> tuple[UnitName | PlaceName, ...]:
        """List the units and places in its tree."""
        if self.tree is None:
            return ()
        return tuple(mentions(self.tree))

    @property
    def units(self) -> tuple[UnitName, ...]:
        """List the units in its tree."""
        return tuple(named for named in self.mentions if isinstance(named, UnitName))

    def value(self, terminal: str) -> Any:
        """Give the value of its first token of this terminal, or None."""
        return self._values.get(terminal)

    def refused(self, kind: str, message: str = "") -> "Statement":
        """Make a copy that won't be obeyed. A doubtful one keeps its tree, which shows whose unit it names."""
        tree = self.tree if kind == DOUBTFUL else None
        return replace(self, kind=kind, tree=tree, message=message)

    @cached_property
    def _values(self) -> dict[str, Any]:
        return dict(reversed(self.tokens))
