"""Running a game's open phase for good, and mailing everyone the results."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import compute, deadlines, endings, history, maps, polls, reporting, seats
from mailgm.club.games.history import Report, Step
from mailgm.club.outbox import Draft
from mailgm.language.orders.write import print_order
from mailgm.reports import receipts
from mailgm.reports.results import Section, as_text
from mailgm.reports.words import explain
from mailgm.rules import play, reasons
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, Outcome, Verdict
from mailgm.store.log import Column, GameCopy, Topic
from mailgm.store.mail import Enclosure, Kind
from mailgm.store.people import Person

PRINTED_WITH_RESULTS = (Column.NEWS, Column.RULING, Column.COMMENT, Column.PRESS)


@dataclass(frozen=True)
class GmReport:
    """What the GM of a game judged by hand supplies in place of the rules."""

    text: str
    picture: Enclosure | None = None
    winners: tuple[str, ...] = ()


def process(transaction: Transaction, game: Game, judgment: GmReport | None = None) -> None:
    if transaction.is_deferred(Job.ANNOUNCE_START, game):
        transaction.run_deferred()
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    run = compute.work_out(transaction, game)
    entries = [history.write(transaction, game, Topic.STEP, run.steps[0])]
    _record_overrides(transaction, game, run)
    polls.close(transaction, game)
    dropped = seats.count_misses(transaction, game, run.steps[0])
    # Written after the changes of seat, which a rollback to one of these later phases must leave standing.
    entries += [history.write(transaction, game, Topic.STEP, step) for step in run.steps[1:]]
    game.position, game.last_run = run.position, transaction.now
    for seat in game.seats:
        seat.sheet = run.sheets[seat.power]
    title, ending = game.variant.calendar.title(run.steps[0].played.phase), run.position.ending
    sections = [Section(title, judgment.text)] if judgment else reporting.of_steps(transaction, game, run.steps)
    by_the_rules = (ending.winner,) if ending and ending.winner else ()
    winners = judgment.winners if judgment else by_the_rules
    if ending or winners:
        sections += endings.end(transaction, game, Outcome(Verdict.WON, winners))
    else:
        deadlines.open_phase(transaction, game)
    copy = reporting.unprinted(transaction, game, *PRINTED_WITH_RESULTS, *([] if game.in_play else [Column.SECRET]))
    notes = reporting.unprinted(transaction, game, Column.NOTE)
    transaction.session.flush()
    report = Report(
        title,
        (*sections, *reporting.of_copy(copy)),
        tuple(entry.id for entry in entries),
        judgment.picture if judgment else None,
    )
    endings.file_report(transaction, game, report, copy)
    _mail(transaction, game, report, run.steps, notes)
    for note in notes:
        transaction.session.delete(note)
    for person in dropped:
        seats.drop(transaction, game, person)
    seats.call_standbys(transaction, game, ask_again=True)


def preview(transaction: Transaction, game: Game) -> str:
    """The report as it would be now, with each power's secrets, for a GM who doesn't play."""
    run = compute.work_out(transaction, game)
    copy = reporting.unprinted(transaction, game, *PRINTED_WITH_RESULTS)
    paragraphs = [
        _lapsed(game, run),
        as_text([*reporting.of_steps(transaction, game, run.steps), *reporting.of_copy(copy)]),
    ]
    for seat in game.seats:
        private = reporting.for_one_power(game, run.steps, seat.power)
        paragraphs.append(receipts.listing(f"Only {game.power_name(seat.power)} would be told:", private))
    if run.position.ending:
        paragraphs.append("This would end the game.")
    return "\n\n".join(filter(None, paragraphs))


def _lapsed(game: Game, run: compute.Run) -> str:
    heading = "These overrides have no effect, because the order isn't on file or the result would be impossible:"
    return receipts.listing(heading, (print_order(override.order, game.variant) for override in run.lapsed))


def _record_overrides(transaction: Transaction, game: Game, run: compute.Run) -> None:
    step = run.steps[0]
    seen = {result.order for result in reporting.public(game, step.played).results}
    for override in step.overrides:
        why = explain(reasons.Overridden(override.succeeds, override.because), game.variant)
        news = f"{game.power_name(override.order.power)}'s order {print_order(override.order, game.variant)} {why}"
        history.add_news(transaction, game, news, Column.NEWS if override.order in seen else Column.SECRET)
    if run.lapsed:
        outbox.tell_gm(transaction, game, "an override had no effect", _lapsed(game, run))


def _mail(
    transaction: Transaction, game: Game, report: Report, steps: Sequence[Step], notes: Sequence[GameCopy]
) -> None:
    position = play.view(game.variant, game.position, None)
    enclosures = [
        *filter(None, [report.picture]),
        *maps.map_of(transaction, game, position, [reporting.public(game, step.played) for step in steps]),
        *deadlines.as_calendar_entry(transaction, game),
    ]
    masthead = f"{transaction.config.judge.title}\nGame {game.name}, {game.variant.name}"
    subject = f"{game.name}: {report.title} results" + ("" if game.in_play else ", and the end of the game")
    body = as_text(report.sections)
    for person in deadlines.audience(transaction, game):
        paragraphs = [
            masthead,
            body,
            *_personal(game, steps, person, notes),
            endings.what_next(transaction, game, person),
        ]
        outbox.send(
            transaction, person, Draft(Kind.RESULTS, subject, "\n\n".join(filter(None, paragraphs)), game, enclosures)
        )


def _personal(game: Game, steps: Sequence[Step], person: Person, notes: Sequence[GameCopy]) -> list[str]:
    """Nothing in an anonymous game's results may differ from one player to the next."""
    seat, variant = game.seat_of(person), game.variant
    if seat is None or game.settings.anonymous:
        return []
    power, attendee = game.power_name(seat.power), steps[0].seats[seat.power]
    position = play.view(variant, game.position, seat.power)
    lines = [receipts.listing("Only you are told:", reporting.for_one_power(game, steps, seat.power))]
    lines += [f"A note from the GM:\n{note.text}" for note in notes if note.heading == seat.power]
    if attendee.player != person.id:
        lines.append(f"You now play {power}.")
    elif attendee.missed and steps[0].played.phase.kind is PhaseKind.MOVES:
        lines.append("You missed this move. If you miss the next one too, you will be dropped.")
    if game.in_play and position.survives(seat.power):
        lines += receipts.receipt(variant, position, seat.power, seat.sheet, ())
    text = "\n\n".join(filter(None, lines))
    return [as_text([Section(f"For you, as {power}", text)])] if text else []
