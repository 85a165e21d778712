"""Making a practice game: one person's private game against automatic players.

It has no GM and no deadline. Its `wake` is the time at which it is deleted, and each letter about it puts that off.
"""

import re
import secrets
from dataclasses import replace

from mailgm.club.context import Job, Transaction
from mailgm.club.games import setup
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.settings import Seasons

_NAME = re.compile(r"practice-[0-9]{6}")


def start(transaction: Transaction, person: Person, variant: Variant, power: str) -> Game:
    """Make and start a practice game in which the person plays this power. No mail is sent."""
    game = setup.create(transaction, _free_name(transaction), variant, person)
    game.practice = True
    game.settings = replace(game.settings, seasons=Seasons.AUTO, anonymous=False, last_year=None)
    game.seat(power).player = person
    setup.start(transaction, game)
    transaction.cancel_deferred(Job.ANNOUNCE_START, game)
    return game


def is_its_kind_of_name(name: str | None) -> bool:
    """Say whether the name is such as practice games are given."""
    return name is not None and _NAME.fullmatch(name) is not None


def _free_name(transaction: Transaction) -> str:
    """Choose a name by chance, so that an address of a deleted game is most unlikely to reach a new one."""
    while True:
        name = f"practice-{secrets.randbelow(1_000_000):06}"
        if not transaction.name_is_taken(name):
            return name
