"""Whole Middle-earth games, played by letters to a real judge."""

import itertools
import re

import pytest

from mailgm.parts.ring.rules import HiddenArtefact
from tests.correspondence import GM
from tests.parts.middle_earth.table import MORDOR, THIRD_AGE


def game_with_the_ring_in(judge, variant, province, settings=""):
    draw = variant.part(HiddenArtefact).settings.draw
    seed = next(seed for seed in map(str, itertools.count()) if draw(seed) == province)
    return judge.game(variant.id, settings=f"SET SEASONS POSTAL\n{settings}", seed=seed)


def rule(game, text):
    receipt = game.gm.send(text, replying_to=game.gm.last(game=game.name))
    assert "Not done" not in receipt.text, receipt.text


def flat(mail):
    return " ".join(mail.text.split())


def test_third_age_ends_when_mordors_ta_puts_on_the_ring(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "BRO")
    game.run(MORDOR="TA Barad-Dur-Udun, DA Udun-Dead Marshes")
    game.run(MORDOR="TA Udun-Dagorlad")
    game.run(MORDOR="TA Dagorlad-Brown Lands")
    assert "You have found the Ring. It lies in Brown Lands" in flat(game["MORDOR"].last("results"))
    assert "Ring" not in game["ROHAN"].last("results").text
    game.run(MORDOR="TA Brown Lands takes the Ring and puts it on")
    assert game.export()["winner"] == "MORDOR"
    assert "wears the Ring, and Mordor wins" in flat(game["ROHAN"].last("results"))


def test_third_age_ends_when_the_ta_is_destroyed(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "BM")
    rule(game, "DELETE DA Udun\nPLACE Rohan DA Udun\nPLACE Umbar DA Gorgoroth")
    results = game.run(ROHAN="DA Udun-Barad-Dur", UMBAR="DA Gorgoroth (S) DA Udun-Barad-Dur")
    assert game.export()["winner"] == "GONDOR"
    assert "Mordor has fallen, and Gondor wins" in flat(results)
    assert "the Ring lay" not in flat(results)
    rule(game, "PROCESS")
    assert "At the end the Ring lay in Blue Mountains" in flat(game["ROHAN"].last("results"))


def test_third_age_ends_when_one_power_owns_every_centre(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "BM")
    game.run()
    others = (unit for power in THIRD_AGE.powers.values() if power.code != "MORDOR" for unit in power.units)
    edits = [f"DELETE {unit.province}" for unit in others]
    gifts = THIRD_AGE.board.centers - {"FAN", *THIRD_AGE.powers["MORDOR"].homes}
    rule(game, "\n".join([*edits, *(f"OWNER {THIRD_AGE.board.name(code)} Mordor" for code in sorted(gifts))]))
    results = game.run(MORDOR="SA Isengard-Fangorn")
    assert game.export()["winner"] == "MORDOR"
    assert "Mordor wins with 43 centres" in flat(results)


def test_third_age_ends_when_the_ring_is_carried_into_barad_dur(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "EFO")
    assert "The Ring lies in Eastfold" in flat(game["ROHAN"].last("notice"))
    game.run(ROHAN="SA Eastfold takes the Ring, SA Eastfold-ME", MORDOR="TA Barad-Dur-Gorgoroth, DA Udun-Dagorlad")
    game.run(ROHAN="SA Mouths of Entwash-Dead Marshes")
    game.run(ROHAN="SA Dead Marshes-Udun")
    assert not any("Ring" in mail.text for mail in game["MORDOR"].inbox if mail.kind != "notice")
    game.run(ROHAN="SA Udun-Barad-Dur")
    assert game.export()["winner"] == "ROHAN"
    told = flat(game["MORDOR"].last("results"))
    assert "Rohan has brought the Ring into Barad-Dur, and wins" in told
    assert "The Ring was hidden" not in told  # The win could still be rolled back.
    rule(game, "PROCESS")
    told = flat(game["MORDOR"].last("results"))
    assert "The Ring was hidden in Eastfold" in told
    assert re.findall(r"Rohan brings it to ([\w -]+)", told) == [
        "Mouths of Entwash",
        "Dead Marshes",
        "Udun",
        "Barad-Dur",
    ]


def test_conditional_ring_orders_run_with_the_moves(judge):
    game = game_with_the_ring_in(judge, MORDOR, "FRC")
    letter = """\
SA Shire-Forochel
IF I find the Ring THEN SA Shire takes the Ring

YAVIE
IF I have the Ring THEN SA Shire gives the Ring to Imladris
"""
    assert "if you find the Ring" in flat(game.order(ARNOR=letter)["ARNOR"])
    game.run()
    assert game.export()["phase"] == "Quelle 3001"
    assert game.export()["ring"] == {"at": "IML", "state": "carried", "power": "ARNOR"}
    assert "Ring" not in game["MORDOR"].last("results").text

    results = game.run(ARNOR="DA Imladris-Hollin\n\nCOIRE\nDA Imladris puts on the Ring")
    assert "DA Hollin puts on the Ring" in results.text
    assert "the price of putting on the Ring" in flat(game.order(ARNOR="DA Hollin-Dunland")["ARNOR"])
    game.run()
    assert (game.export()["ring"]["at"], game.export()["ring"]["state"]) == ("HLN", "worn")


def test_the_gm_can_choose_who_recovers_the_ring_from_the_sea(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "LHU", settings="SET RING AT SEA ANY")
    game.run(ERIADOR="F Lhun-Ice Bay with the Ring")
    game.run(ERIADOR="F Ice Bay holds and drops the Ring")
    assert game.export()["ring"] == {"at": "ICE", "state": "lying"}
    game.run(ERIADOR="F Ice Bay holds, F Ice Bay takes the Ring")
    assert game.export()["ring"]["state"] == "carried"


def without_ids_and_keys(mail):
    """The seed's hash differs with the seed, and says nothing of it."""
    secret = r"[0-9a-f]{64}|(?<=judge\+)[\w.+-]+(?=@)"
    headers = [(name, re.sub(secret, "", str(value))) for name, value in mail.message.items()]
    ids = ("message-id", "in-reply-to", "references", "content-type")
    files = {name: re.sub(rb"UID:.*", b"", content) for name, content in mail.attachments.items()}
    bodies = [re.sub(secret, "", body) for body in (mail.whole_text, mail.html)]
    assert mail.html or mail.kind == "press"
    return mail.to, [each for each in headers if each[0].lower() not in ids], bodies, files


def play_third_age(game):
    """Eriador hunts the Ring, while the others pry in every way that they can."""
    prying = "SA Edoras takes the Ring\nDA West Emnet puts on the Ring\nSA Eastfold drops the Ring\nTake the Ring"
    game.run(
        ERIADOR="SA Shire takes the Ring, SA Shire-Bree", ROHAN=prying, MORDOR="SA Angmar-Arnor\nALWAYS TAKE THE RING"
    )
    game.run(ERIADOR="SA Evendim puts on the Ring, SA Bree holds", MORDOR="SA Arnor-Weathertop, DA Moria-Eregion")
    game["ROHAN"].send("TRY\nEriador: SA Bree takes the Ring, SA Bree puts on the Ring\nEND")
    game.run(
        ERIADOR="SA Bree holds (retreat: Shire)\nIF I have the Ring THEN drop the Ring",
        MORDOR="DA Eregion-Sarn Ford, SA Weathertop-Bree",
    )
    game.run(ERIADOR="SA Bree holds (retreat: Arnor)", MORDOR="DA Sarn Ford-Shire")


def play_mordor(game):
    plans = "YAVIE\nIF I have the Ring THEN SA Shire gives the Ring to Imladris"
    game.run(ARNOR=f"ALWAYS TAKE THE RING\nSA Shire-Forochel\n{plans}", ROHAN="SA Edoras H\nYAVIE\nPut on the Ring")
    game["ROHAN"].send("TRY\nArnor: DA Imladris puts on the Ring\nEND")
    game.run(ARNOR="DA Imladris-Hollin\nCOIRE\nDA Imladris drops the Ring", MORDOR="TA Barad-Dur puts on the Ring")


@pytest.mark.parametrize(
    ("variant", "script", "finder", "places"),
    [(THIRD_AGE, play_third_age, "ERIADOR", ("SHI", "DOR")), (MORDOR, play_mordor, "ARNOR", ("FRC", "DOR"))],
    ids=["third-age", "mordor"],
)
@pytest.mark.usefixtures("real_maps")
@pytest.mark.trial
def test_all_but_the_finder_get_the_same_mail_wherever_the_ring_is(open_judge, variant, script, finder, places):
    others, own, rings = [], [], []
    for place in places:
        judge = open_judge(judge="receipt_maps = true")
        game = game_with_the_ring_in(judge, variant, place)
        observer = judge.person("observer@example.net")
        observer.send("OBSERVE demo")
        script(game)
        for person in (game["MORDOR"], game["ROHAN"], observer):
            for command in ("STATUS", "MAP", "HISTORY", "SUMMARY", "RESEND", "MOVES\nHELP\nRULES\nDEADLINE"):
                person.send(f"GAME demo\n{command}")
        judge.person("stranger@example.net").write("Hi! Can I play?\nRULES demo")
        game["ROHAN"].send("PRESS TO Mordor\nHave you seen it?\nEND")
        game["MORDOR"].write("I have not.")
        game["ROHAN"].send("What can my army in Edoras do?\nSA Edoras holds", replying_to=game["ROHAN"].last("results"))
        judge.tick(game.deadline, hours=-1)
        game.let_the_deadline_pass()
        others.append([without_ids_and_keys(mail) for mail in judge.sent if mail.to not in (GM, game[finder].address)])
        own.append([mail.text for mail in game[finder].inbox if "carries the Ring" in mail.text])
        rings.append(game.export()["ring"]["at"])
    assert rings[0] != places[0]
    assert own[0]
    assert not own[1]
    assert len(others[0]) > 40
    told = "\n".join(text for _, _, (text, _), _ in others[0])
    for words in ("Welcome to", "What Rohan can order", "I have not.", "They are due by", "will be late", "<mailto:"):
        assert words in told
    assert {"demo-orders-rohan.png", "demo-position.png"} <= {name for *_, files in others[0] for name in files}
    for one, other in zip(*others, strict=True):
        assert one == other


def test_a_letter_of_secret_orders_leaves_no_trace_and_its_writer_is_warned(open_judge):
    told = []
    for letter in ("SA Shire takes the Ring", "Put on the Ring", "Hello"):
        game = game_with_the_ring_in(open_judge(), THIRD_AGE, "SHI")
        warned = "or you miss this turn" in flat(game.order(ERIADOR=letter)["ERIADOR"])
        game.hold("ERIADOR")
        rule(game, "PROCESS")
        told.append(game["ROHAN"].last("results").text)
        assert warned == (game.export()["ring"]["state"] == "carried") == ("takes" in letter)
    assert len(set(told)) == 1


def test_third_age_ends_at_the_next_run_when_the_gm_removes_the_ta(judge):
    game = game_with_the_ring_in(judge, THIRD_AGE, "BM")
    rule(game, "DELETE TA Barad-Dur\nPLACE Mordor *TA Gorgoroth")
    assert "Permit Rohan" in game.run(GONDOR="The Steward grants permission to Rohan").text
    game.run()
    summary = game["ROHAN"].send("SUMMARY").text
    assert re.search(r"Narië\n +Start +3008\nEriador +3 +3\n", summary)
    rule(game, "DELETE TA Gorgoroth")
    assert re.search(r"Narië +Cerimë\n +Start +3008 +3008\n", game.run().text)
    assert game.export()["winner"] == "GONDOR"
