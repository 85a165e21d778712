"""A game before its first turn: making it, changing its rules, filling it, and starting it."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from random import Random
from typing import Any

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import allotment, automatic, cycle, deadlines, history, maps, orders_link, seats, settings
from mailgm.club.games.history import Edit, SeatChange
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.parts import is_by_hand, load_variant, waits_for_its_move
from mailgm.reports import charts, legal_moves, receipts
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, GameState, MemberKind, Seat
from mailgm.store.log import JudgeRow, Topic
from mailgm.store.mail import Enclosure, MailKind
from mailgm.store.people import Person

NO_OPENINGS = "No game needs players now."

_IN_BRIEF = re.compile(r"^## In brief\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)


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


def seed_hash(game: Game) -> str:
    """Return the hash that is published at the start, so that players can check at the end that the seed was kept."""
    return hashlib.sha256(game.seed.encode()).hexdigest()


def entered(game: Game) -> list[Person]:
    """Return those who have a seat in the game, and those who will be given one when it starts."""
    return [*game.players, *game.people(MemberKind.ENTRANT)]


def wanted(game: Game) -> int:
    """Return how many more players the game needs."""
    return len(game.seats) - len(entered(game)) - len(automatic.powers(game))


def games_wanting_players(transaction: Transaction) -> list[Game]:
    """Return the forming games that have room, oldest first."""
    forming = select(Game).where(Game.state == GameState.FORMING).order_by(Game.id)
    return [game for game in transaction.session.scalars(forming) if wanted(game) > 0]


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


def house_rules(transaction: Transaction) -> list[Section]:
    """Return the zine's house rules as a list of one section, or of none."""
    text = transaction.session.get_one(JudgeRow, 1).house_rules
    return [Section("House rules", text)] if text else []


def how_it_is_run(transaction: Transaction, game: Game) -> list[Section]:
    """Return the settings that aren't at their default as a list of one section, or of none."""
    try:
        original = transaction.services.library.by_id(game.variant.id)
    except (ValueError, VariantError):
        original = None  # The host has removed or broken the variant since the game was made.
    lines = settings.unusual_in_words(game, original)
    return [Section("How this game is run", "\n".join(lines))] if lines else []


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
    transaction.defer(Job.ANNOUNCE_START, game, lambda: _announce_start(transaction, game))


def roster(transaction: Transaction, game: Game) -> Section:
    """List the game's players, with their powers unless the game is anonymous."""
    if game.settings.anonymous:
        return _anonymous_roster(transaction, game)
    lines = []
    for seat in game.seats:
        name = seats.name_of(seat.player) if seat.player else "no player"
        if game.is_automatic(seat):
            name = automatic.NAME
        lines.append(f"{game.power_name(seat.power)}: {name}")
    return Section("Players", "\n".join(lines))


def addresses(game: Game, reader: Person) -> Section:
    """List the players' addresses, if the game shares them and the reader is one of its players."""
    is_shared = game.settings.open_addresses and not game.settings.anonymous and reader in game.players
    seated = [(seat.power, seat.player) for seat in game.seats if seat.player and is_shared]
    return Section("Addresses", "\n".join(f"{game.power_name(power)}: {player.address}" for power, player in seated))


def has_moved_in(game: Game, opening: Position) -> bool:
    """Say whether a game that started here from this position had been played for a while elsewhere."""
    return opening.phase > game.variant.calendar.first


def title_of_start(game: Game, opening: Position) -> str:
    """Word the heading under which an issue announces the game."""
    if has_moved_in(game, opening):
        return f"The game goes on here, from {game.variant.calendar.title(opening.phase)}"
    return "The game begins"


def _anonymous_roster(transaction: Transaction, game: Game) -> Section:
    """List only those who began the game, since a newcomer's name would show who took the empty seat."""
    people = []
    for entry in history.entries(transaction.session, game, Topic.SEAT):
        if entry.data.why == SeatChange.STARTED and entry.data.person:
            people.append(transaction.session.get_one(Person, entry.data.person))
    names = sorted(person.name or person.address for person in people or game.players)
    its_powers = automatic.in_words(game, automatic.powers(game))
    return Section("Players, in no order", join_paragraphs("\n".join(names), its_powers))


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


def _announce_start(transaction: Transaction, game: Game) -> None:
    public = play.view(game.variant, game.position, None)
    sections = _start_sections(transaction, game, public)
    enclosures = [*maps.map_of(transaction, game, public), *deadlines.as_calendar_entry(transaction, game)]
    for person in deadlines.audience(transaction, game):
        seat = game.seat_of(person)
        if seat is None:
            _send_start_notice(transaction, game, person, None, sections, enclosures)
        elif not game.settings.anonymous:
            _send_start_notice(transaction, game, person, seat.power, sections, enclosures)
        else:
            # One notice that named a country could be forwarded as proof. So the player gets a notice for each.
            for number, power in enumerate(_shuffled_powers(game, person, seat.power), 1):
                with_number = [_which_notice_is_real(game, number), *sections]
                _send_start_notice(transaction, game, person, power, with_number, enclosures)


def _start_sections(transaction: Transaction, game: Game, public: Position) -> list[Section]:
    variant = game.variant
    board = charts.units_section(variant, public) if public.units else charts.centre_chart(variant, public)
    seed = f"All chance in this game comes from a secret seed, published at the end. Its SHA-256 is\n{seed_hash(game)}"
    return [
        _rules_in_brief(variant),
        roster(transaction, game),
        board,
        *how_it_is_run(transaction, game),
        *house_rules(transaction),
        Section("The seed", seed),
    ]


def _rules_in_brief(variant: Variant) -> Section:
    """Take the "In brief" section of the variant's rules sheet, or if it has none, its summary."""
    found = _IN_BRIEF.search(variant.sheet)
    brief = " ".join(found[1].split()) if found else variant.summary
    return Section("The rules in brief", f"{brief} RULES gives them in full.".strip())


def _which_notice_is_real(game: Game, number: int) -> Section:
    text = (
        f"This is notice {number} of {len(game.seats)}. "
        "The real one has the number that you chose. If you chose none, reply ORDERS to learn your country."
    )
    return Section("Which notice is real", text)


def _shuffled_powers(game: Game, person: Person, own: str) -> list[str]:
    """Return all of the powers in a random order, with the player's own at the number that they chose.

    The game's seed isn't used, because that is published in the end.
    """
    powers = [seat.power for seat in game.seats if seat.power != own]
    Random(secrets.token_hex()).shuffle(powers)
    chosen = (member.number for member in game.members if member.person is person and member.number)
    number = next(chosen, 1 + secrets.randbelow(len(game.seats)))
    powers.insert(number - 1, own)
    return powers


def _send_start_notice(
    transaction: Transaction,
    game: Game,
    person: Person,
    power: str | None,
    sections: list[Section],
    enclosures: list[Enclosure],
) -> None:
    verb = "goes on here" if has_moved_in(game, game.position) else "has begun"
    subject = f"{game.label}: the game {verb}"
    opening = f"The game {game.heading} ({game.variant.name}) {verb}."
    instructions = ""
    if power:
        subject += f", and you play {game.power_name(power)}"
        opening += f" You play {game.power_name(power)}."
        instructions = _first_instructions(game, power)
    body = as_text([*sections, addresses(game, person)])
    text = join_paragraphs(opening, instructions, deadlines.in_words(transaction, game, person), body)
    link = orders_link.for_power(transaction, game, power) if power else None
    outbox.send(transaction, person, Draft(MailKind.NOTICE, subject, text, game, enclosures, orders_link=link))


def _first_instructions(game: Game, power: str) -> str:
    variant = game.variant
    position = play.view(variant, game.position, power)
    paragraphs = [
        f"Reply to this mail with your orders for {game.phase_title}, in your own words. You will get a receipt. "
        "HELP shows what else you can say."
    ]
    if waits_for_its_move(variant, position.phase, power):
        paragraphs = ["To write to me, reply to any of my mail. HELP shows what you can say."]
    samples = legal_moves.sample_orders(variant, position, power)
    if samples:
        paragraphs.append(f"For example, you could write: {'; '.join(samples)}")
        paragraphs.append("MOVES lists all that you can order.")
    if game.settings.named_countries:
        paragraphs.append("Until then, NAME COUNTRY and a name renames your country.")
    paragraphs.append(receipts.still_to_order(variant, position, power, ()))
    paragraphs.append("\n".join(receipts.briefings(variant, position, power, ())))
    return join_paragraphs(*paragraphs)
