"""Press: releases that print with the results, and letters sent at once through the judge.

Grey and forged press must give its author away nowhere, so nothing stored or sent here depends on who wrote it.
"""

import hashlib
import re

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, command, understood
from mailgm.club.games import deadlines, seats
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft
from mailgm.language.powers import read_power, read_powers
from mailgm.reports.words import counted, listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, Member, Standing
from mailgm.store.log import Column, GameCopy
from mailgm.store.mail import Kind
from mailgm.store.people import Person, Role
from mailgm.store.settings import Colour

_STARTED = (*IN_PLAY, GameState.ENDED, GameState.CLOSED)
_MOST_IN_A_LETTER = 40
_ANONYMOUS = "someone unnamed"
_ALL_BUT = re.compile(r"(?i)\s*(?:all|everyone|everybody),? (?:but|except) ")
_THE_GM = re.compile(r"(?i)(?:^|(?<=[\s,]))(?:the )?(?:gm|m|master|gamesmaster|gamemaster)(?=[\s,]|$)")


@command("PRESS ... ENDPRESS", when=_STARTED)
def press(
    sitting: Sitting, grey: str | None, colour: str | None, alias: str | None, dateline: str | None, text: str
) -> None:
    """A release, printed exactly as you wrote it with the next results. Where the game allows, PRESS GREY leaves it
    unsigned and PRESS AS <power> signs it falsely."""
    game, transaction = sitting.game, sitting.transaction
    if not game.in_play:
        if alias or fold(grey or colour or "white") != "white":
            raise RefusalError("The game is over, and end-game statements are signed, so it was not taken.")
        statement(sitting, text)
        return
    byline = _byline(sitting, grey or colour, alias, text, as_person=False)
    heading = f"From {byline}" + (f", datelined {receipt.plain_name(dateline)}" if dateline else "") + ":"
    # By byline, and then by the text alone: the order of writing would show who wrote what.
    rank = f"{byline}\n{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()}"
    if game.settings.press is Colour.WHITE and not game.settings.anonymous:
        rank = byline
    transaction.session.add(
        GameCopy(game_id=game.id, column=Column.PRESS, written=transaction.now, heading=heading, rank=rank, text=text)
    )
    sitting.say(
        f"Your press release of {counted(len(text.splitlines()), 'line')} will "
        f"print with the next results, as from {byline}."
    )


@command("PRESS TO <powers> ... ENDPRESS", when=_STARTED)
def press_to(
    sitting: Sitting,
    grey: str | None,
    colour: str | None,
    alias: str | None,
    names: str,
    colour2: str | None,
    alias2: str | None,
    text: str,
) -> None:
    """A private letter, sent now. Name powers, their initials, or the GM. GREY and AS <power> work as for PRESS."""
    game, colour, alias = sitting.game, grey or colour or colour2, alias or alias2
    if "fake" in names.lower().split():
        raise RefusalError("There is no FAKE here, so it was not sent. Use GREY or AS <power>, where the game allows.")
    if fold(names) in ("all", "everyone", "everybody"):
        broadcast(sitting, None, colour, alias, text)
        return
    byline = _byline(sitting, colour, alias, text, as_person=True)
    readers = _readers(sitting, game, names)
    addressed = listed(readers)
    _send(
        sitting,
        [person for people in readers.values() for person in people],
        f"Press from {byline} to {addressed}",
        text,
    )
    sitting.say(f"Your press has gone to {addressed}, as from {byline}.")


@command("BROADCAST ... ENDPRESS", when=_STARTED)
def broadcast(sitting: Sitting, grey: str | None, colour: str | None, alias: str | None, text: str) -> None:
    """A letter to the whole table, sent now. GREY and AS <power> work as for PRESS."""
    byline = _byline(sitting, grey or colour, alias, text, as_person=True)
    _send(sitting, deadlines.audience(sitting.transaction, sitting.game), f"Broadcast from {byline}", text)
    sitting.say(f"Your broadcast has gone to everyone, as from {byline}.")


@command("STATEMENT ... END", when=(GameState.ENDED, GameState.CLOSED))
def statement(sitting: Sitting, text: str) -> None:
    """Your account of a game that is over, for its final report. A late one goes straight to the table."""
    game, transaction, person = sitting.game, sitting.transaction, sitting.person
    if not (game.member(person, Standing.PLAYED) or sitting.is_gm(game)) or not text.strip():
        raise RefusalError(
            "Only those who played in a game or ran it make statements." if text.strip() else "It is empty."
        )
    sitting.approach(game)
    seat = game.seat_of(person)
    byline = f"{game.power_name(seat.power)} ({person.name})".removesuffix(" ()") if seat else seats.name_of(person)
    if game.state is GameState.CLOSED:
        _send(sitting, deadlines.audience(transaction, game), f"End-game statement from {byline}", text)
        sitting.say("The final report is out, so your statement has gone straight to the table.")
    else:
        transaction.session.add(
            GameCopy(
                game_id=game.id, column=Column.STATEMENT, written=transaction.now, heading=f"From {byline}:", text=text
            )
        )
        sitting.say("Your statement will print in the final report.")


@command("PROTEST <text>", when=_STARTED)
def protest(sitting: Sitting, text: str) -> None:
    """Queries a result. It goes to the GM alone. For more than a line, write PROTEST, then the text, then END."""
    game = sitting.game
    if game.member(sitting.person, Standing.PLAYED) and not sitting.own_seat():
        sitting.approach(game)
        who = "a past player"
    else:
        posed = sitting.seat
        seat = game.seat_of(sitting.person) if sitting.decoy else posed
        who = game.power_name(seat.power) if seat else "a standby"
    told = f"{who[0].upper()}{who[1:]} ({sitting.person.address}) protests:\n\n{text}"
    outbox.tell_gm(sitting.transaction, game, f"a protest from {who}", told)
    sitting.say("Your protest has gone to the GM. The deadline stands unless the GM moves it.")


@command("", when=_STARTED)
def protest_block(sitting: Sitting, text: str) -> None:
    """A protest of several lines."""
    protest(sitting, text)


def may_pass_for_a_player(sitting: Sitting) -> bool:
    """An anonymous game's standbys and past players write as its players do, or writing would show who has a seat."""
    game, person = sitting.game, sitting.person
    if not (game.settings.anonymous and game.in_play):
        return False
    if game.member(person, Standing.PLAYED):
        return sitting.decoy is not None or game.seat_of(person) is None
    return not seats.why_not_eligible(sitting.transaction, game, person) and person in _members(
        sitting, Standing.STANDBY
    )


def _members(sitting: Sitting, *standings: Standing) -> set[Person]:
    """Those of the game, and those of the whole zine."""
    here = (Member.game_id == sitting.game.id) | Member.game_id.is_(None)
    return {
        m.person
        for m in sitting.transaction.session.scalars(select(Member).where(Member.standing.in_(standings), here))
    }


def _byline(sitting: Sitting, colour: str | None, alias: str | None, text: str, as_person: bool) -> str:
    """Whom the press is said to be from. In an anonymous game that is never the sender's own country by default."""
    game = sitting.game
    if sitting.is_gm(game) and not sitting.own_seat():
        sitting.act_as(game, Role.GM)
        own = "the GM"
    elif may_pass_for_a_player(sitting):
        sitting.approach(game)
        own = _ANONYMOUS
    else:
        own = game.power_name(sitting.seat.power)
    if not text.strip() or sitting.press_sent >= _MOST_IN_A_LETTER:
        raise RefusalError(
            f"One letter can hold {_MOST_IN_A_LETTER} items of press." if text.strip() else "It is empty."
        )
    shade, anonymous = fold(colour or "white"), game.settings.anonymous
    if shade == "black" and not alias:
        raise RefusalError("Black press is signed falsely, so it needs AS and a power. It was not sent.")
    grey = shade not in ("white", "black")
    if grey and game.settings.press is Colour.WHITE and not anonymous:
        raise RefusalError("This game doesn't allow grey press, so it was not sent.")
    with understood():
        signed = game.power_name(read_power(alias, game.variant)) if alias else own
    if signed != own and game.settings.press is not Colour.BLACK and not anonymous:
        raise RefusalError("This game doesn't allow press signed with another power's name, so it was not sent.")
    if anonymous and not alias and own != "the GM":
        signed = _as_known(sitting.person) if as_person else _ANONYMOUS
    return _ANONYMOUS if grey else signed


def _as_known(person: Person) -> str:
    return person.name or person.address


def _readers(sitting: Sitting, game: Game, names: str) -> dict[str, list[Person]]:
    """Each addressee as the press will name them, with the people who read that mail."""
    rest = (
        _THE_GM.sub(" ", names)
        if not game.variant.find_power("M")
        else re.sub(r"(?i)\b(the )?(gm|master)\b", " ", names)
    )
    readers = {"the GM": sitting.transaction.referees(game)} if rest != names else {}
    if not fold(re.sub(r"(?i)\band\b", "", rest)):
        return readers
    if game.settings.anonymous and game.in_play:
        return _people(sitting, game, rest) | readers
    players = {seat.power: seat.player for seat in game.seats if seat.player}
    others = _ALL_BUT.match(rest)
    with understood():
        powers = read_powers(rest[others.end() :] if others else rest, game.variant)
    if others:
        powers, readers = tuple(power for power in players if power not in powers), {}
    if empty := [power for power in powers if power not in players]:
        raise RefusalError(f"No one plays {game.power_name(empty[0])} now, so the press was not sent.")
    return {game.power_name(power): [players[power]] for power in powers} | readers


def _people(sitting: Sitting, game: Game, names: str) -> dict[str, list[Person]]:
    """Anyone who has played or offered to, seated or not, so that a refusal never shows who has a seat."""
    known = _members(sitting, Standing.PLAYED, Standing.STANDBY)
    readers: dict[str, list[Person]] = {}
    for name in filter(fold, re.split(r"(?i),|&| and ", names)):
        found = [
            p
            for p in known
            if name.strip(" <>").lower() == p.address or fold(name) in map(fold, (p.name, *p.name.split()))
        ]
        # A player could call himself France, and be sent what was meant for it.
        if len(found) != 1 or game.variant.find_power(name):
            raise RefusalError(
                "In an anonymous game, press goes to people and never to a country. "
                "Give each one's whole name or address, with commas between."
            )
        readers.setdefault(_as_known(found[0]), []).extend(found)
    return readers


def _send(sitting: Sitting, people: list[Person], heading: str, text: str) -> None:
    game = sitting.game
    sitting.press_sent += 1
    footer = (
        "A reply goes to the judge. To answer, put your words between a line PRESS TO and a name, and a line ENDPRESS."
    )
    draft = Draft(
        Kind.PRESS, f"{game.name}: {heading[0].lower()}{heading[1:]}", f"{heading}:\n\n{text}\n\n-- \n{footer}", game
    )
    for person in dict.fromkeys(people):
        outbox.send(sitting.transaction, person, draft)
