"""Telling the sender's own orders from talk that reads as an order. Only the position can show which it is."""

from collections.abc import Sequence

from mailgm.language.orders import choose
from mailgm.language.orders.chat import COMMENT, CONCLUSION
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.outline import Scope
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.statements import CHAT, DOUBTFUL, Statement
from mailgm.rules.calendar import PhaseKind

_FARTHEST_AMENDED = 40
"""In statements."""
_QUOTATION_MARKS = ('"', "“", "«")


def is_chat(statement: Statement, context: OrderContext, reader: Reader) -> bool:
    """Say whether a statement is to be passed over, and neither obeyed nor refused."""
    if statement.kind == CHAT or (statement.is_lone_name and not context.section):
        return True
    if statement.is_wordy and (statement.value("_MAYBE_BUILD") or statement.value("MAYBE_REMOVE")):
        return not statement.has_unit_type or context.phase.kind is PhaseKind.MOVES
    if statement.value("_KEEP") and context.phase.kind is PhaseKind.ADJUSTMENTS:
        return True
    if context.phase.kind is not PhaseKind.MOVES and _only_lists_units(statement, context):
        return True
    if statement.line and _is_only_mentioned(statement, context, reader):
        return True
    is_under_other_power = context.is_foreign(context.label)
    if is_under_other_power and statement.is_order and statement.units and not _concerns_sender(statement, context):
        return True
    subject = statement.value("SUBJECT")
    if subject and context.power:
        has_unit_there = not _own_provinces(context).isdisjoint(subject.provinces)
        return not has_unit_there and context.phase.kind is not PhaseKind.ADJUSTMENTS
    if statement.may_be_prose and not _could_be_obeyed(statement, context, reader):
        return True
    in_plain_words = statement.is_wordy and not statement.has_unit_type
    if in_plain_words:
        about_the_writer = statement.value("_STAY") and statement.value("_LEAD")  # As in "I'm staying in Paris".
        if about_the_writer or statement.lacks_dash:
            return True
    is_unsure = (
        in_plain_words or statement.kind == DOUBTFUL or is_hearsay(statement, context) or _is_strained(statement)
    )
    return is_unsure and not _concerns_sender(statement, context)


def is_amendment(statements: Sequence[tuple[Statement, Scope]], index: int, context: OrderContext) -> bool:
    """Say whether what reads as a move from nowhere corrects an earlier move, as "Hol -> Den" does after "Kie-Hol"."""
    statement, scope = statements[index]
    if statement.kind != "move" or statement.has_unit_type or scope.heading or scope.branches or index == 0:
        return False
    if context.phase.kind is not PhaseKind.MOVES or _concerns_sender(statement, context):
        return False
    above = [earlier for earlier, _ in statements[max(0, index - _FARTHEST_AMENDED) : index]]
    if above[-1].kind == "bare_aid":
        return False
    origin = statement.names[0].provinces
    return any(earlier.kind == "move" and earlier.names[-1].provinces == origin for earlier in above)


def is_hearsay(statement: Statement, context: OrderContext) -> bool:
    """Say whether a statement tells what another power does, as "Germany moves Mun-Bur" would from France."""
    if not context.is_foreign(statement.label):
        return False
    return not statement.value("LABEL")


def _only_lists_units(statement: Statement, context: OrderContext) -> bool:
    """Say whether it tells which units there are or will be, as "Rome and Venice stay" does beside a removal."""
    if statement.kind == "hold":
        return not statement.has_unit_type or (statement.value("_HOLD") or "").startswith(("stay", "remain"))
    if statement.kind != "bare_units" or context.section or context.power is None:
        return False
    if context.phase.kind is not PhaseKind.ADJUSTMENTS or not context.is_current(context.phase):
        return False
    removals = sum(context.variant.resolver.duty(context.position, power).removals for power in context.powers)
    if removals:
        return len(statement.units) > removals or statement.value("AFTER_TALK") == COMMENT
    own_provinces = _own_provinces(context)
    are_on_board = all(named.name.exact in own_provinces for named in statement.units)
    return are_on_board and not context.variant.shares_provinces


def _is_only_mentioned(statement: Statement, context: OrderContext, reader: Reader) -> bool:
    """Say whether an order that shares its line with other words is part of their talk.

    A retreat or an adjustment is seldom discussed, so any comment may stand before one. A move must be concluded.
    """
    lead_in = statement.value("AFTER_TALK")
    if lead_in and statement.is_order:
        is_meant = lead_in == CONCLUSION or context.position.phase.kind is not PhaseKind.MOVES
        return not (is_meant and _could_be_obeyed(statement, context, reader))
    is_quotation = statement.line.startswith(_QUOTATION_MARKS)
    return is_quotation and statement.is_order and bool(statement.units) and not _concerns_sender(statement, context)


def _is_strained(statement: Statement) -> bool:
    """Say whether it took liberties to find an order in what may be a plain sentence."""
    if not statement.cost:
        return False
    return " will " in statement.text or (statement.lacks_dash and not statement.has_unit_type)


def _could_be_obeyed(statement: Statement, context: OrderContext, reader: Reader) -> bool:
    assert statement.tree is not None
    read = reader.rules[statement.tree.data]
    try:
        answers = list(read(statement.tree, context))
    except UnreadableError:
        return False
    for answer in answers:
        if not isinstance(answer, Candidates):
            return True
        phase = answer.phase or context.phase
        if any(choose.makes_sense(order, phase, context) for order in answer.candidates):
            return True
    return False


def _own_provinces(context: OrderContext) -> set[str]:
    """Find the provinces where the sender has a unit, standing or dislodged."""
    units = [*context.position.units, *(each.unit for each in context.position.dislodged)]
    return {unit.province for unit in units if context.may_order(unit)}


def _concerns_sender(statement: Statement, context: OrderContext) -> bool:
    """Say whether the first unit that it names is the sender's, or could be built by the sender."""
    position = context.position
    if context.power is None:
        return True
    if not statement.units:
        return statement.has_unit_type
    provinces = _own_provinces(context)
    if statement.kind in ("build", "bare_units") or position.phase.kind is PhaseKind.ADJUSTMENTS:
        for power in context.powers:
            provinces.update(position.homes.get(power, ()))
    return not provinces.isdisjoint(statement.units[0].name.provinces)
