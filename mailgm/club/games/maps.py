"""Maps as attachments. Nothing is drawn here: the outbox draws a map when it composes the mail."""

from collections.abc import Sequence

from mailgm.club.context import Transaction
from mailgm.club.outbox.drawing import MapToDraw, enclose_map
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure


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
    title = f"{game.name}: {game.variant.calendar.title(phase)}"
    to_draw = MapToDraw(title, position, tuple(run), game.ruleset_digest)
    return [enclose_map(transaction, f"{game.name}-map.png", to_draw)]


def board_of(transaction: Transaction, variant: Variant, position: Position, game: Game | None) -> list[Enclosure]:
    """Return the map of a variant as a list of one attachment or of none. With a game, it is that game's copy."""
    if not variant.board.provinces:
        return []
    ruleset = game.ruleset_digest if game else None
    to_draw = MapToDraw(variant.name, position, ruleset=ruleset, variant=variant.id)
    return [enclose_map(transaction, f"{variant.id}-map.png", to_draw)]


def phases_to_draw(run: Sequence[Adjudication]) -> Sequence[Adjudication]:
    """Return the phases whose orders a map shows. After builds alone, it shows only the new position."""
    if run and run[0].phase.kind is PhaseKind.ADJUSTMENTS:
        return ()
    return run
