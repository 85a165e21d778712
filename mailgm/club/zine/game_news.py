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
from mailgm.reports.issue.layout import GamePages, Map, Passage, PassageStyle, TurnReport
from mailgm.reports.issue.redaction import without_addresses
from mailgm.reports.times import write_moment
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.store.games import Game, GameState
from mailgm.store.log import GameCopy, LogEntry, Topic
from mailgm.store.mail import Enclosure
from mailgm.store.zine import GameNumber

_PRINTED = (Topic.START, Topic.REPORT, Topic.ROLLBACK)
_NEWS = (*_PRINTED, Topic.EDIT)


@dataclass(frozen=True)
class GameNews:
    """What one issue prints about one game."""

    game: Game
    pages: GamePages
    pictures: tuple[Enclosure, ...]
    last_entry: int
    """The last entry of the game's log that this covers."""


def games_with_news(transaction: Transaction) -> list[Game]:
    """Return the games that have started, run, been rolled back or been edited since an issue last reported them."""
    printed_to = select(GameNumber.printed_to).where(GameNumber.game_id == Game.id).correlate(Game).scalar_subquery()
    unprinted = select(LogEntry.id).where(
        LogEntry.game_id == Game.id,
        LogEntry.id > func.coalesce(printed_to, 0),
        LogEntry.topic.in_(_NEWS),
    )
    return list(transaction.session.scalars(select(Game).where(unprinted.exists(), ~Game.practice).order_by(Game.id)))


def of_game(transaction: Transaction, game: Game, with_map: bool) -> GameNews:
    """Lay out what has happened in a game since the last issue that reported it.

    A report that was rolled back before any issue printed it is left out. Its press goes with the next.
    """
    line = register.designation(transaction, game)
    unprinted = select(LogEntry).where(
        LogEntry.game_id == game.id, LogEntry.id > line.printed_to, LogEntry.topic.in_(_NEWS)
    )
    new_entries = list(transaction.session.scalars(unprinted.order_by(LogEntry.id)))
    in_force = set(history.numbers_in_force(transaction.session, game, *_PRINTED))
    entries = [entry for entry in new_entries if entry.id in in_force]
    turns = [_turn(transaction, game, entry) for entry in entries]

    with_phases = [entry for entry in entries if entry.topic is Topic.REPORT and entry.data.steps]
    edits = history.edits_since_last_phase(transaction.session, game)
    pictures = []
    picture = None
    if with_map and (with_phases or not edits):
        picture = _picture(transaction, game, [entry.data for entry in with_phases])
    if picture and turns:
        pictures.append(picture)
        # The map goes with the last turn in which a phase was played, or else with the last of all.
        place = entries.index(with_phases[-1]) if with_phases else -1
        turn = turns[place]
        turns[place] = replace(turn, map=Map(picture.digest, f"{game.name}, {turn.title}"))

    if edits:
        now = play.view(game.variant, game.position, None)
        drawn = maps.position_map(transaction, game, now) if with_map else []
        pictures += drawn
        turns.append(_present_position(game, now, edits, drawn))

    closing = _what_next(transaction, game)
    if game.variant.board.provinces and not pictures:
        closing += f" For a map, write MAP {game.name} to the judge."
    pages = GamePages(game.name, game.variant.name, register.in_words(line), tuple(turns), closing)
    return GameNews(game, pages, tuple(pictures), new_entries[-1].id)


def _present_position(game: Game, now: Position, edits: Sequence[str], drawn: Sequence[Enclosure]) -> TurnReport:
    """Lay out the position as the GM's changes have left it, since that is what the next orders are for."""
    passages = [Passage("", "\n".join(edits))]
    for section in (charts.units_section(game.variant, now), charts.centre_chart(game.variant, now)):
        if section.text:
            passages.append(Passage(section.heading, section.text, PassageStyle.ROWS))
    picture = Map(drawn[0].digest, f"{game.name}, the position now") if drawn else None
    return TurnReport("The position now", tuple(passages), picture)


def _turn(transaction: Transaction, game: Game, entry: LogEntry) -> TurnReport:
    if entry.topic is Topic.ROLLBACK:
        return TurnReport("A rollback", (Passage("", entry.data),))
    if entry.topic is Topic.START:
        return _start(transaction, game, entry)
    return _report(transaction, game, entry)


def _start(transaction: Transaction, game: Game, entry: LogEntry) -> TurnReport:
    players = without_addresses(setup.roster(transaction, game))
    units = charts.units_section(game.variant, play.view(game.variant, entry.data, None))
    passages = [
        Passage(section.heading, section.text, PassageStyle.ROWS) for section in (players, units) if section.text
    ]
    return TurnReport("The game begins", tuple(passages))


def _report(transaction: Transaction, game: Game, entry: LogEntry) -> TurnReport:
    """Lay out a report. Its press and news are set item by item, so that no one's text can pass for a byline."""
    report: Report = entry.data
    printed_in_it = select(GameCopy).where(GameCopy.game_id == game.id, GameCopy.report_id == entry.id)
    copy = reporting.in_printing_order(transaction.session.scalars(printed_in_it).all())
    copy_headings = {section.heading for section in reporting.of_copy(copy)}
    for_phases = PassageStyle.PROSE if is_by_hand(game.variant) else PassageStyle.ORDERS
    passages = []
    for place, section in enumerate(report.sections):
        if section.heading in copy_headings:
            continue
        heading = "" if section.heading == report.title else section.heading
        # A report begins with one section for each of its phases.
        setting = for_phases if place < len(report.steps) else PassageStyle.ROWS
        passages.append(Passage(heading, section.text, setting))
    return TurnReport(report.title, (*passages, *_copy_passages(copy)))


def _copy_passages(copy: Sequence[GameCopy]) -> list[Passage]:
    passages = []
    for column, heading in reporting.COLUMN_HEADINGS.items():
        items = [item for item in copy if item.column is column]
        for item in items:
            is_first = item is items[0]
            passages.append(Passage(heading if is_first else "", item.text, byline=item.heading))
    return passages


def _picture(transaction: Transaction, game: Game, reports: Sequence[Report]) -> Enclosure | None:
    """Return the GM's own picture, or else a map of the latest moves and what followed them, or of the position."""
    if reports and reports[-1].picture:
        return reports[-1].picture
    numbers: list[int] = []
    for report in reports:
        numbers += report.steps
    run: list[Adjudication] = []
    for number in reversed(numbers):
        played = transaction.session.get_one(LogEntry, number).data.played
        run.insert(0, reporting.public(game, played))
        if played.phase.kind is PhaseKind.MOVES:
            break
    position = run[-1].position if run else play.view(game.variant, game.position, None)
    drawn = maps.map_of(transaction, game, position, run)
    return drawn[0] if drawn else None


def _what_next(transaction: Transaction, game: Game) -> str:
    if not game.in_play:
        return f"The game is over. {endings.outcome_in_words(game)}"
    if game.state is GameState.PAUSED or game.deadline is None:
        return f"The game is paused in {game.phase_title}."
    verb = "is" if game.deadline >= transaction.now else "was"
    when = write_moment(game.deadline, transaction.config.judge.timezone)
    return f"The deadline for {game.phase_title} {verb} {when}."
