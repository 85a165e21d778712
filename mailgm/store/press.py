"""Where a reply to a press mail goes. This is as secret as the author of grey press."""

from mailgm.rules.records import record


@record("press-party")
class Party:
    """Describes one side of a conversation. Someone who writes unsigned to their own power is two of these."""

    person_id: int
    known_as: str
    """What the others see, such as "England" or "someone unnamed"."""
    power: str | None = None
    """The seat that they must still have, to take part."""
    is_gm: bool = False
    is_hidden: bool = False
    """The others can't be sure who this is, so they are told nothing about the person behind the name."""


@record("press-route")
class PressRoute:
    """Says which conversation a press mail belongs to, and who is in it."""

    conversation: str
    subject: str
    """The subject that the conversation has for this mail's reader, with no "Re:"."""
    author: Party
    parties: tuple[Party, ...] = ()
    """Everyone in a private conversation, or the one who began a thread of broadcasts."""
    reader: Party | None = None
    """The party that this copy is for, in a private conversation."""

    @property
    def is_broadcast(self) -> bool:
        """Whether the mail went to the whole table."""
        return self.reader is None

    def own_party(self, person_id: int) -> Party | None:
        """Find the party that this copy's reader replies as. Most readers of a broadcast aren't yet one."""
        if self.reader:
            return self.reader
        for party in (*self.parties, self.author):
            if party.person_id == person_id:
                return party
        return None

    @property
    def answered_parties(self) -> tuple[Party, ...]:
        """The parties that a reply goes to, unless it says otherwise."""
        if self.is_broadcast:
            return (self.author,)
        return tuple(party for party in self.parties if party != self.reader)
