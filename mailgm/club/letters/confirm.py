"""Letters that wait for a YES, and the `confirm` mail that asks for it."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.club import outbox
from mailgm.club.commands import choose_game, effort, instructions, script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.obey import unclosed_warning
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import IntendedPhase, Request
from mailgm.club.commands.script import Item
from mailgm.club.context import Transaction
from mailgm.club.letters import press_reply, receipt, welcome
from mailgm.club.letters.choices import Choices
from mailgm.club.letters.gm_answer import GmAnswer
from mailgm.club.letters.press_reply import PressReply
from mailgm.club.outbox import Draft, keys, quota
from mailgm.language.everyday import says_something
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order
from mailgm.parts import is_by_hand
from mailgm.reports.times import write_moment
from mailgm.reports.words import listed
from mailgm.rules import play
from mailgm.rules.records import record
from mailgm.store.games import Game
from mailgm.store.mail import LetterState, MailKind, Outgoing
from mailgm.store.people import Person, Role

# Anyone can forge a letter, so little time is spent on one that is held.
_ORDERS_SHOWN = 40
_LINES_READ = 200
_LONGEST_LINE_READ = 500


@record("held-letter")
class ParsedLetter:
    """A letter, or the rest of one, that has been read and is ready to be obeyed. A held letter is stored like this."""

    items: tuple[Item, ...]
    circumstances: IntendedPhase
    game: str | None
    """The game that its first item is about."""
    became: str | None = None
    """The power that the GM was writing as when the rest was held."""
    decoy: str | None = None
    """The power that the sender was pretending to play when the rest was held."""
    turns: tuple[tuple[str, int], ...] = ()
    """The turn that each of its games was in when it was held."""
    notes: tuple[str, ...] = ()
    """Remarks on how it was read, for the foot of its receipt."""
    choices: Choices = Choices()
    """Its answers to earlier offers, which are acted on before its items."""
    subject_orders: str = ""
    """What its subject has that might be orders."""
    subject_words: str = ""
    """What its subject says, if that is neither a label nor a command."""
    rival_games: tuple[str, ...] = ()
    """The sender's other games that its subject names. If there are any, the sender is asked which is meant."""
    offers_only: bool = False
    """It is written to someone else, so its orders are offered and not filed."""
    passed_over: tuple[str, ...] = ()
    """Lines of its quotations or signature that the sender may have typed. Any orders in them are offered."""
    was_welcomed: bool = False
    """It is a stranger's, and the mail that asked for its YES offered other replies too."""
    gm_answer: GmAnswer | None = None
    """The text to pass on, if it is a GM's answer to someone. It then has no items."""
    press_reply: PressReply | None = None
    """The words to pass on, if it replies to press. Its items are then obeyed only if the sender says FILE."""
    answers_press: bool = False
    """It replies to press, so words that go unused were not meant for the GM."""


def hold_unproved(
    transaction: Transaction, envelope: Envelope, person: Person | None, parsed: ParsedLetter, tried_password: bool
) -> None:
    """Answer what needs no proof in a letter that nothing proves, and hold the letter if it has anything more.

    Its supposed sender is then asked whether it is theirs. A stranger is welcomed in the same mail. The From address
    may be forged, so the mail repeats none of the letter's own words.
    """
    is_stranger = welcome.is_stranger(transaction, envelope.sender)
    game = _hold(transaction, envelope, replace(parsed, was_welcomed=is_stranger), "it isn't proved")
    gives_orders = bool(game and person and _may_give_orders(transaction, game, person, parsed))
    if not (gives_orders or receipt.may_answer_stranger(transaction, envelope.sender)):
        return
    answers = welcome.answer_unproved(transaction, envelope, game, parsed.items)
    if answers.paragraphs and not gives_orders and _has_nothing_to_hold(parsed):
        mail = _answer_without_holding(transaction, envelope, person, game, answers)
    elif is_stranger:
        mail = _welcome_and_ask(transaction, envelope, parsed, answers)
    else:
        paragraphs = [*_question(transaction, envelope, person, game, parsed, tried_password), *answers.paragraphs]
        mail = _ask(transaction, envelope, person, game, paragraphs, role=None)
    mail.enclosures = receipt.enclosures(answers)
    asks_something = gives_orders or bool(script.commands_in(parsed.items))
    quota.mark_unproved(transaction, mail, asks_something)


def _has_nothing_to_hold(parsed: ParsedLetter) -> bool:
    """Say whether the letter has only greetings beside the commands that need no proof."""
    if parsed.choices.made or parsed.passed_over or says_something(script.lines_in(parsed.items)):
        return False
    return welcome.only_asks(parsed.items)


def _answer_without_holding(
    transaction: Transaction, envelope: Envelope, person: Person | None, game: Game | None, answers: Reply
) -> Outgoing:
    """Write a receipt for an unproved letter. Like a confirm, it has a token by which a reply proves its sender."""
    letter = envelope.letter
    letter.state = LetterState.IGNORED
    letter.why = "it isn't proved, and was answered without proof"
    letter.held = None
    if not welcome.is_stranger(transaction, envelope.sender):
        subject = receipt.subject_for(game)
        draft = Draft(MailKind.RECEIPT, subject, "\n\n".join(answers.paragraphs), game, thread=envelope.thread)
        return _send_with_token(transaction, envelope, person, draft, role=None)
    said = answers.paragraphs
    paragraphs = [welcome.introduction(transaction), *said, *welcome.how_to_begin(transaction, said)]
    return _send_welcome(transaction, envelope, MailKind.RECEIPT, paragraphs)


def _welcome_and_ask(transaction: Transaction, envelope: Envelope, parsed: ParsedLetter, answers: Reply) -> Outgoing:
    """Welcome a stranger whose letter is held. The YES comes first if the letter has a command that waits for it."""
    how_to_begin = welcome.how_to_begin(transaction, answers.paragraphs)
    description = " ".join(_describe(transaction, envelope, None, None, parsed))
    if script.commands_in(parsed.items) and not welcome.only_asks(parsed.items):
        ask = (
            "Please reply to this mail with the one word YES, and I will act on your letter. I ask because anyone can "
            f"put your address on one. {description}"
        )
        body = [ask, *how_to_begin]
    else:
        ask = f"If your letter is for the gamesmaster, reply with the one word YES to pass it on. {description}"
        body = [*how_to_begin, ask]
    paragraphs = [welcome.introduction(transaction), *body, *answers.paragraphs, "If you didn't write, do nothing."]
    return _send_welcome(transaction, envelope, MailKind.CONFIRM, paragraphs)


def _send_welcome(transaction: Transaction, envelope: Envelope, kind: MailKind, paragraphs: list[str]) -> Outgoing:
    """Write a stranger's mail. It is about no game, so that a reply to it may join any."""
    subject = f"Welcome to {transaction.config.judge.title}"
    draft = Draft(kind, subject, "\n\n".join(paragraphs), thread=envelope.thread)
    return _send_with_token(transaction, envelope, None, draft, role=None)


def _question(
    transaction: Transaction,
    envelope: Envelope,
    person: Person | None,
    game: Game | None,
    parsed: ParsedLetter,
    tried_password: bool,
) -> list[str]:
    """Ask someone whom the judge knows whether an unproved letter is theirs."""
    why = "I can't yet be sure that it came from you."
    if tried_password and person and person.password_hash:
        why += " Its password is not the one on file."
    elif tried_password:
        why += " You have set no password."
    return [
        "Please reply to this mail with the one word YES, and I will act on your letter.",
        f"{why} If you didn't send it, do nothing.",
        *_describe(transaction, envelope, person, game, parsed),
        "From then on, write by replying to any mail from me, and you won't be asked. HELP lists what you can say.",
    ]


def _may_give_orders(transaction: Transaction, game: Game, person: Person, parsed: ParsedLetter) -> bool:
    """Say whether the letter seems to hold a player's orders, so that a move may depend on its `confirm`."""
    if not (game.seat_of(person) or game.shadowed_by(person)):
        return False
    if is_by_hand(game.variant):
        return True
    lines = [line for line in script.lines_in(parsed.items) if line and len(line) <= _LONGEST_LINE_READ]
    limits = transaction.config.limits
    return any(instructions.is_instruction(line, [game.variant], limits) for line in lines[:_ORDERS_SHOWN])


def hold_rest(
    request: Request, reply: Reply, envelope: Envelope, rest: ParsedLetter, why: str, notes: Sequence[str]
) -> None:
    """Hold the rest of a proved letter, and ask for a YES. The same mail is the receipt for what came before."""
    transaction = request.transaction
    already_done = receipt.paragraphs(request, reply, yes_is_taken=True)
    game = _hold(transaction, envelope, rest, "it waits for a YES")
    description = _describe(transaction, envelope, request.person, game, rest)
    what = "the rest of your letter" if already_done else "your letter"
    paragraphs = [
        f"Please reply to this mail with the one word YES, and I will act on {what}.",
        f"{why} If you don't want it, do nothing.",
        *(paragraph for paragraph in description if paragraph != why),
    ]
    if already_done:
        paragraphs += ["The start of your letter needs no YES:", *already_done]
    paragraphs += effort.with_warning(notes)
    mail = _ask(transaction, envelope, request.person, game, paragraphs, request.selection.role)
    mail.enclosures = receipt.enclosures(reply)
    mail.offers = receipt.offer_ids(reply)


def _hold(transaction: Transaction, envelope: Envelope, parsed: ParsedLetter, why: str) -> Game | None:
    """Store the items with the letter, noting the turn that each of its games is in. Returns its first game."""
    game = transaction.game_named(parsed.game) if parsed.game else None
    named_games = [choose_game.named_game(transaction, item) for item in parsed.items]
    turns = {each.name: each.turn for each in (game, *named_games) if each}
    letter = envelope.letter
    letter.state = LetterState.HELD
    letter.why = why
    letter.game_id = game.id if game else None
    letter.held = replace(parsed, turns=tuple(turns.items()))
    return game


def _ask(
    transaction: Transaction,
    envelope: Envelope,
    person: Person | None,
    game: Game | None,
    paragraphs: list[str],
    role: Role | None,
) -> Outgoing:
    """Write the mail that asks for a YES."""
    subject = f"{game.label}: reply YES to confirm your letter" if game else "Reply YES to confirm your letter"
    draft = Draft(MailKind.CONFIRM, subject, "\n\n".join(paragraphs), game, thread=envelope.thread)
    return _send_with_token(transaction, envelope, person, draft, role)


def _send_with_token(
    transaction: Transaction, envelope: Envelope, person: Person | None, draft: Draft, role: Role | None
) -> Outgoing:
    """Answer the letter by a mail with a token of its own, so that a YES can mean only this letter."""
    game = draft.game
    key = None
    if person:
        role = role or keys.role_of(transaction, person, game)
        key = keys.key_for(transaction, person, game, role)
    mail = outbox.send_to_address(transaction, envelope.sender, draft, key, keys.new_token())
    mail.confirms = envelope.letter.id
    mail.text_only = person is not None and person.wants_text_only
    return mail


def _describe(
    transaction: Transaction, envelope: Envelope, person: Person | None, game: Game | None, parsed: ParsedLetter
) -> list[str]:
    """Say in the judge's own words what a YES would do, so that a forgery can be told from one's own letter."""
    commands = script.commands_in(parsed.items)
    named = [item.spec.keywords for item in commands if item.spec.named_in_confirm and item.spec.keywords]
    zone = transaction.zone(person) if person else transaction.config.judge.timezone
    summary = f"It arrived on {write_moment(envelope.letter.arrived, zone)}."
    if parsed.press_reply and parsed.press_reply.doubt:
        return [f"{summary} It replies to press, and after your YES I will ask whether to send it or to file it."]
    if parsed.press_reply:
        readers = press_reply.destination(transaction, parsed.press_reply)
        return [f"{summary} It replies to press, and YES passes its words to {readers}."]
    if parsed.gm_answer and parsed.gm_answer.doubt:
        return [summary, parsed.gm_answer.doubt]
    if named:
        summary += f" It says {listed(dict.fromkeys(named))}."
    if parsed.choices.made:
        summary += " It answers a question of mine."
    paragraphs = [summary]
    unclosed = [item for item in commands if not item.closed]
    if unclosed:
        paragraphs.append(unclosed_warning(unclosed[0]))
    if game and person and not (parsed.offers_only or parsed.rival_games):
        orders = _orders_in(transaction, game, person, parsed)
        if orders:
            heading = f"These orders in it don't count yet. YES gives them for {game.phase_title}:"
            paragraphs.append("\n  ".join([heading, *orders]))
    return paragraphs


def _orders_in(transaction: Transaction, game: Game, person: Person, parsed: ParsedLetter) -> list[str]:
    """Print the letter's orders. An anonymous game's would show who plays what, and free text can't be reworded."""
    if not game.in_play or game.settings.anonymous or is_by_hand(game.variant):
        return []
    seat = game.seat_of(person) or game.shadowed_by(person)
    if seat is None:
        return []
    lines = [line for line in script.lines_in(parsed.items) if len(line) <= _LONGEST_LINE_READ]
    position = play.view(game.variant, game.position, seat.power)
    reading = read_orders(
        lines[:_LINES_READ], game.variant, position, seat.power, limits=transaction.config.limits, whole_side=True
    )
    return [print_order(order, game.variant) for order in reading.sheet.orders[:_ORDERS_SHOWN]]
