"""What comes of reading the orders in a letter."""

from dataclasses import dataclass, field, replace

from mailgm.rules.orders import Order
from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet


@dataclass(frozen=True)
class Note:
    """Says how something was read, when it wasn't taken literally."""

    text: str
    message: str


@record("answer")
class Answer:
    """Says what one reply to a question would do to the orders on file."""

    sheet: OrderSheet = field(default_factory=OrderSheet)
    """What it would file, as if a letter had said just this."""
    withdraws: tuple[Order, ...] = ()
    """Orders that it would take off the file, where they are still there."""
    clears: bool = False
    """It would drop all that was on file before the letter that raised the question."""


@dataclass(frozen=True)
class Question:
    """Asks about words that may be meant as orders, or may take one back."""

    text: str
    candidates: tuple[Order, ...]
    """Every order that is in doubt: those that are offered, and any that the words may undo."""
    message: str
    """This introduces the answers."""
    answers: tuple[Answer, ...] = ()
    """One is accepted with YES, and several are chosen among by number. With none, the player must write again."""


@dataclass(frozen=True)
class Error:
    """Reports something that was meant as an order and wasn't taken. The message gives the likely fix."""

    text: str
    message: str


@dataclass(slots=True)
class Reading:
    """Holds a letter's orders, and all that the receipt must say about its other lines."""

    sheet: OrderSheet = field(default_factory=OrderSheet)
    """This letter's orders only, the illegal ones included."""
    notes: tuple[Note, ...] = ()
    questions: tuple[Question, ...] = ()
    errors: tuple[Error, ...] = ()
    chat: tuple[str, ...] = ()
    """What was passed over and raises no doubt, courtesies included."""
    unused: tuple[str, ...] = ()
    """The part of the chat that is no greeting, sign-off or signature. The receipt shows it."""
    names_phase: bool = False
    """A heading named the current phase or a later one."""
    replaced: tuple[Order, ...] = ()
    """Orders for the current phase that gave way to later ones in the same letter."""

    @property
    def unread(self) -> list[str]:
        """List the text of each error and question."""
        errors = [error.text for error in self.errors]
        return errors + [question.text for question in self.questions if question.text not in errors]

    @property
    def is_empty(self) -> bool:
        """Say whether there was nothing but chat that needs no remark."""
        return not (self.sheet or self.questions or self.errors or self.notes)

    def only_offered(self) -> "Reading":
        """Make a reading that files nothing, and first offers all that this one would file."""
        if not self.sheet:
            return self
        offer = Question("", self.sheet.all_orders, "Did you mean these as your orders?", (Answer(self.sheet),))
        return replace(self, sheet=OrderSheet(), questions=(offer, *self.questions), replaced=())


class UnreadableError(ValueError):
    """Refuses a statement that fits the grammar and still can't be taken. The message is for the player."""
