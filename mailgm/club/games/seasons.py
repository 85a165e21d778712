"""Combined seasons, the American way: retreats and builds are due with the next moves, on one deadline.

The open phase is still the retreats or the builds, and the moves are kept as plans for later, so they can depend on
what the others retreat and build. At the deadline the whole lot runs, unless enough players have asked for a
separation. Those requests are secret until then, so whatever players are told before the deadline goes by
`moves_due_too`, and only grace and the run itself by `runs_through_moves`.
"""

from dataclasses import replace

from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order, Remove, UnitOrder
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game
from mailgm.store.settings import Seasons


def moves_due_too(game: Game) -> Phase | None:
    """Return the season of moves that is due along with the open retreats or builds, if one is."""
    phase = game.position.phase
    if game.settings.seasons is not Seasons.COMBINED or phase.kind is PhaseKind.MOVES:
        return None
    calendar = game.variant.calendar
    phase = calendar.next_moves(phase)
    is_first_winter = game.position.phase.year == calendar.first.year != phase.year
    if is_first_winter and not game.settings.combines_first_winter:
        return None
    last_year = game.settings.last_year
    if last_year is not None and phase.year > last_year:
        return None
    return phase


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
    moves = moves_due_too(game)
    if moves is None:
        return game.phase_title
    return f"{game.phase_title} and {game.variant.calendar.title(moves)}"


def planned_for(sheet: OrderSheet, phase: Phase) -> list[Order]:
    """List all that a sheet might order in a later phase."""
    orders: list[Order] = []
    for plan in sheet.plans:
        if plan.phase == phase:
            orders += plan.orders
    return orders


def units_without_moves(game: Game, power: str, sheet: OrderSheet) -> int:
    """Count the provinces where the power has units now, and has planned nothing for the moves that are due too."""
    moves = moves_due_too(game)
    if moves is None:
        return 0
    side = game.side_of(power)
    standing = {unit.province for unit in game.position.units if unit.power in side}
    removed = {order.unit.province for order in sheet.all_orders if isinstance(order, Remove)}
    ordered = {order.unit.province for order in planned_for(sheet, moves) if isinstance(order, UnitOrder)}
    return len(standing - removed - ordered)


def reminder_of_moves(game: Game, power: str, sheet: OrderSheet) -> str:
    """Say how far the moves that are due too are ordered. It is empty if none are due."""
    moves = moves_due_too(game)
    if moves is None:
        return ""
    title = game.variant.calendar.title(moves)
    if not planned_for(sheet, moves):
        return f"Your moves for {title} are due by the same deadline, and none is ordered yet."
    if units_without_moves(game, power, sheet):
        return f"Your moves for {title} are due by the same deadline, and not all of your units have one."
    return f"Your moves for {title} are on file too. Name a unit by where it will stand."
