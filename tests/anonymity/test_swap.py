"""Ann and Ben swap France and Turkey, and nothing that anyone else can get from the judge changes."""

from types import SimpleNamespace

import pytest

from mailgm.club.commands.spec import Who
from mailgm.club.commands.table import COMMANDS
from tests.anonymity.masquerade import SEATS, person, shown, start

SWAPPED = {**SEATS, "FRANCE": "Ben", "TURKEY": "Ann"}
PROBES = [
    *(f"PRESS TO {whom}\nWho are you?\nENDPRESS" for whom in ("Ann", "ben@example.net", "France", "F", "Ann, Turkey")),
    "DECOY France\nSTATUS\nORDERS\nMAP\nSET DRAW",
    "DECOY Turkey\nA Con-Bul\nCLEAR",
    "BECOME France\nORDERS",
    "SIGNON Fdemo guess\nSTATUS",
    "SEAT France ann@example.net\nEJECT France\nPROMOTE ann@example.net",
    "TRY\nA Par-Bur\nEND",
    "DECOY France\nMOVES\nMOVES Burgundy\nHELP\nA Bur-Mun",
    "Who is playing France? What can France's army in Burgundy do?",
    "HISTORY NJUDGE\nLIST demo\nISSUE 1",
    "SET ADDRESS ann@example.net",
]


def every_command():
    """Each one bare, whoever adds it, and then with the arguments that might tell."""
    listed = [spec for spec in COMMANDS.values() if spec.usage and spec.keywords != "RESIGN"]
    bare = {spec: spec.keywords + "\nWords\nEND" * ("..." in spec.usage) for spec in listed}
    open_to_all = [text for spec, text in bare.items() if spec.who in (Who.ANYONE, Who.PLAYER)]
    return [*PROBES, "\n".join(text for text in bare.values() if text not in open_to_all), *open_to_all]


@pytest.fixture
def unchanged(open_judge):
    """Plays the story both ways, compares all that the others were sent, and returns that as one text."""

    def compare(story, but=("Ann", "Ben"), **options):
        seen, parties = [], {"gm@example.org", *(f"{name.lower()}@example.net" for name in but)}
        for seats in (SEATS, SWAPPED):
            judge = open_judge(**{**options, "judge": f"receipt_maps = true\n{options.get('judge', '')}"})
            game = start(judge, seats)
            begun = len(judge.sent)
            story(game)
            seen.append([(mail.to, shown(mail)) for mail in judge.sent[begun:] if mail.to not in parties])
        one, other = (sorted(mails, key=lambda mail: mail[0]) for mails in seen)
        for first, second in zip(one, other, strict=True):
            assert first == second
        return "\n".join(mail[1] for _, mail in one)

    return compare


def test_the_comparison_sees_a_leak(unchanged):
    with pytest.raises(AssertionError):
        unchanged(lambda game: game["FRANCE"].send("BROADCAST\nI am France\nENDPRESS"))


def test_the_opening_notices(open_judge):
    def notices(seats):
        mails = [mail for mail in start(open_judge(), seats)["ITALY"].inbox if mail.kind == "notice"]
        return sorted(repr(shown(mail)).replace(f"notice {n} of", "") for n, mail in enumerate(mails, 1))

    assert notices(SEATS) == notices(SWAPPED)


@pytest.mark.parametrize("asker", ["Gus", "Zed"])
@pytest.mark.trial
def test_every_command_of_a_player_and_of_an_outsider(unchanged, asker):
    def story(game):
        game.run(FRANCE="A Par-Bur\nA Mun-Ruh", TURKEY="A Con-Bul")
        game.gm.send("PUBLISH")
        game.order(FRANCE="A Bur-Bel\nSET WAIT\nSET DRAW")
        with pytest.MonkeyPatch.context() as patch:
            # A practice game's name, seed and power are drawn by chance, and must be the same both ways.
            patch.setattr("mailgm.club.games.practice._free_name", lambda transaction: "practice-000001")
            patch.setattr("mailgm.club.games.setup.secrets", SimpleNamespace(token_hex=lambda size: "0" * 2 * size))
            patch.setattr("mailgm.club.commands.player.practice.secrets", SimpleNamespace(choice=min))
            for text in every_command():
                person(game.judge, asker).send(f"GAME demo\n{text}")

    assert "A Paris-Burgundy" in unchanged(story)


def test_press(unchanged):
    def story(game):
        for name in ("Ann", "Ben"):
            opening = ("PRESS", "PRESS AS France", "PRESS GREY", "PRESS TO Gus", "BROADCAST", "BROADCAST AS Turkey")
            person(game.judge, name).send("\n".join(f"{line}\n{name} says {line}\nENDPRESS" for line in opening))
        game.run()

    assert unchanged(story).count("Ann says PRESS AS France") == 5


@pytest.mark.trial
def test_reminders_missed_moves_and_a_standby_who_takes_over(unchanged):
    def story(game):
        judge = game.judge
        person(judge, "Obi").send("OBSERVE demo")
        person(judge, "Zed").send("STANDBY demo")
        game.run()
        for _ in range(2):
            game.hold("FRANCE", "ITALY")
            judge.tick(game.deadline, hours=-1)
            game.hold("FRANCE")
            person(judge, "Zed").send("A Par-Pic")
            game.let_the_deadline_pass()
        for name in ("Gus", "Obi", "Zed"):
            person(judge, name).send(
                "STATUS\nSUMMARY\nHISTORY\nLIST\nOPENINGS\nRATINGS\nPRESS TO Ann, Ben\nHi\nENDPRESS"
            )
        assert game.export()["players"]["FRANCE"] == "zed@example.net"

    told = unchanged(story)
    assert "FRANCE: NMR" in told
    assert "are still wanted" in told


def test_a_resignation_and_a_poll(unchanged):
    def story(game):
        game.gm.send("POLL Shall we slow down?")
        game.order(FRANCE="VOTE YES", TURKEY="VOTE NO")
        game["FRANCE"].send("RESIGN")
        del game.players["FRANCE"]
        game.run()
        game["ITALY"].send("STATUS\nSUMMARY\nOPENINGS\nPRESS TO Ann\nStill there?\nENDPRESS")

    assert "has resigned" in unchanged(story)


@pytest.mark.trial
def test_an_absence_that_moves_a_winter_deadline(unchanged):
    def story(game):
        person(game.judge, "Ann").send("SET ABSENCE 5 January 2027 TO 8 January 2027")
        game.run()
        game.run(FRANCE="A Mar-Spa")

    assert "The deadline for Winter 1901" in unchanged(story)


@pytest.mark.trial
def test_a_player_dropped_from_the_whole_zine(unchanged):
    def story(game):
        seats = (f"SEAT {power} {name.lower()}@example.net" for power, name in SEATS.items())
        game.gm.send("\n".join(["CREATE open standard", *seats, "START", "PAUSE"]))
        game.run()
        for _ in range(2):
            game.hold("FRANCE")
            game.let_the_deadline_pass()

    def same_seed(game):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("mailgm.club.games.particulars.seed_hash", lambda game: "the hash")
            story(game)

    assert "is dropped" in unchanged(same_seed, judge="drop_from_all_games = true")


def test_the_order_in_which_mail_goes_out(open_judge):
    def recipients(seats):
        game = start(open_judge(), seats)
        game.judge.tick(game.deadline, hours=-1)
        game["ITALY"].send("BROADCAST\nWho hears this first?\nENDPRESS")
        return [(mail.kind, mail.to) for mail in game.judge.sent]

    assert recipients(SEATS) == recipients(SWAPPED)


def test_votes_show_nothing_until_the_last_one_ends_the_game(unchanged):
    assert "You vote for" in unchanged(lambda game: game.order(**dict.fromkeys(list(SEATS)[1:], "SET DRAW")))


def test_negotiating_by_reply(unchanged):
    def story(game):
        ann, ben, gus = (person(game.judge, name) for name in ("Ann", "Ben", "Gus"))
        ann.send("PRESS TO Gus, Ben AS France\nI am France.\nENDPRESS")
        gus.write("Prove it.", replying_to=gus.last("press"))
        for writer in (ann, ben):
            writer.write("I will play A Par-Bur, you will see.", replying_to=writer.last("press"))
            question = writer.write("My moves, honestly\nA Par-Bur\nA Con-Bul", replying_to=writer.last("press"))
            writer.write("SEND", replying_to=question)
        game.gm.send("EJECT France")
        gus.write("Still there?", replying_to=gus.last("press"))
        person(game.judge, "Eve").send("BROADCAST GREY\nGuess who.\nENDPRESS")
        gus.write("ALL\nNo idea.", replying_to=gus.last("press"))

    told = unchanged(story)
    assert "Press from France to Gus and Ben:\n\nMy moves, honestly" in told
    assert "Broadcast from Gus:\n\nNo idea." in told


def test_the_writer_of_a_reply_can_show_nothing_of_their_seat(unchanged):
    def story(game):
        ann = person(game.judge, "Ann")
        person(game.judge, "Gus").send("PRESS TO Ann\nWho are you?\nENDPRESS")
        for text in ("No one.", "Look\nA Par-Bur\nA Con-Bul"):
            ann.write(text, replying_to=ann.last("press"))
        ann.write("SEND")

    assert "SEND passes this to Gus" in unchanged(story, but=())


@pytest.mark.trial
def test_a_strangers_welcome_and_the_word_that_results_are_late(unchanged):
    def story(game):
        game.run()
        for number, text in enumerate(["Hi! Can I play?", "HELP", "RULES demo", "GAME demo\nMOVES\nHELP"]):
            person(game.judge, f"New{number}").write(text)
        game.hold("FRANCE")
        game.judge.tick(game.deadline)

    told = unchanged(story)
    assert told.count("Welcome to The Zine!") == 4
    assert "will be late" in told
