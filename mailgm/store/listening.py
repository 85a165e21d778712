"""When the judge was listening."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from mailgm.store.base import Base


class ListeningPeriod(Base):
    """Records an unbroken run of heartbeats of `serve`, or of ticks. The row with the highest number is the latest."""

    __tablename__ = "listening"

    id: Mapped[int] = mapped_column(primary_key=True)
    began: Mapped[datetime]
    ended: Mapped[datetime]
    """The latest heartbeat or tick."""
    serving: Mapped[bool]
    """It was kept by `serve`, and not by `tick`."""
    outage_began: Mapped[datetime | None]
    """If letters were being turned away until this period began, the time from which they were."""
    mailbox_trouble: Mapped[str] = mapped_column(default="")
    """Why the mailbox couldn't be read at `ended`."""
