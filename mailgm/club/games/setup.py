"""A game before its first turn: making it, changing its rules, filling it, and starting it."""

import hashlib
import secrets
from collections.abc import Mapping
from random import Random
from typing import Any

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import allotment, deadlines, history, maps, settings
from mailgm.club.games import seats as seating
from mailgm.club.games.history import SeatChange
from mailgm.club.outbox import Draft
from mailgm.parts import load_variant
from mailgm.reports import charts, receipts
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, GameState, Seat, Standing
from mailgm.store.log import Topic, Zine
from mailgm.store.mail import Enclosure, Kind
from mailgm.store.people import Person


def create(transaction: Transaction, name: str, variant: Variant, gm: Person) -> Game:
    seed = secrets.token_hex(16)
    game = Game(name=name, created=transaction.now, gm=gm, seed=seed, position=play.opening(variant, seed))
    game.settings = settings.defaults(variant, transaction.zone(gm))
    game.seats = [Seat(power=power, sheet=OrderSheet()) for power in sorted(variant.played_powers)]
    game.play_by(transaction.session, variant.data)
    transaction.session.add(game)
    transaction.session.flush()
    return game


def change_rules(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    """Before the start, the opening position and the seats follow the new data unless the position has been edited."""
    variant, edited = load_variant(data), game.position != play.opening(game.variant, game.seed)
    opening, seated = play.opening(variant, game.seed), {seat.power for seat in game.seats if seat.player}
    entered = len(seated) + len(game.people(Standing.ENTRANT))
    if entered > len(variant.played_powers) or not seated <= set(variant.played_powers):
        raise VariantError("", "would leave someone who has entered the game without a seat.")
    game.play_by(transaction.session, data)
    if game.state is GameState.FORMING:
        seats = {seat.power: seat for seat in game.seats}
        game.seats = [
            seats.get(power) or Seat(power=power, sheet=OrderSheet()) for power in sorted(variant.played_powers)
        ]
        game.position = game.position if edited and seats.keys() == set(variant.played_powers) else opening


def set_position(transaction: Transaction, game: Game, position: Position) -> None:
    """Put a whole new position in place of the game's. Raises ValueError."""
    if position.ending or (game.state is GameState.FORMING and play.is_idle(game.variant, position)):
        raise ValueError(f"No one has anything to order in {game.variant.calendar.title(position.phase)}.")
    game.position = position
    if game.state is not GameState.FORMING:
        history.write(
            transaction,
            game,
            Topic.EDIT,
            history.Edit("The position was changed when the game was imported.", position),
        )


def name_country(transaction: Transaction, game: Game, power: str, name: str) -> None:
    data = game.variant.data
    powers = {**data["powers"], power: {**data["powers"][power], "name": name, "adjective": name}}
    game.play_by(transaction.session, {**data, "powers": powers})


def seed_hash(game: Game) -> str:
    return hashlib.sha256(game.seed.encode()).hexdigest()


def wanted(game: Game) -> int:
    """How many more players the game needs."""
    return sum(seat.player is None for seat in game.seats) - len(game.people(Standing.ENTRANT))


def openings(transaction: Transaction) -> list[str]:
    """A line for each game that needs players, with who has signed up, and for each that needs a standby."""
    lines = []
    for game in transaction.session.scalars(select(Game).where(Game.state == GameState.FORMING).order_by(Game.id)):
        entered = sorted(map(seating.name_of, [*game.players, *game.people(Standing.ENTRANT)]))
        so_far = f" Signed up: {', '.join(entered)}." if entered else ""
        approval = " Entry is by the GM's approval." if game.settings.approval else ""
        if (short := wanted(game)) > 0:
            lines.append(
                f"{game.name} ({game.variant.name}) needs {short} more.{so_far}{approval} Say JOIN {game.name}"
            )
    wanting = seating.games_wanting_standbys(transaction)
    return lines + [f"{game.name} ({game.variant.name}) needs a standby. Say STANDBY {game.name}" for game in wanting]


def house_rules(transaction: Transaction) -> list[Section]:
    text = transaction.session.get_one(Zine, 1).house_rules
    return [Section("House rules", text)] if text else []


def why_not_start(transaction: Transaction, game: Game) -> str | None:
    if not game.seats:
        return "The game has no seats. SEATS and a list of names gives it some."
    if (short := wanted(game)) > 0:
        empty = ", ".join(game.power_name(seat.power) for seat in game.seats if seat.player is None)
        return f"The game needs {short} more. No player is seated for {empty}."
    entered = [*game.players, *game.people(Standing.ENTRANT)]
    if all(gm in entered for gm in transaction.gamemasters(game)):
        return "The GM plays in this game, so it needs a guest GM first. PROMOTE and an address gives it one."
    return None


def start_if_full(transaction: Transaction, game: Game) -> None:
    """Last of all, so that the rest of the last entrant's letter, with their preferences, counts."""

    def try_to_start() -> None:
        if game.state is not GameState.FORMING or wanted(game) > 0:
            return
        if why := why_not_start(transaction, game):
            outbox.notify(transaction, transaction.gamemasters(game), game, "the game is full, but can't start", why)
        else:
            start(transaction, game)

    transaction.defer(Job.START_IF_FULL, game, try_to_start)


def start(transaction: Transaction, game: Game) -> None:
    entrants = [member for member in game.members if member.standing is Standing.ENTRANT]
    free = [seat.power for seat in game.seats if seat.player is None]
    wishes = [member.preferences for member in entrants]
    for member, power in zip(entrants, allotment.allot(wishes, free, game.seed), strict=True):
        game.seat(power).player, member.standing = member.person, Standing.PLAYED
    game.state = GameState.RUNNING
    turned_away = f"The game {game.name} has begun without you. STANDBY {game.name} offers to fill an empty seat."
    outbox.notify(transaction, game.people(Standing.APPLICANT), game, "the game is full", turned_away)
    game.members = [member for member in game.members if member.standing not in (Standing.APPLICANT, Standing.INVITED)]
    history.write(transaction, game, Topic.START, game.position)
    for seat in game.seats:
        seating.give_seat(transaction, game, seat, seat.player, SeatChange.STARTED)
    for member in game.members:
        if member.country and (seat_taken := game.seat_of(member.person)):
            name_country(transaction, game, seat_taken.power, member.country)
    chosen, game.deadline = game.deadline, None
    deadlines.open_phase(transaction, game, chosen if chosen and chosen > transaction.now else None)
    transaction.defer(Job.ANNOUNCE_START, game, lambda: _send_notices(transaction, game))


def roster(transaction: Transaction, game: Game) -> Section:
    """An anonymous game lists only who began it, since a newcomer's name would show who took the empty seat."""
    if not game.settings.anonymous:
        seats = ((game.power_name(seat.power), seat.player) for seat in game.seats)
        lines = [f"{power}: {seating.name_of(player) if player else 'no player'}" for power, player in seats]
        return Section("Players", "\n".join(lines))
    began = [
        entry.data.person
        for entry in history.entries(transaction.session, game, Topic.SEAT)
        if entry.data.why == SeatChange.STARTED
    ]
    people = [transaction.session.get_one(Person, number) for number in began] or game.players
    return Section("Players, in no order", "\n".join(sorted(person.name or person.address for person in people)))


def _send_notices(transaction: Transaction, game: Game) -> None:
    variant = game.variant
    public = play.view(variant, game.position, None)
    sections = [
        roster(transaction, game),
        charts.units_section(variant, public) if public.units else charts.centre_chart(variant, public),
        Section("How this game is run", "\n".join(settings.in_words(game))),
        *house_rules(transaction),
        Section(
            "The seed",
            "All chance in this game comes from a secret seed, published at the end. "
            f"Its SHA-256 is\n{seed_hash(game)}",
        ),
    ]
    enclosures = [*maps.map_of(transaction, game, public), *deadlines.as_calendar_entry(transaction, game)]
    for person in deadlines.audience(transaction, game):
        seat = game.seat_of(person)
        if seat and game.settings.anonymous:
            for number, power in enumerate(_shuffled_powers(game, person, seat.power), 1):
                which = (
                    f"This is notice {number} of {len(game.seats)}. "
                    "The real one has the number that you chose. If you chose none, reply ORDERS to learn your country."
                )
                _notice(
                    transaction, game, person, power, [Section("Which notice is real", which), *sections], enclosures
                )
        else:
            _notice(transaction, game, person, seat.power if seat else None, sections, enclosures)


def _shuffled_powers(game: Game, person: Person, own: str) -> list[str]:
    """Shuffled by no seed that is ever published, with the real power at the player's chosen number."""
    others = [seat.power for seat in game.seats if seat.power != own]
    Random(secrets.token_hex()).shuffle(others)
    chosen = (member.number for member in game.members if member.person is person and member.number)
    number = next(chosen, 1 + secrets.randbelow(len(game.seats)))
    return [*others[: number - 1], own, *others[number - 1 :]]


def _notice(
    transaction: Transaction,
    game: Game,
    person: Person,
    power: str | None,
    sections: list[Section],
    enclosures: list[Enclosure],
) -> None:
    variant, paragraphs = game.variant, [f"The game {game.name} ({game.variant.name}) has begun."]
    if power:
        position = play.view(variant, game.position, power)
        paragraphs = [
            f"{paragraphs[0]} You play {game.power_name(power)}.",
            f"Reply to this mail with your orders for {game.phase_title}, in your own words. You will get a receipt. "
            "HELP lists what else you can say, and RULES gives this game's rules.",
            "Until then, NAME COUNTRY and a name renames your country." if game.settings.named_countries else "",
            receipts.still_to_order(variant, position, power, ()),
            "\n".join(receipts.briefings(variant, position, power, ())),
        ]
    text = "\n\n".join(filter(None, [*paragraphs, deadlines.in_words(transaction, game, person), as_text(sections)]))
    subject = f"{game.name}: the game has begun" + (f", and you play {game.power_name(power)}" if power else "")
    outbox.send(transaction, person, Draft(Kind.NOTICE, subject, text, game, enclosures))
