"""A season of moves in a variant whose units share provinces, in piles or aboard fleets.

The battle is the regular one. This module numbers the units for it, and puts armies back aboard when it is over.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.parts.shared_provinces.rules import crews
from mailgm.parts.shared_provinces.rules.orders import BoardInPort, LandInPort, NotBoarded, StayedAboard
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import moves, muster
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.move_reasons import reason_for
from mailgm.rules.classic.muster import Piece
from mailgm.rules.classic.order_index import OrderIndex
from mailgm.rules.classic.placement import place_units
from mailgm.rules.orders import Hold, Order, Override, UnitOrder
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Play a season of moves. Raises `ImpossibleOverrideError` if the GM's rulings can't all come true."""
    rulings = {override.order: override for override in overrides}
    faults: dict[Order, Illegal | None] = {}
    for order in orders:
        faults[order] = play.check(variant, position, order)
        if order in rulings and moves.excuses(rulings[order], faults[order]):
            faults[order] = None
    roll = muster.call(position.units, orders, lambda order: faults[order] is None)
    legal = {piece: piece.order for piece in roll.pieces if piece.order and faults[piece.order] is None}
    season = _Season(variant, position, roll.pieces, legal, rulings)

    results = []
    for piece in sorted(roll.pieces, key=lambda piece: (piece.order is None, piece.line)):
        fault = piece.order and faults[piece.order]
        if piece.order and fault:
            results.append(Result(piece.order, fault))
        else:
            results += season.results_of(piece)
    results += [Result(order, faults[order] or reasons.Replaced()) for order in roll.spare]

    units, dislodged = season.placed()
    retreating = tuple(dislodgement for dislodgement in dislodged if dislodgement.retreats)
    return Adjudication(position.phase, position.standing(units, retreating), tuple(results), dislodged)


class _Season:
    """Has the battle settled when it is made, and then says what became of each piece."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        pieces: Sequence[Piece],
        legal: dict[Piece, UnitOrder],
        rulings: dict[Order, Override],
    ) -> None:
        self.pieces = pieces
        self.rulings = {piece: rulings[order] for piece, order in legal.items() if order in rulings}
        self.crews = crews.arrange(variant, position, pieces, legal)
        self.units: dict[Piece, Unit] = {}
        """The pieces that fight, each as a unit with its number."""
        counts: Counter[str] = Counter()
        for piece in pieces:
            if piece not in self.crews.carriers:
                self.units[piece] = replace(self.crews.unit_of(piece), number=counts[piece.unit.province])
                counts[piece.unit.province] += 1

        orders = {self.units[piece].key: order for piece, order in self.crews.orders.items()}
        ruled = {self.units[piece].key: ruling for piece, ruling in self.rulings.items() if piece in self.crews.orders}
        meeting = [*self.crews.meetings, *self.crews.meetings.values()]
        boarders = frozenset(self.units[piece].key for piece in meeting)
        forced = {key: ruling.succeeds for key, ruling in ruled.items()}
        numbered = position.standing(tuple(self.units.values()))
        self.battle = Battle(OrderIndex(variant, numbered, orders, forced, boarders))
        for key, ruling in ruled.items():
            if not moves.is_obeyed(self.battle, self.battle.index.units[key], key, ruling):
                raise ImpossibleOverrideError(ruling)

    def results_of(self, piece: Piece) -> Iterator[Result]:
        """Say what came of a piece's legal order, or of its having none."""
        order = piece.order
        if order is None:
            if piece.carrier is None:
                yield Result(Hold(piece.unit), self._regular_reason(piece), given=False)
            return
        ruling = self.rulings.get(piece)
        if ruling:
            # The battle has obeyed a ruling on an order that it played. Any other has to come out so by itself.
            was_played = piece in self.crews.orders and piece not in self.crews.failures
            if not was_played and ruling.succeeds != self._reason(piece, order).ok:
                raise ImpossibleOverrideError(ruling)
            yield Result(order, reasons.Overridden(ruling.succeeds, ruling.because))
            return
        yield Result(order, self._reason(piece, order))
        if piece in self.crews.failures and piece in self.crews.orders:
            # The fleet was ordered away, so the army's walk to it was an ordinary move.
            yield Result(self.crews.orders[piece], self._regular_reason(piece))

    def placed(self) -> tuple[tuple[Unit, ...], tuple[Dislodgement, ...]]:
        """Give the units in their new places and those that were dislodged, with each army aboard that should be."""
        _, beaten = place_units(self.battle)
        dislodgements = {each.unit.key: each for each in beaten}
        cargo = {}
        for army in self.units:
            fleet = self._fleet_at_end(army)
            if fleet:
                cargo[fleet] = army
        units = []
        dislodged = []
        for piece, fighter in self.units.items():
            if piece in cargo.values():
                continue
            unit = self._at_end(piece)
            if piece in cargo:
                unit = replace(unit, cargo=self._at_end(cargo[piece]))
            if fighter.key in dislodgements:
                dislodged.append(replace(dislodgements[fighter.key], unit=unit))
            else:
                units.append(unit)
        return tuple(units), tuple(dislodged)

    def _reason(self, piece: Piece, order: UnitOrder) -> Reason:
        if piece in self.crews.failures:
            return self.crews.failures[piece]
        if isinstance(order, BoardInPort):
            return self._boarding_reason(piece, order)
        if isinstance(order, LandInPort) and order.to is None:
            if piece in self.crews.carriers or self._fleet_at_end(piece):
                return StayedAboard()
            return self._regular_reason(piece)
        if piece in self.crews.carriers:
            victor = self.battle.dislodger(self.units[self.crews.carriers[piece]])
            stays = self._at_end(self.crews.carriers[piece]).province == piece.unit.province
            return reasons.Dislodged(victor.unit) if victor and stays else reasons.Held()
        return self._regular_reason(piece)

    def _boarding_reason(self, army: Piece, order: BoardInPort) -> Reason:
        if army in self.crews.carriers:
            return reasons.WentAboard(self._at_end(self.crews.carriers[army]).province)
        if self._fleet_at_end(army) is self.crews.meetings[army]:
            return reasons.WentAboard(self._at_end(army).province)
        if army in self.crews.orders:
            return self._regular_reason(army)
        return NotBoarded(order.fleet)

    def _regular_reason(self, piece: Piece) -> Reason:
        unit = self.units[piece]
        return reason_for(self.battle, unit, self.crews.orders.get(piece) or Hold(unit))

    def _at_end(self, piece: Piece) -> Unit:
        """Give a fighting piece's unit where it ends the season, or where it was dislodged."""
        unit = self.units[piece]
        advance = self.battle.index.advances.get(unit.key)
        if advance and self.battle.succeeds(advance):
            return unit.at(advance.to)
        return unit.at(unit.place)

    def _fleet_at_end(self, army: Piece) -> Piece | None:
        """Find the fleet that a fighting army ends beside, among the one that it boards and the one that it leaves."""
        for fleet in (self.crews.meetings.get(army), army.carrier):
            if fleet and self._at_end(fleet).province == self._at_end(army).province:
                return fleet
        return None
