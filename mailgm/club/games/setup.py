"""A game before its first turn: making it, changing its rules, filling it, and starting it."""

import secrets
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import allotment, automatic, cycle, deadlines, history, seats, settings, start_notice
from mailgm.club.games.history import Edit, SeatChange
from mailgm.parts import is_by_hand, load_variant
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, GameState, MemberKind, Seat
from mailgm.store.log import Topic
from mailgm.store.people import Person

NO_OPENINGS = "No game needs players now."


def create(transaction: Transaction, name: str, variant: Variant, gm: Person) -> Game:
    """Make a game with empty seats and a secret seed."""
    seed = secrets.token_hex(16)
    game = Game(name=name, created=transaction.now, gm=gm, seed=seed, position=play.opening(variant, seed))
    game.settings = settings.defaults(variant, transaction.zone(gm))
    timetable = cycle.zine_timetable(transaction)
    if timetable and "schedule" not in variant.settings:
        cycle.follow_zine(game, timetable)
    game.seats = [_empty_seat(power) for power in sorted(variant.seats)]
    game.play_by(transaction.session, variant.data)
    transaction.session.add(game)
    transaction.session.flush()
    return game


def change_rules(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    """Have the game played by this variant data from now on. Raises VariantError.

    Before the start, the seats follow the new data. So does the opening position, unless the GM has edited it and the
    powers are the same.
    """
    variant = load_variant(data)
    powers = set(variant.seats)
    was_edited = game.position != play.opening(game.variant, game.seed)
    new_opening = play.opening(variant, game.seed)
    taken = {seat.power for seat in game.seats if seat.player}
    if len(entered(game)) > len(powers - set(automatic.powers(game))) or not taken <= powers:
        raise VariantError("", "would leave someone who has entered the game without a seat.")
    game.play_by(transaction.session, data)
    if game.state is not GameState.FORMING:
        return
    old_seats = {seat.power: seat for seat in game.seats}
    game.seats = [old_seats.get(power) or _empty_seat(power) for power in sorted(powers)]
    if not was_edited or old_seats.keys() != powers:
        game.position = new_opening


def set_position(transaction: Transaction, game: Game, position: Position) -> None:
    """Put a whole new position in place of the game's. Raises ValueError."""
    is_forming = game.state is GameState.FORMING
    if position.ending or (is_forming and play.is_idle(game.variant, position)):
        raise ValueError(f"No one has anything to order in {game.variant.calendar.title(position.phase)}.")
    game.position = position
    if not is_forming:
        edit = Edit("The position was changed when the game was imported.", position)
        history.write(transaction, game, Topic.EDIT, edit)


def name_country(transaction: Transaction, game: Game, power: str, name: str) -> None:
    """Give a power a new name, in this game's own copy of the variant."""
    data = game.variant.data
    renamed = {**data["powers"][power], "name": name, "adjective": name}
    powers = {**data["powers"], power: renamed}
    game.play_by(transaction.session, {**data, "powers": powers})


def entered(game: Game) -> list[Person]:
    """Return those who have a seat in the game, and those who will be given one when it starts."""
    return [*game.players, *game.people(MemberKind.ENTRANT)]


def wanted(game: Game) -> int:
    """Return how many more players the game needs."""
    return len(game.seats) - len(entered(game)) - len(automatic.powers(game))


def games_wanting_players(transaction: Transaction) -> list[Game]:
    """Return the forming games that have room, oldest first."""
    forming = select(Game).where(Game.state == GameState.FORMING).order_by(Game.id)
    games = transaction.session.scalars(forming.options(selectinload(Game.seats), selectinload(Game.members)))
    return [game for game in games if wanted(game) > 0]


def openings(transaction: Transaction) -> list[str]:
    """Return a line for each game that needs players, with who has signed up, and for each that needs a standby."""
    lines = []
    for game in games_wanting_players(transaction):
        needed = wanted(game)
        line = f"{game.heading} ({game.variant.name}) needs {needed} more."
        names = sorted(seats.name_of(person) for person in entered(game))
        if names:
            line += f" Signed up: {', '.join(names)}."
        if game.settings.approval:
            line += " Entry is by the GM's approval."
        lines.append(f"{line} Say JOIN {game.name}")
    for game in seats.games_wanting_standbys(transaction):
        lines.append(f"{game.label} ({game.variant.name}) needs a standby. Say STANDBY {game.name}")
    return lines


def why_not_start(transaction: Transaction, game: Game, with_auto: bool = False) -> str | None:
    """Say why the game can't start yet, or return None if it can. `with_auto`, empty seats are no reason."""
    if not game.seats:
        return "The game has no seats. SEATS and a list of names gives it some."
    needed = wanted(game)
    if needed > 0 and not with_auto:
        why = f"The game needs {needed} more."
        empty = [game.power_name(seat.power) for seat in game.seats if seat.is_free]
        # Those who have joined get their powers only at the start, so until then it isn't known which will be empty.
        if len(empty) == needed:
            why += f" No player is seated for {', '.join(empty)}."
        if not is_by_hand(game.variant):
            why += " START WITH AUTO gives the empty seats to the automatic player."
        return why
    players = entered(game)
    if all(gm in players for gm in transaction.gamemasters(game)):
        return "The GM plays in this game, so it needs a guest GM first. PROMOTE and an address gives it one."
    return None


def start_if_full(transaction: Transaction, game: Game) -> None:
    """Start the game at the end of the transaction, if it is full by then.

    It waits so that the rest of the last entrant's letter, with their preferences, counts.
    """

    def try_to_start() -> None:
        if game.state is not GameState.FORMING or wanted(game) > 0:
            return
        why = why_not_start(transaction, game)
        if why:
            outbox.notify(transaction, transaction.gamemasters(game), game, "the game is full, but can't start", why)
        else:
            start(transaction, game)

    transaction.defer(Job.START_IF_FULL, game, try_to_start)


def start(transaction: Transaction, game: Game) -> None:
    """Seat the entrants and open the first phase. Everyone is told at the end of the transaction.

    Any seat that is left over goes to the automatic player.
    """
    _seat_entrants(game)
    for seat in game.seats:
        seat.automatic = seat.player is None
    game.state = GameState.RUNNING
    _turn_away_applicants(transaction, game)
    history.write(transaction, game, Topic.START, game.position)
    for seat in game.seats:
        seats.give_seat(transaction, game, seat, seat.player, SeatChange.STARTED)
    for member in game.members:
        own_seat = game.seat_of(member.person)
        if member.country and own_seat:
            name_country(transaction, game, own_seat.power, member.country)

    # The GM may have chosen the first deadline while the game was forming. It stands unless it has passed.
    chosen = game.deadline
    if chosen and chosen <= transaction.now:
        chosen = None
    game.deadline = None
    deadlines.open_phase(transaction, game, chosen)
    transaction.defer(Job.ANNOUNCE_START, game, lambda: start_notice.send_to_all(transaction, game))


def _empty_seat(power: str) -> Seat:
    return Seat(power=power, sheet=OrderSheet(), automatic=False)


def _seat_entrants(game: Game) -> None:
    entrants = [member for member in game.members if member.standing is MemberKind.ENTRANT]
    free_powers = [seat.power for seat in game.seats if seat.is_free]
    preferences = [member.preferences for member in entrants]
    allotted = allotment.allot(preferences, free_powers, game.seed)
    for member, power in zip(entrants, allotted, strict=True):
        game.seat(power).player = member.person
        member.standing = MemberKind.PLAYED


def _turn_away_applicants(transaction: Transaction, game: Game) -> None:
    text = f"The game {game.label} has begun without you. STANDBY {game.name} offers to fill an empty seat."
    outbox.notify(transaction, game.people(MemberKind.APPLICANT), game, "the game is full", text)
    game.members = [
        member for member in game.members if member.standing not in (MemberKind.APPLICANT, MemberKind.INVITED)
    ]
