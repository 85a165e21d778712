"""Who holds each seat once a game is under way: missed moves, standbys and civil disorder."""

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import anonymity, compute, deadlines, history, motions, seasons, stand_ins
from mailgm.club.games.history import Attendee, SeatChange, Seating, Step
from mailgm.club.outbox import Draft, join_paragraphs, keys
from mailgm.parts import waits_for_its_move
from mailgm.reports import charts, receipts
from mailgm.reports.results import as_text
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Arrangements, Game, GameState, Member, MemberKind, Seat
from mailgm.store.log import Topic
from mailgm.store.mail import MailKind
from mailgm.store.people import Person


def name_of(person: Person) -> str:
    """Return the name by which other players know a person. An address is never printed."""
    return person.name or "a player who has given no name"


def first_players(transaction: Transaction, game: Game) -> list[Person]:
    """Return those who began the game. That is all that anyone may know of the players of an anonymous one."""
    people = []
    for entry in history.entries(transaction.session, game, Topic.SEAT):
        if entry.data.why == SeatChange.STARTED and entry.data.person:
            people.append(transaction.session.get_one(Person, entry.data.person))
    return people


def give_seat(
    transaction: Transaction, game: Game, seat: Seat, person: Person | None, why: SeatChange, topic: Topic = Topic.SEAT
) -> None:
    """Give the seat to a person, or to no one, and log that. No mail is sent.

    The old player's orders, votes and keys go with them. A standby who takes over keeps their shadow orders. A change
    that is logged under `Topic.SUCCESSION` is undone by a rollback, and one under `Topic.SEAT` is not.
    """
    for leaving in (seat.player, seat.standby):
        if leaving and leaving is not person:
            keys.revoke(transaction, leaving, game)
    if person and person is seat.standby and seat.shadow:
        seat.sheet = seat.shadow
    else:
        seat.sheet = OrderSheet()
    seat.player = person
    seat.automatic = seat.automatic and person is None
    seat.standby = None
    seat.misses = 0
    seat.shadow = None
    seat.stamps = None
    seat.vote = None
    seat.arrange(Arrangements())
    motions.forget_votes(game, seat)
    seat.waits = False
    seat.used_grace = False
    if person and not game.member(person, MemberKind.PLAYED):
        game.members.append(Member(person=person, standing=MemberKind.PLAYED))
    person_id = person.id if person else None
    history.write(transaction, game, topic, Seating(seat.power, person_id, why.value, game.is_automatic(seat)))


def replace_player(
    transaction: Transaction,
    game: Game,
    seat: Seat,
    why: SeatChange,
    successor: Person | None = None,
    topic: Topic = Topic.SEAT,
) -> None:
    """Take the seat from its player, give it to the successor or else to a standby, and tell everyone.

    A seat that is marked as automatic goes to no standby but the successor.
    """
    leaver = seat.player
    called_standby = seat.standby
    power = game.power_name(seat.power)
    if not seat.automatic:
        successor = successor or called_standby or _next_standby(transaction, game, seat)
    stand_ins.end_proxies(transaction, game, seat, seat.proxies or ())
    give_seat(transaction, game, seat, successor, why, topic)

    news = _who_takes_over(game, seat)
    if leaver:
        news = f"The player of {power} has {why}. {news}"
    history.add_news(transaction, game, news)
    subject = f"a change of player for {power}"
    if leaver and game.settings.anonymous:
        anonymity.tell_of_leaver(transaction, game, leaver, subject, news)
    else:
        if leaver:
            outbox.notify(transaction, [leaver], game, "you no longer play in this game", news)
        concerned = [*deadlines.audience(transaction, game), called_standby]
        others = [person for person in concerned if person and person is not successor]
        outbox.notify(transaction, others, game, subject, news)
    if successor:
        _ask_for_orders(transaction, game, seat, successor, f"You now play {power} in {game.label}.")
    deadlines.wake_if_it_may_run(transaction, game)


def count_misses(transaction: Transaction, game: Game, step: Step) -> list[Person]:
    """Forgive, warn or drop each player after a season of moves, and return those who were dropped."""
    if step.played.phase.kind is not PhaseKind.MOVES:
        return []
    dropped = []
    for seat in game.seats:
        if waits_for_its_move(game.variant, step.played.phase, seat.power):
            continue  # Another's move neither counts against this player nor wipes out a miss.
        attendee = step.seats[seat.power]
        power = game.power_name(seat.power)
        if seat.player and compute.is_dropped(attendee, step.played):
            dropped.append(seat.player)
            _pass_to_standby(transaction, game, seat, attendee)
        elif attendee.missed:
            seat.misses += 1
            news = f"NMR: {power} missed this move. After a second miss in a row, its player is dropped."
            history.add_news(transaction, game, news)
        else:
            if seat.standby:
                thanks = f"{power}'s player is back. Thank you."
                outbox.notify(transaction, [seat.standby], game, "your orders weren't needed", thanks)
                keys.revoke(transaction, seat.standby, game)
                seat.standby = None
            seat.misses = 0
    return dropped


def drop(transaction: Transaction, game: Game, person: Person) -> None:
    """Tell a dropped player, and drop them from their other games if the zine does that."""
    if game.settings.anonymous:
        # They keep their other games, since leaving those at this moment would show which country they had.
        news = f"A player has missed two moves in a row in {game.label}, and has been dropped."
        anonymity.tell_of_leaver(transaction, game, person, "a player is dropped", news)
        return
    text = (
        f"You have missed two moves in a row in {game.label}, so you have been dropped. "
        "If that is wrong, reply with PROTEST and the reason, which goes to the GM."
    )
    outbox.notify(transaction, [person], game, "you have been dropped", text)
    if not transaction.config.judge.drop_from_all_games:
        return
    for other in transaction.games_of(person):
        if other is game or not other.in_play or other.settings.anonymous:
            continue
        seat = other.seat_of(person)
        if seat:
            replace_player(transaction, other, seat, SeatChange.DROPPED_FROM_ZINE)


def call_standbys(transaction: Transaction, game: Game, ask_again: bool = False) -> None:
    """Fill empty seats, and ask for shadow orders wherever a player has missed the last move.

    A standby who has been called already is asked only if `ask_again`, as is right when a new phase opens.
    """
    if not game.in_play:
        return
    # A seat that the GM gave to the automatic player needs a standby least.
    for seat in sorted(game.seats, key=lambda seat: seat.automatic):
        if not _wants_standby(game, seat):
            continue
        if seat.player is None:
            _fill_empty_seat(transaction, game, seat)
        elif seat.standby is None or ask_again:
            _ask_for_shadow_orders(transaction, game, seat)


def why_not_eligible(transaction: Transaction, game: Game, person: Person) -> str | None:
    """Say why the person can't be a standby in this game, or return None if they can."""
    if game.member(person, MemberKind.PLAYED) or game.seat_of(person) or game.member(person, MemberKind.ENTRANT):
        return f"No past or present player of {game.label} can be its standby."
    if person in transaction.gamemasters(game) or game.member(person, MemberKind.SAW_SECRETS):
        return f"The GM of {game.label} can't be its standby."
    return None


def games_wanting_standbys(transaction: Transaction) -> list[Game]:
    """Return the games in play with a seat that needs a standby and has none."""
    short_of_a_player = Seat.player_id.is_(None) | (Seat.misses > 0)
    with_such_a_seat = select(Seat.game_id).where(Seat.standby_id.is_(None), short_of_a_player)
    in_play = Game.state.in_((GameState.RUNNING, GameState.PAUSED))
    candidates = select(Game).where(Game.id.in_(with_such_a_seat), in_play, ~Game.practice).order_by(Game.id)
    return [game for game in transaction.session.scalars(candidates) if _lacks_a_standby(game)]


def _lacks_a_standby(game: Game) -> bool:
    return any(_wants_standby(game, seat) and not seat.standby for seat in game.seats)


def _wants_standby(game: Game, seat: Seat) -> bool:
    if game.practice:
        return False
    return (seat.player is None or seat.misses > 0) and game.survives(seat.power)


def _pass_to_standby(transaction: Transaction, game: Game, seat: Seat, attendee: Attendee) -> None:
    news = f"The player of {game.power_name(seat.power)} has missed two moves in a row, and is dropped."
    if compute.has_orders(attendee.shadow):
        news += " The standby's orders were used."
    give_seat(transaction, game, seat, seat.standby, SeatChange.DROPPED, Topic.SUCCESSION)
    history.add_news(transaction, game, f"{news} {_who_takes_over(game, seat)}")


def _fill_empty_seat(transaction: Transaction, game: Game, seat: Seat) -> None:
    standby = _next_standby(transaction, game, seat)
    if standby:
        # If missed moves emptied the seat, then rolling those moves back must undo this change too.
        topic = _topic_of_last_change(transaction, game, seat)
        replace_player(transaction, game, seat, SeatChange.LEFT, standby, topic)


def _topic_of_last_change(transaction: Transaction, game: Game, seat: Seat) -> Topic:
    for entry in reversed(history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION)):
        if entry.data.power == seat.power:
            return entry.topic
    return Topic.SEAT


def _ask_for_shadow_orders(transaction: Transaction, game: Game, seat: Seat) -> None:
    seat.standby = seat.standby or _next_standby(transaction, game, seat)
    phase = game.position.phase
    if seat.standby and seasons.wants_moves(game) and not waits_for_its_move(game.variant, phase, seat.power):
        opening = (
            f"{game.power_name(seat.power)} missed the last move in {game.label}. "
            "Please reply with shadow orders for it. "
            "If its player misses this move too, your orders are used and the seat is yours."
        )
        _ask_for_orders(transaction, game, seat, seat.standby, opening)


def _next_standby(transaction: Transaction, game: Game, seat: Seat) -> Person | None:
    if not game.survives(seat.power):
        return None
    for person in _eligible_standbys(transaction, game):
        if not game.shadowed_by(person):
            return person
    return None


def _eligible_standbys(transaction: Transaction, game: Game) -> list[Person]:
    """Return the game's own standbys and then the zine's, with the longest waiting first."""
    any_game = select(Member).where(Member.game_id.is_(None), Member.standing == MemberKind.STANDBY).order_by(Member.id)
    for_any_game = [member.person for member in transaction.session.scalars(any_game)]
    volunteers = [*game.people(MemberKind.STANDBY), *for_any_game]
    return [person for person in volunteers if not why_not_eligible(transaction, game, person)]


def _who_takes_over(game: Game, seat: Seat) -> str:
    power = game.power_name(seat.power)
    if game.is_automatic(seat):
        return f"The automatic player plays {power} until a standby takes it."
    if seat.player is None:
        return f"{power} is in civil disorder until a standby takes it."
    if seat.player.name and not game.settings.anonymous:
        return f"{seat.player.name} takes over {power}."
    return f"A new player takes over {power}."


def _ask_for_orders(transaction: Transaction, game: Game, seat: Seat, person: Person, opening: str) -> None:
    """Send a seat's new player, or its standby, all that they need to write its orders."""
    if game.settings.anonymous:
        _call_every_standby(transaction, game, seat, person)
        return
    variant = game.variant
    if seat.player is person:
        subject = "you have a seat"
        position = play.view(variant, game.position, seat.power)
    else:
        # A standby may never get the seat, so they aren't shown its secrets.
        subject = "shadow orders wanted"
        position = play.view(variant, game.position, None)
    text = join_paragraphs(
        opening,
        receipts.still_to_order(variant, position, seat.power, ()),
        seasons.also_due(game, position, seat.power, OrderSheet()),
        "\n".join(receipts.briefings(variant, position, seat.power, ())),
        as_text([charts.units_section(variant, position), charts.centre_chart(variant, position)]),
        deadlines.in_words(transaction, game, person),
    )
    enclosures = deadlines.as_calendar_entry(transaction, game)
    outbox.send(transaction, person, Draft(MailKind.NOTICE, f"{game.label}: {subject}", text, game, enclosures))


def _call_every_standby(transaction: Transaction, game: Game, seat: Seat, chosen: Person) -> None:
    wanted = "a new player" if seat.player is chosen else "shadow orders, which count if its player misses again"
    text = (
        f"{game.power_name(seat.power)} needs {wanted}. Every standby is sent this mail, so that it proves "
        "nothing. Reply ORDERS to learn whether you are the one."
    )
    readers = anonymity.in_address_order([chosen, *_eligible_standbys(transaction, game)])
    deadlines.announce(transaction, game, "a standby is called", text, readers)
