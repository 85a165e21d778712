"""Who is sent what in an anonymous game, so that no one can show a mail that only he could have had."""

from collections.abc import Sequence
from datetime import datetime

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines
from mailgm.club.outbox import notices
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, Seat
from mailgm.store.people import Person


def remind_too(game: Game, person: Person) -> None:
    """Whoever has used a decoy gets this deadline's reminders."""
    notices.record(game, notices.decoy(person))


def to_remind(transaction: Transaction, game: Game, seats: Sequence[Seat], by: datetime) -> list[Person]:
    """Every player is reminded when the report will show which countries had orders to give."""
    telling = game.position.phase.kind is not PhaseKind.MOVES or by != game.deadline
    people = [seat.player for seat in (game.seats if telling and seats else seats)]
    people += [transaction.session.get(Person, number) for number in notices.decoy_users(game)]
    return sorted(set(filter(None, people)), key=lambda person: person.address)


def tell_of_leaver(transaction: Transaction, game: Game, leaver: Person, subject: str, news: str) -> None:
    """One who has lost his seat is told just what the table is told."""
    text = f"{news} Everyone is sent this mail, so that it proves nothing. ORDERS shows whether you have a seat."
    readers = sorted({leaver, *deadlines.audience(transaction, game)}, key=lambda person: person.address)
    outbox.notify(transaction, readers, game, subject, text)
