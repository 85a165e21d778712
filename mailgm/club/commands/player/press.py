"""Press: releases that print with the results, and letters sent at once through the judge.

Grey and forged press must give its author away nowhere, so nothing that is sent or printed depends on who wrote it.
"""

import hashlib
import re
from datetime import timedelta

from sqlalchemy import func, select

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    plain_name,
    require_power,
    require_powers,
)
from mailgm.club.commands.refusal import RefusalError, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Argument, Example, InOwnWords, Situation, command
from mailgm.club.context import Transaction
from mailgm.club.games import automatic, conversations, history, seats, waiting
from mailgm.club.outbox import quota
from mailgm.language.passwords import without_passwords
from mailgm.reports.words import counted
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, MemberKind
from mailgm.store.log import CopyKind, GameCopy
from mailgm.store.mail import Letter
from mailgm.store.people import Person
from mailgm.store.press import Party, PressRoute
from mailgm.store.settings import PressColour

_OVER = (GameState.ENDED, GameState.CLOSED)
_STARTED = (*IN_PLAY, *_OVER)
_MOST_IN_A_LETTER = 40
UNNAMED = "someone unnamed"
_NO_PERSON = 0
"""Stands for the automatic player, which can be addressed, but is sent no mail and joins no conversation."""
_THE_GM = "the GM"
_ALL_BUT = re.compile(r"(?i)\s*(?:all|everyone|everybody),? (?:but|except) ")
_GM_NAMES = re.compile(r"(?i)(?:^|(?<=[\s,]))(?:the )?(?:gm|m|master|gamesmaster|gamemaster)(?=[\s,]|$)")
_GM_NAMES_IF_M_IS_A_POWER = re.compile(r"(?i)\b(the )?(gm|master)\b")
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
    byline = _require_byline(request, colour, alias, text, unsigned_as=UNNAMED)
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
    byline = _require_byline(request, colour, alias, text, unsigned_as=known_as(request.person))
    addressees = list(dict.fromkeys(_require_readers(request.transaction, game, names)))
    if not addressees:
        raise RefusalError("There is no one by that name to read it, so the press was not sent.")
    if not all(party.is_gm for party in addressees):
        require_may_reach_players(request, game)
    addressed = conversations.names_of(addressees)
    readers = [party for party in addressees if party.person_id != _NO_PERSON]
    answering = [party.power for party in addressees if party.power and party.person_id == _NO_PERSON]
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
    byline = _require_byline(request, leading_colour or colour, alias, text, unsigned_as=known_as(request.person))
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
        return _THE_GM
    permissions.require_entrant(request, game)
    if request.person not in waiting.audience(request.transaction, game):
        raise RefusalError("You can write to the others once the GM has approved your entry.")
    return seats.name_of(request.person)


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
    _require_a_gm(game)
    who = _require_protester(request, game)
    text = "\n".join(without_passwords(text.split("\n")))
    notice = f"{who[0].upper()}{who[1:]} ({request.person.address}) protests:\n\n{text}"
    outbox.tell_gm(request.transaction, game, f"a protest from {who}", notice)
    reply.say("Your protest has gone to the GM. The deadline stands unless the GM moves it.")


def _require_a_gm(game: Game) -> None:
    if game.practice:
        raise RefusalError("A practice game has no GM, so it was not sent.")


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
        return UNNAMED
    if anonymous and not alias and author != _THE_GM:
        return unsigned_as
    return signature


def _require_author(request: Request, game: Game) -> str:
    if permissions.speaks_as_gm(request, game):
        return _THE_GM
    if permissions.passes_for_a_player(request, game):
        return UNNAMED
    return game.power_name(permissions.require_seat(request).power)


def known_as(person: Person) -> str:
    """Give the name that a person's press bears when it bears no country."""
    return person.name or person.address


def _require_readers(transaction: Transaction, game: Game, names: str) -> list[Party]:
    """Return the addressees, as the press will name them."""
    gm_names = _GM_NAMES_IF_M_IS_A_POWER if game.variant.find_power("M") else _GM_NAMES
    others = gm_names.sub(" ", names)
    referees = transaction.referees(game) if others != names else []
    gm = [Party(referee.id, _THE_GM, is_gm=True) for referee in referees]
    if others != names:
        _require_a_gm(game)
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


def _automatic_party(game: Game, power: str) -> Party:
    return Party(_NO_PERSON, game.power_name(power), power)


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


def _party(request: Request, game: Game, byline: str) -> Party:
    """Describe the author as the one whom replies will go to. After BECOME, that is the power's player."""
    person = request.person
    if permissions.is_gm(request, game) and not request.seat_in(game):
        return Party(person.id, byline, is_gm=True)
    if game.state is GameState.FORMING:
        return Party(person.id, byline)
    if game.settings.anonymous:
        return Party(person.id, byline, is_hidden=True)
    is_hidden = byline == UNNAMED or game.settings.press is PressColour.BLACK
    seat = request.seat_in(game)
    if seat is None or seat.player is None:
        return Party(person.id, byline, is_hidden=is_hidden)
    return Party(seat.player.id, byline, seat.power, is_hidden=is_hidden)


def require_own_party(request: Request, game: Game) -> Party:
    """Check that the sender may write press, and describe them under the name that their white press bears."""
    if game.state is GameState.FORMING:
        return _party(request, game, _require_name_before_the_start(request, game))
    author = _require_author(request, game)
    if game.settings.anonymous and author != _THE_GM:
        author = known_as(request.person)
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
