"""Finding who a piece of press is addressed to, from the names that its writer gave."""

import re

from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    require_powers,
)
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.context import Transaction
from mailgm.club.games import automatic
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, MemberKind
from mailgm.store.people import Person
from mailgm.store.press import Party

UNNAMED = "someone unnamed"
NO_PERSON = 0
"""Stands for the automatic player, which can be addressed, but is sent no mail and joins no conversation."""
THE_GM = "the GM"
_OFFICE = re.compile(r"(?:the|your)?(?:guest)?(?:gm|(?:games?)?master|judge|editor)")
_ALL_BUT = re.compile(r"(?i)\s*(?:all|everyone|everybody),? (?:but|except) ")
_GM_NAMES = re.compile(r"(?i)(?:^|(?<=[\s,]))(?:the )?(?:gm|m|master|gamesmaster|gamemaster)(?=[\s,]|$)")
_GM_NAMES_IF_M_IS_A_POWER = re.compile(r"(?i)\b(the )?(gm|master)\b")


def known_as(person: Person) -> str:
    """Give the name that a person's press bears when it bears no country."""
    return unlike_the_gm(person.name or person.address)


def unlike_the_gm(name: str) -> str:
    """Word a player's name for a byline. People choose their own names, and none may pass for the GM's signature."""
    if _OFFICE.fullmatch(fold(name)):
        return f'a player who goes by "{name}"'
    return name


def require_readers(transaction: Transaction, game: Game, names: str) -> list[Party]:
    """Return the addressees, as the press will name them."""
    gm_names = _GM_NAMES_IF_M_IS_A_POWER if game.variant.find_power("M") else _GM_NAMES
    others = gm_names.sub(" ", names)
    referees = transaction.referees(game) if others != names else []
    gm = [Party(referee.id, THE_GM, is_gm=True) for referee in referees]
    if others != names:
        require_a_gm(game)
    if not fold(re.sub(r"(?i)\band\b", "", others)):
        return gm
    if game.seats_are_secret:
        return _require_people(transaction, game, others) + gm

    players = {}
    for seat in game.seats:
        if seat.player:
            players[seat.power] = Party(seat.player.id, game.power_name(seat.power), seat.power)
    players |= {power: _automatic_party(game, power) for power in automatic.powers(game)}
    all_but = _ALL_BUT.match(others)
    if all_but:
        left_out = require_powers(game, others[all_but.end() :])
        return [party for power, party in players.items() if power not in left_out]
    readers = []
    for power in require_powers(game, others):
        if power not in players:
            raise RefusalError(f"No one plays {game.power_name(power)} now, so the press was not sent.")
        readers.append(players[power])
    return readers + gm


def require_a_gm(game: Game) -> None:
    """Refuse in a game that has no GM to write to."""
    if game.practice:
        raise RefusalError("A practice game has no GM, so it was not sent.")


def _automatic_party(game: Game, power: str) -> Party:
    return Party(NO_PERSON, game.power_name(power), power)


def _require_people(transaction: Transaction, game: Game, names: str) -> list[Party]:
    """Find the addressees in an anonymous game.

    Anyone who has played or offered to will do, seated or not, so that a refusal never shows who has a seat.
    """
    known = permissions.members_in_reach(transaction, game, MemberKind.PLAYED, MemberKind.STANDBY)
    readers = []
    for name in re.split(r"(?i),|&| and ", names):
        if not fold(name):
            continue
        power = game.variant.find_power(name.strip())
        if power and power in automatic.powers(game):
            # It is no secret which countries the automatic player has.
            readers.append(_automatic_party(game, power))
            continue
        found = [person for person in known if _answers_to(person, name)]
        # A power's name is refused, since a player could call themselves France and be sent what was meant for it.
        if len(found) != 1 or game.variant.find_power(name):
            raise RefusalError(
                "In an anonymous game, press goes to people and never to a country. "
                "Give each one's whole name or address, with commas between."
            )
        readers.append(Party(found[0].id, known_as(found[0])))
    return readers


def _answers_to(person: Person, name: str) -> bool:
    if name.strip(" <>").lower() == person.address:
        return True
    return any(fold(name) == fold(own) for own in (person.name, *person.name.split()))
