"""The end of a game, the players' statements, and the final report."""

from collections.abc import Sequence
from datetime import timedelta

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines, history, polls, reporting, setup
from mailgm.club.games.history import Report, Seating
from mailgm.club.outbox import Draft
from mailgm.reports import charts
from mailgm.reports.results import Section, as_text
from mailgm.reports.times import write_moment
from mailgm.reports.words import announce, epilogue, listed, rules_of
from mailgm.store.games import Game, GameState, Outcome, Standing, Verdict
from mailgm.store.log import Column, GameCopy, Topic
from mailgm.store.mail import Enclosure, Kind
from mailgm.store.people import Person

_TIME_FOR_STATEMENTS = timedelta(days=7)


def count_votes(transaction: Transaction, game: Game) -> None:
    """End the game if every surviving player has asked for the same ending."""
    votes = {seat.vote for seat in polls.voters(game)}
    if len(votes) == 1 and (powers := votes.pop()) and game.in_play:
        end_by_agreement(transaction, game, Outcome(Verdict.DRAWN if len(powers) > 1 else Verdict.CONCEDED, powers))


def end_by_agreement(transaction: Transaction, game: Game, outcome: Outcome) -> None:
    cancellation = deadlines.cancel_calendar_entry(transaction, game)
    sections = end(transaction, game, outcome)
    _publish(transaction, game, "The end of the game", sections, "the game is over", cancellation)


def end(transaction: Transaction, game: Game, outcome: Outcome) -> list[Section]:
    """A result that the rules gave may yet be protested and rolled back, so its seed waits for the final report."""
    game.state, game.outcome, game.lock, game.poll = GameState.ENDED, outcome, None, None
    game.deadline, game.wake = None, transaction.now + _TIME_FOR_STATEMENTS
    history.write(transaction, game, Topic.END, outcome)
    return [*_summing_up(transaction, game), *([] if outcome.verdict is Verdict.WON else [_seed(game)])]


def close(transaction: Transaction, game: Game) -> None:
    game.state, game.wake = GameState.CLOSED, None
    _publish(transaction, game, "The final report", [*_summing_up(transaction, game), _seed(game)], "the final report")


def outcome_in_words(game: Game) -> str:
    outcome = game.outcome
    if game.position.ending:
        return announce(game.position.ending, game.variant)
    if outcome is None or outcome.verdict is Verdict.ABANDONED:
        return "The GM has ended the game, with no result."
    names = listed(map(game.power_name, outcome.powers))
    if outcome.verdict is Verdict.WON:
        return f"{names} {'wins' if len(outcome.powers) == 1 else 'share the win'}."
    return (
        f"The players agree to a draw between {names}." if len(outcome.powers) > 1 else f"{names} wins by concession."
    )


def what_next(transaction: Transaction, game: Game, reader: Person) -> str:
    if game.state is GameState.ENDED and game.wake:
        return (
            "Send your end-game statement between a line STATEMENT and a line END. The statements print in the final "
            f"report, with the seed, on {write_moment(game.wake, transaction.zone(reader))}."
        )
    return deadlines.in_words(transaction, game, reader)


def file_report(transaction: Transaction, game: Game, report: Report, copy: Sequence[GameCopy]) -> None:
    entry = history.write(transaction, game, Topic.REPORT, report)
    transaction.session.flush()
    for item in copy:
        item.report_id = entry.id


def who_played(transaction: Transaction, game: Game) -> Section:
    spells: dict[str, list[str]] = {seat.power: [] for seat in game.seats}
    calendar = game.variant.calendar
    for entry in history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION):
        change: Seating = entry.data
        name = (
            (transaction.session.get_one(Person, change.person).name or "an unnamed player")
            if change.person
            else "civil disorder"
        )
        phase = calendar.find(entry.phase)
        since = f" from {calendar.title(phase)}" if spells[change.power] and phase else ""
        spells[change.power].append(name + since)
    return Section(
        "Who played", "\n".join(f"{game.power_name(power)}: {', then '.join(names)}" for power, names in spells.items())
    )


def centres_by_year(transaction: Transaction, game: Game) -> Section:
    played = [step.played for step in history.steps(transaction.session, game)]
    return charts.yearly_chart(game.variant, history.opening(transaction.session, game), played)


def _summing_up(transaction: Transaction, game: Game) -> list[Section]:
    played = [step.played for step in history.steps(transaction.session, game)]
    secrets = [line for rule in rules_of(game.variant) for line in epilogue(rule, played)]
    return [
        Section("The result", outcome_in_words(game)),
        who_played(transaction, game),
        centres_by_year(transaction, game),
        *([Section("Now it can be told", "\n".join(secrets))] if secrets else []),
    ]


def _seed(game: Game) -> Section:
    return Section("The seed", f"{game.seed}\nIts SHA-256, published at the start, is\n{setup.seed_hash(game)}")


def _publish(
    transaction: Transaction,
    game: Game,
    title: str,
    sections: list[Section],
    subject: str,
    enclosures: Sequence[Enclosure] = (),
) -> None:
    """Past players hear of the end too."""
    columns = set(Column) - {Column.NOTE} - (set() if game.state is GameState.CLOSED else {Column.STATEMENT})
    copy = reporting.unprinted(transaction, game, *columns)
    report = Report(title, (*sections, *reporting.of_copy(copy)))
    file_report(transaction, game, report, copy)
    masthead = f"{transaction.config.judge.title}\nGame {game.name}, {game.variant.name}"
    for person in dict.fromkeys([*deadlines.audience(transaction, game), *game.people(Standing.PLAYED)]):
        text = "\n\n".join(filter(None, [masthead, as_text(report.sections), what_next(transaction, game, person)]))
        outbox.send(transaction, person, Draft(Kind.RESULTS, f"{game.name}: {subject}", text, game, enclosures))
