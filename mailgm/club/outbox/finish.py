"""What the judge's own mail gains as it is composed: a footer, an HTML part, and a place in its game's thread.

This is done to the stored text, at the last moment, so whatever writes a mail need know nothing of it.
"""

import zlib
from dataclasses import replace
from typing import Any

from sqlalchemy import Row

from mailgm.config import Config
from mailgm.post import added_lines
from mailgm.post.compose import Attachment, Mail
from mailgm.reports.mail import ButtonLink, InlinePicture, Trimmings, typeset
from mailgm.store.mail import MailKind

_SET_BY_THEIR_WRITERS = (MailKind.PRESS, MailKind.ISSUE)
_WHOLE_TEXT = "whole-mail.txt"


def finished(mail: Mail, row: Row[Any], config: Config) -> Mail:
    """Return the mail as it is to be sent. Press and issues are left as they are."""
    if row.kind in _SET_BY_THEIR_WRITERS:
        return mail
    footer = added_lines.FOOTER if row.key else ()
    if mail.html is None and not row.text_only:
        mail = _with_html(mail, row.orders_link, footer, config)
    if row.orders_link:
        mail = replace(mail, text=f"{mail.text}\n{added_lines.LINK_LABEL}\n<{row.orders_link}>\n")
    if footer:
        mail = replace(mail, text="\n".join([mail.text, *footer, ""]))
    return _in_games_thread(mail, config.judge.domain)


def _with_html(mail: Mail, orders_link: str | None, footer: tuple[str, ...], config: Config) -> Mail:
    attachments = []
    pictures: list[InlinePicture] = []
    for attachment in mail.attachments:
        if attachment.media_type == "image/png":
            # Some mail programs share pictures across a thread by their identifiers, so each map needs its own.
            content_id = f"picture-{len(pictures) + 1}.{zlib.crc32(attachment.content):08x}@{config.judge.domain}"
            attachment = replace(attachment, content_id=content_id)
            pictures.append(InlinePicture(f"cid:{content_id}", attachment.filename))
        attachments.append(attachment)
    link = ButtonLink(orders_link, added_lines.LINK_LABEL) if orders_link else None
    trimmings = Trimmings(config.judge.title, mail.subject, added_lines.CUT_SHORT, link, pictures, footer)
    page = typeset(mail.text, trimmings)
    if not page.is_whole:
        attachments.append(Attachment(_WHOLE_TEXT, "text/plain", mail.text.encode(errors="replace")))
    return replace(mail, html=page.html, attachments=tuple(attachments))


def _in_games_thread(mail: Mail, domain: str) -> Mail:
    """Begin the References with an identifier that all of a game's mail shares.

    No mail has that identifier, because a real one can stand for a key. The answer to a reply is left in the thread of
    that reply, which may be a conversation's.
    """
    if mail.game is None or len(mail.references) > 1:
        return mail
    return replace(mail, references=(f"<game.{mail.game}@{domain}>", *mail.references))
