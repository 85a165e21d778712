"""Maps as attachments. A map that can't be drawn is left out, since it mustn't stop a turn."""

import logging
from collections.abc import Sequence

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.post.compose import Attachment
from mailgm.reports import maps
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure

log = logging.getLogger(__name__)


def map_of(
    transaction: Transaction, game: Game, position: Position, run: Sequence[Adjudication] = ()
) -> list[Enclosure]:
    """Return a game's map as a list of one attachment, or of none.

    Whatever is passed is drawn. So the position, and the run that led to it, must be as the reader may see them.
    """
    run = phases_to_draw(run)
    phase = run[0].phase if run else position.phase
    title = f"{game.name}: {game.variant.calendar.title(phase)}"
    filename = f"{game.name}-map.png"
    return _attach(transaction, filename, draw(filename, game.variant, position, run, title))


def board_of(transaction: Transaction, variant: Variant, position: Position) -> list[Enclosure]:
    """Return the map of a variant, outside any game, as a list of one attachment or of none."""
    filename = f"{variant.id}-map.png"
    return _attach(transaction, filename, draw(filename, variant, position, (), variant.name))


def phases_to_draw(run: Sequence[Adjudication]) -> Sequence[Adjudication]:
    """Return the phases whose orders a map shows. After builds alone, it shows only the new position."""
    if run and run[0].phase.kind is PhaseKind.ADJUSTMENTS:
        return ()
    return run


def draw(filename: str, variant: Variant, position: Position, run: Sequence[Adjudication], title: str) -> bytes | None:
    """Draw a map as a PNG. Return None if the variant has no board, or if the drawing fails."""
    if not variant.board.provinces:
        return None
    first = run[0] if run else None
    try:
        return maps.draw_png(variant, position, first, title, run[1:])
    except Exception as error:
        log.error("%s couldn't be drawn: %s", filename, type(error).__name__)
        return None


def _attach(transaction: Transaction, filename: str, picture: bytes | None) -> list[Enclosure]:
    if picture is None:
        return []
    return [outbox.enclose(transaction, Attachment(filename, "image/png", picture))]
