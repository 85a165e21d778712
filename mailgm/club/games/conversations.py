"""Sending press as a conversation: one thread for each reader, which they answer by pressing Reply.

What a reader is sent depends only on the names that the parties go by, and on that reader's own earlier mail. So no
subject, header or footer can show who wrote grey or forged press. Nor does a mail name another reader's Message-ID,
which may stand for their key.
"""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines, waiting
from mailgm.club.outbox import Draft
from mailgm.reports.words import listed
from mailgm.store.games import Game, GameState
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.people import FORGOTTEN, Person
from mailgm.store.press import Party, PressRoute
from mailgm.store.settings import PressColour

_FOR_THE_JUDGE = "A reply that holds only orders or commands goes to the judge."
_MAY_BE_FORGED = "Press can be signed falsely in this game, and a reply goes to whoever really wrote it."


class _EarlierPress(NamedTuple):
    message_id: str
    subject: str
    route: PressRoute | None


def new_conversation() -> str:
    """Make the identifier of a new conversation."""
    return secrets.token_hex(8)


def conversation_beside(broadcast: Outgoing) -> str:
    """Make the identifier of the private conversation that answers this copy of a broadcast."""
    return hashlib.sha256(broadcast.message_id.encode()).hexdigest()[:16]


def names_of(parties: Iterable[Party]) -> str:
    """List the names that these parties go by, each once."""
    return listed(dict.fromkeys(party.known_as for party in parties))


def everyone(transaction: Transaction, game: Game) -> list[Person]:
    """List those whom a broadcast reaches, before the game starts or after."""
    if game.state is GameState.FORMING:
        return waiting.audience(transaction, game)
    return deadlines.audience(transaction, game)


def is_gunboat(game: Game) -> bool:
    """Say whether the players may not write to each other. They always may once the game is over."""
    return game.settings.press is PressColour.NONE and game.in_play


def may_answer(game: Game, author: Party, parties: Iterable[Party]) -> list[Party]:
    """Pick out the parties to whom the game's rules let this author write."""
    if is_gunboat(game) and not author.is_gm:
        return [party for party in parties if party.is_gm]
    return list(parties)


def has_left(transaction: Transaction, game: Game, party: Party) -> bool:
    """Say whether the party has lost the seat or the office in which they joined the conversation."""
    person = transaction.session.get_one(Person, party.person_id)
    if person.address.endswith(FORGOTTEN):
        return True
    if party.is_gm:
        return person not in transaction.gamemasters(game)
    if game.state is GameState.FORMING:
        return person not in everyone(transaction, game)
    return party.power is not None and game.seat(party.power).player is not person


def send_private(
    transaction: Transaction, game: Game, route: PressRoute, readers: Sequence[Party], heading: str, text: str
) -> None:
    """Send a copy to each of these parties who is still in the game. The route's subject and reader are set here."""
    for reader in readers:
        if has_left(transaction, game, reader):
            continue
        own_route = replace(route, reader=reader)
        others = may_answer(game, reader, own_route.answered_parties)
        advice = f"A reply in words goes to {names_of(others)}, as from {reader.known_as}." if others else ""
        person = transaction.session.get_one(Person, reader.person_id)
        _send_copy(transaction, game, person, own_route, heading, text, advice)


def send_broadcast(
    transaction: Transaction, game: Game, route: PressRoute, readers: Sequence[Person], heading: str, text: str
) -> None:
    """Send the same copy to each of these people. The route's subject is set here."""
    advice = f"A reply in words goes only to {route.author.known_as}."
    if not is_gunboat(game):
        advice += " To answer everyone, make its first line ALL."
    for person in readers:
        _send_copy(transaction, game, person, route, heading, text, advice)


def _send_copy(
    transaction: Transaction, game: Game, person: Person, route: PressRoute, heading: str, text: str, advice: str
) -> None:
    earlier = _press_so_far(transaction, game, person)
    in_conversation = [each for each in earlier if each.route and each.route.conversation == route.conversation]
    thread: tuple[str, ...] = ()
    if in_conversation:
        first, latest = in_conversation[0], in_conversation[-1]
        thread = tuple(dict.fromkeys((first.message_id, latest.message_id)))
        topic = first.subject
        subject = f"Re: {topic}"
    else:
        taken = {each.subject for each in earlier}
        topic = _unused_subject(f"{game.name}: {heading[0].lower()}{heading[1:]}", taken)
        subject = topic

    footer = [advice, _FOR_THE_JUDGE]
    if game.settings.press is PressColour.BLACK and not route.author.is_gm:
        footer.append(_MAY_BE_FORGED)
    body = f"{heading}:\n\n{text}\n\n-- \n" + "\n".join(filter(None, footer))
    mail = outbox.send(transaction, person, Draft(MailKind.PRESS, subject, body, game, thread=thread))
    author = route.author.known_as
    mail.sender_name = f"{author[0].upper()}{author[1:]}, in {game.label}"
    mail.press_route = replace(route, subject=topic)


def _press_so_far(transaction: Transaction, game: Game, person: Person) -> list[_EarlierPress]:
    """List the press that this person has had in the game, oldest first."""
    query = select(Outgoing.message_id, Outgoing.subject, Outgoing.press_route).where(
        Outgoing.recipient == person.address, Outgoing.game_id == game.id, Outgoing.kind == MailKind.PRESS
    )
    return [_EarlierPress(*row) for row in transaction.session.execute(query.order_by(Outgoing.id))]


def _unused_subject(subject: str, taken: set[str]) -> str:
    """Number the subject if the reader has had it before, since mail programs join threads that share one."""
    candidate = subject
    number = 1
    while candidate in taken:
        number += 1
        candidate = f"{subject} ({number})"
    return candidate
