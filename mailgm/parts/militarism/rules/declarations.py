"""Orders that need no unit, and the changes of hands that end every phase (3, 9, 11, 14, 23, 24)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.holdings import holders, is_tenant, state_of, with_state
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
    """Find why a declaration can't work, whatever else is ordered."""
    if isinstance(order, Destroy | Seize) and position.phase.kind is PhaseKind.RETREATS:
        return reasons.WrongPhase()
    if isinstance(order, CentreDeclaration) and order.center not in variant.board.centers:
        return outcomes.NotASupplyCentre(order.center)
    if isinstance(order, Transfer | Lend) and position.centers.get(order.center) != order.by:
        return reasons.NotOwned(order.center)
    if _other_power(order) == order.by:
        return outcomes.WithItself()
    return None


def _other_power(order: Declaration) -> str | None:
    match order:
        case Transfer() | Lend():
            return order.to
        case Friendly():
            return order.guest
        case Destroy():
            return order.victim
    return None


class Declarations:
    """Carries out one phase's declarations. Call `begin_phase` before the units act, and `end_phase` after."""

    def __init__(self, variant: Variant, position: Position, orders: Sequence[Declaration]) -> None:
        self.variant = variant
        latest = {(order.power, order.slot): order for order in orders}
        self._reasons: dict[Declaration, Reason | None] = {
            order: check(variant, position, order) for order in latest.values()
        }
        """Each order's reason, or None while it is still undecided."""
        self._legal = [order for order, fault in self._reasons.items() if fault is None]
        self._planes_destroyed: Counter[Declaration] = Counter()

    def begin_phase(self, position: Position) -> Position:
        """Put the new welcomes and loans in force, and end the loans that are broken."""
        state = state_of(position)
        welcomes = list(state.welcomes)
        loans = list(state.loans)
        for order in self._legal:
            if isinstance(order, Friendly):
                welcomes = [old for old in welcomes if not _supersedes(order, old)]
                welcomes.append(order)
            elif isinstance(order, Lend) and Borrow(order.to, order.center) in self._legal and order not in loans:
                loans.append(order)
        for order in self._legal:
            if isinstance(order, Lend | Borrow | Seize):
                self._reasons[order] = _loan_reason(order, loans)
        unbroken = [loan for loan in loans if Seize(loan.to, loan.center) not in self._legal]
        return with_state(position, replace(state, welcomes=tuple(welcomes), loans=tuple(unbroken)))

    def destroy_planes(self, position: Position) -> list[Unit]:
        """Pick the planes on the ground that their hosts have ordered destroyed (14). The caller takes them off.

        Planes picked in an earlier call count toward the number that an order names.
        """
        destroyed: list[Unit] = []
        for order in self._legal:
            if isinstance(order, Destroy) and holders(position).get(order.space) == order.by:
                there = forces.in_space(order.space, position.units_of(order.victim))
                still_wanted = (order.planes or forces.STACK_LIMIT) - self._planes_destroyed[order]
                planes = [unit for unit in there if forces.is_plane(unit)][:still_wanted]
                self._planes_destroyed[order] += len(planes)
                destroyed += planes
        return destroyed

    def end_phase(self, before: Position, played: Adjudication) -> Adjudication:
        """Pass centres and spaces to their new owners, drop lapsed agreements, and add the declarations' results."""
        position = _capture_centres(self.variant, played.position)
        position = self._transfer_centres(position)
        held = holders(position)
        state = state_of(position)
        welcomes = tuple(each for each in state.welcomes if each.space is None or held.get(each.space) == each.by)
        loans = tuple(loan for loan in state.loans if _loan_lasts(loan, before, position, held))
        position = with_state(position, replace(state, last_in=held, welcomes=welcomes, loans=loans))

        events = []
        for center, owner in sorted(position.centers.items()):
            former_owner = before.centers.get(center)
            if owner != former_owner:
                events.append(CentreTaken(center, owner, former_owner))
        results = list(played.results)
        for order, reason in self._reasons.items():
            results.append(Result(order, reason or self._final_reason(order, held)))
        return replace(played, results=tuple(results)).then(position, *events)

    def _transfer_centres(self, position: Position) -> Position:
        """Hand over the centres that are given away (23).

        Units that are still in such a centre have it on loan, or they would take it straight back.
        """
        state = state_of(position)
        centers = dict(position.centers)
        loans = list(state.loans)
        occupants = {space: stack[0].power for space, stack in forces.stacks(position.units).items()}
        for order in self._legal:
            if not isinstance(order, Transfer):
                continue
            owner = position.centers[order.center]
            if owner != order.by:
                self._reasons[order] = outcomes.CentreLost(order.center, owner)
                continue
            centers[order.center] = order.to
            occupant = occupants.get(order.center)
            if occupant is not None and occupant != order.to:
                loans.append(Lend(order.to, order.center, occupant))
        return with_state(replace(position, centers=centers), replace(state, loans=tuple(loans)))

    def _final_reason(self, order: Declaration, held: dict[str, str]) -> Reason:
        if self._planes_destroyed[order]:
            return reasons.Done()
        if isinstance(order, Friendly | Destroy) and order.space and held.get(order.space) != order.by:
            return outcomes.NotHeld(order.space)
        if isinstance(order, Destroy):
            return outcomes.NoPlanesThere(order.victim, order.space)
        return reasons.Done()


def _supersedes(new: Friendly, old: Friendly) -> bool:
    same_matter = (new.by, new.guest, new.for_supply) == (old.by, old.guest, old.for_supply)
    return same_matter and new.space in (None, old.space)


def _loan_reason(order: Lend | Borrow | Seize, loans: Sequence[Lend]) -> Reason:
    tenant = order.to if isinstance(order, Lend) else order.by
    if any(loan.center == order.center and loan.to == tenant for loan in loans):
        return reasons.Done()
    return outcomes.NoAgreement(order.center)


def _loan_lasts(loan: Lend, before: Position, after: Position, held: dict[str, str]) -> bool:
    """Say whether a loan goes on. It ends if the centre changes owners, or another's units follow the tenant's in."""
    if after.centers.get(loan.center) != loan.by:
        return False
    tenant_held_it = holders(before).get(loan.center) == loan.to
    tenant_holds_it = held.get(loan.center) == loan.to
    return tenant_holds_it or not tenant_held_it


def _capture_centres(variant: Variant, position: Position) -> Position:
    """Give each centre to the power whose units stand in it, in any season (3).

    Before the Fall, a C/T doesn't take a centre from the power whose corps it carries (20).
    """
    centers = dict(position.centers)
    before_fall = _more_moves_this_year(variant.calendar, position.phase)
    for space, stack in forces.stacks(position.units).items():
        owner = centers.get(space)
        occupant = stack[0].power
        is_spared = before_fall and owner and any(forces.has_share(owner, unit) for unit in stack)
        if space in variant.board.centers and not is_spared and not is_tenant(position, occupant, space):
            centers[space] = occupant
    return replace(position, centers=centers)


def _more_moves_this_year(calendar: Calendar, phase: Phase) -> bool:
    later_seasons = calendar.seasons[phase.season + 1 :]
    return any(season.kind is PhaseKind.MOVES for season in later_seasons)
