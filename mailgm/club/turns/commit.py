"""Running a game's open phase for good, and mailing everyone the results."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import (
    compute,
    cycle,
    deadlines,
    deletion,
    endings,
    history,
    motions,
    reporting,
    seasons,
    seats,
    stand_ins,
)
from mailgm.club.games.compute import Run
from mailgm.club.games.history import Report, Step
from mailgm.club.outbox import join_paragraphs
from mailgm.club.turns import results_mail
from mailgm.language.orders.write import print_order
from mailgm.parts import mover
from mailgm.reports import receipts
from mailgm.reports.results import Section, as_text
from mailgm.reports.words import explain
from mailgm.rules import reasons
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Draw
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Outcome, Verdict
from mailgm.store.log import CopyKind, LogEntry, Topic
from mailgm.store.mail import Enclosure

PRINTED_WITH_RESULTS = (CopyKind.NEWS, CopyKind.RULING, CopyKind.COMMENT, CopyKind.PRESS)


@dataclass(frozen=True)
class GmReport:
    """What the GM of a game judged by hand supplies in place of the rules."""

    text: str
    picture: Enclosure | None = None
    winners: tuple[str, ...] = ()


def process(transaction: Transaction, game: Game, gm_report: GmReport | None = None) -> None:
    """Run the open phase with the orders on file, log it, open the next phase or end the game, and mail the results."""
    if transaction.is_deferred(Job.ANNOUNCE_START, game):
        transaction.run_deferred()  # The same letter started the game, and the players must hear of that first.
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    if not gm_report and endings.end_if_carried(transaction, game, motions.silence_now(game)):
        return

    run = compute.work_out(transaction, game)
    main_step = compute.main_step(run.steps)
    main_steps_end = run.steps.index(main_step) + 1
    entries = [history.write(transaction, game, Topic.STEP, step) for step in run.steps[:main_steps_end]]
    _report_overrides(transaction, game, run)
    motions.close_all(transaction, game)
    cycle.note_deadline_run(transaction, game)
    _settle_separation(transaction, game, run)
    stand_ins.count_use_of_standing_orders(game, main_step)
    dropped = seats.count_misses(transaction, game, main_step)
    # The later phases are logged after the changes of seat, so that a rollback to one of them leaves those standing.
    entries += [history.write(transaction, game, Topic.STEP, step) for step in run.steps[main_steps_end:]]
    game.position = run.position
    game.last_run = transaction.now
    for seat in game.seats:
        seat.sheet = run.seats[seat.power].sheet or OrderSheet()

    title = game.variant.calendar.title(main_step.played.phase)
    if gm_report:
        sections = [Section(title, join_paragraphs(_move_in_sequence(game, main_step), gm_report.text))]
    else:
        sections = reporting.of_steps(transaction, game, run.steps)
    transaction.log_done(game, f"{title} has run")
    outcome = _outcome(game, gm_report)
    if outcome:
        sections += endings.end(transaction, game, outcome)
    else:
        deadlines.open_phase(transaction, game)
        for seat in game.seats:
            seat.shadow = run.seats[seat.power].shadow
        sections += motions.open_proposals(game)
    picture = gm_report.picture if gm_report else None
    report = _file_report(transaction, game, title, sections, entries, picture)

    results_mail.send(transaction, game, report, run)
    deletion.drop_receipt_maps(transaction, game)
    for person in dropped:
        seats.drop(transaction, game, person)
    seats.call_standbys(transaction, game, ask_again=True)


def preview(transaction: Transaction, game: Game) -> str:
    """Write the report as it would be now, and change nothing. It has every power's secrets, so it is for a GM."""
    run = compute.work_out(transaction, game)
    copy = reporting.unprinted(transaction, game, *PRINTED_WITH_RESULTS)
    sections = [*reporting.of_steps(transaction, game, run.steps), *reporting.of_copy(copy)]
    paragraphs = [_lapsed_overrides(game, run), as_text(sections)]
    for seat in game.seats:
        private = reporting.for_one_power(game, run.steps, seat.power)
        paragraphs.append(receipts.listing(f"Only {game.power_name(seat.power)} would be told:", private))
    if run.position.ending:
        paragraphs.append("This would end the game.")
    return join_paragraphs(*paragraphs)


def _move_in_sequence(game: Game, step: Step) -> str:
    """Quote the move that was made, if the seats move one after another. Orders given at once stay sealed."""
    power = mover(game.variant, step.played.phase)
    if power is None:
        return ""
    name = game.power_name(power)
    letters = [print_order(order, game.variant) for order in step.sheets[power].orders]
    return receipts.listing(f"The move of {name}:", letters) or f"{name} sent no move."


def _settle_separation(transaction: Transaction, game: Game, run: Run) -> None:
    """Say so if the seasons were separated, and forget the requests once their retreats and builds have been played."""
    if seasons.is_separated(game):
        history.add_news(transaction, game, "Enough players asked for a separation, so the moves have not been played.")
    if seasons.moves_due_too(game) or run.position.phase.kind is PhaseKind.MOVES:
        for seat in game.seats:
            seat.wants_separation = False


def _outcome(game: Game, gm_report: GmReport | None) -> Outcome | None:
    """Return how the game ends, if the position that it has just reached, or the GM's report, ends it."""
    if gm_report and gm_report.winners:
        return Outcome(Verdict.WON, gm_report.winners)
    ending = game.position.ending
    if ending is None:
        return endings.at_last_year(game)
    if isinstance(ending, Draw):
        sharers = {game.side_of(power)[0] for power in ending.powers}
        return Outcome(Verdict.DRAWN, tuple(sorted(sharers)), by_the_rules=True)
    if ending.winner:
        return Outcome(Verdict.WON, game.side_of(ending.winner)[:1])
    return Outcome(Verdict.WON)


def _lapsed_overrides(game: Game, run: Run) -> str:
    heading = "These overrides have no effect, because the order isn't on file or the result would be impossible:"
    orders = [print_order(override.order, game.variant) for override in run.lapsed]
    return receipts.listing(heading, orders)


def _report_overrides(transaction: Transaction, game: Game, run: Run) -> None:
    """Put each override in the news. One that concerns a secret order is printed only once the result is final."""
    step = run.steps[0]
    public_orders = {result.order for result in reporting.public(game, step.played).results}
    for override in step.overrides:
        power = game.country_name(override.order.power)
        order = print_order(override.order, game.variant)
        what_became_of_it = explain(reasons.Overridden(override.succeeds, override.because), game.variant)
        column = CopyKind.NEWS if override.order in public_orders else CopyKind.SECRET
        history.add_news(transaction, game, f"{power}'s order {order} {what_became_of_it}", column)
    if run.lapsed:
        outbox.tell_gm(transaction, game, "an override had no effect", _lapsed_overrides(game, run))


def _file_report(
    transaction: Transaction,
    game: Game,
    title: str,
    sections: Sequence[Section],
    entries: Sequence[LogEntry],
    picture: Enclosure | None,
) -> Report:
    """Add the waiting press and news to the sections, and log the whole as the report of these entries."""
    columns = list(PRINTED_WITH_RESULTS)
    if game.result_is_final:
        columns.append(CopyKind.SECRET)
    copy = reporting.unprinted(transaction, game, *columns)
    transaction.session.flush()  # This gives the entries their numbers.
    numbers = tuple(entry.id for entry in entries)
    report = Report(title, (*sections, *reporting.of_copy(copy)), numbers, picture)
    endings.file_report(transaction, game, report, copy)
    return report
