"""Measuring how well one legal order fits the clues in unread text.

A fit gains by each clue that it explains. It pays for what the text leaves unsaid, and for clues that stand far apart.
The scale is set by a province's name, which gains 2.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import FOLLOWS, Clue, Sort, UnreadText
from mailgm.language.orders.write import write_order
from mailgm.rules.orders import Order
from mailgm.rules.variant import Variant

_SIGNS = {"H": "H", "S": "S", "C": "C", "-": "-", "R": "-", "B": "B", "D": "D", "WAIVE": "WAIVE"}
_SOMEONE = frozenset({"him", "her", "them"})
_MOST_CLUES = 60
_ANY_ORDER = 1.2
"""What every order pays, so that one weak clue is no reason to offer it."""
_WRONG_ROLE = 1.4
"""The cost of taking a destination for a unit, or a unit for a destination."""


@dataclass(frozen=True)
class Shape:
    """Reduces an order of any variant to what can be looked for in text."""

    order: Order
    verb: str
    """One of the signs in `vocabulary.VERBS`, or else the word with which a rule part writes its order."""
    provinces: tuple[str, ...]
    """The unit's own, and then the others as they are written."""
    coasts: tuple[str, ...]
    kind: str | None
    symbol: str
    """The word that it opens with, such as "A" or "2C"."""

    @property
    def origin(self) -> str:
        """Give the province of the unit that is ordered, if one is."""
        return self.provinces[0] if self.provinces else ""

    @property
    def helps(self) -> bool:
        """Say whether it is a support or a convoy."""
        return self.verb in ("S", "C") and len(self.provinces) > 1

    @property
    def action(self) -> tuple[str, ...]:
        """Give what a support would have to name: the unit's province, and its destination if it moves."""
        if self.verb == "-":
            return (self.origin, self.provinces[-1])
        return (self.origin,)


def shape_of(order: Order, variant: Variant) -> Shape:
    """Find an order's shape from its written form, which every rule part's orders have."""
    provinces, coasts, verbs = [], [], []
    words = write_order(order, variant).split()
    for word in words:
        code, _, coast = word.partition("/")
        if code in variant.board.provinces:
            provinces.append(code)
            coasts.append(coast)
        elif word in _SIGNS and (provinces or word == "WAIVE"):
            verbs.append(_SIGNS[word])
        elif len(word) > 3 and word.isalpha():
            verbs.append(word.lower())
    unit = getattr(order, "unit", None)
    verb = verbs[0] if verbs else "-"
    return Shape(order, verb, tuple(provinces), tuple(filter(None, coasts)), unit.kind if unit else None, words[0])


@dataclass
class Fit:
    """Records one way in which an order explains some of the clues."""

    shape: Shape
    cost: float = _ANY_ORDER
    gains: dict[int, float] = field(default_factory=dict)
    """By the index of the clue. A clue that two orders explain gains only once."""
    follows: bool = False
    """It is a move that names no destination, and makes sense only if another unit is leaving that province."""

    @property
    def worth(self) -> float:
        """Give its score if no other order explains the same clues."""
        return sum(self.gains.values()) - self.cost


class Fitter:
    """Fits orders to one text.

    `above` has the provinces of the units that the letter has ordered so far, the latest last. `is_forced` says that
    the phase is one of retreats or adjustments, in which few words are needed because there is little choice.
    `unordered` has a province for each of the sender's units that has no order yet.
    """

    def __init__(self, text: UnreadText, above: Sequence[str], is_forced: bool, unordered: Collection[str]) -> None:
        self._unordered = unordered
        self._text = text
        self._clues = text.clues[:_MOST_CLUES]
        self._above = above
        self._is_forced = is_forced
        self._places = [clue for clue in self._clues if clue.sort is Sort.PLACE]
        self._says_to_hold = "to hold" in text.plain or "support hold" in text.plain
        self._by_value: dict[str, list[int]] = {}
        for index, clue in enumerate(self._clues):
            if clue.sort in (Sort.PLACE, Sort.VERB, Sort.COAST) and not clue.is_negated:
                for value in clue.values:
                    self._by_value.setdefault(value, []).append(index)

    def fits(self, shape: Shape, actions: set[tuple[str, ...]]) -> Iterator[Fit]:
        """Yield a fit for each way that the text names the unit. A support may leave unsaid one of the `actions`."""
        if shape.verb == "-" and FOLLOWS in self._by_value and not self._is_forced:
            yield from self._fits_as_follower(shape)
        if shape.verb == "-" and shape.provinces[-1:] and shape.provinces[-1] not in self._by_value:
            return
        if shape.verb in ("H", "S", "C", "WAIVE") and shape.verb not in self._by_value:
            return
        for fit, anchor in self._subjects(shape):
            if self._add_verb(fit, anchor) and self._add_provinces(fit, anchor, actions):
                for coast in shape.coasts:
                    self._use(fit, coast, anchor, gain=1.2, per_gap=0.3)
                yield fit

    def _fits_as_follower(self, shape: Shape) -> Iterator[Fit]:
        """Fit a move to words such as "Kiel fills the gap"."""
        for fit, anchor in self._subjects(shape):
            if anchor and self._use(fit, FOLLOWS, anchor, gain=1.5, farthest=0.7):
                fit.follows = True
                yield fit

    def _subjects(self, shape: Shape) -> Iterator[tuple[Fit, Clue | None]]:
        """Begin a fit from each clue that may name the order's unit, and one from none."""
        is_ordered = shape.origin in self._above and not (self._text.corrects or shape.origin in self._unordered)
        is_named = any(shape.origin in clue.values and clue.after not in vocabulary.TOWARDS for clue in self._places)
        for index, clue in enumerate(self._clues):
            is_kept_still = shape.verb == "H" and self._text.has(vocabulary.MOVING)  # As in "Don't move Paris".
            if (clue.is_negated and not is_kept_still) or not shape.origin:
                continue
            if clue.sort is Sort.PLACE and shape.origin in clue.values:
                is_destination = clue.after in vocabulary.TOWARDS and not (clue.is_attached or shape.verb in "BD")
                cost = _ANY_ORDER + _WRONG_ROLE * is_destination * (clue.after != "for")
                yield Fit(shape, cost, {index: _gain(clue)}), clue
            elif clue.is_attached or (clue.values and shape.kind not in (None, *clue.values)):
                continue
            elif clue.sort is Sort.UNIT:
                yield Fit(shape, _ANY_ORDER + 0.7 * is_ordered, {index: 1.3}), clue
            elif clue.sort is Sort.UNITS and self._is_rest_of_pile(shape, is_named):
                yield Fit(shape, _ANY_ORDER, {index: 2}), clue
            elif clue.sort is Sort.UNITS and not (is_ordered or is_named):
                yield Fit(shape, self._cost_of_plural(shape, clue), {index: 0.3}), clue
        yield Fit(shape, _ANY_ORDER + self._cost_of_no_subject(shape)), None

    def _is_rest_of_pile(self, shape: Shape, is_named: bool) -> bool:
        """Say whether "the other" may be a unit that stands with the one that was last ordered or named."""
        if not (shape.order.shares_slot and shape.origin in self._unordered and not self._is_forced):
            return False
        return is_named or shape.origin in self._above[-1:]

    def _cost_of_plural(self, shape: Shape, plural: Clue) -> float:
        """Price one unit's share in "the fleets" or "everyone". It is below nothing where every such unit is meant."""
        if not plural.values and shape.verb not in ("H", "D"):
            return 2.2
        if shape.verb in ("B", "D") and self._places:
            return 1.2
        return -0.8

    def _cost_of_no_subject(self, shape: Shape) -> float:
        if not shape.origin:
            return 0
        if self._is_forced:
            is_plain = shape.verb == "-" or sum(not clue.is_negated for clue in self._places) <= 1
            return 0.5 if is_plain else 1.2
        if any(clue.is_attached for clue in self._places) and not shape.helps:
            return 2.2
        if self._text.corrects and shape.origin in self._above:
            return 0.1 if shape.origin == self._above[-1] else 0.6
        if self._above and list(self._unordered) == [shape.origin] and sum(clue.is_sure for clue in self._places) == 1:
            return 0.4
        if shape.helps and self._places:
            return 1.2 + 0.7 * (shape.origin in self._above)
        if len(self._places) != 1 or shape.origin in self._above:
            return 2.2
        return 1.1

    def _add_verb(self, fit: Fit, anchor: Clue | None) -> bool:
        """Explain the order's verb, and say whether the order is still possible."""
        shape = fit.shape
        if shape.verb not in vocabulary.VERBS:
            fit.gains[-1] = 2
            return any(word.startswith(shape.verb[:5]) for word in self._text.words)
        if shape.verb == "-":
            return True
        if shape.verb == "B":
            fit.cost += self._cost_of_kind(fit, anchor)
        verb = self._use(fit, shape.verb, anchor, gain=2, per_gap=1.5)
        if verb and anchor and anchor.is_listed and verb.clause == anchor.clause:
            fit.cost -= 0.6  # The units in a list share one verb, which gains only once.
        if verb and anchor and shape.helps and verb.offset < anchor.offset:
            fit.cost += 0.3 if anchor.after in ("from", "by", "with", "using", "through", "via") else 0.9
        if verb is None and shape.verb in "BD":
            fit.cost += 0.3
            return anchor is not None and self._is_forced
        return verb is not None

    def _cost_of_kind(self, fit: Fit, anchor: Clue | None) -> float:
        """Hold a build to the kind of unit that is named nearest to its province."""
        kinds = [clue for clue in self._clues if clue.sort in (Sort.UNIT, Sort.UNITS) and clue.values]
        if anchor is None or not kinds:
            return 0
        if self._text.corrects and not kinds[-1].is_attached:
            nearest = kinds[-1]
        else:
            nearest = min(kinds, key=lambda clue: abs(clue.offset + 0.1 - anchor.offset))
        if fit.shape.kind not in nearest.values:
            return 1.5
        fit.gains[self._clues.index(nearest)] = 1.3
        return 0

    def _add_provinces(self, fit: Fit, anchor: Clue | None, actions: set[tuple[str, ...]]) -> bool:
        """Explain the provinces after the unit's own, and say whether the order is still possible."""
        shape = fit.shape
        others = shape.provinces[1:]
        previous = anchor
        if shape.helps:
            verb = next(self._clues[index] for index in fit.gains if self._clues[index].sort is Sort.VERB)
            if not any(_is_object(place, verb, anchor) for place in self._places):
                return self._add_antecedent(fit, anchor, verb, actions)
        for number, province in enumerate(others, start=1):
            is_destination = number == len(others) and (not shape.helps or number > 1)
            clue = self._use(fit, province, previous, per_gap=0.4 if shape.helps else 1)
            if clue is None:
                # In "I support him into Belgium", any unit that could go there may be the one.
                is_unnamed = number < len(others) and others[-1] in self._by_value and self._text.has(_SOMEONE)
                if not (shape.helps and (others in actions or is_unnamed)):
                    return False
                fit.cost += 0.15 if others in actions else 1.1
                continue
            is_marked = clue.after in vocabulary.TOWARDS
            names_a_unit = clue.is_attached or clue.after in vocabulary.AWAY
            if (is_destination and names_a_unit) or _are_listed_together(clue, anchor):
                fit.cost += _WRONG_ROLE
            elif is_destination and is_marked:
                fit.gains[self._clues.index(clue)] += 0.5
            elif is_destination and previous and clue.offset < previous.offset:
                fit.cost += self._cost_of_goal_first(clue, previous)
            elif is_marked and not clue.is_attached:
                fit.cost += _WRONG_ROLE / 2
            previous = clue
        if shape.helps and len(others) == 1 and previous and previous is not anchor and self._says_to_hold:
            self._use(fit, "H", previous, gain=1.9, per_gap=4, farthest=0.35)
        return True

    def _cost_of_goal_first(self, goal: Clue, unit: Clue) -> float:
        """Price a destination that is named before its unit, as in "Burgundy is the target. Munich goes in"."""
        is_own = any(province in self._unordered or province in self._above for province in goal.values)
        if goal is self._places[0] and not is_own:
            return -0.3
        return 0.2 if unit.after in vocabulary.AWAY else 0.8

    def _add_antecedent(self, fit: Fit, anchor: Clue | None, verb: Clue, actions: set[tuple[str, ...]]) -> bool:
        """Find what is helped when the verb names nothing, as in "Ruhr backs it up". It has been spoken of already."""
        others = fit.shape.provinces[1:]
        if anchor is None and any(place.clause == verb.clause for place in self._places):
            return False
        start = min(verb.offset, (anchor or verb).offset)
        mentions = []
        for place in self._places:
            is_earlier = place.offset < start and not _are_listed_together(place, anchor)
            if is_earlier and not set(others).isdisjoint(place.values):
                mentions.append(place)
        if others not in actions and not (mentions and len(others) == 1):
            return False
        if len(others) == 1:
            fit.cost += 0.4  # Where a unit moves, that is the likelier thing to be supported.
        if not mentions:
            fit.cost += 0.15 if others[0] in self._above[-2:] else 0.8
            return True
        fit.cost += 0.15 * (start - mentions[-1].offset)
        fit.gains[self._clues.index(mentions[-1])] = 1
        return True

    def _use(
        self, fit: Fit, value: str, near: Clue | None, gain: float = 0, per_gap: float = 1, farthest: float = 4
    ) -> Clue | None:
        """Add to a fit the nearest clue with this value, if the text has one."""
        distances = {}
        for index in self._by_value.get(value, ()):
            if index not in fit.gains:
                distances[index] = _distance(near, self._clues[index])
        if not distances or min(distances.values()) > farthest:
            return None
        index = min(distances, key=distances.__getitem__)
        clue = self._clues[index]
        cost = per_gap * distances[index]
        if self._text.corrects and clue is self._clues[-1]:
            # A correction comes last, however far that is from what it corrects.
            cost = min(cost, 0.1) - 0.6 * (clue.sort is Sort.PLACE)
        fit.cost += cost
        fit.gains[index] = gain or _gain(clue)
        return clue


def _gain(place: Clue) -> float:
    return 2 if place.is_sure or place.is_attached else 1.25


def _distance(start: Clue | None, end: Clue) -> float:
    """Measure from one clue to another. Backwards is farther."""
    if start is None:
        return 0
    distance = end.offset - start.offset
    return distance if distance >= 0 else -1.2 * distance


def _is_object(place: Clue, verb: Clue, subject: Clue | None) -> bool:
    """Say whether a province follows a verb in its clause, and isn't the unit that helps, as in "backed by Ruhr"."""
    if place is subject or _are_listed_together(place, subject):
        return False
    return place.clause == verb.clause and place.offset > verb.offset


def _are_listed_together(one: Clue, other: Clue | None) -> bool:
    return other is not None and one.is_listed and other.is_listed and one.clause == other.clause
