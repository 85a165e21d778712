"""Reading a letter's new text with what the judge knows of its sender, their games and the mail that they answer."""

from dataclasses import replace
from functools import cached_property

from mailgm.club.commands import choose_game, script, table
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.table import Who
from mailgm.club.context import Transaction
from mailgm.language.commands import first_word, read_command
from mailgm.language.orders.read import looks_like_order
from mailgm.parts import is_by_hand
from mailgm.post.reading import Body, Passage, Vocabulary, read_body, too_large
from mailgm.rules.variant import Variant
from mailgm.store.mail import Blob
from mailgm.store.people import Person

_FROM_THE_SUBJECT = ("help", "list", "openings", "rules", "status", "subscribe", "unsubscribe", "join")


class Perusal:
    def __init__(self, transaction: Transaction, envelope: Envelope, person: Person | None) -> None:
        self._transaction, self._envelope, self._person = transaction, envelope, person
        self._limits = transaction.config.limits
        self._is_editor = envelope.sender in transaction.config.judge.gamemasters

    def read(self) -> Body:
        """Raises `Unreadable` past a limit."""
        letter, judge = self._envelope.letter, self._transaction.config.judge.address
        if letter.oversize:
            raise too_large(self._limits)
        vocabulary = Vocabulary(self._opens_block, script.closes_block, self.is_instruction, judge, self._answered())
        body = read_body(letter.raw, self._limits, vocabulary)
        # A player's "Comment:" with no END is only a heading, and orders may follow it.
        if any(not each.closed and _mimics_a_gm(each.line) for each in body.passages) and not self._is_gm():
            own = replace(vocabulary, opens_block=lambda line: self._opens_block(line) and not _mimics_a_gm(line))
            body = read_body(letter.raw, self._limits, own)
        return body if any(each.line for each in body.passages) else replace(body, passages=self._subject_as_text())

    def is_instruction(self, line: str) -> bool:
        if len(line) > self._limits.line_length:
            return False
        return read_command(line) is not None or any(looks_like_order(line, variant) for variant in self._variants)

    @cached_property
    def _variants(self) -> list[Variant]:
        addressed = choose_game.addressed_game(self._transaction, self._envelope)
        if addressed and not is_by_hand(addressed.variant):
            return [addressed.variant]
        return choose_game.variants_of(self._transaction, self._person)

    def _opens_block(self, line: str) -> bool:
        """Only an editor writes an ARTICLE, so from anyone else a line that begins "Article" is chat."""
        if not script.opens_block(line):
            return False
        return first_word(line) != "ARTICLE" or line.startswith("ARTICLE") or self._is_editor

    def _is_gm(self) -> bool:
        games = self._transaction.games_of(self._person) if self._person else []
        return self._is_editor or any(self._person in self._transaction.gamemasters(game) for game in games)

    def _answered(self) -> str | None:
        mail = self._envelope.answered
        if mail and mail.shared:
            return self._transaction.session.get_one(Blob, mail.shared.text).content.decode() + mail.text
        return mail.text if mail else None

    def _subject_as_text(self) -> tuple[Passage, ...]:
        """A letter with no text, and HELP or SUBSCRIBE for its subject, means just that."""
        subject = self._envelope.heading.subject
        command = read_command(subject)
        return (Passage(subject),) if command and command.name in _FROM_THE_SUBJECT else ()


def _mimics_a_gm(line: str) -> bool:
    """Whether it is one of a GM's commands, but not in the capitals of someone who means a command."""
    command = None if line.startswith(first_word(line)) else read_command(line)
    return command is not None and table.units()[command.name].who in (Who.GM, Who.REFEREE, Who.EDITOR)
