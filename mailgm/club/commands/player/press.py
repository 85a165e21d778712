"""Press: releases that print with the results, and letters sent at once through the judge.

Grey and forged press must give its author away nowhere, so nothing that is sent or printed depends on who wrote it.
"""

import hashlib
from datetime import timedelta

from sqlalchemy import func, select

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    plain_name,
    require_power,
)
from mailgm.club.commands.player import press_readers
from mailgm.club.commands.refusal import RefusalError, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Argument, Example, InOwnWords, Situation, command
from mailgm.club.games import automatic, conversations, history, seats, waiting
from mailgm.club.outbox import quota
from mailgm.language.passwords import without_passwords
from mailgm.reports.words import counted
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState
from mailgm.store.log import CopyKind, GameCopy
from mailgm.store.mail import Letter
from mailgm.store.people import Person
from mailgm.store.press import Party, PressRoute
from mailgm.store.settings import PressColour

_OVER = (GameState.ENDED, GameState.CLOSED)
_STARTED = (*IN_PLAY, *_OVER)
_MOST_IN_A_LETTER = 40
_GUNBOAT = "This is a gunboat game, with no press between players, so it was not sent. PRESS TO GM and PROTEST work."


@command(
    "PRESS ... ENDPRESS", when=_STARTED, copied_to_player=True, stays_in_its_game=True, private=True, sends_text=True
)
def press(
    request: Request,
    reply: Reply,
    leading_colour: str | None,
    colour: str | None,
    alias: str | None,
    dateline: str | None,
    text: str,
) -> None:
    """A release, printed exactly as you wrote it with the next results. Where the game allows, PRESS GREY leaves it
    unsigned and PRESS AS <power> signs it falsely."""
    transaction = request.transaction
    game = request.require_game()
    colour = leading_colour or colour
    if not game.in_play:
        if alias or fold(colour or "white") != "white":
            raise RefusalError("The game is over, and end-game statements are signed, so it was not taken.")
        statement.act(request, reply, text)
        return
    require_may_reach_players(request, game)
    byline = _require_byline(request, colour, alias, text, unsigned_as=press_readers.UNNAMED)
    heading = f"From {byline}, datelined {plain_name(dateline)}:" if dateline else f"From {byline}:"
    rank = _printing_rank(game, byline, text)
    transaction.session.add(
        GameCopy(game_id=game.id, column=CopyKind.PRESS, written=transaction.now, heading=heading, rank=rank, text=text)
    )
    length = counted(len(text.splitlines()), "line")
    reply.say(f"Your press release of {length} will print with the next results, as from {byline}.")


def _printing_rank(game: Game, byline: str, text: str) -> str:
    """Make the key that releases are sorted by. Where authors may hide, the order of writing would give them away."""
    if game.settings.press is PressColour.WHITE and not game.settings.anonymous:
        return byline
    digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
    return f"{byline}\n{digest}"


@command(
    "PRESS TO <powers> ... ENDPRESS",
    when=tuple(GameState),
    copied_to_player=True,
    example=Example("PRESS TO {reader}\nShall we work together?\nEND", Situation.PLAYING, rank=3),
    stays_in_its_game=True,
    private=True,
    sends_text=True,
)
def press_to(
    request: Request,
    reply: Reply,
    leading_colour: str | None,
    colour: str | None,
    alias: str | None,
    names: str,
    trailing_colour: str | None,
    trailing_alias: str | None,
    text: str,
) -> None:
    """A private letter, sent now. Name powers, their initials, or the GM. GREY and AS <power> work as for PRESS."""
    game = request.require_game()
    colour = leading_colour or colour or trailing_colour
    alias = alias or trailing_alias
    if "fake" in names.lower().split():
        raise RefusalError("There is no FAKE here, so it was not sent. Use GREY or AS <power>, where the game allows.")
    if fold(names) in ("all", "everyone", "everybody"):
        broadcast.act(request, reply, None, colour, alias, text)
        return
    if game.state is GameState.FORMING:
        raise RefusalError(f"No one has a power until {game.label} starts, so it was not sent. {waiting.HOW_TO_TALK}")
    byline = _require_byline(request, colour, alias, text, unsigned_as=press_readers.known_as(request.person))
    addressees = list(dict.fromkeys(press_readers.require_readers(request.transaction, game, names)))
    if not addressees:
        raise RefusalError("There is no one by that name to read it, so the press was not sent.")
    if not all(party.is_gm for party in addressees):
        require_may_reach_players(request, game)
    addressed = conversations.names_of(addressees)
    readers = [party for party in addressees if party.person_id != press_readers.NO_PERSON]
    answering = [party.power for party in addressees if party.power and party.person_id == press_readers.NO_PERSON]
    count_mails(request, game, len(readers))
    author = _party(request, game, byline)
    route = PressRoute(conversations.new_conversation(), "", author, tuple(dict.fromkeys((author, *readers))))
    conversations.send_private(request.transaction, game, route, readers, f"Press from {byline} to {addressed}", text)
    reply.say(f"Your press has gone to {addressed}, as from {byline}.")
    reply.say(*(automatic.answer_to_press(game, power) for power in answering))


@command(
    "BROADCAST ... ENDPRESS",
    when=tuple(GameState),
    copied_to_player=True,
    never_chat=True,
    example=Example("BROADCAST\n{greeting}\nEND", Situation.PLAYING, Situation.WAITING, rank=3),
    stays_in_its_game=True,
    private=True,
    sends_text=True,
)
def broadcast(
    request: Request, reply: Reply, leading_colour: str | None, colour: str | None, alias: str | None, text: str
) -> None:
    """A letter to the whole table, sent now. GREY and AS <power> work as for PRESS."""
    game = request.require_game()
    if game.state is GameState.FORMING:
        _broadcast_before_the_start(request, reply, leading_colour or colour, alias, text)
        return
    require_may_reach_players(request, game)
    byline = _require_byline(
        request, leading_colour or colour, alias, text, unsigned_as=press_readers.known_as(request.person)
    )
    _broadcast(request, game, byline, f"Broadcast from {byline}", text)
    reply.say(f"Your broadcast has gone to everyone, as from {byline}.")


@command(
    "STATEMENT ... END",
    when=_STARTED,
    example=Example("STATEMENT\nWell played, all.\nEND", Situation.FINISHED, rank=1),
    sends_text=True,
)
def statement(request: Request, reply: Reply, text: str) -> None:
    """Your account of a game that is over, or that you are out of, for its final report. A late one goes straight to
    the table."""
    transaction = request.transaction
    game = request.require_game()
    require_text(text)
    permissions.require_may_make_statement(request, game)
    byline = _statement_byline(game, request.person)
    if game.state is GameState.CLOSED:
        _broadcast(request, game, byline, f"End-game statement from {byline}", text)
        reply.say("The final report is out, so your statement has gone straight to the table.")
        return
    if not request.selection.decoy:
        history.add_news(transaction, game, text, CopyKind.STATEMENT, heading=f"From {byline}:")
    reply.say("Your statement will print in the final report.")


def _broadcast_before_the_start(
    request: Request, reply: Reply, colour: str | None, alias: str | None, text: str
) -> None:
    """Send a letter to those who are waiting for the game. It bears its writer's name, since no one has a power."""
    game = request.require_game()
    byline = _require_name_before_the_start(request, game)
    require_text(text)
    if alias or fold(colour or "white") != "white":
        raise RefusalError("Until the game starts, a broadcast bears your own name. So this was not sent.")
    _broadcast(request, game, byline, f"Broadcast from {byline}", text)
    reply.say(f"Your broadcast has gone to everyone who is waiting for {game.label}, and to the GM, as from {byline}.")


def _require_name_before_the_start(request: Request, game: Game) -> str:
    if permissions.speaks_as_gm(request, game):
        return press_readers.THE_GM
    permissions.require_entrant(request, game)
    if request.person not in waiting.audience(request.transaction, game):
        raise RefusalError("You can write to the others once the GM has approved your entry.")
    return press_readers.unlike_the_gm(seats.name_of(request.person))


def _statement_byline(game: Game, person: Person) -> str:
    seat = game.seat_of(person)
    if seat is None:
        return seats.name_of(person)
    if not person.name:
        return game.power_name(seat.power)
    return f"{game.power_name(seat.power)} ({person.name})"


@command(
    "PROTEST <text>", when=_STARTED, copied_to_player=True, in_own_words=InOwnWords.NEVER, argument=Argument.FREE_TEXT
)
def protest(request: Request, reply: Reply, text: str) -> None:
    """Queries a result. It goes to the GM alone. For more than a line, write PROTEST, then the text, then END."""
    game = request.require_game()
    press_readers.require_a_gm(game)
    who = _require_protester(request, game)
    text = "\n".join(without_passwords(text.split("\n")))
    notice = f"{who[0].upper()}{who[1:]} ({request.person.address}) protests:\n\n{text}"
    outbox.tell_gm(request.transaction, game, f"a protest from {who}", notice)
    reply.say("Your protest has gone to the GM. The deadline stands unless the GM moves it.")


def _require_protester(request: Request, game: Game) -> str:
    if permissions.speaks_as_past_player(request, game):
        return "a past player"
    seat = permissions.require_seat(request)
    if not request.selection.decoy:
        return game.power_name(seat.power)
    # A decoy is meant to mislead other players, so the GM is told the truth.
    real_seat = game.seat_of(request.person)
    if real_seat is None:
        return "a standby"
    return game.power_name(real_seat.power)


@command("", when=_STARTED)
def protest_block(request: Request, reply: Reply, text: str) -> None:
    """A protest of several lines."""
    protest.act(request, reply, text)


def _require_byline(request: Request, colour: str | None, alias: str | None, text: str, unsigned_as: str) -> str:
    """Check that this press may be sent, and return whom it is said to be from.

    In an anonymous game a player's press never bears their own country by default. It bears `unsigned_as`.
    """
    game = request.require_game()
    anonymous = game.settings.anonymous
    author = _require_author(request, game)
    require_text(text)
    if request.progress.press_sent >= _MOST_IN_A_LETTER:
        raise RefusalError(f"One letter can hold {_MOST_IN_A_LETTER} items of press.")
    shade = fold(colour or "white")
    if shade == "black" and not alias:
        raise RefusalError("Black press is signed falsely, so it needs AS and a power. It was not sent.")
    grey = shade not in ("white", "black")
    if grey and game.settings.press in (PressColour.NONE, PressColour.WHITE) and not anonymous:
        raise RefusalError("This game doesn't allow grey press, so it was not sent.")
    signature = game.power_name(require_power(game, alias)) if alias else author
    if signature != author and game.settings.press is not PressColour.BLACK and not anonymous:
        raise RefusalError("This game doesn't allow press signed with another power's name, so it was not sent.")
    if grey:
        return press_readers.UNNAMED
    if anonymous and not alias and author != press_readers.THE_GM:
        return unsigned_as
    return signature


def _require_author(request: Request, game: Game) -> str:
    if permissions.speaks_as_gm(request, game):
        return press_readers.THE_GM
    if permissions.passes_for_a_player(request, game):
        return press_readers.UNNAMED
    return game.power_name(permissions.require_seat(request).power)


def _party(request: Request, game: Game, byline: str) -> Party:
    """Describe the author as the one whom replies will go to. After BECOME, that is the power's player."""
    person = request.person
    if permissions.is_gm(request, game) and not request.seat_in(game):
        return Party(person.id, byline, is_gm=True)
    if game.state is GameState.FORMING:
        return Party(person.id, byline)
    if game.settings.anonymous:
        return Party(person.id, byline, is_hidden=True)
    is_hidden = byline == press_readers.UNNAMED or game.settings.press is PressColour.BLACK
    seat = request.seat_in(game)
    if seat is None or seat.player is None:
        return Party(person.id, byline, is_hidden=is_hidden)
    return Party(seat.player.id, byline, seat.power, is_hidden=is_hidden)


def require_own_party(request: Request, game: Game) -> Party:
    """Check that the sender may write press, and describe them under the name that their white press bears."""
    if game.state is GameState.FORMING:
        return _party(request, game, _require_name_before_the_start(request, game))
    author = _require_author(request, game)
    if game.settings.anonymous and author != press_readers.THE_GM:
        author = press_readers.known_as(request.person)
    return _party(request, game, author)


def require_may_reach_players(request: Request, game: Game) -> None:
    """Refuse press for the players of a gunboat game, unless it is the GM's."""
    if conversations.is_gunboat(game) and not permissions.speaks_as_gm(request, game):
        raise RefusalError(_GUNBOAT)


def _broadcast(request: Request, game: Game, byline: str, heading: str, text: str) -> None:
    readers = conversations.everyone(request.transaction, game)
    count_mails(request, game, len(readers))
    author = _party(request, game, byline)
    route = PressRoute(conversations.new_conversation(), "", author, (author,))
    conversations.send_broadcast(request.transaction, game, route, readers, heading, text)


def count_mails(request: Request, game: Game, mails: int) -> None:
    """Count one item of press that makes this many mails, or refuse it if its sender has had their day's share."""
    if not permissions.speaks_as_gm(request, game):
        _count_towards_daily_limit(request, mails)
    request.progress.press_sent += 1


def _count_towards_daily_limit(request: Request, mails: int) -> None:
    """Count these mails against their sender, or refuse them if that would pass the limit. The day's first always go.

    The count is kept with the letter, so the mails themselves still show nothing of their author.
    """
    transaction = request.transaction
    is_theirs = (Letter.sender == request.person.address) & (Letter.arrived > request.arrived - timedelta(days=1))
    letter = transaction.session.get_one(Letter, request.letter_id)
    in_other_letters = select(func.sum(Letter.press_mails)).where(is_theirs, Letter.id != letter.id)
    used = letter.press_mails + (transaction.session.scalar(in_other_letters) or 0)
    allowance = quota.press_allowance(transaction.config)
    if used and used + mails > allowance:
        raise RefusalError(
            f"Your press may make {counted(allowance, 'mail')} in 24 hours, one for each reader, and has made {used}. "
            "So this was not sent. Send it again later, or as a PRESS release, which prints with the next results."
        )
    letter.press_mails += mails
