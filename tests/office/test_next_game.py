from django.test import Client

from draws.tasks import send_results
from lottery.lifecycle.setup import DETAILS
from lottery.weeks.models import Lottery
from office.lotteries.next_game import SETTINGS
from public_site.mail.models import Subscription
from tests.public_site.mail.test_subscriptions import ask, link_in, subscribe
from tests.support.lotteries import Game, ok, refused
from tests.support.orders import TRANSFER_TO, Shop

CARRIED = {"RuleSet", "Subscription", "LotteryLogo", *(model.__name__ for model in SETTINGS)}
LEFT = {
    "It is that game's own record": "Lottery Week Activity JournalEntry TurnedCard Sale Order"
    " AuditResult BuyerCount Month Restoration Report",
    "Each game accounts for its own money": "Posting Line Total CashUp Deposit Entry"
    " Reconciliation PaymentName Lead BookItem",
    "A new game has a new deck, and counts its paper afresh": "DeckRecord Roll",
    "Pretend payments are for the sample lottery alone": "CardAccount",
    "A buyer agreed to be charged for one game alone": "Renewal",
    "A till code lets a volunteer into one game": "Membership Link",
}
KEPT_FIELDS = {*DETAILS, "organisation", "currency_code", "minor_digits", "time_zone", "preset"}
KEPT_FIELDS |= {"schedule_json", "takes_orders", "logo_version"}
OWN_FIELDS = {"id", "slug", "previous", "carried_in", "status", "suspended_because", "next_ticket"}
OWN_FIELDS |= {"events", "head", "created_at", "practice_of", "practice_ends_at", "first_game"}


def test_all_that_hangs_off_a_lottery_is_carried_or_left_on_purpose():
    links = [f for f in Lottery._meta.get_fields(include_hidden=True) if not f.concrete]
    left = " ".join(LEFT.values()).split()
    assert {link.related_model.__name__ for link in links} == {*CARRIED, *left}
    assert {field.name for field in Lottery._meta.concrete_fields} == KEPT_FIELDS | OWN_FIELDS


def test_the_next_game_keeps_orders_limits_the_licence_and_subscribers(
    game, shop, smtp, manager, clock
):
    subscribe(game, smtp)
    ask(game, "slow@example.org")
    slow = link_in(smtp.deliver()[-1])
    terms = shop.set(week_limit="15.00", month_limit="15.00")
    shop.confirm(shop.order())
    ok(game.post("licence", {"expires_on": "2099-01-01", "prize_limit": "900.00"}))
    ending = {"must_go_week": 5, "miss_prize": "5.00"}
    ok(game.post("amendments", {"from_week": 2, "rules": ending, "reason": "Ending"}), 201)
    game.play_week("7H")
    game.play_week("AS")
    ok(game.post("next-game", {"slug": "again"}), 201)
    again = Game(manager, "again")

    old, new = game.lottery, again.lottery
    assert [name for name in KEPT_FIELDS if getattr(old, name) != getattr(new, name)] == []
    assert new.latest_week().rules == old.rule_set_for(1).rules
    assert again.get("order-settings") == terms
    assert terms["transfer_to"] == TRANSFER_TO
    assert again.get("licence")["prize_limit"] == "900.00"
    refused(Shop(again).try_order(), "over_limit")

    assert new.subscriptions.count() == 1
    Client().post(slow)
    again.play_week("2H")
    clock.advance(minutes=1)
    send_results()
    mails = [mail for mail in smtp.deliver() if "/l/again/" in (mail["List-Unsubscribe"] or "")]
    assert sorted(mail["To"] for mail in mails) == ["pat@example.org", "slow@example.org"]
    token = old.subscriptions.get(email="pat@example.org").token
    Client().post(f"/l/legion/unsubscribe/{token}/")
    assert {each.email for each in Subscription.objects.all()} == {"slow@example.org"}
