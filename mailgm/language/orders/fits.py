"""Measuring how well one legal order fits the clues in unread text.

A fit gains by each clue that it explains. It pays for what the text leaves unsaid, and for clues that stand far apart.
The scale is set by a province's name, which gains 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Clue, Sort, UnreadText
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

    @property
    def worth(self) -> float:
        """Give its score if no other order explains the same clues."""
        return sum(self.gains.values()) - self.cost


class Fitter:
    """Fits orders to one text.

    `above` has the provinces of the units that the letter has ordered so far, the latest last. `is_forced` says that
    the phase is one of retreats or adjustments, in which few words are needed because there is little choice.
    """

    def __init__(self, text: UnreadText, above: Sequence[str], is_forced: bool) -> None:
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
        if shape.verb == "-" and shape.provinces[-1:] and shape.provinces[-1] not in self._by_value:
            return
        if shape.verb in ("H", "S", "C", "WAIVE") and shape.verb not in self._by_value:
            return
        for fit, anchor in self._subjects(shape):
            if self._add_verb(fit, anchor) and self._add_provinces(fit, anchor, actions):
                for coast in shape.coasts:
                    self._use(fit, coast, anchor, gain=1.2, per_gap=0.3)
                yield fit

    def _subjects(self, shape: Shape) -> Iterator[tuple[Fit, Clue | None]]:
        """Begin a fit from each clue that may name the order's unit, and one from none."""
        is_ordered = shape.origin in self._above and not self._text.corrects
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
            elif clue.sort is Sort.UNITS and not (is_ordered or is_named):
                yield Fit(shape, self._cost_of_plural(shape, clue), {index: 0.3}), clue
        yield Fit(shape, _ANY_ORDER + self._cost_of_no_subject(shape)), None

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
            if is_destination and (clue.is_attached or clue.after in vocabulary.AWAY):
                fit.cost += _WRONG_ROLE
            elif is_destination and is_marked:
                fit.gains[self._clues.index(clue)] += 0.5
            elif is_destination and previous and clue.offset < previous.offset:
                fit.cost += 0.2 if previous.after in vocabulary.AWAY else 0.8
            elif is_marked and not clue.is_attached:
                fit.cost += _WRONG_ROLE / 2
            previous = clue
        if shape.helps and len(others) == 1 and previous and previous is not anchor and self._says_to_hold:
            self._use(fit, "H", previous, gain=1.9, per_gap=4, farthest=0.35)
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
