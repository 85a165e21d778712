"""Letters that wait for a YES, and the `confirm` mail that asks for it."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.club import outbox
from mailgm.club.commands import choose_game, table
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import IntendedPhase, Sitting
from mailgm.club.commands.script import CommandItem, Item, LinesItem
from mailgm.club.context import Transaction
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft, keys
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order
from mailgm.parts import is_by_hand
from mailgm.reports.times import write_moment
from mailgm.reports.words import listed
from mailgm.rules import play
from mailgm.rules.records import record
from mailgm.store.games import Game
from mailgm.store.mail import Kind, LetterState, Outgoing
from mailgm.store.people import Person, Role

_ORDERS_SHOWN = 40
_LINES_READ, _LINE_READ = 200, 500
"""Anyone can forge a letter, so little time is spent on one that is held."""


@record("held-letter")
class HeldLetter:
    """A letter, or the rest of one, as it was read."""

    items: tuple[Item, ...]
    circumstances: IntendedPhase
    game: str | None
    became: str | None = None
    decoy: str | None = None
    turns: tuple[tuple[str, int], ...] = ()
    notes: tuple[str, ...] = ()


def hold_unproved(
    transaction: Transaction, envelope: Envelope, person: Person | None, held: HeldLetter, tried_password: bool
) -> None:
    """The From address may be forged, so the answer repeats none of the letter's own words."""
    why = "I can't yet be sure that it came from you."
    if tried_password:
        why += (
            " Its password is not the one on file." if person and person.password_hash else " You have set no password."
        )
    game = _hold(transaction, envelope, held, "it isn't proved")
    if not receipt.may_answer_stranger(transaction, envelope.sender):
        return
    paragraphs = [
        "Please reply to this mail with the one word YES, and I will act on your letter.",
        f"{why} If you didn't send it, do nothing.",
        *_contents(transaction, envelope, person, game, held),
        "From then on, write by replying to any mail from me, and you won't be asked. HELP lists what you can say.",
    ]
    _ask(transaction, envelope, person, game, paragraphs, None).to_stranger = True


def hold_rest(sitting: Sitting, envelope: Envelope, held: HeldLetter, why: str, notes: Sequence[str]) -> None:
    """What came before the held line has been obeyed, and its receipt is part of this answer."""
    transaction, done = sitting.transaction, receipt.paragraphs(sitting)
    game = _hold(transaction, envelope, held, "it waits for a YES")
    contents = _contents(transaction, envelope, sitting.person, game, held)
    what = "the rest of your letter" if done else "your letter"
    paragraphs = [
        f"Please reply to this mail with the one word YES, and I will act on {what}.",
        f"{why} If you don't want it, do nothing.",
        *(paragraph for paragraph in contents if paragraph != why),
        *(["The start of your letter needs no YES:", *done] if done else []),
        *notes,
    ]
    _ask(transaction, envelope, sitting.person, game, paragraphs, sitting.role).enclosures = receipt.enclosures(sitting)


def _hold(transaction: Transaction, envelope: Envelope, held: HeldLetter, why: str) -> Game | None:
    game = transaction.game_named(held.game) if held.game else None
    games = [each for each in (game, *(choose_game.named_game(transaction, item) for item in held.items)) if each]
    letter = envelope.letter
    letter.state, letter.why, letter.game_id = LetterState.HELD, why, game.id if game else None
    letter.held = replace(held, turns=tuple({each.name: each.turn for each in games}.items()))
    return game


def _ask(
    transaction: Transaction,
    envelope: Envelope,
    person: Person | None,
    game: Game | None,
    paragraphs: list[str],
    role: Role | None,
) -> Outgoing:
    subject = f"{game.name}: reply YES to confirm your letter" if game else "Reply YES to confirm your letter"
    draft = Draft(Kind.CONFIRM, subject, "\n\n".join(paragraphs), game, thread=envelope.thread)
    key = keys.key_for(transaction, person, game, role or keys.role_of(transaction, person, game)) if person else None
    mail = outbox.send_to_address(transaction, envelope.sender, draft, key, keys.new_token())
    mail.confirms = envelope.letter.id
    return mail


def _contents(
    transaction: Transaction, envelope: Envelope, person: Person | None, game: Game | None, held: HeldLetter
) -> list[str]:
    """What the YES would set going, in the judge's own words, so that a forgery can be told from one's own letter."""
    said = [item for item in held.items if isinstance(item, CommandItem)]
    # A confirm that told of a DECOY would, when it didn't, prove the receipt that follows it real.
    told = (table.units()[item.command.name].keywords for item in said if item.command.name != "decoy")
    verbs = list(dict.fromkeys(filter(None, told)))
    arrived = write_moment(
        envelope.letter.arrived, transaction.zone(person) if person else transaction.config.judge.timezone
    )
    paragraphs = [f"It arrived on {arrived}." + (f" It says {listed(verbs)}." if verbs else "")]
    paragraphs += [table.unclosed(item) for item in said if not item.closed][:1]
    secret = game is None or game.settings.anonymous or is_by_hand(game.variant)
    if game and game.in_play and not secret and person and (seat := game.seat_of(person) or game.shadowed_by(person)):
        lines = [line for item in held.items if isinstance(item, LinesItem) for line in item.lines]
        lines = [line for line in lines if len(line) <= _LINE_READ][:_LINES_READ]
        position = play.view(game.variant, game.position, seat.power)
        orders = read_orders(lines, game.variant, position, seat.power, limits=transaction.config.limits).sheet.orders
        shown = [f"  {print_order(order, game.variant)}" for order in orders[:_ORDERS_SHOWN]]
        if shown:
            heading = f"These orders in it don't count yet. YES gives them for {game.phase_title}:"
            paragraphs.append("\n".join([heading, *shown]))
    return paragraphs
