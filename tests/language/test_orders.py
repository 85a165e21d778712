"""Orders as people type them, the garbled ones, and chat."""

from pathlib import Path

import pytest

from mailgm.language.orders.read import looks_like_order, read_orders, read_province, read_unit
from mailgm.language.phases import phases_named
from mailgm.language.positions import read_position
from mailgm.limits import Limits
from mailgm.rules import play
from mailgm.rules.position import NOBODY
from tests.language.letters import SHELF, STANDARD, position, read, written


def notations():
    phase = meaning = ""
    for line in Path(__file__).with_name("notations.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            phase = line.strip("[]")
        elif line.startswith("= "):
            meaning = line[2:]
        elif line and not line.startswith("#"):
            yield phase, line, meaning


@pytest.mark.parametrize(("phase", "text", "meaning"), list(notations()))
def test_notation(phase, text, meaning):
    reading = read(text, phase)
    assert (written(reading.sheet.orders), reading.errors, reading.questions) == (meaning, (), ())


CHAT = """\
I think Germany will move Mun-Bur|I think Germany will move Mun-Bur, Kie-Den|Germany will move Mun-Bur
Munich will move to Burgundy|don't move Par to Bur
You should move Par to Gas|I hope he plays A Mun-Bur|Never Paris to Gascony|Paris is lovely|London|Paris, France
Ben H|Dan S.|Mark|Autumn|Back to Paris|Welcome to Paris|Greetings from London|Sam - London|Paris - what a city
A good turn, I hope|A well-known trick|Hold on|Support is welcome|Build trust|Sent from my iPhone|> A Par-Gas
Thanks, Sam|Hi all,|If only!|See you in Fall 1901
London, UK|www.paris-london.com|paris-gas@example.com|Send my regards to London|War to the death|Drop Paris a line
Spin to Win|Munich is going to Burgundy|Keep Belgium|Take London
Ben from Paris|Moscow from Paris|Berlin from Munich|Stay in touch|Remain in Munich|Paris... London
I'm staying in Paris|London is the same
My flight from London to Paris was late|The train from Paris to Brest takes four hours.|We did London to Paris in a day
Paris to Brest is a lovely ride|The London-Paris train was late|My Paris-London flight is at six"""


@pytest.mark.parametrize("text", CHAT.replace("\n", "|").split("|"))
def test_chat_is_never_obeyed_and_never_lost(text):
    reading = read(text)
    assert not reading.sheet
    assert {*reading.chat, *reading.unread} >= {text} or ", ".join(reading.chat) == text


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("I hope it works A Par-Gas", ["A PAR - GAS"]),
        ("Should I try A Par-Bur, A Mar-Pie?", ["A MAR - PIE", "A PAR - BUR"]),
        ("A Par-Bur⏎Maybe Par-Gas is better", ["A PAR - GAS"]),
        ("A Par-Gas⏎I hope A Par-Gas works", []),
    ],
)
def test_an_order_inside_chat_is_offered_and_not_taken(text, offered):
    reading = read(text)
    (question,) = reading.questions
    likeliest = question.answers[0].sheet.orders if question.answers else ()
    assert sorted(written([order]) for order in likeliest) == offered
    assert len(reading.sheet.orders) == text.count("⏎")


@pytest.mark.parametrize(
    ("phase", "power", "hint"),
    [
        ("moves", "GERMANY", "A Ruhr-Belgium; A Ruhr holds; A Munich S A Ruhr."),
        ("retreats", "FRANCE", "A Burgundy retreats to Belgium; A Burgundy disbands."),
        ("builds", "FRANCE", "Build A "),
        ("removals", "FRANCE", "Remove "),
    ],
)
def test_a_hint_uses_the_senders_units(phase, power, hint):
    (error,) = read("A Mun-Qqqqqq", phase, power).errors
    assert f"Orders look like these: {hint}" in error.message


def test_a_unit_named_in_chat_is_offered_when_it_could_be_a_build():
    (question,) = read("Surprise me with a fleet in Brest", "builds").questions
    assert written(question.candidates) == "F BRE B"


def test_help_added_to_an_order_is_never_taken_for_chat():
    assert [error.text for error in read("A Par-Gas (S A Mar)").errors] == ["S A Mar"]


@pytest.mark.parametrize("text", ["ENG: F Lon-Wal", "Eng F Lon-Wal", "Englnad: F Lon-Wal"])
def test_a_label_may_be_spelt_like_a_sea(text):
    reading = read_orders([text], STANDARD, play.opening(STANDARD, ""), "ENGLAND")
    assert (written(reading.sheet.orders), reading.errors) == ("F LON - WAL", ())


def test_two_letters_after_a_dash_begin_a_name():
    lines = ["A War-Std", "A Mos-St", "F Sev-Ar"]
    reading = read_orders(lines, STANDARD, play.opening(STANDARD, ""), "RUSSIA")
    assert written(reading.sheet.orders) == "A WAR H; A MOS - STP; F SEV - ARM"


def test_a_ditto_that_the_unit_cannot_obey_is_refused():
    reading = read("A Par-Gas⏎F Nth same")
    assert (written(reading.sheet.orders), [error.text for error in reading.errors]) == ("A PAR - GAS", ["F Nth same"])


def test_a_dash_after_half_a_name_is_a_move():
    variant = SHELF.by_id("mordor")
    reading = read_orders(["TA Barad-Udun"], variant, play.opening(variant, ""), "MORDOR")
    assert written(reading.sheet.orders, variant) == "TA BAR - UDU"


@pytest.mark.parametrize("phase", ["moves", "retreats", "builds", "removals"])
def test_the_short_way_reads_as_the_long_way_does(phase):
    for _, text, _ in notations():
        short, long = (read(text + ending, phase) for ending in ("", "⏎"))
        assert short == long, text


def test_a_verb_with_no_unit_is_not_lost():
    assert [error.text for error in read("Disband⏎Thanks, Sam", "retreats").errors] == ["Disband"]
    assert read("Disband⏎A Bur", "removals").errors == ()


def test_the_same_line_is_read_against_each_position():
    assert [written(read("Nth H⏎Mar S Bur", power=power).sheet.orders) for power in ("FRANCE", "FRANCE")] == [
        "F NTH H; A MAR S A BUR"
    ] * 2
    moved = read_position({"units": {"ITALY": ["F MAR"], "GERMANY": ["A BUR"]}}, STANDARD, "seed")
    (order,) = read_orders(["Mar S Bur"], STANDARD, moved, "ITALY").sheet.orders
    assert (written([order]), order.power, order.supported.power) == ("F MAR S A BUR", "ITALY", "GERMANY")


def test_lines_packed_with_orders_are_cut_off():
    reading = read("⏎".join(["A Par H, " * 9] * 3), limits=Limits(command_lines=4))
    assert [error.message for error in reading.errors] == ["Only 16 orders are read, so I stopped here."]


GARBLED = """\
A Par|Par-Xyz|Bru-Mun|Xyz to Bur|A Xyz H|A Par S A Xyz|A Par S A Bur-Xyz|A Par S A Bur (-Xyz)|A Par S A Bur, to Gas
A Par dances to Gas|Paris dances to Gascony|A Par <- Gas|A Par-Gas?|A Par-Gas or Pic|A Par-Gas, unless you object
A Par-Gas if Germany agrees|Let's do A Par-Gas|Scratch that, A Par-Gas|Cancel A Par-Gas
Last year I feared him, so A Par-Gas|Par-Gas bounced|Should I try⏎A Par-Gas|Last turn I ordered:⏎A Par-Gas⏎A Mar H
RETREAT F Nth: Xyz, Lon|PHASE nonsense⏎A Par H|F Stp (S)|F Eng-Nth-Nwy|If Germany agrees:⏎A Par-Gas
If Germany agrees, do this.⏎A Par-Gas|A Par holds Gascony|A Par moves from Mar to Gas|A Par builds a fleet
A Par-Gas, I mean Pic|A Par-Gas (just kidding)|A Par-Gas. Actually no, make that Picardy
Spring 1901⏎Build A Par|Pris to Picardy|A Par ditto|Send the army on holiday from Paris to Gascony
I have decided on Paris to Gascony
Before my flight A Par-Gas"""


@pytest.mark.parametrize("text", GARBLED.replace("\n", "|").split("|"))
def test_a_doubtful_order_is_neither_obeyed_nor_passed_over(text):
    reading = read(text)
    assert not reading.sheet
    assert reading.errors or reading.questions


def test_good_orders_count_beside_a_bad_one():
    reading = read("A Par-Gas, A Mar-Piemonteland, F Bre H")
    assert written(reading.sheet.orders) == "A PAR - GAS; F BRE H"
    assert [error.text for error in reading.errors] == ["A Mar-Piemonteland"]
    assert "Did you mean Piedmont?" in reading.errors[0].message


@pytest.mark.parametrize(
    ("phase", "text", "candidates"),
    [
        ("moves", "A Par-Bru", "A PAR - BRE; A PAR - BUR"),
        ("moves", "F Sain H", "F SPA/SC H; F STP/SC H"),
        ("moves", "F Mao-Spa", "F MAO - SPA/NC; F MAO - SPA/SC"),
        ("moves", "F Nth-Nor", "F NTH - NWG; F NTH - NWY"),
        ("moves", "A Pic H, A Bur H, A Par (S)", "A PAR S A PIC; A PAR S A BUR"),
        ("builds", "Build Mar", "A MAR B; F MAR B"),
    ],
)
def test_two_meanings_get_a_question(phase, text, candidates):
    assert [written(question.candidates) for question in read(text, phase).questions] == [candidates]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A Par-Gasconny", "Read as A Paris-Gascony: “Gasconny” is taken for Gascony."),
        ("F Par-Gas", "the unit in Paris is an army"),
        ("F Stp(nc) H", "the fleet is on the south coast"),
        ("A Par H, A Par-Gas", "This replaces A Paris holds"),
        ("A Pic-Bel, A Bur (S)", "the only order of yours that it can support"),
    ],
)
def test_a_liberty_is_noted(text, words):
    (note,) = read(text).notes
    assert words in note.message


def test_a_literal_order_gets_no_note():
    assert read("A Par-Gas, F Spa S F Mao, F Nth C A Lon-Bel").notes == ()


def test_missing_and_foreign_units():
    foreign, support = read("A Mun-Boh, A Par S A Gas").sheet.orders
    assert (foreign.power, support.supported.power) == ("FRANCE", NOBODY)
    assert [order.power for order in read("A Mun-Boh, A Par H", power=None).sheet.orders] == ["GERMANY", "FRANCE"]


def test_a_support_mirrors_a_move_to_the_same_province():
    assert written(read("A Bur-Bur, A Par S A Bur-Bur").sheet.orders) == "A BUR - BUR; A PAR S A BUR - BUR"


def test_orders_on_file_count_for_a_bare_support_and_for_the_rest():
    on_file = read("A Pic-Bel").sheet
    assert written(read("A Bur (S)", on_file=on_file).sheet.orders) == "A BUR S A PIC - BEL"
    assert len(read("the rest hold", on_file=on_file).sheet.orders) == 10
    assert len(read("all units hold", on_file=on_file).sheet.orders) == 11


def test_orders_for_a_phase_that_has_run_are_refused():
    reading = read("Spring 1901⏎A Par-Gas⏎Fall 1901⏎A Mar H")
    assert written(reading.sheet.orders) == "A MAR H"
    assert reading.names_phase
    assert "already run" in reading.errors[0].message


def test_limits():
    reading = read("A Par-Gas" + " " * 50 + ".⏎A Mar H⏎A Bur H", limits=Limits(line_length=40, command_lines=2))
    assert written(reading.sheet.orders) == "A MAR H"
    assert ["40 characters" in reading.errors[0].message, "2 lines" in reading.errors[1].message] == [True, True]


def test_middle_earth():
    mordor = SHELF.by_id("mordor")
    lines = ["TA Barad-Dur-Udun, DA Isengrad-West Emmet", "Double army Moria SSA Angmar"]
    reading = read_orders(lines, mordor, play.opening(mordor, ""), "MORDOR")
    assert written(reading.sheet.orders, mordor) == "TA BAR - UDU; DA ISE - WEM; DA MOR S SA ANG"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("demo: Spring 1901 orders", ["S1901M"]),
        ("Re: S1901R and F01", ["S1901R", "F1901M"]),
        ("Fall of 1902 builds", ["W1902A"]),
        ("Autumn '02", ["F1902M"]),
        ("Spring orders", []),
        ("A 12 step plan for Summer 2026", []),
    ],
)
def test_phases_named(text, codes):
    assert [STANDARD.calendar.code(phase) for phase in phases_named(text, STANDARD, position().phase)] == codes


def test_looks_like_order():
    lines = ["A Par-Bur", "A Par-Xyz", "Build F Bre", "London", "Thanks, Sam", ""]
    assert [looks_like_order(line, STANDARD) for line in lines] == [True, True, True, False, False, False]


def test_units_and_provinces_for_the_gamesmaster():
    assert str(read_unit("F StP(nc)", STANDARD, "RUSSIA").place) == "STP/NC"
    assert read_unit("A Munich", STANDARD, None, position()).power == "GERMANY"
    assert read_province("Burgandy", STANDARD) == "BUR"
    for text, words in [("F StP", "coast"), ("Par", "type"), ("F Mun", "can't stand"), ("A Liv", "may be")]:
        with pytest.raises(ValueError, match=words):
            read_unit(text, STANDARD, "RUSSIA")
    with pytest.raises(ValueError, match="no unit in Moscow"):
        read_unit("A Mos", STANDARD, None, position())
    with pytest.raises(ValueError, match="Livonia or Liverpool"):
        read_province("Liv", STANDARD)


def test_a_long_paragraph_is_one_doubt():
    talk = "It was a fine year for Paris, and the army in the south has my thanks for all that it did in Spain. "
    reading = read(talk * 19)
    assert (bool(reading.sheet), reading.errors, len(reading.questions)) == (False, (), 1)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("2C T Bre H", "2C+1T BRE H"), ("1C/T Bre H", "1C/T BRE H"), ("(U) Aus", "UNFRIENDLY TO AUSTRIA")],
)
def test_strokes_and_brackets_count_in_militarism(text, meaning):
    variant = SHELF.by_id("militarism")
    start = read_position({"units": {"FRANCE": ["2C BRE", "1T BRE", "1C/T BRE"]}}, variant, "seed")
    assert written(read_orders([text], variant, start, "FRANCE").sheet.orders, variant) == meaning
