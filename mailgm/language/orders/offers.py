"""Matching unread text against a power's legal orders, to find the few sets of orders that it may mean."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import combinations

from mailgm.language.orders.clues import Sort, UnreadText
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.fits import Fit, Fitter, Shape, shape_of
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Order, Waive

MOST_OFFERS = 5
_MARGIN = 0.9
"""A set that scores this much less than the best isn't offered."""
_MARGIN_PER_ORDER = 0.25
_FITS_PER_UNIT = 8
_FEW_CHOICES = 7
_SETS_KEPT = 60
_MOST_UNITS = 20
_THE_WHOLE_FORCE = frozenset({"all", "everything", "everyone", "both", "whole"})

_Fits = tuple[Fit, ...]


class OfferFinder:
    """Finds what the sender of one letter may have meant."""

    def __init__(self, context: OrderContext) -> None:
        self._context = context

    @cached_property
    def all_legal(self) -> list[Shape]:
        """List every order that the sender could give now."""
        variant, position = self._context.variant, self._context.position
        shapes: list[Shape] = []
        for power in self._context.powers:
            shapes += [shape_of(order, variant) for order in legal_orders(variant, position, power)]
        return shapes

    @cached_property
    def _alike(self) -> dict[object, list[Shape]]:
        """Group the legal orders that differ only in what clues don't show, such as the size of a stack."""
        alike: dict[object, list[Shape]] = {}
        for shape in self.all_legal:
            alike.setdefault(_likeness(shape), []).append(shape)
        return alike

    @cached_property
    def _legal(self) -> list[Shape]:
        """List the first legal order of each group."""
        return [shapes[0] for shapes in self._alike.values()]

    @cached_property
    def _units(self) -> Counter[str]:
        """Count the sender's units in each province."""
        return Counter(unit.province for unit in self._context.own_units())

    def _as_typed(self, shape: Shape, text: UnreadText) -> Order:
        """Pick from a group the order whose units are written as in the text, as "2C" may be, or else the first."""
        typed = text.text.upper().split()
        alike = self._alike[_likeness(shape)]
        for each in alike:
            if each.symbol in typed:
                return each.order
        if text.has(_THE_WHOLE_FORCE):
            return max(alike, key=lambda each: each.symbol).order
        return shape.order

    def offers(self, text: UnreadText, above: Sequence[Order], others: Sequence[Order]) -> list[tuple[Order, ...]]:
        """List the likeliest sets of orders, the best first.

        `above` are the letter's orders before the text. `others` are those on file, and then all of the letter's.
        """
        if not text.clues:
            return []
        variant = self._context.variant
        actions = {}
        for order in others:
            shape = shape_of(order, variant)
            actions[shape.origin] = shape.action
        origins = [shape_of(order, variant).origin for order in above]
        unordered = self._units - Counter(shape_of(order, variant).origin for order in dict.fromkeys(others))
        fitter = Fitter(text, origins, self._context.phase.kind is not PhaseKind.MOVES, list(unordered.elements()))
        by_unit = self._fits_by_unit(fitter, set(actions.values()))
        offers = self._removals_of_the_rest(text)
        if offers:
            return offers
        for fits in self._best_sets(by_unit, actions):
            for shapes in self._in_concert(self._with_convoys([fit.shape for fit in fits], above)):
                offers.append(self._with_waives([self._as_typed(shape, text) for shape in shapes], above))
        return list(dict.fromkeys(offers))[:MOST_OFFERS]

    def remaining_choices(self, offered: Collection[Order]) -> list[Order]:
        """List the other legal orders, if the sender has just one retreat or adjustment to make and few ways to."""
        context = self._context
        dislodged = [each for each in context.position.dislodged if context.may_order(each.unit)]
        is_one_retreat = context.phase.kind is PhaseKind.RETREATS and len(dislodged) == 1
        if not (is_one_retreat or self._most_orders == 1) or len(self._legal) > _FEW_CHOICES:
            return []
        return [shape.order for shape in self._legal if shape.order not in offered]

    def _with_convoys(self, shapes: list[Shape], above: Sequence[Order]) -> list[Shape]:
        """Add the convoy for an army's move by sea, if a fleet with nothing else to do can carry it all the way."""
        board = self._context.variant.board
        busy = {shape.origin for shape in shapes} | {order.slot for order in above}
        helped = {shape.provinces[1:] for shape in shapes if shape.verb == "C"}
        crossings = {shape.action for shape in shapes if shape.verb == "-"} - helped
        convoys = {}
        for shape in self._legal:
            crossing = shape.provinces[1:]
            if shape.verb != "C" or crossing not in crossings or shape.origin in busy:
                continue
            if board[shape.origin].borders.issuperset(crossing) and crossing[1] not in board[crossing[0]].borders:
                convoys[crossing] = shape
        return [*shapes, *convoys.values()]

    def _in_concert(self, shapes: list[Shape]) -> list[list[Shape]]:
        """Make a set's moves work together: of several into one province, each in turn gets the others' support."""
        goals = Counter(shape.action[-1] for shape in shapes if shape.verb == "-")
        rivals = [shape for shape in shapes if shape.verb == "-" and goals[shape.action[-1]] > 1]
        if not rivals or self._context.phase.kind is not PhaseKind.MOVES:
            return [shapes]
        supports = {shape.provinces: shape for shape in self._legal if shape.verb == "S"}
        sets = []
        for leader in rivals:
            sets.append(
                [supports.get((each.origin, *leader.action), each) if each in rivals else each for each in shapes]
            )
        return [*sets, shapes]

    def _fits_by_unit(self, fitter: Fitter, actions: set[tuple[str, ...]]) -> dict[str, list[Fit]]:
        """Find each unit's best fits. Supports come second, since they may be for a move that the text gives."""
        fits: list[Fit] = []
        for shape in self._legal:
            if not shape.helps:
                fits += [fit for fit in fitter.fits(shape, actions) if fit.worth > 0]
        own = {shape.origin for shape in self._legal}
        fits = [fit for fit in fits if not fit.follows or fit.shape.provinces[-1] in own]
        actions = actions | {fit.shape.action for fit in fits}
        for shape in self._legal:
            is_against_self = shape.provinces[2:] and shape.provinces[1] not in own and shape.provinces[2] in own
            if shape.helps and not is_against_self:
                fits += [fit for fit in fitter.fits(shape, actions) if fit.worth > 0]
        by_unit: dict[str, list[Fit]] = {}
        for fit in sorted(fits, key=lambda fit: -fit.worth):
            kept = by_unit.setdefault(fit.shape.origin, [])
            # Supports explain more clues than moves do, and would crowd them out.
            if sum(other.shape.helps == fit.shape.helps for other in kept) < _FITS_PER_UNIT // 2 + fit.shape.helps:
                kept.append(fit)
        return dict(list(by_unit.items())[:_MOST_UNITS])

    def _best_sets(self, by_unit: dict[str, list[Fit]], actions: dict[str, tuple[str, ...]]) -> list[_Fits]:
        """Give each unit in turn one of its fits or none, keeping only the best sets so far."""
        own = {shape.origin for shape in self._legal}
        waiting = set(by_unit)
        scored: list[tuple[float, _Fits]] = [(0, ())]
        for origin, unit_fits in by_unit.items():
            waiting.remove(origin)
            choices = self._choices(unit_fits)
            sets = [fits for _, fits in scored]
            for _, fits in scored:
                sets += [(*fits, *choice) for choice in choices if len(fits) + len(choice) <= self._most_orders]
            scored = [(_score(fits, actions, own - waiting), fits) for fits in sets]
            scored = sorted(scored, key=lambda each: -each[0])[:_SETS_KEPT]
        best, best_fits = scored[0]
        # The more orders a passage has, the less sure is the best reading of it.
        margin = _MARGIN + _MARGIN_PER_ORDER * max(0, len(best_fits) - 1)
        return _varied([fits for score, fits in scored if score > max(0, best - margin)])

    def _choices(self, fits: Sequence[Fit]) -> list[_Fits]:
        """List each fit alone, and for a pile of units in a season of moves each pair of them too."""
        choices: list[_Fits] = [(fit,) for fit in fits]
        if self._context.phase.kind is PhaseKind.MOVES:
            choices += combinations([fit for fit in fits if fit.shape.order.shares_slot], 2)
        return choices

    @cached_property
    def _most_orders(self) -> int:
        context = self._context
        if context.power is None or context.phase.kind is not PhaseKind.ADJUSTMENTS:
            return _MOST_UNITS
        duties = [context.variant.resolver.duty(context.position, power) for power in context.powers]
        return max(1, sum(duty.builds + duty.removals for duty in duties))

    def _with_waives(self, orders: list[Order], above: Sequence[Order]) -> tuple[Order, ...]:
        """Let one waive stand for all the builds that are left."""
        others = [order for order in orders if not isinstance(order, Waive)]
        waives = [order for order in orders if isinstance(order, Waive)]
        return (*others, *waives * max(1, self._most_orders - len(others) - len(above)))

    def _removals_of_the_rest(self, text: UnreadText) -> list[tuple[Order, ...]]:
        """Offer to remove the other units, if the text names just those that can be kept."""
        if self._context.phase.kind is not PhaseKind.ADJUSTMENTS:
            return []
        removals = [shape for shape in self._legal if shape.verb == "D"]
        is_keeping = False
        for clue in text.clues:
            if clue.sort is Sort.VERB and clue.values in (("H",), ("D",)):
                is_keeping = (clue.values == ("H",)) != clue.is_negated
            elif is_keeping and not clue.is_attached and clue.sort is not Sort.PLACE:
                removals = [shape for shape in removals if shape.kind not in clue.values]
            elif is_keeping:
                removals = [shape for shape in removals if shape.origin not in clue.values]
        if len(removals) != self._most_orders:
            return []
        return [tuple(shape.order for shape in removals)]


def _varied(sets: Sequence[_Fits]) -> list[_Fits]:
    """Keep each set that has an order which no better one has. The second may instead leave out a doubtful order."""
    kept: list[_Fits] = []
    seen: set[Shape] = set()
    for fits in sets:
        shapes = {fit.shape for fit in fits}
        leaves_out_a_guess = len(kept) == 1 and any(fit.shape not in shapes and fit.cost > 0 for fit in kept[0])
        if leaves_out_a_guess or not shapes <= seen:
            kept.append(fits)
            seen |= shapes
    return kept


def _likeness(shape: Shape) -> object:
    coasts = () if shape.helps else shape.coasts
    return shape.verb, shape.provinces, shape.kind, coasts


def _score(fits: _Fits, known_actions: dict[str, tuple[str, ...]], settled: set[str]) -> float:
    """Score a set of fits. The `settled` provinces hold the sender's units whose orders the set has decided."""
    gains: dict[int, float] = {}
    actions = dict(known_actions)
    destinations: list[str] = []
    score = 0.0
    for fit in fits:
        score -= fit.cost
        actions[fit.shape.origin] = fit.shape.action
        destinations += fit.shape.action[1:]
        for index, gain in fit.gains.items():
            gains[index] = max(gain, gains.get(index, 0))
    for fit in fits:
        score -= _cost_of_clash(fit, actions, settled, destinations)
    clashes = len(destinations) - len(set(destinations))
    return score + sum(gains.values()) - 0.2 * clashes


def _cost_of_clash(fit: Fit, actions: dict[str, tuple[str, ...]], settled: set[str], destinations: list[str]) -> float:
    """Price an order that works against the sender's others."""
    others = fit.shape.provinces[1:]
    if not others:
        return 0
    action = actions.get(others[0], others[:1])
    if fit.shape.helps:
        is_for_another_action = others[0] in settled and action != others
        defends_target = len(others) == 1 and others[0] in destinations
        return 2.5 * (is_for_another_action or defends_target)
    is_blocked = others[0] in settled and (len(action) == 1 or action[-1] == fit.shape.origin)
    if fit.follows:
        return 3 * is_blocked
    return 0.8 * is_blocked
