"""Looking at a game. The answer goes to the sender's address on record, and shows only what that person may see."""

from collections.abc import Iterator

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, command
from mailgm.club.games import compute, deadlines, endings, history, reporting, settings, setup
from mailgm.club.games import maps as pictures
from mailgm.language.orders.write import print_order
from mailgm.post.compose import Attachment
from mailgm.reports import charts, njudge
from mailgm.reports.receipts import listing
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.calendar import Phase
from mailgm.store.games import Game, GameState, Seat, Standing
from mailgm.store.log import Column, Entry, GameCopy, Topic
from mailgm.store.mail import Kind, Outgoing


def _started(sitting: Sitting, name: str | None = None) -> Game:
    game = sitting.choose(name)
    if game.state is GameState.FORMING:
        raise RefusalError(f"The game {game.name} hasn't started yet.")
    return game


def _own_power(sitting: Sitting, game: Game) -> str | None:
    seat = sitting.own_seat() if game is sitting.selected else game.seat_of(sitting.person)
    return seat.power if seat and seat.standby is not sitting.person else None


@command("STATUS [game]")
def status(sitting: Sitting, name: str | None) -> None:
    """Your orders on file, the position, the players and the deadline."""
    transaction, game = sitting.transaction, sitting.choose(name)
    if game is not sitting.selected:
        sitting.select(game)
    if game.state is GameState.FORMING:
        entered = len(game.players) + len(game.people(Standing.ENTRANT))
        sitting.say(
            f"The game {game.name} ({game.variant.name}) is forming, with {entered} of {len(game.seats)} players."
        )
        sitting.say(_for_the_gm(sitting, game), listing("How it is run:", settings.in_words(game)))
        return
    if seat := game.in_play and sitting.own_seat():
        sitting.account(seat)
        sitting.say(_own_choices(game, seat))
    else:
        state = f"is in {game.phase_title}. {deadlines.in_words(transaction, game, sitting.person)}"
        sitting.say(
            f"The game {game.name} ({game.variant.name}) "
            f"{state if game.in_play else 'is over. ' + endings.outcome_in_words(game)}"
        )
    position = play.view(game.variant, game.position, None)
    sections = [
        charts.units_section(game.variant, position),
        charts.centre_chart(game.variant, position),
        setup.roster(transaction, game),
    ]
    sitting.say(
        _for_the_gm(sitting, game),
        as_text([*sections, Section("How this game is run", "\n".join(settings.in_words(game)))]),
    )


def _own_choices(game: Game, seat: Seat) -> str:
    lines = ["You have asked the judge to wait for the deadline."] if seat.waits else []
    lines += (
        [f"You vote to end the game in favour of {', '.join(map(game.power_name, seat.vote))}."] if seat.vote else []
    )
    return "\n".join(lines + ([f"The GM's poll is open: {game.poll}"] if game.poll else []))


def _for_the_gm(sitting: Sitting, game: Game) -> str:
    if sitting.person not in sitting.transaction.referees(game):
        return ""
    silent, unfinished = (compute.silent(game), compute.unfinished(game)) if game.in_play else ([], [])
    lines = []
    for seat in game.seats:
        facts = [seat.player.address if seat.player else "no player"]
        if seat.player and game.in_play:
            facts.append("no orders" if seat in silent else "some orders" if seat in unfinished else "ready")
        if seat.player and seat.misses:
            facts.append("missed the last move")
        if seat.standby:
            facts.append(f"standby {seat.standby.address}")
        lines.append(f"{game.power_name(seat.power)}: {', '.join(facts)}")
    lines += [
        f"{m.standing.capitalize()}: {m.person.address}" for m in game.members if m.standing is not Standing.PLAYED
    ]
    lines += [
        f"Override: {print_order(o.order, game.variant)} {'succeeds' if o.succeeds else 'fails'}"
        for o in game.overrides
    ]
    return listing("For the GM only:", [*lines, *(_secrets(game) if game.in_play else ())])


def _secrets(game: Game) -> Iterator[str]:
    """Whatever the rule parts know of the position that the public doesn't."""
    public = play.view(game.variant, game.position, None)
    for part in game.variant.parts:
        known = part.write_json(public)
        for name, fact in part.write_json(game.position).items():
            if fact != known.get(name):
                told = ", ".join(f"{key} {value}" for key, value in fact.items()) if isinstance(fact, dict) else fact
                yield f"Secret, {name.replace('_', ' ')}: {told}"


@command("ORDERS")
def orders(sitting: Sitting) -> None:
    """Your orders on file."""
    game = sitting.game
    if game.state not in IN_PLAY or not (seat := sitting.own_seat()):
        raise RefusalError(f"You have no orders to give in {game.name} now.")
    sitting.account(seat)


@command("MAP [game]")
def map_(sitting: Sitting, name: str | None) -> None:
    """A picture of the position, with any secret that is yours."""
    game = _started(sitting, name)
    position = play.view(game.variant, game.position, _own_power(sitting, game))
    maps = pictures.map_of(sitting.transaction, game, position)
    if not maps:
        reports = history.entries(sitting.transaction.session, game, Topic.REPORT)
        maps = [entry.data.picture for entry in reports if entry.data.picture][-1:]
    sitting.enclosures += maps
    sitting.say(f"The map of {game.name} is attached." if maps else f"There is no map of {game.name}.")


@command("HISTORY [phase] [NJUDGE]")
def history_(sitting: Sitting, layout: str | None, text: str | None, layout_last: str | None) -> None:
    """Past results, of one phase or of all. NJUDGE attaches them in the old judge's layout, which mapping tools
    read."""
    first, _, rest = (text or "").partition(" ")
    named = sitting.transaction.game_named(first) if first else None
    game = _started(sitting, named.name if named else None)
    if named:
        text = rest
    phase = game.variant.calendar.find(text, game.position.phase) if text and text.lower() != "all" else None
    if text and phase is None and text.lower() != "all":
        raise RefusalError(
            f"Name a phase, such as {game.variant.calendar.title(game.variant.calendar.first)}, or none for all."
        )
    steps = history.entries(sitting.transaction.session, game, Topic.STEP)
    wanted = {entry.id for entry in steps if phase in (None, entry.data.played.phase)}
    if not wanted:
        raise RefusalError("That phase hasn't been played." if phase else "No phase has been played yet.")
    if layout or layout_last:
        _njudge(sitting, game, [entry for entry in steps if entry.data.eventful], phase)
        return
    reports = [
        report for _, report in reporting.in_force(sitting.transaction, game, {entry.id: entry for entry in steps})
    ]
    sitting.say(*(as_text(report.sections) for report in reports if phase is None or wanted & set(report.steps)))


def _njudge(sitting: Sitting, game: Game, steps: list[Entry], phase: Phase | None) -> None:
    """Each phase is a text of its own, since the tools look for its heading near the top."""
    judge = "".join(filter(str.isalpha, sitting.transaction.config.judge.title)).upper()[:4].ljust(4, "X")
    following = [(entry.data.played.phase, entry.at) for entry in steps[1:]]
    last = (game.position.phase if game.in_play else None, game.deadline)
    for number, (entry, coming) in enumerate(zip(steps, [*following, last], strict=False), 1):
        if phase in (None, entry.data.played.phase):
            occasion = njudge.Occasion(judge, game.name, number, entry.at, *coming)
            text = njudge.report(game.variant, reporting.public(game, entry.data.played), occasion)
            file = Attachment(
                f"{game.name}.{number:03}.txt", "text/plain", text.encode(), parameters={"charset": "utf-8"}
            )
            sitting.enclosures.append(outbox.enclose(sitting.transaction, file))
            sitting.say(text.rstrip())


@command("SUMMARY [game]")
def summary(sitting: Sitting, name: str | None) -> None:
    """The centre chart, year by year, and who has played."""
    transaction, game = sitting.transaction, _started(sitting, name)
    players = (
        setup.roster(transaction, game)
        if game.settings.anonymous and game.in_play
        else endings.who_played(transaction, game)
    )
    chart = charts.centre_chart(game.variant, play.view(game.variant, game.position, None))
    sitting.say(
        "" if game.in_play else endings.outcome_in_words(game),
        as_text([endings.centres_by_year(transaction, game), chart, players]),
    )


@command("RESEND")
def resend(sitting: Sitting) -> None:
    """The last results again, with their map."""
    session, game = sitting.transaction.session, _started(sitting)
    reports = history.index(session, game, Topic.REPORT)
    if not reports:
        status(sitting, None)
        return
    last = session.get_one(Entry, reports[-1][0])
    own = Outgoing.recipient == sitting.person.address, Outgoing.game_id == game.id, Outgoing.kind == Kind.RESULTS
    mail = session.scalar(
        select(Outgoing).where(*own, Outgoing.written == last.at).order_by(Outgoing.id.desc()).limit(1)
    )
    sitting.say(
        mail.text.rstrip() if mail else as_text(last.data.sections),
        deadlines.in_words(sitting.transaction, game, sitting.person),
    )
    sitting.enclosures += [each for each in mail.enclosures if each.media_type != "text/calendar"] if mail else []


@command("RULINGS")
def rulings(sitting: Sitting) -> None:
    """The GM's numbered rulings in this game."""
    made = (
        select(GameCopy)
        .where(GameCopy.game_id == sitting.game.id, GameCopy.column == Column.RULING)
        .order_by(GameCopy.id)
    )
    found = [f"{copy.heading}\n{copy.text}" for copy in sitting.transaction.session.scalars(made)]
    sitting.say(*found or ["The GM has made no rulings in this game."])
