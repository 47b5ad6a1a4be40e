import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import screenshot
from tests.support.server import web_server
from tests.tickets.renewals.test_weekly import Club, scheduled_game
from tickets.renewals import entering


@pytest.mark.slow
def test_from_the_public_page_to_tickets_through_two_renewals_and_a_stop(
    device, manager, stripe, smtp, settings, monkeypatch
):
    monkeypatch.setattr(entering, "FIRST_CALL", timedelta())
    club, phone = Club(scheduled_game(manager), stripe, smtp), device()
    with web_server(CHASE_STRIPE_API=stripe.url, CHASE_MAIL_HOST="127.0.0.1") as site:
        settings.PUBLIC_URL = site
        phone.goto(f"{site}/l/legion/")
        phone.locator("a.button[href$='/order/']").first.click()

        phone.get_by_role("radio", name="3 tickets").check()
        phone.get_by_label("Your name").fill("Pat Sample")
        phone.get_by_label("Your email").fill("pat@example.org")
        for tick in ("Enter me every week", "Email me each result", "or over"):
            phone.get_by_label(tick).check()
        screenshot(phone, "weekly-checkout")
        phone.locator("#checkout button.big").click()

        expect(phone.get_by_role("heading")).to_have_text("Stand-in for Checkout")
        phone.get_by_role("button", name="Pay").click()
        expect(phone.get_by_role("heading", name="E 1–3")).to_be_visible()
        screenshot(phone, "weekly-tickets")

        club.work()
        for _renewal in range(2):
            club.next_week()
            club.work()
        receipt = club.mail()["your tickets for week 3"]
        phone.goto(re.search(r"http\S+/weekly/\S+", receipt)[0])
        screenshot(phone, "weekly-entry")
        phone.get_by_role("button", name="Stop, and forget my card").click()
        expect(phone.get_by_text("Stopped")).to_be_visible()

        club.next_week()
        club.work()
        assert (club.charged(), club.weeks_held()) == ([1000] * 3, [1, 2, 3])
