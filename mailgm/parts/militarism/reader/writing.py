"""Militarism's orders as text: `2C BUD S 1T ADR - TRI` in codes, and `2C Vienna (S) C Galicia` in print."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.militarism.rules import forces, orders
from mailgm.rules.board import Place
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant


@write_order.register
def _write_order(order: orders.StackOrder | orders.Declaration, variant: Variant) -> str:
    return _Writer(variant, in_full=False).write(order)


@print_order.register
def _print_order(order: orders.StackOrder | orders.Declaration, variant: Variant) -> str:
    return _Writer(variant, in_full=True).write(order)


@print_order.register
def _print_waiver(order: orders.WaiveRest, variant: Variant) -> str:
    return "Waive the rest"


@dataclass(frozen=True)
class _Writer:
    """Writes orders in codes, or with `in_full` as a report prints them."""

    variant: Variant
    in_full: bool

    def write(self, order: orders.StackOrder | orders.Declaration) -> str:
        """Write one order."""
        if isinstance(order, orders.Declaration):
            return self._declaration(order)
        force = self._force(order.units)
        match order:
            case orders.StackBuild():
                return self._either(f"{force} B", f"Build {force}")
            case orders.StackRemove():
                return self._either(f"{force} D", f"Remove {force}")
            case orders.Fly():
                return force + self._flight(order)
        return force + self._clause(order)

    def _clause(self, order: orders.StackOrder) -> str:
        """Write what follows the force, with any space that comes before it."""
        match order:
            case orders.StackMove() if order.form:
                return self._to(order.to) + self._either(" FORM C/T", " form C/T")
            case orders.StackMove():
                return self._to(order.to)
            case orders.Exchange():
                return self._either(" X ", " (X) ") + self._place(order.to)
            case orders.StackSupport():
                return self._either(" S ", " (S) ") + self._aided(order.aided, order.power)
            case orders.StackConvoy():
                return self._either(" C ", " (C) ") + self._aided(order.aided, order.power)
            case orders.StackForm():
                return self._either(" FORM C/T", " form C/T")
            case orders.StackDisembark():
                return self._either(" DISEMBARK", " disembark")
            case orders.StackRetreat():
                return self._either(" R ", " retreat to ") + self._choices((order.to, *order.others))
            case orders.StackDisband():
                return self._either(" D", " disband")
        return self._either(" H", " (H)")

    def _flight(self, order: orders.Fly) -> str:
        text = ""
        if order.to:
            text += self._to(order.to)
        if order.aided:
            text += self._either(" S ", " (S) ") + self._aided(order.aided, order.power)
        if order.cut:
            text += self._either(" CUT", " (CUT)")
        if order.landings:
            text += self._either(" L ", " (L) ") + self._choices(order.landings)
        return text or self._either(" H", " (H)")

    def _declaration(self, order: orders.Declaration) -> str:
        match order:
            case orders.Friendly():
                return self._friendly(order)
            case orders.Destroy():
                return f"DESTROY {self._power(order.victim)} {order.planes or ''}P {self._place(order.space)}"
            case orders.Transfer():
                return f"TRANSFER {self._place(order.center)} TO {self._power(order.to)}"
            case orders.Lend():
                return f"LEND {self._place(order.center)} TO {self._power(order.to)}"
            case orders.Borrow():
                return f"BORROW {self._place(order.center)}"
        assert isinstance(order, orders.Seize)
        return f"SEIZE {self._place(order.center)}"

    def _friendly(self, order: orders.Friendly) -> str:
        if order.space:
            words = [self._place(order.space), "(F)" if order.open else "(U)"]
        else:
            words = ["FRIENDLY TO" if order.open else "UNFRIENDLY TO"]
        words.append(self._power(order.guest))
        if order.planes or order.base:
            words.append(f"{order.planes or ''}P")
        if order.base:
            words.append(self._place(order.base))
        if order.for_supply:
            words.append("FOR SUPPLY")
        return " ".join(words)

    def _force(self, units: Sequence[Unit]) -> str:
        counts = Counter(forces.force_type(unit) for unit in forces.in_order(units))
        lots = []
        for kind, count in counts.items():
            if self.in_full and count == 1:
                lots.append(str(kind))
            else:
                lots.append(f"{count}{kind}")
        coasts = {unit.coast for unit in units if unit.coast}
        coast = coasts.pop() if len(coasts) == 1 else None
        return f"{'+'.join(lots)} {self._place(Place(units[0].province, coast))}"

    def _aided(self, aided: orders.Aided, sender: str) -> str:
        """Write the units that an order aids. In print, another power's are given their nation."""
        text = self._force(aided.units)
        owner = self.variant.powers.get(aided.units[0].power)
        if self.in_full and owner and owner.code != sender:
            text = f"{owner.adjective} {text}"
        if aided.to:
            text += self._to(aided.to)
        return text

    def _choices(self, places: Sequence[Place | str]) -> str:
        separator = self._either(" OR ", " or ")
        return separator.join(self._place(place) for place in places)

    def _to(self, place: Place | str) -> str:
        return self._either(" - ", "-") + self._place(place)

    def _place(self, place: Place | str) -> str:
        if self.in_full:
            return self.variant.board.name(place)
        return str(place)

    def _power(self, code: str) -> str:
        if self.in_full:
            return self.variant.powers[code].name
        return code

    def _either(self, in_codes: str, in_print: str) -> str:
        return in_print if self.in_full else in_codes
