"""Passing the words of a reply to press on to the others in its conversation."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from mailgm.club.commands import permissions
from mailgm.club.commands.player import press, press_readers
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.context import Transaction
from mailgm.club.games import conversations
from mailgm.club.games.conversations import names_of
from mailgm.club.letters import relay
from mailgm.language.passwords import STRUCK
from mailgm.rules.records import record
from mailgm.store.games import Game
from mailgm.store.mail import Letter, Outgoing
from mailgm.store.press import Party, PressRoute
from mailgm.store.settings import PressColour

_FIRST_TIME = (
    "Your orders are unchanged. Quoted text, signatures, keys and passwords are never passed on. "
    "From now on in this game, a reply like this gets a receipt only if something is amiss."
)
_SOMETHING_STRUCK = f"It had what may be a key or a password, so they see {STRUCK} in its place."
_CANNOT_SAY = "It goes to whoever wrote under that name, if they are still in the game. I can't tell you who that is."


@record("press-reply")
class PressReply:
    """The new text of a reply to press, without its secrets, and the number of the mail that it answers."""

    mail_id: int
    text: str
    to_all: bool = False
    """It answers a broadcast, and asks to be one."""
    doubt: str = ""
    """Why its writer must choose between SEND and FILE, if they must."""


def destination(transaction: Transaction, written: PressReply) -> str:
    """Name those whom the reply is for, as its writer knows them."""
    mail = transaction.session.get(Outgoing, written.mail_id)
    if written.to_all:
        return "everyone"
    if mail is None or mail.press_route is None:
        return "no one"
    return names_of(mail.press_route.answered_parties) or "no one"


def send(request: Request, reply: Reply, written: PressReply) -> bool:
    """Pass the words on, and say in the reply what was done. Returns whether the writer needs to be told.

    Raises `NeedsYesError` if the letter's key isn't for this game and role.
    """
    text = relay.without_own_password(written.text, request.person)
    try:
        left = _send(request, reply, written, text)
    except RefusalError as refusal:
        reply.refuse("Your reply was passed on to no one", str(refusal))
        return True
    if left:
        reply.say(f"It did not go to {names_of(left)}, because the player whom you were talking to has left that seat.")
    if STRUCK in text:
        reply.say(_SOMETHING_STRUCK)
    is_first = _note_reply(request)
    if is_first:
        reply.say(_FIRST_TIME)
    return bool(is_first or left or STRUCK in text)


def _send(request: Request, reply: Reply, written: PressReply, text: str) -> list[Party]:
    """Send the text or refuse to. Returns the parties who are known to have left, and so didn't get it."""
    transaction = request.transaction
    mail = transaction.session.get(Outgoing, written.mail_id)
    if mail is None or mail.press_route is None:
        raise RefusalError("The press that it answers has been erased.")
    route = mail.press_route
    game = request.require_game()
    limit = transaction.config.limits.press_length
    if not text:
        raise RefusalError("I found no new text in it.")
    if len(text) > limit:
        raise RefusalError(f"It is {len(text):,} characters long, and the limit is {limit:,}.")
    author = _require_author(request, game, route, written.to_all)
    if not written.to_all:
        return _send_privately(request, reply, mail, route, author, text)

    press.require_may_reach_players(request, game)
    readers = conversations.everyone(transaction, game)
    press.count_mails(request, game, len(readers))
    onward = replace(route, author=author)
    conversations.send_broadcast(transaction, game, onward, readers, f"Broadcast from {author.known_as}", text)
    reply.say(f"Your reply has gone to everyone, as from {author.known_as}.")
    return []


def _send_privately(
    request: Request, reply: Reply, mail: Outgoing, route: PressRoute, author: Party, text: str
) -> list[Party]:
    transaction = request.transaction
    game = request.require_game()
    if route.is_broadcast and author == route.author:
        raise RefusalError("It answers your own broadcast. To write to everyone again, make the first line ALL.")
    readers = conversations.may_answer(game, author, route.answered_parties)
    if not readers:
        press.require_may_reach_players(request, game)
    # Everyone knows when a seat changes hands, so to say that a hidden party has left would show who they are.
    left = [party for party in readers if not party.is_hidden and conversations.has_left(transaction, game, party)]
    readers = [party for party in readers if party not in left]
    if not readers:
        raise RefusalError("No one else in that conversation is still in the game. PRESS TO starts a new one.")
    press.count_mails(request, game, len(readers))

    if route.is_broadcast:
        route = replace(route, conversation=conversations.conversation_beside(mail), parties=(author, route.author))
    onward = replace(route, author=author, parties=_without(route.parties, left))
    heading = f"Press from {author.known_as} to {names_of(readers)}"
    conversations.send_private(transaction, game, onward, readers, heading, text)
    reply.say(f"Your reply has gone to {names_of(readers)}, as from {author.known_as}.")
    if not game.settings.anonymous and any(party.is_hidden for party in readers):
        reply.say(_CANNOT_SAY)
    return left


def _without(parties: Sequence[Party], left: Sequence[Party]) -> tuple[Party, ...]:
    return tuple(party for party in parties if party not in left)


def _require_author(request: Request, game: Game, route: PressRoute, to_all: bool) -> Party:
    """Check that the sender may still write, and return the party that they write as. A hidden one stays hidden."""
    person = request.person
    own = route.own_party(person.id)
    only_to_gm = not to_all and all(party.is_gm for party in route.answered_parties)
    if only_to_gm and not (game.seat_of(person) or permissions.is_gm(request, game) or game.settings.anonymous):
        # An observer or a standby has no press, but may answer the GM.
        permissions.act_as_outsider(request, game)
        return Party(person.id, press_readers.known_as(person))

    unmasked = press.require_own_party(request, game)
    if own is None:
        return unmasked
    if conversations.has_left(request.transaction, game, own):
        raise RefusalError("You have left the place that you had in that conversation. PRESS TO starts a new one.")
    if own.known_as != unmasked.known_as and not game.settings.anonymous:
        allowed = [PressColour.BLACK]
        if own.known_as == press_readers.UNNAMED:
            allowed.append(PressColour.GREY)
        if game.settings.press not in allowed:
            raise RefusalError(f"This game no longer allows you to write as {own.known_as}.")
    return own


def _note_reply(request: Request) -> bool:
    """Mark the letter as a reply that was passed on, and say whether it is its sender's first in this game."""
    session = request.transaction.session
    game = request.require_game()
    earlier = select(Letter.id).where(
        Letter.sender == request.person.address, Letter.game_id == game.id, Letter.is_press_reply
    )
    is_first = session.scalar(earlier.limit(1)) is None
    letter = session.get_one(Letter, request.letter_id)
    letter.game_id = game.id
    letter.is_press_reply = True
    return is_first
