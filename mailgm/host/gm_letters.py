"""A GM's commands given from the shell. They are stored as a letter, and handled as any other is."""

import email.policy
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime

from sqlalchemy import func, select

from mailgm.club.commands.spec import IN_PLAY
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Services, Transaction
from mailgm.club.letters import queue, receipt, receive
from mailgm.host import HostError
from mailgm.host.games import find_game
from mailgm.language.commands import read_command
from mailgm.store.games import Game
from mailgm.store.mail import MailKind, Outgoing, Via


@dataclass(frozen=True)
class GmLetter:
    """Commands, and the GM whose they are."""

    sender: str
    text: str


@dataclass(frozen=True)
class JudgeReply:
    """What the judge said to a letter."""

    text: str
    is_done: bool
    """All of the letter was obeyed."""
    confirm_id: str | None = None
    """If the letter waits for a YES, the Message-ID of the mail that asks for it."""


def games_for(services: Services, text: str) -> list[str]:
    """Name every game that the first of these commands can be given in, such as the running ones for PAUSE."""
    first_line, _, _ = text.strip().partition("\n")
    command = read_command(first_line)
    states = COMMANDS[command.name].when if command else None
    games = select(Game.name).where(Game.state.in_(states or IN_PLAY), ~Game.practice).order_by(Game.name)
    with services.database.reading() as session:
        return list(session.scalars(games))


def letters(services: Services, text: str, games: Sequence[str], sender: str | None, now: datetime) -> list[GmLetter]:
    """Make a letter for each game, or with no games one for the zine. With no `sender`, each is from its own GM."""
    editors = services.config.judge.gamemasters
    if not editors:
        raise HostError("The configuration names no gamemasters.")
    made = []
    with services.transaction(now) as transaction:
        for name in games:
            game = find_game(transaction.session, name)
            if game.practice:
                raise HostError(f"{game.name} is someone's practice game, and has no GM.")
            made.append(GmLetter(_gm_of(transaction, game, sender), f"GAME {game.name}\n{text}"))
        if made:
            return made
        if sender and sender not in editors:
            raise HostError(f"{sender} isn't one of the gamemasters. For a guest GM, name their game with --game.")
    return [GmLetter(sender or editors[0], text)]


def _gm_of(transaction: Transaction, game: Game, sender: str | None) -> str:
    """Choose who speaks for a game. A GM who doesn't play in it can give every command, and so comes first."""
    addresses = [gm.address for gm in (*transaction.referees(game), *transaction.gamemasters(game))]
    if sender and sender not in addresses:
        raise HostError(f"{sender} isn't a GM of {game.name}.")
    return sender or addresses[0]


def give(services: Services, letter: GmLetter, now: datetime, replying_to: str | None = None) -> JudgeReply:
    """Store the letter, handle it after any that were waiting, and return its answer, which is also queued as mail."""
    judge = services.config.judge
    message_id = f"<shell.{secrets.token_hex(16)}@{judge.domain}>"
    message = EmailMessage(email.policy.SMTPUTF8.clone(max_line_length=998))
    message["From"] = letter.sender
    message["To"] = judge.address
    message["Date"] = format_datetime(now)
    message["Message-ID"] = message_id
    if replying_to:
        message["In-Reply-To"] = replying_to
    message.set_content(letter.text.encode("utf-8", "replace").decode())

    with services.database.reading() as session:
        last_mail = session.scalar(select(func.max(Outgoing.id))) or 0
    receive.store(services, message.as_bytes(), now, Via.SHELL)
    for _ in queue.handle_waiting(services, lambda: now):
        pass
    with services.database.reading() as session:
        for mail in session.scalars(select(Outgoing).where(Outgoing.id > last_mail).order_by(Outgoing.id)):
            if message_id in mail.thread:
                return _answer_in(mail)
    return JudgeReply(
        "The judge gave no answer. `mailgm letters list --all` says what became of the letter.", is_done=False
    )


def _answer_in(mail: Outgoing) -> JudgeReply:
    if mail.kind is MailKind.CONFIRM:
        return JudgeReply(mail.text, is_done=False, confirm_id=mail.message_id)
    is_done = mail.kind is MailKind.RECEIPT and not mail.offers and not receipt.tells_of_failure(mail.text)
    return JudgeReply(mail.text, is_done)
