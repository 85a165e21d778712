"""The judge's addresses, and the private keys that they carry.

Each mail to a person asks for replies at an address that holds a random key. Only the reader of that mailbox has seen
the key, so a letter that comes to it is proved to be theirs. A key is good for one person, one game and one role.
"""

import base64
import re
import secrets
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, select

from mailgm.club.context import Services, Transaction
from mailgm.store.games import Game, MemberKind
from mailgm.store.people import Key, Person, Role

GAME_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")
_TOKEN = re.compile(r"[a-z2-7]{24}")
_LONGEST_LOCAL_PART = 64  # RFC 5321 4.5.3.1.1
_THEIR_KEY = (
    select(Key.token)
    .where(
        Key.person_id == bindparam("person"),
        Key.game_id.is_not_distinct_from(bindparam("game", type_=Key.game_id.type)),
        Key.role == bindparam("role"),
    )
    .execution_options(autoflush=False)  # Keys are written as soon as they are made or revoked.
)


@dataclass(frozen=True)
class AddressLabel:
    """What an address of the judge's says: `judge+<game>.<token>@`, either part alone, or `<game>@`."""

    game: str | None = None
    token: str | None = None


def new_token() -> str:
    """Make a token that can't be guessed. It is in lower case, since some mail programs fold an address's case."""
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()


def read_label(judge: str, address: str) -> AddressLabel | None:
    """Read the game and the token in an address. Return None unless it is the judge's own or a plus-address of it."""
    name, _, domain = judge.rpartition("@")
    local_part, _, host = address.lower().rpartition("@")
    if host != domain:
        return None
    if local_part != name and not local_part.startswith(f"{name}+"):
        return None
    after_plus = local_part[len(name) + 1 :]
    before_dot, dot, last = after_plus.rpartition(".")
    if _TOKEN.fullmatch(last):
        return AddressLabel(before_dot or None, last)
    game = before_dot if dot else last
    return AddressLabel(game or None)


def labelled(judge: str, game: Game | None, token: str) -> str:
    """Return the judge's address with the token in it, and with the game's name too if there is room."""
    name, _, domain = judge.rpartition("@")
    if game:
        local_part = f"{name}+{game.name}.{token}"
        if len(local_part) <= _LONGEST_LOCAL_PART:
            return f"{local_part}@{domain}"
    return f"{name}+{token}@{domain}"


def is_ours(services: Services, address: str) -> bool:
    """Say whether the address is the judge's, a plus-address of it, or a game's name at the judge's domain."""
    judge = services.config.judge
    if read_label(judge.address, address):
        return True
    local_part, _, host = address.lower().rpartition("@")
    if host != judge.domain or not GAME_NAME.fullmatch(local_part):
        return False
    with services.database.reading() as session:
        return session.scalar(select(Game.id).where(Game.name == local_part)) is not None


def names_judge(transaction: Transaction, address: str) -> bool:
    """Say what `is_ours` does, from inside a transaction."""
    judge = transaction.config.judge
    if read_label(judge.address, address):
        return True
    local_part, _, host = address.lower().rpartition("@")
    return host == judge.domain and transaction.game_named(local_part) is not None


def held_by(transaction: Transaction, person: Person) -> list[Key]:
    """List all of a person's keys."""
    return list(transaction.session.scalars(select(Key).where(Key.person_id == person.id)))


def role_of(transaction: Transaction, person: Person, game: Game | None) -> Role:
    """Return the role whose key goes in this person's mail about the game. A GM who plays gets a player's key."""
    if game is None:
        return Role.GM if transaction.is_editor(person) else Role.READER
    if game.seat_of(person) or game.shadowed_by(person):
        return Role.PLAYER
    if person in transaction.gamemasters(game):
        return Role.GM
    if game.member(person, MemberKind.ENTRANT, MemberKind.APPLICANT):
        return Role.PLAYER
    return Role.READER


def key_for(transaction: Transaction, person: Person, game: Game | None, role: Role) -> str:
    """Return the person's key for this game and role, making one if they have none."""
    game_id = game.id if game else None
    token = transaction.session.scalar(_THEIR_KEY, {"person": person.id, "game": game_id, "role": role})
    if token is None:
        token = new_token()
        transaction.session.add(Key(token=token, person_id=person.id, game_id=game_id, role=role))
        transaction.session.flush()
    return token


def revoke(transaction: Transaction, person: Person, game: Game | None = None) -> None:
    """Delete all of the person's keys or, given a game, only their key for playing in it."""
    deletion = delete(Key).where(Key.person_id == person.id)
    if game:
        deletion = deletion.where(Key.game_id == game.id, Key.role == Role.PLAYER)
    transaction.session.execute(deletion)
