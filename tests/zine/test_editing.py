from datetime import UTC, datetime

import pytest

from mailgm.club.zine.register import letters, variant_code
from tests.correspondence import GM
from tests.zine.readers import copies, publish, subscriber


def test_copy_prints_once(judge):
    copy = (
        "EDITORIAL\nWe are late again.\nEND\nArticle: 5 ways to lose Munich\nFirst, move out.\nEND\n"
        "LISTING\nRules for Diadokhi, 15 cents.\nEND\nLISTING\nThree games of Origins are open.\nEND"
    )
    first, second = publish(judge, copy)[GM].text, publish(judge)[GM].text
    for words in ("late again", "5 ways to lose Munich", "First, move out.", "Diadokhi", "Origins"):
        assert words in first and words not in second


def test_copy_can_be_corrected_and_withdrawn(judge):
    judge.gm.send("EDITORIAL\nWe are lat.\nEND\nARTICLE Italy\nAttack.\nEND\nARTICLE Turkey\nWait.\nEND")
    receipt = judge.gm.send("EDITORIAL\nWe are on time.\nEND\nARTICLE italy\nEND\nLISTING\nEND")
    assert "in place of the one" in receipt.text and "is withdrawn" in receipt.text and "It is empty" in receipt.text
    text = publish(judge)[GM].text
    assert "on time" in text and "Wait." in text and "We are lat." not in text and "Attack." not in text


def test_one_letter_publishes_one_issue_with_all_its_copy(judge):
    judge.gm.send("PUBLISH\nEDITORIAL\nAn afterthought.\nEND\nPUBLISH")
    assert "An afterthought." in copies(judge.sent)[GM].text


def test_a_letter_prints_only_if_the_gm_accepts_it(judge):
    judge.gm.send("EDITORIAL\nWrite to us.\nEND")
    ann = subscriber(judge)
    assert "as number 1" in ann.send("LETTER\nIs a convoy an attack?\nPUBLISH\nEND").text
    notice = judge.gm.last("notice")
    assert "ACCEPT 1" in notice.text and "> Is a convoy an attack?" in notice.text
    ann.send("LETTER\nThe GM is a fool.\nEND")
    assert "convoy" not in publish(judge)[GM].text

    assert judge.gm.write("ACCEPT 1\nACCEPT 2\nREJECT 2", replying_to=notice).kind == "receipt"
    text = publish(judge)[GM].text
    assert "Is a convoy an attack?\nPUBLISH\n\n    - Ann" in text
    assert "fool" not in text and ann.address not in text
    assert "printed in issue 2" in judge.gm.send("ACCEPT 1").text
    assert "no letter with that number" in judge.gm.send("ACCEPT 7").text


def test_one_reader_cant_bury_the_gm_in_letters(judge):
    assert "which is the limit" in subscriber(judge).send("LETTER\nAgain.\nEND\n" * 12).text
    assert sum(mail.kind == "notice" for mail in judge.gm.inbox) == 10


def test_a_proof_goes_to_the_gm_alone_and_uses_nothing_up(judge):
    judge.game().run(FRANCE="A Par-Bur")
    subscriber(judge).send("LETTER\nA question of rules.\nEND")
    before = len(judge.sent)
    receipt = judge.gm.send("EDITORIAL\nDraft.\nEND\nPROOF")
    assert {mail.to for mail in judge.sent[before:]} == {GM}
    assert "Draft." in receipt.text and "1, from Ann: A question of rules." in receipt.text
    proof, issue = judge.gm.last("notice"), publish(judge)[GM]
    attached = proof.attachments
    assert attached.pop("the-zine-1.pdf").startswith(b"%PDF")
    assert proof.subject == f"Proof of {issue.subject}" and attached == issue.attachments
    assert proof.text.partition("This is a proof")[0] == issue.text.partition("You get this copy")[0]


def test_only_the_zines_gms_edit_it(judge):
    game = judge.game()
    lines = [
        "EDITORIAL\nMine.\nEND",
        "ARTICLE Mine\nMine.\nEND",
        "LISTING\nMine.\nEND",
        "ACCEPT 1",
        "REJECT 1",
        "PROOF",
    ]
    lines += ["PUBLISH", "SET ISSUES daily", "TRADE a@example.net", "SAMPLE a@example.net", "NUMBER demo 1972A"]
    receipt = game["FRANCE"].send("\n".join(lines))
    assert receipt.text.count("Only the zine's gamesmasters can do that.") == len(lines)
    assert not copies(judge.sent + judge.tick(days=2))


def test_a_key_for_one_game_doesnt_publish_without_a_yes(judge):
    judge.game()
    assert judge.gm.write("PUBLISH", replying_to=judge.gm.last(game="demo")).kind == "confirm"
    assert not copies(judge.sent)


CHAT = [
    "Article 5 of our treaty says that Burgundy stays empty.",
    "ARTICLE 5 OF OUR TREATY SAYS NO",
    "Article V is void",
    "article three",
    "Article 2: no fleets in the Channel",
    "Article in the last issue was unfair to me",
    "Number one priority is Belgium",
    "Number 2 on my list in 1901 is Spain",
    "Trade Belgium for Holland",
    "Sample orders follow",
    "Issue is that Germany lies",
    "Letter from England came today",
    "Accept nothing from Italy",
    "Proof is in the pudding",
    "Publish and be damned",
    "Subscribe to that view at your peril",
]


def test_chat_that_begins_like_a_command_spoils_no_orders(judge):
    game = judge.game()
    for number, line in enumerate(CHAT):
        place = ("Bur", "Pic")[number % 2]
        receipt = game["FRANCE"].write(f"{line}\nA Par-{place}")
        assert receipt.kind == "receipt" and "Not done" not in receipt.text, line
        assert game.export()["orders"]["FRANCE"] == [f"A PAR - {place.upper()}"], line


def test_regular_issues_come_at_the_hour_and_stop_when_told(open_judge):
    judge = open_judge(judge='timezone = "America/New_York"')
    ann = subscriber(judge)
    receipt = judge.gm.send("SET ISSUES every 2 weeks on Friday at 18:00")
    assert "due on Friday 8 January 2027, 18:00 EST" in receipt.text
    assert not judge.tick(datetime(2027, 1, 8, 22, 59, tzinfo=UTC))
    assert copies(judge.tick(minutes=1))[ann.address].subject.endswith("No. 1")
    assert not judge.tick(days=13)
    assert copies(judge.tick(days=1))[ann.address].subject.endswith("No. 2")

    after_a_long_silence = copies(judge.tick(days=400))[ann.address]
    assert after_a_long_silence.subject == "The Zine, Vol. II, No. 3"
    assert "only when you say PUBLISH" in judge.gm.send("SET ISSUES OFF").text
    assert not judge.tick(days=60)
    assert "Write a schedule like this" in judge.gm.send("SET ISSUES when I feel like it").text


def test_monthly_issues_keep_their_day(judge):
    ann = subscriber(judge)
    assert "every month. The next is due on Thursday 4 February 2027" in judge.gm.send("SET ISSUES monthly").text
    receipt = judge.gm.send("SET ISSUES every month on the 31st at 09:00 UTC")
    assert "every month on day 31 at 09:00 UTC" in receipt.text
    for month, day in ((1, 31), (2, 28), (3, 31)):
        assert not judge.tick(datetime(2027, month, day, 8, 59, tzinfo=UTC))
        assert copies(judge.tick(minutes=1))[ann.address].subject.endswith(f"No. {month}")


def test_an_issue_due_at_a_deadline_prints_that_turn(judge):
    game = judge.game(settings="SET DEADLINE 8 January 2027 18:00")
    judge.gm.send("SET ISSUES every Friday at 18:00")
    game.order(FRANCE="A Par-Bur")
    game.hold()
    assert "A Paris-Burgundy" in copies(judge.tick(game.deadline))[GM].text


def test_games_are_numbered_as_they_start(judge):
    judge.gm.send("CREATE waiting standard")
    judge.game(name="one")
    judge.game("mordor", "ring")
    judge.game(name="two")
    register = publish(judge)[GM].text.rpartition("The register of games")[2]
    rows = [line.split()[:2] for line in register.splitlines() if line.startswith("2027")]
    assert rows == [["2027A*", "one"], ["2027B*", "two"], [f"2027A{variant_code('mordor')}*", "ring"]]
    assert "This zine's own number" in register

    assert "The number of two is 1972Q." in judge.gm.send("number two 1972Q").text
    assert "Another game has that number" in judge.gm.send("NUMBER one 1972Q").text
    assert "no game called three" in judge.gm.send("NUMBER three 1972R").text
    assert "\n1972Q  " in publish(judge)[GM].text
    assert "2027B (this zine's own)" in judge.gm.send("NUMBER two OFF").text


@pytest.mark.parametrize(("serial", "written"), [(1, "A"), (26, "Z"), (27, "AA"), (52, "AZ"), (703, "AAA")])
def test_the_letters_never_run_out(serial, written):
    assert letters(serial) == written


def test_the_shipped_variants_have_codes_of_their_own(judge):
    variants = judge.services.library.folders
    assert len(set(map(variant_code, variants))) == len(variants)


def test_a_title_may_begin_with_a_number_in_words(judge):
    titles = ["I Was a Teenage Turk", "One of those days", "Three in a row"]
    issue = publish(judge, "".join(f"ARTICLE {title}\nText.\nEND\n" for title in titles))[GM]
    assert all(f". {title}\n====" in issue.text for title in titles)


def test_a_players_article_is_refused_whole(judge):
    game = judge.game()
    receipt = game["FRANCE"].send("ARTICLE The best opening\nA Par-Bur\nEND")
    assert "between a line LETTER and a line END" in receipt.text
    assert not game.export()["orders"]


def test_a_block_may_end_with_its_own_name(judge):
    receipt = judge.gm.send("EDITORIAL\nHello.\nEND EDITORIAL\nARTICLE Italy\nAttack.\nEND ARTICLE")
    assert "Your editorial will print" in receipt.text and '"Italy" will print' in receipt.text
