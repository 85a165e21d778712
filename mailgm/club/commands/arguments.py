"""Reading the kinds of argument that several commands take, with a refusal for one that makes no sense."""

from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.context import Transaction
from mailgm.club.outbox import keys
from mailgm.language.commands import read_address
from mailgm.language.powers import read_power, read_powers
from mailgm.rules.spelling import fold
from mailgm.store.games import Game

_LONGEST_NAME = 60


def plain_name(name: str) -> str:
    """Make a name fit to print. One that holds an address comes back empty, since reports are public."""
    if "@" in name:
        return ""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return " ".join(printable.split())[:_LONGEST_NAME]


def require_power(game: Game, name: str) -> str:
    """Read the name of one of the game's powers, and give the power that its seat is known by."""
    if game.variant.has_sides and "/" in name:  # A side, as the judge prints it.
        seats = require_powers(game, name)
        if len(seats) == 1:
            return seats[0]
    return game.side_of(require_country(game, name))[0]


def require_country(game: Game, name: str) -> str:
    """Read the name of one power alone, as the owner of a unit or a centre."""
    with refusing_bad_values():
        return read_power(name, game.variant)


def require_powers(game: Game, names: str) -> tuple[str, ...]:
    """Read a list of the game's powers, and give each of their seats once."""
    with refusing_bad_values():
        powers = read_powers(names, game.variant)
    return tuple(dict.fromkeys(game.side_of(power)[0] for power in powers))


def require_address(text: str) -> str:
    """Read a mail address."""
    with refusing_bad_values():
        return read_address(text)


def require_outside_address(transaction: Transaction, text: str) -> str:
    """Read a mail address that is neither the judge's own nor one of its reply addresses."""
    address = require_address(text)
    if keys.read_label(transaction.config.judge.address, address):
        raise RefusalError("That is the judge's own address.")
    return address


def sentence_ending(because: str | None) -> str:
    """End a sentence of news with the reason that the GM gave after BECAUSE, or else with a full stop."""
    if because:
        return f", because {because.rstrip('.')}."
    return "."


def require_survivors(game: Game, names: str | None) -> tuple[str, ...]:
    """Read the powers that would share an ending, sorted. None come back for no names, or a word such as ALL."""
    if not names or fold(names) in ("all", "dias", "allsurvivors", "yes", "on"):
        return ()
    powers = require_powers(game, names)
    for power in powers:
        if power not in game.variant.seats or not game.survives(power):
            raise RefusalError(f"{game.power_name(power)} is not in the game.")
    return tuple(sorted(powers))
