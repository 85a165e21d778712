"""A game's pages: its front page, its rules, and a page for each turn.

Only the public's view of the game is read. A stamp or a map's file name is a hash that anyone can see, and someone
could try guesses at a secret against it. So the game's secret seed goes into each such hash.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.accounts.ledger import day
from mailgm.club.archive.writer import PartWriter, SitePart, digest, game_rules_path, neighbours
from mailgm.club.context import Transaction
from mailgm.club.games import automatic, endings, history, maps, particulars, reporting, seasons, seats, settings
from mailgm.club.games.history import Report
from mailgm.parts import is_by_hand
from mailgm.reports import charts
from mailgm.reports.results import Section
from mailgm.reports.site.contents import Card, Chart, Link, TurnPage, chart
from mailgm.reports.times import write_moment
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.records import encode
from mailgm.store.games import Game, GameState, Member, MemberKind
from mailgm.store.log import LogEntry, Topic
from mailgm.store.people import Person

_TURNS_IN_THE_FEED = 10


def parts(session: Session) -> Iterator[SitePart]:
    """Yield a part for each game that has started, newest first."""
    names = _players_names(session)
    # An override is secret until its phase runs, so it mustn't change the site.
    public_entries = select(LogEntry.id).where(LogEntry.game_id == Game.id, LogEntry.topic != Topic.OVERRIDE)
    last_entry = public_entries.order_by(LogEntry.id.desc()).limit(1).scalar_subquery()
    facts = Game.id, Game.name, Game.title, Game.seed, Game.state, Game.deadline, Game.ruleset_digest, Game.settings
    started = select(*facts, last_entry).where(Game.turn > 0, ~Game.practice).order_by(Game.id.desc())
    for row in session.execute(started).all():
        stamp = digest(tuple(row), names[row.id])
        yield SitePart(f"game {row.name}", stamp, partial(_write, row.id))


def _players_names(session: Session) -> dict[int | None, list[str]]:
    played = select(Member.game_id, Person.name).join(Person).where(Member.standing == MemberKind.PLAYED)
    by_game: dict[int | None, list[str]] = defaultdict(list)
    for game_id, name in session.execute(played.order_by(Member.id)):
        by_game[game_id].append(name)
    return by_game


def _write(game_id: int, writer: PartWriter) -> tuple[Card, ...]:
    transaction = writer.transaction
    game = transaction.session.get_one(Game, game_id)
    link = Link(game.heading, f"games/{game.name}/index.html", game.variant.name)
    turns = _turns(writer, game)

    turn_links = [turn.link for turn in turns]
    all_turns = Link("All turns", f"{link.path}#turns")
    for place, turn in enumerate(turns):
        earlier, later = neighbours(turn_links, place)
        writer.page("turn.html", turn.link.path, turn=turn, earlier=earlier, later=later, game=link, all=all_turns)

    now = play.view(game.variant, game.position, None)
    picture = _present_picture(writer, game, now, turns)
    card = Card(link, _state(transaction, game), not game.in_play, picture, _feed_items(game, turns))
    writer.page(
        "game.html",
        link.path,
        card=card,
        turns=turns,
        players=_players(transaction, game),
        present=_present_sections(transaction, game, now),
        chart=turns[-1].chart.with_now(game.variant, now),
    )

    how_it_is_run = "\n".join(settings.in_words(game))
    writer.page(
        "sheet.html",
        game_rules_path(game.name),
        game=link,
        variant=game.variant,
        picture=turns[0].picture,
        opening="",
        settings=how_it_is_run,
    )
    return (card,)


def _present_picture(writer: PartWriter, game: Game, now: Position, turns: Sequence[TurnPage]) -> str:
    """Draw the position as it stands. In a game judged by hand only the GM knows it, so take the latest picture."""
    if is_by_hand(game.variant):
        return next((turn.picture for turn in reversed(turns) if turn.picture), "")
    title = maps.position_title(game, now)
    path = f"games/{game.name}/now-{digest(game.seed, game.ruleset_digest, title, encode(now))[:10]}.png"
    return writer.map(path, game.variant, now, (), title)


def _present_sections(transaction: Transaction, game: Game, now: Position) -> list[Section]:
    """List what the GM has changed since the last turn, and the units and centres as they stand."""
    if is_by_hand(game.variant):
        return []
    changes = "\n".join(history.edits_since_last_phase(transaction.session, game))
    sections = [
        Section("Since the last turn", changes),
        charts.units_section(game.variant, now),
        charts.centre_chart(game.variant, now),
    ]
    return [section for section in sections if section.text]


def _turns(writer: PartWriter, game: Game) -> list[TurnPage]:
    """Gather the start and each report that is in force, and write their maps."""
    transaction = writer.transaction
    (start,) = history.entries(transaction.session, game, Topic.START)
    steps = {entry.id: entry for entry in history.entries(transaction.session, game, Topic.STEP)}
    opening = play.view(game.variant, start.data, None)
    turns = [_start(writer, game, start, opening)]
    played_so_far: list[Adjudication] = []
    for number, (entry, report) in enumerate(reporting.in_force(transaction, game, steps), 1):
        run = [reporting.public(game, steps[step].data.played) for step in report.steps]
        played_so_far += run
        link = _turn_link(transaction, game, number, report.title, entry)
        picture = _turn_picture(writer, game, number, entry, report, run)
        # A report begins with a section of orders for each of its phases, unless the GM wrote it.
        phase_count = 0 if is_by_hand(game.variant) else len(run)
        phases = report.sections[:phase_count]
        other_sections = report.sections[phase_count:]
        turns.append(TurnPage(link, picture, phases, other_sections, _chart(game, opening, played_so_far)))
    return turns


def _start(writer: PartWriter, game: Game, entry: LogEntry, opening: Position) -> TurnPage:
    variant = game.variant
    link = _turn_link(writer.transaction, game, 0, "The start", entry)
    picture = writer.map(_map_path(game, 0, game.ruleset_digest), variant, opening, (), f"{game.label}: the start")
    seed = f"All chance comes from a seed, published at the end. Its SHA-256 is\n{particulars.seed_hash(game)}"
    sections = [
        charts.units_section(variant, opening),
        charts.centre_chart(variant, opening),
        Section("The seed", seed),
    ]
    with_text = [section for section in sections if section.text]
    return TurnPage(link, picture, (), with_text, _chart(game, opening, ()))


def _chart(game: Game, opening: Position, played: Sequence[Adjudication]) -> Chart:
    """Chart the centres, or give an empty chart if the judge doesn't count them in this game."""
    if is_by_hand(game.variant) or not game.variant.board.centers:
        return Chart((), ())
    return chart(game.variant, opening, played, game.past.centres)


def _turn_link(transaction: Transaction, game: Game, number: int, title: str, entry: LogEntry) -> Link:
    date = day(entry.at, transaction.config.judge.timezone)
    return Link(title, f"games/{game.name}/turn-{number}.html", date, entry.at.isoformat())


def _turn_picture(
    writer: PartWriter, game: Game, number: int, entry: LogEntry, report: Report, run: Sequence[Adjudication]
) -> str:
    """Write the GM's own picture of the turn, or else a map of it. Return its path, or "" if there is neither."""
    if report.picture:
        path = _map_path(game, number, report.picture.digest)
        writer.stored_picture(path, report.picture)
        return path
    if not run:
        return ""
    path = _map_path(game, number, entry.id)
    return writer.map(path, game.variant, run[-1].position, maps.phases_to_draw(run), f"{game.label}: {report.title}")


def _map_path(game: Game, number: int, version: object) -> str:
    return f"games/{game.name}/map-{number}-{digest(game.seed, version)[:10]}.png"


def _feed_items(game: Game, turns: Sequence[TurnPage]) -> tuple[Link, ...]:
    """Make the feed's entries for the latest turns. The last of a finished game begins with the result."""
    *earlier, last = [_feed_item(game, turn) for turn in turns[-_TURNS_IN_THE_FEED:]]
    if not game.in_play:
        last = replace(last, note=f"{endings.outcome_in_words(game)} {last.note}".strip())
    return *earlier, last


def _feed_item(game: Game, turn: TurnPage) -> Link:
    centres = ", ".join(f"{name} {counts[-1]}" for name, counts in turn.chart.rows if counts[-1])
    note = f"Centres: {centres}." if centres else ""
    return Link(f"{game.label}: {turn.link.title}", turn.link.path, note, turn.link.at)


def _state(transaction: Transaction, game: Game) -> str:
    if not game.in_play:
        return endings.outcome_in_words(game)
    if game.state is GameState.PAUSED or game.deadline is None:
        return f"{game.phase_title} is next. The game is paused."
    when = write_moment(game.deadline, transaction.config.judge.timezone)
    return f"Orders for {seasons.title_of_deadline(game)} are due by {when}."


def _players(transaction: Transaction, game: Game) -> Section:
    """List the players. Until it ends, an anonymous game lists only who began it, in the order of the alphabet."""
    if not game.seats_are_secret:
        return Section("The players", endings.who_played(transaction, game).text)
    names = sorted(seats.name_of(person) for person in seats.first_players(transaction, game))
    lines = [*names, automatic.in_words(game, automatic.powers(game))]
    return Section("Who began the game, in no order", "\n".join(lines).rstrip())
