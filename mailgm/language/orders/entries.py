"""An `Entry` is one statement of a letter, with the orders and the remarks that come of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.outline import Scope
from mailgm.language.orders.reader import Candidates, Deferred, Refinement
from mailgm.language.orders.reading import Answer, Error, Note, Question, UnreadableError
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.write import print_order
from mailgm.rules.calendar import Phase
from mailgm.rules.classic import muster
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.sheet import OrderSheet

_MOST_CANDIDATES = 8

Feedback = Note | Question | Error


@dataclass(slots=True)
class Entry:
    """Collects what one statement comes to."""

    statement: Statement
    scope: Scope
    context: OrderContext
    choices: list[tuple[Phase, list[Order]]] = field(default_factory=list)
    """For each order that it gives, the phase, and then the order followed by its fallbacks."""
    remarks: list[Feedback] = field(default_factory=list)
    deferred: list[Deferred] = field(default_factory=list)

    def orders(self, phase: Phase) -> list[Order]:
        """List its orders for a phase, without their fallbacks."""
        return [orders[0] for their_phase, orders in self.choices if orders and their_phase == phase]

    def note(self, message: str) -> None:
        """Tell the player how the statement was read, unless that has been said."""
        note = Note(self.statement.text, message)
        if note not in self.remarks:
            self.remarks.append(note)

    def refuse(self, message: str) -> None:
        """Put an error in place of all that has come of the statement."""
        self.choices = []
        self.deferred = []
        self.remarks = [Error(self.statement.text, message)]

    def take(self, answers: Iterable[Candidates | Deferred], refinements: Sequence[Refinement]) -> None:
        """Settle each order that a reader offers for the statement. Raises UnreadableError."""
        for answer in answers:
            if not isinstance(answer, Candidates):
                self.deferred.append(answer)
                continue
            phase = answer.phase or self.context.phase
            if not answer.fallback:
                self.choices.append((phase, []))
            candidates = answer.candidates
            for refine in refinements:
                candidates = [refine(order, self.context) for order in candidates]
            if self.context.variant.shares_provinces:
                candidates = [self._slotted(order, phase) for order in candidates]
            order = self._chosen(candidates, phase)
            if order is not None:
                self._refuse_bad_guess(order, phase)
                self._explain(order, phase, answer.remark)
                self.choices[-1][1].append(order)

    def _slotted(self, order: Order, phase: Phase) -> Order:
        """Give an order its slot. Who will share a province in a later phase isn't known, so each kind has its own."""
        if self.context.is_current(phase):
            return muster.slotted(self.context.variant, self.context.position, order)
        if isinstance(order, UnitOrder):
            return replace(order, alike=1)
        return order

    def _chosen(self, candidates: Sequence[Order], phase: Phase) -> Order | None:
        """Pick the one candidate that the position leaves. If it leaves several, ask the player."""
        left = choose.narrowed(candidates, self.statement, phase, self.context)
        if len(left) == 1:
            return left[0]
        if not left or len(left) > _MOST_CANDIDATES:
            raise UnreadableError("I can't tell what this means. Please write the order in full.")
        answers: tuple[Answer, ...] = ()
        if self.context.is_current(phase) and not self.scope.branches:
            answers = tuple(Answer(OrderSheet((order,))) for order in left)
        self.remarks.append(Question(self.statement.text, tuple(left), "Please send the one that you mean:", answers))
        return None

    def _refuse_bad_guess(self, order: Order, phase: Phase) -> None:
        """Refuse an order that rests on a guess and isn't legal, since the guess is then likely wrong."""
        if not self.statement.cost:
            return
        guess = self.statement.value("GUESS")
        if not (guess or self.statement.value("RUNS_ON")) or choose.makes_sense(order, phase, self.context):
            return
        printed = print_order(order, self.context.variant)
        if guess:
            raise UnreadableError(f"I don't know “{guess.text}”. My best guess, “{printed}”, isn't legal.")
        raise UnreadableError(f"If this means “{printed}”, which isn't legal, add a dash.")

    def _explain(self, order: Order, phase: Phase, remark: str) -> None:
        variant = self.context.variant
        liberties = list(choose.liberties(order, self.statement, self.context))
        if remark:
            liberties.append(remark)
        if liberties:
            listed = "; ".join(dict.fromkeys(liberties))
            self.note(f"Read as {print_order(order, variant)}: {listed}.")
        if not self.context.is_current(phase) and not choose.makes_sense(order, phase, self.context):
            self.note(f"{print_order(order, variant)} can't be legal in {variant.calendar.title(phase)}.")
