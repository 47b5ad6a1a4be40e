from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import transaction
from django.db.models import F

from draws.schedule.changes import resume_lottery, suspend_lottery
from lottery import clock as database_clock
from office.recovery.services import hold_after_restore
from tests.public_site.mine.test_playing_again import my_link, results
from tests.support.lotteries import PRICES, WITNESSES, ok, refused, start_game
from tests.support.mail import text_of
from tests.support.orders import EMAIL
from tests.support.people import ApiClient
from tests.support.stripe.account import CHALLENGED
from tests.support.stripe.fixtures import CardShop
from tickets.cards import books, checkout
from tickets.cards.models import CardAccount
from tickets.renewals import entering
from tickets.renewals.models import Renewal
from tickets.tasks import issue_queued_orders, renew_weekly_entries

pytestmark = pytest.mark.usefixtures("no_suspense")


def scheduled_game(manager, **options):
    today = database_clock.now().date()
    friday = today + timedelta(days=(4 - today.weekday()) % 7 + 7)
    schedule = {"repeat": "weekly", "first_day": friday.isoformat(), "time": "20:00"}
    return start_game(manager, schedule=schedule, **options)


class Club(CardShop):
    """A card shop with weekly entries, and the mail that they send."""

    def __init__(self, game, stripe, smtp):
        super().__init__(game, stripe)
        self.smtp, self.cards = smtp, iter(["2H", "3H", "4H", "5H", "6H", "7H"])

    def join(self, *card, **changes):
        self.pay(self.checkout(weekly=True, **changes), *card)
        self.work()
        return Renewal.objects.latest("pk")

    def work(self):
        """What the worker would do in the next few minutes."""
        for _ in range(2):
            self.sweep()
            Renewal.objects.update(look_at=F("look_at") - timedelta(minutes=5))
            renew_weekly_entries()

    def next_week(self, card=None):
        self.game.play_week(card or next(self.cards), tickets=1)
        self.mail()

    def mail(self):
        """What has come since the last call, as subject and text."""
        mails, self.smtp.received = self.smtp.deliver(), []
        return {mail["Subject"].partition(": ")[2]: text_of(mail) for mail in mails}

    def charged(self):
        return [each["amount"] for each in self.stripe.all("payment_intent", status="succeeded")]

    def weeks_held(self):
        online = self.game.lottery.sales.sold().filter(channel="online").order_by("pk")
        return list(online.values_list("week__number", flat=True))

    def amend(self, **rules):
        change = {"from_week": self.game.get()["week"] + 1, "reason": "Sample"}
        ok(self.game.post("amendments", change | {"rules": rules}), 201)


@pytest.fixture
def club_with(manager, stripe, smtp, monkeypatch):
    monkeypatch.setattr(entering, "FIRST_CALL", timedelta())
    monkeypatch.setattr("tickets.renewals.sweep.FIRST_CALL", timedelta())
    yield lambda **options: Club(scheduled_game(manager, **options), stripe, smtp)
    call_command("audit")


@pytest.fixture
def club(club_with):
    return club_with()


def change(renewal, **body):
    return ApiClient().post(f"/api/v1/lotteries/legion/weekly/{renewal.token}/", body)


def test_a_week_is_charged_once_and_only_while_it_is_on_sale(club, manager, client):
    game, renewal = club.game, club.join()
    assert "4242" in club.mail()["you are playing every week"]
    game.step("close")
    club.work()
    assert club.charged() == [1000]
    game.turn("2H")
    suspend_lottery(lottery=game.lottery, reason="Snow", by=manager.actor)
    club.work()
    assert club.charged() == [1000]
    resume_lottery(lottery=game.lottery, by=manager.actor)
    club.work()
    receipt = club.mail()["your tickets for week 2"]
    assert renewal.url in receipt
    assert "/again/" not in receipt
    assert entering.key_for(renewal, 2) in club.stripe.replies

    game.step("skip", reason="Snow")
    club.work()
    game.step("close")
    game.step(
        "postpone",
        until=(database_clock.now() + timedelta(days=40)).isoformat(),
        keep_selling=True,
        reason="Snow",
    )
    club.work()
    client.get(f"{renewal.path}?stop&pause")
    assert (club.charged(), club.weeks_held()) == ([1000] * 2, [1, 2])
    assert game.get("weekly-entries")["results"][0]["state"] == "active"


@pytest.mark.slow
def test_it_pauses_resumes_and_stops_in_one_tap_and_nobody_is_chased(club, client, smtp):
    renewal = club.join(wants_results=True)
    assert renewal.path in client.get(my_link(smtp)).text
    client.post(renewal.path, {"pause": ""})
    club.next_week()
    club.work()
    assert club.mail() == {}
    assert "/order/" not in results(smtp)["pat"]
    client.post(renewal.path, {"resume": "1000"})
    club.work()
    assert "Stopped" in client.post(renewal.path, {"stop": ""}, follow=True).text
    club.work()
    assert club.stripe.objects[renewal.method_id]["customer"] is None
    refused(change(renewal, action="resume", amount="10.00"), "renewal_stopped")
    club.next_week()
    club.work()
    assert (club.mail(), club.weeks_held()) == ({}, [1, 2])
    assert "/again/" not in results(smtp)["pat"]


@pytest.mark.slow
def test_a_price_rise_waits_for_consent_and_a_fall_does_not(club):
    renewal = club.join()
    club.amend(prices=[PRICES[0], {"tickets": 3, "price": "9.00"}])
    club.next_week()
    club.work()
    club.amend(prices=PRICES)
    club.next_week()
    club.work()
    assert "now cost $10.00 a week, and you agreed to $9.00" in club.mail()["the price has gone up"]
    refused(change(renewal, action="resume", amount="9.00"), "stale")
    assert club.charged() == [1000, 900]
    ok(change(renewal, action="resume", amount="10.00"))
    club.work()
    assert club.charged() == [1000, 900, 1000]
    club.amend(prices=PRICES[:1])
    club.next_week()
    club.work()
    assert "no longer sold" in club.mail()["your weekly entry is paused"]


@pytest.mark.slow
def test_a_challenged_charge_says_how_to_pay_and_the_new_card_is_kept(club):
    renewal = club.join(CHALLENGED, True)
    club.next_week()
    club.work()
    order = club.game.lottery.orders.latest("pk")
    [text] = club.mail().values()
    assert all(part in text for part in ("Your bank wants", order.url, "Pay by: Fri"))
    club.work()
    assert (club.mail(), len(club.stripe.all("payment_intent"))) == ({}, 2)
    club.pay(club.checkout(order.reference))
    club.work()
    club.next_week()
    club.work()
    assert club.weeks_held() == [1, 2, 3]
    assert Renewal.objects.get().last4 == "4242"
    assert club.stripe.objects[renewal.method_id]["customer"] is None


@pytest.mark.slow
def test_three_missed_weeks_pause_it_and_the_mail_ends(club):
    club.stripe.failing_cards[club.join().method_id] = "card_declined"
    heard = []
    for _ in range(5):
        club.next_week()
        club.work()
        heard += club.mail()
    failures = [f"your weekly entry isn't in week {week}'s draw yet" for week in (2, 3, 4)]
    assert heard == [*failures, "your weekly entry is paused"]


@pytest.mark.parametrize(
    "fault",
    [
        "killed after it",
        *(
            pytest.param(how, marks=pytest.mark.slow)
            for how in ("drop", 500, "killed before the charge")
        ),
    ],
)
def test_a_fault_midway_ends_in_one_charge_and_its_tickets(club, monkeypatch, fault):
    club.join()
    club.next_week()
    if "killed" in str(fault):
        place = (entering, "charge_saved_card") if "before" in fault else (books, "receive")
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(*place, lambda *args, **kwargs: exit())
            renew_weekly_entries()
    else:
        club.stripe.fail(fault, on="POST /v1/payment_intents", times=1, after=True)
    club.work()
    club.work()
    assert (club.charged(), club.weeks_held()) == ([1000] * 2, [1, 2])
    assert list(club.mail()) == ["your tickets for week 2"]


def test_a_pause_withdraws_an_order_that_stripe_has_not_taken(club):
    renewal = club.join()
    club.next_week()
    club.stripe.fail(429, on="POST /v1/payment_intents")
    renew_weekly_entries()
    ok(change(renewal, action="pause"))
    club.stripe.faults.clear()
    club.work()
    assert club.charged() == [1000]


@contextmanager
def lost_in_a_restore():
    """Stripe keeps what is done in here, and the database doesn't."""
    backed_up_at = database_clock.now()
    point = transaction.savepoint()
    yield
    transaction.savepoint_rollback(point)
    hold_after_restore(backed_up_at=backed_up_at)


def test_a_restore_charges_nobody_twice_and_nobody_who_had_stopped(club, clock):
    club.join()
    leaver = club.join(email="sam@example.org")
    club.next_week()
    with lost_in_a_restore():
        ok(change(leaver, action="stop"))
        club.work()
    # Stripe has forgotten its idempotency keys by now.
    club.stripe.replies.clear()
    club.work()
    ok(club.game.post("catch-up", {"highest_ticket": "10", "weeks_finished": 1}))
    club.work()
    assert set(club.mail()) >= {"please check your weekly entry", "your tickets for week 2"}
    clock.advance(days=2)
    club.work()
    assert (club.charged(), club.weeks_held()) == ([1000] * 3, [1, 1, 2])
    assert not club.game.lottery.organisation.card_accounts.filter(leads__stray_in__isnull=False)
    club.next_week()
    club.work()
    assert club.weeks_held() == [1, 1, 2, 3]


@pytest.mark.slow
def test_it_plays_a_must_go_night_once_and_ends_with_the_lottery(club, clock, manager):
    game, renewal = club.game, club.join()
    club.amend(must_go_week=2)
    club.next_week()
    club.work()
    game.play_week("9H")
    club.work()
    game.turn("AS")
    ok(game.post("next-game", {"slug": "next"}), 201)
    club.mail()
    club.work()
    [text] = club.mail().values()
    assert "This lottery has ended" in text
    assert "/l/next/" not in text
    clock.advance(days=8)
    club.work()
    assert (club.mail(), club.charged()) == ({}, [1000] * 2)
    assert club.stripe.objects[renewal.method_id]["customer"] is None


@pytest.mark.slow
def test_limits_exclusion_erasure_and_disputes_each_prevent_the_charge(club, client, smtp, manager):
    for name in ("pat", "break", "erased", "dispute", "staff"):
        last = club.join(email=f"{name}@example.org")
    client.post(my_link(smtp), {"draw": "9"})
    ok(manager.api.post("/api/v1/exclusions/", {"contact": "break@example.org", "months": 6}), 201)
    person = {"contact": "erased@example.org"}
    assert ok(manager.api.post("/api/v1/personal-data/export/", person))["weekly_entries"]
    ok(manager.api.post("/api/v1/personal-data/erase/", person))
    manager.pages.post("/staff/legion/weekly/", {"stop": last.pk})
    club.next_week()
    club.stripe.dispute(club.stripe.all("payment_intent")[3]["id"])
    club.work()
    assert "pass the limit" in club.mail()["your weekly entry isn't in week 2's draw"]
    assert len(club.charged()) == 5
    kept = [bool(method["customer"]) for method in club.stripe.all("payment_method")]
    assert kept == [True, False, False, False, False]
    assert "Sample" in manager.pages.get("/staff/legion/weekly/?q=break").text


@pytest.mark.slow
def test_members_only_and_the_limit_for_each_person_hold(club_with, manager):
    member = {"number": "7", "name": "Pat Sample"}
    member_id = ok(manager.api.post("/api/v1/club-members/", member), 201)["id"]
    club = club_with(rules={"members_only": True, "tickets_per_person": 3})
    club.join(member="7")
    for week in (2, 3, 4):
        club.game.step("close")
        club.game.turn(next(club.cards), name="Pat Sample")
        if week == 3:
            club.game.sell(member="7")
        if week == 4:
            ok(manager.api.post(f"/api/v1/club-members/{member_id}/", {"is_paid_up": False}))
        club.work()
    assert club.weeks_held() == [1, 2]
    heard = club.mail()
    assert "for each person" in heard["your weekly entry isn't in week 3's draw"]
    assert "a member who can play" in heard["your weekly entry isn't in week 4's draw"]


@pytest.mark.slow
def test_signing_up_again_replaces_it_and_a_manager_can_switch_it_off(club, client, settings):
    refused(club.try_order(weekly=True, pay_by="bar"), "invalid", 400)
    club.join()
    club.join(bundle=1)
    club.join(name="Sam Sample", email=EMAIL)
    club.next_week()
    club.work()
    assert sorted(club.charged()[3:]) == [500, 1000]
    assert 'name="weekly"' in client.get("/l/legion/order/").text
    ok(club.game.post("weekly-settings", {"weekly": False}))
    assert 'name="weekly"' not in client.get("/l/legion/order/").text
    club.next_week()
    club.work()
    assert (len(club.charged()), list(club.mail())) == (
        5,
        ["your weekly entry isn't in week 3's draw"],
    )


def test_a_charge_that_the_backup_caught_before_it_was_sent_gets_its_tickets(club, monkeypatch):
    club.join()
    club.next_week()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(checkout, "look", lambda *args, **kwargs: exit())
        renew_weekly_entries()
    with lost_in_a_restore():
        club.work()
    club.work()
    ok(club.game.post("catch-up", {"highest_ticket": "7", "weeks_finished": 1}))
    issue_queued_orders()
    club.work()
    assert (club.charged(), club.weeks_held()) == ([1000] * 2, [1, 2])
    assert club.balance() == club.stripe.balance


@pytest.mark.parametrize("is_restored", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_its_buyer_is_told_when_the_old_accounts_key_no_longer_works(club, stripe, is_restored):
    club.join()
    stripe.id, stripe.key = "acct_other", f"{stripe.key}other"
    ok(club.connect(stripe))
    club.next_week()
    if is_restored:
        hold_after_restore(backed_up_at=database_clock.now())
        ok(club.game.post("catch-up", {"highest_ticket": "4", "weeks_finished": 1}))
    club.work()
    [text] = club.mail().values()
    assert "no longer charge the card" in text


def test_the_agreed_price_is_the_orders_even_if_the_card_paid_only_part(club):
    club.confirm(reference := club.order(weekly=True), amount="4.00")
    club.buy(reference=reference)
    club.work()
    assert Renewal.objects.get().amount == 1000


def saved_cards(club):
    return sum(bool(method["customer"]) for method in club.stripe.all("payment_method"))


def void_last(club):
    sale = club.game.lottery.sales.latest("pk")
    ok(club.game.post(f"sales/{sale.pk}/void", {"reason": "Sample"}))


def test_a_sign_up_paid_late_or_at_the_bar_promises_nothing_and_keeps_no_card(club, client):
    club.confirm(club.order(weekly=True), paid_by="cash")
    assert "/weekly/" not in club.mail()["your tickets for week 1"]
    club.pay(late := club.checkout(weekly=True))
    ok(club.attempt("cancel", late))
    club.work()
    assert (saved_cards(club), Renewal.objects.count()) == (0, 0)
    for order in club.game.lottery.orders.all():
        assert "It didn't start" in client.get(order.weekly_url).text


def test_a_sign_up_that_the_backup_has_as_unpaid_is_not_charged_twice_or_for_void_tickets(club):
    game, reference = club.game, club.checkout(weekly=True)
    with lost_in_a_restore():
        club.pay(reference)
        club.work()
        club.next_week()
        club.work()
        void_last(club)
        club.sweep()
    club.stripe.replies.clear()
    club.sweep()
    run = {"week": 1, "first": "1", "last": "3", "amount": "10.00", "order": reference}
    ok(game.post("catch-up/sales", run))
    draw = {"week": 1, "number": "1", "outcome": "card", "name": "Pat Sample", "envelope": 1}
    ok(game.post("catch-up/draws", draw | {"card": "2H", "witnesses": WITNESSES}))
    ok(game.post("catch-up", {"highest_ticket": "7", "weeks_finished": 1}))
    club.work()
    assert (club.charged(), club.weeks_held()) == ([1000] * 2, [1])
    assert (Renewal.objects.get().next_week, game.get("card-payments")["strays"]) == (3, [])


@pytest.mark.slow
def test_a_win_that_is_corrected_away_leaves_no_buyer_thinking_that_they_play(club):
    club.join()
    club.next_week()
    club.work()
    heard = {}
    for card in ("AS", "2H"):
        card_was = {"attempt": 1, "card": card, "witnesses": WITNESSES, "reason": "Misread"}
        club.game.step("corrections/card", 1, **card_was)
        club.work()
        heard |= club.mail()
    assert "paid you back $10.00" in heard["the draw was called off"]
    assert "stay in their draw" not in heard["your weekly entry has stopped"]
    assert "no tickets in week 2's draw" in heard["you are playing every week"]


def test_an_exclusion_by_the_members_listed_phone_stops_their_entry(club_with, manager):
    member = {"number": "7", "name": "Pat Sample", "contact": "416 555 0100"}
    ok(manager.api.post("/api/v1/club-members/", member), 201)
    club = club_with(rules={"members_only": True})
    club.join(member="7")
    ok(manager.api.post("/api/v1/exclusions/", {"contact": "4165550100", "months": 6}), 201)
    assert club.game.get("weekly-entries")["results"][0]["state"] == "stopped"
    again = f"{club.game.url}again/{club.game.lottery.sales.get().again_secret}/"
    refused(ApiClient().post(again, {"of_age": True}), "cannot_order")


def test_a_dispute_stops_it_at_once_and_is_never_called_a_refund(club):
    club.join()
    dispute = club.stripe.dispute(club.stripe.all("payment_intent")[0]["id"])
    void_last(club)
    club.work()
    heard = club.mail()
    assert "your weekly entry has stopped" in heard and "your refund" not in heard
    club.stripe.end_dispute(dispute, "won")
    club.work()
    assert [subject for subject in club.mail() if "refund" in subject] == ["your refund"]


def test_its_buyer_is_told_once_of_a_week_that_went_by_while_stripe_was_down(club):
    club.join()
    club.next_week()
    CardAccount.objects.update(trouble="provider_unreachable")
    renew_weekly_entries()
    club.next_week()
    renew_weekly_entries()
    assert list(club.mail()) == ["your weekly entry isn't in week 2's draw"]
    club.work()
    assert (list(club.mail()), club.weeks_held()) == (["your tickets for week 3"], [1, 3])


@pytest.mark.slow
def test_a_lost_sign_up_ends_only_after_catching_up_and_its_buyer_is_told(club):
    with lost_in_a_restore():
        club.join()
    club.work()
    assert saved_cards(club) == 1
    ok(club.game.post("catch-up", {"highest_ticket": "3", "weeks_finished": 0}))
    club.mail()
    club.work()
    heard = club.mail()
    assert saved_cards(club) == 0 and "order again" in heard["your weekly entry has stopped"]
    assert "was lost, and has stopped" in heard["news of a card payment"]


@pytest.mark.slow
def test_a_week_paid_before_a_stop_that_a_restore_lost_still_gets_its_tickets(club):
    renewal = club.join()
    club.next_week()
    with lost_in_a_restore():
        club.work()
        ok(change(renewal, action="stop"))
        club.work()
    club.work()
    ok(club.game.post("catch-up", {"highest_ticket": "7", "weeks_finished": 1}))
    club.work()
    assert (club.weeks_held(), club.stripe.all("refund"), saved_cards(club)) == ([1, 2], [], 0)
    assert club.balance() == club.stripe.balance


def test_a_cancelled_lottery_sends_a_card_buyer_to_nobody_and_promises_no_draw(club, client):
    renewal = club.join()
    club.mail()
    ok(club.game.post("cancel", {"reason": "Sample", "jackpot_to": "beneficiary"}))
    heard = club.mail()
    assert "goes back to your card" in heard["the draw was called off"]
    page = client.get(renewal.path).text
    assert "won't charge your card" in page and "stay in their draw" not in page
