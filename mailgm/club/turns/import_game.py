"""Taking in a game from JSON: what `export` wrote, or just a position with its players."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines, setup
from mailgm.club.games import seats as seating
from mailgm.club.games.history import Report, SeatChange, Seating, Step
from mailgm.club.outbox import keys
from mailgm.club.turns.export import Dossier, written_orders
from mailgm.language.commands import read_address
from mailgm.language.orders.read import read_orders
from mailgm.language.positions import by_power, read_position, read_power, read_scalar, write_position
from mailgm.parts import load_variant
from mailgm.rules import play
from mailgm.rules.records import decode
from mailgm.store.columns import FORMAT
from mailgm.store.games import Game, GameState, Member
from mailgm.store.log import Entry, GameCopy
from mailgm.store.people import Person


def import_game(transaction: Transaction, data: Mapping[str, Any], name: str | None, gm: str | None) -> Game:
    """Raises ValueError. The public keys win over the dossier, so an export can be corrected before it is imported."""
    dossier = _dossier(data)
    variant = (
        load_variant(dossier.variant())
        if dossier
        else transaction.services.library.by_id(read_scalar(data, "variant") or "standard")
    )
    game = setup.create(
        transaction,
        _free_name(transaction, name or read_scalar(data, "game")),
        variant,
        _gamemaster(transaction, data, gm),
    )
    game.seed = read_scalar(data, "seed") or game.seed
    if (rulebook := read_scalar(data, "rulebook")) and rulebook != variant.rulebook.name:
        game.play_by(transaction.session, load_variant({**variant.data, "rulebook": rulebook}).data)
    if dossier:
        _restore(transaction, game, dossier)
    stored = write_position(game.position, variant)
    if not dossier or any(data.get(key) != value for key, value in stored.items() if key != "winner"):
        setup.set_position(transaction, game, read_position({**data, "winner": None}, game.variant, game.seed))
    _seat_players(transaction, game, data)
    _read_orders(transaction, game, data)
    _go_on(transaction, game, data, dossier)
    return game


def _dossier(data: Mapping[str, Any]) -> Dossier | None:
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


def _free_name(transaction: Transaction, name: str | None) -> str:
    if not name or not keys.GAME_NAME.fullmatch(name.lower()):
        raise ValueError("the game needs a name of up to 24 letters, digits and hyphens. Give one with --name")
    if transaction.game_named(name):
        raise ValueError(f"there is already a game called {name.lower()}. Give another name with --name")
    return name.lower()


def _gamemaster(transaction: Transaction, data: Mapping[str, Any], chosen: str | None) -> Person:
    ours = transaction.config.judge.gamemasters
    address = (
        chosen.lower() if chosen else next((a for a in (read_scalar(data, "gamemaster"), *ours) if a in ours), None)
    )
    if address is None or address not in ours:
        raise ValueError("the game's GM must be one of the configuration's gamemasters")
    return transaction.person(address)


def _restore(transaction: Transaction, game: Game, dossier: Dossier) -> None:
    """People and log entries get this database's numbers."""
    people: dict[int | None, Person] = {}
    for each in dossier.people:
        person = people[each.number] = transaction.person(each.address)
        person.name, person.timezone = person.name or each.name, person.timezone or each.timezone
    for picture in dossier.pictures():
        outbox.keep(transaction, picture)
    game.settings, game.position, game.overrides = dossier.settings, dossier.position, dossier.overrides
    game.state, game.outcome, game.poll = dossier.state, dossier.outcome, dossier.poll
    game.guest = people.get(dossier.guest)
    for seat in game.seats:
        was = dossier.seats[seat.power]
        seat.player, seat.standby = people.get(was.player), people.get(was.standby)
        seat.misses, seat.sheet, seat.shadow = was.misses, was.sheet or seat.sheet, was.shadow
    game.members = [
        Member(
            person=people[m.person], standing=m.standing, preferences=m.preferences, country=m.country, number=m.number
        )
        for m in dossier.members
    ]
    numbers: dict[int | None, int] = {}
    for line in dossier.log:
        entry = Entry(game_id=game.id, at=datetime.fromisoformat(line.at), topic=line.topic, phase=line.phase)
        entry.undoes, entry.data = numbers.get(line.undoes), _renumbered(line.data, people, numbers)
        transaction.session.add(entry)
        transaction.session.flush()
        numbers[line.number] = entry.id
    for item in dossier.copy:
        copy = GameCopy(game_id=game.id, column=item.column, heading=item.heading, rank=item.rank, text=item.text)
        copy.written, copy.report_id = datetime.fromisoformat(item.written), numbers.get(item.report)
        transaction.session.add(copy)


def _renumbered(data: object, people: Mapping[int | None, Person], entries: Mapping[int | None, int]) -> object:
    def new(number: int | None) -> int | None:
        return people[number].id if number else None

    if isinstance(data, Step):
        seats = {power: replace(s, player=new(s.player), standby=new(s.standby)) for power, s in data.seats.items()}
        return replace(data, seats=seats)
    if isinstance(data, Seating):
        return replace(data, person=new(data.person))
    return replace(data, steps=tuple(entries[step] for step in data.steps)) if isinstance(data, Report) else data


def _seat_players(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    players = data.get("players") or {}
    if not isinstance(players, Mapping) or not all(isinstance(address, str) for address in players.values()):
        raise ValueError("players must be an object with an address for each power")
    wanted = {
        read_power(name, game.variant): transaction.person(read_address(address)) for name, address in players.items()
    }
    if len(set(wanted.values())) < len(wanted) or not wanted.keys() <= set(game.variant.played_powers):
        raise ValueError("players gives someone two seats, or seats someone at an unplayed power")
    for seat in game.seats:
        if game.state is GameState.FORMING:
            seat.player = wanted.get(seat.power)
        elif seat.player is not wanted.get(seat.power):
            seating.give_seat(transaction, game, seat, wanted.get(seat.power), SeatChange.REPLACED)


def _read_orders(transaction: Transaction, game: Game, data: Mapping[str, Any]) -> None:
    given, stored = by_power(data, "orders", game.variant), written_orders(game)
    for seat in (seat for seat in game.seats if given.get(seat.power, []) != stored.get(seat.power, [])):
        position = play.view(game.variant, game.position, seat.power)
        if not game.variant.board.provinces:
            raise ValueError("the sealed orders of a game judged by hand can't be changed in its export")
        reading = read_orders(
            given.get(seat.power, []), game.variant, position, seat.power, limits=transaction.config.limits
        )
        if unread := [*reading.unread, *reading.chat]:
            raise ValueError(f"orders of {seat.power}: {unread[0]!r} is unreadable or has two meanings")
        seat.sheet = replace(seat.sheet, orders=reading.sheet.orders)


def _go_on(transaction: Transaction, game: Game, data: Mapping[str, Any], dossier: Dossier | None) -> None:
    """Like a first turn, the open phase waits for every player, since none has had a key to write with."""
    deadline = datetime.fromisoformat(text) if (text := read_scalar(data, "deadline")) else None
    if deadline and deadline.tzinfo is None:
        raise ValueError("deadline needs an offset, as in 2027-01-15T18:00:00+00:00")
    game.deadline, sheets, overrides = deadline, {seat: seat.sheet for seat in game.seats}, game.overrides
    if game.state is GameState.FORMING:
        if (
            not dossier
            and read_scalar(data, "state") != GameState.FORMING
            and setup.why_not_start(transaction, game) is None
        ):
            setup.start(transaction, game)
    elif game.in_play:
        shadows = {seat: seat.shadow for seat in game.seats}
        deadlines.open_phase(transaction, game, deadline)
        game.overrides = overrides
        for seat, shadow in shadows.items():
            seat.shadow = shadow
        news = f"The game {game.name} has moved to this judge. From now on, write by replying to this mail."
        deadlines.announce(transaction, game, "the game has moved here", news)
    else:
        game.turn, game.wake = 1, transaction.now if game.state is GameState.ENDED else None
    for seat, sheet in sheets.items():
        seat.sheet = sheet
    if game.turn:
        transaction.mark_changed(game)
