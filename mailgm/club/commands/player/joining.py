"""Entering a game, and the choices that are made before it starts."""

import re

from mailgm.club import accounts, outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import plain_name, require_powers
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import (
    FORMING,
    NOT_OVER,
    Argument,
    Example,
    InFreeText,
    InOwnWords,
    Situation,
    command,
)
from mailgm.club.context import Transaction
from mailgm.club.games import particulars, setup, waiting
from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.read import looks_like_order
from mailgm.reports.results import as_text
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, Member, MemberKind, Seat
from mailgm.store.people import Person, Role

_LONGEST_COUNTRY = 30
_RESERVED_NAMES = {"all", "gm", "master", "none", "neutral"}


@command(
    "JOIN <game>",
    divides_orders=True,
    from_subject=True,
    example=Example("JOIN {open_game}", Situation.OUTSIDE, rank=1),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
    enters_a_game=True,
)
def join(request: Request, reply: Reply, name: str | None) -> None:
    """Enters a game that is forming. It starts by itself when it is full."""
    transaction = request.transaction
    person = request.person
    if name and not transaction.game_named(name):
        request.selection.failure = f"There is no game called {name}. OPENINGS shows those that need players."
        raise RefusalError(request.selection.failure)
    game = request.require_game(name)
    request.selection.select(game)
    _require_room(transaction, game, person)
    permissions.act_as_outsider(request, game)

    needs_approval = game.settings.approval and not game.member(person, MemberKind.INVITED)
    application = game.member(person, MemberKind.APPLICANT)
    if application:
        application.standing = MemberKind.ENTRANT
    else:
        standing = MemberKind.APPLICANT if needs_approval else MemberKind.ENTRANT
        game.members.append(Member(person=person, standing=standing))
    request.progress.roles_taken.add((game.id, Role.PLAYER))

    if needs_approval:
        ask = (
            f"{person.name} <{person.address}> asks to join {game.label}. To agree, reply:\n\nAPPROVE {person.address}"
        )
        outbox.notify(transaction, transaction.gamemasters(game), game, "someone asks to join", ask.strip())
        reply.say(f"You have asked to join {game.label}. Entry is by the GM's approval, and you will be told of it.")
    else:
        wanted = setup.wanted(game)
        how_full = f"It needs {wanted} more." if wanted else "It is now full."
        reply.say(f"You have joined {game.label} ({game.variant.name}). {how_full}")
        setup.start_if_full(transaction, game)
        waiting.tell_of_change(transaction, game, person)
        if wanted and len(setup.entered(game)) > 1:
            reply.say(waiting.who_is_waiting(game), waiting.HOW_TO_TALK)
    reply.say(
        accounts.cost_to_play(transaction, game, person),
        _what_to_choose(game),
        as_text([*particulars.how_it_is_run(transaction, game), *particulars.house_rules(transaction)]),
    )


def _require_room(transaction: Transaction, game: Game, person: Person) -> None:
    """Refuse unless the game has a place that this person could take."""
    if game.state is not GameState.FORMING:
        raise RefusalError(
            f"The game {game.label} has already started. STANDBY {game.name} offers to fill an empty seat."
        )
    awaits_approval = game.member(person, MemberKind.APPLICANT) and game.settings.approval
    if game.seat_of(person) or game.member(person, MemberKind.ENTRANT) or awaits_approval:
        raise RefusalError(f"You have already entered {game.label}.")
    if not game.seats:
        raise RefusalError(f"The GM hasn't named the seats of {game.label} yet.")
    if person is game.guest:
        raise RefusalError("You are its guest GM.")
    if setup.wanted(game) <= 0:
        raise RefusalError(f"The game {game.label} is full.")
    why_not = accounts.why_not_play(transaction, game, person)
    if why_not:
        raise RefusalError(why_not)


def _what_to_choose(game: Game) -> str:
    if game.settings.anonymous:
        return f"Choose a secret number from 1 to {len(game.seats)} with SET NUMBER. It will mark your real notice."
    if game.settings.named_countries:
        return "Give your country a name with NAME COUNTRY."
    return "SET PREFERENCE and a list of powers says which you would like, best first."


def _require_entry(request: Request, game: Game) -> Member:
    """Return the sender's entry in a forming game. A player whom the GM has seated gets one to hold their choices."""
    permissions.require_entrant(request, game)
    entry = game.member(request.person, MemberKind.ENTRANT, MemberKind.APPLICANT, MemberKind.PLAYED)
    if entry is None:
        entry = Member(person=request.person, standing=MemberKind.PLAYED)
        game.members.append(entry)
    return entry


@command(
    "SET PREFERENCE <powers>",
    when=FORMING,
    in_free_text=InFreeText.ALWAYS,
    typed_without_set=True,
    example=Example("SET PREFERENCE {preferences}", Situation.WAITING, rank=1),
    in_own_words=InOwnWords.OBEYED,
)
def set_preference(request: Request, reply: Reply, text: str) -> None:
    """The powers that you would like, best first. The judge suits everyone's lists as well as it can."""
    game = request.require_game()
    if game.settings.anonymous or game.settings.named_countries:
        raise RefusalError("In this game the countries are dealt by lot.")
    powers = require_powers(game, re.sub(r"[][*]", "", text))
    played = tuple(power for power in powers if power in game.variant.seats)
    unplayed = [game.power_name(power) for power in powers if power not in played]
    left_out = f" No one plays {listed(unplayed, 'or')} in this game." if unplayed else ""
    if not played:
        raise RefusalError(left_out.strip())
    _require_entry(request, game).preferences = played
    names = ", ".join(game.power_name(power) for power in played)
    reply.say(f"Your preferences, best first: {names}.{left_out}")


@command(
    "SET NUMBER <number>",
    when=FORMING,
    in_free_text=InFreeText.ALWAYS,
    example=Example("SET NUMBER {secret_number}", Situation.WAITING, rank=1),
    in_own_words=InOwnWords.OBEYED,
    private=True,
)
def set_number(request: Request, reply: Reply, number: str) -> None:
    """In an anonymous game, which of your numbered opening notices is the real one. The judge never repeats it."""
    try:
        _keep_number(request, int(number))
    except RefusalError as refusal:
        raise RefusalError(str(refusal), quote="SET NUMBER") from None
    reply.say("Your number is noted. Remember it, since I will never repeat it.")


def _keep_number(request: Request, number: int) -> None:
    game = request.require_game()
    if not game.settings.anonymous:
        raise RefusalError(f"The game {game.label} isn't anonymous.")
    if not 1 <= number <= len(game.seats):
        raise RefusalError("Choose a number from one up to the number of players.")
    _require_entry(request, game).number = number


@command(
    "NAME COUNTRY <name>",
    when=NOT_OVER,
    example=Example("NAME COUNTRY {country}", Situation.WAITING, rank=1),
    argument=Argument.FREE_TEXT,
)
def name_country(request: Request, reply: Reply, text: str) -> None:
    """Names your country, in a game where the players do that. It can be done until the first phase has run."""
    game = request.require_game()
    name = plain_name(text).strip(".\"'“”")
    if not game.settings.named_countries:
        raise RefusalError("This game's countries have their own names.")
    if game.turn > 1:
        raise RefusalError("Countries can't be named any longer.")
    seat = permissions.require_seat(request) if game.in_play else game.seat_of(request.person)
    if not 2 <= len(fold(name)) <= _LONGEST_COUNTRY or len(name.split()) > 6:
        raise RefusalError(
            f"A country's name has 2 to {_LONGEST_COUNTRY} letters, in six words at most, and no address."
        )
    if _means_something_else(game, name, request.person, seat):
        raise RefusalError("That name already means a country, a province or something else in this game.")
    if seat and game.in_play:
        news = f"{game.power_name(seat.power)} is now called {name}."
        setup.name_country(request.transaction, game, seat.power, name)
        others = [player for player in game.players if player is not request.person]
        outbox.notify(request.transaction, others, game, "a country is named", news)
    else:
        _require_entry(request, game).country = name
    reply.say(f"Your country is called {name}.")


def _means_something_else(game: Game, name: str, person: Person, own_seat: Seat | None) -> bool:
    chosen_by_others = {fold(member.country) for member in game.members if member.person is not person}
    if fold(name) in chosen_by_others | _RESERVED_NAMES:
        return True
    own_power = own_seat.power if own_seat else None
    if game.variant.find_power(name) not in (None, own_power):
        return True
    if game.variant.board.find(name) or looks_like_order(name, game.variant):
        return True
    return fold(name) in language_of(game.variant)[1].keywords
