"""Maps as attachments. Nothing is drawn here: the outbox draws a map when it composes the mail."""

import re
from collections.abc import Sequence

from mailgm.club.context import Transaction
from mailgm.club.outbox.drawing import MapToDraw, enclose_map
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure

_SHARED_MAP = re.compile(r"-(?:map|position|before-moves)\.png$")


def map_of(
    transaction: Transaction, game: Game, position: Position, run: Sequence[Adjudication] = ()
) -> list[Enclosure]:
    """Return a game's map as a list of one attachment, or of none if the game has no board.

    Whatever is passed is drawn. So the position, and the run that led to it, must be as the reader may see them.
    """
    if not game.variant.board.provinces:
        return []
    run = phases_to_draw(run)
    phase = run[0].phase if run else position.phase
    title = f"{game.label}: {game.variant.calendar.title(phase)}"
    to_draw = MapToDraw(title, position, tuple(run), game.ruleset_digest)
    return [enclose_map(transaction, f"{game.name}-map.png", to_draw)]


def results_maps(
    transaction: Transaction, game: Game, position: Position, run: Sequence[Adjudication]
) -> list[Enclosure]:
    """Return the maps for a results mail: what happened, and then, after moves, the position with no arrows on it."""
    enclosures = map_of(transaction, game, position, run)
    if not enclosures or not any(played.phase.kind is PhaseKind.MOVES for played in run):
        return enclosures
    calendar = game.variant.calendar
    # Retreats and builds that ran just before the moves would be lost among the arrows, so they get a map of their own.
    before_moves = run[: len(run) - len(phases_to_draw(run))]
    if any(played.results for played in before_moves):
        title = f"{game.label}: {calendar.title(before_moves[-1].phase)}"
        to_draw = MapToDraw(title, before_moves[-1].position, tuple(before_moves), game.ruleset_digest)
        enclosures.append(enclose_map(transaction, f"{game.name}-before-moves.png", to_draw))
    return [*enclosures, *position_map(transaction, game, position)]


def position_map(transaction: Transaction, game: Game, position: Position) -> list[Enclosure]:
    """Return a map of the position with no arrows, to go beside another map, as a list of one attachment or of none."""
    if not game.variant.board.provinces:
        return []
    to_draw = MapToDraw(position_title(game, position), position, ruleset=game.ruleset_digest)
    return [enclose_map(transaction, f"{game.name}-position.png", to_draw)]


def position_title(game: Game, position: Position) -> str:
    """Word the heading of a map of the game as it stands."""
    if not game.in_play:
        return f"{game.label}: the final position"
    return f"{game.label}: the position for {game.variant.calendar.title(position.phase)}"


def orders_map(
    transaction: Transaction, game: Game, position: Position, power: str, orders: Sequence[Order]
) -> list[Enclosure]:
    """Return a map of one power's orders as a list of one attachment or of none. The position is that power's view."""
    if not game.variant.board.provinces:
        return []
    title = f"{game.power_name(power)}'s orders, {game.phase_title}"
    to_draw = MapToDraw(title, position, ruleset=game.ruleset_digest, power=power, orders=tuple(orders), game=game.name)
    return [enclose_map(transaction, f"{game.name}-orders-{power.lower()}.png", to_draw)]


def board_of(transaction: Transaction, variant: Variant, position: Position, game: Game | None) -> list[Enclosure]:
    """Return the map of a variant as a list of one attachment or of none. With a game, it is that game's copy."""
    if not variant.board.provinces:
        return []
    ruleset = game.ruleset_digest if game else None
    to_draw = MapToDraw(variant.name, position, ruleset=ruleset, variant=variant.id)
    return [enclose_map(transaction, f"{variant.id}-map.png", to_draw)]


def is_own_map(game: Game, enclosure: Enclosure) -> bool:
    """Say whether an attachment is a map of this game. The game's name is in its blob, so no other game shares that."""
    pattern = rf"{re.escape(game.name)}-(map|position|before-moves|orders-.+)\.png"
    return re.fullmatch(pattern, enclosure.filename) is not None


def is_orders_map(enclosure: Enclosure) -> bool:
    """Say whether an attachment is a receipt's map of orders, in any game."""
    return enclosure.is_map_to_draw and "-orders-" in enclosure.filename and not _SHARED_MAP.search(enclosure.filename)


def phases_to_draw(run: Sequence[Adjudication]) -> Sequence[Adjudication]:
    """Return the phases whose orders a map shows: those from the last moves on, or all if there were no moves."""
    moves = [place for place, played in enumerate(run) if played.phase.kind is PhaseKind.MOVES]
    return run[max(moves, default=0) :]
