"""Reading a letter's new text with what the judge knows of its sender, their games and the mail that they answer."""

from dataclasses import replace
from functools import cached_property

from mailgm.club.commands import choose_game, instructions, permissions, script
from mailgm.club.commands.answered import text_of
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Transaction
from mailgm.language.commands import first_word, read_command
from mailgm.language.everyday import adopts_quotation
from mailgm.language.orders.blank_form import as_filled_in
from mailgm.language.questions import read_questions
from mailgm.post.reading import Body, Passage, Vocabulary, read_body, too_large
from mailgm.rules.variant import Variant
from mailgm.store.people import Person


class BodyReader:
    """Finds what one letter's sender newly wrote, apart from quotations and signatures. It changes nothing."""

    def __init__(self, transaction: Transaction, envelope: Envelope, person: Person | None) -> None:
        self._transaction = transaction
        self._envelope = envelope
        self._person = person
        self._limits = transaction.config.limits

    def read(self) -> Body:
        """Read the new text, or for a letter that has none, its subject. Raises `Unreadable` past a limit."""
        letter = self._envelope.letter
        if letter.oversize:
            raise too_large(self._limits)
        judge = self._transaction.config.judge.address
        vocabulary = Vocabulary(
            self._opens_block, script.closes_block, self.is_instruction, judge, self._answered_text(), adopts_quotation
        )
        body = read_body(letter.raw, self._limits, vocabulary)
        if self._has_heading_taken_for_block(body):
            body = read_body(letter.raw, self._limits, replace(vocabulary, opens_block=self._opens_players_block))
        if any(passage.line for passage in body.passages):
            return replace(body, passages=self._without_unfilled_lines(body.passages))
        return replace(body, passages=self._subject_as_text())

    def is_instruction(self, line: str) -> bool:
        """Say whether the line is a command, or looks like an order in one of the sender's games."""
        return instructions.is_instruction(line, self._variants, self._limits)

    def is_order(self, line: str) -> bool:
        """Say whether the line looks like an order in one of the sender's games."""
        return instructions.is_order(line, self._variants, self._limits)

    @cached_property
    def _variants(self) -> list[Variant]:
        addressed = choose_game.addressed_game(self._transaction, self._envelope)
        return instructions.likely_variants(self._transaction, self._person, addressed)

    def _without_unfilled_lines(self, passages: tuple[Passage, ...]) -> tuple[Passage, ...]:
        """Drop the units that the orders link listed and the sender gave no order.

        A letter that is sent just as the link wrote it is answered with the orders on file.
        """
        lines_below = [*(passage.line for passage in passages[1:]), ""]
        kept = []
        for passage, below in zip(passages, lines_below, strict=True):
            line = self._as_filled_in(passage.line, below)
            if line is not None:
                kept.append(replace(passage, line=line))
        says_nothing = all(first_word(passage.line) == "GAME" for passage in kept if passage.line)
        if says_nothing and len(kept) < len(passages):
            kept.append(Passage("ORDERS"))
        return tuple(kept)

    def _as_filled_in(self, line: str, line_below: str) -> str | None:
        if ":" not in line:
            return line
        for variant in self._variants:
            filled_in = as_filled_in(line, line_below, variant)
            if filled_in != line:
                return filled_in
        return line

    def _opens_block(self, line: str) -> bool:
        if not script.opens_block(line):
            return False
        if first_word(line) == "ARTICLE" and not line.startswith("ARTICLE"):
            # Players write of the articles of their treaties, so this is chat from anyone but an editor.
            return permissions.is_editors_address(self._transaction, self._envelope.sender)
        return True

    def _opens_players_block(self, line: str) -> bool:
        return self._opens_block(line) and not _resembles_gm_command(line)

    def _has_heading_taken_for_block(self, body: Body) -> bool:
        """Say whether a line such as a player's "Comment:", with no END, has swallowed what may be orders below it."""
        if not any(not passage.closed and _resembles_gm_command(passage.line) for passage in body.passages):
            return False
        return not permissions.may_be_a_gm(self._transaction, self._envelope.sender, self._person)

    def _answered_text(self) -> str | None:
        """Return the text of the mail being answered, by which a quotation of it can be recognised."""
        mail = self._envelope.answered.mail
        if mail is None:
            return None
        return text_of(self._transaction, mail)

    def _subject_as_text(self) -> tuple[Passage, ...]:
        """Take the subject for the text, if it is a command such as HELP or SUBSCRIBE, or a plain question."""
        subject = self._envelope.heading.subject
        command = read_command(subject)
        if command and COMMANDS[command.name].from_subject:
            return (Passage(subject),)
        if subject.endswith("?") and read_questions(subject):
            return (Passage(subject),)
        return ()


def _resembles_gm_command(line: str) -> bool:
    """Say whether the line is one of a GM's commands, but not in the capitals of someone who means a command."""
    if line.startswith(first_word(line)):
        return False
    command = read_command(line)
    return command is not None and permissions.is_for_gms(COMMANDS[command.name])
