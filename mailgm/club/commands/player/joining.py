"""Entering a game, standing by for one, following one, and leaving."""

import re

from sqlalchemy import select

from mailgm.club import accounts, outbox
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, NOT_OVER, check_state, command, understood
from mailgm.club.context import Job
from mailgm.club.games import seats, settings, setup
from mailgm.club.games.history import SeatChange
from mailgm.club.letters import receipt
from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.read import looks_like_order
from mailgm.language.powers import read_powers
from mailgm.reports.receipts import listing
from mailgm.reports.results import as_text
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, Member, Standing
from mailgm.store.people import Role

_ENTERED = (Standing.ENTRANT, Standing.APPLICANT)
_LONGEST_COUNTRY = 30


@command("JOIN <game>")
def join(sitting: Sitting, name: str | None) -> None:
    """Enters a game that is forming. It starts by itself when it is full."""
    transaction, person = sitting.transaction, sitting.person
    if name and not transaction.game_named(name):
        sitting.lost = f"There is no game called {name}. OPENINGS shows those that need players."
        raise RefusalError(sitting.lost)
    game = sitting.choose(name)
    sitting.select(game)
    if game.state is not GameState.FORMING:
        raise RefusalError(
            f"The game {game.name} has already started. STANDBY {game.name} offers to fill an empty seat."
        )
    applied = game.member(person, Standing.APPLICANT)
    if game.seat_of(person) or game.member(person, Standing.ENTRANT) or (applied and game.settings.approval):
        raise RefusalError(f"You have already entered {game.name}.")
    if not game.seats:
        raise RefusalError(f"The GM hasn't named the seats of {game.name} yet.")
    if person is game.guest or setup.wanted(game) <= 0:
        raise RefusalError("You are its guest GM." if person is game.guest else f"The game {game.name} is full.")
    if why := accounts.why_not_play(transaction, game, person):
        raise RefusalError(why)
    sitting.approach(game)
    waits = game.settings.approval and not game.member(person, Standing.INVITED)
    if applied:
        applied.standing = Standing.ENTRANT
    else:
        game.members.append(Member(person=person, standing=Standing.APPLICANT if waits else Standing.ENTRANT))
    sitting.entered.add((game.id, Role.PLAYER))
    if waits:
        ask = f"{person.name} <{person.address}> asks to join {game.name}. To agree, reply:\n\nAPPROVE {person.address}"
        outbox.notify(transaction, transaction.gamemasters(game), game, "someone asks to join", ask.strip())
        sitting.say(f"You have asked to join {game.name}. Entry is by the GM's approval, and you will be told of it.")
    else:
        short = setup.wanted(game)
        sitting.say(
            f"You have joined {game.name} ({game.variant.name}). "
            + (f"It needs {short} more." if short else "It is now full.")
        )
        setup.start_if_full(transaction, game)
    sitting.say(
        accounts.cost_to_play(transaction, game, person),
        _before_the_start(game),
        listing("How it is run:", settings.in_words(game)),
        as_text(setup.house_rules(transaction)),
    )


def _before_the_start(game: Game) -> str:
    if game.settings.anonymous:
        return f"Choose a secret number from 1 to {len(game.seats)} with SET NUMBER. It will mark your real notice."
    if game.settings.named_countries:
        return "Give your country a name with NAME COUNTRY."
    return "SET PREFERENCE and a list of powers says which you would like, best first."


def _entry(sitting: Sitting) -> Member:
    """The sender's entry in a game that is forming. A player whom the GM has seated gets one to hold their choices."""
    game, person = sitting.game, sitting.person
    member = game.member(person, *_ENTERED, Standing.PLAYED)
    if not (member or game.seat_of(person)):
        raise RefusalError(f"You haven't entered {game.name}. Say JOIN {game.name} first.")
    sitting.act_as(game, Role.PLAYER)
    if member is None:
        game.members.append(member := Member(person=person, standing=Standing.PLAYED))
    return member


@command("SET PREFERENCE <powers>", when=(GameState.FORMING,))
def set_preference(sitting: Sitting, text: str) -> None:
    """The powers that you would like, best first. The judge suits everyone's lists as well as it can."""
    game = sitting.game
    if game.settings.anonymous or game.settings.named_countries:
        raise RefusalError("In this game the countries are dealt by lot.")
    with understood():
        powers = read_powers(re.sub(r"[][*]", "", text), game.variant)
    played = tuple(power for power in powers if power in game.variant.played_powers)
    unplayed = [game.power_name(power) for power in powers if power not in played]
    left_out = f" No one plays {listed(unplayed, 'or')} in this game." if unplayed else ""
    if not played:
        raise RefusalError(left_out.strip())
    _entry(sitting).preferences = played
    sitting.say(f"Your preferences, best first: {', '.join(map(game.power_name, played))}.{left_out}")


@command("SET NUMBER <number>", when=(GameState.FORMING,))
def set_number(sitting: Sitting, number: str) -> None:
    """In an anonymous game, which of your numbered opening notices is the real one. The judge never repeats it."""
    game, sitting.line = sitting.game, "SET NUMBER"
    if not game.settings.anonymous:
        raise RefusalError(f"The game {game.name} isn't anonymous.")
    if not 1 <= int(number) <= len(game.seats):
        raise RefusalError("Choose a number from one up to the number of players.")
    _entry(sitting).number = int(number)
    sitting.say("Your number is noted. Remember it, since I will never repeat it.")


@command("NAME COUNTRY <name>", when=NOT_OVER)
def name_country(sitting: Sitting, text: str) -> None:
    """Names your country, in a game where the players do that. It can be done until the first phase has run."""
    game, name = sitting.game, receipt.plain_name(text).strip(".\"'“”")
    if not game.settings.named_countries or game.turn > 1:
        raise RefusalError(
            "Countries can't be named any longer."
            if game.settings.named_countries
            else "This game's countries have their own names."
        )
    seat = sitting.seat if game.in_play else game.seat_of(sitting.person)
    if not 2 <= len(fold(name)) <= _LONGEST_COUNTRY or len(name.split()) > 6:
        raise RefusalError(
            f"A country's name has 2 to {_LONGEST_COUNTRY} letters, in six words at most, and no address."
        )
    chosen = {fold(member.country) for member in game.members if member.person is not sitting.person}
    holder = game.variant.find_power(name)
    if (
        fold(name) in chosen | {"all", "gm", "master", "none", "neutral"}
        or holder not in (None, seat and seat.power)
        or game.variant.board.find(name)
        or looks_like_order(name, game.variant)
        or fold(name) in language_of(game.variant)[1].keywords
    ):
        raise RefusalError("That name already means a country, a province or something else in this game.")
    if seat and game.in_play:
        news = f"{game.power_name(seat.power)} is now called {name}."
        setup.name_country(sitting.transaction, game, seat.power, name)
        outbox.notify(
            sitting.transaction, (p for p in game.players if p is not sitting.person), game, "a country is named", news
        )
    else:
        _entry(sitting).country = name
    sitting.say(f"Your country is called {name}.")


@command("STANDBY [game]")
def standby(sitting: Sitting, name: str | None) -> None:
    """Offers to replace a player who drops out of that game, or with no name, of any game."""
    transaction, person = sitting.transaction, sitting.person
    game = sitting.choose(name) if name else None
    if game:
        check_state(game, NOT_OVER)
        # In an anonymous game a refusal would prove that he has a seat. His offer is taken, and never called on.
        masked = game.settings.anonymous and not sitting.is_gm(game)
        if not masked and (why := seats.why_not_eligible(transaction, game, person)):
            raise RefusalError(why)
    sitting.approach(game)
    if game and not game.member(person, Standing.STANDBY):
        game.members.append(Member(person=person, standing=Standing.STANDBY))
    elif not game and not _offers_for_any_game(sitting):
        transaction.session.add(Member(person=person, standing=Standing.STANDBY))
    sitting.say(
        f"You are a standby for {game.name if game else 'any game'}. You will be asked "
        "when one is needed. WITHDRAW takes the offer back."
    )
    if game:
        sitting.select(game)
        if game.settings.anonymous:
            sitting.say("No past or present player of this game is asked. Everyone gets this same answer.")
    for wanting in [game] if game else seats.games_wanting_standbys(transaction):
        seats.call_standbys(transaction, transaction.game(wanting.id))


def _offers_for_any_game(sitting: Sitting) -> list[Member]:
    own = select(Member).where(Member.person_id == sitting.person.id, Member.game_id.is_(None))
    return list(sitting.transaction.session.scalars(own))


@command("OBSERVE <game>")
def observe(sitting: Sitting, name: str | None) -> None:
    """Sends you one game's results and broadcasts."""
    game = sitting.choose(name)
    check_state(game, NOT_OVER)
    sitting.approach(game)
    sitting.select(game)
    if not game.member(sitting.person, Standing.OBSERVER):
        game.members.append(Member(person=sitting.person, standing=Standing.OBSERVER))
    sitting.say(f"You will get the results of {game.name}. WITHDRAW {game.name} stops them.")


@command("WITHDRAW [game]")
def withdraw(sitting: Sitting, name: str | None) -> None:
    """Stops observing a game or standing by for it, or leaves it before it starts. A player uses RESIGN."""
    game = sitting.choose(name) if name else sitting.selected
    posing = sitting.decoy and game is sitting.selected
    if game and game.in_play and (sitting.own_seat() if posing else game.seat_of(sitting.person)):
        raise RefusalError("You play in this game. To give up your seat, say RESIGN.")
    sitting.approach(game)
    offers = [] if name else _offers_for_any_game(sitting)
    if not (game and _leave(sitting, game)) and not offers:
        raise RefusalError("You have nothing to withdraw from.")
    for offer in offers:
        sitting.transaction.session.delete(offer)
    if offers:
        sitting.say("You are no longer a standby for any game.")


def _leave(sitting: Sitting, game: Game) -> bool:
    """Give up every tie to a game but a seat in play."""
    transaction, person = sitting.transaction, sitting.person
    ties = [m for m in game.members if m.person is person and (m.standing is not Standing.PLAYED or game.turn == 0)]
    seat, shadowed = game.seat_of(person) if game.turn == 0 else None, game.shadowed_by(person)
    for member in ties:
        game.members.remove(member)
    if seat:
        seat.player = None
    if shadowed:
        shadowed.standby, shadowed.shadow = None, None
        transaction.defer(Job.CALL_STANDBYS, game, lambda: seats.call_standbys(transaction, game))
    has_left = bool(ties or seat or shadowed)
    if has_left:
        sitting.say(f"You have left {game.name}.")
    return has_left


@command("RESIGN")
def resign(sitting: Sitting) -> None:
    """Gives up your seat for good. A standby takes it, if there is one."""
    game, person = sitting.game, sitting.person
    seat = sitting.own_seat()
    if not (seat or any(member.person is person and member.standing is not Standing.PLAYED for member in game.members)):
        raise RefusalError(f"You don't play in {game.name}.")
    check_state(game, NOT_OVER)
    sitting.confirm("RESIGN is always confirmed, since a reply address can be forwarded.")
    if sitting.decoy:
        sitting.say(f"You have resigned from {game.name}.")
        return
    if seat and seat.player is None:
        raise RefusalError("There is no player in that seat to resign.")
    sitting.check_phase_open(game)
    if seat and game.state in IN_PLAY and seat.standby is not person:
        seats.replace_player(sitting.transaction, game, seat, SeatChange.RESIGNED)
        sitting.say(f"You have resigned from {game.name}.")
    else:
        _leave(sitting, game)
