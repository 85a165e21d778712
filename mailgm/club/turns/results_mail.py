"""Mailing a turn's results.

Each copy opens with what its reader most needs: what happened to them, what they must do, and by when. That opening has
no underlined heading, so the HTML part shows the map straight after it.

In an anonymous game the copies differ only in their time zones, since any other difference would prove who holds which
country.
"""

from collections.abc import Sequence

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import compute, deadlines, endings, maps, orders_link, reporting, seasons, stand_ins
from mailgm.club.games.compute import Run
from mailgm.club.games.history import Report
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.language.orders.write import print_order
from mailgm.reports import receipts
from mailgm.reports.own_results import what_happened
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, Seat
from mailgm.store.log import CopyKind, GameCopy
from mailgm.store.mail import MailKind
from mailgm.store.people import Person


def send(transaction: Transaction, game: Game, report: Report, run: Run) -> None:
    """Send the report of this run to everyone who follows the game."""
    public_position = play.view(game.variant, game.position, None)
    public_run = [reporting.public(game, step.played) for step in run.steps]
    enclosures = [report.picture] if report.picture else []
    enclosures += maps.results_maps(transaction, game, public_position, public_run)
    enclosures += deadlines.as_calendar_entry(transaction, game)

    subject = f"{game.label}: {report.title} results"
    ending = ""
    if not game.in_play:
        subject += ", and the end of the game"
        ending = endings.outcome_in_words(game)
    masthead = reporting.masthead(transaction, game)
    body = as_text(report.sections)
    notes = reporting.unprinted(transaction, game, CopyKind.NOTE)
    for person in deadlines.audience(transaction, game):
        what_next = endings.what_next(transaction, game, person)
        seat = game.seat_of(person)
        if game.settings.anonymous or not (seat or game.shadowed_by(person)):
            text = join_paragraphs(masthead, ending, what_next, body)
        elif seat is None:
            text = join_paragraphs(masthead, ending, _lost(game, person, run), what_next, body)
        else:
            opening = _opening(game, seat, person, run, public_run)
            text = join_paragraphs(masthead, ending, opening, what_next, _note(seat, notes), body, _orders(game, seat))
        link = orders_link.for_reader(transaction, game, person)
        outbox.send(transaction, person, Draft(MailKind.RESULTS, subject, text, game, enclosures, orders_link=link))
    for note in notes:
        transaction.session.delete(note)


def _opening(game: Game, seat: Seat, person: Person, run: Run, public_run: Sequence[Adjudication]) -> str:
    """Say what happened to this player's power, and how much they must now order."""
    power = game.power_name(seat.power)
    news = what_happened(game.variant, game.side_of(seat.power), public_run)
    main_step = compute.main_step(run.steps)
    attendee = main_step.seats[seat.power]
    if attendee.player != person.id:
        news.insert(0, f"You now play {power}.")
    elif attendee.missed and main_step.played.phase.kind is PhaseKind.MOVES:
        news.insert(0, "You missed this move. If you miss the next one too, you will be dropped.")
    elif attendee.standing:
        news.insert(0, _about_standing_orders(seat))
    position = play.view(game.variant, game.position, seat.power)
    if game.in_play and game.survives(seat.power):
        news.append(receipts.verdict(game.variant, position, seat.power, seat.sheet.orders))
        news.append(seasons.also_due(game, position, seat.power, seat.sheet))
    secrets = reporting.for_one_power(game, run.steps, seat.power)
    return join_paragraphs(
        receipts.listing(f"For you, as {power}:", [line for line in news if line]),
        _lost(game, person, run),
        receipts.listing("Only you are told:", secrets),
    )


def _about_standing_orders(seat: Seat) -> str:
    news = "You sent no orders, so your standing orders were used."
    if seat.standing_orders and seat.standing_orders.times_used >= stand_ins.MOST_TURNS_STANDING:
        news += " They won't be used again until you have sent some."
    return news


def _lost(game: Game, person: Person, run: Run) -> str:
    lost = [print_order(order, game.variant) for order in run.lost.get(person.id, ())]
    return receipts.listing("These orders were sent ahead, but proved impossible and were dropped:", lost)


def _note(seat: Seat, notes: Sequence[GameCopy]) -> str:
    own_notes = [note.text for note in notes if note.heading == seat.power]
    return as_text([Section("A note from the GM", join_paragraphs(*own_notes))])


def _orders(game: Game, seat: Seat) -> str:
    """List in full what the power has on file for the new phase, and what it has still to order."""
    position = play.view(game.variant, game.position, seat.power)
    if not game.in_play or not game.survives(seat.power):
        return ""
    verdict = receipts.verdict(game.variant, position, seat.power, seat.sheet.orders)
    paragraphs = receipts.receipt(game.variant, position, seat.power, seat.sheet, ())
    details = [paragraph for paragraph in paragraphs if paragraph != verdict]
    return as_text([Section(f"Your orders for {game.phase_title}", join_paragraphs(*details))])
