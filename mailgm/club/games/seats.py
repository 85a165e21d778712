"""Who holds each seat once a game is under way: missed moves, standbys and civil disorder."""

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import anonymity, compute, deadlines, history
from mailgm.club.games.history import SeatChange, Seating, Step
from mailgm.club.outbox import Draft, keys
from mailgm.reports import charts, receipts
from mailgm.reports.results import as_text
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, GameState, Member, Seat, Standing
from mailgm.store.log import Topic
from mailgm.store.mail import Kind
from mailgm.store.people import Person


def name_of(person: Person) -> str:
    """A person as the table knows them. An address is never printed."""
    return person.name or "a player who has given no name"


def give_seat(
    transaction: Transaction, game: Game, seat: Seat, person: Person | None, why: SeatChange, topic: Topic = Topic.SEAT
) -> None:
    """The old player's orders, votes and keys go with them."""
    for leaving in filter(None, (seat.player, seat.standby)):
        if leaving is not person:
            keys.revoke(transaction, leaving, game)
    seat.sheet = (seat.shadow if person and person is seat.standby else None) or OrderSheet()
    seat.player, seat.standby, seat.misses, seat.shadow, seat.stamps = person, None, 0, None, None
    seat.vote, seat.ballot, seat.waits, seat.used_grace = None, None, False, False
    if person and not game.member(person, Standing.PLAYED):
        game.members.append(Member(person=person, standing=Standing.PLAYED))
    history.write(transaction, game, topic, Seating(seat.power, person.id if person else None, why.value))


def replace_player(
    transaction: Transaction,
    game: Game,
    seat: Seat,
    why: SeatChange,
    successor: Person | None = None,
    topic: Topic = Topic.SEAT,
) -> None:
    """Take the seat from its player, and tell them and the table. `why` ends "The player of France has ..."."""
    leaving, power = seat.player, game.power_name(seat.power)
    successor, shadowing = successor or seat.standby or _next_standby(transaction, game, seat), seat.standby
    give_seat(transaction, game, seat, successor, why, topic)
    news = (f"The player of {power} has {why}. " if leaving else "") + _succession(game, seat)
    history.add_news(transaction, game, news)
    subject = f"a change of player for {power}"
    if leaving and game.settings.anonymous:
        anonymity.tell_of_leaver(transaction, game, leaving, subject, news)
    else:
        if leaving:
            outbox.notify(transaction, [leaving], game, "you no longer play in this game", news)
        others = [
            person
            for person in (*deadlines.audience(transaction, game), shadowing)
            if person and person is not successor
        ]
        outbox.notify(transaction, others, game, subject, news)
    if successor:
        _welcome(transaction, game, seat, successor, f"You now play {power} in {game.name}.")
    deadlines.wake_if_it_may_run(transaction, game)


def count_misses(transaction: Transaction, game: Game, step: Step) -> list[Person]:
    """After a season of moves: forgive, warn or drop each player. Returns those who were dropped."""
    dropped = []
    for seat in game.seats if step.played.phase.kind is PhaseKind.MOVES else ():
        attendee, power = step.seats[seat.power], game.power_name(seat.power)
        if seat.player and compute.is_dropped(attendee, step.played):
            dropped.append(seat.player)
            used = " The standby's orders were used." if compute.has_orders(seat.shadow) else ""
            give_seat(transaction, game, seat, seat.standby, SeatChange.DROPPED, Topic.SUCCESSION)
            news = (
                f"The player of {power} has missed two moves in a row, and is dropped.{used} {_succession(game, seat)}"
            )
            history.add_news(transaction, game, news)
        elif attendee.missed:
            seat.misses += 1
            history.add_news(
                transaction,
                game,
                f"NMR: {power} missed this move. After a second miss in a row, its player is dropped.",
            )
        elif seat.standby:
            outbox.notify(
                transaction, [seat.standby], game, "your orders weren't needed", f"{power}'s player is back. Thank you."
            )
            keys.revoke(transaction, seat.standby, game)
            seat.misses, seat.standby = 0, None
        else:
            seat.misses = 0
    return dropped


def drop(transaction: Transaction, game: Game, person: Person) -> None:
    """Tell a dropped player, and drop them from their other games if the zine does that."""
    if game.settings.anonymous:
        # Leaving their other games at this moment would show which country they had.
        news = f"A player has missed two moves in a row in {game.name}, and has been dropped."
        anonymity.tell_of_leaver(transaction, game, person, "a player is dropped", news)
        return
    text = (
        f"You have missed two moves in a row in {game.name}, so you have been dropped. "
        "If that is wrong, reply with PROTEST and the reason, which goes to the GM."
    )
    outbox.notify(transaction, [person], game, "you have been dropped", text)
    for other in transaction.games_of(person) if transaction.config.judge.drop_from_all_games else ():
        if other is not game and other.in_play and not other.settings.anonymous and (seat := other.seat_of(person)):
            replace_player(transaction, other, seat, SeatChange.DROPPED_FROM_ZINE)


def call_standbys(transaction: Transaction, game: Game, ask_again: bool = False) -> None:
    """Fill empty seats, and ask for shadow orders wherever a player has missed the last move."""
    for seat in game.seats if game.in_play else ():
        if not _wants_standby(game, seat):
            continue
        if seat.player is None:
            if standby := _next_standby(transaction, game, seat):
                replace_player(transaction, game, seat, SeatChange.LEFT, standby, _last_change(transaction, game, seat))
        elif seat.standby is None or ask_again:
            seat.standby = seat.standby or _next_standby(transaction, game, seat)
            if seat.standby and game.position.phase.kind is PhaseKind.MOVES:
                ask = (
                    f"{game.power_name(seat.power)} missed the last move in {game.name}. "
                    "Please reply with shadow orders for it. "
                    "If its player misses this move too, your orders are used and the seat is yours."
                )
                _welcome(transaction, game, seat, seat.standby, ask)


def why_not_eligible(transaction: Transaction, game: Game, person: Person) -> str | None:
    if game.member(person, Standing.PLAYED) or game.seat_of(person) or game.member(person, Standing.ENTRANT):
        return f"No past or present player of {game.name} can be its standby."
    return f"The GM of {game.name} can't be its standby." if person in transaction.gamemasters(game) else None


def games_wanting_standbys(transaction: Transaction) -> list[Game]:
    wanting = select(Seat.game_id).where(Seat.standby_id.is_(None), Seat.player_id.is_(None) | (Seat.misses > 0))
    in_play = Game.state.in_((GameState.RUNNING, GameState.PAUSED))
    games = transaction.session.scalars(select(Game).where(Game.id.in_(wanting), in_play).order_by(Game.id))
    return [game for game in games if any(_wants_standby(game, seat) and not seat.standby for seat in game.seats)]


def _last_change(transaction: Transaction, game: Game, seat: Seat) -> Topic:
    """Filling a seat that missed moves emptied comes of those moves too, so their rollback undoes it."""
    changes = history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION)
    return next((entry.topic for entry in reversed(changes) if entry.data.power == seat.power), Topic.SEAT)


def _wants_standby(game: Game, seat: Seat) -> bool:
    return (seat.player is None or seat.misses > 0) and game.position.survives(seat.power)


def _next_standby(transaction: Transaction, game: Game, seat: Seat) -> Person | None:
    """The game's own standbys come before the zine's, and the longest waiting first."""
    if not game.position.survives(seat.power):
        return None
    return next((person for person in _standbys(transaction, game) if not game.shadowed_by(person)), None)


def _standbys(transaction: Transaction, game: Game) -> list[Person]:
    anywhere = select(Member).where(Member.game_id.is_(None), Member.standing == Standing.STANDBY).order_by(Member.id)
    offers = [*game.people(Standing.STANDBY), *(member.person for member in transaction.session.scalars(anywhere))]
    return [person for person in offers if not why_not_eligible(transaction, game, person)]


def _succession(game: Game, seat: Seat) -> str:
    power = game.power_name(seat.power)
    if seat.player is None:
        return f"{power} is in civil disorder until a standby takes it."
    named = seat.player.name and not game.settings.anonymous
    return f"{seat.player.name if named else 'A new player'} takes over {power}."


def _welcome(transaction: Transaction, game: Game, seat: Seat, person: Person, opening: str) -> None:
    if game.settings.anonymous:
        wanted = "a new player" if seat.player is person else "shadow orders, which count if its player misses again"
        call = (
            f"{game.power_name(seat.power)} needs {wanted}. Every standby is sent this mail, so that it proves "
            "nothing. Reply ORDERS to learn whether you are the one."
        )
        called = sorted({person, *_standbys(transaction, game)}, key=lambda each: each.address)
        deadlines.announce(transaction, game, "a standby is called", call, called)
        return
    variant = game.variant
    position = play.view(variant, game.position, seat.power if seat.player is person else None)
    paragraphs = [
        opening,
        receipts.still_to_order(variant, position, seat.power, ()),
        "\n".join(receipts.briefings(variant, position, seat.power, ())),
        as_text([charts.units_section(variant, position), charts.centre_chart(variant, position)]),
        deadlines.in_words(transaction, game, person),
    ]
    subject = f"{game.name}: " + ("you have a seat" if seat.player is person else "shadow orders wanted")
    text = "\n\n".join(filter(None, paragraphs))
    outbox.send(
        transaction, person, Draft(Kind.NOTICE, subject, text, game, deadlines.as_calendar_entry(transaction, game))
    )
