"""A decoy's offers, and what follows from them, can't be told from a real player's."""

from tests.anonymity.masquerade import start


def test_a_decoys_offer_its_reminder_and_undo_look_real(judge):
    game = start(judge)
    france, italy = game["FRANCE"], game["ITALY"]
    real = france.write("A Par-Bur", subject="F Bre-MAO")
    assert real.text.startswith("Did you mean F Brest-Mid-Atlantic Ocean?")
    assert italy.write("DECOY France\nA Par-Bur", subject="F Bre-MAO").text == real.text

    judge.tick(game.deadline, hours=-1)
    assert "Did you mean" in france.last("reminder").text
    assert italy.last("reminder").text == france.last("reminder").text
    assert italy.write("YES\nA Par-Pic").text == france.write("YES\nA Par-Pic").text
    assert game.export()["orders"] == {"FRANCE": ["F BRE - MAO", "A PAR - PIC"]}
    assert france.write("UNDO").text == italy.write("DECOY France\nUNDO\nA Par-Bur").text
