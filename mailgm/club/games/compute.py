"""Working out a run: the open phase, and those after it that need no deadline. Nothing is changed here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from mailgm.club.context import Transaction
from mailgm.club.games import automatic, history
from mailgm.club.games.history import Attendee, Step
from mailgm.rules import plans, play, sides
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, Seat
from mailgm.store.settings import Seasons

MISSES_TO_DROP = 2


@dataclass(frozen=True)
class Run:
    """The phases that are played at one deadline, before anything is stored."""

    steps: tuple[Step, ...]
    sheets: Mapping[str, OrderSheet]
    """What is on file for the phase that opens next."""
    lapsed: tuple[Override, ...]
    """Overrides whose order wasn't given, or that the other orders made impossible."""

    @property
    def position(self) -> Position:
        """Return the position after the last of the phases."""
        return self.steps[-1].played.position


def has_orders(sheet: OrderSheet | None) -> bool:
    """Say whether the sheet holds enough to keep its player from missing the move.

    A secret order doesn't count. If it did, a report with no orders and no NMR would give it away.
    """
    return sheet is not None and any(not order.secret for order in sheet.orders)


def silent(game: Game) -> list[Seat]:
    """Return the seats whose players must order in this phase and have sent nothing. In practice, no one must."""
    if game.practice:
        return []
    duty = partial(sides.duty, game.variant)
    without_orders = [seat for seat in game.seats if seat.player and not has_orders(seat.sheet)]
    return [seat for seat in without_orders if duty(game.position, seat.power)]


def unfinished(game: Game) -> list[Seat]:
    """Return the seats whose players still have something to order in this phase."""
    duty = partial(sides.duty, game.variant)
    return [seat for seat in game.seats if seat.player and duty(game.position, seat.power, seat.sheet.orders)]


def is_dropped(attendee: Attendee, played: Adjudication) -> bool:
    """Say whether this phase costs the player their seat. Only seasons of moves count towards that."""
    return attendee.missed and played.phase.kind is PhaseKind.MOVES and attendee.misses + 1 >= MISSES_TO_DROP


def sheets_to_use(game: Game) -> dict[str, OrderSheet]:
    """Return each power's orders if the phase ran now. They are the standby's where the player would be dropped."""
    sheets = {seat.power: seat.sheet for seat in game.seats}
    if game.position.phase.kind is PhaseKind.MOVES:
        for seat in silent(game):
            if seat.misses + 1 >= MISSES_TO_DROP:
                sheets[seat.power] = seat.shadow or OrderSheet()
    return sheets


def work_out(transaction: Transaction, game: Game) -> Run:
    """Play the open phase with the orders on file, and then each following phase until one needs a deadline."""
    variant = game.variant
    silent_seats = silent(game)
    sheets = automatic.with_its_orders(game, game.position, sheets_to_use(game), automatic.powers(game))
    attendees = {seat.power: _attendee(seat, missed=seat in silent_seats) for seat in game.seats}
    for power in automatic.powers(game):
        attendees[power] = replace(attendees[power], sheet=sheets[power], automatic=True)
    played, applied = play_with(variant, game.position, sheets, game.overrides)
    steps = [Step(game.position, played, sheets, attendees, variant.rulebook.name, applied)]

    # A conditional order may depend on anything that has happened since the last season of moves began.
    this_turn = []
    if played.phase.kind is not PhaseKind.MOVES:
        this_turn = [entry.data.played for entry in history.last_turn(transaction.session, game)]
    this_turn.append(played)

    attendees = {power: _after(attendee, played) for power, attendee in attendees.items()}
    its_powers = _automatic_powers(game, attendees)
    for power in its_powers:
        attendees[power] = replace(attendees[power], automatic=True)
    while not played.position.ending:
        position = played.position
        followed = {power: _follow_plans(variant, power, sheet, this_turn) for power, sheet in sheets.items()}
        sheets = {power: outcome.sheet for power, outcome in followed.items()}
        covered = {power: outcome.covered for power, outcome in followed.items() if attendees[power].player}
        if _needs_deadline(game, position, covered):
            break
        sheets = automatic.with_its_orders(game, position, sheets, its_powers)
        played, _ = play_with(variant, position, sheets, ())
        with_sheets = {power: replace(attendee, sheet=sheets[power]) for power, attendee in attendees.items()}
        steps.append(Step(position, played, sheets, with_sheets, variant.rulebook.name))
        this_turn.append(played)

    lapsed = tuple(override for override in game.overrides if override not in applied)
    return Run(tuple(steps), sheets, lapsed)


def play_with(
    variant: Variant, position: Position, sheets: Mapping[str, OrderSheet], overrides: Sequence[Override]
) -> tuple[Adjudication, tuple[Override, ...]]:
    """Play one phase, and return its adjudication with those of the overrides that could be applied."""
    orders: list[Order] = []
    for sheet in sheets.values():
        orders += sheet.orders
    applied = tuple(override for override in overrides if override.order in orders)
    while True:
        try:
            return play.play(variant, position, orders, applied), applied
        except ImpossibleOverrideError as error:
            if error.override not in applied:
                raise
            applied = tuple(override for override in applied if override != error.override)


def _attendee(seat: Seat, missed: bool) -> Attendee:
    return Attendee(
        player=seat.player.id if seat.player else None,
        standby=seat.standby.id if seat.standby else None,
        misses=seat.misses,
        sheet=seat.sheet,
        shadow=seat.shadow,
        missed=missed,
        late=seat.used_grace and not missed,
    )


def _after(attendee: Attendee, played: Adjudication) -> Attendee:
    """Return the seat as it is for the phases that run at once after this one."""
    if is_dropped(attendee, played):
        return Attendee(attendee.standby)
    if played.phase.kind is not PhaseKind.MOVES:
        return Attendee(attendee.player, attendee.standby, attendee.misses)
    if attendee.missed:
        return Attendee(attendee.player, attendee.standby, attendee.misses + 1)
    return Attendee(attendee.player)


def _automatic_powers(game: Game, attendees: Mapping[str, Attendee]) -> list[str]:
    """Return the automatic player's powers for the later phases of a run, whose first may have dropped a player."""
    vacant = [power for power, attendee in attendees.items() if attendee.player is None]
    return [power for power in vacant if game.automates_disorder or game.seat(power).automatic]


def _follow_plans(variant: Variant, power: str, sheet: OrderSheet, this_turn: Sequence[Adjudication]) -> plans.Followed:
    """Turn conditional orders into orders. A condition tests only what its power can see, so it can't probe secrets."""
    seen = [play.seen_by(variant, played, power) for played in this_turn]
    return plans.follow(variant, power, sheet, seen[-1].position, seen)


def _needs_deadline(game: Game, position: Position, covered: Mapping[str, bool]) -> bool:
    """Say whether the position's phase must wait for orders.

    `covered` says, for each power that has a player, whether its conditional orders settle the phase.
    """
    if position.phase.kind is PhaseKind.MOVES:
        return True
    if game.settings.seasons is Seasons.POSTAL:
        return False
    must_order = [power for power in covered if sides.duty(game.variant, position, power)]
    if game.settings.seasons is Seasons.SEPARATE:
        return bool(must_order)
    return not all(covered[power] for power in must_order)
