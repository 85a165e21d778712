"""The end of a game, the players' statements, and the final report."""

from collections.abc import Sequence
from datetime import timedelta

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import automatic, deadlines, history, lessons, motions, particulars, reporting
from mailgm.club.games.history import Report, Seating
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.reports import charts
from mailgm.reports.results import Section, as_text
from mailgm.reports.times import write_moment
from mailgm.reports.words import announce, epilogue, listed, rules_of
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, GameState, MemberKind, Outcome, Verdict
from mailgm.store.log import CopyKind, GameCopy, Topic
from mailgm.store.mail import Enclosure, MailKind
from mailgm.store.people import Person
from mailgm.store.settings import Silence

_TIME_FOR_STATEMENTS = timedelta(days=7)


def count_votes(transaction: Transaction, game: Game) -> None:
    """End the game if every surviving player has asked for the same ending."""
    votes = {seat.vote for seat in motions.voters(game)}
    if len(votes) != 1 or not game.in_play:
        return
    powers = votes.pop()
    if powers:
        verdict = Verdict.DRAWN if len(powers) > 1 else Verdict.CONCEDED
        end_by_agreement(transaction, game, Outcome(verdict, powers))


def end_if_carried(transaction: Transaction, game: Game, silence: Silence) -> bool:
    """End the game if an open proposal has the votes, counting silence in this way. Returns whether it did."""
    outcome = motions.carried(game, silence)
    if outcome:
        end_by_agreement(transaction, game, outcome)
    return outcome is not None


def at_last_year(game: Game) -> Outcome | None:
    """Return the draw among the survivors, if the game's last year has no more moves or retreats to come."""
    year = game.settings.last_year
    if year is None:
        return None
    phase = game.position.phase
    while phase.year <= year:
        if phase.kind is PhaseKind.MOVES or (phase == game.position.phase and game.position.dislodged):
            return None
        phase = game.variant.calendar.after(phase)
    return Outcome(Verdict.DRAWN, motions.survivors(game), last_year=year)


def end_by_agreement(transaction: Transaction, game: Game, outcome: Outcome) -> None:
    """End the game between turns, by a vote or by the GM's word, and tell everyone."""
    cancellation = deadlines.cancel_calendar_entry(transaction, game)
    sections = end(transaction, game, outcome)
    _publish(transaction, game, "The end of the game", sections, "the game is over", cancellation)


def end(transaction: Transaction, game: Game, outcome: Outcome) -> list[Section]:
    """Mark the game as over, start the time for statements, and return the sections that report the ending."""
    game.state = GameState.ENDED
    game.outcome = outcome
    game.lock = None
    game.motions = ()
    game.deadline = None
    game.wake = transaction.now + _TIME_FOR_STATEMENTS
    history.write(transaction, game, Topic.END, outcome)
    sections = _summing_up(transaction, game)
    # While the result may be protested and rolled back, the seed would give away the dice to come. So it waits.
    if not outcome.can_be_protested:
        sections.append(_seed(game))
    return sections


def close(transaction: Transaction, game: Game) -> None:
    """Close an ended game for good, and send the final report with the statements and the seed."""
    game.state = GameState.CLOSED
    game.wake = None
    sections = [*_summing_up(transaction, game), _seed(game)]
    _publish(transaction, game, "The final report", sections, "the final report")


def outcome_in_words(game: Game) -> str:
    """Say in a sentence how the game ended."""
    if game.position.ending:
        return announce(game.position.ending, game.variant)
    outcome = game.outcome
    if outcome is None or outcome.verdict is Verdict.ABANDONED:
        return "The GM has ended the game, with no result."
    names = listed(map(game.power_name, outcome.powers))
    if outcome.because:
        result = f"{names} the winner" if outcome.verdict is Verdict.WON else f"a draw between {names}"
        return f"The GM declares {result}, because {outcome.because.rstrip('.')}."
    if outcome.last_year is not None:
        return f"{game.variant.calendar.year_name(outcome.last_year)} was the last year, so {names} draw."
    if outcome.verdict is Verdict.WON:
        return f"{names} wins." if len(outcome.powers) == 1 else f"{names} share the win."
    if len(outcome.powers) > 1:
        return f"The players agree to a draw between {names}."
    return f"{names} wins by concession."


def what_next(transaction: Transaction, game: Game, reader: Person) -> str:
    """Say what follows a results mail: the next deadline, or the call for statements."""
    if game.practice:
        return lessons.after_results(transaction, game)
    if game.state is GameState.ENDED and game.wake:
        return (
            "Send your end-game statement between a line STATEMENT and a line END. The statements print in the final "
            f"report, with the seed, on {write_moment(game.wake, transaction.zone(reader))}."
        )
    return deadlines.in_words(transaction, game, reader)


def file_report(transaction: Transaction, game: Game, report: Report, copy: Sequence[GameCopy]) -> None:
    """Put a report in the game's log, and mark the press and news in it as printed."""
    entry = history.write(transaction, game, Topic.REPORT, report)
    transaction.session.flush()
    for item in copy:
        item.report_id = entry.id


def who_played(transaction: Transaction, game: Game) -> Section:
    """List who held each power, and from when. In an anonymous game this is secret until the end."""
    calendar = game.variant.calendar
    holders: dict[str, list[str]] = {seat.power: [] for seat in game.seats}
    for entry in history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION):
        change: Seating = entry.data
        holder = automatic.NAME if change.automatic else "civil disorder"
        if change.person:
            holder = transaction.session.get_one(Person, change.person).name or "an unnamed player"
        phase = calendar.find(entry.phase)
        if phase and holders[change.power]:
            holder += f" from {calendar.title(phase)}"
        holders[change.power].append(holder)
    for power in automatic.powers(game):
        # SET DISORDER AUTO may have come after the power was abandoned.
        if not any(holder.startswith(automatic.NAME) for holder in holders[power][-1:]):
            holders[power].append(automatic.NAME)
    lines = []
    for power, names in holders.items():
        earlier = game.past.players.get(power, ())
        lines.append(f"{game.power_name(power)}: {', then '.join([*earlier, *names])}")
    return Section("Who played", "\n".join(lines))


def centres_by_year(transaction: Transaction, game: Game) -> Section:
    """Chart each power's supply centres, year by year."""
    played = [step.played for step in history.steps(transaction.session, game)]
    return charts.yearly_chart(game.variant, history.opening(transaction.session, game), played, game.past.centres)


def _summing_up(transaction: Transaction, game: Game) -> list[Section]:
    sections = [Section("The result", outcome_in_words(game))]
    if not game.seats_are_secret:
        sections.append(who_played(transaction, game))
    sections.append(centres_by_year(transaction, game))
    if not game.result_is_final:
        return sections  # After a rollback the game would go on with its secrets known.
    played = [step.played for step in history.steps(transaction.session, game)]
    secrets: list[str] = []
    for rule in rules_of(game.variant):
        secrets += epilogue(rule, played)
    if secrets:
        sections.append(Section("Now it can be told", "\n".join(secrets)))
    return sections


def _seed(game: Game) -> Section:
    return Section("The seed", f"{game.seed}\nIts SHA-256, published at the start, is\n{particulars.seed_hash(game)}")


def _publish(
    transaction: Transaction,
    game: Game,
    title: str,
    sections: list[Section],
    subject: str,
    enclosures: Sequence[Enclosure] = (),
) -> None:
    """File a report of the game's end, and mail it to the audience and to past players."""
    columns = set(CopyKind) - {CopyKind.NOTE}
    if game.state is not GameState.CLOSED:
        columns.remove(CopyKind.STATEMENT)
    if not game.result_is_final:
        columns.remove(CopyKind.SECRET)
    copy = reporting.unprinted(transaction, game, *columns)
    report = Report(title, (*sections, *reporting.of_copy(copy)))
    file_report(transaction, game, report, copy)

    masthead = reporting.masthead(transaction, game)
    body = as_text(report.sections)
    readers = [*deadlines.audience(transaction, game), *game.people(MemberKind.PLAYED)]
    for person in dict.fromkeys(readers):
        text = join_paragraphs(masthead, what_next(transaction, game, person), body)
        outbox.send(transaction, person, Draft(MailKind.RESULTS, f"{game.label}: {subject}", text, game, enclosures))
