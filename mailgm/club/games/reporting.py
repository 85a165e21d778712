"""Gathering a run into the sections of its report. Only the public's view goes in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.club.games.history import Report, Step
from mailgm.reports import charts
from mailgm.reports.results import Attendance, Section, phase_section, private_news
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.store.games import Game
from mailgm.store.log import Column, Entry, GameCopy, Topic
from mailgm.store.people import Person

_COLUMNS = {
    Column.NEWS: "From the judge",
    Column.RULING: "Rulings",
    Column.COMMENT: "The GM's comments",
    Column.PRESS: "Press",
    Column.STATEMENT: "End-game statements",
    Column.SECRET: "Kept secret until now",
}


def public(game: Game, played: Adjudication) -> Adjudication:
    """In an anonymous game an order for a unit that isn't there could be a signal, so it isn't printed."""
    seen = play.seen_by(game.variant, played, None)
    if not game.settings.anonymous:
        return seen
    return replace(seen, results=tuple(result for result in seen.results if not _is_phantom(result)))


def of_steps(transaction: Transaction, game: Game, steps: Sequence[Step]) -> list[Section]:
    variant, seen = game.variant, [public(game, step.played) for step in steps]
    phases = [
        phase_section(variant, played, _attendance(transaction, game, step))
        for step, played in zip(steps, seen, strict=True)
    ]
    position = seen[-1].position
    return [*phases, charts.centre_chart(variant, position, seen), charts.units_section(variant, position)]


def in_force(transaction: Transaction, game: Game, steps: Mapping[int, Entry]) -> list[tuple[Entry, Report]]:
    """The reports of these steps, which are all that are in force, oldest first.

    A rollback to retreats or builds undoes the report of the moves before them too, so those are reported anew.
    """
    found = [(entry, entry.data) for entry in history.entries(transaction.session, game, Topic.REPORT)]
    reported = {step for _, report in found for step in report.steps}
    for _, together in groupby(steps.values(), lambda entry: (entry.id in reported, entry.at)):
        if run := [entry for entry in together if entry.id not in reported]:
            title = game.variant.calendar.title(run[0].data.played.phase)
            sections = of_steps(transaction, game, [entry.data for entry in run])
            found.append((run[-1], Report(title, tuple(sections), tuple(entry.id for entry in run))))
    return sorted(found, key=lambda pair: pair[0].id)


def for_one_power(game: Game, steps: Sequence[Step], power: str) -> list[str]:
    pairs = (
        (play.seen_by(game.variant, step.played, power), play.seen_by(game.variant, step.played, None))
        for step in steps
    )
    return [line for own, everyone in pairs for line in private_news(game.variant, own, everyone)]


def unprinted(transaction: Transaction, game: Game, *columns: Column) -> list[GameCopy]:
    waiting = GameCopy.game_id == game.id, GameCopy.report_id.is_(None), GameCopy.column.in_(columns)
    return sorted(transaction.session.scalars(select(GameCopy).where(*waiting)), key=lambda copy: (copy.rank, copy.id))


def of_copy(copy: Sequence[GameCopy]) -> list[Section]:
    sections = []
    for column, heading in _COLUMNS.items():
        items = [
            f"{item.heading}\n{item.text}" if item.heading else item.text for item in copy if item.column is column
        ]
        sections += [Section(heading, "\n\n".join(items))] if items else []
    return sections


def _is_phantom(result: Result) -> bool:
    return isinstance(
        result.reason, reasons.NoSuchUnit | reasons.NotYourUnit | reasons.NotDislodged | reasons.WrongPhase
    )


def _attendance(transaction: Transaction, game: Game, step: Step) -> Attendance:
    seats = step.seats.items()
    named = {} if game.settings.anonymous else {power: seat.player for power, seat in seats if seat.player}
    return Attendance(
        names={power: transaction.session.get_one(Person, number).name for power, number in named.items()},
        missed=[power for power, seat in seats if seat.missed],
        late=[power for power, seat in seats if seat.late],
        vacant=[power for power, seat in seats if seat.player is None],
    )
