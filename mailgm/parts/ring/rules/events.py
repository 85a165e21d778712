"""What happens to the Ring, and who may hear of it."""

from mailgm.rules.adjudication import Event
from mailgm.rules.position import Unit
from mailgm.rules.records import record


@record("ring-news")
class RingNews(Event):
    """Tells one power something about the Ring."""

    power: str
    province: str

    @property
    def audience(self) -> str | None:
        """Name the one power that may hear of it."""
        return self.power


@record("ring-found")
class RingFound(RingNews):
    """The power's unit stands where the Ring lies. `again` says that the power knew it already."""

    again: bool = False


@record("ring-received")
class RingReceived(RingNews):
    """The power's unit was handed the Ring."""

    giver: Unit


@record("ring-borne")
class RingBorne(RingNews):
    """The Ring went with its bearer to the province."""


@record("ring-lost")
class RingLost(RingNews):
    """The Ring's bearer was destroyed, and it lies in the province."""

    worn: bool = False

    @property
    def audience(self) -> str | None:
        """Name the bearer's power, unless the Ring was worn and everyone saw where it fell."""
        if self.worn:
            return None
        return self.power


@record("ring-permanent")
class RingPermanent(Event):
    """The Ring has been worn so long that it can't be taken off."""

    wearer: Unit
