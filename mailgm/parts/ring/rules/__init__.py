"""The Ring: an artefact that is hidden on the board, found, carried in secret, and worn for all to see."""

from mailgm.parts.ring.rules.endings import ArtefactDelivered, ArtefactReclaimed, ChampionFalls
from mailgm.parts.ring.rules.part import HiddenArtefact

__all__ = ["ArtefactDelivered", "ArtefactReclaimed", "ChampionFalls", "HiddenArtefact"]
