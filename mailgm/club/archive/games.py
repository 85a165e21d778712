"""A game's pages: its front page, its rules, and a page for each turn. Only the public's view is read."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.accounts.ledger import day
from mailgm.club.accounts.tenures import is_secret, spells
from mailgm.club.archive.printer import Printer, SitePart, digest
from mailgm.club.context import Transaction
from mailgm.club.games import endings, history, reporting, seats, settings, setup
from mailgm.parts import is_by_hand
from mailgm.reports import charts
from mailgm.reports.results import Section
from mailgm.reports.site.contents import Card, Link, Turn, chart
from mailgm.reports.times import write_moment
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, GameState, Member, Standing
from mailgm.store.log import Entry, Topic
from mailgm.store.mail import Blob
from mailgm.store.people import Person

_TURNS_IN_THE_FEED = 10


def parts(session: Session) -> Iterator[SitePart]:
    """One for each game that has started. The secret seed is in the stamp, so that no one can work back from it."""
    log = select(Entry.id).where(Entry.game_id == Game.id, Entry.topic != Topic.OVERRIDE)
    last = log.order_by(Entry.id.desc()).limit(1).scalar_subquery()
    names: dict[int | None, list[str]] = defaultdict(list)
    played = select(Member.game_id, Person.name).join(Person).where(Member.standing == Standing.PLAYED)
    for game_id, name in session.execute(played.order_by(Member.id)):
        names[game_id].append(name)
    facts = Game.id, Game.name, Game.seed, Game.state, Game.deadline, Game.ruleset_digest, Game.settings, last
    for row in session.execute(select(*facts).where(Game.turn > 0).order_by(Game.id.desc())).all():
        yield SitePart(f"game {row.name}", digest(tuple(row), names[row.id]), partial(_write, row.id))


def _write(game_id: int, printer: Printer) -> tuple[Card, ...]:
    transaction = printer.transaction
    game = transaction.session.get_one(Game, game_id)
    link, turns = Link(game.name, f"games/{game.name}/index.html", game.variant.name), _turns(printer, game)
    links: list[Link | None] = [None, *(turn.link for turn in turns), None]
    around = {"game": link, "all": Link("All turns", f"{link.path}#turns")}
    for earlier, turn, later in zip(links, turns, links[2:], strict=False):
        printer.page("turn.html", turn.link.path, turn=turn, earlier=earlier, later=later, **around)
    picture = next((turn.picture for turn in reversed(turns) if turn.picture), "")
    news = tuple(_news(game, turn) for turn in turns[-_TURNS_IN_THE_FEED:])
    card = Card(link, _state(transaction, game), not game.in_play, picture, news)
    printer.page("game.html", link.path, card=card, turns=turns, players=_players(transaction, game))
    rules: dict[str, Any] = {"variant": game.variant, "picture": "", "settings": "\n".join(settings.in_words(game))}
    printer.page("sheet.html", f"games/{game.name}/rules.html", game=link, **rules)
    return (card,)


def _turns(printer: Printer, game: Game) -> list[Turn]:
    transaction, variant, folder = printer.transaction, game.variant, f"games/{game.name}"
    (start,) = history.entries(transaction.session, game, Topic.START)
    steps = {entry.id: entry for entry in history.entries(transaction.session, game, Topic.STEP)}
    opening = play.view(variant, start.data, None)

    def link(number: int, title: str, entry: Entry) -> Link:
        return Link(
            title,
            f"{folder}/turn-{number}.html",
            day(entry.at, transaction.config.judge.timezone),
            entry.at.isoformat(),
        )

    def map_path(number: int, *facts: object) -> str:
        return f"{folder}/map-{number}-{digest(game.seed, *facts)[:10]}.png"

    picture = printer.map(map_path(0, game.ruleset_digest), variant, opening, (), f"{game.name}: the start")
    seal = Section(
        "The seed", f"All chance comes from a seed, published at the end. Its SHA-256 is\n{setup.seed_hash(game)}"
    )
    sections = [charts.units_section(variant, opening), charts.centre_chart(variant, opening), seal]
    sections = [section for section in sections if section.text]
    turns = [Turn(link(0, "The start", start), picture, (), sections, chart(variant, opening, ()))]
    so_far: list[Adjudication] = []
    for number, (entry, report) in enumerate(reporting.in_force(transaction, game, steps), 1):
        run = [reporting.public(game, steps[step].data.played) for step in report.steps]
        so_far += run
        moves, picture = run if run and run[0].phase.kind is not PhaseKind.ADJUSTMENTS else (), ""
        if report.picture:
            picture = map_path(number, report.picture.digest)
            if not printer.kept(picture):
                printer.file(picture, transaction.session.get_one(Blob, report.picture.digest).content)
        elif run:
            title = f"{game.name}: {report.title}"
            picture = printer.map(map_path(number, entry.id), variant, run[-1].position, moves, title)
        ordered = 0 if is_by_hand(variant) else len(run)
        phases, rest = report.sections[:ordered], report.sections[ordered:]
        turns.append(Turn(link(number, report.title, entry), picture, phases, rest, chart(variant, opening, so_far)))
    return turns


def _news(game: Game, turn: Turn) -> Link:
    centres = ", ".join(f"{name} {counts[-1]}" for name, counts in turn.chart.rows if counts[-1])
    note = f"Centres: {centres}." if centres else ""
    return Link(f"{game.name}: {turn.link.title}", turn.link.path, note, turn.link.at)


def _state(transaction: Transaction, game: Game) -> str:
    if not game.in_play:
        return endings.outcome_in_words(game)
    if game.state is GameState.PAUSED or game.deadline is None:
        return f"{game.phase_title} is next. The game is paused."
    return f"Orders for {game.phase_title} are due by {write_moment(game.deadline, transaction.config.judge.timezone)}."


def _players(transaction: Transaction, game: Game) -> Section:
    """An anonymous game lists only who began it, in the order of the alphabet."""
    if not is_secret(game):
        return Section("The players", endings.who_played(transaction, game).text)
    began = (
        transaction.session.get_one(Person, each.person)
        for each in spells(transaction.session, game)
        if each.began_the_game
    )
    return Section("Who began the game, in no order", "\n".join(sorted(map(seats.name_of, began))))
