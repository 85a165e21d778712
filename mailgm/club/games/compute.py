"""Working out a run: the open phase, and those after it that need no deadline. Nothing is changed here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.club.games.history import Attendee, Step
from mailgm.rules import plans, play
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Override
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, Seat
from mailgm.store.settings import Seasons

MISSES_TO_DROP = 2


@dataclass(frozen=True)
class Run:
    steps: tuple[Step, ...]
    sheets: Mapping[str, OrderSheet]
    """What is on file for the phase that opens next."""
    lapsed: tuple[Override, ...]
    """Overrides whose order wasn't given, or that the other orders made impossible."""

    @property
    def position(self) -> Position:
        return self.steps[-1].played.position


def has_orders(sheet: OrderSheet | None) -> bool:
    """A secret order doesn't count, or a report without NMR would give it away."""
    return sheet is not None and any(not order.secret for order in sheet.orders)


def silent(game: Game) -> list[Seat]:
    """The players who must order in this phase and have sent nothing."""
    duty = game.variant.resolver.duty
    return [
        seat for seat in game.seats if seat.player and not has_orders(seat.sheet) and duty(game.position, seat.power)
    ]


def unfinished(game: Game) -> list[Seat]:
    duty = game.variant.resolver.duty
    return [seat for seat in game.seats if seat.player and duty(game.position, seat.power, seat.sheet.orders)]


def is_dropped(attendee: Attendee, played: Adjudication) -> bool:
    """Only seasons of moves count towards being dropped."""
    return attendee.missed and played.phase.kind is PhaseKind.MOVES and attendee.misses + 1 >= MISSES_TO_DROP


def work_out(transaction: Transaction, game: Game) -> Run:
    variant, missing = game.variant, silent(game)
    seats = {seat.power: _attendee(seat, seat in missing) for seat in game.seats}
    sheets = sheets_to_use(game)
    played, overrides = play_with(variant, game.position, sheets, game.overrides)
    steps = [Step(game.position, played, sheets, seats, variant.rulebook.name, overrides)]
    earlier = [] if played.phase.kind is PhaseKind.MOVES else history.last_turn(transaction.session, game)
    recent = [*(entry.data.played for entry in earlier), played]
    seats = {power: _after(attendee, played) for power, attendee in seats.items()}
    while not (position := played.position).ending:
        followed = {power: _follow(variant, power, sheet, recent) for power, sheet in sheets.items()}
        sheets = {power: each.sheet for power, each in followed.items()}
        owing = {power: each.covered for power, each in followed.items() if seats[power].player}
        if _needs_deadline(game, position, owing):
            break
        played, _ = play_with(variant, position, sheets, ())
        present = {power: replace(attendee, sheet=sheets[power]) for power, attendee in seats.items()}
        steps.append(Step(position, played, sheets, present, variant.rulebook.name))
        recent.append(played)
    return Run(tuple(steps), sheets, tuple(each for each in game.overrides if each not in overrides))


def play_with(
    variant: Variant, position: Position, sheets: Mapping[str, OrderSheet], overrides: Sequence[Override]
) -> tuple[Adjudication, tuple[Override, ...]]:
    """The phase's adjudication, and the overrides that could be applied to it."""
    orders = [order for sheet in sheets.values() for order in sheet.orders]
    applied = tuple(override for override in overrides if override.order in orders)
    while True:
        try:
            return play.play(variant, position, orders, applied), applied
        except ImpossibleOverrideError as error:
            if error.override not in applied:
                raise
            applied = tuple(override for override in applied if override != error.override)


def _attendee(seat: Seat, missed: bool) -> Attendee:
    player, standby = (person.id if person else None for person in (seat.player, seat.standby))
    return Attendee(player, standby, seat.misses, seat.sheet, seat.shadow, missed, seat.used_grace and not missed)


def _after(attendee: Attendee, played: Adjudication) -> Attendee:
    """The seat as it is for the phases that run at once after this one."""
    if is_dropped(attendee, played):
        return Attendee(attendee.standby)
    if played.phase.kind is not PhaseKind.MOVES:
        return Attendee(attendee.player, attendee.standby, attendee.misses)
    return (
        Attendee(attendee.player, attendee.standby, attendee.misses + 1)
        if attendee.missed
        else Attendee(attendee.player)
    )


def sheets_to_use(game: Game) -> dict[str, OrderSheet]:
    """Each power's orders if the phase ran now, which are the standby's where its player would be dropped."""
    missing = silent(game) if game.position.phase.kind is PhaseKind.MOVES else []
    dropped = [seat for seat in missing if seat.misses + 1 >= MISSES_TO_DROP]
    return {seat.power: (seat.shadow or OrderSheet()) if seat in dropped else seat.sheet for seat in game.seats}


def _follow(variant: Variant, power: str, sheet: OrderSheet, recent: Sequence[Adjudication]) -> plans.Followed:
    seen = [play.seen_by(variant, played, power) for played in recent]
    return plans.follow(variant, power, sheet, seen[-1].position, seen)


def _needs_deadline(game: Game, position: Position, covered: Mapping[str, bool]) -> bool:
    """`covered` says, for each power that has a player, whether its conditional orders settle this phase."""
    if position.phase.kind is PhaseKind.MOVES:
        return True
    if game.settings.seasons is Seasons.POSTAL:
        return False
    owing = [power for power in covered if game.variant.resolver.duty(position, power)]
    return any(game.settings.seasons is Seasons.SEPARATE or not covered[power] for power in owing)
