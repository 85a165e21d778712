"""Which of the judge's mails a letter answers.

A reply names its parent's Message-ID. But Outlook.com and Amazon SES replace the Message-ID of what they send, and some
mail programs name no parent at all. We then go by what else the reply has of the mail: its text, its place in the
thread, its reply address and its subject. Without that, a copy of an old receipt under a reply would be read as orders.

Anyone can imitate a subject or a text. So a mail that is recognised in that way proves nothing about the sender.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, select

from mailgm.club.context import Transaction
from mailgm.post.reading import Heading, read_all_text
from mailgm.store.mail import Blob, MailState, Outgoing

REPLY_MARK = r"(?:\w{1,4}(?:\[\d+\])? ?[:：] ?|\[[^\]]*\] ?)"
"""What a mail program or a server puts before a subject, such as "Re: ", "AW[2]: " or "[External] "."""

_TOKEN_IN_SUBJECT = re.compile(r"\[([a-z2-7]{24})\]")
_WORD = re.compile(r"[^\W_]+")
_WORDS_IN_A_PHRASE = 5
_MOST_CANDIDATES = 100
_MOST_OF_A_MAIL = 4000
_MOST_OF_A_LETTER = 100_000

_TO_SENDER = select(Outgoing).where(Outgoing.recipient == bindparam("sender"))
_WITH_MESSAGE_ID = _TO_SENDER.where(Outgoing.message_id == bindparam("message_id"))
_WITH_TOKEN = _TO_SENDER.where(Outgoing.token.in_(bindparam("tokens", expanding=True)))

_Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Answered:
    """What a letter answers, of the judge's mail to its sender."""

    mail: Outgoing | None
    is_named: bool
    """Whether the letter gives that mail's Message-ID, which only a reader of the mail can know."""
    confirm: Outgoing | None
    """The mail asking for a YES, if a YES in this letter can be trusted to be the answer to it."""


class _Likeness(NamedTuple):
    """What a letter has of one mail. These compare in order, so the strongest evidence comes first."""

    fits_conversation: int
    """For press, this is 1 if the letter has its conversation's subject, and otherwise -1. It outweighs copied text,
    since a player may paste a receipt to an ally, and a reply to a receipt may quote press."""
    phrases_copied: int
    is_whole_copy: bool
    has_its_token: bool
    follows_in_thread: bool
    has_its_subject: bool
    has_its_key: bool

    @property
    def is_enough(self) -> bool:
        """Whether it shows the letter to answer the mail. A key doesn't, since many mails carry the same one."""
        has_subject = self.has_its_subject or self.fits_conversation > 0
        return self.phrases_copied > 0 or self.has_its_token or self.follows_in_thread or has_subject


def find_answered(
    transaction: Transaction, raw: bytes, heading: Heading, tokens: Collection[str], keys: Collection[str], signed: bool
) -> Answered:
    """Find the mail that a letter answers.

    `tokens` are those in the judge's addresses that it was sent to. `keys` are those of them that are people's keys,
    and any other may stand for one mail that asked for a YES.
    """
    tokens = {*tokens, *_TOKEN_IN_SUBJECT.findall(heading.subject)}
    mail = _named_mail(transaction, heading)
    is_named = mail is not None
    is_sure = is_named
    if mail is None:
        mail, has_no_rival = _most_alike(transaction, raw, heading, tokens)
        # A forger could have had a second confirm sent, with the same subject, so a YES must leave no doubt.
        is_sure = signed and has_no_rival
    elif mail.press_route and not names_as_parent(heading, mail):
        # Press refers to the press before it, so the mail that is named may be only the one before the parent.
        likeliest, _ = _most_alike(transaction, raw, heading, tokens)
        if likeliest and likeliest.press_route and likeliest is not mail:
            mail, is_named = likeliest, False

    confirm = None
    mail_tokens = list(tokens.difference(keys))
    if mail_tokens:
        confirm = transaction.session.scalar(_WITH_TOKEN, {"sender": heading.sender, "tokens": mail_tokens})
    if mail and mail.confirms and is_sure and (is_named or confirm is None):
        confirm = mail
    return Answered(mail, is_named, confirm)


def names_as_parent(heading: Heading, mail: Outgoing) -> bool:
    """Say whether the letter gives this mail's Message-ID as that of the very mail which it answers."""
    return _ancestors(heading)[:1] == [mail.message_id]


def text_of(transaction: Transaction, mail: Outgoing) -> str:
    """Return a mail's whole text, with any part that it shares with other mails."""
    if not mail.shared:
        return mail.text
    shared_text = transaction.session.get_one(Blob, mail.shared.text).content.decode()
    return shared_text + mail.text


def _ancestors(heading: Heading) -> list[str]:
    """List the Message-IDs that the letter descends from, starting with its parent's."""
    named = [heading.in_reply_to, *reversed(heading.references)]
    return list(dict.fromkeys(filter(None, named)))


def _named_mail(transaction: Transaction, heading: Heading) -> Outgoing | None:
    """Find the mail by its Message-ID. A server that replaces one may keep ours in the References, just before it."""
    for message_id in _ancestors(heading)[:2]:
        mail = transaction.session.scalar(_WITH_MESSAGE_ID, {"sender": heading.sender, "message_id": message_id})
        if mail:
            return mail
    return None


def _most_alike(
    transaction: Transaction, raw: bytes, heading: Heading, tokens: Collection[str]
) -> tuple[Outgoing | None, bool]:
    """Find the mail that the letter has most of, if it has enough of any, and say whether no other fits as well."""
    subjects = inherited_subjects(heading)
    candidates = _candidates(transaction, heading, subjects)
    if not candidates:
        return None, False
    ancestors = _ancestors(heading)
    is_reply = bool(ancestors or subjects)
    letter_text = read_all_text(raw, transaction.config.limits)
    letter_phrases = set(_phrases(letter_text[:_MOST_OF_A_LETTER]))

    likenesses = {}
    for mail in candidates:
        phrases = _phrases(text_of(transaction, mail)[:_MOST_OF_A_MAIL]) if letter_phrases else []
        copied = _count_copied(phrases, letter_phrases, is_reply)
        likeness = _Likeness(
            fits_conversation=_fit_with_conversation(mail, subjects),
            phrases_copied=copied,
            is_whole_copy=0 < copied == len(phrases),
            # Mail programs remember a reply address and offer it for a fresh letter, which answers nothing.
            has_its_token=is_reply and mail.token in tokens,
            # Our mail named the letter that it answered, and a reply to it names that letter as its grandparent.
            follows_in_thread=bool(mail.thread) and mail.thread[-1] in ancestors[1:2],
            has_its_subject=mail.subject in subjects,
            has_its_key=mail.key in tokens,
        )
        if likeness.is_enough:
            likenesses[mail] = likeness
    if not likenesses:
        return None, False
    best = max(likenesses.values())
    equals = [mail for mail, likeness in likenesses.items() if likeness == best]
    # In doubt we take the earliest turn. The sender is then asked, and orders for a past phase aren't filed unseen.
    earliest = min(equals, key=lambda mail: mail.turn or 0)
    return earliest, len(equals) == 1


def _fit_with_conversation(mail: Outgoing, subjects: list[str]) -> int:
    if mail.press_route is None:
        return 0
    return 1 if mail.press_route.subject in subjects else -1


def inherited_subjects(heading: Heading) -> list[str]:
    """List the parent's possible subjects, by taking off each mark in turn. A game's name may look like one."""
    subject = heading.subject
    subjects = [subject] if _ancestors(heading) else []
    while mark := re.match(REPLY_MARK, subject):
        subject = subject[mark.end() :]
        subjects.append(subject)
    return subjects


def _candidates(transaction: Transaction, heading: Heading, subjects: list[str]) -> list[Outgoing]:
    """List the latest mails to the sender, and the latest with one of these subjects, newest first."""
    never_sent = (MailState.DEFERRED, MailState.MERGED)
    theirs = select(Outgoing).where(Outgoing.recipient == heading.sender, Outgoing.state.not_in(never_sent))
    latest = theirs.order_by(Outgoing.written.desc(), Outgoing.id.desc()).limit(_MOST_CANDIDATES)
    found = list(transaction.session.scalars(latest))
    if subjects and len(found) == _MOST_CANDIDATES:
        found += transaction.session.scalars(latest.where(Outgoing.subject.in_(subjects)))
    return list(dict.fromkeys(found))


def _phrases(text: str) -> list[_Phrase]:
    """List every run of a few words. Quote marks, punctuation and rewrapping make no difference to these."""
    words = _WORD.findall(text.lower())
    starts = range(len(words) - _WORDS_IN_A_PHRASE + 1)
    return [tuple(words[start : start + _WORDS_IN_A_PHRASE]) for start in starts]


def _count_copied(phrases: list[_Phrase], letter_phrases: set[_Phrase], is_reply: bool) -> int:
    """Count the phrases of a mail that the letter has, or return 0 if they don't amount to a copy.

    Players paste order lines from a receipt on purpose. So a reply must have the mail's opening or most of its text,
    and a letter with no other sign of being a reply must have all of it.
    """
    copied = sum(phrase in letter_phrases for phrase in phrases)
    if copied == len(phrases):
        return copied
    if is_reply and (phrases[0] in letter_phrases or copied > len(phrases) / 2):
        return copied
    return 0
