"""One reader's copy of an issue: the shared body, their own footer, and the headers of a mailing list."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft, keys
from mailgm.reports.issue import footer_html, footer_text
from mailgm.store.mail import MailKind
from mailgm.store.people import Person, Role
from mailgm.store.zine import Issue


def send(transaction: Transaction, issue: Issue, person: Person, why: Sequence[str]) -> None:
    """Queue a copy of the issue for this person. `why` is the sentences that say why they get it."""
    judge = transaction.config.judge
    # Issues get passed round, so even a GM's copy carries only a reader's key.
    key = keys.key_for(transaction, person, None, Role.READER)
    link = _unsubscribe_link(transaction, key)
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
        enclosures=issue.pictures,
        headers={"List-Id": _list_id(transaction), "List-Unsubscribe": f"<{link}>", "Precedence": "bulk"},
        shared=issue.body,
        html=footer_html(footer, link),
    )
    outbox.send_to_address(transaction, person.address, draft, key=key)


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
