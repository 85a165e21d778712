"""The people who write to the judge, and the keys that prove them."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from mailgm.store.base import Base
from mailgm.store.columns import Recorded

FORGOTTEN = "@mailgm.invalid"
"""How the address ends of someone who has been erased. Their row stays, since games refer to it."""


class Role(StrEnum):
    """Says in what capacity a key lets its holder write."""

    GM = "gm"
    PLAYER = "player"
    READER = "reader"


class MailFormat(StrEnum):
    """Says how a person wants their mail set. Every format but TEXT gives the judge's own mail an HTML part."""

    HTML = "html"
    TEXT = "text"
    PDF = "pdf"
    """Like HTML, and each issue comes with its PDF."""


class Person(Base):
    """Records someone whom the judge knows, by their mail address."""

    __tablename__ = "people"

    id: Mapped[int] = mapped_column(primary_key=True)
    address: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str] = mapped_column(default="")
    timezone: Mapped[str | None]
    password_hash: Mapped[str | None]
    always_signs: Mapped[bool | None]
    """Whether every proved letter so far was signed. None before the first."""
    absences: Mapped[tuple[tuple[str, str], ...]] = mapped_column(Recorded, default=())
    """The start and end of each, in ISO 8601."""
    bounces: Mapped[int] = mapped_column(default=0)
    """Mail that has come back since they last wrote."""
    mail_format: Mapped[MailFormat | None]
    """None until they choose, which is the same as HTML."""
    receipt_maps: Mapped[bool | None]
    """Whether their receipts have a map of their orders. None until they choose, which leaves it to the host."""

    @property
    def wants_text_only(self) -> bool:
        """Say whether they have opted out of HTML parts."""
        return self.mail_format is MailFormat.TEXT


class Key(Base):
    """Records a reply key, which is good for one person, game and role. A revoked key is deleted."""

    __tablename__ = "keys"
    __table_args__ = (Index(None, "person_id", "game_id"),)

    token: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    role: Mapped[Role]

    person: Mapped[Person] = relationship(lazy="joined", innerjoin=True)
