"""A game's pages in an issue: all that has been made public in it since the last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from mailgm.club.context import Transaction
from mailgm.club.games import endings, history, maps, particulars, reporting, seasons
from mailgm.club.games.history import Report
from mailgm.club.zine import game_maps, register
from mailgm.parts import is_by_hand
from mailgm.reports import charts
from mailgm.reports.issue.layout import GamePages, Map, PassageStyle, ReportPassage, TurnReport
from mailgm.reports.issue.redaction import without_addresses
from mailgm.reports.times import write_moment
from mailgm.rules import play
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


def of_game(transaction: Transaction, game: Game, most_maps: int) -> GameNews:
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

    edits = history.edits_since_last_phase(transaction.session, game)
    now = play.view(game.variant, game.position, None)
    map_of_now = maps.position_map(transaction, game, now) if edits and most_maps else []
    has_phases = any(entry.topic is Topic.REPORT and entry.data.steps for entry in entries)
    pictures = []
    if has_phases or not edits:
        for placed in game_maps.of_entries(transaction, game, entries, most_maps - len(map_of_now)):
            turns[placed.place] = replace(turns[placed.place], map=placed.map)
            pictures.append(placed.picture)
    if edits:
        pictures += map_of_now
        turns.append(_present_position(game, now, edits, map_of_now))

    closing = _what_next(transaction, game)
    if game.variant.board.provinces and not pictures:
        closing += f" For a map, write MAP {game.name} to the judge."
    pages = GamePages(game.heading, game.variant.name, register.in_words(line), tuple(_without_repeats(turns)), closing)
    return GameNews(game, pages, tuple(pictures), new_entries[-1].id)


def _present_position(game: Game, now: Position, edits: Sequence[str], drawn: Sequence[Enclosure]) -> TurnReport:
    """Lay out the position as the GM's changes have left it, since that is what the next orders are for."""
    passages = [ReportPassage("", "\n".join(edits))]
    for section in (charts.units_section(game.variant, now), charts.centre_chart(game.variant, now)):
        if section.text:
            passages.append(ReportPassage(section.heading, section.text, PassageStyle.ROWS))
    picture = Map(drawn[0].digest, f"{game.label}, the position now") if drawn else None
    return TurnReport("The position now", tuple(passages), picture)


def _turn(transaction: Transaction, game: Game, entry: LogEntry) -> TurnReport:
    if entry.topic is Topic.ROLLBACK:
        return TurnReport("A rollback", (ReportPassage("", entry.data),))
    if entry.topic is Topic.START:
        return _start(transaction, game, entry)
    return _report(transaction, game, entry)


def _start(transaction: Transaction, game: Game, entry: LogEntry) -> TurnReport:
    players = without_addresses(particulars.roster(transaction, game))
    units = charts.units_section(game.variant, play.view(game.variant, entry.data, None))
    passages = [
        ReportPassage(section.heading, section.text, PassageStyle.ROWS) for section in (players, units) if section.text
    ]
    return TurnReport(particulars.title_of_start(game, entry.data), tuple(passages))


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
        passages.append(ReportPassage(heading, section.text, setting))
    return TurnReport(report.title, (*passages, *_copy_passages(copy)))


def _copy_passages(copy: Sequence[GameCopy]) -> list[ReportPassage]:
    passages = []
    for column, heading in reporting.COLUMN_HEADINGS.items():
        items = [item for item in copy if item.column is column]
        for item in items:
            is_first = item is items[0]
            passages.append(ReportPassage(heading if is_first else "", item.text, byline=item.heading))
    return passages


def _without_repeats(turns: Sequence[TurnReport]) -> list[TurnReport]:
    """Keep only the last list of units, and leave out a centre chart that the next one repeats."""
    later: dict[str, str] = {}
    trimmed: list[TurnReport] = []
    for turn in reversed(turns):
        kept = []
        for passage in turn.passages:
            is_outdated = passage.heading == charts.UNITS_HEADING and passage.heading in later
            is_repeated = passage.heading == charts.CENTRES_HEADING and later.get(passage.heading) == passage.text
            if not (is_outdated or is_repeated):
                kept.append(passage)
            later[passage.heading] = passage.text
        trimmed.insert(0, replace(turn, passages=tuple(kept)))
    return trimmed


def _what_next(transaction: Transaction, game: Game) -> str:
    if not game.in_play:
        return f"The game is over. {endings.outcome_in_words(game)}"
    if game.state is GameState.PAUSED or game.deadline is None:
        return f"The game is paused in {game.phase_title}."
    verb = "is" if game.deadline >= transaction.now else "was"
    when = write_moment(game.deadline, transaction.config.judge.timezone)
    return f"The deadline for {seasons.title_of_deadline(game)} {verb} {when}."
