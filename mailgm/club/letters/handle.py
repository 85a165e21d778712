"""From a letter to its one answer.

1. Its new text is read and sorted into commands and orders (`read_body`, `script`).
2. If it is a YES to a held letter, that letter is obeyed in its place (`assent`).
3. Otherwise its game and phase are worked out (`choose_game`, `intended_phase`).
4. If nothing proves who sent it (`authenticate`), it is held, and the sender is asked for a YES (`confirm`).
   HELP and the like are answered even so, and a stranger is told how to begin (`welcome`).
5. Otherwise its answers to offers are acted on (`choices`, `take_offers`), its items are obeyed in order (`obey`), any
   orders in its subject are offered (`subject`), and a receipt is sent (`receipt`). A step that needs a YES stops this,
   and is held with all that follows it.
6. What was not obeyed is passed to a GM (`leftovers`, `remarks`), whose reply goes back to the writer (`gm_answer`).

The words of a reply to press go to its conversation instead (`talk`, `send_or_file`, `press_reply`).
"""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from mailgm import budget
from mailgm.club.commands import authenticate, choose_game, effort, file_orders, offering, own_words, script
from mailgm.club.commands.arguments import plain_name
from mailgm.club.commands.authenticate import Envelope, Proof
from mailgm.club.commands.obey import obey
from mailgm.club.commands.player import practice
from mailgm.club.commands.refusal import NeedsYesError, RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import IntendedPhase, Request, Selection
from mailgm.club.commands.script import Item, Script
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Transaction
from mailgm.club.letters import (
    assent,
    choices,
    confirm,
    expire,
    gm_answer,
    intended_phase,
    other_readers,
    reach,
    receipt,
    send_or_file,
    subject,
    take_offers,
    welcome,
)
from mailgm.club.letters.confirm import ParsedLetter
from mailgm.club.letters.leftovers import Leftovers
from mailgm.club.letters.read_body import BodyReader
from mailgm.club.outbox import keys
from mailgm.language.passwords import STRUCK, may_hold_password, without_passwords
from mailgm.parts import is_by_hand
from mailgm.post.reading import Body, Unreadable, is_reaction
from mailgm.post.reading.body import UNREAD_PICTURE
from mailgm.store.games import Game
from mailgm.store.mail import Letter, LetterState, MailKind, Outgoing, Via
from mailgm.store.people import Person

_STILL_HELD = (
    "Your earlier letter is still held, and doesn't count. If you want it to, reply again to the mail that asked, "
    "with the one word YES. If not, do nothing."
)


def answer(transaction: Transaction, envelope: Envelope) -> None:
    """Read a letter, do what it asks or hold it for a YES, and write its answer."""
    transaction.sender = envelope.sender
    earlier_letter = _letter_asked_about(transaction, envelope)
    person = transaction.known(envelope.sender)
    reader = BodyReader(transaction, envelope, person)
    try:
        body = reader.read()
    except Unreadable as error:
        envelope.letter.why = str(error)
        proved_person = person if authenticate.prove(transaction, envelope, person) else None
        receipt.send_unreadable(transaction, envelope, proved_person, str(error))
        return

    written = script.read_script(body.passages, transaction.config.limits, reader.is_order)
    word = send_or_file.word_in(written, reader.is_instruction)
    says_yes = earlier_letter is not None and _says_yes(transaction, envelope, written, body, reader)
    if earlier_letter and (says_yes or _is_settled_by(earlier_letter, word)):
        _release(transaction, envelope, earlier_letter, _replace_shown_keys(transaction, envelope), word)
        _strike_passwords(envelope.letter, written)
        return

    # Someone who gives a thumbs-up to a question may think that they have said YES, so they are told that they haven't.
    is_asked = earlier_letter is not None and earlier_letter.state is LetterState.HELD
    if not is_asked and _is_only_a_reaction(envelope.letter, body, reader):
        envelope.letter.state = LetterState.IGNORED
        envelope.letter.why = "it is an emoji reaction"
        _strike_passwords(envelope.letter, written)
        return

    proof = authenticate.prove(transaction, envelope, person, written.passwords)
    game = choose_game.opening_game(transaction, envelope, person, written.items)
    written = _read_for_game(transaction, envelope, game, body, reader)
    from_gm = gm_answer.read(transaction, envelope, body.passages)
    subject_words = subject.message(transaction, envelope, game, written.items)
    if from_gm and not gm_answer.is_only_commands(written, reader.is_order):
        parsed = ParsedLetter((), IntendedPhase(), game.name if game else None, gm_answer=from_gm)
    else:
        items = welcome.without_needless_yes(written.items) if earlier_letter else written.items
        parsed = _parse(transaction, envelope, game, items, reader)
        parsed = replace(parsed, passed_over=tuple(without_passwords(body.doubtful, reader.is_order)))
        parsed = send_or_file.read(transaction, envelope, body, reader, parsed)
    if subject_words:
        parsed = _with_subject(transaction, envelope, game, parsed, subject_words)
    if proof:
        effort.read_lines_ahead(parsed.items, game, transaction.config.limits)
    key_notes = _replace_shown_keys(transaction, envelope)
    notes = [*parsed.notes, *_notes(body, earlier_letter, parsed), *key_notes]
    parsed = replace(parsed, notes=effort.with_warning(notes))
    waiting = send_or_file.latest_waiting(transaction, envelope.sender) if word else None
    if proof and waiting:
        # The word isn't in a reply to the question, so it may be about another letter. The question is put again.
        send_or_file.ask(_make_request(transaction, envelope, proof, envelope.letter, parsed), envelope, waiting)
    elif proof and from_gm and (from_gm.doubt or not parsed.gm_answer):
        request = _make_request(transaction, envelope, proof, envelope.letter, parsed)
        why = from_gm.doubt if parsed.gm_answer else gm_answer.ONLY_COMMANDS
        confirm.hold_rest(request, Reply(), envelope, parsed, why, parsed.notes)
    elif proof:
        is_stranger = welcome.is_stranger(transaction, envelope.sender)
        request = _make_request(transaction, envelope, proof, envelope.letter, parsed)
        _obey_letter(request, envelope, parsed, welcomes=is_stranger)
    else:
        confirm.hold_unproved(transaction, envelope, person, parsed, tried_password=any(written.passwords))
    _strike_passwords(envelope.letter, written)


def _says_yes(transaction: Transaction, envelope: Envelope, written: Script, body: Body, reader: BodyReader) -> bool:
    """Say whether the letter is a plain YES. It isn't if it also asks in its own words to join or to practise."""
    if not assent.says_yes(written, reader.is_instruction):
        return False
    asked = envelope.answered.confirm
    if asked is None or asked.game_id is not None:
        return True
    return not welcome.enters_a_game(_read_for_game(transaction, envelope, None, body, reader).items)


def _read_for_game(
    transaction: Transaction, envelope: Envelope, game: Game | None, body: Body, reader: BodyReader
) -> Script:
    """Sort the text into items again, now that its game is known: as free text, or with commands in its own words."""
    limits = transaction.config.limits
    if _writes_free_text(transaction.known(envelope.sender), game):
        passages = own_words.reword_questions(transaction, envelope.sender, game, body.passages)
        return script.read_script(passages, limits, reader.is_order, free_text=True)
    reworded = own_words.reword(transaction, envelope.sender, game, body.passages, reader.is_order)
    return script.read_script(reworded, limits, reader.is_order)


def _parse(
    transaction: Transaction, envelope: Envelope, game: Game | None, items: Sequence[Item], reader: BodyReader
) -> ParsedLetter:
    """Put together what the letter's items and its headers ask for."""
    person = transaction.known(envelope.sender)
    offers_only = other_readers.is_to_someone_else(transaction, envelope)
    answers = choices.Choices()
    rival_games: tuple[str, ...] = ()
    if not offers_only:
        answers, items = choices.take_out(transaction, envelope, person, game, items, reader.is_instruction)
        rival_games = subject.rival_games(transaction, envelope, person, items, reader.is_instruction)
    return ParsedLetter(
        tuple(items),
        intended_phase.from_headers(envelope),
        game.name if game else None,
        choices=answers,
        subject_orders=subject.possible_orders(envelope, game),
        rival_games=rival_games,
        offers_only=offers_only,
    )


def _with_subject(
    transaction: Transaction, envelope: Envelope, game: Game | None, parsed: ParsedLetter, words: str
) -> ParsedLetter:
    """Add what the subject says: as commands to offer, unless the text gives them too, or else as words."""
    if parsed.press_reply or parsed.gm_answer:
        return replace(parsed, notes=(*parsed.notes, subject.NOT_PASSED_ON))
    if parsed.offers_only:
        return parsed
    commands = subject.commands(transaction, envelope.sender, game, words)
    if not commands:
        return replace(parsed, subject_words=words)
    given = {item.command.name for item in script.commands_in(parsed.items)}
    new_commands = [item for item in commands if item.command.name not in given]
    return replace(parsed, items=(*new_commands, *parsed.items), subject_orders="")


def _replace_shown_keys(transaction: Transaction, envelope: Envelope) -> tuple[str, ...]:
    """Replace any key that the letter shows to others, and return the note that says so."""
    if other_readers.replace_shown_keys(transaction, envelope, transaction.known(envelope.sender)):
        return (other_readers.KEY_REPLACED,)
    return ()


def _letter_asked_about(transaction: Transaction, envelope: Envelope) -> Letter | None:
    """Find the earlier letter, if this one replies to a mail that asked for a YES to it."""
    asked = envelope.answered.confirm
    if asked is None or not asked.confirms or choices.replies_to_offers(envelope):
        return None
    if asked.key is None:
        _give_key(transaction, asked, envelope.sender)
    letter = transaction.session.get(Letter, asked.confirms)
    if letter and letter.state is LetterState.IGNORED and asked.kind is MailKind.RECEIPT:
        # It was answered without proof. The reply shows that the answer was wanted, so no limit counts it any longer.
        letter.state = LetterState.HANDLED
        letter.why = ""
    return letter


def _is_settled_by(letter: Letter, word: str | None) -> bool:
    """Say whether this SEND or FILE answers the question about the letter, even if it comes too late."""
    return word is not None and (letter.state is not LetterState.HELD or send_or_file.is_waiting(letter))


def _give_key(transaction: Transaction, asked: Outgoing, address: str) -> None:
    """Let the token of a mail to a stranger stand for a key, now that a reply shows the address to be theirs."""
    person = transaction.person(address)
    game = transaction.game(asked.game_id) if asked.game_id else None
    asked.key = keys.key_for(transaction, person, game, keys.role_of(transaction, person, game))
    transaction.session.flush()


def _is_only_a_reaction(letter: Letter, body: Body, reader: BodyReader) -> bool:
    lines = [passage.line for passage in body.passages if passage.line]
    return is_reaction(letter.raw, lines) and not any(reader.is_instruction(line) for line in lines)


def _writes_free_text(person: Person | None, game: Game | None) -> bool:
    """Say whether the sender gives orders in a game judged by hand, where any words will do."""
    if person is None or game is None or not is_by_hand(game.variant):
        return False
    return bool(game.seat_of(person) or game.shadowed_by(person))


def _notes(body: Body, earlier_letter: Letter | None, parsed: ParsedLetter) -> tuple[str, ...]:
    if any(item.spec.takes_pictures for item in script.commands_in(parsed.items)):
        body = replace(body, notes=tuple(note for note in body.notes if note != UNREAD_PICTURE))
    if earlier_letter is None or earlier_letter.state is not LetterState.HELD:
        return body.notes
    if send_or_file.is_waiting(earlier_letter):
        return (*body.notes, send_or_file.STILL_HELD)
    if _takes_up_welcome(earlier_letter.held, parsed):
        return body.notes
    return (*body.notes, _STILL_HELD)


def _takes_up_welcome(held: ParsedLetter | None, parsed: ParsedLetter) -> bool:
    """Say whether a reply gives commands, as a welcome asks, and leaves out none that the first letter gave."""
    if held is None or not held.was_welcomed:
        return False
    given = {item.command.name for item in script.commands_in(parsed.items)}
    waiting = {item.command.name for item in script.commands_in(held.items) if not item.spec.needs_no_proof}
    return bool(given) and waiting <= given


def _release(
    transaction: Transaction, envelope: Envelope, letter: Letter, notes: Sequence[str], word: str | None
) -> None:
    """Obey the held letter that the one in the envelope says YES, SEND or FILE to, and send its receipt."""
    parsed: ParsedLetter | None = letter.held if letter.state is LetterState.HELD else None
    if parsed is None or transaction.now - letter.arrived > expire.HELD_FOR:
        game_name = transaction.game(letter.game_id).name if letter.game_id else None
        nothing = ParsedLetter((), IntendedPhase(), game_name)
        reply = Reply()
        asked = envelope.answered.confirm
        if asked and asked.kind is MailKind.RECEIPT and not word:
            reply.say("Nothing is waiting for a YES.")
        else:
            reply.say(f"That letter is no longer waiting for a {word or 'YES'}, so nothing more was done.")
        request = _make_request(transaction, envelope, Proof(), envelope.letter, nothing)
        if welcome.is_in_no_game(request):
            reply.say(*welcome.how_to_begin(transaction))
        receipt.send(request, reply, envelope, notes)
        return
    letter.state = LetterState.HANDLED
    letter.held = None
    letter.why = ""
    parsed = send_or_file.settle(replace(parsed, notes=(*parsed.notes, *notes)), word)
    _obey_letter(_make_request(transaction, envelope, Proof(), letter, parsed), envelope, parsed)


def _make_request(
    transaction: Transaction, envelope: Envelope, proof: Proof, letter: Letter, parsed: ParsedLetter
) -> Request:
    """Make the request for `letter`, which is either the one in the envelope or a held one that it releases."""
    person = _note_proved_sender(transaction, envelope)
    game = transaction.game_named(parsed.game) if parsed.game else None
    selection = Selection(game, became=parsed.became)
    if parsed.decoy:
        selection.pose_as(parsed.decoy)
    return Request(
        transaction=transaction,
        commands=COMMANDS,
        person=person,
        proof=proof,
        letter_id=letter.id,
        arrived=letter.arrived,
        intended_phase=parsed.circumstances,
        confirmed=letter is not envelope.letter,
        turns_when_held=dict(parsed.turns),
        selection=selection,
        offers_only=parsed.offers_only,
    )


def _note_proved_sender(transaction: Transaction, envelope: Envelope) -> Person:
    """Record what a proved letter shows: its sender's name, that their address works, and whether they always sign."""
    person = transaction.person(envelope.sender)
    person.name = person.name or plain_name(envelope.heading.name)
    person.bounces = 0
    if envelope.letter.via is not Via.SHELL:
        person.always_signs = envelope.signed and person.always_signs is not False
    return person


def _obey_letter(request: Request, envelope: Envelope, parsed: ParsedLetter, welcomes: bool = False) -> None:
    """Obey the letter and send the receipt, or stop at a step that needs a YES and ask for it."""
    if parsed.press_reply:
        send_or_file.carry_out(request, envelope, parsed, parsed.press_reply)
        return
    reach.require_alone_unless_everyday(request.transaction, parsed.items)
    reply = Reply(welcomes=welcomes)
    if parsed.gm_answer:
        gm_answer.send(request, reply, parsed.gm_answer)
    leftovers = Leftovers(request, reply)
    unfinished = _take_steps(request, reply, parsed, leftovers)
    if not (parsed.offers_only or parsed.answers_press):
        did_more = bool(unfinished or parsed.choices.made)
        reply.passed_on = leftovers.pass_on(envelope, is_whole_letter=not did_more)
    asked_before = choices.load(request.transaction, request.person, parsed.choices.asked)
    offering.settle_questions(request, reply, asked_before)
    if unfinished:
        rest, why = unfinished
        confirm.hold_rest(request, reply, envelope, _rest_of(rest, request.selection, reply), why, parsed.notes)
    else:
        practice.follow_up(request, reply)
        game = request.selection.game
        envelope.letter.game_id = game.id if game else None
        receipt.send(request, reply, envelope, parsed.notes)
    file_orders.copy_to_players(request, reply)


def _take_steps(
    request: Request, reply: Reply, parsed: ParsedLetter, leftovers: Leftovers
) -> tuple[ParsedLetter, str] | None:
    """Act on the letter's answers, its items and its subject. If a step needs a YES, return what is left, and why."""
    answers = list(parsed.choices.made)
    items = deque(parsed.items)
    if parsed.choices.trouble:
        reply.about_answers.append(parsed.choices.trouble)
    try:
        selections: dict[take_offers.Speaker, Selection] = {}
        while answers:
            take_offers.act_on(request, reply, answers[0], selections)
            del answers[0]
        if parsed.rival_games:
            subject.ask_which_game(request, reply, parsed.items, parsed.rival_games)
            return None
        take_offers.go_on_as_answered(request, selections)
        opening_game = request.selection.game
        while items:
            if budget.is_spent():
                effort.refuse_the_rest(reply, items[0])
                return None
            obey(request, reply, items[0])
            offering.offer_commands(request, reply)
            leftovers.note(items.popleft())
        if parsed.passed_over and request.selection.game is opening_game:
            _offer_passed_over(request, reply, parsed.passed_over)
        if parsed.subject_orders and request.selection.game is opening_game:
            _offer_subject(request, reply, parsed.subject_orders)
        if parsed.subject_words:
            leftovers.note_subject(parsed.subject_words, opening_game)
    except NeedsYesError as need:
        left = choices.Choices(tuple(answers), parsed.choices.asked)
        return replace(parsed, items=tuple(items), choices=left), str(need)
    return None


def _offer_subject(request: Request, reply: Reply, text: str) -> None:
    try:
        file_orders.offer_subject(request, reply, text)
    except RefusalError as refusal:
        reply.refuse("The orders in your subject", str(refusal))


def _offer_passed_over(request: Request, reply: Reply, lines: Sequence[str]) -> None:
    try:
        file_orders.offer_passed_over(request, reply, lines)
    except RefusalError as refusal:
        reply.refuse("The orders in your quoted text or signature", str(refusal))


def _rest_of(rest: ParsedLetter, selection: Selection, reply: Reply) -> ParsedLetter:
    """Have the rest of a letter begin with the game and power that are selected now.

    The confirm can't take a YES for its offers, so the receipt that follows it will ask about them again.
    """
    asked = (*rest.choices.asked, *(offer.id for offer in reply.offers))
    return replace(
        rest,
        game=selection.game.name if selection.game else None,
        became=selection.became,
        decoy=selection.decoy.power if selection.decoy else None,
        notes=(),
        choices=replace(rest.choices, asked=asked),
    )


def _strike_passwords(letter: Letter, written: Script) -> None:
    """Keep only the headers and the new text of a letter that may hold a password, even in what it quotes."""
    headers, *body = re.split(rb"\r?\n\r?\n", letter.raw, maxsplit=1)
    text = written.text()
    in_new_text = written.passwords or STRUCK in text
    in_raw_body = body and may_hold_password(body[0].decode("latin-1"))
    if not (in_new_text or in_raw_body):
        return
    other_headers = re.sub(rb"(?im)^content-[\w-]+:.*\n?(?:[ \t].*\n?)*", b"", headers).rstrip()
    content_headers = b"\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n"
    letter.raw = other_headers + content_headers + text.encode("utf-8", "replace")
