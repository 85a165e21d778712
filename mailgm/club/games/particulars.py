"""What players are told of a game itself: who plays it, how it is run, and the hash of its seed."""

import hashlib

from mailgm.club.context import Transaction
from mailgm.club.games import automatic, seats, settings
from mailgm.club.outbox import join_paragraphs
from mailgm.reports.results import Section
from mailgm.rules.position import Position
from mailgm.rules.tables import VariantError
from mailgm.store.games import Game
from mailgm.store.log import JudgeRow
from mailgm.store.people import Person


def seed_hash(game: Game) -> str:
    """Return the hash that is published at the start, so that players can check at the end that the seed was kept."""
    return hashlib.sha256(game.seed.encode()).hexdigest()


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
    people = seats.first_players(transaction, game) or game.players
    names = sorted(person.name or person.address for person in people)
    its_powers = automatic.in_words(game, automatic.powers(game))
    return Section("Players, in no order", join_paragraphs("\n".join(names), its_powers))
