"""Filling in what a condition leaves to be understood: "it", "he", "there", "if dislodged", "with two"."""

from dataclasses import replace
from typing import Any

from lark import Token

from mailgm.language.orders.ahead.lists import first_unit
from mailgm.language.orders.ahead.pieces import asks_dislodgement, facts_in, is_adjustment, tells_of_loss, tree_of
from mailgm.language.orders.condition_logic import with_shared_verbs
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, mentions, token, token_value

_NEWS = ("retreated", "disbanded", "has_built")
_NOUNS = ("BUILD_COUNT", "REMOVAL_COUNT", "CENTRE_COUNT", "COMES_TO")
_NO_UNIT = "I can't tell which unit is meant. Please name it."

_NO_FACT = "I can't tell what this refers to. Please write the condition in full."


class Referents:
    """Remembers what a letter has spoken of so far."""

    def __init__(self, foreign: frozenset[str]) -> None:
        self._foreign = foreign
        """The provinces in which only other players' units stand."""
        self.unit: UnitName | None = None
        """The last unit that was ordered or asked about."""
        self._ordered: dict[tuple[str, ...], UnitName] = {}
        """Each unit that was ordered, by its province."""
        self._place: PlaceName | None = None
        """Where that unit was sent."""
        self._power: Token | None = None
        """The last power that a condition named."""
        self._fact: Node | None = None
        self._unit_in_news: Node | None = None
        """The mention of the last unit whose retreat or removal was asked about."""
        self._noun = Token("BUILD_COUNT", "builds")

    def note(self, statement: Statement) -> None:
        """Remember what an order or a heading speaks of."""
        if statement.kind == "topic":
            self._power = next((each for each in children(tree_of(statement), Token) if each.type == "POWER"), None)
        elif statement.kind == "remove":
            self._noun = Token("REMOVAL_COUNT", "removals")
        elif statement.kind == "build":
            self._noun = Token("BUILD_COUNT", "builds")
        elif statement.is_order and not is_adjustment(statement):
            self._note_names(tree_of(statement))
            if self.unit:
                self._ordered[self.unit.name.provinces] = self.unit

    def turn_to(self, kind: str) -> None:
        """Make "it" stand for "the army" or "the fleet". Raises UnreadableError if that may be any of several."""
        if self.unit and (self.unit.type is None or self.unit.type.kind == kind):
            return
        fitting = [unit for unit in self._ordered.values() if unit.type and unit.type.kind == kind]
        if len(fitting) != 1:
            raise UnreadableError(_NO_UNIT)
        (self.unit,) = fitting

    def completed(self, head: Statement, previous: Statement | None, before_retreat: bool) -> Statement:
        """Give a branch with all its names in place. Raises UnreadableError.

        `previous` is the statement before it in its sentence. `before_retreat` says that a retreat follows it.
        """
        if previous and previous.kind == "remove" and head.value("_DISLODGED"):
            self.unit = first_unit(previous)
        goes_on = self._fact is not None and self._fact.data == "dislodged"
        if asks_dislodgement(head) and not (goes_on or head.value("_DISLODGED") or head.value("DISLODGES")):
            raise UnreadableError(_NO_FACT)  # It is only "if by Austria".
        tree = self._completed(tree_of(head), before_retreat)
        if _asks_of_several_dislodgements(tree):
            self.unit = None
        if any(token(fact, "ELSEWHERE") for fact in facts_in(tree)):
            return replace(head, kind="otherwise", tree=Node("otherwise", []))
        return replace(head, tree=tree)

    def _completed(self, tree: Node, before_retreat: bool) -> Node:
        if tree.data in ("branch", "any_of", "all_of", "negation"):
            parts = list(tree.children)
            for index, part in enumerate(parts):
                if isinstance(part, Node):
                    parts[index] = self._completed(part, before_retreat)
            return Node(tree.data, parts)
        if tree.data == "same_again":
            return self._last_fact_again(negated=token(tree, "DOES_NOT") is not None)
        if self._fact and self._fact.data == "disbanded" and _says_it_is_kept(tree):
            return self._last_fact_again(negated=token(tree, "NOT") is None)
        if token(tree, "KIND_ALONE"):
            self.turn_to(token_value(tree, "KIND_ALONE"))
        if tree.subtrees("origin") and not tree.subtrees("mention") and not self._names_attackers_origin(tree):
            tree = _with_origin_as_unit(tree)
        if before_retreat and tree.data == "holding":
            tree = self._as_reason_to_retreat(tree)
        return self._with_names(tree, before_retreat)

    def _as_reason_to_retreat(self, capture: Node) -> Node:
        """Make the unit in Rumania the one that retreats, in "if Turkey takes Rumania, retreat to Sevastopol"."""
        attacked = [self._ordered.get(named.name.provinces) for named in mentions(capture)]
        self.unit = next(filter(None, attacked), self.unit)
        if self._is_capture_of_last_unit(capture):
            return Node("dislodged", [])
        return capture

    def _with_names(self, tree: Node, before_retreat: bool) -> Node:
        """Put in a simple condition the unit, the power or the noun that it leaves out."""
        fact = Node(tree.data, [self._named(child, tree) for child in tree.children])
        if before_retreat and tells_of_loss(fact):
            fact = _as_dislodgement(fact)
        if fact.data == "dislodged" and not fact.subtrees("mention"):
            fact = Node(fact.data, [self._mention(), *fact.children])
        if fact.data in ("counts", "further_count") and not token(fact, *_NOUNS):
            fact = Node(fact.data, [*fact.children, self._noun])
        if token(fact, "TO_ALONE") and self._power:
            fact = Node(fact.data, [self._power, *fact.children])
        self._note_fact(fact)
        return fact

    def _names_attackers_origin(self, fact: Node) -> bool:
        """Say whether "if dislodged from Serbia" is about the writer's unit elsewhere, as Serbia holds another's."""
        if token(fact, "POWER", "HE") and not token(fact, "DISLODGES"):
            return False
        provinces = mentions(fact.subtrees("origin")[0])[0].name.provinces
        # Under a later season's heading, the writer may expect to be there by then.
        is_ordered = provinces in self._ordered or (self.unit is not None and self.unit.name.provinces == provinces)
        follows_like_case = self._fact is not None and bool(self._fact.subtrees("origin"))
        return not is_ordered and (follows_like_case or self._foreign.issuperset(provinces))

    def _is_capture_of_last_unit(self, fact: Node) -> bool:
        """Say whether a condition is like "he takes Burgundy", where the last unit spoken of stands."""
        if self.unit is None or not (token(fact, "HE") and token(fact, "TAKES", "OCCUPIES")) or token(fact, "NOT"):
            return False
        return [named.name.provinces for named in mentions(fact)] == [self.unit.name.provinces]

    def _named(self, child: Any, fact: Node) -> Any:
        """Give what one part of a condition stands for, which is the part itself unless it is a pronoun."""
        if isinstance(child, Node) and child.data == "thing":
            return Node("thing", [self._named(each, fact) for each in child.children])
        if isinstance(child, Node) and child.data == "mention" and token(child, "PRONOUN"):
            if fact.data in _NEWS:
                return self._unit_in_news or self._power or Token("HE", "he")
            if self._fact and self._fact.data in _NEWS and fact.data != "dislodged":
                raise UnreadableError(_NO_UNIT)  # It may be the other power's unit, or the last that was ordered.
            return self._mention()
        if not isinstance(child, Token):
            return child
        if child.type == "HE":
            if fact.data == "dislodged":
                return child
            if self._power is None and fact.data not in _NEWS:
                raise UnreadableError("I can't tell which power is meant. Please name it.")
            return self._power or child
        if child.type == "PRONOUN" and token(fact, "LOSES", "KEEPS") and self.unit:
            return PlaceName(self.unit.name)
        if child.type in ("PRONOUN", "THERE"):
            if self._place is None:
                raise UnreadableError("I can't tell which province is meant. Please name it.")
            return self._place
        return child

    def _mention(self) -> Node:
        if self.unit is None:
            raise UnreadableError(_NO_UNIT)
        return Node("mention", [self.unit])

    def _last_fact_again(self, negated: bool) -> Node:
        """Read "if he does" and "if he doesn't"."""
        if self._fact is None:
            raise UnreadableError(_NO_FACT)
        parts = [child for child in self._fact.children if not (isinstance(child, Token) and child.type == "NOT")]
        if negated:
            parts.append(Token("NOT", "not"))
        return Node(self._fact.data, parts)

    def _note_fact(self, fact: Node) -> None:
        self._fact = fact
        for each in fact.scan_values(lambda value: isinstance(value, Token)):
            if each.type == "POWER":
                self._power = each
            elif each.type in _NOUNS:
                self._noun = each
        if fact.data in _NEWS:
            self._unit_in_news = next(iter(fact.subtrees("mention")), None)
        elif fact.data in ("dislodged", "works", "ends_in"):
            self._note_names(fact)

    def _note_names(self, tree: Node) -> None:
        names = mentions(tree)
        units = [named for named in names if isinstance(named, UnitName)]
        if not units:
            return
        # In "A Par and A Mar hold" the last unit is the nearest, but in a support it is the first that is ordered.
        self.unit = units[-1] if tree.data == "hold" else units[0]
        self._place = next((named for named in names if isinstance(named, PlaceName)), None)


def _says_it_is_kept(fact: Node) -> bool:
    """Say whether a condition is like "he keeps it" or "it stays"."""
    if fact.data == "holding":
        return bool(token(fact, "KEEPS") and token(fact, "PRONOUN"))
    return fact.data == "ends_in" and not mentions(fact)


def _asks_of_several_dislodgements(branch: Node) -> bool:
    """Say whether a branch is like "if Tri or Vie is dislodged", after which "it" may be either."""
    facts = [fact for fact in facts_in(with_shared_verbs(branch)) if fact.data == "dislodged"]
    units = {named.name.provinces for fact in facts for named in mentions(fact)[:1]}
    return len(units) > 1


def _with_origin_as_unit(fact: Node) -> Node:
    """Read "if dislodged from Trieste" as asking about the unit in Trieste."""
    (origin,) = fact.subtrees("origin")
    if len(origin.subtrees("mention")) > 1:
        raise UnreadableError("Please give each unit that may be dislodged its own IF.")
    others = [child for child in fact.children if child is not origin]
    return Node(fact.data, [*origin.children, *others])


def _as_dislodgement(fact: Node) -> Node:
    """Read "if Venice falls" and "if I lose Venice", before a retreat, as asking whether the unit is dislodged."""
    first = mentions(fact)[0]
    unit = first if isinstance(first, UnitName) else UnitName(first.name)
    return Node("dislodged", [*children(fact, Token), Node("mention", [unit])])
