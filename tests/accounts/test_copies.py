from decimal import Decimal

from sqlalchemy import event

from mailgm.club import accounts
from mailgm.store.zine import Subscription
from tests.accounts.price_lists import BLOOD_AND_IRON, THANGORODRIM, balance, lines


def subscriber(judge, address, paid=None):
    person = judge.person(address)
    person.send("SUBSCRIBE")
    if paid:
        judge.gm.send(f"CREDIT {address} {paid}")
    return person


def publish(judge, times=1):
    for _ in range(times):
        assert "Not done" not in judge.gm.send("EDITORIAL\nNews.\nEND\nPUBLISH").text


def issues(person):
    return [" ".join(mail.text.split()) for mail in person.inbox if mail.kind == "issue"]


def test_eight_issues_for_a_dollar_or_fifteen_cents_each(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    paid = {"ann": "$1", "ben": "50¢", "cleo": "1.15", "dev": None}
    ann, ben, cleo, dev = (subscriber(judge, f"{name}@example.net", amount) for name, amount in paid.items())
    assert "$1.00 for 8 issues. You owe nothing. Issues come once" in dev.last("receipt").text
    judge.gm.send("TRADE trader@example.net")
    publish(judge, 10)
    assert [len(issues(each)) for each in (ann, ben, cleo, dev, judge.person("trader@example.net"))] == [8, 3, 9, 0, 10]
    assert "paid for 7 more issues." in issues(ann)[0] and "your subscription ends here" in issues(ann)[-1]
    assert [balance(each) for each in (ann, ben, cleo)] == [0, Decimal("0.05"), 0]
    judge.gm.send("CREDIT ben@example.net 10c")
    publish(judge)
    assert (len(issues(ben)), balance(ben)) == (4, 0)


def test_a_price_that_does_not_divide_comes_out_exact(open_judge):
    judge = open_judge(more='[accounts]\ncurrency = "£"\nbundle = { issues = 3, price = "£1" }\n')
    ann = subscriber(judge, "ann@example.net", "100p")
    publish(judge, 4)
    assert [amount for amount, _ in lines(ann)] == ["£1.00", "-£1.00", "£0.00", "£0.00"]


def test_two_dollars_a_year(open_judge):
    judge = open_judge(more=THANGORODRIM)
    ann, ben = subscriber(judge, "ann@example.net", "$2"), subscriber(judge, "ben@example.net", "$4")
    for days in (364, 2, 0):
        publish(judge)
        judge.tick(days=days)
    assert (len(issues(ann)), len(issues(ben)), balance(ann), balance(ben)) == (2, 3, 0, 0)
    assert "paid until 4 January 2028." in issues(ann)[1] and "paid until 5 January 2029." in issues(ben)[2]


def test_a_player_who_must_subscribe_runs_into_debt_and_a_demonstration_is_paid_for(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    game = judge.game(name="demonstration")
    game["FRANCE"].send("SUBSCRIBE")
    game["ITALY"].send("SUBSCRIBE demonstration")
    publish(judge)
    assert "for as long as you play. You owe $2.15." in issues(game["FRANCE"])[0]
    assert balance(game["ITALY"]) == -2 and "Your game fee covers" in issues(game["ITALY"])[0]


def test_an_issue_is_charged_once(open_judge):
    judge = open_judge(more=BLOOD_AND_IRON)
    ann = subscriber(judge, "ann@example.net", "15c")
    with judge.services.transaction(judge.now) as transaction:
        subscription = transaction.session.get_one(Subscription, 1)
        assert [accounts.take_copy(transaction, subscription, number).sent for number in (1, 1, 2)] == [
            True,
            True,
            False,
        ]
    assert balance(ann) == 0


def test_a_free_copy_asks_nothing_of_the_database(judge):
    asked = []
    with judge.services.transaction(judge.now) as transaction:
        event.listen(transaction.session.connection(), "before_cursor_execute", lambda *given: asked.append(given[2]))
        assert accounts.take_copy(transaction, Subscription(person_id=1), 1).sent
    assert asked == []
