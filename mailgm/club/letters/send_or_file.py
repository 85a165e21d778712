"""Deciding whether a reply to press is for its readers or for the judge, and asking its writer when it may be either.

Players lie about their moves. So an order among talk is neither sent nor filed, and the whole letter is held until its
writer says SEND or FILE. Like any held letter, it then counts from when it first arrived.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import select

from mailgm import budget
from mailgm.club import outbox
from mailgm.club.commands import instructions, script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.refusal import NeedsYesError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import CommandItem, Item, LinesItem, Script
from mailgm.club.context import Transaction
from mailgm.club.letters import assent, confirm, intended_phase, other_readers, press_reply, receipt, relay, talk
from mailgm.club.letters.confirm import ParsedLetter
from mailgm.club.letters.press_reply import PressReply
from mailgm.club.letters.read_body import BodyReader
from mailgm.club.outbox import Draft, join_paragraphs, keys
from mailgm.language.commands import Command
from mailgm.post.reading import Body
from mailgm.reports.receipts import excerpt, listing
from mailgm.store.mail import Letter, LetterState, MailKind

SEND = "SEND"
FILE = "FILE"
STILL_HELD = (
    "Your earlier reply to press is still held: nothing in it is sent or filed. If you want it to count, reply again "
    "to the mail that asked, with the one word SEND or FILE. If not, do nothing."
)

_WORD = re.compile(r"\W*(?:please )?(send|file)(?: it| them| that)?(?:\W+(?:please|thanks|thank you))*\W*", re.I)
_LONGEST_ANSWER = 200
_YES = CommandItem(Command("yes", (), "YES"))
_NOTHING_PASSED_ON = "Nothing was passed on to anyone in the conversation that you replied to."
_MIXED = "It has what may be orders or commands for me, and I can't tell whether they are only talk."
_FOR_SOMEONE_ELSE = "Part of it seems to be addressed to someone in particular."
_UNSURE_WHICH = "It doesn't show for certain which mail it answers, so check who would get it."
_WHY_HELD = "it replies to press, and waits for SEND or FILE"


def read(
    transaction: Transaction, envelope: Envelope, body: Body, reader: BodyReader, as_letter: ParsedLetter
) -> ParsedLetter:
    """Take a letter as a reply to press, if it is one. `as_letter` is how it reads as a letter to the judge."""
    mail = envelope.answered.mail
    if mail is None or mail.press_route is None or mail.game_id is None:
        return as_letter
    route = mail.press_route
    game = transaction.game(mail.game_id)
    person = transaction.known(envelope.sender)
    limits = transaction.config.limits
    to_all, passages = False, list(body.passages)
    if route.is_broadcast:
        to_all, passages = talk.split_off_to_all(passages)
    variant = instructions.likely_variants(transaction, None, game)[0]
    lines = talk.sort_lines(passages, variant, limits, is_gm=person in transaction.gamemasters(game))
    is_a_copy = other_readers.is_to_someone_else(transaction, envelope)
    if is_a_copy or (lines.is_only_for_judge and not to_all):
        return replace(as_letter, answers_press=True, notes=(_NOTHING_PASSED_ON,))

    own_party = route.own_party(person.id) if person else None
    is_masked = own_party is not None and own_party.is_hidden
    text = relay.without_secrets(talk.without_signature(lines.for_readers(), person, is_masked))
    items: tuple[Item, ...] = ()
    doubt = ""
    # A line that there was no work left to read may be an order.
    if not lines.is_only_talk or budget.has_run_short():
        doubt = _MIXED
        items = script.read_script(lines.for_judge(), limits, reader.is_order).items
    elif not to_all and _has_inline_press(as_letter.items):
        doubt = _FOR_SOMEONE_ELSE
        items = as_letter.items
    if not relay.is_sure_of_route(transaction, envelope):
        doubt = f"{doubt} {_UNSURE_WHICH}".strip()
        items = items or as_letter.items
    written = PressReply(mail.id, text, to_all, doubt)
    phase = intended_phase.from_headers(envelope)
    return ParsedLetter(items, phase, game.name, press_reply=written, answers_press=True)


def _has_inline_press(items: Sequence[Item]) -> bool:
    """Say whether a line begins as "To Italy: ..." does, and so may not be for everyone in the conversation."""
    return any(item.offered and item.block is not None for item in script.commands_in(items))


def carry_out(request: Request, envelope: Envelope, parsed: ParsedLetter, written: PressReply) -> None:
    """Pass a proved reply on, with a receipt if one is called for, or else ask for SEND or FILE."""
    if written.doubt:
        letter = request.transaction.session.get_one(Letter, request.letter_id)
        _hold(request, letter, parsed)
        ask(request, envelope, letter)
        return
    reply = Reply()
    try:
        must_be_told = press_reply.send(request, reply, written)
    except NeedsYesError as need:
        confirm.hold_rest(request, reply, envelope, replace(parsed, notes=()), str(need), parsed.notes)
        return
    if must_be_told or request.confirmed or parsed.notes:
        receipt.send(request, reply, envelope, parsed.notes)


def _hold(request: Request, letter: Letter, parsed: ParsedLetter) -> None:
    game = request.require_game()
    letter.state = LetterState.HELD
    letter.why = _WHY_HELD
    letter.game_id = game.id
    letter.held = replace(parsed, turns=parsed.turns or ((game.name, game.turn),))


def ask(request: Request, envelope: Envelope, letter: Letter) -> None:
    """Show what SEND and FILE would each do with a held letter. The mail has a token of its own, as a confirm has."""
    transaction = request.transaction
    parsed: ParsedLetter = letter.held
    written = parsed.press_reply
    assert written is not None and letter.game_id is not None
    game = transaction.game(letter.game_id)
    readers = press_reply.destination(transaction, written)
    words = relay.without_own_password(written.text, request.person)
    for_phase = f" for {game.phase_title}" if game.in_play else ""
    to_obey = [excerpt(line) for line in Script(parsed.items, ()).text().splitlines() if line]
    text = join_paragraphs(
        "Nothing in your reply has been sent, and your orders are unchanged. Please answer SEND or FILE.",
        written.doubt,
        listing(f"SEND passes this to {readers}, and changes no orders:", words.splitlines()),
        listing(f"FILE takes this as your own orders or commands{for_phase}, and passes nothing on:", to_obey),
        "To drop it, do nothing.",
        *parsed.notes,
    )
    draft = Draft(MailKind.RECEIPT, f"{game.label}: reply SEND or FILE", text, game, thread=envelope.thread)
    mail = outbox.send(transaction, request.person, draft, token=keys.new_token())
    mail.confirms = letter.id


def is_waiting(letter: Letter) -> bool:
    """Say whether the letter is held for a SEND or a FILE."""
    return letter.state is LetterState.HELD and letter.why == _WHY_HELD


def latest_waiting(transaction: Transaction, address: str) -> Letter | None:
    """Find the sender's last letter that is held for a SEND or a FILE."""
    query = select(Letter).where(Letter.sender == address, Letter.state == LetterState.HELD, Letter.why == _WHY_HELD)
    return transaction.session.scalar(query.order_by(Letter.id.desc()).limit(1))


def word_in(written: Script, is_instruction: Callable[[str], bool]) -> str | None:
    """Return SEND or FILE, if the letter says that with as little beside it as a YES may have."""
    words = set()
    as_yes: list[Item] = []
    for item in written.items:
        if not isinstance(item, LinesItem):
            as_yes.append(item)
            continue
        others = []
        for line in item.lines:
            found = _WORD.fullmatch(line[:_LONGEST_ANSWER])
            if found and "?" not in line:
                words.add(found[1].upper())
            else:
                others.append(line)
        as_yes.append(LinesItem(tuple(others)))
    if len(words) != 1:
        return None
    return words.pop() if assent.says_yes(Script((_YES, *as_yes), ()), is_instruction) else None


def settle(parsed: ParsedLetter, word: str | None) -> ParsedLetter:
    """Turn a held reply to press into what this word makes of it. A mere YES leaves the question open."""
    if parsed.press_reply is None or word is None:
        return parsed
    if word == SEND:
        return replace(parsed, items=(), press_reply=replace(parsed.press_reply, doubt=""))
    return replace(parsed, press_reply=None, notes=(_NOTHING_PASSED_ON, *parsed.notes))
