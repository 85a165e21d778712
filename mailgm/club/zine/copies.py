"""One reader's copy of an issue: the shared body, their own footer, and the headers of a mailing list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft, keys, paper
from mailgm.reports.issue import footer_html, footer_text
from mailgm.store.mail import Enclosure, MailKind, Outgoing
from mailgm.store.people import MailFormat, Person, Role
from mailgm.store.zine import Issue


def send(transaction: Transaction, issue: Issue, person: Person, why: Sequence[str]) -> None:
    """Queue a copy of the issue for this person. `why` is the sentences that say why they get it."""
    judge = transaction.config.judge
    key = _readers_key(transaction, person)
    link = _unsubscribe_link(transaction, key)
    enclosures = issue.pictures
    if person.mail_format is MailFormat.PDF:
        enclosures += (_paper(transaction, issue),)
    footer = [
        " ".join(sentence for sentence in why if sentence),
        "To leave, reply with the one word UNSUBSCRIBE. For a back issue, reply with ISSUE and its number. "
        "To be printed, put your words between a line LETTER and a line END.",
        f"{judge.title} comes from the judge at {judge.address}. HELP lists all that you can say to it.",
    ]
    draft = Draft(
        MailKind.ISSUE,
        issue.subject,
        footer_text(footer),
        enclosures=enclosures,
        shared=issue.body,
        html=footer_html(footer, link),
    )
    _queue(transaction, person, draft, key)


def send_as_list_mail(transaction: Transaction, person: Person, draft: Draft) -> Outgoing:
    """Queue any other mail to a reader, with the headers by which a mail program offers to unsubscribe."""
    return _queue(transaction, person, draft, _readers_key(transaction, person))


def _queue(transaction: Transaction, person: Person, draft: Draft, key: str) -> Outgoing:
    link = _unsubscribe_link(transaction, key)
    headers = {"List-Id": _list_id(transaction), "List-Unsubscribe": f"<{link}>", "Precedence": "bulk"}
    return outbox.send_to_address(transaction, person.address, replace(draft, headers=headers), key=key)


def _readers_key(transaction: Transaction, person: Person) -> str:
    """Issues get passed round, so even a GM's copy carries only a reader's key."""
    return keys.key_for(transaction, person, None, Role.READER)


def _paper(transaction: Transaction, issue: Issue) -> Enclosure:
    """Return the issue's PDF. One that was published before there were any gets it now."""
    if issue.paper is None:
        issue.paper = paper.enclose_issue(transaction, issue.layout, issue.pictures, issue.published)
    return issue.paper


def _unsubscribe_link(transaction: Transaction, key: str) -> str:
    """Make the link of RFC 2369 3.2. Where the host has no plus-addressing, the key goes in the subject."""
    judge = transaction.config.judge
    if judge.key_in == "address":
        address = keys.labelled(judge.address, None, key)
        subject = "unsubscribe"
    else:
        address = judge.address
        subject = f"unsubscribe {key}"
    return f"mailto:{quote(address, safe='@+')}?subject={quote(subject)}&body=unsubscribe"


def _list_id(transaction: Transaction) -> str:
    """Make the List-Id of RFC 2919: a phrase, and a name that stays the same when the title changes."""
    judge = transaction.config.judge
    phrase = " ".join(re.findall(r"\w+", judge.title))
    local_part, _, _ = judge.address.rpartition("@")
    label = re.sub(r"[^a-z0-9-]+", "-", local_part)
    return f"{phrase} <{label}.{judge.domain}>".lstrip()
