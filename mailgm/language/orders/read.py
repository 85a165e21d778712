"""Reading orders: the way in to the order language.

1. A line is cut into words (`language.tokens`). `search` finds the tokens that the `grammar` accepts, among all that
   the words could stand for (`lexicon`, `matches`, `loose_matches`).
2. `lines` cuts the line into `statements` (`cutting`), and tells orders from chat (`sentences`, `chat`). `wrapping`
   does that for a whole letter, and mends wrapped lines.
3. `ahead` reads again the lines that hold conditions and lists in a player's own words, and `outline` says which
   heading and which IF each statement stands under.
4. `gather` hands each statement's `tree` to a `reader`, which looks its names up in a `context` and offers all the
   orders that it might be. The position chooses among them (`entries`, `choose`), and they go on a sheet (`sheets`).
5. If the letter has any other words, `courtesies` sets the greetings aside and `frames` holds back the orders that
   the words put in doubt. `doubts` asks about the rest, with `offers` of the legal orders that `fits` their `clues`,
   `amendments` to the orders above, `withdrawals` of them, and `plan_offers` for later phases. Between two
   seasons of moves, `short_answers` obeys an offer that nothing else could be meant for.

**A rule part adds orders** with a grammar and a reader.

- `grammar/parts/<part's name>.lark` says `%extend order: converts` and defines `converts: unit "converts"`. It may use
  any rule of common.lark and of the resolver's file, and `%extend fact:` adds a condition. A terminal is a list of
  plain spellings. Brackets, stars and the words of FILLER are passed over, so `F Lhun(D)SA` is `unit "d" TYPE`.
- `reader.py`, in the part's folder under `mailgm/parts/`, has `reader = Reader("<part's name>")`. List it among the
  `readers` of the part's feature, in `mailgm/parts/__init__.py`. The module uses these decorators:
  - `@reader.rule("converts")` on a function of the tree and an `OrderContext`, which yields `Candidates` for each
    order. In a tree, `unit` and `other` have become a `UnitName` and `place` a `PlaceName`, which `context.own`,
    `context.other` and `context.places` look up. An army that a fleet carries is found when an army's type is written.
    The part's `check` picks among the candidates, and notes and questions follow by themselves. The function may raise
    `UnreadableError`, or yield a function of the sender's other orders (`Deferred`).
  - `@reader.condition("has_ring")` on a function that returns a `Condition`. A NOT token in the tree negates it. The
    part's words register its wording for the receipt with `mailgm.reports.plans.describe_condition`.
  - `@reader.refine` on a function that changes any rule's candidates, such as a support for an empty province.
  - `@write_order.register` and `@print_order.register` for each kind of order.

  The order is for `context.phase`, unless `Candidates.phase` says otherwise. That is the heading's phase. With no
  heading it is the current one, or inside an IF the next. When a plan's phase opens, each `Unit` among the order's
  fields is replaced by the one that stands there, and the order is dropped unless it is legal or in a season of moves.

**Another resolver** brings `grammar/<resolver's name>.lark`, which defines `order` and may `%override` the rule `unit`,
and a `Reader` of its name, listed in the same table. Its moves register with `mailgm.rules.conditions.destination`, so
that conditions can follow its units.
"""

from collections.abc import Sequence

from mailgm import budget
from mailgm.language.orders.ahead.reread import reread
from mailgm.language.orders.gather import OrderGatherer
from mailgm.language.orders.lines import can_afford, statements_in
from mailgm.language.orders.lone_names import read_province, read_unit
from mailgm.language.orders.outline import LetterOutline
from mailgm.language.orders.reading import Error, Note, Question, Reading
from mailgm.language.orders.statements import GARBLED
from mailgm.language.orders.wrapping import read_lines
from mailgm.language.tokens import tidy
from mailgm.limits import Limits
from mailgm.rules.calendar import Phase
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

__all__ = ["Error", "Note", "Question", "Reading", "looks_like_order", "read_orders", "read_province", "read_unit"]

_NO_ORDERS = OrderSheet()
_USUAL_LIMITS = Limits()


def read_orders(
    lines: Sequence[str],
    variant: Variant,
    position: Position,
    power: str | None,
    on_file: OrderSheet = _NO_ORDERS,
    limits: Limits = _USUAL_LIMITS,
    *,
    offer_only: bool = False,
    whole_side: bool = False,
    next_moves: Phase | None = None,
) -> Reading:
    """Read the lines of a letter that aren't commands.

    The position is as the power sees it. With None for the power, a line may order any unit. With `offer_only`
    nothing is filed, and all that would have been is offered in one question. With `whole_side` the lines may order
    every power that this one's player has. `next_moves` is a season that is due along with the open retreats or builds,
    so that its moves need no heading.
    """
    with budget.up_to(budget.FOR_CUTTING):
        statements = read_lines(lines, variant, limits)
    statements = reread(statements, variant, position, power)
    outline = LetterOutline(statements, variant.calendar, position.phase, limits)
    allies: tuple[str, ...] = ()
    if power and whole_side:
        allies = tuple(each for each in variant.side_of(power, position) if each != power)
    reading = OrderGatherer(variant, position, power, outline, allies, next_moves).read(statements, on_file)
    if offer_only:
        return reading.only_offered()
    return reading


def looks_like_order(line: str, variant: Variant) -> bool:
    """Say whether the line holds an order or a condition, even a garbled one. Past the budget, no new line does."""
    text = tidy(line[: _USUAL_LIMITS.line_length])
    with budget.up_to(budget.FOR_LOOKING):
        if not can_afford(variant, text):
            return False
    for statement in statements_in(variant, text):
        if statement.kind in (GARBLED, "branch") or (statement.is_order and not statement.is_lone_name):
            return True
    return False
