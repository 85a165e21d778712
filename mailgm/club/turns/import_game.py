"""Making a game from JSON: what `export` wrote, or just a position with its players."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import cycle, deadlines, motions, seats, setup
from mailgm.club.games.history import Report, SeatChange, Seating, Step
from mailgm.club.outbox import keys
from mailgm.club.turns.export import Dossier, written_orders
from mailgm.language.commands import read_address
from mailgm.language.orders.read import read_orders
from mailgm.language.positions import by_power, read_position, read_power, read_scalar, write_position
from mailgm.parts import is_by_hand, load_variant
from mailgm.rules import play
from mailgm.rules.records import decode
from mailgm.rules.variant import Variant
from mailgm.store.columns import FORMAT
from mailgm.store.games import Arrangements, Game, GameState, Member
from mailgm.store.log import GameCopy, LogEntry
from mailgm.store.people import Person

_People = Mapping[int | None, Person]
"""This database's people, by their numbers in the export."""


def import_game(transaction: Transaction, data: Mapping[str, Any], name: str | None, gm: str | None) -> Game:
    """Make a game from its JSON, under this name and GM if they are given. Raises ValueError.

    The documented keys win over the dossier, so an export can be corrected before it is imported.
    """
    dossier = _read_dossier(data)
    variant = _variant(transaction, data, dossier)
    name = _free_name(transaction, name or read_scalar(data, "game"))
    game = setup.create(transaction, name, variant, _gamemaster(transaction, data, gm))
    game.seed = read_scalar(data, "seed") or game.seed
    rulebook = read_scalar(data, "rulebook")
    if rulebook and rulebook != variant.rulebook.name:
        with_rulebook = load_variant({**variant.data, "rulebook": rulebook})
        game.play_by(transaction.session, with_rulebook.data)
    if dossier:
        _restore(transaction, game, dossier)
    if not dossier or _position_was_corrected(game, variant, data):
        position = read_position({**data, "winner": None, "draw": None}, game.variant, game.seed)
        setup.set_position(transaction, game, position)
    _seat_players(transaction, game, data)
    _read_orders(transaction, game, data)
    _carry_on(transaction, game, data, dossier)
    return game


def _read_dossier(data: Mapping[str, Any]) -> Dossier | None:
    stored = data.get("dossier")
    if stored is None:
        return None
    try:
        if stored["format"] > FORMAT:
            raise ValueError(f"it was exported by a newer mailgm, in format {stored['format']}")
        dossier = decode(stored["value"])
    except (KeyError, TypeError) as error:
        raise ValueError(f"dossier is damaged ({error}). Without that key, all but the history is imported") from None
    if not isinstance(dossier, Dossier):
        raise ValueError("dossier is damaged. Without that key, all but the history is imported")
    return dossier


def _variant(transaction: Transaction, data: Mapping[str, Any], dossier: Dossier | None) -> Variant:
    if dossier:
        return load_variant(dossier.variant())
    return transaction.services.library.by_id(read_scalar(data, "variant") or "standard")


def _free_name(transaction: Transaction, name: str | None) -> str:
    if not name or not keys.GAME_NAME.fullmatch(name.lower()):
        raise ValueError("the game needs a name of up to 24 letters, digits and hyphens. Give one with --name")
    if transaction.name_is_taken(name):
        raise ValueError(f"there is already a game called {name.lower()}. Give another name with --name")
    return name.lower()


def _gamemaster(transaction: Transaction, data: Mapping[str, Any], chosen: str | None) -> Person:
    """Return the GM who was asked for. If none was, the game keeps its own GM if it can, or else gets our first."""
    ours = transaction.config.judge.gamemasters
    candidates = [chosen.lower()] if chosen else [read_scalar(data, "gamemaster"), *ours]
    for address in candidates:
        if address and address in ours:
            return transaction.person(address)
    raise ValueError("the game's GM must be one of the configuration's gamemasters")


def _position_was_corrected(game: Game, variant: Variant, data: Mapping[str, Any]) -> bool:
    """Say whether the public keys differ from the dossier's position, as this release and earlier ones write it."""
    restored = write_position(game.position, variant)
    earlier = restored
    for part in variant.parts:
        earlier = part.earlier_json(earlier)
    keys = restored.keys() - {"winner"}
    return all(any(data.get(key) != written.get(key) for key in keys) for written in (restored, earlier))


def _restore(transaction: Transaction, game: Game, dossier: Dossier) -> None:
    """Copy the dossier into the game. People and log entries get this database's numbers."""
    people = _restore_people(transaction, dossier)
    for picture in dossier.pictures():
        outbox.keep(transaction, picture)
    game.settings = dossier.settings
    _restore_cycle(transaction, game, dossier)
    game.position = dossier.position
    game.overrides = dossier.overrides
    game.state = dossier.state
    game.outcome = dossier.outcome
    game.motions = dossier.motions
    game.title = dossier.title
    game.earlier_history = dossier.past
    if dossier.typed_name and dossier.typed_name.lower() == game.name:
        game.typed_name = dossier.typed_name
    if dossier.poll:
        motions.put_poll(game, dossier.poll)
    game.guest = people.get(dossier.guest)
    for seat in game.seats:
        exported = dossier.seats[seat.power]
        seat.player = people.get(exported.player)
        seat.standby = people.get(exported.standby)
        seat.misses = exported.misses
        seat.automatic = exported.automatic
        seat.sheet = exported.sheet or seat.sheet
        seat.shadow = exported.shadow
        seat.arrange(exported.arrangements or Arrangements())
    game.members = [
        Member(
            person=people[member.person],
            standing=member.standing,
            preferences=member.preferences,
            country=member.country,
            number=member.number,
        )
        for member in dossier.members
    ]
    entry_numbers = _restore_log(transaction, game, dossier, people)
    for item in dossier.copy:
        copy = GameCopy(
            game_id=game.id,
            column=item.column,
            written=datetime.fromisoformat(item.written),
            heading=item.heading,
            rank=item.rank,
            text=item.text,
            report_id=entry_numbers.get(item.report),
        )
        transaction.session.add(copy)


def _restore_cycle(transaction: Transaction, game: Game, dossier: Dossier) -> None:
    """Keep the game on its own cycle. One that followed its old zine follows this one, if it has a schedule."""
    if dossier.cycle:
        game.cycle = datetime.fromisoformat(dossier.cycle)
    game.follows_zine = False
    timetable = cycle.zine_timetable(transaction)
    if dossier.follows_zine and timetable:
        cycle.follow_zine(game, timetable)


def _restore_people(transaction: Transaction, dossier: Dossier) -> _People:
    """Find or make each person. A name or a zone that they already have here is kept."""
    people: dict[int | None, Person] = {}
    for exported in dossier.people:
        person = transaction.person(exported.address)
        person.name = person.name or exported.name
        person.timezone = person.timezone or exported.timezone
        people[exported.number] = person
    return people


def _restore_log(transaction: Transaction, game: Game, dossier: Dossier, people: _People) -> dict[int | None, int]:
    """Copy the log, and return each entry's new number by its old one."""
    entry_numbers: dict[int | None, int] = {}
    for exported in dossier.log:
        entry = LogEntry(
            game_id=game.id,
            at=datetime.fromisoformat(exported.at),
            topic=exported.topic,
            phase=exported.phase,
            undoes=entry_numbers.get(exported.undoes),
            data=_renumbered(exported.data, people, entry_numbers),
        )
        transaction.session.add(entry)
        transaction.session.flush()
        entry_numbers[exported.number] = entry.id
    return entry_numbers


def _renumbered(data: object, people: _People, entry_numbers: Mapping[int | None, int]) -> object:
    def new_number(old_number: int | None) -> int | None:
        return people[old_number].id if old_number else None

    if isinstance(data, Step):
        attendees = {}
        for power, seat in data.seats.items():
            attendees[power] = replace(seat, player=new_number(seat.player), standby=new_number(seat.standby))
        return replace(data, seats=attendees)
    if isinstance(data, Seating):
        return replace(data, person=new_number(data.person))
    if isinstance(data, Report):
        return replace(data, steps=tuple(entry_numbers[step] for step in data.steps))
    return data


def _seat_players(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    addresses = data.get("players") or {}
    if not isinstance(addresses, Mapping) or not all(isinstance(address, str) for address in addresses.values()):
        raise ValueError("players must be an object with an address for each power")
    players: dict[str, Person] = {}
    for name, address in addresses.items():
        power = game.side_of(read_power(name, game.variant))[0]
        person = transaction.person(read_address(address))
        if players.setdefault(power, person) is not person:
            raise ValueError(f"players gives {game.power_name(power)} to two people")
    someone_has_two = len(set(players.values())) < len(players)
    if someone_has_two or not players.keys() <= set(game.variant.seats):
        raise ValueError("players gives someone two seats, or seats someone at an unplayed power")
    automatic_powers = _read_automatic(game, data) - players.keys()
    for seat in game.seats:
        player = players.get(seat.power)
        was_automatic = seat.automatic
        seat.automatic = seat.power in automatic_powers
        if game.state is GameState.FORMING:
            seat.player = player
        elif seat.player is not player or seat.automatic != was_automatic:
            seats.give_seat(transaction, game, seat, player, SeatChange.REPLACED)


def _read_automatic(game: Game, data: Mapping[str, Any]) -> set[str]:
    names = data.get("automatic") or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("automatic must be a list of powers")
    powers = {game.side_of(read_power(name, game.variant))[0] for name in names}
    if powers and (is_by_hand(game.variant) or not powers <= set(game.variant.seats)):
        raise ValueError("automatic names a power that the automatic player can't play")
    return powers


def _read_orders(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    """Read the orders of each power for which the JSON gives others than those on file."""
    given = by_power(data, "orders", game.variant)
    on_file = written_orders(game)
    for seat in game.seats:
        for power in game.side_of(seat.power):
            lines = given.get(power, [])
            if lines == on_file.get(power, []):
                continue
            if not game.variant.board.provinces:
                raise ValueError("the sealed orders of a game judged by hand can't be changed in its export")
            position = play.view(game.variant, game.position, power)
            reading = read_orders(lines, game.variant, position, power, limits=transaction.config.limits)
            unread = [*reading.unread, *reading.chat]
            if unread:
                raise ValueError(f"orders of {power}: {unread[0]!r} is unreadable or has two meanings")
            of_allies = [order for order in seat.sheet.orders if order.power != power]
            seat.sheet = replace(seat.sheet, orders=(*of_allies, *reading.sheet.orders))


def _read_deadline(data: Mapping[str, Any]) -> datetime | None:
    text = read_scalar(data, "deadline")
    if not text:
        return None
    deadline = datetime.fromisoformat(text)
    if deadline.tzinfo is None:
        raise ValueError("deadline needs an offset, as in 2027-01-15T18:00:00+00:00")
    return deadline


def _carry_on(transaction: Transaction, game: Game, data: Mapping[str, Any], dossier: Dossier | None) -> None:
    """Start or resume the game, as its state calls for.

    Either way this is its first turn here. So it waits for every player, none of whom has had a key to write with.
    """
    game.deadline = _read_deadline(data)
    sheets = {seat: seat.sheet for seat in game.seats}
    if game.state is GameState.FORMING:
        should_start = not dossier and read_scalar(data, "state") != GameState.FORMING
        if should_start and setup.why_not_start(transaction, game) is None:
            setup.start(transaction, game)
    elif game.in_play:
        _resume(transaction, game)
    else:
        game.turn = 1
        game.wake = transaction.now if game.state is GameState.ENDED else None
    # Starting a game empties its sheets, and the imported orders must stay.
    for seat, sheet in sheets.items():
        seat.sheet = sheet
    if game.turn:
        transaction.mark_changed(game)


def _resume(transaction: Transaction, game: Game) -> None:
    # Opening a phase drops the overrides, shadow orders and proxies, but these belong to the phase being opened.
    overrides = game.overrides
    kept = {seat: (seat.shadow, seat.proxies) for seat in game.seats}
    deadlines.open_phase(transaction, game, game.deadline)
    game.overrides = overrides
    for seat, (shadow, proxies) in kept.items():
        seat.shadow = shadow
        seat.proxies = proxies
    news = f"The game {game.label} has moved to this judge. From now on, write by replying to this mail."
    deadlines.announce(transaction, game, "the game has moved here", news)
