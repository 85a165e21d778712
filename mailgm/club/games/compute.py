"""Working out a run: the open phase, and those after it that need no deadline. Nothing is changed here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from mailgm.club.context import Transaction
from mailgm.club.games import automatic, history, seasons, stand_ins
from mailgm.club.games.history import Attendee, Step
from mailgm.rules import plans, play, sides
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.games import Arrangements, Game, Seat
from mailgm.store.settings import Seasons

MISSES_TO_DROP = 2


@dataclass(frozen=True)
class Run:
    """The phases that are played at one deadline, before anything is stored."""

    steps: tuple[Step, ...]
    seats: Mapping[str, Attendee]
    """Each seat, with its player's orders and its standby's, as the next phase opens."""
    lapsed: tuple[Override, ...]
    """Overrides whose order wasn't given, or that the other orders made impossible."""
    lost: Mapping[int | None, Sequence[Order]]
    """By the number of the player or standby who sent them ahead, the orders that turned out to be impossible."""

    @property
    def position(self) -> Position:
        """Return the position after the last of the phases."""
        return self.steps[-1].played.position


def main_step(steps: Sequence[Step]) -> Step:
    """Return the phase that a run is named after and that counts for missed moves: its moves, or else its first."""
    return next((step for step in steps if step.played.phase.kind is PhaseKind.MOVES), steps[0])


def has_orders(sheet: OrderSheet | None) -> bool:
    """Say whether the sheet holds enough to keep its player from missing the move.

    A secret order doesn't count. If it did, a report with no orders and no NMR would give it away.
    """
    return sheet is not None and any(not order.secret for order in sheet.orders)


def has_what_is_due(game: Game, sheet: OrderSheet | None) -> bool:
    """Say whether the sheet meets the open deadline. Where seasons are combined, it is the moves that count."""
    if sheet is None:
        return False
    moves = seasons.runs_through_moves(game)
    if moves:
        return _has_plans(sheet, moves)
    adjustments = seasons.adjustments_due_too(game)
    return has_orders(sheet) or (adjustments is not None and _has_plans(sheet, adjustments))


def _has_plans(sheet: OrderSheet, phase: Phase) -> bool:
    return has_orders(OrderSheet(tuple(seasons.planned_for(sheet, phase))))


def silent(game: Game) -> list[Seat]:
    """Return the seats whose players must order by this deadline, and have neither sent orders nor left any behind.

    In practice, no one must.
    """
    if game.practice:
        return []
    position = seasons.position_that_is_due(game)
    found = []
    for seat in game.seats:
        if seat.player is None or seat.proxies or has_what_is_due(game, seat.sheet):
            continue
        must_order = sides.duty(game.variant, position, seat.power) or _lacks_separated_builds(game, seat)
        if must_order and not stand_ins.standing_orders(game, seat, position):
            found.append(seat)
    return found


def _lacks_separated_builds(game: Game, seat: Seat) -> bool:
    """Say whether the seat owes builds or removals that a separation will run straight after the open retreats."""
    if not seasons.is_separated(game):
        return False
    expected = _forecast(game, seat.power, seat.sheet)
    return expected is not None and expected.lacks_adjustments


def _forecast(game: Game, power: str, sheet: OrderSheet) -> seasons.Forecast | None:
    if seasons.moves_due_too(game) is None:
        return None
    return seasons.forecast(game, play.view(game.variant, game.position, power), power, sheet)


def unfinished(game: Game) -> list[Seat]:
    """Return the seats whose players still have something to order by this deadline."""
    sheets = stand_ins.apply_proxies(game)
    found = []
    for seat in game.seats:
        if seat.player is None:
            continue
        sheet = sheets[seat.power]
        duty = sides.duty(game.variant, game.position, seat.power, sheet.orders)
        expected = _forecast(game, seat.power, sheet)
        if duty or (expected and (expected.lacks_adjustments or expected.moves)):
            found.append(seat)
    return found


def is_dropped(attendee: Attendee, played: Adjudication) -> bool:
    """Say whether this phase costs the player their seat. Only seasons of moves count towards that."""
    return played.phase.kind is PhaseKind.MOVES and _is_last_miss(attendee)


def sheets_to_use(game: Game) -> dict[str, OrderSheet]:
    """Return each power's orders if the open phase ran now, whoever they come from, but for the automatic player's."""
    attendees = _with_stand_ins(game, game.position, _attendees(game), silent(game))
    return {power: _sheet_to_use(attendee, game.position) for power, attendee in attendees.items()}


def work_out(transaction: Transaction, game: Game) -> Run:
    """Play the open phase with the orders on file, and then each following phase until one needs a deadline."""
    # A conditional order may depend on anything that has happened since the last season of moves began.
    this_turn = []
    if game.position.phase.kind is not PhaseKind.MOVES:
        this_turn = [entry.data.played for entry in history.last_turn(transaction.session, game)]

    position = game.position
    attendees = _attendees(game)
    silent_seats = silent(game)
    overrides = game.overrides
    steps: list[Step] = []
    lost: dict[int | None, list[Order]] = defaultdict(list)
    while True:
        step = _play_phase(game, position, attendees, silent_seats, overrides)
        steps.append(step)
        overrides = ()  # They are for the open phase alone.
        if position.phase.kind is PhaseKind.MOVES:
            this_turn = []
        this_turn.append(step.played)
        position = step.played.position
        if position.ending:
            attendees = {power: replace(seat, sheet=step.sheets[power]) for power, seat in step.seats.items()}
            break
        covered = {}
        for power, attendee in step.seats.items():
            followed = _follow_plans(game.variant, power, _sheet_to_follow(step, power), this_turn)
            next_attendee = _for_next_phase(game, attendee, followed.sheet, step.played)
            lost[next_attendee.player] += followed.lost
            if next_attendee.player:
                covered[power] = followed.covered
            if attendee.shadow and step.played.phase.kind is not PhaseKind.MOVES:
                shadow = _follow_plans(game.variant, power, attendee.shadow, this_turn)
                lost[attendee.standby] += shadow.lost
                next_attendee = replace(next_attendee, shadow=shadow.sheet)
            attendees[power] = next_attendee
        if _needs_deadline(game, position, covered):
            break

    lapsed = tuple(override for override in game.overrides if override not in steps[0].overrides)
    return Run(tuple(steps), attendees, lapsed, lost)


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


def _attendees(game: Game) -> dict[str, Attendee]:
    """Describe each seat as the open phase finds it, with any orders given by proxy on their owner's sheet."""
    sheets = stand_ins.apply_proxies(game)
    is_combined = seasons.runs_through_moves(game) is not None
    attendees = {}
    for seat in game.seats:
        # A player whose moves are in is back, so no build or retreat that they have left out is the standby's to make.
        is_back = is_combined and has_what_is_due(game, seat.sheet)
        attendees[seat.power] = Attendee(
            player=seat.player.id if seat.player else None,
            standby=seat.standby.id if seat.standby else None,
            misses=seat.misses,
            sheet=sheets[seat.power],
            shadow=None if is_back else seat.shadow,
            late=seat.used_grace,
            automatic=game.is_automatic(seat),
            arrangements=seat.arrangements,
            filed=None if sheets[seat.power] == seat.sheet else seat.sheet,
        )
    return attendees


def _play_phase(
    game: Game,
    position: Position,
    attendees: Mapping[str, Attendee],
    silent_seats: Collection[Seat],
    overrides: Sequence[Override],
) -> Step:
    """Play one phase of a run, with other orders standing in for those that players haven't sent."""
    attendees = _with_stand_ins(game, position, attendees, silent_seats)
    sheets = {power: _sheet_to_use(attendee, position) for power, attendee in attendees.items()}
    its_powers = [power for power, attendee in attendees.items() if attendee.automatic]
    sheets = automatic.with_its_orders(game, position, sheets, its_powers)
    for power in its_powers:
        attendees[power] = replace(attendees[power], sheet=sheets[power])
    played, applied = play_with(game.variant, position, sheets, overrides)
    return Step(position, played, sheets, attendees, game.variant.rulebook.name, applied)


def _with_stand_ins(
    game: Game, position: Position, attendees: Mapping[str, Attendee], silent_seats: Collection[Seat]
) -> dict[str, Attendee]:
    """Give each player who has sent nothing for this phase their standing orders, or else mark them as missing."""
    marked = dict(attendees)
    for power, attendee in attendees.items():
        seat = game.seat(power)
        sheet = attendee.sheet or OrderSheet()
        if attendee.player is None or has_orders(attendee.own_sheet) or not sides.duty(game.variant, position, power):
            continue
        # A standby who took the seat earlier in this run has no standing orders yet.
        is_same_player = seat.player is not None and seat.player.id == attendee.player
        standing = stand_ins.standing_orders(game, seat, position)
        if standing and is_same_player:
            marked[power] = replace(attendee, sheet=standing.amended(sheet), filed=attendee.own_sheet, standing=True)
        elif seat in silent_seats or position.phase.kind is not PhaseKind.MOVES:
            marked[power] = replace(attendee, missed=True, late=False)
    return marked


def _is_last_miss(attendee: Attendee) -> bool:
    return attendee.missed and attendee.misses + 1 >= MISSES_TO_DROP


def _sheet_to_use(attendee: Attendee, position: Position) -> OrderSheet:
    """Choose between the player's orders and the standby's, which count when the player is silent a second time."""
    own = attendee.sheet or OrderSheet()
    if not _is_last_miss(attendee):
        return own
    if position.phase.kind is PhaseKind.MOVES or has_orders(attendee.shadow):
        return attendee.shadow or OrderSheet()
    return own


def _sheet_to_follow(step: Step, power: str) -> OrderSheet:
    """Return the sheet whose plans belong to whoever holds the seat after this phase."""
    attendee = step.seats[power]
    if is_dropped(attendee, step.played):
        return step.sheets[power]
    return attendee.sheet or OrderSheet()


def _for_next_phase(game: Game, attendee: Attendee, sheet: OrderSheet, played: Adjudication) -> Attendee:
    """Return the seat as it is once this phase has been played, with this sheet on file and no shadow orders."""
    if is_dropped(attendee, played):
        is_automatic = attendee.standby is None and game.automates_disorder
        return Attendee(attendee.standby, sheet=sheet, automatic=is_automatic)
    back = Attendee(attendee.player, sheet=sheet, automatic=attendee.automatic)
    if played.phase.kind is not PhaseKind.MOVES:
        back = replace(back, standby=attendee.standby, misses=attendee.misses, late=attendee.late)
        return replace(back, arrangements=_carried_over(attendee.arrangements, played.position))
    if attendee.missed:
        return replace(back, standby=attendee.standby, misses=attendee.misses + 1)
    return back


def _carried_over(arrangements: Arrangements | None, position: Position) -> Arrangements | None:
    """Keep a player's arrangements for this position. A request for a separation lapses once the moves open."""
    if arrangements and position.phase.kind is PhaseKind.MOVES:
        return replace(arrangements, wants_separation=False)
    return arrangements


def _follow_plans(variant: Variant, power: str, sheet: OrderSheet, this_turn: Sequence[Adjudication]) -> plans.Followed:
    """Turn conditional orders into orders. A condition tests only what its power can see, so it can't probe secrets."""
    seen = [play.seen_by(variant, played, power) for played in this_turn]
    return plans.follow(variant, power, sheet, seen[-1].position, seen)


def _needs_deadline(game: Game, position: Position, covered: Mapping[str, bool]) -> bool:
    """Say whether the position's phase must wait for orders.

    `covered` says, for each power that has a player, whether its conditional orders settle the phase.
    """
    combined = seasons.moves_due_too(game)
    if combined and position.phase <= combined:
        return position.phase == combined and seasons.is_separated(game)
    if position.phase.kind is PhaseKind.MOVES:
        return True
    if game.settings.seasons is Seasons.POSTAL:
        return False
    must_order = [power for power in covered if sides.duty(game.variant, position, power)]
    if game.settings.seasons is Seasons.SEPARATE:
        return bool(must_order)
    return not all(covered[power] for power in must_order)
