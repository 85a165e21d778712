"""Passing what a person wrote to a GM: at once, or in the day's digest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club.context import Services, Transaction
from mailgm.club.letters import relay
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.store.games import Game, MemberKind
from mailgm.store.mail import MailKind
from mailgm.store.people import Person
from mailgm.store.remarks import Remark, ReplyRoute, RouteKind

# The limits are for one day. A letter past either of the first two waits for the digest.
_AT_ONCE_FROM_ONE_WRITER = 5
_AT_ONCE_FROM_EVERYONE = 50
_FROM_ONE_WRITER = 20
_LONGEST_REMARK = 10_000
_LONGEST_DIGEST = 500_000
_SHORTENED_REMARK = 200
_CUT = " [The rest is cut.]"

_HOW_TO_ANSWER = "Reply to this mail to answer. What you newly write is sent on, and none of it is obeyed."
_HOW_TO_CHOOSE = 'Begin each answer with the number of its writer, as in "2: Thanks, it has come."'
_NAME_NO_COUNTRY = "The game is anonymous and your answer could be shown to others, so don't name the writer's country."


class Passed(Enum):
    """What became of words that were meant for a person."""

    AT_ONCE = auto()
    IN_DIGEST = auto()
    TOO_MANY = auto()
    NO_READER = auto()


def pass_on(transaction: Transaction, writer: Person, game: Game | None, text: str, at_once: bool) -> Passed:
    """Send the text to the GMs who may read it, or keep it for their digest. It must hold no secrets."""
    readers = readers_of(transaction, writer, game, text)
    if not readers:
        return Passed.NO_READER
    today = select(func.count(Remark.id)).where(Remark.written >= _start_of_day(transaction.services, transaction.now))
    theirs = today.where(Remark.person_id == writer.id)
    count = transaction.session.scalars
    if count(theirs).one() >= _FROM_ONE_WRITER:
        return Passed.TOO_MANY
    writer_has_room = count(theirs.where(~Remark.waits)).one() < _AT_ONCE_FROM_ONE_WRITER
    readers_have_room = count(today.where(~Remark.waits)).one() < _AT_ONCE_FROM_EVERYONE
    waits = not (at_once and writer_has_room and readers_have_room)

    text = _cut(text, _LONGEST_REMARK)
    game_id = game.id if game else None
    transaction.session.add(Remark(person=writer, game_id=game_id, written=transaction.now, waits=waits, text=text))
    if waits:
        return Passed.IN_DIGEST
    for reader in readers:
        _send_at_once(transaction, reader, writer, game, text)
    return Passed.AT_ONCE


def readers_of(transaction: Transaction, writer: Person, game: Game | None, text: str) -> list[Person]:
    """Choose the GMs who may read this text: the game's own, or else those who can't gain by anything in it."""
    own_games = transaction.games_of(writer)
    words = set(re.findall(r"\w[\w-]*", text.lower()))
    games_named = [each for each in own_games if each.name in words]
    if game:
        readers = _impartial(transaction, transaction.gamemasters(game), writer, [game, *games_named])
        if readers:
            return readers
        own_games = [game, *own_games]

    # The text may now be about any of the writer's games.
    readers = _impartial(transaction, transaction.editors(), writer, own_games)
    if readers or game:
        return readers
    their_gms: list[Person] = []
    for each in own_games:
        their_gms += transaction.gamemasters(each)
    return _impartial(transaction, their_gms, writer, own_games)


def _impartial(transaction: Transaction, gms: Sequence[Person], writer: Person, games: Sequence[Game]) -> list[Person]:
    others = [gm for gm in dict.fromkeys(gms) if gm is not writer]
    return [gm for gm in others if all(_may_read_about(transaction, gm, game) for game in games)]


def _may_read_about(transaction: Transaction, gm: Person, game: Game) -> bool:
    if game.result_is_final:
        return True
    if game.seat_of(gm) or game.shadowed_by(gm) or game.member(gm, MemberKind.ENTRANT, MemberKind.APPLICANT):
        return False
    if game.turn and gm in transaction.gamemasters(game):
        return gm in transaction.referees(game)
    # The text may show who plays which country, and only the game's own GMs may know that.
    return not game.settings.anonymous or gm in transaction.gamemasters(game)


def _send_at_once(transaction: Transaction, reader: Person, writer: Person, game: Game | None, text: str) -> None:
    who = _describe(writer, game)
    subject = f"{game.label}: a letter from {who}" if game else f"A letter from {who}"
    body = join_paragraphs(f"I found nothing to obey in this letter from {who}:", text, _advice([game]))
    relay.send(transaction, reader, Draft(MailKind.NOTICE, subject, body, game), [_route_to(writer, game)])


def send_digests(services: Services, now: datetime) -> None:
    """Send each GM one mail with all that has waited since before today, and forget those days' remarks."""
    earlier = select(Remark).where(Remark.written < _start_of_day(services, now)).order_by(Remark.id)
    with services.database.reading() as session:
        if session.scalar(earlier.limit(1)) is None:
            return
    with services.transaction(now, alone=True) as transaction:
        by_reader: dict[Person, list[Remark]] = defaultdict(list)
        for remark in transaction.session.scalars(earlier).all():
            # The readers are chosen again, since one may have taken a seat in the meantime.
            if remark.waits:
                for reader in readers_of(transaction, remark.person, _game_of(transaction, remark), remark.text):
                    by_reader[reader].append(remark)
            transaction.session.delete(remark)
        for reader, remarks in by_reader.items():
            _send_digest(transaction, reader, remarks)


def _send_digest(transaction: Transaction, reader: Person, remarks: Sequence[Remark]) -> None:
    is_too_long = sum(len(remark.text) for remark in remarks) > _LONGEST_DIGEST
    longest = _SHORTENED_REMARK if is_too_long else _LONGEST_REMARK
    texts: dict[tuple[Person, Game | None], list[str]] = defaultdict(list)
    for remark in remarks:
        texts[remark.person, _game_of(transaction, remark)].append(_cut(remark.text, longest))

    paragraphs = ["These words came in letters to the judge, and I made no use of them."]
    for number, (writer, game) in enumerate(texts, start=1):
        where = f", in {game.label}" if game else ""
        paragraphs.append(f"{number}. From {_describe(writer, game)}{where}:")
        paragraphs += dict.fromkeys(texts[writer, game])
    games = [game for _, game in texts]
    paragraphs.append(_advice(games))

    only_game = games[0] if len(set(games)) == 1 else None
    day = _start_of_day(transaction.services, transaction.now).date()
    subject = f"{only_game.name}: digest of remarks, {day}" if only_game else f"Digest of remarks, {day}"
    draft = Draft(MailKind.NOTICE, subject, join_paragraphs(*paragraphs), only_game)
    relay.send(transaction, reader, draft, [_route_to(writer, game) for writer, game in texts])


def _advice(games: Sequence[Game | None]) -> str:
    """Say how to answer a mail that has a writer from each of these games."""
    sentences = [_HOW_TO_ANSWER]
    if len(games) > 1:
        sentences.append(_HOW_TO_CHOOSE)
    if any(game and game.settings.anonymous for game in games):
        sentences.append(_NAME_NO_COUNTRY)
    return " ".join(sentences)


def _route_to(writer: Person, game: Game | None) -> ReplyRoute:
    game_id = game.id if game else None
    return ReplyRoute(person_id=writer.id, game_id=game_id, kind=RouteKind.TO_WRITER, known_as=_describe(writer, game))


def _describe(writer: Person, game: Game | None) -> str:
    """Name the writer for a GM. In an anonymous game, no mail of the judge's puts a country beside a person."""
    person = f"{writer.name} <{writer.address}>" if writer.name else writer.address
    seat = game.seat_of(writer) if game else None
    if game is None or seat is None or game.settings.anonymous:
        return person
    return f"{game.power_name(seat.power)} ({person})"


def _game_of(transaction: Transaction, remark: Remark) -> Game | None:
    return transaction.game(remark.game_id) if remark.game_id else None


def _start_of_day(services: Services, now: datetime) -> datetime:
    local = now.astimezone(ZoneInfo(services.config.judge.timezone))
    return local.replace(hour=0, minute=0, second=0, microsecond=0)


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return text[:length] + _CUT
