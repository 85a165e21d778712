"""Giving each unit its order in a season of moves.

A power's orders use up a stack in turn (12). C/Ts disembark and form here, before anything moves (16, 19, 21).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from mailgm.parts.militarism.rules import forces, legality, outcomes
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import (
    Disembark,
    Exchange,
    Form,
    StackConvoy,
    StackHold,
    StackMove,
    StackOrder,
    StackSupport,
)
from mailgm.rules import reasons
from mailgm.rules.board import Board
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Reason


@dataclass(eq=False)
class Task:
    """One order, with the units that it got and those that it still lacks."""

    order: StackOrder
    lacking: list[Unit]
    pieces: list["Piece"] = field(default_factory=list)
    unable: list[tuple[Unit, Reason]] = field(default_factory=list)
    """Units that it used up, and that can't obey it."""


@dataclass(eq=False)
class Piece:
    """One unit through the season. Units that are alike are equal, and pieces never are."""

    unit: Unit
    tasks: dict[str, Task] = field(default_factory=dict)
    """By the power that gave each. Only a C/T of two nations has two."""
    mate: "Piece | None" = None
    """The other half of the C/T from which it disembarked."""
    forming: bool = False

    @property
    def order(self) -> StackOrder | None:
        """The order that it obeys."""
        task = self.tasks.get(self.unit.power)
        return task.order if task and self in task.pieces else None


class Muster:
    def __init__(self, board: Board, position: Position, orders: Sequence[StackOrder]) -> None:
        self.board, self.position = board, position
        self.pieces = [Piece(unit) for unit in forces.in_order(position.units)]
        self.tasks = [Task(order, list(order.units)) for order in orders]
        self.parted: dict[Piece, list[Piece]] = {}
        """Each C/T that disembarked, with the halves that it became."""
        self.disputed: list[Unit] = []
        self.drowned: list[Unit] = []
        self.formed: set[Piece] = set()
        self._disembark()
        self._assign(self.tasks, loaded=False)
        self._form()
        self._assign(self.tasks, loaded=True)
        self._await_arrivals()
        self._refuse_overdrafts()

    def unordered(self, power: str) -> tuple[Unit, ...]:
        """The power's units that no order speaks to. Forming or disembarking is order enough."""
        idle = [p for p in self.pieces if power not in p.tasks and p.mate is None and p not in self.formed]
        ashore = [piece for piece in idle if piece.unit.province not in self.board.seas]
        return units_of(p for p in idle if p.unit.power == power or (p in ashore and forces.has_share(power, p.unit)))

    def shortfall(self, task: Task) -> list[tuple[Unit, Reason]]:
        """Each unit that the order names and that takes no part in it, with the reason."""
        ever = [*(piece.unit for piece in self.pieces), *self.position.units]
        lacking: list[tuple[Unit, Reason]] = [
            (unit, outcomes.UsedUp(unit) if legality.answering(unit, ever) else outcomes.NoneThere(unit))
            for unit in task.lacking
        ]
        return [*task.unable, *lacking]

    def _assign(self, tasks: Iterable[Task], *, loaded: bool) -> None:
        for task in tasks:
            for named in [unit for unit in task.lacking if bool(unit.cargo) == loaded]:
                if piece := self._best(named, task.order):
                    task.lacking.remove(named)
                    self._give(piece, task)

    def _best(self, named: Unit, order: StackOrder) -> Piece | None:
        here = [piece for piece in self.pieces if piece.unit.province == named.province]
        meant = legality.answering(named, (piece.unit for piece in here))
        free = [piece for piece in here if piece.unit in meant and order.power not in piece.tasks]
        if self._forms_first(order):
            free = [piece for piece in free if piece.mate is None]
        # A half that has just disembarked goes before a unit like it, since its leaving is what makes the room.
        return min(free, key=lambda piece: (bool(self._fault(piece, order)), piece.mate is None), default=None)

    def _forms_first(self, order: StackOrder) -> bool:
        return isinstance(order, Form) or legality.boards_first(self.board, order)

    def _fault(self, piece: Piece, order: StackOrder) -> Reason | None:
        if not isinstance(order, legality.MoveOrder):
            return reasons.WrongPhase()
        return legality.check_unit(self.board, self.position, piece.unit, order)

    def _give(self, piece: Piece, task: Task) -> None:
        order = task.order
        piece.tasks[order.power] = task
        if fault := self._fault(piece, order):
            task.unable.append((piece.unit, fault))
        else:
            task.pieces.append(piece)
            piece.forming = not piece.unit.cargo and (
                isinstance(order, Form) or (isinstance(order, StackMove) and order.form)
            )

    def _disembark(self) -> None:
        self._assign([task for task in self.tasks if isinstance(task.order, Disembark)], loaded=True)
        self._assign([task for task in self.tasks if not isinstance(task.order, Disembark)], loaded=True)
        for piece in [piece for piece in self.pieces if piece.unit.cargo]:
            if any(isinstance(task.order, Disembark) and piece in task.pieces for task in piece.tasks.values()):
                self._part(piece)
            elif forces.is_shared(piece.unit) and piece.unit.province not in self.board.seas and self._at_odds(piece):
                self.disputed.append(piece.unit)
                self._part(piece)

    def _at_odds(self, piece: Piece) -> bool:
        """21. No order counts as a hold, and an order for one half alone is a different order."""
        halves = forces.halves(piece.unit)
        first, second = (_gist(piece.tasks[half.power].order if half.power in piece.tasks else None) for half in halves)
        return first != second or any(half.power not in piece.tasks and self._asked_for(half) for half in halves)

    def _asked_for(self, half: Unit) -> bool:
        """Whether its power's orders name more such units in the space than are there outside a C/T."""
        loose = replace(half, coast=None)
        named = legality.answering(loose, (unit for task in self.tasks for unit in task.lacking))
        return len(named) > len(legality.answering(loose, (piece.unit for piece in self.pieces)))

    def _part(self, whole: Piece) -> None:
        """Each half carries on with any other order that its own power gave the C/T."""
        ship, corps = (Piece(half) for half in forces.halves(whole.unit))
        if whole.unit.province in self.board.seas:
            self.drowned.append(corps.unit)
            self.parted[whole] = [ship]
        else:
            ship.mate, corps.mate = corps, ship
            self.parted[whole] = [ship, corps]
        self.pieces.remove(whole)
        self.pieces += self.parted[whole]
        for half in self.parted[whole]:
            task = whole.tasks.get(half.unit.power)
            if task and not isinstance(task.order, Disembark | Form):
                self._release(whole, task)
                self._give(half, task)

    def _release(self, piece: Piece, task: Task) -> None:
        if piece in task.pieces:
            task.pieces.remove(piece)
        else:
            task.unable.remove(next(entry for entry in task.unable if entry[0] == piece.unit))

    def _form(self) -> None:
        ready = [p for p in self.pieces if not p.mate and any(self._forms_first(t.order) for t in p.tasks.values())]
        waiting = [piece for piece in ready if force_type(piece.unit) is ForceType.CORPS]
        for ship in (piece for piece in ready if force_type(piece.unit) is ForceType.TASK_FORCE and piece.order):
            if corps := next((piece for piece in waiting if piece.unit.province == ship.unit.province), None):
                waiting.remove(corps)
                self._load(ship, corps)

    def _load(self, ship: Piece, corps: Piece) -> None:
        """The new C/T sails as its task force was ordered to, or else is free for an order of its own."""
        loaded = Piece(replace(ship.unit, cargo=corps.unit))
        self.pieces = [*(piece for piece in self.pieces if piece not in (ship, corps)), loaded]
        self.formed |= {ship, corps, loaded}
        for half in (ship, corps):
            task = half.tasks[half.unit.power]
            if isinstance(task.order, StackMove):
                self._release(half, task)
                task.pieces.append(loaded)
                loaded.tasks[task.order.power] = task

    def _await_arrivals(self) -> None:
        """An order to form may name units that are only on their way to its space."""
        for task in self.tasks:
            if not isinstance(task.order, Form):
                continue
            for piece in (piece for piece in self.pieces if not piece.unit.cargo):
                kind = piece.unit.power, force_type(piece.unit)
                wanted = next((unit for unit in task.lacking if (unit.power, force_type(unit)) == kind), None)
                if wanted and isinstance(piece.order, StackMove) and piece.order.to.province == task.order.space:
                    task.lacking.remove(wanted)
                    task.pieces.append(piece)
                    piece.forming = True

    def _refuse_overdrafts(self) -> None:
        """An order fails if those before it left too few units. One that only overstates a whole stack is obeyed."""
        drawn_on: set[tuple[str, str, ForceType]] = set()
        for task in self.tasks:
            if isinstance(order := task.order, Form | Disembark) or (isinstance(order, StackMove) and order.form):
                continue
            for kind in dict.fromkeys(map(force_type, order.units)):
                got = [piece for piece in task.pieces if force_type(piece.unit) is kind]
                short = any(force_type(unit) is kind for unit in task.lacking)
                if got and short and (order.power, order.space, kind) in drawn_on and not isinstance(order, StackHold):
                    task.pieces = [piece for piece in task.pieces if piece not in got]
                    task.lacking = [unit for unit in task.lacking if force_type(unit) is not kind]
                    task.unable += [(piece.unit, outcomes.TooFewLeft(units_of(got))) for piece in got]
                drawn_on.add((order.power, order.space, kind))


def _gist(order: StackOrder | None) -> object:
    """What an order asks, whoever gave it and however many units it names."""
    match order:
        case StackMove() | Exchange():
            return type(order), order.to.province
        case StackSupport() | StackConvoy():
            return type(order), order.aided.origin, order.aided.target
    return type(order) if order else StackHold


def rejoined(pieces: Sequence[Piece]) -> list[tuple[Piece, Piece]]:
    """The task forces and corps among these that must stay C/Ts: for want of room (19), or as two nations (20)."""
    pairs = [
        (p, p.mate)
        for p in reversed(pieces)
        if p.mate and p.mate in pieces and force_type(p.unit) is ForceType.TASK_FORCE
    ]
    mixed = [(ship, corps) for ship, corps in pairs if ship.unit.power != corps.unit.power]
    excess = max(len(pieces) - len(mixed) - forces.LIMIT, 0)
    return mixed + [pair for pair in pairs if pair not in mixed][:excess]


def couples(pieces: Sequence[Piece]) -> list[tuple[Piece, Piece]]:
    """The task forces and corps among these that form C/Ts if they meet (16)."""
    ships, corps = (
        [p for p in pieces if p.forming and force_type(p.unit) is kind]
        for kind in (ForceType.TASK_FORCE, ForceType.CORPS)
    )
    return list(zip(ships, corps, strict=False))


def bulk(pieces: Sequence[Piece]) -> int:
    """The room that these pieces take in a space, which is also what they count for in its defence (18)."""
    return len(pieces) - len(rejoined(pieces))


def units_of(pieces: Iterable[Piece]) -> tuple[Unit, ...]:
    return forces.in_order(piece.unit for piece in pieces)
