"""The judge's addresses, and the private keys that they carry."""

import base64
import re
import secrets
from dataclasses import dataclass

from sqlalchemy import delete, select

from mailgm.club.context import Services, Transaction
from mailgm.store.games import Game, Standing
from mailgm.store.people import Key, Person, Role

GAME_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")
_TOKEN = re.compile(r"[a-z2-7]{24}")


@dataclass(frozen=True)
class Label:
    """What an address of the judge's says: `judge+<game>.<token>@`, either part alone, or `<game>@`."""

    game: str | None = None
    token: str | None = None


def new_token() -> str:
    """In lower case, since some mail programs fold an address's."""
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()


def read_label(judge: str, address: str) -> Label | None:
    """None for an address that isn't the judge's own or a plus-address of it."""
    (name, _, domain), (local, _, host) = judge.rpartition("@"), address.lower().rpartition("@")
    if host != domain or not (local == name or local.startswith(f"{name}+")):
        return None
    game, dot, token = local[len(name) + 1 :].rpartition(".")
    if _TOKEN.fullmatch(token):
        return Label(game or None, token)
    return Label((game if dot else token) or None)


def labelled(judge: str, game: Game | None, token: str) -> str:
    name, _, domain = judge.rpartition("@")
    fits = game and len(f"{name}+{game.name}.{token}") <= 64  # RFC 5321 4.5.3.1.1
    return f"{name}+{game.name}.{token}@{domain}" if game and fits else f"{name}+{token}@{domain}"


def is_ours(services: Services, address: str) -> bool:
    """Whether the listener takes mail for the address."""
    judge = services.config.judge
    if read_label(judge.address, address):
        return True
    local, _, host = address.lower().rpartition("@")
    if host != judge.domain or not GAME_NAME.fullmatch(local):
        return False
    with services.database.reading() as session:
        return session.scalar(select(Game.id).where(Game.name == local)) is not None


def role_of(transaction: Transaction, person: Person, game: Game | None) -> Role:
    if game is None:
        return Role.GM if transaction.is_editor(person) else Role.READER
    if game.seat_of(person) or game.shadowed_by(person):
        return Role.PLAYER
    if person in transaction.gamemasters(game):
        return Role.GM
    return Role.PLAYER if game.member(person, Standing.ENTRANT, Standing.APPLICANT) else Role.READER


def key_for(transaction: Transaction, person: Person, game: Game | None, role: Role) -> str:
    game_id = game.id if game else None
    theirs = select(Key.token).where(Key.person_id == person.id, Key.game_id == game_id, Key.role == role)
    token = transaction.session.scalar(theirs)
    if token is None:
        token = new_token()
        transaction.session.add(Key(token=token, person_id=person.id, game_id=game_id, role=role))
    return token


def revoke(transaction: Transaction, person: Person, game: Game | None = None) -> None:
    """All of the person's keys, or those for playing in one game."""
    keys = delete(Key).where(Key.person_id == person.id)
    transaction.session.execute(keys.where(Key.game_id == game.id, Key.role == Role.PLAYER) if game else keys)
