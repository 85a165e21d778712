"""Orders sent ahead in the words of postal players. The cases are model-labelled."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.reports.plans import describe_plans
from mailgm.rules import play
from mailgm.rules.plans import follow
from tests.language.letters import STANDARD, read, written
from tests.language.test_plans import DISLODGE, outcome

RETREATS = {
    "phase": "S1902R",
    "units": {"FRANCE": ["A RUH", "A PIC"]},
    "dislodged": {"GERMANY": ["A RUH"]},
}
WINTER = {
    "phase": "W1902A",
    "units": {"FRANCE": ["A RUH", "A PIC"], "GERMANY": ["A SIL"], "ITALY": ["A PIE", "F ION"]},
    "centers": {"FRANCE": ["PAR", "BRE"], "GERMANY": ["KIE", "MUN"], "ITALY": ["ROM"]},
}


@pytest.mark.parametrize(
    "text",
    [
        "A Bur H (ret Par/Gas/OTB)",
        "A Bur H (retreat to Gas if need be)",
        "A Bur stands. Should it be driven out, Paris, failing that Gascony.",
        "A Bur H⏎If Burgundy falls, pull back to Paris. Failing that, Gascony.",
        "A Bur H⏎⏎Conditional retreats:⏎⏎First choice: Par⏎⏎Second choice: Gas",
        "A Bur H⏎If the Germans dislodge Bur, go to Par or, failing that, to Gas",
        "Retreat options for Bur: Par > Gas > Mar",
        "A Bur H⏎Should the Hun take Burgundy, my army falls back on Gascony",
        "A Bur H⏎F Bre H⏎If my army is dislodged, it should retire to Gas",
        "A Bur H, retreating if need be to Gas",
        "A Bur H⏎If I have to retreat from Bur, my first choice is Paris and my second is Gascony",
        "A Bur H⏎If I lose Burgundy, go to Gascony",
        "A Bur H⏎Should a retreat be necessary, I prefer Gascony to Marseilles",
        "A Bur H⏎Retreats:⏎1) Paris⏎2) Gascony",
        "A Bur H⏎A Pic H⏎Retreat preferences for A Bur:⏎1. Par⏎2. Gas⏎3. OTB",
        "A Bur H⏎If I lose Burgundy, fall back to Gascony if possible, otherwise Marseilles",
        "A Bur H⏎Retreat A Bur to Gas if necessary, else Mar",
        "A Bur H⏎A Bur r Par or, if that is not open, Gas",
        "A Bur H⏎If dislodged by Germany, go to Gas. If dislodged by Italy, go to Mar.",
        "A Bur H⏎If Italy dislodges Bur, retreat to Mar, otherwise Gas",
        "A Bur H⏎Retreats: A Bur to Par/Gas/Mar",
        "A Bur H⏎Retreat A Bur: Par / Gas / Mar",
        "A Bur H⏎A Pic H⏎Retreat A Bur:⏎- Par⏎- Gas",
        "A Bur H⏎If Bur is dislodged, in order of preference:⏎- Par⏎- Gas⏎- Mar",
        "A Bur H⏎F Bre H⏎If forced to retreat, the army should go to Gascony",
        "A Bur H⏎In the event Burgundy is dislodged, pull it back to Gas",
        "A Bur H⏎If they kick me out of Burgundy, Gascony",
        "A Bur H; if dislodged to Par, or Gas failing that",
        "A Bur H⏎Any necessary retreats: A Bur-Gas",
        "A Bur H⏎A Pic H⏎If Germany takes Bur, retreat to Gas",
        "A Bur H⏎If Bur is dislodged by Italy, disband; if by Germany, retreat to Gas",
        "A Bur H⏎If Bur is dislodged by Italy, go to Mar; if by anyone else, Gas",
        "A Bur H⏎If Bur is dislodged from Ruh, retreat to Mar; if from anywhere else, to Gas",
        "A Bur H⏎If Bur is dislodged from Mun, go to Gas⏎If from Bel, go to Mar",
    ],
)
def test_retreats(text):
    assert outcome(text, DISLODGE)["retreats"] == ("A BUR R GAS", True)


@pytest.mark.parametrize(
    "text",
    [
        "Two builds: F Bre, F Mar⏎One build: A Mar",
        "If it works, I'd like an army in Marseilles",
        "Build F Bre if I take Hol, A Mar if not",
        "Build F Bre (but if I take Bel, build A Mar)",
        "Build A Mar, or F Bre if Mar is occupied",
        "Build A Mar first, then F Bre if I have two",
        "If Belgium bounces, build F Bre, otherwise A Mar",
        "If Germany keeps me out of Belgium, build F Bre. Otherwise build A Mar.",
        "If there's a standoff in Belgium, build F Bre, otherwise A Mar",
        "Should I be lucky enough to get two builds, F Bre and F Mar. Otherwise A Mar.",
        "Winter builds (as many as I'm entitled to): A Mar, F Bre",
        "If I get two, F Bre and F Mar. If only one, A Mar.",
        "Come winter I'd like an army in Marseilles",
        "If +2: F Bre, F Mar⏎If +1: A Mar",
        "If I take Hol:⏎⏎Build F Bre⏎⏎Build F Mar⏎⏎If I take Bel:⏎⏎Build A Mar",
        "Build F Bre, or A Mar if I take Bel",
        "Build F Bre (but A Mar if the attack on Belgium succeeds)",
        "If the Belgium move fails, build F Bre, otherwise A Mar",
        "If Belgium comes off, build A Mar",
        "Builds, should it come to that: A Mar, then F Bre",
    ],
)
def test_builds(text):
    assert outcome(f"A Pic-Bel⏎{text}")["winter"] == ("A MAR B", True)


@pytest.mark.parametrize(
    ("words", "notation"),
    [
        ("If I have to disband something, make it Paris", "IF I must remove THEN Remove A Par"),
        ("If I drop to 2, A Par comes off", "IF I have 2 centres THEN Remove A Par"),
        ("Should Brest fall to England, I'll give up A Par", "IF England takes Bre THEN Remove A Par"),
        ("4 centres: build A Par", "IF I have 4 centres THEN Build A Par"),
    ],
)
def test_words_make_the_same_plan_as_the_notation(words, notation):
    assert read(words).sheet.plans == read(notation).sheet.plans != ()


def next_moves(start, french, **others):
    position = read_position(start, STANDARD, "")
    reading = read_orders(french.split("⏎"), STANDARD, position, "FRANCE")
    assert not (reading.errors or reading.questions or reading.sheet.orders)
    assert all(describe_plans(reading.sheet, STANDARD))
    orders = []
    for power, text in others.items():
        orders += read_orders([text], STANDARD, position, power).sheet.orders
    played = play.play(STANDARD, position, orders)
    return written(follow(STANDARD, "FRANCE", reading.sheet, played.position, [played]).sheet.orders)


@pytest.mark.parametrize(
    "text",
    [
        "If Germany retreats to Hol, A Pic-Bel, otherwise A Pic-Bur",
        "A Pic-Bur unless the German army retreats to Hol or Kie, in which case A Pic-Bel",
        "If A Ruh r Hol: A Pic-Bel⏎If A Ruh r Bur: A Pic-Par⏎Otherwise: A Pic-Bur",
        "Fall orders depend on the German retreat⏎to Hol: A Pic-Bel⏎anywhere else: A Pic-Bur",
        "Case 1, A Ruh retreats to Hol: A Pic-Bel⏎Case 2, A Ruh retreats to Mun: A Pic-Bur",
    ],
)
def test_moves_that_wait_on_a_retreat(text):
    assert next_moves(RETREATS, text, GERMANY="A Ruh-Hol") == "A PIC - BEL"
    assert next_moves(RETREATS, text, GERMANY="A Ruh-Mun") == "A PIC - BUR"


@pytest.mark.parametrize(
    "text",
    [
        "If Germany builds a fleet, A Pic-Bel. If he doesn't, A Pic-Bur.",
        "A Pic-Bel provided that Germany builds in Kiel; otherwise A Pic-Bur",
        "If Italy removes the fleet, A Pic-Bel; if he removes anything else, A Pic-Bur",
        "F Ion off: A Pic-Bel⏎A Pie off: A Pic-Bur",
        "Spring 1903⏎F Kie built: A Pic-Bel⏎A Mun built: A Pic-Bur",
        "Spring 1903⏎A Pic-Bur (but A Pic-Bel if there is a new German fleet in Kiel)",
        "Spring 1903⏎A Pic-Bur (change to A Pic-Bel if a German fleet shows up in Kiel)",
        "Spring 1903⏎A Pic-Bur, except that if Germany builds a fleet I want A Pic-Bel",
        "If Italy disbands F Ion, A Pic-Bel. If he keeps it, A Pic-Bur.",
        "If the Italian fleet is removed, A Pic-Bel. If it stays on the board, A Pic-Bur.",
    ],
)
def test_moves_that_wait_on_the_winter(text):
    assert next_moves(WINTER, text, GERMANY="Build F Kie", ITALY="Remove F Ion") == "A PIC - BEL"
    assert next_moves(WINTER, text, GERMANY="Build A Mun", ITALY="Remove A Pie") == "A PIC - BUR"


def test_a_move_that_stands_whatever_happens_is_for_the_same_season():
    text = "If Germany retreats to Hol:⏎A Pic-Bel⏎Whatever happens:⏎A Ruh H"
    assert next_moves(RETREATS, text, GERMANY="A Ruh-Mun") == "A RUH H"


@pytest.mark.parametrize(
    "text",
    ["If the moon is full:⏎A Par-Gas⏎⏎A Mar-Pie", "If England builds F Lon, build F Bre", "A Par-Gas if possible"],
)
def test_nothing_is_filed_on_a_condition_that_cannot_be_taken(text):
    reading = read(text)
    assert not reading.sheet
    assert reading.errors or reading.questions


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("If the sun shines I'll be at the beach. A Par-Gas. A Mar-Pie.", "A PAR - GAS; A MAR - PIE"),
        ("If England is sneaky, F Bre-Eng. A Mar-Pie.", "A MAR - PIE"),
        ("If Munich gets cheeky, retreat somewhere sensible. A Mar-Pie.", "A MAR - PIE"),
        ("If England is sneaky: A Par-Gas. A Mar-Pie.", ""),
        ("If England agrees. A Mar-Pie.", ""),
        ("If England is sneaky, A Par-Gas. A Mar-Pie. Otherwise A Par H.", ""),
    ],
)
def test_an_unreadable_if_ends_with_its_sentence_if_that_is_complete(text, filed):
    reading = read(text)
    assert written(reading.sheet.orders) == filed
    assert reading.errors or reading.questions or reading.unused


def test_a_build_may_be_asked_about_by_its_kind_and_then_its_place():
    position = read_position(WINTER, STANDARD, "")

    def plans(condition):
        return read_orders([f"If {condition}:", "A Ruh-Mun"], STANDARD, position, "FRANCE").sheet.plans

    assert plans("a German fleet is built in Kiel") == plans("Germany builds F Kie") != ()


@pytest.mark.parametrize(
    ("text", "from_munich", "from_the_ruhr"),
    [
        ("If dislodged from Mun, retreat to Gas⏎If dislodged from Ruh, retreat to Bel", "GAS", "BEL"),
        ("If dislodged from Mun, retreat to Gas, otherwise Bel", "GAS", "BEL"),
        ("If A Bur is dislodged by A Ruh, go to Gas, otherwise Bel", "BEL", "GAS"),
        ("A Pic H⏎If Germany dislodges me from Mun, A Bur retreats to Gas", "GAS", None),
        ("If dislodged from Mun or Ruh, retreat to Gas", "GAS", "GAS"),
        ("If dislodged from Mun or Par, retreat to Gas", "GAS", None),
        ("If dislodged from Bur, retreat to Gas, otherwise Bel", "GAS", "GAS"),
    ],
)
def test_a_retreat_may_depend_on_where_the_attacker_comes_from(text, from_munich, from_the_ruhr):
    attacks = {DISLODGE: from_munich, "A Ruh-Bur, A Mun S A Ruh-Bur": from_the_ruhr}
    for attack, refuge in attacks.items():
        retreat, _ = outcome(f"A Bur H⏎{text}", attack)["retreats"]
        assert retreat == (f"A BUR R {refuge}" if refuge else "")


def test_a_retreat_for_a_unit_that_is_not_there_draws_a_note():
    (note,) = read("A Bur H⏎If Mun is dislodged, retreat to Tyr").notes
    assert "no unit there" in note.message


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Bel or Hol is empty", "Bel is empty or Hol is empty"),
        ("A Bur or A Pic is dislodged", "A Bur is dislodged or A Pic is dislodged"),
        ("Bel and Hol are German", "Bel is German and Hol is German"),
    ],
)
def test_names_in_a_condition_share_its_verb(short, full):
    assert read(f"If {short}, build A Par").sheet.plans == read(f"If {full}, build A Par").sheet.plans != ()


def test_a_retreat_under_an_if_about_two_units_must_name_its_own():
    reading = read("A Bur H⏎If Bur or Pic is dislodged, retreat to Bel")
    assert not reading.sheet.plans
    assert reading.errors


def test_a_condition_ends_at_its_colon():
    text = "If the Italian fleet in Ion is disbanded: A Pic-Bel, A Ruh S A Pic-Bel"
    assert next_moves(WINTER, text, ITALY="Remove F Ion") == "A PIC - BEL; A RUH S A PIC - BEL"


def test_news_before_a_colon_is_never_taken_for_an_order():
    position = read_position(RETREATS, STANDARD, "")
    reading = read_orders(["Fall 1902", "Zork, A Ruh retreats to Hol: A Pic-Bel"], STANDARD, position, "FRANCE")
    assert not reading.sheet
    assert reading.errors


def test_an_unreadable_second_case_leaves_the_moves_above_filed():
    reading = read("A Bur H⏎If Bur is dislodged by treachery, retreat to Gas; if by luck, who cares")
    assert written(reading.sheet.orders) == "A BUR H"
    assert reading.errors


def test_a_build_that_only_the_word_winter_shows_is_offered():
    (question,) = read("To save you a stamp, I'll have a fleet in Brest this winter.").questions
    assert written(question.candidates) == "F BRE B"


@pytest.mark.parametrize(
    ("words", "notation"),
    [
        (
            "F Mid H; A Par-Bre. If forced to retreat, F Mid-Por.",
            "F Mid H; A Par-Bre⏎If F Mid is dislodged, F Mid R Por",
        ),
        (
            "If I get kicked out of Burgundy I want to go to Gascony if that is allowed, and if not then Belgium.",
            "If Bur is dislodged, Bur R Gas, Bel",
        ),
        ("Builds, best first: A Par (if it is still mine), F Bre, A Mar", "Build A Par, F Bre, A Mar"),
        (
            "Build A Par in any case. Second build is F Bre if England has moved to the Channel, otherwise F Mar.",
            "Build A Par⏎If England is in Eng, build F Bre, otherwise build F Mar",
        ),
    ],
)
def test_postal_wording_makes_the_same_plans_as_notation(words, notation):
    reading = read(words)
    assert reading.sheet.plans == read(notation).sheet.plans != ()
    assert not (reading.questions or reading.errors)


def test_a_move_into_the_dislodged_units_province_is_no_retreat():
    reading = read("A Par H⏎A Bur H⏎If dislodged, A Par-Bur")
    assert not reading.sheet.plans
    assert reading.errors


@pytest.mark.parametrize(
    "text",
    [
        "A Pic-Bel if the German army goes to Kie or Hol.⏎A Pic-Bur otherwise.",
        "A Pic-Bel if the German army goes to Kie or Hol. A Pic-Bur otherwise",
        "If Germany retreats to Hol, A Pic-Bel⏎A Pic-Bur otherwise",
    ],
)
@pytest.mark.parametrize(("retreat", "move"), [("A Ruh-Hol", "A PIC - BEL"), ("A Ruh-Mun", "A PIC - BUR")])
def test_an_otherwise_may_end_a_sentence_of_its_own(text, retreat, move):
    assert next_moves(RETREATS, f"Fall 1902⏎{text}", GERMANY=retreat) == move
