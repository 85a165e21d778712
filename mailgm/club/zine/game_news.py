"""A game's pages in an issue: all that has been made public in it since the last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from mailgm.club.context import Transaction
from mailgm.club.games import endings, history, maps, reporting, setup
from mailgm.club.games.history import Report
from mailgm.club.zine import register
from mailgm.parts import is_by_hand
from mailgm.reports import charts
from mailgm.reports.issue.discretion import without_addresses
from mailgm.reports.issue.layout import GamePages, Map, Passage, Setting, Turn
from mailgm.reports.times import write_moment
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, GameState
from mailgm.store.log import Entry, GameCopy, Topic
from mailgm.store.mail import Enclosure
from mailgm.store.zine import Designation

_PRINTED = (Topic.START, Topic.REPORT, Topic.ROLLBACK)


@dataclass(frozen=True)
class Chronicle:
    game: Game
    pages: GamePages
    picture: Enclosure | None
    last_entry: int


def games_with_news(transaction: Transaction) -> list[Game]:
    printed_to = select(Designation.printed_to).where(Designation.game_id == Game.id).correlate(Game).scalar_subquery()
    news = Entry.game_id == Game.id, Entry.id > func.coalesce(printed_to, 0), Entry.topic.in_(_PRINTED)
    return list(
        transaction.session.scalars(select(Game).where(select(Entry.id).where(*news).exists()).order_by(Game.id))
    )


def of_game(transaction: Transaction, game: Game, with_map: bool) -> Chronicle:
    """A report that was rolled back before any issue printed it is left out. Its press goes with the next."""
    session, line = transaction.session, register.designation(transaction, game)
    new = select(Entry).where(Entry.game_id == game.id, Entry.id > line.printed_to, Entry.topic.in_(_PRINTED))
    entries = list(session.scalars(new.order_by(Entry.id)))
    in_force = {number for number, _ in history.index(session, game, *_PRINTED)}
    of_phases = Setting.PROSE if is_by_hand(game.variant) else Setting.ORDERS
    turns: list[Turn] = []
    mapped, steps = -1, list[int]()
    standing = [entry for entry in entries if entry.id in in_force]
    for entry in standing:
        if entry.topic is Topic.ROLLBACK:
            turns.append(Turn("A rollback", (Passage("", entry.data),)))
        elif entry.topic is Topic.START:
            turns.append(_start(transaction, game, entry))
        else:
            turns.append(_report(entry.data, _copy_of(transaction, entry), of_phases))
            if entry.data.steps:
                mapped = len(turns) - 1
                steps += entry.data.steps
    reports = (entry.data for entry in reversed(standing) if entry.topic is Topic.REPORT)
    own = next((report.picture for report in reports if report.steps), None)
    picture = (own or _picture(transaction, game, steps)) if with_map else None
    if picture:
        turn = turns[mapped]
        turns[mapped] = replace(turn, map=Map(picture.digest, f"{game.name}, {turn.title}"))
    coming = _what_next(transaction, game)
    if game.variant.board.provinces and not picture:
        coming += f" For a map, write MAP {game.name} to the judge."
    pages = GamePages(game.name, game.variant.name, register.in_words(line), tuple(turns), coming)
    return Chronicle(game, pages, picture, entries[-1].id)


def _start(transaction: Transaction, game: Game, entry: Entry) -> Turn:
    units = charts.units_section(game.variant, play.view(game.variant, entry.data, None))
    sections = without_addresses(setup.roster(transaction, game)), units
    return Turn(
        "The game begins", tuple(Passage(each.heading, each.text, Setting.ROWS) for each in sections if each.text)
    )


def _report(report: Report, copy: Sequence[GameCopy], of_phases: Setting) -> Turn:
    """A report's first sections are its phases. Its copy is set item by item, so that no text can pass for a byline."""
    columns = {section.heading for section in reporting.of_copy(copy)}
    passages = (
        Passage(
            "" if section.heading == report.title else section.heading,
            section.text,
            of_phases if number < len(report.steps) else Setting.ROWS,
        )
        for number, section in enumerate(report.sections)
        if section.heading not in columns
    )
    return Turn(report.title, (*passages, *_of_copy(copy)))


def _copy_of(transaction: Transaction, report: Entry) -> list[GameCopy]:
    return list(
        transaction.session.scalars(
            select(GameCopy).where(GameCopy.game_id == report.game_id, GameCopy.report_id == report.id)
        )
    )


def _of_copy(copy: Sequence[GameCopy]) -> list[Passage]:
    """In the order of rank, since the order of writing would show who wrote grey press."""
    by_heading: dict[str, list[GameCopy]] = {section.heading: [] for section in reporting.of_copy(copy)}
    for item in sorted(copy, key=lambda item: (item.rank, item.id)):
        by_heading[reporting.of_copy([item])[0].heading].append(item)
    return [
        Passage("" if number else heading, item.text, byline=item.heading)
        for heading, items in by_heading.items()
        for number, item in enumerate(items)
    ]


def _picture(transaction: Transaction, game: Game, steps: Sequence[int]) -> Enclosure | None:
    """The latest moves and what followed them, or else the position."""
    run: list[Adjudication] = []
    for number in reversed(steps):
        run.insert(0, reporting.public(game, transaction.session.get_one(Entry, number).data.played))
        if run[0].phase.kind is PhaseKind.MOVES:
            break
    position = run[-1].position if run else play.view(game.variant, game.position, None)
    return next(iter(maps.map_of(transaction, game, position, run)), None)


def _what_next(transaction: Transaction, game: Game) -> str:
    if not game.in_play:
        return f"The game is over. {endings.outcome_in_words(game)}"
    if game.state is GameState.PAUSED or game.deadline is None:
        return f"The game is paused in {game.phase_title}."
    verb = "is" if game.deadline >= transaction.now else "was"
    return (
        f"The deadline for {game.phase_title} {verb} {write_moment(game.deadline, transaction.config.judge.timezone)}."
    )
