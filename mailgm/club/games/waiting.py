"""Those who are waiting for a game to start: who they are, and the news of how it is filling.

They are known by name, in the order of the alphabet, and never by address or power. An anonymous game publishes as
much when it starts.
"""

from datetime import timedelta

from sqlalchemy import func, select

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import seats, setup
from mailgm.reports.receipts import listing
from mailgm.store.games import Game, GameState
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.people import Person

HOW_TO_TALK = "To write to the others who are waiting, put your words between a line BROADCAST and a line END."

_LARGEST_SMALL_GAME = 10
_PLACES_BETWEEN_NOTICES = 5
_MOST_NOTICES_A_DAY = 12


def who_is_waiting(game: Game) -> str:
    """List the names of those who have entered, or return nothing if no one has."""
    return listing("Signed up:", sorted(seats.name_of(person) for person in setup.entered(game)))


def audience(transaction: Transaction, game: Game) -> list[Person]:
    """Return those who have entered the game, in an order that shows no one's seat, and then its GMs."""
    entrants = sorted(setup.entered(game), key=lambda person: person.address)
    return list(dict.fromkeys([*entrants, *transaction.gamemasters(game)]))


def tell_of_change(transaction: Transaction, game: Game, writer: Person, *also_told: Person) -> None:
    """Tell everyone how full the game is at the end of the transaction, except those who have mail of their own."""

    def tell() -> None:
        wanted = setup.wanted(game)
        if game.state is not GameState.FORMING or wanted <= 0:
            return
        readers = audience(transaction, game) if _is_news_to_entrants(game) else transaction.gamemasters(game)
        readers = [each for each in readers if each not in (writer, *also_told)]
        readers = [each for each in readers if not _has_heard_enough(transaction, game, each)]
        count = f"{len(game.seats) - wanted} of {len(game.seats)} players"
        news = f"The game {game.label} ({game.variant.name}) now has {count}. It needs {wanted} more."
        text = outbox.join_paragraphs(news, who_is_waiting(game), HOW_TO_TALK)
        outbox.notify(transaction, readers, game, f"{count} so far", text)

    transaction.defer(Job.ANNOUNCE_ENTRANTS, game, tell)


def _is_news_to_entrants(game: Game) -> bool:
    """Say whether the entrants hear of this change. To tell each of 34 of every one would take 561 mails."""
    wanted = setup.wanted(game)
    if len(game.seats) <= _LARGEST_SMALL_GAME:
        return True
    return wanted == 1 or wanted % _PLACES_BETWEEN_NOTICES == 0


def _has_heard_enough(transaction: Transaction, game: Game, reader: Person) -> bool:
    """Say whether the reader has had a day's fill of notices, so that joining and leaving can't flood anyone."""
    today = select(func.count()).where(
        Outgoing.recipient == reader.address,
        Outgoing.game_id == game.id,
        Outgoing.kind == MailKind.NOTICE,
        Outgoing.written > transaction.now - timedelta(days=1),
    )
    return transaction.session.scalars(today).one() >= _MOST_NOTICES_A_DAY
