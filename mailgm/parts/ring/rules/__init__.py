"""The rules of the Ring, and how its place is kept secret.

The true position always holds the Ring, among its facts. Anyone may know of a Ring that is worn. Otherwise only one
power may know where it is: the one whose unit carries it, or stands where it lies. Four things keep it so.

1. A player's orders are read, checked and answered against that player's view of the position. `state.known_to` makes
   the view, and removes the Ring's facts altogether, so that it is the same wherever the Ring may be.
2. The orders to take, drop and hand on the Ring are secret. They are filed beside the unit's move, and only their own
   power sees their results. An order to put it on or take it off is public if it works. If it doesn't, the public
   sees a plain hold, because even a failure would show who has not got the Ring.
3. A refusal rests only on the public position and on what the power's own units have found. So no power can search
   for the Ring by sending orders and reading the reasons. `legality` gives these reasons.
4. Each event in the Ring's story names the one power that may hear of it, unless the Ring was worn.
"""

from mailgm.parts.ring.rules.endings import ArtefactDelivered, ArtefactReclaimed, ChampionFalls
from mailgm.parts.ring.rules.part import HiddenArtefact

__all__ = ["ArtefactDelivered", "ArtefactReclaimed", "ChampionFalls", "HiddenArtefact"]
