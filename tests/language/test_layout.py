"""A set of orders reads the same however it is laid out."""

import json
import random
import textwrap
from pathlib import Path

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.rules import play
from tests.language.letters import STANDARD, position, read, written

RECORDED = Path(__file__).parents[3] / "shared" / "cases" / "games.jsonl"

NOTATIONS = {
    "codes": lambda order: write_order(order, STANDARD),
    "close dashes": lambda order: write_order(order, STANDARD).replace(" - ", "-").title(),
    "no types": lambda order: without_types(write_order(order, STANDARD)),
    "names": lambda order: print_order(order, STANDARD),
}
JOINS = {"commas": ", ", "full stops": ". ", "semicolons": "; ", "lines": "\n", "double spacing": "\n\n"}
CASES = (str, str.lower, str.upper)


def without_types(text):
    """A build keeps its type, which is half of what it says. So does Tyr, which may also be the Tyrrhenian Sea."""
    if text.endswith(" B") or "A TYR" in text:
        return text
    return " ".join(word for word in text.split() if word not in ("A", "F"))


def laid_out(orders, dice):
    write = NOTATIONS[dice.choice(list(NOTATIONS))]
    join = JOINS[dice.choice(list(JOINS))]
    text = dice.choice(CASES)(join.join(map(write, dice.sample(orders, len(orders)))))
    if dice.random() < 0.5:
        return text.split("\n")
    width = dice.randint(12, 78)
    lines = []
    for line in text.split("\n"):
        lines += textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [""]
    return lines


def faults(order_sets, layouts):
    dice = random.Random(1901)
    for before, power, orders in order_sets:
        for _ in range(layouts):
            lines = laid_out(orders, dice)
            reading = read_orders(lines, STANDARD, before, power)
            if set(reading.sheet.orders) != set(orders) or reading.unread:
                yield lines, written(set(reading.sheet.orders) - set(orders)), reading.unread


def recorded_sets(games):
    for line in RECORDED.read_text(encoding="utf-8").splitlines()[:games]:
        before = play.opening(STANDARD, "")
        for step in json.loads(line)["steps"]:
            while before.phase < STANDARD.calendar.find(step["phase"]):
                before = play.play(STANDARD, before).position
            given = []
            for power, lines in step["orders"].items():
                orders = read_orders(lines, STANDARD, before, power).sheet.orders
                legal = [order for order in orders if play.check(STANDARD, before, order) is None]
                if legal:
                    yield before, power, legal
                given += orders
            before = play.play(STANDARD, before, given).position


@pytest.mark.skipif(not RECORDED.exists(), reason="the recorded games aren't here")
@pytest.mark.trial
def test_recorded_orders_read_the_same_in_any_layout():
    assert list(faults(recorded_sets(games=4), layouts=2)) == []


@pytest.mark.parametrize(
    "text",
    [
        "F Nth S F Eng; F Eng H; F Mao S F Bre; F Bre H; A Par S A Bur; A Bur-Mun; A Mar S A Bur",
        "F Eng S A Pic-Bel; A Pic-Bel; F Nth C A Lon-Nwy; A Lon-Nwy; F Spa/sc-Wes; F Stp/sc H; F Mao S F Spa/sc-Wes",
    ],
)
def test_a_set_reads_the_same_in_any_layout(text):
    orders = read_orders(text.split("; "), STANDARD, position(), "FRANCE").sheet.orders
    assert len(orders) == 7
    assert list(faults([(position(), "FRANCE", orders)], layouts=150)) == []


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("mar to gas, par supports, bur-bel, bre h", "A MAR - GAS; A PAR S A MAR - GAS; A BUR - BEL; F BRE H"),
        ("par to gas, mar supports⏎pic-bur", "A PAR - GAS; A MAR S A PAR - GAS; A PIC - BUR"),
        ("A Par-Gas (A Mar S)⏎A Pic-Bur", "A PAR - GAS; A MAR S A PAR - GAS; A PIC - BUR"),
        ("A Par-Gas⏎Mar supports that⏎A Pic-Bur", "A PAR - GAS; A MAR S A PAR - GAS; A PIC - BUR"),
        ("A Par-Gas. Marseilles supports it. F Bre-Pic", "A PAR - GAS; A MAR S A PAR - GAS; F BRE - PIC"),
        ("F Nth C A Lon-Bel⏎F Eng supports same", "F NTH C A LON - BEL; F ENG S A LON - BEL"),
        ("f eng-bel R wal if beaten", "F ENG - BEL"),
        ("F Eng S & F Nth S A Pic-Bel", "F ENG S A PIC - BEL; F NTH S A PIC - BEL"),
        ('A Lon-Bel⏎F Nth C "', "A LON - BEL; F NTH C A LON - BEL"),
        ("A Par-Gas [so that Gas-Spa is on, come the Fall]", "A PAR - GAS"),
        ("A Par-Gas (bounce, I suppose), F Bre H", "A PAR - GAS; F BRE H"),
        ("F Nth-Hol\t\twish me luck", "F NTH - HOL"),
        ("A Bur S A Mun (otm), F Bre H", "A BUR S A MUN; F BRE H"),
        ("A Bur S (G) A Mun-Ruh", "A BUR S A MUN - RUH"),
        ("F Nth con A Lon-Bel", "F NTH C A LON - BEL"),
        ("A Bur x Mun, A Par/Gas", "A BUR - MUN; A PAR - GAS"),
        ("A Par - Gas - A Mar - Pie", "A PAR - GAS; A MAR - PIE"),
        ("F Brest holdsA Paris - GasconyA Picardy holds", "F BRE H; A PAR - GAS; A PIC H"),
    ],
)
def test_what_stands_beside_an_order_does_not_change_it(text, orders):
    assert written(read(text).sheet.orders) == orders


def test_a_support_in_words_between_two_orders_that_it_could_help_is_asked_about():
    (question,) = read("par to gas, mar supports, pic to bur").questions
    assert written(question.candidates) == "A MAR S A PAR - GAS; A MAR S A PIC - BUR"


@pytest.mark.parametrize("remark", ["(or Pic)", "(only if he agrees)", "(Pic)"])
def test_a_remark_that_may_change_the_order_is_never_passed_over(remark):
    assert read(f"A Par-Gas {remark}").unread
