"""Gathering played phases, press and news into the sections of a report.

A report is mailed to everyone, printed in the zine and put on the site. So it is built only from what `public` lets
through, and a secret can't leak from it by a slip in the wording. What one power alone may know is `for_one_power`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.games import automatic, history
from mailgm.club.games.compute import has_orders, main_step
from mailgm.club.games.history import Report, Step
from mailgm.reports import charts
from mailgm.reports.results import Attendance, Section, phase_section, private_news
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game
from mailgm.store.log import CopyKind, GameCopy, LogEntry, Topic
from mailgm.store.people import Person

COLUMN_HEADINGS = {
    CopyKind.NEWS: "From the judge",
    CopyKind.RULING: "Rulings",
    CopyKind.COMMENT: "The GM's comments",
    CopyKind.PRESS: "Press",
    CopyKind.STATEMENT: "End-game statements",
    CopyKind.SECRET: "Kept secret until now",
}
"""The columns that a report prints, in their order."""

_NO_UNIT_TO_ORDER = (reasons.NoSuchUnit, reasons.NotYourUnit, reasons.NotDislodged, reasons.WrongPhase)


def masthead(transaction: Transaction, game: Game) -> str:
    """Return the lines that head a results mail."""
    return f"{transaction.config.judge.title}\nGame {game.heading}, {game.variant.name}"


def public(game: Game, played: Adjudication) -> Adjudication:
    """Return a played phase as everyone may see it.

    In an anonymous game, a player could prove which country is theirs by foretelling an order for a unit that isn't
    there, which costs nothing to give. So such orders aren't printed.
    """
    seen = play.seen_by(game.variant, played, None)
    if not game.settings.anonymous:
        return seen
    results = tuple(result for result in seen.results if not isinstance(result.reason, _NO_UNIT_TO_ORDER))
    return replace(seen, results=results)


def of_steps(transaction: Transaction, game: Game, steps: Sequence[Step]) -> list[Section]:
    """Return a section for each of these phases, and then the centres and units after the last."""
    variant = game.variant
    seen = [public(game, step.played) for step in steps]
    sections = []
    for step, played in zip(steps, seen, strict=True):
        sections.append(phase_section(variant, played, _attendance(transaction, game, step)))
    position = seen[-1].position
    sections += [charts.centre_chart(variant, position, seen), charts.units_section(variant, position)]
    its_powers = [power for power, seat in steps[-1].seats.items() if seat.automatic]
    if its_powers:
        sections.append(Section("Automatic players", automatic.in_words(game, its_powers)))
    return sections


def in_force(transaction: Transaction, game: Game, steps: Mapping[int, LogEntry]) -> list[tuple[LogEntry, Report]]:
    """Return the game's reports that no rollback has undone, oldest first. `steps` are its steps in force, by number.

    A rollback to retreats or builds undoes the report of the moves before them too. Those moves still stand, so a
    report of them is made anew.
    """
    reports: list[tuple[LogEntry, Report]] = []
    reported: set[int] = set()
    for entry in history.entries(transaction.session, game, Topic.REPORT):
        reports.append((entry, entry.data))
        reported.update(entry.data.steps)
    # Steps that were played in one run were logged at the same moment.
    for (is_reported, _), group in groupby(steps.values(), lambda entry: (entry.id in reported, entry.at)):
        if is_reported:
            continue
        run = list(group)
        title = game.variant.calendar.title(main_step([entry.data for entry in run]).played.phase)
        sections = of_steps(transaction, game, [entry.data for entry in run])
        numbers = tuple(entry.id for entry in run)
        reports.append((run[-1], Report(title, tuple(sections), numbers)))
    return sorted(reports, key=lambda pair: pair[0].id)


def for_one_power(game: Game, steps: Sequence[Step], power: str) -> list[str]:
    """Return the lines of news from these phases that this power sees and the public doesn't."""
    lines: list[str] = []
    for step in steps:
        own_view = play.seen_by(game.variant, step.played, power)
        public_view = play.seen_by(game.variant, step.played, None)
        lines += private_news(game.variant, own_view, public_view)
    return lines


def unprinted(transaction: Transaction, game: Game, *columns: CopyKind) -> list[GameCopy]:
    """Return the items in these columns that no report has printed yet, in printing order."""
    waiting = select(GameCopy).where(
        GameCopy.game_id == game.id,
        GameCopy.report_id.is_(None),
        GameCopy.column.in_(columns),
    )
    return in_printing_order(transaction.session.scalars(waiting).all())


def in_printing_order(copy: Sequence[GameCopy]) -> list[GameCopy]:
    """Sort items by their rank, since the order of writing would show who wrote grey press."""
    return sorted(copy, key=lambda item: (item.rank, item.id))


def of_copy(copy: Sequence[GameCopy]) -> list[Section]:
    """Return a section for each column that has any of these items."""
    sections = []
    for column, heading in COLUMN_HEADINGS.items():
        items = [_with_byline(item) for item in copy if item.column is column]
        if items:
            sections.append(Section(heading, "\n\n".join(items)))
    return sections


def _with_byline(item: GameCopy) -> str:
    return f"{item.heading}\n{item.text}" if item.heading else item.text


def _attendance(transaction: Transaction, game: Game, step: Step) -> Attendance:
    seats = {}
    for power, seat in step.seats.items():
        seats.update(dict.fromkeys(game.variant.side_of(power, step.before), seat))
    is_gap = step.played.phase.kind is not PhaseKind.MOVES
    names = {}
    for power, seat in seats.items():
        if seat.player and not game.settings.anonymous:
            names[power] = transaction.session.get_one(Person, seat.player).name
    return Attendance(
        names=names,
        missed=[power for power, seat in seats.items() if seat.missed],
        late=[power for power, seat in seats.items() if seat.late],
        vacant=[power for power, seat in seats.items() if seat.player is None],
        automatic=[power for power, seat in seats.items() if seat.automatic],
        standing=[power for power, seat in seats.items() if seat.standing],
        by_proxy=[power for power, seat in seats.items() if seat.by_proxy],
        by_standby=[power for power, seat in seats.items() if is_gap and seat.missed and has_orders(seat.shadow)],
    )
