from decimal import Decimal

from mailgm.club import accounts
from tests.accounts.price_lists import BLOOD_AND_IRON, THANGORODRIM, balance, eliminate_italy, lines, miss

FEE, DEPOSIT = ("$0.00", "Fee for demo (a first game)"), ("-$1.00", "Deposit for demo")
REFUNDED, FORFEITED = ("$1.00", "Deposit for demo refunded"), ("$0.00", "Deposit for demo forfeited")


def test_accounts_are_off_by_default(judge):
    assert "keeps no accounts" in judge.game()["FRANCE"].send("ACCOUNT").text
    assert "Not done" in judge.gm.send("CREDIT france@example.net $1").text


def test_thangorodrims_fees_go_by_membership_and_by_games_in_progress(open_judge):
    judge = open_judge(more=THANGORODRIM)
    judge.gm.send("MEMBER france@example.net ifw\nMEMBER italy@example.net NFFF\nMEMBER turkey@example.net IFW")
    assert "Say IFW or NFFF, or NONE" in judge.gm.send("MEMBER turkey@example.net none\nMEMBER a@example.net X").text
    game = judge.game(name="one")
    judge.game(name="two")
    judge.gm.send("GAME one\nTERMINATE")
    judge.game(name="three")
    assert [amount for amount, _ in lines(game["FRANCE"])] == ["-$2.25", "-$1.25", "-$2.25"]
    assert [amount for amount, _ in lines(game["ITALY"])] == ["-$2.50", "-$1.50", "-$2.50"]
    assert [amount for amount, _ in lines(game["TURKEY"])] == ["-$3.00", "-$2.00", "-$3.00"]
    assert "You owe $5.75." in game["FRANCE"].send("ACCOUNT").text


def test_a_first_game_can_be_once_only(open_judge):
    judge = open_judge(more='[accounts]\nfurther_game = "50c"\nfirst_game_once = true\n')
    judge.game(name="one")
    judge.gm.send("TERMINATE")
    assert balance(judge.game(name="two")["FRANCE"]) == Decimal("-0.50")


def test_blood_and_irons_fees_and_its_demonstration_game(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    games = [judge.game(name=name) for name in ("demo", "second", "demonstration")]
    assert [amount for amount, _ in lines(games[0]["FRANCE"])] == ["$0.00", "-$1.00", "-$0.50", "-$1.00", "-$2.00"]
    assert "You owe $4.50. The zine holds $2.00 of yours" in games[0]["FRANCE"].send("ACCOUNT").text


def test_players_must_subscribe(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    judge.gm.send("CREATE one standard\nCREATE demonstration standard\nTRADE ben@example.net\nSAMPLE ann@example.net")
    ann, ben = judge.person("ann@example.net"), judge.person("ben@example.net")
    assert "Players must subscribe. The zine costs $0.15 an issue or $1.00 for 8 issues." in ann.send("JOIN one").text
    assert "You have joined one" in ann.send("SUBSCRIBE\nJOIN one").text
    assert "You have joined one" in ben.send("JOIN one").text
    assert "You have joined" in judge.person("cleo@example.net").send("JOIN demonstration").text
    with judge.services.transaction(judge.now) as transaction:
        assert "a deposit of $1.00" in accounts.cost_to_play(
            transaction, transaction.game_named("one"), transaction.person(ann.address)
        )


def test_each_way_of_leaving_a_game(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    game = judge.game()
    eliminate_italy(game)
    assert lines(game["ITALY"]) == [FEE, DEPOSIT, REFUNDED]
    game["ITALY"].send("RESIGN")
    game["FRANCE"].send("RESIGN")
    judge.gm.send("EJECT Turkey")
    assert lines(game["RUSSIA"]) == [FEE, DEPOSIT]
    judge.gm.send("TERMINATE")
    judge.tick(days=8)
    assert lines(game["FRANCE"]) == [FEE, DEPOSIT, FORFEITED]
    assert [lines(game[power]) for power in ("ITALY", "TURKEY", "RUSSIA")] == [[FEE, DEPOSIT, REFUNDED]] * 3


def dropped_for_a_standby(judge):
    game, standby = judge.game(), judge.person("standby@example.net")
    standby.send("STANDBY demo")
    miss(game, "FRANCE")
    miss(game, "FRANCE")
    return game, standby


def test_a_rollback_puts_a_drop_right_with_further_lines(open_judge):
    game, standby = dropped_for_a_standby(open_judge(more=BLOOD_AND_IRON))
    assert lines(game["FRANCE"]) == [FEE, DEPOSIT, FORFEITED]
    assert lines(standby) == [("$0.00", "Fee for demo (a standby)"), DEPOSIT]
    game.gm.send("ROLLBACK")
    assert lines(game["FRANCE"]) == [FEE, DEPOSIT, FORFEITED, ("$0.00", "Deposit for demo held again")]
    assert lines(standby)[1:] == [DEPOSIT, REFUNDED]
    game.gm.send("TERMINATE")
    assert (balance(game["FRANCE"]), balance(standby)) == (0, 0)


def test_a_standbys_resignation_is_not_laid_on_the_player_whose_drop_is_undone(open_judge):
    game, standby = dropped_for_a_standby(open_judge(more=BLOOD_AND_IRON))
    standby.send("RESIGN")
    game.gm.send("ROLLBACK")
    assert lines(game["FRANCE"])[-1] == REFUNDED


def test_a_player_dropped_from_all_games_forfeits_every_deposit(open_judge):
    judge = open_judge(judge="drop_from_all_games = true", more=BLOOD_AND_IRON)
    judge.game(name="other")
    game, _ = dropped_for_a_standby(judge)
    assert {words for _, words in lines(game["FRANCE"])[-2:]} == {FORFEITED[1], "Deposit for other forfeited"}


def test_an_anonymous_games_accounts_are_all_alike_until_it_ends(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    game, standby = judge.game("anonymity"), judge.person("standby@example.net")
    standby.send("STANDBY demo")
    game["FRANCE"].send("RESIGN")
    eliminate_italy(game)
    assert [lines(game[power]) for power in ("FRANCE", "ITALY", "TURKEY")] == [[FEE, DEPOSIT]] * 3
    assert lines(standby) == []
    judge.gm.send("TERMINATE")
    assert [lines(each)[-1] for each in (game["FRANCE"], game["ITALY"], standby)] == [FORFEITED, REFUNDED, REFUNDED]


def test_a_game_begun_before_the_accounts_stays_free(judge, open_judge):
    game = judge.game()
    judge.services.config = judge.services.config.model_copy(
        update={"accounts": open_judge(more=THANGORODRIM).services.config.accounts}
    )
    game.run()
    assert "You owe nothing" in game["FRANCE"].send("ACCOUNT").text


def test_credits_and_who_may_give_or_see_them(open_judge):
    judge = open_judge(more=THANGORODRIM)
    ann, ben = judge.person("ann@example.net"), judge.person("ben@example.net")
    assert "new here" in judge.gm.send("CREDIT ann@example.net 2,25").text
    assert "credited $2.25" in ann.last("notice").text
    receipt = judge.gm.send(
        "CREDIT ann@example.net -50¢ for issue 0\nCREDIT ann@example.net £1\nCREDIT ann@example.net 1,000\n"
        "CREDIT ann@example.net\nCREDIT ann@example.net 0"
    )
    assert receipt.text.count("Not done") == 4 and "the balance is now $1.75" in receipt.text
    assert ben.send("CREDIT ben@example.net $9\nACCOUNT ann@example.net").text.count("Only the zine's") == 2
    assert lines(ann) == [("$2.25", "Received"), ("-$0.50", "Charged for issue 0")]
    assert "$1.75 in credit" in judge.gm.send("ACCOUNT ann@example.net").text
    judge.gm.send("CREDIT ann@example.net 10c\n" * 60)
    assert (lines(ann)[0], balance(ann)) == (("$2.75", "Brought forward"), Decimal("7.75"))


def test_a_player_of_several_countries_pays_once(open_judge):
    game = open_judge(more=BLOOD_AND_IRON).game("three-player")
    assert lines(game["ENGLAND"]) == [FEE, DEPOSIT]
