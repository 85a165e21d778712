"""The orders by which an army boards a fleet in a coastal province and leaves it in one, and why they may fail."""

from mailgm.rules.board import Place
from mailgm.rules.orders import Hold, Move, Order, UnitOrder
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Circumstantial, Failure, Illegal
from mailgm.rules.records import record


@record("board-in-port")
class BoardInPort(UnitOrder):
    """The army boards a fleet: one in its own province, one that comes there, or else one that it walks to."""

    fleet: Unit

    def implies(self, other: Order) -> bool:
        """Say whether the other order is the army's move to the fleet, or the hold of an army that is alone."""
        if isinstance(other, Move | LandInPort) and other.to:
            return other.to.province == self.fleet.province
        return isinstance(other, Hold) and not self.shares_slot


@record("land-in-port")
class LandInPort(UnitOrder):
    """The army aboard a fleet walks to a neighbouring province, or stays behind when the fleet sails."""

    is_for_cargo = True

    to: Place | None = None

    def implies(self, other: Order) -> bool:
        """Say whether the other order is a part of this one."""
        if self.to:
            return other == LandInPort(self.unit) and not self.shares_slot
        return isinstance(other, Hold) and not self.shares_slot


@record("neither-left-port")
class StayedAboard(Failure):
    """Neither the army nor its fleet left the province."""


@record("no-room-ashore")
class NoRoomAshore(Failure):
    """The army would have been left beside another, where armies don't pile up."""


@record("missed-its-fleet")
class NotBoarded(Failure):
    """The fleet never came, or went away, or took another army."""

    fleet: Unit


@record("no-army-to-board")
class NoArmyToBoard(Circumstantial):
    """The order to board is for no army that could."""

    province: str


@record("no-fleet-to-board")
class NoFleetToBoard(Circumstantial):
    """The power has no empty fleet in the province."""

    province: str


@record("cannot-meet")
class CannotMeet(Illegal):
    """Neither the army nor the fleet can move to the other."""

    army: Unit
    fleet: Unit


@record("no-army-to-land")
class NoArmyToLand(Circumstantial):
    """No fleet in the province has an army aboard."""

    province: str


@record("not-in-port")
class NotInPort(Illegal):
    """An army leaves its fleet only in a coastal province."""

    sea: str


@record("no-support-from-aboard")
class NoSupportFromAboard(Illegal):
    """An army aboard a fleet gives no support."""
