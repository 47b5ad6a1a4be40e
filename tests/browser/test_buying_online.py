import re

import pytest
from playwright.sync_api import expect

from draws.tasks import send_results
from public_site.mail.models import Subscription
from tests.support.browser import LAPTOP, screenshot
from tests.support.lotteries import ok, start_game
from tests.support.mail import text_of
from tests.support.orders import EMAIL, TRANSFER_TO, Shop
from tests.support.server import web_server

ABOUT = {"contact": "the bar, 555-0100", "licence_number": "M000000", "place": "Sample Hall"}


@pytest.fixture
def mailing_site(transactional_db, smtp, settings):
    """The site with a mail server. The test itself runs the outbox's sweep."""
    with web_server(CHASE_MAIL_HOST="127.0.0.1") as url:
        settings.PUBLIC_URL = url
        yield url


def link_in(mail, part):
    return re.search(rf"http\S+{part}\S+", text_of(mail))[0]


def test_an_order_goes_from_the_public_page_to_its_email(
    device, mailing_site, smtp, manager, no_suspense
):
    game = start_game(manager, **ABOUT)
    office = device(manager, LAPTOP)
    office.goto(f"{mailing_site}/staff/legion/orders/")
    office.get_by_role("link", name="Switch them on").click()
    office.get_by_label("Take orders").check()
    office.get_by_label("Where to send").fill(TRANSFER_TO)
    office.get_by_label("for a draw").fill("$100")
    office.get_by_role("button", name="Save").click()
    expect(office.get_by_text("No orders are waiting")).to_be_visible()

    phone = device()
    phone.goto(f"{mailing_site}/l/legion/")
    phone.get_by_role("link", name="Buy tickets").click()
    phone.get_by_label("3 tickets for $10.00").check()
    phone.get_by_label("Envelope 12").check()
    phone.get_by_label("Your name").fill("Pat Sample")
    phone.get_by_label("Your email").fill(EMAIL)
    phone.get_by_label("or over").check()
    screenshot(phone, "order-form")
    phone.get_by_role("button", name="Place the order").click()
    expect(phone.get_by_role("heading", name="Now pay $10.00")).to_be_visible()
    screenshot(phone, "order-waiting")
    reference = phone.locator(".figure.huge").inner_text()
    assert reference in smtp.deliver()[0]["Subject"]

    office.get_by_label("Reference, name or email").fill(f"ace {reference.lower()}")
    office.get_by_role("button", name="Search").click()
    expect(office.get_by_text("Pat Sample")).to_be_visible()
    screenshot(office, "order-queue")
    office.get_by_role("link", name="Confirm $10.00").click()
    screenshot(office, "order-confirm")
    office.get_by_role("button", name="Confirm the payment").click()
    expect(office.get_by_text("its tickets are issued")).to_be_visible()

    _how_to_pay, tickets = smtp.deliver()
    assert tickets.recipients == [EMAIL]
    phone.goto(link_in(tickets, "/r/"))
    expect(phone.get_by_role("heading", name="Keep your tickets")).to_be_visible()
    expect(phone.locator("#verdicts")).to_contain_text("E 1–3")
    screenshot(phone, "receipt")

    phone.get_by_role("link", name="Results by email").click()
    phone.get_by_label("Your email").fill(EMAIL)
    phone.get_by_role("button", name="Email me the results").click()
    expect(phone.get_by_text("Look in your inbox")).to_be_visible()
    phone.goto(link_in(smtp.deliver()[-1], "/subscribe/"))
    screenshot(phone, "subscribe-confirm")
    phone.get_by_role("button", name="Yes, email me").click()
    expect(phone.get_by_text("You will get the result")).to_be_visible()
    game.step("close")
    game.draw()
    game.step("claim", name="Pat Sample")
    game.step("pick")
    game.step("reveal", card="7H", witnesses=["Sample One", "Sample Two"])
    send_results()
    phone.goto(link_in(smtp.deliver()[-1], "/unsubscribe/"))
    screenshot(phone, "unsubscribe")
    phone.get_by_role("button", name="Stop these emails").click()
    expect(phone.get_by_text("no more results")).to_be_visible()
    assert not Subscription.objects.exists()


def test_a_receipt_follows_the_draw_and_ignores_sales(device, manager):
    game = start_game(manager, preset="atlantic", **ABOUT)
    winner, other, fetches = device(), device(), []
    for page in (winner, other):
        page.goto(game.sell(bundle=3)["receipt_url"])
        expect(page.locator("html")).to_have_attribute("data-feed", "live")
    other.on("request", lambda request: "/r/" in request.url and fetches.append(request))
    game.sell(50)
    game.step("close")
    game.draw()
    expect(winner.get_by_role("heading", name="Your ticket was drawn!")).to_be_visible()
    expect(winner.locator("[data-countdown]")).to_have_text(re.compile(r"1\d:\d\d"))
    screenshot(winner, "receipt-drawn")
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=1)
    game.step("reveal", card="7H", witnesses=["Sample One", "Sample Two"])
    expect(other.get_by_role("heading", name="Not drawn this time")).to_be_visible()
    assert len(fetches) == 1
    expect(winner.get_by_role("img", name="of hearts")).to_be_visible()


def test_the_check_needs_no_javascript(device, manager):
    game = start_game(manager, **ABOUT)
    game.play_week("7H", tickets=20)
    plain = device(java_script_enabled=False)
    plain.goto("/l/legion/check/")
    plain.get_by_label("Ticket numbers").fill("1 - 25")
    plain.get_by_role("button", name="Check").click()
    headings = ["Your ticket was drawn!", "We can't find those tickets", "Not drawn this time"]
    expect(plain.get_by_role("heading", level=2)).to_have_text(headings)
    page = device(color_scheme="dark")
    page.goto(plain.url)
    screenshot(page, "check")


@pytest.mark.slow
def test_late_money_is_refunded_and_its_buyer_erased(device, manager):
    shop = Shop(start_game(manager, **ABOUT))
    order = ok(shop.try_order(), 201)
    shop.game.play_week("7H")
    shop.confirm(order["reference"])
    phone = device(manager)
    phone.goto(order["url"])
    expect(phone.get_by_role("heading", name="We owe you $10.00")).to_be_visible()
    screenshot(phone, "order-late")
    phone.goto(f"/staff/legion/orders/{order['reference']}/")
    screenshot(phone, "order-staff-late")
    phone.goto("/staff/legion/refunds/")
    screenshot(phone, "refunds")
    phone.get_by_role("link", name=f"Refund {order['reference']}").click()
    phone.get_by_role("button", name="Record the refund").click()
    expect(phone.get_by_text("Nothing is owed")).to_be_visible()

    phone.goto("/l/legion/")
    phone.get_by_role("link", name="Take a break").click()
    phone.get_by_label("Email and phone").fill(EMAIL)
    phone.get_by_label("One year").check()
    screenshot(phone, "self-exclusion")
    phone.get_by_role("button", name="Stop selling me tickets").click()
    expect(phone.get_by_text("We won't sell you tickets until")).to_be_visible()
    phone.goto("/o/branch-85/self-exclusions/")
    screenshot(phone, "self-exclusions")

    phone.goto("/o/branch-85/personal-data/")
    phone.get_by_label("Email or phone").fill(EMAIL)
    phone.get_by_role("button", name="Look them up").click()
    expect(phone.get_by_text("Pat Sample")).to_be_visible()
    screenshot(phone, "personal-data")
    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Erase it").click()
    expect(
        phone.get_by_text("Erased, except for the records that have to be kept.")
    ).to_be_visible()
    assert shop.get(order["reference"])["name"] == ""
