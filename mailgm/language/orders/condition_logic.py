"""Reading how an IF puts its simple conditions together, with AND, OR and NOT."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import ConditionRule
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children, token
from mailgm.rules import conditions
from mailgm.rules.conditions import AllOf, AnyOf, Condition, Not


def read_condition(branch: Node, context: OrderContext, rules: Mapping[str, ConditionRule], depth: int) -> Condition:
    """Read the condition of an IF. `rules` read the simple ones, and `depth` is how far those may be nested."""

    def read(tree: Node, level: int) -> Condition:
        if tree.data not in ("any_of", "all_of", "negation"):
            fact = _read_fact(rules[tree.data], tree, context)
            return negated(fact) if token(tree, "NOT", "ISNT", "NONE") else fact
        if level >= depth:
            raise UnreadableError(f"A condition may be nested {depth} deep at most.")
        inner = tuple(read(child, level + 1) for child in tree.children)
        if tree.data == "negation":
            return negated(inner[0])
        if tree.data == "any_of":
            return AnyOf(inner)
        return AllOf(inner)

    condition = read(children(branch, Node)[0], 0)
    return negated(condition) if token(branch, "UNLESS") else condition


def with_shared_verbs(tree: Node) -> Node:
    """Read "Bel or Hol is empty" as "Bel is empty or Hol is empty". Alone, a name would ask if a unit is there."""
    if tree.data not in ("branch", "any_of", "all_of", "negation"):
        return tree
    parts = [with_shared_verbs(part) if isinstance(part, Node) else part for part in tree.children]
    if tree.data in ("any_of", "all_of"):
        for index in reversed(range(len(parts) - 1)):
            name, following = parts[index : index + 2]
            if _shares_verb(name, following):
                parts[index] = Node(following.data, [name.children[0], *following.children[1:]])
    return Node(tree.data, parts)


def _shares_verb(fact: Node, following: Node) -> bool:
    """Say whether a condition is only a name, written in the same way as the subject of the next."""
    if fact.data != "present" or len(fact.children) != 1 or following.data == "present":
        return False
    subjects = following.subtrees("mention")[:1]
    if not subjects or subjects[0] is not following.children[0]:
        return False
    first, second = fact.children[0].children[-1], subjects[0].children[-1]
    if not (isinstance(first, UnitName) and isinstance(second, UnitName)):
        return False
    has_power = bool(first.power or token(fact.children[0], "POWER"))
    return not has_power and bool(first.type) == bool(second.type)


def _read_fact(rule: ConditionRule, tree: Node, context: OrderContext) -> Condition:
    """Read a simple condition. From a player of several powers, "if I take Belgium" means that any of them does."""
    first = rule(tree, context)
    # Builds and centres are counted apart, so a count is that of the power being ordered.
    if not context.allies or isinstance(first, conditions.Counts):
        return first
    for_each_power = [rule(tree, replace(context, label=power)) for power in context.speaks_for]
    facts = list(dict.fromkeys(for_each_power))
    if isinstance(first, Not | conditions.Loses):
        return joined(facts, AllOf)
    return joined(facts, AnyOf)


def negated(condition: Condition) -> Condition:
    """Make the opposite of a condition."""
    if isinstance(condition, Not):
        return condition.condition
    return Not(condition)


def joined(facts: Sequence[Condition], join: type[AllOf] | type[AnyOf]) -> Condition:
    """Make one condition of several. A lone one stands as it is."""
    if len(facts) == 1:
        return facts[0]
    return join(tuple(facts))
