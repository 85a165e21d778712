"""Who is sent what in an anonymous game.

A player may claim to hold any country, but must not be able to prove it. Mail from the judge can be forwarded with its
signature intact, so a mail that only one country's player could have had would be such a proof. The judge therefore
sends the same words to everyone who might have had them. It sends them in order of address, because in the order of
the seats their times of arrival would give the seats away.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines, seasons
from mailgm.club.outbox import notices
from mailgm.store.games import Game, Seat
from mailgm.store.people import Person


def in_address_order(people: Iterable[Person | None]) -> list[Person]:
    """Return each of these people once, in an order that says nothing about their seats."""
    distinct = {person for person in people if person}
    return sorted(distinct, key=lambda person: person.address)


def remind_too(game: Game, person: Person) -> None:
    """Send this deadline's reminders to someone who has used a decoy, whether or not they still owe orders.

    A decoy receipt shows orders that aren't really on file, so being reminded or not would show which receipt is true.
    """
    notices.record(game, notices.decoy(person))


def to_remind(transaction: Transaction, game: Game, seats: Sequence[Seat], by: datetime) -> list[Person]:
    """Choose who is told that orders are wanted by this time, when these are the seats that owe them.

    The results will show which countries had retreats or builds to order, and which were late. A reminder about those
    would narrow down its reader's country, so every player gets it.
    """
    is_usual_reminder = seasons.wants_moves(game) and by == game.deadline
    if seats and not is_usual_reminder:
        seats = game.seats
    players = [seat.player for seat in seats]
    decoy_users = [transaction.session.get(Person, number) for number in notices.decoy_users(game)]
    return in_address_order([*players, *decoy_users])


def tell_of_leaver(transaction: Transaction, game: Game, leaver: Person, subject: str, news: str) -> None:
    """Tell everyone that a player has left. The one who has lost the seat is sent just what the others are."""
    text = f"{news} Everyone is sent this mail, so that it proves nothing. ORDERS shows whether you have a seat."
    readers = in_address_order([leaver, *deadlines.audience(transaction, game)])
    outbox.notify(transaction, readers, game, subject, text)
