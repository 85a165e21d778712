"""Deleting a game, with all that the judge keeps about it."""

from sqlalchemy import delete, select, update

from mailgm.club.context import Transaction
from mailgm.club.games.maps import is_own_map
from mailgm.store.accounts import LedgerLine
from mailgm.store.base import Base
from mailgm.store.games import Game
from mailgm.store.mail import Blob, MailState, Outgoing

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
