"""Looking at a game. The answer goes to the sender's address on record, and shows only what that person may see."""

from collections.abc import Iterator

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands import file_orders, permissions
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Argument, Example, InOwnWords, Situation, command
from mailgm.club.context import Transaction
from mailgm.club.games import (
    automatic,
    compute,
    deadlines,
    endings,
    history,
    maps,
    motions,
    particulars,
    reporting,
    settings,
    setup,
    waiting,
)
from mailgm.language.orders.write import print_order
from mailgm.parts import waits_for_its_move
from mailgm.post.compose import Attachment
from mailgm.reports import charts, njudge
from mailgm.reports.receipts import listing
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.calendar import Phase
from mailgm.store.games import Game, GameState, MemberKind, Seat
from mailgm.store.log import CopyKind, GameCopy, LogEntry, Topic
from mailgm.store.mail import Letter, LetterState, MailKind, Outgoing


def _require_started(request: Request, name: str | None = None) -> Game:
    game = request.require_game(name)
    if game.state is GameState.FORMING:
        raise RefusalError(f"The game {game.label} hasn't started yet.")
    return game


@command(
    "STATUS [game]",
    from_subject=True,
    example=Example(
        "STATUS {game}", Situation.PRACTISING, Situation.PLAYING, Situation.WAITING, Situation.RUNNING_A_GAME, rank=4
    ),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
    only_shows=True,
    about_a_game=True,
    stays_in_its_game=True,
    never_talk=True,
)
def status(request: Request, reply: Reply, name: str | None) -> None:
    """Your orders on file, the position, the players and the deadline."""
    transaction = request.transaction
    game = request.require_game(name)
    if game is not request.selection.game:
        request.selection.select(game)
    the_game = f"The game {game.heading} ({game.variant.name})"
    if game.state is GameState.FORMING:
        entered = len(game.seats) - setup.wanted(game)
        reply.say(f"{the_game} is forming, with {entered} of {len(game.seats)} players.")
        reply.say(automatic.in_words(game, automatic.powers(game)))
        reply.say(waiting.who_is_waiting(game), _for_the_gm(request, game), as_text(_how_it_is_run(request, game)))
        return

    seat = request.seat_in(request.require_game()) if game.in_play else None
    if seat:
        file_orders.show_orders(request, reply, seat)
        reply.say(_own_choices(game, seat))
    elif game.in_play:
        reply.say(f"{the_game} is in {game.phase_title}. {deadlines.in_words(transaction, game, request.person)}")
    else:
        reply.say(f"{the_game} is over. {endings.outcome_in_words(game)}")
    position = play.view(game.variant, game.position, None)
    sections = [
        charts.units_section(game.variant, position),
        charts.centre_chart(game.variant, position),
        particulars.roster(transaction, game),
        particulars.addresses(game, request.person),
        *_how_it_is_run(request, game),
    ]
    reply.say(_for_the_gm(request, game), as_text(sections))


def _how_it_is_run(request: Request, game: Game) -> list[Section]:
    """Give a GM every setting, and anyone else those that aren't at their default."""
    if permissions.is_gm(request, game):
        return [Section("How this game is run", "\n".join(settings.in_words(game)))]
    return particulars.how_it_is_run(request.transaction, game)


def _own_choices(game: Game, seat: Seat) -> str:
    lines = []
    if seat.waits:
        lines.append("You have asked the judge to wait for the deadline.")
    if seat.vote:
        names = ", ".join(game.power_name(power) for power in seat.vote)
        lines.append(f"You vote to end the game in favour of {names}.")
    for motion in motions.open_motions(game):
        kind = "This proposal" if motion.is_proposal else "The GM's poll"
        lines.append(f"{kind} is open: {motions.in_words(game, motion)} (Number {motion.number}.)")
    return "\n".join(lines)


def _for_the_gm(request: Request, game: Game) -> str:
    if not permissions.may_see_secrets(request, game):
        return ""
    lines = list(_seats_for_the_gm(game))
    for member in game.members:
        if member.standing not in (MemberKind.PLAYED, MemberKind.SAW_SECRETS):
            lines.append(f"{member.standing.capitalize()}: {member.person.address}")
    for override in game.overrides:
        outcome = "succeeds" if override.succeeds else "fails"
        lines.append(f"Override: {print_order(override.order, game.variant)} {outcome}")
    if game.in_play:
        secrets = list(_secrets(game))
        lines.extend(secrets)
        if secrets or game.settings.anonymous:
            game.note_secrets_shown(request.person)
    return listing("For the GM only:", lines)


def _seats_for_the_gm(game: Game) -> Iterator[str]:
    silent = compute.silent(game) if game.in_play else []
    unfinished = compute.unfinished(game) if game.in_play else []
    for seat in game.seats:
        facts = [seat.player.address if seat.player else "no player"]
        if game.is_automatic(seat):
            facts = [automatic.NAME]
        if seat.player and game.in_play:
            if waits_for_its_move(game.variant, game.position.phase, seat.power):
                facts.append("not to move")
            elif seat in silent:
                facts.append("no orders")
            elif seat in unfinished:
                facts.append("some orders")
            else:
                facts.append("ready")
        if seat.player and seat.misses:
            facts.append("missed the last move")
        if seat.standby:
            facts.append(f"standby {seat.standby.address}")
        yield f"{game.power_name(seat.power)}: {', '.join(facts)}"


def _secrets(game: Game) -> Iterator[str]:
    """Tell whatever the rule parts know of the position that the public doesn't."""
    public_position = play.view(game.variant, game.position, None)
    for part in game.variant.parts:
        public_facts = part.write_json(public_position)
        for name, fact in part.write_json(game.position).items():
            if fact != public_facts.get(name):
                yield f"Secret, {name.replace('_', ' ')}: {_fact_in_words(fact)}"


def _fact_in_words(fact: object) -> str:
    if isinstance(fact, dict):
        return ", ".join(f"{key} {value}" for key, value in fact.items())
    return str(fact)


@command(
    "ORDERS",
    example=Example("ORDERS", Situation.PRACTISING, Situation.PLAYING, rank=1),
    in_own_words=InOwnWords.OBEYED,
    about_a_game=True,
    stays_in_its_game=True,
    never_talk=True,
)
def orders(request: Request, reply: Reply) -> None:
    """Your orders on file."""
    game = request.require_game()
    seat = request.seat_in(game)
    if game.state not in IN_PLAY or seat is None:
        raise RefusalError(f"You have no orders to give in {game.label} now.")
    file_orders.show_orders(request, reply, seat)
    held = select(Letter.arrived).where(
        Letter.sender == request.person.address, Letter.game_id == game.id, Letter.state == LetterState.HELD
    )
    arrived = request.transaction.session.scalar(held.order_by(Letter.id.desc()).limit(1))
    if arrived and game.deadline_set and arrived >= game.deadline_set:
        reply.say(
            f"A letter in your name from {request.local_time(arrived)} is still held, so its orders don't count. "
            "To release it, reply YES to the mail that asked."
        )


@command(
    "MAP [game]",
    example=Example("MAP", Situation.PRACTISING, Situation.PLAYING, Situation.FINISHED, rank=4),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
    only_shows=True,
    about_a_game=True,
    stays_in_its_game=True,
    never_talk=True,
)
def map_(request: Request, reply: Reply, name: str | None) -> None:
    """A picture of the position, with any secret that is yours."""
    game = _require_started(request, name)
    viewer = permissions.power_whose_secrets_show(request, game)
    pictures = maps.map_of(request.transaction, game, play.view(game.variant, game.position, viewer))
    if not pictures:
        # In a game judged by hand, the map is the last picture that the GM attached to a report.
        reports = history.entries(request.transaction.session, game, Topic.REPORT)
        attached = [entry.data.picture for entry in reports if entry.data.picture]
        pictures = attached[-1:]
    if pictures:
        reply.enclose(*pictures)
        reply.say(f"The map of {game.label} is attached.")
    else:
        reply.say(f"There is no map of {game.label}.")


@command(
    "HISTORY [phase] [NJUDGE]",
    in_own_words=InOwnWords.OBEYED,
    only_shows=True,
    about_a_game=True,
    stays_in_its_game=True,
    never_talk=True,
)
def history_(
    request: Request, reply: Reply, leading_njudge: str | None, text: str | None, trailing_njudge: str | None
) -> None:
    """Past results, of one phase or of all. NJUDGE attaches them in the old judge's layout, which mapping tools
    read."""
    transaction = request.transaction
    first_word, _, rest = (text or "").partition(" ")
    if first_word and transaction.game_named(first_word):
        game = _require_started(request, first_word)
        phase = _require_phase_or_all(game, rest)
    else:
        game = _require_started(request)
        phase = _require_phase_or_all(game, text)
    steps = history.entries(transaction.session, game, Topic.STEP)
    wanted = {entry.id for entry in steps if phase in (None, entry.data.played.phase)}
    if not wanted:
        raise RefusalError("That phase hasn't been played." if phase else "No phase has been played yet.")
    if leading_njudge or trailing_njudge:
        eventful = [entry for entry in steps if entry.data.eventful]
        _history_as_njudge(transaction, reply, game, eventful, phase)
        return
    steps_by_id = {entry.id: entry for entry in steps}
    for _, report in reporting.in_force(transaction, game, steps_by_id):
        if phase is None or wanted & set(report.steps):
            reply.say(as_text(report.sections))


def _require_phase_or_all(game: Game, text: str | None) -> Phase | None:
    """Read the name of a phase. None stands for all of them."""
    if not text or text.lower() == "all":
        return None
    calendar = game.variant.calendar
    phase = calendar.find(text, game.position.phase)
    if phase is None:
        raise RefusalError(f"Name a phase, such as {calendar.title(calendar.first)}, or none for all.")
    return phase


def _history_as_njudge(
    transaction: Transaction, reply: Reply, game: Game, steps: list[LogEntry], phase: Phase | None
) -> None:
    """Attach each phase as a file of its own, since mapping tools look for its heading near the top."""
    letters_of_title = "".join(filter(str.isalpha, transaction.config.judge.title))
    judge_code = letters_of_title.upper()[:4].ljust(4, "X")
    # Each report ends by naming the phase after it, and that phase's deadline.
    next_phases = [(entry.data.played.phase, entry.at) for entry in steps[1:]]
    open_phase = (game.position.phase if game.in_play else None, game.deadline)
    for number, (entry, coming) in enumerate(zip(steps, [*next_phases, open_phase], strict=False), 1):
        if phase not in (None, entry.data.played.phase):
            continue
        occasion = njudge.ReportDetails(judge_code, game.name, number, entry.at, *coming)
        text = njudge.report(game.variant, reporting.public(game, entry.data.played), occasion)
        file = Attachment(f"{game.name}.{number:03}.txt", "text/plain", text.encode(), parameters={"charset": "utf-8"})
        reply.enclose(outbox.enclose(transaction, file))
        reply.say(text.rstrip())


@command(
    "SUMMARY [game]",
    example=Example("SUMMARY {game}", Situation.FINISHED, rank=3),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
    only_shows=True,
    about_a_game=True,
    never_talk=True,
)
def summary(request: Request, reply: Reply, name: str | None) -> None:
    """The centre chart, year by year, and who has played."""
    transaction = request.transaction
    game = _require_started(request, name)
    if game.seats_are_secret:
        players = particulars.roster(transaction, game)
    else:
        players = endings.who_played(transaction, game)
    chart = charts.centre_chart(game.variant, play.view(game.variant, game.position, None))
    if not game.in_play:
        reply.say(endings.outcome_in_words(game))
    reply.say(as_text([endings.centres_by_year(transaction, game), chart, players]))


@command("RESEND", in_own_words=InOwnWords.OBEYED, only_shows=True, about_a_game=True, never_talk=True)
def resend(request: Request, reply: Reply) -> None:
    """The last results again, with their map."""
    session = request.transaction.session
    game = _require_started(request)
    reports = history.index(session, game, Topic.REPORT)
    if not reports:
        status.act(request, reply, None)
        return
    last_report = session.get_one(LogEntry, reports[-1][0])
    own_copies = select(Outgoing).where(
        Outgoing.recipient == request.person.address,
        Outgoing.game_id == game.id,
        Outgoing.kind == MailKind.RESULTS,
        Outgoing.written == last_report.at,
    )
    own_copy = session.scalar(own_copies.order_by(Outgoing.id.desc()).limit(1))
    if own_copy:
        reply.say(own_copy.text.rstrip())
        # The calendar entry is left out, since the deadline may have moved.
        reply.enclose(*(each for each in own_copy.enclosures if each.media_type != "text/calendar"))
    else:
        reply.say(as_text(last_report.data.sections))
    reply.say(deadlines.in_words(request.transaction, game, request.person))


@command("RULINGS", in_own_words=InOwnWords.OBEYED, only_shows=True, never_talk=True)
def rulings(request: Request, reply: Reply) -> None:
    """The GM's numbered rulings in this game."""
    game = request.require_game()
    query = select(GameCopy).where(GameCopy.game_id == game.id, GameCopy.column == CopyKind.RULING)
    made = request.transaction.session.scalars(query.order_by(GameCopy.id)).all()
    for ruling in made:
        reply.say(f"{ruling.heading}\n{ruling.text}")
    if not made:
        reply.say("The GM has made no rulings in this game.")
