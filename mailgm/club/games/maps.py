"""Maps as attachments."""

import logging
from collections.abc import Sequence

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.post.compose import Attachment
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
    """The position, and the run that led to it, are as the reader may see them."""
    run = run if run and run[0].phase.kind is not PhaseKind.ADJUSTMENTS else ()
    title = f"{game.name}: {game.variant.calendar.title(run[0].phase if run else position.phase)}"
    return _drawn(transaction, f"{game.name}-map.png", game.variant, position, run, title)


def board_of(transaction: Transaction, variant: Variant, position: Position) -> list[Enclosure]:
    return _drawn(transaction, f"{variant.id}-map.png", variant, position, (), variant.name)


def _drawn(
    transaction: Transaction,
    filename: str,
    variant: Variant,
    position: Position,
    run: Sequence[Adjudication],
    title: str,
) -> list[Enclosure]:
    """A map that can't be drawn is left out, since it mustn't stop a turn."""
    if not variant.board.provinces:
        return []
    from mailgm.reports.maps import draw_png

    try:
        picture = draw_png(variant, position, run[0] if run else None, title, run[1:])
    except Exception as error:
        log.error("%s couldn't be drawn: %s", filename, type(error).__name__)
        return []
    return [outbox.enclose(transaction, Attachment(filename, "image/png", picture))]
