"""Maps that are drawn when their mail is composed. Drawing is slow, so a transaction stores only what to draw.

A map that can't be drawn is left out, since it mustn't stop a mail.
"""

import json
import logging
from collections.abc import Sequence

from sqlalchemy.orm import Session

from mailgm.club.context import Services, Transaction
from mailgm.club.outbox.write import keep
from mailgm.reports import maps
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.records import decode, encode, record
from mailgm.rules.variant import Variant
from mailgm.store.columns import versioned_json
from mailgm.store.games import Ruleset
from mailgm.store.mail import Blob, Enclosure

log = logging.getLogger(__name__)


@record("map-to-draw")
class MapToDraw:
    """Holds all that a map shows, so that it comes out the same however the game has moved on."""

    title: str
    position: Position
    run: tuple[Adjudication, ...] = ()
    ruleset: str | None = None
    """The digest of a game's own copy of its variant."""
    variant: str = ""
    """For a map outside any game, the ID of a variant in the library."""
    power: str = ""
    """For a receipt's map, the power whose `orders` it shows."""
    orders: tuple[Order, ...] = ()
    game: str = ""
    """For a receipt's map, the game's name, which its title lacks. So no two games share its blob."""


def enclose_map(transaction: Transaction, filename: str, to_draw: MapToDraw) -> Enclosure:
    """Store what a map is to show, and return the reference to it that a mail keeps."""
    digest = keep(transaction, versioned_json(encode(to_draw)).encode())
    return Enclosure(digest, filename, "image/png", is_map_to_draw=True)


def draw_stored(services: Services, digest: str) -> bytes | None:
    """Draw the map that `enclose_map` stored under this digest. Return None if it can't be drawn."""
    with services.database.reading() as session:
        stored = session.get(Blob, digest)
        if stored is None:
            return None  # A letter about two games has one receipt, and the other game may have dropped its map.
        try:
            to_draw: MapToDraw = decode(json.loads(stored.content)["value"])
            variant = _variant_of(services, session, to_draw)
        except (ValueError, KeyError, TypeError) as error:
            # The host may have removed the variant, or the package of one of its parts, since the mail was written.
            log.error("Map %s couldn't be drawn: %s", digest, type(error).__name__)
            return None
    if to_draw.power:
        return _draw_orders(variant, to_draw)
    return draw(to_draw.title, variant, to_draw.position, to_draw.run, to_draw.title)


def draw(name: str, variant: Variant, position: Position, run: Sequence[Adjudication], title: str) -> bytes | None:
    """Draw a map as a PNG. Return None if the variant has no board, or if the drawing fails. `name` is for the log."""
    if not variant.board.provinces:
        return None
    first = run[0] if run else None
    try:
        return maps.draw_png(variant, position, first, title, run[1:])
    except Exception as error:
        log.error("%s couldn't be drawn: %s", name, type(error).__name__)
        return None


def _draw_orders(variant: Variant, to_draw: MapToDraw) -> bytes | None:
    try:
        return maps.draw_orders_png(variant, to_draw.position, to_draw.power, to_draw.orders, to_draw.title)
    except Exception as error:
        log.error("A receipt's map couldn't be drawn: %s", type(error).__name__)
        return None


def _variant_of(services: Services, session: Session, to_draw: MapToDraw) -> Variant:
    if to_draw.ruleset:
        return session.get_one(Ruleset, to_draw.ruleset).variant
    return services.library.by_id(to_draw.variant)
