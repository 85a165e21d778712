"""From a letter to its one answer: read it, prove it, obey what can be obeyed, and hold the rest for a YES."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from mailgm.club.commands import authenticate, choose_game, file_orders, script, table
from mailgm.club.commands.authenticate import Envelope, Proof
from mailgm.club.commands.request import IntendedPhase, NeedsYesError, RefusalError, Sitting
from mailgm.club.commands.script import Item, LinesItem, Script
from mailgm.club.context import Transaction
from mailgm.club.letters import assent, confirm, intended_phase, mistyped_commands, receipt
from mailgm.club.letters.confirm import HeldLetter
from mailgm.club.letters.read_body import Perusal
from mailgm.club.outbox import keys
from mailgm.club.turns import by_hand
from mailgm.language.commands import first_word, mentions_password
from mailgm.parts import is_by_hand
from mailgm.post.reading import Unreadable
from mailgm.store.mail import Letter, LetterState

_HELD_FOR = timedelta(days=30)
_STILL_HELD = (
    "Your earlier letter is still held, and doesn't count. If you want it to, reply again to the mail that asked, "
    "with the one word YES. If not, do nothing."
)


def answer(transaction: Transaction, envelope: Envelope) -> None:
    person = transaction.known(envelope.sender)
    asked = authenticate.confirmation(transaction, envelope)
    if asked and asked.confirms and asked.key is None:  # It went to a stranger, who had no key to put in it.
        person, about = transaction.person(envelope.sender), transaction.game(asked.game_id) if asked.game_id else None
        asked.key = keys.key_for(transaction, person, about, keys.role_of(transaction, person, about))
        transaction.session.flush()
    perusal = Perusal(transaction, envelope, person)
    try:
        body = perusal.read()
    except Unreadable as error:
        envelope.letter.why = str(error)
        receipt.unreadable(
            transaction, envelope, person if authenticate.prove(transaction, envelope, person, ()) else None, str(error)
        )
        return
    written = script.read_script(body.passages, transaction.config.limits)
    proved = authenticate.prove(transaction, envelope, person, written.passwords)
    waiting = transaction.session.get(Letter, asked.confirms) if asked and asked.confirms else None
    if waiting and assent.says_yes(written, perusal.is_instruction):
        _release(transaction, envelope, waiting)
    else:
        notes = (*body.notes, _STILL_HELD) if waiting and waiting.state is LetterState.HELD else body.notes
        game = choose_game.opening_game(transaction, envelope, person, written.items)
        if game and is_by_hand(game.variant) and person and (game.seat_of(person) or game.shadowed_by(person)):
            written = script.read_script(body.passages, transaction.config.limits, by_hand.is_command)
        held = HeldLetter(
            written.items,
            intended_phase.circumstances(transaction, envelope, game),
            game.name if game else None,
            notes=notes,
        )
        if proved:
            _obey(_sit(transaction, envelope, proved, envelope.letter, held), envelope, held)
        else:
            confirm.hold_unproved(transaction, envelope, person, held, tried_password=any(written.passwords))
    _strike_passwords(envelope.letter, written)


def _sit(transaction: Transaction, envelope: Envelope, proved: Proof, letter: Letter, held: HeldLetter) -> Sitting:
    person = transaction.person(envelope.sender)
    name = person.name or receipt.plain_name(envelope.heading.name)
    known = name, 0, envelope.signed and person.always_signs is not False
    if known != (person.name, person.bounces, person.always_signs):  # Assigning the same values would cost a flush.
        person.name, person.bounces, person.always_signs = known
    game = transaction.game_named(held.game) if held.game else None
    released = letter is not envelope.letter
    turns = dict(held.turns)
    sitting = Sitting(
        transaction, person, proved, letter.id, letter.arrived, held.circumstances, game, released, turns, held.became
    )
    if held.decoy:
        sitting.pose_as(held.decoy)
    return sitting


def _release(transaction: Transaction, envelope: Envelope, letter: Letter) -> None:
    held: HeldLetter | None = letter.held if letter.state is LetterState.HELD else None
    if held is None or transaction.now - letter.arrived > _HELD_FOR:
        game = transaction.game(letter.game_id).name if letter.game_id else None
        sitting = _sit(transaction, envelope, Proof(), envelope.letter, HeldLetter((), IntendedPhase(), game))
        sitting.say("That letter is no longer waiting for a YES, so nothing more was done.")
        receipt.send(sitting, envelope)
        return
    letter.state, letter.held, letter.why = LetterState.HANDLED, None, ""
    _obey(_sit(transaction, envelope, Proof(), letter, held), envelope, held)


def _obey(sitting: Sitting, envelope: Envelope, held: HeldLetter) -> None:
    for number, item in enumerate(held.items):
        try:
            _obey_item(sitting, item)
        except NeedsYesError as need:
            game = sitting.selected.name if sitting.selected else None
            decoy = sitting.decoy.power if sitting.decoy else None
            rest = replace(held, items=held.items[number:], game=game, became=sitting.became, decoy=decoy, notes=())
            confirm.hold_rest(sitting, envelope, rest, str(need), held.notes)
            file_orders.copy_to_players(sitting)
            return
    envelope.letter.game_id = sitting.selected.id if sitting.selected else None
    receipt.send(sitting, envelope, held.notes)
    file_orders.copy_to_players(sitting)


def _obey_item(sitting: Sitting, item: Item) -> None:
    try:
        if isinstance(item, LinesItem):
            _obey_lines(sitting, item.lines)
        else:
            table.obey(sitting, item)
    except RefusalError as refusal:
        if isinstance(item, LinesItem):
            sitting.refusals.append(receipt.refusal("Your orders", refusal))
        else:
            swallowed = "" if item.closed else " It has no END, so nothing below it was done either."
            sitting.refusals.append(receipt.refusal(sitting.line, f"{refusal}{swallowed}"))


def _obey_lines(sitting: Sitting, lines: Sequence[str]) -> None:
    game = sitting.selected
    sealed = game and game.in_play and is_by_hand(game.variant) and not sitting.lost and sitting.own_seat()
    advice = [None if sealed else mistyped_commands.advice(line) for line in lines]
    try:
        file_orders.take(sitting, [line for line, hint in zip(lines, advice, strict=True) if not hint])
    finally:
        sitting.refusals += [
            receipt.refusal(first_word(line) + " ...", hint) for line, hint in zip(lines, advice, strict=True) if hint
        ]


def _strike_passwords(letter: Letter, written: Script) -> None:
    """Keep only the headers and the new text of a letter that may hold a password."""
    headers, *body = re.split(rb"\r?\n\r?\n", letter.raw, maxsplit=1)
    text = written.text()
    if written.passwords or "*****" in text or (body and mentions_password(body[0].decode("latin-1"))):
        headers = re.sub(rb"(?im)^content-[\w-]+:.*\n?(?:[ \t].*\n?)*", b"", headers).rstrip()
        plain = b"\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n"
        letter.raw = headers + plain + text.encode("utf-8", "replace")
