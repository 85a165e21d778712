"""Making a row of the outbox into a whole mail."""

from functools import lru_cache, partial
from typing import Any

from sqlalchemy import Row

from mailgm.club.context import Services
from mailgm.club.outbox.drawing import draw_stored
from mailgm.club.outbox.finish import finished
from mailgm.club.outbox.paper import typeset_stored
from mailgm.post.compose import Attachment, Mail
from mailgm.store.mail import Blob, Enclosure

_BLOBS_KEPT = 50
"""Enough for an issue's text and all of its maps and pictures, which thousands of mails in a row may carry."""
_PAPERS_KEPT = 3


class Assembler:
    """Fetches the bodies and attachments that mails share, draws their maps, and remembers the latest of each."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._blob = lru_cache(maxsize=_BLOBS_KEPT)(self._read_blob)
        self._map = lru_cache(maxsize=_BLOBS_KEPT)(partial(draw_stored, services))
        self._paper = lru_cache(maxsize=_PAPERS_KEPT)(self._typeset)

    def assemble(self, mail: Row[Any]) -> Mail:
        """Put the row together with the stored body and attachments that it refers to."""
        text = mail.text
        html = mail.html
        if mail.shared:
            text = self._blob(mail.shared.text).decode() + text
            html = mail.shared.html and self._blob(mail.shared.html).decode() + (html or "")
        attachments = [self._attachment(enclosure) for enclosure in mail.enclosures]
        assembled = Mail(
            to=mail.recipient,
            subject=mail.subject,
            text=text,
            html=html,
            kind=mail.kind,
            message_id=mail.message_id,
            date=mail.written,
            game=mail.game_name,
            reply_to=mail.reply_to,
            in_reply_to=mail.thread[-1] if mail.thread else None,
            references=mail.thread,
            attachments=tuple(attachment for attachment in attachments if attachment),
            headers=mail.headers or {},
            sender_name=mail.sender_name,
        )
        return finished(assembled, mail, self.services.config)

    def _attachment(self, enclosure: Enclosure) -> Attachment | None:
        content = self._content(enclosure)
        if content is None:
            return None
        parameters = dict(enclosure.parameters)
        return Attachment(enclosure.filename, enclosure.media_type, content, enclosure.content_id, parameters)

    def _content(self, enclosure: Enclosure) -> bytes | None:
        if enclosure.is_map_to_draw:
            return self._map(enclosure.digest)
        if enclosure.is_issue_to_typeset:
            return self._paper(enclosure.digest)
        return self._blob(enclosure.digest)

    def _typeset(self, digest: str) -> bytes | None:
        return typeset_stored(self._read_blob(digest), self._content)

    def _read_blob(self, digest: str) -> bytes:
        with self.services.database.reading() as session:
            return session.get_one(Blob, digest).content
