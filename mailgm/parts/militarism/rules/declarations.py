"""Orders that need no unit, and the changes of hands that end every phase (3, 9, 11, 14, 23, 24)."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.holdings import affairs, holders, is_tenant, with_affairs
from mailgm.parts.militarism.rules.orders import (
    Borrow,
    CentreDeclaration,
    Declaration,
    Destroy,
    Friendly,
    Lend,
    Seize,
    Transfer,
)
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, CentreTaken, Result
from mailgm.rules.calendar import Calendar, Phase, PhaseKind
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Declaration) -> Illegal | None:
    if isinstance(order, Destroy | Seize) and position.phase.kind is PhaseKind.RETREATS:
        return reasons.WrongPhase()
    if isinstance(order, CentreDeclaration) and order.center not in variant.board.centers:
        return outcomes.NotACentre(order.center)
    match order:
        case Transfer() | Lend() if position.centers.get(order.center) != order.by:
            return reasons.NotOwned(order.center)
        case Transfer(to=other) | Lend(to=other) | Friendly(guest=other) | Destroy(victim=other) if other == order.by:
            return outcomes.WithItself()
    return None


class Declarations:
    """One phase's declarations. `open` comes before the units act, and `close` after."""

    def __init__(self, variant: Variant, position: Position, orders: Sequence[Declaration]) -> None:
        self.variant = variant
        latest = {(order.power, order.slot): order for order in orders}.values()
        self._reasons: dict[Declaration, Reason | None] = {order: check(variant, position, order) for order in latest}
        self._legal = [order for order, fault in self._reasons.items() if fault is None]
        self._destroyed = dict.fromkeys(self._legal, 0)

    def open(self, position: Position) -> Position:
        """Put the new welcomes and loans in force, and end the loans that are broken."""
        known = affairs(position)
        welcomes, loans = list(known.welcomes), list(known.loans)
        for order in self._legal:
            if isinstance(order, Friendly):
                welcomes = [*(old for old in welcomes if not _supersedes(order, old)), order]
            elif isinstance(order, Lend) and Borrow(order.to, order.center) in self._legal and order not in loans:
                loans.append(order)
        for order in self._legal:
            if isinstance(order, Lend | Borrow | Seize):
                tenant = order.to if isinstance(order, Lend) else order.by
                agreed = any((loan.center, loan.to) == (order.center, tenant) for loan in loans)
                self._reasons[order] = reasons.Done() if agreed else outcomes.NoAgreement(order.center)
        kept = tuple(loan for loan in loans if Seize(loan.to, loan.center) not in self._legal)
        return with_affairs(position, replace(known, welcomes=tuple(welcomes), loans=kept))

    def destroy(self, position: Position) -> list[Unit]:
        """The planes now on the ground that their hosts have ordered destroyed (14)."""
        doomed: list[Unit] = []
        for order in self._legal:
            if isinstance(order, Destroy) and holders(position).get(order.space) == order.by:
                there = (unit for unit in position.units_of(order.victim) if unit.province == order.space)
                planes = [*filter(forces.is_plane, there)][: (order.planes or forces.LIMIT) - self._destroyed[order]]
                self._destroyed[order] += len(planes)
                doomed += planes
        return doomed

    def close(self, before: Position, played: Adjudication) -> Adjudication:
        """Change hands, drop what has lapsed, and add the declarations' results."""
        position = self._transfer(_capture(self.variant, played.position))
        held, known = holders(position), affairs(position)
        welcomes = (w for w in known.welcomes if w.space is None or held.get(w.space) == w.by)
        loans = (loan for loan in known.loans if _lasts(loan, before, position, held))
        position = with_affairs(position, replace(known, last_in=held, welcomes=tuple(welcomes), loans=tuple(loans)))
        changed = sorted(center for center, owner in position.centers.items() if before.centers.get(center) != owner)
        events = (CentreTaken(center, position.centers[center], before.centers.get(center)) for center in changed)
        results = (Result(order, reason or self._reason(order, held)) for order, reason in self._reasons.items())
        return replace(played, results=(*played.results, *results)).then(position, *events)

    def _transfer(self, position: Position) -> Position:
        """A giver whose units are still in the centre stays as a tenant, or they would take it straight back."""
        centers, loans, stacks = dict(position.centers), list(affairs(position).loans), forces.stacks(position.units)
        for order in self._legal:
            if not isinstance(order, Transfer):
                continue
            if position.centers[order.center] != order.by:
                self._reasons[order] = outcomes.CentreLost(order.center, position.centers[order.center])
                continue
            centers[order.center] = order.to
            if order.center in stacks and (occupant := stacks[order.center][0].power) != order.to:
                loans.append(Lend(order.to, order.center, occupant))
        return with_affairs(replace(position, centers=centers), replace(affairs(position), loans=tuple(loans)))

    def _reason(self, order: Declaration, held: dict[str, str]) -> Reason:
        if self._destroyed[order]:
            return reasons.Done()
        if isinstance(order, Friendly | Destroy) and order.space and held.get(order.space) != order.by:
            return outcomes.NotHeld(order.space)
        return outcomes.NoPlanesThere(order.victim, order.space) if isinstance(order, Destroy) else reasons.Done()


def _supersedes(new: Friendly, old: Friendly) -> bool:
    same_matter = (new.by, new.guest, new.for_supply) == (old.by, old.guest, old.for_supply)
    return same_matter and new.space in (None, old.space)


def _lasts(loan: Lend, before: Position, after: Position, held: dict[str, str]) -> bool:
    """A loan ends when the centre changes owners, or when another's units follow the tenant's into it."""
    was_in = holders(before).get(loan.center) == loan.to
    return after.centers.get(loan.center) == loan.by and not (was_in and held.get(loan.center) != loan.to)


def _capture(variant: Variant, position: Position) -> Position:
    """3 and 20. Before the Fall, a C/T doesn't take a centre from the power whose corps it carries."""
    centers, spring = dict(position.centers), _more_moves_this_year(variant.calendar, position.phase)
    for space, stack in forces.stacks(position.units).items():
        owner, power = centers.get(space), stack[0].power
        spared = spring and owner and any(forces.has_share(owner, unit) for unit in stack)
        if space in variant.board.centers and not spared and not is_tenant(position, power, space):
            centers[space] = power
    return replace(position, centers=centers)


def _more_moves_this_year(calendar: Calendar, phase: Phase) -> bool:
    return any(season.kind is PhaseKind.MOVES for season in calendar.seasons[phase.season + 1 :])
