"""Combined seasons, the American way: retreats and builds are due with the next moves, on one deadline.

The open phase is still the retreats or the builds, and the moves are kept as plans for later, so they can depend on
what the others retreat and build. At the deadline the whole lot runs, unless enough players have asked for a
separation. Those requests are secret until then, so whatever players are told before the deadline goes by
`moves_due_too`, and only grace and the run itself by `runs_through_moves`.
"""

from dataclasses import dataclass, replace

from mailgm.reports.words import counted, listed
from mailgm.rules import plans, play, sides
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game
from mailgm.store.settings import Seasons


@dataclass(frozen=True)
class Forecast:
    """What one power can expect of the phases that are due with the open one, going by its own orders alone."""

    position: Position
    """The position as the moves open."""
    builds: int = 0
    """How many it would still have to order, in a Winter that comes after the open retreats."""
    removals: int = 0
    moves: int = 0
    """How many provinces would hold units of its own with no move planned."""

    @property
    def lacks_adjustments(self) -> bool:
        """Say whether any build or removal is still to be ordered."""
        return bool(self.builds or self.removals)


def moves_due_too(game: Game) -> Phase | None:
    """Return the season of moves that is due along with the open retreats or builds, if one is."""
    phase = game.position.phase
    if game.settings.seasons is not Seasons.COMBINED or phase.kind is PhaseKind.MOVES:
        return None
    calendar = game.variant.calendar
    moves = calendar.next_moves(phase)
    is_first_winter = phase.year == calendar.first.year and moves.year != phase.year
    if is_first_winter and not game.settings.combines_first_winter:
        return None
    last_year = game.settings.last_year
    if last_year is not None and moves.year > last_year:
        return None
    return moves


def adjustments_due_too(game: Game) -> Phase | None:
    """Return the builds that come between the open retreats and the moves that are due with them, if any do."""
    moves = moves_due_too(game)
    if moves is None:
        return None
    calendar = game.variant.calendar
    phase = calendar.after(game.position.phase)
    while phase < moves:
        if phase.kind is PhaseKind.ADJUSTMENTS:
            return phase
        phase = calendar.after(phase)
    return None


def is_separated(game: Game) -> bool:
    """Say whether enough players have asked for the combined seasons to be split."""
    requests = {seat.player for seat in game.seats if seat.player and seat.wants_separation}
    return moves_due_too(game) is not None and len(requests) >= game.settings.separation_requests


def runs_through_moves(game: Game) -> Phase | None:
    """Return the season of moves that will be played after the open retreats or builds, at the same deadline."""
    if is_separated(game):
        return None
    return moves_due_too(game)


def position_that_is_due(game: Game) -> Position:
    """Return the position by which to tell who must order. For combined seasons, that is as if the moves were open."""
    moves = runs_through_moves(game)
    if moves is None:
        return game.position
    return replace(game.position, phase=moves, dislodged=())


def wants_moves(game: Game) -> bool:
    """Say whether the open deadline is one for moves, alone or combined."""
    return game.position.phase.kind is PhaseKind.MOVES or moves_due_too(game) is not None


def title_of_deadline(game: Game) -> str:
    """Name what is due, as in "Spring 1901" or "Winter 1902 and Spring 1903"."""
    phases = [game.position.phase, adjustments_due_too(game), moves_due_too(game)]
    return listed(game.variant.calendar.title(phase) for phase in phases if phase)


def planned_for(sheet: OrderSheet, phase: Phase) -> list[Order]:
    """List all that a sheet might order in a later phase."""
    orders: list[Order] = []
    for plan in sheet.plans:
        if plan.phase == phase:
            orders += plan.orders
    return orders


def forecast(game: Game, view: Position, power: str, sheet: OrderSheet) -> Forecast | None:
    """Play a power's own retreats and builds on its view of the position. Returns None unless seasons are combined."""
    moves = moves_due_too(game)
    if moves is None:
        return None
    variant = game.variant
    position = view
    played: list[Adjudication] = []
    builds = removals = 0
    on_file = sheet
    while position.phase < moves and not position.ending:
        if played:
            on_file = plans.follow(variant, power, on_file, position, played).sheet
            duty = sides.duty(variant, position, power, on_file.orders)
            builds += duty.builds
            removals += duty.removals
        played.append(play.play(variant, position, on_file.orders))
        position = played[-1].position
    on_file = plans.follow(variant, power, on_file, position, played).sheet
    unordered = {unit.province for unit in sides.duty(variant, position, power, on_file.orders).units}
    # A move under a condition counts even if this forecast, which knows nothing of the others' orders, doesn't meet it.
    ordered = {order.unit.province for order in planned_for(sheet, moves) if isinstance(order, UnitOrder)}
    return Forecast(position, builds, removals, len(unordered - ordered))


def also_due(game: Game, view: Position, power: str, sheet: OrderSheet) -> str:
    """Say how far the builds and moves that are due too are ordered. It is empty if seasons aren't combined."""
    expected = forecast(game, view, power, sheet)
    moves = moves_due_too(game)
    if expected is None or moves is None:
        return ""
    calendar = game.variant.calendar
    sentences = []
    adjustments = adjustments_due_too(game)
    if adjustments and expected.lacks_adjustments:
        counts = {"build": expected.builds, "removal": expected.removals}
        lacking = listed(counted(number, noun) for noun, number in counts.items() if number)
        sentences.append(f"As things stand, you have {lacking} still to order for {calendar.title(adjustments)}.")
    title = calendar.title(moves)
    if not planned_for(sheet, moves):
        sentences.append(f"Your moves for {title} are due by the same deadline, and none is ordered yet.")
    elif expected.moves:
        sentences.append(f"Your moves for {title} are due by the same deadline, and not all of your units have one.")
    else:
        sentences.append(f"Your moves for {title} are on file too.")
    if expected.moves:
        sentences.append("Name each unit by where it will stand.")
    return " ".join(sentences)
