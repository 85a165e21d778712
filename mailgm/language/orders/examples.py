"""Model orders for an error's hint, made from the sender's own units and fit for the phase."""

from mailgm.language.orders.scene import Scene
from mailgm.language.orders.write import print_unit
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Unit


def examples(scene: Scene) -> str:
    return f" Orders look like these: {'; '.join(_orders(scene))}."


def _orders(scene: Scene) -> list[str]:
    variant, position, board = scene.variant, scene.position, scene.variant.board
    units = [unit for unit in position.units if scene.power in (None, unit.power)]
    for beaten in position.dislodged:
        if scene.power in (None, beaten.unit.power):
            name = print_unit(beaten.unit, variant)
            return [*(f"{name} retreats to {board.name(to)}" for to in beaten.retreats[:1]), f"{name} disbands"]
    if scene.power and position.phase.kind is PhaseKind.ADJUSTMENTS:
        if units and variant.resolver.duty(position, scene.power).removals:
            return [f"Remove {print_unit(units[0], variant)}"]
        homes = (home for home in position.homes.get(scene.power, ()) if home not in position.occupant)
        free = [home for home in homes if position.centers.get(home) == scene.power]
        return [*(f"Build {next(iter(variant.unit_types))} {board.name(home)}" for home in free[:1]), "Waive"]
    return _moves(units, scene) if units else ["a unit, a dash and where it goes"]


def _moves(units: list[Unit], scene: Scene) -> list[str]:
    variant, board = scene.variant, scene.variant.board
    pairs = ((a, b) for a in units for b in units if a.province != b.province and a.reaches(board, b.province))
    helper, unit = next(pairs, (None, units[0]))
    name = print_unit(unit, variant)
    places = sorted(unit.moves(board), key=lambda to: (to.province in scene.position.occupant, str(to)))
    support = [f"{print_unit(helper, variant)} S {name}"] if helper else []
    return [*(f"{name}-{board.name(to)}" for to in places[:1]), f"{name} holds", *support]
