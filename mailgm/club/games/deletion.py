"""Deleting a game with all that the judge keeps about it, and the maps that a running game no longer needs."""

from sqlalchemy import delete, select, update

from mailgm.club.context import Transaction
from mailgm.club.games.maps import is_orders_map, is_own_map
from mailgm.store.accounts import LedgerLine
from mailgm.store.base import Base
from mailgm.store.games import Game
from mailgm.store.mail import Blob, MailKind, MailState, Outgoing

_TABLES_THAT_OUTLAST_IT = ("letters", "outbox", "ledger")
"""Their rows only lose the link. A letter's shows up a second copy, a mail's counts in the quota, and money is owed."""


def delete_game(transaction: Transaction, game: Game) -> None:
    """Delete the game, its log, its keys and every other row that belongs to it. No one is told.

    Mail about it that is still queued goes out. Nothing may use the game afterwards, so a command defers this call.
    """
    session = transaction.session
    session.flush()
    _empty_sent_mail(transaction, game)
    session.execute(update(LedgerLine).where(LedgerLine.game_id == game.id).values(seating_id=None))
    game.seats.clear()
    game.members.clear()
    session.flush()
    # The tables are found from the schema, so that a new one can't be missed. Those that refer to others go first.
    for table in reversed(Base.metadata.sorted_tables):
        for link in table.foreign_keys:
            if link.column.table.name != Game.__tablename__:
                continue
            is_its_row = link.parent == game.id
            if table.name in _TABLES_THAT_OUTLAST_IT:
                session.execute(update(table).where(is_its_row).values({link.parent: None}))
            else:
                session.execute(delete(table).where(is_its_row))
    session.delete(game)
    session.flush()


def _empty_sent_mail(transaction: Transaction, game: Game) -> None:
    """Drop the text and the maps of the game's mail that has left, and what all of its mail says of offers."""
    session = transaction.session
    maps = set()
    for mail in session.scalars(select(Outgoing).where(Outgoing.game_id == game.id)).all():
        mail.offers = None
        if mail.state is MailState.SENT:
            maps |= {each.digest for each in mail.enclosures if is_own_map(game, each)}
            mail.text = ""
            mail.enclosures = ()
    for enclosures in session.scalars(select(Outgoing.enclosures).where(Outgoing.state != MailState.SENT)):
        maps -= {each.digest for each in enclosures}
    session.execute(delete(Blob).where(Blob.digest.in_(maps)))


def drop_receipt_maps(transaction: Transaction, game: Game) -> None:
    """Delete the maps of orders that the game's receipts have carried, which nothing shows again.

    A receipt that has yet to leave keeps its map until the next call.
    """
    session = transaction.session
    receipts = select(Outgoing.id, Outgoing.state, Outgoing.enclosures).where(
        Outgoing.game_id == game.id, Outgoing.kind == MailKind.RECEIPT
    )
    finished: set[str] = set()
    needed: set[str] = set()
    for mail_id, state, enclosures in session.execute(receipts).all():
        maps = {each.digest for each in enclosures if is_orders_map(each)}
        if state is MailState.QUEUED:
            needed |= maps
        elif maps:
            finished |= maps
            others = tuple(each for each in enclosures if each.digest not in maps)
            session.get_one(Outgoing, mail_id).enclosures = others
    if finished - needed:
        session.execute(delete(Blob).where(Blob.digest.in_(finished - needed)))
