"""A GM's reply to words that were passed on, which goes back to their writer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mailgm.club.commands import script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import Script
from mailgm.club.context import Transaction
from mailgm.club.letters import relay
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.language.everyday import says_something
from mailgm.language.passwords import IsOrder
from mailgm.post.reading import Passage
from mailgm.reports.words import listed
from mailgm.rules.records import record
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.people import FORGOTTEN
from mailgm.store.remarks import ReplyRoute, RouteKind

ONLY_COMMANDS = (
    "It replies to words that I passed on, and such a reply is usually sent to their writer. "
    "This one holds only commands, so I have sent it to no one."
)
_NOT_OBEYED = "Nothing in it was obeyed. To give commands, reply to this receipt."
_WHICH_WRITER = (
    "That digest has several writers, so text with no number was sent to no one. Reply to the digest again, "
    'and begin each answer with the number of its writer, as in "2: Thanks, it has come."'
)
_HOW_TO_ANSWER = "To answer, reply to this mail. Any orders or commands in your reply are obeyed as usual."
_NUMBERED = re.compile(r"\s*(?:(?:to|re) )?#?(\d{1,4})(?::|[.)](?=\s|$))\s*(.*)", re.I)
_FEWEST_WORDS_COPIED = 5


@record("gm-answer")
class GmAnswer:
    """The new text of a GM's reply, without its secrets, and the number of the mail that it answers."""

    mail_id: int
    text: str
    doubt: str = ""
    """Why the GM must say YES before it goes, if it isn't certain which mail it answers."""


def read(transaction: Transaction, envelope: Envelope, passages: Iterable[Passage]) -> GmAnswer | None:
    """Take a letter as a GM's answer, if it replies to words that were passed on."""
    answered = envelope.answered.mail
    routes = relay.routes_of(transaction, answered)
    if answered is None or not routes or routes[0].kind is not RouteKind.TO_WRITER:
        return None
    lines: list[str] = []
    for passage in passages:
        lines.append(passage.line)
        lines += (passage.block or "").splitlines()
    if len(routes) > 1:
        # A quotation that has lost its marks would show one writer's words to another.
        digest = " ".join(answered.text.split())
        lines = [line for line in lines if len(line.split()) < _FEWEST_WORDS_COPIED or line not in digest]
    doubt = ""
    if not relay.is_sure_of_route(transaction, envelope):
        writers = listed([route.known_as for route in routes])
        doubt = f"It doesn't show for certain which mail it answers. YES sends it as your answer to {writers}."
    return GmAnswer(answered.id, relay.without_secrets(lines), doubt)


def is_only_commands(written: Script, is_order: IsOrder) -> bool:
    """Say whether the reply was surely meant for the judge: it has a command in capitals, and no sentence."""
    commands = [item for item in script.commands_in(written.items) if not item.spec.allowed_with_yes]
    if not any(item.command.line.split()[0].isupper() and not item.offered for item in commands):
        return False
    return not says_something([line for line in script.lines_in(written.items) if not is_order(line)])


def send(request: Request, reply: Reply, answer: GmAnswer) -> None:
    """Send the answer to the writer or writers that it is for, and say in the reply what was done."""
    transaction = request.transaction
    routes = relay.routes_of(transaction, transaction.session.get(Outgoing, answer.mail_id))
    text = relay.without_own_password(answer.text, request.person)
    limit = transaction.config.limits.press_length
    if not text or not routes:
        reply.say("I found no new text to pass on, so nothing was sent.")
        return
    if len(text) > limit:
        reply.say(f"Your answer is {len(text):,} characters long, and the limit is {limit:,}. It was not sent.")
        return
    for route, part in _by_writer(routes, text).items():
        if route is None:
            reply.say(_WHICH_WRITER)
        elif route.person.address.endswith(FORGOTTEN):
            reply.say("That writer's address has been erased, so your answer was not sent.")
        else:
            _send_to_writer(request, route, part)
            reply.say(f"Your answer has gone to {route.known_as}.")
    reply.say(_NOT_OBEYED)


def _by_writer(routes: Sequence[ReplyRoute], text: str) -> dict[ReplyRoute | None, str]:
    """Share the text out by the numbers that begin its lines. Text that is for no one is under None."""
    if len(routes) == 1 and routes[0].number == 1:
        return {routes[0]: text}
    by_number = {route.number: route for route in routes}
    parts: dict[ReplyRoute | None, list[str]] = defaultdict(list)
    route = None
    for line in text.splitlines():
        numbered = _NUMBERED.fullmatch(line)
        if numbered:
            route = by_number.get(int(numbered[1]))
            parts[route].append(numbered[2])
        else:
            parts[route].append(line)
    return {route: "\n".join(lines).strip() for route, lines in parts.items() if any(lines)}


def _send_to_writer(request: Request, route: ReplyRoute, text: str) -> None:
    transaction = request.transaction
    game = transaction.game(route.game_id) if route.game_id else None
    subject = f"{game.label}: an answer from the GM" if game else "An answer from the GM"
    draft = Draft(MailKind.NOTICE, subject, join_paragraphs("The GM answers your letter:", text, _HOW_TO_ANSWER), game)
    way_back = ReplyRoute(person_id=request.person.id, game_id=route.game_id, kind=RouteKind.TO_GM, known_as="the GM")
    relay.send(transaction, route.person, draft, [way_back])
