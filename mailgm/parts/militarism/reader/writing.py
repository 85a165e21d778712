"""Militarism's orders as text: `2C BUD S 1T ADR - TRI` in codes, and `2C Vienna (S) C Galicia` in print."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules import orders as o
from mailgm.rules.board import Place
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant


@write_order.register
def _written(order: o.StackOrder | o.Declaration, variant: Variant) -> str:
    return _Style(variant, in_full=False).order(order)


@print_order.register
def _printed(order: o.StackOrder | o.Declaration, variant: Variant) -> str:
    return _Style(variant, in_full=True).order(order)


@print_order.register
def _waiver(order: o.WaiveRest, variant: Variant) -> str:
    return "Waive the rest"


@dataclass(frozen=True)
class _Style:
    variant: Variant
    in_full: bool

    def order(self, order: o.StackOrder | o.Declaration) -> str:
        if isinstance(order, o.Declaration):
            return self._dealing(order)
        force = self._force(order.units)
        if isinstance(order, o.StackBuild | o.StackRemove):
            word, letter = ("Build", "B") if isinstance(order, o.StackBuild) else ("Remove", "D")
            return f"{word} {force}" if self.in_full else f"{force} {letter}"
        return force + (self._flight(order) if isinstance(order, o.Fly) else self._deed(order))

    def _deed(self, order: o.StackOrder) -> str:
        match order:
            case o.StackMove():
                return self._to(order.to) + (self._word("FORM C/T", "form C/T") if order.form else "")
            case o.Exchange():
                return f"{self._word('X', '(X)')} {self._place(order.to)}"
            case o.StackSupport():
                return self._word("S", "(S)") + self._aim(order.aided, order.power)
            case o.StackConvoy():
                return self._word("C", "(C)") + self._aim(order.aided, order.power)
            case o.Form():
                return self._word("FORM C/T", "form C/T")
            case o.Disembark():
                return self._word("DISEMBARK", "disembark")
            case o.StackRetreat():
                return f"{self._word('R', 'retreat to')} {self._choices((order.to, *order.others))}"
            case o.StackDisband():
                return self._word("D", "disband")
        return self._word("H", "(H)")

    def _flight(self, order: o.Fly) -> str:
        clauses = [
            order.to and self._to(order.to),
            order.aided and self._word("S", "(S)") + self._aim(order.aided, order.power),
            order.cut and self._word("CUT", "(CUT)"),
            order.landings and f"{self._word('L', '(L)')} {self._choices(order.landings)}",
        ]
        return "".join(clause for clause in clauses if clause) or self._word("H", "(H)")

    def _dealing(self, order: o.Declaration) -> str:
        match order:
            case o.Friendly():
                return self._welcome(order)
            case o.Destroy():
                return f"DESTROY {self._power(order.victim)} {order.planes or ''}P {self._place(order.space)}"
            case o.Transfer() | o.Lend():
                verb = "TRANSFER" if isinstance(order, o.Transfer) else "LEND"
                return f"{verb} {self._place(order.center)} TO {self._power(order.to)}"
        assert isinstance(order, o.Borrow | o.Seize)
        return f"{'BORROW' if isinstance(order, o.Borrow) else 'SEIZE'} {self._place(order.center)}"

    def _welcome(self, order: o.Friendly) -> str:
        if order.space:
            opening = f"{self._place(order.space)} {'(F)' if order.open else '(U)'}"
        else:
            opening = "FRIENDLY TO" if order.open else "UNFRIENDLY TO"
        planes = f"{order.planes or ''}P" if order.planes or order.base else ""
        terms = [planes, order.base and self._place(order.base), order.for_supply and "FOR SUPPLY"]
        return " ".join([opening, self._power(order.guest), *(term for term in terms if term)])

    def _force(self, units: Sequence[Unit]) -> str:
        counts = Counter(forces.force_type(unit) for unit in forces.in_order(units))
        lots = (f"{'' if self.in_full and count == 1 else count}{kind}" for kind, count in counts.items())
        coasts = {unit.coast for unit in units if unit.coast}
        return f"{'+'.join(lots)} {self._place(Place(units[0].province, coasts.pop() if len(coasts) == 1 else None))}"

    def _aim(self, aim: o.Aided, sender: str) -> str:
        power = self.variant.powers.get(aim.units[0].power)
        nation = f" {power.adjective}" if self.in_full and power and power.code != sender else ""
        return f"{nation} {self._force(aim.units)}{self._to(aim.to) if aim.to else ''}"

    def _choices(self, places: Sequence[Place | str]) -> str:
        return self._word("OR ", "or ").join(map(self._place, places))

    def _to(self, place: Place | str) -> str:
        return ("-" if self.in_full else " - ") + self._place(place)

    def _place(self, place: Place | str) -> str:
        return self.variant.board.name(place) if self.in_full else str(place)

    def _power(self, code: str) -> str:
        return self.variant.powers[code].name if self.in_full else code

    def _word(self, code: str, printed: str) -> str:
        return f" {printed if self.in_full else code}"
