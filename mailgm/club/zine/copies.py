"""One reader's copy of an issue: the shared body, their own footer, and the headers of a mailing list."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft, keys
from mailgm.reports.issue import footer_html, footer_text
from mailgm.store.mail import Kind
from mailgm.store.people import Person, Role
from mailgm.store.zine import Issue


def send(transaction: Transaction, issue: Issue, person: Person, why: Sequence[str]) -> None:
    """Issues get passed round, so even a GM's copy carries only a reader's key."""
    judge, key = transaction.config.judge, keys.key_for(transaction, person, None, Role.READER)
    leave = _leaving_link(transaction, key)
    footer = [
        " ".join(filter(None, why)),
        "To leave, reply with the one word UNSUBSCRIBE. For a back issue, reply with ISSUE and its number. "
        "To be printed, put your words between a line LETTER and a line END.",
        f"{judge.title} comes from the judge at {judge.address}. HELP lists all that you can say to it.",
    ]
    draft = Draft(
        Kind.ISSUE,
        issue.subject,
        footer_text(footer),
        enclosures=issue.pictures,
        headers={"List-Id": _list_id(transaction), "List-Unsubscribe": f"<{leave}>", "Precedence": "bulk"},
        shared=issue.body,
        html=footer_html(footer, leave),
    )
    outbox.send_to_address(transaction, person.address, draft, key=key)


def _leaving_link(transaction: Transaction, key: str) -> str:
    """RFC 2369 3.2. Where the host has no plus-addressing, the key goes in the subject."""
    judge = transaction.config.judge
    address, subject = keys.labelled(judge.address, None, key), "unsubscribe"
    if judge.key_in != "address":
        address, subject = judge.address, f"unsubscribe {key}"
    return f"mailto:{quote(address, safe='@+')}?subject={quote(subject)}&body=unsubscribe"


def _list_id(transaction: Transaction) -> str:
    """RFC 2919: a phrase, and a name that stays the same when the title changes."""
    judge = transaction.config.judge
    phrase = " ".join(re.findall(r"\w+", judge.title))
    return f"{phrase} <{re.sub(r'[^a-z0-9-]+', '-', judge.address.rpartition('@')[0])}.{judge.domain}>".lstrip()
