"""The mails that ask for missing orders: reminders before a deadline, and the word of grace after it."""

from datetime import datetime

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import anonymity, compute, deadlines, offers, orders_link, seasons
from mailgm.club.outbox import Draft, join_paragraphs, notices
from mailgm.club.turns import nmr
from mailgm.reports import receipts
from mailgm.reports.times import write_moment
from mailgm.reports.words import listed
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, Seat
from mailgm.store.mail import MailKind
from mailgm.store.people import Person

_GRACE_ENDS = "The deadline has passed. Grace ends on {when}, or later if this mail was held up."
_AFTER_AN_OUTAGE = (
    "The judge has been out of action, so if you have written already, your letter may yet come and count."
)


def remind(transaction: Transaction, game: Game, deadline: datetime) -> None:
    """Send the reminder that has fallen due. If the judge was down for several, only the latest is sent."""
    times = deadlines.reminder_times(game)
    passed = [time for time in times if time <= transaction.now]
    to_come = [time for time in times if time > transaction.now]
    game.wake = min([deadline, *to_come])
    if not passed:
        return
    is_new = notices.record(game, notices.reminder(passed[-1]))
    if is_new and game.lock is None:
        subject = f"orders due for {seasons.title_of_deadline(game)}"
        _ask_for_orders(transaction, game, compute.unfinished(game), deadline, subject, "They are due by {when}.")


def begin_grace(transaction: Transaction, game: Game, silent: list[Seat], deadline: datetime, was_out: bool) -> None:
    """Tell the players who have sent nothing that they have grace, unless they have been told or there is none."""
    if game.turn == 1 and notices.record(game, notices.FIRST_TURN):
        names = listed(game.power_name(seat.power) for seat in silent)
        text = f"The first turn waits for orders from {names}. You can also SEAT another player, EXTEND or PROCESS."
        outbox.tell_gm(transaction, game, "the first turn is waiting", text)
    if notices.is_recorded(game, notices.GRACE):
        return
    if nmr.missed_the_reminder(transaction, game, silent, deadline):
        notices.record(game, notices.MISSED_REMINDER)
    length = nmr.length_of_grace(game)
    if not length:
        return
    notices.record(game, notices.GRACE)
    closing = f"{_GRACE_ENDS} {_AFTER_AN_OUTAGE}" if was_out else _GRACE_ENDS
    if game.settings.anonymous:
        closing += " So the results will be late."
    ends = transaction.now + length
    told = _ask_for_orders(transaction, game, silent, ends, "you have missed the deadline", closing)
    if game.turn == 1:
        told += transaction.referees(game)
    _tell_of_late_results(transaction, game, ends, told)


def _tell_of_late_results(transaction: Transaction, game: Game, grace_ends: datetime, told: list[Person]) -> None:
    """Tell the rest of the game's audience that grace has begun. The notice doesn't say whose orders are missing."""
    for person in deadlines.audience(transaction, game):
        if person in told:
            continue
        text = f"The results of {seasons.title_of_deadline(game)} will be late, because some orders are missing. "
        if game.turn == 1:
            text += "The first turn waits until they come."
        else:
            when = write_moment(grace_ends, transaction.zone(person))
            text += f"The phase will run when they come, or else when grace ends, on {when}."
        outbox.notify(transaction, [person], game, "the results will be late", text)


def _ask_for_orders(
    transaction: Transaction, game: Game, seats: list[Seat], by: datetime, subject: str, closing: str
) -> list[Person]:
    """Mail these seats' players that orders are wanted by this time, and return those who were mailed.

    The time replaces `{when}` in `closing`. In an anonymous game no country is named. Any question that is still open
    is asked again, and before the deadline a question to a power is reason enough for a reminder.
    """
    wanted = ""
    if game.settings.anonymous:
        due = seasons.title_of_deadline(game)
        wanted = f"Orders for {due} are still wanted in {game.label}. ORDERS shows what you have on file."
        openings = dict.fromkeys(anonymity.to_remind(transaction, game, seats, by), wanted)
    else:
        openings = {seat.player: _what_is_lacking(game, seat) for seat in seats if seat.player}
    open_offers = offers.open_by_person(transaction, game)
    for person, theirs in open_offers.items():
        if by == game.deadline and any(offer.power for offer in theirs):
            openings.setdefault(person, wanted)
    for person in anonymity.in_address_order(openings):
        theirs = open_offers.get(person, [])
        opening = join_paragraphs(*offers.in_words(transaction, theirs), openings[person])
        when = write_moment(by, transaction.zone(person))
        text = f"{opening}\n\nReply to this mail with your orders. {closing.format(when=when)}"
        link = orders_link.for_reader(transaction, game, person)
        draft = Draft(MailKind.REMINDER, f"{game.label}: {subject}", text, game, orders_link=link)
        mail = outbox.send(transaction, person, draft)
        mail.offers = tuple(offer.id for offer in theirs) or None
        transaction.log_done(game, f'reminders written ("{subject}")')
    return list(openings)


def _what_is_lacking(game: Game, seat: Seat) -> str:
    variant = game.variant
    position = play.view(variant, game.position, seat.power)
    paragraphs = [
        receipts.verdict(variant, position, seat.power, seat.sheet.orders),
        receipts.still_to_order(variant, position, seat.power, seat.sheet.orders),
        seasons.also_due(game, position, seat.power, seat.sheet),
    ]
    if seat.misses and _lacks_moves(game, seat):
        paragraphs.append("You missed the last move. If you miss this one too, you will be dropped.")
    return join_paragraphs(*paragraphs)


def _lacks_moves(game: Game, seat: Seat) -> bool:
    moves = seasons.moves_due_too(game)
    if moves:
        return not seasons.planned_for(seat.sheet, moves)
    return game.position.phase.kind is PhaseKind.MOVES and not compute.has_orders(seat.sheet)
