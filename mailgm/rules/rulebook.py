"""The points on which editions of the rules differ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rulebook:
    """One edition's answers to the points on which editions differ."""

    name: str
    every_route_must_survive: bool
    """One broken route stops a convoy. Otherwise one whole route is enough for it."""
    convoy_spares_attacks_on_it: bool
    """Support against a convoying fleet can't be cut by the army that it carries."""
    convoy_only_to_swap: bool
    """An army goes to a neighbour by sea only to swap places, and walks if that convoy is broken.

    Otherwise it sails when it says `VIA` or a fleet of its own convoys it, and then never walks.
    """
    removal_counts_from_homes: bool
    """Automatic removal measures from home centres, fleets going as fleets. Otherwise from any owned centre."""


RULEBOOKS = {
    "1971": Rulebook("1971", True, True, True, True),
    "2023": Rulebook("2023", False, False, False, False),
}
