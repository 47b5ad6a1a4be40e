"""A practice night is a marked copy, and nothing in it reaches the real lottery."""

import re
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, transaction
from django.test import Client

from draws.schedule.sweep import run_schedules
from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import User
from lottery.errors import Refusal
from lottery.outbox.models import Mail
from lottery.people.till_passes import issue_till_pass, join_till
from lottery.site.backups import routine
from office.audit.services import run_audit
from office.history.services import take_over
from office.privacy.retention import end_retention
from office.recovery.services import hold_after_restore
from public_site.mail.news import send_news
from public_site.mine.purchases import Mailbox
from tests.access.crawl import crawl
from tests.support.lotteries import Game, ok, refused, start_game
from tests.support.paper import enter, post_as, register
from tests.support.pdf import pages_of
from tickets.cards.models import CardAccount
from tickets.sales.models import Buyer

HOME = "/staff/legion/"
WEEKLY = {"repeat": "weekly", "first_day": "2027-01-08", "time": "20:00"}
FREE = [{"tickets": 1, "price": "0.00"}]
PAT = {"name": "Sample Pat", "contact": "pat@example.org"}


def practise(game, **body):
    return Game(game.manager, ok(game.post("practice", body))["slug"])


def position(game):
    body = game.get()
    return [body[name] for name in ("week", "cards_left", "cards_gone", "envelopes_opened")]


def assert_sound(game):
    assert run_audit(lottery=game.lottery, by=SYSTEM).findings == []


def test_a_whole_night_is_rehearsed_and_nothing_real_changes(manager, smtp, no_suspense, anyone):
    game = start_game(manager, schedule=WEEKLY, licence_number="SAMPLE-1")
    game.play_week("7H")
    register(game, on_sale=True)
    ok(game.post("order-settings", {"takes_orders": True, "transfer_to": "pay@x.example"}))
    CardAccount.objects.create(organisation=game.lottery.organisation)

    def real():
        records = [game.get(path) for path in ("", "books", "rolls", "prizes")]
        listed = ok(manager.api.get("/api/v1/lotteries/"))
        return records, listed, game.lottery.activity.count(), routine._weeks_settled()

    send_news()
    before, mailed = real(), Mail.objects.count()
    pressed = [manager.pages.post(f"{HOME}practice/").url for _twice in range(2)]
    assert pressed == ["/staff/practice-legion/"] * 2
    practice = Game(manager, "practice-legion")
    copy = practice.lottery
    assert position(practice) == position(game) == [2, 51, ["7H"], [1]]
    assert copy.latest_week().rules == game.lottery.latest_week().rules
    assert practice.state().jackpot == game.state().jackpot > 0
    assert (copy.schedule, copy.licence_number, copy.takes_orders) == (None, "", False)
    assert CardAccount.objects.serving(copy) is None

    sale = practice.sell(**PAT)
    assert ok(anyone.get(f"{game.url}check/?ticket={sale['first']}"))["result"] == "unknown"
    assert Mailbox(game.lottery, PAT["contact"]).buyers == []
    refused(practice.post("order-settings", {"takes_orders": True}), "practice")
    wish = {"contact": PAT["contact"], "months": 6}
    refused(anyone.post(f"{practice.url}self-exclusion/", wish), "practice")
    asked = Client().post("/l/practice-legion/subscribe/", {"email": PAT["contact"]})
    assert "only in the real lottery" in asked.text
    ok(enter(practice, "8000001", "8000002", "10.00", series="practice", week=2), 201)
    practice.step("close")
    practice.turn("AS", **PAT)
    refused(practice.post("next-game"), "practice")
    send_news()

    assert practice.get()["status"] == "won"
    assert_sound(practice)
    assert (real(), Mail.objects.count()) == (before, mailed)
    assert hold_after_restore(backed_up_at=copy.created_at) == [game.lottery]


def test_every_page_and_file_is_marked(game, manager, anyone):
    practice = practise(game)
    ok(practice.post("settings", {"name": "Quite real"}))
    sale = practice.lottery.sales.latest("pk")
    staff = f"/staff/{practice.slug}/"

    def ask(who, method, path):
        got = manager.pages.get(path)
        is_html = got.get("Content-Type", "").startswith("text/html")
        text = got.getvalue().decode() if is_html else ""
        return SimpleNamespace(status=got.status_code, is_html=is_html, text=text)

    def is_cheap(path):
        return not re.search(r"\.(pdf|png|xlsx|zip|csv)|/tables/.|/live/", path)

    world = SimpleNamespace(ask=lambda *a: ask(*a) if is_cheap(a[2]) else ask(0, 0, "/livez"))
    found = crawl(world, manager, [staff], within=f"/{practice.slug}/")
    pages = {path: answer.text for path, answer, page in found if page and "sign-in" not in path}
    pages["receipt"] = Client().get(f"/r/{sale.token}/").text
    assert len(pages) > 30
    assert [path for path, text in pages.items() if 'class="practice"' not in text] == []
    assert 'class="practice"' not in manager.pages.get(HOME).text

    for path in (f"sales/{sale.pk}/ticket.pdf", "weeks/1/stubs.pdf"):
        (sheet,) = pages_of(manager.pages.get(staff + path).content)
        assert sheet.count("PRACTICE: Quite real") == (sheet.count("Week 1") or 1)
    assert practice.proof()["events"][0]["lottery"] == "practice-legion"
    assert [each.get()["practice"] for each in (practice, game)] == [True, False]
    answers = [
        practice.post("sales", {"bundle": 1}),
        manager.api.get(f"{practice.url}books/"),
        anyone.get(f"{practice.url}check/?ticket=9000001"),
        game.post("sales", {"bundle": 1}),
    ]
    assert [each.get("Chase-Practice") for each in answers] == ["true", "true", "true", None]


def test_phones_land_on_the_real_lottery(game, manager, seller):
    practice = practise(game)
    refused(post_as(seller, game, "practice"), "forbidden", 403)
    assert seller.pages.get("/").url == f"{HOME}till/"
    assert "/staff/practice-legion/" in seller.pages.get(HOME).text
    for page in (Client().get("/"), manager.pages.get("/o/branch-85/")):
        assert "practice-legion" not in page.text

    def join(game):
        link = issue_till_pass(lottery=game.lottery, by=manager.actor).link
        return join_till(link=link, name="Sample Volunteer")

    rehearsing, selling = join(practice), join(game)
    assert (selling.user, selling.only_lottery) == (rehearsing.user, game.lottery)
    with pytest.raises(Refusal):
        join(practice)


def test_it_is_started_afresh_put_away_or_runs_out_and_keeps_its_history(game, manager, clock):
    first = practise(game)
    first.sell(**PAT)
    ok(first.post("settings", {"schedule": WEEKLY}))
    second = practise(first, afresh=True)
    assert second.slug == "practice-legion-2"
    refused(first.post("sales", {"bundle": 1}), "practice_over")
    assert "This practice night is over." in manager.pages.get(f"/staff/{first.slug}/till/").text

    # A screen that was left on the first doesn't put the second away.
    assert ok(first.post("practice/put-away"))["slug"] == second.slug
    assert manager.pages.post(f"{HOME}practice/", {"put_away": ""}).url == HOME
    refused(second.post("sales", {"bundle": 1}), "practice_over")

    third = practise(game)
    clock.advance(days=30)
    refused(third.post("sales", {"bundle": 1}), "practice_over")
    assert game.get("practice")["slug"] is None
    run_schedules()
    assert first.get()["state"] == "on_sale"
    game.sell(name="Sample Real")
    end_retention()
    assert set(Buyer.objects.values_list("name", flat=True)) == {"", "Sample Real"}
    with pytest.raises(IntegrityError), transaction.atomic():
        first.lottery.journal.update(body="")


@pytest.mark.parametrize(
    ("preset", "more"),
    [
        ("australia-pub", {"prices": FREE, "rules": {"slips": True}}),
        ("atlantic", {"rules": {"members_only": True, "tickets_per_draw": 6}}),
    ],
)
def test_samples_fit_the_house_rules(manager, preset, more):
    game = start_game(manager, preset=preset, **more)
    gone = {"week": 3, "jackpot": 70000, "cards": ["2H", "3H"], "envelopes": []}
    take_over(lottery=game.lottery, by=manager.actor, **gone)
    practice = practise(game)
    assert position(practice) == position(game)
    assert practice.get()["tickets"] > 0
    assert_sound(practice)


def test_a_joker_that_left_for_good_stays_out_in_the_middle_of_a_night(manager):
    rules = {"deck": 54, "reset_jokers": 1, "jokers_leave": True, "card_prizes": {"X1": "5.00"}}
    game = start_game(manager, rules=rules)
    game.play_week("X1")
    game.sell(), game.step("close"), game.draw()
    practice = practise(game)
    assert position(practice) == position(game) == [2, 53, [], []]
    assert practice.state().jackpot == game.state().week(1).shares.jackpot


def test_home_lists_what_is_left_to_set_up_until_the_first_seal(game, manager, settings):
    def left():
        found = re.search("Before the first night.*?</section>", manager.pages.get(HOME).text, re.S)
        return found and re.findall(r'secondary"[^>]*>([^<]+)<', found[0])

    own = ["Add the number", "Add a contact", "Set the night", "Invite someone"]
    assert left() == ["Guide to a first night", *own, "Start a practice night"]
    ok(game.post("settings", {"licence_number": "1", "contact": "The bar", "schedule": WEEKLY}))
    User.objects.update(is_operator=True)
    settings.PUBLIC_URL, settings.BACKUP_COPY_DIR = "http://localhost:8000", None
    settings.MAIL_CONFIGURED = True
    assert left()[1:-1] == ["Invite someone", "Use on Wi-Fi", "Add a second folder"]
    game.sell(), game.step("close")
    assert left() is None
